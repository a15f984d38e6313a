// Where names start and end. Each rule is about the word that is to follow the last of `words`.
import type { TokenSequence } from '../../analyzer.ts';
import { Gap, Group, Kind } from '../token.ts';
import { ALL_CAPITALS, CAPITAL, TOKEN_SIZE } from '../word-cache.ts';
import { writtenText } from '../written-text.ts';
import type { Clause } from './clause.ts';
import { Neighbour, Role } from './roles.ts';
import type { TaggedWords } from './tagged-words.ts';
import { Casing, Link } from './tagged-words.ts';
import {
  frequencyOf,
  gapOf,
  groupOf,
  isCapitalised,
  isPlural,
  kindOf,
  lettersOf,
  nameLevelOf,
  nextTraits,
  textAt,
  verbLevelOf,
} from './traits.ts';

/** "22.04.5" is a version, and a longer number is an amount or an id. */
const MODEL_NUMBER = /^(?:\d{1,4}|\d{1,2}(?:\.\d{1,2}){1,2})[A-Za-z]?$/;

/** Boeing 787-9. Other pairs of numbers are scores or spans of years. */
const MODEL_WITH_VARIANT = /^[1-9]\d\d-(?:\d|10|\d00)$/;

/** 1987/88, whose slash is no token. */
const SEASON = /^(?:19|20)\d\d \d\d$/;

/** Of HTTP. */
const STATUS_CODE = /^[45][0-2]\d$/;

const ORDINAL = /^\d{1,3}(?:st|nd|rd|th)$/;

/** What the capital of a word outside a headline means. It may only start a sentence or a quotation. */
export function casingOf(
  { tokens, texts }: TokenSequence,
  start: number,
  traits: number,
  before: number,
  previous: number,
  next: number,
): number {
  const kind = kindOf(traits);
  // A common word may get a capital after "U.S.", whose full stop looks like a sentence's.
  if (before === Neighbour.name && nameLevelOf(traits) === 0 && !(traits & ALL_CAPITALS) && !isCapitalised(next)) {
    const mayFollowStop = previous & ALL_CAPITALS && (kind >= Kind.gerund || kindOf(next) <= Kind.pluralOrVerb);
    if (kind === Kind.past || (mayFollowStop && texts[tokens[start - TOKEN_SIZE + 2]].endsWith('.')))
      return Casing.sentenceStart;
  }
  if (before !== Neighbour.edge && before !== Neighbour.pause) return Casing.name;
  if (traits & ALL_CAPITALS || nameLevelOf(traits) >= 2) return Casing.name;
  if (groupOf(traits) === Group.nameStart && kindOf(next) === Kind.weekday && next & CAPITAL) return Casing.name;
  // "Former" starts no name, though "First" and "Best" may.
  if (kind === Kind.vagueAdjective && groupOf(traits) === Group.general) return Casing.sentenceStart;
  const isNoun =
    kind <= Kind.adjective
      ? verbLevelOf(traits) < 5
      : (kind === Kind.participle && isCapitalised(next)) || kind === Kind.vagueAdjective || kind === Kind.nameParticle;
  const takesOf = groupOf(traits) === Group.institution || groupOf(traits) === Group.office;
  // Capital One.
  const precedesNumeral =
    kindOf(next) === Kind.number && (next & (CAPITAL | ALL_CAPITALS)) === CAPITAL && lettersOf(next) === 3;
  const startsName = isCapitalised(next) || precedesNumeral || (takesOf && kindOf(next) === Kind.of);
  return isNoun && (startsName || before === Neighbour.pause) ? Casing.name : Casing.sentenceStart;
}

