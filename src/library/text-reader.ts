import type { Analysis, Analyzer } from '../analysis/analyzer.ts';
import { withRoom } from '../analysis/vocabulary.ts';
import { KeywordExtractor } from '../keywords/extractor.ts';
import type { CorpusStatistics } from '../weighting/corpus-statistics.ts';
import type { Model } from '../weighting/model.ts';
import { EXCLUDED } from '../weighting/weighting.ts';

/** Analyses texts that are not counted. It has its own vocabulary, so the corpus's does not grow. */
export class TextReader {
  readonly analyzer: Analyzer;
  readonly extractor: KeywordExtractor;
  /** By term id, the df to weight the latest texts with. */
  df = new Float64Array(1 << 10);
  private readonly dropsUnseen: boolean;
  /** By term id, the term's id in `linked` plus one, or 0. */
  private links = new Int32Array(1 << 10);
  private linked: CorpusStatistics | undefined;

  constructor(model: Model, dropsUnseen: boolean) {
    this.dropsUnseen = dropsUnseen || model.options.maxFeatures !== undefined;
    this.analyzer = model.newAnalyzer();
    this.extractor = new KeywordExtractor(model.weighting, this.analyzer.vocabulary);
  }

  read(text: string, statistics: CorpusStatistics): Analysis {
    if (statistics !== this.linked) this.links.fill(0);
    this.linked = statistics;
    const analysis = this.analyzer.analyze(text);
    const { vocabulary } = this.analyzer;
    if (vocabulary.size > this.df.length) {
      this.df = withRoom(this.df, vocabulary.size);
      this.links = withRoom(this.links, vocabulary.size);
    }
    const { df, links } = this;
    const { terms } = analysis;
    const known = statistics.frequencies();
    statistics.vocabulary.link(vocabulary, terms, links);
    for (let i = 0; i < terms.length; i++) {
      const term = terms[i];
      df[term] = this.orUnseen(links[term] > 0 ? known[links[term] - 1] : 0);
    }
    return analysis;
  }

  orUnseen(df: number): number {
    return df === 0 && this.dropsUnseen ? EXCLUDED : df;
  }
}
