import { type DeadLetter, deadLetterKind } from '../events/dead-letter.ts';
import { deadLetterOf, NO_OFFSET, placeOf } from '../events/dead-letter-encoder.ts';
import type { Decoded } from '../input/document.ts';
import { withFileId } from '../input/file-id.ts';
import { createDecoder, OWN_FIELDS, toRecord } from '../input/records/record.ts';
import { openSchemaDecoder, type SchemaOptions } from '../input/registry/open.ts';
import type { SchemaDecoder } from '../input/registry/schema-decoder.ts';
import { EventReader } from '../runtime/event-reader.ts';
import { FROM_REPLAY, type Log, type NewRecord, type Topic } from '../storage/log.ts';
import { fetchRecords, readRange } from '../storage/log-range.ts';
import type { Store } from '../storage/store.ts';
import { TOPICS } from './registry.ts';
import { type PartitionCheckpoint, readCheckpoints } from './vectorize/checkpoint.ts';
import { hasId, homeOf } from './vectorize/ids/home.ts';
import { Revisions } from './vectorize/ids/revisions.ts';
import { Forwarding } from './vectorize/routing/forwarding.ts';

export const REPLAY_GROUP = 'replay';

const UNREAD_CODES = ['BINARY', 'INVALID_ENCODING', 'UNKNOWN_SCHEMA', 'SCHEMA_MISMATCH'];

export type ReplayOutcome = 'sent' | 'superseded' | 'lost';

/** The letters of events, of the ordered log and of a file's broken rows hold no record to send. */
export function isReplayable({ redacted, topic, offset, value, truncated }: DeadLetter, log: Log): boolean {
  if (!redacted && offset === NO_OFFSET && (value === null || truncated)) return false;
  return !TOPICS.some(({ name }) => name !== 'documents' && log.nameOf(name) === topic);
}

/**
 * Appends each dead letter's record to the documents topic again. Its progress is committed with the records, so a
 * letter is sent once however often this runs. A record that still fails becomes a new letter.
 */
export async function replayDeadLetters(
  log: Log,
  store: Store,
  onLetter: (letter: DeadLetter, outcome: ReplayOutcome) => void,
  schemaOptions: SchemaOptions = {},
): Promise<void> {
  const checkpoints = await readCheckpoints(log, (await log.bounds('documents')).length);
  const fields = checkpoints.get(0)?.metadata.fields.at(-1)?.[1] ?? OWN_FIELDS;
  const counted = new Counted(log, store, checkpoints, await openSchemaDecoder(schemaOptions, fields, log.hasInput));
  const reader = new EventReader(log);
  for (const bounds of await log.bounds('dead-letters')) {
    const claim = await log.claim(REPLAY_GROUP, 'dead-letters', bounds.partition);
    const from = Math.max(claim.checkpoint?.offset ?? 0, bounds.start);
    for await (const { records, next } of readRange(log, 'dead-letters', { ...bounds, start: from })) {
      const forwarding = new Forwarding();
      const letters: NewRecord[] = [];
      const outcomes: [DeadLetter, ReplayOutcome][] = [];
      for (const { value } of await reader.redact(deadLetterKind, records)) {
        const letter: DeadLetter = JSON.parse(String(value));
        if (!isReplayable(letter, log)) continue;
        // Sending it would bring a deleted document back, if only in a new letter.
        if (letter.redacted) {
          outcomes.push([letter, 'superseded']);
          continue;
        }
        const record = await counted.recordOf(letter);
        if (record && 'letter' in record) {
          letters.push(record.letter);
          outcomes.push([letter, 'sent']);
          continue;
        }
        const home = record && (await counted.homeUnlessSuperseded(record, letter));
        outcomes.push([letter, !record ? 'lost' : home === undefined ? 'superseded' : 'sent']);
        if (!record || home === undefined) continue;
        // With its first time, it cannot replace a newer version that is still on its way.
        const route = { time: Date.parse(letter.timestamp), from: FROM_REPLAY, kind: 'forward' } as const;
        forwarding.add(home, { ...record, route });
      }
      const again =
        letters.length > 0 ? [{ topic: 'dead-letters', partition: bounds.partition, records: letters }] : [];
      await claim.commit([...forwarding.outputs(), ...again], { offset: next, metadata: '' });
      for (const [letter, outcome] of outcomes) onLetter(letter, outcome);
    }
  }
}

