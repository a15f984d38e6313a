import { setImmediate } from 'node:timers/promises';
import { type Fetched, fetchPartitions, nothingFrom, type PackedRecords, unpack, type Wanted } from './fetch.ts';
import { type ConnectionOptions, SessionHolder } from './session.ts';

/** The longest that a read stands behind the fetch of others. A fetch that would take longer is cut off. */
const MAX_DELAY_MS = 250;
const LEAST_WAIT_MS = 2;
const LEAST_PARTITION_BYTES = 64 * 1024;

interface Read extends Wanted {
  readonly deadline: number;
  resolve(fetched: Fetched): void;
  reject(error: unknown): void;
}

/**
 * Reads several partitions of a topic from their leader, on one connection. A broker answers nothing else there while a
 * fetch waits, so one fetch asks for all the partitions that are being waited for.
 */
export class Fetcher {
  /** For each partition that has a reader here: when that last got an answer. */
  readonly readers = new Map<number, number>();
  private readonly sessions: SessionHolder;
  /** In the order in which they are served. */
  private readonly reads = new Set<Read>();
  private isBusy = false;
  /** When the fetch that is under way will end at the latest. */
  private dueAt: number | undefined;

  constructor(
    options: ConnectionOptions,
    readonly leader: string,
    private readonly topic: string,
  ) {
    this.sessions = new SessionHolder(options);
  }

  /** Gives no records if there are none within `waitMs`, or once `signal` aborts. */
  read(wanted: Wanted, waitMs: number, signal?: AbortSignal): Promise<Fetched> {
    return new Promise((resolve, reject) => {
      const cancel = (): void => read.resolve(nothingFrom(wanted.from));
      const settle =
        <V>(end: (value: V) => void) =>
        (value: V): void => {
          signal?.removeEventListener('abort', cancel);
          if (this.reads.delete(read)) this.readers.set(wanted.partition, performance.now());
          end(value);
        };
      const deadline = performance.now() + waitMs;
      const read: Read = { ...wanted, deadline, resolve: settle(resolve), reject: settle(reject) };
      if (signal?.aborted || !this.readers.has(wanted.partition)) return cancel();
      signal?.addEventListener('abort', cancel);
      this.reads.add(read);
      if (this.dueAt !== undefined && this.dueAt > performance.now() + MAX_DELAY_MS) this.cutOff();
      if (!this.isBusy) void this.work();
    });
  }

  /** Ends a reader's read, if it has one. The last reader to leave ends the fetch that is under way. */
  leave(partition: number): void {
    for (const read of this.reads) if (read.partition === partition) read.resolve(nothingFrom(read.from));
    this.readers.delete(partition);
    if (this.readers.size === 0 && this.dueAt !== undefined) this.cutOff();
  }

  /** For when it has no readers. */
  close(): void {
    this.cutOff();
  }

  private cutOff(): void {
    this.dueAt = undefined;
    this.sessions.close();
  }

  private async work(): Promise<void> {
    this.isBusy = true;
    while (this.reads.size > 0) {
      await this.fetch([...this.reads]);
      // Readers that come back at once can join the next fetch.
      if (this.readers.size > 1) await setImmediate();
    }
    this.isBusy = false;
  }

  private async fetch(reads: readonly Read[]): Promise<void> {
    const waitMs = this.waitFor(reads);
    const session = this.sessions.current;
    // Together they get about as much as one reader would, so that memory does not grow with the partitions.
    const wanted = reads.map(({ partition, from, maxBytes }): Wanted => {
      const share = Math.max(Math.floor(maxBytes / this.readers.size), LEAST_PARTITION_BYTES);
      return { partition, from, maxBytes: Math.min(maxBytes, share) };
    });
    let reply: Map<number, PackedRecords>;
    try {
      this.dueAt = performance.now() + waitMs;
      reply = await session.run(() => fetchPartitions(session, this.leader, this.topic, wanted, waitMs), waitMs);
    } catch (error) {
      if (this.dueAt !== undefined) for (const read of reads) read.reject(error);
      return;
    } finally {
      this.dueAt = undefined;
    }
    for (const [i, read] of reads.entries()) {
      try {
        const fetched = await unpack(reply.get(read.partition), wanted[i]);
        const hasTime = performance.now() < read.deadline - MAX_DELAY_MS;
        // A batch past its share is left out, until its partition is the first in a fetch.
        const shouldAskAgain = fetched.end > fetched.next ? i > 0 : hasTime && reply.has(read.partition);
        if (fetched.next === read.from && shouldAskAgain) continue;
        read.resolve(fetched);
      } catch (error) {
        read.reject(error);
      }
    }
  }

  /** A reader that is busy would stand behind a long wait. The longer it has been away, the longer it can wait. */
  private waitFor(reads: readonly Read[]): number {
    const now = performance.now();
    const waiting = new Set(reads.map(({ partition }) => partition));
    let waitMs = Math.min(...reads.map(({ deadline }) => deadline)) - now;
    for (const [partition, answeredAt] of this.readers) {
      if (!waiting.has(partition)) waitMs = Math.min(waitMs, LEAST_WAIT_MS + (now - answeredAt) / 4, MAX_DELAY_MS);
    }
    return Math.max(Math.round(waitMs), 0);
  }
}
