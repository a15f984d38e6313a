import type { TokenSequence } from '../../analyzer.ts';
import { Gap, Group, Kind } from '../token.ts';
import { CAPITAL, LETTERS_MASK, SYLLABIC, TOKEN_SIZE } from '../word-cache.ts';
import { Role } from './roles.ts';
import { Link, type TaggedWords } from './tagged-words.ts';
import { frequencyOf, gapOf, groupOf, kindOf, lettersOf, nextTraits, textAt } from './traits.ts';

const MOST_NOUN_PHRASES = 2;
const LETTERS_IN_SYLLABLE = 3;
const TITLE_WORDS = 12;
const SHORTEST_LIST = 3;
const IS_NOT = /^아[니닌닐님닙냐녀]/;
const LACKS = /^없(?!지|[어었]?[진질]|어[지져졌])/;
const MASK = /^(?:[a-z]|([oOxXbB])\1+)$/;
const FIRST_NAME = /^[조론뤽앤닐켄딘얀릭]$/;
/** Nouns that only complete the word before them, if that word fits the pattern. */
const COMPLETIONS: readonly (readonly [nouns: string, before: RegExp])[] = [
  ['규모 분야 부문 폭 학기 기념 연속 단위 제하', /^/],
  ['주 달 해 배', /^(?:이번|저번|다음|지난|첫|한|두|세|몇)$/],
  ['달러 유로 위안 개소 내외', /[\d천만억조]$/],
  ['법률', /^관한$/],
];
const completedWords = new Map(
  COMPLETIONS.flatMap(([nouns, before]) => nouns.split(' ').map((noun) => [noun, before])),
);
const LIMITS = ['기준', '초과'];
const VENUE =
  /^(?:관계자|누리집|홈페이지|.{0,2}회의실|세미나실|집무실|접견실|브리핑[실룸]|대강당|(?:정부)?(?:서울|세종|과천|대전)청사)$/;
const SHORT_ITEM = /^·..$/;
const DENIAL_TOKENS = 3;
/** Adjectives that mostly rate the word before them. */
const RATING =
  /^(?:[높낮깊짧]|부족|풍부|힘[든들]|쉬운|어려운|뛰어난|분명|뚜렷|심한|빠른|느린|저렴|탁월|충만|충실|약한)/;

/**
 * Whether a word makes a keyword with a negation, though its verb is too vague or light to be one: 안 나와요, 나오지 않아요.
 * In 안 돼요 the verb has no term, so the word is 안.
 */
export function isInDenial(traits: number, kindBefore: number, next: number): boolean {
  if (!(traits & SYLLABIC)) return false;
  if (kindOf(traits) === Kind.negator) return (next & SYLLABIC) !== 0 && kindOf(next) === Kind.stop;
  return kindOf(traits) === Kind.adverb && (kindBefore === Kind.negator || kindOf(next) === Kind.negator);
}

/** Whether a syllable that is no keyword by itself is a foreign first name here: 조 바이든, 앤 해서웨이. */
export function isFirstName(sequence: TokenSequence, token: number, kindBefore: number, next: number): boolean {
  const precedesName = kindOf(next) === Kind.loanword && frequencyOf(next) === 0 && gapOf(next) === Gap.space;
  return precedesName && kindBefore !== Kind.number && FIRST_NAME.test(textAt(sequence, token));
}

/** Whether 아니다 is one of the next few tokens, from `next` on: 좋은 건 아니다. */
export function isDeniedSoon({ tokens, texts, end }: TokenSequence, next: number): boolean {
  const last = Math.min(end, next + DENIAL_TOKENS * TOKEN_SIZE);
  for (let at = next; at < last && gapOf(tokens[at]) < Gap.sentence; at += TOKEN_SIZE) {
    if (kindOf(tokens[at]) > Kind.predicate && IS_NOT.test(texts[tokens[at + 2]])) return true;
  }
  return false;
}

/** Whether an adjective completes the noun or verb before it, and not the noun after it: 수익률이 높은 상품, 보기 힘든 수작. */
export function ratesWordBefore(sequence: TokenSequence, token: number): boolean {
  const { tokens, first } = sequence;
  if (token === first || !RATING.test(textAt(sequence, token))) return false;
  const before = token - TOKEN_SIZE;
  if (kindOf(tokens[before]) < Kind.adjective && gapOf(tokens[token]) < Gap.pause) return true;
  if (kindOf(tokens[before]) === Kind.lastNoun && gapOf(tokens[token]) === Gap.pause) return true;
  return (
    gapOf(tokens[token]) <= Gap.pause &&
    kindOf(tokens[before]) >= Kind.gerund &&
    textAt(sequence, before).endsWith('기')
  );
}

/**
 * A person's name starts a phrase of its own: 국토교통부, then 김용석 국장. So do an adjective, a word after a
 * `Kind.lastNoun`, and a word after a bullet such as "o".
 */
