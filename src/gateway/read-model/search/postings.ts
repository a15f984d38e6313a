import { BREAK_BITS } from '../../../analysis/auto/positions/word-order.ts';

const NO_POSITIONS = new Int32Array(0);

/** Where each term stands in a list of tokens, which may grow later. */
export class Postings {
  /** How many tokens it covers. */
  readonly end: number;
  /** By term id: where its positions start. They end where the next term's start. */
  private readonly firsts: Int32Array;
  private readonly positions: Int32Array;

  /** A counting sort. */
  constructor(codes: Int32Array, terms: number) {
    const firsts = new Int32Array(terms + 1);
    for (let at = 0; at < codes.length; at++) if (codes[at] >= 0) firsts[codes[at] >> BREAK_BITS]++;
    for (let term = 1; term <= terms; term++) firsts[term] += firsts[term - 1];
    const positions = new Int32Array(firsts[terms]);
    for (let at = codes.length - 1; at >= 0; at--)
      if (codes[at] >= 0) positions[--firsts[codes[at] >> BREAK_BITS]] = at;
    this.end = codes.length;
    this.firsts = firsts;
    this.positions = positions;
  }

  countOf(term: number): number {
    return term + 1 < this.firsts.length ? this.firsts[term + 1] - this.firsts[term] : 0;
  }

  /** Among the first `size` of the tokens as they are now, in no fixed order. Those that came later are scanned. */
  positionsOf(terms: readonly number[], codes: Int32Array, size: number, vocabularySize: number): Int32Array {
    const { firsts, positions, end } = this;
    if (terms.length === 0) return NO_POSITIONS;
    const found = new Int32Array(terms.reduce((sum, term) => sum + this.countOf(term), size - end));
    let count = 0;
    for (const term of terms) {
      for (let left = this.countOf(term); left > 0; left--) found[count++] = positions[firsts[term + 1] - left];
    }
    if (size === end) return found;
    const isWanted = new Uint8Array(vocabularySize);
    for (const term of terms) isWanted[term] = 1;
    for (let at = end; at < size; at++) if (codes[at] >= 0 && isWanted[codes[at] >> BREAK_BITS]) found[count++] = at;
    return found.subarray(0, count);
  }
}
