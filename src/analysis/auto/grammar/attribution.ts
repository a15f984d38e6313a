// Words that only say who gave the news, and where.
import type { TokenSequence } from '../../analyzer.ts';
import { STATES } from '../english/words.ts';
import { Gap, Group, Kind } from '../token.ts';
import { CAPITAL, TOKEN_SIZE } from '../word-cache.ts';
import { Role } from './roles.ts';
import { Casing, type TaggedWords } from './tagged-words.ts';
import { gapOf, groupOf, isPlural, kindOf, nextTraits, textAt } from './traits.ts';

const OCCASION = /^(?:news|press|radio|television|(?:tele)?phone) (?:briefing|conference|interview|release)$/;

const isSpeechVerb = (traits: number): boolean => groupOf(traits) === Group.speech;

/** Whether the words from `first` to `last` only say who spoke, to whom or where: "traders said", "in a radio interview". */
export function isInAttribution(words: TaggedWords, sequence: TokenSequence, first: number, last: number): boolean {
  const { tokens } = sequence;
  if (isSpeechVerb(nextTraits(sequence, words.ends[last]))) {
    // In "the hotel union said", the speaker is what the text is about.
    return isPlural(words.traits[last]) || words.isGeneral(last);
  }
  let before = words.starts[first] - TOKEN_SIZE;
  if (before > sequence.first && kindOf(tokens[before]) === Kind.singular) {
    before -= TOKEN_SIZE;
    const mayBeOccasion =
      last > first && kindOf(tokens[before]) === Kind.preposition && words.roles[first] === Role.noun;
    if (mayBeOccasion) return OCCASION.test(words.text(sequence, first, last));
  }
  return before >= sequence.first && isSpeechVerb(tokens[before]) && textAt(sequence, before) === 'told';
}

/** Whether a word only gives the state of the town before it: Portland, Ore. */
export function isStateOfTown(words: TaggedWords, sequence: TokenSequence, word: number): boolean {
  const followsName = word > 0 && gapOf(words.traits[word]) === Gap.pause && !words.followsJoiner(word);
  return (
    followsName &&
    words.letters(word) <= 4 &&
    (words.traits[word - 1] & CAPITAL) !== 0 &&
    STATES.includes(textAt(sequence, words.starts[word]))
  );
}

/** Whether a word is "spokesman" or the like, or is "sources" or the like and is quoted. */
export function isSource(words: TaggedWords, sequence: TokenSequence, word: number): boolean {
  if (!words.isGeneral(word) || words.casings[word] !== Casing.plain) return false;
  return isInAttribution(words, sequence, word, word) || textAt(sequence, words.starts[word]).startsWith('spokes');
}
