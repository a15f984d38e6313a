import { MAX_DOCUMENT_BYTES } from '../document.ts';
import { startsAsJson } from '../records/json.ts';
import { excerpt, Refusal, TEXT_TOO_LARGE, UNDECODABLE } from '../records/limits.ts';
import { CR, LF, type Sink, type Splitter, splitLines, utf8Text } from '../records/lines.ts';
import { collectionNotice, detectFormat } from './detect.ts';
import { JsonValueSplitter, splitJsonLines } from './json-file.ts';
import { columnsNotice, detectRecordsPath } from './json-head.ts';
import type { Reading } from './reading.ts';
import { TableSplitter } from './table.ts';

const BOM = Buffer.from('\ufeff');
const HEAD_BYTES = 65_536;
const TEXT_HEAD_BYTES = 16_384;
/** An object may have much to say before its list of documents begins. */
const JSON_HEAD_BYTES = 256 * 1024;
/** UTF-16 and binary formats are strewn with zero bytes. A stray one, or padding, is not enough. */
const BINARY = /^\0\0|\0[^\0]{1,3}\0/;
const NOT_TEXT = new Refusal(
  'BINARY',
  "this is not text in the expected encoding; for UTF-16, such as Excel's Unicode text, set --encoding utf-16",
);
/** By the first bytes, in hexadecimal. */
const OTHER_FORMATS: readonly (readonly [start: RegExp, what: string])[] = [
  [/^d0cf11e0/, 'an old Office file (.xls, .doc), or one with a password; save it as .xlsx or CSV with no password'],
  [/^255044462d\d\d2e/, 'a PDF; convert it to text first, as pdftotext does'],
  [
    /^(?:28b52ffd|fd377a585a|425a683\d314159|377abcaf)/,
    'packed with zstd, xz, bzip2 or 7-Zip; unpack it first, or use gzip',
  ],
  [
    /^(?:4f626a01|4152524f5731|4f5243[01]|53514c69746520666f726d6174203300)/,
    'an Avro, Arrow, ORC or SQLite file; convert it to Parquet, JSON Lines or CSV',
  ],
];

/** Splits a text, once it has seen enough of the start to tell how. */
export class SourceSplitter implements Splitter {
  readonly #reading: Reading;
  #head: Buffer = Buffer.alloc(0);
  #splitter: Splitter | undefined;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  push(chunk: Buffer): void {
    if (this.#splitter) this.#splitter.push(chunk);
    else {
      this.#head = this.#head.length > 0 ? Buffer.concat([this.#head, chunk]) : chunk;
      this.#begin(this.#head.length >= HEAD_BYTES, false);
    }
  }

