import type { Analysis, TokenSequence } from '../../analysis/analyzer.ts';
import { Role } from '../../analysis/auto/grammar/roles.ts';
import { Casing, type TaggedWords } from '../../analysis/auto/grammar/tagged-words.ts';
import {
  frequencyOf,
  gapOf,
  groupOf,
  isPlural,
  kindOf,
  lettersOf,
  nameLevelOf,
  nextTraits,
  specificityOf,
} from '../../analysis/auto/grammar/traits.ts';
import { Specificity } from '../../analysis/auto/specificity.ts';
import { Gap, Group, Kind } from '../../analysis/auto/token.ts';
import { ALL_CAPITALS, NO_TERM, SYLLABIC, TOKEN_SIZE } from '../../analysis/auto/word-cache.ts';
import { type Candidates, MOST_WORDS_IN_NOTE } from '../candidates.ts';
import { isBrief } from '../weak-words.ts';
import type { KoreanSpecificities } from './korean-specificity.ts';
import { COLUMNS, DOUBLINGS, POINTS } from './signs.ts';

/** One to two: a bad keyword costs its reader about twice what a good one gives. */
export const MOST_PADDING_ODDS: number = Math.log(1 / 2);

/** Two English nouns are much of what a brief text says, so leaving them out costs as much as a bad keyword does. */
const FOR_BRIEF_COMPOUND = MOST_PADDING_ODDS;
const [NEVER, ALWAYS] = [-20, 20];
const MOST_LETTERS_IN_SCRAP = 3;

/**
 * The log odds that a reader would reject a candidate as too general, beside the point or misread. Most signs are numbers
 * and not branches, which would be mispredicted.
 */
