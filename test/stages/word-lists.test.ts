import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { StreamError } from '../../src/storage/errors.ts';
import { readRange } from '../../src/storage/log-range.ts';
import { decodeChunk } from '../../src/storage/ordered-log.ts';
import { dropBefore } from '../backends/kcat.ts';
import { backends, inPieces, openPipeline, withCommitFaults } from '../backends/pipeline.ts';
import { changingDocuments, seededRandom, take, tokensOf } from '../backends/reference.ts';
import { runCli, startHttpCli } from '../support/cli.ts';
import { freshNamespace, tempFile } from '../support/scratch.ts';
import { lacks } from '../support/servers.ts';
import { redisCommand } from '../support/services/redis.ts';
import { expectCounts, ownRedis, PATIENT } from './servers.ts';

const listOf = (...words) => tempFile('stop.txt', words.join('\n'));
const without = (documents, ...words) =>
  documents.map((each) => ({
    ...each,
    text:
      each.text &&
      tokensOf(each.text)
        .filter((word) => !words.includes(word))
        .join(' '),
  }));
/** Each id with the terms of its last event. */
const asCounted = (events) =>
  events.map(({ id, change, vector }) => ({ id, deleted: change === 'delete', text: vector.terms.join(' ') }));
const deletesOf = (documents) => [...new Set(documents.map(({ id }) => id))].map((id) => ({ id, deleted: true }));

describe.each(backends())('word lists on $name', ({ place }) => {
  it('change between crashes, and every edit and delete takes back the terms that were added', async () => {
    const documents = take(changingDocuments(11, { words: 30, recent: 200 }), 480);
    const pipeline = await openPipeline({ ...(await place()), horizon: 1 });
    const random = seededRandom(12);
    const lists = [listOf('w1', 'w2'), listOf('w2', 'w3'), listOf('w4')];
    for (let round = 0; round < 6; round++) {
      await pipeline.send(documents.slice(80 * round, 80 * (round + 1)));
      // It dies with counts that are ahead of its checkpoint, which the next worker must replay with the old lists.
      let commits = 3;
      const dying = withCommitFaults(pipeline.log, (commit) =>
        commits-- > 0 ? commit() : Promise.reject(new StreamError('SETUP', 'died')),
      );
      const through = inPieces(dying, () => 5 + Math.floor(30 * random()));
      await (await pipeline.start('vectorize', { through, extraStopWords: lists[round % 3] })).failure();
    }
    await pipeline.start('vectorize', { through: inPieces(pipeline.log, () => 40) });
    const events = await pipeline.events('keywords', documents.length);
    expect(events.map(({ id }) => id)).toEqual(documents.map(({ id }) => id));
    expect(new Set(events.map(({ vector }) => vector.terms.includes('w2')))).toEqual(new Set([true, false]));
    await expectCounts(pipeline, asCounted(events));

    await pipeline.send(deletesOf(documents));
    await expectCounts(pipeline, []);
    expect((await pipeline.counts()).totals.tokenCount).toBe(0);
  });

  it('apply from a restart on, and to the past after `rebuild`, which repeats no event', async () => {
    const settings = { ...(await place()), namespace: freshNamespace(), analyzer: 'auto', partitions: 2 };
    const names = tempFile('names.txt', 'red panda\n');
    const story = (id, word) => ({ id, text: `red panda ${word}` });
    const dfOf = async (pipeline) => Object.fromEntries(await pipeline.df());

    const first = await openPipeline(settings);
    await first.send([story('a', 'bamboo'), story('b', 'forest')]);
    await first.start('vectorize');
    await first.events('keywords', 2);
    await first.close();

    const flags = [...first.args, '--dictionary', names];
    const { child, url } = await startHttpCli(['serve', ...flags]);
    await fetch(`${url}/api/documents`, { method: 'POST', body: JSON.stringify(story('c', 'winter')) });
    await child.waitFor('the document', async () => (await fetch(`${url}/api/documents/c`)).ok);
    expect((await child.stop()).code).toBe(0);
    const second = await openPipeline(settings);
    expect(await dfOf(second)).toEqual({ red: 2, panda: 2, 'red panda': 1, bamboo: 1, forest: 1, winter: 1 });
    await second.close();

    expect((await runCli(['rebuild', ...flags])).stdout).toContain('3 documents');
    const third = await openPipeline({ ...settings, dictionary: names });
    const { read, log } = third;
    expect(await dfOf(third)).toEqual({ 'red panda': 3, bamboo: 1, forest: 1, winter: 1 });
    await third.send([{ id: 'a', deleted: true }, story('d', 'winter')]);
    await third.start('vectorize');
    await third.events('keywords', 5);
    expect(await dfOf(third)).toEqual({ 'red panda': 3, forest: 1, winter: 2 });

    expect((await read('keywords')).map(({ id }) => id).sort()).toEqual(['a', 'a', 'b', 'c', 'd']);
    const published = [];
    for await (const { records } of readRange(log, 'ordered', (await log.bounds('ordered'))[0])) {
      for (const { dictionary: terms, entries } of records.map(({ value }) => decodeChunk(value))) {
        for (const { others } of entries.filter(({ change }) => change === 'statistics')) {
          published.push(...Array.from(others.terms, (term, i) => [terms[term], others.df[i]]));
        }
      }
    }
    expect(Object.fromEntries(published)).toEqual({ 'red panda': 3, bamboo: 1, forest: 1, winter: 1 });
  });
});

