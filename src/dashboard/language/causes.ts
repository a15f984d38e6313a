import { type Message, t } from './translate.tsx';

const CAUSES: Record<string, Message> = {
  EMPTY_RECORD: 'Empty record',
  BINARY: 'Not text',
  INVALID_ENCODING: 'Wrong encoding',
  INVALID_JSON: 'Broken JSON',
  INVALID_ROW: 'Broken row',
  NOT_A_DOCUMENT: 'Not a document',
  MISSING_TEXT: 'No text',
  MISSING_ID: 'No id',
  INVALID_FIELD: 'Bad field',
  INVALID_TIMESTAMP: 'Unreadable time',
  UNSUPPORTED_CHANGE: 'Unsupported change',
  TOO_LARGE: 'Too large',
  TOO_DEEP: 'Nested too deeply',
  TOO_MANY_TERMS: 'Too many terms',
  EVENT_TOO_LARGE: 'Event too large',
  STAGE_FAILED: 'A stage failed',
  UNREADABLE: 'Damaged record',
};

/** A few words for the code of a rejection. The gateway's own sentence about it is in English. */
export function causeOf(code: string): string {
  return Object.hasOwn(CAUSES, code) ? t(CAUSES[code]) : code;
}
