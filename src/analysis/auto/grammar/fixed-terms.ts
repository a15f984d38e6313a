import type { TokenSequence } from '../../analyzer.ts';
import { FIXED_TERMS } from '../english/expressions.ts';
import { Gap, Group, Kind } from '../token.ts';
import { TOKEN_SIZE } from '../word-cache.ts';
import { gapOf, groupOf, isPlural, joinedTraits, kindOf, lowerCaseAt, withKind } from './traits.ts';

/** By a term's first word: its second words, in the singular and the plural. */
const secondWords = new Map<string, string[]>();
for (const [first, second] of FIXED_TERMS.map((term) => term.split(' ')))
  secondWords.set(first, [...(secondWords.get(first) ?? []), second, `${second.replace(/y$/, 'ie')}s`]);

const FIRST_GROUPS = (1 << Group.termStart) | (1 << Group.general);

/** A quick test, which spares most words `startsFixedTerm`. */
export const mayStartFixedTerm = (traits: number): boolean => ((FIRST_GROUPS >> groupOf(traits)) & 1) === 1;

/** Whether a token and the one after it are one of `FIXED_TERMS`. */
export function startsFixedTerm(sequence: TokenSequence, start: number): boolean {
  const { tokens, end } = sequence;
  const [second, next] = [start + TOKEN_SIZE, start + 2 * TOKEN_SIZE];
  if (second === end || gapOf(tokens[second]) !== Gap.space || kindOf(tokens[second]) > Kind.adverb) return false;
  if (next < end && gapOf(tokens[next]) <= Gap.hyphen) return false;
  return secondWords.get(lowerCaseAt(sequence, start))?.includes(lowerCaseAt(sequence, second)) ?? false;
}

/** The traits of such a term as one noun. */
export function asFixedTerm(first: number, second: number): number {
  return withKind(joinedTraits(first, second, Group.fixedTerm), isPlural(second) ? Kind.plural : Kind.noun);
}
