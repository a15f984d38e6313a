// Which words would only pad a list of keywords, and which it must not lack.
import type { TokenSequence } from '../analysis/analyzer.ts';
import { isInAttribution } from '../analysis/auto/grammar/attribution.ts';
import { isBareList } from '../analysis/auto/grammar/korean-rules.ts';
import { Role } from '../analysis/auto/grammar/roles.ts';
import { Casing, type TaggedWords } from '../analysis/auto/grammar/tagged-words.ts';
import type { Candidates } from './candidates.ts';

const [BRIEF_WORDS, SUMMARY_WORDS, ARTICLE_WORDS] = [20, 50, 600];
/** On the scale of `Usage.frequency`: too common for one mention in a summary, in a longer text and in a table. */
const [COMMON_IN_SUMMARY, COMMON_IN_ARTICLE, COMMON_IN_TABLE] = [6, 4, 3];
/** From this verb level on, a word alone may well be a verb that the tagger missed. */
const OFTEN_A_VERB = 3;
/** In letters. */
const TWO_SYLLABLES = 5;
const SUBJECT_COUNT = 4;
const LEAST_SHARE_OF_BEST = 0.2;

/** In a headline or a ticket every noun matters, and so may an adjective: "VPN slow". */
export function isBrief({ allWords }: TaggedWords): boolean {
  return allWords <= BRIEF_WORDS;
}

/** Whether a candidate of one word is a general Korean noun, or in a short text a name that may be a misspelt verb. */
export function isNoKoreanKeyword({ counts, shown, tagged }: Candidates, candidate: number): boolean {
  const word = shown[candidate];
  if (!tagged.isSyllabic(word) || counts[candidate] === 0) return false;
  if (tagged.isGeneral(word)) return !tagged.isJoined(word);
  return tagged.verbLevel(word) >= OFTEN_A_VERB && tagged.allWords <= SUMMARY_WORDS;
}

/** Whether a candidate of one word is a keyword only in a text that has no other. */
export function isWeak(candidates: Candidates, candidate: number, sequence: TokenSequence): boolean {
  const { counts, wholes, shown, recurs, tagged } = candidates;
  const word = shown[candidate];
  const count = counts[candidate];
  if (tagged.isSyllabic(word)) {
    const isShort = tagged.letters(word) <= TWO_SYLLABLES || isBareList(tagged, sequence, word);
    const isLight = (tagged.isGeneral(word) || tagged.isSide(word)) && !tagged.isJoined(word);
    if (count === 0) return isLight || !isBrief(tagged);
    if (isLight && isOnlyMentioned(candidates, candidate, sequence)) return true;
    return isShort && count < 3 && tagged.allWords > SUMMARY_WORDS;
  }
  const inHeadline = tagged.casings[word] === Casing.headline;
  if (count === 0) return !(isBrief(tagged) && tagged.roles[word] === Role.adjective && !inHeadline);
  if (tagged.isGeneral(word)) return true;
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
  if (tagged.isTable && count < 3 && !inHeadline && tagged.frequency(word) >= COMMON_IN_TABLE) return true;
  if (count === 1 && !(inHeadline && recurs[word] === 1) && needsRepeating(tagged, word)) return true;
  const isCommonAdjective = tagged.mayBeAdjective(word) && tagged.frequency(word) >= COMMON_IN_ARTICLE;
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

/** Whether a common noun is too frequent in English, too abstract or too like a verb for one mention to make it a keyword. */
function needsRepeating(tagged: TaggedWords, word: number): boolean {
  if (tagged.roles[word] === Role.gerund || tagged.verbLevel(word) >= OFTEN_A_VERB || tagged.beforeOf[word] === 1)
    return true;
  if (tagged.isSide(word) || tagged.standsForName(word)) return true;
  return tagged.frequency(word) >= (tagged.allWords > SUMMARY_WORDS ? COMMON_IN_ARTICLE : COMMON_IN_SUMMARY);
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
  const isTelling = isBrief(tagged) && tagged.frequency(word) < COMMON_IN_ARTICLE;
  if (tagged.isGeneral(word + 1) && (tagged.roles[word] < Role.gerund || tagged.isGeneral(word))) return !isTelling;
  return !isBrief(tagged) && isInAttribution(tagged, sequence, word, word + 1);
}

/** Whether a candidate is a word that its text keeps using by itself, and not one that every text does. */
export function isSubject({ counts, wholes, lengths, shown, tagged }: Candidates, candidate: number): boolean {
  const word = shown[candidate];
  if (counts[candidate] < SUBJECT_COUNT || 2 * wholes[candidate] < counts[candidate]) return false;
  if (lengths[candidate] > 1 || tagged.isSyllabic(word)) return false;
  return tagged.frequency(word) < COMMON_IN_SUMMARY || tagged.isName(word);
}

/** Whether a candidate is one word that scores far below the best keyword of an article. In a book, all but the hero do. */
export function isPadding(
  { counts, lengths, shown, tagged }: Candidates,
  candidate: number,
  shareOfBest: number,
): boolean {
  if (lengths[candidate] > 1) return false;
  const word = shown[candidate];
  if (tagged.isSyllabic(word) && tagged.isSide(word) && counts[candidate] === 1) return true;
  if (shareOfBest >= LEAST_SHARE_OF_BEST) return false;
  // In Korean only a frequent noun is, in a text of any length.
  if (tagged.isSyllabic(word)) return tagged.frequency(word) >= COMMON_IN_SUMMARY;
  return tagged.allWords > SUMMARY_WORDS && tagged.allWords <= ARTICLE_WORDS;
}
