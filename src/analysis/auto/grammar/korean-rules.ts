import { Group, Kind } from '../token.ts';
import { CAPITAL, SYLLABIC } from '../word-cache.ts';
import { Role } from './roles.ts';
import { Link, type TaggedWords } from './tagged-words.ts';
import { groupOf, kindOf, lettersOf } from './traits.ts';

const MOST_NOUN_PHRASES = 2;
const LETTERS_IN_SYLLABLE = 3;

/**
 * Whether a word makes a keyword with a negation, though its verb is too vague or light to be one: 안 나와요, 나오지 않아요.
 * In 안 돼요 the verb has no term, so the word is 안.
 */
export function isInDenial(traits: number, kindBefore: number, next: number): boolean {
  if (!(traits & SYLLABIC)) return false;
  if (kindOf(traits) === Kind.negator) return (next & SYLLABIC) !== 0 && kindOf(next) === Kind.stop;
  return kindOf(traits) === Kind.adverb && (kindBefore === Kind.negator || kindOf(next) === Kind.negator);
}

/** A person's name starts a phrase of its own: 국토교통부, then 김용석 국장. So does a word after a bullet such as "o". */
export function startsKoreanPhrase(traits: number, previous: number): boolean {
  if (!(traits & SYLLABIC)) return false;
  return groupOf(traits) === Group.nameStart || (lettersOf(previous) === 1 && !(previous & CAPITAL));
}

/** A noun of one syllable has many meanings, so alone it is a keyword only where there are few other nouns. */
export function dropLoneSyllables(words: TaggedWords): void {
  const { roles, links, size } = words;
  const endsPhrase = (word: number): boolean => roles[word] > Role.adjective && links[word + 1] === Link.none;
  const isLone = (word: number): boolean =>
    links[word] === Link.none && words.isSyllabic(word) && words.letters(word) <= LETTERS_IN_SYLLABLE;
  let phrases = 0;
  for (let word = 0; word < size; word++) if (endsPhrase(word) && !isLone(word)) phrases++;
  if (phrases <= MOST_NOUN_PHRASES) return;
  for (let word = 0; word < size; word++) if (endsPhrase(word) && isLone(word)) roles[word] = Role.none;
}
