import type { Highlight } from '../../../query/highlight.ts';
import { highlightInSteps } from '../../../query/long-text.ts';
import type { Query } from '../../../query/query.ts';
import type { DocumentSource } from '../../../query/source-documents.ts';
import { Turns } from '../../../query/turns.ts';
import type { RecentDocument, RecentIndex, RecentWindow } from '../recent-window.ts';
import { Ranking } from './ranking.ts';

/** A search waits this long for documents that were counted just before it. Under load the window is always behind. */
export const CATCH_UP_MS = 100;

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
  for (const { times, isLive } of index.words.segments) {
    for (let slot = 0; slot < times.length; slot++) {
      if (isLive[slot] === 0) continue;
      if (times[slot] < from) from = times[slot];
      if (times[slot] > to) to = times[slot];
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
    const ranking = new Ranking(index.words.segments, newest, window.language, this.source);
    const { documents, scores, times, included } = ranking;
    const matches = query ? await ranking.match(query) : included;
    const keyOf = (i: number): number => (sort === 'relevance' ? scores[i] : sort === 'newest' ? times[i] : 0);
    // Scores move a little as old documents leave, so the last one's is taken anew.
    const last = after ? documents.findLastIndex(({ sequence }) => sequence === after[2]) : -1;
    const [lastKey, lastSequence] = [
      last >= 0 ? keyOf(last) : (after?.[1] ?? Number.POSITIVE_INFINITY),
      after?.[2] ?? 0,
    ];

    const best = new Best(limit + 1);
    let total = 0;
    for (let i = documents.length - 1; i >= 0; i--) {
      if (matches[i] === 0 || isSelected?.(documents[i]) === false) continue;
      total++;
      const key = keyOf(i);
      if (key < lastKey || (key === lastKey && documents[i].sequence < lastSequence)) best.offer(i, key);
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
    const turns = new Turns();
    for (const [i, { title }] of documents.entries()) {
      found.push(await turns.run(highlightInSteps(this.window.language, query, texts[i] ?? { title, text: '' })));
    }
    return found;
  }
}
