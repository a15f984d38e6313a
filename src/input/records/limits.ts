import { MAX_DOCUMENT_BYTES, type Rejection } from '../document.ts';

/** Three times the largest document: JSON escapes make text longer, and a change event holds the old and the new row. */
export const MAX_RECORD_BYTES: number = 3 * MAX_DOCUMENT_BYTES + 1024 * 1024;
export const MAX_DEPTH = 200;
/** A JSON value of two bytes can take 60 bytes of memory once it is parsed. */
export const MAX_VALUES = 250_000;
/** These three are copied into events and kept for every document of a window. */
export const MAX_ID_BYTES = 1024;
export const MAX_GROUP_BYTES = 1024;
export const MAX_TITLE_BYTES = 16_384;

export type RejectionCode =
  | 'EMPTY_RECORD'
  | 'BINARY'
  | 'UNKNOWN_SCHEMA'
  | 'SCHEMA_MISMATCH'
  | 'INVALID_ENCODING'
  | 'INVALID_JSON'
  | 'INVALID_ROW'
  | 'INVALID_FILE'
  | 'NOT_A_DOCUMENT'
  | 'MISSING_TEXT'
  | 'MISSING_ID'
  | 'INVALID_FIELD'
  | 'INVALID_TIMESTAMP'
  | 'UNSUPPORTED_CHANGE'
  | 'TOO_LARGE'
  | 'TOO_DEEP';

/** Thrown inside the decoder and returned from it. It is no `Error`, because a stack trace for each bad record is slow. */
export class Refusal implements Rejection {
  readonly kind = 'rejection';
  readonly code: RejectionCode;
  readonly reason: string;

  constructor(code: RejectionCode, reason: string) {
    this.code = code;
    this.reason = reason.toWellFormed();
  }
}

export function sizeName(bytes: number): string {
  return bytes >= 2 ** 20 ? `${bytes / 2 ** 20} MiB` : `${bytes / 2 ** 10} KiB`;
}

export const RECORD_TOO_LARGE: Refusal = new Refusal(
  'TOO_LARGE',
  `the record is over the limit of ${sizeName(MAX_RECORD_BYTES)}, of which ${sizeName(MAX_DOCUMENT_BYTES)} may be text; split it into several documents`,
);

export const TEXT_TOO_LARGE: Refusal = new Refusal(
  'TOO_LARGE',
  `the text is over the limit of ${sizeName(MAX_DOCUMENT_BYTES)} a document; split it into several documents`,
);

export const UNDECODABLE: Refusal = new Refusal(
  'INVALID_ENCODING',
  'the bytes do not decode as text; send UTF-8, or name the encoding of a file with --encoding, such as cp949, utf-16 or windows-1252',
);

/** An excerpt of the user's data for a message: short, quoted and on one line. */
export function excerpt(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

export function listNames(names: readonly string[]): string {
  return names.slice(0, 20).map(excerpt).join(', ') + (names.length > 20 ? ', …' : '');
}
