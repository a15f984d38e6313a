// Requests about topics. kafkajs lacks those that are encoded here.
import { addressOf } from './cluster-view.ts';
import { typeOf } from './error.ts';
import { type Broker, Decoder, Encoder, errorOf, type RawRequest } from './kafkajs.ts';
import type { Session } from './session.ts';

const METADATA = { apiKey: 3, apiVersion: 10, apiName: 'Metadata' };
const CREATE_TOPICS = { apiKey: 19, apiVersion: 5, apiName: 'CreateTopics' };
const INCREMENTAL_ALTER_CONFIGS = { apiKey: 44, apiVersion: 0, apiName: 'IncrementalAlterConfigs' };
const TOPIC_RESOURCE = 2;
const SET = 0;
const NO_TAGS = 0;
const ID_BYTES = 16;
const CREATE_MS = 10_000;

/** In place of a number of replicas, it asks for the brokers' `default.replication.factor`. */
export const DEFAULT_REPLICAS = -1;

export type TopicConfig = Readonly<Record<string, number | string>>;

export interface NewTopic {
  readonly name: string;
  readonly partitions: number;
  readonly replicas: number;
  readonly config: TopicConfig;
}

/** The protocol's name for an error, and the broker's own words. */
export interface Refusal {
  readonly type: string;
  readonly reason: string;
}

export interface Creation {
  readonly refusal?: Refusal;
  /** How many replicas the topic gets. Negative if it is refused, or if this user may not see a topic's settings. */
  readonly replicas: number;
}

/** With `validateOnly`, the broker answers as it would, and creates nothing. */
export async function createTopic(session: Session, topic: NewTopic, validateOnly: boolean): Promise<Creation> {
  const entries = Object.entries(topic.config);
  const encoder = new Encoder().writeUVarInt(NO_TAGS).writeUVarInt(2).writeUVarIntString(topic.name);
  // No replicas are assigned by hand.
  encoder.writeInt32(topic.partitions).writeInt16(topic.replicas).writeUVarInt(1);
  encoder.writeUVarInt(entries.length + 1);
  for (const [name, value] of entries) {
    encoder.writeUVarIntString(name).writeUVarIntString(String(value)).writeUVarInt(NO_TAGS);
  }
  encoder.writeUVarInt(NO_TAGS).writeInt32(CREATE_MS).writeBoolean(validateOnly).writeUVarInt(NO_TAGS);
  const ask = ({ connectionPool }: Broker): Promise<Creation> =>
    connectionPool.send(rawRequest(CREATE_TOPICS, encoder, readCreation));

  const any = await session.any();
  const creation = await ask(any);
  if (creation.refusal?.type !== 'NOT_CONTROLLER') return creation;
  // With ZooKeeper, a broker does not pass the request on.
  const { brokers, controllerId } = await any.metadata([]);
  const controller = brokers.find(({ nodeId }) => nodeId === controllerId);
  return controller ? ask(await session.broker(addressOf(controller))) : creation;
}

function readCreation(reply: Decoder): Creation {
  const [_tags, _throttle, _topics] = [reply.readTaggedFields(), reply.readInt32(), reply.readUVarInt()];
  const [_name, code, reason] = [reply.readUVarIntString(), reply.readInt16(), reply.readUVarIntString()];
  const [_partitions, replicas] = [reply.readInt32(), reply.readInt16()];
  if (code === 0) return { replicas };
  const error = errorOf(code);
  return { replicas, refusal: { type: typeOf(error) ?? '', reason: reason || error.message } };
}

/** The fewest replicas that a partition of the topic has, and the number of brokers that are up. */
export async function replicationOf(session: Session, topic: string): Promise<{ replicas: number; brokers: number }> {
  const { brokers, topicMetadata } = await (await session.any()).metadata([topic]);
  const counts = topicMetadata[0].partitionMetadata.map(({ replicas }) => replicas.length);
  return { replicas: Math.min(...counts), brokers: brokers.length };
}

/** What tells a topic from an earlier one of the same name. Empty on brokers from before Kafka 2.8, which have no ids. */
export async function topicIdOf(session: Session, topic: string): Promise<string> {
  const { connectionPool, versions } = await session.any();
  if (versions[METADATA.apiKey].maxVersion < METADATA.apiVersion) return '';
  // The first tags end the request's header. An array's length is written plus one.
  const encoder = new Encoder().writeUVarInt(NO_TAGS).writeUVarInt(2).writeBuffer(Buffer.alloc(ID_BYTES));
  encoder.writeUVarIntString(topic).writeUVarInt(NO_TAGS);
  // No topic is created, and no list of rights is wanted.
  encoder.writeBoolean(false).writeBoolean(false).writeBoolean(false).writeUVarInt(NO_TAGS);
  return connectionPool.send(
    rawRequest(METADATA, encoder, (reply) => {
      const [_tags, _throttle] = [reply.readTaggedFields(), reply.readInt32()];
      const text = (): unknown => reply.readUVarIntString();
      // The brokers.
      reply.readUVarIntArray(() => [reply.readInt32(), text(), reply.readInt32(), text(), reply.readTaggedFields()]);
      const [_clusterId, _controller, _topics] = [text(), reply.readInt32(), reply.readUVarInt()];
      const [code, _name] = [reply.readInt16(), text()];
      if (code !== 0) throw errorOf(code);
      return (reply.readBytes(ID_BYTES) as Buffer).toString('base64url');
    }),
  );
}

export async function topicConfig(
  session: Session,
  name: string,
  configNames: string[],
): Promise<Record<string, string>> {
  const broker = await session.any();
  const { resources } = await broker.describeConfigs({ resources: [{ type: TOPIC_RESOURCE, name, configNames }] });
  return Object.fromEntries(resources[0].configEntries.map(({ configName, configValue }) => [configName, configValue]));
}

/** Changes these settings of a topic, and leaves its others as they are. */
export async function setTopicConfig(session: Session, topic: string, config: TopicConfig): Promise<void> {
  const entries = Object.entries(config);
  const encoder = new Encoder().writeInt32(1).writeInt8(TOPIC_RESOURCE).writeString(topic).writeInt32(entries.length);
  for (const [name, value] of entries) encoder.writeString(name).writeInt8(SET).writeString(String(value));
  const validateOnly = false;
  await (await session.any()).connectionPool.send(
    rawRequest(INCREMENTAL_ALTER_CONFIGS, encoder.writeBoolean(validateOnly), (reply) => {
      const [_throttle, _resources, code] = [reply.readInt32(), reply.readInt32(), reply.readInt16()];
      if (code !== 0) throw errorOf(code);
      return '';
    }),
  );
}

function rawRequest<T>(api: typeof METADATA, encoder: Encoder, read: (reply: Decoder) => T): RawRequest<T> {
  return {
    request: { ...api, encode: async () => encoder },
    response: { decode: async (bytes) => read(new Decoder(bytes)), parse: async (value) => value },
  };
}
