import { setTimeout } from 'node:timers/promises';
import { StreamError } from '../../storage/errors.ts';
import { MAX_MESSAGE_BYTES, maxAgeFor, type Topic, type TopicDefinition, WEEK_MS } from '../../storage/log.ts';
import { createTopic, DEFAULT_REPLICAS, type NewTopic, type Refusal } from './client/admin.ts';
import { KafkaError, typeOf } from './client/error.ts';
import type { Session } from './client/session.ts';
import { fitToCluster, isLimit, type TopicPlan } from './topic-limits.ts';

export interface TopicOptions {
  readonly namespace: string;
  readonly inputTopic?: string;
  readonly partitions?: number;
  /** Of the counts, in milliseconds. */
  readonly retention?: number;
  /** Of the ordered log, in megabytes. */
  readonly logSize?: number;
  /** Told when the cluster's limits make a new topic differ from what termstream asks for. */
  readonly warn?: (text: string) => void;
}

/** The copies of the groups' checkpoints. Only this backend needs it. */
export const CHECKPOINTS: TopicDefinition = { name: 'checkpoints', singlePartition: true, permanent: true };

export const FOREVER = -1;
export const DAY_MS = 86_400_000;
/** The least that some managed services allow. */
const SMALL_SEGMENT_BYTES = 50 * 2 ** 20;

export function topicName({ namespace, inputTopic }: TopicOptions, topic: Topic): string {
  return (topic === 'input' && inputTopic) || `${namespace}.${topic}`;
}

export function orderedLogBytes({ logSize = 4096 }: Pick<TopicOptions, 'logSize'>): number {
  return logSize * 2 ** 20;
}

/** How long the documents and the ordered log must be kept, so that counts and windows can be rebuilt from them. */
export function neededRetention({ retention }: TopicOptions): number {
  return retention ? maxAgeFor(retention) : FOREVER;
}

/** Kafka drops only whole segments, so one is closed every day. */
export function ageLimit(ms: number): Record<string, number> {
  return ms === FOREVER ? { 'retention.ms': FOREVER } : { 'retention.ms': ms, 'segment.ms': DAY_MS };
}

function keepingOf(options: TopicOptions, { name, permanent }: TopicDefinition): Record<string, number | string> {
  if (name === CHECKPOINTS.name) {
    // A reader reads all that is not compacted yet, and the open segment never is.
    return { 'cleanup.policy': 'compact', 'segment.bytes': SMALL_SEGMENT_BYTES, 'max.compaction.lag.ms': DAY_MS };
  }
  if (name === 'documents') return { ...ageLimit(neededRetention(options)), 'retention.bytes': FOREVER };
  if (permanent) return { ...ageLimit(FOREVER), 'retention.bytes': name === 'rules' ? FOREVER : 2 ** 30 };
  if (name !== 'ordered') return ageLimit(WEEK_MS);
  // Without --retention it is limited only by size, because the similarity window may reach back any length of time.
  const size = { 'retention.bytes': orderedLogBytes(options), 'segment.bytes': 2 * MAX_MESSAGE_BYTES };
  return { ...ageLimit(neededRetention(options)), ...size };
}

/** A topic as termstream asks for it, before the cluster's limits are known. */
async function wantedTopic(session: Session, options: TopicOptions, definition: TopicDefinition): Promise<NewTopic> {
  // With as many partitions as the documents have, each partition of events has one writer.
  const countOf = (name?: string): Promise<number | undefined> | undefined =>
    name ? partitionCount(session, name).catch(() => undefined) : undefined;
  const inputPartitions = (await countOf(topicName(options, 'documents'))) ?? (await countOf(options.inputTopic));
  return {
    name: topicName(options, definition.name),
    partitions: definition.singlePartition ? 1 : (inputPartitions ?? options.partitions ?? 4),
    replicas: DEFAULT_REPLICAS,
    config: { 'max.message.bytes': MAX_MESSAGE_BYTES, 'cleanup.policy': 'delete', ...keepingOf(options, definition) },
  };
}

/** How the topic would be created in this cluster. It creates nothing. */
export async function planTopic(session: Session, options: TopicOptions, topic: TopicDefinition): Promise<TopicPlan> {
  return fitToCluster(session, await wantedTopic(session, options, topic));
}

/** Undefined if the topic does not exist. */
export async function partitionCount(session: Session, name: string): Promise<number | undefined> {
  try {
    return (await session.leaders(name, true)).length;
  } catch (error) {
    if (typeOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION') return undefined;
    throw error;
  }
}

/** Why a topic cannot be created, to follow "and". Throws if that says nothing of the topic, as in an outage. */
export function obstacleOf({ type, reason }: Refusal): string {
  if (type.endsWith('AUTHORIZATION_FAILED')) return 'this user may not create it';
  if (isLimit(type)) return `the cluster refuses to create it (${type}: ${reason})`;
  throw new KafkaError(reason, type);
}

export async function ensureTopic(session: Session, options: TopicOptions, topic: TopicDefinition): Promise<void> {
  const name = topicName(options, topic.name);
  // A topic whose partitions have no leader yet exists. Its readers and writers wait for the leaders.
  const isThere = (): Promise<boolean> =>
    partitionCount(session, name).then(
      Boolean,
      (error) => typeOf(error) === 'LEADER_NOT_AVAILABLE' || Promise.reject(error),
    );
  if (await isThere()) return;
  if (topic.name === 'input') throw new StreamError('SETUP', `The topic ${name} does not exist. Check --input-topic.`);
  const plan = await planTopic(session, options, topic);
  const { refusal } = plan.refusal ? plan : await createTopic(session, plan.topic, false);
  if (refusal && refusal.type !== 'TOPIC_ALREADY_EXISTS') {
    const obstacle = obstacleOf(refusal);
    const remedy = '"termstream check" prints the commands that create it.';
    throw new StreamError('SETUP', `The topic ${name} does not exist, and ${obstacle}. ${remedy}`);
  }
  if (!refusal && plan.limits) options.warn?.(`The topic ${name} is created ${plan.limits}.`);
  while (session.isOpen && !(await isThere())) await setTimeout(20);
}
