import { readOrder } from '../../../analysis/auto/word-order.ts';
import { withRoom } from '../../../analysis/vocabulary.ts';
import type { Phrase } from '../../../query/phrase.ts';
import { OPEN, type TermParts } from '../../../query/term-parts.ts';

export const SEGMENT_SIZE = 4096;
const MAX_COUNT = 0xffff;
/** No token takes more bytes of a word order. */
const TOKEN_BYTES = 5;
const NO_CELL = 0;

/** What is kept of a document, with its terms as indexes into `dictionary`. */
export interface Content {
  readonly dictionary: readonly string[];
  readonly terms: Int32Array;
  readonly counts: ArrayLike<number>;
  readonly order: Uint8Array;
  readonly length: number;
  readonly titleSize: number;
  /** The keys of its group and its author. */
  readonly labels: readonly string[];
}

// Verifying never pauses, so all segments share this.
let codes = new Int32Array(1 << 12);

/** Some consecutive documents with their postings and word order. It only grows, and is dropped whole. */
export class Segment<D> {
  /** By slot. Those that have left the window stay here. */
  readonly documents: D[] = [];
  readonly lengths: number[] = [];
  /** How many are still in the window. */
  live = 0;
  private readonly parts: TermParts;
  private readonly dictionary: string[] = [];
  private readonly ids = new Map<string, number>();
  /** For a key, the longer terms that hold it. */
  private readonly compounds = new Map<string, number[]>();
  private readonly labelled = new Map<string, number[]>();
  private readonly labels: (readonly string[])[] = [];
  private readonly titleSizes: number[] = [];
  /** A cell is one term of one document. Each links to the term's cell before it, so a term's cells are its postings. */
  private terms = new Int32Array(0);
  private counts = new Uint16Array(0);
  private slots = new Uint16Array(0);
  private previous = new Int32Array(0);
  private readonly lastCells: number[] = [];
  private readonly firstCells = [NO_CELL + 1];
  private orders = new Uint8Array(0);
  private readonly firstBytes = [0];
  /** By index in the latest content's dictionary: the term's id plus one, or 0. */
  private links = new Int32Array(0);
  private linked: readonly string[] = [];

  constructor(parts: TermParts) {
    this.parts = parts;
  }

  add(document: D, content: Content): void {
    const { dictionary, terms, counts, order } = content;
    const slot = this.documents.length;
    const first = this.firstCells[slot];
    const end = first + terms.length;
    if (dictionary !== this.linked) this.links = new Int32Array(dictionary.length);
    this.linked = dictionary;
    if (end > this.terms.length) {
      this.terms = withRoom(this.terms, end);
      this.counts = withRoom(this.counts, end);
      this.slots = withRoom(this.slots, end);
      this.previous = withRoom(this.previous, end);
    }
    const { links, lastCells } = this;
    for (let i = 0; i < terms.length; i++) links[terms[i]] ||= this.intern(dictionary[terms[i]]) + 1;
    for (let i = 0, cell = first; cell < end; i++, cell++) {
      const term = links[terms[i]] - 1;
      this.terms[cell] = term;
      this.counts[cell] = Math.min(counts[i], MAX_COUNT);
      this.slots[cell] = slot;
      this.previous[cell] = lastCells[term];
      lastCells[term] = cell;
    }
    this.orders = withRoom(this.orders, this.firstBytes[slot] + order.length);
    this.orders.set(order, this.firstBytes[slot]);
    for (const label of content.labels) addTo(this.labelled, label, slot);
    this.firstBytes.push(this.firstBytes[slot] + order.length);
    this.firstCells.push(end);
    this.labels.push(content.labels);
    this.lengths.push(content.length);
    this.titleSizes.push(content.titleSize);
    this.documents.push(document);
    this.live++;
  }

  /** Gives up the room for more documents. */
  trim(): void {
    const [cells, bytes] = [this.firstCells[this.documents.length], this.firstBytes[this.documents.length]];
    this.terms = this.terms.slice(0, cells);
    this.counts = this.counts.slice(0, cells);
    this.slots = this.slots.slice(0, cells);
    this.previous = this.previous.slice(0, cells);
    this.orders = this.orders.slice(0, bytes);
    [this.linked, this.links] = [[], new Int32Array(0)];
  }

