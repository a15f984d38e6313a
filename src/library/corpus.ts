import type { Analysis, Analyzer, TermCounts } from '../analysis/analyzer.ts';
import { Latest } from '../input/latest.ts';
import { Boilerplate, type Provenance } from '../keywords/boilerplate/boilerplate.ts';
import { RepeatedLines } from '../keywords/boilerplate/repeated-lines.ts';
import type { Identified } from '../similarity/neighbor.ts';
import { SimilarityIndex } from '../similarity/similarity-index.ts';
import { CorpusStatistics } from '../weighting/corpus-statistics.ts';
import type { Model } from '../weighting/model.ts';
import { TermCountsList } from './term-counts-list.ts';

export interface HeldDocument extends Identified, TermCounts {}

export function heldDocument(key: string | number, { terms, counts, length }: TermCounts): HeldDocument {
  return { id: String(key), revisable: typeof key === 'string', terms, counts, length };
}

/** What a vectorizer has learned: the counts, each document's terms, and an index of them once one is asked for. */
export class Corpus {
  readonly analyzer: Analyzer;
  readonly statistics: CorpusStatistics;
  boilerplate = new Boilerplate();
  lines: RepeatedLines;
  private readonly model: Model;
  private readonly keepDocuments: boolean;
  private readonly held = new Latest<HeldDocument>();
  /** The latest documents without an id. They join `held` only when it is asked for. */
  private unnamed = new TermCountsList();
  private built: SimilarityIndex<HeldDocument> | undefined;

  constructor(model: Model, keepDocuments: boolean) {
    this.model = model;
    this.keepDocuments = keepDocuments;
    this.analyzer = model.newAnalyzer();
    this.statistics = new CorpusStatistics(model, this.analyzer.vocabulary);
    this.lines = new RepeatedLines(this.boilerplate, this.analyzer.vocabulary);
  }

  get documents(): Latest<HeldDocument> {
    const { held, unnamed } = this;
    if (unnamed.size === 0) return held;
    for (const document of unnamed) held.put(undefined, heldDocument(held.added, document));
    this.unnamed = new TermCountsList();
    return held;
  }

  add(text: string, id: string | undefined, from: Provenance): Analysis {
    const analysis = this.analyzer.analyze(text);
    if (id === undefined || !this.remove(id)) this.boilerplate.learn(analysis, this.analyzer.vocabulary, from);
    this.lines.add(this.keepDocuments ? id : undefined, text, analysis, from);
    this.statistics.count(analysis);
    if (!this.keepDocuments) return analysis;
    if (id === undefined && !this.built) {
      this.unnamed.push(analysis);
      return analysis;
    }
    const document = heldDocument(id ?? this.documents.added, analysis);
    this.documents.put(id, document);
    if (this.updateIndex(document)) this.built?.add(this.analyzer.vocabulary.terms, document, document);
    return analysis;
  }

  remove(id: string): boolean {
    const document = this.documents.delete(id);
    if (!document) return false;
    this.statistics.count(document, -1);
    this.lines.remove(id);
    if (this.updateIndex(document)) this.built?.remove(id);
    return true;
  }

  index(): SimilarityIndex<HeldDocument> {
    if (this.built) return this.built;
    const { terms } = this.analyzer.vocabulary;
    const index = new SimilarityIndex<HeldDocument>(this.model.weighting, { window: Number.POSITIVE_INFINITY });
    this.built = index;
    for (const document of this.documents.byKey.values()) {
      this.setFrequencies(index, document);
      index.add(terms, document, document);
    }
    return index;
  }

  /** Passes a change of counts on to the index, and says whether there is one. With `maxFeatures` the index is dropped,
   * since any term may have entered or left the vocabulary. */
  private updateIndex(changed: TermCounts): boolean {
    if (this.model.options.maxFeatures) this.built = undefined;
    if (this.built) this.setFrequencies(this.built, changed);
    return this.built !== undefined;
  }

  private setFrequencies(index: SimilarityIndex<HeldDocument>, { terms }: TermCounts): void {
    const all = this.statistics.frequencies();
    const df = new Float64Array(terms.length);
    for (let i = 0; i < terms.length; i++) df[i] = all[terms[i]];
    index.totals = this.statistics.totals;
    index.setFrequencies(this.analyzer.vocabulary.terms, terms, df);
  }
}
