import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** A smaller value would save no page of LMDB. */
const LEAST_BYTES = 2048;
const MAX_CHUNK_BYTES = 2 ** 20;
/** Twice as fast as gzip's fastest level, and a little smaller. */
const params = { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 18 };

/** Bytes as they are stored from format 2 on. */
export interface Compressed {
  readonly size: number;
  readonly brotli: Buffer;
}

/** Undefined for bytes that are best stored as they are. */
export function compress(bytes: Buffer): Compressed | undefined {
  const size = bytes.length;
  if (size < LEAST_BYTES) return undefined;
  return { size, brotli: brotliCompressSync(bytes, { params, chunkSize: Math.min(size, MAX_CHUNK_BYTES) }) };
}

export function isCompressed(value: unknown): value is Compressed {
  return typeof value === 'object' && value !== null && 'brotli' in value;
}

export function decompress({ size, brotli }: Compressed): Buffer {
  return brotliDecompressSync(brotli, { chunkSize: size + 1 });
}
