import { z } from 'zod';
import { duration } from '../../config/setting.ts';
import { type DeadLetter, deadLetterKind } from '../../events/dead-letter.ts';
import type { Monitor, Reading } from '../../monitoring/monitor.ts';
import { type Stats, statsHistorySchema, statsSchema } from '../../monitoring/stats.ts';
import { startOf } from '../../output/text-start.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import { STAGES } from '../../stages/registry.ts';
import type { Backend } from '../../storage/store.ts';
import type { TimeZone } from '../../time/time-zone.ts';
import type { Access } from '../http/access.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { LastArrival } from '../read-model/last-arrival.ts';
import type { RecentWindow } from '../read-model/recent-window.ts';
import { TAIL_LENGTH, TopicTail } from '../read-model/topic-tail.ts';
import { accessSchema, deadLetterListSchema, limitSchema } from './schemas.ts';

const IDLE_AFTER_MS = 30_000;
const SHOWN_VALUE_LENGTH = 2000;

function shortLetter(letter: DeadLetter): DeadLetter {
  if (letter.value === null || letter.value.length <= SHOWN_VALUE_LENGTH) return letter;
  return { ...letter, value: startOf(letter.value, SHOWN_VALUE_LENGTH).slice(0, -1), truncated: true };
}

/** Every stage has a worker, none has failed, and some part has yet to load what it needs. */
function isStarting({ workers }: Reading, window: RecentWindow): boolean {
  const states = STAGES.map(({ name }) => {
    const own = workers.filter(({ stage }) => stage === name);
    if (own.some(({ state }) => state === 'running')) return 'running';
    return own.some(({ state, restarts }) => restarts === 0 && /^(starting|recovering)$/.test(state))
      ? 'starting'
      : 'away';
  });
  return !states.includes('away') && (states.includes('starting') || window.isLoading);
}

function stateOf({ stalled, sample }: Reading, problems: readonly string[], idleMs: number | null): Stats['state'] {
  if (stalled) return 'stalled';
  if (problems.length > 0) return 'degraded';
  return sample.documentsPerSecond > 0 || (idleMs !== null && idleMs < IDLE_AFTER_MS) ? 'live' : 'idle';
}

export function statusRoutes(
  { kind }: Backend,
  reader: EventReader,
  monitor: Monitor,
  window: RecentWindow,
  zone: TimeZone,
): Route[] {
  const letters = new TopicTail(reader, 'dead-letters', deadLetterKind);
  const arrivals = new LastArrival(reader.log);
  return [
    defineRoute({
      method: 'GET',
      path: '/api/stats',
      summary: "The corpus's size, rates, lag and the workers' health",
      right: 'read',
      query: z.strictObject({}),
      response: statsSchema,
      async handle() {
        const [reading, total, lastArrival] = await Promise.all([monitor.read(), letters.total(), arrivals.read()]);
        const { sample, prunedTerms, workers } = reading;
        const problems = reading.problems.concat(window.problem ?? []);
        const idleMs = lastArrival === undefined ? null : Math.max(sample.time - lastArrival, 0);
        const state: Stats['state'] = isStarting(reading, window) ? 'starting' : stateOf(reading, problems, idleMs);
        const sizes = { prunedTerms, deadLetters: total, windowSize: window.size };
        return { ...sample, ...sizes, backend: kind, timeZone: zone.name, state, problems, idleMs, workers };
      },
    }),
    defineRoute({
      method: 'GET',
      path: '/api/stats/history',
      summary: 'The same figures over time, since this gateway started and for at most a day',
      right: 'read',
      query: z.strictObject({ span: duration.prefault('10m') }),
      response: statsHistorySchema,
      handle: async ({ span }) => monitor.history(span),
    }),
    defineRoute({
      method: 'GET',
      path: '/api/dead-letters',
      summary: 'The latest records that were no documents',
      right: 'read',
      query: z.strictObject({ limit: limitSchema(50, TAIL_LENGTH) }),
      response: deadLetterListSchema,
      async handle({ limit }) {
        const { total, events } = await letters.latest(limit);
        return { total, deadLetters: events.map(shortLetter) };
      },
    }),
  ];
}

export function accessRoute(access: Access): Route {
  return defineRoute({
    method: 'GET',
    path: '/api/access',
    summary: 'What a client needs to read and to write here',
    right: 'read',
    query: z.strictObject({}),
    response: accessSchema,
    handle: async () => ({ read: access.needOf('read'), write: access.needOf('write') }),
  });
}
