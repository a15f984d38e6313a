// Where names start and end. Each rule is about the word that is to follow the last of `words`.
import type { TokenSequence } from '../../analyzer.ts';
import { Gap, Group, Kind } from '../token.ts';
import { ALL_CAPITALS, CAPITAL, TOKEN_SIZE } from '../word-cache.ts';
import { Neighbour, Role } from './roles.ts';
import type { TaggedWords } from './tagged-words.ts';
import { Casing, Link } from './tagged-words.ts';
import { frequencyOf, gapOf, groupOf, isPlural, kindOf, lettersOf, nameLevelOf, verbLevelOf } from './traits.ts';

/** "22.04.5" is a version, and a longer number is an amount or an id. */
const MODEL_NUMBER = /^(?:\d{1,4}|\d{1,2}(?:\.\d{1,2}){1,2})[A-Za-z]?$/;

const isCapitalised = (traits: number): boolean => (traits & CAPITAL) !== 0 && kindOf(traits) < Kind.action;

/** What the capital of a word outside a headline means. It may only start a sentence or a quotation. */
export function casingOf(traits: number, before: number, previous: number, next: number): number {
  const kind = kindOf(traits);
  // A common word may get a capital after "U.S.", whose full stop looks like a sentence's.
  if (before === Neighbour.name && nameLevelOf(traits) === 0 && !(traits & ALL_CAPITALS) && !isCapitalised(next)) {
    const mayFollowStop = previous & ALL_CAPITALS && (kind >= Kind.gerund || kindOf(next) <= Kind.pluralOrVerb);
    if (kind === Kind.past || mayFollowStop) return Casing.sentenceStart;
  }
  if (before !== Neighbour.edge && before !== Neighbour.pause) return Casing.name;
  if (traits & ALL_CAPITALS || nameLevelOf(traits) >= 2) return Casing.name;
  if (groupOf(traits) === Group.nameStart && kindOf(next) === Kind.weekday && next & CAPITAL) return Casing.name;
  const isNoun =
    kind <= Kind.adjective
      ? verbLevelOf(traits) < 5
      : (kind === Kind.participle && isCapitalised(next)) || kind === Kind.vagueAdjective || kind === Kind.nameParticle;
  const takesOf = groupOf(traits) === Group.institution || groupOf(traits) === Group.office;
  const startsName = isCapitalised(next) || (takesOf && kindOf(next) === Kind.of);
  return isNoun && (startsName || before === Neighbour.pause) ? Casing.name : Casing.sentenceStart;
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
    return startsName && isCapitalised(next) ? Role.adjective : Role.none;
  }
  if (kind === Kind.month) {
    // Theresa May, June Carter.
    const isSurname = nameLevelOf(traits) === 3 && (nameLevelOf(previous) >= 2 || before === Kind.honorific);
    isInName = isSurname ? kindOf(next) !== Kind.number : before === Neighbour.edge && nameLevelOf(next) === 3;
  } else if (kind === Kind.weekday) {
    isInName = groupOf(previous) === Group.nameStart && (previous & CAPITAL) !== 0;
  } else if (kind === Kind.adverb) {
    isInName = casing === Casing.name && !(traits & ALL_CAPITALS);
  } else if (kind !== Kind.honorific && kind !== Kind.vague) {
    // Independence Day, Capital One, Van Gogh.
    isInName = casing === Casing.name && (isCapitalised(next) || (previous & (CAPITAL | ALL_CAPITALS)) === CAPITAL);
  }
  return isInName ? Role.noun : Role.none;
}

