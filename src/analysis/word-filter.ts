import { unitAt } from './code-units.ts';

const BITS = 16;

/** Of a word's length and four of its letters, so it needs no loop. */
function cellOf(word: string): number {
  const { length } = word;
  if (length === 0) return 0;
  const start = (unitAt(word, 0) << 21) ^ (unitAt(word, length >> 2) << 14);
  const end = (unitAt(word, length >> 1) << 7) ^ unitAt(word, length - 1);
  return Math.imul(start ^ end ^ (length << 28), 0x9e3779b1) >>> (32 - BITS);
}

/** Rules out most words that are not in a short list. A `Set` or a `Map` takes several times as long over a new string. */
export class WordFilter {
  private readonly bits = new Int32Array(1 << (BITS - 5));

  constructor(words: Iterable<string>) {
    for (const word of words) this.bits[cellOf(word) >> 5] |= 1 << cellOf(word);
  }

  mayHave(word: string): boolean {
    const cell = cellOf(word);
    return (this.bits[cell >> 5] & (1 << cell)) !== 0;
  }
}
