import { describe, expect, it } from 'vitest';
import { EVENT_TOPICS, STAGES } from '../../src/stages/registry.ts';
import { runCli } from '../support/cli.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { waitFor } from '../support/wait.ts';
import { expireOffsets, operator } from './kcat.ts';
import { openPipeline } from './pipeline.ts';

const named = (prefix, count) =>
  Array.from({ length: count }, (_, i) => ({ id: `${prefix}${i}`, text: 'shared words' }));

async function open(flags = {}, topics?) {
  const { brokers, redis } = await sharedServers();
  const pipeline = await openPipeline({ brokers, redis, ...flags }, topics);
  const { log, settings } = pipeline;
  return {
    ...pipeline,
    brokers,
    expire: () => expireOffsets(brokers, settings.namespace),
    async commit(group, offset, metadata = '') {
      const claim = await log.claim(group, 'keywords', 0);
      await claim.commit([], { offset, metadata });
    },
    async claimed(group) {
      const claim = await log.claim(group, 'keywords', 0);
      return claim.checkpoint;
    },
  };
}

describe.skipIf(lacks('kafka', 'redis'))("once Kafka has deleted the groups' offsets", () => {
  it('no stage repeats an event, and `replay` sends no letter again', async () => {
    const { log, brokers, settings, send, start, read, events, until, expire } = await open({ partitions: 2 });
    const place = ['--brokers', brokers, '--redis', settings.redis[0], '--namespace', settings.namespace];
    const replay = async () => (await (await runCli(['replay', ...place])).succeeded()).stdout;
    const isCaughtUp = async ({ report }) => {
      const { group, stage } = report();
      const { name } = STAGES.find((each) => each.name === stage).input;
      const [bounds, checkpoints] = await Promise.all([log.bounds(name), log.checkpoints(group, name)]);
      return bounds.every(({ partition, end }) => checkpoints.get(partition)?.offset === end);
    };
    async function runStages() {
      const workers = await Promise.all(STAGES.map(({ name }) => start(name)));
      for (const worker of workers) await until('a stage to catch up', () => isCaughtUp(worker));
      for (const worker of workers) await worker.stop();
      return Promise.all(EVENT_TOPICS.map(({ name }) => read(name)));
    }
    await send([...named('a', 20), { id: 'junk', body: 'no text' }]);
    await runStages();
    await replay();
    const before = await runStages();

    expect(await expire()).toEqual(expect.arrayContaining(['vectorize', 'similarity-0', 'trends', 'replay']));
    expect(await runStages()).toEqual(before);
    // The one letter is new since the last replay, because its record failed again.
    expect(await replay()).toMatch(/Sent 1/);
    await send(named('b', 1));
    await runStages();
    expect(await events('keywords', 21)).toHaveLength(21);
    expect((await events('similar', 21)).find(({ id }) => id === 'b0').neighbors).not.toEqual([]);
    expect(await read('similar')).toHaveLength(21);
  });

  it('a checkpoint is its last committed one, even behind the open transaction of another group', async () => {
    const { log, commit, claimed, expire } = await open({}, ['keywords']);
    await commit('readers', 3, 'early');
    await commit('others', 1);
    // This commit fails when its records are written, so its transaction stays open.
    const other = await log.claim('others', 'keywords', 0);
    await expect(other.commit([], { offset: 2, metadata: 'x'.repeat(5000) })).rejects.toThrow();
    await commit('readers', 7, '늦은');
    await waitFor('the groups to be deleted', async () => (await expire()).includes('readers'));
    const [readers, others] = await Promise.all([claimed('readers'), claimed('others')]);
    expect([readers, others]).toEqual([
      { offset: 7, metadata: '늦은' },
      { offset: 1, metadata: '' },
    ]);
    expect(await log.checkpoints('readers', 'keywords')).toEqual(new Map([[0, readers]]));
  });

  it('an offset that an operator set still holds, if a worker has seen it', async () => {
    const { log, brokers, commit, claimed, expire } = await open({}, ['keywords']);
    await commit('readers', 3);
    const target = { groupId: log.groupIdOf('readers'), topic: log.nameOf('keywords') };
    await (await operator(brokers)).setOffsets({ ...target, partitions: [{ partition: 0, offset: '9' }] });
    expect((await claimed('readers')).offset).toBe(9);
    await expire();
    expect((await claimed('readers')).offset).toBe(9);
    // A commit replaces it, even one that goes back, as `recover` may.
    await commit('readers', 5);
    await expire();
    expect((await claimed('readers')).offset).toBe(5);
  });

  it('a recreated topic has no checkpoint', async () => {
    const { log, brokers, commit, claimed, expire } = await open({}, ['keywords']);
    await commit('readers', 3);
    await expire();
    const [admin, topic] = [await operator(brokers), log.nameOf('keywords')];
    await admin.deleteTopics({ topics: [topic] });
    await waitFor('the new topic', () => admin.createTopics({ topics: [{ topic }], waitForLeaders: false }));
    await waitFor('its leader', () => log.bounds('keywords'));
    expect(await claimed('readers')).toBeUndefined();
  });
});
