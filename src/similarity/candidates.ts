import { withRoom } from '../analysis/vocabulary.ts';
import type { ForwardIndex } from './forward-index.ts';
import { MaxScore } from './max-score.ts';
import { BYTE_UNIT, type Postings } from './postings.ts';
import { prefetch, prefetchRange } from './prefetch.ts';
import type { SearchPlan } from './search-plan.ts';

/** The skipped terms' norm is at most this share of `minScore`. Below 1, they alone cannot make a neighbour. */
const SKIPPED_SHARE = 0.95;
const BUCKETS = 64;
/** How many candidates are fetched from memory at once. */
const BATCH = 32;
const LEAST_PROBED_POSTINGS = 4 * BATCH;

/** Yields the vectors whose upper bound reaches a score, roughly best first. */
export class Candidates {
  /** A bucket sort by upper bound: each bucket is a linked list, which -1 ends. */
  private readonly firsts = new Int32Array(BUCKETS + 1);
  private chain = new Int32Array(0);
  private bucket = 0;
  /** The current batch, sorted by upper bound, lowest first. */
  private ready = 0;
  private readonly readySlots = new Int32Array(BATCH);
  private readonly readyBounds = new Float64Array(BATCH);
  private readonly drawn = new Int32Array(BATCH);
  private readonly probed: number[] = [];
  private readonly maxScore: MaxScore;
  private readonly plan: SearchPlan;
  private readonly postings: Postings;
  private readonly forward: ForwardIndex;

  constructor(plan: SearchPlan, postings: Postings, forward: ForwardIndex) {
    this.maxScore = new MaxScore(plan, postings);
    this.plan = plan;
    this.postings = postings;
    this.forward = forward;
  }

  /** Starts a search for the present query. */
  begin(tfDrift: number): void {
    this.plan.begin(tfDrift);
    this.probed.length = 0;
  }

  /**
   * Up to `count` vectors that share the query's rarest terms, and seem to reach `minScore`. Their scores raise a low
   * least score to nearly that of the result, so that `find` can skip the long lists. `next` does not yield them again.
   */
  probe(count: number, minScore: number): readonly number[] {
    const { maxScore, probed, drawn, readySlots } = this;
    if (count > BATCH) return probed;
    this.plan.chooseBest(LEAST_PROBED_POSTINGS);
    maxScore.keepHighest(BATCH);
    for (let i = 0; i < maxScore.size; i++) drawn[i] = i;
    this.refine(maxScore.size, minScore);
    const from = Math.max(this.ready - count, 0);
    this.prefetchVectors(from, this.ready);
    for (let i = this.ready - 1; i >= from; i--) if (this.forward.isLive(readySlots[i])) probed.push(readySlots[i]);
    return probed;
  }

  /** Returns how many postings and slots it read. */
  find(minScore: number): number {
    const { plan, maxScore, firsts } = this;
    plan.chooseEnough(SKIPPED_SHARE * minScore);
    maxScore.keepPromising(minScore);
    if (maxScore.size > this.chain.length) this.chain = withRoom(this.chain, maxScore.size);
    const { chain } = this;
    const { slots, products, perPrefixNorm } = maxScore;
    const { prefixNorms, norms, capacity } = this.postings;
    const row = plan.skippedTier * capacity;
    const unit = plan.unit * BYTE_UNIT * BUCKETS;
    firsts.fill(-1);
    for (let i = maxScore.size - 1; i >= 0; i--) {
      const slot = slots[i];
      const bucket =
        Math.min((unit * (products[i] + perPrefixNorm * prefixNorms[row + slot])) / norms[slot], BUCKETS) | 0;
      chain[i] = firsts[bucket];
      firsts[bucket] = i;
    }
    this.bucket = BUCKETS;
    this.ready = 0;
    return maxScore.work;
  }

  /** The slot of the next vector that may reach `score`, or -1. */
  next(score: number): number {
    for (;;) {
      while (this.ready > 0 && this.readyBounds[--this.ready] >= score) {
        if (this.forward.isLive(this.readySlots[this.ready])) return this.readySlots[this.ready];
      }
      const size = this.draw(score);
      if (size === 0) return -1;
      this.refine(size, score);
      this.prefetchVectors(0, this.ready);
    }
  }

  private draw(score: number): number {
    const { firsts, chain, drawn } = this;
    const last = Math.floor(score * BUCKETS);
    let size = 0;
    while (size < BATCH && this.bucket >= last) {
      const candidate = firsts[this.bucket];
      if (candidate < 0) {
        this.bucket--;
      } else {
        drawn[size++] = candidate;
        firsts[this.bucket] = chain[candidate];
      }
    }
    return size;
  }

  /** Fills the batch with the drawn vectors whose tighter upper bound still reaches `score`. */
  private refine(size: number, score: number): void {
    const { drawn, readySlots, readyBounds } = this;
    const { slots, products } = this.maxScore;
    const { columns, packed } = this.postings;
    for (let i = 0; i < size && this.plan.heads > 0; i++) {
      const start = (slots[drawn[i]] * columns) >> 2;
      prefetchRange(packed.heads, start, start + (columns >> 2));
    }
    let ready = 0;
    for (let i = 0; i < size; i++) {
      const slot = slots[drawn[i]];
      const bound = this.tighterBound(slot, products[drawn[i]]);
      if (bound < score || this.probed.includes(slot)) continue;
      let at = ready++;
      for (; at > 0 && readyBounds[at - 1] >= bound; at--) {
        readyBounds[at] = readyBounds[at - 1];
        readySlots[at] = readySlots[at - 1];
      }
      readyBounds[at] = bound;
      readySlots[at] = slot;
    }
    this.ready = ready;
  }

  private prefetchVectors(from: number, to: number): void {
    const { readySlots: slots } = this;
    const { data, starts } = this.forward;
    prefetch(starts, slots, from, to);
    for (let i = from; i < to; i++) prefetchRange(data, starts[slots[i]], starts[slots[i] + 1]);
  }

  /** Uses the stored weights of the skipped head terms, so that only the other skipped terms need an estimate. */
  private tighterBound(slot: number, product: number): number {
    const { heads: size, headColumns, headFactors, restNorm, skippedTier, unit } = this.plan;
    const { heads, columns, prefixNorms, norms, capacity, impactUnit } = this.postings;
    const start = slot * columns;
    let sum = 0;
    let square = 0;
    for (let i = 0; i < size; i++) {
      const weight = heads[start + headColumns[i]];
      sum = (sum + Math.imul(headFactors[i], weight)) | 0;
      // A weight was rounded up by less than 1.
      square = (square + Math.imul(weight, weight - 2)) | 0;
    }
    const prefixNorm = prefixNorms[skippedTier * capacity + slot];
    const skipped = sum + restNorm * Math.sqrt(Math.max(prefixNorm * prefixNorm - square, 0));
    return (unit * (BYTE_UNIT * product + impactUnit * skipped)) / norms[slot];
  }
}
