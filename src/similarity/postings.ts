import { withRoom } from '../analysis/vocabulary.ts';
import type { CorpusTotals, Weighting } from '../weighting/weighting.ts';
import { type ForwardIndex, HEADER, LENGTH, MAX_COUNT } from './forward-index.ts';
import type { FrozenWeights } from './frozen-weights.ts';
import { prefetch } from './prefetch.ts';
import { TemplateIndex } from './templates/template-index.ts';
import { ROW, type TermTable } from './term-table.ts';

/** A term's tier says how many vectors have it: 0 for over half, 1 for over a quarter, and so on. */
const TIERS = 12;
/** The byte that stands for 1 in a norm or in a head term's weight. */
export const BYTE_UNIT = 254;
const MAX_IMPACT_BITS = 12;

/**
 * The inverted index: for each term, the vectors that have it. Each vector is scaled to length 1 under the frozen
 * weights. All rounding can only raise a cosine, so the result is an upper bound. Released vectors stay until `reset`.
 */
export class Postings {
  /** How many vectors it holds, and how many it has room for. */
  size = 0;
  capacity = 0;
  /** A posting is `slot << impactBits | impact`. The impact is the vector's weight for the term. */
  impactBits = 0;
  pool = new Int32Array(0);
  /** By tier, then slot: the norm of the vector's terms in this tier and the commoner ones. */
  prefixNorms = new Uint8Array(0);
  /** By slot: a lower bound on the vector's norm under the current weights. */
  norms = new Uint8Array(0);
  /** By slot, then column: the weights of the head terms, which are the commonest. Column 0 is never read. */
  heads = new Uint8Array(0);
  columns = 0;
  /** The same three arrays, to be read four bytes at a time. */
  packed = { prefixNorms: new Int32Array(0), norms: new Int32Array(0), heads: new Int32Array(0) };
  frozen!: FrozenWeights;
  /** Its vectors have a slot here, and no postings. */
  readonly templates: TemplateIndex;
  /** By slot: the square of `norms`, not rounded. */
  private squares = new Float64Array(0);
  private poolUsed = 0;
  private weights = new Float64Array(256);
  private firsts = new Int32Array(256);
  private readonly masses = new Float64Array(TIERS);
  private readonly weighting: Weighting;
  private readonly table: TermTable;
  private readonly forward: ForwardIndex;

  constructor(weighting: Weighting, table: TermTable, forward: ForwardIndex) {
    this.weighting = weighting;
    this.table = table;
    this.forward = forward;
    this.templates = new TemplateIndex(weighting, table, forward);
  }

  /** The impact that stands for 1. */
  get impactUnit(): number {
    return (1 << this.impactBits) - 2;
  }

  /** Empties the index, and makes room for 1.5 times the current number of vectors. */
  reset(frozen: FrozenWeights): void {
    const { size: vectors, cells } = this.forward;
    this.frozen = frozen;
    this.size = 0;
    this.capacity = 64 * (1 + Math.ceil((1.5 * vectors) / 64));
    this.impactBits = Math.min(Math.clz32(this.capacity) - 1, MAX_IMPACT_BITS);
    this.columns = Math.min(Math.max(2 ** Math.round(Math.log2((2 * cells + 1) / (vectors + 1))), 32), 256);
    this.prefixNorms = emptied(this.prefixNorms, TIERS * this.capacity);
    this.norms = emptied(this.norms, this.capacity);
    this.heads = emptied(this.heads, this.columns * this.capacity).fill(0, 0, this.columns * this.capacity);
    this.squares = emptied(this.squares, this.capacity);
    const [prefixNorms, norms, heads] = [this.prefixNorms, this.norms, this.heads].map(
      ({ buffer }) => new Int32Array(buffer),
    );
    this.packed = { prefixNorms, norms, heads };
    frozen.freezeNewTerms(frozen.totals);
    this.allocateLists();
    this.pool = emptied(this.pool, this.poolUsed + 1);
    this.templates.reset(frozen);
  }

  /** Indexes the terms and vectors that were added since the last call. */
  catchUp(totals: CorpusTotals): void {
    const { table, frozen } = this;
    for (let row = frozen.end; row < table.end; row += ROW) table.tiers[row] = TIERS - 1;
    frozen.freezeNewTerms(totals);
    for (; this.size < this.forward.size; this.size++) {
      if (this.templates.take(this.size)) this.leaveEmpty(this.size);
      else this.append(this.size);
    }
  }

