import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { followEvents } from '../../src/cli/http-client.ts';
import { follow } from '../../src/runtime/subscription.ts';
import { TcpProxy } from '../support/services/proxy.ts';
import { waitFor } from '../support/wait.ts';
import { call, listen, startLoneGateway } from './harness.ts';

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, i) => from + i);
const numbersIn = ({ events }: { events: { n: number }[] }) => events.map(({ n }) => n);

/** Events are numbered, and hold the term "even" or "odd". */
async function setUp(options = {}) {
  const gateway = await startLoneGateway({}, options);
  onTestFinished(gateway.close);
  let count = 0;
  const emit = (amount: number, padding = 0) => {
    const records = range(count, count + amount).map((n) => ({
      key: null,
      value: Buffer.from(
        JSON.stringify({ n, terms: [n % 2 ? 'odd' : 'even'], padding: randomBytes(padding / 2).toString('hex') }),
      ),
    }));
    count += amount;
    return gateway.backend.log.append('similar', records);
  };
  const metric = async (name: string) =>
    Number(new RegExp(`^termstream_${name} (\\d+)`, 'm').exec((await call(gateway.url, '/metrics')).text)?.[1]);
  return { ...gateway, emit, metric };
}

async function openUnread(url: string): Promise<IncomingMessage> {
  const [response] = await once(get(`${url}/api/events?topic=similar`), 'response');
  return response.on('error', () => {});
}

