import { WordFilter } from '../../../word-filter.ts';
import { Gap, Kind, type Token, type Word } from '../../token.ts';
import { endsLikeModifier } from '../hangul.ts';
import { GENERAL, OPENS_PHRASE } from '../word-lists.ts';
import { ADVERBIAL_NOUNS, DESCRIBING_NOUNS, LAST_NOUNS, MANNER_NOUNS, SHORT_SUBJECTS } from './everyday-words.ts';

const kinds = new Map<string, Kind>();
for (const noun of LAST_NOUNS) kinds.set(noun, Kind.lastNoun);
for (const noun of DESCRIBING_NOUNS) kinds.set(noun, Kind.adjective);
for (const noun of ADVERBIAL_NOUNS) kinds.set(noun, Kind.vague);
const withKind = new WordFilter(kinds.keys());
/** 지역별, "by region", only describes the noun after it. 성차별 and 김한별 have no such suffix. */
const BY_EACH = /^..+(?<![차이특성식판선분감작결송한은샛똥])별$/;
/** 전년동기대비 is "on the year". */
const COMPARED_PERIOD = /^(?:전[년월기일주]|[작평]년|동[기월])/;
/** With these particles, 이전 is "before" and not "a move". */
const BEFORE_IN_TIME = /이전(?:에|부터|까지|보다|처럼)/;
const SUBJECT_PARTICLES = '이가도';
/** A negation that is only supposed, meant or granted: 않으면, 않도록, 않았을까. */
const SUPPOSED = /^(?:않|못[하했]).*(?:[면며게까]|을|므로|도록|려고)$/;
/** What the writer has seen or done, which says nothing when it is denied: 못 봤다, 기대 안하고. */
const OWN_DOING = /^(?:해?봤|하[고구면]$|[했햇][는던]|그[러래랬])/;

/** Gives a word of Hangul the kinds that only keywords need. It runs once the terms and gaps are settled, and changes neither. */
export function refineKinds(written: string, { tokens, gap: gapAfter }: Word): void {
  let followsClause = false;
  let listed: Kind | undefined;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    const next = i + 1 < tokens.length ? tokens[i + 1] : undefined;
    listed = withKind.mayHave(token.term) ? kinds.get(token.term) : undefined;
    if (listed === Kind.vague || saysNothing(token, next)) token.kind = Kind.vague;
    if (token.kind > Kind.loanword) followsClause = token.kind === Kind.vague && isModifier(token);
  }
  const last = tokens.at(-1);
  if (last?.term === '대비' && COMPARED_PERIOD.test(written)) for (const token of tokens) token.kind = Kind.vague;
  if (last && written.length === 2 && '이가을'.includes(written[1]) && SHORT_SUBJECTS.includes(last.term))
    last.kind = Kind.noun;
  if (!last || last.kind > Kind.loanword) return;
  if (last.term.length > 2 && BY_EACH.test(last.term)) last.kind = Kind.adjective;
  else if (gapAfter >= Gap.pause) {
    const end = written[written.length - 1];
    if (isSubject(written, last)) last.kind = Kind.lastNoun;
    else if (last.term === '이전' && BEFORE_IN_TIME.test(written)) last.kind = Kind.vague;
    else if (end === '로' && tokens.length === 1 && MANNER_NOUNS.includes(last.term)) last.kind = Kind.vague;
    // In a headline, a place stands apart from the subject before it: 관광객 일본서 사망.
    else if (end === '서' && tokens.length === 1 && written.length === last.text.length + 1 && !last.usage)
      last.usage = OPENS_PHRASE;
  } else if (listed !== undefined) last.kind = listed;
  // A noun that a clause describes ends its phrase: 보고싶은영화 액션.
  else if (followsClause) last.kind = Kind.lastNoun;
}

const isSubject = (written: string, { text }: Token): boolean =>
  SUBJECT_PARTICLES.includes(written[written.length - 1]) && written.endsWith(text, written.length - 1);
const isModifier = ({ term, text }: Token): boolean => term !== text && term.endsWith('다') && endsLikeModifier(text);

function saysNothing({ kind, text, usage }: Token, next: Token | undefined): boolean {
  if (kind === Kind.negator) return text.length > 1 && SUPPOSED.test(text);
  if (kind === Kind.adverb || kind === Kind.predicate) return text.length > 1 && OWN_DOING.test(text);
  // A span of time: 일주일동안.
  if (next?.term === '동안') return true;
  // It belongs to its verb, and not to the noun before it: 영화 시간가는 줄.
  return usage === GENERAL && next !== undefined && isModifier(next);
}
