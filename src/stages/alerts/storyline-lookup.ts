import { sourceOf } from '../../events/event-source.ts';
import { pause } from '../../runtime/retry.ts';
import type { Log, LogRecord } from '../../storage/log.ts';
import { readBackward, readRange } from '../../storage/log-range.ts';
import { parseRecord, TOPIC } from '../storylines/event-records.ts';

const POLL_MS = { first: 10, longest: 250 };
/** How far the clocks of two workers may differ. */
const CLOCK_SLACK_MS = 3_600_000;
/** Kafka may show a transaction's checkpoint before its records, by this long if a broker fails just then. */
const VISIBLE_WITHIN_MS = 30_000;

/** A document, by its record in the documents topic. */
export interface Wanted {
  readonly id: string;
  readonly partition: number;
  readonly offset: number;
  /** Its chunk's record in the ordered log. */
  readonly chunk: Pick<LogRecord, 'offset' | 'time'>;
}

const keyOf = (id: unknown, { partition, offset }: Pick<Wanted, 'partition' | 'offset'>): string =>
  `${partition}:${offset} ${id}`;

/** Finds the storyline that the storylines stage gave a document. That stage reads the ordered log in the same order. */
export class StorylineLookup {
  isWaiting = false;
  private readonly log: Log;
  private readonly signal: AbortSignal;
  /** The storylines stage has committed the ordered log up to here. */
  private reached = 0;
  /** The event after the last that was found. Without it, the search goes back from the end. */
  private next: number | undefined;

  constructor(log: Log, signal: AbortSignal) {
    this.log = log;
    this.signal = signal;
  }

  /** For a stage that has caught up: the next event that it wants will be near the end. */
  forgetPlace(): void {
    this.next = undefined;
  }

  /** `wanted` is in the order of the ordered log. A document has none if that stage failed on it, or its event is gone. */
  async storylinesOf<W extends Wanted>(wanted: readonly W[]): Promise<Map<W, string>> {
    const found = new Map<W, string>();
    const missing = new Map(wanted.map((each) => [keyOf(each.id, each), each]));
    const last = wanted.at(-1);
    if (!last) return found;
    await this.waitFor(last.chunk.offset);
    const deadline = Date.now() + (Date.now() - last.chunk.time < CLOCK_SLACK_MS ? VISIBLE_WITHIN_MS : 0);
    for (let delayMs = POLL_MS.first; ; delayMs *= 2) {
      await this.search(missing, found, wanted[0].chunk.time - CLOCK_SLACK_MS);
      if (!missing.has(keyOf(last.id, last)) || Date.now() >= deadline) return found;
      await pause(delayMs, this.signal);
      this.signal.throwIfAborted();
    }
  }

  private async waitFor(offset: number): Promise<void> {
    try {
      for (let delayMs = POLL_MS.first; this.reached <= offset; delayMs = Math.min(2 * delayMs, POLL_MS.longest)) {
        this.reached = (await this.log.checkpoints(TOPIC, 'ordered')).get(0)?.offset ?? 0;
        if (this.reached > offset) return;
        this.isWaiting = delayMs === POLL_MS.longest;
        await pause(delayMs, this.signal);
        this.signal.throwIfAborted();
      }
    } finally {
      this.isWaiting = false;
    }
  }

  private async search<W>(missing: Map<string, W>, found: Map<W, string>, oldest: number): Promise<void> {
    const [bounds] = await this.log.bounds(TOPIC);
    const { next } = this;
    const steps =
      next === undefined
        ? readBackward(this.log, TOPIC, bounds)
        : readRange(this.log, TOPIC, { ...bounds, start: Math.max(next, bounds.start) });
    for await (const step of steps) {
      const records = 'records' in step ? step.records : step;
      this.signal.throwIfAborted();
      for (const record of records) {
        const source = sourceOf(record);
        const key = source && keyOf(record.key, source);
        const document = key && missing.get(key);
        if (!document) continue;
        const stored = parseRecord(record);
        if (stored) found.set(document, stored.event.storyline.id);
        missing.delete(key);
        this.next = Math.max(this.next ?? 0, record.offset + 1);
      }
      if (missing.size === 0 || (next === undefined && records[0]?.time < oldest)) return;
    }
  }
}
