import type { Analysis, TokenSequence } from '../analysis/analyzer.ts';
import { firstAfterAmount, mayBeMeasure } from '../analysis/auto/grammar/amounts.ts';
import { isSource } from '../analysis/auto/grammar/attribution.ts';
import { completesWordBefore, isVenue } from '../analysis/auto/grammar/korean-rules.ts';
import { Role } from '../analysis/auto/grammar/roles.ts';
import { Casing, Link, type TaggedWords } from '../analysis/auto/grammar/tagged-words.ts';
import { Tagger } from '../analysis/auto/grammar/tagger.ts';
import { tokenCount } from '../analysis/auto/written-text.ts';
import { HASH_SEED } from '../analysis/vocabulary.ts';
import type { Vector } from '../weighting/weighting.ts';

const [MOST_WORDS, MOST_NAME_WORDS] = [5, 6];
/** Past this many phrases in one document, only those already seen are counted. */
const MOST_PHRASES = 1 << 17;
const NONE = -1;
/** In a text of up to so many words, what is counted or visited is often what it is about: "40 migrants". */
export const MOST_WORDS_IN_NOTE = 50;

/** Whether an occurrence is no noun, part of a noun phrase or all of one. The occurrence that ranks highest is shown. */
const [NO_NOUN, PART, WHOLE] = [0, 8, 9];

const mostPhrases = (tokens: number): number => Math.min(MOST_PHRASES, 3 * tokens);
const bitsFor = (phrases: number): number => 32 - Math.clz32(phrases | 1);

/**
 * A document's words and phrases that could be keywords. They form a trie over indexes in the vector, and the first are the
 * vector's own terms. Each `collect` overwrites the last. `PhraseRanker` says why some methods are arrow functions.
 */
export class Candidates {
  readonly tagged: TaggedWords;
  size = 0;
  /** By candidate: the one without its last term (negative if there is none), and that term's index. */
  readonly parents: Int32Array;
  readonly indexes: Int32Array;
  /** Its occurrences as a noun, or as a stretch of a noun phrase that ends in one. */
  readonly counts: Int32Array;
  /** Those that are the whole phrase, or a whole name within it. */
  readonly wholes: Int32Array;
  /** Those that are a whole name. */
  readonly names: Int32Array;
  /** The word at which it first occurs. */
  readonly firsts: Int32Array;
  /** The occurrence to show: the word it starts at, and its number of words, which is 0 if there is none. */
  readonly shown: Int32Array;
  readonly lengths: Int32Array;
  /** By word: 1 if all its terms occur again. */
  private readonly recurs: Uint8Array;
  private readonly tagger: Tagger;
  private readonly merits: Int32Array;
  /** By word: the candidate that it is by itself. */
  private readonly singles: Int32Array;
  /** By index in the analysis: the index in the vector, where terms were dropped from it. */
  private kept: Int32Array | undefined;
  /** Phrases by their hash, with linear probing. It is never cleared: a slot is in use if `slots` agrees. */
  private readonly table: Int32Array;
  private readonly slots: Int32Array;
  private tableBits = 0;
  private terms = 0;
  private limit = 0;

  /** It has room for a document with so many tokens, and so many terms. */
  constructor(room: number) {
    this.tagger = new Tagger(room);
    this.tagged = this.tagger.words;
    const most = room + mostPhrases(room);
    this.parents = new Int32Array(most);
    this.indexes = new Int32Array(most);
    this.counts = new Int32Array(most);
    this.wholes = new Int32Array(most);
    this.names = new Int32Array(most);
    this.firsts = new Int32Array(most);
    this.shown = new Int32Array(most);
    this.lengths = new Int32Array(most);
    this.merits = new Int32Array(most);
    this.slots = new Int32Array(most);
    this.singles = new Int32Array(room);
    this.recurs = new Uint8Array(room);
    this.table = new Int32Array(1 << bitsFor(mostPhrases(room)));
  }

