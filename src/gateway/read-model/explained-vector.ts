import type { TermCounts } from '../../analysis/analyzer.ts';
import { type CorpusTotals, highestCount, type Weighting } from '../../weighting/weighting.ts';
import type { TextAnalysis } from '../routes/schemas.ts';

export type ExplainedVector = Pick<TextAnalysis, 'corpusSize' | 'vector' | 'weighting'>;

/** For a dictionary that holds just this document's terms. */
export function bagOf(counts: Int32Array): TermCounts {
  return { terms: counts.map((_, i) => i), counts, length: counts.reduce((sum, count) => sum + count, 0) };
}

/** A text's vector, with every number that a reader needs to work out its weights. The arrays are parallel. */
export function explainVector(
  weighting: Weighting,
  text: { terms: readonly string[]; counts: Int32Array; df: Float64Array },
  totals: CorpusTotals,
): ExplainedVector {
  const bag = bagOf(text.counts);
  const unscaled = weighting.weighUnscaled(bag, text.df, totals);
  const divisor = weighting.norm(unscaled);
  const [terms, counts, df, weights] = [unscaled.terms, unscaled.counts, unscaled.df, unscaled.weights].map((all) =>
    Array.from(all.subarray(0, unscaled.size)),
  );
  const { tf, idf, logBase, norm } = weighting.options;
  const highest = highestCount(bag);
  return {
    corpusSize: totals.corpusSize,
    vector: { terms: terms.map((i) => text.terms[i]), counts, df, weights: weights.map((weight) => weight / divisor) },
    weighting: {
      formulas: { tf, idf, logBase, norm },
      tf: counts.map((count) => weighting.tf(count, bag.length, highest, totals)),
      idf: terms.map((i) => weighting.idf(text.df[i], totals)),
      norm: divisor,
      length: bag.length,
      highestCount: highest,
      meanLength: totals.tokenCount > 0 ? totals.tokenCount / totals.corpusSize : bag.length,
    },
  };
}
