import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { connectRedis } from '../../src/backends/redis/connection.ts';
import { openRedisStore } from '../../src/backends/redis/redis-store.ts';
import { NO_CURSOR } from '../../src/storage/store.ts';
import { lacks } from '../support/servers.ts';
import { redisCommand, startRedis, startRedisCluster } from '../support/services/redis.ts';
import { waitFor } from '../support/wait.ts';

it.skipIf(lacks('redis'))('waits for a Cluster that is down at the start, and says so if it stays down', async () => {
  const cluster = await startRedisCluster();
  onTestFinished(() => cluster.close());
  const masters = await cluster.masters();
  const connect = () => connectRedis({ redis: masters.map(({ address }) => `redis://${address}`) });
  const [master] = masters;
  const replicas = cluster.nodes.filter((node) => !masters.includes(node));
  await Promise.all([master, ...replicas].map((node) => node.kill()));
  for (const other of masters.slice(1)) {
    await waitFor('the failure', async () => (await redisCommand(other, 'cluster', 'info')).includes('state:fail'));
  }
  await expect(connect()).rejects.toThrow(/cannot be reached/);

  const connecting = connect();
  await sleep(300);
  await master.start();
  const { client } = await connecting;
  expect(client.status).toBe('ready');
  client.disconnect();
});

it.skipIf(lacks('redis'))('logs in with a password that holds a %, typed as it is or percent-encoded', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  for (const password of ['100%', '50%off', 'a%2', '%40%zz', '비밀%=:@x', '%c3%28']) {
    await redisCommand(redis, 'acl', 'setuser', 'app', 'reset', 'on', `>${password}`, '+@all');
    for (const typed of [password, encodeURIComponent(password)]) {
      const { client } = await connectRedis({ redis: [`redis://app:${typed}@${redis.address}`] });
      expect(await client.call('acl', 'whoami').finally(() => client.disconnect())).toBe('app');
    }
  }
});

it.skipIf(lacks('redis'))('has its script declare every key that it uses', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const { client } = await connectRedis({ redis: [redis.url] });
  const [monitor, store] = await Promise.all([
    client.monitor(),
    openRedisStore({ redis: [redis.url], namespace: 'n' }),
  ]);
  onTestFinished(() => void [client.disconnect(), monitor.disconnect(), store.close()]);
  const commands = [];
  monitor.on('monitor', (_, args, source) => commands.push({ args, source }));

  const [shard] = store.shards;
  const part = (bucket) => ({ bucket, documents: 1, tokens: 1, terms: ['a'], deltas: [1] });
  const add = (generation, expected, buckets, floors = {}) => {
    const identity = { generation, fingerprint: '', maxFeatures: 0 };
    return shard.add({ identity, source: '0', expected, next: 0, floors, maxTerms: 9, parts: buckets.map(part) });
  };
  await add(1, NO_CURSOR, ['stated:1', 'stated:2', 'stated:3']);
  await add(1, 0, ['stated:4'], { stated: 2 });
  expect((await shard.drain(-1)).df).toEqual([3]);
  await add(2, NO_CURSOR, ['stated:5', 'stated:6']);
  await client.del('n:df:{n:0/1}:stated:5');
  expect(await add(2, 0, ['stated:5'])).toBeUndefined();
  expect(await client.keys('*')).toEqual([]);
  await waitFor('the monitor', () => commands.at(-1).args[0] === 'keys');

  let declared;
  const used = commands.flatMap(({ args, source }) => {
    if (/^eval/i.test(args[0])) declared = args.slice(3, 3 + Number(args[2]));
    return source === 'lua' ? { key: args[1], isDeclared: declared.includes(args[1]) } : [];
  });
  expect(new Set(used.map(({ key }) => key)).size).toBe(7);
  expect(used.filter(({ isDeclared }) => !isDeclared)).toEqual([]);
});