  /** A word with a df of `boilerplate` or more that occurs once is a sign-off or the like, and joins no phrase. */
  readonly collect = (analysis: Analysis, sequence: TokenSequence, vector: Vector, boilerplate: number): void => {
    this.tagger.tag(sequence);
    this.kept = vector.size < analysis.terms.length ? keptIndexes(analysis, vector) : undefined;
    this.reset(vector.size, tokenCount(sequence));
    this.locate(vector, boilerplate);
    const { size, roles, links } = this.tagged;
    for (let start = 0, end = 1; start < size; start = end++) {
      if (roles[start] === Role.verb) this.record(this.singles[start], start, 1, NO_NOUN, false);
      if (roles[start] <= Role.verb) continue;
      while (links[end] !== Link.none && roles[end] > Role.verb) end++;
      if (end - start > 1 || roles[start] < Role.gerund) this.addPhrase(sequence, start, end);
      else this.addWord(sequence, start);
    }
    this.mergeShortNames();
  };

  private readonly reset = (terms: number, tokens: number): void => {
    this.size = this.terms = terms;
    this.limit = terms + mostPhrases(tokens);
    this.tableBits = bitsFor(mostPhrases(tokens));
    for (let index = 0; index < terms; index++) this.start(index, NONE, index);
  };

  private start(candidate: number, parent: number, index: number): void {
    this.parents[candidate] = parent;
    this.indexes[candidate] = index;
    this.counts[candidate] = this.wholes[candidate] = this.names[candidate] = this.lengths[candidate] = 0;
  }

  /** Finds each word in the vector. A word that is not there, as when `minDf` dropped it, loses its role. */
  private readonly locate = ({ counts, df }: Vector, boilerplate: number): void => {
    const { singles, recurs, parents, indexes } = this;
    const { size, roles, terms, termStarts } = this.tagged;
    for (let word = 0; word < size; word++) {
      if (termStarts[word + 1] - termStarts[word] === 1 && !this.kept) {
        // Most words have one term, and need none of the loops below.
        const index = terms[termStarts[word]];
        singles[word] = index;
        recurs[word] = +(counts[index] > 1);
        if (df[index] >= boilerplate && counts[index] === 1) roles[word] = Role.verb;
        continue;
      }
      const single = this.extend(NONE, word);
      let role: number = Role.none;
      let fewest = 2;
      for (let link = single; link !== NONE; link = parents[link]) {
        const count = counts[indexes[link]];
        fewest = Math.min(fewest, count);
        role = Math.max(role, df[indexes[link]] < boilerplate || count > 1 ? roles[word] : Role.verb);
      }
      recurs[word] = fewest - 1;
      singles[word] = single;
      roles[word] = role;
    }
  };

  /** Adds a noun that stands alone. In "300 francs" it is only a part of the amount. */
  private readonly addWord = (sequence: TokenSequence, word: number): void => {
    const { tagged } = this;
    if (
      tagged.isSyllabic(word) &&
      (this.isVenueInArticle(sequence, word) || completesWordBefore(tagged, sequence, word))
    )
      return;
    const isInAmount = firstAfterAmount(tagged, sequence, word, word) > word;
    const isMeasure = (isInAmount || tagged.allWords > MOST_WORDS_IN_NOTE) && mayBeMeasure(tagged, sequence, word);
    if (isMeasure || !isInAmount)
      this.record(this.singles[word], word, 1, isMeasure ? PART : WHOLE, tagged.casings[word] === Casing.name);
  };

