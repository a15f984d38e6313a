// Managed services cap a topic's settings, and no request lists the caps. So they are found with trial requests.
import { createTopic, DEFAULT_REPLICAS, type NewTopic, type Refusal, type TopicConfig } from './client/admin.ts';
import { KafkaError } from './client/error.ts';
import type { Session } from './client/session.ts';

export interface TopicPlan {
  readonly topic: NewTopic;
  /** Completes "it is created ...", if it gets less than was wanted in a way that users can notice. */
  readonly limits?: string;
  /** Set if the topic cannot be created in any form. */
  readonly refusal?: Refusal;
}

export const SAFE_REPLICAS = 3;

const mebibytes = (...sizes: number[]): number[] => sizes.map((size) => size * 2 ** 20);
const days = (...counts: number[]): number[] => counts.map((count) => count * 86_400_000);

/** What to try, in order, in place of a value that is refused. Any other setting only tunes, and is left out. */
const LOWER_VALUES: Partial<Record<string, readonly number[]>> = {
  'max.message.bytes': mebibytes(32, 20, 16, 10, 8, 4, 2, 1),
  'retention.ms': days(3650, 365, 180, 90, 30, 14, 7, 3, 1),
  'retention.bytes': mebibytes(2 ** 20, 102_400, 10_240, 1024, 256),
};

/** Whether the cluster objects to the topic itself, and not to the user or the moment. */
export function isLimit(type: string): boolean {
  return /^(POLICY_VIOLATION|INVALID_(CONFIG|REQUEST|PARTITIONS|REPLICATION_FACTOR))$/.test(type);
}

/** The form of a topic that is nearest to the wanted one, of those that the cluster accepts. It creates nothing. */
export async function fitToCluster(session: Session, wanted: NewTopic): Promise<TopicPlan> {
  const essential = { 'cleanup.policy': wanted.config['cleanup.policy'] };
  const whole = await withReplicas(session, wanted);
  if (!whole.refusal || !isLimit(whole.refusal.type)) return whole;
  const bare = await withReplicas(session, { ...wanted, config: essential });
  if (bare.refusal) return { topic: whole.topic, refusal: bare.refusal };

  let { topic } = bare;
  const limits: string[] = [];
  for (const [name, value] of Object.entries(wanted.config).filter(([name]) => !(name in essential))) {
    // A negative value means no limit.
    const lower = LOWER_VALUES[name]?.filter((each) => each < Number(value) || Number(value) < 0);
    let reason: string | undefined;
    for (const candidate of [value, ...(lower ?? [])]) {
      const trial = withConfig(topic, { [name]: candidate });
      const refusal = await limitMetBy(session, trial);
      reason ??= refusal?.reason;
      if (refusal) continue;
      topic = trial;
      break;
    }
    if (lower && reason) limits.push(`${name}=${topic.config[name] ?? 'its default'} in place of ${value} (${reason})`);
  }
  return { topic, limits: limits.length > 0 ? `within the cluster's limits: ${limits.join('; ')}` : undefined };
}

/**
 * A topic gets the cluster's default number of replicas. Kafka's own default is 1, which nobody chose, so that is raised as
 * far as three. The brokers that are up do not decide, since a topic keeps its number when the others are back.
 */
async function withReplicas(session: Session, topic: NewTopic): Promise<TopicPlan> {
  const { replicas, refusal } = await createTopic(session, topic, true);
  if (refusal && refusal.type !== 'POLICY_VIOLATION') return { topic: await suggested(session, topic), refusal };
  const choices = replicas > 1 ? [replicas] : [SAFE_REPLICAS, 2];
  for (const count of choices) {
    for (const trial of [replicated(topic, count), { ...topic, replicas: count }]) {
      if (!(await limitMetBy(session, trial))) return { topic: trial };
    }
  }
  return refusal ? { topic: await suggested(session, topic), refusal } : { topic };
}

/** For the command that someone else is to run. With fewer than three brokers up, it leaves the number to the cluster. */
async function suggested(session: Session, topic: NewTopic): Promise<NewTopic> {
  const { brokers } = await (await session.any()).metadata([]);
  return replicated(topic, brokers.length >= SAFE_REPLICAS ? SAFE_REPLICAS : DEFAULT_REPLICAS);
}

function replicated(topic: NewTopic, replicas: number): NewTopic {
  return withConfig({ ...topic, replicas }, replicas >= SAFE_REPLICAS ? { 'min.insync.replicas': 2 } : {});
}

function withConfig(topic: NewTopic, config: TopicConfig): NewTopic {
  return { ...topic, config: { ...topic.config, ...config } };
}

/** An outage must not be taken for a limit, or the topic would keep the lower value. */
async function limitMetBy(session: Session, topic: NewTopic): Promise<Refusal | undefined> {
  const { refusal } = await createTopic(session, topic, true);
  // Another process has created it meanwhile, so no answer matters any more.
  if (!refusal || refusal.type === 'TOPIC_ALREADY_EXISTS') return undefined;
  if (isLimit(refusal.type)) return refusal;
  throw new KafkaError(refusal.reason, refusal.type);
}
