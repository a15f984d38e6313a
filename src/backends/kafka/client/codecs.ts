import { promisify } from 'node:util';
import { gunzipSync, gzip, gzipSync } from 'node:zlib';

/** Java's producer frames Snappy in its own way: these bytes, two version numbers, then blocks with their lengths. */
const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** Larger than a batch, so that zlib's thread needs one turn for it. */
const MAX_CHUNK_BYTES = 2 ** 20;

/** A smaller batch is compressed sooner than it could go to zlib's thread and back. */
const THREAD_BYTES = 64 * 1024;

export type Compression = 'gzip' | 'lz4' | 'none';

/** Each codec that termstream writes, with its code in a record batch. */
export const COMPRESSORS: Record<Compression, { code: number; pack(bytes: Buffer): Promise<Buffer> } | undefined> = {
  gzip: { code: 1, pack: packGzip },
  lz4: { code: 3, pack: async (bytes) => (await import('lz4-napi')).compressFrameSync(bytes) },
  none: undefined,
};

async function packGzip(bytes: Buffer): Promise<Buffer> {
  // Higher levels are several times slower, and save little more.
  const options = { level: 1, chunkSize: chunkFor(bytes.length) };
  return bytes.length < THREAD_BYTES ? gzipSync(bytes, options) : promisify(gzip)(bytes, options);
}

function chunkFor(bytes: number): number {
  return Math.min(bytes + 64, MAX_CHUNK_BYTES);
}

async function unsnappy(bytes: Buffer): Promise<Buffer> {
  const { uncompressSync } = await import('snappy');
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return uncompressSync(bytes) as Buffer;
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES; at < bytes.length; at += 4 + bytes.readUInt32BE(at)) {
    blocks.push(uncompressSync(bytes.subarray(at + 4, at + 4 + bytes.readUInt32BE(at))) as Buffer);
  }
  return Buffer.concat(blocks);
}

async function unlz4(bytes: Buffer): Promise<Buffer> {
  return (await import('lz4-napi')).decompressFrameSync(bytes);
}

async function unzstd(bytes: Buffer): Promise<Buffer> {
  const plain = (await import('fzstd')).decompress(bytes);
  return Buffer.from(plain.buffer, plain.byteOffset, plain.length);
}

/** Indexed by a record batch's compression code. Each library is loaded when a batch needs it. */
export const DECOMPRESSORS: readonly (((bytes: Buffer) => Promise<Buffer>) | undefined)[] = [
  undefined,
  async (bytes) => gunzipSync(bytes, { chunkSize: chunkFor(5 * bytes.length) }),
  unsnappy,
  unlz4,
  unzstd,
];
