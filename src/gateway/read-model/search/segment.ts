import { BREAK_BITS, BREAK_MASK } from '../../../analysis/auto/positions/word-order.ts';
import { withRoom } from '../../../analysis/vocabulary.ts';
import type { Phrase, Tokens } from '../../../query/phrase.ts';
import { Postings } from './postings.ts';
import { addTo, type SegmentTerms } from './segment-terms.ts';

/** The slot of every 32nd position is stored. */
const BLOCK_BITS = 5;
/** A search makes the postings anew once more tokens than this have come since. */
const MOST_SCANNED = 20_000;
/** What a term may be to a phrase. */
const [FIRST, ANCHOR, LAST] = [1, 2, 4];

/** What is kept of a document. */
export interface Content extends Tokens {
  /** If false, the tokens are its terms, each as often as it occurs. */
  readonly hasOrder: boolean;
  readonly length: number;
  readonly titleSize: number;
  /** The keys of its group and its author. */
  readonly labels: readonly string[];
}

export interface Timed {
  readonly time: number;
}

/** The tokens of some consecutive documents, one after the other. It only grows, until it is closed. */
export class Segment<D extends Timed> {
  /** By slot, as are the next three. Those that have left the window stay here. */
  readonly documents: D[] = [];
  /** 1 while it is in the window. A search reads these lists, since it would wait for memory at each document. */
  readonly isLive: number[] = [];
  readonly lengths: number[] = [];
  readonly times: number[] = [];
  live = 0;
  readonly terms: SegmentTerms;
  private readonly labelled = new Map<string, number[]>();
  private readonly labels: (readonly string[])[] = [];
  private readonly titleSizes: number[] = [];
  private readonly hasOrder: boolean[] = [];
  /** By slot: the position of its first token. */
  private readonly starts = [0];
  private readonly blockSlots: number[] = [];
  private codes = new Int32Array(0);
  private postings = new Postings(this.codes, 0);
  /** By index in the latest content's dictionary: the term's id plus one, or 0. */
  private links = new Int32Array(0);
  private linked: readonly string[] = [];

  constructor(terms: SegmentTerms) {
    this.terms = terms;
  }

  get tokenCount(): number {
    return this.starts[this.documents.length];
  }

  /** Returns its slot. */
  add(document: D, content: Content): number {
    const { dictionary, size } = content;
    const [slot, first] = [this.documents.length, this.tokenCount];
    this.links =
      dictionary === this.linked ? withRoom(this.links, dictionary.length) : new Int32Array(dictionary.length);
    this.linked = dictionary;
    this.codes = withRoom(this.codes, first + size);
    const { links, codes } = this;
    for (let i = 0; i < size; i++) {
      const code = content.codes[i];
      const word = code >> BREAK_BITS;
      if (word >= 0) links[word] ||= this.terms.intern(dictionary[word]) + 1;
      codes[first + i] = word < 0 ? code : ((links[word] - 1) << BREAK_BITS) | (code & BREAK_MASK);
    }
    while (this.blockSlots.length << BLOCK_BITS < first + size) this.blockSlots.push(slot);
    for (const label of content.labels) addTo(this.labelled, label, slot);
    this.starts.push(first + size);
    this.labels.push(content.labels);
    this.lengths.push(content.length);
    this.titleSizes.push(content.titleSize);
    this.hasOrder.push(content.hasOrder);
    this.times.push(document.time);
    this.isLive.push(1);
    this.live++;
    return this.documents.push(document) - 1;
  }

  remove(slot: number): void {
    this.isLive[slot] = 0;
    this.live--;
  }

  close(): void {
    this.codes = this.codes.slice(0, this.tokenCount);
    this.index();
    this.terms.join();
    [this.linked, this.links] = [[], new Int32Array(0)];
  }

  contentOf(slot: number): Content {
    const codes = this.codes.subarray(this.starts[slot], this.starts[slot + 1]);
    return {
      codes,
      size: codes.length,
      dictionary: this.terms.dictionary,
      hasOrder: this.hasOrder[slot],
      length: this.lengths[slot],
      titleSize: this.titleSizes[slot],
      labels: this.labels[slot],
    };
  }

