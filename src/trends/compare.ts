import type { TermCounts } from '../analysis/analyzer.ts';
import { DEFAULT_MODEL_OPTIONS } from '../weighting/model.ts';
import { type CorpusTotals, highestCount, Weighting } from '../weighting/weighting.ts';
import { gSquared, logOddsRatio, weightedLogOdds } from './log-odds.ts';
import { finish, forEachInSteps, type Steps, sortInSteps } from './steps.ts';

export const COMPARE_METHODS = ['log-odds', 'weighted-log-odds', 'tfidf-ratio'] as const;
export type CompareMethod = (typeof COMPARE_METHODS)[number];

/** One term of a comparison, with the counts behind its score. */
export interface TermComparison {
  readonly term: string;
  /** Positive means typical of A. */
  readonly score: number;
  readonly countA: number;
  readonly totalA: number;
  readonly countB: number;
  readonly totalB: number;
  /** With `log-odds`: how sure the difference is. */
  readonly g2?: number;
  /** With `weighted-log-odds`: the log odds ratio whose z-score is `score`. */
  readonly delta?: number;
  /** With `tfidf-ratio`. */
  readonly weightA?: number;
  readonly weightB?: number;
}

export interface CompareOptions {
  readonly method: CompareMethod;
  /** Its formulas serve `tfidf-ratio`, and its limits on df choose the terms under every method. */
  readonly weighting?: Weighting;
  /** The corpus behind df. Without it, the two sides are a corpus of two documents. */
  readonly corpus?: { readonly totals: CorpusTotals; df(term: string): number };
}

type Counts = ReadonlyMap<string, number>;

/** The counts of some documents as one side. Their term ids are indexes in `dictionary`. */
export function sumCounts(documents: readonly TermCounts[], dictionary: readonly string[]): Map<string, number> {
  const sums = new Float64Array(dictionary.length);
  const seen: number[] = [];
  for (const { terms, counts } of documents) {
    for (let i = 0; i < terms.length; i++) {
      if (sums[terms[i]] === 0) seen.push(terms[i]);
      sums[terms[i]] += counts[i];
    }
  }
  return new Map(seen.map((term) => [dictionary[term], sums[term]]));
}

/** Every term of either side, the most typical of A first and the most typical of B last. */
export function compareCounts(a: Counts, b: Counts, options: CompareOptions): TermComparison[] {
  return finish(compareInSteps(a, b, options));
}

export function* compareInSteps(a: Counts, b: Counts, options: CompareOptions): Steps<TermComparison[]> {
  const { method, weighting = new Weighting(DEFAULT_MODEL_OPTIONS) } = options;
  const totalA = sum(a);
  const totalB = sum(b);
  const corpus = options.corpus ?? {
    totals: { corpusSize: 2, tokenCount: totalA + totalB, dfFloor: 0 },
    df: (term: string): number => Number(a.has(term)) + Number(b.has(term)),
  };
  const keeps = (term: string): boolean => weighting.keeps(corpus.df(term), corpus.totals);
  const terms: string[] = [];
  yield* forEachInSteps(a.keys(), (term) => keeps(term) && terms.push(term));
  yield* forEachInSteps(b.keys(), (term) => !a.has(term) && keeps(term) && terms.push(term));
  const weigh = (counts: Counts, total: number): Steps<Side> => weighSide(terms, counts, total, weighting, corpus);
  const sides = method === 'tfidf-ratio' ? [yield* weigh(a, totalA), yield* weigh(b, totalB)] : undefined;
  const rowOf = (term: string, i: number): TermComparison => {
    const countA = a.get(term) ?? 0;
    const countB = b.get(term) ?? 0;
    if (sides) {
      const score = Math.log(sides[0].share(countA) / sides[1].share(countB));
      return {
        term,
        score,
        countA,
        totalA,
        countB,
        totalB,
        weightA: sides[0].weights[i],
        weightB: sides[1].weights[i],
      };
    }
    if (method === 'weighted-log-odds') {
      const { z, delta } = weightedLogOdds(countA, totalA, countB, totalB);
      return { term, score: z, countA, totalA, countB, totalB, delta };
    }
    const score = logOddsRatio(countA, totalA, countB, totalB);
    return { term, score, countA, totalA, countB, totalB, g2: gSquared(countA, totalA, countB, totalB) };
  };
  const rows: TermComparison[] = [];
  yield* forEachInSteps(terms, (term, i) => rows.push(rowOf(term, i)));
  return yield* sortInSteps(rows, (x, y) => y.score - x.score || (x.term < y.term ? -1 : 1));
}

interface Side {
  /** By index in the list of terms. */
  readonly weights: Float64Array;
  /** A term's weight without its idf, which cancels in a ratio. An absent term gets half that of one occurrence. */
  share(count: number): number;
}

function* weighSide(
  terms: readonly string[],
  counts: Counts,
  length: number,
  weighting: Weighting,
  { totals, df }: NonNullable<CompareOptions['corpus']>,
): Steps<Side> {
  const [allCounts, allDf] = [new Int32Array(terms.length), new Float64Array(terms.length)];
  const held: number[] = [];
  yield* forEachInSteps(terms, (term, i) => {
    allCounts[i] = counts.get(term) ?? 0;
    allDf[i] = df(term);
    if (allCounts[i] > 0) held.push(i);
  });
  const present = new Int32Array(held);
  const document = { terms: present, counts: present.map((i) => allCounts[i]), length };
  const vector = weighting.weighUnscaled(document, allDf, totals);
  const norm = weighting.norm(vector);
  const weights = new Float64Array(terms.length);
  for (let i = 0; i < vector.size; i++) weights[vector.terms[i]] = vector.weights[i] / norm;
  const highest = Math.max(highestCount(document), 1);
  const tf = (count: number): number => weighting.tf(count, Math.max(length, 1), highest, totals);
  return { weights, share: (count) => (count > 0 ? tf(count) : tf(1) / 2) / norm };
}

function sum(counts: Counts): number {
  let total = 0;
  for (const count of counts.values()) total += count;
  return total;
}
