import { z } from 'zod';
import { type DeadLetter, deadLetterSchema } from '../../events/dead-letter.ts';
import { startOf } from '../../output/text-start.ts';
import { readJson } from '../http/json-body.ts';
import { MAX_LETTERS_BYTES } from '../http/protocol.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { type DeadLetterIndex, type IndexedLetter, LETTER_STATES } from '../read-model/dead-letter-index.ts';
import { afterSchema, nextSchema, pageOf } from './paging.ts';
import type { Rejections } from './rejections.ts';
import { limitSchema } from './schemas.ts';

const SHOWN_VALUE_LENGTH = 2000;

const stateSchema = z.enum(LETTER_STATES);
const codeSchema = z.string().regex(/^[A-Z_]{1,40}$/, 'must be a code such as INVALID_JSON');
const lettersSchema = z.array(deadLetterSchema.extend({ code: codeSchema })).min(1);

const listSchema = z.object({
  total: z.int().describe('The letters with the state and the code that were asked for.'),
  states: z.record(stateSchema, z.int()).describe('How many letters have each state.'),
  causes: z
    .array(z.object({ code: z.string(), count: z.int(), latest: z.string().describe('ISO 8601.') }))
    .describe('The codes of the letters in this state, the commonest first.'),
  older: z.int().describe('About how many open letters are too old to be listed or counted here.'),
  deadLetters: z
    .array(
      deadLetterSchema.extend({
        state: stateSchema,
        replayable: z.boolean().describe('Whether it holds a record that `replay` can send.'),
      }),
    )
    .describe('The latest first.'),
  next: nextSchema,
});

export type DeadLetterList = z.infer<typeof listSchema>;

function shortLetter(letter: DeadLetter): DeadLetter {
  if (letter.value === null || letter.value.length <= SHOWN_VALUE_LENGTH) return letter;
  return { ...letter, value: startOf(letter.value, SHOWN_VALUE_LENGTH).slice(0, -1), truncated: true };
}

function causesOf(letters: readonly IndexedLetter[]): DeadLetterList['causes'] {
  const causes = new Map<string, { count: number; time: number }>();
  for (const { code, time } of letters) {
    const before = causes.get(code) ?? { count: 0, time };
    causes.set(code, { count: before.count + 1, time: Math.max(before.time, time) });
  }
  const list = Array.from(causes, ([code, { count, time }]) => ({ code, count, latest: new Date(time).toISOString() }));
  return list.sort((a, b) => b.count - a.count || a.code.localeCompare(b.code));
}

export function deadLetterRoutes(index: DeadLetterIndex, rejections: Rejections): Route[] {
  return [
    defineRoute({
      method: 'GET',
      path: '/api/dead-letters',
      summary: 'The records that were no documents, with their causes',
      right: 'read',
      query: z.strictObject({
        state: stateSchema.default('open'),
        code: codeSchema.optional(),
        limit: limitSchema(50, 200),
        after: afterSchema,
      }),
      response: listSchema,
      async handle({ state, code, limit, after }) {
        const { letters, older } = await index.census();
        const states = { open: 0, replayed: 0, dismissed: 0 };
        for (const letter of letters) states[letter.state]++;
        const inState = letters.filter((letter) => letter.state === state);
        const selected = inState.filter((letter) => code === undefined || letter.code === code);
        const { items, next } = pageOf(
          selected,
          ({ time, partition, offset }) => [-time, `${partition}x${String(offset).padStart(16, '0')}`],
          limit,
          after,
        );
        const found = await index.read(items);
        const deadLetters = items.flatMap((item) => {
          const letter = found.get(item);
          return letter ? { ...shortLetter(letter), state, replayable: item.replayable && !letter.redacted } : [];
        });
        return { total: selected.length, states, causes: causesOf(inState), older, deadLetters, next };
      },
    }),
    defineRoute({
      method: 'DELETE',
      path: '/api/dead-letters',
      summary: 'Dismiss letters, so that they no longer count as open. They stay in the topic',
      right: 'write',
      query: z.strictObject({
        code: codeSchema.optional().describe('By default, every code.'),
        until: z.iso.datetime({ offset: true }).optional().describe('Later letters stay open. By default it is now.'),
      }),
      response: z.object({ dismissed: z.int() }),
      async handle({ code, until }) {
        const { letters } = await index.census();
        const isCovered = ({ state, time, code: own }: IndexedLetter): boolean =>
          state === 'open' && (code ?? own) === own && (until === undefined || time <= Date.parse(until));
        const times = letters.filter(isCovered).map(({ time }) => time);
        if (times.length > 0)
          await index.dismiss(
            times.reduce((a, b) => Math.max(a, b)),
            code,
          );
        return { dismissed: times.length };
      },
    }),
    defineRoute({
      method: 'POST',
      path: '/api/dead-letters',
      summary: 'Store the letters of records that a client rejected itself, as `produce --url` does',
      right: 'write',
      query: z.strictObject({}),
      accepts: { 'application/json': lettersSchema },
      status: 202,
      response: z.object({ accepted: z.int() }),
      async handle(_, { raw }) {
        const letters = await readJson(raw, lettersSchema, MAX_LETTERS_BYTES);
        await rejections.storeLetters(letters);
        return { accepted: letters.length };
      },
    }),
  ];
}
