import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench, Suite } from '../harness/bench.ts';
import { DEFAULT_WINDOW, Server } from '../harness/embedded-server.ts';
import { median, quantile, timed, usageOf } from '../harness/measure.ts';
import { searchQueries } from '../harness/search-queries.ts';
import { type Row, verdict } from '../harness/table.ts';

const QUERIES_OF_A_KIND = 200;
const WARM_UP = 30;
const MAX_QUERY_LENGTH = 4000;

const searchPath = (query: string): string => `search?${new URLSearchParams({ q: query })}`;

async function measureLatency(server: Server, kinds: Record<string, string[]>): Promise<Row[]> {
  for (const queries of Object.values(kinds))
    for (const query of queries.slice(0, WARM_UP)) await server.get(searchPath(query));
  const rows: Row[] = [];
  const all: number[] = [];
  for (const [query, queries] of Object.entries(kinds)) {
    const before = usageOf(server.child.pid).cpuSeconds;
    const [times, totals]: number[][] = [[], []];
    for (const each of queries.slice(WARM_UP)) {
      times.push(await timed(async () => totals.push(JSON.parse(await server.get(searchPath(each))).total)));
    }
    const cpu = (1000 * (usageOf(server.child.pid).cpuSeconds - before)) / times.length;
    rows.push({
      query,
      'median matches': median(totals),
      'median ms': median(times),
      'p99 ms': quantile(times, 0.99),
      'CPU ms a request': cpu,
    });
    all.push(...times);
  }
  const p99 = quantile(all, 0.99);
  return [
    ...rows,
    { query: 'all', 'median ms': median(all), 'p99 ms': p99, target: verdict('p99 under 25 ms', p99 < 25) },
  ];
}

/** As many as fit in one query, with OR between them. */
function longest(queries: readonly string[]): string {
  const fitting = [...new Set(queries)].reduce((text, next) =>
    text.length + next.length < MAX_QUERY_LENGTH && Buffer.byteLength(text) < MAX_QUERY_LENGTH
      ? `${text} OR ${next}`
      : text,
  );
  return searchPath(fitting);
}

/** How long single documents wait to be accepted while a heavy request runs. */
async function measureIngest(server: Server, kinds: Record<string, string[]>): Promise<Row[]> {
  const requests = {
    nothing: undefined,
    'the longest query of words': longest([...kinds.word, ...kinds['two words']]),
    'of phrases': longest(kinds.phrase),
    'of prefixes': longest(kinds.prefix),
    'keywords of the window': 'keywords',
    'its digest': 'digest',
    'a comparison of all time with itself':
      'compare?by=periods&a=1970-01-01/2999-01-01&b=1970-01-01/2999-01-01&format=csv',
  };
  const rows: Row[] = [];
  for (const [during, path] of Object.entries(requests)) {
    let took: number | undefined;
    const running = timed(() => (path ? server.get(path) : sleep(1000))).then((ms) => (took = ms));
    running.catch(() => (took = 0));
    const waits: number[] = [];
    while (took === undefined) {
      waits.push(await timed(() => server.post('documents', `{"text": "probe ${rows.length} ${waits.length}"}`)));
      await sleep(10);
    }
    await running;
    const most = Math.max(...waits);
    const target = path && verdict('under 100 ms', most < 100);
    rows.push({ during, 'its own ms': path && took, 'median wait ms': median(waits), 'longest wait ms': most, target });
  }
  return rows;
}

function measure(bench: Bench, name: 'news-en' | 'news-ko'): Promise<void> {
  return Server.with(async (server) => {
    const { label, documents } = bench.corpus(name);
    const size = bench.scaled(DEFAULT_WINDOW);
    const kinds = await searchQueries(documents, WARM_UP + bench.scaled(QUERIES_OF_A_KIND));
    await server.send(server.bodies(documents, size, 500), 2);
    await server.settled();
    const window = `a window of ${size.toLocaleString('en-US')} filled from ${label}`;
    const loading = await timed(() => server.get('search'));
    const first = { query: 'the first, which loads the window', 'median ms': loading };
    bench.table(`/api/search with ten snippets, ${window}`, [...(await measureLatency(server, kinds)), first]);
    bench.table(`Ingest beside heavy requests, ${window}`, await measureIngest(server, kinds));
  });
}

export const suite: Suite = {
  title: 'Search in an embedded `serve`, and what queries cost ingest',
  async run(bench) {
    await measure(bench, 'news-en');
    await measure(bench, 'news-ko');
  },
};
