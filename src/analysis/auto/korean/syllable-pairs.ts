import { bitCount } from '../../bit-count.ts';
import { ROOT } from '../trie.ts';
import { FIRST_SYLLABLE, SYLLABLES } from './hangul.ts';

/** The second level of the lexicon's trie. A first syllable has up to a thousand children, too many to search among. */
export class SyllablePairs {
  /** By syllable: its rank among those that come second in a word, from 1. It is 0 for the others. */
  private readonly ranks = new Uint16Array(SYLLABLES);
  /** A row for each first syllable. For every 32 ranks, it has a bit for each that is a child, and the first such child. */
  private readonly rows: Int32Array;
  private readonly rowLength: number;

  /** The arguments are those of `StoredLexicon`. */
  constructor(labels: Uint16Array, childCounts: Uint16Array) {
    const { ranks } = this;
    const firstPair = ROOT + 1 + childCounts[ROOT];
    const end = childCounts.subarray(ROOT + 1, firstPair).reduce((sum, count) => sum + count, firstPair);
    for (let pair = firstPair; pair < end; pair++) ranks[labels[pair] - FIRST_SYLLABLE] = 1;
    let highest = 0;
    for (let syllable = 0; syllable < SYLLABLES; syllable++) ranks[syllable] &&= ++highest;
    this.rowLength = 2 * ((highest >> 5) + 1);
    const rows = new Int32Array(firstPair * this.rowLength);
    for (let node = ROOT + 1, pair = firstPair; node < firstPair; node++) {
      for (const last = pair + childCounts[node]; pair < last; pair++) {
        const rank = ranks[labels[pair] - FIRST_SYLLABLE];
        const at = node * this.rowLength + 2 * (rank >> 5);
        rows[at] |= 1 << rank;
        rows[at + 1] ||= pair;
      }
    }
    this.rows = rows;
  }

  /** Of a first syllable's node. It is -1 if there is none, with no branch to mispredict. */
  child(node: number, syllable: number): number {
    const rank = this.ranks[syllable - FIRST_SYLLABLE];
    const at = node * this.rowLength + 2 * (rank >> 5);
    const children = this.rows[at];
    return (this.rows[at + 1] + bitCount(children & ~(-1 << rank))) | (((children >> rank) & 1) - 1);
  }
}
