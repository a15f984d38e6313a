import type { FieldOptions } from '../records/field.ts';
import type { Sink } from '../records/lines.ts';
import { type Notice, Survey } from '../survey.ts';
import type { Format } from './format.ts';

export interface SourceOptions {
  readonly fields: FieldOptions;
  /** What the user has set. Without it, the first bytes decide, then `named`, then the first lines. */
  readonly format?: Format | undefined;
  /** The format that the file's name or media type stands for. */
  readonly named?: Format | undefined;
  /** The format of what turns out to be neither JSON nor a table. */
  readonly prose: 'text' | 'lines';
  /** Where a JSON object holds its list of documents. */
  readonly recordsField?: string | undefined;
  /** A workbook's sheet, by name or by number. */
  readonly sheet?: string | undefined;
  /** The most bytes that a workbook, or a page of a Parquet file, may unpack to. */
  readonly maxUnpackedBytes?: number;
}

export const MAX_UNPACKED_BYTES: number = 1024 * 1024 * 1024;

/** What the reading of one source has found out, besides its records. */
export class Findings {
  format: Format | undefined;
  sheets: readonly string[] = [];
  sheet: string | undefined;
  readonly survey: Survey;

  constructor(
    fields: FieldOptions,
    readonly notify: (notice: Notice) => void,
  ) {
    this.survey = new Survey(fields, notify);
  }
}

/** What each format's reader works with. */
export interface Reading {
  readonly options: SourceOptions;
  readonly sink: Sink;
  readonly findings: Findings;
}

/** A file whose index is at its end cannot be read as a stream. */
export interface Seekable {
  readonly size: number;
  /** Gives fewer bytes at the end of the file. */
  read(start: number, length: number): Buffer;
}
