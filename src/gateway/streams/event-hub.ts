import type { Logger } from 'pino';
import type { EventKind } from '../../events/event-kind.ts';
import { type EventMatcher, indexOf } from '../../query/event-matcher.ts';
import type { Query } from '../../query/query.ts';
import type { QueryIndex } from '../../query/query-index.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import type { Cursor } from '../../runtime/subscription.ts';
import type { LogRecord, Topic } from '../../storage/log.ts';
import type { EventSubscriber } from './event-subscriber.ts';

/** Small: each subscriber that is behind holds one batch, and requests wait while a batch is delivered. */
const BATCH_BYTES = 512 * 1024;

/** One reader of a topic, shared by the subscribers that are up to date. Each has a function that makes it leave. */
interface Broadcast {
  readonly cursor: number[];
  readonly members: Map<EventSubscriber, () => void>;
  readonly queries: QueryIndex<Query>;
  readonly stop: AbortController;
}

/**
 * Feeds one topic's subscribers. A subscriber that is behind reads the log alone, only as fast as its client does,
 * and joins the broadcast once it has caught up. So nothing is queued for anyone, and an unwatched topic is not read.
 */
export class EventHub {
  private readonly reader: EventReader;
  private readonly topic: Topic;
  private readonly kind: EventKind;
  private readonly matcher: EventMatcher;
  private readonly logger: Logger;
  private broadcast: Broadcast | undefined;

  constructor(reader: EventReader, topic: Topic, kind: EventKind, matcher: EventMatcher, logger: Logger) {
    this.reader = reader;
    this.topic = topic;
    this.kind = kind;
    this.matcher = matcher;
    this.logger = logger;
  }

  /** Resolves when the subscriber has closed. `end` is where the topic ended when it came. */
  async serve(subscriber: EventSubscriber, end: Cursor): Promise<void> {
    let head = end;
    const isUpToDate = (): boolean => subscriber.hasReached(this.broadcast?.cursor ?? head);
    const filter = subscriber.query && this.matcher.filter(subscriber.query);
    try {
      while (!subscriber.closed.aborted) {
        if (isUpToDate()) {
          head = await this.join(subscriber);
          await subscriber.drained();
          continue;
        }
        const options = { from: [...subscriber.cursor], signal: subscriber.closed, maxBytes: BATCH_BYTES };
        // After a gap the stream closes, and the client gets 410 when it tries to resume.
        for await (const batch of this.reader.follow(this.topic, this.kind, {
          ...options,
          onGap: () => subscriber.close(),
        })) {
          subscriber.deliver(filter ? { ...batch, records: await filter(batch.records) } : batch);
          head = head.map((offset, partition) => (partition === batch.partition ? batch.end : offset));
          await subscriber.drained();
          if (isUpToDate()) break;
        }
      }
    } catch (error) {
      this.report(error);
      subscriber.close();
    }
  }

  /** Resolves, with the broadcast's cursor, when the subscriber has closed or fallen behind. */
  private async join(subscriber: EventSubscriber): Promise<Cursor> {
    this.broadcast ??= this.startBroadcast(subscriber.cursor);
    const { cursor, members, queries, stop } = this.broadcast;
    const { query } = subscriber;
    await new Promise<void>((resolve) => {
      const leave = (): void => {
        subscriber.closed.removeEventListener('abort', leave);
        members.delete(subscriber);
        if (query) queries.delete(query);
        if (members.size === 0) {
          stop.abort();
          this.broadcast = undefined;
        }
        resolve();
      };
      subscriber.closed.addEventListener('abort', leave);
      members.set(subscriber, leave);
      if (query) queries.set(query, query);
    });
    return [...cursor];
  }

  private startBroadcast(from: Cursor): Broadcast {
    const broadcast: Broadcast = {
      cursor: [...from],
      members: new Map(),
      queries: indexOf([]),
      stop: new AbortController(),
    };
    const { cursor, members, stop } = broadcast;
    const closeAll = (): void => {
      for (const member of members.keys()) member.close();
    };
    const run = async (): Promise<void> => {
      for await (const batch of this.reader.follow(this.topic, this.kind, {
        from: [...from],
        signal: stop.signal,
        maxBytes: BATCH_BYTES,
        onGap: closeAll,
      })) {
        const matches = await this.route(batch.records, broadcast);
        for (const [member, leave] of members) if (member.isBackedUp) leave();
        // Only now, since a subscriber that joins must have had all that is before the cursor.
        cursor[batch.partition] = batch.next;
        for (const member of members.keys()) {
          member.deliver(member.query ? { ...batch, records: matches.get(member.query) ?? [] } : batch);
        }
      }
    };
    run().catch((error) => {
      this.report(error);
      closeAll();
    });
    return broadcast;
  }

  /** The matches of every member, those that join meanwhile too. */
  private async route(
    records: readonly LogRecord[],
    { members, queries }: Broadcast,
  ): Promise<Map<Query, LogRecord[]>> {
    const matches = new Map<Query, LogRecord[]>();
    const unrouted = (): Query[] =>
      [...members.keys()].flatMap(({ query }) => (query && !matches.has(query) ? query : []));
    for (let waiting = unrouted(), isFirst = true; waiting.length > 0; waiting = unrouted(), isFirst = false) {
      const found = await this.matcher.route(records, isFirst ? queries : indexOf(waiting));
      for (const query of waiting) matches.set(query, found.get(query) ?? []);
    }
    return matches;
  }

  private report(error: unknown): void {
    this.logger.error({ err: error, topic: this.topic }, 'An event stream failed');
  }
}
