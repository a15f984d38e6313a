// Each right is tested with an invalid request. A broker checks the right first, so the error tells, and nothing changes.
import type { Diagnostic } from '../../storage/diagnostic.ts';
import { INPUT, MAX_MESSAGE_BYTES, type Topic, type TopicDefinition, WEEK_MS } from '../../storage/log.ts';
import { transactionalIdOf } from './claim.ts';
import { DEFAULT_REPLICAS, replicationOf, topicConfig } from './client/admin.ts';
import { typeOf } from './client/error.ts';
import type { Broker } from './client/kafkajs.ts';
import { Producer } from './client/producer.ts';
import type { Session } from './client/session.ts';
import type { KafkaLog } from './kafka-log.ts';
import { alterCommand, keepsLonger } from './retention.ts';
import { SAFE_REPLICAS } from './topic-limits.ts';
import {
  ageLimit,
  CHECKPOINTS,
  DAY_MS,
  FOREVER,
  neededRetention,
  obstacleOf,
  partitionCount,
  planTopic,
} from './topics.ts';

const FETCH = 1;
/** Only a broker with ZooKeeper has this request. */
const LEADER_AND_ISR = 4;
const NOBODY = { transactionalId: null, producerId: '-1', producerEpoch: -1 };

/** Looks at the brokers, the topics and this user's rights, and changes nothing. Returns the topics that can be read. */
export async function* diagnoseKafka(
  log: KafkaLog,
  topics: readonly TopicDefinition[],
  groups: readonly string[],
): AsyncGenerator<Diagnostic, Set<Topic>> {
  const readable = new Set<Topic>();
  const { brokers, saslUsername = 'USER' } = log.options;
  const server = `--bootstrap-server ${brokers[0]}`;
  const grant = (what: string): string =>
    `kafka-acls.sh ${server} --add --allow-principal User:${saslUsername} ${what}`;
  const ask = <T>(requests: (session: Session) => Promise<T>): Promise<T> => log.ask('checking', requests);

  yield { level: 'ok', text: `Kafka answers at ${brokers.join(', ')}` };
  yield checkRelease(await ask(async (session) => (await session.any()).versions));

  for (const definition of [...(log.hasInput ? [INPUT] : []), ...topics, CHECKPOINTS]) {
    const topic = definition.name;
    const name = log.nameOf(topic);
    const topicGrant = (operations: string[]): string =>
      grant(`${operations.map((each) => `--operation ${each}`).join(' ')} --topic ${name}`);
    if (await ask((session) => isDenied(partitionCount(session, name)))) {
      yield {
        level: 'problem',
        text: `this user may not use the topic ${name}`,
        remedy: topicGrant(definition === INPUT ? ['Read'] : ['Read', 'Write']),
      };
      continue;
    }
    const partitions = await ask((session) => partitionCount(session, name));
    if (partitions === undefined) {
      yield await ask((session) => missingTopic(session, log, definition, server));
      continue;
    }
    // Nothing depends on the settings of an input topic, and nothing is written to it.
    const diagnostics = definition === INPUT ? [] : await ask((session) => checkConfig(session, log, definition));
    if (definition !== INPUT) diagnostics.push(...(await ask((session) => checkReplicas(session, name, server))));
    const reader = log.reader(topic, 0);
    if (await isDenied(reader.read(0, { waitMs: 0, maxBytes: 1 }).finally(() => reader.close()))) {
      diagnostics.push({ level: 'problem', text: `this user may not read ${name}`, remedy: topicGrant(['Read']) });
    } else {
      readable.add(topic);
    }
    const emptyBatch = [{ topic: name, partition: 0, bytes: Buffer.alloc(0) }];
    if (definition !== INPUT && (await ask((session) => isDenied(new Producer(NOBODY).send(session, emptyBatch))))) {
      const text = `this user may not write to ${name}`;
      diagnostics.push({ level: 'problem', text, remedy: topicGrant(['Write']) });
    }
    yield* diagnostics.length > 0
      ? diagnostics
      : [{ level: 'ok', text: `the topic ${name} is ready (partitions: ${partitions})` } as const];
  }

  const prefixed = `${log.groupIdOf('')} --resource-pattern-type prefixed`;
  for (const groupId of groups.map((group) => log.groupIdOf(group))) {
    const transactionalId = transactionalIdOf({ groupId, partition: 0 });
    const [mayNotJoin, mayNotCommit] = await ask(async (session) => {
      const broker = await session.any();
      return [
        await isDenied(broker.heartbeat({ groupId, memberId: 'check', groupGenerationId: 0 })),
        await isDenied(broker.endTxn({ ...NOBODY, transactionalId, transactionResult: false })),
      ];
    });
    if (mayNotJoin) {
      yield {
        level: 'problem',
        text: `this user may not join the group ${groupId}`,
        remedy: grant(`--operation Read --group ${prefixed}`),
      };
    }
    if (mayNotCommit) {
      const remedy = grant(`--operation Write --transactional-id ${prefixed}`);
      yield { level: 'problem', text: `this user may not use the transactional id ${transactionalId}`, remedy };
    }
    if (!mayNotJoin && !mayNotCommit)
      yield { level: 'ok', text: `the group ${groupId} and its transactions may be used` };
  }
  return readable;
}

