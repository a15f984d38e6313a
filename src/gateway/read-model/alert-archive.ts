import { type AlertEvent, alertKind } from '../../events/alert-event.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import { sharedCall } from '../../runtime/shared-call.ts';
import { ALERTS, type LogRecord } from '../../storage/log.ts';
import { fetchRecords, readRange } from '../../storage/log-range.ts';

const KEPT_OFFSETS = 250_000;

/** Where each rule's latest alerts are in the topic. It holds no text, and reads only when asked, and only what is new. */
export class AlertArchive {
  private readonly reader: EventReader;
  private readonly offsets = new Map<string, number[]>();
  private next = 0;

  constructor(reader: EventReader) {
    this.reader = reader;
  }

  /** By the rule's name, the oldest first. */
  readonly byRule: () => Promise<ReadonlyMap<string, readonly number[]>> = sharedCall(async () => {
    const { log } = this.reader;
    const { offsets } = this;
    const [{ start, end }] = await log.bounds(ALERTS.name);
    const first = Math.max(start, end - KEPT_OFFSETS);
    // A recreated topic is read from its start.
    if (this.next > end) offsets.clear();
    this.next = this.next > end ? first : Math.max(this.next, first);
    for await (const { records, next } of readRange(log, ALERTS.name, { partition: 0, start: this.next, end })) {
      for (const { value, offset } of records) {
        const { rule }: AlertEvent = JSON.parse(String(value ?? '{}'));
        if (rule) offsets.get(rule)?.push(offset) ?? offsets.set(rule, [offset]);
      }
      this.next = next;
    }
    for (const [rule, own] of offsets) {
      if (own[own.length - 1] < first) offsets.delete(rule);
      else if (own[0] < first)
        own.splice(
          0,
          own.findIndex((offset) => offset >= first),
        );
    }
    return offsets;
  });

  /** By offset, without deleted documents. */
  async read(offsets: readonly number[]): Promise<Map<number, AlertEvent>> {
    const wanted = offsets.toSorted((a, b) => a - b).map((offset) => ({ offset }));
    const records: LogRecord[] = [];
    for await (const [, record] of fetchRecords(this.reader.log, 0, wanted, ALERTS.name))
      if (record) records.push(record);
    const shown = await this.reader.redact(alertKind, records);
    return new Map(shown.flatMap(({ offset, value }) => (value ? [[offset, JSON.parse(value.toString())]] : [])));
  }
}
