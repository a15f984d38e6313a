import type { Suite } from '../harness/bench.ts';
import { compareServe } from '../harness/whole-serve.ts';

export const suite: Suite = {
  title: 'A new `serve` on a data folder, from `produce` until every stage is done',
  headline: (bench) => compareServe(bench, bench.corpus('news-en')),
  run: (bench) => compareServe(bench, bench.corpus('short-en', 50_000)),
};
