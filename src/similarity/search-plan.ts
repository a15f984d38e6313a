import { withRoom } from '../analysis/vocabulary.ts';
import type { Postings } from './postings.ts';
import type { QueryVector } from './query-vector.ts';
import type { TermTable } from './term-table.ts';

/** Far above the error of floating point and of a rounded score. */
const SAFETY = 1 + 1e-6;
/** A list this short is always read: skipping it would loosen the bound and save little. */
const SHORT_LIST = 64;
/** (sum of the query's factors) × (largest impact). With this value, every bound fits in 31 bits. */
const FULL_SCALE = 2 ** 29;
/** A list's rank falls by 1 each time length / weight grows by √2. Lists of the last rank are never skipped. */
const RANKS = 33;
/** The cost of a few needless exact scores, measured in postings read for each term of the query. */
const SCORING_COST = 50;
/** A probe reads this share of the postings that a search without bounds would. */
const PROBED_SHARE = 1 / 32;

/**
 * Chooses which of a query's posting lists to read and which to skip, and turns its weights into integer factors.
 * A term's impacts are multiplied by its factor, which is proportional to query weight × current idf / frozen idf.
 */
export class SearchPlan {
  /** cosine ≤ unit × Σ(factor × impact) / the vector's norm. */
  unit = 0;
  /** The lists to read, and how long they are in all. */
  reads = 0;
  starts = new Int32Array(256);
  ends = new Int32Array(256);
  factors = new Int32Array(256);
  length = 0;
  /** The skipped terms: the norm of their factors, and the rarest tier among them. */
  skippedNorm = 0;
  skippedTier = 0;
  /** The skipped head terms, and the norm of the factors of the other skipped terms. */
  heads = 0;
  readonly headColumns = new Int32Array(256);
  readonly headFactors = new Int32Array(256);
  restNorm = 0;
  private scale = 0;
  /** The length of all the query's lists. */
  private wholeLength = 0;
  /** By query index. */
  private scaled = new Float64Array(256);
  private chain = new Int32Array(256);
  /** By rank: the first query index of a linked list in `chain`, or 0. */
  private readonly firsts = new Int32Array(RANKS);
  private readonly query: QueryVector;
  private readonly table: TermTable;
  private readonly postings: Postings;

  constructor(query: QueryVector, table: TermTable, postings: Postings) {
    this.query = query;
    this.table = table;
    this.postings = postings;
  }

  /** Ranks the lists of the present query. Call it before the two methods that choose among them. */
  begin(tfDrift: number): void {
    const { size, square } = this.query;
    if (size >= this.chain.length) this.grow(size + 1);
    const norm = Math.sqrt(square);
    const { impactUnit } = this.postings;
    this.scale = FULL_SCALE / impactUnit / (norm + this.rank());
    this.unit = (tfDrift * SAFETY) / (this.scale * impactUnit * norm);
  }

  /**
   * For a probe: reads the lists that give most for their length, at least `least` postings and a small share of all.
   * Of the others only the head terms count, so the result is an estimate and no bound.
   */
  chooseBest(least: number): void {
    const { scaled, chain, firsts, scale } = this;
    const { rows } = this.query;
    const { starts, ends, tiers } = this.table;
    this.reads = this.length = this.heads = this.restNorm = 0;
    for (let rank = RANKS - 1; rank >= 0; rank--) {
      for (let index = firsts[rank]; index !== 0; index = chain[index]) {
        const row = rows[index];
        const factor = ((scale * scaled[index]) | 0) + 1;
        const isAffordable = this.length + ends[row] - starts[row] <= PROBED_SHARE * this.wholeLength;
        if (this.length < least || isAffordable) this.read(row, factor);
        else if (tiers[row] >> 8 > 0) this.skipHead(row, factor);
      }
    }
  }

