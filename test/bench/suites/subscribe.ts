import type { Child } from '../../support/child.ts';
import { CLI } from '../../support/paths.ts';
import type { Suite } from '../harness/bench.ts';
import { Deployment, PATIENCE } from '../harness/deployment.ts';
import { type Sample, usageOf } from '../harness/measure.ts';
import { withServers } from '../harness/servers.ts';

/** Settles once a subscriber has printed that many events. */
function printed(subscriber: Child, events: number): Promise<unknown> {
  let lines = 0;
  subscriber.process.stdout.on('data', (text: string) => {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
    subscriber.stdout = '';
  });
  return subscriber.waitFor(`${events} events`, () => lines >= events, { ...PATIENCE, intervalMs: 10 });
}

async function readAll(deployment: Deployment, items: number): Promise<Sample> {
  const start = performance.now();
  const subscriber = deployment.client('subscribe', 'keywords', '--from-beginning');
  await printed(subscriber, items);
  const sample = { items, seconds: (performance.now() - start) / 1000, ...usageOf(subscriber.pid) };
  await subscriber.kill();
  return sample;
}

export const suite: Suite = {
  title: '`subscribe keywords --from-beginning`, as a whole process',
  run: (bench) =>
    withServers(async (servers) => {
      const corpus = bench.corpus('news-en');
      const deployments = [await Deployment.start(CLI), await Deployment.start(CLI, servers)];
      for (const deployment of deployments) await deployment.ingest(corpus);
      const contenders = ['embedded, over HTTP', 'Kafka'].map((name, index) => ({
        name,
        measure: () => readAll(deployments[index], corpus.documents.length),
      }));
      await bench.compare(corpus.label, contenders, 'record');
      await Promise.all(deployments.map((deployment) => deployment.stop()));
    }),
};
