import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { transactionalIdOf } from '../../src/backends/kafka/claim.ts';
import { createTopic, replicationOf } from '../../src/backends/kafka/client/admin.ts';
import { GROUP_COORDINATOR, TRANSACTION_COORDINATOR } from '../../src/backends/kafka/client/session.ts';
import { diagnoseKafka } from '../../src/backends/kafka/diagnosis.ts';
import { openKafkaLog } from '../../src/backends/kafka/kafka-log.ts';
import { STAGES } from '../../src/stages/registry.ts';
import { DOCUMENTS, ORDERED } from '../../src/storage/log.ts';
import { HOST } from '../support/ports.ts';
import { freshNamespace } from '../support/scratch.ts';
import { lacks } from '../support/servers.ts';
import { waitFor } from '../support/wait.ts';
import { moveLeaders } from './kafka-admin.ts';
import { runChaos, startServers } from './run.ts';

describe.skipIf(lacks('kafka', 'redis', 'kcat'))('three brokers and a Redis Cluster', { timeout: 480_000 }, () => {
  let servers;
  beforeAll(async () => {
    servers = await startServers();
    return servers.close;
  });

  it("hand over the last checkpoint while a group's new coordinator has yet to learn that it is replicated", async () => {
    const { nodes, brokers } = servers.kafka;
    const options = { brokers: brokers.split(','), namespace: freshNamespace('handover'), partitions: 3 };
    const log = await openKafkaLog(options, [DOCUMENTS]);
    onTestFinished(() => log.close());
    const groupId = log.groupIdOf('readers');
    const ask = (request) =>
      waitFor('an answer', () => log.ask('asking', async (session) => request(await session.any())));
    async function coordinatorOf(coordinatorType, id) {
      return (await ask((broker) => broker.findGroupCoordinator({ coordinatorType, groupId: id }))).coordinator.nodeId;
    }
    const old = await coordinatorOf(GROUP_COORDINATOR, groupId);
    const { topicMetadata } = await ask((broker) => broker.metadata(['__consumer_offsets']));
    const { replicas } = topicMetadata[0].partitionMetadata.find(({ leader }) => leader === old);
    const [heir, bystander] = replicas.filter((id) => id !== old);
    // The partition whose transactions go on undisturbed.
    const managers = await Promise.all(
      [0, 1, 2].map((partition) => coordinatorOf(TRANSACTION_COORDINATOR, transactionalIdOf({ groupId, partition }))),
    );
    const partition = Math.max(managers.indexOf(bystander), 0);
    const claim = () => waitFor('a claim', () => log.claim('readers', 'documents', partition));
    const listed = () =>
      waitFor('a checkpoint', async () => (await log.checkpoints('readers', 'documents')).get(partition));

    const first = await claim();
    await first.commit([], { offset: 1, metadata: '' });
    await first.commit([], { offset: 2, metadata: '' });
    await waitFor('the commit', async () => (await listed()).offset === 2, { intervalMs: 5 });
    nodes[heir].peerProxy.refuse();
    await nodes[old].kill();
    onTestFinished(() => nodes[old].start());
    await waitFor('the heir', async () => (await coordinatorOf(GROUP_COORDINATOR, groupId)) !== old);
    const healed = sleep(2000).then(() => nodes[heir].peerProxy.heal());
    const [second, { offset }] = await Promise.all([claim(), listed(), healed]);
    expect([second.checkpoint.offset, offset]).toEqual([2, 2]);
  });

  it('take a reader along to the new leader of its partition', async () => {
    const { nodes, brokers } = servers.kafka;
    const log = await openKafkaLog({ brokers: brokers.split(','), namespace: freshNamespace('moved') }, [ORDERED]);
    const reader = log.reader('ordered', 0);
    onTestFinished(() => Promise.all([reader.close(), log.close()]));
    const [old] = await log.ask('asking', (session) => session.leaders(log.nameOf('ordered')));
    await log.append('ordered', [{ key: null, value: Buffer.from('news') }]);
    const read = async () => (await reader.read(0, { waitMs: 10_000 })).records.map(({ value }) => String(value));
    expect(await read()).toEqual(['news']);
    await moveLeaders(brokers);
    await log.append('ordered', [{ key: null, value: Buffer.from('more') }]);
    await read();

    // The old leader is a follower now, which may fall behind or go without anyone being told.
    const { proxy } = nodes.find(({ address }) => address === old);
    proxy.refuse();
    onTestFinished(() => proxy.heal());
    expect(await read()).toEqual(['news', 'more']);
  });

  it('are not taken at the word of a leader that is cut off from the controllers', async () => {
    const { nodes, brokers, isolate } = servers.kafka;
    const namespace = freshNamespace('deposed');
    const open = (seeds) => openKafkaLog({ brokers: seeds, namespace }, [ORDERED]);
    const log = await open(brokers.split(','));
    const reader = log.reader('ordered', 0);
    const leaderAt = async (own) =>
      (await own.ask('asking', (session) => session.leaders(log.nameOf('ordered'), true)))[0];
    await log.append('ordered', [{ key: null, value: Buffer.from('before') }]);
    await reader.read(0, { waitMs: 0 });
    const old = await leaderAt(log);
    const healthy = await open(brokers.split(',').filter((address) => address !== old));
    onTestFinished(isolate(nodes.findIndex(({ address }) => address === old)));
    await waitFor('a new leader', async () => (await leaderAt(healthy)) !== old);
    await healthy.append('ordered', [{ key: null, value: Buffer.from('after') }]);

    // By its listed address, and by one that no broker advertises.
    const misled = [await open([old]), await open([old.replace(HOST, 'localhost')])];
    onTestFinished(() => Promise.all([reader, log, healthy, ...misled].map((each) => each.close())));
    for (const each of misled) expect(await each.bounds('ordered')).toMatchObject([{ end: 2 }]);
    const { value } = await waitFor('the reader', async () => (await reader.read(1, { waitMs: 500 })).records[0]);
    expect(String(value)).toBe('after');
  });

  it('give a topic all its replicas when a broker is down at the first start, and `check` names one with too few', async () => {
    const { nodes, brokers } = servers.kafka;
    const options = { brokers: brokers.split(','), namespace: freshNamespace('replicas'), partitions: 1 };
    const observer = await openKafkaLog(options, []);
    onTestFinished(() => observer.close());
    const ask = (request) => waitFor('an answer', () => observer.ask('asking', request));
    const untilUp = (count) =>
      ask(async (session) => (await (await session.any()).metadata([])).brokers.length === count);
    await nodes[2].stop();
    try {
      await untilUp(2);
      await (await waitFor('the first start', () => openKafkaLog(options, [DOCUMENTS]))).close();
    } finally {
      await nodes[2].start();
    }
    await untilUp(3);
    const documents = observer.nameOf('documents');
    expect(await ask((session) => replicationOf(session, documents))).toMatchObject({ replicas: 3 });

    const lone = { name: observer.nameOf('ordered'), partitions: 1, replicas: 1, config: {} };
    await ask((session) => createTopic(session, lone, false));
    await waitFor('the topic', () => observer.bounds('ordered'));
    const texts = await waitFor('the check', async () => {
      const found = [];
      for await (const { text } of diagnoseKafka(observer, [DOCUMENTS, ORDERED], [])) found.push(text);
      return found;
    });
    expect(texts.filter((text) => text.includes(' on 3 brokers'))).toEqual([
      `${lone.name} has 1 replica on 3 brokers: a lost broker loses its records`,
    ]);
  });

  it('shows the checker wrong counts once a safeguard is taken out', async () => {
    const only = ['the reply to a write to Redis is lost'];
    const { faults } = await runChaos(servers, { seed: 1, count: 1, only, without: 'cursors' });
    expect(faults['terms whose df differs from a recount']).toBeGreaterThan(0);
  });

  it('lose nothing, repeat nothing and count exactly through a fault of each main kind', async () => {
    const only = [
      ...STAGES.map(({ name }) => `kill -9 a ${name} worker`),
      'the word lists change',
      "the webhook's receiver fails",
      'a worker is paused past its session',
      'kill -9 a broker',
      'every leader and coordinator moves',
      'the reply to a commit is lost',
      'the reply to a write to Redis is lost',
      'Redis fails over and loses writes',
      'all of Redis is emptied',
    ];
    const { faults, examples, crashes, injected, events } = await runChaos(servers, {
      seed: 1,
      count: only.length,
      only,
    });
    expect([...crashes, ...examples]).toEqual([]);
    expect(Object.entries(faults).filter(([, count]) => count > 0)).toEqual([]);
    expect(injected).toHaveLength(only.length);
    expect(events.keywords.expected).toBeGreaterThan(100);
    expect(events.trends.expected).toBeGreaterThan(0);
  });
});
