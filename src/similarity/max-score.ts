import { withRoom } from '../analysis/vocabulary.ts';
import { BYTE_UNIT, type Postings } from './postings.ts';
import { prefetchRange } from './prefetch.ts';
import type { SearchPlan } from './search-plan.ts';

/** With more than one posting for this many slots, scanning all slots is cheaper than reading the lists twice. */
const SLOTS_PER_POSTING = 3;
/** Past this many postings, the processor fetches a list by itself. */
const FETCHED_AHEAD = 64;

/**
 * MaxScore (Turtle and Flood 1995), term at a time: reads only a plan's lists, and keeps the vectors whose upper bound
 * reaches a score. The bound is that of L2AP (Anastasiu and Karypis 2014), from the Cauchy-Schwarz inequality:
 * the skipped terms add at most (their norm in the query) × (the vector's prefix norm). These are the hot loops.
 */
export class MaxScore {
  /** The candidates, and the dot product of each with the query over the lists that were read. */
  size = 0;
  slots = new Int32Array(0);
  products = new Int32Array(0);
  /** The skipped terms add at most perPrefixNorm × prefix norm to a product. */
  perPrefixNorm = 0;
  /** How many postings and slots it read. */
  work = 0;
  /** By slot. All 0 between searches. */
  private sums = new Int32Array(0);
  private passing = new Int32Array(0);
  /** A candidate needs a product of at least perNorm × its norm. */
  private perNorm = 0;
  private readonly plan: SearchPlan;
  private readonly postings: Postings;

  constructor(plan: SearchPlan, postings: Postings) {
    this.plan = plan;
    this.postings = postings;
  }

  /** Keeps the `most` vectors with the highest products, the highest first. */
  keepHighest(most: number): void {
    const { starts, ends, factors, reads } = this.plan;
    this.begin();
    for (let i = 0; i < reads; i++) this.add(starts[i], ends[i], factors[i]);
    const { sums, slots, products } = this;
    const { pool, impactBits: bits } = this.postings;
    let size = 0;
    let least = 0;
    for (let i = 0; i < reads; i++) {
      for (let at = starts[i], end = ends[i]; at < end; at++) {
        const slot = pool[at] >> bits;
        const sum = sums[slot];
        sums[slot] = 0;
        if (sum <= least) continue;
        let to = size < most ? size++ : most - 1;
        for (; to > 0 && products[to - 1] < sum; to--) {
          products[to] = products[to - 1];
          slots[to] = slots[to - 1];
        }
        products[to] = sum;
        slots[to] = slot;
        if (size === most) least = products[most - 1];
      }
    }
    this.size = size;
  }

  /** Keeps the vectors whose upper bound reaches `minScore`. */
  keepPromising(minScore: number): void {
    const { plan, postings } = this;
    this.begin();
    this.perPrefixNorm = Math.ceil((plan.skippedNorm * postings.impactUnit) / BYTE_UNIT);
    this.perNorm = Math.floor(minScore / plan.unit / BYTE_UNIT);
    if (plan.length * SLOTS_PER_POSTING > postings.size) this.bySlots();
    else this.byLists();
  }

  private begin(): void {
    const { plan, postings } = this;
    if (postings.capacity >= this.sums.length) {
      this.sums = withRoom(this.sums, postings.capacity + 1);
      this.passing = withRoom(this.passing, postings.capacity + 1);
      this.slots = withRoom(this.slots, postings.capacity + 1);
      this.products = withRoom(this.products, postings.capacity + 1);
    }
    for (let i = 0; i < plan.reads; i++) {
      prefetchRange(postings.pool, plan.starts[i], Math.min(plan.ends[i], plan.starts[i] + FETCHED_AHEAD));
    }
    this.size = 0;
  }

  private bySlots(): void {
    const { starts, ends, factors, reads, length } = this.plan;
    for (let i = 0; i < reads; i++) this.add(starts[i], ends[i], factors[i]);
    this.keepOfFours(this.findPassingFours());
    this.work = length + this.postings.size;
  }

