import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { setTopicConfig, topicConfig } from '../../src/backends/kafka/client/admin.ts';
import { EVENT_TOPICS, TOPICS } from '../../src/stages/registry.ts';
import { readRange } from '../../src/storage/log-range.ts';
import { runCli, startCli } from '../support/cli.ts';
import { freshNamespace, tempFolder } from '../support/scratch.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { operator } from './kcat.ts';
import { openPipeline } from './pipeline.ts';

const DAY = 86_400_000;
const words = (count) => Array.from({ length: count }, (_, i) => `word${i}`).join(' ');
const record = (value) => ({ key: null, value: Buffer.from(value) });

async function open(flags = {}, topics?) {
  const { brokers, redis } = await sharedServers();
  const pipeline = await openPipeline({ brokers, redis, ...flags }, topics);
  const { log, until } = pipeline;
  const settingOf = async (topic, name) =>
    (await log.ask('testing', (session) => topicConfig(session, log.nameOf(topic), [name])))[name];
  async function configure(topic, name, value) {
    await log.ask('testing', (session) => setTopicConfig(session, log.nameOf(topic), { [name]: value }));
    await until('the setting', async () => (await settingOf(topic, name)) === String(value));
  }
  const daysOf = async (topic) => Math.floor(Number(await settingOf(topic, 'retention.ms')) / DAY);
  return { ...pipeline, brokers, settingOf, configure, daysOf };
}

describe.skipIf(lacks('kafka', 'redis'))('a topic with a small max.message.bytes', () => {
  it('gets every event that fits, and each other one becomes a dead letter', async () => {
    const { log, send, start, events, counts, configure } = await open({ compression: 'none' });
    for (const topic of ['keywords', 'ordered', 'similar', 'dead-letters'])
      await configure(topic, 'max.message.bytes', 20_000);
    const small = Array.from({ length: 300 }, (_, i) => ({ id: `s${i}`, text: `only${i} here${i}` }));
    const large = ['first', 'second'].map((id) => ({ id, text: words(5000) }));
    await send([...small.slice(0, 150), ...large, ...small.slice(150)]);
    const workers = [await start('vectorize'), await start('similarity')];

    const ids = small.map(({ id }) => id);
    expect((await events('keywords', 300)).map(({ id }) => id)).toEqual(ids);
    expect((await events('similar', 300)).map(({ id }) => id)).toEqual(ids);
    const letters = await events('dead-letters', 4);
    expect(letters.map(({ code, key, reason }) => [code, key, /topic (\S+)\./.exec(reason)[1]])).toEqual([
      ['EVENT_TOO_LARGE', 'first', log.nameOf('keywords')],
      ['EVENT_TOO_LARGE', 'second', log.nameOf('keywords')],
      ['EVENT_TOO_LARGE', 'first', log.nameOf('similar')],
      ['EVENT_TOO_LARGE', 'second', log.nameOf('similar')],
    ]);
    expect((await counts()).totals.corpusSize).toBe(302);
    await expect
      .poll(() => workers.map(({ report }) => report()))
      .toMatchObject([
        { state: 'running', restarts: 0, deadLetters: 2 },
        { state: 'running', restarts: 0, deadLetters: 2 },
      ]);
  });

  it('gives back large records of the ordered log whole, though writers interleave and wherever a read begins', async () => {
    const { log, configure, until } = await open({ partitions: 3 }, ['documents', 'ordered']);
    await configure('ordered', 'max.message.bytes', 10_000);
    const sent = [0, 1, 2].map((writer) =>
      [100, 70_000, 9990, 5].map((size) => `${writer}${words(20_000)}`.slice(0, size)),
    );
    const claims = await Promise.all(sent.map((_, partition) => log.claim('writers', 'documents', partition)));
    await Promise.all(
      claims.map((claim, writer) => {
        const outputs = [{ topic: 'ordered', partition: 0, records: sent[writer].map(record) }];
        return claim.commit(outputs, { offset: 0, metadata: '' });
      }),
    );
    async function readFrom(start) {
      const all = [];
      for await (const { records } of readRange(log, 'ordered', { ...(await log.bounds('ordered'))[0], start })) {
        all.push(...records.map(({ offset, value }) => ({ offset, text: String(value) })));
      }
      return all;
    }
    const all = await until('the records', async () => readFrom(0).then((found) => found.length === 12 && found));
    expect([0, 1, 2].map((writer) => all.map(({ text }) => text).filter((text) => text[0] === String(writer)))).toEqual(
      sent,
    );
    for (const start of all.map(({ offset }) => offset)) {
      expect(await readFrom(start)).toEqual(all.filter(({ offset }) => offset >= start));
    }
  });

  it('refuses only the append that holds a record too large for it', async () => {
    const { log, read, configure } = await open({}, ['documents']);
    await configure('documents', 'max.message.bytes', 1000);
    const many = Array.from({ length: 500 }, (_, i) => i);
    const outcomes = await Promise.allSettled(
      [['-1'], [words(500)], many.map(String)].map((values) => log.append('documents', values.map(record))),
    );
    expect(outcomes.map(({ reason }) => reason?.message)).toEqual([
      undefined,
      expect.stringContaining('too large'),
      undefined,
    ]);
    expect(await read('documents')).toEqual([-1, ...many]);
  });
});

