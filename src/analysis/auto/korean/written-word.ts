import { MAX_TOKEN_LENGTH } from '../../analyzer.ts';
import type { AlphabeticReader } from '../alphabetic.ts';
import { normalize } from '../characters.ts';
import { ONLY_HANGUL } from '../context.ts';
import { FILE_ENDINGS } from '../english/words.ts';
import { addToken, Gap, Group, Kind, type Token, type Usage, type Word } from '../token.ts';
import { endsInParticle, isSyllable } from './hangul.ts';
import { refineKinds } from './keywords/keyword-kinds.ts';
import { Right } from './lexicon.ts';
import { readList } from './lists.ts';
import { withPlainDots } from './neighbours/marks.ts';
import { Tag, Trait } from './tags.ts';
import { HangulReader } from './tokens.ts';
import { GENERAL } from './word-lists.ts';

/** Put before Hangul that touches a bracket, a quote or a name, where 은 is a particle and not silver. */
export const ATTACHED = ')';

/** Put before the words of a byline, which are terms but no keywords. */
export const IN_BYLINE = '[';

/** Put before a word that its brackets, its quotes or the next word show to be a noun with no particle: 김이나(36). */
export const BARE_NOUN = '{';

/** Put before an ambiguous word, by what it follows. With none of them, it is read as it is after a noun. */
export const After = { phrase: '>', object: '^', modifier: '<', number: '#' } as const;

const RIGHTS_AFTER = new Map<string, number>([
  [After.phrase, Right.afterPhrase],
  [After.object, Right.afterObject],
  [After.modifier, Right.afterModifier],
  [After.number, Right.afterNumber],
]);
const HANGUL_AND_ASCII = /^[가-힣 -~]+$/;
const STRETCH = `[가-힣]{1,${MAX_TOKEN_LENGTH}}`;
const HANGUL_OR_OTHER = new RegExp(`${STRETCH}(?:[-·]${STRETCH})*|[^가-힣\\u1100-\\u11ff]+`, 'g');
/** What lies between two runs of Hangul: marks, then letters and digits, then marks. */
const BETWEEN = /^([-.,'&)·]*)(.*?)([-.,'&·]*)$/s;
const COUNTERS = '년월일시분초명개건원점회차호위대세살편번부단억조천만퍼주류탄';
/** These make a name with their number: 11번가, 2호선, 1인칭, 3법, 16강. */
const NUMBERED_NAME =
  /^(?:번[가지]|호[선기점차]|차(?:[선원전]|대전)|인[칭실승용극]|회용|시간제(?![한외공])|법(?![인원률령안정])|[일부]제(?![한외공품])|연[패승]|강(?![의좌]))/;
/** Numerals and rarer counters. A model's number has a particle or a longer noun after it. */
const COUNTED =
  /^(?:만|마리|박(?!스)|[키킬]로|[잔캔팩알벌기자할매장병곳톤척종줄판화권급등승패골][은는이가을를의에도]?$)/;
/** These start as a counter does, but may follow a model's number. */
const AFTER_MODEL = /^(?:시리즈|시즌|세트|부터|만[은이의으큼])/;
const AMOUNT: Usage = { ...GENERAL, group: Group.amount };
/** It says which kind, as in 4차 산업혁명, 2차전지 and 1인 가구. A higher number only counts. */
const ORDER = /^[1-4](?:차(?:$|산업|전지|세계|가해|피해|감염|추경|유행)|인(?:$|가구))/;
/** Korea and its partner: 한-EU. */
const BEFORE_PARTNER = /^한-(?=[A-Z]{2})/;
/** A school year, or its pupils: 고3. */
const SCHOOL_YEAR = /^(?:초[1-6]|[중고][1-3])(?![\d.,개명분번])/;
const ORDINAL = '제';
/** Its number is no model's. */
const COVID = '코로나19';

let reader: HangulReader | undefined;

/** The first call loads the lexicon. */
export function hangul(): HangulReader {
  reader ??= new HangulReader();
  return reader;
}

