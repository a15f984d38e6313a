/** An ASCII word up to this long is its own key: three 32-bit numbers. A reader needs this much room after its text. */
export const KEY_BYTES = 12;
const KEY_LENGTH = 3;
const BITS = 15;

/** From index `4 * length`: the three masks that keep the first `length` bytes of a key. */
const MASKS = Int32Array.from({ length: 4 * (KEY_BYTES + 1) }, (_, i) => {
  const kept = Math.min(Math.max((i >> 2) - 4 * (i & 3), 0), 4);
  return 2 ** (8 * kept) - 1;
});

/** The first, second or third number of a word's key. The word has 1 to `KEY_BYTES` bytes, and none of them is 0. */
const keyPart = (text: DataView, start: number, length: number, part: number): number =>
  text.getInt32((start + 4 * part) | 0, true) & MASKS[(length << 2) | part];

const slotOf = (a: number, b: number, c: number): number =>
  (Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35)) >>> (32 - BITS);

/**
 * A few numbers for each short ASCII word that was seen lately. Most of the cost of a lookup is loops whose ends the
 * processor cannot predict, and this one has none.
 */
export class ShortWordCache {
  /** Each entry is a key and its values. A new entry moves the one in its slot to the slot's twin, and replaces that. */
  readonly entries: Int32Array;
  /** An entry's length is a power of two, so that it seldom takes two reads of memory. */
  private readonly shift: number;

  constructor(valuesPerWord: number) {
    this.shift = Math.ceil(Math.log2(KEY_LENGTH + valuesPerWord)) | 0;
    this.entries = new Int32Array(1 << (BITS + this.shift));
  }

  /** Where the values of a key are in `entries`, or 0. */
  find(a: number, b: number, c: number): number {
    const { entries } = this;
    const at = slotOf(a, b, c) << this.shift;
    if (((entries[at] ^ a) | (entries[at | 1] ^ b) | (entries[at | 2] ^ c)) === 0) return at | KEY_LENGTH;
    const twin = at ^ (1 << this.shift);
    return ((entries[twin] ^ a) | (entries[twin | 1] ^ b) | (entries[twin | 2] ^ c)) === 0 ? twin | KEY_LENGTH : 0;
  }

  findWord(text: DataView, start: number, length: number): number {
    return this.find(keyPart(text, start, length, 0), keyPart(text, start, length, 1), keyPart(text, start, length, 2));
  }

  /** Returns where to put a word's values. A word with any byte outside ASCII is not stored, and gives 0. */
  add(text: DataView, start: number, length: number): number {
    const { entries } = this;
    const a = keyPart(text, start, length, 0);
    const b = keyPart(text, start, length, 1);
    const c = keyPart(text, start, length, 2);
    if (((a | b | c) & 0x80808080) !== 0) return 0;
    const at = slotOf(a, b, c) << this.shift;
    const size = 1 << this.shift;
    const isOther = ((entries[at] ^ a) | (entries[at + 1] ^ b) | (entries[at + 2] ^ c)) !== 0;
    if (isOther && entries[at] !== 0) for (let i = 0; i < size; i++) entries[(at ^ size) + i] = entries[at + i];
    entries[at] = a;
    entries[at + 1] = b;
    entries[at + 2] = c;
    return at + KEY_LENGTH;
  }
}
