import { hash } from 'node:crypto';

export const MAX_DOCUMENT_BYTES: number = 8 * 1024 * 1024;

/** Every string is well-formed Unicode. */
export interface Document {
  readonly kind: 'document';
  readonly id: string;
  /** False when the id only says where the document came from. Such a document never replaces another. */
  readonly revisable: boolean;
  readonly text: string;
  readonly title?: string;
  readonly group?: string;
  /** Who wrote it. It is only compared with other authors. */
  readonly author?: string;
  /** Epoch milliseconds, if the document states a time. */
  readonly timestamp?: number;
  /** What `--keep-fields` passes on, as a JSON object. */
  readonly fields?: string;
}

export interface Deletion {
  readonly kind: 'deletion';
  readonly id: string;
}

/** Why a record is no document. */
export interface Rejection {
  readonly kind: 'rejection';
  readonly code: string;
  readonly reason: string;
  /** The document that the record was meant to be, if that much could be read. A delete of it covers the record. */
  readonly id?: string;
}

export type Decoded = Document | Deletion | Rejection;

/** What the analyzer reads: the title is the first line. */
export function fullText({ title, text }: Pick<Document, 'title' | 'text'>): string {
  return title ? `${title}\n${text}` : text;
}

/** A local time that was written without its zone is less than a day ahead. */
const FUTURE_MS = 86_400_000;

/** Whether a stated time is too far ahead of the record's arrival to be believed. */
export function isFuture(timestamp: number, arrival: number): boolean {
  return timestamp > arrival + FUTURE_MS;
}

/** Tells a repeat from an edit. `text` is the document's `fullText`. */
export function digestOf({ title, group, author, timestamp, fields = '' }: Document, text: string): string {
  return hash(
    'sha1',
    `${timestamp}:${title?.length}:${group?.length}:${author?.length}:${group}${author}${fields}${text}`,
    'base64',
  ).slice(0, 12);
}