/** Adds the tokens of a written word that has Hangul, and perhaps letters, digits and marks too. */
export function readKorean(written: string, alphabetic: AlphabeticReader, word: Word): void {
  if (ONLY_HANGUL.test(written)) {
    hangul().read(written, Tag.space, word);
    refineKinds(written, word);
    return;
  }
  const right = RIGHTS_AFTER.get(written[0]);
  if (right !== undefined) {
    const run = written.slice(1);
    hangul().readMorphemes(run, hangul().finder.find(run, right), Tag.space, word);
    refineKinds(written, word);
    return;
  }
  if (written[0] === IN_BYLINE) {
    readKorean(written.slice(1), alphabetic, word);
    for (const token of word.tokens) token.kind = Kind.vague;
    return;
  }
  const isBare = written[0] === BARE_NOUN;
  const normal = HANGUL_AND_ASCII.test(written) ? written : normalize(withPlainDots(written));
  if (BEFORE_PARTNER.test(normal)) {
    readKorean(normal.slice(2), alphabetic, word);
    for (const partner of word.tokens.slice(0, 1)) partner.gap = Gap.hyphen;
    word.tokens.unshift({ text: normal[0], term: normal[0], kind: Kind.noun, gap: Gap.none });
    return;
  }
  if (SCHOOL_YEAR.test(normal)) {
    addToken(word, normal.slice(0, 2), normal.slice(0, 2), Kind.noun);
    if (normal[2] === '때') word.gap = Gap.pause;
    else if (normal.length > 2) readKorean(ATTACHED + normal.slice(2), alphabetic, word);
    return;
  }
  const runs = normal.slice(+isBare).match(HANGUL_OR_OTHER) ?? [];
  let before: number = Tag.space;
  for (let i = 0; i < runs.length; i++) {
    const run = runs[i];
    if (!isSyllable(run.charCodeAt(0))) before = readOther(run, runs[i + 1] ?? '', alphabetic, word);
    else if (before === Tag.number) readAfterNumber(run, word, i === 2 && runs[0] === ORDINAL);
    else readList(hangul(), run, before, word, isBare && i === 0);
  }
}

/** Reads what lies between runs of Hangul, and returns the tag that the next run follows. */
function readOther(run: string, following: string, alphabetic: AlphabeticReader, word: Word): number {
  const [, opening, letters, closing] = BETWEEN.exec(run) as RegExpExecArray;
  const last = word.gap === Gap.none ? word.tokens.at(-1) : undefined;
  const count = word.tokens.length;
  // With no hyphen before them, which would make the reader of letters join them to the Hangul in its own way.
  const isHyphenated = opening === '-' && letters !== '' && word.gap === Gap.none;
  if (!isHyphenated) word.gap = Math.max(word.gap, gapOf(opening === '-' ? ',' : opening));
  if (letters !== '') alphabetic.read(letters, word);
  const added = word.tokens[count];
  if (added && isHyphenated) added.gap = Gap.hyphen;
  if (added && opening === '.' && FILE_ENDINGS.includes(added.term)) added.kind = Kind.vague;
  if (last && added && added.gap <= Gap.hyphen) {
    const isNumber = added.kind === Kind.number;
    const isAmount = isNumber && (!/^\d{1,3}$/.test(added.text) || startsWithCounter(following));
    if (isAmount || last.kind === Kind.predicate || last.kind > Kind.vague) added.gap = Gap.pause;
    // 챗GPT and 코로나19 are names, while 평점10 and 여야4당 are not.
    else if (isNumber && last.kind === Kind.loanword && last.term + added.term !== COVID) {
      // 아이폰17 is found by 아이폰 too, as 아이폰 17 is.
      Object.assign(added, {
        text: opening + added.text,
        term: last.term + added.term,
        kind: Kind.noun,
        gap: Gap.none,
      });
    } else if (!isNumber || last.kind === Kind.loanword) {
      extend(last, opening + added.text, added.text.toLowerCase());
      word.tokens.splice(count, 1);
    } else if (following !== '' && !endsInParticle(last.text + following, last.text.length)) added.gap = Gap.pause;
  }
  word.gap = Math.max(word.gap, gapOf(closing));
  if (/[-.,&·]$/.test(run)) return Tag.space;
  return /\d$/.test(run) && word.tokens.length > count ? Tag.number : Tag.otherWord;
}

