import { createHook } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { compressSync } from 'snappy';
import { describe, expect, it, onTestFinished } from 'vitest';
import { transactionalIdOf } from '../../src/backends/kafka/claim.ts';
import { assignPartitions } from '../../src/backends/kafka/client/assignment.ts';
import { confirmedView } from '../../src/backends/kafka/client/cluster-view.ts';
import { DECOMPRESSORS } from '../../src/backends/kafka/client/codecs.ts';
import { Producer } from '../../src/backends/kafka/client/producer.ts';
import { decodeBatches, encodeBatch } from '../../src/backends/kafka/client/record-batch.ts';
import { patiently, Session, TRANSACTION_COORDINATOR } from '../../src/backends/kafka/client/session.ts';
import { toKafkaRecord, toLogRecord } from '../../src/backends/kafka/records.ts';
import { readTopic } from '../chaos/checker.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { startKafka } from '../support/services/kafka.ts';
import { operator, produceWithKcat } from './kcat.ts';
import { openPipeline } from './pipeline.ts';
import { seededRandom } from './reference.ts';

describe('record batches', () => {
  it('decode to what was encoded', async () => {
    const bytes = fc.option(
      fc.uint8Array({ maxLength: 20_000, size: 'max' }).map((array) => Buffer.from(array.map((byte) => byte % 4))),
    );
    const record = fc.record({
      key: bytes,
      value: bytes,
      origin: fc.option(fc.string({ unit: 'grapheme', minLength: 1 }), { nil: undefined }),
      canonical: fc.boolean(),
    });
    const property = fc.asyncProperty(
      fc.array(record, { minLength: 1, maxLength: 4 }),
      fc.constantFrom('gzip', 'lz4', 'none'),
      async (sent, compression) => {
        const batch = await encodeBatch(
          sent.map(toKafkaRecord),
          { transactionalId: null, producerId: '5', producerEpoch: 0 },
          0,
          compression,
        );
        // A fetch may end in the middle of a batch.
        const { records, next } = await decodeBatches(Buffer.concat([batch, batch.subarray(0, -1)]), [], 0, 1e9);
        const plain = ({ key, value, origin, canonical }) => [
          key?.toString('hex'),
          value?.toString('hex'),
          origin,
          canonical,
        ];
        expect([records.map(toLogRecord).map(plain), next]).toEqual([sent.map(plain), sent.length]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("unpack Snappy as Java's producer frames it", async () => {
    const block = (text) => [Buffer.from([0, 0, 0, compressSync(text).length]), compressSync(text)];
    const header = Buffer.from('\x82SNAPPY\0\0\0\0\x01\0\0\0\x01', 'latin1');
    expect(String(await DECOMPRESSORS[2](Buffer.concat([header, ...block('two '), ...block('blocks')])))).toBe(
      'two blocks',
    );
  });
});

describe('the assignment of partitions', () => {
  it('is whole and even, and moves nothing when it is asked again', () => {
    const owned = fc.array(fc.uniqueArray(fc.nat(20)), { minLength: 1, maxLength: 8 });
    const property = fc.property(owned, fc.nat(16), (claims, partitions) => {
      const assigned = assignPartitions(new Map(claims.map((own, i) => [`m${i}`, own])), partitions);
      const sizes = [...assigned.values()].map((own) => own.length);
      expect([...assigned.values()].flat().sort((a, b) => a - b)).toEqual([...Array(partitions).keys()]);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
      expect(assignPartitions(assigned, partitions)).toEqual(assigned);
    });
    fc.assert(property, { seed: 1 });
  });

  it('leaves a standby waiting', () => {
    expect(
      assignPartitions(
        new Map([
          ['a', []],
          ['z', [0]],
        ]),
        1,
      ),
    ).toEqual(
      new Map([
        ['a', []],
        ['z', [0]],
      ]),
    );
  });
});

describe('the view of a cluster', () => {
  it('never comes from the one broker that is cut off, whichever is asked first and by whatever name', async () => {
    const setting = fc.record({ size: fc.integer({ min: 2, max: 7 }), first: fc.nat(), byAlias: fc.boolean() });
    const property = fc.asyncProperty(
      setting,
      fc.uniqueArray(fc.nat(6)),
      async ({ size, first, byAlias }, connected) => {
        const all = Array.from({ length: size }, (_, nodeId) => ({ nodeId, host: 'broker', port: nodeId }));
        const viewOf = (id, source) => ({ source, brokers: id === 0 ? all : all.slice(1), topicMetadata: [] });
        const idOf = (address) => Number(address.split(':')[1]);
        const { brokers } = await confirmedView(viewOf(first % size, byAlias ? 'alias:1' : `broker:${first % size}`), {
          ask: async (address) => viewOf(idOf(address), address),
          isConnected: (address) => connected.includes(idOf(address)),
        });
        expect(brokers).toEqual(all.slice(1));
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});

describe.skipIf(lacks('kafka', 'redis', 'kcat'))('a real broker', () => {
  async function open(flags = {}, topics) {
    const { brokers, redis } = await sharedServers();
    return { brokers, ...(await openPipeline({ brokers, redis, ...flags }, topics)) };
  }

  it("has its batches read in each codec of another language's producer", async () => {
    const { brokers, log, start, events } = await open();
    const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
    for (const codec of codecs) {
      const documents = Array.from({ length: 300 }, (_, i) => ({
        id: `${codec}${i}`,
        text: `압축 ${`${codec} `.repeat(100)}`,
      }));
      await produceWithKcat(brokers, log.nameOf('documents'), documents, '-z', codec);
    }
    await start('vectorize');
    const terms = (await events('keywords', 1200)).map(({ vector }) => vector.terms);
    expect(terms).toEqual(codecs.flatMap((codec) => Array(300).fill(['압축', codec])));
  });

  it.each(['gzip', 'lz4', 'none'])(
    "takes what is written with %s, and another language's client reads it",
    async (compression) => {
      const { brokers, log, read } = await open({ compression }, ['documents']);
      const values = Array.from({ length: 3000 }, (_, i) => JSON.stringify({ text: `ferry fares ${i} `.repeat(10) }));
      await log.append(
        'documents',
        values.map((value) => ({ key: null, value: Buffer.from(value) })),
      );
      expect((await readTopic(brokers, log.nameOf('documents'))).map(({ value }) => value)).toEqual(values);
      expect(await read('documents')).toHaveLength(values.length);
    },
  );

  it("gets each key in the partition that Java's partitioner picks", async () => {
    const { brokers, log, send } = await open({ partitions: 5 }, ['documents']);
    const documents = Array.from({ length: 40 }, (_, i) => ({ id: `${'키'.repeat(i % 4)}${'k'.repeat(i % 5)}${i}` }));
    await send(documents);
    await produceWithKcat(brokers, log.nameOf('documents'), documents);
    const places = (await readTopic(brokers, log.nameOf('documents'))).map(
      ({ partition, value }) => `${partition} ${value}`,
    );
    expect([places.length, new Set(places).size]).toEqual([80, 40]);
  });

  it('shows no record of aborted transactions that interleave, wherever a read begins', async () => {
    const { brokers, log } = await open({}, ['keywords']);
    const topic = log.nameOf('keywords');
    const session = new Session({ brokers: [brokers] });
    const writers = [];
    for (const name of 'abc') {
      const transactionalId = `${topic}.${name}`;
      const coordinator = await session.coordinator(TRANSACTION_COORDINATOR, transactionalId);
      const { producerId, producerEpoch } = await patiently(() =>
        coordinator.initProducerId({ transactionalId, transactionTimeout: 60_000 }),
      );
      writers.push({ coordinator, producer: new Producer({ transactionalId, producerId, producerEpoch }), open: [] });
    }
    const random = seededRandom(1);
    const committed = [];
    async function end(writer, transactionResult) {
      await patiently(() => writer.coordinator.endTxn({ ...writer.producer.identity, transactionResult }));
      committed.push(...writer.open.splice(0).filter(() => transactionResult));
    }
    for (let n = 0; n < 80; n++) {
      const writer = writers[Math.floor(random() * 3)];
      const { coordinator, producer, open } = writer;
      await patiently(() =>
        coordinator.addPartitionsToTxn({ ...producer.identity, topics: [{ topic, partitions: [0] }] }),
      );
      // This key is also the key of an abort marker.
      const records = [{ key: Buffer.alloc(4), value: Buffer.from(String(n)) }];
      await producer.store((request) => request(session), [{ topic, partition: 0, records }]);
      open.push(n);
      if (random() < 0.4) await end(writer, random() < 0.5);
    }
    for (const writer of writers) if (writer.open.length > 0) await end(writer, true);
    session.close();

    await expect.poll(async () => (await readTopic(brokers, topic)).length, { timeout: 20_000 }).toBe(committed.length);
    const all = await readTopic(brokers, topic);
    expect(all.map(({ value }) => Number(value))).toEqual(committed.sort((a, b) => a - b));
    const reader = log.reader('keywords', 0);
    for (let from = 0; from < all.at(-1).offset; from += 3) {
      const { records } = await reader.read(from, { waitMs: 0 });
      expect(records.map(({ offset }) => offset)).toEqual(
        all.map(({ offset }) => offset).filter((offset) => offset >= from),
      );
    }
    await reader.close();
  });

  it('takes no events from a claim whose checkpoint was not the last one', async () => {
    const { brokers, log } = await open({}, ['documents', 'keywords']);
    const [groupId, topic] = [log.groupIdOf('readers'), log.nameOf('documents')];
    const outputs = (text) => [{ topic: 'keywords', partition: 0, records: [{ key: null, value: Buffer.from(text) }] }];
    const stale = await log.claim('readers', 'documents', 0);
    await (await operator(brokers)).setOffsets({ groupId, topic, partitions: [{ partition: 0, offset: '5' }] });
    await expect(stale.commit(outputs('stale'), { offset: 1, metadata: '' })).rejects.toMatchObject({
      code: 'CONFLICT',
    });

    const fresh = await log.claim('readers', 'documents', 0);
    expect(fresh.checkpoint.offset).toBe(5);
    await fresh.commit(outputs('fresh'), { offset: 6, metadata: '' });
    await expect
      .poll(() => readTopic(brokers, log.nameOf('keywords')), { timeout: 20_000 })
      .toMatchObject([{ value: 'fresh' }]);
  });

  it('lists the last checkpoint of a partition whose transaction is open', async () => {
    const { brokers, log } = await open({ partitions: 2 }, ['documents']);
    const [groupId, topic] = [log.groupIdOf('readers'), log.nameOf('documents')];
    const committed = [0, 1].map((partition) => [partition, { offset: 3 + partition, metadata: '쪽지'.repeat(100) }]);
    for (const [partition, checkpoint] of committed) {
      const claim = await log.claim('readers', 'documents', partition);
      await claim.commit([], checkpoint);
    }
    const session = new Session({ brokers: [brokers] });
    onTestFinished(() => session.close());
    const broker = await session.any();
    const transactionalId = transactionalIdOf({ groupId, partition: 1 });
    const producer = await patiently(() => broker.initProducerId({ transactionalId, transactionTimeout: 60_000 }));
    const identity = { ...producer, transactionalId, groupId };
    await patiently(() => broker.addOffsetsToTxn(identity));
    await broker.txnOffsetCommit({ ...identity, topics: [{ topic, partitions: [{ partition: 1, offset: 9 }] }] });
    await expect.poll(async () => [...(await log.checkpoints('readers', 'documents'))]).toEqual(committed);
  });

  it('costs no timers while a connection is idle', async () => {
    const { log } = await open({}, ['documents']);
    await log.bounds('documents');
    let timers = 0;
    const hook = createHook({ init: (_, type) => (timers += Number(type === 'Timeout')) }).enable();
    await sleep(300);
    hook.disable();
    expect(timers).toBeLessThan(10);
  });

  it('may close idle connections without disturbing a worker', async () => {
    const kafka = await startKafka({ properties: { 'connections.max.idle.ms': 3000 } });
    onTestFinished(() => kafka.close());
    const { send, start, events } = await open({ brokers: kafka.brokers }, ['documents', 'keywords', 'ordered']);
    const worker = await start('vectorize');
    await send([{ id: 'a', text: 'before' }]);
    await events('keywords', 1);
    const { restarts } = worker.report();
    await sleep(4500);
    await send([{ id: 'b', text: 'after' }]);
    await events('keywords', 2);
    expect(worker.report().restarts).toBe(restarts);
  });

  it('gets topics that keep what is rebuilt from them', async () => {
    const { brokers, log } = await open({}, ['documents', 'ordered']);
    const admin = await operator(brokers);
    async function configOf(topic) {
      const { resources } = await admin.describeConfigs({ resources: [{ type: 2, name: log.nameOf(topic) }] });
      return Object.fromEntries(
        resources[0].configEntries.map(({ configName, configValue }) => [configName, configValue]),
      );
    }
    expect(await configOf('documents')).toMatchObject({
      'retention.ms': '-1',
      'max.message.bytes': String(64 * 2 ** 20),
    });
    expect(await configOf('ordered')).toMatchObject({ 'retention.ms': '-1', 'retention.bytes': String(4 * 2 ** 30) });
  });

  it('carries a document of 8 MiB and its events whole', async () => {
    const { send, start, events, counts } = await open();
    const words = Array.from({ length: 200_000 }, (_, i) => `w${String(i).padStart(6, '0')} `).join('');
    await send([{ id: 'novel', text: words.repeat(6).slice(0, 8 * 2 ** 20) }]);
    await start('vectorize');
    await start('similarity');
    const [{ vector }] = await events('keywords', 1);
    expect([vector.terms.length, vector.counts.reduce((sum, count) => sum + count)]).toEqual([200_000, 2 ** 20]);
    expect((await counts()).vocabularySize).toBe(200_000);
    expect(await events('similar', 1)).toMatchObject([{ id: 'novel' }]);
  });
});
