import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTlsServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { ROOT } from '../support/paths.ts';
import { HOST } from '../support/ports.ts';

/** What serialize.py wrote with confluent-kafka, and what Apicurio Registry 2.3.1 answered about its schemas. */
export const RECORDED = JSON.parse(readFileSync(join(ROOT, 'test', 'fixtures', 'registry.json'), 'utf8'));

export function recorded(name: string): { key: Buffer | null; value: Buffer | null } {
  const { key, value } = RECORDED.records[name];
  return { key: key && Buffer.from(key, 'base64'), value: value && Buffer.from(value, 'base64') };
}

export function framed(id: number, ...payload: (Buffer | number[])[]): Buffer {
  const header = Buffer.alloc(5);
  header.writeInt32BE(id, 1);
  return Buffer.concat([header, ...payload.map((bytes) => Buffer.from(bytes))]);
}

/** Gives the recorded answers, and whatever is added to `answers`. While `failure` is set, it gives that. */
export async function startRegistry(options: { tls?: ServerOptions; authorization?: string } = {}) {
  const listener: RequestListener = ({ url = '', headers }, response) => {
    registry.asked.push(url);
    const answer = registry.answers[url.slice(1)];
    const [status, body] =
      headers.authorization !== options.authorization
        ? [401, { error_code: 401 }]
        : (registry.failure ?? (answer ? [200, answer] : [404, { error_code: 40403, message: 'Schema not found' }]));
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));
  };
  const server = options.tls ? createTlsServer(options.tls, listener) : createServer(listener);
  await once(server.listen(0, HOST), 'listening');
  const registry = {
    url: `${options.tls ? 'https' : 'http'}://${HOST}:${(server.address() as AddressInfo).port}`,
    answers: structuredClone(RECORDED.answers),
    asked: [] as string[],
    failure: undefined as [status: number, body: unknown] | undefined,
    close: (): void => server.close().closeAllConnections(),
  };
  return registry;
}
