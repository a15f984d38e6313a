import type { Analysis, TokenSequence } from '../analysis/analyzer.ts';
import { tokenCount, writtenNgrams } from '../analysis/auto/written-text.ts';
import type { Vocabulary } from '../analysis/vocabulary.ts';
import { type CorpusTotals, emptyVector, type Vector, type Weighting } from '../weighting/weighting.ts';
import type { ExplainedKeyword, Keyword } from './keyword.ts';
import { KoreanSpecificities } from './padding/korean-specificity.ts';
import { PhraseRanker } from './phrase-ranker.ts';
import { ScoreQueue } from './score-queue.ts';

/** A longer document gets a ranker of its own, so that its memory is freed afterwards. */
const SHARED_TOKENS = 1 << 16;
/** Ranking never pauses, so all extractors share it. It is faster as the only one: see `PhraseRanker`. */
let sharedRanker: PhraseRanker | undefined;

/** Weights a document, and then ranks its keywords. Its documents are analysed with one vocabulary. */
export class KeywordExtractor {
  /** The vector of the latest document. */
  readonly vector: Vector = emptyVector();
  private readonly weighting: Weighting;
  private readonly vocabulary: Vocabulary;
  private readonly korean: KoreanSpecificities;
  private readonly queue = new ScoreQueue();

  constructor(weighting: Weighting, vocabulary: Vocabulary) {
    this.weighting = weighting;
    this.vocabulary = vocabulary;
    this.korean = new KoreanSpecificities(vocabulary);
  }

  /**
   * The best `top` keywords, highest first, with `df` by term id. With `auto` they are words and phrases; with the other
   * analyzers, the terms of highest weight. Of equal scores, the first in the text wins.
   */
  extract(analysis: Analysis, df: Float64Array, totals: CorpusTotals, top: number): Keyword[] {
    const vector = this.weighting.weigh(analysis, df, totals, this.vector);
    const { sequence } = analysis;
    if (!sequence?.hasWords) return this.termsAt(this.heaviest(top), sequence);
    return this.rankerFor(sequence).rank(analysis, sequence, vector, totals, top, this.korean);
  }

  /** What `extract` gives, with the numbers behind each score. */
  explain(analysis: Analysis, df: Float64Array, totals: CorpusTotals, top: number): ExplainedKeyword[] {
    const vector = this.weighting.weigh(analysis, df, totals, this.vector);
    const wordAt = (index: number): ExplainedKeyword['words'][number] => ({
      term: this.vocabulary.terms[vector.terms[index]],
      count: vector.counts[index],
      df: vector.df[index],
      weight: vector.weights[index],
    });
    const { sequence } = analysis;
    if (!sequence?.hasWords) {
      const indexes = this.heaviest(top);
      return this.termsAt(indexes, sequence).map((keyword, i) => {
        const word = wordAt(indexes[i]);
        return { ...keyword, count: word.count, words: [word], factors: { tfidf: keyword.score } };
      });
    }
    const ranker = this.rankerFor(sequence);
    return ranker.rank(analysis, sequence, vector, totals, top, this.korean).map((keyword, i) => {
      const { count, indexes, factors } = ranker.evidence(i, sequence, vector, totals);
      return { ...keyword, count, words: indexes.map(wordAt), factors };
    });
  }

  /** The indexes of the vector's highest weights. */
  private heaviest(top: number): number[] {
    const { queue, vector } = this;
    queue.clear();
    for (let i = 0; i < vector.size; i++) queue.add(i, vector.weights[i]);
    const indexes = new Array<number>(Math.min(top, vector.size));
    for (let i = 0; i < indexes.length; i++) indexes[i] = queue.take();
    return indexes;
  }

  private termsAt(indexes: readonly number[], sequence: TokenSequence | undefined): Keyword[] {
    const { vector, vocabulary } = this;
    const keywords = new Array<Keyword>(indexes.length);
    for (let i = 0; i < indexes.length; i++) {
      keywords[i] = { term: vocabulary.terms[vector.terms[indexes[i]]], score: vector.weights[indexes[i]] };
    }
    if (!sequence) return keywords;
    const ngrams = keywords.map(({ term }) => term);
    return writtenNgrams(sequence, vocabulary, ngrams).map((term, i) => ({ term, score: keywords[i].score }));
  }

  private rankerFor(sequence: TokenSequence): PhraseRanker {
    const room = Math.max(tokenCount(sequence), this.vector.size);
    if (room > SHARED_TOKENS) return new PhraseRanker(room);
    sharedRanker ??= new PhraseRanker(SHARED_TOKENS);
    return sharedRanker;
  }
}
