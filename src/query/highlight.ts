import { NOT_FOUND, tokenStarts } from '../analysis/auto/positions/token-spans.ts';
import type { Tokens } from './phrase.ts';
import type { Query } from './query.ts';
import type { Subject, TextSubject } from './subject.ts';

const SNIPPET_LENGTH = 200;
/** How much of a snippet comes before its first mark, at most. */
const LEAD = 60;
/** A snippet is widened or narrowed by up to this much, to start and end between words. */
const SLACK = 20;
const MOST_OCCURRENCES = 200;
const MOST_MATCHED = 20;

/** The indexes, in UTF-16 code units, of a start and of what follows the end. */
export type Mark = [start: number, end: number];

export interface Highlight {
  /** Plain text on one line, from where the most words match. Without such a place, the start of the text. */
  readonly snippet: string;
  readonly marks: Mark[];
  /** In the title as it was given. */
  readonly titleMarks: Mark[];
  /** The words and phrases that matched, as the document writes them. */
  readonly matched: string[];
}

/** A text as the analyzer reads it, with the place of each token. */
export interface Layout {
  readonly text: string;
  readonly starts: Int32Array;
}

export type Excerpt = Omit<Highlight, 'titleMarks'>;

export interface Hit {
  readonly start: number;
  readonly end: number;
  /** Which of the query's words it is. */
  readonly words: number;
}

const layouts = new WeakMap<TextSubject, Layout>();

export function layoutOf(subject: TextSubject): Layout {
  let layout = layouts.get(subject);
  if (!layout) {
    const text = subject.reader.cleaned(subject.whole);
    layout = { text, starts: startsIn(text, subject, subject.written.length) };
    layouts.set(subject, layout);
  }
  return layout;
}

function startsIn(text: string, subject: TextSubject, size: number): Int32Array {
  const written: string[] = [];
  for (let i = 0; i < size; i++) written.push(subject.written[i].written);
  return tokenStarts(text, written);
}

/** Without a query, it gives the start of the text. */
export function highlight(query: Query | undefined, subject: TextSubject): Highlight {
  const { tokens, written, title = '' } = subject;
  const titleSize = Math.min(subject.titleSize, tokens.size);
  const spans = query ? spansOf(query, subject, tokens) : [];
  /** Those among the tokens that `starts` has. */
  const hitsIn = (starts: Int32Array): Hit[] => {
    const hits: Hit[] = [];
    spans.forEach((found, words) => {
      for (let i = 0; i < found.length; i += 2) {
        const [start, last] = [starts[found[i]], starts[found[i + 1]] ?? NOT_FOUND];
        if (start >= 0 && last >= 0) hits.push({ start, end: last + written[found[i + 1]].written.length, words });
      }
    });
    return hits;
  };

  const { text, starts } = layoutOf(subject);
  const isInTitle = spans.some(([first]) => first < titleSize);
  return {
    ...excerptOf(text, bodyStartOf(text, starts, titleSize), hitsIn(starts)),
    titleMarks: isInTitle ? marksOf(hitsIn(startsIn(title, subject, titleSize)).sort(inOrder)) : [],
  };
}

/** For each of the query's words: the first and the last token of each occurrence, one after the other. */
export function spansOf({ wanted }: Query, subject: Subject, tokens: Tokens): number[][] {
  return wanted.map(({ spellings, inTitle }) => {
    const size = inTitle ? Math.min(subject.titleSize, tokens.size) : tokens.size;
    const found: number[] = [];
    for (const phrase of spellings) phrase.count(tokens, size, MOST_OCCURRENCES, found);
    return found;
  });
}

const inOrder = (a: Hit, b: Hit): number => a.start - b.start || b.end - a.end;

export function excerptOf(text: string, bodyStart: number, hits: Hit[]): Excerpt {
  const matched = new Map<string, string>();
  for (const { start, end } of hits.sort(inOrder)) {
    const words = text.slice(start, end).replace(/\s+/g, ' ');
    if (matched.size < MOST_MATCHED && !matched.has(words.toLowerCase())) matched.set(words.toLowerCase(), words);
  }
  const inBody = hits.filter(({ start }) => start >= bodyStart);
  const { snippet, marks } = snippetOf(text, bodyStart, inBody);
  return { snippet, marks, matched: [...matched.values()] };
}

/** Where the text after the title starts, or 0 if there is none. */
function bodyStartOf(text: string, starts: Int32Array, titleSize: number): number {
  if (titleSize === 0) return 0;
  const next =
    text.indexOf(
      '\n',
      starts.subarray(0, titleSize).findLast((start) => start !== NOT_FOUND),
    ) + 1;
  return titleSize < starts.length ? next : 0;
}

/** Hits that overlap become one mark. */
function marksOf(hits: readonly Hit[]): Mark[] {
  const marks: Mark[] = [];
  for (const { start, end } of hits) {
    const last = marks.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else marks.push([start, end]);
  }
  return marks;
}

/** The hit after which the most different words match. */
function bestHit(hits: readonly Hit[]): Hit | undefined {
  let best = { hit: hits.at(0), words: 1 };
  for (let i = 0; i < hits.length - 1; i++) {
    const words = new Set<number>();
    for (let j = i; j < hits.length && hits[j].end <= hits[i].start + SNIPPET_LENGTH - LEAD; j++)
      words.add(hits[j].words);
    if (words.size > best.words) best = { hit: hits[i], words: words.size };
  }
  return best.hit;
}

/** The nearest place from `index` on that is between words, or else between characters. */
function cutAfter(text: string, index: number): number {
  if (index >= text.length) return text.length;
  const space = text.slice(index, index + SLACK).search(/\s/);
  return space >= 0 ? index + space : index + Number(/[\udc00-\udfff]/.test(text[index]));
}

function snippetOf(text: string, bodyStart: number, hits: readonly Hit[]): Pick<Highlight, 'snippet' | 'marks'> {
  const { start = bodyStart, end = bodyStart } = bestHit(hits) ?? {};
  let from = start - LEAD - SLACK <= bodyStart ? bodyStart : cutAfter(text, start - LEAD);
  const sentence = from > bodyStart ? /^.*[.!?。]\s/s.exec(text.slice(from, start)) : null;
  from += sentence?.[0].length ?? 0;
  const to = cutAfter(text, Math.max(from + SNIPPET_LENGTH, Math.min(end, from + 2 * SNIPPET_LENGTH)));
  const oneLine = (first: number, last: number): string => text.slice(first, last).replace(/[\s\p{Cc}]+/gu, ' ');
  let snippet = from > bodyStart && !sentence ? '…' : '';
  let at = from;
  const addUpTo = (index: number): void => {
    snippet += at === from ? oneLine(at, index).trimStart() : oneLine(at, index);
    at = index;
  };
  const marks = marksOf(hits.filter((hit) => hit.start >= from && hit.start < to)).map(([first, last]): Mark => {
    addUpTo(first);
    const markStart = snippet.length;
    addUpTo(Math.min(last, to));
    return [markStart, snippet.length];
  });
  addUpTo(to);
  return { snippet: snippet.trimEnd() + (/\S/.test(text.slice(to, to + SNIPPET_LENGTH)) ? '…' : ''), marks };
}