describe('GET /api/events', () => {
  it('starts at the end or the start, and filters', async () => {
    const { url, emit } = await setUp();
    await emit(3);
    const [fresh, all, odd] = await Promise.all(
      ['', '&from=start', '&from=start&match=odd'].map((query) => listen(url, `topic=similar${query}`)),
    );
    await emit(3);
    await waitFor('the last event', () => [fresh, all, odd].every((stream) => numbersIn(stream).includes(5)));
    expect([fresh, all, odd].map(numbersIn)).toEqual([range(3, 6), range(0, 6), [1, 3, 5]]);
  });

  it('resumes from any id with no gap and no repeat, while events keep coming', async () => {
    const { url, emit } = await setUp();
    const witness = await listen(url, 'topic=similar');
    await emit(20);
    await waitFor('the first events', () => witness.events.length === 20);
    let total = 20;
    const property = fc.asyncProperty(
      fc.nat(19),
      fc.integer({ min: 2, max: 30 }),
      fc.boolean(),
      async (at, more, odd) => {
        total += more;
        const query = `topic=similar${odd ? '&match=odd' : ''}`;
        const [stream] = await Promise.all([listen(url, query, witness.ids[at]), emit(more)]);
        const expected = range(at + 1, total).filter((n) => !odd || n % 2 === 1);
        await waitFor('the rest', () => numbersIn(stream).at(-1) === expected.at(-1), { intervalMs: 2 });
        stream.close();
        expect(numbersIn(stream)).toEqual(expected);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 20 });
  });

  it('gives an id before any event, so that an early drop loses nothing', async () => {
    const { url, emit } = await setUp();
    const first = await listen(url, 'topic=similar');
    await waitFor('an id', () => first.lastId);
    first.close();
    await emit(2);
    const second = await listen(url, 'topic=similar', first.lastId);
    await waitFor('both events', () => second.events.length === 2);
    expect(numbersIn(second)).toEqual([0, 1]);
  });

  it('refuses what it cannot honour, and says why', async () => {
    const { url } = await setUp();
    const errorOf = async (query: string, id = '') => {
      const { status, json } = await call(url, `/api/events?${query}`, { headers: { 'last-event-id': id } });
      return [status, json.error.field];
    };
    expect(await errorOf('topic=documents')).toEqual([400, 'topic']);
    expect(await errorOf('match=(apple')).toEqual([400, 'match']);
    expect(await errorOf('macth=apple')).toEqual([400, 'macth']);
    expect(await errorOf('', 'x')).toEqual([400, 'Last-Event-ID']);
    expect(await errorOf('', '99')).toEqual([410, 'Last-Event-ID']);
    expect(await errorOf('', '0-0')).toEqual([410, 'Last-Event-ID']);
  });

  it('says so when the events after an id have been dropped', async () => {
    const { url, emit, backend } = await setUp({ topicBytes: 100_000 });
    for (let i = 0; i < 10; i++) await emit(5, 10_000);
    const [{ start }] = await backend.log.bounds('similar');
    expect((await call(url, '/api/events?topic=similar', { headers: { 'last-event-id': '1' } })).status).toBe(410);
    const gaps: number[][] = [];
    const options = { from: [1], signal: new AbortController().signal, onGap: (...gap: number[]) => gaps.push(gap) };
    const batches = follow(backend.log, 'similar', options);
    expect((await batches.next()).value.records[0].offset).toBe(start);
    await batches.return(undefined);
    expect(gaps).toEqual([[0, 1, start]]);
  });

  it('cuts off a client that takes nothing, and serves the others in full', async () => {
    const { url, emit, metric } = await setUp({ patienceMs: 1500 });
    const stuck = await openUnread(url);
    await emit(400, 100_000);
    await waitFor('the cut', async () => (await metric('slow_subscribers_total')) === 1);
    let received = 0;
    await new Promise((ended) => stuck.on('data', (chunk) => (received += chunk.length)).on('close', ended));
    expect(received).toBeLessThan(20_000_000);
    const other = await listen(url, 'topic=similar');
    await emit(1);
    await waitFor('the event', () => other.events.length === 1);
    expect(await metric('event_subscribers')).toBe(1);
  });

  it('lets a client that fell behind catch up from the log', async () => {
    const { url, emit } = await setUp({ patienceMs: 60_000 });
    const [late, prompt] = await Promise.all([openUnread(url), listen(url, 'topic=similar&match=odd')]);
    await emit(200, 100_000);
    await waitFor('the prompt client', () => prompt.events.length === 100);
    let text = '';
    late.on('data', (chunk) => (text += String(chunk).replace(/x+/g, '')));
    await emit(1);
    await waitFor('the late client', () => text.includes('"n":200'));
    expect([...text.matchAll(/"n":(\d+)/g)].map((match) => Number(match[1]))).toEqual(range(0, 201));
  });

  it('reads a topic once for all who watch it, and not at all when nobody does', async () => {
    const { url, backend, metric } = await setUp();
    const reader = vi.spyOn(backend.log, 'reader');
    const readersOf = (topic: string) => reader.mock.results.filter((_, i) => reader.mock.calls[i][0] === topic);
    const streams = await Promise.all(range(0, 5).map(() => listen(url, 'topic=similar')));
    await waitFor('the reader', () => readersOf('similar').length > 0);
    const closed = vi.spyOn(readersOf('similar')[0].value, 'close');
    for (const stream of streams) stream.close();
    await waitFor('its end', async () => closed.mock.calls.length === 1 && (await metric('event_subscribers')) === 0);
    expect([readersOf('similar').length, readersOf('keywords').length]).toEqual([1, 0]);
  });
});

describe('followEvents', () => {
  it('goes on where it stopped after a lost connection', async () => {
    const { url, emit } = await setUp();
    const proxy = await TcpProxy.start(Number(new URL(url).port));
    onTestFinished(() => proxy.close());
    await emit(2);
    const seen: number[] = [];
    const gateway = { url: `http://127.0.0.1:${proxy.port}` };
    for await (const { events } of followEvents(gateway, { topic: 'similar', fromBeginning: true })) {
      if (events.length === 0) continue;
      if (seen.push(...events.map((event) => JSON.parse(event).n)) >= 5) break;
      if (seen.length !== 2) continue;
      proxy.dropConnections();
      await emit(3);
    }
    expect(seen).toEqual(range(0, 5));
  });
});
