import { unzipSync } from 'fflate';
import { Parser } from 'htmlparser2';
import { streamXlsxRows } from 'hucre/xlsx';
import { excerpt, listNames, Refusal, sizeName } from '../records/limits.ts';
import { Columns } from './columns.ts';
import { type Header, HeaderSearch, NoColumn } from './header.ts';
import { MAX_UNPACKED_BYTES, type Reading, type Seekable } from './reading.ts';

/** Rows are streamed, but the texts that they share are held, and take about nine times their size. */
const HELD_SHARE = 1 / 4;
const MAX_HELD_BYTES = 128 * 1024 * 1024;
/** Real sheets pack 5 to 30 times. Past `SMALL_BYTES`, a part that packs this well is an attack on memory. */
const MAX_RATIO = 300;
const SMALL_BYTES = 4 * 1024 * 1024;
/** An empty cell takes no room in the file, so the bytes of a sheet do not bound its cells. */
const CELLS_PER_BYTE = 1 / 4;
const MAX_TRIED_SHEETS = 10;
const PAUSE_CELLS = 20_000;
const PAUSE_CHARS = 256 * 1024;
const SHEET_PART = /(?:^|\/)worksheets\/[^/]+\.xml$/i;
const WORKBOOK_PART = /(?:^|\/)workbook\d*\.xml$/i;

interface Sheet {
  readonly name: string;
  readonly isHidden: boolean;
}

/** Reads one sheet of a workbook as a table: the one that was asked for, or the first that has a text or title column. */
export async function* readPacked(file: Seekable, reading: Reading): AsyncGenerator<void> {
  const { findings, options } = reading;
  const { maxUnpackedBytes: limit = MAX_UNPACKED_BYTES } = options;
  if (file.size > limit) throw tooLarge(sizeName(limit));
  const bytes = file.read(0, file.size);
  try {
    const sheets = sheetsOf(bytes, limit);
    const visible = sheets.filter(({ isHidden }) => !isHidden).map(({ name }) => name);
    findings.sheets = sheets.map(({ name }) => name);
    const wanted =
      options.sheet === undefined ? visible.slice(0, MAX_TRIED_SHEETS) : [sheetNamed(options.sheet, findings.sheets)];
    let first: [sheet: string, refusal: NoColumn] | undefined;
    for (const sheet of wanted) {
      findings.sheet = sheet;
      try {
        if (!(yield* readSheet(bytes, sheet, limit, reading))) continue;
      } catch (error) {
        if (!(error instanceof NoColumn)) throw error;
        first ??= [sheet, error];
        continue;
      }
      const others = options.sheet === undefined ? visible.filter((name) => name !== sheet) : [];
      const message = `only the sheet ${excerpt(sheet)} is read; --sheet chooses one of ${listNames(others)}`;
      if (others.length > 0) findings.notify({ code: 'OTHER_SHEETS', message });
      return;
    }
    findings.sheet = first?.[0] ?? wanted[0];
    if (first) throw first[1];
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      'INVALID_FILE',
      `the workbook is damaged or cut short: ${String((error as Error).message).slice(0, 200)}`,
    );
  }
}

