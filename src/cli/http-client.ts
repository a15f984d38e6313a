import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { letterOfRejected, type Rejected } from '../events/dead-letter-encoder.ts';
import { MAX_BODY_BYTES, MAX_BODY_DOCUMENTS, MAX_LETTERS_BYTES, RECORDS_TYPE } from '../gateway/http/protocol.ts';
import { pause, retry } from '../runtime/retry.ts';
import type { Cursor } from '../runtime/subscription.ts';
import { isRetriable, StreamError } from '../storage/errors.ts';
import { type NewRecord, splitBySize, type Topic } from '../storage/log.ts';

const BODY_BYTES = MAX_BODY_BYTES / 8;
const BODY_DOCUMENTS = MAX_BODY_DOCUMENTS / 25;
const RETRY_MS = 1000;
/** A connection that is silent this long is dead. An event stream sends a heartbeat every 15 seconds. */
const SILENCE_MS = 60_000;
const NEWLINE = Buffer.from('\n');

export interface GatewayAddress {
  readonly url: string;
  readonly token?: string;
}

export interface ClientOptions {
  readonly signal?: AbortSignal;
  /** Told why the client is waiting. */
  readonly onNotice?: (message: string) => void;
}

export interface EventsOptions extends ClientOptions {
  readonly topic: Topic;
  readonly match?: string;
  readonly fromBeginning?: boolean;
  /** Where an earlier run stopped. */
  readonly cursor?: Cursor;
}

export interface EventsRead<E> {
  readonly events: readonly E[];
  /** Where to go on after them. */
  readonly cursor: Cursor;
}

/** The gateway asks for the same request again, later. */
class Busy extends StreamError {
  readonly waitMs: number;

  constructor(message: string, retryAfter: string | undefined) {
    super('UNAVAILABLE', message);
    this.waitMs = Math.min(Number(retryAfter) * 1000 || RETRY_MS, SILENCE_MS);
  }
}

async function call(
  { url, token }: GatewayAddress,
  path: string,
  headers: OutgoingHttpHeaders,
  signal: AbortSignal | undefined,
  body?: Buffer,
  method: string = body ? 'POST' : 'GET',
): Promise<IncomingMessage> {
  const target = new URL(path, url.endsWith('/') ? url : `${url}/`);
  const request = (target.protocol === 'https:' ? httpsRequest : httpRequest)(target, {
    method,
    headers: token ? { ...headers, authorization: `Bearer ${token}` } : headers,
    timeout: SILENCE_MS,
    signal,
  });
  request.on('timeout', () => request.destroy(new Error('it stopped answering')));
  // After the response has begun, its reader sees the failure.
  request.on('error', () => {});
  const [response]: IncomingMessage[] = await once(request.end(body), 'response').catch((cause: Error) => {
    signal?.throwIfAborted();
    const reason = cause.message || (cause as NodeJS.ErrnoException).code;
    const advice = 'Check --url, and that `termstream serve` is running.';
    throw new StreamError('UNAVAILABLE', `Cannot reach ${target.origin}: ${reason}. ${advice}`, { cause });
  });
  const status = response.statusCode ?? 0;
  if (status === 200 || status === 202) return response;
  const isJson = response.headers['content-type']?.includes('json');
  const answer = await text(response);
  const message = `${target.origin} answered ${status}: ${(isJson && JSON.parse(answer).error?.message) || response.statusMessage}`;
  if (status === 429 || status === 503) throw new Busy(message, response.headers['retry-after']);
  if (status === 502 || status === 504) throw new StreamError('UNAVAILABLE', message);
  if (status === 410) throw new StreamError('OUT_OF_RANGE', message);
  throw new StreamError('SETUP', status === 401 ? `${message} Set it with --token.` : message);
}

export async function requestJson<T>(gateway: GatewayAddress, path: string, method = 'GET', body?: object): Promise<T> {
  const headers = body ? { 'content-type': 'application/json' } : {};
  const bytes = body && Buffer.from(JSON.stringify(body));
  return JSON.parse(await text(await call(gateway, path, headers, undefined, bytes, method)));
}

/** Sends canonical records in order, and resolves once they are stored. It waits while the gateway pushes back. */
export async function postDocuments(
  gateway: GatewayAddress,
  records: readonly NewRecord[],
  { signal, onNotice }: ClientOptions = {},
): Promise<void> {
  for (let next = 0; next < records.length; ) {
    const lines: Buffer[] = [];
    const origins: (string | null)[] = [];
    for (let size = 0; next < records.length && size < BODY_BYTES && origins.length < BODY_DOCUMENTS; next++) {
      const { key, value, origin } = records[next];
      const line = value ?? Buffer.from(JSON.stringify({ id: String(key), deleted: true }));
      lines.push(line, NEWLINE);
      origins.push(origin ?? null);
      size += line.length;
    }
    const body = Buffer.concat([Buffer.from(JSON.stringify(origins)), NEWLINE, ...lines]);
    const post = async (): Promise<string> =>
      text(await call(gateway, 'api/documents', { 'content-type': RECORDS_TYPE }, signal, body));
    await retry(post, {
      // After any other failure the documents may be stored, and those with no id would count twice.
      when: (error) => error instanceof Busy,
      delayMs: (_, error) => (error as Busy).waitMs,
      onRetry: ({ message }) => onNotice?.(message),
      signal,
    });
  }
}

/** Has the gateway keep dead letters of what could not be sent. */
export async function postLetters(gateway: GatewayAddress, rejected: readonly Rejected[]): Promise<void> {
  const letters = rejected.map((each) => letterOfRejected(each, ''));
  for (const run of splitBySize(letters, MAX_LETTERS_BYTES / 2)) {
    const body = Buffer.from(`[${run.map(({ value }) => value).join()}]`);
    await text(await call(gateway, 'api/dead-letters', { 'content-type': 'application/json' }, undefined, body));
  }
}

/**
 * Yields events as JSON text, as many at a time as have arrived, until `signal` aborts. Once connected, it
 * reconnects after any outage and goes on where it stopped.
 */
export async function* followEvents(
  gateway: GatewayAddress,
  options: EventsOptions,
): AsyncGenerator<EventsRead<string>> {
  const { topic, match, fromBeginning, signal, onNotice } = options;
  const query = new URLSearchParams({ topic, ...(match && { match }), ...(fromBeginning && { from: 'start' }) });
  let lastId = options.cursor?.join('-');
  let wasConnected = false;
  while (!signal?.aborted) {
    try {
      const response = await call(gateway, `api/events?${query}`, lastId ? { 'last-event-id': lastId } : {}, signal);
      wasConnected = true;
      let pending = '';
      for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
        const mayEndFrame = chunk.includes('\n');
        pending += chunk;
        if (!mayEndFrame) continue;
        const frames = pending.split('\n\n');
        pending = frames.pop() ?? '';
        const events: string[] = [];
        for (const line of frames.join('\n').split('\n')) {
          if (line.startsWith('data: ')) events.push(line.slice('data: '.length));
          else if (line.startsWith('id: ')) lastId = line.slice('id: '.length);
          else if (line.startsWith(': ')) onNotice?.(`${line.slice(': '.length)} Waiting.`);
        }
        if (lastId) yield { events, cursor: lastId.split('-').map(Number) };
      }
    } catch (error) {
      if (signal?.aborted) return;
      const lostConnection = !(error instanceof StreamError) || isRetriable(error);
      if (!(error instanceof Busy) && (!wasConnected || !lostConnection)) throw error;
      onNotice?.(error instanceof StreamError ? error.message : 'The connection was lost. Reconnecting.');
    }
    await pause(RETRY_MS, signal);
  }
}
