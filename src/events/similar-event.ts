import { z } from 'zod';
import { plain } from '../output/terminal-text.ts';
import { type EventKind, redactedSchema, shownName, shownTime } from './event-kind.ts';

export const similarEventSchema = z
  .object({
    v: z.literal(1),
    id: z.string(),
    timestamp: z.string().describe("The document's time in ISO 8601, or else the time its record was written."),
    title: z.string().optional(),
    group: z.string().optional(),
    duplicateOf: z.string().nullable().describe('The earliest document of the window that this one is a copy of.'),
    neighbors: z
      .array(
        z.object({
          id: z.string(),
          title: z.string().optional().describe('The start of the title, if that is very long.'),
          group: z.string().optional(),
          score: z.number().describe('The cosine, with both documents weighted by the current statistics.'),
          shared: z.array(z.object({ term: z.string(), contribution: z.number() })).describe('Largest first.'),
        }),
      )
      .describe('Highest score first, and the older document first on a tie.'),
    terms: z.array(z.string()).describe("All of the document's terms."),
    redacted: redactedSchema,
  })
  .meta({ title: 'SimilarEvent' });

export type SimilarEvent = z.infer<typeof similarEventSchema>;

const NEIGHBORS_SHOWN = 3;

export const similarKind: EventKind<SimilarEvent> = {
  schema: similarEventSchema,
  subject(event) {
    const { id, terms, group }: SimilarEvent = JSON.parse(event.toString());
    return { id, terms, groups: [group] };
  },
  redact(event, isDeleted) {
    const { v, id, timestamp } = event;
    if (isDeleted(id)) return { v, id, timestamp, duplicateOf: null, neighbors: [], terms: [] };
    const neighbors = event.neighbors.filter((neighbor) => !isDeleted(neighbor.id));
    const duplicateOf = event.duplicateOf !== null && isDeleted(event.duplicateOf) ? null : event.duplicateOf;
    const isWhole = neighbors.length === event.neighbors.length && duplicateOf === event.duplicateOf;
    return isWhole ? event : { ...event, duplicateOf, neighbors };
  },
  lines(event) {
    const { timestamp, duplicateOf, neighbors } = event;
    const remark =
      neighbors.length === 0
        ? '  (no neighbours)'
        : duplicateOf === null
          ? ''
          : `  (near copy of ${plain(duplicateOf)})`;
    const shown = neighbors.slice(0, NEIGHBORS_SHOWN).map((neighbor) => {
      const shared = neighbor.shared.slice(0, 3).map(({ term }) => plain(term));
      return `${neighbor.score.toFixed(2)}  ${shownName(neighbor)}  (${shared.join(', ')})`;
    });
    const more = neighbors.length > shown.length ? [`and ${neighbors.length - shown.length} more`] : [];
    return [`${shownTime(timestamp)}  ${shownName(event)}${remark}`, ...shown, ...more];
  },
};
