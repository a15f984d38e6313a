import { z } from 'zod';
import { duration } from '../../config/setting.ts';
import type { Monitor, Reading } from '../../monitoring/monitor.ts';
import { type Sample, type Stats, statsHistorySchema, statsSchema } from '../../monitoring/stats.ts';
import { STAGES } from '../../stages/registry.ts';
import type { Backend } from '../../storage/store.ts';
import type { TimeZone } from '../../time/time-zone.ts';
import type { Access } from '../http/access.ts';
import { defineRoute, type Route } from '../http/route.ts';
import type { DeadLetterIndex } from '../read-model/dead-letter-index.ts';
import { LastArrival } from '../read-model/last-arrival.ts';
import type { RecentWindow } from '../read-model/recent-window.ts';
import type { LastRejection, Rejections } from './rejections.ts';
import { accessSchema } from './schemas.ts';

const IDLE_AFTER_MS = 30_000;
/** The light says for this long that input was rejected, unless a document comes. */
const REJECTING_MS = 10 * 60_000;
/** A rejection this close to the last document came with it. */
const SAME_SENDING_MS = 5000;
/** The documents that came with a rejection get this long to be counted. */
const COUNTING_MS = 2000;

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

/** The cause of the latest rejection, if that is recent and no document has come with it or since. */
function rejectingCause(
  rejections: readonly LastRejection[],
  { time, lag }: Sample,
  lastArrival = 0,
): string | undefined {
  const since = Math.max(time - REJECTING_MS, lastArrival + SAME_SENDING_MS);
  const until = time - (lag.vectorize > 0 ? IDLE_AFTER_MS : COUNTING_MS);
  const recent = rejections.filter(({ recordTime }) => recordTime > since && recordTime < until);
  return recent.reduce((last, each) => (each.recordTime >= last.recordTime ? each : last), recent[0])?.code;
}

export interface StatusSources {
  readonly backend: Backend;
  readonly monitor: Monitor;
  readonly window: RecentWindow;
  readonly letters: DeadLetterIndex;
  readonly rejections: Rejections;
  readonly zone: TimeZone;
}

export function statusRoutes({ backend, monitor, window, letters, rejections, zone }: StatusSources): Route[] {
  const arrivals = new LastArrival(backend.log);
  return [
    defineRoute({
      method: 'GET',
      path: '/api/stats',
      summary: "The corpus's size, rates, lag and the workers' health",
      right: 'read',
      query: z.strictObject({}),
      response: statsSchema,
      async handle() {
        const [reading, census, lastArrival] = await Promise.all([monitor.read(), letters.census(), arrivals.read()]);
        const { sample, prunedTerms, workers } = reading;
        const problems = reading.problems.concat(window.problem ?? []);
        const idleMs = lastArrival === undefined ? null : Math.max(sample.time - lastArrival, 0);
        const open = census.letters.filter(({ state }) => state === 'open');
        const found = isStarting(reading, window) ? 'starting' : stateOf(reading, problems, idleMs);
        const rejected =
          found === 'idle' ? rejectingCause([...open, ...rejections.refusals], sample, lastArrival) : undefined;
        const state: Stats['state'] = rejected ? 'rejecting' : found;
        const sizes = { prunedTerms, deadLetters: open.length + census.older, windowSize: window.size };
        return {
          ...sample,
          ...sizes,
          backend: backend.kind,
          timeZone: zone.name,
          state,
          rejected,
          problems,
          idleMs,
          workers,
        };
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