/** Whether the number from `start` to `next` belongs to the latest word, as in "iPhone 17" and unlike in "Apple 17%". */
export function takesNumber(
  words: TaggedWords,
  { tokens, texts, end }: TokenSequence,
  start: number,
  next: number,
): boolean {
  const word = words.size - 1;
  const traits = words.traits[word];
  const isNumbered =
    kindOf(traits) === Kind.loanword ||
    groupOf(traits) === Group.numbered ||
    (words.isName(word) && !words.mayBeAdjective(word));
  if (!isNumbered || words.hasNumber(word) || words.roles[word] < Role.noun || next - start > TOKEN_SIZE) return false;
  const after = next < end && gapOf(tokens[next]) < Gap.pause ? kindOf(tokens[next]) : Neighbour.pause;
  if (after === Kind.unit || after === Kind.month || after === Kind.number) return false;
  // A time of day, and a figure beside a code in a table.
  if (next < end && gapOf(tokens[next]) === Gap.sentence && kindOf(tokens[next]) === Kind.number) return false;
  return MODEL_NUMBER.test(texts[tokens[start + 2]]) && !/\d/.test(texts[tokens[start - TOKEN_SIZE + 2]]);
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
    (casing === Casing.plain &&
      (kindOf(word) === Kind.adjectiveOrNoun || verbLevelOf(word) > 3 || groupOf(word) === Group.general));
  return isPlural(previous) && isApart ? Link.none : Link.phrase;
}

/** Whether the function words before the latest word tie it into one name with the word before them. */
export function joinsNames(words: TaggedWords, { tokens, texts, first, end }: TokenSequence): boolean {
  const { casings, traits, links } = words;
  const word = words.size - 1;
  const [from, last] = [words.ends[word - 1], words.starts[word] - TOKEN_SIZE];
  if (last - from > TOKEN_SIZE || gapOf(tokens[from]) >= Gap.pause || gapOf(tokens[last]) >= Gap.pause) return false;
  const previous = traits[word - 1];
  const kind = kindOf(tokens[from]);
  const isInstitution = groupOf(previous) === Group.institution;
  // "Standard and Poor's Corp" and "Society for Savings" may start a sentence.
  const startsSentence =
    casings[word - 1] === Casing.sentenceStart &&
    (kind >= Kind.and ? !isPlural(previous) && endsInCompanyForm(tokens, words.starts[word], end) : isInstitution);
  const areNames = casings[word] === Casing.name && (casings[word - 1] === Casing.name || startsSentence);
  const inHeadline = casings[word] === Casing.headline;
  if (
    !(
      areNames ||
      inHeadline ||
      (isInstitution && nameLevelOf(traits[word]) === 3 && !(previous & CAPITAL) && !(traits[word] & CAPITAL))
    )
  )
    return false;
  // Banco do Brasil.
  if (kind === Kind.modal)
    return areNames && last === from && texts[tokens[from + 2]] === 'do' && nameLevelOf(traits[word]) === 3;
  if (kind === Kind.ampersand || kind === Kind.nameParticle) return last === from;
  if (last > from && texts[tokens[last + 2]].toLowerCase() !== 'the') return false;
  const startsName = links[word - 1] !== Link.name;
  // "Ana Ruiz of Boeing" and "Chairman of Boeing" are two names, and "Game of Thrones" is one.
  const isGeneral = words.isGeneral(word - 1) && !(isPlural(previous) && groupOf(previous) === Group.general);
  const isCommon = nameLevelOf(previous) < 2 && !isGeneral && !words.hasNumber(word - 1);
  if (kind === Kind.and) {
    if (last > from || texts[tokens[from + 2]].toLowerCase() !== 'and' || isGeneral) return false;
    if (groupOf(traits[word]) === Group.office && kindOf(traits[word]) < Kind.adjectiveOrNoun) return false;
    if ((startsName || !words.followsJoiner(word - 1)) && endsInCompanyForm(tokens, words.starts[word], end))
      return true;
    if (
      inHeadline &&
      words.starts[word - 1] === first &&
      words.ends[word] < end &&
      endsInTicker(tokens, words.ends[word], end)
    )
      return true;
    // S and P, Standard and Poor's.
    if (areNames && lettersOf(previous) + lettersOf(traits[word]) === 2) return true;
    if (texts[tokens[words.starts[word] + 2]].toLowerCase() === "poor's") return true;
    // "Food and Drug Administration" is one name, and "White House and Federal Reserve" are two.
    const isNoun = kindOf(traits[word]) < Kind.adjectiveOrNoun && nameLevelOf(traits[word]) < 2;
    return areNames && isCommon && isNoun && (startsName || !isInstitution);
  }
  // A name has one "of".
  if (!startsName && words.followsJoiner(word - 1)) return false;
  if (kind !== Kind.of)
    return areNames && isInstitution && /^(?:for|on)$/.test(texts[tokens[from + 2]]) && nameLevelOf(traits[word]) < 2;
  const next = words.ends[word] < end && gapOf(tokens[words.ends[word]]) < Gap.pause ? tokens[words.ends[word]] : 0;
  const isLastWord = !isCapitalised(next) || nameLevelOf(next) >= 2;
  const isPost = areNames && groupOf(previous) === Group.office && nameLevelOf(traits[word]) < 2 && isLastWord;
  if (isInstitution || isPost) return true;
  if (inHeadline) return isCommon && words.starts[word - 1] === first && words.ends[word] === end;
  return isCommon && (startsName || nameLevelOf(traits[word - 2]) < 2);
}

