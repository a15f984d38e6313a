// Kafka's record batch, format 2. It is written here because kafkajs's encoder and decoder are several times slower.
import { crc32c } from '@node-rs/crc32';
import { COMPRESSORS, type Compression, DECOMPRESSORS } from './codecs.ts';
import { KafkaError } from './error.ts';
import type { ProducerIdentity } from './kafkajs.ts';

type Field = Buffer | string | null;

export interface KafkaRecord {
  readonly key: Field;
  readonly value: Buffer | null;
  readonly headers?: readonly (readonly [name: string, value: Field])[];
}

export interface FetchedRecord extends KafkaRecord {
  readonly headers?: readonly (readonly [name: string, value: Buffer | null])[];
  readonly offset: number;
  readonly timestamp: number;
}

/** Where each field of a batch's header starts. */
const AT = {
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  crc: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTime: 27,
  maxTime: 35,
  producerId: 43,
  producerEpoch: 51,
  sequence: 53,
  count: 57,
  records: 61,
} as const;
const MAGIC = 2;
const COMPRESSION = 0x07;
const LOG_APPEND_TIME = 0x08;
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;
/** A smaller batch saves too little to be worth the wait for a codec. */
const LEAST_COMPRESSED_BYTES = 2048;
/** Up to this length, a loop over ASCII is faster than a call into Node. */
const SHORT_LENGTH = 48;
const NO_BYTES = Buffer.alloc(0);
const NO_HEADERS = [] as const;

/** An upper bound on the bytes that a record takes in a batch. */
export function maxSizeOf({ key, value, headers = NO_HEADERS }: KafkaRecord): number {
  let size = 32 + 3 * (key?.length ?? 0) + (value?.length ?? 0);
  for (const header of headers) size += 10 + 3 * (header[0].length + (header[1]?.length ?? 0));
  return size;
}

export async function encodeBatch(
  records: readonly KafkaRecord[],
  producer: ProducerIdentity,
  sequence: number,
  compression: Compression = 'none',
): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(records.reduce<number>((sum, record) => sum + maxSizeOf(record), AT.records));
  let at: number = AT.records;

  function putNumber(value: number): void {
    let rest = (value << 1) ^ (value >> 31);
    for (; rest > 0x7f; rest >>>= 7) bytes[at++] = rest | 0x80;
    bytes[at++] = rest;
  }

  function putField(field: Field, length: number): void {
    putNumber(length);
    if (typeof field !== 'string') bytes.set(field ?? NO_BYTES, at);
    else if (length > field.length || length > SHORT_LENGTH) bytes.write(field, at);
    else for (let i = 0; i < length; i++) bytes[at + i] = field.charCodeAt(i);
    at += Math.max(length, 0);
  }

  for (let i = 0; i < records.length; i++) {
    const { key, value, headers = NO_HEADERS } = records[i];
    const keyLength = lengthOf(key);
    const valueLength = lengthOf(value);
    let length = 2 + numberSize(i) + fieldSize(keyLength) + fieldSize(valueLength) + numberSize(headers.length);
    for (const header of headers) length += fieldSize(lengthOf(header[0])) + fieldSize(lengthOf(header[1]));
    putNumber(length);
    // No attributes, and a timestamp delta of 0.
    bytes[at++] = 0;
    bytes[at++] = 0;
    putNumber(i);
    putField(key, keyLength);
    putField(value, valueLength);
    putNumber(headers.length);
    for (const header of headers) {
      putField(header[0], lengthOf(header[0]));
      putField(header[1], lengthOf(header[1]));
    }
  }

  const codec = at >= LEAST_COMPRESSED_BYTES ? COMPRESSORS[compression] : undefined;
  const packed = await codec?.pack(bytes.subarray(AT.records, at));
  const isPacked = codec && packed && AT.records + packed.length < at;
  if (isPacked) at = AT.records + packed.copy(bytes, AT.records);

  const now = BigInt(Date.now());
  bytes.writeBigInt64BE(0n, 0);
  bytes.writeInt32BE(at - AT.leaderEpoch, AT.length);
  bytes.writeInt32BE(-1, AT.leaderEpoch);
  bytes[AT.magic] = MAGIC;
  bytes.writeInt16BE(
    (producer.transactionalId === null ? 0 : TRANSACTIONAL) | (isPacked ? codec.code : 0),
    AT.attributes,
  );
  bytes.writeInt32BE(records.length - 1, AT.lastOffsetDelta);
  bytes.writeBigInt64BE(now, AT.firstTime);
  bytes.writeBigInt64BE(now, AT.maxTime);
  bytes.writeBigInt64BE(BigInt(producer.producerId), AT.producerId);
  bytes.writeInt16BE(producer.producerEpoch, AT.producerEpoch);
  bytes.writeInt32BE(sequence, AT.sequence);
  bytes.writeInt32BE(records.length, AT.count);
  bytes.writeUInt32BE(crc32c(bytes.subarray(AT.attributes, at)), AT.crc);
  return bytes.subarray(0, at);
}

function lengthOf(field: Field): number {
  return field === null ? -1 : typeof field === 'string' ? Buffer.byteLength(field) : field.length;
}

function numberSize(value: number): number {
  return value < 64 ? 1 : Math.ceil((33 - Math.clz32(value)) / 7);
}

