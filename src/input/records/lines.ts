import { isAscii, isUtf8, transcode } from 'node:buffer';
import { MAX_RECORD_BYTES, type Refusal } from './limits.ts';

/** Takes what a splitter finds, with the line on which it starts. */
export interface Sink {
  /** `canonical` says that the value has termstream's own field names. A table gives the `row` that a spreadsheet shows. */
  record(line: number, value: Buffer, canonical: boolean, row?: number): void;
  reject(line: number, refusal: Refusal, row?: number): void;
}

/** Cuts UTF-8 bytes into records. It throws a `Refusal` if nothing more of its input can be read. */
export interface Splitter {
  push(chunk: Buffer): void;
  end(): void;
}

export const LF = 0x0a;
export const CR = 0x0d;

export function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === LF || byte === CR || byte === 0x09;
}

/** Undefined for bytes that are not UTF-8. */
export function utf8Text(bytes: Buffer): string | undefined {
  if (isAscii(bytes)) return bytes.toString('latin1');
  if (!isUtf8(bytes)) return undefined;
  // On long Korean text, `transcode` is over three times as fast as `toString`.
  return bytes.length > 512 ? transcode(bytes, 'utf8', 'utf16le').toString('utf16le') : bytes.toString();
}

/** The start of a record that spans chunks. Past the limit it keeps nothing, so an endless one costs no memory. */
export class PartialRecord {
  #parts: Buffer[] = [];
  #bytes = 0;

  get isEmpty(): boolean {
    return this.#bytes === 0;
  }

  /** True when this part takes it over the limit. */
  add(part: Buffer): boolean {
    const fitted = this.#bytes <= MAX_RECORD_BYTES;
    this.#bytes += part.length;
    if (this.#bytes > MAX_RECORD_BYTES) this.#parts = [];
    else this.#parts.push(part);
    return fitted && this.#bytes > MAX_RECORD_BYTES;
  }

  /** Undefined if it went over the limit. */
  take(): Buffer | undefined {
    const parts = this.#parts;
    const fits = this.#bytes <= MAX_RECORD_BYTES;
    this.#parts = [];
    this.#bytes = 0;
    return fits ? (parts.length === 1 ? parts[0] : Buffer.concat(parts)) : undefined;
  }
}

/** Calls `take` with each line, less its `terminator`, and `skip` as soon as a line is over the limit. */
export function splitLines(
  terminator: number,
  skip: (line: number) => void,
  take: (line: number, bytes: Buffer) => void,
): Splitter {
  const partial = new PartialRecord();
  let line = 1;
  function add(part: Buffer): void {
    if (partial.add(part)) skip(line);
  }
  function finish(): void {
    const bytes = partial.take();
    if (bytes) take(line, bytes);
  }
  return {
    push(chunk) {
      let start = 0;
      for (let end = chunk.indexOf(terminator); end >= 0; end = chunk.indexOf(terminator, start)) {
        if (!partial.isEmpty) {
          add(chunk.subarray(start, end));
          finish();
        } else take(line, chunk.subarray(start, end));
        start = end + 1;
        line++;
      }
      if (start < chunk.length) add(chunk.subarray(start));
    },
    end() {
      if (!partial.isEmpty) finish();
    },
  };
}
