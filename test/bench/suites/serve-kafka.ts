import type { Suite } from '../harness/bench.ts';
import { withServers } from '../harness/servers.ts';
import { compareServe } from '../harness/whole-serve.ts';

export const suite: Suite = {
  title: 'A new `serve` on Kafka and Redis, from `produce` until every stage is done',
  headline: (bench) => withServers((servers) => compareServe(bench, bench.corpus('news-en'), servers)),
  run: (bench) => withServers((servers) => compareServe(bench, bench.corpus('short-en', 50_000), servers)),
};
