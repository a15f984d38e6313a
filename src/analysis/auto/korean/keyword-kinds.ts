import { WordFilter } from '../../word-filter.ts';
import { Gap, Kind, type Token, type Word } from '../token.ts';
import { ADVERBIAL_NOUNS, LAST_NOUNS } from './everyday-words.ts';
import { endsLikeModifier } from './hangul.ts';
import { GENERAL } from './word-lists.ts';

const lastNouns = new Set(LAST_NOUNS);
const adverbialNouns = new Set(ADVERBIAL_NOUNS);
const listed = new WordFilter([...lastNouns, ...adverbialNouns]);
/** A negation that is only supposed, meant or granted: 않으면, 않도록, 않았을까. */
const SUPPOSED = /^(?:않|못[하했]).*(?:[면며게까]|을|므로|도록|려고)$/;
/** What the writer has seen or done, which says nothing when it is denied: 못 봤다, 안 그래요. */
const OWN_DOING = /^(?:해?봤|그[러래랬])/;

/** Changes the kinds that make poor keywords in a word of Hangul. It runs once the terms and gaps are settled. */
export function refineKinds({ tokens, gap: gapAfter }: Word): void {
  let followsClause = false;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    const next = i + 1 < tokens.length ? tokens[i + 1] : undefined;
    if (saysNothing(token, next)) token.kind = Kind.vague;
    if (token.kind > Kind.loanword) followsClause = token.kind === Kind.vague && isModifier(token);
    // A noun that a clause describes ends its phrase: 보고싶은영화 액션.
    else if (!next && gapAfter < Gap.pause && (followsClause || isLastNoun(token.term))) token.kind = Kind.lastNoun;
  }
}

const isLastNoun = (term: string): boolean => listed.mayHave(term) && lastNouns.has(term);
const isModifier = ({ term, text }: Token): boolean => term !== text && term.endsWith('다') && endsLikeModifier(text);

function saysNothing({ kind, text, term, usage }: Token, next: Token | undefined): boolean {
  if (kind === Kind.negator) return text.length > 1 && SUPPOSED.test(text);
  if (kind === Kind.adverb || kind === Kind.predicate) return text.length > 1 && OWN_DOING.test(text);
  if (next?.term === '동안' || (listed.mayHave(term) && adverbialNouns.has(term))) return true;
  // It belongs to its verb, and not to the noun before it: 영화 시간가는 줄.
  return usage === GENERAL && next !== undefined && isModifier(next);
}
