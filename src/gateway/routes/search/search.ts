import { z } from 'zod';
import type { TimeZone } from '../../../time/time-zone.ts';
import { HttpError } from '../../http/http-error.ts';
import { checkMatch, defineRoute, type Route } from '../../http/route.ts';
import { type Coverage, type Search, type SearchCursor, SORTS } from '../../read-model/search/search.ts';
import { limitSchema } from '../schemas.ts';
import { periodOf, type Selection, selectionShape, selector } from '../selection.ts';
import { readingSchema, searchSchema } from './schemas.ts';

const cursorSchema = z
  .string()
  .refine(
    (text) => /^\d+_[-+.e\d]+_\d+$/.test(text) && Number.isFinite(Number(text.split('_')[1])),
    'must be the `next` of an earlier answer',
  )
  .optional();

const iso = (time: number): string | null => (Number.isFinite(time) ? new Date(time).toISOString() : null);

/** A sentence, if the period may reach back past the window. */
export function beyondWindow(
  { documents, from, isWhole }: Coverage,
  selection: Selection,
  zone: TimeZone,
): string | undefined {
  if (isWhole || documents === 0 || periodOf(selection, zone)[0] > from) return undefined;
  return `This covers only the latest ${documents.toLocaleString('en')} documents, from ${zone.dateOf(from)} on.`;
}

export function searchRoutes(search: Search, zone: TimeZone): Route[] {
  const compile = (text: string | undefined) => checkMatch((query) => search.window.language.compile(query), text, 'q');
  return [
    defineRoute({
      method: 'GET',
      path: '/api/search',
      summary: 'The recent documents that match a query, with snippets',
      right: 'read',
      query: z.strictObject({
        q: z.string().optional().describe('A query. Without one, every document matches.'),
        sort: z.enum(SORTS).default('relevance').describe('By BM25, by date, or the last to arrive first.'),
        ...selectionShape,
        limit: limitSchema(10, 500),
        after: cursorSchema,
      }),
      response: searchSchema,
      async handle({ q, sort, limit, after, ...selection }) {
        const query = compile(q);
        const { total, hits, next, searched } = await search.page({
          query,
          sort,
          limit,
          after: after?.split('_').map(Number) as SearchCursor | undefined,
          isSelected: Object.keys(selection).length > 0 ? selector(selection, zone) : undefined,
        });
        const highlights = await search.highlights(
          hits.map(({ document }) => document),
          query,
        );
        const documents = hits.map(({ document: { id, title, group, time, fields, keywords }, score }, i) => ({
          id,
          score,
          title,
          group,
          timestamp: new Date(time).toISOString(),
          fields: fields && JSON.parse(fields),
          keywords: JSON.parse(keywords),
          ...highlights[i],
          titleMarks: highlights[i].titleMarks.filter(([, end]) => end <= (title?.length ?? 0)),
        }));
        return {
          total,
          query: query?.reading ?? null,
          documents,
          next: next?.join('_') ?? null,
          searched: { documents: searched.documents, from: iso(searched.from), to: iso(searched.to) },
          partial: beyondWindow(searched, selection, zone),
        };
      },
    }),
    defineRoute({
      method: 'GET',
      path: '/api/query',
      summary: 'How a query is read',
      right: 'read',
      query: z.strictObject({ q: z.string() }),
      response: readingSchema,
      async handle({ q }) {
        const query = compile(q);
        if (!query) throw new HttpError(400, 'INVALID_QUERY', 'The query is empty.', { field: 'q' });
        return query.reading;
      },
    }),
  ];
}
