import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '../../gateway/browser.ts';
import { remedyFor } from '../../support/tools.ts';
import type { Bench, Suite } from '../harness/bench.ts';
import { Server } from '../harness/embedded-server.ts';
import { verdict } from '../harness/table.ts';

const FEED_RATE = 5000;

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
  title: 'The dashboard in Chromium, while documents pour in',
  async run(bench) {
    const remedy = remedyFor('chromium');
    if (remedy) console.error(`The page is left out, for want of Chromium: ${remedy}`);
    else await Server.with((server) => measurePage(bench, server));
  },
};
