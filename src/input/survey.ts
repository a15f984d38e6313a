import type { Contents } from './records/envelope.ts';
import {
  type FieldOptions,
  type FieldReader,
  fieldReader,
  hasDefaultText,
  KEY_FIELD,
  leavesOf,
  OWN_FIELDS,
  plainText,
} from './records/field.ts';
import { excerpt, listNames } from './records/limits.ts';
import { hasUsualListName, listsIn } from './records/lists.ts';
import { looksLikeText } from './records/unread-text.ts';

export const LABELS = ['id', 'title', 'group', 'author', 'timestamp'] as const;
export type LabelName = (typeof LABELS)[number];

/** Something that was read in a way that the user may not expect. Nothing was refused for it. */
export interface Notice {
  readonly code:
    | 'UNMATCHED_FIELD'
    | 'UNREAD_TEXT'
    | 'NOT_SPLIT'
    | 'LIST'
    | 'EMPTY'
    | 'OTHER_SHEETS'
    | 'WRONG_ENCODING'
    | 'REPEATED_IDS';
  readonly message: string;
}

export interface SurveyedRow {
  readonly row: number;
  /** By the index of their column. Each holds only the start of a long value. */
  readonly cells: readonly (string | undefined)[];
}

const SURVEYED_ROWS = 100;
const QUIET_MS = 3000;
const CELL_LENGTH = 300;
const MAX_COLUMNS = 1000;

/** Looks at the first records of a source: which columns they have, and whether the field settings fit them. */
export class Survey {
  readonly columns: string[] = [];
  readonly rows: SurveyedRow[] = [];
  /** For each path of the settings that was found, the name of its column. */
  readonly found = new Map<string, string>();
  isFinished = false;
  readonly #fields: FieldOptions;
  readonly #notify: (notice: Notice) => void;
  #readers: (readonly [path: string, read: FieldReader])[] | undefined;

  constructor(fields: FieldOptions, notify: (notice: Notice) => void) {
    this.#fields = fields;
    this.#notify = notify;
  }

  setColumns(names: readonly string[]): void {
    this.columns.splice(0, this.columns.length, ...names.slice(0, MAX_COLUMNS));
  }

  addRow(row: number, cells: readonly (string | undefined)[]): void {
    if (this.isFinished) return;
    const shown = cells.slice(0, this.columns.length).map((cell) => cell?.slice(0, CELL_LENGTH).toWellFormed());
    if (this.rows.push({ row, cells: shown }) === SURVEYED_ROWS) this.finish();
  }

  addObject(row: number, { row: object, scope }: Contents): void {
    if (this.isFinished) return;
    const cells: string[] = [];
    for (const [path, value] of leavesOf(object)) {
      if (!this.columns.includes(path) && this.columns.length < MAX_COLUMNS) this.columns.push(path);
      cells[this.columns.indexOf(path)] = plainText(value) ?? JSON.stringify(value) ?? '';
    }
    this.#readers ??= this.#settings().map(([, path]) => [path, fieldReader(path.replace(/\.\*$/, ''))]);
    for (const [path, read] of this.#readers) {
      if (this.found.has(path)) continue;
      const column = this.columns.find((name) => name.toLowerCase() === path.toLowerCase());
      if (column !== undefined || read(scope) !== undefined) this.found.set(path, column ?? path);
    }
    if (this.rows.length === 0) this.#checkJoinedItems({ row: object, scope });
    this.addRow(row, cells);
  }

  /** Gives the notices. It comes by itself after enough records, and a second call does nothing. */
  finish(): void {
    if (this.isFinished) return;
    this.isFinished = true;
    if (this.rows.length === 0) return;
    const defaults = ['text', 'url', KEY_FIELD, ''];
    for (const [flag, path] of this.#settings()) {
      if (this.found.has(path) || defaults.includes(path) || flag === `--${path}-field`) continue;
      const where = this.rows.length === 1 ? ' of the first record' : ` of the first ${this.rows.length} records`;
      const message = `${flag} ${excerpt(path)} matches no field${where}; there are ${listNames(this.#nearestTo(path))}`;
      this.#notify({ code: 'UNMATCHED_FIELD', message });
    }
    const likeliest = this.likeliestText();
    const read = [...this.#fields.textField, this.#fields.titleField].map((path) => this.found.get(path));
    const readLength = read.reduce((sum, name) => sum + this.#lengthOf(name), 0);
    if (!hasDefaultText(this.#fields) || likeliest === undefined || readLength === 0) return;
    if ([...this.found.values()].includes(likeliest) || this.#lengthOf(likeliest) <= 2 * readLength) return;
    const message = `${excerpt(likeliest)} holds more text than what is read; if it belongs to the documents, add it to --text-field`;
    this.#notify({ code: 'UNREAD_TEXT', message });
  }

  /** The column with the most text, of those that hold words. Links are none. */
  likeliestText(): string | undefined {
    const valuesOf = (index: number): string[] =>
      this.rows.map(({ cells }) => (cells[index] ?? '').replace(/https?:\/\/\S+/g, ''));
    const scored = this.columns.map((name, index) => {
      const values = valuesOf(index).filter((value) => /\p{L}/u.test(value) && /\s|[^\0-\x7f]/.test(value.trim()));
      const weight = valuesOf(index).some((value) => looksLikeText(name, value)) ? 3 : 1;
      return { name, score: weight * (1 + values.join('').length) };
    });
    return scored.filter(({ name, score }) => name !== '' && score > 1).sort((a, b) => b.score - a.score)[0]?.name;
  }

  #lengthOf(name: string | undefined): number {
    const indexes = this.columns.flatMap((column, index) =>
      column === name || column.startsWith(`${name}.`) ? index : [],
    );
    return this.rows.reduce((sum, { cells }) => sum + indexes.map((index) => cells[index] ?? '').join('').length, 0);
  }

  #checkJoinedItems({ row }: Contents): void {
    const isJoined = (list: string): boolean => this.#fields.textField.some((path) => path.startsWith(`${list}.`));
    for (const [list, items] of listsIn(row)) {
      if (items.length < 2 || !hasUsualListName(list) || !isJoined(list)) continue;
      const message = `--text-field joins all items of ${excerpt(list)} into one document; --records-field makes a document of each`;
      this.#notify({ code: 'LIST', message });
    }
  }

  #settings(): [flag: string, path: string][] {
    const fields = this.#fields;
    return [
      ...fields.textField.map((path): [string, string] => ['--text-field', path]),
      ...LABELS.map((part): [string, string] => [
        `--${part}-field`,
        fields[`${part}Field`] ?? String(OWN_FIELDS.authorField),
      ]),
      ...(fields.keepFields ?? []).map((path): [string, string] => ['--keep-fields', path]),
    ];
  }

  #nearestTo(path: string): string[] {
    const isNear = (name: string): number => Number(name.toLowerCase().includes(path.toLowerCase().slice(0, 4)));
    return [...new Set(this.columns)].filter(Boolean).sort((a, b) => isNear(b) - isNear(a));
  }
}

/** Surveys the first records of a topic. A quiet one is judged by what its first seconds bring. */
export function surveyTopic(fields: FieldOptions, notify: (notice: Notice) => void): (contents: Contents) => void {
  const survey = new Survey(fields, notify);
  return (contents) => {
    if (survey.isFinished || contents.change === 'delete' || contents.row.deleted) return;
    if (survey.rows.length === 0) setTimeout(() => survey.finish(), QUIET_MS).unref();
    survey.addObject(survey.rows.length + 1, contents);
  };
}
