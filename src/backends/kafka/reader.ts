import { type Batch, DEFAULT_READ_BYTES, type PartitionReader, type ReadOptions } from '../../storage/log.ts';
import { Fetcher } from './client/fetcher.ts';
import type { FetchedRecord } from './client/record-batch.ts';
import { type ConnectionOptions, patiently, SessionHolder } from './client/session.ts';
import { explained } from './errors.ts';
import { joinFragments } from './fragments.ts';
import { toLogRecord } from './records.ts';

/** A former leader that does not know that it was replaced looks like an idle partition, so readers look again. */
const LOOKUP_MS = 5000;
const MOVED = ['NOT_LEADER_FOR_PARTITION'];
/** The most connections to one broker for reading a whole topic. Up to this many partitions never wait for each other. */
const LANES = 4;
/** A search opens readers for its snippets. It would pay for a new connection, with its TLS and its login, each time. */
const LINGER_MS = 10_000;

interface Lookup {
  readonly startedAt: number;
  readonly leaders: Promise<readonly string[]>;
}

/** The readers of one topic. They share their lookups of leaders, and their connections. */
export class TopicReaders {
  private readonly lookups: SessionHolder;
  private readonly lanes = Array.from({ length: LANES }, () => new Set<Fetcher>());
  /** Those with no reader, and when each will be closed. */
  private readonly idle = new Map<Fetcher, NodeJS.Timeout>();
  private isClosed = false;
  private lookup: Lookup | undefined;

  constructor(
    private readonly options: ConnectionOptions,
    private readonly topic: string,
    private readonly hasFragments: boolean,
    /** Whether a connection stays open for a while after its last reader. */
    private readonly lingers = false,
  ) {
    this.lookups = new SessionHolder(options);
  }

  open(partition: number): PartitionReader {
    let fetcher: Fetcher | undefined;
    let isClosed = false;
    /** When the leader last had records, and when it last failed. */
    let trustedAt = 0;
    let failedAt = 0;

    const leave = (): void => {
      fetcher?.leave(partition);
      if (fetcher?.readers.size === 0) this.retire(fetcher, this.lanes[partition % LANES], isClosed);
      fetcher = undefined;
    };

    const fetch = async (from: number, options: ReadOptions): Promise<Batch> => {
      const { waitMs, maxBytes = DEFAULT_READ_BYTES, signal } = options;
      if (!fetcher || performance.now() - trustedAt > LOOKUP_MS) {
        const leader = await unlessAborted(this.leaderOf(partition, failedAt), signal);
        if (!leader || isClosed) return { records: [], next: from, end: from };
        if (fetcher?.leader !== leader) leave();
        fetcher ??= this.join(partition, leader);
      }
      const own = fetcher;
      const fetched = await own.read({ partition, from, maxBytes }, waitMs, signal);
      const { next, end } = fetched;
      const earlier = async (offset: number): Promise<FetchedRecord[]> =>
        (await own.read({ partition, from: offset, maxBytes }, waitMs)).records;
      const records = this.hasFragments ? await joinFragments(fetched.records, earlier) : fetched.records;
      if (next > from) trustedAt = performance.now();
      return { records: records.map(toLogRecord), next, end };
    };

    const forget = (error: unknown): never => {
      failedAt = performance.now();
      leave();
      throw error;
    };

    return {
      read: (from, options) =>
        explained(
          `reading partition ${partition} of ${this.topic}`,
          patiently(() => fetch(from, options).catch(forget), MOVED),
        ),
      close: async () => {
        isClosed = true;
        leave();
      },
    };
  }

  close(): void {
    this.isClosed = true;
    this.lookups.close();
    for (const [fetcher, timer] of this.idle) {
      clearTimeout(timer);
      fetcher.close();
    }
  }

  /** One that was left after a failure is not `reusable`. */
  private retire(fetcher: Fetcher, lane: Set<Fetcher>, reusable: boolean): void {
    const close = (): void => {
      this.idle.delete(fetcher);
      lane.delete(fetcher);
      fetcher.close();
    };
    if (reusable && this.lingers && !this.isClosed) this.idle.set(fetcher, setTimeout(close, LINGER_MS));
    else close();
  }

  /** From a recent lookup that began after a time. */
  private async leaderOf(partition: number, after: number): Promise<string> {
    const now = performance.now();
    if (!this.lookup || this.lookup.startedAt <= Math.max(after, now - LOOKUP_MS)) {
      const session = this.lookups.current;
      this.lookup = { startedAt: now, leaders: session.run(() => session.leaders(this.topic, true)) };
    }
    const leader = (await this.lookup.leaders)[partition];
    if (leader) return leader;
    // The partition may have been added since.
    const session = this.lookups.current;
    return session.run(() => session.leader(this.topic, partition, true));
  }

  /** One fetch cannot name a partition twice, so a second reader of it needs another fetcher. */
  private join(partition: number, leader: string): Fetcher {
    const lane = this.lanes[partition % LANES];
    const fetcher =
      [...lane].find((each) => each.leader === leader && !each.readers.has(partition)) ??
      new Fetcher(this.options, leader, this.topic);
    lane.add(fetcher);
    clearTimeout(this.idle.get(fetcher));
    this.idle.delete(fetcher);
    fetcher.readers.set(partition, performance.now());
    return fetcher;
  }
}

function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const abort = (): void => resolve(undefined);
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    promise.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
