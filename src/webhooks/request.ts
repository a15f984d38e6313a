import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders, STATUS_CODES } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { finished } from 'node:stream/promises';
import type { Destination } from '../config/webhook-settings.ts';
import type { AlertEvent } from '../events/alert-event.ts';
import { discordMessage, slackMessage } from './chat-message.ts';

const TIMEOUT_MS = 15_000;
/** When the worker stops, a request under way gets this long. One that is cut short has to be sent again. */
const STOP_GRACE_MS = 2000;
const LONGEST_RETRY_AFTER_MS = 86_400_000;
/** With these, a receiver may mean this alert alone. */
const REFUSALS = [400, 413, 422];
const BODIES = { json: (alert: AlertEvent): object => alert, slack: slackMessage, discord: discordMessage };

export interface Failure {
  /** It has no part of the URL, and none of the answer's body, which may repeat the URL or the alert. */
  readonly message: string;
  readonly isRefusal?: boolean;
  readonly retryAfterMs?: number;
}

/** The headers of https://www.standardwebhooks.com. `secrets` are in base64. */
function signedHeaders(id: string, body: string, secrets: readonly string[]): OutgoingHttpHeaders {
  const timestamp = Math.floor(Date.now() / 1000);
  const signatures = secrets.map((secret) => {
    const signer = createHmac('sha256', Buffer.from(secret, 'base64'));
    return `v1,${signer.update(`${id}.${timestamp}.${body}`).digest('base64')}`;
  });
  return {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    ...(signatures.length > 0 && { 'webhook-signature': signatures.join(' ') }),
  };
}

function failureOf({ statusCode = 0, headers }: IncomingMessage): Failure | undefined {
  if (statusCode >= 200 && statusCode < 300) return undefined;
  const given = headers['retry-after'] ?? '';
  const waitMs = /^\d+(\.\d+)?$/.test(given) ? Number(given) * 1000 : Date.parse(given) - Date.now();
  const advice = statusCode >= 300 && statusCode < 400 ? ', and redirects are not followed' : '';
  return {
    message: `The receiver answered ${[statusCode, STATUS_CODES[statusCode] ?? []].flat().join(' ')}${advice}.`,
    isRefusal: REFUSALS.includes(statusCode),
    retryAfterMs: waitMs > 0 ? Math.min(waitMs, LONGEST_RETRY_AFTER_MS) : undefined,
  };
}

/** One try. It gives undefined if the receiver took the alert. */
export async function post(
  { url, format }: Destination,
  alert: AlertEvent,
  secrets: readonly string[],
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const target = new URL(url);
  // Otherwise Discord answers before it knows whether the message is saved.
  if (format === 'discord') target.searchParams.set('wait', 'true');
  const body = JSON.stringify(BODIES[format](alert));
  const timeout = new AbortController();
  const timers = [setTimeout(() => timeout.abort(), TIMEOUT_MS)];
  const hurry = (): void => void timers.push(setTimeout(() => timeout.abort(), STOP_GRACE_MS));
  signal.addEventListener('abort', hurry);
  try {
    const request = (target.protocol === 'https:' ? httpsRequest : httpRequest)(target, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': 'termstream',
        ...signedHeaders(alert.id, body, secrets),
      },
      signal: timeout.signal,
    });
    request.on('error', () => {});
    const [response]: IncomingMessage[] = await once(request.end(body), 'response');
    // The status is the answer. The body is only read so that the connection can be used again.
    await finished(response.resume()).catch(() => {});
    return failureOf(response);
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    if (timeout.signal.aborted) return { message: `The receiver did not answer within ${TIMEOUT_MS / 1000} s.` };
    return { message: `The receiver cannot be reached (${code ?? name}).` };
  } finally {
    signal.removeEventListener('abort', hurry);
    timers.forEach(clearTimeout);
  }
}
