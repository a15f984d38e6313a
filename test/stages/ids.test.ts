import { describe, expect, it } from 'vitest';
import { StreamError } from '../../src/storage/errors.ts';
import { dropBefore, operator } from '../backends/kcat.ts';
import { backends, inPieces, openPipeline, withCommitFaults } from '../backends/pipeline.ts';
import { changingDocuments, seededRandom, take } from '../backends/reference.ts';
import { runCli } from '../support/cli.ts';
import { lacks } from '../support/servers.ts';
import { expectCounts, foreignTopic, ownRedis, PATIENT, unkeyedProducer } from './servers.ts';

const numbered = (count, word) =>
  Array.from({ length: count }, (_, i) => ({ id: `n${i}`, text: `${word} number${i}` }));
const deletesOf = (documents) => documents.map(({ id }) => ({ id, deleted: true }));

describe.each(backends())('ids on $name', ({ place }) => {
  it('are repeated, edited and deleted far beyond the horizon', async () => {
    const pipeline = await openPipeline({ ...(await place()), horizon: 10 });
    await pipeline.start('vectorize', { through: inPieces(pipeline.log, () => 100) });
    const documents = numbered(600, 'first');
    const changes = [...numbered(100, 'second'), ...deletesOf(documents.slice(100, 200))];
    await pipeline.send([...documents, ...documents, ...changes]);
    const events = await pipeline.events('keywords', 1400);
    expect(events.map(({ change }) => change)).toEqual(
      Object.entries({ new: 600, repeat: 600, edit: 100, delete: 100 }).flatMap(([change, count]) =>
        Array(count).fill(change),
      ),
    );
    await expectCounts(pipeline, [...documents, ...changes]);
  });

  it('take an edit of the timestamp alone as an edit', async () => {
    const pipeline = await openPipeline(await place());
    await pipeline.start('vectorize');
    await pipeline.send(
      ['01', '01', '02'].map((day) => ({ id: 'a', text: 'tide', timestamp: `2026-05-${day}T00:00:00Z` })),
    );
    expect((await pipeline.events('keywords', 3)).map(({ change }) => change)).toEqual(['new', 'repeat', 'edit']);
  });

  it('leave no terms in the store once they have been deleted for longer than the retention', async () => {
    const pipeline = await openPipeline({ ...(await place()), retention: '1s' });
    await pipeline.start('vectorize');
    await pipeline.send([
      { id: 'a', text: 'secret' },
      { id: 'a', deleted: true },
    ]);
    await pipeline.events('keywords', 2);
    const stored = async () => [...(await pipeline.store.table('revisions:0').all()).values()].join();
    await expect.poll(stored, PATIENT).not.toContain('secret');
  });

  it('can be the location of a record that has none', async () => {
    const pipeline = await openPipeline({ ...(await place()), partitions: 3 });
    await pipeline.start('vectorize');
    await pipeline.send(['plain words', 'other words']);
    const [{ id: first }, { id: second }] = await pipeline.events('keywords', 2);
    const changes = [
      { id: first, deleted: true },
      { id: second, text: 'edited words' },
    ];
    await pipeline.send(changes);
    await expectCounts(pipeline, changes);
  });
});