  private readonly addPhrase = (sequence: TokenSequence, first: number, end: number): void => {
    const { tagged } = this;
    const { roles, links, casings } = tagged;
    let head = end - 1;
    // Of "Sony CEO Ana Ruiz" and "a Sony spokesman said" only the names are keywords.
    const isTitle = tagged.isTitle(head) && !(links[head] === Link.name && tagged.followsJoiner(head));
    if (isTitle || isSource(tagged, sequence, head)) {
      while (head >= first && (tagged.isGeneral(head) || !tagged.isProper(head))) head--;
    }
    const isKorean = tagged.isSyllabic(first);
    if (isKorean && head > first && this.isVenueInArticle(sequence, head)) head--;
    if (head < first) return;
    const start = isKorean
      ? first + +(head > first && completesWordBefore(tagged, sequence, first))
      : firstAfterAmount(tagged, sequence, first, head);
    for (; head >= start && roles[head] < Role.gerund; head--) this.record(this.singles[head], head, 1, NO_NOUN, false);
    if (head < start) return;
    let name = head;
    while (name > start && links[name] === Link.name) name--;
    // "Spokesman Ana Ruiz" and "tense Milan" are not one thing, though "human DNA" is.
    const endsInName = name > start && casings[name] === Casing.name && casings[name - 1] !== Casing.name;
    if (endsInName && !tagged.isAcronym(head) && !tagged.isSyllabic(name - 1) && !tagged.isSyllabic(name)) {
      if (name - start > 1 && roles[name - 1] >= Role.gerund) this.addSpans(start, name - 1);
      this.addSpans(name, head);
    } else this.addSpans(start, head);
  };

  private isVenueInArticle(sequence: TokenSequence, word: number): boolean {
    return this.tagged.allWords > MOST_WORDS_IN_NOTE && isVenue(this.tagged, sequence, word);
  }

  /** Counts each span of a noun phrase that ends in a noun and cuts no name, if it is whole or its words all occur again. */
  private readonly addSpans = (start: number, head: number): void => {
    const { singles, recurs, tagged } = this;
    const { roles, links, casings } = tagged;
    // Where the phrase itself cannot be a keyword, each of its words gets a chance. In a Korean note, a long one may be padding.
    const mayBeList =
      head - start > 1 && tagged.isSyllabic(head) && tagged.allWords <= MOST_WORDS_IN_NOTE && !tagged.hasNumber(head);
    let fits = head - start < MOST_WORDS && !mayBeList;
    for (let word = start; word < head && fits; word++) fits = !this.repeats(word + 1);
    for (let from = start; from <= head; from++) {
      if (from > start && links[from] === Link.name) continue;
      const opens = from === start || this.opensWithin(start, from, head);
      let isName = true;
      let recurring = 1;
      let candidate = singles[from];
      for (let to = from; candidate !== NONE; ) {
        isName &&= casings[to] === Casing.name;
        recurring &= recurs[to];
        // "West German" is no keyword, even if it comes before many nouns.
        const closes =
          to === head ||
          (links[to + 1] !== Link.name && !(to - from < 2 && casings[to] === Casing.name && tagged.mayBeAdjective(to)));
        const whole = opens && (to === head || isName);
        if (closes && roles[to] >= Role.gerund && (whole || recurring === 1 || (!fits && to === from))) {
          this.record(candidate, from, to - from + 1, whole ? WHOLE : PART, whole && isName);
        }
        if (++to > head || to - from >= (isName ? MOST_NAME_WORDS : MOST_WORDS)) break;
        if (this.repeats(to) || !(opens || (recurring & recurs[to]) === 1)) break;
        candidate = this.extend(candidate, to);
      }
    }
  };

  /** "Apple apple" is no phrase, though "Johnson & Johnson" is a name. */
  private repeats(word: number): boolean {
    return this.singles[word] === this.singles[word - 1] && !this.tagged.followsJoiner(word);
  }

  /**
   * A phrase starts anew at a name ("new Boeing factory"), after what may be a verb ("solving linear systems"), and two
   * words from the end of one that is too long to be a keyword.
   */
  private opensWithin(start: number, word: number, head: number): boolean {
    const { roles, casings } = this.tagged;
    if (head - start >= MOST_WORDS && word === head - 1) return true;
    if (word === start + 1 && (roles[start] === Role.gerund || roles[start] === Role.participle)) return true;
    // Korean has no capitals, so the word before may be a part of the name: 갤럭시 Z 폴드.
    return casings[word] === Casing.name && casings[word - 1] === Casing.plain && !this.tagged.isSyllabic(word - 1);
  }

