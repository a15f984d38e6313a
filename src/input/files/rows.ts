import { excerpt, MAX_RECORD_BYTES, RECORD_TOO_LARGE, Refusal, UNDECODABLE } from '../records/limits.ts';
import type { Sink } from '../records/lines.ts';
import { Columns, isBlank } from './columns.ts';
import type { Header } from './header.ts';
import type { Reading } from './reading.ts';

/** These bound what a row of nothing but line breaks or delimiters can cost. */
const MAX_ROW_LINES = 1_000_000;
const MAX_CELLS = 100_000;
/** After this many lines of a quoted cell, the reader decides whether they are really rows after a stray quote. */
const TRIAL_LINES = 1000;

/** A row that is being read. Its lines are kept, to be read again as rows if its quote turns out to be a stray one. */
interface Row {
  readonly line: number;
  /** As a spreadsheet shows it. */
  readonly number: number;
  readonly lines: string[];
  readonly cells: string[];
  /** The quoted cell so far, while it is open. */
  quoted: string | undefined;
  size: number;
  /** It has been reported, and is only read to find its end. */
  tooLarge: boolean;
}

/**
 * CSV and TSV, as RFC 4180 has them. General parsers stop at a stray quote, or silently join the rows that follow it;
 * this one reports that row by its line and reads on from the next.
 */
export class RowReader {
  readonly #header: Header;
  readonly #sink: Sink;
  readonly #columns: Columns;
  #row: Row | undefined;
  /** The lines so far that began no row. */
  #hiddenLines: number;
  /** Lines up to this one may be the inside of a broken cell, so only a row with every cell passes. */
  #suspectUntil = 0;

  constructor(header: Header, reading: Reading, hiddenLines: number) {
    this.#header = header;
    this.#sink = reading.sink;
    this.#columns = new Columns(header, reading);
    this.#hiddenLines = hiddenLines;
  }

  take(line: number, text: string): void {
    if (!this.#row && text === '') return;
    if (this.#row) this.#hiddenLines++;
    this.#row ??= {
      line,
      number: line - this.#hiddenLines,
      lines: [],
      cells: [],
      quoted: undefined,
      size: 0,
      tooLarge: false,
    };
    const row = this.#row;
    const { delimiter, names } = this.#header;
    const state = readCells(row, text, delimiter);
    if (row.tooLarge) {
      row.quoted = '';
      row.cells.length = 0;
      if (state !== 'open') this.#row = undefined;
      return;
    }
    row.lines.push(text);
    row.size += text.length + 1;
    if (state === 'broken' || (state === 'open' && row.cells.length >= names.length)) this.#reread(row);
    else if (state === 'complete') {
      this.#row = undefined;
      if (delimiter === '\t' && row.lines.length > 1 && this.#shareOfRows(row) === 1) this.#reread(row);
      else this.#emit(row, row.cells);
    } else if (row.lines.length === TRIAL_LINES && this.#shareOfRows(row) > 0.9) this.#reread(row);
    else if (row.size > MAX_RECORD_BYTES || row.lines.length > MAX_ROW_LINES) this.skip(line);
  }

  /** Gives up the row that a line is part of, as too large. */
  skip(line: number): void {
    const start = this.#row ?? { line, number: line - this.#hiddenLines, tooLarge: false };
    if (!start.tooLarge) this.#sink.reject(start.line, RECORD_TOO_LARGE, start.number);
    if (this.#row) this.#row.tooLarge = true;
  }

  end(): void {
    while (this.#row && !this.#row.tooLarge) this.#reread(this.#row);
  }

  /** How many of its lines, blank ones aside, would be whole rows by themselves. */
  #shareOfRows({ lines }: Row): number {
    const { delimiter, names } = this.#header;
    const filled = lines.slice(0, TRIAL_LINES).filter(Boolean);
    const whole = filled.filter((text) => text.split(delimiter, MAX_CELLS).length === names.length);
    return names.length > 1 && filled.length > 1 ? whole.length / filled.length : 0;
  }

  /** Most TSV is written with no quoting, so there a quote that does not pair up is a plain character. */
  #reread(row: Row): void {
    const { line, number, lines } = row;
    this.#row = undefined;
    const last = line + lines.length - 1;
    if (lines.length > TRIAL_LINES) {
      this.#sink.reject(line, strayQuote(`, so the lines up to ${last} are left out`), number);
      return;
    }
    const { delimiter, names } = this.#header;
    const cells = lines[0].split(delimiter, MAX_CELLS);
    if (delimiter === '\t' && cells.length === names.length) this.#emit(row, cells);
    else this.#sink.reject(line, strayQuote(''), number);
    this.#hiddenLines = line - number;
    this.#suspectUntil = Math.max(this.#suspectUntil, last);
    for (let index = 1; index < lines.length; index++) this.take(line + index, lines[index]);
  }

  #emit({ line, number }: Row, cells: string[]): void {
    if (cells.length <= MAX_CELLS && this.#columns.isFiller(cells)) return;
    const refusal = cells.every((cell) => cell.isWellFormed()) ? this.#misfit(line, cells) : UNDECODABLE;
    if (refusal) this.#sink.reject(line, refusal, number);
    else this.#columns.emit(line, number, cells);
  }

  /** Spreadsheets add empty cells at the end of a row, and drop them. Any other difference has shifted the columns. */
  #misfit(line: number, cells: string[]): Refusal | undefined {
    const { names, texts, title, delimiter } = this.#header;
    if (cells.length === names.length) return undefined;
    const isLong = cells.length > names.length;
    const fits = isLong
      ? cells.length <= MAX_CELLS && cells.slice(names.length).every(isBlank)
      : line > this.#suspectUntil && [...texts.flat(), ...title].some((column) => column < cells.length);
    if (fits) return undefined;
    const remedy = isLong ? `quote a cell that holds ${excerpt(delimiter)}` : 'quote a cell that holds a line break';
    return new Refusal(
      'INVALID_ROW',
      `the row has ${isLong ? 'more' : 'fewer'} cells than the header's ${names.length}; ${remedy}`,
    );
  }
}

/** Adds one line's cells to a row. */
function readCells(row: Row, text: string, delimiter: string): 'complete' | 'open' | 'broken' {
  for (let at = 0; ; at++) {
    if (row.cells.length > MAX_CELLS) return 'complete';
    if (row.quoted === undefined) {
      const first = skipSpaces(text, at);
      if (text[first] !== '"') {
        const end = text.indexOf(delimiter, at);
        row.cells.push(end < 0 ? text.slice(at) : text.slice(at, end));
        if (end < 0) return 'complete';
        at = end;
        continue;
      }
      row.quoted = '';
      at = first + 1;
    }
    let quote = text.indexOf('"', at);
    while (quote >= 0 && text[quote + 1] === '"') quote = text.indexOf('"', quote + 2);
    row.quoted += quote < 0 ? `${text.slice(at)}\n` : text.slice(at, quote);
    if (quote < 0) return 'open';
    row.cells.push(row.quoted.includes('"') ? row.quoted.split('""').join('"') : row.quoted);
    row.quoted = undefined;
    at = skipSpaces(text, quote + 1);
    if (at === text.length) return 'complete';
    if (text[at] !== delimiter) return 'broken';
  }
}

function strayQuote(loss: string): Refusal {
  return new Refusal(
    'INVALID_ROW',
    `a quoted cell does not close where it should${loss}; write a quote inside one as ""`,
  );
}

function skipSpaces(text: string, from: number): number {
  let at = from;
  while (text[at] === ' ') at++;
  return at;
}
