import type { TokenSequence } from '../../analyzer.ts';
import { Gap, Group, Kind } from '../token.ts';
import { ALL_CAPITALS, NO_TERM, SYLLABIC, TOKEN_SIZE } from '../word-cache.ts';
import { writtenText } from '../written-text.ts';
import { Role } from './roles.ts';
import { frequencyOf, gapOf, groupOf, kindOf, lettersOf, nameLevelOf, verbLevelOf } from './traits.ts';

/** What a word's capitals mean. */
export enum Casing {
  /** In a headline, where every word has them. */
  headline = 0,
  sentenceStart = 1,
  plain = 2,
  name = 3,
}

/** How a word is tied to the one before it. */
export enum Link {
  none = 0,
  /** They are in one noun phrase. */
  phrase = 1,
  /** They are in one name, so no keyword starts or ends between them. */
  name = 2,
}

/** A word that is more common than this is in capitals for emphasis. */
const MOST_FREQUENT_ACRONYM = 4;

/**
 * The words of a document that could be part of a keyword, as `Tagger` leaves them. A word is one token, several that are
 * joined, or a name with its number. A name's "of" or "&" is no word, but lies between two that are linked.
 */
export class TaggedWords {
  size = 0;
  /** With the function words. */
  allWords = 0;
  /** Figures are much of the text. */
  isTable = false;
  /** The words' terms in order, each as its index in the analysis. */
  readonly terms: Int32Array;
  /** By word, with one more for the end: where its terms start in `terms`. */
  readonly termStarts: Int32Array;
  /** How many words of any kind come before it. */
  readonly positions: Int32Array;
  /** With one more for the end. */
  readonly links: Uint8Array;
  readonly roles: Uint8Array;
  readonly casings: Uint8Array;
  /** 1 if "of" follows it. */
  readonly beforeOf: Uint8Array;
  /** For the tagger alone: its traits, and the indexes of its first token and of the one after its last. */
  readonly traits: Int32Array;
  readonly starts: Int32Array;
  readonly ends: Int32Array;

  constructor(mostTokens: number) {
    this.terms = new Int32Array(mostTokens + 1);
    this.termStarts = new Int32Array(mostTokens + 1);
    this.positions = new Int32Array(mostTokens + 1);
    this.links = new Uint8Array(mostTokens + 1);
    this.roles = new Uint8Array(mostTokens + 1);
    this.casings = new Uint8Array(mostTokens + 1);
    this.beforeOf = new Uint8Array(mostTokens + 1);
    this.traits = new Int32Array(mostTokens + 1);
    this.starts = new Int32Array(mostTokens + 1);
    this.ends = new Int32Array(mostTokens + 1);
  }

  /** Ends the latest word with the tokens from `start` to `end`. */
  addTokens(tokens: Int32Array, start: number, end: number): void {
    let count = this.termStarts[this.size];
    let at = start;
    do {
      if (tokens[at + 1] !== NO_TERM) this.terms[count++] = tokens[at + 1];
      at += TOKEN_SIZE;
    } while (at < end);
    this.termStarts[this.size] = count;
    this.ends[this.size - 1] = end;
  }

  /** The words from `first` to `last` as they were written. */
  text(sequence: TokenSequence, first: number, last: number): string {
    return writtenText(sequence, this.starts[first], this.ends[last]);
  }

  /** A word's length up to 15, with a syllable as long as the letters that would spell it. */
  letters(word: number): number {
    return lettersOf(this.traits[word]);
  }

  /** As in `Usage`. */
  frequency(word: number): number {
    return frequencyOf(this.traits[word]);
  }

  /** As in `Usage`. */
  verbLevel(word: number): number {
    return verbLevelOf(this.traits[word]);
  }

  /** Whether a word is a code in brackets in a headline, such as a ticker. */
  isTag(word: number): boolean {
    const traits = this.traits[word];
    const isClosed =
      word + 1 === this.size || gapOf(this.traits[word + 1]) >= Gap.bracket || this.followsJoiner(word + 1);
    return (
      this.casings[word] === Casing.headline &&
      (traits & ALL_CAPITALS) !== 0 &&
      gapOf(traits) === Gap.bracket &&
      isClosed &&
      lettersOf(traits) <= 5
    );
  }

  /** Whether a word in a headline comes before a bracket, as a company's name does before its ticker. */
  precedesBracket(word: number): boolean {
    return (
      word + 1 < this.size && this.casings[word] === Casing.headline && gapOf(this.traits[word + 1]) === Gap.bracket
    );
  }

