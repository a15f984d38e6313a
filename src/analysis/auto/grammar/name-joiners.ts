// Which function words lie inside a name or a fixed expression. Each rule is about the last of `words` and the one before it.
import type { TokenSequence } from '../../analyzer.ts';
import { EXPRESSIONS, POSSESSIVE_TERMS } from '../english/expressions.ts';
import { EPITHETS, SECOND_HALVES } from '../english/words.ts';
import { Gap, Group, Kind } from '../token.ts';
import { ALL_CAPITALS, CAPITAL, POSSESSIVE, TOKEN_SIZE } from '../word-cache.ts';
import { writtenText } from '../written-text.ts';
import { endsInCompanyForm, endsInTicker, isCompanyForm } from './company-names.ts';
import { mayBeFixedTerm } from './fixed-terms.ts';
import { Neighbour } from './roles.ts';
import { Casing, Link, type TaggedWords } from './tagged-words.ts';
import {
  frequencyOf,
  gapOf,
  groupOf,
  isCapitalised,
  isPlural,
  kindOf,
  lettersOf,
  lowerCaseAt,
  nameLevelOf,
  nextTraits,
  textAt,
} from './traits.ts';

/** Other prepositions have a capital more often by a writer's habit than in a name. */
const PREPOSITION_IN_NAME = /^(?:Against|Beyond|Without)$/;
/** Like a `Group.institution`, each is named after its members: Workers' Party. */
const BODY = /^(?:Alliance|Club|Congress|Guild|Hospital|Party)$/;
const OF_ONE_BODY = /^its?$/;
/** How many words of a model's name may follow its number: iPhone 16 Pro Max. */
const MOST_AFTER_NUMBER = 3;
const expressions = new Set(EXPRESSIONS);
const possessiveTerms = new Set(POSSESSIVE_TERMS);

/** Whether the function words before the latest word tie it into one name with the word before them. */
export function joinsNames(words: TaggedWords, sequence: TokenSequence): boolean {
  const { tokens } = sequence;
  const { casings, traits } = words;
  const word = words.size - 1;
  const [from, last] = [words.ends[word - 1], words.starts[word] - TOKEN_SIZE];
  if (last - from > TOKEN_SIZE || gapOf(tokens[from]) >= Gap.pause || gapOf(tokens[last]) >= Gap.pause) return false;
  if (groupOf(traits[word]) === Group.expressionEnd && isExpression(words, sequence)) return true;
  const previous = traits[word - 1];
  const kind = kindOf(tokens[from]);
  const isInstitution = groupOf(previous) === Group.institution;
  const areNames =
    casings[word] === Casing.name &&
    (casings[word - 1] === Casing.name || (casings[word - 1] === Casing.sentenceStart && opensName(words, sequence)));
  const isInLowerCase = isInstitution && nameLevelOf(traits[word]) === 3 && !((previous | traits[word]) & CAPITAL);
  if (!areNames && casings[word] !== Casing.headline && !isInLowerCase) return false;

  // Mies van der Rohe.
  if (kind === Kind.nameParticle) return kindOf(tokens[last]) === Kind.nameParticle;
  if (kind === Kind.ampersand) return last === from;
  // "Hospital Corp of America" is nothing without its end, unlike "Sony Corp of Japan".
  if (isCompanyForm(tokens[from]))
    return kindOf(tokens[last]) === Kind.of && nameLevelOf(previous) < 2 && words.links[word - 1] !== Link.name;
  if (kind === Kind.and)
    return last === from && lowerCaseAt(sequence, from) === 'and' && joinsByAnd(words, sequence, areNames);
  if (last > from && lowerCaseAt(sequence, last) !== 'the') return false;
  // A name has one "of" or "for".
  const hasJoiner = words.links[word - 1] === Link.name && words.followsJoiner(word - 1);
  if (kind === Kind.of) return !hasJoiner && joinsByOf(words, sequence, areNames);
  if (!areNames) return false;
  const joiner = textAt(sequence, from);
  if (joiner === 'for' || joiner === 'on') return !hasJoiner && isInstitution && nameLevelOf(traits[word]) < 2;
  if (last > from) return false;
  // Banco do Brasil, Newcastle upon Tyne, Erik ten Hag, Catherine the Great, Doctors Without Borders.
  if (joiner === 'do') return nameLevelOf(traits[word]) === 3;
  if (joiner === 'upon' || joiner === 'ten') return nameLevelOf(previous) === 3;
  if (joiner !== 'the') return PREPOSITION_IN_NAME.test(joiner);
  return !isCapitalised(following(words, sequence)) && EPITHETS.includes(lowerCaseAt(sequence, words.starts[word]));
}