describe.skipIf(lacks('kafka', 'redis'))('ids on Kafka and Redis', () => {
  const documents = take(changingDocuments(21), 400);
  const anywhere = (seed, partitions) => {
    const random = seededRandom(seed);
    return () => Math.floor(partitions * random());
  };

  function crashing(log, seed) {
    const random = seededRandom(seed);
    const faulty = withCommitFaults(log, async (commit) => {
      const roll = random();
      if (roll >= 0.1) await commit();
      if (roll < 0.2) throw new StreamError('UNAVAILABLE', 'The worker died.');
    });
    return inPieces(faulty, () => Math.ceil(80 * random()));
  }

  it('have one home on an unkeyed topic, through crashes and a lost Redis', async () => {
    const { place, flush } = await ownRedis();
    const pipeline = await openPipeline({ ...place, partitions: 3, horizon: 20 });
    const send = await unkeyedProducer(place.brokers, pipeline.log.nameOf('documents'), anywhere(1, 3));
    await send(documents);
    await pipeline.start('vectorize', { through: crashing(pipeline.log, 2) });
    await pipeline.events('keywords', documents.length);
    await expectCounts(pipeline, documents);
    await flush();
    await pipeline.send([{ id: 'last', text: 'after the flush' }]);
    const events = await pipeline.events('keywords', documents.length + 1);
    await expectCounts(pipeline, [...documents, { id: 'last', text: 'after the flush' }]);
    expect(events.map(({ id }) => id).sort()).toEqual([...documents.map(({ id }) => id), 'last'].sort());
    const superseded = events.filter((event) => event.superseded);
    expect(superseded.length).toBeGreaterThan(0);
    for (const event of superseded) expect(event).toMatchObject({ change: 'repeat', keywords: [] });
  });

  it('keep their home when partitions are added', async () => {
    const { place } = await ownRedis();
    const pipeline = await openPipeline({ ...place, partitions: 2 });
    const worker = await pipeline.start('vectorize');
    await pipeline.send(numbered(100, 'before'));
    await expectCounts(pipeline, numbered(100, 'before'));
    await (await operator(place.brokers)).createPartitions({
      topicPartitions: [{ topic: pipeline.log.nameOf('documents'), count: 5 }],
    });
    await expect.poll(worker.report, PATIENT).toMatchObject({ partitions: [0, 1, 2, 3, 4] });
    const later = await openPipeline({ ...place, namespace: pipeline.settings.namespace });
    await later.send([...numbered(50, 'after'), ...deletesOf(numbered(100, '').slice(50))]);
    await expectCounts(pipeline, numbered(50, 'after'));
    expect(worker.report().details.forwarded).toBeGreaterThan(0);
  });

  it("work on someone else's topic, which is never written to and may drop its records", async () => {
    const { place, flush } = await ownRedis();
    const inputTopic = await foreignTopic(place.brokers, 2);
    const send = await unkeyedProducer(place.brokers, inputTopic, anywhere(3, 2));
    await send([...documents, { id: 'late', body: 'other field' }, 'plain text']);
    const pipeline = await openPipeline({ ...place, inputTopic });
    const before = await pipeline.log.bounds('input');
    const worker = await pipeline.start('vectorize', { through: crashing(pipeline.log, 4) });
    const { id } = (await pipeline.events('keywords', documents.length + 1)).find((event) =>
      event.id.startsWith(inputTopic),
    );
    await expectCounts(pipeline, [...documents, { id, text: 'plain text' }]);
    expect(await pipeline.events('dead-letters', 1)).toMatchObject([{ topic: inputTopic, code: 'MISSING_TEXT' }]);

    await worker.stop();
    await dropBefore(place.brokers, inputTopic, before[0].end);
    await flush();
    await pipeline.start('vectorize', { textField: 'body' });
    await expectCounts(pipeline, [...documents, { id, text: 'plain text' }]);
    const args = pipeline.args.filter((_, i, all) => ![all[i], all[i - 1]].includes('--analyzer'));
    await (await runCli(['replay', ...args])).succeeded();
    await (await runCli(['produce', '-', ...args], { input: JSON.stringify({ id, deleted: true }) })).succeeded();
    await expectCounts(pipeline, [...documents, { id: 'late', text: 'other field' }]);
    expect((await pipeline.log.bounds('input')).map(({ end }) => end)).toEqual(before.map(({ end }) => end));
    expect(await pipeline.events('keywords', documents.length + 3)).toHaveLength(documents.length + 3);
  });

  it('are forgotten past --max-ids, and a delete that finds nothing then says so', async () => {
    const pipeline = await openPipeline({ ...(await ownRedis()).place, maxIds: 100 });
    await pipeline.start('vectorize');
    const all = numbered(150, 'word');
    await pipeline.send([...all, ...deletesOf([all[0], all[100]])]);
    const events = await pipeline.events('keywords', 152);
    expect(events.slice(150).map(({ notTakenBack, corpusSize }) => [notTakenBack, corpusSize])).toEqual([
      [true, 150],
      [undefined, 149],
    ]);
  });
});