/** Also checks the sizes that the archive states. The library unpacks no part beyond its stated size. */
function sheetsOf(bytes: Buffer, limit: number): Sheet[] {
  const heldLimit = Math.min(limit * HELD_SHARE, MAX_HELD_BYTES);
  let [total, held] = [0, 0];
  const parts = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (!/(?:^|\/)(?:media|embeddings|pivotCache)\//.test(name) || /\.rels$/i.test(name)) total += originalSize;
      if (/(?:sharedStrings|styles|workbook)\d*\.xml$|\.rels$|\]\.xml$/i.test(name) && !SHEET_PART.test(name))
        held += originalSize;
      if (total > limit) throw tooLarge(`${sizeName(limit)} once unpacked`);
      if (held > heldLimit) throw tooLarge(`${sizeName(heldLimit)} of different texts`);
      if (originalSize === 0 ? size > 64 : originalSize > SMALL_BYTES && originalSize > size * MAX_RATIO) {
        throw tooLarge(`${MAX_RATIO} times its packed size`);
      }
      return WORKBOOK_PART.test(name);
    },
  });
  const [workbook] = Object.values(parts);
  if (!workbook) {
    throw new Refusal(
      'BINARY',
      'this is a zip archive but no .xlsx workbook; unpack it, or save it as .xlsx, CSV or text',
    );
  }
  const sheets: Sheet[] = [];
  const onopentag = (tag: string, { name, state = 'visible' }: Record<string, string>): void => {
    if (/^(?:\w+:)?sheet$/.test(tag) && name) sheets.push({ name, isHidden: state !== 'visible' });
  };
  new Parser({ onopentag }, { xmlMode: true }).end(new TextDecoder().decode(workbook));
  if (sheets.length === 0) throw new Error('it lists no sheet');
  return sheets;
}

function sheetNamed(wanted: string, names: readonly string[]): string {
  const fold = (name: string): string => name.normalize().trim().toLowerCase();
  const name = names.find((each) => fold(each) === fold(wanted)) ?? names[Number(wanted) - 1];
  if (name !== undefined) return name;
  throw new Refusal('INVALID_FILE', `there is no sheet ${excerpt(wanted)}; set --sheet to one of ${listNames(names)}`);
}

/** Returns false for a sheet with nothing in it. */
async function* readSheet(
  bytes: Buffer,
  sheet: string,
  limit: number,
  reading: Reading,
): AsyncGenerator<void, boolean> {
  const search = new HeaderSearch<[row: number, cells: string[]]>(reading.options.fields);
  let columns: Columns | undefined;
  function take(row: number, cells: string[]): void {
    if (columns && !columns.isFiller(cells)) columns.emit(row, row, cells);
  }
  function begin(header: Header | undefined): void {
    columns = header && new Columns(header, reading);
    if (header) for (const [row, cells] of search.rows) take(row, cells);
  }
  let [allCells, pauseAt, characters] = [0, PAUSE_CELLS, 0];
  try {
    for await (const { index, values } of streamXlsxRows(bytes, { sheet })) {
      allCells += values.length + 1;
      if (allCells > limit * CELLS_PER_BYTE) throw tooLarge(`${limit * CELLS_PER_BYTE} cells, with the empty ones`);
      const cells = values.slice(0, values.findLastIndex((value) => value !== null) + 1).map(cellText);
      if (columns) take(index + 1, cells);
      else
        begin(
          search.offer([index + 1, cells], [{ delimiter: '', names: cells.map((cell) => cell.slice(0, 1000).trim()) }]),
        );
      for (const cell of cells) characters += cell.length;
      if (allCells < pauseAt && characters < PAUSE_CHARS) continue;
      [pauseAt, characters] = [allCells + PAUSE_CELLS, 0];
      yield;
    }
  } catch (error) {
    // A sheet that is a chart has no rows.
    if (
      /missing worksheet file/.test((error as Error).message) &&
      reading.findings.sheets.length > 1 &&
      !reading.options.sheet
    )
      return false;
    throw error;
  }
  if (!columns) begin(search.settle());
  return columns !== undefined;
}

function cellText(value: unknown): string {
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) return '#NUM!';
    // A cell's time has no zone. One that holds only a time of day must not become a day of 1899.
    const time = value.toISOString().replace(/(?:\.000)?Z$/, '');
    return /^(?:1899-12-3\d|1904-01-01)T/.test(time) ? time.slice(11) : time.replace('T00:00:00', '').replace('T', ' ');
  }
  if (typeof value !== 'number') return String(value ?? '');
  // A spreadsheet keeps 15 digits, so a longer id has been rounded.
  return Math.abs(value) >= 1e15 ? value.toExponential().toUpperCase() : String(Number(value.toPrecision(15)));
}

function tooLarge(limit: string): Refusal {
  return new Refusal('TOO_LARGE', `the workbook is over the limit of ${limit}; save the sheet as CSV`);
}
