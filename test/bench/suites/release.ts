import { join } from 'node:path';
import { CLI } from '../../support/paths.ts';
import { buildRelease } from '../../support/release.ts';
import type { Bench, Suite } from '../harness/bench.ts';
import { type Measure, onOneCore } from '../harness/measure.ts';
import { node } from '../harness/programs.ts';
import { withServers } from '../harness/servers.ts';
import { TopicJob } from '../harness/topic-job.ts';

/** The least speed, as a share of the release's. The default analyzer now does more for each word. */
const TARGETS = { sklearn: 0.95, auto: 0.85 };
const IN_MEMORY = [
  ['sklearn', ['news-en', 'short-en', 'keywords-en-semeval2010']],
  ['auto', ['news-en', 'short-en', 'keywords-en-semeval2010']],
] as const;
const TOPIC_TO_TOPIC = [
  ['news-en', 'sklearn', 1],
  ['news-en', 'sklearn', 2],
  ['news-en', 'auto', 1],
  ['short-en', 'sklearn', 1],
] as const;

async function compare(bench: Bench, title: string, target: number, measureOf: (cli: string) => Promise<Measure>) {
  await bench.compare(title, [
    { name: 'this checkout', measure: await measureOf(CLI) },
    { name: '0.1.1', measure: await measureOf(await buildRelease()), target, compared: [] },
  ]);
}

export const suite: Suite = {
  title: 'Against release 0.1.1, which is built from git',
  async run(bench) {
    for (const [analyzer, names] of IN_MEMORY) {
      for (const { label, path } of names.map((name) => bench.corpus(name))) {
        await compare(bench, `In memory, ${analyzer}, ${label}`, TARGETS[analyzer], async (cli) => {
          const released = [process.execPath, join(cli, '../../../test/bench/drivers/keywords.mjs')];
          return onOneCore([...(cli === CLI ? node('keywords.mjs') : released), analyzer, path]);
        });
      }
    }
    await withServers(async (servers) => {
      for (const [name, analyzer, workers] of TOPIC_TO_TOPIC) {
        const { label, documents } = bench.corpus(name, 50_000);
        const title = `Topic to topic, ${analyzer}, workers: ${workers}, ${label}`;
        await compare(bench, title, TARGETS[analyzer], async (cli) => {
          const worker = [process.execPath, cli, 'worker', 'vectorize', ...servers.flags, '--analyzer', analyzer];
          const job = await TopicJob.start(servers, (namespace) => [...worker, '--namespace', namespace], workers);
          for (let round = 0; round < 2; round++) await job.burst(documents);
          return () => job.burst(documents);
        });
        await servers.endPrograms();
      }
    });
  },
};
