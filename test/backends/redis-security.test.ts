import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openRedisStore } from '../../src/backends/redis/redis-store.ts';
import { NO_CURSOR } from '../../src/storage/store.ts';
import { ROOT } from '../support/paths.ts';
import { lacks } from '../support/servers.ts';
import { makeCertificates } from '../support/services/certificates.ts';
import { redisCommand, startRedisCluster, startRedisSentinels } from '../support/services/redis.ts';
import { waitFor } from '../support/wait.ts';

const page = readFileSync(join(ROOT, 'docs', 'connecting.md'), 'utf8');
const rulesInDocs = (row) => new RegExp(`^\\| ${row} \\| \`(.*)\` \\|$`, 'm').exec(page)[1].replaceAll('\\|', '|');
const RULES = `~n:* ${rulesInDocs('Redis keys `NS:\\*`')}`;
const SENTINEL_RULES = rulesInDocs('Sentinels that have users');

const setUser = (nodes, rules) =>
  Promise.all(
    nodes.map((node) => redisCommand(node, 'acl', 'setuser', 'app', 'reset', 'on', '>pw', ...rules.split(' '))),
  );

let generation = 0;
async function expectCounting(options) {
  const store = await openRedisStore({ namespace: 'n', ...options });
  try {
    for await (const { level, text } of store.diagnose()) expect([level, text]).toEqual(['ok', text]);
    const identity = { generation: ++generation, fingerprint: '', maxFeatures: 0 };
    const parts = [{ bucket: 'stated:1', documents: 1, tokens: 1, terms: ['a'], deltas: [1] }];
    for (const shard of store.shards) {
      await shard.add({ identity, source: '0', expected: NO_CURSOR, next: 0, floors: {}, maxTerms: 9, parts });
      expect((await shard.read(['a'])).df).toEqual([1]);
    }
    expect(await store.table('notes').update({ set: [['a', 'b']] })).toBe(true);
  } finally {
    await store.close();
  }
}

describe.skipIf(lacks('redis', 'openssl'))('a secured Redis', () => {
  it('is a Cluster whose certificates have names only, with the ACL of the docs', async () => {
    const certificates = await makeCertificates();
    const cluster = await startRedisCluster({
      replicas: 0,
      tls: { ...certificates, server: certificates.namedServer },
    });
    onTestFinished(() => cluster.close());
    const redisCa = readFileSync(certificates.ca, 'utf8');
    const at = (host) => ({ redis: [`rediss://app:pw@${host}:${cluster.nodes[0].port}`], redisCa });
    await setUser(cluster.nodes, RULES);
    await expectCounting(at('localhost'));
    await expect(expectCounting(at('127.0.0.1'))).rejects.toThrow(/does not match certificate/);

    for (const lacking of ['cluster|slots', 'cluster|info']) {
      await setUser(cluster.nodes, `${RULES} -${lacking}`);
      await expect(expectCounting(at('localhost'))).rejects.toThrow(/^Redis refused this user \(NOPERM/);
    }
  });

  it('has Sentinels with no users, or with the ACL of the docs', async () => {
    const group = await startRedisSentinels({ replicas: 0, count: 1 });
    onTestFinished(() => group.close());
    const [sentinel] = group.sentinels;
    const as = (password) => ({
      redis: [`redis://app:${password}@${sentinel.address}`],
      redisMaster: group.masterName,
    });
    await setUser(group.nodes, RULES);
    await expectCounting(as('pw'));
    await expect(expectCounting(as('wrong'))).rejects.toThrow(/^Redis refused this user \(WRONGPASS/);

    await setUser([sentinel], SENTINEL_RULES);
    await expectCounting(as('pw'));
    const store = await openRedisStore({ namespace: 'n', ...as('pw') });
    onTestFinished(() => store.close());
    await waitFor('it to watch for a failover', async () =>
      / sub=1 .*user=app/.test(await redisCommand(sentinel, 'client', 'list')),
    );

    await setUser([sentinel], '+@connection');
    await expect(expectCounting(as('pw'))).rejects.toThrow(/^Redis refused this user \(NOPERM.*on the Sentinels/);
  });
});
