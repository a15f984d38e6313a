import type { EventKind } from '../events/event-kind.ts';
import { redact } from '../events/redaction.ts';
import { Deletions, MAX_DELETIONS } from '../storage/deletions.ts';
import type { Log, LogRecord, Topic } from '../storage/log.ts';
import { readRange } from '../storage/log-range.ts';
import { retry } from './retry.ts';
import { sharedCall } from './shared-call.ts';
import { type FollowOptions, follow, type PartitionBatch } from './subscription.ts';

/** How old its knowledge of deletes may be while a stream flows. Asking the log for every batch would delay each. */
const STREAM_STALE_MS = 250;
const RETRY_MS = 1000;

/** The one way to read events for a user: it takes deleted documents out of them. */
export class EventReader {
  readonly log: Log;
  private readonly deletions: Deletions;
  private readonly capacity: number;
  private next = 0;
  /** It knows every delete that was committed before this time. */
  private knownAt = Number.NEGATIVE_INFINITY;

  constructor(log: Log, capacity: number = MAX_DELETIONS) {
    this.log = log;
    this.capacity = capacity;
    this.deletions = new Deletions(capacity);
  }

  /** Has every delete that was committed up to `staleMs` before this call. */
  async currentDeletions(staleMs = 0): Promise<Deletions> {
    for (const needed = performance.now() - staleMs; this.knownAt < needed; ) await this.catchUp();
    return this.deletions;
  }

  /** As `currentDeletions`, but if the log fails or takes longer than `waitMs`, it gives what it has. */
  async knownDeletions(waitMs: number): Promise<Deletions> {
    await new Promise<void>((resolve) => {
      const done = (): void => resolve(clearTimeout(timer));
      const timer = setTimeout(done, waitMs);
      this.currentDeletions().then(done, done);
    });
    return this.deletions;
  }

  /** The records as they may be shown. Those of which nothing is left have no value. */
  async redact(kind: EventKind, records: readonly LogRecord[], staleMs = 0): Promise<LogRecord[]> {
    if (records.length === 0) return [];
    const deletions = await this.currentDeletions(staleMs);
    return records.map((record) => redact(kind, record, deletions));
  }

  /** As `follow`, redacted. */
  async *follow(topic: Topic, kind: EventKind, options: FollowOptions): AsyncGenerator<PartitionBatch> {
    const { signal, onOutage } = options;
    const began = performance.now();
    for await (const batch of follow(this.log, topic, options)) {
      const attempt = (): Promise<LogRecord[]> =>
        this.redact(kind, batch.records, Math.min(STREAM_STALE_MS, performance.now() - began));
      try {
        yield { ...batch, records: await retry(attempt, { delayMs: RETRY_MS, onRetry: onOutage, signal }) };
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    }
  }

  private readonly catchUp = sharedCall(async () => {
    const began = performance.now();
    const [{ start, end }] = await this.log.bounds('deletions');
    // A recreated topic is read from its start. Each delete of a slow stream takes two offsets on Kafka.
    const wanted = Math.max(this.next <= end ? this.next : 0, start);
    const from = Math.max(wanted, end - 2 * this.capacity);
    let isAfterGap = from > wanted;
    this.next = wanted;
    for await (const { records, next } of readRange(this.log, 'deletions', { partition: 0, start: from, end })) {
      for (const record of records) {
        this.deletions.add(record, isAfterGap);
        isAfterGap = false;
      }
      if (!isAfterGap) this.next = next;
    }
    this.knownAt = began;
  });
}
