import { retry } from '../../runtime/retry.ts';
import type { Diagnostic } from '../../storage/diagnostic.ts';
import { isRetriable, StreamError } from '../../storage/errors.ts';
import type {
  Checkpoint,
  Claim,
  Lease,
  Log,
  Member,
  NewRecord,
  PartitionBounds,
  PartitionReader,
  Topic,
  TopicDefinition,
} from '../../storage/log.ts';
import { DOCUMENTS, INPUT } from '../../storage/log.ts';
import { Appender } from './appender.ts';
import { CheckpointCopies } from './checkpoint-copies.ts';
import { type ClaimContext, type Holder, holderOf, KafkaClaim } from './claim.ts';
import { partitionBounds } from './client/bounds.ts';
import type { Compression } from './client/codecs.ts';
import { latestOffsets } from './client/offsets.ts';
import { type ConnectionOptions, type Session, SessionHolder } from './client/session.ts';
import { SessionPool } from './client/session-pool.ts';
import { connectionOf } from './connection.ts';
import { explained, explainKafka, explainUnreachable } from './errors.ts';
import { type GroupMember, joinGroup } from './membership.ts';
import { TopicReaders } from './reader.ts';
import { limitAge } from './retention.ts';
import { ensureTopic, orderedLogBytes, type TopicOptions, topicName } from './topics.ts';

export interface KafkaOptions extends ConnectionOptions, TopicOptions {
  readonly sessionTimeout?: number;
  readonly compression?: Compression;
}

/** Enough for a new leader, or for a connection that the broker closed as idle. Neither is an outage. */
const QUICK_RETRIES_MS = [0, 50, 200, 500];

export class KafkaLog implements Log {
  readonly options: KafkaOptions;
  readonly orderedBytes: number;
  readonly hasInput: boolean;
  private readonly connection: ConnectionOptions;
  private readonly sessions: SessionHolder;
  private readonly appenders = new Map<Topic, Appender>();
  private readonly readers = new Map<Topic, TopicReaders>();
  private readonly holders = new WeakMap<Lease, Holder>();
  private readonly claims: ClaimContext;
  private isClosed = false;

  constructor(options: KafkaOptions) {
    this.options = options;
    this.hasInput = options.inputTopic !== undefined && options.inputTopic !== this.nameOf('documents');
    this.orderedBytes = orderedLogBytes(options);
    this.connection = connectionOf(options);
    this.sessions = new SessionHolder(this.connection);
    const nameOf = (topic: Topic): string => this.nameOf(topic);
    const { compression = 'gzip' } = options;
    this.claims = {
      sessions: new SessionPool(this.connection),
      compression,
      copies: new CheckpointCopies(this),
      slowed: new Set(),
      nameOf,
    };
  }

  nameOf(topic: Topic): string {
    return topicName(this.options, topic);
  }

  groupIdOf(group: string): string {
    return `${this.options.namespace}.${group}`;
  }

  /** Fails with a message about the settings if no broker answers. */
  async connect(): Promise<void> {
    const session = this.sessions.current;
    try {
      // A port that needs a login answers the first request without one, so it takes a second request to find out.
      await session.run(async () => (await session.any()).metadata([this.nameOf('documents')]).catch(passRefusal));
    } catch (error) {
      throw explainUnreachable(explainKafka(error, 'connecting'), this.connection.brokers);
    }
  }

  /** Runs requests that change nothing, or that can be repeated. */
  ask<T>(doing: string, requests: (session: Session) => Promise<T>): Promise<T> {
    let began = 0;
    const attempt = async (): Promise<T> => {
      if (this.isClosed) throw new StreamError('UNAVAILABLE', 'The connection to Kafka is closed.');
      const session = this.sessions.current;
      began = performance.now();
      return explained(
        doing,
        session.run(() => requests(session)),
      );
    };
    return retry(attempt, {
      delayMs: (failures) => QUICK_RETRIES_MS[failures - 1],
      when: (error, failures) =>
        isRetriable(error) && !this.isClosed && failures <= QUICK_RETRIES_MS.length && performance.now() - began < 1000,
    });
  }

