// A block is consecutive records of one topic, in MessagePack: their time, and their rows, which may be compressed.
import { Packr } from 'msgpackr';
import { type NewRecord, type Route, splitBySize } from '../../storage/log.ts';
import { type Compressed, compress, decompress, isCompressed } from './compression.ts';

/** Reading one record unpacks its whole block. */
const BLOCK_BYTES = 256 * 1024;
/** A search reads ten documents from ten blocks. This takes a quarter of the time, and 35 more bytes for a news story. */
export const DOCUMENT_BLOCK_BYTES: number = 64 * 1024;

type Row = [key: Buffer | string | null, value: Buffer | null, origin?: string, canonical?: boolean, route?: Route];
type Block = [time: number, rows: Row[] | Compressed];

const packr = new Packr({ useRecords: false });

/** `size` is the number of records in each. */
export function packBlocks(
  records: readonly NewRecord[],
  blockBytes: number = BLOCK_BYTES,
): { size: number; bytes: Buffer }[] {
  const time = Date.now();
  return splitBySize(records, blockBytes).map((run) => ({ size: run.length, bytes: packBlock(time, run) }));
}

export function packBlock(time: number, records: readonly NewRecord[]): Buffer {
  const rows = records.map(({ key, value, origin, canonical, route }): Row => [key, value, origin, canonical, route]);
  return packr.pack([time, compress(packr.pack(rows)) ?? rows] satisfies Block);
}

export function timeOf(packed: Buffer): number {
  return (packr.unpack(packed) as Block)[0];
}

/** `size` is the bytes that the rows take in memory. */
export function unpackBlock(packed: Buffer): { time: number; rows: Row[]; size: number } {
  const [time, rows]: Block = packr.unpack(packed);
  if (isCompressed(rows)) return { time, rows: packr.unpack(decompress(rows)), size: rows.size };
  return { time, rows, size: packed.length };
}
