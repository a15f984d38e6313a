import { Class, classAt } from '../characters.ts';
import { ONLY_HANGUL } from '../context.ts';
import { withPlainDots } from '../korean/neighbours/marks.ts';

/** How far ahead a token is looked for. Each token that is not found, as when its spelling was normalised, adds as much. */
const REACH = 60;
const LONGEST_GAP = 100 * REACH;
export const NOT_FOUND = -1;

/** Keeps the length, which `toLowerCase` alone would not. */
export function fold(text: string): string {
  return withPlainDots(text.replaceAll('İ', 'i').toLowerCase()).replace(/[‘’ʼ]/g, "'").replace(/[‐‑]/g, '-');
}

/** Where each of a text's tokens starts in it, or `NOT_FOUND`. The analyzer keeps no positions, which would slow it down. */
export function tokenStarts(text: string, tokens: readonly string[]): Int32Array {
  const starts = new Int32Array(tokens.length).fill(NOT_FOUND);
  for (let i = 0, at = 0, reach = REACH; i < tokens.length; i++) {
    // The analyzer gives initials their last full stop, even where the text has none.
    const written = tokens[i].endsWith('.') ? tokens[i].slice(0, -1) : tokens[i];
    if (written === '') continue;
    let start = at;
    while (start < Math.min(text.length, at + LONGEST_GAP) && !startsToken(text, start, written)) start++;
    const found = text.startsWith(written, start)
      ? 0
      : indexIn(text.slice(start, start + reach + written.length), written);
    reach = found < 0 ? Math.min(reach + REACH, 10 * REACH) : REACH;
    if (found < 0) continue;
    starts[i] = start + found;
    at = starts[i] + written.length;
  }
  return starts;
}

function indexIn(ahead: string, written: string): number {
  // Most Korean tokens come after the last one's particle, and have nothing to fold.
  const found = ONLY_HANGUL.test(written) ? ahead.indexOf(written) : NOT_FOUND;
  return found >= 0 ? found : fold(ahead).indexOf(fold(written));
}

function startsToken(text: string, index: number, written: string): boolean {
  if (text.charCodeAt(index) === written.charCodeAt(0)) return true;
  const found = classAt(text, index);
  return found === Class.letter || found === Class.unspaced;
}
