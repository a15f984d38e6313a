import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, {
  type Admin,
  type Consumer,
  type Kafka,
  type KafkaMessage,
  type Message,
  type Producer,
} from 'kafkajs';
import { partitionOf } from '../../../src/storage/partitioner.ts';
import type { Child } from '../../support/child.ts';
import { freshNamespace } from '../../support/scratch.ts';
import type { CorpusDocument } from '../../support/shared-data.ts';
import type { Sample } from './measure.ts';
import type { Program } from './programs.ts';
import { meter, type Servers } from './servers.ts';

const PARTITIONS = 4;
const SEND_AT_ONCE = 800;
const PATIENCE = { timeoutMs: 180_000, intervalMs: 20 };

/** `unkeyed` spreads records in turn. `foreign` puts them in the topic `NS.foreign`, for `--input-topic`. */
export type Placement = 'keyed' | 'unkeyed' | 'foreign';

/** Workers in the group `NS.vectorize` that turn `NS.documents` into `NS.keywords`, seen from outside. */
export class TopicJob {
  encode: (document: CorpusDocument) => string | Buffer = JSON.stringify;
  private readonly namespace = freshNamespace('bench');
  private readonly documents = `${this.namespace}.documents`;
  private readonly input: string;
  private readonly placement: Placement;
  private readonly output = `${this.namespace}.keywords`;
  private readonly groupId = `${this.namespace}.vectorize`;
  private readonly servers: Servers;
  private readonly kafka: Kafka;
  private admin!: Admin;
  private producer!: Producer;
  private workers: Child[] = [];
  private sent = 0;

  private constructor(servers: Servers, placement: Placement) {
    this.placement = placement;
    this.input = placement === 'foreign' ? `${this.namespace}.foreign` : this.documents;
    this.servers = servers;
    this.kafka = new kafkajs.Kafka({ brokers: [servers.brokers], logLevel: kafkajs.logLevel.NOTHING });
  }

  static async start(
    servers: Servers,
    program: (namespace: string) => Program | Promise<Program>,
    count = 1,
    placement: Placement = 'keyed',
  ): Promise<TopicJob> {
    const job = new TopicJob(servers, placement);
    const configEntries = Object.entries({ 'max.message.bytes': `${64 << 20}`, 'retention.ms': '-1' }).map(
      ([name, value]) => ({ name, value }),
    );
    const topics = [job.input, job.output].map((topic) => ({ topic, numPartitions: PARTITIONS, configEntries }));
    await job.connected(() => job.admin.createTopics({ topics, waitForLeaders: false }));
    const worker = await program(job.namespace);
    job.workers = Array.from({ length: count }, () => servers.start(worker));
    await job.connected(() =>
      job.until('the workers to join', async () => {
        const [{ state, members }] = (await job.admin.describeGroups([job.groupId])).groups;
        // Each thread of a Kafka Streams job is a member.
        return state === 'Stable' && members.length >= count;
      }),
    );
    return job;
  }

  /**
   * Times a backlog, until its last offset is committed. It is written in one transaction, so it appears all at once
   * and writing it is not in the timing.
   */
  burst(documents: readonly CorpusDocument[]): Promise<Sample> {
    return this.connected(async () => {
      const transaction = await this.producer.transaction();
      const ends = new Map<number, number>();
      for (let start = 0; start < documents.length; start += SEND_AT_ONCE) {
        const messages = documents.slice(start, start + SEND_AT_ONCE).map((one) => this.messageOf(one));
        for (const { partition, baseOffset } of await transaction.send({ topic: this.input, messages })) {
          ends.set(partition, Number(baseOffset) + messages.filter((each) => each.partition === partition).length);
        }
      }
      return meter(this.workers, this.servers, documents.length, async () => {
        await transaction.commit();
        const groupId = this.placement === 'foreign' ? `${this.namespace}.intake` : this.groupId;
        await this.until('the backlog to be committed', async () => {
          const [{ partitions }] = await this.admin.fetchOffsets({ groupId, topics: [this.input] });
          return partitions.every(({ partition, offset }) => Number(offset) >= (ends.get(partition) ?? -1));
        });
        if (this.placement !== 'keyed') await this.forwardedAreCommitted();
      });
    });
  }

