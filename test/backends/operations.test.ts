import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openKafkaLog } from '../../src/backends/kafka/kafka-log.ts';
import { publishReport, readReports, startingReport } from '../../src/runtime/status.ts';
import { DOCUMENTS } from '../../src/storage/log.ts';
import { runCli, startCli } from '../support/cli.ts';
import { freePort } from '../support/ports.ts';
import { lacks, sharedKafka } from '../support/servers.ts';
import { redisCommand, startRedis, startRedisSentinels } from '../support/services/redis.ts';
import { dropBefore, operator } from './kcat.ts';
import { openPipeline, recordOf } from './pipeline.ts';
import { changingDocuments, corpusOf, take } from './reference.ts';

const PATIENT = { timeout: 60_000 };
const named = (prefix, count) =>
  Array.from({ length: count }, (_, i) => ({ id: `${prefix}${i}`, text: `shared ${prefix}${i}` }));

/** A stream on a Redis of its own, with a vectorizer that has handled `documents`. */
async function running(documents, flags = {}) {
  const brokers = await sharedKafka();
  const redis = flags.redis ? undefined : await startRedis();
  onTestFinished(() => redis?.close());
  const pipeline = await openPipeline({ brokers, redis: redis?.url, ...flags });
  const { log, send, start, events, settings } = pipeline;
  await send(documents);
  const worker = await start('vectorize');
  await events('keywords', documents.length);
  const place = ['--brokers', brokers, '--redis', settings.redis[0], '--namespace', settings.namespace];
  const command = async (...args) => (await runCli([...args, ...place])).succeeded();
  const expectCounts = (all) => expect.poll(pipeline.df, PATIENT).toEqual(corpusOf(all).df);
  return {
    ...pipeline,
    brokers,
    redis,
    worker,
    command,
    expectCounts,
    topic: log.nameOf('documents'),
    groupId: log.groupIdOf('vectorize'),
  };
}

async function expectStop({ start }, cause) {
  const error = await (await start('vectorize')).failure();
  expect(error).toMatchObject({ code: 'DIVERGED', message: expect.stringMatching(cause) });
  expect(error.message).toContain('termstream recover');
}

