import { setImmediate } from 'node:timers/promises';
import type { Document } from '../../../input/document.ts';
import { type Highlight, highlight } from '../../../query/highlight.ts';
import type { Query } from '../../../query/query.ts';
import type { DocumentSource } from '../../../query/source-documents.ts';
import type { RecentDocument, RecentIndex, RecentWindow } from '../recent-window.ts';
import { Ranking } from './ranking.ts';

/** A search waits this long for documents that were counted just before it. Under load the window is always behind. */
export const CATCH_UP_MS = 100;
/** A long text is searched for its snippet in stretches of this length, and no further than so many. */
const [STRETCH_LENGTH, MOST_STRETCHES] = [10_000, 200];
/** Enough of a text to show its start, even after much markup. */
const START_LENGTH = 4000;

export const SORTS = ['relevance', 'newest', 'arrival'] as const;

/** Where a page ended: the newest document that the first page searched, and the page's last with its sort key. */
export type SearchCursor = readonly [newest: number, key: number, sequence: number];

export interface SearchRequest {
  /** Without one, every document matches. */
  readonly query: Query | undefined;
  readonly sort: (typeof SORTS)[number];
  readonly limit: number;
  readonly after?: SearchCursor;
  readonly isSelected?: (document: RecentDocument) => boolean;
}

/** The documents of the window, and the earliest and the latest time among them. */
export interface Coverage {
  readonly documents: number;
  readonly from: number;
  readonly to: number;
  /** False if the corpus has documents that the window lacks. */
  readonly isWhole: boolean;
}

export interface SearchPage {
  readonly total: number;
  readonly hits: readonly { readonly document: RecentDocument; readonly score: number }[];
  readonly next: SearchCursor | undefined;
  readonly searched: Coverage;
}

export function coverageOf(index: RecentIndex): Coverage {
  let [from, to] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { documents } of index.words.segments) {
    for (let slot = 0; slot < documents.length; slot++) {
      const { segment, time } = documents[slot];
      if (segment && time < from) from = time;
      if (segment && time > to) to = time;
    }
  }
  return { documents: index.size, from, to, isWhole: index.size >= index.totals.corpusSize };
}

/** The indexes with the highest keys, highest first. On a tie the one that was offered first stays ahead. */
class Best {
  readonly indexes: number[] = [];
  private readonly keys: number[] = [];
  private readonly size: number;

  constructor(size: number) {
    this.size = size;
  }

  offer(index: number, key: number): void {
    const { indexes, keys, size } = this;
    if (keys.length === size && key <= keys[size - 1]) return;
    let at = Math.min(keys.length, size - 1);
    for (; at > 0 && keys[at - 1] < key; at--) {
      keys[at] = keys[at - 1];
      indexes[at] = indexes[at - 1];
    }
    keys[at] = key;
    indexes[at] = index;
  }
}

/** Answers queries over the window. */
export class Search {
  readonly window: RecentWindow;
  private readonly source: DocumentSource;

  constructor(window: RecentWindow, source: DocumentSource) {
    this.window = window;
    this.source = source;
  }

  async page({ query, sort, limit, after, isSelected }: SearchRequest): Promise<SearchPage> {
    const { window } = this;
    const [index, isDeleted] = await Promise.all([window.current(CATCH_UP_MS), window.deletedTest()]);
    // Later pages leave out what has come since the first, so that no document is skipped or shown twice.
    const newest = after?.[0] ?? Number.POSITIVE_INFINITY;
    const ranking = new Ranking(
      index.words.segments,
      ({ sequence }) => sequence <= newest,
      window.language,
      this.source,
    );
    const { documents, scores, included } = ranking;
    const matches = query ? await ranking.match(query) : included;
    const keyOf = (i: number): number => (sort === 'relevance' ? scores[i] : sort === 'newest' ? documents[i].time : 0);
    // Scores move a little as old documents leave, so the last one's is taken anew.
    const last = after ? documents.findLastIndex(({ sequence }) => sequence === after[2]) : -1;
    const [lastKey, lastSequence] = [
      last >= 0 ? keyOf(last) : (after?.[1] ?? Number.POSITIVE_INFINITY),
      after?.[2] ?? 0,
    ];

    const best = new Best(limit + 1);
    let total = 0;
    for (let i = documents.length - 1; i >= 0; i--) {
      const document = documents[i];
      if (matches[i] === 0 || isSelected?.(document) === false) continue;
      total++;
      const key = keyOf(i);
      if (key < lastKey || (key === lastKey && document.sequence < lastSequence)) best.offer(i, key);
    }
    const page = best.indexes.slice(0, limit);
    const end = page[limit - 1];
    const hits = page
      .filter((i) => !isDeleted(documents[i]))
      .map((i) => ({ document: documents[i], score: scores[i] }));
    const next: SearchCursor | undefined =
      best.indexes.length > limit
        ? [Math.min(newest, documents[documents.length - 1].sequence), keyOf(end), documents[end].sequence]
        : undefined;
    return { total: total - page.length + hits.length, hits, next, searched: coverageOf(index) };
  }

  /** For a document whose text is gone, the snippet is its title. */
  async highlights(documents: readonly RecentDocument[], query: Query | undefined): Promise<Highlight[]> {
    const texts = await this.source.read(documents);
    const found: Highlight[] = [];
    let unpaused = 0;
    for (const [i, { title }] of documents.entries()) {
      let shown: Highlight | undefined;
      for (const stretch of stretchesOf(
        texts[i] ?? { title, text: '' },
        query !== undefined && query.wanted.length > 0,
      )) {
        unpaused += stretch.text.length;
        if (unpaused > 5 * STRETCH_LENGTH) unpaused = await setImmediate(0);
        const each = highlight(query, this.window.language.textSubject(stretch));
        if (!shown || each.marks.length > 0) shown = shown ? afterFirst(shown, each) : each;
        if (each.marks.length > 0) break;
      }
      found.push(shown as Highlight);
    }
    return found;
  }
}

function afterFirst(first: Highlight, later: Highlight): Highlight {
  return { ...later, titleMarks: first.titleMarks, matched: [...new Set([...first.matched, ...later.matched])] };
}

/** The first has the title. They end at a line's end where there is one, and else between words. */
function* stretchesOf(
  { title, text }: Pick<Document, 'title' | 'text'>,
  hasWords: boolean,
): Iterable<{ title?: string; text: string }> {
  // A cut through markup would show as text.
  const length = /^\s*</.test(text) ? 20 * STRETCH_LENGTH : hasWords ? STRETCH_LENGTH : START_LENGTH;
  for (let from = 0; from === 0 || (hasWords && from < Math.min(text.length, MOST_STRETCHES * STRETCH_LENGTH)); ) {
    const rest = text.slice(from + length, from + 2 * length);
    const to = from + length + (rest.length < length ? rest.length : rest.indexOf('\n') + 1 || rest.indexOf(' ') + 1);
    yield { title: from === 0 ? title : undefined, text: text.slice(from, to).toWellFormed() };
    from = to;
  }
}
