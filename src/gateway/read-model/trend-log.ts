import { type TrendEvent, trendKind } from '../../events/trend-event.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import { sharedCall } from '../../runtime/shared-call.ts';
import type { LogRecord } from '../../storage/log.ts';
import { readRange } from '../../storage/log-range.ts';
import type { Period } from '../../time/period.ts';

/** Years of trends. On Kafka each transaction takes an offset too. */
const KEPT_OFFSETS = 20_000;

export interface LoggedTrend {
  readonly event: TrendEvent;
  readonly offset: number;
  /** Its trend window. */
  readonly period: Period;
}

/** The trends topic. It reads only when it is asked, and only what is new. */
export class TrendLog {
  /** Whether the topic has older events than those that are held. */
  isPartial = false;
  private readonly reader: EventReader;
  private readonly parsed = new WeakMap<LogRecord, LoggedTrend | undefined>();
  private records: LogRecord[] = [];
  private next = 0;

  constructor(reader: EventReader) {
    this.reader = reader;
  }

  /** The oldest first, without deleted documents. */
  async all(): Promise<LoggedTrend[]> {
    await this.catchUp();
    return (await this.reader.redact(trendKind, this.records)).flatMap((record) => {
      if (!this.parsed.has(record)) this.parsed.set(record, parse(record));
      return this.parsed.get(record) ?? [];
    });
  }

  /** Those whose trend window touches the period. With a group, those that show a document of it. */
  async during([from, to]: Period, group?: string): Promise<LoggedTrend[]> {
    const name = group?.normalize();
    return (await this.all()).filter(
      ({ period: [start, end], event }) =>
        end > from &&
        start < to &&
        (name === undefined || event.documents.some((each) => each.group?.normalize() === name)),
    );
  }

  private readonly catchUp = sharedCall(async () => {
    const { log } = this.reader;
    const [{ start, end }] = await log.bounds('trends');
    const first = Math.max(start, end - KEPT_OFFSETS);
    // A recreated topic is read from its start.
    if (this.next > end) [this.records, this.next] = [[], 0];
    const records = this.records.filter(({ offset }) => offset >= first);
    for await (const batch of readRange(log, 'trends', { partition: 0, start: Math.max(this.next, first), end })) {
      for (const record of batch.records) if (record.value) records.push(copyOf(record));
    }
    [this.records, this.next, this.isPartial] = [records, end, first > start];
  });
}

function parse({ value, offset }: LogRecord): LoggedTrend | undefined {
  if (!value) return undefined;
  const event: TrendEvent = JSON.parse(String(value));
  return { event, offset, period: [Date.parse(event.window.start), Date.parse(event.window.end)] };
}

/** A record that was read is a view of its whole batch. */
function copyOf(record: LogRecord): LogRecord {
  return { ...record, key: record.key && String(record.key), value: record.value && Buffer.from(record.value) };
}
