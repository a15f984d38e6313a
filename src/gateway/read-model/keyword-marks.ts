import type { MarkedText } from '../../query/language.ts';
import type { TextAnalysis } from '../routes/schemas.ts';

const MOST_MARKS = 3000;
/** Room for a particle, a hyphen, a wrapped line or a word such as "of the". */
const LONGEST_GAP = 8;
const BREAK = /[.,;:!?()[\]]|\n\s*\n/;

type Marks = NonNullable<TextAnalysis['marked']>['marks'];

/**
 * Finds each keyword by the analyzer's terms, so "study" marks "studies", and WHO does not mark "who". Where two
 * keywords start at one word, the one with more words wins.
 */
export function markKeywords({ text, marks: tokens }: MarkedText, keywords: TextAnalysis['keywords']): Marks {
  const phrases = keywords
    .map(({ term, words }, index) => ({
      index,
      hasBreak: BREAK.test(term),
      terms: words.flatMap((word) => word.term.split(' ')),
    }))
    .filter(({ terms }) => terms.length > 0)
    .sort((a, b) => b.terms.length - a.terms.length);
  const isAt = (at: number, { terms, hasBreak }: (typeof phrases)[number]): boolean =>
    terms.every((term, i) => {
      if (tokens[at + i]?.term !== term) return false;
      const gap = i === 0 ? '' : text.slice(tokens[at + i - 1].end, tokens[at + i].start);
      return gap.length <= LONGEST_GAP && (hasBreak || !BREAK.test(gap));
    });
  const marks: Marks = [];
  for (let at = 0; at < tokens.length && marks.length < MOST_MARKS; at++) {
    const found = phrases.find((phrase) => isAt(at, phrase));
    if (!found) continue;
    const { start } = tokens[at];
    at += found.terms.length - 1;
    marks.push([start, tokens[at].end, found.index]);
  }
  return marks;
}
