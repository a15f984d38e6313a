// Packs signatures, whose codes are hashes that a compressor does little with. The distinct codes come first, as 32-bit
// integers. Then each word is its code's number: 0 for the next new one, one byte below 128, or else two. Every `BLOCK`
// words the numbers start again from 1.

const BLOCK = 0x7fff;
const TABLE_BITS = 16;
/** By a hash of a code: its number in the block. It is never cleared, so a number is checked against the code. */
const numbers = new Uint16Array(1 << TABLE_BITS);

export interface PackedCodes {
  /** How many codes are spelled out. */
  readonly distinct: number;
  readonly parts: Uint8Array[];
}

/** Overwrites `codes`, of which the result keeps a view. */
export function packCodes(codes: Int32Array, size: number): PackedCodes {
  const bytes = Buffer.allocUnsafe(2 * size + 1);
  let used = 0;
  let distinct = 0;
  for (let from = 0; from < size; from += BLOCK) {
    const before = distinct - 1;
    // Both loops in this file have masks for branches, which would be mispredicted half of the time.
    for (let at = from, end = Math.min(size, from + BLOCK); at < end; at++) {
      const code = codes[at];
      const slot = Math.imul(code, 0x9e3779b1) >>> (32 - TABLE_BITS);
      const listed = numbers[slot];
      const isInBlock = ((0 - listed) & (before + listed - distinct)) >> 31;
      const isKnown = isInBlock & (0 - +(codes[(before + listed) & isInBlock] === code));
      const number = listed & isKnown;
      numbers[slot] = number | ((distinct - before) & ~isKnown);
      codes[distinct] = code;
      distinct += 1 + isKnown;
      const isLong = (0x7f - number) >>> 31;
      bytes[used] = (number & 0x7f) | (isLong << 7);
      bytes[used + 1] = number >> 7;
      used += 1 + isLong;
    }
  }
  return { distinct, parts: [new Uint8Array(codes.buffer, codes.byteOffset, 4 * distinct), bytes.subarray(0, used)] };
}

/** Fills `codes` from the bytes at `from`, and returns where those end. At least one more byte must follow them. */
export function unpackCodes(bytes: Buffer, from: number, distinct: number, codes: Int32Array): number {
  const spelled = new Int32Array(distinct);
  let read = from + bytes.copy(new Uint8Array(spelled.buffer), 0, from);
  let last = -1;
  for (let block = 0; block < codes.length; block += BLOCK) {
    const before = last;
    for (let at = block, end = Math.min(codes.length, block + BLOCK); at < end; at++) {
      const isLong = bytes[read] >> 7;
      const number = (bytes[read] & 0x7f) | ((bytes[read + 1] << 7) & (0 - isLong));
      const isNew = (number - 1) >> 31;
      read += 1 + isLong;
      last -= isNew;
      codes[at] = spelled[(last & isNew) | ((before + number) & ~isNew)];
    }
  }
  return read;
}
