import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { termReader } from '../../../src/query/token-reader.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import { launchBrowser } from '../../gateway/browser.ts';
import type { CorpusDocument } from '../../support/shared-data.ts';
import { remedyFor } from '../../support/tools.ts';
import type { Bench, Suite } from '../harness/bench.ts';
import { DEFAULT_WINDOW, Server } from '../harness/embedded-server.ts';
import { median, quantile, type Sample, usageOf } from '../harness/measure.ts';
import { meter } from '../harness/servers.ts';
import { verdict } from '../harness/table.ts';

const SUBSCRIBERS = 200;
const FEED_RATE = 5000;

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

async function measurePage(bench: Bench, server: Server): Promise<void> {
  const { label, documents } = bench.corpus('short-en');
  const seconds = bench.quick ? 8 : 20;
  const browser = await launchBrowser();
  const pages = await Promise.all(
    ['', 'feed', 'system'].map(async (view) => {
      const page = await browser.newPage();
      const session = await page.context().newCDPSession(page);
      await Promise.all([
        session.send('Performance.enable', { timeDomain: 'threadTicks' }),
        page.goto(`${server.url}/#/${view}`),
      ]);
      await page.waitForSelector('h1');
      await page.evaluate(`globalThis.longest = 0;
        new PerformanceObserver((list) => list.getEntries().forEach((task) => longest = Math.max(longest, task.duration)))
          .observe({ type: 'longtask' })`);
      const read = async (): Promise<Record<string, number>> => {
        await session.send('HeapProfiler.collectGarbage');
        const { metrics } = await session.send('Performance.getMetrics');
        return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
      };
      return { view: view || 'overview', page, read };
    }),
  );
  const corpusSize = async (): Promise<number> => (await (await fetch(`${server.url}/api/stats`)).json()).corpusSize;
  const feed = async (duration: number): Promise<number> => {
    const bodies = server.bodies(documents, duration * FEED_RATE, FEED_RATE / 10);
    const [before, start] = [await corpusSize(), performance.now()];
    for (const [i, body] of bodies.entries()) {
      await server.post('documents', body);
      await sleep(Math.max(start + 100 * (i + 1) - performance.now(), 0));
    }
    return (1000 * ((await corpusSize()) - before)) / (performance.now() - start);
  };
  await feed(seconds / 2);
  const before = await Promise.all(pages.map(({ read }) => read()));
  const counted = await feed(seconds);
  const rows = pages.map(async ({ view, page, read }, i) => {
    const longest = Number(await page.evaluate('longest'));
    const after = await read();
    const growth = (after.JSHeapUsedSize - before[i].JSHeapUsedSize) / 1e6;
    return {
      view,
      'counted a second': counted,
      'main thread busy %': (100 * (after.TaskDuration - before[i].TaskDuration)) / seconds,
      'longest task ms': longest || 'under 50',
      'heap MB': after.JSHeapUsedSize / 1e6,
      'growth MB': growth,
      'DOM nodes': `${before[i].Nodes} to ${after.Nodes}`,
      target: verdict(
        'tasks under 200 ms, growth under 1 MB',
        counted > 0.95 * FEED_RATE && longest < 200 && growth < 1,
      ),
    };
  });
  bench.table(`The page in Chromium, over ${seconds} s of 5,000 a second from ${label}`, await Promise.all(rows));
  await browser.close();
}

export const suite: Suite = {
  title: 'The gateway of an embedded `serve`: ingest, subscribers, /api/analyze and the page',
  async run(bench) {
    await measureIngest(bench);
    await Server.with((server) => measureAnalyze(bench, server));
    const remedy = remedyFor('chromium');
    if (remedy) console.error(`The page is left out, for want of Chromium: ${remedy}`);
    else await Server.with((server) => measurePage(bench, server));
  },
};