/** Where every word has a capital, only its usual use shows a name. "Led" is one only as LED. */
export function isNameInHeadline(sequence: TokenSequence, start: number, traits: number, before: number): boolean {
  // "Times" is a verb only in "Page Times Out".
  if (kindOf(traits) === Kind.pluralOrVerb && groupOf(traits) === Group.general && textAt(sequence, start) === 'Times')
    return kindOf(nextTraits(sequence, start + TOKEN_SIZE)) !== Kind.particle;
  // Mount Everest.
  if (groupOf(traits) === Group.nameStart && nameLevelOf(nextTraits(sequence, start + TOKEN_SIZE)) === 3) return true;
  if (nameLevelOf(traits) < (before === Kind.modal ? 3 : 2)) return false;
  return kindOf(traits) !== Kind.past || textAt(sequence, start) !== 'Led';
}

/** The role of a word with a capital that is in a keyword only within a name. `previous` is 0 unless it is a noun. */
export function roleInName(traits: number, casing: number, before: number, previous: number, next: number): number {
  const kind = kindOf(traits);
  let isInName = false;
  if (kind === Kind.vagueAdjective) {
    // New York, Great Britain.
    const startsName =
      casing === Casing.name ||
      (groupOf(traits) === Group.nameStart && (nameLevelOf(next) >= 1 || before === Neighbour.edge));
    // New Year.
    const precedesUnit = casing === Casing.name && kindOf(next) === Kind.unit && (next & CAPITAL) !== 0;
    if ((startsName && isCapitalised(next)) || (precedesUnit && groupOf(traits) === Group.nameStart))
      return Role.adjective;
    // Catherine the Great.
    const isEpithet = casing === Casing.name && before === Kind.determiner && kindOf(next) > Kind.gerund;
    return isEpithet && groupOf(traits) === Group.nameStart && !(traits & ALL_CAPITALS) ? Role.noun : Role.none;
  }
  if (kind === Kind.month) {
    // Theresa May, June Carter.
    const isSurname = nameLevelOf(traits) === 3 && (nameLevelOf(previous) >= 2 || before === Kind.honorific);
    isInName = isSurname ? kindOf(next) !== Kind.number : before === Neighbour.edge && nameLevelOf(next) === 3;
  } else if (kind === Kind.weekday) {
    // Black Friday, Sunday Times.
    const startsName = casing === Casing.name && groupOf(next) === Group.general && (next & CAPITAL) !== 0;
    isInName = startsName || (groupOf(previous) === Group.nameStart && (previous & CAPITAL) !== 0);
  } else if (kind === Kind.adverb) {
    isInName = casing === Casing.name && !(traits & ALL_CAPITALS);
  } else if (kind === Kind.vague) {
    // USA Today and Disney Plus, unlike "Jr" and "Corp".
    const isWord = lettersOf(traits) > 3 && groupOf(traits) !== Group.institution && !(traits & ALL_CAPITALS);
    isInName = casing === Casing.name && isWord && (previous & CAPITAL) !== 0;
  } else if (kind === Kind.nameParticle && casing === Casing.headline) {
    // El Paso, Robert De Niro.
    isInName = isCapitalised(next) && nameLevelOf(next) >= 2;
  } else if (kind !== Kind.honorific) {
    // Independence Day, Capital One, Van Gogh.
    isInName = casing === Casing.name && (isCapitalised(next) || (previous & (CAPITAL | ALL_CAPITALS)) === CAPITAL);
  }
  return isInName ? Role.noun : Role.none;
}