it('says that `rebuild` cannot recount a data folder that has dropped records, and still takes their terms back', async () => {
  const flags = { ...(await backends()[0].place()), logSize: 1, horizon: 1 };
  const documents = Array.from({ length: 300 }, (_, i) => ({
    id: `d${i}`,
    text: `word${i} filler`,
    padding: randomBytes(8000).toString('base64'),
  }));
  const pipeline = await openPipeline(flags);
  await pipeline.send(documents);
  await pipeline.start('vectorize', { through: inPieces(pipeline.log, () => 40) });
  await expectCounts(pipeline, documents);
  await pipeline.send(deletesOf(documents.slice(0, 100)));
  await expectCounts(pipeline, documents.slice(100));
  expect((await pipeline.log.bounds('documents'))[0].start).toBeGreaterThan(100);
  await pipeline.close();
  const { code, stderr } = await runCli(['rebuild', ...pipeline.args]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('no longer holds all the records')]);
});

describe.skipIf(lacks('kafka', 'redis'))('word lists on Kafka and Redis', () => {
  const documents = take(changingDocuments(13, { words: 30 }), 300);
  const [early, late] = [documents.slice(0, 200), documents.slice(200)];

  /** The early documents are counted with no list, and the late ones without w1. */
  async function changed(flags = {}) {
    const redis = await ownRedis();
    const pipeline = await openPipeline({ ...redis.place, partitions: 2, ...flags });
    await pipeline.send(early);
    const first = await pipeline.start('vectorize', { through: inPieces(pipeline.log, () => 20) });
    await pipeline.events('keywords', early.length);
    await first.stop();
    const extraStopWords = listOf('w1');
    const worker = await pipeline.start('vectorize', { extraStopWords });
    await pipeline.send(late);
    await pipeline.events('keywords', documents.length);
    const mixed = [...early, ...without(late, 'w1')];
    await expectCounts(pipeline, mixed);
    const remove = async (pattern) =>
      redisCommand(redis.server, 'del', ...(await redisCommand(redis.server, 'keys', pattern)).split('\n'));
    return { ...pipeline, ...redis, worker, extraStopWords, mixed, remove };
  }

  it('are recounted as they were while Redis has the lists, and else under the present ones', async () => {
    const stream = await changed();
    await stream.remove('*:df:*');
    await expectCounts(stream, stream.mixed);
    await stream.worker.stop();
    await stream.remove('*:df:*');
    await stream.remove('*:analyzers');
    await stream.start('vectorize', { extraStopWords: stream.extraStopWords });
    await expectCounts(stream, without(documents, 'w1'));
    await stream.flush();
    await stream.send(deletesOf(early));
    await expectCounts(stream, without([...documents, ...deletesOf(early)], 'w1'));
    const total = documents.length + deletesOf(early).length;
    expect(await stream.events('keywords', total)).toHaveLength(total);
  });

  it('are stored again by a worker that still holds them, so that the next one counts alike', async () => {
    const stream = await changed();
    await stream.remove('*:df:*');
    await expectCounts(stream, stream.mixed);
    await stream.flush();
    await expectCounts(stream, stream.mixed);
    await stream.worker.stop();
    await stream.remove('*:df:*');
    await stream.start('vectorize', { extraStopWords: stream.extraStopWords });
    await expectCounts(stream, stream.mixed);
  });

  it('are rebuilt beside a running worker, unless the topic has dropped the past', async () => {
    const stream = await changed();
    const rebuild = () => runCli(['rebuild', ...stream.args, '--extra-stop-words', stream.extraStopWords]);
    await (await rebuild()).succeeded();
    await expectCounts(stream, without(documents, 'w1'));
    expect(await stream.read('keywords')).toHaveLength(documents.length);
    await dropBefore(stream.place.brokers, stream.log.nameOf('documents'), 5);
    const { code, stderr } = await rebuild();
    expect([code, stderr]).toEqual([1, expect.stringContaining('Nothing has changed')]);
    await expectCounts(stream, without(documents, 'w1'));
  });

  it('say so when an old record is gone, and its terms cannot be taken back', async () => {
    const stream = await changed({ partitions: 1, horizon: 1 });
    await dropBefore(stream.place.brokers, stream.log.nameOf('documents'), early.length);
    const touched = new Set(documents.slice(100).map(({ id }) => id));
    const { id } = early.find(
      (each) => !touched.has(each.id) && !early.findLast((other) => other.id === each.id).deleted,
    );
    await stream.send([{ id, deleted: true }]);
    expect((await stream.events('keywords', documents.length + 1)).at(-1)).toMatchObject({
      id,
      change: 'delete',
      notTakenBack: true,
    });
    await expect.poll(() => stream.worker.report().details.notTakenBack, PATIENT).toBe(1);
    await expectCounts(stream, stream.mixed);
  });
});