function isExpression(words: TaggedWords, sequence: TokenSequence): boolean {
  return expressions.has(words.text(sequence, words.size - 2, words.size - 1).toLowerCase());
}

/** The `nextTraits` after the latest word. */
const following = (words: TaggedWords, sequence: TokenSequence): number =>
  nextTraits(sequence, words.ends[words.size - 1]);

/** Whether a sentence's first word starts a name: "Standard and Poor's Corp", "Game of Thrones", but not "Fall of Kabul". */
function opensName(words: TaggedWords, sequence: TokenSequence): boolean {
  const { tokens, end } = sequence;
  const word = words.size - 1;
  const [previous, traits, joiner] = [words.traits[word - 1], words.traits[word], words.ends[word - 1]];
  const kind = kindOf(tokens[joiner]);
  if (kind === Kind.ampersand) return true;
  if (kind >= Kind.and) return !isPlural(previous) && endsInCompanyForm(tokens, words.starts[word], end);
  if (groupOf(previous) === Group.institution) return true;
  if (kind !== Kind.of) return PREPOSITION_IN_NAME.test(textAt(sequence, joiner));
  const isCommonWord = frequencyOf(traits) > 0 && nameLevelOf(traits) < (isPlural(traits) ? 3 : 1);
  return isCommonWord && !(traits & ALL_CAPITALS) && !isPlural(previous) && !isCapitalised(following(words, sequence));
}

function isGeneralInName(words: TaggedWords, word: number): boolean {
  const traits = words.traits[word];
  return words.isGeneral(word) && !(isPlural(traits) && groupOf(traits) === Group.general);
}

/** A name may go on after such a word. "Ana Ruiz of Boeing" and "Chairman of Boeing" are two names. */
function isCommonInName(words: TaggedWords, word: number): boolean {
  return nameLevelOf(words.traits[word]) < 2 && !isGeneralInName(words, word) && !words.hasNumber(word);
}

function joinsByOf(words: TaggedWords, sequence: TokenSequence, areNames: boolean): boolean {
  const { traits, casings, links } = words;
  const word = words.size - 1;
  const group = groupOf(traits[word - 1]);
  const next = following(words, sequence);
  const isLastWord = !isCapitalised(next) || nameLevelOf(next) >= 2;
  const isPost = areNames && group === Group.office && nameLevelOf(traits[word]) < 2 && isLastWord;
  if (group === Group.institution || isPost) return true;
  if (!isCommonInName(words, word - 1)) return false;
  // Where every word has a capital, only quotes or other marks around it show a name: ‘Game of Thrones’ Returns.
  if (casings[word] === Casing.headline) {
    const isOpened = words.starts[word - 1] === sequence.first || gapOf(traits[word - 1]) >= Gap.pause;
    const isClosed = kindOf(next) === Neighbour.pause && !(sequence.tokens[words.ends[word] - TOKEN_SIZE] & POSSESSIVE);
    return isOpened && isClosed && !words.mayBeAdjective(word - 1);
  }
  return links[word - 1] !== Link.name || nameLevelOf(traits[word - 2]) < 2;
}

