import { hasDefaultText } from '../records/field.ts';
import { Refusal } from '../records/limits.ts';
import { unreadText } from '../records/unread-text.ts';
import { LABELS } from '../survey.ts';
import { columnsNamed, type Header } from './header.ts';
import type { Reading } from './reading.ts';

/** How a spreadsheet saves a long number. Different ids come out alike, and would replace each other. */
const ROUNDED = /^\d(?:[.,]\d+)?E\+\d+$/;
/** What a spreadsheet shows for a formula that failed, as when it took a text that starts with = for one. */
const FORMULA_ERROR = /^#(?:N\/A|NAME\?|(?:REF|VALUE|DIV\/0|NUM|NULL|SPILL)!)$/;

export function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

/** Makes documents of the rows under a header. */
export class Columns {
  readonly #header: Header;
  readonly #reading: Reading;
  readonly #texts: readonly number[];
  readonly #kept: (readonly [name: string, columns: readonly number[]])[] = [];
  /** In a table of titles, the columns that may hold a text that would be lost. */
  readonly #unread: readonly number[];
  #hasEmitted = false;

  constructor(header: Header, reading: Reading) {
    this.#header = header;
    this.#reading = reading;
    this.#texts = header.texts.flat();
    const { names } = header;
    const { fields } = reading.options;
    const { survey } = reading.findings;
    const found = (path: string, [column]: readonly number[]): unknown =>
      column >= 0 && survey.found.set(path, names[column]);
    survey.setColumns(names);
    for (const path of [...fields.textField, ...LABELS.map((part) => fields[`${part}Field`] ?? part)]) {
      found(path, columnsNamed(names, path));
    }
    for (const path of fields.keepFields ?? []) {
      const prefix = path.endsWith('.*') ? path.slice(0, -1) : undefined;
      for (const name of prefix ? new Set(names.filter((each) => each.startsWith(prefix))) : [path]) {
        const columns = columnsNamed(names, name);
        if (columns.length > 0) this.#kept.push([name.slice(prefix?.length), columns]);
        found(path, columns);
      }
    }
    const read = new Set([...LABELS.map((part) => header[part]), ...this.#kept.map(([, columns]) => columns)].flat());
    const hasOnlyTitles = this.#texts.length === 0 && hasDefaultText(fields);
    this.#unread = hasOnlyTitles ? [...names.keys()].filter((column) => !read.has(column) && names[column] !== '') : [];
  }

  /** Whether a row holds no document: it is blank, or the header again, as in joined files. */
  isFiller(cells: readonly string[]): boolean {
    const { names } = this.#header;
    return (
      cells.every(isBlank) || (names.length > 1 && names.every((name, column) => (cells[column] ?? '').trim() === name))
    );
  }

  /** Throws a `Refusal` if the first row shows that the whole table would lose its text. */
  emit(line: number, row: number, cells: readonly string[]): void {
    const header = this.#header;
    const { sink, findings } = this.#reading;
    findings.survey.addRow(row, cells);
    const unread = this.#unread.length > 0 ? this.#unreadText(cells) : undefined;
    if (unread && !this.#hasEmitted) throw unread;
    this.#hasEmitted = true;
    const document = {
      id: firstOf(cells, header.id),
      title: allOf(cells, header.title),
      group: allOf(cells, header.group),
      author: allOf(cells, header.author),
      timestamp: firstOf(cells, header.timestamp),
      deleted: firstOf(cells, header.deleted),
      fields:
        this.#kept.length > 0
          ? Object.fromEntries(this.#kept.map(([name, columns]) => [name, allOf(cells, columns)]))
          : undefined,
      text: this.#texts
        .map((column) => cells[column])
        .filter(Boolean)
        .join('\n'),
    };
    const refusal = unread ?? spreadsheetDamage(document);
    if (refusal) sink.reject(line, refusal, row);
    else sink.record(line, Buffer.from(JSON.stringify(document)), true, row);
  }

  #unreadText(cells: readonly string[]): Refusal | undefined {
    const others = this.#unread.map((column) => [this.#header.names[column], cells[column]] as const);
    return unreadText(others, this.#reading.options.fields);
  }
}

function firstOf(cells: readonly string[], columns: readonly number[]): string | undefined {
  for (const column of columns) {
    const cell = cells[column]?.trim();
    if (cell) return cell;
  }
  return undefined;
}

function allOf(cells: readonly string[], columns: readonly number[]): string | undefined {
  if (columns.length < 2) return firstOf(cells, columns);
  const filled = columns.map((column) => cells[column]?.trim()).filter(Boolean);
  return [...new Set(filled)].join(', ') || undefined;
}

function spreadsheetDamage({ id = '', text }: { id?: string; text: string }): Refusal | undefined {
  if (ROUNDED.test(id))
    return new Refusal('INVALID_FIELD', `a spreadsheet has rounded the id to ${id}; export the column as text`);
  const error = FORMULA_ERROR.exec(id) ?? FORMULA_ERROR.exec(text);
  if (!error) return undefined;
  return new Refusal(
    'INVALID_FIELD',
    `the ${error[0] === id ? 'id' : 'text'} is the spreadsheet error ${error[0]}; repair that cell`,
  );
}
