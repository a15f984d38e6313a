// What kind of word a term is. The word table knows English only.
import { lookUp } from '../../analysis/auto/english/word-table.ts';

/** The table's level of a word that is mostly used as a name. */
const MOSTLY_NAME = 2;
const SHORTEST_STEM = 4;
const ENDINGS = ['s', 'as', 'es', 'ys', 'i', 'an', 'ans', 'ian', 'ians', 'ese', 'ing', 'ings'];
const LAST_VOWELS = ['', 'a', 'e', 'y'];

export function isCommonWord(term: string): boolean {
  return (lookUp(term)?.nameLevel ?? MOSTLY_NAME) < MOSTLY_NAME;
}

/** A common word or a well-known name. */
export function isKnownWord(term: string): boolean {
  return lookUp(term) !== undefined;
}

/** Whether two terms look like forms of one name that the analyzer keeps apart: Emmy and Emmys, Ukraine and Ukrainian. */
export function isSameStem(a: string, b: string): boolean {
  if (a === b) return true;
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const stem = short.replace(/[aey]$/, '');
  return short.length >= SHORTEST_STEM && long.startsWith(stem) && ENDINGS.includes(long.slice(stem.length));
}

/** Every spelling for which `isSameStem` holds with this term. Most are no words. */
export function sameStemForms(term: string): string[] {
  const stem = term.replace(/[aey]$/, '');
  const bases = ENDINGS.flatMap((ending) => (term.endsWith(ending) ? term.slice(0, -ending.length) : []));
  const shorter = bases.flatMap((base) => LAST_VOWELS.map((vowel) => base + vowel));
  return [term, ...shorter, ...ENDINGS.map((ending) => stem + ending)].filter(
    (form) => isSameStem(form, term) || isSameStem(term, form),
  );
}

/** A verb or an adjective has its dictionary form as its term, and is written with another ending. 캐나다 is not. */
export function isKoreanPredicate(term: string, written: string): boolean {
  return term.endsWith('다') && !written.includes(term);
}
