import { unitAt } from './code-units.ts';

const BITS = 15;

/** Of a word's length and three of its letters, so it needs no loop. */
function cellOf(word: string): number {
  const { length } = word;
  if (length === 0) return 0;
  const letters = (unitAt(word, 0) << 16) ^ (unitAt(word, length >> 1) << 8) ^ unitAt(word, length - 1);
  return Math.imul(letters ^ (length << 24), 0x9e3779b1) >>> (32 - BITS);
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
