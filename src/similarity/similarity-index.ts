import type { TermCounts } from '../analysis/analyzer.ts';
import type { CorpusTotals, Weighting } from '../weighting/weighting.ts';
import { BestNeighbors } from './best-neighbors.ts';
import { Candidates } from './candidates.ts';
import { ForwardIndex } from './forward-index.ts';
import { FrozenWeights, NARROW_MARGIN } from './frozen-weights.ts';
import type { Identified, Neighbor, SearchOptions, SharedTerm } from './neighbor.ts';
import { Postings } from './postings.ts';
import { prefetch } from './prefetch.ts';
import { QueryVector } from './query-vector.ts';
import { type Member, RecentDocuments } from './recent-documents.ts';
import { SearchPlan } from './search-plan.ts';
import { type Dictionary, TermTable } from './term-table.ts';

export interface WindowOptions {
  /** How many documents to keep. With `Infinity`, nothing is ever forgotten, not even the df of an unused term. */
  readonly window: number;
  /** In megabytes. The oldest documents leave early if the window would take more. */
  readonly windowMemory?: number;
}

/** Estimates of the memory for one term of one document (a cell), and for one distinct term. */
const CELL_BYTES = 24;
const TERM_BYTES = 240;
const LEAST_DEFAULT_BYTES = 2048 * 2 ** 20;
const DEFAULT_BYTES_PER_DOCUMENT = 8192;
/** Rebuilding one cell of the postings costs about as much as reading this many postings. */
const REBUILD_COST = 12;
const WIDEST_MARGIN = 4;
/** A probe pays with a least score below this. */
const PROBE_BELOW = 0.2;
const NO_SHARED: readonly SharedTerm[] = [];

/**
 * A window of documents that finds the exact nearest ones by cosine, with both sides weighted by the statistics of
 * the moment. A document's terms are indexes into a dictionary. Call `setFrequencies` before you add it.
 */
export class SimilarityIndex<D extends Identified> {
  totals: CorpusTotals = { corpusSize: 0, tokenCount: 0, dfFloor: 0 };
  /** How many documents have left early because of the memory limit. */
  crowdedOut = 0;
  private readonly weighting: Weighting;
  private readonly window: number;
  private readonly maxBytes: number;
  private readonly table = new TermTable();
  private readonly forward = new ForwardIndex(this.table);
  private readonly documents = new RecentDocuments<D>();
  private readonly postings: Postings;
  private readonly query: QueryVector;
  private readonly candidates: Candidates;
  /** Counted by document, not by vector, so that evictions do not depend on which vectors are shared. */
  private cells = 0;
  /** Whether the postings match the vectors' slots and the terms' rows. They are only built for a search. */
  private built = false;
  /** Since they were built: documents added, and work spent on released vectors. */
  private added = 0;
  private wasted = 0;

  constructor(weighting: Weighting, { window, windowMemory }: WindowOptions) {
    this.weighting = weighting;
    this.window = window;
    this.maxBytes = windowMemory
      ? windowMemory * 2 ** 20
      : Math.max(LEAST_DEFAULT_BYTES, DEFAULT_BYTES_PER_DOCUMENT * window);
    this.postings = new Postings(weighting, this.table, this.forward);
    this.query = new QueryVector(weighting, this.table, this.forward);
    this.candidates = new Candidates(
      new SearchPlan(this.query, this.table, this.postings),
      this.postings,
      this.forward,
    );
  }

  get size(): number {
    return this.documents.size;
  }

  /** How many terms it knows, including unused ones that it will forget. */
  get vocabularySize(): number {
    return this.table.size;
  }

  get oldest(): D | undefined {
    return this.documents.oldest?.document;
  }

  get(id: string): D | undefined {
    return this.documents.find(id)?.document;
  }

  countsOf(id: string): Map<string, number> | undefined {
    const member = this.documents.find(id);
    if (!member) return undefined;
    const { terms, counts } = this.forward.at(member.slot);
    return new Map(Array.from(terms, (row, i) => [this.table.nameOf(row), counts[i]]));
  }

  /** The newest documents that pass `test`. */
  recent(limit: number, test?: (document: D, terms: { has(term: string): boolean }) => boolean): D[] {
    const rows = new Map<string, number>();
    let member = this.documents.newest;
    const has = (term: string): boolean => {
      if (!rows.has(term)) rows.set(term, this.table.find(term));
      return this.forward.has((member as Member<D>).slot, rows.get(term) as number);
    };
    const terms = { has };
    const found: D[] = [];
    for (; member && found.length < limit; member = member.older) {
      if (!test || test(member.document, terms)) found.push(member.document);
    }
    return found;
  }

  /** `df[i]` is the df of `terms[i]`. A term keeps the df with the highest version, and the later one on a tie. */
  setFrequencies(dictionary: Dictionary, terms: Int32Array, df: ArrayLike<number>, version = 0): void {
    if (terms.length === 0) return;
    const { table, postings } = this;
    this.forgetTerms();
    const rows = table.rowsOf(dictionary, terms, true);
    const { versions, df: known, uses, templateTerms } = table;
    const frozenEnd = this.built ? postings.frozen.end : 0;
    let drifted = 0;
    prefetch(uses, rows, 0, terms.length);
    for (let i = 0; i < terms.length; i++) {
      const row = rows[i];
      if (version < versions[row >> 1]) continue;
      versions[row >> 1] = version;
      if (templateTerms[row] !== 0 && this.built && known[row >> 1] !== df[i]) postings.templates.onNewDf(row);
      known[row >> 1] = df[i];
      if (row < frozenEnd && !postings.frozen.isNearAnchor(row, df[i])) rows[drifted++] = row;
    }
    if (drifted > 0) postings.lowerNorms(rows, drifted);
  }