  slotsWith(label: string): readonly number[] {
    return this.labelled.get(label) ?? [];
  }

  /**
   * Adds to `found`, by slot, how often each document has a phrase. A document that may have it, but whose order is not known,
   * goes into `unordered`. Either may get the slot of a document that came after the search began. Returns false if it added nothing.
   */
  count(phrase: Phrase, inTitle: boolean, found: Float32Array, unordered: Set<number>): boolean {
    const { starts, titleSizes, hasOrder } = this;
    if (this.tokenCount - this.postings.end > MOST_SCANNED) this.index();
    const whole = phrase.key === undefined ? [] : this.terms.holdersOfAny([phrase.key]);
    const positions = this.positionsOf(whole);
    for (let i = 0; i < positions.length; i++) {
      const slot = this.slotAt(positions[i]);
      if (inTitle && !hasOrder[slot]) unordered.add(slot);
      else if (!inTitle || positions[i] - starts[slot] < titleSizes[slot]) found[slot]++;
    }
    return (!phrase.isPlain && this.countSpread(phrase, inTitle, found, unordered)) || positions.length > 0;
  }

  /** The matches that take several tokens. They are looked for around the phrase's rarest word, its anchor. */
  private countSpread(phrase: Phrase, inTitle: boolean, found: Float32Array, unordered: Set<number>): boolean {
    const { codes, starts, titleSizes, hasOrder } = this;
    const { dictionary } = this.terms;
    const holdersOf = (keys: readonly string[]): readonly number[] => this.terms.holdersOfAny(keys, phrase.key);
    const needed = phrase.needs.map(holdersOf);
    if (needed.some((terms) => terms.length === 0)) return false;
    const anchors = needed[this.rarestOf(needed)];
    const positions = this.positionsOf(anchors);
    if (positions.length === 0) return false;
    const roles = new Uint8Array(dictionary.length);
    for (const term of holdersOf(phrase.firstKeys)) roles[term] |= FIRST;
    for (const term of anchors) roles[term] |= ANCHOR;
    for (const term of needed[needed.length - 1]) roles[term] |= LAST;
    const roleAt = (at: number): number =>
      codes[at] < 0 ? FIRST * Number(phrase.startsWithStopWord) : roles[codes[at] >> BREAK_BITS];
    const tokens = { codes, size: codes.length, dictionary };
    const reach = phrase.mostTokens;
    let hasFound = false;
    for (let i = 0; i < positions.length; i++) {
      const anchor = positions[i];
      const slot = this.slotAt(anchor);
      if (!hasOrder[slot]) {
        unordered.add(slot);
        continue;
      }
      const end = inTitle ? Math.min(starts[slot] + titleSizes[slot], starts[slot + 1]) : starts[slot + 1];
      for (let first = anchor; first >= starts[slot] && first > anchor - reach && anchor < end; first--) {
        const role = roleAt(first);
        // What starts from there back is that anchor's to find.
        if (first < anchor && role & ANCHOR) break;
        if (!(role & FIRST)) continue;
        const limit = Math.min(end, first + reach);
        let last = first;
        while (last < limit && !(roleAt(last) & LAST)) last++;
        if (last === limit || phrase.endOfMatch(tokens, end, first) < 0) continue;
        found[slot]++;
        hasFound = true;
      }
    }
    return hasFound;
  }

  private index(): void {
    this.postings = new Postings(this.codes.subarray(0, this.tokenCount), this.terms.dictionary.length);
  }

  private rarestOf(lists: readonly (readonly number[])[]): number {
    const costs = lists.map((terms) => terms.reduce((sum, term) => sum + this.postings.countOf(term), 0));
    return costs.indexOf(Math.min(...costs));
  }

  private positionsOf(terms: readonly number[]): Int32Array {
    return this.postings.positionsOf(terms, this.codes, this.tokenCount, this.terms.dictionary.length);
  }

  private slotAt(position: number): number {
    let slot = this.blockSlots[position >> BLOCK_BITS];
    while (this.starts[slot + 1] <= position) slot++;
    return slot;
  }
}
