import { withRoom } from '../analysis/vocabulary.ts';
import { type DocumentVector, UNIT } from './document-vector.ts';
import { CLOSED, DOCUMENTS, END, EPOCH, POSTING, PostingLists, SLOT, START, WEIGHT } from './posting-lists.ts';

export const DAY_MS = 86_400_000;
/** A score halves for each such time between a document and a storyline. */
const HALF_LIFE_MS = 2 * DAY_MS;
/** A storyline takes no document that is further than this from it. */
export const CLOSING_MS = 5 * DAY_MS;
/** A term's present rate is measured over this many days before and after a document. */
export const RECENT_DAYS = 3;
const RECENT_MS = RECENT_DAYS * DAY_MS;
/** A storyline that has lasted longer than this is no news itself. */
const LONG_MS = RECENT_MS + DAY_MS;
/** Below 1, so that texts that consist of one usual word, such as "refund please", still join each other. */
const MAX_DISCOUNT = 0.8;
/** A term that more storylines have says nothing about any of them. This also bounds the time of a search. */
const MAX_STORYLINES_OF_TERM = 1000;
/** A little longer than `CLOSING_MS`, so that a document that is slightly late need not read the skipped postings. */
const SKIPPED_AFTER_MS = 6 * DAY_MS;

/**
 * A centroid's record: the times between which its storyline lies, and the square of its norm. During a search it also
 * has the dot product, and the part of that which is discounted. Otherwise those are 0.
 */
const [FIRST_TIME, LAST_TIME, SQUARE, PRODUCT, DISCOUNT, CENTROID] = [0, 1, 2, 3, 4, 5];

/** A document's part of a centroid. */
export interface Contribution {
  readonly lists: readonly number[];
  readonly weights: readonly number[];
}

export interface Query extends Contribution {
  readonly df: readonly number[];
  readonly time: number;
  /** The number of documents within `RECENT_DAYS` of it, over the number of all others. */
  readonly recentShare: number;
  /** From 0 to 1: the least share of the full discount that the largest term gets. */
  readonly leastDiscount: number;
  readonly leastScore: number;
}

/** An inverted index of centroids. A centroid is the sum of the vectors of a storyline's documents. */
export class Centroids {
  private readonly lists = new PostingLists();
  private readonly freeSlots: number[] = [];
  /** By slot. */
  private centroids = new Float64Array(256 * CENTROID);
  private slots = 0;
  /** During a search: the slots with a dot product. */
  private touched = new Int32Array(256 + 1);
  /** All skipped postings are of storylines that ended by this time. A new epoch starts when time jumps back. */
  private skippedUntil = Number.NEGATIVE_INFINITY;
  private epoch = 0;

  /** Returns the slot of a new, empty centroid. */
  open(): number {
    const slot = this.freeSlots.pop() ?? this.slots++;
    if (CENTROID * slot === this.centroids.length) {
      this.centroids = withRoom(this.centroids, CENTROID * (slot + 1));
      this.touched = new Int32Array(this.centroids.length / CENTROID + 1);
    }
    this.centroids[CENTROID * slot + FIRST_TIME] = Number.POSITIVE_INFINITY;
    this.centroids[CENTROID * slot + LAST_TIME] = Number.POSITIVE_INFINITY;
    return slot;
  }

  /** For a centroid from which everything has been subtracted. */
  close(slot: number): void {
    this.freeSlots.push(slot);
  }

  setTimes(slot: number, one: number, other: number): void {
    const { centroids, skippedUntil } = this;
    const last = Math.max(one, other);
    if (centroids[CENTROID * slot + LAST_TIME] <= skippedUntil && last > skippedUntil) this.skipNothing();
    centroids[CENTROID * slot + FIRST_TIME] = Math.min(one, other);
    centroids[CENTROID * slot + LAST_TIME] = last;
  }

  /** How far a time is outside those of a storyline. Documents may arrive in any order of time. */
  distance(slot: number, time: number): number {
    const { centroids } = this;
    return Math.max(centroids[CENTROID * slot + FIRST_TIME] - time, time - centroids[CENTROID * slot + LAST_TIME], 0);
  }

  /** Finds or makes the list of each term. Call `add` with the result. */
  contributionOf(dictionary: readonly string[], { terms, weights }: DocumentVector): Contribution {
    const lists = new Array<number>(terms.length);
    for (let i = 0; i < terms.length; i++) lists[i] = this.lists.listOf(dictionary, terms[i]);
    return { lists, weights };
  }

  add(slot: number, { lists, weights }: Contribution): void {
    const isEmpty = this.centroids[CENTROID * slot + SQUARE] === 0;
    let growth = 0;
    for (let i = 0; i < lists.length; i++) {
      const { pool } = this.lists;
      const weight = weights[i];
      const at = isEmpty ? -1 : this.lists.find(lists[i], slot);
      growth += weight * (at < 0 ? weight : 2 * pool[at + WEIGHT] + weight);
      if (at < 0) {
        this.lists.append(lists[i], slot, weight);
      } else {
        pool[at + WEIGHT] += weight;
        pool[at + DOCUMENTS]++;
      }
    }
    this.centroids[CENTROID * slot + SQUARE] += growth;
  }

