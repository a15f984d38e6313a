import { unitAt } from '../code-units.ts';
import { HASH_SEED, hashUnit, type Vocabulary, withRoom } from '../vocabulary.ts';
import { Specificity } from './specificity.ts';
import type { Usage, Word } from './token.ts';

const MOST_WORDS = 400_000;
const MOST_BYTES = 24 << 20;
/** Room for the longest document's words on top of a full cache. */
const RECORD_MASK = (1 << 27) - 1;
const LETTERS_IN_SYLLABLE = 2.5;
/** Kana, Han and Hangul lie above it. */
const FIRST_SYLLABIC_UNIT = 0x3000;
const LAST_DIGIT_UNIT = 0x39;

/** A token's traits are packed in one integer: the gap before it, its kind, and more. */
export const GAP_MASK = 7;
export const KIND_SHIFT = 3;
export const KIND_MASK = 63;
/** That of its `Usage`, in 3 bits. */
export const SPECIFICITY_SHIFT = 9;
export const CAPITAL = 1 << 12;
export const ALL_CAPITALS = 1 << 13;
export const SYLLABIC = 1 << 14;
export const POSSESSIVE = 1 << 15;
/** Its length up to 15, with a syllable as long as the letters that would spell it. */
export const LETTERS_SHIFT = 16;
export const LETTERS_MASK = 15;
/** The other fields of its `Usage`, with 3, 3, 2 and 4 bits. */
export const VERB_LEVEL_SHIFT = 20;
export const FREQUENCY_SHIFT = 23;
export const NAME_LEVEL_SHIFT = 26;
export const GROUP_SHIFT = 28;
const NO_USAGE = Specificity.unrated << SPECIFICITY_SHIFT;
/** A token is its traits, its term and the index of its text. */
export const TOKEN_SIZE = 3;
export const NO_TERM = -1;
/** In the cache, a word's last token has these above the index of its text: a flag, and the least gap after the word. */
export const LAST = 1 << 26;
export const GAP_AFTER_SHIFT = 27;

/**
 * The tokens of every spelling met so far. A spelling and its tokens lie side by side, because waiting for memory is most
 * of the time that a known word takes.
 */
export class WordCache {
  /** For each spelling: its length, its code units, then its tokens. */
  records = new Int32Array(1 << 12);
  /** It only grows, so an analysis can keep it. */
  readonly texts: string[] = [];
  private units = new Uint16Array(this.records.buffer);
  /** With linear probing. Each has a record, and above it a few bits of the hash. */
  private slots = new Int32Array(1 << 16);
  private shift = 16;
  private used = 1;
  private size = 0;

  constructor(private readonly vocabulary: Vocabulary) {}

  get isFull(): boolean {
    return this.size > MOST_WORDS || this.used * Int32Array.BYTES_PER_ELEMENT > MOST_BYTES;
  }

  /** Starts fetching what `find` will read. A loop of these has no branches, so its waits for memory overlap. */
  prefetch(hash: number): number {
    return this.records[this.slots[this.firstSlot(hash)] & RECORD_MASK];
  }

  /** Where the first token of a spelling is in `records`, or 0. */
  find(text: Uint16Array, start: number, length: number, hash: number): number {
    const { slots, records, units } = this;
    for (let slot = this.firstSlot(hash); ; slot = (slot + 1) & (slots.length - 1)) {
      const record = slots[slot] & RECORD_MASK;
      if (record === 0) return 0;
      if (((slots[slot] ^ hash) & ~RECORD_MASK) !== 0 || records[record] !== length) continue;
      const first = 2 * record + 2;
      let i = 0;
      while (i < length && units[first + i] === text[start + i]) i++;
      if (i === length) return record + 1 + ((length + 1) >> 1);
    }
  }