function joinsByAnd(words: TaggedWords, sequence: TokenSequence, areNames: boolean): boolean {
  const { tokens, first, end } = sequence;
  const word = words.size - 1;
  const [previous, traits, start] = [words.traits[word - 1], words.traits[word], words.starts[word]];
  const isNoun = kindOf(traits) < Kind.adjectiveOrNoun;
  if (isGeneralInName(words, word - 1) || (groupOf(traits) === Group.office && isNoun)) return false;
  const startsName = words.links[word - 1] !== Link.name;
  const hasJoiner = !startsName && words.followsJoiner(word - 1);
  if (!hasJoiner && endsInCompanyForm(tokens, start, end)) return true;
  const opensHeadline = words.casings[word] === Casing.headline && words.starts[word - 1] === first;
  if (opensHeadline && words.ends[word] < end && endsInTicker(tokens, words.ends[word], end)) return true;
  if (SECOND_HALVES.includes(lowerCaseAt(sequence, start))) return true;
  if (!areNames) return false;
  if (startsName && speaksAsOne(sequence, words.ends[word])) return true;
  // S and P.
  if (lettersOf(previous) + lettersOf(traits) === 2) return true;
  if (!isCommonInName(words, word - 1) || nameLevelOf(traits) >= 2 || endsModelName(words, word - 1)) return false;
  const next = following(words, sequence);
  // "Bank" starts a name of its own in "Ernst & Young and Bank of America".
  if (!startsName && (groupOf(previous) === Group.institution || kindOf(next) === Kind.of)) return false;
  // "Food and Drug Administration" is one name, and "Capitol Hill and Federal Reserve" are two.
  if (isNoun) return true;
  // No name ends in an adjective: Center for Strategic and International Studies.
  if (hasJoiner && kindOf(previous) === Kind.adjective) return true;
  // Department of Health and Human Services.
  const isDepartment = hasJoiner && /^(?:department|ministry)$/.test(lowerCaseAt(sequence, words.starts[word - 2]));
  return isDepartment && groupOf(next) !== Group.institution;
}

/** Whether "said it" or the like starts at a token, which shows one speaker: "Duff and Phelps said it". */
function speaksAsOne(sequence: TokenSequence, next: number): boolean {
  if (groupOf(nextTraits(sequence, next)) !== Group.speech || next + TOKEN_SIZE === sequence.end) return false;
  return OF_ONE_BODY.test(textAt(sequence, next + TOKEN_SIZE));
}

function endsModelName(words: TaggedWords, last: number): boolean {
  let word = last;
  while (last - word < MOST_AFTER_NUMBER && words.links[word] === Link.name && !words.hasNumber(word)) word--;
  return words.hasNumber(word);
}

/**
 * Whether the latest word ends in "'s", and the name that it is in goes on at the token `next`: Mother's Day, Workers' Party.
 * In "Brazil's Central Bank" and "the President's Council", the first word is only the owner.
 */
export function goesOnAfterOwner(words: TaggedWords, sequence: TokenSequence, next: number): boolean {
  const { tokens } = sequence;
  const owner = words.traits[words.size - 1];
  const group = groupOf(owner);
  if (
    mayBeFixedTerm(owner, tokens[next]) &&
    possessiveTerms.has(writtenText(sequence, next - TOKEN_SIZE, next + TOKEN_SIZE).toLowerCase())
  )
    return true;
  if (!(owner & tokens[next] & CAPITAL) || nameLevelOf(owner) >= 2 || group === Group.office) return false;
  if (nameLevelOf(tokens[next]) >= 2) return false;
  const isInName = words.links[words.size - 1] === Link.name;
  if (!isInName && isCapitalised(tokens[next]) && endsInCompanyForm(tokens, next, sequence.end)) return true;
  if (group === Group.institution || owner & ALL_CAPITALS) return false;
  // Within a sentence, a common word has a capital only as a part of a name: Hell's Kitchen.
  const isCommonWord = words.isCapitalisedCommonWord(words.size - 1) && frequencyOf(owner) > 0 && !isInName;
  const isLastWord = !isCapitalised(nextTraits(sequence, next + TOKEN_SIZE));
  if (isCommonWord && isCapitalised(tokens[next]) && isLastWord) return true;
  const text = textAt(sequence, next);
  return text === 'Day' || (isPlural(owner) && (groupOf(tokens[next]) === Group.institution || BODY.test(text)));
}