  subtract(slot: number, { lists, weights }: Contribution): void {
    const { pool, records } = this.lists;
    for (let i = 0; i < lists.length; i++) {
      // It is mostly the oldest document that leaves.
      let at = records[lists[i] + START];
      while (pool[at + SLOT] !== slot) at += POSTING;
      pool[at + WEIGHT] -= weights[i];
      this.centroids[CENTROID * slot + SQUARE] -= weights[i] * (2 * pool[at + WEIGHT] + weights[i]);
      if (--pool[at + DOCUMENTS] === 0) this.lists.remove(lists[i], at);
    }
  }

  /** The dot product of a centroid and one of its own documents. */
  product(slot: number, { lists, weights }: Contribution): number {
    const { pool } = this.lists;
    let sum = 0;
    for (let i = 0; i < lists.length; i++) sum += weights[i] * pool[this.lists.find(lists[i], slot) + WEIGHT];
    return sum;
  }

  /**
   * Calls `found` for each centroid whose score reaches the least. The score is the cosine, with three changes.
   *
   * - The commonest terms add nothing.
   * - It fades with the time between the document and the storyline.
   * - One shared word is weak evidence, unless that word is news. So the largest term of the dot product is discounted
   *   by how usual the term is: its expected number of recent documents over its actual number. For a long storyline
   *   it is always discounted: a word that has become news belongs to a new event.
   */
  search(query: Query, found: (slot: number, score: number) => void): void {
    const { lists, weights, df, time, recentShare, leastDiscount, leastScore } = query;
    const { centroids, touched } = this;
    const { records } = this.lists;
    if (time - CLOSING_MS <= this.skippedUntil) this.skipNothing();
    this.skippedUntil = Math.max(this.skippedUntil, time - SKIPPED_AFTER_MS);
    // In a short text, a name of two words such as "New York" must not be enough for a long storyline either.
    const longDiscount = MAX_DISCOUNT * (2 - leastDiscount);
    let size = 0;
    for (let i = 0; i < lists.length; i++) {
      if (records[lists[i] + END] - records[lists[i] + START] > MAX_STORYLINES_OF_TERM * POSTING) continue;
      const recent = 1 + this.countRecent(lists[i], time);
      const discount = MAX_DISCOUNT * Math.min(Math.max(((df[i] - recent) * recentShare) / recent, leastDiscount), 1);
      size = this.addProducts(lists[i], weights[i], discount, longDiscount, size);
    }
    const least = UNIT * leastScore;
    for (let i = 0; i < size; i++) {
      const slot = touched[i];
      const at = CENTROID * slot;
      const whole = centroids[at + PRODUCT];
      const discounted = whole - centroids[at + DISCOUNT];
      centroids[at + PRODUCT] = centroids[at + DISCOUNT] = 0;
      if (whole * whole < least * least * centroids[at + SQUARE]) continue;
      const product = Math.max(discounted, (1 - MAX_DISCOUNT) * whole);
      const distance = this.distance(slot, time);
      if (product * product < least * least * centroids[at + SQUARE] || distance > CLOSING_MS) continue;
      const cosine = product / UNIT / Math.sqrt(centroids[at + SQUARE]);
      const score = cosine * Math.exp((-Math.LN2 * distance) / HALF_LIFE_MS);
      if (score >= leastScore) found(slot, score);
    }
  }

  /** Returns the new number of touched slots. */
  private addProducts(
    list: number,
    weight: number,
    discount: number,
    longDiscount: number,
    touchedBefore: number,
  ): number {
    const { centroids, touched } = this;
    const { pool, records } = this.lists;
    let size = touchedBefore;
    for (let at = records[list + START] + records[list + CLOSED], end = records[list + END]; at < end; at += POSTING) {
      const centroid = CENTROID * pool[at + SLOT];
      const product = weight * pool[at + WEIGHT];
      // With no branch, as the processor could not predict one.
      touched[size] = pool[at + SLOT];
      size += +(centroids[centroid + PRODUCT] === 0);
      centroids[centroid + PRODUCT] += product;
      const isLong = centroids[centroid + LAST_TIME] - centroids[centroid + FIRST_TIME] > LONG_MS;
      const lost = product * (isLong ? longDiscount : discount);
      if (lost > centroids[centroid + DISCOUNT]) centroids[centroid + DISCOUNT] = lost;
    }
    return size;
  }

  /**
   * About how many documents near a time have a term. Those of a long storyline are taken as evenly spread over it.
   * On the way, it moves the postings of closed storylines to the part of the list that is skipped.
   */
  private countRecent(list: number, time: number): number {
    const { centroids, skippedUntil, lists } = this;
    const { pool, records } = lists;
    let open = records[list + START] + (records[list + EPOCH] === this.epoch ? records[list + CLOSED] : 0);
    let count = 0;
    for (let at = open, end = records[list + END]; at < end; at += POSTING) {
      const first = centroids[CENTROID * pool[at + SLOT] + FIRST_TIME];
      const last = centroids[CENTROID * pool[at + SLOT] + LAST_TIME];
      if (last <= skippedUntil) {
        lists.swap(at, open);
        open += POSTING;
      } else if (last >= time - RECENT_MS && first <= time + RECENT_MS) {
        const documents = pool[at + DOCUMENTS];
        count += last - first > LONG_MS ? Math.ceil((documents * LONG_MS) / (last - first)) : documents;
      }
    }
    records[list + CLOSED] = open - records[list + START];
    records[list + EPOCH] = this.epoch;
    return count;
  }

  private skipNothing(): void {
    this.epoch = (this.epoch + 1) | 0;
    this.skippedUntil = Number.NEGATIVE_INFINITY;
  }
}
