import { withRoom } from '../../analysis/vocabulary.ts';
import type { Collector } from '../best-neighbors.ts';
import { type ForwardIndex, HEADER } from '../forward-index.ts';
import type { QueryVector } from '../query-vector.ts';
import type { TermTable } from '../term-table.ts';
import { ANY, type Pattern } from './pattern.ts';
import { TieGroups } from './tie-groups.ts';

/** Far above the error of floating point and of a rounded score. */
const SAFETY = 1 + 1e-9;
const ROUNDING = 1e-11;

/**
 * A member's record: a lower bound on the square of its variable terms' norm, the last search that shared one of
 * them, and the most that they add to its dot product in that search. The gain is 0 once the member has been tested.
 */
const [LEAST_SQUARE, SHARED_IN, GAIN, RECORD] = [0, 1, 2, 3];

/** One term in one template. */
export interface TemplateTerm {
  readonly template: Template;
  /** The members that have it, in rising order. Undefined for a fixed term, which all have. */
  readonly members: number[] | undefined;
  /** Its frozen tf, or for a variable term the highest that it may have. */
  readonly tf: number;
  /** The same term in another template. */
  readonly next: TemplateTerm | undefined;
  /** Whether its df has changed since its members were last grouped. */
  isStale: boolean;
  /** During a search: the most that it adds to a member's dot product. */
  gain: number;
}

/** Vectors that have the same counts, and the same terms but in a few places. They are numbered as they join. */
export class Template {
  readonly pattern: Pattern;
  /** Where the fixed and the variable terms stand in a vector. */
  readonly fixed: number[] = [];
  readonly holes: number[] = [];
  readonly mostTf: number;
  /** During a search: the fixed terms that the query has give `product` and `square`, and `shared` are the variable ones. */
  product = 0;
  square = 0;
  gain = 0;
  readonly shared: TemplateTerm[] = [];
  /** The search that the figures above belong to. */
  searchNumber = 0;
  private readonly table: TermTable;
  private readonly forward: ForwardIndex;
  private readonly frozenTfs: readonly number[];
  /** During a search: the present tf of each hole. */
  private readonly tfs: number[];
  /** By member. */
  private readonly slots: number[] = [];
  private records = new Float64Array(8 * RECORD);
  /** The lowest `LEAST_SQUARE` of any member. */
  private leastSquare = Number.POSITIVE_INFINITY;
  /** They are brought up to date only for a search that needs them, and most do not. */
  private readonly groups = new TieGroups();
  private grouped = 0;
  private readonly stale: TemplateTerm[] = [];

  constructor(pattern: Pattern, table: TermTable, forward: ForwardIndex, frozenTfAt: (at: number) => number) {
    this.pattern = pattern;
    this.table = table;
    this.forward = forward;
    for (let at: number = HEADER; at < pattern.length; at += 2)
      (pattern[at] === ANY ? this.holes : this.fixed).push(at);
    this.frozenTfs = this.holes.map(frozenTfAt);
    this.tfs = this.holes.map(frozenTfAt);
    this.mostTf = this.frozenTfs.reduce((most, tf) => Math.max(most, tf), 0);
  }

  /** Returns the member's number. */
  add(slot: number): number {
    const member = this.slots.push(slot) - 1;
    if (RECORD * member === this.records.length) this.records = withRoom(this.records, RECORD * (member + 1));
    this.lowerBoundFor(member);
    return member;
  }

  /** Call it when the lower bound of one of a member's variable terms has fallen. See `FrozenWeights`. */
  lowerBoundFor(member: number): void {
    const { holes, frozenTfs } = this;
    const { frozenIdfs, lowerBounds } = this.table;
    const { data, starts } = this.forward;
    const start = starts[this.slots[member]];
    let square = 0;
    for (let i = 0; i < holes.length; i++) {
      const row = data[start + holes[i]];
      const weight = frozenTfs[i] * frozenIdfs[row];
      square += weight * weight * lowerBounds[row];
    }
    this.records[RECORD * member + LEAST_SQUARE] = square;
    this.leastSquare = Math.min(this.leastSquare, square);
  }

  markStale(term: TemplateTerm): void {
    term.isStale = true;
    this.stale.push(term);
  }

  /** An upper bound on the score of a member to whose dot product the variable terms add at most `gain`. */
  boundOf(query: QueryVector, tfDrift: number, gain: number): number {
    const norms = Math.sqrt(query.square * (this.square + this.leastSquare));
    return (SAFETY * tfDrift * (this.product + gain)) / norms + ROUNDING;
  }