export function startsKoreanPhrase(traits: number, previous: number): boolean {
  if (!(traits & SYLLABIC)) return false;
  if (kindOf(previous) === Kind.lastNoun) return true;
  if (groupOf(traits) === Group.nameStart || kindOf(traits) === Kind.vagueAdjective) return true;
  return lettersOf(previous) === 1 && !(previous & CAPITAL);
}

/** Whether a phrase's first or only word just completes what stands before it: 30주년 기념, 100억 원 규모, 이번 달. */
export function completesWordBefore(words: TaggedWords, sequence: TokenSequence, word: number): boolean {
  const { tokens, first } = sequence;
  const start = words.starts[word];
  if (start === first || gapOf(tokens[start]) === Gap.sentence || words.isJoined(word)) return false;
  const mayComplete =
    kindOf(tokens[start - TOKEN_SIZE]) > Kind.predicate && words.letters(word) < 2 * LETTERS_IN_SYLLABLE;
  if (!mayComplete) return false;
  const text = textAt(sequence, start);
  // 3월 말 기준 미분양, unlike 오늘 기준 금리.
  if (LIMITS.includes(text)) {
    const before = kindOf(tokens[start - TOKEN_SIZE]);
    return (before === Kind.number || before === Kind.vague) && textAt(sequence, start + TOKEN_SIZE) !== '금리';
  }
  return completedWords.get(text)?.test(textAt(sequence, start - TOKEN_SIZE)) ?? false;
}

/** Whether a phrase's last word, past the title, only says where to go or whom to ask: 국토교통부 누리집, 산림청 관계자. */
export function isVenue(words: TaggedWords, sequence: TokenSequence, word: number): boolean {
  const last = words.ends[word] - TOKEN_SIZE;
  const { tokens, first } = sequence;
  if (lettersOf(tokens[last]) <= 2 * LETTERS_IN_SYLLABLE || !VENUE.test(textAt(sequence, last))) return false;
  if (words.positions[word] > TITLE_WORDS) return true;
  for (let at = last; at > first; at -= TOKEN_SIZE) if (gapOf(tokens[at]) === Gap.sentence) return true;
  return false;
}

/** Whether a word is short nouns with dots between them, and no more: 구성·운영, unlike 유해·위험작업. */
export function isBareList(words: TaggedWords, sequence: TokenSequence, word: number): boolean {
  return words.isJoined(word) && SHORT_ITEM.test(textAt(sequence, words.ends[word] - TOKEN_SIZE));
}

/** Whether a long word starts a text, and a comma and a phrase follow, as after a company's name: 두산에너빌리티, 원전 수주. */
export function opensHeadline(words: TaggedWords, word: number): boolean {
  if (words.positions[word] > 0 || words.size < 2 || words.letters(word) < LETTERS_MASK) return false;
  return !words.followsJoiner(1) && gapOf(words.traits[1]) === Gap.pause;
}

/** Parts the latest phrase, which a word for "all" follows, if it is long enough to be a list that lacks its commas. */
export function partList({ links, roles, size }: TaggedWords): void {
  let first = size - 1;
  while (links[first] === Link.phrase && roles[first - 1] === Role.noun) first--;
  if (size - first >= SHORTEST_LIST) links.fill(Link.none, first + 1, size);
}

/** Whether a token is a form of 없다 that makes one statement with the noun before it, as in 재미 없다 and 재미없다. */
export function isLack(sequence: TokenSequence, token: number): boolean {
  const traits = nextTraits(sequence, token);
  return gapOf(traits) === Gap.space && kindOf(traits) === Kind.adverb && LACKS.test(textAt(sequence, token));
}

/** Alone among Korean words, a small letter or a repeated one hides a word or is a smiley: OO, xx, bbb. */
export function dropMasks(words: TaggedWords, sequence: TokenSequence): void {
  const { roles, links, size } = words;
  for (let word = 0; word < size; word++) {
    if (words.isSyllabic(word) || links[word] !== Link.none || links[word + 1] !== Link.none) continue;
    if (MASK.test(words.text(sequence, word, word))) roles[word] = Role.none;
  }
}

/** A noun of one syllable has many meanings, so alone it is a keyword only where there are few other nouns. */
export function dropLoneSyllables(words: TaggedWords): void {
  const { roles, links, size } = words;
  let phrases = 0;
  let lone = 0;
  for (let word = 0; word < size; word++) {
    if (roles[word] <= Role.adjective || links[word + 1] !== Link.none) continue;
    if (isLoneSyllable(words, word)) lone++;
    else phrases++;
  }
  if (lone === 0 || phrases <= MOST_NOUN_PHRASES) return;
  for (let word = 0; word < size; word++) {
    if (roles[word] > Role.adjective && links[word + 1] === Link.none && isLoneSyllable(words, word))
      roles[word] = Role.none;
  }
}

function isLoneSyllable(words: TaggedWords, word: number): boolean {
  return words.letters(word) <= LETTERS_IN_SYLLABLE && words.links[word] === Link.none && words.isSyllabic(word);
}
