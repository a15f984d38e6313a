// The shapes of the HTTP API. Requests are checked against them, and the OpenAPI description and the page use them.
import { z } from 'zod';
import { keywordsEventSchema } from '../../events/index.ts';
import { trendEventSchema } from '../../events/trend-event.ts';
import { COMPARE_METHODS } from '../../trends/compare.ts';
import { nextSchema } from './paging.ts';
import { accountSchema } from './upload-schemas.ts';

const { fields, keywords, vector } = keywordsEventSchema.shape;
const time = z.string().describe('ISO 8601.');

export function limitSchema(fallback: number, most: number): z.ZodType<number> {
  const range = `must be a whole number from 1 to ${most}`;
  return z.coerce.number(range).int(range).min(1, range).max(most, range).default(fallback);
}

export const errorSchema = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    field: z.string().optional().describe('The parameter or field that is at fault.'),
    line: z.int().optional().describe('The first line of the body that is at fault.'),
    account: accountSchema.optional().describe('With `partial`, for a body in which nothing can be read.'),
  }),
});

/** For the OpenAPI description. The decoder that topics and files go through reads these too, and takes more forms. */
export const newDocumentSchema = z
  .object({
    id: z.union([z.string(), z.int()]),
    text: z.string(),
    title: z.string(),
    group: z.string(),
    author: z.string(),
    url: z.string(),
    timestamp: z.union([z.string(), z.number()]),
    deleted: z.boolean(),
  })
  .partial()
  .describe('It needs `text` or `title`, or else `id` and `deleted`.');

const headSchema = z.object({
  id: z.string(),
  title: z.string().optional().describe('The start of the title, if that is very long.'),
  group: z.string().optional(),
  fields,
  timestamp: time,
  excerpt: z.string().optional().describe('The start of the text, for a document with no title.'),
});

const summarySchema = headSchema.extend({ keywords });

export const documentListSchema = z.object({
  documents: z.array(summarySchema).describe('The last to arrive first.'),
  windowSize: z.int().describe('How many recent documents were searched.'),
});

export const analysisSchema = z.object({
  corpusSize: z.int(),
  keywords: z.array(
    keywords.element.extend({
      count: z.int().optional().describe('From /api/analyze: how often the keyword occurs.'),
      factors: z.record(z.string(), z.number()).optional().describe('From /api/analyze: their product is the score.'),
      words: z
        .array(z.object({ term: z.string(), count: z.int(), df: z.int(), weight: z.number() }))
        .describe("The analyzer's terms in the keyword, with the current statistics."),
    }),
  ),
  marked: z
    .object({
      text: z.string().describe('The title and the text as the analyzer reads them, without markup.'),
      marks: z
        .array(z.tuple([z.int(), z.int(), z.int()]))
        .describe("A start and an end in UTF-16 units, and a keyword's index."),
      truncated: z.boolean(),
    })
    .nullable(),
  vector,
  weighting: z
    .object({
      formulas: z
        .object({ tf: z.string(), idf: z.string(), logBase: z.string(), norm: z.string() })
        .describe('The settings.'),
      tf: z.array(z.number()).describe("For each of the vector's terms."),
      idf: z.array(z.number()),
      norm: z.number(),
      length: z.int(),
      highestCount: z.int(),
      meanLength: z.number(),
    })
    .describe('A weight is tf × idf / norm.'),
  duplicateOf: z.string().nullable(),
  neighbors: z.array(
    headSchema.extend({
      score: z.number(),
      shared: z.array(z.object({ term: z.string(), contribution: z.number() })),
      sharedCount: z
        .int()
        .describe('All shared terms, of which `shared` has the largest. Together they make the score.'),
    }),
  ),
});

export const documentSchema = headSchema.extend({
  text: z.string().nullable().describe('Null once the documents topic has dropped the record.'),
  truncated: z.boolean().describe('Whether `text` is only the start.'),
  ...analysisSchema.shape,
});

const historySchema = z
  .array(z.object({ start: time, end: time, stories: z.int(), count: z.int() }))
  .describe('For each trend window with documents: its stories, and those that hold the term.');

export const termSchema = z.object({
  term: z.string(),
  df: z.int().nullable().describe('Null for a phrase, whose words are counted apart.'),
  corpusSize: z.int(),
  terms: z.array(z.object({ term: z.string(), df: z.int(), idf: z.number() })).describe('What the analyzer reads.'),
  history: historySchema.describe("A phrase has its rarest word's."),
  documents: z.array(summarySchema),
});

const trendStorylineSchema = z
  .object({ id: z.string(), title: z.string(), size: z.int() })
  .optional()
  .describe('The storyline of most of its documents, as it is now. Absent while the storylines stage has none.');

export const trendListSchema = z.object({
  total: z.int(),
  trends: z
    .array(
      trendEventSchema.extend({
        historyTerm: z.string().describe('The rarest word of the leading term.'),
        history: historySchema,
        storyline: trendStorylineSchema,
      }),
    )
    .describe('The latest trend window first.'),
  next: nextSchema,
  partial: z.string().optional().describe('What the list lacks, as a sentence.'),
  notice: z.string().optional().describe('Why there can be no trend yet.'),
  late: z.int().describe('Documents so far that came after their trend window had closed, and so made no event.'),
  future: z.int().describe('Documents so far that were dated more than a day ahead, and were counted as undated.'),
});

export const comparableSchema = z.object({
  groups: z.array(z.object({ name: z.string(), stories: z.int() })),
  windows: z.array(z.object({ start: time, end: time, stories: z.int() })),
});

const sideSchema = z.object({
  name: z.string(),
  documents: z.int(),
  partial: z.string().optional().describe('What is missing from its counts. Absent if nothing is.'),
});

export const comparisonSchema = z.object({
  a: sideSchema,
  b: sideSchema,
  method: z.enum(COMPARE_METHODS),
  csv: z.string().optional().describe('With `withCsv`: every term, from the same counts.'),
  termCount: z.int().describe('How many terms there are before `limit` applies.'),
  terms: z
    .array(
      z.object({
        term: z.string(),
        score: z.number().describe('Positive means typical of A.'),
        countA: z.int(),
        totalA: z.int(),
        countB: z.int(),
        totalB: z.int(),
        g2: z.number().optional(),
        delta: z.number().optional(),
        weightA: z.number().optional(),
        weightB: z.number().optional(),
      }),
    )
    .describe('Highest score first.'),
});

const needSchema = z.enum(['nothing', 'token', 'closed']);

export const accessSchema = z.object({ read: needSchema, write: needSchema });

export type AccessNeeds = z.infer<typeof accessSchema>;
export type ApiError = z.infer<typeof errorSchema>;
export type DocumentHead = z.infer<typeof headSchema>;
export type DocumentSummary = z.infer<typeof summarySchema>;
export type DocumentList = z.infer<typeof documentListSchema>;
export type TextAnalysis = z.infer<typeof analysisSchema>;
export type DocumentDetail = z.infer<typeof documentSchema>;
export type TermHistory = z.infer<typeof historySchema>;
export type TermDetail = z.infer<typeof termSchema>;
export type TrendList = z.infer<typeof trendListSchema>;
export type Comparable = z.infer<typeof comparableSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
