import { statSync } from 'node:fs';
import { CLI } from '../../support/paths.ts';
import { buildRelease } from '../../support/release.ts';
import type { Bench } from './bench.ts';
import type { Corpus } from './corpus.ts';
import { Deployment } from './deployment.ts';
import type { Sample } from './measure.ts';
import type { Servers } from './servers.ts';
import { verdict } from './table.ts';

const TARGETS = { speed: 2, size: 3 };

/** `serve` with every stage against release 0.1.1: its speed, and then the bytes that it has stored. */
export async function compareServe(bench: Bench, corpus: Corpus, servers?: Servers): Promise<void> {
  const builds = [
    { name: 'this checkout', cli: CLI, bytes: 0 },
    { name: '0.1.1', cli: await buildRelease(), bytes: 0 },
  ];
  const contenders = builds.map((build) => ({
    name: build.name,
    target: TARGETS.speed,
    async measure(): Promise<Sample> {
      const deployment = await Deployment.start(build.cli, servers);
      if (build.cli === CLI) await deployment.addRule('crude AND oil');
      const sample = await deployment.ingest(corpus);
      build.bytes = await deployment.stop();
      return { ...sample, extra: { ...sample.extra, 'cores busy': sample.cpuSeconds / sample.seconds } };
    },
  }));
  // The broker's JVM would otherwise compile its code in the first contender's time.
  if (servers) await contenders[0].measure();
  await bench.compare(`\`serve\` ${servers ? 'on Kafka and Redis' : 'on a data folder'}: ${corpus.label}`, contenders);

  const rows = builds.map(({ name, bytes }, index) => {
    const lead = bytes / builds[0].bytes;
    const row = {
      '': name,
      'bytes a document': bytes / corpus.documents.length,
      'times the input': bytes / statSync(corpus.path).size,
    };
    return index === 0 ? row : { ...row, lead, target: verdict(String(TARGETS.size), lead >= TARGETS.size) };
  });
  bench.table(`Bytes ${servers ? 'written to Kafka' : 'in the data folder'}: ${corpus.label}`, rows);
}