  /** The longest list is added last and tested in the same pass, so it is read only once. */
  private byLists(): void {
    const { starts, ends, factors, reads, length } = this.plan;
    let longest = 0;
    for (let i = 1; i < reads; i++) if (ends[i] - starts[i] > ends[longest] - starts[longest]) longest = i;
    for (let i = 0; i < reads; i++) if (i !== longest) this.add(starts[i], ends[i], factors[i]);
    if (reads > 0) this.keepOfList(starts[longest], ends[longest], factors[longest]);
    for (let i = 0; i < reads; i++) if (i !== longest) this.keepOfList(starts[i], ends[i], 0);
    this.work = 2 * length;
  }

  private add(start: number, end: number, factor: number): void {
    const { sums } = this;
    const { pool, impactBits: bits } = this.postings;
    const mask = (1 << bits) - 1;
    let at = start;
    for (; at + 3 < end; at += 4) {
      const a = pool[at];
      const b = pool[at + 1];
      const c = pool[at + 2];
      const d = pool[at + 3];
      sums[a >> bits] += Math.imul(factor, a & mask);
      sums[b >> bits] += Math.imul(factor, b & mask);
      sums[c >> bits] += Math.imul(factor, c & mask);
      sums[d >> bits] += Math.imul(factor, d & mask);
    }
    for (; at < end; at++) sums[pool[at] >> bits] += Math.imul(factor, pool[at] & mask);
  }

  /** Nearly all slots fail, so it tests four at a time. Lists the groups of four in which one passes, and counts them. */
  private findPassingFours(): number {
    const { sums, passing } = this;
    const { prefixNorms, norms } = this.postings.packed;
    const perPrefixNorm = this.perPrefixNorm | 0;
    const perNorm = this.perNorm | 0;
    const row = (this.plan.skippedTier * this.postings.capacity) >> 2;
    const fours = (this.postings.size + 3) >> 2;
    let size = 0;
    for (let four = 0; four < fours; four++) {
      const s = prefixNorms[(row + four) | 0];
      const n = norms[four];
      const at = four << 2;
      const a = sums[at] + Math.imul(perPrefixNorm, s & 0xff) - Math.imul(perNorm, n & 0xff);
      const b = sums[at | 1] + Math.imul(perPrefixNorm, (s >> 8) & 0xff) - Math.imul(perNorm, (n >> 8) & 0xff);
      const c = sums[at | 2] + Math.imul(perPrefixNorm, (s >> 16) & 0xff) - Math.imul(perNorm, (n >> 16) & 0xff);
      const d = sums[at | 3] + Math.imul(perPrefixNorm, s >>> 24) - Math.imul(perNorm, n >>> 24);
      if ((a & b & c & d) >= 0) passing[size++] = at;
    }
    return size;
  }

  private keepOfFours(fours: number): void {
    const { sums, passing, slots, products } = this;
    const { prefixNorms, norms, capacity } = this.postings;
    const perPrefixNorm = this.perPrefixNorm | 0;
    const perNorm = this.perNorm | 0;
    const row = this.plan.skippedTier * capacity;
    let size = 0;
    for (let i = 0; i < 4 * fours; i++) {
      const slot = passing[i >> 2] | (i & 3);
      const sum = sums[slot];
      const gap = sum + Math.imul(perPrefixNorm, prefixNorms[row + slot]) - Math.imul(perNorm, norms[slot]);
      slots[size] = slot;
      products[size] = sum;
      size += ~(gap | (sum - 1)) >>> 31;
    }
    sums.fill(0, 0, this.postings.size);
    this.size = size;
  }

  /** Adds `factor` × impact to each vector of a list, and tests it. The sum is cleared, so no vector is kept twice. */
  private keepOfList(start: number, end: number, factor: number): void {
    const { sums, slots, products } = this;
    const { pool, impactBits: bits, prefixNorms, norms, capacity } = this.postings;
    const mask = (1 << bits) - 1;
    const perPrefixNorm = this.perPrefixNorm | 0;
    const perNorm = this.perNorm | 0;
    const row = (this.plan.skippedTier * capacity) | 0;
    for (let at = start; at < end; at++) {
      const posting = pool[at];
      const slot = posting >> bits;
      const sum = (sums[slot] + Math.imul(factor, posting & mask)) | 0;
      sums[slot] = 0;
      const most = (sum + Math.imul(perPrefixNorm, prefixNorms[(row + slot) | 0])) | 0;
      if (most < Math.imul(perNorm, norms[slot]) || sum === 0) continue;
      slots[this.size] = slot;
      products[this.size++] = sum;
    }
  }
}
