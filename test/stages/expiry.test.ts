import { describe, expect, it } from 'vitest';
import { partitionOf } from '../../src/storage/partitioner.ts';
import { openPipeline } from '../backends/pipeline.ts';
import { lacks, sharedServers } from '../support/servers.ts';

const idsIn = (partition) =>
  Array.from({ length: 20 }, (_, i) => `d${i}`).filter((id) => partitionOf(id, 2) === partition);

describe.skipIf(lacks('kafka', 'redis'))('while one partition takes an expired bucket out of the counts', () => {
  it('the others go on, and a document that they delete from that bucket leaves with it, once', async () => {
    const { brokers, redis } = await sharedServers();
    const { store, send, start, events, until, df } = await openPipeline({
      brokers,
      redis,
      partitions: 2,
      retention: '1h',
    });
    let [isHeld, drains] = [false, 0];
    const [shard] = store.shards;
    async function drain(confirmed) {
      drains++;
      await until('the drain to be let through', () => !isHeld);
      return shard.drain(confirmed);
    }
    await start('vectorize', {
      store: new Proxy(store, { get: (_, name) => (name === 'shards' ? [{ ...shard, drain }] : store[name]) }),
    });
    const [[raiser], [old, during, after]] = [idsIn(0), idsIn(1)];
    const on = (day, id, text) => ({ id, text, timestamp: `2026-05-0${day}T00:00:00Z` });
    await send([on(1, old, 'ferry')]);
    await events('keywords', 1);

    isHeld = true;
    await send([on(2, raiser, 'other')]);
    await until('the drain', () => drains > 0);
    await send([{ id: old, deleted: true }]);
    await events('keywords', 2);
    // The partition has now seen that the bucket has expired, so it does not drain it too.
    await send([on(2, during, 'ferry')]);
    await events('keywords', 3);
    isHeld = false;
    await events('keywords', 4);
    await send([on(2, after, 'ferry')]);
    const dfOf = new Map((await events('keywords', 5)).map(({ id, vector }) => [id, vector.df[0]]));
    expect([dfOf.get(during), dfOf.get(after), (await df()).get('ferry')]).toEqual([2, 2, 2]);
  });
});
