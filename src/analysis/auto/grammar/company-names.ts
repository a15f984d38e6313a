// A legal form such as "Inc", or a ticker, shows where a company's name is.
import type { TokenSequence } from '../../analyzer.ts';
import { NAME_SUFFIXES } from '../english/words.ts';
import { Gap, Group, Kind } from '../token.ts';
import { ALL_CAPITALS, CAPITAL, TOKEN_SIZE } from '../word-cache.ts';
import { frequencyOf, gapOf, groupOf, isCapitalised, kindOf, lettersOf, nameLevelOf, textAt } from './traits.ts';

/** Whether a token is "Inc", "Ltd" or the like. */
export function isCompanyForm(traits: number): boolean {
  return kindOf(traits) === Kind.vague && groupOf(traits) === Group.institution && (traits & CAPITAL) !== 0;
}

/** Whether a token is "Bros." or "Jr.", which ends a name as a company form does. */
function isNameSuffix(sequence: TokenSequence, token: number): boolean {
  const traits = sequence.tokens[token];
  return (
    nameLevelOf(traits) === 3 &&
    frequencyOf(traits) === 0 &&
    NAME_SUFFIXES.includes(textAt(sequence, token).slice(0, -1))
  );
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
export function isInCompanyName(sequence: TokenSequence, start: number, next: number, opens: boolean): boolean {
  const { tokens, end } = sequence;
  const kind = kindOf(tokens[start]);
  const isOrdinary =
    kind < Kind.action || kind === Kind.adverb || kind === Kind.vagueAdjective || kind === Kind.nameParticle;
  if (!isOrdinary || next >= end) return false;
  const isAdjective = kind === Kind.adjective || kind === Kind.adjectiveOrNoun;
  // A code at a headline's end may be its source: PRICES STEADY - USDA.
  const endsName = isAdjective && next + TOKEN_SIZE < end && gapOf(tokens[next + TOKEN_SIZE]) === Gap.bracket;
  if ((opens || endsName) && endsInTicker(tokens, next, end)) return true;
  if (gapOf(tokens[next]) >= Gap.pause) return false;
  if (isNameSuffix(sequence, next)) return true;
  return isCompanyForm(tokens[next]) || ((opens || isAdjective) && endsInCompanyForm(tokens, start, end));
}

/** Whether a few more words of a name lead to a ticker, as after the first word of HANDY AND HARMAN <HNH>. */
export function endsInTicker(tokens: Int32Array, from: number, end: number): boolean {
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
export function endsInCompanyForm(tokens: Int32Array, start: number, end: number): boolean {
  let at = start + TOKEN_SIZE;
  while (at < end && isCapitalised(tokens[at]) && gapOf(tokens[at]) < Gap.pause) at += TOKEN_SIZE;
  return at < end && isCompanyForm(tokens[at]) && gapOf(tokens[at]) < Gap.pause;
}
