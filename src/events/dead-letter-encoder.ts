import { isUtf8 } from 'node:buffer';
import type { Rejection } from '../input/document.ts';
import type { LogRecord, NewRecord } from '../storage/log.ts';
import type { DeadLetter } from './dead-letter.ts';
import { idsOf } from './dead-letter-ids.ts';
import { originOf } from './redaction.ts';

/** Even with every byte escaped, a letter fits Kafka's default message size. */
const MAX_VALUE_BYTES = 128 * 1024;
const MAX_KEY_BYTES = 4096;
/** The offset in the letter of a record that was never stored. */
export const NO_OFFSET = -1;

/** What the gateway or `produce` found to be no document, and so never sent to the documents topic. */
export interface Rejected {
  readonly rejection: Rejection;
  /** The file and line. */
  readonly origin: string | undefined;
  /** The row that a spreadsheet shows, where that is not the line. */
  readonly row?: number;
  /** Absent if the file could not be cut into records at that place. */
  readonly record?: NewRecord;
}

/** Where a record lies, which is also the id of a document that has none. */
export function placeOf(topic: string, partition: number, offset: number): string {
  return `${topic}:${partition}:${offset}`;
}

export function deadLetterOf(
  record: LogRecord & Pick<Rejected, 'row'>,
  { code, reason, id }: Rejection,
  topic: string,
  partition: number,
  version?: number,
): NewRecord {
  const key = typeof record.key === 'string' ? Buffer.from(record.key) : record.key;
  const { value, offset, origin } = record;
  const encoding = [key, value].every((bytes) => !bytes || isUtf8(bytes)) ? 'utf8' : 'base64';
  const letter: DeadLetter = {
    v: 1,
    code,
    reason,
    topic,
    partition,
    offset,
    timestamp: new Date(record.time).toISOString(),
    origin,
    row: offset === NO_OFFSET ? record.row : undefined,
    id,
    key: key?.toString(encoding, 0, MAX_KEY_BYTES) ?? null,
    value: value?.toString(encoding, 0, MAX_VALUE_BYTES) ?? null,
    encoding,
    truncated: (key?.length ?? 0) > MAX_KEY_BYTES || (value?.length ?? 0) > MAX_VALUE_BYTES,
    canonical: record.canonical || undefined,
  };
  return letterRecord(letter, version);
}

/** With a `version`, only a delete that comes after it hides the letter. Without one, any delete of its id does. */
export function letterRecord(letter: DeadLetter, version?: number): NewRecord {
  return {
    key: placeOf(letter.topic, letter.partition, letter.offset),
    value: Buffer.from(JSON.stringify(letter)),
    origin: version === undefined ? undefined : originOf(idsOf(letter).map((each) => ({ id: each, version }))),
  };
}

/** `topic` is the one that the record was meant for. */
export function letterOfRejected(
  { rejection, origin, row, record }: Rejected,
  topic: string,
  version?: number,
): NewRecord {
  const unstored = { key: null, value: null, ...record, origin, row, offset: NO_OFFSET, time: Date.now() };
  return deadLetterOf(unstored, rejection, topic, 0, version);
}
