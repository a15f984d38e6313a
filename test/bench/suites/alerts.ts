import { tempFile } from '../../support/scratch.ts';
import type { Bench, Suite } from '../harness/bench.ts';
import type { Contender } from '../harness/comparison.ts';
import type { CorpusName } from '../harness/corpus.ts';
import { selfTimed } from '../harness/measure.ts';
import { node } from '../harness/programs.ts';
import { mixedRules } from '../harness/rules.ts';

async function compareOn(bench: Bench, name: CorpusName): Promise<void> {
  const { label, path, documents } = bench.corpus(name);
  const [few, many] = [bench.scaled(10_000), bench.scaled(100_000)];
  const rules = await mixedRules(documents, many);
  const stage = (own: readonly unknown[], remark = ''): Contender => ({
    name: `alerts, ${own.length.toLocaleString('en-US')} rules${remark}`,
    measure: selfTimed(node('alerts.mjs', path, tempFile('rules.json', JSON.stringify(own)))),
  });
  await bench.compare(label, [
    stage(rules.slice(0, few)),
    { name: 'vectorize', measure: selfTimed(node('alerts.mjs', path)), target: 1 },
    // The lead over these two is the cost of ten times the rules.
    stage(await mixedRules(documents, many, few), ', as many alerts'),
    stage(rules, ', ten times the alerts'),
    stage([]),
  ]);
}

export const suite: Suite = {
  title: 'The alerts stage against one vectorizer, each alone on a data folder',
  headline: (bench) => compareOn(bench, 'news-en'),
  async run(bench) {
    for (const name of ['news-ko', 'short-en'] as const) await compareOn(bench, name);
  },
};
