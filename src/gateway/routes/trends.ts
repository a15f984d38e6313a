import { z } from 'zod';
import type { TrendEvent } from '../../events/trend-event.ts';
import type { ArchivedWindow, TrendArchive } from '../../stages/trends/archive.ts';
import type { TimeZone } from '../../time/time-zone.ts';
import { defineRoute, type Route } from '../http/route.ts';
import type { Explorer } from '../read-model/explorer.ts';
import type { StorylineArchive } from '../read-model/storyline-archive.ts';
import type { TrendLog } from '../read-model/trend-log.ts';
import { afterSchema, pageOf } from './paging.ts';
import { limitSchema, type TermHistory, type TrendList, termSchema, trendListSchema } from './schemas.ts';
import { periodOf, selectionShape } from './selection.ts';

const SPARKLINE_POINTS = 30;
/** A sparkline goes on this many trend windows past its trend, to show whether that lasted. */
const POINTS_AFTER = 6;
/** Less any offset, it still has as many digits. So a later event sorts first, even as text. */
const LAST_OFFSET = 9e15;

export function withIsoTimes<W extends ArchivedWindow>(
  window: W,
): Omit<W, 'start' | 'end'> & Record<'start' | 'end', string> {
  return { ...window, start: new Date(window.start).toISOString(), end: new Date(window.end).toISOString() };
}

export function trendRoutes(
  log: TrendLog,
  archive: TrendArchive,
  explorer: Explorer,
  storylines: StorylineArchive,
  zone: TimeZone,
): Route[] {
  /** The history of a name is that of its rarest word: "York" says more of New York than "New" does. */
  async function historyTermOf({ terms: [{ term, analyzed }] }: TrendEvent): Promise<string> {
    if (analyzed.length === 1) return analyzed[0];
    const { terms } = await explorer.term(term, { counted: analyzed });
    return terms.toSorted((a, b) => a.df - b.df)[0].term;
  }

  async function sparkline({ kind, terms: [lead], window, span }: TrendEvent, term: string): Promise<TermHistory> {
    const [start, end] = [Date.parse(window.start), Date.parse(window.end)];
    const until = end + POINTS_AFTER * (end - start);
    const points = (await archive.history(term, undefined, until, SPARKLINE_POINTS)).map(withIsoTimes);
    if (kind !== 'burst') return points;
    // The archive is a few seconds behind the events, so the event may have a higher count for its own trend window.
    const archived = points.find((point) => Date.parse(point.start) <= start && start < Date.parse(point.end));
    if (archived && archived.count >= lead.count) return points;
    const own = { ...(archived ?? span), stories: Math.max(archived?.stories ?? 0, span.stories), count: lead.count };
    return [...points.filter((point) => point !== archived), own].sort(
      (a, b) => Date.parse(a.start) - Date.parse(b.start),
    );
  }

  /** The storyline that has the most of the event's documents. In a tie, it is that of the most typical document. */
  async function storylineOf({ documents }: TrendEvent): Promise<TrendList['trends'][number]['storyline']> {
    const found = (await storylines.ofDocuments(documents.map(({ id }) => id))).filter((each) => each !== undefined);
    const votes = (id: string): number => found.filter((each) => each.id === id).length;
    return found.toSorted((a, b) => votes(b.id) - votes(a.id))[0];
  }

  return [
    defineRoute({
      method: 'GET',
      path: '/api/trends',
      summary: "The trends of a period, each with its storyline and its leading term's history",
      right: 'read',
      query: z.strictObject({ ...selectionShape, limit: limitSchema(30, 200), after: afterSchema }),
      response: trendListSchema,
      async handle({ limit, after, ...selection }) {
        const [found, status] = await Promise.all([
          log.during(periodOf(selection, zone), selection.group),
          archive.status(),
        ]);
        const { items, next } = pageOf(
          found,
          ({ period, offset }) => [-period[0], String(LAST_OFFSET - offset)],
          limit,
          after,
        );
        const trends = items.map(async ({ event }) => {
          const historyTerm = await historyTermOf(event);
          return {
            ...event,
            historyTerm,
            history: await sparkline(event, historyTerm),
            storyline: await storylineOf(event),
          };
        });
        return {
          total: found.length,
          trends: await Promise.all(trends),
          next,
          partial: log.isPartial ? 'Only the latest 10,000 or so trends are listed.' : undefined,
          notice: status ? status.notice : 'The trends stage has seen no documents yet.',
          late: status?.late ?? 0,
          future: status?.future ?? 0,
        };
      },
    }),
    defineRoute({
      method: 'GET',
      path: '/api/terms/{term}',
      summary: "A term's df, history and recent documents",
      right: 'read',
      query: z.strictObject({
        term: z.string().min(1).max(1000),
        document: z.string().optional().describe('Read the term as this document reads its keyword.'),
        counted: z
          .union([z.string(), z.array(z.string())])
          .optional()
          .describe("The analyzer's terms for it, if they are known. Repeat it for each."),
        limit: limitSchema(20, 500),
      }),
      response: termSchema,
      async handle({ term, document, counted, limit }) {
        const figures = await explorer.term(term, {
          document,
          counted: counted === undefined ? undefined : [counted].flat(),
        });
        const [rarest] = figures.terms.toSorted((a, b) => a.df - b.df);
        if (!rarest) return { ...figures, history: [], documents: [] };
        const [history, documents] = await Promise.all([
          archive.history(rarest.term),
          explorer.recent(
            limit,
            figures.terms.map((part) => part.term),
          ),
        ]);
        return { ...figures, history: history.map(withIsoTimes), documents };
      },
    }),
  ];
}