describe.skipIf(lacks('kafka', 'redis'))('Redis', () => {
  const documents = take(changingDocuments(7), 600);
  const [early, late] = [documents.slice(0, 500), documents.slice(500)];

  it('is recounted after a flush, with no score from partial counts and no event twice', async () => {
    const { redis, send, events, expectCounts } = await running(early, { partitions: 3 });
    await redisCommand(redis, 'flushall');
    await send(late);
    const later = new Set(late.map(({ id }) => id).filter((id) => !early.some((document) => document.id === id)));
    const all = await events('keywords', documents.length);
    expect(all).toHaveLength(documents.length);
    const sizes = all.filter(({ id }) => later.has(id)).map(({ corpusSize }) => corpusSize);
    expect(Math.min(...sizes)).toBeGreaterThan(corpusOf(early).size - late.filter(({ deleted }) => deleted).length - 1);
    await expectCounts(documents);
  });

  it('is recounted while the stream is idle, whichever key is evicted', async () => {
    const { redis, expectCounts, send, events } = await running(early, { retention: '30d' });
    const keys = async (pattern) => (await redisCommand(redis, 'keys', pattern)).split('\n');
    await redisCommand(redis, 'del', ...(await keys('*:df:*}')));
    await expectCounts(early);
    await redisCommand(redis, 'del', ...(await keys('*:revisions:*')), ...(await keys('*:arrival:*')));
    await send(late);
    await events('keywords', documents.length);
    await expectCounts(documents);
  });

  it('has only its gap recounted after it goes back in time, even once the topic has dropped what came before', async () => {
    const { redis, brokers, topic, send, events, expectCounts } = await running(early);
    await redisCommand(redis, 'config', 'set', 'appendonly', 'no');
    await send(late);
    await events('keywords', documents.length);
    await dropBefore(brokers, topic, 500);
    await redis.restart();
    await expectCounts(documents);
  });

  it('holds the workers up while it is full or away, and nothing becomes a dead letter', async () => {
    const { redis, send, events, read, worker, expectCounts } = await running(early);
    await redisCommand(redis, 'config', 'set', 'maxmemory', '1');
    await send(late);
    await expect
      .poll(worker.report, PATIENT)
      .toMatchObject({ state: 'waiting', reason: expect.stringContaining('Redis is full') });
    await expectCounts(early);
    await redis.stop();
    await expect
      .poll(worker.report, PATIENT)
      .toMatchObject({ state: 'waiting', reason: expect.stringContaining('unavailable') });
    await redis.start();
    expect(await events('keywords', documents.length)).toHaveLength(documents.length);
    await expectCounts(documents);
    expect(await read('dead-letters')).toEqual([]);
    await expect.poll(worker.report, PATIENT).toMatchObject({ state: 'running' });
  });

  it('fails over under Sentinel', async () => {
    const group = await startRedisSentinels();
    onTestFinished(() => group.close());
    const flags = { redis: group.sentinels.map(({ url }) => url).join(','), redisMaster: group.masterName };
    const { send, events, expectCounts } = await running(early, flags);
    await group.nodes[0].kill();
    await send(late);
    expect(await events('keywords', documents.length)).toHaveLength(documents.length);
    await expectCounts(documents);
  });

  it('stops the workers if it is lost and the topic is too short, until `recover` recounts what is left', async () => {
    const stream = await running(named('a', 10));
    await stream.worker.stop();
    await dropBefore(stream.brokers, stream.topic, 6);
    await redisCommand(stream.redis, 'flushall');
    await expectStop(stream, /no longer reaches back/);
    await expect(stream.command('recover', '--keep-counts')).rejects.toThrow('cannot be kept');
    await stream.command('recover');
    await stream.start('vectorize');
    await stream.send(named('b', 1));
    expect((await stream.events('keywords', 11)).slice(10)).toMatchObject([{ id: 'b0', corpusSize: 5 }]);
    await stream.expectCounts([...named('a', 10).slice(6), ...named('b', 1)]);
  });

  it('needs no expired record for a recount', async () => {
    const dated = named('a', 10).map((document, i) => ({
      ...document,
      timestamp: `2026-05-0${i < 6 ? 1 : 2}T00:00:00Z`,
    }));
    const { redis, brokers, topic, expectCounts } = await running(dated, { retention: '1h' });
    await dropBefore(brokers, topic, 6);
    await redisCommand(redis, 'flushall');
    await expectCounts(dated.slice(6));
  });
});

