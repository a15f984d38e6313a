// Which words a list of keywords never needs, and which it must not lack.
import type { TokenSequence } from '../analysis/analyzer.ts';
import { isInAttribution, isStateOfTown } from '../analysis/auto/grammar/attribution.ts';
import { isBareList, opensHeadline } from '../analysis/auto/grammar/korean-rules.ts';
import { Role } from '../analysis/auto/grammar/roles.ts';
import { Casing, type TaggedWords } from '../analysis/auto/grammar/tagged-words.ts';
import { type Candidates, MOST_WORDS_IN_NOTE } from './candidates.ts';

const BRIEF_WORDS = 20;
/** On the scale of `Usage.frequency`. */
const [COMMON, VERY_COMMON] = [4, 6];
/** From this verb level on, a word alone may well be a verb that the tagger missed. */
const OFTEN_A_VERB = 3;
/** In letters. */
const TWO_SYLLABLES = 5;
const SUBJECT_COUNT = 4;

/** In a headline or a ticket every noun matters, and so may an adjective: "VPN slow". */
export function isBrief({ allWords }: TaggedWords): boolean {
  return allWords <= BRIEF_WORDS;
}

/** Whether a candidate of one word is a general Korean noun, or in a short text a name that may be a misspelt verb. */
export function isNoKoreanKeyword({ counts, shown, tagged }: Candidates, candidate: number): boolean {
  const word = shown[candidate];
  if (!tagged.isSyllabic(word) || counts[candidate] === 0) return false;
  if (tagged.isGeneral(word)) return !tagged.isJoined(word);
  return (
    tagged.verbLevel(word) >= OFTEN_A_VERB && tagged.allWords <= MOST_WORDS_IN_NOTE && !opensHeadline(tagged, word)
  );
}

/** Whether a candidate of one word is a keyword only in a text that has no other. */
export function isWeak(candidates: Candidates, candidate: number, sequence: TokenSequence): boolean {
  const { counts, wholes, shown, tagged } = candidates;
  const word = shown[candidate];
  const count = counts[candidate];
  if (tagged.isSyllabic(word)) {
    if (count === 0) return (tagged.isGeneral(word) && !tagged.isJoined(word)) || !isBrief(tagged);
    if (count >= 3 || tagged.allWords <= MOST_WORDS_IN_NOTE) return false;
    return tagged.letters(word) <= TWO_SYLLABLES || isBareList(tagged, sequence, word);
  }
  const inHeadline = tagged.casings[word] === Casing.headline;
  if (count === 0) return !(isBrief(tagged) && tagged.roles[word] === Role.adjective && !inHeadline);
  if (tagged.isGeneral(word) || isStateOfTown(tagged, sequence, word)) return true;
  if (count === 1 && inHeadline) {
    if (tagged.isTag(word) || tagged.mayBeAdjective(word) || (tagged.beforeOf[word] === 1 && !tagged.isName(word)))
      return true;
  }
  // A capital does not make a name of a common verb: "Pay March 20".
  if (count === 1 && !inHeadline && tagged.verbLevel(word) > OFTEN_A_VERB && tagged.isCapitalisedCommonWord(word))
    return true;
  if (isBrief(tagged)) return false;
  if (count < 3 && (tagged.letters(word) === 1 || wholes[candidate] === 0)) return true;
  // "German" or "net" alone has most likely lost its noun.
  if (!tagged.isCommon(word)) return count < 3 && tagged.isProperAdjective(word);
  const isCommonAdjective = tagged.mayBeAdjective(word) && tagged.frequency(word) >= COMMON;
  if (isCommonAdjective && (count < 3 || tagged.isTable)) return true;
  return isInAttribution(tagged, sequence, word, word);
}

/** Whether a candidate is a lone Korean noun that occurs once, and of which the text gives no verdict. */
export function isOnlyMentioned(
  { counts, lengths, shown, tagged }: Candidates,
  candidate: number,
  sequence: TokenSequence,
): boolean {
  const word = shown[candidate];
  const isOnce = counts[candidate] === 1 && lengths[candidate] === 1;
  return isOnce && tagged.isSyllabic(word) && !tagged.precedesVerdict(sequence, word);
}

/**
 * Whether a candidate of two words occurs once and says nothing: a general noun with an adjective ("effective way"), or
 * the source of a quotation ("grain traders said").
 */
export function isWeakPhrase(
  { counts, shown, tagged }: Candidates,
  candidate: number,
  sequence: TokenSequence,
): boolean {
  const word = shown[candidate];
  if (counts[candidate] > 1 || tagged.casings[word + 1] !== Casing.plain) return false;
  if (tagged.mayBeName(word) || tagged.isSyllabic(word)) return false;
  // In a ticket, "stale results" is the whole complaint.
  const isTelling = isBrief(tagged) && tagged.frequency(word) < COMMON;
  if (tagged.isGeneral(word + 1) && (tagged.roles[word] < Role.gerund || tagged.isGeneral(word))) return !isTelling;
  return !isBrief(tagged) && isInAttribution(tagged, sequence, word, word + 1);
}

/** Whether a candidate is a word that its text keeps using by itself, and not one that every text does. */
export function isSubject({ counts, wholes, lengths, shown, tagged }: Candidates, candidate: number): boolean {
  const word = shown[candidate];
  if (counts[candidate] < SUBJECT_COUNT || 2 * wholes[candidate] < counts[candidate]) return false;
  if (lengths[candidate] > 1 || tagged.isSyllabic(word)) return false;
  return tagged.frequency(word) < VERY_COMMON || tagged.isName(word);
}
