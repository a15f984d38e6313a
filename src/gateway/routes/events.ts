import type { ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import { Counter, Gauge, type Registry } from 'prom-client';
import { z } from 'zod';
import { plain } from '../../output/terminal-text.ts';
import { EventMatcher } from '../../query/event-matcher.ts';
import type { QueryLanguage } from '../../query/language.ts';
import type { DocumentSource } from '../../query/source-documents.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import { retry } from '../../runtime/retry.ts';
import { EVENT_TOPICS } from '../../stages/registry.ts';
import { isRetriable } from '../../storage/errors.ts';
import type { PartitionBounds } from '../../storage/log.ts';
import { HttpError } from '../http/http-error.ts';
import { checkMatch, defineRoute, type Route } from '../http/route.ts';
import { EventHub } from '../streams/event-hub.ts';
import { EventSubscriber, parseEventId } from '../streams/event-subscriber.ts';

const MAX_SUBSCRIBERS = 1000;
const RETRY_MS = 1000;
const HEADERS = { 'content-type': 'text/event-stream; charset=utf-8', 'x-accel-buffering': 'no' };

export interface EventRouteOptions {
  readonly reader: EventReader;
  readonly language: QueryLanguage;
  readonly source: DocumentSource;
  readonly logger: Logger;
  readonly registry: Registry;
  readonly patienceMs: number;
  /** Ends every stream. */
  readonly signal: AbortSignal;
}

function resumeAt(lastEventId: string, bounds: readonly PartitionBounds[]): number[] {
  const field = 'Last-Event-ID';
  const cursor = parseEventId(lastEventId);
  if (!cursor) throw new HttpError(400, 'INVALID_REQUEST', `${field} is not an id from this stream.`, { field });
  const offsets = bounds.map(({ partition, start }) => cursor[partition] ?? start);
  if (cursor.length > bounds.length || bounds.some(({ start, end }, i) => offsets[i] < start || offsets[i] > end)) {
    const message = `The topic no longer holds the events after ${lastEventId}. Subscribe again with no ${field}.`;
    throw new HttpError(410, 'GONE', message, { field });
  }
  return offsets;
}

/** Keeps a stream open, with comments that say why, until `attempt` succeeds. Undefined if the stream had to end. */
async function waitOut<T>(
  response: ServerResponse,
  attempt: () => Promise<T>,
  signal: AbortSignal,
): Promise<T | undefined> {
  const gone = new AbortController();
  const abort = (): void => gone.abort();
  response.on('close', abort);
  signal.addEventListener('abort', abort);
  response.write(`retry: ${RETRY_MS}\n\n`);
  const onRetry = ({ message }: Error): void => void response.write(`: ${plain(message, 500)}\n\n`);
  // After any other failure the client comes back, and then gets its status.
  const result = signal.aborted
    ? undefined
    : await retry(attempt, { delayMs: RETRY_MS, signal: gone.signal, onRetry }).catch(() => undefined);
  signal.removeEventListener('abort', abort);
  return result;
}

export async function eventRoute({
  reader,
  language,
  source,
  logger,
  registry,
  patienceMs,
  signal,
}: EventRouteOptions): Promise<Route> {
  const topics = EVENT_TOPICS.map(({ name }) => name);
  const kinds = await Promise.all(EVENT_TOPICS.map(({ loadKind }) => loadKind()));
  const hubs = Object.fromEntries(
    topics.map((topic, i) => [
      topic,
      new EventHub(reader, topic, kinds[i], new EventMatcher(language, kinds[i], source), logger),
    ]),
  );
  const subscribers = new Set<EventSubscriber>();
  /** Streams that wait for the log. */
  let waiting = 0;
  const registers = [registry];
  const open = new Gauge({ name: 'termstream_event_subscribers', help: 'Open event streams.', registers });
  const slow = new Counter({
    name: 'termstream_slow_subscribers_total',
    help: 'Streams that were cut off.',
    registers,
  });
  signal.addEventListener('abort', () => {
    for (const subscriber of subscribers) subscriber.close();
  });

  return defineRoute({
    method: 'GET',
    path: '/api/events',
    summary: 'Server-sent events, which resume from the Last-Event-ID header',
    right: 'read',
    query: z.strictObject({
      topic: z.enum(topics).default('keywords'),
      match: z.string().optional().describe('A match query.'),
      from: z.enum(['end', 'start']).default('end').describe('Where to begin when there is no Last-Event-ID.'),
    }),
    response: z.union(kinds.map(({ schema }) => schema)),
    mediaTypes: ['text/event-stream'],
    async handle({ topic, match, from }, { headers }, reply) {
      const query = checkMatch((text) => language.compile(text), match);
      const lastEventId = headers['last-event-id'];
      const locate = async (): Promise<{ cursor: number[]; end: number[] }> => {
        await reader.currentDeletions();
        const bounds = (await reader.log.bounds(topic)).toSorted((a, b) => a.partition - b.partition);
        const cursor = lastEventId ? resumeAt(String(lastEventId), bounds) : bounds.map((each) => each[from]);
        return { cursor, end: bounds.map(({ end }) => end) };
      };
      // Any status but 200 ends a browser's EventSource for good, so an outage is waited out within the stream.
      let place = await locate().catch((error) => (isRetriable(error) ? undefined : Promise.reject(error)));
      if (subscribers.size + waiting >= MAX_SUBSCRIBERS) {
        const message = `The gateway has ${MAX_SUBSCRIBERS} event streams open, which is its limit.`;
        throw new HttpError(503, 'UNAVAILABLE', message);
      }
      const response: ServerResponse = reply.hijack().raw;
      if (response.destroyed) return reply;
      response.writeHead(200, HEADERS);
      if (!place || signal.aborted) {
        waiting++;
        place = await waitOut(response, locate, signal);
        waiting--;
      }
      if (!place || response.destroyed || signal.aborted) {
        response.end();
        return reply;
      }
      const { cursor, end } = place;
      const subscriber = new EventSubscriber(response, { cursor, query, patienceMs, onCutOff: () => slow.inc() });
      open.set(subscribers.add(subscriber).size);
      await hubs[topic].serve(subscriber, end);
      subscribers.delete(subscriber);
      open.set(subscribers.size);
      return reply;
    },
  });
}
