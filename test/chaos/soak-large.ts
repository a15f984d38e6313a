// Sends four documents of 7.5 MB, whose words are all distinct, through `serve`, and prints its peak memory.
import { readFileSync } from 'node:fs';
import { startHttpCli } from '../support/cli.ts';
import { startKafka } from '../support/services/kafka.ts';
import { startRedis } from '../support/services/redis.ts';

/** The limit of each container in deploy/kubernetes. */
const LIMIT_MB = 2048;
const WORDS = 1_070_000;

function wordOf(n) {
  const digits = (((n * 7919) % 26 ** 5) + 26 ** 5).toString(26);
  return digits.replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
}

export async function soakLarge(kind = 'kafka') {
  const [kafka, redis] = kind === 'kafka' ? await Promise.all([startKafka({ fullSpeed: true }), startRedis()]) : [];
  const { child, url } = await startHttpCli([
    'serve',
    ...(redis ? ['--brokers', kafka.brokers, '--redis', redis.url] : []),
  ]);
  for (let n = 0; n < 4; n++) {
    const text = Array.from({ length: WORDS }, (_, i) => wordOf(n * WORDS + i)).join(' ');
    await fetch(`${url}/api/documents`, { method: 'POST', body: JSON.stringify({ id: `large${n}`, text }) });
  }
  const isDone = async () => {
    const { corpusSize, lag } = await (await fetch(`${url}/api/stats`)).json();
    return corpusSize === 4 && Object.values(lag).every((each) => each === 0);
  };
  await child.waitFor('every stage', isDone, { timeoutMs: 500_000, intervalMs: 1000 });
  const peak = Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] / 1024);
  console.log(
    `serve took at most ${peak} MB, of ${LIMIT_MB}. Its warnings:\n${child.stderr.match(/^.*"level":"?(40|warn).*$/gm)?.join('\n') ?? 'none'}`,
  );
  return peak < LIMIT_MB;
}
