import type { TokenSequence } from '../analyzer.ts';
import { cleanText } from '../cleaning/clean-text.ts';
import { composed } from './names.ts';
import type { Stretch } from './passages.ts';
import { NOT_FOUND, tokenStarts } from './positions/token-spans.ts';
import { TOKEN_SIZE } from './word-cache.ts';

/** What follows the last token, but belongs to its passage: a particle, an ending, then a full stop or a bracket. */
const PASSAGE_END = /^[^\n.!?|()[\]]*[.!?)\]]?/;

/** A stretch of a document's tokens as it stands in the cleaned text, with its punctuation and line breaks. */
export function sourceText(given: string, { tokens, first, end, texts }: TokenSequence, stretch: Stretch): string {
  const text = composed(cleanText(given));
  const indexOf = (at: number): number => (at - first) / TOKEN_SIZE;
  const written = Array.from({ length: indexOf(end) }, (_, i) => texts[tokens[first + i * TOKEN_SIZE + 2]]);
  const starts = tokenStarts(text, written);
  const isFound = (start: number): boolean => start !== NOT_FOUND;
  const from = starts.subarray(indexOf(stretch.start), indexOf(stretch.end)).find(isFound);
  if (from === undefined) return '';
  const last = starts.subarray(0, indexOf(stretch.end)).findLastIndex(isFound);
  const to = starts[last] + written[last].length;
  const next = starts.subarray(last + 1).find(isFound);
  return text.slice(from, to) + PASSAGE_END.exec(text.slice(to, next))?.[0];
}
