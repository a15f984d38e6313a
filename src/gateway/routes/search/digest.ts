import { hash } from 'node:crypto';
import { z } from 'zod';
import type { TimeZone } from '../../../time/time-zone.ts';
import { defineRoute, type Route } from '../../http/route.ts';
import type { RecentWindow } from '../../read-model/recent-window.ts';
import { keywordsOf } from '../../read-model/search/period-keywords.ts';
import type { StorylineArchive } from '../../read-model/storyline-archive.ts';
import type { TrendLog } from '../../read-model/trend-log.ts';
import { afterSchema, pageOf } from '../paging.ts';
import { limitSchema } from '../schemas.ts';
import { periodOf, type Selection, selectionShape, selector } from '../selection.ts';
import { digestMarkdown } from './digest-markdown.ts';
import { type Digest, digestSchema, type KeywordList, keywordListSchema } from './schemas.ts';
import { beyondWindow } from './search.ts';

const MARKDOWN = 'text/markdown; charset=utf-8';
const MEDIA_TYPES = ['application/json', 'text/markdown'];
const formatSchema = z.enum(['json', 'markdown']).default('json');
/** A cursor holds a whole number. */
const SCORE_UNITS = 1e6;

export interface DigestSources {
  readonly window: RecentWindow;
  readonly storylines: StorylineArchive;
  readonly trends: TrendLog;
  readonly zone: TimeZone;
}

export function digestRoutes({ window, storylines, trends, zone }: DigestSources): Route[] {
  async function keywordList(selection: Selection, limit: number, after?: string): Promise<KeywordList> {
    const { documents, keywords, searched } = await keywordsOf(window, selector(selection, zone));
    const rank = ({ score }: (typeof keywords)[number]): number => -Math.round(score * SCORE_UNITS);
    // Only those near the page need a name for the cursor.
    const least = after === undefined ? Number.NEGATIVE_INFINITY : Number.parseInt(after, 10);
    const ranks = new Float64Array(keywords.length).map((_, i) => rank(keywords[i]));
    const most = ranks.filter((each) => each > least).sort()[limit] ?? Number.POSITIVE_INFINITY;
    const near = keywords.filter((_, i) => ranks[i] >= least && ranks[i] <= most);
    const { items, next } = pageOf(near, (each) => [rank(each), hash('sha1', each.key).slice(0, 12)], limit, after);
    return {
      documents,
      total: keywords.length,
      keywords: items.map(({ term, score, stories, example: { id, title, fields } }) => ({
        term,
        score: Number(score.toPrecision(7)),
        documents: stories,
        example: { id, title, fields: fields && JSON.parse(fields) },
      })),
      next,
      partial: beyondWindow(searched, selection, zone),
    };
  }

  async function largestStorylines(selection: Selection, limit: number): Promise<Digest['storylines']> {
    const isSelected = selector(selection, zone);
    const sized = Array.from((await storylines.all()).values(), (storyline) => ({
      storyline,
      documents: storyline.documents.filter(isSelected),
    })).filter(({ documents }) => documents.length > 1);
    return pageOf(sized, ({ storyline, documents }) => [-documents.length, storyline.id], limit).items.map(
      ({ storyline, documents }) => {
        const heading = storylines.headingOf(storyline);
        const { id, title, fields } = documents.find((each) => each.title === heading.title) ?? documents[0];
        const { length: size } = documents;
        return {
          id: storyline.id,
          title: heading.title,
          keywords: [...heading.keywords],
          size,
          example: { id, title, fields },
        };
      },
    );
  }

  async function strongestTrends(selection: Selection, limit: number): Promise<Digest['trends']> {
    const [found, index] = await Promise.all([
      trends.during(periodOf(selection, zone), selection.group),
      window.loaded(),
    ]);
    return found
      .sort((a, b) => b.event.terms[0].g2 - a.event.terms[0].g2)
      .slice(0, limit)
      .sort((a, b) => b.period[0] - a.period[0])
      .map(({ event: { id, window: found, span, terms, documents } }) => {
        const example = documents.find(({ group }) => group === selection.group) ?? documents.at(0);
        const fields = example && index.get(example.id)?.fields;
        return {
          id,
          start: found.start,
          terms: terms.map(({ term }) => term),
          count: terms[0].count,
          stories: span.stories,
          example: example && {
            id: example.id,
            title: example.title ?? example.excerpt,
            fields: fields && JSON.parse(fields),
          },
        };
      });
  }

  return [
    defineRoute({
      method: 'GET',
      path: '/api/keywords',
      summary: 'The top keywords of a period, in all or for one group',
      right: 'read',
      query: z.strictObject({
        ...selectionShape,
        limit: limitSchema(20, 1000),
        after: afterSchema,
        format: formatSchema,
      }),
      response: keywordListSchema,
      mediaTypes: MEDIA_TYPES,
      async handle({ limit, after, format, ...selection }, _, reply) {
        const list = await keywordList(selection, limit, after);
        if (format === 'json') return list;
        return reply.type(MARKDOWN).send(digestMarkdown({ ...selection, timeZone: zone.name, ...list }));
      },
    }),
    defineRoute({
      method: 'GET',
      path: '/api/digest',
      summary: 'The top storylines, trends and keywords of a period, in all or for one group',
      right: 'read',
      query: z.strictObject({ ...selectionShape, limit: limitSchema(10, 200), format: formatSchema }),
      response: digestSchema,
      mediaTypes: MEDIA_TYPES,
      async handle({ limit, format, ...selection }, _, reply) {
        const { documents, keywords, partial } = await keywordList(selection, limit);
        const digest: Digest = {
          ...selection,
          timeZone: zone.name,
          documents,
          keywords,
          storylines: await largestStorylines(selection, limit),
          trends: await strongestTrends(selection, limit),
          partial,
        };
        return format === 'json' ? digest : reply.type(MARKDOWN).send(digestMarkdown(digest));
      },
    }),
  ];
}
