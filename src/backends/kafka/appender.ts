import { backOff, retry } from '../../runtime/retry.ts';
import { isRetriable, StreamError } from '../../storage/errors.ts';
import type { NewRecord, Topic } from '../../storage/log.ts';
import { partitionOf } from '../../storage/partitioner.ts';
import type { Compression } from './client/codecs.ts';
import { typeOf } from './client/error.ts';
import { Producer } from './client/producer.ts';
import { type ConnectionOptions, patiently, type Session, SessionHolder } from './client/session.ts';
import { explained, tooLarge } from './errors.ts';
import { packingOf, toKafkaRecord } from './records.ts';

/** Long enough for a new leader to be elected. */
const RETRY_MS = 30_000;
const METADATA_MS = 10_000;
/** The broker has lost this producer's sequence numbers, so only a new producer can go on. */
const FORGOTTEN = ['UNKNOWN_PRODUCER_ID', 'OUT_OF_ORDER_SEQUENCE_NUMBER'];

interface Call {
  readonly records: readonly NewRecord[];
  resolve(): void;
  reject(error: unknown): void;
}

/** Appends to one topic outside any transaction. Calls that come while one is under way are sent together. */
export class Appender {
  private readonly sessions: SessionHolder;
  private readonly name: string;
  private calls: Call[] = [];
  private isBusy = false;
  private isClosed = false;
  private producer: Producer | undefined;
  private lookedAt = 0;
  private turn = 0;

  constructor(
    options: ConnectionOptions,
    private readonly topic: Topic,
    name: string,
    private readonly compression: Compression,
  ) {
    this.sessions = new SessionHolder(options);
    this.name = name;
  }

  append(records: readonly NewRecord[]): Promise<void> {
    return new Promise((resolve, reject) => {
      this.calls.push({ records, resolve, reject });
      if (!this.isBusy) void this.work();
    });
  }

  close(): void {
    this.isClosed = true;
    this.sessions.close();
  }

  private async work(): Promise<void> {
    this.isBusy = true;
    while (this.calls.length > 0) {
      const { calls } = this;
      this.calls = [];
      try {
        const refused = await this.store(calls.flatMap(({ records }) => records));
        for (const { records, resolve, reject } of calls) {
          const large = refused.size > 0 ? records.find((record) => refused.has(record)) : undefined;
          if (large) reject(tooLarge(this.name, large.value?.length ?? 0));
          else resolve();
        }
      } catch (error) {
        // It is unknown which records the broker stored, so the sequence numbers cannot go on.
        this.producer = undefined;
        for (const { reject } of calls) reject(error);
      }
    }
    this.isBusy = false;
  }

  /** Returns the records that are too large for the topic. All others are stored. */
  private async store(records: readonly NewRecord[]): Promise<Set<NewRecord>> {
    const { name } = this;
    const isStale = Date.now() - this.lookedAt > METADATA_MS;
    if (isStale) this.lookedAt = Date.now();
    const { length } = await this.retry((session) => session.leaders(name, isStale));
    this.producer ??= await this.retry((session) =>
      patiently(async () => Producer.start(await session.any(), null, this.compression)),
    );
    const byPartition = Array.from({ length }, (): NewRecord[] => []);
    const keyless = this.turn++ % length;
    for (const record of records) {
      byPartition[record.key === null || length === 1 ? keyless : partitionOf(record.key, length)].push(record);
    }
    const refused = new Set<NewRecord>();
    const packing = packingOf(this.topic, this.producer);
    await this.producer.write(
      (request) => this.retry(request),
      byPartition.map((own, partition) => ({
        topic: name,
        partition,
        records: own.map(toKafkaRecord),
        ...packing,
      })),
      (partition, index) => void refused.add(byPartition[partition][index]),
    );
    return refused;
  }

  private retry<T>(request: (session: Session) => Promise<T>): Promise<T> {
    const deadline = Date.now() + RETRY_MS;
    const attempt = async (): Promise<T> => {
      if (this.isClosed) throw new StreamError('UNAVAILABLE', 'The connection to Kafka is closed.');
      const session = this.sessions.current;
      return explained(
        `writing to ${this.name}`,
        session.run(() => request(session)),
      );
    };
    return retry(attempt, {
      delayMs: backOff(20, 1000),
      when: (error) =>
        isRetriable(error) && !this.isClosed && !FORGOTTEN.includes(typeOf(error) ?? '') && Date.now() < deadline,
    });
  }
}
