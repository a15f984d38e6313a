// Words that only complete the number before them.
import type { TokenSequence } from '../../analyzer.ts';
import { Gap, Group, Kind } from '../token.ts';
import { CAPITAL, SYLLABIC, TOKEN_SIZE } from '../word-cache.ts';
import type { TaggedWords } from './tagged-words.ts';
import { gapOf, groupOf, kindOf, lowerCaseAt, nextTraits, textAt } from './traits.ts';

const RATE_WORDS = ['per', 'PER', 'a', 'A'];
const GENERAL_MEASURE = /^(?:basis|points?)$/;
const PERIOD = /^(?:[Hh]our|[Dd]ay|[Ww]eek|[Yy]ear|[Mm]onth)s?$/;
/** Other words in "-ing" only comment on a period: a devastating year. */
const ACTIVITY = /^(?:work|trad|market|open|operat|bill|shopp|wedd|vot|visit|report)ing$/;
const CURRENCY = /^(?:dollars|dlrs?|cents|cts)$/i;

function followsAmount({ tokens, first }: TokenSequence, start: number): boolean {
  if (start === first || gapOf(tokens[start]) >= Gap.pause) return false;
  const before = kindOf(tokens[start - TOKEN_SIZE]);
  return before === Kind.number || before === Kind.unit;
}

function isMeasure({ traits, starts }: TaggedWords, sequence: TokenSequence, word: number): boolean {
  const group = traits[word] & CAPITAL ? Group.none : groupOf(traits[word]);
  return group === Group.measure || (group === Group.general && GENERAL_MEASURE.test(textAt(sequence, starts[word])));
}

/** Whether a word without a capital follows a number or a unit, and so may be what it measures: 300 migrants. */
export function mayBeMeasure(words: TaggedWords, sequence: TokenSequence, word: number): boolean {
  return !(words.traits[word] & (CAPITAL | SYLLABIC)) && followsAmount(sequence, words.starts[word]);
}

/** Whether a unit is a kind of period with the latest word: school year, working hours, Fashion Week. */
export function isNamedPeriod(words: TaggedWords, sequence: TokenSequence, start: number): boolean {
  const previous = words.traits[words.size - 1];
  const isNoun =
    kindOf(previous) === Kind.noun ||
    kindOf(previous) === Kind.nounOrVerb ||
    (kindOf(previous) === Kind.gerund && ACTIVITY.test(lowerCaseAt(sequence, start - TOKEN_SIZE)));
  if (!isNoun || (previous ^ sequence.tokens[start]) & CAPITAL) return false;
  // "Left the hospital hours later", and a table's "Net Year 1,056".
  const after = kindOf(nextTraits(sequence, start + TOKEN_SIZE));
  if (after === Kind.vague || after === Kind.conjunction || after === Kind.number) return false;
  return PERIOD.test(textAt(sequence, start)) && !followsAmount(sequence, words.starts[words.size - 1]);
}

/** Whether a word is what an amount is for: 5 dollars a share, 20 tonnes per ship. */
function isRate(words: TaggedWords, sequence: TokenSequence, word: number): boolean {
  const { tokens, first } = sequence;
  const before = words.starts[word] - TOKEN_SIZE;
  if (before <= first || kindOf(tokens[before - TOKEN_SIZE]) !== Kind.unit || gapOf(tokens[before]) >= Gap.pause)
    return false;
  if (kindOf(words.traits[word]) > Kind.nounOrVerb || !RATE_WORDS.includes(textAt(sequence, before))) return false;
  // Unlike "last year a bank failed".
  const amount = before - TOKEN_SIZE > first ? kindOf(tokens[before - 2 * TOKEN_SIZE]) : Kind.stop;
  return amount === Kind.number || amount === Kind.unit;
}

/**
 * The first word of a phrase that is no part of the amount before it, as "fee" is in "a 15 basis point fee". It lies past
 * `last` if there is none: 50 million New Zealand dollars.
 */
export function firstAfterAmount(words: TaggedWords, sequence: TokenSequence, first: number, last: number): number {
  if (isRate(words, sequence, first)) return first + 1;
  if (!followsAmount(sequence, words.starts[first])) return first;
  const next = words.ends[last];
  if (kindOf(nextTraits(sequence, next)) === Kind.unit && CURRENCY.test(textAt(sequence, next))) return last + 1;
  let word = first;
  while (word <= last && isMeasure(words, sequence, word)) word++;
  return word;
}
