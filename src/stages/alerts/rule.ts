import { z } from 'zod';
import { WEBHOOK_NAME } from '../../config/webhook-settings.ts';
import type { QueryLanguage } from '../../query/language.ts';
import { QueryError } from '../../query/parser.ts';

export const ruleNameSchema = z
  .string()
  .normalize()
  .regex(
    /^(?!\s)[^\p{Cc}\p{Cs}\u2028\u2029]{1,100}(?<!\s)$/u,
    'must be 1 to 100 characters on one line, with no space at an end',
  );

/** What a user gives. */
export const ruleSchema = z
  .strictObject({
    match: z.string().regex(/\S/, 'must not be empty').describe('A query.'),
    on: z.enum(['documents', 'trends'], 'must be documents or trends').default('documents'),
    webhook: z
      .string()
      .regex(WEBHOOK_NAME, "must be a name from the server's --webhooks, and never a URL")
      .nullish()
      .transform((name) => name ?? undefined)
      .describe("A name from the server's --webhooks."),
    once: z
      .literal('storyline', 'must be storyline')
      .nullish()
      .transform((once) => once ?? undefined)
      .describe('Tell only of the first matching document of each storyline.'),
  })
  .refine(({ on, once }) => on === 'documents' || !once, {
    path: ['once'],
    error: 'is for rules on documents; a trend is told once anyway',
  });

export interface Rule {
  readonly match: string;
  readonly on: 'documents' | 'trends';
  readonly webhook?: string;
  readonly once?: 'storyline';
}

/** How far the stream had come when a rule was stored, replaced or removed. */
export interface Moment {
  readonly time: number;
  /** The end of each partition of the documents topic, and that of the trends topic. */
  readonly documents: readonly number[];
  readonly trends: number;
}

export interface StoredRule extends Rule {
  readonly name: string;
  readonly since: Moment;
}

/**
 * Whether a record was accepted after a moment. Offsets decide, since a producer may give a record any time. The time
 * still decides for a topic that has been recreated.
 */
export function isAfter(end: number | undefined, moment: Moment, offset: number, writtenAt: number): boolean {
  return offset >= (end ?? 0) || writtenAt > moment.time;
}

/** A rule as the API and `alerts list` show it. */
export function shownRule({
  name,
  match,
  on,
  webhook,
  once,
  since,
}: StoredRule): Rule & { name: string; since: string } {
  return { name, match, on, webhook, once, since: new Date(since.time).toISOString() };
}

/** Why a rule cannot send to this destination, if it cannot. */
export function webhookFault(webhook: string | undefined, known: readonly { name: string }[]): string | undefined {
  if (webhook === undefined || known.some(({ name }) => name === webhook)) return undefined;
  const choice = known.length > 0 ? `It has ${known.map(({ name }) => name).join(', ')}` : 'It has none';
  return `The server has no webhook "${webhook}". ${choice}; --webhooks NAME=URL adds one.`;
}

/** What has become wrong with a rule since it was stored, as the word lists or the destinations changed. */
export function problemOf(
  { match, webhook }: Rule,
  language: QueryLanguage,
  known: readonly { name: string }[] | undefined,
): string | undefined {
  try {
    language.compile(match);
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    return `Its query does not fit the present word lists: ${error.reason}.`;
  }
  return known && webhookFault(webhook, known);
}
