import type { TermCounts } from '../analysis/analyzer.ts';

/** A long document is known by its heaviest terms. The rest add more noise than evidence. */
const MAX_TERMS = 40;
/** The weight that stands for 1. Weights are integers, so that a sum is exactly the same after a term is taken out. */
export const UNIT = 1024;
/** The first term counts twice, and the one at this index 1.5 times: a text starts with what it is about. */
const OPENING_TERMS = 8;

/** For boilerplate and negations. Above 0, so that texts that are all boilerplate still find each other. */
const WEAK_FACTOR = 0.25;
/** The analyzer's terms for negation, which say nothing of what a text is about. */
const NEGATIONS = new Set(['not', '않다', '못하다', '없다', '아니다']);

const heap = new Float64Array(MAX_TERMS);
const scratch = new Float64Array(1024);

/** A document's terms in order of first appearance, with the statistics of the moment at which it was counted. */
export interface CountedTerms extends Pick<TermCounts, 'terms' | 'counts'> {
  readonly dictionary: readonly string[];
  readonly df: ArrayLike<number>;
  readonly corpusSize: number;
  /** The indexes of the terms that stand only in boilerplate. */
  readonly boilerplate: readonly number[];
}

/** A vector of length `UNIT`, in parallel arrays. */
export interface DocumentVector {
  /** Indexes into the dictionary. */
  readonly terms: readonly number[];
  readonly weights: readonly number[];
  readonly df: readonly number[];
}

/** weight = (1 + ln count) × smooth idf × the factors for the opening and for weak terms. No setting changes it. */
export function vectorOf({ dictionary, terms, counts, df, corpusSize, boilerplate }: CountedTerms): DocumentVector {
  const all = terms.length <= scratch.length ? scratch : new Float64Array(terms.length);
  for (let i = 0; i < terms.length; i++) {
    const idf = Math.max(Math.log((1 + corpusSize) / (1 + df[i])), 0) + 1;
    const tf = counts[i] === 1 ? 1 : 1 + Math.log(counts[i]);
    all[i] = tf * idf * (1 + OPENING_TERMS / (OPENING_TERMS + i));
    if (dictionary[terms[i]].length <= 3 && NEGATIONS.has(dictionary[terms[i]])) all[i] *= WEAK_FACTOR;
  }
  for (const index of boilerplate) if (index < terms.length) all[index] *= WEAK_FACTOR;
  const size = Math.min(terms.length, MAX_TERMS);
  const least = size < terms.length ? nthHighest(all, terms.length, size) : 0;
  const vector = { terms: new Array<number>(size), weights: new Array<number>(size), df: new Array<number>(size) };
  let square = 0;
  for (let i = 0, kept = 0; kept < size; i++) {
    if (all[i] < least) continue;
    vector.terms[kept] = terms[i];
    vector.df[kept] = df[i];
    square += all[i] * all[i];
    all[kept++] = all[i];
  }
  const scale = UNIT / Math.sqrt(square);
  for (let i = 0; i < size; i++) vector.weights[i] = Math.ceil(all[i] * scale) | 0;
  return vector;
}

/** Among the first `length` values. A min-heap of the highest n takes a third of the time of a sort. */
function nthHighest(values: Float64Array, length: number, n: number): number {
  heap.fill(Number.NEGATIVE_INFINITY);
  for (let i = 0; i < length; i++) {
    const value = values[i];
    if (value <= heap[0]) continue;
    let at = 0;
    for (let child = 1; child < n; child = 2 * at + 1) {
      if (child + 1 < n && heap[child + 1] < heap[child]) child++;
      if (heap[child] >= value) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = value;
  }
  return heap[0];
}
