import type { Compression } from './codecs.ts';
import { type Broker, Encoder, errorOf, type ProduceReply, type ProducerIdentity, produceResponse } from './kafkajs.ts';
import { encodeBatch, type KafkaRecord, maxSizeOf } from './record-batch.ts';
import { patiently, type Session } from './session.ts';

/** Below Kafka's default max.message.bytes, so that only a single large record needs a higher limit. */
const BATCH_BYTES = 1_000_000;
/** A broker closes the connection, with no answer, on a request of over 100 MiB (socket.request.max.bytes). */
const REQUEST_BYTES = 96 * 2 ** 20;
/** MESSAGE_TOO_LARGE and RECORD_LIST_TOO_LARGE. The broker has stored nothing of the batch. */
const TOO_LARGE = [10, 18];
const ALL_REPLICAS = -1;
const REPLICATION_MS = 10_000;
const PRODUCE = { apiKey: 0, apiVersion: 7, apiName: 'Produce' };

export interface PartitionRecords {
  readonly topic: string;
  readonly partition: number;
  readonly records: readonly KafkaRecord[];
  /** The most that one batch of them may hold. */
  readonly batchBytes?: number;
  readonly compression?: Compression;
}

interface SizedBatch extends PartitionRecords {
  /** The index of the output that it is taken from. */
  readonly output: number;
  readonly size: number;
}

export interface EncodedBatch {
  readonly topic: string;
  readonly partition: number;
  readonly bytes: Buffer;
}

/** Calls `request` with a session. It may call it again after a failure. */
export type WithSession = <T>(request: (session: Session) => Promise<T>) => Promise<T>;

/** Numbers each partition's records, so that a broker takes a batch once and in order, however often it is sent. */
export class Producer {
  readonly identity: ProducerIdentity;
  /** For how long brokers have told it to wait, because of a quota. */
  throttledMs = 0;
  /** For each topic that has refused a batch of several records, the smaller size to use. */
  private readonly batchBytes = new Map<string, number>();
  private readonly sequences = new Map<string, number>();

  constructor(
    identity: ProducerIdentity,
    readonly compression: Compression = 'none',
  ) {
    this.identity = identity;
  }

  /** Without a `transactionalId`, the producer is only idempotent. */
  static async start(
    broker: Broker,
    transactionalId: string | null,
    compression: Compression,
    transactionTimeout = 0,
  ): Promise<Producer> {
    const { producerId, producerEpoch } = await broker.initProducerId({ transactionalId, transactionTimeout });
    return new Producer({ transactionalId, producerId, producerEpoch }, compression);
  }

  /**
   * Stores records in order, in batches as large as each topic takes. A partition may be named only once.
   * For a record that is too large even alone, `onTooLarge` gets the indexes of its output and of the record. It may
   * write to the same partition, and later records wait for it.
   */
  async write(
    withSession: WithSession,
    outputs: readonly PartitionRecords[],
    onTooLarge: (output: number, record: number) => Promise<void> | void,
  ): Promise<void> {
    const done = outputs.map(() => 0);
    for (;;) {
      const round = this.nextRound(outputs, done);
      if (round.length === 0) return;
      const offsets = await this.store(withSession, round);
      for (const [i, { output, topic, records, size }] of round.entries()) {
        if (offsets[i] !== undefined) done[output] += records.length;
        else if (records.length > 1) this.batchBytes.set(topic, size / 2);
        else await onTooLarge(output, done[output]++);
      }
    }
  }

  /** Stores one batch in each of some partitions. Returns the offset of each, or undefined if it is too large. */
  async store(withSession: WithSession, batches: readonly PartitionRecords[]): Promise<(number | undefined)[]> {
    const names = batches.map(({ topic, partition }) => `${topic} ${partition}`);
    const sequences = names.map((name) => this.sequences.get(name) ?? 0);
    const encoded = await Promise.all(
      batches.map(async ({ topic, partition, records, compression = this.compression }, i) => {
        return { topic, partition, bytes: await encodeBatch(records, this.identity, sequences[i], compression) };
      }),
    );
    const offsets = await withSession((session) => this.send(session, encoded));
    for (const [i, { records }] of batches.entries()) {
      if (offsets[i] !== undefined) this.sequences.set(names[i], (sequences[i] + records.length) % 2 ** 31);
    }
    return offsets;
  }

  /** One request to each leader. */
  async send(session: Session, batches: readonly EncodedBatch[]): Promise<(number | undefined)[]> {
    const byLeader = new Map<string, EncodedBatch[]>();
    for (const batch of batches.filter(({ bytes }) => bytes.length <= REQUEST_BYTES)) {
      const leader = await session.leader(batch.topic, batch.partition);
      byLeader.set(leader, [...(byLeader.get(leader) ?? []), batch]);
    }
    const offsets = new Map<string, number>();
    const parse = async (reply: ProduceReply): Promise<ProduceReply> => {
      this.throttledMs += reply.clientSideThrottleTime;
      for (const { topicName, partitions } of reply.topics) {
        for (const { partition, errorCode, baseOffset } of partitions) {
          if (errorCode === 0) offsets.set(`${topicName} ${partition}`, Number(baseOffset));
          else if (!TOO_LARGE.includes(errorCode)) throw errorOf(errorCode);
        }
      }
      return reply;
    };
    await Promise.all(
      [...byLeader].map(async ([leader, own]) => {
        const { connectionPool } = await session.broker(leader);
        const request = { ...PRODUCE, encode: async () => this.encodeRequest(own) };
        await patiently(() => connectionPool.send({ request, response: { decode: produceResponse.decode, parse } }));
      }),
    );
    return batches.map(({ topic, partition }) => offsets.get(`${topic} ${partition}`));
  }

  /** The next batch of each output, as far as they fit one request. */
  private nextRound(outputs: readonly PartitionRecords[], done: readonly number[]): SizedBatch[] {
    const round: SizedBatch[] = [];
    let requestSize = 0;
    for (const [output, { topic, partition, records, batchBytes = BATCH_BYTES, compression }] of outputs.entries()) {
      const limit = this.batchBytes.get(topic) ?? batchBytes;
      let [end, size] = [done[output], 0];
      while (end < records.length && (size === 0 || size + maxSizeOf(records[end]) <= limit)) {
        size += maxSizeOf(records[end++]);
      }
      if (size === 0 || (requestSize > 0 && requestSize + size > REQUEST_BYTES)) continue;
      requestSize += size;
      round.push({ output, topic, partition, records: records.slice(done[output], end), size, compression });
    }
    return round;
  }

  private encodeRequest(batches: readonly EncodedBatch[]): Encoder {
    const topics = [...new Set(batches.map(({ topic }) => topic))];
    const encoder = new Encoder(batches.reduce((sum, { bytes }) => sum + bytes.length + 512, 1024));
    encoder.writeString(this.identity.transactionalId).writeInt16(ALL_REPLICAS).writeInt32(REPLICATION_MS);
    encoder.writeInt32(topics.length);
    for (const topic of topics) {
      const own = batches.filter((batch) => batch.topic === topic);
      encoder.writeString(topic).writeInt32(own.length);
      for (const { partition, bytes } of own) encoder.writeInt32(partition).writeBytes(bytes);
    }
    return encoder;
  }
}