  /** Whether a word is a few capitals that spell no common word. */
  isCode(word: number): boolean {
    return (this.traits[word] & ALL_CAPITALS) !== 0 && this.letters(word) <= 5 && this.frequency(word) <= 1;
  }

  mayBeAdjective(word: number): boolean {
    const kind = kindOf(this.traits[word]);
    return (kind === Kind.adjectiveOrNoun || kind === Kind.adjective) && this.frequency(word) > 0;
  }

  /** As "German" is. */
  isProperAdjective(word: number): boolean {
    return nameLevelOf(this.traits[word]) === 3 && this.mayBeAdjective(word);
  }

  /** Whether a word has Hangul, Han or kana. */
  isSyllabic(word: number): boolean {
    return (this.traits[word] & SYLLABIC) !== 0;
  }

  /** Whether "of", "&" or the like lies between a linked word and the one before it. */
  followsJoiner(word: number): boolean {
    return this.starts[word] > this.ends[word - 1];
  }

  /** Whether a noun comes just before a word, or before its adverb. */
  followsNoun(word: number): boolean {
    if (word === 0 || this.roles[word - 1] < Role.gerund || gapOf(this.traits[word]) > Gap.pause) return false;
    return this.starts[word] - this.ends[word - 1] <= TOKEN_SIZE;
  }

  /** Whether a word is an office, and the name of its holder follows. */
  isTitle(word: number): boolean {
    if (groupOf(this.traits[word]) !== Group.office || word + 1 === this.size) return false;
    return (
      !this.followsJoiner(word + 1) &&
      gapOf(this.traits[word + 1]) < Gap.pause &&
      this.casings[word + 1] === Casing.name
    );
  }

  /** Whether a word is a name wherever it stands, or ends that of an institution. */
  isProper(word: number): boolean {
    const traits = this.traits[word];
    if (this.casings[word] !== Casing.name || this.mayBeAdjective(word)) return false;
    return (
      nameLevelOf(traits) >= 2 ||
      this.isAcronym(word) ||
      (groupOf(traits) === Group.institution && this.links[word] === Link.name)
    );
  }

  /** Whether a verdict or a denial follows a Korean noun: 머리가 아파요, 기억이 안 나요. */
  precedesVerdict({ tokens, end }: TokenSequence, word: number): boolean {
    let next = this.ends[word];
    // An adverb is a stop word: 선이 자꾸 빠져요.
    if (next < end && kindOf(tokens[next]) === Kind.stop) next += TOKEN_SIZE;
    if (next >= end || gapOf(tokens[next]) > Gap.pause) return false;
    const kind = kindOf(tokens[next]);
    return kind === Kind.negator || (kind === Kind.predicate && groupOf(tokens[next]) !== Group.general);
  }

  /** Whether a word is more than one token, as a verb with its negation is. */
  isJoined(word: number): boolean {
    return this.ends[word] - this.starts[word] > TOKEN_SIZE;
  }

  isFixedTerm(word: number): boolean {
    return groupOf(this.traits[word]) === Group.fixedTerm;
  }

  hasNumber(word: number): boolean {
    return groupOf(this.traits[word]) === Group.withNumber;
  }

  isName(word: number): boolean {
    const traits = this.traits[word];
    return (
      nameLevelOf(traits) >= 2 ||
      (this.casings[word] === Casing.name && !(traits & ALL_CAPITALS && !this.isAcronym(word)))
    );
  }

  /** Whether a word is common, and has a capital only by its place, if at all. */
  isCommon(word: number): boolean {
    if (this.casings[word] !== Casing.name) return !this.mayBeName(word);
    return this.isCapitalisedCommonWord(word) && gapOf(this.traits[word]) >= Gap.pause && !this.isAcronym(word);
  }

  isCapitalisedCommonWord(word: number): boolean {
    return this.casings[word] === Casing.name && nameLevelOf(this.traits[word]) === 0;
  }

  /** As "Apple" may be at the start of a sentence. */
  mayBeName(word: number): boolean {
    return this.isName(word) || (this.casings[word] === Casing.sentenceStart && nameLevelOf(this.traits[word]) > 0);
  }

  isAcronym(word: number): boolean {
    const traits = this.traits[word];
    if (!(traits & ALL_CAPITALS) || this.casings[word] !== Casing.name) return false;
    return nameLevelOf(traits) >= 2 || frequencyOf(traits) <= MOST_FREQUENT_ACRONYM || lettersOf(traits) <= 3;
  }

  /** Whether a word says too little to be a keyword alone. */
  isGeneral(word: number): boolean {
    const group = groupOf(this.traits[word]);
    return group === Group.general || group === Group.office;
  }
}
