import { RecordGuard } from '../../runtime/record-guard.ts';
import { sharedCall } from '../../runtime/shared-call.ts';
import type { Log, LogRecord } from '../../storage/log.ts';
import { readRange } from '../../storage/log-range.ts';
import { decodeChunk } from '../../storage/ordered-log.ts';

/** Under load the log's end moves all the time, and an answer this old is still good. */
const FRESH_MS = 1000;
const MOST_READ_AT_ONCE = 256;

/** When the latest document's record was written. It reads only the end of the ordered log, and only when asked. */
export class LastArrival {
  /** Undefined if the log has no document. */
  readonly read: () => Promise<number | undefined> = sharedCall(() => this.refresh());
  private readonly log: Log;
  private readonly guard = new RecordGuard({ group: 'gateway', input: 'ordered', partition: 0, nameOf: String });
  private arrival: number | undefined;
  /** The log's end at the last search, and the time of that search. */
  private searchedTo = 0;
  private searchedAt = 0;

  constructor(log: Log) {
    this.log = log;
    this.guard.begin(Number.POSITIVE_INFINITY);
  }

  private async refresh(): Promise<number | undefined> {
    if (this.arrival !== undefined && Date.now() < this.searchedAt + FRESH_MS) return this.arrival;
    const [{ start, end }] = await this.log.bounds('ordered');
    if (end === this.searchedTo) return this.arrival;
    this.arrival =
      (await this.search(end > this.searchedTo ? Math.max(start, this.searchedTo) : start, end)) ?? this.arrival;
    this.searchedTo = end;
    this.searchedAt = Date.now();
    return this.arrival;
  }

  /** Walks back in growing steps, since the last offsets may hold only the ends of transactions, or expiries. */
  private async search(start: number, end: number): Promise<number | undefined> {
    for (let to = end, step = 2; to > start; to -= step, step = Math.min(2 * step, MOST_READ_AT_ONCE)) {
      const records: LogRecord[] = [];
      const range = { partition: 0, start: Math.max(to - step, start), end: to };
      for await (const batch of readRange(this.log, 'ordered', range)) records.push(...batch.records);
      for (const record of records.reverse()) {
        const last = this.guard.decode(record, decodeChunk)?.entries.findLast(({ change }) => change !== 'statistics');
        if (last) return last.arrival;
      }
    }
    return undefined;
  }
}
