import { z } from 'zod';
import { plain } from '../output/terminal-text.ts';
import { type EventKind, redactedSchema, shownName, shownTime } from './event-kind.ts';

/** No phrase is found across it. */
const APART = ' ;\n';

const interval = z.object({ start: z.string().describe('ISO 8601.'), end: z.string() });
const counted = interval.extend({ stories: z.int() });

const trendTermSchema = z.object({
  term: z.string().describe('A name or phrase, as it was written.'),
  analyzed: z.array(z.string()).describe("The analyzer's terms for it."),
  count: z.int().describe('Stories in the span that have it. Copies count once, and so do the stories of one author.'),
  baseline: z.int().describe('The same for the baseline.'),
  logOdds: z.number().describe('The size of the effect: ln(odds in the span / odds in the baseline).'),
  g2: z.number().describe('The weight of the evidence: the log-likelihood ratio G².'),
});

export const trendEventSchema = z
  .object({
    v: z.literal(1),
    id: z.string().describe("The window's start and the leading term."),
    kind: z.enum(['burst', 'rise']).describe('A burst stands out in one window, and a rise over several.'),
    window: interval.describe('The window in which the evidence became enough.'),
    span: counted.describe('What was counted: that window so far, and for a rise some windows before it.'),
    baseline: counted.describe('What the span was compared with.'),
    terms: z.array(trendTermSchema).describe('Terms that rose in the same documents, the leading one first.'),
    documents: z
      .array(
        z.object({
          id: z.string(),
          title: z.string().optional(),
          excerpt: z.string().optional().describe('The start of the text, if there is no title.'),
          group: z.string().optional(),
          keywords: z.array(z.string()),
        }),
      )
      .describe('A few documents that have the leading term, the most typical first.'),
    redacted: redactedSchema,
  })
  .meta({ title: 'TrendEvent' });

export type TrendEvent = z.infer<typeof trendEventSchema>;

export const trendKind: EventKind<TrendEvent> = {
  schema: trendEventSchema,
  subject(event) {
    const { terms, documents }: TrendEvent = JSON.parse(event);
    const shown = documents.flatMap(({ excerpt, keywords }) => [excerpt ?? '', ...keywords]);
    const named = terms.flatMap(({ term, analyzed }) => [term, ...analyzed]);
    return {
      title: documents.flatMap(({ title }) => title ?? []).join(APART),
      text: [...named, ...shown].join(APART),
      groups: documents.map(({ group }) => group),
    };
  },
  redact(event, isDeleted, sources) {
    const known = new Set([...sources, ...event.documents.map(({ id }) => id)]);
    const deleted = new Set([...known].filter(isDeleted));
    if (deleted.size === 0) return event;
    if (deleted.size === known.size) return undefined;
    // Every known story holds the leading term. Another term may be in deleted stories alone, if they are enough.
    const terms = event.terms.filter(({ count }, i) => i === 0 || count > deleted.size);
    const documents = event.documents.filter(({ id }) => !deleted.has(id));
    const isWhole = terms.length === event.terms.length && documents.length === event.documents.length;
    return isWhole ? event : { ...event, terms, documents };
  },
  lines({ kind, window, span, baseline, terms, documents }) {
    const [lead] = terms;
    const since = kind === 'rise' ? ` since ${shownTime(span.start)}` : '';
    return [
      `${shownTime(window.start)}  ${terms.map(({ term }) => plain(term)).join(', ')}`,
      `${lead.count} of ${span.stories} stories${since}, against ${lead.baseline} of ${baseline.stories} before` +
        ` (log odds ${lead.logOdds.toFixed(1)}, G² ${lead.g2.toFixed(0)})`,
      ...documents.map((document) =>
        shownName({ ...document, title: document.title || document.excerpt || document.keywords.join(', ') }),
      ),
    ];
  },
};
