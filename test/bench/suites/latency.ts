import type { Suite } from '../harness/bench.ts';
import { median, quantile } from '../harness/measure.ts';
import { java, type Program, termstream } from '../harness/programs.ts';
import { withServers } from '../harness/servers.ts';
import { verdict } from '../harness/table.ts';
import { TopicJob } from '../harness/topic-job.ts';

const A_SECOND = 1000;
const SECONDS = 4;
const WARM_UP_SECONDS = 12;
const TARGET = 1.5;

export const suite: Suite = {
  title: 'From produce to the committed keywords event, at 1,000 documents a second',
  headline: (bench) =>
    withServers(async (servers) => {
      const { brokers, redis, flags } = servers;
      const { label, documents } = bench.corpus('news-en');
      const paced = documents.slice(0, SECONDS * A_SECOND);
      const programs: Record<string, (namespace: string) => Program | Promise<Program>> = {
        termstream: (ns) => termstream('worker', 'vectorize', ...flags, '--namespace', ns),
        'Kafka Streams, Redis, commits every 10 ms': (ns) => java('StreamsJob', brokers, redis, ns, '10', '1'),
        'the same with its own state store': (ns) => java('StreamsJob', brokers, 'store', ns, '10', '1'),
      };
      const jobs = [];
      for (const [name, program] of Object.entries(programs)) {
        const job = await TopicJob.start(servers, program);
        await job.burst(documents);
        // The broker's JVM takes this long to compile its path for small transactions.
        await job.latencies(documents.slice(0, bench.scaled(WARM_UP_SECONDS * A_SECOND)), A_SECOND);
        jobs.push({ name, job, rounds: [] as number[][] });
      }
      for (let round = 0; round < bench.rounds; round++) {
        for (const { job, rounds } of jobs) rounds.push(await job.latencies(paced, A_SECOND));
      }

      const at = (rounds: number[][], share: number): number => median(rounds.map((one) => quantile(one, share)));
      const ours = at(jobs[0].rounds, 0.99);
      const rows = jobs.map(({ name, rounds }, index) => {
        const p99 = at(rounds, 0.99);
        return {
          '': name,
          'p50 ms': at(rounds, 0.5),
          'p99 ms': p99,
          'most ms': at(rounds, 1),
          'lead at p99': index > 0 ? p99 / ours : undefined,
          target: index > 0 ? verdict(String(TARGET), p99 >= TARGET * ours) : undefined,
        };
      });
      bench.table(`${label}, of which ${paced.length.toLocaleString('en-US')} a round`, rows);
    }),
};
