import { type DeadLetter, deadLetterKind } from '../../events/dead-letter.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import { sharedCall } from '../../runtime/shared-call.ts';
import { isReplayable, REPLAY_GROUP } from '../../stages/replay.ts';
import type { LogRecord } from '../../storage/log.ts';
import { fetchRecords, readRange } from '../../storage/log-range.ts';
import type { Table, Tables } from '../../storage/table.ts';

const TOPIC = 'dead-letters';
/** In all partitions together. About 10 MB of memory. */
const KEPT_OFFSETS = 100_000;
/** The field of a dismissal that covers every code. */
const EVERY_CODE = '*';

export const LETTER_STATES = ['open', 'replayed', 'dismissed'] as const;

export interface IndexedLetter {
  /** Where the letter itself lies, and when it was written. */
  readonly partition: number;
  readonly offset: number;
  readonly time: number;
  /** When its record was written. */
  readonly recordTime: number;
  readonly code: string;
  readonly replayable: boolean;
  state: (typeof LETTER_STATES)[number];
}

export interface LetterCensus {
  readonly letters: readonly IndexedLetter[];
  /** Offsets before those letters that have been neither replayed nor dismissed. */
  readonly older: number;
}

/** The code and state of the topic's latest letters. It reads only when it is asked, and only what is new. */
export class DeadLetterIndex {
  private readonly reader: EventReader;
  private readonly capacity: number;
  /** By code, the time up to which letters are dismissed. If it is lost, they are open again. */
  private readonly dismissals: Table;
  private readonly partitions: { letters: IndexedLetter[]; next: number }[] = [];

  constructor(reader: EventReader, tables: Tables, capacity: number = KEPT_OFFSETS) {
    this.reader = reader;
    this.capacity = capacity;
    this.dismissals = tables.table('dismissed-letters');
  }

  readonly census: () => Promise<LetterCensus> = sharedCall(async () => {
    const { log } = this.reader;
    const all = await log.bounds(TOPIC);
    if (all.every(({ start, end }) => start === end)) return { letters: [], older: 0 };
    const [replayed, dismissals] = await Promise.all([log.checkpoints(REPLAY_GROUP, TOPIC), this.dismissals.all()]);
    const until = new Map(Array.from(dismissals, ([code, time]) => [code, Number(time)]));
    const untilAll = until.get(EVERY_CODE) ?? 0;
    const found: IndexedLetter[][] = [];
    let older = 0;
    for (const { partition, start, end } of all) {
      const first = Math.max(start, end - Math.ceil(this.capacity / all.length));
      const letters = await this.catchUp(partition, first, end);
      const replayedUntil = replayed.get(partition)?.offset ?? 0;
      for (const letter of letters) {
        const isDismissed = letter.time <= Math.max(untilAll, until.get(letter.code) ?? 0);
        const isReplayed = letter.replayable && letter.offset < replayedUntil;
        letter.state = isReplayed ? 'replayed' : isDismissed ? 'dismissed' : 'open';
      }
      if (letters[0]?.time > untilAll) older += Math.max(first - Math.max(start, replayedUntil), 0);
      found.push(letters);
    }
    return { letters: found.flat(), older };
  });

  /** Without deleted documents. A letter that the topic has dropped meanwhile is missing. */
  async read(wanted: readonly IndexedLetter[]): Promise<Map<IndexedLetter, DeadLetter>> {
    const found: [IndexedLetter, LogRecord][] = [];
    for (const partition of new Set(wanted.map((letter) => letter.partition))) {
      const own = wanted.filter((letter) => letter.partition === partition).sort((a, b) => a.offset - b.offset);
      for await (const [letter, record] of fetchRecords(this.reader.log, partition, own, TOPIC)) {
        if (record) found.push([letter, record]);
      }
    }
    const records = found.map(([, record]) => record);
    const shown = await this.reader.redact(deadLetterKind, records);
    return new Map(shown.map(({ value }, i) => [found[i][0], JSON.parse(String(value))]));
  }

  async dismiss(until: number, code: string = EVERY_CODE): Promise<void> {
    const [before] = await this.dismissals.get([code]);
    await this.dismissals.update({ set: [[code, String(Math.max(until, Number(before ?? 0)))]] });
  }

  private async catchUp(partition: number, first: number, end: number): Promise<IndexedLetter[]> {
    // A recreated topic is read from its start.
    if (!(this.partitions[partition]?.next <= end)) this.partitions[partition] = { letters: [], next: 0 };
    const kept = this.partitions[partition];
    if (kept.letters[0]?.offset < first) kept.letters = kept.letters.filter(({ offset }) => offset >= first);
    const range = { partition, start: Math.max(kept.next, first), end };
    if (range.start === end) return kept.letters;
    for await (const { records, next } of readRange(this.reader.log, TOPIC, range)) {
      for (const record of records) kept.letters.push(...this.entriesOf(record, partition));
      kept.next = next;
    }
    return kept.letters;
  }

  /** None for a record that another program wrote. */
  private entriesOf({ value, offset, time }: LogRecord, partition: number): IndexedLetter[] {
    try {
      const letter = deadLetterKind.schema.parse(JSON.parse(String(value))) as DeadLetter;
      const [recordTime, replayable] = [Date.parse(letter.timestamp), isReplayable(letter, this.reader.log)];
      return [{ partition, offset, time, recordTime, code: letter.code, replayable, state: 'open' }];
    } catch {
      return [];
    }
  }
}
