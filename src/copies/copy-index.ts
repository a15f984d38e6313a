import { bitCount } from '../analysis/bit-count.ts';
import { CopyKeys, EXACT, FIRST_PAIR, KEYS } from './copy-keys.ts';
import { isBrief, isCopy } from './copy-rule.ts';
import { KeyRings, NO_NODE } from './key-rings.ts';

/** Only the latest documents with a key are compared, so a template that has been used often costs no more. */
const TRIED_BY_KEY = 4;
/** A text of this length shares more than one pair with its copies. */
const WORDS_FOR_TWO_PAIRS = 24;

interface Held<D> {
  readonly document: D;
  readonly signature: Int32Array;
  /** Only for a brief text, since the author of a longer one makes no difference. */
  readonly author: string | undefined;
  readonly arrival: number;
  readonly keyCount: number;
}

/**
 * Finds which earlier document a text is a copy of. The time does not grow with the number of documents. An answer
 * depends only on the documents that the index holds and on their order. Its owner decides when a document leaves.
 */
export class CopyIndex<D> {
  /** By slot. */
  private readonly held: (Held<D> | undefined)[] = [];
  private readonly wordBits: number[] = [];
  private readonly freeSlots: number[] = [];
  private arrivals = 0;
  /** A node is `slot * KEYS + i`, for key i of a document. */
  private readonly rings = new KeyRings();
  private readonly query = new CopyKeys();

  /** Keeps a document and its signature. Returns its slot, and the earliest document that it is a copy of. */
  add(document: D, signature: Int32Array, givenAuthor?: string): { slot: number; original: D | undefined } {
    const author = isBrief(signature) ? givenAuthor : undefined;
    const original = this.find(signature, author);
    const { keys, size, wordBits } = this.query;
    const slot = this.freeSlots.pop() ?? this.held.length;
    this.held[slot] = { document, signature, author, arrival: this.arrivals++, keyCount: size };
    this.wordBits[slot] = wordBits;
    for (let i = 0; i < size; i++) this.rings.add(slot * KEYS + i, keys[i]);
    return { slot, original };
  }

  remove(slot: number): void {
    for (let i = 0, { keyCount } = this.at(slot); i < keyCount; i++) this.rings.remove(slot * KEYS + i);
    this.held[slot] = undefined;
    this.freeSlots.push(slot);
  }

  signatureAt(slot: number): Int32Array {
    return this.at(slot).signature;
  }

  /** The earliest document that a text is a copy of. */
  find(signature: Int32Array, givenAuthor?: string): D | undefined {
    const { query, rings } = this;
    const author = isBrief(signature) ? givenAuthor : undefined;
    query.read(signature, author);
    let best: Held<D> | undefined;
    let tried: number[] | undefined;
    for (let i = 0; i < query.size; i++) {
      const newest = rings.newest(query.keys[i]);
      if (newest === NO_NODE) continue;
      for (let node = newest, left = TRIED_BY_KEY; left > 0; left = node === newest ? 0 : left - 1) {
        const candidate = (node / KEYS) | 0;
        node = rings.older[node];
        if (i >= FIRST_PAIR && !this.isClose(candidate, signature.length)) continue;
        const slot = this.firstWithWordingOf(candidate);
        tried ??= [];
        if (tried.includes(slot)) continue;
        tried.push(slot);
        const other = this.at(slot);
        if (best && best.arrival < other.arrival) continue;
        // Two people who write the same brief text have not copied each other.
        const isOtherPerson = author !== undefined && other.author !== undefined && author !== other.author;
        if (!isOtherPerson && isCopy(signature, other.signature)) best = other;
      }
    }
    return best?.document;
  }

  private at(slot: number): Held<D> {
    return this.held[slot] as Held<D>;
  }

  private firstWithWordingOf(slot: number): number {
    const { rings } = this;
    const node = slot * KEYS + EXACT;
    return rings.older[node] === node ? slot : (rings.newer[rings.newest(rings.keys[node])] / KEYS) | 0;
  }

  /** A quick test that rules out most of the documents that share a pair with the query by chance. */
  private isClose(slot: number, words: number): boolean {
    const { keys, size, wordBits } = this.query;
    if (words < WORDS_FOR_TWO_PAIRS) {
      const other = this.wordBits[slot];
      const unshared = Math.min(bitCount(wordBits & ~other), bitCount(other & ~wordBits));
      return 2 * unshared <= bitCount(wordBits & other);
    }
    let shared = 0;
    for (let j = FIRST_PAIR, { keyCount } = this.at(slot); j < keyCount; j++) {
      for (let i = FIRST_PAIR; i < size; i++) if (this.rings.keys[slot * KEYS + j] === keys[i]) shared++;
    }
    return shared >= 2;
  }
}