/** Brokers do not tell their release, but each release speaks other versions of Fetch. */
function checkRelease(versions: Broker['versions']): Diagnostic {
  const { minVersion, maxVersion } = versions[FETCH];
  if (minVersion >= 4) return { level: 'ok', text: 'the brokers are Kafka 4.0 or later' };
  if (maxVersion < 17) {
    const text = 'the brokers are older than Kafka 3.9: all works, but a failure could repeat events (KAFKA-17507)';
    return { level: 'warning', text, remedy: 'Upgrade to Kafka 3.9.1 or later.' };
  }
  const remedy = 'If they are 3.9.0, upgrade to 3.9.1 or later, or a failure could repeat events (KAFKA-17507).';
  if (!versions[LEADER_AND_ISR]) return { level: 'ok', text: 'the brokers are Kafka 3.9', remedy };
  const text = 'the brokers are Kafka 3.9 with ZooKeeper, and delivery under failures is tested only with KRaft';
  return { level: 'warning', text, remedy };
}

async function checkReplicas(session: Session, name: string, server: string): Promise<Diagnostic[]> {
  const { replicas, brokers } = await replicationOf(session, name);
  if (replicas >= Math.min(brokers, SAFE_REPLICAS)) return [];
  const loss = replicas === 1 ? 'a lost broker loses its records' : 'a lost broker leaves it with no copy';
  const text = `${name} has ${replicas === 1 ? '1 replica' : `${replicas} replicas`} on ${brokers} brokers: ${loss}`;
  return [{ level: 'warning', text, remedy: `Add replicas with kafka-reassign-partitions.sh ${server}.` }];
}

/** Any other answer in Kafka's protocol means that the request got past the check of rights. */
async function isDenied(request: Promise<unknown>): Promise<boolean> {
  try {
    await request;
    return false;
  } catch (error) {
    const type = typeOf(error);
    if (type === undefined) throw error;
    return type.endsWith('AUTHORIZATION_FAILED');
  }
}

async function missingTopic(
  session: Session,
  log: KafkaLog,
  topic: TopicDefinition,
  server: string,
): Promise<Diagnostic> {
  const name = log.nameOf(topic.name);
  if (topic === INPUT) {
    return { level: 'problem', text: `the topic ${name} is missing`, remedy: 'Check the name in --input-topic.' };
  }
  const { topic: planned, limits, refusal } = await planTopic(session, log.options, topic);
  if (!refusal || refusal.type === 'TOPIC_ALREADY_EXISTS') {
    const text = `the topic ${name} is missing, and will be created at the first start`;
    return limits ? { level: 'warning', text: `${text}, ${limits}` } : { level: 'ok', text };
  }
  const { partitions, replicas, config } = planned;
  const flags = [
    `--partitions ${partitions}`,
    ...(replicas === DEFAULT_REPLICAS ? [] : [`--replication-factor ${replicas}`]),
    ...Object.entries(config).map((entry) => `--config ${entry.join('=')}`),
  ];
  return {
    level: 'problem',
    text: `the topic ${name} is missing, and ${obstacleOf(refusal)}`,
    remedy: `kafka-topics.sh ${server} --create --topic ${name} ${flags.join(' ')}`,
  };
}

