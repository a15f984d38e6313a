import { HANGUL, matchesAt } from '../../context.ts';

/** The marks that people type as a middle dot. */
const MIDDLE_DOTS = '·ㆍ‧∙⋅・･․';
const MIDDLE_DOT = new RegExp(`[${MIDDLE_DOTS}]`, 'g');
const HAN = /\p{sc=Han}/u;
const BYLINE =
  /(?:[장차]관|(?:[청처원소회시사총관단국]|위원|이사|본부|센터)장|대표(?:이사)?|도지사|군수) [가-힣]{3}(?=[),])/y;
const PARTICLE = '(?:[은는이가을를의에와과도로]|으로)';
/** Hangul that does not end as a sentence does. */
const NOUN = '[가-힣][-가-힣]{1,30}(?<![다요까냐죠])';
/** Before an age, or before a remark in brackets and then its particle. */
const BEFORE_BRACKET = `${NOUN}\\((?:\\d\\d[)세·,]|[^()\\n]{1,40}\\)${PARTICLE})`;
const BARE_NOUN = new RegExp(`${BEFORE_BRACKET}|(?<=['‘"“「『<])${NOUN}['’"”」』>]${PARTICLE}`, 'y');
/** Within the month and day that name an event. Before a counter they are a list: 1·2학년. */
const IN_DATE =
  /(?<=(?<![\d·.,])(?:1[0-2]|[1-9])).[1-3]?\d ?(?:대책|부동산|민주|사[태건]|운동|항쟁|혁명|전쟁|참사|선[언거]|(?:비상)?계엄|총선|대선|지방선거|재보)/y;
/** How far from Hanja its Korean text may be. */
const NEARBY = 8;

export function withPlainDots(text: string): string {
  return text.replace(MIDDLE_DOT, '·');
}

/** Whether a middle dot may be part of a word: 한·미·일, 5·18. */
export function isInnerDot(text: string, index: number): boolean {
  if (!MIDDLE_DOTS.includes(text[index])) return false;
  return (HANGUL.test(text[index - 1]) && HANGUL.test(text[index + 1])) || matchesAt(IN_DATE, text, index);
}

/** Whether a word is the day of the week after a date, as in 4월 9일(목). */
export function isWeekday(text: string, start: number, end: number): boolean {
  return text[end] === ')' && end - start <= 3 && /^[월화수목금토일]$/.test(text.slice(start, end).normalize());
}

/** Whether a run of Chinese characters is Korean: it has Hangul near it, or is one character by itself. */
export function isHanja(text: string, start: number, end: number): boolean {
  if (!HAN.test(text[start])) return false;
  return end - start === 1 || HANGUL.test(text.slice(Math.max(0, start - NEARBY), end + NEARBY));
}

/** Whether the punctuation around a word shows that it is a noun with no particle: 김이나(36), 보아(가수)는, '그알'은. */
export function isBareNoun(text: string, start: number): boolean {
  return matchesAt(BARE_NOUN, text, start);
}

/** The title and the name in 환경부(장관 홍길동), if they start at an index. Elsewhere a name comes before its title. */
export function bylineAt(text: string, index: number): string | undefined {
  BYLINE.lastIndex = index;
  return text[index - 1] === '(' ? BYLINE.exec(text)?.[0] : undefined;
}