describe.skipIf(lacks('kafka', 'redis'))('the retention of topics', () => {
  it('is a week for events, and follows --retention for documents and the ordered log', async () => {
    for (const [flags, days] of [
      [{}, -1],
      [{ retention: '30d' }, 60],
      [{ retention: '1h' }, 7],
    ]) {
      const { daysOf } = await open(flags);
      for (const { name } of EVENT_TOPICS) expect(await daysOf(name)).toBe(7);
      expect([await daysOf('documents'), await daysOf('ordered')]).toEqual([days, days]);
    }
  });

  it("is lowered to --retention's limit by a worker that runs, and not by one that is refused", async () => {
    const { args, send, events, configure, daysOf, settingOf } = await open();
    await configure('keywords', 'retention.ms', -1);
    const worker = (retention) => ['worker', 'vectorize', ...args, '--probe-port', '0', '--retention', retention];
    const child = startCli(worker('30d'));
    onTestFinished(() => child.kill());
    await send([{ id: 'a', text: 'harbour crane' }]);
    await events('keywords', 1);
    const topics = ['documents', 'ordered', 'keywords', 'similar'];
    await expect.poll(() => Promise.all(topics.map(daysOf)), { timeout: 30_000 }).toEqual([60, 60, 60, 7]);
    expect(await settingOf('ordered', 'retention.bytes')).toBe(String(4 * 2 ** 30));
    await child.stop();
    expect((await runCli(worker('1d'))).code).toBe(1);
    expect(await daysOf('documents')).toBe(60);
  });

  it('is never changed for a topic that is not ours', async () => {
    const { brokers } = await sharedServers();
    const [admin, topic] = [await operator(brokers), freshNamespace('theirs')];
    await admin.createTopics({
      topics: [{ topic, configEntries: [{ name: 'retention.ms', value: '-1' }] }],
      waitForLeaders: false,
    });
    const { log } = await open({ inputTopic: topic }, []);
    expect(await log.limitAge([...TOPICS, { name: 'input' }], DAY)).toEqual([]);
    expect(await log.ask('testing', (session) => topicConfig(session, topic, ['retention.ms']))).toEqual({
      'retention.ms': '-1',
    });
  });
});

it('the data folder drops records past a limit in time, but none that a stage has yet to read', async () => {
  const { log, read } = await openPipeline({ data: tempFolder() });
  const clock = vi.spyOn(Date, 'now');
  onTestFinished(() => clock.mockRestore());
  for (const day of [1, 2, 3, 9]) {
    clock.mockReturnValue(day * DAY);
    for (const topic of ['documents', 'keywords', 'kept']) await log.append(topic, [record(String(day))]);
  }
  await (await log.claim('vectorize', 'documents', 0)).commit([], { offset: 2, metadata: '' });
  await log.limitAge([...TOPICS, { name: 'kept', permanent: true }], 5 * DAY);
  expect(await Promise.all(['documents', 'keywords', 'kept'].map(read))).toEqual([[3, 9], [9], [1, 2, 3, 9]]);
});
