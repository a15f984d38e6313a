import { stringIn } from '../records/json.ts';
import { excerpt, RECORD_TOO_LARGE, Refusal, UNDECODABLE } from '../records/limits.ts';
import { isSpace, LF, PartialRecord, type Sink, type Splitter, splitLines, utf8Text } from '../records/lines.ts';

const [QUOTE, BACKSLASH, COLON, COMMA, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from('"\\:,{}[]');

const MAX_KEY_BYTES = 1024;
const MAX_KEY_DEPTH = 20;

/** Each line stands alone, so a broken one costs only itself. */
export function splitJsonLines(terminator: number, sink: Sink): Splitter {
  return splitLines(
    terminator,
    (line) => sink.reject(line, RECORD_TOO_LARGE),
    (line, bytes) => emit(sink, line, bytes),
  );
}

function emit(sink: Sink, line: number, bytes: Buffer): void {
  if (bytes[0] === OPEN_OBJECT && (bytes[1] === QUOTE || isSpace(bytes[1]))) {
    sink.record(line, bytes, false);
    return;
  }
  // `trim` also takes the byte order marks that joining files leaves behind.
  const text = utf8Text(bytes)?.trim();
  if (text === '') return;
  if (text === undefined) sink.reject(line, UNDECODABLE);
  else if (/^(?:\{|\[\s*[[{"\]])/.test(text) || stringIn(text) !== undefined)
    sink.record(line, Buffer.from(text), false);
  else sink.reject(line, new Refusal('INVALID_JSON', `${excerpt(text)} is not a JSON object`));
}

/**
 * Cuts out the elements of arrays, and values that follow one another over many lines. It only matches brackets:
 * the decoder parses each value, so a bad element costs only itself and big numbers keep their digits.
 * With a `path`, an object that has a list there gives the elements of that list in place of itself.
 */
export class JsonValueSplitter implements Splitter {
  readonly #sink: Sink;
  readonly #value = new PartialRecord();
  #line = 1;
  #inArray = false;
  /** The line on which the current value started, or 0 between values. */
  #valueLine = 0;
  #depth = 0;
  #isObject = false;
  /** The last byte outside strings that was no space. */
  #previous = 0;
  #inString = false;
  #escaped = false;
  readonly #path: string | undefined;
  /** The name of the field that is open at each depth, and the start of the latest string, which may be the next. */
  readonly #keys: (string | undefined)[] = [];
  #string = '';
  /** Set inside the list: where the object around it goes on. */
  #wrapper: { readonly line: number; readonly depth: number; readonly inArray: boolean } | undefined;
  /** Whether the current value has had the list. */
  #isWrapper = false;
  hasFoundList = false;

  constructor(sink: Sink, path?: string) {
    this.#sink = sink;
    this.#path = path?.toLowerCase();
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      if (this.#inString) {
        const from = at;
        at = this.#skipString(chunk, at);
        if (this.#seeksList && this.#string.length < MAX_KEY_BYTES) {
          this.#string += chunk.toString('latin1', from, Math.min(at + 1, from + MAX_KEY_BYTES));
        }
        continue;
      }
      const byte = chunk[at];
      if (this.#valueLine > 0 && this.#endsBefore(byte)) this.#finish(chunk.subarray(start, at));
      if (byte === LF) this.#line++;
      if (isSpace(byte)) continue;
      this.#previous = byte;
      if (this.#valueLine === 0) {
        if (byte === COMMA) continue;
        if (byte === (this.#inArray ? CLOSE_ARRAY : OPEN_ARRAY)) {
          this.#inArray = !this.#inArray;
          this.#leaveList();
          continue;
        }
        this.#valueLine = this.#line;
        this.#isObject = byte === OPEN_OBJECT;
        start = at;
      }
      if (this.#seeksList && this.#entersList(byte)) continue;
      if (byte === QUOTE) this.#inString = true;
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.#depth++;
      else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --this.#depth <= 0) {
        this.#finish(chunk.subarray(start, at + 1));
      }
    }
    if (this.#valueLine > 0) this.#add(chunk.subarray(start));
  }

  end(): void {
    const reported = this.#depth > 0;
    if (this.#valueLine > 0) this.#finish(Buffer.alloc(0));
    if (this.#inArray && !reported) {
      this.#sink.reject(this.#line, new Refusal('INVALID_JSON', 'the JSON is cut short: its array has no closing ]'));
    }
  }

  get #seeksList(): boolean {
    return this.#path !== undefined && this.#wrapper === undefined;
  }

  #entersList(byte: number): boolean {
    const keys = this.#keys;
    if (this.#depth > MAX_KEY_DEPTH) return false;
    if (byte === QUOTE) this.#string = '"';
    else if (byte === COLON)
      keys[this.#depth] = stringIn(Buffer.from(this.#string, 'latin1').toString())?.toLowerCase();
    if (byte !== OPEN_ARRAY && byte !== OPEN_OBJECT) return false;
    keys.length = this.#depth + 1;
    if (byte === OPEN_OBJECT || keys.filter((key) => key !== undefined).join('.') !== this.#path) return false;
    this.#wrapper = { line: this.#valueLine, depth: this.#depth, inArray: this.#inArray };
    this.#value.take();
    this.#isWrapper = false;
    this.#inArray = this.hasFoundList = true;
    this.#valueLine = this.#depth = 0;
    return true;
  }

  #leaveList(): void {
    if (!this.#wrapper) return;
    ({ line: this.#valueLine, depth: this.#depth, inArray: this.#inArray } = this.#wrapper);
    this.#wrapper = undefined;
    this.#isWrapper = this.#isObject = true;
  }

  #endsBefore(byte: number): boolean {
    if (this.#depth === 0) return byte === COMMA || byte === CLOSE_ARRAY || byte === LF;
    // A brace where a field's name should be means that the last document never closed, and the next one starts.
    return byte === OPEN_OBJECT && this.#depth === 1 && this.#isObject && this.#previous !== COLON;
  }

  /** Returns the last index that it read. A JSON string cannot hold a line break, so a line break ends an unclosed one. */
  #skipString(chunk: Buffer, from: number): number {
    let at = this.#escaped ? from + 1 : from;
    for (; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === BACKSLASH) at++;
      else if (byte === QUOTE || byte === LF) {
        this.#inString = this.#escaped = false;
        return byte === LF ? at - 1 : at;
      }
    }
    this.#escaped = at > chunk.length;
    return at;
  }

  #add(part: Buffer): void {
    if (!this.#isWrapper && this.#value.add(part)) this.#sink.reject(this.#valueLine, RECORD_TOO_LARGE);
  }

  #finish(last: Buffer): void {
    this.#add(last);
    const bytes = this.#value.take();
    if (!this.#isWrapper && bytes) emit(this.#sink, this.#valueLine, bytes);
    else if (this.#isWrapper && this.#depth > 0) {
      this.#sink.reject(
        this.#line,
        new Refusal('INVALID_JSON', 'the JSON is cut short: the object around the list has no closing }'),
      );
    }
    this.#isWrapper = false;
    this.#valueLine = 0;
    this.#depth = 0;
  }
}
