import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { Compressors, FileMetaData } from 'hyparquet';

/** None of them unpacks a page beyond its stated size. hyparquet has Snappy itself. */
export async function loadCodecs({ row_groups }: FileMetaData): Promise<Compressors> {
  const used = new Set(row_groups.flatMap(({ columns }) => columns.map(({ meta_data }) => meta_data?.codec)));
  const codecs: Compressors = {
    GZIP: (packed, size) => gunzipSync(packed, { maxOutputLength: size || 1 }),
    BROTLI: (packed, size) => brotliDecompressSync(packed, { maxOutputLength: size || 1 }),
  };
  if (used.has('ZSTD')) {
    const { decompress } = await import('fzstd');
    codecs.ZSTD = (packed, size) => decompress(packed, new Uint8Array(size));
  }
  if (used.has('LZ4') || used.has('LZ4_RAW')) {
    const { uncompressSync } = await import('lz4-napi');
    const block = (packed: Uint8Array, size: number): Buffer => {
      const sized = Buffer.concat([Buffer.alloc(4), packed]);
      sized.writeUInt32LE(size);
      return uncompressSync(sized);
    };
    codecs.LZ4_RAW = block;
    codecs.LZ4 = (packed, size) => hadoopBlocks(Buffer.from(packed), size, block) ?? block(packed, size);
  }
  return codecs;
}

/** Hadoop puts two lengths before each LZ4 block. Other writers give the same codec a bare block. */
function hadoopBlocks(
  packed: Buffer,
  size: number,
  block: (packed: Buffer, size: number) => Buffer,
): Buffer | undefined {
  const blocks: [packed: Buffer, size: number][] = [];
  let [at, total] = [0, 0];
  while (at + 8 <= packed.length) {
    const end = at + 8 + packed.readUInt32BE(at + 4);
    blocks.push([packed.subarray(at + 8, end), packed.readUInt32BE(at)]);
    total += packed.readUInt32BE(at);
    at = end;
  }
  return at === packed.length && total === size ? Buffer.concat(blocks.map((each) => block(...each))) : undefined;
}
