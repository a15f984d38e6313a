// It downloads another Kafka and starts three JVMs, so it runs only with `ZOOKEEPER_KAFKA=3.6.2 npm test -- zookeeper`.
import { expect, it, onTestFinished } from 'vitest';
import { replicationOf } from '../../src/backends/kafka/client/admin.ts';
import { runCli } from '../support/cli.ts';
import { sharedRedis } from '../support/servers.ts';
import { startZooKeeperKafka } from '../support/services/kafka.ts';
import { openPipeline } from './pipeline.ts';

const version = process.env.ZOOKEEPER_KAFKA;

it.runIf(version)(
  'runs on Kafka 3 with ZooKeeper, given a broker that is not the controller',
  { timeout: 480_000 },
  async () => {
    const kafka = await startZooKeeperKafka(version);
    onTestFinished(() => kafka.close());
    const place = { brokers: kafka.nodes[1].address, redis: await sharedRedis() };
    const { log, send, start, events } = await openPipeline(place);
    const { controllerId } = await log.ask('asking', async (session) => (await session.any()).metadata([]));
    expect(controllerId).toBe(0);
    expect(await log.ask('asking', (session) => replicationOf(session, log.nameOf('documents')))).toMatchObject({
      replicas: 2,
    });

    await send([{ id: 'a', text: 'sealed letter' }]);
    await start('vectorize');
    expect(await events('keywords', 1)).toMatchObject([{ id: 'a', corpusSize: 1 }]);
    const { code, stdout } = await runCli([
      'check',
      '--brokers',
      place.brokers,
      '--redis',
      place.redis,
      '--namespace',
      'zk',
    ]);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/warning +the brokers are (older than Kafka 3.9|.* with ZooKeeper)/),
    ]);
    expect(stdout).toContain('the topic zk.documents is missing, and will be created');
  },
);
