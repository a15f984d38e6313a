import type { Analyzer } from '../../analysis/analyzer.ts';
import { BoundedAnalyzer } from '../../analysis/bounded.ts';
import { signatureOf } from '../../copies/signature.ts';
import { type Document, fullText } from '../../input/document.ts';
import { excerpt } from '../../input/records/limits.ts';
import type { Provenance } from '../../keywords/boilerplate/boilerplate.ts';
import { KeywordExtractor } from '../../keywords/extractor.ts';
import type { Keyword } from '../../keywords/keyword.ts';
import { startOf } from '../../output/text-start.ts';
import { type TermsOf, termReader } from '../../query/token-reader.ts';
import type { SearchOptions } from '../../similarity/neighbor.ts';
import type { Neighborhood } from '../../stages/similarity/ordered-index.ts';
import { BoilerplateFollower } from '../../stages/vectorize/stored-boilerplate.ts';
import { readCounts } from '../../storage/counts.ts';
import type { Store } from '../../storage/store.ts';
import type { Model } from '../../weighting/model.ts';
import type { CorpusTotals } from '../../weighting/weighting.ts';
import type { DocumentDetail, DocumentSummary, TermDetail, TextAnalysis } from '../routes/schemas.ts';
import type { DocumentTexts } from './document-texts.ts';
import { bagOf, explainVector } from './explained-vector.ts';
import { markKeywords } from './keyword-marks.ts';
import { NotFoundError } from './not-found.ts';
import type { RecentDocument, RecentWindow } from './recent-window.ts';

const SHOWN_TEXT_LENGTH = 200_000;
const REANALYZED_LENGTH = 30_000;

type Keywords = TextAnalysis['keywords'];

/** With all of the text's terms, their counts and their df, in parallel. */
interface WeighedText {
  readonly keywords: Keywords;
  readonly terms: string[];
  readonly counts: Int32Array;
  readonly df: Float64Array;
  readonly totals: CorpusTotals;
}

function keywordsOf({ keywords }: RecentDocument): Keyword[] {
  return JSON.parse(keywords);
}

/** What the reader of a term knows about how it was counted. Without either, it may be one of the analyzer's terms. */
export interface TermReading {
  /** The analyzer's terms. */
  readonly counted?: readonly string[];
  /** The id of a document that has it as a keyword. */
  readonly document?: string;
}

/** Answers questions about recent documents, terms and texts. It counts nothing. */
export class Explorer {
  private readonly store: Store;
  private readonly model: Model;
  private readonly window: RecentWindow;
  private readonly texts: DocumentTexts;
  private readonly search: SearchOptions;
  private readonly listedShared: number;
  private readonly termsOf: TermsOf;
  private readonly boilerplate: BoilerplateFollower;
  private readonly reader: BoundedAnalyzer<{ analyzer: Analyzer; extractor: KeywordExtractor }>;

  constructor(store: Store, model: Model, window: RecentWindow, texts: DocumentTexts, search: SearchOptions) {
    this.store = store;
    this.model = model;
    this.window = window;
    this.texts = texts;
    this.search = { ...search, sharedTerms: Number.POSITIVE_INFINITY };
    this.listedShared = search.sharedTerms ?? 0;
    this.boilerplate = new BoilerplateFollower(store);
    this.termsOf = termReader(model.newAnalyzer);
    this.reader = new BoundedAnalyzer(() => {
      const analyzer = model.newAnalyzer();
      return { analyzer, extractor: new KeywordExtractor(model.weighting, analyzer.vocabulary) };
    });
  }

  /** The latest documents that have all of some terms. */
  async recent(limit: number, terms: readonly string[]): Promise<DocumentSummary[]> {
    const [index, isDeleted] = await Promise.all([this.window.loaded(), this.window.deletedTest()]);
    const found = index.recent(limit, (_, held) => terms.every((term) => held.has(term)));
    return this.summaries(found.filter((document) => !isDeleted(document)));
  }

  async summaries(found: readonly RecentDocument[]): Promise<DocumentSummary[]> {
    const heads = await this.texts.heads(found);
    return heads.map((head, i) => ({ ...head, keywords: JSON.parse(found[i].keywords) }));
  }

  async find(id: string, field = 'id'): Promise<{ document: RecentDocument; counts: Map<string, number> }> {
    const isDeleted = await this.window.deletedTest();
    const isLive = (document: RecentDocument | undefined): document is RecentDocument =>
      document !== undefined && !isDeleted(document);
    let index = await this.window.loaded();
    if (!isLive(index.get(id))) index = await this.window.current();
    const [document, counts] = [index.get(id), index.countsOf(id)];
    if (isLive(document) && counts) return { document, counts };
    const message = `None of the ${index.size} recent documents has the id ${excerpt(id)}.`;
    throw new NotFoundError(message, field);
  }