  /** A revisable document replaces the one with its id. */
  add(dictionary: Dictionary, counts: TermCounts, document: D): void {
    const { documents, forward, table } = this;
    if (document.revisable) this.remove(document.id);
    documents.push(document, forward.store(table.rowsOf(dictionary, counts.terms, true), counts));
    this.cells += counts.terms.length;
    this.added++;
    if (documents.size > this.window) this.drop(documents.oldest as Member<D>);
    while (documents.size > 1 && CELL_BYTES * this.cells + TERM_BYTES * table.used > this.maxBytes) {
      this.drop(documents.oldest as Member<D>);
      this.crowdedOut++;
    }
    if (3 * forward.releasedLength > forward.usedLength + 512) this.compact();
  }

  /** Removes the revisable document with this id, if there is one. */
  remove(id: string): void {
    const member = this.documents.replaceable(id);
    if (member) this.drop(member);
  }

  /** Removes every document with this id. 0.1.1 gave one id to rows of different files. */
  removeAll(id: string): void {
    this.remove(id);
    if (!this.documents.find(id)) return;
    for (let member = this.documents.oldest; member; member = member.newer) {
      if (member.document.id === id) this.drop(member);
    }
  }

  /** Best first, and the older first on a tie. `df[i]` is used if no document of the window has term i. */
  search(dictionary: Dictionary, counts: TermCounts, options: SearchOptions, df?: ArrayLike<number>): Neighbor<D>[] {
    this.prepare();
    this.query.load(this.table.rowsOf(dictionary, counts.terms, false), counts, this.totals, df);
    return this.nearest(options);
  }

  /** The neighbours of a document of the window, among all the others. */
  neighborsOf(id: string, options: SearchOptions): Neighbor<D>[] | undefined {
    const member = this.documents.find(id);
    if (!member) return undefined;
    this.prepare();
    const counts = this.forward.at(member.slot);
    this.query.load(counts.terms, counts, this.totals);
    return this.nearest(options, member);
  }

  /** Brings the postings up to date. Every search does this, so call it only to make the next search quick. */
  prepare(): void {
    const { forward, postings, totals } = this;
    const covered = this.built && postings.frozen.covers(totals);
    if (
      !covered ||
      forward.size > postings.capacity ||
      this.wasted > REBUILD_COST * (forward.cells + this.table.size)
    ) {
      // In a small corpus under retention, N rises and falls quickly. A wider margin then avoids constant rebuilds.
      const swinging = this.built && !covered && this.added < forward.size / 32;
      const margin = (postings.frozen?.margin ?? 0) * (swinging ? 2 : 0.5);
      this.compact();
      postings.reset(
        new FrozenWeights(this.weighting, this.table, totals, Math.min(Math.max(margin, NARROW_MARGIN), WIDEST_MARGIN)),
      );
      this.built = true;
      this.added = this.wasted = 0;
    }
    postings.catchUp(totals);
  }

  private nearest(options: SearchOptions, own?: Member<D>): Neighbor<D>[] {
    const { query, candidates, forward, postings } = this;
    const { sharedTerms = 0 } = options;
    if (query.size === 0) return [];
    const best = new BestNeighbors(this.documents, options, own);
    const tfDrift = postings.frozen.tfDrift(this.totals);
    postings.templates.search(query, tfDrift, best);
    candidates.begin(tfDrift);
    if (best.least < PROBE_BELOW) {
      for (const slot of candidates.probe(options.neighbors + (own ? 1 : 0), best.least))
        best.offer(slot, query.cosine(slot));
    }
    const work = candidates.find(Math.min(best.least, 1));
    this.wasted += (work * forward.released) / forward.size;
    for (let slot = candidates.next(best.least); slot >= 0; slot = candidates.next(best.least)) {
      best.offer(slot, query.cosine(slot));
    }
    const found = best.members.map(({ document, slot }, i) => {
      const score = best.scores[i];
      return { document, score, shared: sharedTerms > 0 ? query.shared(slot, score, sharedTerms) : NO_SHARED };
    });
    query.unload();
    return found;
  }

  /** Called for each document that leaves the window, for whatever reason. */
  protected onLeave(_document: D): void {}

  private drop(member: Member<D>): void {
    this.onLeave(member.document);
    this.cells -= this.forward.sizeOf(member.slot);
    this.forward.release(member.slot);
    this.documents.remove(member);
  }

  private compact(): void {
    if (this.forward.released === 0) return;
    this.documents.move(this.forward.compact());
    this.built = false;
  }

  /** Runs rarely, so that the amortised cost of a new term is constant. */
  private forgetTerms(): void {
    const { table, forward } = this;
    const spare = Math.min(table.newcomers, table.size - table.used);
    if (spare < table.used / 2 + forward.cells / 64 + 256 || this.window === Number.POSITIVE_INFINITY) return;
    this.compact();
    forward.moveTerms(table.forgetUnused());
    this.built = false;
  }
}
