import { RECORD_TOO_LARGE } from '../records/limits.ts';
import { type Splitter, splitLines, utf8Text } from '../records/lines.ts';
import { type Header, HeaderSearch, MAX_HEADER_CHARS, splitsOf } from './header.ts';
import type { Reading } from './reading.ts';
import { RowReader } from './rows.ts';

/** How many lines the names of a header may be wrapped over. */
const MAX_HEADER_LINES = 20;
/** Ends inside a quoted cell, after whole cells. */
const OPEN_CELL = /(?:^|[,;\t|])"(?:[^"]|"")*$/;

/** Gives a table's lines to the search for its header, and then to the reader of its rows. */
export class TableSplitter implements Splitter {
  readonly #reading: Reading;
  readonly #lines: Splitter;
  readonly #search: HeaderSearch<[line: number, text: string]>;
  #rows: RowReader | undefined;
  /** The lines of a row that may be the header, while one of its cells is open. */
  #wrapped: [line: number, text: string][] = [];
  /** Lines so far that a spreadsheet shows as no row of their own. */
  #hiddenLines = 0;

  constructor(terminator: number, reading: Reading) {
    this.#reading = reading;
    this.#search = new HeaderSearch(reading.options.fields);
    const skip = (line: number): void =>
      this.#rows ? this.#rows.skip(line) : reading.sink.reject(line, RECORD_TOO_LARGE, line);
    this.#lines = splitLines(terminator, skip, (line, bytes) => {
      // A lone surrogate, which UTF-8 cannot hold, marks the line until its row is complete.
      const whole = utf8Text(bytes) ?? bytes.toString().replaceAll('\ufffd', '\ud800');
      const text = whole.slice(0, whole.endsWith('\r\r') ? -2 : whole.endsWith('\r') ? -1 : undefined);
      if (this.#rows) this.#rows.take(line, text);
      else this.#seekHeader(line, text);
    });
  }

  push(chunk: Buffer): void {
    this.#lines.push(chunk);
  }

  end(): void {
    this.#lines.end();
    this.#offerApart();
    if (!this.#rows) this.#begin(this.#search.settle());
    this.#rows?.end();
  }

  #seekHeader(line: number, text: string): void {
    if (line === 1 && /^"?sep=.?"?$/i.test(text)) {
      this.#hiddenLines++;
      return;
    }
    this.#wrapped.push([line, text]);
    const joined = this.#wrapped.map(([, each]) => each).join('\n');
    const isOpen = joined.length < MAX_HEADER_CHARS && joined.split('"').length % 2 === 0 && OPEN_CELL.test(joined);
    if (isOpen && this.#wrapped.length < MAX_HEADER_LINES && !this.#search.hasCandidate) return;
    if (isOpen || this.#wrapped.length === 1) {
      this.#offerApart();
      return;
    }
    this.#hiddenLines += this.#wrapped.splice(0).length - 1;
    this.#begin(this.#search.offer([line, joined], splitsOf(joined)));
  }

  #offerApart(): void {
    for (const [line, text] of this.#wrapped.splice(0)) {
      if (this.#rows) this.#rows.take(line, text);
      else this.#begin(this.#search.offer([line, text], splitsOf(text), text.length > MAX_HEADER_CHARS));
    }
  }

  #begin(header: Header | undefined): void {
    if (!header) return;
    this.#rows = new RowReader(header, this.#reading, this.#hiddenLines);
    for (const [line, text] of this.#search.rows) this.#rows.take(line, text);
  }
}
