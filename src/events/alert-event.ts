import { z } from 'zod';
import { linkOf } from '../output/link.ts';
import { plain } from '../output/terminal-text.ts';
import { type EventKind, fieldsSchema, redactedSchema, shownName, shownTime } from './event-kind.ts';
import { trendEventSchema, trendKind } from './trend-event.ts';

export const alertEventSchema = z
  .object({
    v: z.literal(1),
    id: z.string().describe('No other alert has it. It is also the `webhook-id` of each try to deliver it.'),
    rule: z.string(),
    webhook: z.string().optional().describe('The name of the destination that it is sent to.'),
    timestamp: z.string().describe("In ISO 8601: the document's time, or the end of the trend's span."),
    document: z
      .object({
        id: z.string(),
        change: z.enum(['new', 'edit']),
        title: z.string().optional().describe('The start of the title, if that is very long.'),
        group: z.string().optional(),
        snippet: z.string().describe('Plain text around the words that matched.'),
        matched: z.array(z.string()).describe('Those words, as they were written.'),
        fields: fieldsSchema,
      })
      .optional()
      .describe('For a rule on documents.'),
    storyline: z.object({ id: z.string() }).optional().describe('For a rule that tells of a storyline once.'),
    trend: trendEventSchema.optional().describe('For a rule on trends.'),
    redacted: redactedSchema,
  })
  .meta({ title: 'AlertEvent' });

export type AlertEvent = z.infer<typeof alertEventSchema>;

const SNIPPET_LENGTH = 300;

export const alertKind: EventKind<AlertEvent> = {
  schema: alertEventSchema,
  subject(json) {
    const { document, trend, redacted }: AlertEvent = JSON.parse(json);
    if (document && redacted) return { text: '', groups: [] };
    // The record says that its terms are left out, so the document's text decides.
    return document
      ? { id: document.id, terms: [], groups: [document.group] }
      : trendKind.subject(JSON.stringify(trend));
  },
  redact(event, isDeleted, sources) {
    const { document, trend } = event;
    if (trend) {
      const left = trendKind.redact(trend, isDeleted, sources);
      return left === trend ? event : left && { ...event, trend: left };
    }
    if (!document || !isDeleted(document.id)) return event;
    return { ...event, document: { id: document.id, change: document.change, snippet: '', matched: [] } };
  },
  lines({ rule, timestamp, document, trend, redacted }) {
    const head = `${shownTime(timestamp)}  ${plain(rule)}`.trimEnd();
    if (!document) return [head, ...(trend ? trendKind.lines(trend) : [])];
    const details = redacted ? ['deleted since'] : [plain(document.snippet, SNIPPET_LENGTH), linkOf(document.fields)];
    return [`${head}  ${shownName(document)}`, ...details.flatMap((line) => line || [])];
  },
};
