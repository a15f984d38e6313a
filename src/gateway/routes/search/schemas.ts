import { z } from 'zod';
import { keywordsEventSchema } from '../../../events/keywords-event.ts';
import type { ReadingNode } from '../../../query/reading.ts';
import { nextSchema } from '../paging.ts';

const { fields, keywords } = keywordsEventSchema.shape;
const time = z.string().describe('ISO 8601.');
const partial = z.string().optional().describe('What the answer may lack, as a sentence.');
const marks = z.array(z.tuple([z.int(), z.int()]));

const nodeSchema: z.ZodType<ReadingNode> = z.union([
  z.object({ kind: z.enum(['and', 'or']), operands: z.array(z.any()).describe('Nodes like this one.') }),
  z.object({ kind: z.literal('not'), operand: z.any().describe('A node like this one.') }),
  z.object({
    kind: z.enum(['word', 'phrase', 'prefix']),
    text: z.string(),
    terms: z.array(z.string()).describe("The analyzer's terms for it."),
    field: z.literal('title').optional(),
  }),
  z.object({ kind: z.enum(['group', 'author']), text: z.string() }),
]);

export const readingSchema = z.object({
  text: z.string().describe('The query, with every operator and parenthesis written out.'),
  tree: nodeSchema,
  notes: z.array(z.string()),
});

const hitSchema = z.object({
  id: z.string(),
  score: z.number().describe('BM25.'),
  title: z.string().optional().describe('The start of the title, if that is very long.'),
  titleMarks: marks,
  group: z.string().optional(),
  timestamp: time,
  fields,
  keywords,
  snippet: z.string().describe('Plain text, on one line.'),
  marks: marks.describe('The start and the end of each match in the snippet, in UTF-16 code units.'),
  matched: z.array(z.string()).describe('The words that matched, as the document writes them.'),
});

export const searchSchema = z.object({
  total: z.int(),
  query: readingSchema.nullable().describe('How the query was read.'),
  documents: z.array(hitSchema),
  next: nextSchema,
  searched: z
    .object({ documents: z.int(), from: time.nullable(), to: time.nullable() })
    .describe('The window: its size, and its earliest and latest time.'),
  partial,
});

const linkedSchema = z.object({ id: z.string(), title: z.string().optional(), fields });

const periodKeywordSchema = z.object({
  term: z.string(),
  score: z.number().describe('The sum of its scores.'),
  documents: z.int().describe('Those that have it as a keyword. Copies count once.'),
  example: linkedSchema.describe('The one in which it scores highest.'),
});

export const keywordListSchema = z.object({
  documents: z.int().describe('In the period and the group.'),
  total: z.int(),
  keywords: z.array(periodKeywordSchema).describe('The highest score first.'),
  next: nextSchema,
  partial,
});

export const digestSchema = z.object({
  from: z.string().optional(),
  to: z.string().optional(),
  group: z.string().optional(),
  timeZone: z.string(),
  documents: z.int(),
  keywords: z.array(periodKeywordSchema),
  storylines: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        keywords: z.array(z.string()),
        size: z.int(),
        example: linkedSchema,
      }),
    )
    .describe('The largest first. Each has more than one document.'),
  trends: z
    .array(
      z.object({
        id: z.string(),
        start: time,
        terms: z.array(z.string()),
        count: z.int().describe('The stories that have the leading term, of `stories`.'),
        stories: z.int(),
        example: linkedSchema.optional(),
      }),
    )
    .describe('Those with the strongest evidence, the latest first.'),
  partial,
});

export type SearchAnswer = z.infer<typeof searchSchema>;
export type SearchHit = z.infer<typeof hitSchema>;
export type KeywordList = z.infer<typeof keywordListSchema>;
export type Digest = z.infer<typeof digestSchema>;
export type LinkedDocument = z.infer<typeof linkedSchema>;