function fieldSize(length: number): number {
  return numberSize(length) + Math.max(length, 0);
}

export interface AbortedTransaction {
  readonly producerId: string;
  readonly firstOffset: number;
}

/** The committed records from offset `from` on, and the offset after them. Stops after `maxBytes` of unpacked records. */
export async function decodeBatches(
  bytes: Buffer,
  abortedTransactions: readonly AbortedTransaction[],
  from: number,
  maxBytes: number,
): Promise<{ records: FetchedRecord[]; next: number }> {
  // Brokers list these in the order of their aborts, which is not the order in which they began.
  const upcoming = abortedTransactions.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<string>();
  const records: FetchedRecord[] = [];
  let next = from;
  let unpacked = 0;
  for (let at = 0; at + AT.records <= bytes.length && unpacked < maxBytes; ) {
    const end = at + AT.leaderEpoch + bytes.readInt32BE(at + AT.length);
    if (end > bytes.length) break;
    if (end <= at + AT.magic) throw corrupt(next, 'its length is wrong');
    const batch = bytes.subarray(at, end);
    at = end;
    if (batch[AT.magic] < MAGIC) throw new KafkaError('an old record format', 'UNSUPPORTED_FOR_MESSAGE_FORMAT');
    if (batch.length < AT.records) throw corrupt(next, 'its length is wrong');
    const firstOffset = Number(batch.readBigInt64BE(0));
    if (crc32c(batch.subarray(AT.attributes)) !== batch.readUInt32BE(AT.crc))
      throw corrupt(firstOffset, 'its checksum is wrong');
    const attributes = batch.readInt16BE(AT.attributes);
    next = Math.max(next, firstOffset + batch.readInt32BE(AT.lastOffsetDelta) + 1);
    if (attributes & TRANSACTIONAL && upcoming.length + aborting.size > 0) {
      while ((upcoming.at(-1)?.firstOffset ?? next) < next)
        aborting.add((upcoming.pop() as AbortedTransaction).producerId);
      const producer = String(batch.readBigInt64BE(AT.producerId));
      // A producer has one transaction at a time, so its next marker is the one that ends the aborted one.
      if (attributes & CONTROL) aborting.delete(producer);
      if (aborting.has(producer)) continue;
    }
    if (attributes & CONTROL) continue;
    const packed = batch.subarray(AT.records);
    try {
      const body = attributes & COMPRESSION ? await decompress(attributes & COMPRESSION, packed) : packed;
      unpacked += body.length;
      readRecords(batch, new FieldReader(body), firstOffset, from, records);
    } catch (error) {
      throw corrupt(firstOffset, (error as Error).message);
    }
  }
  return { records, next };
}

async function decompress(code: number, packed: Buffer): Promise<Buffer> {
  const decompressor = DECOMPRESSORS[code];
  if (!decompressor) throw new Error(`its compression has the unknown code ${code}`);
  return decompressor(packed);
}

function corrupt(offset: number, why: string): KafkaError {
  return new KafkaError(`the record batch at offset ${offset} is corrupt: ${why}`, 'CORRUPT_BATCH');
}

function readRecords(
  batch: Buffer,
  reader: FieldReader,
  firstOffset: number,
  from: number,
  into: FetchedRecord[],
): void {
  const isBrokersTime = (batch.readInt16BE(AT.attributes) & LOG_APPEND_TIME) !== 0;
  const firstTime = Number(batch.readBigInt64BE(isBrokersTime ? AT.maxTime : AT.firstTime));
  for (let left = batch.readInt32BE(AT.count); left > 0; left--) {
    // The record's length, and its attributes, which are unused.
    reader.number();
    reader.at++;
    const timeDelta = reader.number();
    const offset = firstOffset + reader.number();
    const key = reader.field();
    const value = reader.field();
    let headers: [string, Buffer | null][] | undefined;
    for (let count = reader.number(); count > 0; count--) {
      const header: [string, Buffer | null] = [reader.name(), reader.field()];
      if (headers) headers.push(header);
      else headers = [header];
    }
    const timestamp = isBrokersTime ? firstTime : firstTime + timeDelta;
    if (offset >= from) into.push({ key, value, headers, offset, timestamp });
  }
}

class FieldReader {
  at = 0;
  private readonly bytes: Buffer;
  private lastName = '';

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** A zigzag varint of up to 53 bits. */
  number(): number {
    let byte = this.bytes[this.at++];
    const isNegative = (byte & 1) === 1;
    let value = (byte & 0x7f) >> 1;
    for (let scale = 64; byte >= 0x80; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 0x7f) * scale;
    }
    return isNegative ? -value - 1 : value;
  }

  /** A header's name. Most records repeat the last one, which then needs no new string. */
  name(): string {
    const { bytes, lastName, at: start } = this;
    const length = this.number();
    let same = 0;
    while (same < length && bytes[this.at + same] === lastName.charCodeAt(same)) same++;
    if (same === length && length === lastName.length) {
      this.at += length;
    } else {
      this.at = start;
      this.lastName = String(this.field());
    }
    return this.lastName;
  }

  field(): Buffer | null {
    const length = this.number();
    if (!(this.at + Math.max(length, 0) <= this.bytes.length)) throw new Error('a record is cut short');
    if (length <= 0) return length < 0 ? null : NO_BYTES;
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }
}
