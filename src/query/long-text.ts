// A snippet of a long text, without analysing all of it.
import type { Document } from '../input/document.ts';
import { type Highlight, highlight } from './highlight.ts';
import type { QueryLanguage } from './language.ts';
import type { Query } from './query.ts';
import { OPEN } from './term-parts.ts';

const STRETCH_LENGTH = 1200;
/** HTML is cut less often, since a cut through a script or a tag would show as text. */
const MARKUP_STRETCH_LENGTH = 200_000;
const MARKUP = /<(?:html|body|div|p|span|a|table|script|style)[\s>]/i;
/** From the best place to end a stretch to the worst. */
const STRETCH_ENDS = [/[.!?。]\s/, /\n/, /\s/];
const MOST_HINTS = 16;

function stretchesOf(text: string, most: number): string[] {
  const length = MARKUP.test(text.slice(0, 10 * STRETCH_LENGTH)) ? MARKUP_STRETCH_LENGTH : STRETCH_LENGTH;
  const stretches: string[] = [];
  for (let from = 0; stretches.length < most && (from === 0 || from < text.length); ) {
    const rest = text.slice(from + length, from + 2 * length);
    const end =
      rest.length < length ? rest.length : STRETCH_ENDS.map((each) => rest.search(each)).find((at) => at >= 0);
    const to = from + length + (end ?? 0) + 1;
    stretches.push(text.slice(from, to));
    from = to;
  }
  return stretches;
}

/** It reads first the stretches that spell the most of the query's terms, and stops at one that has a match. */
export function* highlightInSteps(
  language: QueryLanguage,
  query: Query | undefined,
  { title, text }: Pick<Document, 'title' | 'text'>,
): Generator<void, Highlight, void> {
  const wanted = query?.wanted.filter(({ inTitle }) => !inTitle) ?? [];
  const terms = wanted.flatMap(({ spellings }) => spellings[0].terms.map((term) => term.replace(OPEN, '')));
  const hints = [...new Set(terms)].slice(0, MOST_HINTS);
  const stretches: { text: string; hints: number }[] = [];
  for (const stretch of stretchesOf(text, wanted.length > 0 ? Number.POSITIVE_INFINITY : 1)) {
    const lower = stretch.toLowerCase();
    stretches.push({ text: stretch, hints: hints.filter((hint) => lower.includes(hint)).length });
    yield;
  }
  const read = (stretch: string): Highlight =>
    highlight(query, language.textSubject({ title, text: stretch.toWellFormed() }));
  let start: Highlight | undefined;
  for (const stretch of stretches.toSorted((a, b) => b.hints - a.hints)) {
    const found = read(stretch.text);
    if (found.marks.length > 0) return found;
    if (stretch === stretches[0]) start = found;
    // The title explains the match, and the text is unlikely to.
    if (stretch.hints === 0 && found.titleMarks.length > 0) break;
    yield;
  }
  return start ?? read(stretches[0].text);
}
