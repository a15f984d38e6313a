// Sends every id twice through one vectorize worker with default settings, and prints N and memory for each tenth.
import { readFileSync } from 'node:fs';
import { pino } from 'pino';
import { openBackend } from '../../src/cli/backend.ts';
import { backendSettings } from '../../src/config/backend-settings.ts';
import { resolveSettings } from '../../src/config/resolve.ts';
import { uncommitted } from '../../src/monitoring/monitor.ts';
import { readCounts } from '../../src/storage/counts.ts';
import { DOCUMENTS } from '../../src/storage/log.ts';
import { usageOf } from '../bench/harness/measure.ts';
import { startCli } from '../support/cli.ts';
import { tempFolder } from '../support/scratch.ts';
import { startKafka } from '../support/services/kafka.ts';
import { redisCommand, startRedis } from '../support/services/redis.ts';

/** Ids in no order, which is the slower case. */
function recordOf(n) {
  const id = `${(Math.imul(n, 0x9e3779b1) >>> 0).toString(16)}-doc`;
  return { key: id, value: Buffer.from(JSON.stringify({ id, text: `ticket word${n % 1000}` })) };
}

/** Without the pages of the data folder's file, which the system takes back when it needs them. */
const megabytesOf = ({ pid }) =>
  Math.round(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

export async function soakIds(kind = 'kafka', ids = 2_000_000) {
  const [kafka, redis] = kind === 'kafka' ? await Promise.all([startKafka({ fullSpeed: true }), startRedis()]) : [];
  const flags = redis ? { brokers: kafka.brokers, redis: redis.url } : { data: tempFolder() };
  const worker = startCli([
    'worker',
    'vectorize',
    ...Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]),
  ]);
  await worker.waitForOutput(/"Running"/);
  const settings = resolveSettings(backendSettings, { flags });
  const { log, store } = await openBackend(settings, pino({ level: 'silent' }), { topics: [DOCUMENTS], shared: true });

  const tenth = ids / 5;
  const cpuSeconds = () =>
    [worker, redis?.child].reduce((sum, child) => sum + (child ? usageOf(child.pid).cpuSeconds : 0), 0);
  const rows = [];
  for (let sent = 0; sent < 2 * ids; sent += tenth) {
    const cpuBefore = cpuSeconds();
    await log.append(
      'documents',
      Array.from({ length: tenth }, (_, i) => recordOf((sent + i) % ids)),
    );
    await worker.waitFor('the worker', async () => (await uncommitted(log, 'vectorize', 'documents')) === 0, {
      timeoutMs: 900_000,
      intervalMs: 500,
    });
    const bytes = redis && /used_memory:(\d+)/.exec(await redisCommand(redis, 'info', 'memory'))[1];
    rows.push({
      sent: sent + tenth,
      N: (await readCounts(store, [])).totals.corpusSize,
      'CPU µs of each': Math.round((1e6 * (cpuSeconds() - cpuBefore)) / tenth),
      'worker MB': megabytesOf(worker),
      ...(redis && { 'Redis MB': Math.round(bytes / 2 ** 20), bytes: Number(bytes) }),
    });
    console.error(JSON.stringify(rows.at(-1)));
  }
  console.table(rows);
  if (redis) {
    const bytesAnId = (rows[4].bytes - rows[1].bytes) / (3 * tenth);
    console.log(`From the second row to the fifth, Redis took ${bytesAnId.toFixed(1)} bytes for each new id.`);
  }
  return rows.at(-1).N === ids;
}
