import type { Weighting } from '../../weighting/weighting.ts';
import type { Collector } from '../best-neighbors.ts';
import { type ForwardIndex, LENGTH, MAX_COUNT } from '../forward-index.ts';
import type { FrozenWeights } from '../frozen-weights.ts';
import type { QueryVector } from '../query-vector.ts';
import { ROW, type TermTable } from '../term-table.ts';
import { findPatterns, fits, LEAST_MEMBERS, type Pattern } from './pattern.ts';
import { Template, type TemplateTerm } from './template.ts';

/** Each template costs every search a little. */
const MOST_TEMPLATES = 1000;

/**
 * Holds the vectors that are one text with a few words filled in, as log lines and notices are. In the postings they
 * would all have nearly the same score, so each search would have to score them all. It lasts as long as the postings.
 */
export class TemplateIndex {
  private size = 0;
  private readonly weighting: Weighting;
  private readonly table: TermTable;
  private readonly forward: ForwardIndex;
  private frozen!: FrozenWeights;
  private readonly byVectorLength = new Map<number, Template[]>();
  /** At the index that `TermTable.templateTerms` gives: the first of a term's list. */
  private terms: (TemplateTerm | undefined)[] = [undefined];
  /** New vectors that fit no template, and how many there must be for the next look for one. */
  private unplaced: number[] = [];
  private lookAt = 0;
  /** The vectors before this slot were looked at by `reset`. */
  private firstNew = 0;
  private searches = 0;

  constructor(weighting: Weighting, table: TermTable, forward: ForwardIndex) {
    this.weighting = weighting;
    this.table = table;
    this.forward = forward;
  }

  /** Empties the index, and finds the templates of the present vectors. */
  reset(frozen: FrozenWeights): void {
    const { table } = this;
    if (this.size > 0) for (let row = ROW; row < table.end; row += ROW) table.templateTerms[row] = 0;
    this.frozen = frozen;
    this.size = 0;
    this.byVectorLength.clear();
    this.terms = [undefined];
    this.firstNew = this.forward.size;
    this.look(Array.from({ length: this.firstNew }, (_, slot) => slot));
    this.unplaced = [];
    this.lookAt = 2 * LEAST_MEMBERS;
  }

  /** Takes a vector if it fits a template. Give it every slot, in order. */
  take(slot: number): boolean {
    const { forward } = this;
    const { data, starts } = forward;
    const template = this.byVectorLength
      .get(starts[slot + 1] - starts[slot])
      ?.find(({ pattern }) => fits(pattern, forward, slot));
    if (!template) {
      if (slot >= this.firstNew && this.unplaced.push(slot) >= this.lookAt) {
        this.unplaced = this.look(this.unplaced);
        this.lookAt = 1.5 * this.unplaced.length + 2 * LEAST_MEMBERS;
      }
      return false;
    }
    const member = template.add(slot);
    for (const hole of template.holes) {
      const row = data[starts[slot] + hole];
      let term = this.termsOf(row);
      while (term && term.template !== template) term = term.next;
      if (term) term.members?.push(member);
      else this.addTerm(row, template, [member], template.mostTf);
    }
    return true;
  }

  onNewDf(row: number): void {
    for (let term = this.termsOf(row); term; term = term.next) {
      if (term.members && !term.isStale) term.template.markStale(term);
    }
  }

  /** For terms whose lower bounds may have fallen. */
  lowerNorms(rows: Int32Array, size: number): void {
    for (let i = 0; i < size && this.size > 0; i++) {
      for (let term = this.termsOf(rows[i]); term; term = term.next) {
        if (term.members) for (const member of term.members) term.template.lowerBoundFor(member);
      }
    }
  }

  /** Offers every vector that may be among the best, with its exact score. */
  search(query: QueryVector, tfDrift: number, best: Collector): void {
    if (this.size === 0) return;
    const promising: { template: Template; bound: number }[] = [];
    for (const template of this.templatesOf(query)) {
      const bound = template.boundOf(query, tfDrift, template.gain);
      if (bound >= best.least) promising.push({ template, bound });
    }
    promising.sort((a, b) => b.template.product - a.template.product);
    for (const { template, bound } of promising) if (bound >= best.least) template.search(query, tfDrift, best);
  }

  /** The templates that share a term with the query, each with its figures for this search. */
  private templatesOf({ size, rows, weights, idfs }: QueryVector): Template[] {
    const searchNumber = ++this.searches;
    const found: Template[] = [];
    for (let index = 1; index <= size; index++) {
      for (let term = this.termsOf(rows[index]); term; term = term.next) {
        const { template } = term;
        const { shared } = template;
        if (template.searchNumber !== searchNumber) {
          template.searchNumber = searchNumber;
          template.product = template.square = template.gain = 0;
          while (shared.length > 0) shared.pop();
          found.push(template);
        }
        const weight = term.tf * idfs[index];
        if (!term.members) {
          template.product += weight * weights[index];
          template.square += weight * weight;
          continue;
        }
        term.gain = weight * weights[index];
        template.gain += term.gain;
        let at = shared.length;
        for (; at > 0 && shared[at - 1].gain < term.gain; at--) shared[at] = shared[at - 1];
        shared[at] = term;
      }
    }
    return found;
  }

  /** Adds the templates that it finds among some vectors, and returns the other vectors. */
  private look(slots: readonly number[]): number[] {
    const { patterns, rest } = findPatterns(this.forward, slots);
    for (const pattern of patterns.slice(0, MOST_TEMPLATES - this.size)) this.addTemplate(pattern);
    return rest;
  }

  private addTemplate(pattern: Pattern): void {
    const tfAt = (at: number): number =>
      this.weighting.tf(pattern[at + 1], pattern[LENGTH], pattern[MAX_COUNT], this.frozen.totals);
    const template = new Template(pattern, this.table, this.forward, tfAt);
    for (const at of template.fixed) this.addTerm(pattern[at], template, undefined, tfAt(at));
    this.byVectorLength.get(pattern.length)?.push(template) ?? this.byVectorLength.set(pattern.length, [template]);
    this.size++;
  }

  private termsOf(row: number): TemplateTerm | undefined {
    return this.terms[this.table.templateTerms[row]];
  }

  private addTerm(row: number, template: Template, members: number[] | undefined, tf: number): void {
    const { templateTerms } = this.table;
    const term = { template, members, tf, next: this.termsOf(row), isStale: false, gain: 0 };
    templateTerms[row] ||= this.terms.length;
    this.terms[templateTerms[row]] = term;
  }
}
