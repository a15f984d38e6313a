import { Class, classAt } from './characters.ts';
import { ACRONYMS_IN_DISGUISE } from './english/words.ts';

/** A shorter line was ended on purpose, and a longer one was never wrapped. */
const [SHORTEST_WRAPPED_LINE, LONGEST_WRAPPED_LINE] = [30, 132];
/** Before a capital, which may start a sentence, a line must be nearly full. */
const SHORTEST_FULL_LINE = 50;
/** What may be left of a story's first line without its dateline. */
const SHORTEST_OPENING_LINE = 22;
/** A line's end that no sentence has. Initials count only if their full stop was not taken for a sentence's. */
const OPEN_END = /(?<= (?:and|or|of|the|an?|its|&|(?:[A-Z]\.){1,3})\r?)\n/y;
/** A quotation, a bracket or an amount, unlike the number of a list's item or the time of a log's entry. */
const GOES_ON = /(?<=[A-Za-z]\r?)\n(?:["(<][A-Za-z]|\$?\d+(?:[.,]\d+)*[ -][A-Za-z])/y;
/** A line as long as those of wrapped prose. If no mark ends it, it was wrapped itself. */
const FULL_LINE = /\n[A-Za-z][^\n]{47,79}(?=\r?\n|$)/y;
const IS_UNFINISHED = /(?<=[a-z\d,)>]\r?)\n/y;
const ENDS_IN_NAME = /^(?!By |Dear |\d).*[ <(][A-Z][A-Za-z]+\r?$/;
const HAS_SMALL_WORD = / [a-z]+ /;
const DOT_NET = /\.net(?![\p{Ll}\p{Lu}\d])/iuy;
const SIGNS = /(?<=[a-zａ-ｚ])(?:[+＋]{2}|[+＋](?![\w+＋]))(?![a-z])|(?<=(?<![a-zａ-ｚ])[a-zａ-ｚ])[#＃♯](?![a-z])/iy;
const AFTER_INITIALS =
  /(?<=\.[A-Z])\.-(?:[A-Z](?:\.[A-Z]){1,5}|[A-Za-z]{2,30}(?:-[A-Za-z]{2,30}){0,2})(?![\p{L}\p{N}'’])/uy;
const AFTER_LETTER = /(?<=(?<![\w/])[A-Za-z])\/[A-Za-z](?![\p{Ll}\p{Lu}\d_/+#'’-]|\.\w)/uy;
const POSSESSIVE = /['’]s(?!\p{L})/iuy;
const SHOUTED = /^[^\p{Ll}\p{Lo}]*\p{Lu}{2}[^\p{Ll}\p{Lo}]*$/u;
const SHOUTING_DISTANCE = 24;
export const HANGUL: RegExp = /[가-힣\u1100-\u11ff]/;
export const ONLY_HANGUL: RegExp = /^[가-힣]+$/;

const isCapital = (unit: number): boolean => unit >= 0x41 && unit <= 0x5a;
const isSmall = (unit: number): boolean => unit >= 0x61 && unit <= 0x7a;

/** Whether a line of some length was hard-wrapped in mid-sentence, judging by how the next one starts. */
export function isWrapped(lineLength: number, nextUnit: number, indented: boolean): boolean {
  if (lineLength < SHORTEST_WRAPPED_LINE || lineLength > LONGEST_WRAPPED_LINE) return false;
  if (isSmall(nextUnit)) return true;
  return isCapital(nextUnit) && !indented && lineLength >= SHORTEST_FULL_LINE;
}

/** By code unit. */
const BRACKETS = new Uint8Array(1 << 16);
for (const mark of '()[]<>|=–—―（）［］｜〈〉【】〔〕') BRACKETS[mark.charCodeAt(0)] = 1;
const [SPACE, HYPHEN] = [0x20, 0x2d];

/** Whether a mark makes a `Gap.bracket`. A hyphen before a space is a dash. */
export function isBracket(unit: number, nextUnit: number): boolean {
  return unit === HYPHEN ? nextUnit === SPACE : BRACKETS[unit] === 1;
}

/** Whether a line that `isWrapped` leaves in doubt goes on in the next, as a story's first does once its dateline is gone. */
export function runsOn(text: string, lineStart: number, lineEnd: number): boolean {
  const length = lineEnd - lineStart;
  const next = lineEnd + 1 < text.length ? text.charCodeAt(lineEnd + 1) : SPACE;
  if (length === 0 || length > LONGEST_WRAPPED_LINE || next <= SPACE || next > 0x7a) return false;
  if (!isSmall(next) && !isCapital(next))
    return length >= SHORTEST_WRAPPED_LINE && endOf(GOES_ON, text, lineEnd) > lineEnd;
  if (endOf(OPEN_END, text, lineEnd) > lineEnd) return true;
  // The lines of a chat may all start with small letters.
  if (isSmall(next) ? isSmall(text.charCodeAt(lineStart)) : length < SHORTEST_OPENING_LINE) return false;
  const nextEnd = endOf(FULL_LINE, text, lineEnd);
  if (nextEnd === lineEnd || isSmall(next)) return nextEnd > lineEnd;
  const line = text.slice(lineStart, lineEnd);
  return ENDS_IN_NAME.test(line) && (HAS_SMALL_WORD.test(line) || endOf(IS_UNFINISHED, text, nextEnd) > nextEnd);
}

/** For a sticky pattern. */
export function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

/** The end of a sticky pattern's match at an index, or that index. */
function endOf(pattern: RegExp, text: string, index: number): number {
  return matchesAt(pattern, text, index) ? pattern.lastIndex : index;
}

export function startsDotNet(text: string, index: number): boolean {
  return endOf(DOT_NET, text, index) > index;
}

export function endWithPossessive(text: string, end: number): number {
  return endOf(POSSESSIVE, text, end);
}

const [STRAIGHT_QUOTE, OPENING_QUOTE, CLOSING_QUOTE] = [0x27, 0x2018, 0x2019];

export function isSingleQuote(unit: number): boolean {
  return unit === STRAIGHT_QUOTE || unit === OPENING_QUOTE || unit === CLOSING_QUOTE;
}

/** Where initials end, with a word that a hyphen joins to them: U.S.-Mexico, U.N.-backed. */
export function endAfterInitials(text: string, end: number): number {
  return endOf(AFTER_INITIALS, text, end);
}

/** Where a lone letter ends, with another that a slash joins to it: A/B, I/O. */
export function endWithSlash(text: string, end: number): number {
  return endOf(AFTER_LETTER, text, end);
}

/** Where a word ends, with the signs of C++, C# or Disney+. */
export function endWithSigns(text: string, end: number): number {
  return endOf(SIGNS, text, end);
}

/** Whether a word is "US", "IT" or "WHO" only because all around it is in capitals too. */
export function isShouted(text: string, start: number, end: number): boolean {
  if (end - start < 2 || end - start > 3 || !ACRONYMS_IN_DISGUISE.includes(text.slice(start, end))) return false;
  const before = text.slice(Math.max(0, start - SHOUTING_DISTANCE), start).split('\n');
  const after = text.slice(end, end + SHOUTING_DISTANCE).split('\n');
  return SHOUTED.test(`${before.at(-1)} ${after[0]}`);
}

/** Whether Hangul follows a closing bracket or quote directly. A straight quote closes only if it touches both sides. */
export function followsCloser(text: string, start: number): boolean {
  if (start < 2 || !HANGUL.test(text[start])) return false;
  if (classAt(text, start - 1) !== Class.closer && !"'’‘".includes(text[start - 1])) return false;
  return classAt(text, start - 2) !== Class.space && classAt(text, start - 2) !== Class.newline;
}