  /** Its keywords are those of its event. Its vector and neighbours follow the current statistics. */
  async document(id: string): Promise<DocumentDetail> {
    const { document, counts: held } = await this.find(id);
    const index = await this.window.loaded();
    const named = document.original && index.get(document.original.id);
    // An original that was deleted or edited since is not shown.
    const original = named?.sequence === document.original?.sequence ? named : undefined;
    const found = { neighbors: index.neighborsOf(id, this.search) ?? [], original };
    const dictionary = [...held.keys()];
    const [{ df, totals }, content] = await Promise.all([
      readCounts(this.store, dictionary),
      this.texts.read(document),
    ]);
    const counts = Int32Array.from(held.values());
    const explained = explainVector(this.model.weighting, { terms: dictionary, counts, df }, totals);
    const { vector } = explained;
    const wordOf = (term: string): Keywords[number]['words'] => {
      const i = vector.terms.indexOf(term);
      return i < 0 ? [] : [{ term, count: vector.counts[i], df: vector.df[i], weight: vector.weights[i] }];
    };
    const termsOf = await this.keywordReader(content, held);
    const keywords = keywordsOf(document).map(({ term, score }) => ({
      term,
      score,
      words: termsOf(term).flatMap(wordOf),
    }));
    return {
      id,
      title: content?.title ?? document.title,
      group: document.group,
      timestamp: new Date(document.time).toISOString(),
      text: content ? startOf(content.text, SHOWN_TEXT_LENGTH) : null,
      truncated: content !== undefined && content.text.length > SHOWN_TEXT_LENGTH,
      fields: content?.fields === undefined ? undefined : JSON.parse(content.fields),
      keywords,
      marked: content ? this.marked(fullText(content), keywords) : null,
      ...explained,
      ...(await this.describe(found)),
    };
  }

  async analyze(text: string, from: Provenance): Promise<TextAnalysis> {
    const index = await this.window.loaded();
    const { keywords, totals, ...counted } = await this.weighText(text, this.model.options.top, from);
    const { terms, counts, df } = counted;
    const neighbors = index.search(terms, bagOf(counts), this.search, df);
    const found = { neighbors, original: index.copies.find(signatureOf(text)) };
    const explained = explainVector(this.model.weighting, counted, totals);
    return { keywords, marked: this.marked(text, keywords), ...explained, ...(await this.describe(found)) };
  }

  /** `term` is one of the analyzer's terms, or else a word or phrase as people write it. */
  async term(
    term: string,
    { counted, document }: TermReading = {},
  ): Promise<Pick<TermDetail, 'term' | 'df' | 'corpusSize' | 'terms'>> {
    const known = counted ?? (document === undefined ? undefined : await this.termsOfKeyword(term, document));
    const analyzed = known ?? this.termsOf(term);
    const { df, totals } = await readCounts(this.store, [term, ...analyzed]);
    const found =
      !known && df[0] > 0 ? [{ term, df: df[0] }] : analyzed.map((part, i) => ({ term: part, df: df[i + 1] }));
    return {
      term,
      df: found.length > 1 ? null : (found[0]?.df ?? 0),
      corpusSize: totals.corpusSize,
      terms: found.map((part) => ({ ...part, idf: this.model.weighting.idf(part.df, totals) })),
    };
  }

  /** With `from`, the keywords leave out that source's boilerplate. */
  private async weighText(text: string, top: number, from?: Provenance): Promise<WeighedText> {
    const [analysis, vocabulary, extractor] = this.reader.use(
      ({ analyzer, extractor }) => [analyzer.analyze(text), analyzer.vocabulary, extractor] as const,
    );
    const terms = Array.from(analysis.terms, (term) => vocabulary.terms[term]);
    const [{ df, totals }, boilerplate] = await Promise.all([
      readCounts(this.store, terms),
      from && this.boilerplate.current(),
    ]);
    const stripped = boilerplate?.strip(analysis, vocabulary, from ?? {}) ?? analysis;
    const dfById = new Float64Array(vocabulary.size);
    for (let i = 0; i < df.length; i++) dfById[analysis.terms[i]] = df[i];
    const keywords = extractor.explain(stripped, dfById, totals, top);
    return { keywords, terms, counts: analysis.counts, df, totals };
  }

  private marked(whole: string, keywords: Keywords): TextAnalysis['marked'] {
    const tokens = this.window.language.marks(startOf(whole, SHOWN_TEXT_LENGTH));
    return { text: tokens.text, marks: markKeywords(tokens, keywords), truncated: whole.length > SHOWN_TEXT_LENGTH };
  }

  /** Gives the terms of a document's keywords. Alone, a word can be read otherwise than in its sentence. */
  private async keywordReader(content: Document | undefined, held: ReadonlyMap<string, number>): Promise<TermsOf> {
    const { keywords = [] } =
      content && content.text.length <= REANALYZED_LENGTH
        ? await this.weighText(fullText(content), 4 * this.model.options.top)
        : {};
    return (keyword) => {
      const inContext = keywords.find(({ term }) => term === keyword)?.words.map(({ term }) => term);
      return inContext ?? (held.has(keyword) ? [keyword] : this.termsOf(keyword));
    };
  }

  /** As in that document or, if it lacks the keyword, in the latest that has it. */
  private async termsOfKeyword(keyword: string, id: string): Promise<readonly string[]> {
    const [index, isDeleted] = await Promise.all([this.window.loaded(), this.window.deletedTest()]);
    const written = JSON.stringify(keyword);
    const hasIt = (each: RecentDocument): boolean => each.keywords.includes(written) && !isDeleted(each);
    const named = index.get(id);
    const [document] = named && hasIt(named) ? [named] : index.recent(1, hasIt);
    const held = document && index.countsOf(document.id);
    if (!held) return this.termsOf(keyword);
    return (await this.keywordReader(await this.texts.read(document), held))(keyword).filter((term) => held.has(term));
  }

  private async describe(
    found: Neighborhood<RecentDocument>,
  ): Promise<Pick<TextAnalysis, 'duplicateOf' | 'neighbors'>> {
    const isDeleted = await this.window.deletedTest();
    const neighbors = found.neighbors.filter(({ document }) => !isDeleted(document));
    const heads = await this.texts.heads(neighbors.map(({ document }) => document));
    return {
      duplicateOf: found.original && !isDeleted(found.original) ? found.original.id : null,
      neighbors: neighbors.map(({ score, shared }, i) => {
        return { ...heads[i], score, shared: shared.slice(0, this.listedShared), sharedCount: shared.length };
      }),
    };
  }
}
