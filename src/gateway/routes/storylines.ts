import { z } from 'zod';
import { excerpt } from '../../input/records/limits.ts';
import type { TimeZone } from '../../time/time-zone.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { NotFoundError } from '../read-model/not-found.ts';
import type { ArchivedDocument, ArchivedStoryline, StorylineArchive } from '../read-model/storyline-archive.ts';
import { afterSchema, pageOf } from './paging.ts';
import { limitSchema } from './schemas.ts';
import { selectionShape, selector } from './selection.ts';
import {
  type StorylineDetail,
  type StorylinePage,
  storylineListSchema,
  storylinePageSchema,
} from './storyline-schemas.ts';

const LISTED_DOCUMENTS = 5;
const [MINUTE_MS, HOUR_MS, DAY_MS] = [60_000, 3_600_000, 86_400_000];
/** A history's step, and the span of time below which it is used. Many sources give only a day, so hours end there. */
const STEPS = [
  [MINUTE_MS, HOUR_MS],
  [10 * MINUTE_MS, 6 * HOUR_MS],
  [HOUR_MS, 23 * HOUR_MS],
  [DAY_MS, 100 * DAY_MS],
  [7 * DAY_MS, 700 * DAY_MS],
];
const LONGEST_STEP_MS = 30 * DAY_MS;

const selection = { ...selectionShape, after: afterSchema };

const iso = (time: number): string => new Date(time).toISOString();

function historyOf(times: Float64Array, zone: TimeZone): StorylineDetail['history'] {
  const span = times[times.length - 1] - times[0];
  const step = STEPS.find(([, below]) => span < below)?.[0] ?? LONGEST_STEP_MS;
  const counts = new Map<number, number>();
  for (const time of times) {
    const start = zone.startOf(time, step);
    counts.set(start, (counts.get(start) ?? 0) + 1);
  }
  let size = 0;
  return Array.from(counts, ([start, count]) => {
    size += count;
    return { start: iso(start), end: iso(zone.after(start, step)), count, size };
  });
}

/** The selected documents of each story, under the first of them. Its original need not be among them. */
function foldCopies(
  all: readonly ArchivedDocument[],
  selected: readonly ArchivedDocument[],
): Map<ArchivedDocument, ArchivedDocument[]> {
  const originals = new Map<string, string>();
  for (const { id, copyOf } of all) originals.set(id, copyOf === undefined ? id : (originals.get(copyOf) ?? copyOf));
  const stories = new Map<string | undefined, ArchivedDocument[]>();
  for (const document of selected) {
    const story = stories.get(originals.get(document.id)) ?? [];
    if (story.push(document) === 1) stories.set(originals.get(document.id), story);
  }
  return new Map(Array.from(stories.values(), ([first, ...copies]) => [first, copies]));
}

function sourcesOf(documents: readonly ArchivedDocument[]): StorylinePage['sources'] {
  const counts = new Map<string, number>();
  for (const { group } of documents) if (group !== undefined) counts.set(group, (counts.get(group) ?? 0) + 1);
  return Array.from(counts, ([group, documents]) => ({ group, documents })).sort((a, b) => b.documents - a.documents);
}

function byTime({ time, offset }: ArchivedDocument): [number, string] {
  return [time, String(offset).padStart(16, '0')];
}

function shown({ id, title, group, time, fields, copy }: ArchivedDocument): StorylineDetail['documents'][number] {
  return { id, title, group, timestamp: iso(time), fields, copy };
}

export function storylineRoutes(archive: StorylineArchive, zone: TimeZone): Route[] {
  /** `selected` is not empty. */
  function describe(storyline: ArchivedStoryline, selected: ArchivedDocument[]): Omit<StorylineDetail, 'documents'> {
    const { title, keywords } = archive.headingOf(storyline);
    const times = Float64Array.from(selected, ({ time }) => time).sort();
    return {
      id: storyline.id,
      title,
      keywords: [...keywords],
      size: selected.length,
      stories: selected.filter(({ copy }) => !copy).length,
      start: iso(times[0]),
      end: iso(times[times.length - 1]),
      history: historyOf(times, zone),
    };
  }

  return [
    defineRoute({
      method: 'GET',
      path: '/api/storylines',
      summary: 'The largest storylines of a period, in all or for one group',
      right: 'read',
      query: z.strictObject({
        ...selection,
        document: z.string().optional().describe('Only the storyline of the document with this id.'),
        limit: limitSchema(20, 200),
      }),
      response: storylineListSchema,
      async handle({ document, limit, after, ...wanted }) {
        const isSelected = selector(wanted, zone);
        const [only] = document === undefined ? [] : await archive.ofDocuments([document]);
        const sized: { storyline: ArchivedStoryline; size: number }[] = [];
        for (const storyline of (await archive.all()).values()) {
          if (document !== undefined && storyline.id !== only?.id) continue;
          const size = storyline.documents.reduce((sum, each) => sum + Number(isSelected(each)), 0);
          if (size > 0) sized.push({ storyline, size });
        }
        const { items, next } = pageOf(sized, ({ storyline, size }) => [-size, storyline.id], limit, after);
        const storylines = items.map(({ storyline }) => {
          const selected = storyline.documents.filter(isSelected);
          return {
            ...describe(storyline, selected),
            documents: pageOf(selected, byTime, LISTED_DOCUMENTS).items.map(shown),
          };
        });
        return { total: sized.length, storylines, next };
      },
    }),
    defineRoute({
      method: 'GET',
      path: '/api/storylines/{id}',
      summary: 'A storyline with its documents and its size over time',
      right: 'read',
      query: z.strictObject({
        id: z.string().min(1),
        ...selection,
        fold: z.stringbool().default(false).describe('List one document for each story.'),
        copiesOf: z.string().optional().describe('List the copies that are folded under the document with this id.'),
        limit: limitSchema(100, 1000),
      }),
      response: storylinePageSchema,
      async handle({ id, fold, copiesOf, limit, after, ...wanted }) {
        const isSelected = selector(wanted, zone);
        const storyline = (await archive.all()).get(id);
        if (!storyline) throw new NotFoundError(`No kept storyline has the id ${excerpt(id)}.`, 'id');
        const selected = storyline.documents.filter(isSelected);
        if (selected.length === 0) {
          throw new NotFoundError(`The storyline ${excerpt(id)} has no document in that period and group.`, 'id');
        }
        const stories = foldCopies(storyline.documents, selected);
        const leads = [...stories.keys()];
        const lead = leads.find((each) => each.id === copiesOf);
        const listed = copiesOf === undefined ? (fold ? leads : selected) : ((lead && stories.get(lead)) ?? []);
        const { items, next } = pageOf(listed, byTime, limit, after);
        const documents = items.map((each) => ({
          ...shown(each),
          copies: fold ? stories.get(each)?.length : undefined,
        }));
        return {
          ...describe(storyline, selected),
          sources: sourcesOf(selected),
          total: listed.length,
          documents,
          next,
        };
      },
    }),
  ];
}
