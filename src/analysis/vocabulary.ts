import { randomInt } from 'node:crypto';
import { unitAt } from './code-units.ts';

/** Random, so that nobody can prepare a text whose terms all collide. */
export const HASH_SEED: number = randomInt(2 ** 31) | 0;

/** One step of the hash that `Vocabulary.internUnits` expects, starting from `HASH_SEED`. */
export function hashUnit(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, 0x01000193);
}

/** The same array if it holds `length` items, or else a larger copy. */
export function withRoom<T extends Uint8Array | Uint16Array | Int32Array | Float32Array | Float64Array>(
  array: T,
  length: number,
): T {
  if (length <= array.length) return array;
  const grown = new (array.constructor as new (length: number) => T)(Math.max(length, array.length * 2));
  grown.set(array);
  return grown;
}

/** V8 copies a string slice of up to this length. A longer slice points into its source, and keeps it in memory. */
export const LONGEST_COPY = 12;
const SPACE = 0x20;

/** Numbers terms 0, 1, 2... A tokenizer can look one up from code units, without making a string. */
export class Vocabulary {
  /** Each term by its id. These strings keep no document alive. */
  readonly terms: string[] = [];
  /** Pairs of hash and id + 1, with linear probing. */
  private slots = new Int32Array(2 << 10);
  private shift = 22;
  private pool = new Uint16Array(1 << 12);
  private poolBytes = Buffer.from(this.pool.buffer);
  private starts = new Int32Array(1 << 10);
  private hashes = new Int32Array(1 << 10);
  private scratch = new Uint16Array(256);

  get size(): number {
    return this.terms.length;
  }

  intern(term: string): number {
    const { length } = term;
    const hash = this.load(term, length);
    const slot = this.slotOf(this.scratch, 0, length, hash);
    const id = this.slots[slot + 1] - 1;
    return id >= 0 ? id : this.add(this.scratch, length, hash, slot, length <= LONGEST_COPY ? term : undefined);
  }

  /** The id of a term, or -1. */
  find(term: string): number {
    const hash = this.load(term, term.length);
    return this.slots[this.slotOf(this.scratch, 0, term.length, hash) + 1] - 1;
  }

  internUnits(units: Uint16Array, length: number, hash: number): number {
    const slot = this.slotOf(units, 0, length, hash);
    const id = this.slots[slot + 1] - 1;
    return id >= 0 ? id : this.add(units, length, hash, slot);
  }

  /** The term that is two others in a row, with or without a space between them. */
  internJoined(first: number, second: number, spaced: boolean): number {
    const { starts } = this;
    const start = starts[this.size];
    this.reserve(starts[first + 1] - starts[first] + 1 + starts[second + 1] - starts[second]);
    // It is spelled where it will lie if it is new, and its hash goes on from that of its start.
    const { pool } = this;
    let at = start;
    let hash = this.hashes[first];
    for (let i = starts[first], end = starts[first + 1]; i < end; i++) pool[at++] = pool[i];
    if (spaced) {
      pool[at++] = SPACE;
      hash = hashUnit(hash, SPACE);
    }
    for (let i = starts[second], end = starts[second + 1]; i < end; i++) {
      const unit = pool[i];
      pool[at++] = unit;
      hash = hashUnit(hash, unit);
    }
    const slot = this.slotOf(pool, start, at - start, hash);
    const id = this.slots[slot + 1] - 1;
    if (id >= 0) return id;
    // Joining two strings is quicker than decoding one.
    return this.register(this.terms[first] + (spaced ? ' ' : '') + this.terms[second], at, hash, slot);
  }

  /** For each of another vocabulary's terms whose link is 0, sets the link to its id here plus one. An unknown term's stays 0. */
  link(other: Vocabulary, terms: Int32Array, links: Int32Array): void {
    const { slots, starts, pool } = this;
    const { hashes } = other;
    let fetched = 0;
    // Waiting for memory is most of a lookup. This loop has no branches, so its waits overlap.
    for (let i = 0; i < terms.length; i++) {
      const isLinked = (0 - links[terms[i]]) >> 31;
      const entry = slots[(this.firstSlot(hashes[terms[i]]) & ~isLinked) + 1];
      fetched |= pool[starts[entry - +(entry > 0)]];
    }
    // The compiler would drop reads that nothing uses.
    this.scratch[0] = fetched;
    for (let i = 0; i < terms.length; i++) {
      const term = terms[i];
      if (links[term] !== 0) continue;
      const start = other.starts[term];
      links[term] = slots[this.slotOf(other.pool, start, other.starts[term + 1] - start, hashes[term]) + 1];
    }
  }

  private load(term: string, length: number): number {
    if (length > this.scratch.length) this.scratch = withRoom(this.scratch, length);
    const { scratch } = this;
    let hash = HASH_SEED;
    for (let i = 0; i < length; i++) {
      const unit = unitAt(term, i);
      scratch[i] = unit;
      hash = hashUnit(hash, unit);
    }
    return hash;
  }

  private slotOf(units: Uint16Array, from: number, length: number, hash: number): number {
    const { slots, pool, starts } = this;
    const mask = slots.length - 1;
    for (let slot = this.firstSlot(hash); ; slot = (slot + 2) & mask) {
      const entry = slots[slot + 1];
      if (entry === 0) return slot;
      if (slots[slot] !== hash) continue;
      const start = starts[entry - 1];
      if (starts[entry] - start !== length) continue;
      let i = 0;
      while (i < length && pool[start + i] === units[from + i]) i++;
      if (i === length) return slot;
    }
  }

  private firstSlot(hash: number): number {
    return (Math.imul(hash, 0x9e3779b1) >>> this.shift) << 1;
  }

  private add(units: Uint16Array, length: number, hash: number, slot: number, term?: string): number {
    this.reserve(length);
    const { pool } = this;
    const start = this.starts[this.size];
    const end = start + length;
    for (let i = 0; i < length; i++) pool[start + i] = units[i];
    return this.register(term ?? this.poolBytes.toString('utf16le', 2 * start, 2 * end), end, hash, slot);
  }

  /** Makes room for a term of this length after the last. */
  private reserve(length: number): void {
    const end = this.starts[this.size] + length;
    if (end <= this.pool.length) return;
    this.pool = withRoom(this.pool, end);
    this.poolBytes = Buffer.from(this.pool.buffer);
  }

  /** Numbers the term that lies in the pool after the last one, up to `end`. */
  private register(term: string, end: number, hash: number, slot: number): number {
    const id = this.terms.push(term) - 1;
    if (id + 2 > this.starts.length) {
      this.starts = withRoom(this.starts, id + 2);
      this.hashes = withRoom(this.hashes, id + 2);
    }
    this.starts[id + 1] = end;
    this.hashes[id] = hash;
    this.slots[slot] = hash;
    this.slots[slot + 1] = id + 1;
    if (id * 4 > this.slots.length) this.rehash();
    return id;
  }

  private rehash(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 2);
    this.shift--;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = this.firstSlot(old[from]);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
