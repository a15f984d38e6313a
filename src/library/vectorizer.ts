import { randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import type { Analysis } from '../analysis/analyzer.ts';
import { BoundedAnalyzer } from '../analysis/bounded.ts';
import type { Vocabulary } from '../analysis/vocabulary.ts';
import type { KeywordsEvent } from '../events/index.ts';
import { type FillerWord, listFiller, listLines } from '../keywords/filler-list.ts';
import type { ExplainedKeyword, Keyword } from '../keywords/keyword.ts';
import { QueryLanguage } from '../query/language.ts';
import { MEASURES, type Measure, PairTable } from '../similarity/measures.ts';
import type { SharedTerm } from '../similarity/neighbor.ts';
import {
  COMPARE_METHODS,
  type CompareMethod,
  compareCounts,
  sumCounts,
  type TermComparison,
} from '../trends/compare.ts';
import { loadModel, type Model } from '../weighting/model.ts';
import { emptyVector, highestCount, type Vector } from '../weighting/weighting.ts';
import { checkChoice, checkCount, idOf, listOf, provenanceOf, type TextInput, textOf } from './arguments.ts';
import { Corpus } from './corpus.ts';
import { type CheckedOptions, checkOptions, type Statistics, type VectorizerOptions } from './options.ts';
import {
  checkSaved,
  optionsOf,
  plainStatistics,
  restoreCorpus,
  type SavedVectorizer,
  saveCorpus,
  type WordLists,
} from './saved-corpus.ts';
import { TermCountsList } from './term-counts-list.ts';
import { TextReader } from './text-reader.ts';

/** Parallel arrays, in the order in which the terms first appear, as in a keywords event. */
export type TermVector = KeywordsEvent['vector'];

/** `weight` is `tf` times `idf`, over `norm`. */
export interface WeightExplanation {
  readonly term: string;
  readonly weight: number;
  readonly count: number;
  /** The number of terms in the text. */
  readonly length: number;
  readonly tf: number;
  readonly df: number;
  readonly corpusSize: number;
  readonly idf: number;
  readonly norm: number;
}

export interface NearestDocument {
  /** For a document that had no id, its number among all that were fitted, from `'0'`. */
  readonly id: string;
  readonly score: number;
  readonly shared: readonly SharedTerm[];
}

export interface NearestOptions {
  readonly neighbors?: number;
  readonly minScore?: number;
  /** The most shared terms to list for each document. */
  readonly sharedTerms?: number;
}

/** TF-IDF in memory. Only `fit`, `partialFit`, `fitTransform` and `remove` change it. */
export class Vectorizer {
  readonly #model: Model;
  readonly #options: CheckedOptions;
  #corpus: Corpus;
  readonly #readers: BoundedAnalyzer<TextReader>;

  /** It is asynchronous because the `auto` analyzer loads its Korean model. */
  static async create(options: VectorizerOptions = {}): Promise<Vectorizer> {
    const checked = checkOptions(options);
    return new Vectorizer(await loadModel(checked), checked);
  }

  /** `lists` replace the saved word lists, for the documents that come from now on. */
  static async load(path: string | URL, lists: WordLists = {}): Promise<Vectorizer> {
    return Vectorizer.fromJSON(JSON.parse(await readFile(path, 'utf8')), lists);
  }

  static async fromJSON(json: unknown, lists: WordLists = {}): Promise<Vectorizer> {
    const saved = checkSaved(json);
    const vectorizer = await Vectorizer.create(optionsOf(saved, lists));
    restoreCorpus(vectorizer.#corpus, saved);
    return vectorizer;
  }

  private constructor(model: Model, options: CheckedOptions) {
    this.#model = model;
    this.#options = options;
    this.#corpus = new Corpus(model, options.keepDocuments ?? true);
    // Most n-grams of words come once, so a large vocabulary of them only slows lookups. But `auto` is slow to learn words again.
    const { analyzer, ngrams } = model.options;
    const maxTerms = ngrams[1] > 1 && analyzer !== 'auto' && analyzer !== 'char' ? 20_000 : 200_000;
    this.#readers = new BoundedAnalyzer(() => new TextReader(model, options.unseenTerms === 'drop'), maxTerms);
  }

  /** N, the background's documents included. */
  get corpusSize(): number {
    return this.#corpus.statistics.totals.corpusSize;
  }

  /** Forgets all but the background, and counts these documents. */
  fit(documents: Iterable<TextInput>): this {
    this.#refit(documents, () => {});
    return this;
  }

  /** Counts more documents. */
  partialFit(documents: Iterable<TextInput>): this {
    for (const document of listOf(documents))
      this.#corpus.add(textOf(document), idOf(document), provenanceOf(document));
    return this;
  }

  /** As `fit`, then `transform` of each, but each text is analysed once. */
  fitTransform(documents: Iterable<TextInput>): TermVector[] {
    const counted = new TermCountsList();
    const { statistics } = this.#refit(documents, (analysis) => counted.push(analysis));
    const vector = emptyVector();
    return Array.from(counted, (document) => plainVector(statistics.weigh(document, vector), statistics.vocabulary));
  }

  /** Takes back the counts of the document with this id. Returns whether there was one. */
  remove(id: string | number): boolean {
    this.#needDocuments('remove');
    return this.#corpus.remove(String(id));
  }

  transform(input: TextInput): TermVector {
    const { statistics } = this.#corpus;
    const reader = this.#readers.current();
    const analysis = reader.read(textOf(input), statistics);
    const vector = this.#model.weighting.weigh(analysis, reader.df, statistics.totals, reader.extractor.vector);
    return plainVector(vector, reader.analyzer.vocabulary);
  }

  keywords(input: TextInput, top: number = this.#model.options.top): Keyword[] {
    checkCount('top', top);
    const [{ extractor, df }, analysis] = this.#readOwnWords(input);
    return extractor.extract(analysis, df, this.#corpus.statistics.totals, top);
  }

  /** The keywords, each with the words and factors behind its score. */
  explainKeywords(input: TextInput, top: number = this.#model.options.top): ExplainedKeyword[] {
    checkCount('top', top);
    const [{ extractor, df }, analysis] = this.#readOwnWords(input);
    return extractor.explain(analysis, df, this.#corpus.statistics.totals, top);
  }

  /** The numbers behind each weight of a text, the highest first. */
  explain(input: TextInput): WeightExplanation[] {
    const { weighting } = this.#model;
    const { totals } = this.#corpus.statistics;
    const [reader, analysis] = this.#read([input]);
    const vector = weighting.weighUnscaled(analysis, reader.df, totals);
    const norm = weighting.norm(vector);
    const highest = highestCount(analysis);
    const { length } = analysis;
    const { terms, counts, df, weights } = plainVector(vector, reader.analyzer.vocabulary);
    const rows = terms.map((term, i) => {
      const [tf, idf] = [weighting.tf(counts[i], length, highest, totals), weighting.idf(df[i], totals)];
      return {
        term,
        weight: weights[i] / norm,
        count: counts[i],
        length,
        tf,
        df: df[i],
        corpusSize: totals.corpusSize,
        idf,
        norm,
      };
    });
    return rows.sort((a, b) => b.weight - a.weight);
  }

  /** The fitted documents with the highest cosine, exactly. A document with an id is not its own neighbour. */
  nearest(input: TextInput, { neighbors = 10, minScore = 0, sharedTerms = 5 }: NearestOptions = {}): NearestDocument[] {
    this.#needDocuments('nearest');
    checkCount('neighbors', neighbors);
    const [reader, analysis] = this.#read([input]);
    const df = Float64Array.from(analysis.terms, (term) => reader.df[term]);
    const own = this.#corpus.documents.byKey.get(idOf(input) ?? -1);
    const options = { neighbors: neighbors + Number(own !== undefined), minScore, sharedTerms };
    return this.#corpus
      .index()
      .search(reader.analyzer.vocabulary.terms, analysis, options, df)
      .filter(({ document }) => document !== own)
      .slice(0, neighbors)
      .map(({ document, score, shared }) => ({ id: document.id, score, shared }));
  }

  /** Cosine or Jaccard similarity, or Euclidean distance. */
  measure(a: TextInput, b: TextInput, measure: Measure = 'cosine'): number {
    checkChoice('measure', measure, MEASURES);
    const [{ df }, ...analyses] = this.#read([a, b]);
    const vectors = analyses.map((analysis) =>
      this.#model.weighting.weigh(analysis, df, this.#corpus.statistics.totals),
    );
    return new PairTable(vectors, measure).row(0)[1];
  }

  /** Terms from the most typical of `a` to the most typical of `b`. Before any fit, the two sides are the corpus. */
  compare(
    a: TextInput | readonly TextInput[],
    b: TextInput | readonly TextInput[],
    method: CompareMethod = 'log-odds',
  ): TermComparison[] {
    checkChoice('method', method, COMPARE_METHODS);
    const { statistics } = this.#corpus;
    const reader = this.#readers.current();
    const [countsA, countsB] = [a, b].map((side) =>
      sumCounts(
        [side].flat().map((input) => reader.read(textOf(input), statistics)),
        reader.analyzer.vocabulary.terms,
      ),
    );
    const df = (term: string): number => reader.orUnseen(statistics.frequencyOf(term));
    const corpus = this.corpusSize > 0 ? { totals: statistics.totals, df } : undefined;
    return compareCounts(countsA, countsB, { method, weighting: this.#model.weighting, corpus });
  }

  /** A test of texts, or of keywords events from a stream with the same analyzer, against a `--match` query. */
  matcher(query: string): (subject: TextInput | KeywordsEvent) => boolean {
    const language = new QueryLanguage(this.#model.newAnalyzer);
    const compiled = language.compile(query);
    return (subject) => {
      const { id = '', vector, title, group, author } = subject as Partial<KeywordsEvent> & { author?: string };
      if (vector) return compiled.guess(language.subjectOf({ id, terms: vector.terms, groups: [group] }));
      const text = textOf(subject).slice(title ? title.length + 1 : 0);
      return compiled.guess(
        language.textSubject({ title, text, group: group?.toString(), author: author?.toString() }),
      );
    };
  }

  /** The words that are too common in this corpus to be keywords, then the lines of its boilerplate; each commonest first. */
  filler(): FillerWord[] {
    const { statistics, analyzer, lines } = this.#corpus;
    return [...listFiller(statistics.toBackground(analyzer.fingerprint)), ...listLines(lines.list(), this.corpusSize)];
  }

  /** The counts, for the `background` of another vectorizer or of a stream. */
  statistics(): Statistics {
    return plainStatistics(this.#corpus.statistics.toBackground(this.#corpus.analyzer.fingerprint));
  }

  toJSON(): SavedVectorizer {
    return saveCorpus(this.#corpus, this.#options);
  }

  /** The file is replaced whole, or not at all. */
  async save(path: string): Promise<void> {
    const draft = `${path}.${randomUUID()}`;
    try {
      await writeFile(draft, JSON.stringify(this), { flush: true });
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
  }

  /** A bad document leaves the earlier fit as it was. */
  #refit(documents: Iterable<TextInput>, each: (analysis: Analysis) => void): Corpus {
    const corpus = new Corpus(this.#model, this.#options.keepDocuments ?? true);
    for (const document of listOf(documents))
      each(corpus.add(textOf(document), idOf(document), provenanceOf(document)));
    this.#corpus = corpus;
    return corpus;
  }

  /** Term ids are those of the reader that is returned. */
  #read(inputs: readonly TextInput[]): [TextReader, ...Analysis[]] {
    const reader = this.#readers.current();
    return [reader, ...inputs.map((input) => reader.read(textOf(input), this.#corpus.statistics))];
  }

  /** As `#read`, without the boilerplate of the text's source. */
  #readOwnWords(input: TextInput): [TextReader, Analysis] {
    const [reader, analysis] = this.#read([input]);
    return [reader, this.#corpus.boilerplate.strip(analysis, reader.analyzer.vocabulary, provenanceOf(input))];
  }

  #needDocuments(method: string): void {
    if (this.#options.keepDocuments === false) throw new Error(`${method} cannot work with keepDocuments: false.`);
  }
}

function plainVector({ size, terms, counts, df, weights }: Vector, vocabulary: Vocabulary): TermVector {
  const plain: TermVector = {
    terms: new Array(size),
    counts: new Array(size),
    df: new Array(size),
    weights: new Array(size),
  };
  for (let i = 0; i < size; i++) {
    plain.terms[i] = vocabulary.terms[terms[i]];
    plain.counts[i] = counts[i];
    plain.df[i] = df[i];
    plain.weights[i] = weights[i];
  }
  return plain;
}