  contentOf(slot: number): Content {
    const [first, end] = [this.firstCells[slot], this.firstCells[slot + 1]];
    return {
      dictionary: this.dictionary,
      terms: this.terms.subarray(first, end),
      counts: this.counts.subarray(first, end),
      order: this.orders.subarray(this.firstBytes[slot], this.firstBytes[slot + 1]),
      length: this.lengths[slot],
      titleSize: this.titleSizes[slot],
      labels: this.labels[slot],
    };
  }

  slotsWith(label: string): readonly number[] {
    return this.labelled.get(label) ?? [];
  }

  /**
   * Sets `found`, by slot, to how often each document has a phrase. Returns the slots that may have it, but whose order is
   * not known.
   */
  count(phrase: Phrase, inTitle: boolean, found: Float32Array): number[] {
    const { counts, slots, previous, lastCells } = this;
    const holders = new Map<string, readonly number[]>();
    const holdersOf = (key: string): readonly number[] =>
      holders.get(key) ?? holders.set(key, this.holdersOf(key)).get(key) ?? [];
    for (const term of phrase.key === undefined || inTitle ? [] : holdersOf(phrase.key)) {
      // A typed array ignores the slots of documents that came after the search began.
      for (let cell = lastCells[term]; cell !== NO_CELL; cell = previous[cell]) found[slots[cell]] += counts[cell];
    }
    if (phrase.isPlain && !inTitle) return [];

    /** By slot: how many of the phrase's needs it meets, one after the other. */
    const met = new Uint16Array(found.length);
    for (const [i, keys] of phrase.needs.entries()) {
      let any = false;
      for (const term of keys.flatMap(holdersOf)) {
        for (let cell = lastCells[term]; cell !== NO_CELL; cell = previous[cell]) {
          if (met[slots[cell]] !== i) continue;
          met[slots[cell]] = i + 1;
          any = true;
        }
      }
      if (!any) return [];
    }
    const mayStart = new Uint8Array(this.dictionary.length);
    for (const term of phrase.firstKeys.flatMap(holdersOf)) mayStart[term] = 1;
    const unordered: number[] = [];
    for (let slot = 0; slot < found.length; slot++) {
      if (met[slot] < phrase.needs.length || found[slot] > 0 || (inTitle && this.titleSizes[slot] === 0)) continue;
      if (this.firstBytes[slot] === this.firstBytes[slot + 1]) unordered.push(slot);
      else found[slot] = this.verify(phrase, slot, inTitle ? this.titleSizes[slot] : 2 ** 28, mayStart);
    }
    return unordered;
  }

  private verify(phrase: Phrase, slot: number, mostTokens: number, mayStart: Uint8Array): number {
    const first = this.firstBytes[slot];
    const order = this.orders.subarray(first, Math.min(this.firstBytes[slot + 1], first + TOKEN_BYTES * mostTokens));
    codes = withRoom(codes, order.length);
    const size = readOrder(order, this.terms.subarray(this.firstCells[slot], this.firstCells[slot + 1]), codes);
    const tokens = { codes, size, dictionary: this.dictionary };
    return phrase.count(tokens, Math.min(size, mostTokens), MAX_COUNT, undefined, mayStart);
  }

  private holdersOf(key: string): readonly number[] {
    if (!key.endsWith(OPEN)) {
      const [id, longer = []] = [this.ids.get(key), this.compounds.get(key)];
      return id === undefined ? longer : [id, ...longer];
    }
    const { dictionary, parts } = this;
    const prefix = key.slice(0, -1);
    const found: number[] = [];
    for (let id = 0; id < dictionary.length; id++) {
      if (dictionary[id].includes(prefix[0]) && parts.startsWith(dictionary[id], prefix)) found.push(id);
    }
    return found;
  }

  private intern(term: string): number {
    let id = this.ids.get(term);
    if (id !== undefined) return id;
    id = this.dictionary.push(term) - 1;
    this.ids.set(term, id);
    this.lastCells.push(NO_CELL);
    for (const key of this.parts.of(term)?.keys ?? []) if (key !== term) addTo(this.compounds, key, id);
    return id;
  }
}

function addTo(lists: Map<string, number[]>, key: string, item: number): void {
  lists.get(key)?.push(item) ?? lists.set(key, [item]);
}