  async hasDeadLetters(): Promise<boolean> {
    const ends = await this.connected(() => this.admin.fetchTopicOffsets(`${this.namespace}.dead-letters`));
    return ends.some(({ high }) => high !== '0');
  }

  /** Every event so far. */
  async events(): Promise<string[]> {
    const events: string[] = [];
    const consumer = await this.follow(true, ({ value }) => events.push(String(value)));
    await this.until('the events', () => events.length >= this.sent);
    await consumer.disconnect();
    return events;
  }

  /** Milliseconds from the moment each document was due to be sent until a committed reader had its event. */
  async latencies(documents: readonly CorpusDocument[], aSecond: number): Promise<number[]> {
    const dueAt = new Map<string, number>();
    const latencies: number[] = [];
    const consumer = await this.follow(false, ({ key }) => {
      const due = dueAt.get(String(key));
      if (due !== undefined) latencies.push(performance.now() - due);
    });
    const producer = this.kafka.producer();
    await producer.connect();
    const start = performance.now();
    const due = (index: number): number => start + (index * 1000) / aSecond;
    for (let next = 0; next < documents.length; await sleep(4)) {
      const messages: Message[] = [];
      for (; next < documents.length && due(next) <= performance.now(); next++) {
        const message = this.messageOf(documents[next]);
        dueAt.set(message.key, due(next));
        messages.push(message);
      }
      await producer.send({ topic: this.input, messages });
    }
    await this.until('the events', () => latencies.length >= documents.length);
    await Promise.all([producer.disconnect(), consumer.disconnect()]);
    return latencies;
  }

  private async forwardedAreCommitted(): Promise<void> {
    const ends = await this.admin.fetchTopicOffsets(this.documents);
    await this.until('the forwarded records to be committed', async () => {
      const [{ partitions }] = await this.admin.fetchOffsets({ groupId: this.groupId, topics: [this.documents] });
      return ends.every(
        ({ partition, high }) =>
          Number(partitions.find((each) => each.partition === partition)?.offset) >= Number(high),
      );
    });
  }

  /** A new id each time, so that no document is a repeat. When keyed, it goes where Java's producer would put it. */
  private messageOf(document: CorpusDocument): Message & { key: string } {
    const id = `document-${this.sent++}`;
    const partition = this.placement === 'unkeyed' ? this.sent % PARTITIONS : partitionOf(id, PARTITIONS);
    return { key: id, partition, value: this.encode({ ...document, id }) };
  }

  private async follow(fromBeginning: boolean, take: (message: KafkaMessage) => void): Promise<Consumer> {
    const consumer = this.kafka.consumer({ groupId: freshNamespace('reader'), maxWaitTimeInMs: 100 });
    const fetching = new Promise((resolve) => consumer.on(consumer.events.FETCH, resolve));
    await consumer.connect();
    await consumer.subscribe({ topics: [this.output], fromBeginning });
    await consumer.run({ autoCommit: false, eachBatch: async ({ batch }) => batch.messages.forEach(take) });
    await fetching;
    return consumer;
  }

  /** An open kafkajs connection spins a timer, which would take CPU from the other contenders' turns. */
  private async connected<T>(work: () => Promise<T>): Promise<T> {
    // New clients, since kafkajs can lose a connection that is opened again at once.
    this.admin = this.kafka.admin();
    this.producer = this.kafka.producer({ transactionalId: `${this.namespace}.source` });
    await Promise.all([this.admin.connect(), this.producer.connect()]);
    try {
      return await work();
    } finally {
      await Promise.all([this.admin.disconnect(), this.producer.disconnect()]);
    }
  }

  private until(what: string, probe: () => boolean | Promise<boolean>): Promise<unknown> {
    return this.workers[0].waitFor(what, probe, PATIENCE);
  }
}
