// The few words whose term depends on their neighbours: "May" and "A" can be part of a name, and "W." ends no sentence.
import { Group, Kind } from '../token.ts';
import { lookUp } from './word-table.ts';
import {
  ACRONYMS_IN_DISGUISE,
  NAME_ABBREVIATIONS,
  NAME_SUFFIXES,
  NAMES_IN_DISGUISE,
  WORDS_BY_GROUP,
  WORDS_BY_KIND,
} from './words.ts';

const [CAPITAL_A, DOT] = Buffer.from('A.');
/** Latin, Greek and Cyrillic letters. `\p{L}` would cost a call out of the pattern for each. */
const LETTERS = 'A-Za-zÀ-ÖØ-öø-ɏΆ-ԯḀ-ỿ';
const WORD_BEFORE = new RegExp(`(?<=(?<![${LETTERS}\\d])([${LETTERS}]{1,20}) )`, 'y');
const WORD_AFTER = new RegExp(`(?: {1,2}| ?\\r?\\n)([${LETTERS}]{1,40})`, 'y');
const QUESTION = /[^.!\n]{0,120}\?/y;
const numbered = new Set(WORDS_BY_GROUP.numbered);
const functionWords = new Set(
  Object.entries(WORDS_BY_KIND).flatMap(([name, words]) => (Kind[name as keyof typeof Kind] >= Kind.stop ? words : [])),
);
const honorifics = (WORDS_BY_KIND.honorific ?? []).map((word) => word[0].toUpperCase() + word.slice(1));
const AFTER_MODAL = /^(?:Be|Have|Not|Never|No|Soon|Well|Also|Still|Now|Just|Yet|Even|Already)$/;

/** Up to four ASCII characters as one number. */
function keyOf(units: ArrayLike<number>, start: number, length: number): number {
  let key = 0;
  for (let i = start; i < start + length; i++) key = (key << 7) | Math.min(units[i], 0x7f);
  return key;
}

const keys = new Set(
  [...ACRONYMS_IN_DISGUISE, ...NAMES_IN_DISGUISE, ...NAME_ABBREVIATIONS, ...NAME_SUFFIXES, ...honorifics].map((word) =>
    keyOf(Buffer.from(word), 0, word.length),
  ),
);

/** A quick test of a word of up to four letters, which spares all others the tests below. */
export function dependsOnNeighbours(units: Uint16Array, start: number, length: number): boolean {
  const isInitial = length === 1 && units[start + 1] === DOT && units[start] >= CAPITAL_A;
  return isInitial || keys.has(keyOf(units, start, length));
}

function wordAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[1] ?? '';
}

const hasCapital = (word: string): boolean => word !== '' && word[0] !== word[0].toLowerCase();

function isName(word: string, leastLevel: number): boolean {
  if (!hasCapital(word) || functionWords.has(word.toLowerCase())) return false;
  const reading = lookUp(word.toLowerCase());
  return !reading || (reading.nameLevel >= leastLevel && reading.kind !== Kind.adverb);
}

/** Whether a word is "Dr." or the like, whose full stop ends no sentence. */
export function isHonorific(text: string, start: number, end: number): boolean {
  return text[end] === '.' && honorifics.includes(text.slice(start, end));
}

/** Whether a word and the full stop after it are within a name: an initial, "St.", "Jr." or the "v." of a lawsuit. */
export function isInitial(text: string, start: number, end: number): boolean {
  if (text[end] !== '.' || end - start > 4) return false;
  const word = text.slice(start, end);
  if (NAME_SUFFIXES.includes(word)) return hasCapital(wordAt(WORD_BEFORE, text, start));
  if (word === 'v')
    return hasCapital(wordAt(WORD_BEFORE, text, start)) && hasCapital(wordAt(WORD_AFTER, text, end + 1));
  if (!(/^[A-Z]$/.test(word) || NAME_ABBREVIATIONS.includes(word))) return false;
  const after = wordAt(WORD_AFTER, text, end + 1);
  if (!hasCapital(after)) return false;
  const before = wordAt(WORD_BEFORE, text, start);
  const precedesInitial = after.length === 1 && text[end + 3] === '.';
  if (
    numbered.has(before.toLowerCase()) ||
    (NAMES_IN_DISGUISE.includes(word) && !hasCapital(before) && !precedesInitial)
  )
    return false;
  return precedesInitial || isName(after, isName(before, 2) ? 0 : 1);
}

/** Whether a word that is usually a stop word is part of a name, or the month of May. */
export function isInName(text: string, start: number, end: number): boolean {
  const word = end - start > 4 ? '' : text.slice(start, end);
  if (!NAMES_IN_DISGUISE.includes(word)) return false;
  const before = wordAt(WORD_BEFORE, text, start);
  if (word.length === 1 && before === '') return false;
  const after = wordAt(WORD_AFTER, text, end);
  if (word === 'May') return !(startsPredicate(after) || (before === '' && /^(?:I|we|you|the|it|be)$/.test(after)));
  if (word === 'Will') {
    QUESTION.lastIndex = end;
    return isName(after, 2) && !QUESTION.test(text);
  }
  // "Firms Plan A Merger" has an article.
  const isArticle = hasCapital(after) && (lookUp(before.toLowerCase())?.verbLevel ?? 0) > 1;
  if (numbered.has(before.toLowerCase())) return word === 'A' ? !isArticle : hasCapital(before);
  return word === 'A' && !hasCapital(after) && isName(before, 3);
}

/** As "Rise" does in the headline "Rates May Rise". */
function startsPredicate(word: string): boolean {
  if (!hasCapital(word)) return false;
  const { kind, verbLevel = 0, nameLevel = 0, group } = lookUp(word.toLowerCase()) ?? {};
  const isPlainVerb =
    (kind === Kind.nounOrVerb || kind === Kind.adjective || group === Group.unchanging) && verbLevel > 1;
  return AFTER_MODAL.test(word) || kind === Kind.adverb || (isPlainVerb && nameLevel < 2);
}
