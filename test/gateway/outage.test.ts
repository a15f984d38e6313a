import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Child } from '../support/child.ts';
import { startCli, startHttpCli } from '../support/cli.ts';
import { lacks } from '../support/servers.ts';
import { startKafka } from '../support/services/kafka.ts';
import { startRedis } from '../support/services/redis.ts';
import { waitFor } from '../support/wait.ts';
import { call, listen } from './harness.ts';

describe.skipIf(lacks('kafka', 'redis'))('a gateway in its own process', () => {
  let kafka: Awaited<ReturnType<typeof startKafka>>;
  let redis: Awaited<ReturnType<typeof startRedis>>;
  let gateway: { child: Child; url: string };
  let worker: Child;
  const statusOf = async (path: string, body?: object) => (await call(gateway.url, path, { body })).status;
  const stats = async () => (await call(gateway.url, '/api/stats')).json;
  const patience = { intervalMs: 100 };

  beforeAll(async () => {
    [kafka, redis] = await Promise.all([startKafka({ proxied: true }), startRedis({ proxied: true })]);
    const flags = ['--brokers', kafka.brokers, '--redis', redis.url, '--analyzer', 'sklearn'];
    gateway = await startHttpCli(['gateway', ...flags]);
    worker = startCli(['worker', 'vectorize', '--probe-port', '0', ...flags]);
  });
  afterAll(async () => {
    await Promise.all([worker?.kill(), gateway?.child.kill()]);
    await Promise.all([kafka?.close(), redis?.close()]);
  });

  it('sees workers through the store, and names the stages that have none', async () => {
    expect(await statusOf('/api/documents', { id: 'a', text: 'router outage' })).toBe(202);
    await waitFor('the worker', async () => (await stats()).workers[0]?.documents === 1, patience);
    await waitFor('the verdict', async () => (await stats()).problems.length === 4, patience);
    expect(await stats()).toMatchObject({
      state: 'degraded',
      corpusSize: 1,
      problems: [
        'No similarity-0 worker is running.',
        'No storylines worker is running.',
        'No trends worker is running.',
        'No alerts worker is running.',
      ],
    });
  });

  it('still takes documents without Redis, and is not ready', async () => {
    redis.proxy.refuse();
    await waitFor('the outage', async () => (await statusOf('/readyz')) === 503, patience);
    expect([await statusOf('/healthz'), await statusOf('/api/stats')]).toEqual([200, 503]);
    expect(await statusOf('/api/documents', { id: 'b', text: 'disk full' })).toBe(202);
    redis.proxy.heal();
    await waitFor(
      'the count',
      async () => (await stats()).corpusSize === 2 && (await stats()).lag.vectorize === 0,
      patience,
    );
  });

  it('refuses documents without Kafka, and keeps its streams open through the outage', async () => {
    const stream = await listen(gateway.url, 'topic=keywords&from=start');
    await waitFor('the first events', () => stream.events.length === 2);
    kafka.nodes[0].proxy.refuse();
    expect(await statusOf('/api/documents', { id: 'c', text: 'fan loud' })).toBe(503);
    const opened = await listen(gateway.url, 'topic=keywords&from=start');
    kafka.nodes[0].proxy.heal();
    await waitFor(
      'the log',
      async () => (await statusOf('/api/documents', { id: 'c', text: 'fan loud' })) === 202,
      patience,
    );
    await waitFor('the event', () => stream.events.length >= 3 && opened.events.length >= 3);
    expect(stream.events.map(({ id }) => id).sort()).toEqual(['a', 'b', 'c']);
    await waitFor('the window', async () => (await statusOf('/api/documents/c')) === 200, patience);
  });
});
