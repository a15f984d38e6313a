import type { TokenSequence } from '../../analysis/analyzer.ts';
import type { TaggedWords } from '../../analysis/auto/grammar/tagged-words.ts';
import { Gap, Group, Kind } from '../../analysis/auto/token.ts';
import type { Vector } from '../../weighting/weighting.ts';
import { type Candidates, MOST_WORDS_IN_NOTE } from '../candidates.ts';
import { isBrief } from '../weak-words.ts';
import { WEIGHTS } from './signs.ts';
import { MOST_SPECIFIC, type Specificities, UNKNOWN } from './specificity.ts';

/** One to two: a bad keyword costs its reader about twice what a good one gives. */
export const MOST_PADDING_ODDS: number = Math.log(1 / 2);

const [ENOUGH_SPECIFICITY, ENOUGH_LETTERS, LATEST] = [14, 10, 7];
/** On the scale of specificity. */
const [MOST_IN_EMPTY_WORD, MOST_IN_GENERAL_VERB, MOST_IN_SCRAP] = [1, 3, 5];
const MOST_LETTERS_IN_SCRAP = 3;
const [NEVER, ALWAYS] = [-20, 20];

/** Sorts of kind, as bits. */
const [NOUN_LIKE, GOES_ON, VERBAL, AUXILIARY] = [1, 2, 4, 8];
const SORTS = new Uint8Array(64).fill(GOES_ON, Kind.noun, Kind.gerund + 1);
// One that may be a verb was found to be one.
SORTS.fill(0, Kind.nounOrVerb, Kind.pluralOrVerb + 1);
for (const kind of [Kind.adjective, Kind.adjectiveOrNoun, Kind.action]) SORTS[kind] |= NOUN_LIKE;
for (const kind of [Kind.action, Kind.predicate, Kind.vague, Kind.adverb]) SORTS[kind] |= VERBAL;
for (const kind of [Kind.be, Kind.have, Kind.modal, Kind.relative]) SORTS[kind] |= AUXILIARY;

/** The log odds that a reader would reject a candidate: that it is too general, beside the point, or misread. */
export function paddingOdds(
  { parents, indexes, counts, firsts, shown, lengths, tagged }: Candidates,
  candidate: number,
  shareOfBest: number,
  sequence: TokenSequence,
  vector: Vector,
  specificities: Specificities,
): number {
  const first = shown[candidate];
  const last = first + lengths[candidate] - 1;
  const head = specificities.of(vector.terms[indexes[candidate]]);
  let total = 0;
  let repeated = 0;
  let highest = 0;
  for (let link = candidate; link >= 0; link = parents[link]) {
    const rating = specificities.of(vector.terms[indexes[link]]);
    const specificity = Math.min(rating, MOST_SPECIFIC);
    total += specificity;
    repeated += specificity * +(vector.counts[indexes[link]] > 1);
    highest = Math.max(highest, rating);
  }
  if (counts[candidate] === 0) {
    // The vaguest verbs are unrated, since they are candidates only with a denial or as in 볼만하다.
    const isTelling = highest > MOST_SPECIFIC ? !tagged.isJoined(first) : highest > MOST_IN_GENERAL_VERB;
    return isTelling || saysWhatFailed(tagged, first) ? NEVER : ALWAYS;
  }
  // In a ticket, the noun before a denial or a verdict is what failed: 이름이 안 바뀌어요.
  if (tagged.isSyllabic(last) && isBrief(tagged) && tagged.precedesVerdict(sequence, last)) return NEVER;
  const isKorean = tagged.isSyllabic(first) || tagged.isSyllabic(last);
  const weights = WEIGHTS[2 * +isKorean + +(parents[candidate] >= 0)];
  // A name is no rarer or vaguer for being spelled as a word is.
  const startsInWord = +(isKorean || !tagged.isName(first));
  const endsInWord = +(isKorean || !(tagged.isName(last) || tagged.hasNumber(last)));
  const isArticle = +(tagged.allWords > MOST_WORDS_IN_NOTE);
  const kind = tagged.kind(last);
  const after = tagged.kindAfter(sequence, last);
  const group = tagged.group(first);
  const isName = isKorean ? +(tagged.group(last) === Group.nameStart) : 1 - (startsInWord | endsInWord);
  const isShort = tagged.lastLetters(sequence, last) <= MOST_LETTERS_IN_SCRAP;
  const isScrap = isShort && !tagged.isAcronym(last) && (head <= MOST_IN_SCRAP || head > MOST_SPECIFIC);
  const isEmptyHead = +(head <= MOST_IN_EMPTY_WORD);
  return (
    weights.base +
    weights.specificity * Math.min(total, ENOUGH_SPECIFICITY) +
    weights.repeatedSpecificity * Math.min(repeated, ENOUGH_SPECIFICITY) +
    weights.count * (31 - Math.clz32(counts[candidate])) +
    weights.vagueness * Math.max(0, MOST_SPECIFIC - total) +
    weights.emptyHead * (isEmptyHead & endsInWord) +
    weights.generalStart * (+(group === Group.general) | +(group === Group.remark)) +
    weights.unrated * (+(highest > MOST_SPECIFIC) & startsInWord & endsInWord) +
    weights.unknown * (+(highest === UNKNOWN) & ~isArticle) +
    weights.name * isName +
    weights.mayBeName * (+tagged.isOftenName(last) & endsInWord) +
    weights.frequency * tagged.frequency(last) * endsInWord +
    weights.letters * Math.min(tagged.letters(first), ENOUGH_LETTERS) +
    weights.scrap * +isScrap +
    weights.spaces * (last - first) +
    weights.joined * (+tagged.isJoined(last) & endsInWord) +
    weights.nounLike * +((SORTS[kind] & NOUN_LIKE) !== 0) +
    weights.pluralStart * (+tagged.isPlural(first) & startsInWord) +
    weights.subject * (+(kind === Kind.lastNoun) | +((SORTS[after] & AUXILIARY) !== 0)) +
    weights.beforeNoun * +((SORTS[after] & GOES_ON) !== 0) +
    weights.beforeVerb * +((SORTS[after] & VERBAL) !== 0) +
    weights.beforeOf * tagged.beforeOf[last] +
    weights.afterBracket * +(tagged.gapBefore(first) === Gap.bracket) +
    weights.lateness * Math.min(32 - Math.clz32(tagged.positions[firsts[candidate]]), LATEST) +
    weights.score * shareOfBest +
    weights.article * isArticle +
    weights.table * +tagged.isTable
  );
}

/** Whether a verb follows its subject, or is denied and follows any noun: 가격이 내렸어요, 로그인 안 돼요. */
function saysWhatFailed(tagged: TaggedWords, verb: number): boolean {
  if (!tagged.followsNoun(verb)) return false;
  return tagged.isJoined(verb) || tagged.kind(verb - 1) === Kind.lastNoun;
}