function topicOf({ topic }: DeadLetter, log: Log): Topic | undefined {
  return (log.hasInput ? ['documents', 'input'] : ['documents']).find((each) => log.nameOf(each) === topic);
}

function copyIn({ key, value, encoding, canonical }: DeadLetter): NewRecord {
  const bytesOf = (text: string | null): Buffer | null => (text === null ? null : Buffer.from(text, encoding));
  return { key: bytesOf(key), value: bytesOf(value), canonical };
}

/** For a letter that holds only the start of its record. */
async function originalOf(letter: DeadLetter, log: Log): Promise<NewRecord | undefined> {
  const topic = topicOf(letter, log);
  const wanted = { offset: letter.offset, arrival: Date.parse(letter.timestamp) };
  if (topic) for await (const [, record] of fetchRecords(log, letter.partition, [wanted], topic)) return record;
  return undefined;
}

/** The ids that have been counted, as of when each home is first asked. */
class Counted {
  private readonly revisions = new Map<number, Revisions>();

  constructor(
    private readonly log: Log,
    private readonly store: Store,
    private readonly checkpoints: ReadonlyMap<number, PartitionCheckpoint>,
    private readonly schemas: SchemaDecoder | undefined,
  ) {}

  /** A file's record that has no id gets the one that it would have got with the rest of its file. */
  async recordOf(letter: DeadLetter): Promise<NewRecord | { letter: NewRecord } | undefined> {
    const { topic, partition, offset } = letter;
    const found = letter.truncated ? await originalOf(letter, this.log) : copyIn(letter);
    if (!found) return undefined;
    const origin = letter.origin ?? (offset === NO_OFFSET ? undefined : placeOf(topic, partition, offset));
    const stored = { ...found, origin, offset, time: Date.parse(letter.timestamp) };
    const [record] = this.schemas && this.isEncoded(letter) ? await this.schemas.decode([stored]) : [stored];
    // Vectorize has no schemas, so it could not name the cause.
    if ('kind' in record) return { letter: deadLetterOf(stored, record, topic, partition) };
    const isFromFile = origin !== undefined && !/:\d+:\d+$/.test(origin);
    const decoded = this.decode(record, partition);
    return isFromFile && decoded.kind === 'document' && !decoded.revisable ? toRecord(withFileId(decoded)) : record;
  }

  /** Whether its schema has yet to read a letter's record. Most letters hold what the schema made of it. */
  private isEncoded(letter: DeadLetter): boolean {
    if (letter.offset === NO_OFFSET) return false;
    return UNREAD_CODES.includes(letter.code) || (letter.truncated && topicOf(letter, this.log) === 'input');
  }

  /** Where to send a letter's record, unless a later version of its id has been counted. */
  async homeUnlessSuperseded(record: NewRecord, letter: DeadLetter): Promise<number | undefined> {
    const { checkpoints, log } = this;
    const { partition, offset } = letter;
    const own = checkpoints.get(partition)?.metadata;
    const decoded = this.decode(record, partition);
    if (!own || decoded.kind === 'rejection' || !hasId(decoded)) return partition;
    const home = homeOf(decoded.id, own.homes, log.nameOf('documents'));
    const revisions = this.revisions.get(home) ?? (await Revisions.peek(this.store, home, own.generation));
    this.revisions.set(home, revisions);
    const [version] = await revisions.latest([decoded.id], Number.POSITIVE_INFINITY);
    if (!version) return home;
    const base = topicOf(letter, log) === 'documents' ? own.base : version.time === 0 ? own.legacy?.base : undefined;
    const isInOrder = offset !== NO_OFFSET && version.from === partition && home === partition && base !== undefined;
    return (isInOrder ? version.position > offset + base : version.time > Date.parse(letter.timestamp))
      ? undefined
      : home;
  }

  private decode(record: NewRecord, partition: number): Decoded {
    return createDecoder(this.checkpoints.get(partition)?.metadata.fields.at(-1)?.[1])(record, () => '');
  }
}