  /** For terms whose df has moved away from its anchor: lowers the norms of the vectors that have them. */
  lowerNorms(rows: Int32Array, size: number): void {
    if (size > this.firsts.length) this.firsts = withRoom(this.firsts, size);
    const { pool, squares, norms, impactBits, firsts } = this;
    const { starts, ends } = this.table;
    const mask = (1 << impactBits) - 1;
    for (let i = 0; i < size; i++) firsts[i] = starts[rows[i]];
    prefetch(pool, firsts, 0, size);
    for (let i = 0; i < size; i++) {
      const fall = this.frozen.anchor(rows[i]) / (this.impactUnit * this.impactUnit);
      for (let at = firsts[i], end = fall > 0 ? ends[rows[i]] : 0; at < end; at++) {
        const slot = pool[at] >> impactBits;
        const impact = pool[at] & mask;
        squares[slot] = Math.max(squares[slot] - fall * impact * impact, 0);
        norms[slot] = BYTE_UNIT * Math.sqrt(squares[slot]);
      }
    }
    this.templates.lowerNorms(rows, size);
  }

  /** Gives each term room in the pool, a tier and, for a head term, a column. */
  private allocateLists(): void {
    const { uses, starts, ends, limits, tiers, lowerBounds, end } = this.table;
    const { size: vectors } = this.forward;
    const common: number[] = [];
    let used = 0;
    for (let row = ROW; row < end; row += ROW) {
      starts[row] = ends[row] = used;
      used += uses[row] + (uses[row] >> 2);
      limits[row] = used;
      tiers[row] = uses[row] === 0 ? TIERS - 1 : Math.min(31 - Math.clz32(vectors / uses[row]), TIERS - 1);
      if (uses[row] > 1 + vectors / 256 && lowerBounds[row] > 0) common.push(row);
    }
    this.poolUsed = used;
    common.sort((a, b) => uses[b] - uses[a]);
    for (const [rank, row] of common.slice(0, this.columns - 1).entries()) tiers[row] |= (rank + 1) << 8;
  }

  private leaveEmpty(slot: number): void {
    this.norms[slot] = BYTE_UNIT;
    for (let tier = 0; tier < TIERS; tier++) this.prefixNorms[tier * this.capacity + slot] = 0;
  }

  private append(slot: number): void {
    const { data, starts } = this.forward;
    const first = starts[slot] + HEADER;
    const size = this.forward.sizeOf(slot);
    const square = this.weigh(starts[slot], size);
    const { weights, masses, impactBits, prefixNorms, heads, capacity } = this;
    const { ends, limits, tiers, lowerBounds } = this.table;
    const inverse = size > 0 ? 1 / Math.sqrt(square) : 0;
    const impactScale = this.impactUnit * inverse;
    const headScale = BYTE_UNIT * inverse;
    const head = slot * this.columns;
    let leastSquare = 0;
    for (let i = 0; i < size; i++) {
      const row = data[first + 2 * i];
      const weight = weights[i];
      if (ends[row] === limits[row]) this.relocate(row);
      this.pool[ends[row]++] = (slot << impactBits) | (((weight * impactScale) | 0) + 1);
      heads[head + (tiers[row] >> 8)] = ((weight * headScale) | 0) + 1;
      masses[tiers[row] & 0xff] += weight * weight;
      leastSquare += weight * weight * lowerBounds[row];
    }
    this.squares[slot] = leastSquare * inverse * inverse;
    this.norms[slot] = BYTE_UNIT * Math.sqrt(this.squares[slot]);
    for (let tier = 0, mass = 0; tier < TIERS; tier++) {
      mass += masses[tier];
      masses[tier] = 0;
      prefixNorms[tier * capacity + slot] = Math.ceil(BYTE_UNIT * inverse * Math.sqrt(mass));
    }
  }

  /** Writes a vector's frozen weights to `weights`, and returns the square of their norm. */
  private weigh(start: number, size: number): number {
    if (size > this.weights.length) this.weights = withRoom(this.weights, size);
    const { weights, weighting } = this;
    const { data } = this.forward;
    const { frozenIdfs } = this.table;
    const { totals } = this.frozen;
    const raw = weighting.options.tf === 'raw';
    let square = 0;
    for (let i = 0, at = start + HEADER; i < size; i++, at += 2) {
      const count = data[at + 1];
      const tf = raw ? count : weighting.tf(count, data[start + LENGTH], data[start + MAX_COUNT], totals);
      const weight = tf * frozenIdfs[data[at]];
      weights[i] = weight;
      square += weight * weight;
    }
    return square;
  }

  /** Moves a full list to the end of the pool, with room to double. */
  private relocate(row: number): void {
    const { starts, ends, limits } = this.table;
    const { poolUsed } = this;
    const start = starts[row];
    const length = ends[row] - start;
    this.poolUsed += 2 * length + 1;
    if (this.poolUsed > this.pool.length) this.pool = withRoom(this.pool, this.poolUsed);
    const { pool } = this;
    for (let i = 0; i < length; i++) pool[poolUsed + i] = pool[start + i];
    starts[row] = poolUsed;
    ends[row] = poolUsed + length;
    limits[row] = this.poolUsed;
  }
}

/** An array with room for `length` items. Its contents are undefined. */
function emptied<T extends Uint8Array | Int32Array | Float64Array>(array: T, length: number): T {
  const fits = length <= array.length && array.length <= 4 * length + 1024;
  return fits ? array : new (array.constructor as new (length: number) => T)(length + (length >> 1));
}
