// Streams documents whose vocabulary never stops growing through one worker of each stage but alerts, with default settings,
// and prints speed and memory for each tenth of them.
import { readFileSync } from 'node:fs';
import { openKafkaLog } from '../../src/backends/kafka/kafka-log.ts';
import { TOPICS } from '../../src/stages/registry.ts';
import { seededRandom } from '../backends/reference.ts';
import { usageOf } from '../bench/harness/measure.ts';
import { startCli } from '../support/cli.ts';
import { startKafka } from '../support/services/kafka.ts';
import { redisCommand, startRedis } from '../support/services/redis.ts';
import { catchUp } from './run.ts';
import { soakIds } from './soak-ids.ts';
import { soakLarge } from './soak-large.ts';

const [mode, backend, ids = 2_000_000] = process.argv.slice(2);
if (mode === 'ids') process.exit((await soakIds(backend, Number(ids))) ? 0 : 1);
if (mode === 'large') process.exit((await soakLarge(backend)) ? 0 : 1);

const TENTH = Number(process.argv[2] ?? 2_000_000) / 10;
const STAGES = {
  vectorize: ['vectorize', 'documents'],
  similarity: ['similarity-0', 'ordered'],
  storylines: ['storylines', 'ordered'],
  trends: ['trends', 'ordered'],
};
const random = seededRandom(1);

const wordOf = (number) =>
  `${[...number.toString(15)].map((digit) => 'bcfhjklmnpqrtvw'[Number.parseInt(digit, 15)]).join('a')}o`;

/** 28 words by Zipf's law, and two that were never seen. Ten a second, by their own clock. */
function recordOf(n) {
  const words = Array.from({ length: 28 }, () => wordOf(Math.floor(10 * 20_000 ** random())));
  const text = [...words, wordOf(1e6 + 2 * n), wordOf(1e6 + 2 * n + 1)].join(' ');
  const timestamp = new Date(Date.UTC(2025, 0, 1) + n * 100).toISOString();
  return { key: `d${n}`, value: Buffer.from(JSON.stringify({ id: `d${n}`, text, timestamp })) };
}

const megabytesOf = ({ pid }) =>
  Math.round(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

const [kafka, redis] = await Promise.all([startKafka({ fullSpeed: true }), startRedis()]);
const log = await openKafkaLog({ brokers: [kafka.brokers], namespace: 'soak' }, TOPICS);
const place = ['--brokers', kafka.brokers, '--redis', redis.url, '--namespace', 'soak'];
const workers = Object.keys(STAGES).map((stage) => [stage, startCli(['worker', stage, ...place])]);
await Promise.all(workers.map(([, worker]) => worker.waitForOutput(/"Running"/)));

const cpuSeconds = () =>
  [...workers.map(([, worker]) => worker), redis.child].map(({ pid }) => usageOf(pid).cpuSeconds);
const rows = [];
for (let tenth = 0; tenth < 10; tenth++) {
  const records = Array.from({ length: TENTH }, (_, i) => recordOf(tenth * TENTH + i));
  const [began, cpuBefore] = [performance.now(), cpuSeconds()];
  await log.append('documents', records);
  for (const [group, topic] of Object.values(STAGES)) await catchUp(log, group, topic);
  const perSecond = Math.round((1000 * TENTH) / (performance.now() - began));
  const memory = Object.fromEntries(workers.map(([stage, worker]) => [`${stage} MB`, megabytesOf(worker)]));
  const redisBytes = /used_memory:(\d+)/.exec(await redisCommand(redis, 'info', 'memory'))[1];
  const terms = (await redisCommand(redis, 'hlen', 'soak:df:{soak:0/1}')) - 2;
  const cpu = cpuSeconds().map((seconds, i) => Math.round((1e6 * (seconds - cpuBefore[i])) / TENTH));
  rows.push({
    'documents a second': perSecond,
    'CPU µs of each, and Redis': cpu.join(' '),
    ...memory,
    'Redis MB': Math.round(redisBytes / 2 ** 20),
    terms,
  });
  console.error(JSON.stringify(rows.at(-1)));
}
console.table(rows);
const speed = rows[9]['documents a second'] / rows[1]['documents a second'];
console.log(`The last tenth ran at ${Math.round(100 * speed)}% of the second tenth's speed.`);
process.exit(0);