  end(): void {
    if (!this.#splitter) this.#begin(true, true);
    const splitter = this.#splitter;
    splitter?.end();
    const { options, findings } = this.#reading;
    if (options.recordsField === undefined || !(splitter instanceof JsonValueSplitter) || splitter.hasFoundList) return;
    findings.notify({
      code: 'UNMATCHED_FIELD',
      message: `--records-field ${excerpt(options.recordsField)} matches no list`,
    });
  }

  #begin(mustDecide: boolean, isAll: boolean): void {
    const { options, sink, findings } = this.#reading;
    const bytes = this.#head.subarray(this.#head.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0);
    const other = OTHER_FORMATS.find(([start]) => start.test(bytes.toString('hex', 0, 16)));
    if (other) throw new Refusal('BINARY', `this is ${other[1]}`);
    // Nothing of a text can be passed on before its end, so it costs nothing to see more of it first.
    if (!mustDecide && (options.format ?? options.named) === 'text') return;
    const head = bytes.toString('utf8', 0, options.named === 'text' ? TEXT_HEAD_BYTES : HEAD_BYTES);
    if (BINARY.test(head.slice(0, 64))) throw NOT_TEXT;
    // Excel's "CSV (Macintosh)" ends rows with CR alone, and keeps LF for breaks inside a cell.
    const endsWithCr = /^[^\r\n]*\r+[^\r\n]/.test(head) || (mustDecide && !head.includes('\n') && head.includes('\r'));
    const lines = head.split(endsWithCr ? '\r' : '\n');
    // A live pipe is decided by its first whole line, rather than kept waiting for more.
    const isCut = !mustDecide || (lines.length > 2 && bytes.length > Buffer.byteLength(head));
    const whole = (isCut ? lines.slice(0, -1) : lines).filter((line) => line.trim() !== '');
    if (whole.length === 0 && !mustDecide) return;

    const format = options.format ?? detectFormat(whole, options);
    const terminator = endsWithCr && (format === 'csv' || !head.includes('\n')) ? CR : LF;
    findings.format = format;
    if (format === 'csv') this.#splitter = new TableSplitter(terminator, this.#reading);
    else if (format === 'lines') this.#splitter = textLines(terminator, sink);
    else if (format === 'json') {
      const spansLines = jsonSpansLines(whole);
      if (spansLines === undefined && !mustDecide) return;
      const start = bytes.toString('utf8', 0, JSON_HEAD_BYTES);
      const path =
        options.recordsField ?? detectRecordsPath(start, isAll || bytes.length >= JSON_HEAD_BYTES, this.#reading);
      if (path === undefined) return;
      const message = !options.format && !path && columnsNotice(start, options.fields);
      if (message) findings.notify({ code: 'NOT_SPLIT', message });
      this.#splitter =
        spansLines || path ? new JsonValueSplitter(sink, path ?? undefined) : splitJsonLines(terminator, sink);
    } else this.#splitter = wholeText(sink);
    const message = !options.format && (format === 'text' || format === 'lines') && collectionNotice(whole, format);
    if (message) findings.notify({ code: 'NOT_SPLIT', message });
    this.#splitter.push(bytes);
  }
}

/** False for JSON Lines. Undefined while an open object could be either indented JSON or a broken first line. */
function jsonSpansLines(lines: string[]): boolean | undefined {
  const start = lines.findIndex(startsAsJson);
  if (start < 0) return undefined;
  const first = lines[start].trim();
  if (first[0] === '[') return /^\[\s*(?:$|[{"\]])/.test(first);
  if (first.endsWith('[') || first.endsWith('},')) return true;
  if (first.endsWith('}')) return false;
  return start + 1 < lines.length ? /^(?:\s+[^\s{]|["}])/.test(lines[start + 1]) : undefined;
}

function textLines(terminator: number, sink: Sink): Splitter {
  const skip = (line: number): void => sink.reject(line, TEXT_TOO_LARGE);
  return splitLines(terminator, skip, (line, bytes) => {
    const text = bytes.toString().trim();
    // As on a topic, a line that starts as a JSON object is one.
    if (/^\{\s*"/.test(text)) sink.record(line, bytes, false);
    else if (text !== '') emitText(sink, line, bytes.at(-1) === CR ? bytes.subarray(0, -1) : bytes);
  });
}

function wholeText(sink: Sink): Splitter {
  const chunks: Buffer[] = [];
  let size = 0;
  return {
    push(chunk) {
      size += chunk.length;
      if (size > MAX_DOCUMENT_BYTES) throw TEXT_TOO_LARGE;
      chunks.push(chunk);
    },
    end: () => emitText(sink, 0, Buffer.concat(chunks)),
  };
}

/** As JSON, so that text which happens to start with a brace stays text. */
function emitText(sink: Sink, line: number, bytes: Buffer): void {
  const text = utf8Text(bytes);
  if (bytes.length > MAX_DOCUMENT_BYTES) sink.reject(line, TEXT_TOO_LARGE);
  else if (text === undefined) sink.reject(line, UNDECODABLE);
  else if (bytes.includes(0) && BINARY.test(text)) sink.reject(line, NOT_TEXT);
  else sink.record(line, Buffer.from(JSON.stringify({ text })), true);
}
