// Commits and fetches a group's committed offsets. A new coordinator can answer a plain OffsetFetch without the last commits.
// When it is asked for stable offsets, it waits until it has them. That needs version 7, which kafkajs lacks.
import { Decoder, Encoder, errorOf, type ProducerIdentity } from './kafkajs.ts';
import { GROUP_COORDINATOR, patiently, type Session } from './session.ts';

const OFFSET_FETCH = { apiKey: 9, apiVersion: 7, apiName: 'OffsetFetch' };
const TXN_OFFSET_COMMIT = { apiKey: 28, apiVersion: 3, apiName: 'TxnOffsetCommit' };
const NO_LEADER_EPOCH = -1;
const UNSTABLE_OFFSET_COMMIT = 88;
const NO_TAGS = 0;

export interface CommittedOffset {
  readonly offset: number;
  readonly metadata: string;
}

export interface GroupTopic {
  readonly groupId: string;
  readonly topic: string;
}

export interface GroupPartition extends GroupTopic {
  readonly partition: number;
}

export interface GroupGeneration {
  readonly memberId: string;
  readonly generationId: number;
}

interface Fetched {
  readonly partition: number;
  readonly committed: CommittedOffset | undefined;
  /** An open transaction holds a later offset, so a stable fetch gives none. */
  readonly isPending: boolean;
}

/** A partition's offset, once no transaction can change it. */
export function stableOffset(session: Session, target: GroupPartition): Promise<CommittedOffset | undefined> {
  return patiently(async () => {
    const [{ committed, isPending }] = await fetchOffsets(session, target, [target.partition], true);
    if (isPending) throw errorOf(UNSTABLE_OFFSET_COMMIT);
    return committed;
  });
}

/** A partition's offset, from a coordinator that is known to have caught up. */
export async function currentOffset(session: Session, target: GroupPartition): Promise<CommittedOffset | undefined> {
  const [{ committed }] = await patiently(() => fetchOffsets(session, target, [target.partition], false));
  return committed;
}

/** Each partition's last committed offset, without waiting for open transactions. */
export async function latestOffsets(session: Session, target: GroupTopic): Promise<Map<number, CommittedOffset>> {
  const partitions = [...(await session.leaders(target.topic, true)).keys()];
  const fetched = await patiently(async () => {
    const stable = await fetchOffsets(session, target, partitions, true);
    // A coordinator that has answered the stable fetch has caught up, so a plain fetch is now safe.
    return stable.some(({ isPending }) => isPending) ? fetchOffsets(session, target, partitions, false) : stable;
  });
  return new Map(fetched.flatMap(({ partition, committed }) => (committed ? [[partition, committed]] : [])));
}

/** Adds offsets to a transaction. With a generation, the coordinator refuses them once the group has moved past it. */
export async function commitOffsets(
  session: Session,
  { transactionalId, producerId, producerEpoch }: ProducerIdentity,
  { groupId, topic }: GroupTopic,
  offsets: readonly (CommittedOffset & { readonly partition: number })[],
  { memberId, generationId }: GroupGeneration = { memberId: '', generationId: -1 },
): Promise<void> {
  const encoder = new Encoder().writeUVarInt(NO_TAGS).writeUVarIntString(transactionalId).writeUVarIntString(groupId);
  encoder.writeInt64(producerId).writeInt16(producerEpoch).writeInt32(generationId).writeUVarIntString(memberId);
  // No instance id, and one topic.
  encoder.writeUVarIntString(null).writeUVarInt(2).writeUVarIntString(topic);
  encoder.writeUVarInt(offsets.length + 1);
  for (const { partition, offset, metadata } of offsets) {
    encoder.writeInt32(partition).writeInt64(offset).writeInt32(NO_LEADER_EPOCH);
    encoder.writeUVarIntString(metadata).writeUVarInt(NO_TAGS);
  }
  encoder.writeUVarInt(NO_TAGS).writeUVarInt(NO_TAGS);
  const { connectionPool } = await session.coordinator(GROUP_COORDINATOR, groupId);
  const request = { ...TXN_OFFSET_COMMIT, encode: async () => encoder };
  await patiently(() => connectionPool.send({ request, response: commitResponse }));
}

const commitResponse = {
  async decode(reply: Buffer): Promise<Pick<Reply, 'clientSideThrottleTime'>> {
    const decoder = new Decoder(reply);
    const [_tags, clientSideThrottleTime] = [decoder.readTaggedFields(), decoder.readInt32()];
    const [_topics, _name] = [decoder.readUVarInt(), decoder.readUVarIntString()];
    decoder.readUVarIntArray(() => {
      const [_partition, code] = [decoder.readInt32(), decoder.readInt16(), decoder.readTaggedFields()];
      if (code !== 0) throw errorOf(code);
    });
    return { clientSideThrottleTime };
  },
  parse: async <T>(reply: T): Promise<T> => reply,
};

async function fetchOffsets(
  session: Session,
  { groupId, topic }: GroupTopic,
  partitions: readonly number[],
  requireStable: boolean,
): Promise<Fetched[]> {
  // The first tags end the request's header. An array's length is written plus one.
  const encoder = new Encoder().writeUVarInt(NO_TAGS).writeUVarIntString(groupId);
  encoder.writeUVarInt(2).writeUVarIntString(topic);
  encoder.writeUVarInt(partitions.length + 1);
  for (const partition of partitions) encoder.writeInt32(partition);
  encoder.writeUVarInt(NO_TAGS).writeBoolean(requireStable).writeUVarInt(NO_TAGS);
  const { connectionPool } = await session.coordinator(GROUP_COORDINATOR, groupId);
  const request = { ...OFFSET_FETCH, encode: async () => encoder };
  return (await connectionPool.send({ request, response })).fetched;
}

interface Reply {
  readonly clientSideThrottleTime: number;
  readonly fetched: Fetched[];
}

const response = {
  async decode(reply: Buffer): Promise<Reply> {
    const decoder = new Decoder(reply);
    const [_tags, clientSideThrottleTime] = [decoder.readTaggedFields(), decoder.readInt32()];
    const topics = decoder.readUVarIntArray(() => {
      const [_name, partitions] = [decoder.readUVarIntString(), decoder.readUVarIntArray(readPartition)];
      decoder.readTaggedFields();
      return partitions;
    });
    const code = decoder.readInt16();
    if (code !== 0) throw errorOf(code);
    return { clientSideThrottleTime, fetched: topics.flat() };
  },
  parse: async (reply: Reply): Promise<Reply> => reply,
};

function readPartition(decoder: Decoder): Fetched {
  const [partition, offset, _leaderEpoch] = [decoder.readInt32(), Number(decoder.readInt64()), decoder.readInt32()];
  const [metadata, code, _tags] = [decoder.readUVarIntString() ?? '', decoder.readInt16(), decoder.readTaggedFields()];
  const isPending = code === UNSTABLE_OFFSET_COMMIT;
  if (code !== 0 && !isPending) throw errorOf(code);
  return { partition, committed: offset < 0 ? undefined : { offset, metadata }, isPending };
}