function extend(token: Token, text: string, term: string): void {
  token.text += text;
  token.term += term;
  token.kind = Kind.noun;
}

function gapOf(marks: string): number {
  if (marks === '' || marks === ATTACHED) return Gap.none;
  return marks === '-' ? Gap.hyphen : marks.includes('.') ? Gap.sentence : Gap.pause;
}

/** Whether Hangul after a number starts with its unit, as 점 and 만원 do. */
function startsWithCounter(following: string): boolean {
  const run = /^[가-힣]{1,8}/.exec(following)?.[0];
  if (run === undefined || !COUNTERS.includes(run[0]) || run === '만') return false;
  if (startsWithNoun(run) && !endsInParticle(run, 1)) return /^(?:시간|주년|주일|분기|차례|만원|개월|단계)/.test(run);
  const [{ tag, end }] = hangul().finder.find(run, Right.number);
  return (end === 1 || tag === Tag.counter || tag === Tag.numeral) && tag !== Tag.particle;
}

/** The same where a noun of two syllables could be read in its place, as 천장 could in 6천장. */
function mayStartWithCounter(run: string): boolean {
  return COUNTERS.includes(run[0]) && run !== '만' && !AFTER_MODEL.test(run);
}

function readAfterNumber(run: string, word: Word, isOrdinal: boolean): void {
  const number = word.tokens[word.tokens.length - 1];
  // 제2터미널 and 1차관 are names, and no amounts.
  if (
    word.tokens.length === 1 &&
    (run.startsWith('차관') || (isOrdinal && startsWithNoun(run) && !endsInParticle(run, 1) && !startsWithCounter(run)))
  ) {
    Object.assign(number, { text: (isOrdinal ? ORDINAL : '') + number.text, kind: Kind.noun, gap: Gap.none });
    readList(hangul(), run, Tag.space, word);
    return;
  }
  if (number.kind === Kind.number && COUNTED.test(run)) number.usage = AMOUNT;
  // An amount is no model number: 헬기 3대, 마스크 6천장.
  if (number.gap === Gap.none && word.tokens.length === 1 && mayStartWithCounter(run)) number.gap = Gap.pause;
  // 1인가구, 4차산업혁명.
  const isCounter = /^[인차기호](?!대전)/.test(run);
  const isInName =
    word.tokens.length === 1 && !isOrdinal && number.kind === Kind.number && ORDER.test(number.text + run);
  if (isInName) {
    Object.assign(number, { text: number.text + run[0], kind: Kind.adjective, gap: Gap.none });
    if (run.length > 1) readList(hangul(), run.slice(1), Tag.space, word);
  } else if (isCounter && startsWithNoun(run.slice(1)) && !endsInParticle(run, 2) && !endsInParticle(run, 1)) {
    word.gap = Gap.pause;
    readList(hangul(), run.slice(1), Tag.space, word);
  } else if (number.kind === Kind.number && NUMBERED_NAME.test(run)) {
    // 월성1호기 is one name, as 월성 1호기 is.
    const followsNoun = word.tokens.length === 2 && word.tokens[0].kind <= Kind.loanword;
    if (word.tokens.length === 1 || (followsNoun && '호일'.includes(run[0]))) number.gap = Gap.none;
    const [name] = NUMBERED_NAME.exec(run) as RegExpExecArray;
    extend(number, name, name);
    if (run !== name) readList(hangul(), run.slice(name.length), Tag.otherWord, word);
  } else readList(hangul(), run, Tag.number, word);
}

/** With a familiar one of two syllables. */
function startsWithNoun(text: string): boolean {
  const { lexicon } = hangul();
  return /^[가-힣]{2}/.test(text) && (lexicon.traitsOf(lexicon.find(text, 0, 2)) & Trait.familiar) !== 0;
}
