import { addToken, Kind, type Word } from '../token.ts';
import { CompoundSplitter } from './compounds.ts';
import { joinNoun } from './joined-nouns.ts';
import { Lexicon, Right } from './lexicon.ts';
import { type Morpheme, MorphemeFinder } from './morphemes.ts';
import { startsNoun } from './noun-bounds.ts';
import { addNoun, addWhole } from './nouns.ts';
import { Reading } from './reading.ts';
import { isNoun, isVerbalSuffix, Tag } from './tags.ts';
import { addVerb } from './verbs.ts';
import { LIST_CLOSERS } from './word-lists.ts';

/** Turns runs of Hangul into tokens: nouns with their affixes, verbs and adjectives in dictionary form, and negations. */
export class HangulReader {
  readonly lexicon: Lexicon;
  readonly finder: MorphemeFinder;
  private readonly splitter: CompoundSplitter;

  constructor(lexicon: Lexicon = new Lexicon()) {
    this.lexicon = lexicon;
    this.finder = new MorphemeFinder(lexicon);
    this.splitter = new CompoundSplitter(lexicon, this.finder);
  }

  /** `before` is the tag of what touches the run's start. */
  read(run: string, before: number, word: Word): void {
    let right: number = before === Tag.number ? Right.number : Right.noun;
    if (before === Tag.space) right = this.lexicon.isAmbiguous(run) ? Right.afterNoun : Right.space;
    this.readMorphemes(run, this.finder.find(run, right), before, word);
  }

  /** For a run that its punctuation shows to be a noun with no particle. */
  readNoun(run: string, word: Word): void {
    if (run.length === 1) {
      addWhole(this.lexicon, run, word);
      return;
    }
    const morphemes = this.finder.find(run, Right.afterNoun);
    const { tag } = morphemes[morphemes.length - 1];
    // These are right as they are: 억원, 충분한.
    const isRight = morphemes[0].tag < Tag.pronoun && (tag <= Tag.pronoun || isVerbalSuffix(tag));
    this.readMorphemes(run, isRight ? morphemes : this.finder.findInCompound(run), Tag.space, word);
  }

  readMorphemes(run: string, morphemes: Morpheme[], before: number, word: Word): void {
    if (before === Tag.space && LIST_CLOSERS.includes(run)) {
      addToken(word, run, isNoun(morphemes[0].tag) ? run : '', Kind.and);
      return;
    }
    if (before === Tag.space) joinNoun(this.lexicon, run, morphemes);
    const reading = new Reading(this.lexicon, run, morphemes);
    for (let i = 0; i < morphemes.length; ) {
      if (morphemes[i].tag === Tag.fusedNoun) addWhole(this.lexicon, this.lexicon.stemOf(morphemes[i].entry), word);
      i = startsNoun(reading, i, before) ? addNoun(reading, this.splitter, i, before, word) : addVerb(reading, i, word);
    }
  }
}
