import type { TokenSequence } from '../../analyzer.ts';
import { FIXED_ACTIONS, FIXED_TERMS } from '../english/expressions.ts';
import { Gap, Group, Kind } from '../token.ts';
import { TOKEN_SIZE } from '../word-cache.ts';
import { Neighbour } from './roles.ts';
import { gapOf, groupOf, isPlural, joinedTraits, kindOf, lowerCaseAt, textAt, withKind } from './traits.ts';

const BEFORE_INFINITIVE: readonly number[] = [Kind.modal, Kind.not, Kind.to];
/** After these, a term's first word may be the verb: "Stores record low sales". */
const BEFORE_PLAIN_VERB: readonly number[] = [Kind.modal, Kind.plural, Kind.pluralSubject];

const spellingsOf = (word: string): string[] => [word, word[0].toUpperCase() + word.slice(1), word.toUpperCase()];

/** By each spelling of a term's first word: its second words, in the singular and the plural. */
const secondWords = new Map<string, string[]>();
for (const [first, second] of [...FIXED_TERMS, ...FIXED_ACTIONS].map((term) => term.split(' '))) {
  const seconds = [...(secondWords.get(first) ?? []), second, `${second.replace(/y$/, 'ie')}s`];
  for (const spelling of spellingsOf(first)) secondWords.set(spelling, seconds);
}

/** Each word of a term has some group. This test has one branch, and spares nearly all pairs of words a search. */
export const mayBeFixedTerm = (first: number, second: number): boolean => groupOf(first) * groupOf(second) > 0;

/** Whether a token and the one after it are one of `FIXED_TERMS` or `FIXED_ACTIONS`. `before` is as in `Clause`. */
export function startsFixedTerm(sequence: TokenSequence, start: number, before: number): boolean {
  const { tokens, end } = sequence;
  const [second, next] = [start + TOKEN_SIZE, start + 2 * TOKEN_SIZE];
  if (gapOf(tokens[second]) !== Gap.space) return false;
  const previous = gapOf(tokens[start]) < Gap.pause ? before : Neighbour.pause;
  const isAction = kindOf(tokens[second]) > Kind.adverb;
  if (isAction ? !BEFORE_INFINITIVE.includes(previous) : BEFORE_PLAIN_VERB.includes(previous)) return false;
  if (next < end && gapOf(tokens[next]) <= Gap.hyphen) return false;
  return secondWords.get(textAt(sequence, start))?.includes(lowerCaseAt(sequence, second)) ?? false;
}

/** The traits of such a term as one noun. */
export function asFixedTerm(first: number, second: number): number {
  return withKind(joinedTraits(first, second, Group.fixedTerm), isPlural(second) ? Kind.plural : Kind.noun);
}
