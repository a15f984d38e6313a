import { join } from 'node:path';
import { Child } from '../../support/child.ts';
import { tempFolder } from '../../support/scratch.ts';
import { startKafka } from '../../support/services/kafka.ts';
import { startSharedRedis } from '../../support/services/shared-servers.ts';
import { type Sample, usageOf } from './measure.ts';
import { BENCH_ENV, type Program } from './programs.ts';

/** A Kafka and a Redis that nothing else uses, so their CPU time can be charged to the job at hand. */
export interface Servers {
  readonly brokers: string;
  readonly redis: string;
  readonly flags: readonly string[];
  readonly pids: { readonly broker: number; readonly redis: number };
  /** Where the broker keeps its topics. */
  readonly brokerFolder: string;
  /** Starts a program that is ended with the servers. */
  start(program: Program): Child;
  endPrograms(): Promise<unknown>;
}

export async function withServers(work: (servers: Servers) => Promise<void>): Promise<void> {
  const [kafka, redis] = await Promise.all([startKafka({ fullSpeed: true }), startSharedRedis()]);
  const children: Child[] = [];
  const endPrograms = (): Promise<unknown> => Promise.all(children.splice(0).map((child) => child.kill()));
  try {
    await work({
      endPrograms,
      brokers: kafka.brokers,
      redis: redis.url,
      flags: ['--brokers', kafka.brokers, '--redis', redis.url],
      pids: { broker: kafka.nodes[0].child.pid, redis: redis.child.pid },
      brokerFolder: join(kafka.nodes[0].folder, 'data'),
      start([command, ...args]) {
        const child = new Child(command, args, { cwd: tempFolder(), env: BENCH_ENV });
        children.push(child);
        return child;
      },
    });
  } finally {
    await endPrograms();
    await Promise.all([kafka.close(), redis.close()]);
  }
}

/** Times `work` on `items` documents. Its CPU time is that of the workers and Redis; the broker's stands beside it. */
export async function meter(
  workers: readonly Child[],
  servers: Servers | undefined,
  items: number,
  work: () => Promise<unknown>,
): Promise<Sample> {
  const total = (pids: number[], what: 'cpuSeconds' | 'peakBytes'): number =>
    pids.reduce((sum, pid) => sum + usageOf(pid)[what], 0);
  const parts = [workers.map(({ pid }) => pid), ...(servers ? [[servers.pids.redis], [servers.pids.broker]] : [])];
  const before = parts.map((pids) => total(pids, 'cpuSeconds'));
  const start = performance.now();
  await work();
  const seconds = (performance.now() - start) / 1000;
  const [worker, redis = 0, broker = 0] = parts.map((pids, i) => total(pids, 'cpuSeconds') - before[i]);
  const each = 1e6 / items;
  return {
    items,
    seconds,
    cpuSeconds: worker + redis,
    peakBytes: total(parts[0], 'peakBytes'),
    extra: servers && { 'of it worker': worker * each, 'of it Redis': redis * each, 'broker besides': broker * each },
  };
}