  /** MaxScore over the shared variable terms, which come best first. Members that have none of them come last. */
  search(query: QueryVector, tfDrift: number, best: Collector): void {
    const { pattern, fixed, holes, tfs, shared } = this;
    const { df, queryIndexes } = this.table;
    let product = 0;
    let square = 0;
    for (let i = 0; i < fixed.length; i++) {
      const row = pattern[fixed[i]];
      const weight = query.tfAt(pattern, 0, fixed[i]) * query.idfAt(df[row >> 1]);
      product += weight * query.weights[queryIndexes[row]];
      square += weight * weight;
    }
    for (let i = 0; i < holes.length; i++) tfs[i] = query.tfAt(pattern, 0, holes[i]);
    // The exact figures are tighter, and hold for the frozen tf too if that has not moved.
    if (tfDrift === 1) this.square = square;
    let { gain } = this;
    for (let i = 0; i < shared.length; i++) {
      if (this.boundOf(query, tfDrift, gain) < best.least) return;
      if (i === 0) this.addUpGains();
      this.scoreMembers(shared[i].members as number[], query, tfDrift, product, square, best);
      gain -= shared[i].gain;
    }
    if (product > 0 && this.boundOf(query, tfDrift, 0) >= best.least) this.scoreGroups(query, product, square, best);
  }

  private addUpGains(): void {
    const { records, searchNumber } = this;
    for (const term of this.shared) {
      const { gain } = term;
      const members = term.members as number[];
      for (let i = 0; i < members.length; i++) {
        const at = RECORD * members[i];
        records[at + GAIN] = gain + (records[at + SHARED_IN] === searchNumber ? records[at + GAIN] : 0);
        records[at + SHARED_IN] = searchNumber;
      }
    }
  }

  /** Three tests, each closer and slower than the last: the member's bound, its variable terms, and its whole vector. */
  private scoreMembers(
    members: readonly number[],
    query: QueryVector,
    tfDrift: number,
    fixedProduct: number,
    fixedSquare: number,
    best: Collector,
  ): void {
    const { holes, tfs, slots, records, forward } = this;
    const { df, queryIndexes } = this.table;
    const { data, starts } = forward;
    let refused = -1;
    for (let i = 0; i < members.length; i++) {
      const at = RECORD * members[i];
      const gain = records[at + GAIN];
      records[at + GAIN] = 0;
      const leastSquares = query.square * (this.square + records[at + LEAST_SQUARE]);
      if (gain === 0 || !mayReach(tfDrift * (this.product + gain), leastSquares, best.least)) continue;
      const slot = slots[members[i]];
      if (!forward.isLive(slot)) continue;
      let product = fixedProduct;
      let square = fixedSquare;
      for (let j = 0, start = starts[slot]; j < holes.length; j++) {
        const row = data[start + holes[j]];
        const weight = tfs[j] * query.idfAt(df[row >> 1]);
        product += weight * query.weights[queryIndexes[row]];
        square += weight * weight;
      }
      if (!mayReach(product, square * query.square, best.least) || (refused >= 0 && this.ties(slot, refused))) continue;
      if (!best.offer(slot, query.cosine(slot))) refused = slot;
    }
  }

  /** Whether two members have the very same score, as they differ only in terms of one df that the query lacks. */
  private ties(slot: number, other: number): boolean {
    const { df, queryIndexes } = this.table;
    const { data, starts } = this.forward;
    return this.holes.every((hole) => {
      const [a, b] = [data[starts[slot] + hole], data[starts[other] + hole]];
      return df[a >> 1] === df[b >> 1] && queryIndexes[a] === queryIndexes[b];
    });
  }

  private scoreGroups(query: QueryVector, product: number, fixedSquare: number, best: Collector): void {
    const { tfs, slots, records, searchNumber, forward, groups } = this;
    this.regroup();
    for (const group of groups.byKey.values()) {
      const { df, members } = group;
      let square = fixedSquare;
      for (let i = 0; i < df.length; i++) square += (tfs[i] * query.idfAt(df[i])) ** 2;
      if (!mayReach(product, square * query.square, best.least)) continue;
      let score: number | undefined;
      for (let at = group.head; at < members.length; at++) {
        const slot = slots[members[at]];
        if (!forward.isLive(slot)) {
          if (at === group.head) group.head++;
        } else if (records[RECORD * members[at] + SHARED_IN] !== searchNumber) {
          score ??= query.cosine(slot);
          if (!best.offer(slot, score)) break;
        }
      }
      groups.dropIfEmpty(group);
    }
  }

  private regroup(): void {
    for (const term of this.stale) {
      term.isStale = false;
      for (const member of term.members as number[]) if (member < this.grouped) this.group(member);
    }
    this.stale.length = 0;
    while (this.grouped < this.slots.length) this.group(this.grouped++);
  }

  private group(member: number): void {
    const { data, starts } = this.forward;
    const slot = this.slots[member];
    if (!this.forward.isLive(slot)) return;
    this.groups.place(
      member,
      this.holes.map((hole) => this.table.df[data[starts[slot] + hole] >> 1]),
    );
  }
}

function mayReach(product: number, squares: number, score: number): boolean {
  return SAFETY * product >= (score - ROUNDING) * Math.sqrt(squares);
}
