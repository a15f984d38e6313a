import { once } from 'node:events';
import { get } from 'node:http';
import { termReader } from '../../../src/query/token-reader.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import type { CorpusDocument } from '../../support/shared-data.ts';
import type { Bench, Suite } from '../harness/bench.ts';
import { DEFAULT_WINDOW, Server } from '../harness/embedded-server.ts';
import { median, quantile, type Sample, usageOf } from '../harness/measure.ts';
import { meter } from '../harness/servers.ts';
import { verdict } from '../harness/table.ts';

const SUBSCRIBERS = 200;

/** Each follows two words that are each in about one document of 200. */
async function queriesFor(documents: readonly CorpusDocument[]): Promise<string[]> {
  const termsOf = termReader((await loadModel()).newAnalyzer);
  const df = new Map<string, number>();
  for (const { title = '', text } of documents) {
    for (const term of termsOf(`${title}\n${text}`)) df.set(term, (df.get(term) ?? 0) + 1);
  }
  const distance = (word: string): number => Math.abs(Math.log((200 * (df.get(word) ?? 1)) / documents.length));
  const words = [...df.keys()]
    .filter((word) => /^[a-z]+$/.test(word) && termsOf(word)[0] === word)
    .sort((a, b) => distance(a) - distance(b));
  return words.slice(0, SUBSCRIBERS).map((word, i) => `(${word} OR ${words[SUBSCRIBERS + i]}) NOT group:sport`);
}

function ingest(documents: readonly CorpusDocument[], size: number, queries: readonly string[]): Promise<Sample> {
  return Server.with(async (server) => {
    let bytes = 0;
    for (const query of queries) {
      const [response] = await once(get(`${server.url}/api/events?match=${encodeURIComponent(query)}`), 'response');
      response.on('error', () => {}).on('data', (chunk: Buffer) => (bytes += chunk.length));
      if (response.statusCode !== 200) throw new Error(`The query ${query} was refused.`);
    }
    const bodies = server.bodies(documents, documents.length, size);
    let acceptedSeconds = 0;
    const sample = await meter([server.child], undefined, bodies.length * size, async () => {
      const start = performance.now();
      await server.send(bodies, size === 1 ? 32 : 2);
      acceptedSeconds = (performance.now() - start) / 1000;
      await server.settled();
    });
    return { ...sample, extra: { accepted: sample.items / acceptedSeconds, bytes } };
  });
}

async function measureIngest(bench: Bench): Promise<void> {
  const { label, documents } = bench.corpus('news-en');
  const queries = await queriesFor(documents);
  const cases = [
    { name: '500 a request', run: () => ingest(documents, 500, []) },
    { name: `the same, ${SUBSCRIBERS} filtered subscribers`, run: () => ingest(documents, 500, queries) },
    { name: 'one a request, 32 connections', run: () => ingest(documents.slice(0, documents.length / 4), 1, []) },
  ];
  const samples: Sample[][] = cases.map(() => []);
  for (let round = 0; round < bench.rounds; round++) {
    for (const [i, { run }] of cases.entries()) samples[i].push(await run());
  }
  const of = (i: number, read: (sample: Sample) => number): number => median(samples[i].map(read));
  const rate = (i: number): number => of(i, ({ items, seconds }) => items / seconds);
  const cpu = (i: number): number => of(i, ({ cpuSeconds, items }) => (1e6 * cpuSeconds) / items);
  const [cost, cpuCost] = [1 - rate(1) / rate(0), cpu(1) / cpu(0) - 1];
  bench.table(
    `HTTP ingest, ${label}`,
    cases.map(({ name }, i) => ({
      body: name,
      'accepted a second': of(i, ({ extra }) => Number(extra?.accepted)),
      'through all stages a second': rate(i),
      'CPU µs a document': cpu(i),
      'MB of events': i === 1 ? of(i, ({ extra }) => Number(extra?.bytes) / 1e6) : undefined,
      'rate lost %': i === 1 ? 100 * cost : undefined,
      'CPU added %': i === 1 ? 100 * cpuCost : undefined,
      target: i === 1 ? verdict('both under 20%', Math.max(cost, cpuCost) < 0.2) : undefined,
    })),
  );
}

async function measureAnalyze(bench: Bench, server: Server): Promise<void> {
  const { label, documents } = bench.corpus('news-en');
  const asked = documents.filter((_, i) => i % 20 === 0);
  const size = bench.scaled(DEFAULT_WINDOW);
  await server.send(
    server.bodies(
      documents.filter((_, i) => i % 20 !== 0),
      size,
      500,
    ),
    2,
  );
  await server.settled();
  const before = usageOf(server.child.pid).cpuSeconds;
  const times: number[] = [];
  for (const { title, text } of asked) {
    const start = performance.now();
    await server.post('analyze', JSON.stringify({ title, text }));
    times.push(performance.now() - start);
  }
  const p99 = quantile(times, 0.99);
  bench.table(`/api/analyze, a window of ${size.toLocaleString('en-US')} filled from ${label}`, [
    {
      'unseen texts': times.length,
      'median ms': median(times),
      'p99 ms': p99,
      'CPU ms a request': (1000 * (usageOf(server.child.pid).cpuSeconds - before)) / times.length,
      target: verdict('p99 under 25 ms', p99 < 25),
    },
  ]);
}

export const suite: Suite = {
  title: 'The gateway of an embedded `serve`: ingest, subscribers and /api/analyze',
  async run(bench) {
    await measureIngest(bench);
    await Server.with((server) => measureAnalyze(bench, server));
  },
};
