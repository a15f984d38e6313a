import type { Checkpoint, NewRecord, Output, Substitute, Topic } from '../../storage/log.ts';
import type { Broker } from './client/kafkajs.ts';
import { commitOffsets, type GroupGeneration, type GroupTopic } from './client/offsets.ts';
import type { Producer } from './client/producer.ts';
import type { KafkaRecord } from './client/record-batch.ts';
import { patiently, type Session, TRANSACTION_COORDINATOR } from './client/session.ts';
import { tooLarge } from './errors.ts';
import { writeFragments } from './fragments.ts';
import { packingOf, toKafkaRecord } from './records.ts';
import { CHECKPOINTS } from './topics.ts';

/** What one partition of a stage's input commits. */
export interface PartitionCommit {
  readonly partition: number;
  readonly outputs: readonly Output[];
  readonly checkpoint: Checkpoint;
  readonly substitute: Substitute | undefined;
}

/** Calls `request` with the generation in which a member holds the partitions, if they are a member's. */
export type WithGeneration = (request: (generation?: GroupGeneration) => Promise<void>) => Promise<void>;

/** One transaction. After any failure it is left open, and the next owner of its transactional id aborts it. */
export class Transaction {
  constructor(
    private readonly session: Session,
    private readonly producer: Producer,
    private readonly nameOf: (topic: Topic) => string,
  ) {}

  /** Stores the records and the checkpoints, which count only after `commit`. */
  async write(group: GroupTopic, commits: readonly PartitionCommit[], withGeneration: WithGeneration): Promise<void> {
    const { session, producer } = this;
    // A substitute belongs to the commit of the record that it replaces.
    const owners = new Map<NewRecord, PartitionCommit | undefined>();
    const substitute: Substitute = (topic, record) => {
      const holds = ({ outputs }: PartitionCommit): boolean => outputs.some(({ records }) => records.includes(record));
      const owner = owners.get(record) ?? commits.find(holds);
      const other = owner?.substitute?.(topic, record);
      for (const each of other?.records ?? []) owners.set(each, owner);
      return other;
    };
    const store = async (routed: readonly Output[]): Promise<void> => {
      const substitutes = await this.store(routed, substitute);
      if (substitutes.length > 0) await store(await this.enlist(substitutes));
    };
    const storeOffsets = async (): Promise<void> => {
      await this.ask((broker) => broker.addOffsetsToTxn({ ...producer.identity, groupId: group.groupId }));
      const offsets = commits.map(({ partition, checkpoint }) => ({ partition, ...checkpoint }));
      await withGeneration((generation) => commitOffsets(session, producer.identity, group, offsets, generation));
    };
    const routed = await this.enlist(commits.flatMap(({ outputs }) => outputs));
    await Promise.all([storeOffsets(), store(routed)]);
  }

  async commit(): Promise<void> {
    await this.ask((broker) => broker.endTxn({ ...this.producer.identity, transactionResult: true }));
  }

  private ask<T>(request: (coordinator: Broker) => Promise<T>): Promise<T> {
    return askCoordinator(this.session, this.producer.identity.transactionalId as string, request);
  }

  /** Adds the outputs' partitions to the transaction, and returns one output for each. */
  private async enlist(outputs: readonly Output[]): Promise<Output[]> {
    const merged = new Map<string, Output>();
    for (const { topic, partition, records } of outputs) {
      const number = partition % (await this.session.leaders(this.nameOf(topic))).length;
      const before = merged.get(`${topic} ${number}`)?.records;
      merged.set(`${topic} ${number}`, { topic, partition: number, records: before?.concat(records) ?? records });
    }
    const routed = [...merged.values()];
    const topics = [...new Set(routed.map((each) => each.topic))].map((name) => ({
      topic: this.nameOf(name),
      partitions: routed.filter((each) => each.topic === name).map((each) => each.partition),
    }));
    await this.ask((broker) => broker.addPartitionsToTxn({ ...this.producer.identity, topics }));
    return routed;
  }

  /** Returns the substitutes of the records that are too large, which are still to be written. */
  private async store(routed: readonly Output[], substitute: Substitute): Promise<Output[]> {
    const { session, producer, nameOf } = this;
    const withSession = <T>(request: (session: Session) => Promise<T>): Promise<T> => request(session);
    const substitutes: Output[] = [];
    const encoded = routed.map(({ topic, partition, records }) => {
      return { topic: nameOf(topic), partition, records: records.map(toKafkaRecord), ...packingOf(topic, producer) };
    });
    await producer.write(withSession, encoded, async (output, index) => {
      const { topic, records } = routed[output];
      const record = records[index];
      const store = async (fragment: KafkaRecord): Promise<number | undefined> =>
        (await producer.store(withSession, [{ ...encoded[output], records: [fragment] }]))[0];
      if (topic === 'ordered' && (await writeFragments(record.value as Buffer, store))) return;
      const other = topic === 'ordered' || topic === CHECKPOINTS.name ? undefined : substitute(topic, record);
      if (!other) throw tooLarge(nameOf(topic), record.value?.length ?? 0);
      substitutes.push(other);
    });
    return substitutes;
  }
}

export function askCoordinator<T>(
  session: Session,
  transactionalId: string,
  request: (coordinator: Broker) => Promise<T>,
): Promise<T> {
  return patiently(async () => request(await session.coordinator(TRANSACTION_COORDINATOR, transactionalId)));
}
