import { expect, it, onTestFinished } from 'vitest';
import { unkeyedProducer } from '../stages/servers.ts';
import { runCli, startCli, startHttpCli } from '../support/cli.ts';
import { freshNamespace } from '../support/scratch.ts';
import { lacks, sharedKafka, sharedRedis } from '../support/servers.ts';

it.skipIf(lacks('kafka', 'redis'))(
  "commands match straight from Kafka, without being told the producer's field names",
  async () => {
    const [brokers, redis] = await Promise.all([sharedKafka(), sharedRedis()]);
    const namespace = freshNamespace('query');
    const place = ['--brokers', brokers, '--namespace', namespace];
    const fields = ['--text-field', 'body', '--id-field', 'no', '--author-field', 'by'];
    const { child } = await startHttpCli(['serve', ...place, '--redis', redis, ...fields]);
    onTestFinished(() => child.kill());
    const send = await unkeyedProducer(brokers, `${namespace}.documents`, () => 0);
    await send([
      { no: 'paint', body: 'She painted her house white.' },
      { no: 'phrase', body: 'The White House sent a budget.' },
      { no: 'spaced', body: '삼성 전자가 발표했다' },
      { no: 'apart', body: '삼성의 전자 제품' },
      { no: 'author', body: 'Anything', by: 'Kim' },
    ]);

    const match = '"white house" OR 삼성전자 OR author:kim';
    const idsIn = (lines: string) => lines.match(/(?<=^\{(?:"v":1,)?"id":")\w+/gm)?.sort();
    const subscriber = startCli(['subscribe', 'similar', ...place, '--from-beginning', '--match', match]);
    await subscriber.waitFor('the events', () => Number(idsIn(subscriber.stdout)?.length) >= 3);
    const { stdout } = await runCli(['search', match, ...place]);
    await subscriber.stop();
    for (const printed of [subscriber.stdout, stdout]) expect(idsIn(printed)).toEqual(['author', 'phrase', 'spaced']);
    expect(stdout).toContain('"matched":["White House"]');
  },
);
