import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A row of mecab-ko-dic. */
export interface MecabEntry {
  readonly surface: string;
  /** Sejong parts of speech, one for each morpheme in it. */
  readonly tags: string[];
  /** Such as 인명 (a person) or 행위 (an act), or `*`. */
  readonly meaning: string;
  /** In Hangul, where the surface is in Hanja. */
  readonly reading: string;
  readonly type: '*' | 'Compound' | 'Inflect' | 'Preanalysis';
  /** The nouns of a compound, or the morphemes of an inflected form. */
  readonly parts: string[];
}

export function isNounRow({ tags }: MecabEntry): boolean {
  return tags.length === 1 && (tags[0] === 'NNG' || tags[0] === 'NNP');
}

const HEADER_BYTES = 72;
const ENTRY_BYTES = 16;

/** The rows of a dictionary folder that MeCab has compiled. */
export function* mecabEntries(folder: string): Generator<MecabEntry> {
  const file = readFileSync(join(folder, 'sys.dic'));
  const entriesAt = HEADER_BYTES + file.readUInt32LE(24);
  const featuresAt = entriesAt + file.readUInt32LE(28);
  const trie = new Int32Array(new Uint8Array(file.subarray(HEADER_BYTES, entriesAt)).buffer);
  for (const [surface, value] of doubleArrayKeys(trie)) {
    for (let i = 0; i < (value & 0xff); i++) {
      const at = entriesAt + ENTRY_BYTES * ((value >> 8) + i);
      const from = featuresAt + file.readUInt32LE(at + 8);
      const [tags, meaning, , reading, type, , , parts] = file.toString('utf8', from, file.indexOf(0, from)).split(',');
      yield {
        surface,

        tags: tags.split('+'),
        meaning,
        reading,
        type: type as MecabEntry['type'],
        parts: parts === '*' ? [surface] : parts.split('+').map((part) => part.split('/')[0]),
      };
    }
  }
}

/**
 * The keys and values of a double-array trie, whose slots are pairs of base and check. A slot's check is its parent's base, and
 * it lies at that base + its byte + 1. A key ends in the slot at the base itself, which holds -1 - value.
 */
function* doubleArrayKeys(trie: Int32Array): Generator<[string, number]> {
  const slots = trie.length / 2;
  const slotOfBase = new Int32Array(slots);
  for (let slot = 1; slot < slots; slot++) if (trie[2 * slot] > 0) slotOfBase[trie[2 * slot]] = slot;
  for (let slot = 1; slot < slots; slot++) {
    if (trie[2 * slot] >= 0 || trie[2 * slot + 1] !== slot) continue;
    const bytes = [];
    for (let at = slotOfBase[slot]; at !== 0; at = slotOfBase[trie[2 * at + 1]]) bytes.push(at - trie[2 * at + 1] - 1);
    yield [Buffer.from(bytes.reverse()).toString(), -1 - trie[2 * slot]];
  }
}