describe.skipIf(lacks('kafka', 'redis'))("an operator's change", () => {
  it.each([
    { options: [], counted: named('new', 3) },
    { options: ['--keep-counts'], counted: [...named('old', 5), ...named('new', 3)] },
  ])('of a recreated topic stops the workers until `recover $options`', async ({ options, counted }) => {
    const stream = await running(named('old', 5));
    await stream.worker.stop();
    await (await operator(stream.brokers)).deleteTopics({ topics: [stream.topic] });
    await expect.poll(() => stream.log.bounds('documents').catch(() => 'gone'), PATIENT).toBe('gone');
    const fresh = await openKafkaLog(stream.settings, [DOCUMENTS]);
    await fresh.append('documents', named('new', 3).map(recordOf));
    await fresh.close();
    await expectStop(stream, /recreated|ends before/);
    await stream.command('recover', ...options);
    await stream.start('vectorize');
    expect((await stream.events('keywords', 8)).at(-1)).toMatchObject({ id: 'new2', corpusSize: counted.length });
    await stream.expectCounts(counted);
  });

  it('of an offset stops the workers until `recover`, and then events go on from there', async () => {
    const stream = await running(named('a', 5));
    await stream.worker.stop();
    const { groupId, topic } = stream;
    await (await operator(stream.brokers)).setOffsets({ groupId, topic, partitions: [{ partition: 0, offset: '3' }] });
    await expectStop(stream, /offset was reset/);
    await stream.command('recover');
    await stream.start('vectorize');
    expect((await stream.events('keywords', 7)).slice(5)).toMatchObject([
      { id: 'a3', corpusSize: 4 },
      { id: 'a4', corpusSize: 5 },
    ]);
    await stream.expectCounts(named('a', 5));
  });

  it('of the number of partitions is taken up by running workers', async () => {
    const { brokers, topic, settings, events, worker, expectCounts } = await running(named('a', 5));
    await (await operator(brokers)).createPartitions({ topicPartitions: [{ topic, count: 3 }] });
    await expect.poll(worker.report, PATIENT).toMatchObject({ partitions: [0, 1, 2] });
    const producer = await openKafkaLog(settings, []);
    await producer.append('documents', named('b', 30).map(recordOf));
    await producer.close();
    expect(await events('keywords', 35)).toHaveLength(35);
    await expectCounts([...named('a', 5), ...named('b', 30)]);
  });

  it('of a field lets dead letters be replayed once, and a later recount agrees', async () => {
    const stream = await running([{ id: 'first', text: 'as before' }]);
    const long = `${'long '.repeat(40_000)}tail`;
    await stream.send([{ body: 'no id' }, { id: 'long', body: long }, { id: 'stale', body: 'old version' }]);
    await stream.events('dead-letters', 3);
    await stream.worker.stop();
    await stream.start('vectorize', { textField: 'body' });
    await stream.send([{ id: 'stale', body: 'new version' }]);
    await stream.events('keywords', 2);
    expect((await stream.command('replay')).stdout).toMatch(/Sent 2 .* skipped 1/);
    expect((await stream.command('replay')).stdout).toMatch(/Sent 0/);
    expect((await stream.events('keywords', 4)).map(({ id }) => id)).toEqual([
      'first',
      'stale',
      `${stream.topic}:0:1`,
      'long',
    ]);
    const counted = ['as before', 'new version', 'no id', long].map((text) => ({ id: text, text }));
    await stream.expectCounts(counted);
    await redisCommand(stream.redis, 'flushall');
    await stream.expectCounts(counted);
  });
});

describe.skipIf(lacks('kafka', 'redis'))('a worker process', () => {
  it('is not ready in an outage, and on SIGTERM leaves its group with nothing half done', async () => {
    const stream = await running(named('a', 5), { partitions: 2 });
    await stream.worker.stop();
    const port = await freePort();
    const worker = startCli(['worker', 'vectorize', ...stream.args, '--probe-port', String(port)]);
    const status = async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).status;
    await expect.poll(status, PATIENT).toBe(200);
    await stream.redis.stop();
    await expect.poll(status, PATIENT).toBe(503);
    await stream.redis.start();
    await expect.poll(status, PATIENT).toBe(200);

    await stream.send(named('b', 30_000));
    await stream.until('the first batch', async () => (await stream.counts()).totals.corpusSize > 5);
    expect((await worker.stop()).code).toBe(0);
    const { groups } = await (await operator(stream.brokers)).describeGroups([stream.groupId]);
    expect(groups[0].members).toEqual([]);
    const { corpusSize } = (await stream.counts()).totals;
    expect(await stream.events('keywords', corpusSize)).toHaveLength(corpusSize);
  });

  it.each(['vectorize', 'trends'])('of %s refuses to start with another analyzer, even as a standby', async (stage) => {
    const { args } = await running(named('a', 1));
    const { code, stderr } = await runCli(['worker', stage, ...args, '--analyzer', 'auto']);
    expect([code, stderr]).toEqual([1, expect.stringContaining('count again in a new namespace')]);
  });

  it('waits while a later stage is too far behind for the ordered log', async () => {
    const { worker, args, store, send, events, read } = await running(named('a', 1), { logSize: 2 });
    await worker.stop();
    const report = (lagBytes) => publishReport(store, { ...startingReport('similarity'), lagBytes });
    await report(1.5e6);
    const child = startCli(['worker', 'vectorize', ...args]);
    onTestFinished(() => child.kill());
    const notices = async () => (await readReports(store)).flatMap(({ details }) => details.notice ?? []);
    await expect.poll(notices, PATIENT).toEqual(['Waiting for similarity to catch up.']);
    // A read that was already waiting ends within two seconds.
    await sleep(2500);
    await send(named('b', 1));
    await sleep(500);
    expect(await read('keywords')).toHaveLength(1);
    await report(0.5e6);
    expect(await events('keywords', 2)).toHaveLength(2);
  });
});
