import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Query } from '../../query/query.ts';
import type { Cursor, PartitionBatch } from '../../runtime/subscription.ts';

const HEARTBEAT_MS = 15_000;
const BACKLOG_BYTES = 1024 * 1024;
const FRAME_END = Buffer.from('\n\n');

export interface SubscriberOptions {
  readonly cursor: Cursor;
  readonly query: Query | undefined;
  /** How long it may leave data untaken before it is cut off. */
  readonly patienceMs: number;
  onCutOff(): void;
}

/** An event's id is the offset to read next in each partition. */
export function parseEventId(id: string): number[] | undefined {
  return /^\d{1,15}(-\d{1,15})*$/.test(id) ? id.split('-').map(Number) : undefined;
}

/** One client's stream of server-sent events. */
export class EventSubscriber {
  readonly cursor: number[];
  readonly query: Query | undefined;
  readonly closed: AbortSignal;
  private readonly response: ServerResponse;
  private readonly options: SubscriberOptions;
  private readonly closing = new AbortController();
  private readonly heartbeat: NodeJS.Timeout;
  private cutOff: NodeJS.Timeout | undefined;

  constructor(response: ServerResponse, options: SubscriberOptions) {
    this.response = response;
    this.options = options;
    this.cursor = [...options.cursor];
    this.query = options.query;
    this.closed = this.closing.signal;
    response.on('close', () => this.close());
    response.on('drain', () => {
      clearTimeout(this.cutOff);
      this.cutOff = undefined;
    });
    // An id with no data is no event, but lets a client that has seen none resume from here.
    this.write(`retry: 1000\nid: ${this.id}\n\n`);
    this.heartbeat = setInterval(() => this.write(`id: ${this.id}\n\n`), HEARTBEAT_MS);
  }

  get isBackedUp(): boolean {
    return this.response.writableLength > BACKLOG_BYTES;
  }

  hasReached(cursor: Cursor): boolean {
    return cursor.every((offset, partition) => (this.cursor[partition] ?? 0) >= offset);
  }

  /** Sends the records that it has not had, and moves on to the batch's end. */
  deliver({ partition, records, next }: PartitionBatch): void {
    const { cursor } = this;
    while (cursor.length <= partition) cursor.push(0);
    const from = cursor[partition];
    const parts: Buffer[] = [];
    for (const { offset, value } of records) {
      if (offset < from || !value) continue;
      cursor[partition] = offset + 1;
      parts.push(Buffer.from(`id: ${this.id}\ndata: `), value, FRAME_END);
    }
    cursor[partition] = Math.max(from, next);
    if (parts.length > 0) this.write(Buffer.concat(parts));
  }

  /** Resolves when the client has taken everything, or has gone. */
  async drained(): Promise<void> {
    if (this.response.writableNeedDrain) await once(this.response, 'drain', { signal: this.closed }).catch(() => {});
  }

  close(): void {
    clearInterval(this.heartbeat);
    clearTimeout(this.cutOff);
    this.closing.abort();
    if (this.response.writableLength > 0) this.response.destroy();
    else this.response.end();
  }

  private get id(): string {
    return this.cursor.join('-');
  }

  private write(data: Buffer | string): void {
    if (this.closed.aborted || this.response.write(data)) return;
    this.cutOff ??= setTimeout(() => {
      this.options.onCutOff();
      this.close();
    }, this.options.patienceMs);
  }
}