  /**
   * Counts "Ruiz" for an earlier "Ana Ruiz", "iPhone" for "iPhone 17", and "FIRST FINANCIAL <FFG>" for
   * "First Financial Group", so that no keyword is half a name.
   */
  private readonly mergeShortNames = (): void => {
    const { names, firsts, shown, lengths, parents, singles, tagged } = this;
    for (let full = this.terms; full < this.size; full++) {
      if (names[full] === 0) continue;
      const last = shown[full] + lengths[full] - 1;
      for (let start = parents[full]; start >= this.terms; start = parents[start]) {
        if (lengths[start] > 1 && tagged.precedesBracket(shown[start] + lengths[start] - 1)) this.merge(start, full);
      }
      const hasNumber = last === shown[full];
      if (hasNumber ? !tagged.hasNumber(last) : tagged.followsJoiner(last)) continue;
      const short = hasNumber ? parents[full] : singles[last];
      if (lengths[short] === 0 || tagged.casings[shown[short]] === Casing.plain) continue;
      if (hasNumber || firsts[short] >= firsts[full] || tagged.casings[firsts[short]] === Casing.headline)
        this.merge(short, full);
    }
  };

  private merge(short: number, full: number): void {
    const { counts, wholes, names, firsts } = this;
    counts[full] += counts[short];
    wholes[full] += wholes[short];
    names[full] += names[short];
    firsts[full] = Math.min(firsts[full], firsts[short]);
    this.lengths[short] = 0;
  }

  private readonly record = (
    candidate: number,
    word: number,
    length: number,
    standing: number,
    isName: boolean,
  ): void => {
    this.counts[candidate] += +(standing !== NO_NOUN);
    this.wholes[candidate] += +(standing === WHOLE);
    this.names[candidate] += +isName;
    const merit = standing + 2 * Math.min(this.tagged.casings[word], Casing.plain);
    if (this.lengths[candidate] === 0) this.firsts[candidate] = word;
    else if (merit <= this.merits[candidate]) return;
    this.shown[candidate] = word;
    this.lengths[candidate] = length;
    this.merits[candidate] = merit;
  };

  /** The candidate that is another with one more word, or `NONE` if the word has no weight or there is no room. */
  private readonly extend = (parent: number, word: number): number => {
    const { kept } = this;
    let candidate = parent;
    const { terms, termStarts } = this.tagged;
    for (let at = termStarts[word], end = termStarts[word + 1]; at < end; at++) {
      const index = kept ? kept[terms[at]] : terms[at];
      candidate = candidate === NONE || index === NONE ? index : this.child(candidate, index);
      if (candidate === NONE) break;
    }
    return candidate;
  };

  private readonly child = (parent: number, index: number): number => {
    const { table, tableBits } = this;
    let slot = Math.imul(Math.imul(parent ^ HASH_SEED, 0x01000193) + index, 0x9e3779b1) >>> (32 - tableBits);
    for (; ; slot = (slot + 1) & ((1 << tableBits) - 1)) {
      const phrase = table[slot];
      // One branch for three tests, each of which would be mispredicted.
      if (((phrase - this.terms) | (this.size - 1 - phrase) | (0 - (this.slots[phrase] ^ slot))) < 0) break;
      if (this.parents[phrase] === parent && this.indexes[phrase] === index) return phrase;
    }
    if (this.size === this.limit) return NONE;
    this.start(this.size, parent, index);
    table[slot] = this.size;
    this.slots[this.size] = slot;
    return this.size++;
  };
}

/** A vector has its document's terms in the same order, without those that were dropped. */
function keptIndexes({ terms }: Analysis, vector: Vector): Int32Array {
  let next = 0;
  return terms.map((term) => (next < vector.size && vector.terms[next] === term ? next++ : NONE));
}
