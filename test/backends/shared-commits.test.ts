import { describe, expect, it, onTestFinished } from 'vitest';
import { readAll } from '../../src/storage/log-range.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { waitFor } from '../support/wait.ts';
import { openPipeline } from './pipeline.ts';
import { seededRandom } from './reference.ts';

const sockets = () => process.getActiveResourcesInfo().filter((name) => name === 'TCPSocketWrap').length;

async function open(flags, topics) {
  const { brokers, redis } = await sharedServers();
  return openPipeline({ brokers, redis, ...flags }, topics);
}

/** A member that claims what it is given, and keeps its claims when it loses the partitions. */
function join(log) {
  const controller = new AbortController();
  const [claims, held] = [new Map(), new Set()];
  const ended = log.join('readers', 'documents', {
    signal: controller.signal,
    onStanding() {},
    async work(lease) {
      claims.set(lease.partition, await log.claim('readers', 'documents', lease.partition, lease));
      held.add(lease.partition);
      if (!lease.signal.aborted) await new Promise((resolve) => lease.signal.addEventListener('abort', resolve));
      held.delete(lease.partition);
    },
  });
  onTestFinished(() => {
    controller.abort();
    return ended;
  });
  const commit = (partition, offset) => {
    const records = [{ key: null, value: Buffer.from(`${partition}:${offset}`) }];
    return claims.get(partition).commit([{ topic: 'ordered', partition: 0, records }], { offset, metadata: '' });
  };
  return { claims, commit, holds: (count) => waitFor('the partitions', () => held.size === count && [...held].sort()) };
}

async function written(log) {
  const records = [];
  for await (const { value, offset } of readAll(log, 'ordered')) records.push({ text: String(value), offset });
  return records;
}

describe.skipIf(lacks('kafka', 'redis'))("a worker's partitions", () => {
  it('share their transactions, and one that has moved to another worker commits nothing more', async () => {
    const { log, until } = await open({ partitions: 4 }, ['documents', 'ordered']);
    const first = join(log);
    const all = await first.holds(4);
    for (let offset = 1; offset <= 4; offset++) await Promise.all(all.map((each) => first.commit(each, offset)));
    const records = await until('the records', () => written(log).then((found) => found.length === 16 && found));
    // Each transaction ends with a marker, which takes an offset.
    expect(records[15].offset - records[12].offset).toBe(3);

    const second = join(log);
    const [moved, kept] = [await second.holds(2), await first.holds(2)];
    expect(moved.map((each) => second.claims.get(each).checkpoint.offset)).toEqual([4, 4]);
    const outcomes = await Promise.allSettled(all.map((each) => first.commit(each, 5)));
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual(
      all.map((each) => (kept.includes(each) ? undefined : 'CONFLICT')),
    );
    const late = await until('the records', () => written(log).then((found) => found.length >= 18 && found.slice(16)));
    expect(late.map(({ text }) => text).sort()).toEqual(kept.map((each) => `${each}:5`));
  });

  it('each commit once when the transactional id that they share is taken away', async () => {
    const { log, until } = await open({ partitions: 3 }, ['documents', 'ordered']);
    const member = join(log);
    const all = await member.holds(3);
    for (let offset = 1; offset <= 2; offset++) await Promise.all(all.map((each) => member.commit(each, offset)));
    await log.claim('readers', 'documents', 1);
    const stored = [];
    let live = all;
    for (let offset = 3; live.length === 3; offset++) {
      const outcomes = await Promise.allSettled(live.map((each) => member.commit(each, offset)));
      live = live.filter((_, i) => outcomes[i].status === 'fulfilled');
      stored.push(...live.map((each) => `${each}:${offset}`));
    }
    expect(live).toEqual([0, 2]);
    const records = await until('the records', () =>
      written(log).then((found) => found.length >= 6 + stored.length && found),
    );
    expect(
      records
        .slice(6)
        .map(({ text }) => text)
        .sort(),
    ).toEqual(stored.sort());
  });

  it('need connections by broker and not by partition, and none waits for another', async () => {
    const { send, start, events, log, counts } = await open({ partitions: 48 }, ['documents', 'keywords', 'ordered']);
    const random = seededRandom(1);
    // Some batches are larger than a partition's share of a fetch.
    const text = (i) =>
      Array.from({ length: i % 100 === 0 ? 30_000 : 5 }, () => random().toString(36).slice(2, 5)).join(' ');
    const before = sockets();
    await send(Array.from({ length: 500 }, (_, i) => ({ id: `d${i}`, text: text(i) })));
    const worker = await start('vectorize');
    await waitFor('the counts', async () => (await counts()).totals.corpusSize === 500);
    await send([{ id: 'last', text: 'alone' }]);
    expect(new Set((await events('keywords', 501)).map(({ id }) => id)).size).toBe(501);
    expect([sockets() - before < 32, worker.report().restarts]).toEqual([true, 0]);
    expect((await log.checkpoints('vectorize', 'documents')).size).toBe(48);
  });
});