export function paddingOdds(
  { parents, counts, firsts, shown, lengths, tagged }: Candidates,
  candidate: number,
  shareOfBest: number,
  analysis: Analysis,
  sequence: TokenSequence,
  korean: KoreanSpecificities,
): number {
  const { tokens } = sequence;
  const first = shown[candidate];
  const last = first + lengths[candidate] - 1;
  const end = tagged.ends[last];
  let total = 0;
  let repeated = 0;
  let head = 0;
  /** A bit for each specificity among its terms. */
  let found = 0;
  for (let at = tagged.starts[first]; at < end; at += TOKEN_SIZE) {
    const index = tokens[at + 1];
    if (index === NO_TERM) continue;
    head = specificityOf(tokens[at]);
    if (tokens[at] & SYLLABIC && head === Specificity.unrated) head = korean.of(analysis.terms[index]);
    total += POINTS[head];
    repeated += POINTS[head] * +(analysis.counts[index] > 1);
    found |= 1 << head;
  }
  if (found >= 1 << Specificity.foreign) return NEVER;
  if (counts[candidate] === 0) return isTellingVerb(tagged, first, found) ? NEVER : ALWAYS;
  const firstTraits = tagged.traits[first];
  const lastTraits = tagged.traits[last];
  const isKorean = +(((firstTraits | lastTraits) & SYLLABIC) !== 0);
  if (isKorean && isBrief(tagged)) {
    // In a ticket, the noun before a denial or a verdict is what failed: 이름이 안 바뀌어요.
    if (tagged.precedesVerdict(sequence, last)) return NEVER;
    // A product with its number: 아이폰 15.
    if (first === last && tagged.hasNumber(last) && total >= Specificity.full) return NEVER;
  }
  const { weights, bySpecificity, byRepeated, byKind, byKindAfter, byFirstKind, byFirstGroup } =
    COLUMNS[2 * isKorean + +(parents[candidate] >= 0)];
  // A name is no rarer or vaguer for being spelled as a word is, and neither is a listed term.
  const isUnlisted = +!isListed(tagged, first, last);
  const startsInNoName =
    isKorean | (+(nameLevelOf(firstTraits) < 2) & +(tagged.casings[first] !== Casing.name) & isUnlisted);
  const endsInNoName =
    isKorean |
    (+(nameLevelOf(lastTraits) < 2) &
      +(tagged.casings[last] !== Casing.name) &
      +(groupOf(lastTraits) !== Group.withNumber) &
      isUnlisted);
  const isName = 1 - (startsInNoName | endsInNoName);
  const leastPoints = isName * Specificity.full;
  const isArticle = +(tagged.allWords > MOST_WORDS_IN_NOTE);
  const isShort =
    +(lettersOf(tokens[end - TOKEN_SIZE]) <= MOST_LETTERS_IN_SCRAP) & +((lastTraits & ALL_CAPITALS) === 0);
  return (
    bySpecificity[Math.max(total, leastPoints)] +
    byRepeated[Math.max(repeated, leastPoints * +(counts[candidate] > 1))] +
    byKind[kindOf(lastTraits)] +
    byKindAfter[kindOf(nextTraits(sequence, end))] +
    byFirstKind[kindOf(firstTraits)] * startsInNoName +
    byFirstGroup[groupOf(firstTraits)] +
    weights.count * (31 - Math.clz32(counts[candidate])) +
    weights.emptyHead * (+(head === Specificity.none) & endsInNoName) +
    weights.unrated * (+(found >= 1 << Specificity.unrated) & startsInNoName & endsInNoName) +
    weights.unknown * ((found >> Specificity.unknown) & ~isArticle) +
    weights.name * (isName | (isKorean & +(groupOf(lastTraits) === Group.nameStart))) +
    weights.mayBeName * (+(nameLevelOf(lastTraits) > 0) & endsInNoName) +
    weights.frequency * (frequencyOf(lastTraits) * endsInNoName) +
    weights.letters * lettersOf(firstTraits) +
    weights.scrap * (isShort & +(head !== Specificity.high) & +(head !== Specificity.full)) +
    weights.spaces * (last - first) +
    weights.joined * (+tagged.isJoined(last) & endsInNoName) +
    weights.inBrackets *
      +(gapOf(firstTraits) === Gap.bracket && end < sequence.end && gapOf(tokens[end]) === Gap.bracket) +
    weights.lateness * DOUBLINGS[Math.clz32(tagged.positions[firsts[candidate]])] +
    weights.score * shareOfBest +
    weights.article * isArticle +
    weights.table * +tagged.isTable +
    FOR_BRIEF_COMPOUND * +(isBrief(tagged) && !isKorean && isCompound(tagged, first, last))
  );
}

function isCompound({ roles, casings, traits }: TaggedWords, first: number, last: number): boolean {
  return last === first + 1 && roles[first] === Role.noun && casings[last] === Casing.plain && !isPlural(traits[first]);
}

/** Whether a word list shows that a keyword is a fixed term, an expression or a company. */
function isListed(tagged: TaggedWords, first: number, last: number): boolean {
  const traits = tagged.traits[last];
  const group = groupOf(traits);
  if (group < Group.expressionEnd) return false;
  if (group === Group.expressionEnd) return last > first && tagged.followsJoiner(last);
  if (group !== Group.company || last > first) return group === Group.fixedTerm;
  // In a headline every word has a capital, but a company mostly comes first.
  return tagged.casings[last] === Casing.headline
    ? gapOf(traits) === Gap.sentence
    : tagged.casings[last] !== Casing.plain;
}

/** Whether a verb or an adjective gives a verdict or tells a fault. `found` has a bit for the specificity of each term. */
function isTellingVerb(tagged: TaggedWords, verb: number, found: number): boolean {
  const isDenied = tagged.isJoined(verb);
  // Any verb may be a complaint: 가격이 내렸어요, 로그인 안 돼요.
  if (tagged.followsNoun(verb) && (isDenied || kindOf(tagged.traits[verb - 1]) === Kind.lastNoun)) return true;
  // The vaguest verbs are unrated, since they are candidates only with a denial or as in 볼만하다.
  return found >= 1 << Specificity.unrated ? !isDenied : found >= 1 << Specificity.middling;
}
