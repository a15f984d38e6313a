import { HASH_SEED, hashUnit } from '../../../vocabulary.ts';
import { matchesAt } from '../../context.ts';
import { endsLikeModifier, isSyllable } from '../hangul.ts';
import { Right } from '../lexicon.ts';
import type { Morpheme } from '../morphemes.ts';
import { Tag } from '../tags.ts';
import { COUNTING_WORDS } from '../word-lists.ts';
import { After, hangul } from '../written-word.ts';
import { COLLOCATED_WORDS } from './word-after.ts';

/** A noun of two syllables, and a particle of three. */
export const LONGEST_AMBIGUOUS = 5;
const FILTER_BITS = 18;
/** How a word ends shows in its last few syllables. */
const MOST_SYLLABLES = 4;
const MOST_REMEMBERED = 20_000;
const NEXT_WORD = /가 (?:([가-힣]{1,12})|\d)/y;
/** A request takes a noun, as a headline's end does: 내용을 참고 바랍니다. */
const GOES_ON = / (?!바[라람랍]|부탁|요망)|[,.?!~]/y;
const [ZERO, NINE] = Buffer.from('09');
/** As in 50여 명 and 천여 명. */
const ABOUT = '여'.charCodeAt(0);
const ROUND_NUMBER = /[\d십백천만]/;

/** A bit for the hash of each ambiguous word. */
let filter: Uint8Array | undefined;
/** By the end of a word: the mark of an ambiguous word after it. */
const marks = new Map<string, string>();

/** Whether a word of Hangul may be one whose terms depend on its neighbours. This is quick, and seldom wrongly true. */
export function mayBeAmbiguous(hash: number): boolean {
  filter ??= newFilter();
  const bit = bitOf(hash);
  return (filter[bit >> 3] & (1 << (bit & 7))) !== 0;
}

function bitOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - FILTER_BITS);
}

function newFilter(): Uint8Array {
  const bits = new Uint8Array(1 << (FILTER_BITS - 3));
  for (const word of [...hangul().lexicon.ambiguous, ...COLLOCATED_WORDS]) {
    let hash = HASH_SEED;
    for (let i = 0; i < word.length; i++) hash = hashUnit(hash, word.charCodeAt(i));
    bits[bitOf(hash) >> 3] |= 1 << (bitOf(hash) & 7);
  }
  return bits;
}

/** A word with the mark that the word before it calls for, or '' if it needs none. */
export function respelledByWordBefore(word: string, text: string, end: number): string {
  const mark = hangul().lexicon.isAmbiguous(word) ? markOfWordBefore(text, end - word.length, end) : '';
  return mark && mark + word;
}

/**
 * The mark to put before a word that follows a space, or none. 수도 is a noun in 서울 수도, and grammar in 할 수도. 보고 is a
 * verb in 영화를 보고 울었다, and a noun at the end of the headline 국회에 보고.
 */
function markOfWordBefore(text: string, start: number, end: number): string {
  const last = text.charCodeAt(start - 2);
  if ((last >= ZERO && last <= NINE) || (last === ABOUT && ROUND_NUMBER.test(text[start - 3]))) return After.number;
  if (!isSyllable(last)) return '';
  let from = start - 2;
  while (start - 1 - from < MOST_SYLLABLES && isSyllable(text.charCodeAt(from - 1))) from--;
  const before = text.slice(from, start - 1);
  let mark = marks.get(before);
  if (mark === undefined) {
    mark = markAfter(before);
    if (marks.size === MOST_REMEMBERED) marks.clear();
    marks.set(before, mark);
  }
  if (mark === '') return isSubject(text, end) ? After.phrase : '';
  // A verb follows its negation, at a text's end too: 문자가 안 가요.
  if (before === '안' || before === '못') return After.phrase;
  return (mark === After.phrase || mark === After.object) && !matchesAt(GOES_ON, text, end) ? '' : mark;
}

/** Whether a word that ends in 가 comes before a verb, an adverb or a number: 환자 수가 늘었다, unlike 보험 수가 인상. */
function isSubject(text: string, end: number): boolean {
  NEXT_WORD.lastIndex = end - 1;
  const next = NEXT_WORD.exec(text);
  if (!next) return false;
  const tag = next[1] ? lastTagOf(next[1]) : Tag.number;
  return tag >= Tag.adverb && tag !== Tag.particle;
}

function lastTagOf(word: string): number {
  return (hangul().finder.find(word, Right.space).at(-1) as Morpheme).tag;
}

function markAfter(word: string): string {
  const tag = lastTagOf(word);
  if (tag === Tag.numeral || COUNTING_WORDS.includes(word)) return After.number;
  if (tag === Tag.determiner) return After.modifier;
  if (tag === Tag.particle) return word.endsWith('의') ? '' : /[을를]$/.test(word) ? After.object : After.phrase;
  if (tag < Tag.adverb) return '';
  return tag >= Tag.verb && endsLikeModifier(word) && !/[면만]$/.test(word) ? After.modifier : After.phrase;
}
