import { lookUp } from '../auto/english/word-table.ts';
import { unitAt } from '../code-units.ts';
import { resolveStopWords } from '../stop-words.ts';

/** It starts at the hyphen and looks back, since letters are far commoner. */
const BROKEN = /[-\u00ad‐](?= ?\r?\n)(?<=([\p{L}\d]{1,40}).) ?\r?\n[ \t]{0,20}(?=([\p{L}\d]{1,40})(-?))/gu;
/** Quoted-printable mail breaks its lines with "=". */
const SOFT_BREAK = /=(?=\r?\n[a-z])(?<=[^\n]{60}[a-z]=)\r?\n/g;
const ANY_BREAK = new RegExp(`${BROKEN.source}|${SOFT_BREAK.source}`, 'uy');
const [RETURN, SPACE, HYPHEN, EQUALS, SOFT_HYPHEN, UNICODE_HYPHEN] = [0x0d, 0x20, 0x2d, 0x3d, 0xad, 0x2010];

const FUNCTION_WORDS = resolveStopWords({ stopWords: 'english' });
/** As in "short- and long-term". */
const CONJUNCTIONS = new Set(['and', 'or', 'to']);

/** Joins a word that was broken at a line's end. A compound that was broken at its own hyphen keeps it. */
export function joinBrokenWords(given: string): string {
  if (!hasBreak(given)) return given;
  const text = given.replace(SOFT_BREAK, '');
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

function hasBreak(text: string): boolean {
  for (let end = text.indexOf('\n', 2); end >= 0; end = text.indexOf('\n', end + 1)) {
    let at = end - 1;
    if (unitAt(text, at) === RETURN) at--;
    if (unitAt(text, at) === SPACE) at--;
    const unit = unitAt(text, at);
    if (unit !== HYPHEN && unit !== EQUALS && unit !== SOFT_HYPHEN && unit !== UNICODE_HYPHEN) continue;
    ANY_BREAK.lastIndex = at;
    if (ANY_BREAK.test(text)) return true;
  }
  return false;
}