/** Whether a token is "Inc", "Ltd" or the like. */
function isCompanyForm(traits: number): boolean {
  return kindOf(traits) === Kind.vague && groupOf(traits) === Group.institution && (traits & CAPITAL) !== 0;
}

/** Whether a word in capitals is a ticker after a company's name, or its exchange: Acme Inc (ACM), Acme Plc <ACM L>. */
export function isInTicker({ tokens, first, end }: TokenSequence, at: number): boolean {
  const isExchange = (token: number): boolean =>
    token < end &&
    gapOf(tokens[token]) === Gap.space &&
    (tokens[token] & ALL_CAPITALS) !== 0 &&
    lettersOf(tokens[token]) <= 2;
  const start = at > first && isExchange(at) ? at - TOKEN_SIZE : at;
  if (start === first || gapOf(tokens[start]) !== Gap.bracket || !(tokens[start] & ALL_CAPITALS)) return false;
  const before = tokens[start - TOKEN_SIZE];
  const next = start + (isExchange(start + TOKEN_SIZE) ? 2 : 1) * TOKEN_SIZE;
  // The two letters of AB or NV are a company form too, though they stay in the name.
  const followsCompany = isCompanyForm(before) || ((before & ALL_CAPITALS) !== 0 && lettersOf(before) === 2);
  return followsCompany && (next >= end || gapOf(tokens[next]) >= Gap.pause);
}

/**
 * Whether a headline's word, from `start` to `next`, is surely part of a company's name. It is then a noun, whatever else it
 * may be: DIGIMED CORP, FAR WEST INDUSTRIES INC.
 */
export function isInCompanyName({ tokens, end }: TokenSequence, start: number, next: number, opens: boolean): boolean {
  const kind = kindOf(tokens[start]);
  const isOrdinary = kind < Kind.action || kind === Kind.adverb || kind === Kind.vagueAdjective;
  if (!isOrdinary || next >= end) return false;
  if (opens && endsInTicker(tokens, next, end)) return true;
  if (gapOf(tokens[next]) >= Gap.pause) return false;
  const isAdjective = kind === Kind.adjective || kind === Kind.adjectiveOrNoun;
  return isCompanyForm(tokens[next]) || ((opens || isAdjective) && endsInCompanyForm(tokens, start, end));
}

/** Whether a few more words of a name lead to a ticker, as after the first word of HANDY AND HARMAN <HNH>. */
function endsInTicker(tokens: Int32Array, from: number, end: number): boolean {
  const last = Math.min(end - TOKEN_SIZE, from + 2 * TOKEN_SIZE);
  let at = from;
  while (at < last && gapOf(tokens[at]) < Gap.pause && (isCapitalised(tokens[at]) || kindOf(tokens[at]) === Kind.and))
    at += TOKEN_SIZE;
  const isCode = (tokens[at] & ALL_CAPITALS) !== 0 && lettersOf(tokens[at]) <= 5 && kindOf(tokens[at]) < Kind.stop;
  return (
    isCode &&
    gapOf(tokens[at]) === Gap.bracket &&
    (at + TOKEN_SIZE >= end || gapOf(tokens[at + TOKEN_SIZE]) >= Gap.bracket)
  );
}

/** As the name does that starts at "Row" in "Harper and Row Publishers Inc". */
function endsInCompanyForm(tokens: Int32Array, start: number, end: number): boolean {
  let at = start + TOKEN_SIZE;
  while (at < end && isCapitalised(tokens[at]) && gapOf(tokens[at]) < Gap.pause) at += TOKEN_SIZE;
  return at < end && isCompanyForm(tokens[at]) && gapOf(tokens[at]) < Gap.pause;
}