async function checkConfig(
  session: Session,
  log: KafkaLog,
  { name: topic, permanent }: TopicDefinition,
): Promise<Diagnostic[]> {
  const { options } = log;
  const name = log.nameOf(topic);
  const request = topicConfig(session, name, [
    'max.message.bytes',
    'retention.ms',
    'retention.bytes',
    'cleanup.policy',
  ]);
  if (await isDenied(request)) {
    const text = `this user may not see the settings of ${name}, so its retention and message size are unchecked`;
    return [{ level: 'warning', text, remedy: 'Grant DescribeConfigs on it.' }];
  }
  const config = await request;
  const diagnostics: Diagnostic[] = [];
  const add = (isProblem: boolean, text: string, change: Record<string, number | string>, otherwise = ''): void => {
    const remedy = alterCommand(options, name, change) + otherwise;
    diagnostics.push({ level: isProblem ? 'problem' : 'warning', text: `${name} ${text}`, remedy });
  };

  if (topic === CHECKPOINTS.name) {
    const text = 'must be compacted and drop nothing (cleanup.policy), or events could repeat after a long stop';
    if (config['cleanup.policy'] !== 'compact') add(true, text, { 'cleanup.policy': 'compact' });
    return diagnostics;
  }
  const size = Number(config['max.message.bytes']);
  if (size < MAX_MESSAGE_BYTES && topic !== 'ordered') {
    const effect = topic === 'documents' ? 'a longer document cannot be sent' : 'a larger event becomes a dead letter';
    add(false, `takes messages of ${size} bytes (max.message.bytes): ${effect}`, {
      'max.message.bytes': MAX_MESSAGE_BYTES,
    });
  }

  const kept = Number(config['retention.ms']);
  const keeps = `keeps records ${kept === FOREVER ? 'for ever' : `for ${Number((kept / DAY_MS).toPrecision(2))} days`} (retention.ms)`;
  const needed = neededRetention(options);
  const isInput = topic === 'documents' || topic === 'ordered';
  if (!permanent) {
    if (needed !== FOREVER && keepsLonger(config, needed)) {
      const text = `${keeps}, longer than --retention allows. A vectorizer with the right AlterConfigs lowers it`;
      add(false, text, ageLimit(needed));
    } else if (!isInput && kept === FOREVER) {
      add(false, `${keeps}, also the events of deleted documents`, ageLimit(WEEK_MS));
    }
  }
  if (!isInput) return diagnostics;

  const loss =
    topic === 'documents' ? 'a lost Redis could not be recounted in full' : 'a restart could lose part of a window';
  if (kept !== FOREVER && (needed === FOREVER || kept < needed)) {
    const otherwise = topic === 'documents' ? '\nOr forget old counts too, with a --retention of half that time.' : '';
    add(kept < (options.retention ?? DAY_MS), `${keeps}: ${loss}`, { 'retention.ms': needed }, otherwise);
  }
  if (topic === 'documents' && Number(config['retention.bytes']) !== FOREVER) {
    add(false, `keeps ${config['retention.bytes']} bytes a partition (retention.bytes): ${loss}`, {
      'retention.bytes': FOREVER,
    });
  }
  if (config['cleanup.policy'].includes('compact')) {
    add(topic === 'ordered', `is compacted (cleanup.policy): ${loss}`, { 'cleanup.policy': 'delete' });
  }
  return diagnostics;
}
