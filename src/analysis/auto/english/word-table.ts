import { readFileSync } from 'node:fs';
import { unitAt } from '../../code-units.ts';
import { HASH_SEED, hashUnit } from '../../vocabulary.ts';
import { Specificity } from '../specificity.ts';
import { Group, Kind, type Usage } from '../token.ts';

export interface Reading extends Usage {
  /** The word without its inflection. Where that is in doubt the word stays as it is, so that terms stay readable. */
  readonly base: string;
  readonly kind: number;
}

/** Every reading is made here, so that V8 sees objects of one shape. */
export function reading(
  base: string,
  kind: number,
  verbLevel = 0,
  frequency = 0,
  nameLevel = 0,
  group = 0,
  specificity: number = Specificity.unrated,
): Reading {
  return { base, kind, verbLevel, frequency, nameLevel, group, specificity };
}

const [NEWLINE, SPACE, ZERO, UNCHANGING] = Buffer.from('\n 0u');
const FIELDS = 5;
const LINE_MASK = (1 << 22) - 1;
const SLOT_BITS = 17;
const BY_LETTER: Record<string, number> = {
  n: Kind.noun,
  p: Kind.plural,
  u: Kind.nounOrVerb,
  a: Kind.adjective,
  b: Kind.adjectiveOrNoun,
  r: Kind.adverb,
  g: Kind.gerund,
  d: Kind.participle,
  v: Kind.past,
};
/** By ASCII code. */
const KINDS = Uint8Array.from({ length: 0x80 }, (_, code) => BY_LETTER[String.fromCharCode(code)] ?? 0);

/**
 * Some 75,000 forms of English words, which tools/english-words makes. A line such as `faces p5701face` has the form, a
 * letter of `BY_LETTER`, the verb level, frequency, name level and specificity of `Usage`, and the base if it differs. A `Map` of
 * them would take ten times as long to load.
 */
class WordTable {
  private readonly bytes = readFileSync(new URL('./word-table.txt', import.meta.url));
  /** With linear probing: where a line starts, plus one. Above that, some bits of the hash spare most reads of a line. */
  private readonly slots = new Int32Array(1 << SLOT_BITS);

  constructor() {
    const { bytes, slots } = this;
    for (let at = 0; at < bytes.length; at++) {
      const start = at;
      let hash = HASH_SEED;
      for (; bytes[at] !== SPACE; at++) hash = hashUnit(hash, bytes[at]);
      let slot = firstSlot(hash);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = (hash & ~LINE_MASK) | (start + 1);
      for (at += FIELDS; bytes[at] !== NEWLINE; ) at++;
    }
  }

  find(word: string): Reading | undefined {
    const { bytes, slots } = this;
    const { length } = word;
    let hash = HASH_SEED;
    for (let i = 0; i < length; i++) hash = hashUnit(hash, unitAt(word, i));
    for (let slot = firstSlot(hash); slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      if (((slots[slot] ^ hash) & ~LINE_MASK) !== 0) continue;
      const start = (slots[slot] & LINE_MASK) - 1;
      let i = 0;
      while (i < length && bytes[start + i] === unitAt(word, i)) i++;
      if (i === length && bytes[start + i] === SPACE) return this.readingAt(start + i + 1, word);
    }
    return undefined;
  }

  private readingAt(at: number, word: string): Reading {
    const { bytes } = this;
    const verbLevel = bytes[at + 1] - ZERO;
    let kind = KINDS[bytes[at]];
    if (verbLevel > 0 && kind <= Kind.plural) kind = kind === Kind.noun ? Kind.nounOrVerb : Kind.pluralOrVerb;
    const start = at + FIELDS;
    let end = start;
    while (bytes[end] > SPACE) end++;
    let shared = 0;
    while (shared < word.length && bytes[start + shared] === unitAt(word, shared)) shared++;
    // Most bases are the start of their form, and a slice is cheaper than decoding.
    const base =
      end === start ? word : shared === end - start ? word.slice(0, shared) : bytes.toString('latin1', start, end);
    const group = bytes[at] === UNCHANGING ? Group.unchanging : Group.none;
    return reading(base, kind, verbLevel, bytes[at + 2] - ZERO, bytes[at + 3] - ZERO, group, bytes[at + 4] - ZERO);
  }
}

function firstSlot(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
}

let table: WordTable | undefined;

/** For a word in lower case. The first call loads the table. */
export function lookUp(word: string): Reading | undefined {
  table ??= new WordTable();
  return table.find(word);
}
