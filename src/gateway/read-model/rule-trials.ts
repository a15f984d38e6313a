import { trendKind } from '../../events/trend-event.ts';
import type { Query } from '../../query/query.ts';
import type { Rule } from '../../stages/alerts/rule.ts';
import type { Trial } from '../routes/alert-schemas.ts';
import type { RecentDocument } from './recent-window.ts';
import type { Search } from './search/search.ts';
import type { StorylineArchive } from './storyline-archive.ts';
import type { TrendLog } from './trend-log.ts';

const TRIED_TRENDS = 200;

/** Tries a rule on the documents of the window, or on the latest trends. */
export class RuleTrials {
  private readonly trends: TrendLog;
  private readonly search: Search;
  private readonly storylines: StorylineArchive;

  constructor(trends: TrendLog, search: Search, storylines: StorylineArchive) {
    this.trends = trends;
    this.search = search;
    this.storylines = storylines;
  }

  run({ on, once }: Rule, query: Query, limit: number): Promise<Trial> {
    return on === 'trends' ? this.onTrends(query, limit) : this.onDocuments(query, once !== undefined, limit);
  }

  private async onDocuments(query: Query, isOnce: boolean, limit: number): Promise<Trial> {
    const page = await this.search.page({ query, sort: 'arrival', limit: isOnce ? Number.MAX_SAFE_INTEGER : limit });
    const matches = page.hits.map(({ document }) => ({ document }));
    const told: { document: RecentDocument; storyline?: { id: string } }[] = isOnce
      ? await this.firstOfEach(matches)
      : matches;
    const shown = told.slice(0, limit);
    const highlights = await this.search.highlights(
      shown.map(({ document }) => document),
      query,
    );
    return {
      total: isOnce ? told.length : page.total,
      tried: page.searched.documents,
      alerts: shown.map(({ document: { id, title, group, time, fields }, storyline }, i) => {
        const { snippet, matched } = highlights[i];
        const document = {
          id,
          change: 'new' as const,
          title,
          group,
          snippet,
          matched,
          fields: fields && JSON.parse(fields),
        };
        return { timestamp: new Date(time).toISOString(), document, storyline };
      }),
    };
  }

  /** Of matches with the latest first, the earliest of each storyline. */
  private async firstOfEach<M extends { document: RecentDocument }>(
    matches: readonly M[],
  ): Promise<(M & { storyline?: { id: string } })[]> {
    const ids = await this.storylines.idsOf(matches.map(({ document }) => document.id));
    const earliest = new Map(ids.map((id, i) => [id, i]));
    return matches.flatMap((match, i) => {
      const id = ids[i];
      return id === undefined ? [match] : earliest.get(id) === i ? [{ ...match, storyline: { id } }] : [];
    });
  }

  private async onTrends(query: Query, limit: number): Promise<Trial> {
    const { language } = this.search.window;
    const tried = (await this.trends.all()).slice(-TRIED_TRENDS).reverse();
    const matches = tried.filter(({ event }) =>
      query.test(language.subjectOf(trendKind.subject(JSON.stringify(event)))),
    );
    const alerts = matches.slice(0, limit).map(({ event }) => ({ timestamp: event.span.end, trend: event }));
    return { total: matches.length, tried: tried.length, alerts };
  }
}