  /** Skips terms while their norm in the unit query is at most `allowance`. */
  chooseEnough(allowance: number): void {
    const { size, square } = this.query;
    const { scale } = this;
    // Only head terms have stored weights. Skipping other terms yields more candidates, so it must save many postings.
    const room = allowance * allowance * square;
    const saved = this.divide(scale, room, false);
    if (saved > 0 && saved < Math.max(this.length, SCORING_COST * size)) this.divide(scale, room, true);
  }

  /** Fills `scaled` and the chains, and returns the sum of `scaled`. */
  private rank(): number {
    const { scaled, chain, firsts } = this;
    const { rows, size, weights, idfs, square } = this.query;
    const { starts, ends, frozenIdfs } = this.table;
    const perGain = (2 ** 23 * square) / (size * this.postings.size * this.postings.size);
    let total = 0;
    this.wholeLength = 0;
    firsts.fill(0);
    for (let index = size; index > 0; index--) {
      const row = rows[index];
      const weight = weights[index];
      const length = ends[row] - starts[row];
      scaled[index] = (weight * idfs[index]) / frozenIdfs[row];
      total += scaled[index];
      this.wholeLength += length;
      const gain = (perGain * length * length) / (weight * weight);
      // A term far above its frozen idf would overstate what all the skipped ones can add.
      const needed = length <= SHORT_LIST || scaled[index] > 2 * weight;
      const rank = needed ? RANKS - 1 : gain < 2 ** 30 ? Math.clz32(gain | 1) : 0;
      chain[index] = firsts[rank];
      firsts[rank] = index;
    }
    return total;
  }

  /**
   * Divides the lists into read and skipped. After the first term that exceeds the allowance, only terms of the same
   * or the next rank may be skipped, because rarer ones would loosen the bound.
   * Returns the total length of the skipped lists, without those of head terms.
   */
  private divide(scale: number, allowance: number, headsOnly: boolean): number {
    const { scaled, chain, firsts } = this;
    const { rows, weights } = this.query;
    const { starts, ends, tiers } = this.table;
    let room = allowance;
    let restLength = 0;
    let lastRank = RANKS - 2;
    let headSquare = 0;
    let restSquare = 0;
    this.reads = this.length = this.heads = this.skippedTier = 0;
    for (let rank = 0; rank < RANKS; rank++) {
      for (let index = firsts[rank]; index !== 0; index = chain[index]) {
        const row = rows[index];
        const factor = ((scale * scaled[index]) | 0) + 1;
        const mass = weights[index] * weights[index];
        const isHead = tiers[row] >> 8 > 0;
        if (rank > lastRank || mass > room || (headsOnly && !isHead)) {
          if (mass > room) lastRank = Math.min(lastRank, rank + 1);
          this.read(row, factor);
          continue;
        }
        room -= mass;
        this.skippedTier = Math.max(this.skippedTier, tiers[row] & 0xff);
        if (!isHead) {
          restLength += ends[row] - starts[row];
          restSquare += factor * factor;
        } else {
          headSquare += factor * factor;
          this.skipHead(row, factor);
        }
      }
    }
    this.skippedNorm = Math.sqrt(headSquare + restSquare);
    this.restNorm = Math.sqrt(restSquare);
    return restLength;
  }

  private read(row: number, factor: number): void {
    const { starts, ends } = this.table;
    this.starts[this.reads] = starts[row];
    this.ends[this.reads] = ends[row];
    this.factors[this.reads++] = factor;
    this.length += ends[row] - starts[row];
  }

  private skipHead(row: number, factor: number): void {
    this.headColumns[this.heads] = this.table.tiers[row] >> 8;
    this.headFactors[this.heads++] = factor;
  }

  private grow(length: number): void {
    this.starts = withRoom(this.starts, length);
    this.ends = withRoom(this.ends, length);
    this.factors = withRoom(this.factors, length);
    this.scaled = withRoom(this.scaled, length);
    this.chain = withRoom(this.chain, length);
  }
}
