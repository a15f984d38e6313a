import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { setTopicConfig } from '../../src/backends/kafka/client/admin.ts';
import { Encoder } from '../../src/backends/kafka/client/kafkajs.ts';
import { decodeBatches, encodeBatch } from '../../src/backends/kafka/client/record-batch.ts';
import { explained } from '../../src/backends/kafka/errors.ts';
import { stageProblems } from '../../src/monitoring/probes.ts';
import { BatchSize, bytesOf } from '../../src/runtime/batch-size.ts';
import { STALLED_AFTER_MS } from '../../src/runtime/status.ts';
import { StreamError } from '../../src/storage/errors.ts';
import { backends, openPipeline, withCommitFaults } from '../backends/pipeline.ts';
import { lacks, sharedRedis, sharedServers } from '../support/servers.ts';
import { startKafka } from '../support/services/kafka.ts';
import { redisCommand } from '../support/services/redis.ts';

const named = (count, length = 1) =>
  Array.from({ length: count }, (_, i) => ({
    id: `d${i}`,
    text: Array.from({ length }, (_, j) => `w${(i * 7 + j) % 3000}`).join(' '),
  }));

describe.each(backends())('on $name, a worker', ({ place }) => {
  it('whose commits keep failing is never ready, and its lag is all that is not committed', async () => {
    const { log, send, start, until } = await openPipeline(await place());
    await send(named(10));
    let isFailing = true;
    const through = withCommitFaults(log, async (commit, outputs) => {
      await sleep(20);
      if (isFailing && outputs.length > 0) throw new StreamError('UNAVAILABLE', 'No commit ends.');
      await commit();
    });
    const { report } = await start('vectorize', { through });
    const seen = [];
    await until('some tries', () => seen.push(report()) && report().restarts >= 3);
    expect(seen.filter(({ state }) => state === 'running')).toEqual([]);
    expect(report().lag).toBe(10);
    isFailing = false;
    await expect.poll(report, { timeout: 30_000 }).toMatchObject({ state: 'running', lag: 0, documents: 10 });
  });

  it('whose commit hangs has lag, and is soon not ready', async () => {
    const { log, send, start, until } = await openPipeline(await place());
    let held = Promise.resolve();
    let release;
    const { report } = await start('vectorize', { through: withCommitFaults(log, (commit) => held.then(commit)) });
    await until('the start', () => report().state === 'running');
    held = new Promise((resolve) => (release = resolve));
    await send(named(10));
    await until('the lag', () => report().lag === 10);
    expect(stageProblems([report()])).toEqual([]);
    const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + STALLED_AFTER_MS + 1);
    const problems = stageProblems([report()]);
    later.mockRestore();
    release();
    expect(problems).toEqual(['vectorize is waiting: Nothing has been committed for 20 s.']);
    await expect.poll(report, { timeout: 30_000 }).toMatchObject({ state: 'running', lag: 0 });
  });
});

it('a batch is cut smaller after a slow commit, and grows back after quick ones', () => {
  const records = Array.from({ length: 2048 }, (_, offset) => ({
    key: null,
    value: Buffer.alloc(960),
    offset,
    time: 0,
  }));
  const whole = { records, next: 2050, end: 9999 };
  const size = new BatchSize();
  const lengths = [10, 10, 12_000, 2000, 10, 10, 10, 10, 10, 10].map((ms) => {
    const [batch, rest] = size.cut(whole, 0);
    expect([[...batch.records, ...(rest?.records ?? [])], batch.next]).toEqual([
      records,
      rest?.records[0].offset ?? 2050,
    ]);
    size.observe(bytesOf(batch), ms);
    return batch.records.length;
  });
  expect(lengths).toEqual([128, 256, 512, 64, 64, 128, 256, 512, 1024, 2048]);
  expect(new BatchSize().cut(whole, 1000)[0].next).toBe(1128);
});

