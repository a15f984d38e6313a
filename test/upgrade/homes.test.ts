import { beforeAll, describe, expect, it } from 'vitest';
import { dropBefore } from '../backends/kcat.ts';
import { openPipeline } from '../backends/pipeline.ts';
import { changingDocuments, corpusOf, seededRandom, take } from '../backends/reference.ts';
import { expectCounts, foreignTopic, ownRedis, unkeyedProducer } from '../stages/servers.ts';
import { runCli, startCli } from '../support/cli.ts';
import { lacks } from '../support/servers.ts';
import { redisCommand } from '../support/services/redis.ts';
import { buildRelease, lacksRelease } from './release.ts';

const documents = take(changingDocuments(31), 400);
const [early, late] = [documents.slice(0, 300), documents.slice(300)];
const deletes = [...new Set(documents.map(({ id }) => id))].map((id) => ({ id, deleted: true }));

describe.skipIf(lacksRelease() || lacks('kafka', 'redis'))('ids that 0.1.1 counted', () => {
  let release: string;
  beforeAll(async () => {
    release = await buildRelease();
  });

  /** 0.1.1 has counted the early documents, which lie in any of three partitions. */
  async function counted({ isForeign = false, partitions = 3 }) {
    const redis = await ownRedis();
    const { brokers } = redis.place;
    const input = isForeign ? { inputTopic: await foreignTopic(brokers, partitions) } : { partitions };
    const pipeline = await openPipeline({ ...redis.place, ...input });
    const topic = input.inputTopic ?? pipeline.log.nameOf('documents');
    const random = seededRandom(32);
    const produce = await unkeyedProducer(brokers, topic, () => Math.floor(partitions * random()));
    async function runRelease(more, total) {
      await produce(more);
      const worker = startCli(['worker', 'vectorize', ...pipeline.args], { cli: release });
      await pipeline.events('keywords', total);
      await worker.stop();
    }
    await runRelease(early, early.length);
    return { ...pipeline, ...redis, topic, produce, runRelease };
  }

  it.each([{ isForeign: false }, { isForeign: true }])(
    'go home, and are recounted when Redis is lost: %o',
    async (kind) => {
      const stream = await counted(kind);
      await stream.produce(late);
      await stream.start('vectorize');
      await stream.events('keywords', documents.length);
      await expectCounts(stream, documents);
      if (kind.isForeign) await dropBefore(stream.place.brokers, stream.topic, 50);
      await stream.flush();
      await stream.send([{ id: 'last', text: 'after the flush' }]);
      await expectCounts(stream, [...documents, { id: 'last', text: 'after the flush' }]);
      expect(await stream.events('keywords', documents.length + 1)).toHaveLength(documents.length + 1);
    },
  );

  it.each([{ isForeign: false }, { isForeign: true }])(
    'can be deleted when the topic has dropped them: %o',
    async (kind) => {
      const stream = await counted(kind);
      await dropBefore(stream.place.brokers, stream.topic, 50);
      await stream.start('vectorize', { horizon: 1 });
      await stream.send(deletes);
      await stream.events('keywords', early.length + deletes.length);
      await expectCounts(stream, []);
      expect((await runCli(['rebuild', ...stream.args])).stderr).toContain('no longer holds all the records');
    },
  );

  it.each([{ isForeign: false }, { isForeign: true }])(
    'go on from a crash between the counts and the commit: %o',
    async (kind) => {
      const stream = await counted(kind);
      const topic = kind.isForeign ? 'input' : 'documents';
      const before = await stream.log.checkpoints('vectorize', topic);
      await stream.runRelease(late, documents.length);
      for (const [partition, checkpoint] of before) {
        const claim = await stream.log.claim('vectorize', topic, partition);
        await claim.commit([], checkpoint);
      }
      await stream.start('vectorize');
      await stream.events('keywords', documents.length + late.length);
      await expectCounts(stream, documents);
    },
  );

  it.each([{ isForeign: false }, { isForeign: true }])(
    'are whole after a `rebuild` that is the first command to run: %o',
    async (kind) => {
      const stream = await counted(kind);
      const { stdout } = await runCli(['rebuild', ...stream.args]);
      expect(stdout).toContain(`${corpusOf(early).size} documents`);
      await expectCounts(stream, early);
      expect(await stream.read('keywords')).toHaveLength(early.length);
    },
  );

  it('have only their gap recounted when Redis goes back in time, with the present analyzer', async () => {
    const stream = await counted({ partitions: 1 });
    await redisCommand(stream.server, 'config', 'set', 'appendonly', 'no');
    await stream.runRelease(late, documents.length);
    await dropBefore(stream.place.brokers, stream.topic, early.length);
    await stream.start('vectorize');
    await stream.send([{ id: 'last', text: 'before the restart' }]);
    await stream.events('keywords', documents.length + 1);
    await stream.server.restart();
    await stream.send(deletes);
    await expectCounts(stream, [{ id: 'last', text: 'before the restart' }]);
  });
});