  bounds(topic: Topic): Promise<PartitionBounds[]> {
    const name = this.nameOf(topic);
    return this.ask(`looking at ${name}`, (session) => partitionBounds(session, name));
  }

  append(topic: Topic, records: readonly NewRecord[]): Promise<void> {
    const appender =
      this.appenders.get(topic) ?? new Appender(this.connection, topic, this.nameOf(topic), this.claims.compression);
    this.appenders.set(topic, appender);
    return appender.append(records);
  }

  reader(topic: Topic, partition: number): PartitionReader {
    const readers =
      this.readers.get(topic) ??
      new TopicReaders(this.connection, this.nameOf(topic), topic === 'ordered', topic === 'documents');
    this.readers.set(topic, readers);
    return readers.open(partition);
  }

  async checkpoints(group: string, topic: Topic): Promise<Map<number, Checkpoint>> {
    const target = { groupId: this.groupIdOf(group), topic: this.nameOf(topic) };
    const [ofGroup, leaders] = await this.ask(`reading the offsets of ${target.groupId}`, async (session) => {
      return [await latestOffsets(session, target), await session.leaders(target.topic)] as const;
    });
    const lacking = [...leaders.keys()].filter((partition) => !ofGroup.has(partition));
    return lacking.length === 0
      ? ofGroup
      : new Map([...ofGroup, ...(await this.claims.copies.latest(target, lacking))]);
  }

  claim(group: string, topic: Topic, partition: number, lease?: Lease): Promise<Claim> {
    const target = { groupId: this.groupIdOf(group), topic: this.nameOf(topic), partition };
    return KafkaClaim.take(this.claims, target, lease && this.holders.get(lease));
  }

  join(group: string, topic: Topic, member: Member): Promise<void> {
    const { connection } = this;
    const { sessionTimeout = 10_000 } = this.options;
    let holder: Holder | undefined;
    const work: GroupMember['work'] = async (lease, membership) => {
      holder ??= holderOf(membership);
      this.holders.set(lease, holder);
      // Only partition 0 of the ordered log is used, even if the topic has more.
      if (topic !== 'ordered' || lease.partition === 0) await member.work(lease);
    };
    return joinGroup(
      { connection, groupId: this.groupIdOf(group), topic: this.nameOf(topic), sessionTimeout },
      { ...member, work },
    );
  }

  async limitAge(topics: readonly TopicDefinition[], ms: number): Promise<Diagnostic[]> {
    const diagnostics: Diagnostic[] = [];
    for (const topic of topics) {
      const doing = `limiting the retention of ${this.nameOf(topic.name)}`;
      diagnostics.push(...(await this.ask(doing, (session) => limitAge(session, this.options, topic, ms))));
    }
    return diagnostics;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.claims.copies.close();
    this.sessions.close();
    this.claims.sessions.close();
    for (const each of [...this.appenders.values(), ...this.readers.values()]) each.close();
  }
}

/** An answer in the protocol, even a refusal, shows that the connection is good. */
function passRefusal(error: Error): void {
  if (error.name !== 'KafkaJSProtocolError') throw error;
}

/** Connects, and creates those of `topics` that are missing. */
export async function openKafkaLog(options: KafkaOptions, topics: readonly TopicDefinition[]): Promise<KafkaLog> {
  const log = new KafkaLog(options);
  try {
    await log.connect();
    // A mistyped input topic must fail before the documents topic is created with another number of partitions.
    for (const topic of log.hasInput && topics.includes(DOCUMENTS) ? [INPUT, ...topics] : topics)
      await log.ask(`preparing ${log.nameOf(topic.name)}`, (session) => ensureTopic(session, options, topic));
    return log;
  } catch (error) {
    await log.close();
    throw error;
  }
}
