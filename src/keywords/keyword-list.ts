import type { TokenSequence } from '../analysis/analyzer.ts';
import type { Candidates } from './candidates.ts';

const [SHORTEST_STEM, LONGEST_SUFFIX] = [5, 3];
const [NO_KEY, COMPOUND] = [-100, 100];
const LOWER_CASE_BIT = 0x20;

/** The keywords chosen so far. It refuses near repeats of them. */
export class KeywordList {
  size = 0;
  /** By keyword: its candidate, and that candidate's score. */
  readonly members: Int32Array;
  readonly scores: Float64Array;
  private readonly candidates: Candidates;
  /** A bit for each of its indexes, modulo 32. */
  private readonly masks: Int32Array;
  /** Two keywords' spellings are worth comparing only if their keys are close. That of an English word is its length. */
  private readonly keys: Int8Array;
  /** Of a compound, without its spaces. */
  private readonly spellings: string[] = [];

  constructor(candidates: Candidates) {
    this.candidates = candidates;
    const most = candidates.parents.length;
    this.members = new Int32Array(most);
    this.scores = new Float64Array(most);
    this.masks = new Int32Array(most);
    this.keys = new Int8Array(most);
  }

  /** Adds a candidate, unless it holds a member, is held by one, or is another form of one. Returns whether it did. */
  readonly admit = (sequence: TokenSequence, candidate: number, score: number): boolean => {
    const { members, masks, keys, spellings, size } = this;
    const { parents, indexes, shown, lengths, tagged } = this.candidates;
    let mask = 0;
    for (let link = candidate; link >= 0; link = parents[link]) mask |= 1 << (indexes[link] & 31);
    const first = shown[candidate];
    const last = first + lengths[candidate] - 1;
    let key = NO_KEY;
    if (tagged.isSyllabic(first) || tagged.isSyllabic(last)) {
      const text = this.textOf(sequence, candidate);
      spellings[size] = first < last ? text.replaceAll(' ', '') : text;
      if (text.length > 1) key = COMPOUND;
    } else if (first === last && tagged.letters(first) >= SHORTEST_STEM) key = tagged.letters(first);
    for (let i = 0; i < size; i++) {
      const shared = masks[i] & mask;
      if (shared === mask && this.holds(members[i], candidate)) return false;
      if (shared === masks[i] && this.holds(candidate, members[i])) return false;
      if (key === NO_KEY || Math.abs(keys[i] - key) > LONGEST_SUFFIX) continue;
      if (key === COMPOUND) {
        if (overlaps(spellings[size], spellings[i])) return false;
      } else if (isDerived(this.textOf(sequence, candidate), this.textOf(sequence, members[i]))) return false;
    }
    members[size] = candidate;
    this.scores[size] = score;
    masks[size] = mask;
    keys[this.size++] = key;
    return true;
  };

  remove(place: number): void {
    for (const column of [this.members, this.scores, this.masks, this.keys, this.spellings])
      column.copyWithin(place, place + 1, this.size);
    this.size--;
  }

  /** A candidate as it was written. */
  textOf(sequence: TokenSequence, candidate: number): string {
    const { shown, lengths, tagged } = this.candidates;
    return tagged.text(sequence, shown[candidate], shown[candidate] + lengths[candidate] - 1);
  }

  /** Whether one candidate has every term of another. */
  private holds(outer: number, inner: number): boolean {
    const { parents, indexes } = this.candidates;
    for (let wanted = inner; wanted >= 0; wanted = parents[wanted]) {
      let link = outer;
      while (link >= 0 && indexes[link] !== indexes[wanted]) link = parents[link];
      if (link < 0) return false;
    }
    return true;
  }
}

/** 삼성 and 삼성전자, though each is one term. */
function overlaps(compound: string, other: string): boolean {
  if (compound.length === other.length) return compound === other;
  return compound.length > other.length ? compound.includes(other) : other.includes(compound);
}

/** "Japan" and "Japanese", "Democrats" and "Democratic". */
function isDerived(word: string, other: string): boolean {
  if (Math.abs(word.length - other.length) > LONGEST_SUFFIX) return false;
  const stem = Math.max(SHORTEST_STEM, Math.min(word.length, other.length) - 1);
  for (let i = 0; i < stem; i++) {
    if ((word.charCodeAt(i) | LOWER_CASE_BIT) !== (other.charCodeAt(i) | LOWER_CASE_BIT)) return false;
  }
  // Model and version numbers differ in just this way, and are different things.
  return !/\d/.test(word + other);
}
