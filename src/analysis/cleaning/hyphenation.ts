import { lookUp } from '../auto/english/word-table.ts';
import { resolveStopWords } from '../stop-words.ts';
import { sign } from './sign.ts';

/** It starts at the hyphen and looks back, since letters are far commoner. */
const BROKEN = /[-\u00ad‐](?= ?\r?\n)(?<=([\p{L}\d]{1,40}).) ?\r?\n[ \t]{0,20}(?=([\p{L}\d]{1,40})(-?))/gu;
const BREAK_SIGN = /[-\u00ad‐][ \r]{0,2}\n/;
const hasSoftBreak = sign('=', /=\r?\n[a-z]/);
const SOFT_BREAK = /=(?=\r?\n[a-z])(?<=[^\n]{60}[a-z]=)\r?\n/g;

const FUNCTION_WORDS = resolveStopWords({ stopWords: 'english' });
/** As in "short- and long-term". */
const CONJUNCTIONS = new Set(['and', 'or', 'to']);

/** Joins a word that was broken at a line's end. A compound that was broken at its own hyphen keeps it. */
export function joinBrokenWords(given: string): string {
  // Quoted-printable mail breaks its lines with "=".
  const text = hasSoftBreak(given) ? given.replace(SOFT_BREAK, '') : given;
  if (!mayBreak(text)) return text;
  return text.replace(BROKEN, (whole, start: string, end: string, nextHyphen: string, at: number) => {
    if (whole[0] === '\u00ad') return '';
    if (/[가-힣]/.test(start + end) || (CONJUNCTIONS.has(end) && nextHyphen === '')) return whole;
    const isOneWord = /^\p{L}+\p{Ll}-\p{Ll}{2,}$|^\p{Lu}{2,}-\p{Lu}{2,}$/u.test(`${start}-${end}`);
    return isOneWord &&
      !isCompound(start.toLowerCase(), end.toLowerCase()) &&
      nextHyphen === '' &&
      text[at - start.length - 1] !== '-'
      ? ''
      : '-';
  });
}

/** Two words that are not also written as one. */
function isCompound(first: string, last: string): boolean {
  const isWord = (word: string): boolean => word.length >= 3 && (lookUp(word)?.frequency ?? 0) > 0;
  return isWord(first) && isWord(last) && !lookUp(first + last) && !FUNCTION_WORDS.has(first + last);
}

function mayBreak(text: string): boolean {
  for (let at = text.indexOf('-'); at >= 0; at = text.indexOf('-', at + 1)) {
    if (text[at - 1] !== ' ' && (text[at + 1] === '\n' || text[at + 2] === '\n' || text[at + 3] === '\n')) return true;
  }
  return (text.includes('\u00ad') || text.includes('‐')) && BREAK_SIGN.test(text);
}