describe.skipIf(lacks('kafka', 'redis'))('under a produce quota', () => {
  it('a worker with a backlog goes on committing, and its lag is true', async () => {
    const kafka = await startKafka();
    onTestFinished(() => kafka.close());
    const { log, send, start, until } = await openPipeline({
      brokers: kafka.brokers,
      redis: await sharedRedis(),
      partitions: 4,
    });
    await send(named(20_000, 80));
    const rate = Buffer.alloc(8);
    rate.writeDoubleBE(256 * 1024);
    const encoder = new Encoder().writeInt32(1).writeInt32(1).writeString('client-id').writeString('termstream');
    encoder.writeInt32(1).writeString('producer_byte_rate').writeBuffer(rate).writeBoolean(false).writeBoolean(false);
    const request = { apiKey: 49, apiVersion: 0, apiName: 'AlterClientQuotas', encode: async () => encoder };
    const response = { decode: async (reply) => reply, parse: async (reply) => reply };
    await log.ask('testing', async (session) => (await session.any()).connectionPool.send({ request, response }));

    const times = [];
    const through = withCommitFaults(log, async (commit) => {
      const began = performance.now();
      await commit();
      times.push(performance.now() - began);
    });
    const { report } = await start('vectorize', { through });
    await until('commits that the quota has slowed', () => times.filter((ms) => ms > 1500).length >= 4);
    const { state, restarts, lag, documents } = report();
    expect([state, restarts, lag + documents]).toEqual(['running', 0, 20_000]);
    expect(lag).toBeGreaterThan(10_000);
  });
});

describe('a lasting error is named, and is no outage:', () => {
  const failure = (code, text) => ({ code, message: expect.stringContaining(text) });

  it('a corrupt batch', async () => {
    const producer = { transactionalId: null, producerId: '1', producerEpoch: 0 };
    for (const at of [8, 11, 21, 40, 70]) {
      const batch = await encodeBatch([{ key: 'a', value: Buffer.alloc(60) }], producer, 0);
      // Byte 40 is part of the time, so it could hold any value that was simply written there.
      batch[at] = at === 11 ? 20 : batch[at] ^ 0xf1;
      await expect(explained('reading', decodeBatches(batch, [], 0, 1e6))).rejects.toMatchObject(
        failure('CORRUPT', 'the record batch at offset 0 is corrupt'),
      );
    }
  });

  describe.skipIf(lacks('kafka', 'redis'))('from the servers,', () => {
    async function open() {
      const { brokers, redis } = await sharedServers();
      return openPipeline({ brokers, redis });
    }

    it('a TypeError in a request', async () => {
      const { log } = await open();
      await expect(log.ask('testing', async (session) => session.nothing())).rejects.toBeInstanceOf(TypeError);
      expect(await log.bounds('documents')).toHaveLength(1);
    });

    it('OFFSET_METADATA_TOO_LARGE', async () => {
      const claim = await (await open()).log.claim('readers', 'documents', 0);
      await expect(claim.commit([], { offset: 0, metadata: 'x'.repeat(5000) })).rejects.toMatchObject(
        failure('REFUSED', 'OFFSET_METADATA_TOO_LARGE'),
      );
    });

    it('INVALID_RECORD', async () => {
      const { log, send, start } = await open();
      await log.ask('testing', (session) =>
        setTopicConfig(session, log.nameOf('ordered'), { 'cleanup.policy': 'compact' }),
      );
      await send(named(1));
      expect(await (await start('vectorize')).failure()).toMatchObject(failure('REFUSED', 'INVALID_RECORD'));
    });

    it('WRONGTYPE, and a script that fails', async () => {
      const { store, settings } = await open();
      const { namespace, redis } = settings;
      const command = (...args) => redisCommand({ port: Number(new URL(redis[0]).port) }, ...args);
      await command('set', `${namespace}:theirs`, 'text');
      const table = store.table('theirs');
      for (const use of [() => table.get(['a']), () => table.all(), () => table.update({ set: [['a', 'b']] })]) {
        await expect(use()).rejects.toMatchObject(failure('SETUP', 'WRONGTYPE'));
      }
      await expect(store.shards[0].add({ parts: [], expected: -1, identity: {} })).rejects.toMatchObject(
        failure('REFUSED', 'Redis refused a command'),
      );
    });
  });
});
