import { z } from 'zod';
import { plain } from '../output/terminal-text.ts';
import { type EventKind, fieldsSchema, redactedSchema, shownName, shownTime } from './event-kind.ts';

export const storylineEventSchema = z
  .object({
    v: z.literal(1),
    id: z.string().describe("The document's id."),
    change: z.enum(['new', 'edit']),
    timestamp: z.string().describe("The document's time in ISO 8601, or else the time its record was written."),
    title: z.string().optional().describe("The start of the document's title or, if it has none, of its text."),
    group: z.string().optional(),
    fields: fieldsSchema,
    copy: z.boolean().describe('Whether it is a copy of an earlier document of the storyline.'),
    copyOf: z.string().optional().describe('The id of that document.'),
    storyline: z.object({
      id: z.string().describe('It never changes.'),
      size: z.int().describe('Its documents so far, with this one.'),
      title: z.string().describe('The title of its most typical document.'),
      keywords: z.array(z.string()),
    }),
    terms: z.array(z.string()).describe("All of the document's terms."),
    redacted: redactedSchema,
  })
  .meta({ title: 'StorylineEvent' });

export type StorylineEvent = z.infer<typeof storylineEventSchema>;

export const storylineKind: EventKind<StorylineEvent> = {
  schema: storylineEventSchema,
  subject(json) {
    const { id, terms, group }: StorylineEvent = JSON.parse(json);
    return { id, terms, groups: [group] };
  },
  redact(event, isDeleted, sources) {
    const { v, id, change, timestamp, copy, title = '' } = event;
    const storyline = { ...event.storyline, title: '', keywords: [] };
    if (isDeleted(id)) return { v, id, change, timestamp, copy, storyline, terms: [] };
    return sources.some(isDeleted) ? { ...event, storyline: { ...storyline, title } } : event;
  },
  lines(event) {
    const { id, size, title, keywords } = event.storyline;
    const remark = size === 1 ? 'starts' : `is document ${size} of`;
    return [
      `${shownTime(event.timestamp)}  ${shownName(event)}`,
      `${remark} storyline ${id}: ${plain(title)}  (${keywords.map(plain).join(', ')})`,
    ];
  },
};
