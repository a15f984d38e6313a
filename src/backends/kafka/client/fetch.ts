import { fromKafkaJs } from './error.ts';
import { Decoder, errorOf, fetchRequest } from './kafkajs.ts';
import { type AbortedTransaction, decodeBatches, type FetchedRecord } from './record-batch.ts';
import type { Session } from './session.ts';

/** Compressed records may unpack to this many times `maxBytes`. */
const UNPACKED_FACTOR = 4;

export interface Wanted {
  readonly partition: number;
  readonly from: number;
  readonly maxBytes: number;
}

/** One partition's part of a reply, with its records left as bytes. */
export interface PackedRecords {
  readonly errorCode: number;
  readonly stableEnd: number;
  readonly aborted: readonly AbortedTransaction[];
  readonly bytes: Buffer;
}

/** A partition's committed records, the offset to fetch next, and the end of what is committed. */
export interface Fetched {
  readonly records: FetchedRecord[];
  readonly next: number;
  readonly end: number;
}

interface Reply {
  readonly clientSideThrottleTime: number;
  readonly partitions: Map<number, PackedRecords>;
}

/** The reply by partition. A throttled one has no partitions. Only the first with records may pass its `maxBytes`. */
export async function fetchPartitions(
  session: Session,
  leader: string,
  topic: string,
  wanted: readonly Wanted[],
  waitMs: number,
): Promise<Map<number, PackedRecords>> {
  const partitions = wanted.map(({ partition, from, maxBytes }) => ({ partition, fetchOffset: from, maxBytes }));
  const maxBytes = wanted.reduce((sum, each) => sum + each.maxBytes, 0);
  const topics = [{ topic, partitions }];
  const request = fetchRequest({ replicaId: -1, maxWaitTime: waitMs, minBytes: 1, maxBytes, topics });
  const { connectionPool } = await session.broker(leader);
  return (await connectionPool.send({ request, response })).partitions;
}

/** Throws a `KafkaError` if the broker refused this partition, or its records are corrupt. */
export async function unpack(packed: PackedRecords | undefined, { from, maxBytes }: Wanted): Promise<Fetched> {
  if (!packed) return nothingFrom(from);
  if (packed.errorCode !== 0) throw fromKafkaJs(errorOf(packed.errorCode));
  const { records, next } = await decodeBatches(packed.bytes, packed.aborted, from, UNPACKED_FACTOR * maxBytes);
  return { records, next, end: Math.max(packed.stableEnd, next) };
}

export function nothingFrom(offset: number): Fetched {
  return { records: [], next: offset, end: offset };
}

/** Version 10 of the reply. */
const response = {
  async decode(reply: Buffer): Promise<Reply> {
    const decoder = new Decoder(reply);
    const [clientSideThrottleTime, code, _sessionId] = [decoder.readInt32(), decoder.readInt16(), decoder.readInt32()];
    if (code !== 0) throw errorOf(code);
    const [partitions] = decoder.readArray(() => {
      decoder.readString();
      return decoder.readArray(() => readPartition(decoder));
    });
    return { clientSideThrottleTime, partitions: new Map(partitions) };
  },
  parse: async (reply: Reply): Promise<Reply> => reply,
};

function readPartition(decoder: Decoder): [number, PackedRecords] {
  const [partition, errorCode] = [decoder.readInt32(), decoder.readInt16()];
  const [_highWatermark, stableEnd, _start] = [decoder.readInt64(), Number(decoder.readInt64()), decoder.readInt64()];
  const aborted = decoder.readArray(() => ({
    producerId: String(decoder.readInt64()),
    firstOffset: Number(decoder.readInt64()),
  }));
  return [partition, { errorCode, stableEnd, aborted, bytes: decoder.readBytes() ?? Buffer.alloc(0) }];
}
