// What the trends stage publishes for charts and comparisons. Every count is of stories: copies count once.

import { Turns } from '../../query/turns.ts';
import { checkFormat, hasCode, StreamError } from '../../storage/errors.ts';
import type { Table, Tables } from '../../storage/table.ts';
import { hashOf } from '../../trends/counts/vocabulary.ts';

export const ARCHIVE_TABLE = 'trend-archive';
export const ARCHIVE_FORMAT = 1;
export const CATALOG_FIELD = 'catalog';

const PRUNED = 'Its rarest terms were dropped for lack of room, so some small counts are too low.';
const RESTARTED = 'It was dropped once to make room for other groups, so its earlier stories may be missing.';
const DROPPED = 'It may have been dropped to make room for other groups.';

export interface TrendStatus {
  readonly windowMs: number;
  readonly baselineMs: number;
  /** What the baseline of the latest window still lacks. No trend is reported until both are 0. */
  readonly windowsNeeded: number;
  readonly storiesNeeded: number;
  /** The same, as a sentence. Absent once there is enough history. */
  readonly notice?: string;
  /** Documents by what became of them, and the events sent. */
  readonly stories: number;
  readonly copies: number;
  readonly late: number;
  readonly future: number;
  readonly events: number;
}

export interface ArchivedWindow {
  /** Epoch milliseconds. */
  readonly start: number;
  readonly end: number;
  readonly stories: number;
}

export interface ArchivedGroup {
  readonly name: string;
  readonly stories: number;
}

export interface HistoryPoint extends ArchivedWindow {
  /** Stories that hold the term. */
  readonly count: number;
}

export interface StoryCounts {
  readonly stories: number;
  /** For each of the analyzer's terms, the stories that hold it. */
  readonly counts: Map<string, number>;
  /** What is missing from the counts, as a sentence. Absent if nothing is. */
  readonly partial?: string;
}

/** A window's or a group's terms are spread over pages by their hash, so that a chart reads little. */
export interface Paged {
  readonly stories: number;
  readonly pages: number;
  /** Whether its rarest terms are missing. */
  readonly pruned?: boolean;
}

export type Page = [terms: string[], counts: number[]];

export interface Catalog {
  readonly format: number;
  readonly status: TrendStatus;
  readonly windows: readonly (ArchivedWindow & Paged)[];
  /** Windows before this time may be missing. It is null if none is. 0.1.1 did not write this or the next. */
  readonly droppedUntil?: number | null;
  readonly hasDroppedGroups?: boolean;
  readonly groups: readonly (ArchivedGroup & Paged & { readonly restarted?: boolean })[];
}

export function pageOf(hash: number, pages: number): number {
  return (hash >>> 2) % pages;
}

/** `owner` is a window's start or a group's name. */
export function pageFields(owner: number | string, pages: number): string[] {
  return Array.from({ length: pages }, (_, page) => `${page}/${pages} ${JSON.stringify(owner)}`);
}

function overlapping(catalog: Catalog | undefined, from: number, to: number): Catalog['windows'] {
  return (catalog?.windows ?? []).filter(({ start, end }) => end > from && start < to);
}

/** Reads the archive, from any process. It trails the stage by a few seconds, and is empty until the stage has run. */
export class TrendArchive {
  private readonly table: Table;

  constructor(tables: Tables) {
    this.table = tables.table(ARCHIVE_TABLE);
  }

  async status(): Promise<TrendStatus | undefined> {
    return (await this.catalog())?.status;
  }

  /** The windows that hold documents and overlap the period, oldest first. */
  async windows(from = -Infinity, to = Infinity): Promise<ArchivedWindow[]> {
    return overlapping(await this.catalog(), from, to).map(({ start, end, stories }) => ({ start, end, stories }));
  }

  /** The largest first. */
  async groups(): Promise<ArchivedGroup[]> {
    const groups = (await this.catalog())?.groups ?? [];
    return groups.map(({ name, stories }) => ({ name, stories })).sort((a, b) => b.stories - a.stories);
  }

  /** One of the analyzer's terms, in the latest `limit` windows of a period. */
  history(term: string, from = -Infinity, to = Infinity, limit = 200): Promise<HistoryPoint[]> {
    return this.consistently(async () => {
      const windows = overlapping(await this.catalog(), from, to).slice(-limit);
      const found = await this.pages(
        windows.map(({ start, pages }) => pageFields(start, pages)[pageOf(hashOf(term), pages)]),
      );
      return windows.map(({ start, end, stories }, i) => {
        const [terms, counts]: Page = JSON.parse(found[i].toString());
        return { start, end, stories, count: counts[terms.indexOf(term)] ?? 0 };
      });
    });
  }

  /** The sum of the windows that overlap the period. */
  period(from: number, to: number): Promise<StoryCounts> {
    return this.consistently(async () => {
      const catalog = await this.catalog();
      const windows = overlapping(catalog, from, to);
      const counts = new Map<string, number>();
      const turns = new Turns();
      for (const { start, pages } of windows) await this.addPages(counts, start, pages, turns);
      const droppedUntil = catalog?.droppedUntil ?? -Infinity;
      const partial =
        from < droppedUntil
          ? `Trend windows before ${new Date(droppedUntil).toISOString()} are no longer all kept.`
          : windows.some(({ pruned }) => pruned)
            ? PRUNED
            : undefined;
      return { stories: windows.reduce((sum, { stories }) => sum + stories, 0), counts, partial };
    });
  }

  /** A group that is not kept has no stories. */
  group(name: string): Promise<StoryCounts> {
    return this.consistently(async () => {
      const catalog = await this.catalog();
      const group = catalog?.groups.find((group) => group.name === name);
      const counts = new Map<string, number>();
      if (!group) return { stories: 0, counts, partial: catalog?.hasDroppedGroups ? DROPPED : undefined };
      await this.addPages(counts, name, group.pages, new Turns());
      return {
        stories: group.stories,
        counts,
        partial: group.restarted ? RESTARTED : group.pruned ? PRUNED : undefined,
      };
    });
  }

  private async catalog(): Promise<Catalog | undefined> {
    const [stored] = await this.table.get([CATALOG_FIELD]);
    if (!stored) return undefined;
    const catalog: Catalog = JSON.parse(stored.toString());
    checkFormat('The trend archive', catalog.format, ARCHIVE_FORMAT);
    return catalog;
  }

  private async pages(fields: readonly string[]): Promise<Buffer[]> {
    const stored = fields.length > 0 ? await this.table.get(fields) : [];
    return stored.map((page) => {
      if (!page) throw new StreamError('CONFLICT', 'The trend archive changed while it was being read. Try again.');
      return page;
    });
  }

  private async addPages(sum: Map<string, number>, owner: number | string, pages: number, turns: Turns): Promise<void> {
    for (const page of await this.pages(pageFields(owner, pages))) {
      if (turns.isOver) await turns.next();
      const [terms, counts]: Page = JSON.parse(page.toString());
      for (let i = 0; i < terms.length; i++) sum.set(terms[i], (sum.get(terms[i]) ?? 0) + counts[i]);
    }
  }

  /** The stage may replace pages between the reading of the catalog and theirs. */
  private async consistently<T>(read: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await read();
      } catch (error) {
        if (!hasCode(error, 'CONFLICT') || attempt === 3) throw error;
      }
    }
  }
}
