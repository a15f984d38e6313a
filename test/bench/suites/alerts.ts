import { tempFile } from '../../support/scratch.ts';
import type { Suite } from '../harness/bench.ts';
import { selfTimed } from '../harness/measure.ts';
import { node } from '../harness/programs.ts';
import { mixedRules } from '../harness/rules.ts';

export const suite: Suite = {
  title: 'The alerts stage against one vectorizer, each alone on a data folder',
  async run(bench) {
    for (const name of ['news-en', 'news-ko', 'short-en'] as const) {
      const { label, path, documents } = bench.corpus(name);
      const rules = await mixedRules(documents, bench.scaled(100_000));
      const withRules = (count: number) => ({
        name: `alerts, ${count.toLocaleString('en-US')} rules`,
        measure: selfTimed(node('alerts.mjs', path, tempFile('rules.json', JSON.stringify(rules.slice(0, count))))),
      });
      await bench.compare(label, [
        withRules(bench.scaled(10_000)),
        { name: 'vectorize', measure: selfTimed(node('alerts.mjs', path)), target: 1 },
        // Its lead is the cost of ten times the rules, which should be at most 3.
        withRules(bench.scaled(100_000)),
        withRules(0),
      ]);
    }
  },
};
