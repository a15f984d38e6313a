import { z } from 'zod';
import { plain } from '../output/terminal-text.ts';
import { type EventKind, fieldsSchema, redactedSchema, shownName, shownTime } from './event-kind.ts';

export const keywordsEventSchema = z
  .object({
    v: z.literal(1),
    id: z.string(),
    change: z.enum(['new', 'repeat', 'edit', 'delete']),
    superseded: z.literal(true).optional().describe('A newer version of the id came first, so this one is ignored.'),
    notTakenBack: z.literal(true).optional().describe('The version that it replaces may still be in the counts.'),
    timestamp: z.string().describe("The document's time in ISO 8601, or else the time its record was written."),
    futureTimestamp: z.literal(true).optional().describe('The stated time is over a day ahead, and moves no clock.'),
    title: z.string().optional(),
    group: z.string().optional(),
    fields: fieldsSchema,
    corpusSize: z.int().describe('N, with this document counted.'),
    keywords: z.array(z.object({ term: z.string(), score: z.number() })).describe('Highest score first.'),
    vector: z
      .object({
        terms: z.array(z.string()),
        counts: z.array(z.int()),
        df: z.array(z.int()),
        weights: z.array(z.number()),
      })
      .describe('Parallel arrays, in the order in which the terms first appear.'),
    redacted: redactedSchema,
  })
  .meta({ title: 'KeywordsEvent' });

export type KeywordsEvent = z.infer<typeof keywordsEventSchema>;

const COUNTS = '],"counts":[';

type EventWithoutNumbers = Omit<KeywordsEvent, 'vector'> & { vector: Pick<KeywordsEvent['vector'], 'terms'> };

/**
 * Parses a keywords event without the numbers of its vector, which are most of its bytes. The encoder writes them
 * last. No text can be mistaken for their start, since a quote inside a JSON string is escaped.
 */
function parseWithoutNumbers(json: string): EventWithoutNumbers {
  return JSON.parse(`${json.slice(0, json.lastIndexOf(COUNTS))}]}}`);
}

export const keywordsKind: EventKind<KeywordsEvent> = {
  schema: keywordsEventSchema,
  subject(event) {
    const { id, vector, group } = parseWithoutNumbers(event);
    return { id, terms: vector.terms, groups: [group] };
  },
  redact(event, isDeleted) {
    const { v, id, change, timestamp, corpusSize } = event;
    if (change === 'delete' || !isDeleted(id)) return event;
    return {
      v,
      id,
      change,
      timestamp,
      corpusSize,
      keywords: [],
      vector: { terms: [], counts: [], df: [], weights: [] },
    };
  },
  lines(event) {
    const head = `${shownTime(event.timestamp)}  ${shownName(event)}${event.change === 'new' ? '' : `  (${event.change})`}`;
    const keywords = event.keywords.map(({ term, score }) => `${plain(term)} ${score.toFixed(2)}`);
    if (event.redacted) return [head, 'deleted since'];
    return keywords.length > 0 ? [head, keywords.join(', ')] : [head];
  },
};
