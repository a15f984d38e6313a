import type { Analyzer } from '../../analysis/analyzer.ts';
import { OrderWriter } from '../../analysis/auto/positions/word-order.ts';
import { withRoom } from '../../analysis/vocabulary.ts';
import { KeywordsEventEncoder } from '../../events/keywords-encoder.ts';
import { KeywordExtractor } from '../../keywords/extractor.ts';
import { ChunkWriter } from '../../storage/chunk-writer.ts';
import type { Model } from '../../weighting/model.ts';

/** An analyzer, with everything that is indexed by its term ids. The partitions of a worker share it. */
export class Workspace {
  readonly analyzer: Analyzer;
  extractor: KeywordExtractor;
  events: KeywordsEventEncoder;
  readonly chunks: ChunkWriter;
  readonly orders = new OrderWriter();
  private df = new Float64Array(0);
  private slots = new Int32Array(0);

  constructor(private readonly model: Model) {
    this.analyzer = model.newAnalyzer();
    this.extractor = new KeywordExtractor(model.weighting, this.analyzer.vocabulary);
    this.events = new KeywordsEventEncoder(this.analyzer.vocabulary);
    this.chunks = new ChunkWriter(this.analyzer.vocabulary, this.analyzer.fingerprint);
  }

  /** After a failure in the middle of an event, which leaves both half-way through it. */
  renewWriters(): void {
    this.extractor = new KeywordExtractor(this.model.weighting, this.analyzer.vocabulary);
    this.events = new KeywordsEventEncoder(this.analyzer.vocabulary);
  }

  intern(terms: readonly string[]): Int32Array {
    return Int32Array.from(terms, (term) => this.analyzer.vocabulary.intern(term));
  }

  /** Lends `use` an array of zeros by term id, in which it may set the df of the terms in `lists`. */
  withFrequencies<T>(lists: readonly ArrayLike<number>[], use: (df: Float64Array) => T): T {
    this.df = withRoom(this.df, this.analyzer.vocabulary.size);
    try {
      return use(this.df);
    } finally {
      for (const terms of lists) for (let i = 0; i < terms.length; i++) this.df[terms[i]] = 0;
    }
  }

  /** The distinct terms of some lists, and for each the sum of the signs of the lists that hold it. */
  sumSigns(lists: readonly { readonly sign: number; readonly terms: Int32Array }[]): { ids: number[]; sums: number[] } {
    this.slots = withRoom(this.slots, this.analyzer.vocabulary.size);
    const { slots } = this;
    const ids: number[] = [];
    const sums: number[] = [];
    for (const { sign, terms } of lists) {
      for (let i = 0; i < terms.length; i++) {
        const slot = slots[terms[i]];
        // A slot that an earlier call left behind points to another term, or to none.
        if (slot < ids.length && ids[slot] === terms[i]) {
          sums[slot] += sign;
        } else {
          slots[terms[i]] = ids.push(terms[i]) - 1;
          sums.push(sign);
        }
      }
    }
    return { ids, sums };
  }
}
