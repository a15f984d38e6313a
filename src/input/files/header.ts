import { type FieldOptions, hasDefaultText } from '../records/field.ts';
import { listNames, Refusal, UNDECODABLE } from '../records/limits.ts';
import { LABELS, type LabelName } from '../survey.ts';

const CELLS = [',', '\t', ';', '|'].map(
  (delimiter) => [delimiter, new RegExp(`[${delimiter}] *(?:"((?:[^"]|"")*)"|([^${delimiter}]*))`, 'g')] as const,
);
/** How far down a header may stand, and how much of a line is searched for names. */
const MAX_PREAMBLE_LINES = 50;
export const MAX_HEADER_CHARS = 65_536;

/** One way to cut a row into names. */
export interface Split {
  readonly delimiter: string;
  readonly names: readonly string[];
}

/** The columns that hold each part of a document. A name may stand over several, or over none. */
export interface Header extends Split, Readonly<Record<LabelName | 'deleted', readonly number[]>> {
  /** For each path of `--text-field`. */
  readonly texts: readonly (readonly number[])[];
}

function fold(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\ufeff\u200b-]+/g, '');
}

/** A quick test that rules out most prose: whether the name of a text or title column occurs at all. */
export function mentionsText(text: string, { textField, titleField }: FieldOptions): boolean {
  const folded = fold(text);
  return [...textField, titleField].some((name) => folded.includes(fold(name)));
}

export function splitsOf(line: string): Split[] {
  return CELLS.map(([delimiter, cell]) => {
    const cells = (delimiter + line.slice(0, MAX_HEADER_CHARS)).matchAll(cell);
    return {
      delimiter,
      names: Array.from(cells, ([, quoted, bare]) => (quoted?.replaceAll('""', '"') ?? bare).trim()),
    };
  });
}

/** The exact name wins over those in other letter case or spacing. */
export function columnsNamed(names: readonly string[], wanted: string): number[] {
  if (wanted === '') return [];
  const [isExact, folded] = [names.includes(wanted), fold(wanted)];
  return names.flatMap((name, column) =>
    (isExact ? name === wanted : name !== '' && fold(name) === folded) ? column : [],
  );
}

/** Reads names as a header, if they have the text or the title column. */
export function headerOf(split: Split, fields: FieldOptions): Header | undefined {
  const columns = (name: string): number[] => columnsNamed(split.names, name);
  const texts = fields.textField.map(columns);
  const title = columns(fields.titleField);
  if (title.length + texts.flat().length === 0) return undefined;
  return {
    ...split,
    id: columns(fields.idField),
    texts,
    title: title.filter((column) => !texts.flat().includes(column)),
    group: columns(fields.groupField),
    author: columns(fields.authorField ?? 'author'),
    timestamp: columns(fields.timestampField),
    deleted: columns('deleted'),
  };
}

export function knownColumns(header: Header): number {
  const parts = [...header.texts, ...LABELS.filter((part) => part !== 'author').map((part) => header[part])];
  return parts.filter((columns) => columns.length > 0).length;
}

/** A table that has no column to read. `names` are those of the row that looks most like a header. */
export class NoColumn extends Refusal {
  constructor(
    wanted: readonly string[],
    readonly names: readonly string[],
    mayLackHeader = true,
  ) {
    const remedy = `set --text-field to one of ${listNames([...new Set(names)].filter(Boolean))}${mayLackHeader ? ', or add a header row' : ''}`;
    super('MISSING_TEXT', `no column is named ${listNames(wanted)}; ${remedy}`);
  }
}

/** Finds a table's header below any captions and blank rows. Its methods throw a `Refusal` if there is none. */
export class HeaderSearch<Row> {
  readonly #fields: FieldOptions;
  readonly #passed: (readonly Split[])[] = [];
  /** `Title,Sales in May` may be a header or a caption, so later rows are held while a better header may come. */
  #doubtful: Header | undefined;
  /** The rows that have been offered since the header. */
  readonly rows: Row[] = [];

  constructor(fields: FieldOptions) {
    this.#fields = fields;
  }

  get hasCandidate(): boolean {
    return this.#doubtful !== undefined;
  }

  /** Of the ways to cut the row, it takes the one that finds most columns. A row that `isLong` is not held for long. */
  offer(row: Row, splits: readonly Split[], isLong = false): Header | undefined {
    if (!this.#doubtful && splits.some(({ names }) => !names.some(Boolean))) return undefined;
    const headers = splits.flatMap((split) => headerOf(split, this.#fields) ?? []);
    const header = headers.sort((a, b) => knownColumns(b) - knownColumns(a)).at(0);
    if (header && (knownColumns(header) > 1 || (header.title.length === 0 && !this.#doubtful))) {
      this.rows.length = 0;
      return this.#checked(header);
    }
    if (this.#doubtful) this.rows.push(row);
    else if (header) this.#doubtful = header;
    else this.#passed.push(splits);
    const isLate = this.rows.length + this.#passed.length > MAX_PREAMBLE_LINES || (this.#doubtful && isLong);
    return isLate ? this.settle() : undefined;
  }

  /** Undefined for a table with nothing in it. */
  settle(): Header | undefined {
    if (this.#doubtful) return this.#checked(this.#doubtful);
    if (this.#passed.length === 0) return undefined;
    const { textField, titleField } = this.#fields;
    throw noColumn(textField.length > 0 ? textField : [titleField], likeliestHeader(this.#passed));
  }

  /** A table of titles needs no text column, unless the user has named one. */
  #checked(header: Header): Header {
    const missing = this.#fields.textField.filter((_, index) => header.texts[index].length === 0);
    if (missing.length > 0 && !hasDefaultText(this.#fields)) throw noColumn(missing, header.names);
    return header;
  }
}

/** The first row with several names, unless it is a caption: far narrower than the rows below it. */
function likeliestHeader(rows: readonly (readonly Split[])[]): readonly string[] {
  const width = ({ names }: Split): number => names.filter(Boolean).length;
  for (const [index, splits] of rows.entries()) {
    const widest = splits.reduce((a, b) => (width(b) > width(a) ? b : a));
    const below = rows.slice(index + 1, index + 4).map((row) => width(row[splits.indexOf(widest)]));
    if (width(widest) > 1 && !below.some((each) => each > 1.5 * width(widest))) return widest.names;
  }
  return rows[0][0].names;
}

function noColumn(wanted: readonly string[], names: readonly string[]): Refusal {
  return names.join().isWellFormed() ? new NoColumn(wanted, names) : UNDECODABLE;
}
