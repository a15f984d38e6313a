import { z } from 'zod';
import { nextSchema } from './paging.ts';

const storylineSchema = z.object({
  id: z.string(),
  title: z.string(),
  keywords: z.array(z.string()),
  size: z.int().describe('Its documents in the period and group that were asked for. All figures are of these.'),
  stories: z.int().describe('How many of them are no copies.'),
  start: z.string().describe('The time of the earliest, in ISO 8601.'),
  end: z.string().describe('The time of the latest.'),
  history: z
    .array(z.object({ start: z.string(), end: z.string(), count: z.int(), size: z.int() }))
    .describe('For each step of time that has documents: how many, and the size at its end.'),
  documents: z
    .array(
      z.object({
        id: z.string(),
        title: z.string().optional().describe("The start of the document's title or, if it has none, of its text."),
        group: z.string().optional(),
        timestamp: z.string(),
        fields: z.record(z.string(), z.unknown()).optional(),
        copy: z.boolean(),
        copies: z.int().optional().describe('With `fold`: how many documents are folded under it.'),
      }),
    )
    .describe('The earliest first. A list of storylines shows the first five.'),
});

export type StorylineDetail = z.infer<typeof storylineSchema>;

export const storylinePageSchema = storylineSchema.extend({
  sources: z.array(z.object({ group: z.string(), documents: z.int() })).describe('The largest first.'),
  total: z.int().describe('The documents on all pages.'),
  next: nextSchema,
});

export const storylineListSchema = z.object({
  total: z.int(),
  storylines: z.array(storylineSchema).describe('The largest first.'),
  next: nextSchema,
});

export type StorylinePage = z.infer<typeof storylinePageSchema>;
export type StorylineList = z.infer<typeof storylineListSchema>;
