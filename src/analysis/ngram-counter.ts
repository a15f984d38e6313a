import type { TermCounts } from './analyzer.ts';
import { TermCounter } from './term-counter.ts';
import type { Vocabulary } from './vocabulary.ts';

/** The largest document, cut into long n-grams, would have enough distinct ones to exhaust memory. */
const MAX_NGRAMS = 4_000_000;
/** How many words have their n-grams made and counted at a time. */
const BLOCK = 256;
/** In place of a term id: nothing to count. No n-gram spans it. */
const NONE = -1;
const RECENT_BITS = 15;

/** Refuses one document. The analyzer can go on with the next. */
export class TooManyTermsError extends Error {
  override readonly name = 'TooManyTermsError';
}

/** Counts a document's n-grams, given the ids of its words or characters in order. */
export class NgramCounter {
  private readonly counter = new TermCounter();
  private readonly vocabulary: Vocabulary;
  private readonly least: number;
  private readonly most: number;
  private readonly spaced: boolean;
  /** At `n`, the id of the n-gram that ends with the latest word, for `n` up to `run`. */
  private readonly endings: Int32Array;
  /** For each word of a block, the n-grams that end with it, from the longest down. */
  private readonly ngrams: Int32Array;
  /** N-grams that were met lately, in threes: the id plus one of all but its last word, that word's id, and its own. */
  private readonly recent: Int32Array;
  private readonly maxTerms: number;
  private run = 0;

  /** Words are `spaced`; characters are not. */
  constructor(vocabulary: Vocabulary, [least, most]: readonly [number, number], spaced = true) {
    this.vocabulary = vocabulary;
    this.least = least;
    this.most = most;
    this.spaced = spaced;
    this.endings = new Int32Array(most + 1);
    this.ngrams = new Int32Array(BLOCK * (most - least + 1));
    this.recent = new Int32Array(most === 1 ? 0 : 3 << RECENT_BITS);
    // The n-grams that are too short to count take memory too.
    this.maxTerms = most === 1 ? Number.POSITIVE_INFINITY : Math.floor((MAX_NGRAMS * (most - least + 1)) / most);
  }

  /**
   * Takes the next words: each `step`th item of `ids` from `from` up to `to`, where -1 stands for a word without a term.
   * If single words are counted, each id is replaced with its index in the result.
   */
  count(ids: Int32Array, from: number, to: number, step = 1): void {
    if (this.most === 1) this.counter.count(ids, from, to, step, this.vocabulary.size);
    else
      for (let at = from; at < to; at += BLOCK * step) this.countBlock(ids, at, Math.min(to, at + BLOCK * step), step);
  }

  /** No n-gram spans this point. */
  interrupt(): void {
    this.run = 0;
  }

  finish(): TermCounts {
    this.run = 0;
    const counts = this.counter.finish();
    if (counts.terms.length <= this.maxTerms) return counts;
    throw new TooManyTermsError(
      `The document has over ${this.maxTerms} distinct n-grams. Split it, or use shorter n-grams.`,
    );
  }

  private countBlock(ids: Int32Array, from: number, to: number, step: number): void {
    const { endings, ngrams, counter, vocabulary, least, most } = this;
    if (counter.size > this.maxTerms) return;
    // Few n-grams of words come again, so a small vocabulary of them uses only a part of `recent`, which stays in the cache.
    const bits = this.spaced ? Math.min(RECENT_BITS, 30 - Math.clz32(vocabulary.size | 0x100)) : RECENT_BITS;
    let { run } = this;
    let size = 0;
    for (let at = from; at < to; at += step) {
      const word = ids[at];
      run = word === NONE ? 0 : Math.min(run + 1, most);
      for (let n = most; n > 1; n--) endings[n] = n > run ? NONE : this.join(endings[n - 1], word, bits);
      endings[1] = word;
      for (let n = most; n >= least; n--) ngrams[size++] = endings[n];
    }
    this.run = run;
    counter.count(ngrams, 0, size, 1, vocabulary.size);
    if (least === 1) for (let at = from, i = most - 1; at < to; at += step, i += most) ids[at] = ngrams[i];
  }

  private join(start: number, word: number, bits: number): number {
    const { recent } = this;
    const at = 3 * (Math.imul(Math.imul(start, 0x85ebca6b) ^ word, 0x9e3779b1) >>> (32 - bits));
    if (recent[at] !== start + 1 || recent[at + 1] !== word) {
      recent[at + 2] = this.vocabulary.internJoined(start, word, this.spaced);
      recent[at] = start + 1;
      recent[at + 1] = word;
    }
    return recent[at + 2];
  }
}
