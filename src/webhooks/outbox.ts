import { EventEmitter, once } from 'node:events';
import { follow } from '../runtime/subscription.ts';
import { hasCode } from '../storage/errors.ts';
import { ALERTS, type Log, type LogRecord } from '../storage/log.ts';
import { readRange } from '../storage/log-range.ts';

/** More are only counted, and read again when their turn comes. */
const HELD_ALERTS = 500;

export interface WaitingAlert {
  readonly record: LogRecord;
  refusals: number;
}

/** The alerts of one destination that are still to be delivered, oldest first. */
export class Outbox {
  readonly held: WaitingAlert[] = [];
  private readonly log: Log;
  private readonly name: string;
  private readonly onLoss: () => void;
  private readonly changes = new EventEmitter();
  /** The offsets up to which alerts have been counted, and taken into `held`. */
  private counted: number;
  private loaded: number;
  private unloaded = 0;

  /** `onLoss` is called if the topic has dropped records that were not looked at, or not delivered. */
  constructor(log: Log, name: string, from: number, onLoss: () => void) {
    this.log = log;
    this.name = name;
    this.onLoss = onLoss;
    this.counted = this.loaded = from;
  }

  get size(): number {
    return this.held.length + this.unloaded;
  }

  /** All before this offset is done. */
  get offset(): number {
    return this.held[0]?.record.offset ?? this.loaded;
  }

  /** Follows the topic until `signal` aborts. */
  async fill(signal: AbortSignal): Promise<void> {
    const onGap = (_: number, wanted: number, oldest: number): void => {
      this.onLoss();
      if (oldest < wanted) [this.loaded, this.unloaded] = [oldest, 0];
    };
    for await (const { records, next } of follow(this.log, ALERTS.name, { from: [this.counted], signal, onGap })) {
      const own = this.ownOf(records);
      if (this.unloaded > 0 || this.held.length >= HELD_ALERTS) this.unloaded += own.length;
      else this.hold(own);
      this.counted = next;
      if (this.unloaded === 0) this.loaded = next;
      this.changes.emit('read');
    }
  }

  /** Resolves once `held` has what there is to send. If there is nothing, it waits for the next read of the topic. */
  async load(signal: AbortSignal): Promise<void> {
    if (this.size === 0) await once(this.changes, 'read', { signal }).catch(() => {});
    if (this.unloaded === 0 || this.held.length >= HELD_ALERTS / 2) return;
    const range = { partition: 0, start: this.loaded, end: this.counted };
    try {
      for await (const { records, next } of readRange(this.log, ALERTS.name, range)) {
        const own = this.ownOf(records);
        this.hold(own);
        this.loaded = next;
        this.unloaded -= own.length;
        if (this.held.length >= HELD_ALERTS || this.unloaded === 0) break;
      }
    } catch (error) {
      if (hasCode(error, 'OUT_OF_RANGE')) this.onLoss();
      throw error;
    }
  }

  /** Most alerts of other destinations are passed over without being parsed. */
  private ownOf(records: readonly LogRecord[]): LogRecord[] {
    const member = Buffer.from(`"webhook":"${this.name}"`);
    return records.filter(({ value }) => value?.includes(member) && JSON.parse(value.toString()).webhook === this.name);
  }

  /** A record that was read is a view of its whole batch, so it is copied. */
  private hold(records: readonly LogRecord[]): void {
    for (const record of records) {
      const copy = { ...record, key: String(record.key), value: Buffer.from(record.value as Buffer) };
      this.held.push({ record: copy, refusals: 0 });
    }
  }
}
