import { z } from 'zod';
import { csvFile, csvLines } from '../../output/spreadsheet.ts';
import { startOf } from '../../output/text-start.ts';
import { Turns } from '../../query/turns.ts';
import type { TrendArchive } from '../../stages/trends/archive.ts';
import { readCounts } from '../../storage/counts.ts';
import type { Store } from '../../storage/store.ts';
import { parsePeriod } from '../../time/period.ts';
import type { TimeZone } from '../../time/time-zone.ts';
import { COMPARE_METHODS, type CompareOptions, compareInSteps, type TermComparison } from '../../trends/compare.ts';
import { forEachInSteps, type Steps } from '../../trends/steps.ts';
import type { CorpusTotals, Weighting } from '../../weighting/weighting.ts';
import { HttpError } from '../http/http-error.ts';
import { defineRoute, type Route } from '../http/route.ts';
import type { Explorer } from '../read-model/explorer.ts';
import { comparableSchema, comparisonSchema, limitSchema } from './schemas.ts';
import { withIsoTimes } from './trends.ts';

/** Every row has both names, and a document's is its title. */
const CSV_NAME_LENGTH = 100;
/** Other requests get their turn after so many. */
const [CSV_ROWS_AT_ONCE, TERMS_AT_ONCE] = [500, 2000];
const KINDS = ['documents', 'groups', 'periods'] as const;
const COLUMNS = ['term', 'score', 'countA', 'totalA', 'countB', 'totalB', 'g2', 'delta', 'weightA', 'weightB'] as const;

interface Side {
  readonly name: string;
  readonly documents: number;
  readonly counts: ReadonlyMap<string, number>;
  readonly partial?: string;
}

function* toCsv(rows: readonly TermComparison[], a: string, b: string): Steps<string> {
  const columns = COLUMNS.filter((column) => rows.length === 0 || column in rows[0]);
  const names = [a, b].map((name) => startOf(name, CSV_NAME_LENGTH));
  let csv = csvFile([[...columns, 'nameA', 'nameB']]);
  for (let from = 0; from < rows.length; from += CSV_ROWS_AT_ONCE) {
    yield;
    const part = rows.slice(from, from + CSV_ROWS_AT_ONCE);
    csv += csvLines(part.map((row) => [...columns.map((column) => row[column]), ...names]));
  }
  return csv;
}

/** The df of every term of two sides. */
async function corpusOf(
  store: Store,
  sides: readonly Side['counts'][],
  turns: Turns,
): Promise<CompareOptions['corpus']> {
  const dfOf = new Map<string, number>();
  let terms: string[] = [];
  const read = async (): Promise<CorpusTotals> => {
    const { df, totals } = await readCounts(store, terms);
    for (const [i, term] of terms.entries()) dfOf.set(term, df[i]);
    terms = [];
    if (turns.isOver) await turns.next();
    return totals;
  };
  for (const counts of sides) {
    for (const term of counts.keys()) if (!dfOf.has(term) && terms.push(term) === TERMS_AT_ONCE) await read();
  }
  // N is read last, so that no df is above it.
  return { totals: await read(), df: (term) => dfOf.get(term) ?? 0 };
}

export function compareRoutes(
  store: Store,
  weighting: Weighting,
  archive: TrendArchive,
  explorer: Explorer,
  zone: TimeZone,
): Route[] {
  async function sideOf(kind: (typeof KINDS)[number], name: string, field: string): Promise<Side> {
    if (kind === 'documents') {
      const { document, counts } = await explorer.find(name, field);
      return { name: document.title ?? name, documents: 1, counts };
    }
    const period = kind === 'periods' ? parsePeriod(name, zone) : undefined;
    if (kind === 'periods' && !period) {
      const message = `"${field}" must be a day such as 2026-05-01, or START/END in ISO 8601 with the start first.`;
      throw new HttpError(400, 'INVALID_REQUEST', message, { field });
    }
    const found = await (period ? archive.period(...period) : archive.group(name));
    const { stories, counts, partial } = found;
    if (stories > 0) return { name, documents: stories, counts, partial };
    const message = `The trends stage holds no documents for the ${period ? 'period' : 'group'} ${JSON.stringify(name)}.`;
    throw new HttpError(404, 'NOT_FOUND', partial ? `${message} ${partial}` : message, { field });
  }

  return [
    defineRoute({
      method: 'GET',
      path: '/api/compare',
      summary: 'The terms that set two documents, groups or periods apart',
      right: 'read',
      query: z.strictObject({
        by: z.enum(KINDS).default('documents'),
        a: z.string().min(1).describe('An id, a group, a day, or START/END in ISO 8601.'),
        b: z.string().min(1),
        method: z.enum(COMPARE_METHODS).default('log-odds'),
        limit: limitSchema(100, 100_000).describe('The most terms from each end. CSV has every term.'),
        numbers: z.stringbool().default(true).describe('With false, terms that hold no letter are not listed.'),
        format: z.enum(['json', 'csv']).default('json'),
        withCsv: z.stringbool().default(false).describe('Puts the CSV file into the JSON, so that the two agree.'),
      }),
      response: comparisonSchema,
      mediaTypes: ['application/json', 'text/csv'],
      async handle({ by, method, limit, numbers, format, withCsv, ...names }, _, reply) {
        const { counts: countsA, ...a } = await sideOf(by, names.a, 'a');
        const { counts: countsB, ...b } = await sideOf(by, names.b, 'b');
        const turns = new Turns();
        const corpus = await corpusOf(store, [countsA, countsB], turns);
        const all = await turns.run(compareInSteps(countsA, countsB, { method, weighting, corpus }));
        const rows = numbers ? all : [];
        if (!numbers) await turns.run(forEachInSteps(all, (row) => /\p{L}/u.test(row.term) && rows.push(row)));
        const csv = format === 'csv' || withCsv ? await turns.run(toCsv(rows, a.name, b.name)) : undefined;
        if (format === 'csv') {
          reply.header(
            'content-disposition',
            `attachment; filename="${a.partial || b.partial ? 'partial-' : ''}comparison.csv"`,
          );
          return reply.type('text/csv; charset=utf-8').send(csv);
        }
        const ends = rows.length > 2 * limit ? [...rows.slice(0, limit), ...rows.slice(-limit)] : rows;
        return {
          a,
          b,
          method,
          termCount: rows.length,
          terms: ends,
          csv,
        };
      },
    }),
    defineRoute({
      method: 'GET',
      path: '/api/compare/choices',
      summary: 'The groups and the trend windows that can be compared',
      right: 'read',
      query: z.strictObject({}),
      response: comparableSchema,
      handle: async () => ({ groups: await archive.groups(), windows: (await archive.windows()).map(withIsoTimes) }),
    }),
  ];
}