/** Whether the number from `start` to `next` belongs to the latest word, as in "iPhone 17" and unlike in "Apple 17%". */
export function takesNumber(words: TaggedWords, sequence: TokenSequence, start: number, next: number): boolean {
  const { tokens, texts, end } = sequence;
  const word = words.size - 1;
  const traits = words.traits[word];
  // Billboard Hot 100, unlike "West German 1986 output".
  const endsName = words.links[word] === Link.name && !words.isProperAdjective(word);
  const isNumbered =
    kindOf(traits) === Kind.loanword ||
    groupOf(traits) === Group.numbered ||
    (words.isName(word) && (!words.mayBeAdjective(word) || endsName));
  if (!isNumbered || words.hasNumber(word) || words.roles[word] < Role.noun) return false;
  if (groupOf(tokens[start]) === Group.amount) return false;
  if (next - start > TOKEN_SIZE && !MODEL_WITH_VARIANT.test(writtenText(sequence, start, next))) return false;
  const after = kindOf(nextTraits(sequence, next));
  if (after === Kind.unit || after === Kind.month || after === Kind.number) return false;
  const precedesNumber = next < end && kindOf(tokens[next]) === Kind.number;
  // A time of day, and a figure beside a code in a table.
  if (precedesNumber && gapOf(tokens[next]) === Gap.sentence) return false;
  if (precedesNumber && SEASON.test(writtenText(sequence, start, next + TOKEN_SIZE))) return false;
  return MODEL_NUMBER.test(texts[tokens[start + 2]]) && !/\d/.test(texts[tokens[start - TOKEN_SIZE + 2]]);
}

/** Whether a number starts a name, as in "14th Amendment", "7-Eleven" and "403 error", and unlike in "2nd Japanese bank" or "May 4th Acme". */
export function numberStartsName(sequence: TokenSequence, start: number, next: number, clause: Clause): boolean {
  if (next - start > TOKEN_SIZE) return textAt(sequence, start + TOKEN_SIZE) === 'Eleven';
  const after = nextTraits(sequence, next);
  if (groupOf(after) === Group.numbered && textAt(sequence, next).startsWith('error'))
    return STATUS_CODE.test(textAt(sequence, start));
  if (!isCapitalised(after) || nameLevelOf(after) >= 2 || clause.isHeadline || clause.before === Kind.month)
    return false;
  return ORDINAL.test(textAt(sequence, start));
}

/** How the latest word is tied to the one just before it. */
export function linkOf(words: TaggedWords, next: number): number {
  const { size, roles, casings, traits, links } = words;
  const [word, previous] = [traits[size - 1], traits[size - 2]];
  const casing = casings[size - 1];
  const isName = casing === Casing.name || (casing === Casing.headline && nameLevelOf(word) >= 2);
  // "Secretary of State" ends before "Ana Ruiz".
  const endsPost =
    links[size - 2] === Link.name && words.followsJoiner(size - 2) && groupOf(traits[size - 3]) === Group.office;
  if (endsPost) return Link.none;
  if (isName && groupOf(previous) === Group.office && groupOf(word) !== Group.office) {
    // A person follows in "Justice Ana Ruiz", but not in "Justice Department" or "General Electric".
    const leastLevel = kindOf(previous) < Kind.adjectiveOrNoun ? 1 : 2;
    if (nameLevelOf(word) >= leastLevel && groupOf(word) !== Group.institution) return Link.none;
    // A first name may be a common word: Mayor Bill de Blasio.
    const precedesSurname = isCapitalised(next)
      ? nameLevelOf(next) >= 2 || frequencyOf(next) === 0
      : kindOf(next) === Kind.nameParticle;
    if (leastLevel === 1 && precedesSurname) return Link.none;
  }
  if (
    casings[size - 2] === casing &&
    (isName || (casing === Casing.headline && nameLevelOf(previous) + nameLevelOf(word) > 3))
  ) {
    return Link.name;
  }
  // "Bank of America" says more than "Bank of America shares".
  if (links[size - 2] === Link.name && words.followsJoiner(size - 2) && casing === Casing.plain) return Link.none;
  // As in "gave banks free rein" and "told reporters Boeing officials knew".
  const isApart =
    roles[size - 1] < Role.gerund ||
    casing === Casing.name ||
    (casing === Casing.headline && kindOf(word) === Kind.nounOrVerb && verbLevelOf(word) > 3) ||
    (casing === Casing.plain &&
      ((kindOf(word) === Kind.adjectiveOrNoun && groupOf(word) !== Group.office) ||
        verbLevelOf(word) > 3 ||
        groupOf(word) === Group.general));
  return isPlural(previous) && isApart ? Link.none : Link.phrase;
}
