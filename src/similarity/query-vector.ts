import type { TermCounts } from '../analysis/analyzer.ts';
import { withRoom } from '../analysis/vocabulary.ts';
import { type CorpusTotals, highestCount, type Weighting } from '../weighting/weighting.ts';
import { type ForwardIndex, HEADER, LENGTH, MAX_COUNT } from './forward-index.ts';
import type { SharedTerm } from './neighbor.ts';
import { prefetch } from './prefetch.ts';
import type { TermTable } from './term-table.ts';

/** Scores are rounded to twelve decimals, so that the order of a sum decides no tie and no threshold. */
const PRECISION = 1e12;
const NO_TOTALS: CorpusTotals = { corpusSize: 0, tokenCount: 0, dfFloor: 0 };

/** The document whose neighbours are sought, and its exact cosine with any vector under the current statistics. */
export class QueryVector {
  /** How many terms can add to a score: they have a weight, and some vector has them. */
  size = 0;
  /** By query index, which starts at 1. Every other term has query index 0 and weight 0. */
  rows = new Int32Array(256);
  weights = new Float64Array(256);
  idfs = new Float64Array(256);
  /** The square of the norm. */
  square = 0;
  private totals = NO_TOTALS;
  private readonly weighting: Weighting;
  private readonly table: TermTable;
  private readonly forward: ForwardIndex;

  constructor(weighting: Weighting, table: TermTable, forward: ForwardIndex) {
    this.weighting = weighting;
    this.table = table;
    this.forward = forward;
  }

  /** `outsideDf[i]` is the df of term i, used if no vector has that term. Call `unload` before the table changes. */
  load(given: Int32Array, document: TermCounts, totals: CorpusTotals, outsideDf?: ArrayLike<number>): void {
    const { counts, length } = document;
    if (counts.length >= this.rows.length) this.grow(counts.length + 1);
    this.totals = totals;
    const { rows, weights, idfs, weighting } = this;
    const { df, uses, queryIndexes } = this.table;
    const raw = weighting.options.tf === 'raw';
    const maxCount = raw ? 0 : highestCount(document);
    let size = 0;
    let square = 0;
    prefetch(uses, given, 0, counts.length);
    for (let i = 0; i < counts.length; i++) {
      const row = given[i];
      const isUsed = uses[row] > 0;
      const idf = this.idfAt(outsideDf && !isUsed ? outsideDf[i] : df[row >> 1]);
      const weight = (raw ? counts[i] : weighting.tf(counts[i], length, maxCount, totals)) * idf;
      square += weight * weight;
      if (!isUsed || weight === 0) continue;
      queryIndexes[row] = ++size;
      rows[size] = row;
      weights[size] = weight;
      idfs[size] = idf;
    }
    this.size = size;
    this.square = square;
  }

  unload(): void {
    const { rows, size } = this;
    const { queryIndexes } = this.table;
    for (let index = 1; index <= size; index++) queryIndexes[rows[index]] = 0;
  }

  cosine(slot: number): number {
    const { weights, weighting, totals } = this;
    const { data, starts } = this.forward;
    const { df, queryIndexes } = this.table;
    const start = starts[slot];
    const end = starts[slot + 1];
    const raw = weighting.options.tf === 'raw';
    let product = 0;
    let square = 0;
    prefetch(queryIndexes, data, start + HEADER, end, 2);
    for (let at = start + HEADER; at < end; at += 2) {
      const row = data[at];
      const count = data[at + 1];
      const tf = raw ? count : weighting.tf(count, data[start + LENGTH], data[start + MAX_COUNT], totals);
      const weight = tf * this.idfAt(df[row >> 1]);
      product += weight * weights[queryIndexes[row]];
      square += weight * weight;
    }
    if (product === 0) return 0;
    return Math.min(Math.round((product / Math.sqrt(square * this.square)) * PRECISION) / PRECISION, 1);
  }

  /** The terms that make up `score`, the result of `cosine`, largest first. */
  shared(slot: number, score: number, most: number): SharedTerm[] {
    const { weights, idfs, weighting, totals, table } = this;
    const { data, starts } = this.forward;
    const { queryIndexes } = table;
    const start = starts[slot];
    const shared: { term: string; contribution: number }[] = [];
    let sum = 0;
    for (let at = start + HEADER, end = starts[slot + 1]; at < end; at += 2) {
      const index = queryIndexes[data[at]];
      if (index === 0) continue;
      const tf = weighting.tf(data[at + 1], data[start + LENGTH], data[start + MAX_COUNT], totals);
      const contribution = tf * idfs[index] * weights[index];
      shared.push({ term: table.nameOf(data[at]), contribution });
      sum += contribution;
    }
    sortLargestFirst(shared);
    if (shared.length > most) shared.length = most;
    for (let i = 0; i < shared.length; i++) shared[i].contribution *= score / sum;
    return shared;
  }

  /** The tf of the cell at `start + at`, in the vector that begins at `start`. */
  tfAt(data: Int32Array, start: number, at: number): number {
    return this.weighting.tf(data[start + at + 1], data[start + LENGTH], data[start + MAX_COUNT], this.totals);
  }

  idfAt(df: number): number {
    return this.weighting.keeps(df, this.totals) ? this.weighting.idf(df, this.totals) : 0;
  }

  private grow(length: number): void {
    this.rows = withRoom(this.rows, length);
    this.weights = withRoom(this.weights, length);
    this.idfs = withRoom(this.idfs, length);
  }
}

/** Stable. On the few dozen terms of an ordinary pair, insertion is several times faster than `sort`. */
function sortLargestFirst(shared: SharedTerm[]): void {
  if (shared.length > 100) {
    shared.sort((a, b) => b.contribution - a.contribution);
    return;
  }
  for (let i = 1; i < shared.length; i++) {
    const item = shared[i];
    let at = i;
    for (; at > 0 && shared[at - 1].contribution < item.contribution; at--) shared[at] = shared[at - 1];
    shared[at] = item;
  }
}