  /** Adds a spelling that `find` did not find, and returns what it will find from now on. */
  add(spelling: Uint16Array, start: number, length: number, hash: number, { tokens, gap: gapAfter }: Word): number {
    const record = this.used;
    const first = record + 1 + ((length + 1) >> 1);
    this.used = first + TOKEN_SIZE * tokens.length;
    if (this.used > this.records.length) {
      this.records = withRoom(this.records, this.used);
      this.units = new Uint16Array(this.records.buffer);
    }
    const { records, units, vocabulary } = this;
    records[record] = length;
    for (let i = 0; i < length; i++) units[2 * record + 2 + i] = spelling[start + i];
    let at = first;
    for (const { text, term, kind, gap, usage, isPossessive } of tokens) {
      // A digit cannot be a capital, but "49ers" is written as a name all the same.
      const isNameWithDigit = usage?.nameLevel === 3 && unitAt(text, 0) <= LAST_DIGIT_UNIT;
      const shape = shapeOf(text) | (isPossessive ? POSSESSIVE : 0) | (isNameWithDigit ? CAPITAL : 0);
      records[at++] = gap | (kind << KIND_SHIFT) | shape | (usage ? packed(usage, (shape & CAPITAL) !== 0) : NO_USAGE);
      const id = term === '' ? NO_TERM : vocabulary.intern(term);
      records[at++] = id;
      // A Korean noun comes in many spellings. With one string for all, there is less to collect and to wait for.
      records[at++] = this.texts.push(id !== NO_TERM && text === term ? vocabulary.terms[id] : text) - 1;
    }
    records[at - 1] |= LAST | (gapAfter << GAP_AFTER_SHIFT);
    this.insert(record, hash);
    if (++this.size * 2 > this.slots.length) this.grow();
    return first;
  }

  private firstSlot(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.shift;
  }

  private insert(record: number, hash: number): void {
    const { slots } = this;
    let slot = this.firstSlot(hash);
    while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = (hash & ~RECORD_MASK) | record;
  }

  private grow(): void {
    const { records, units } = this;
    this.slots = new Int32Array(2 * this.slots.length);
    this.shift--;
    for (let at = 1; at < this.used; at += TOKEN_SIZE) {
      let hash = HASH_SEED;
      for (let i = 2 * at + 2, end = i + records[at]; i < end; i++) hash = hashUnit(hash, units[i]);
      this.insert(at, hash);
      at += 1 + ((records[at] + 1) >> 1);
      while (!(records[at + 2] & LAST)) at += TOKEN_SIZE;
    }
  }
}

function packed({ verbLevel, frequency, nameLevel, group, specificity }: Usage, hasCapital: boolean): number {
  // Without a capital, only a word that is always a name is one.
  const asName = hasCapital || nameLevel === 3 ? nameLevel : 0;
  return (
    (specificity << SPECIFICITY_SHIFT) |
    (verbLevel << VERB_LEVEL_SHIFT) |
    (frequency << FREQUENCY_SHIFT) |
    (asName << NAME_LEVEL_SHIFT) |
    (group << GROUP_SHIFT)
  );
}

const SMALL = 1;
/** By ASCII code. */
const CASES = new Uint16Array(0x80).fill(CAPITAL, 0x41, 0x5b).fill(SMALL, 0x61, 0x7b);

function shapeOf(text: string): number {
  const { length } = text;
  let syllables = 0;
  let cases = 0;
  for (let i = 0; i < length; i++) {
    const unit = unitAt(text, i);
    if (unit < 0x80) cases |= CASES[unit];
    else if (unit >= FIRST_SYLLABIC_UNIT) syllables++;
    else cases |= text[i] === text[i].toLowerCase() ? SMALL : CAPITAL;
  }
  const letters = Math.min(LETTERS_MASK, Math.round(length + syllables * (LETTERS_IN_SYLLABLE - 1)));
  const casing = cases === CAPITAL ? CAPITAL | ALL_CAPITALS : cases & CAPITAL;
  return (letters << LETTERS_SHIFT) | (syllables > 0 ? SYLLABIC : 0) | casing;
}
