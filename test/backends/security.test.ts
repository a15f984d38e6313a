import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { topicConfig } from '../../src/backends/kafka/client/admin.ts';
import { TOPICS } from '../../src/stages/registry.ts';
import { ORDERED } from '../../src/storage/log.ts';
import { runCli } from '../support/cli.ts';
import { freshNamespace, tempFile } from '../support/scratch.ts';
import { lacks, sharedRedis } from '../support/servers.ts';
import { startRedis } from '../support/services/redis.ts';
import { KAFKA_USERS, startSecureKafka, TOKEN_SESSION_MS } from '../support/services/secure-kafka.ts';
import { operator, produceWithKcat } from './kcat.ts';
import { openPipeline } from './pipeline.ts';

const login = ({ username, password }, sasl = 'scram-sha-512') => ({
  sasl,
  saslUsername: username,
  saslPassword: password,
});

describe.skipIf(lacks('kafka', 'redis', 'kcat', 'openssl'))('a secured cluster', () => {
  let kafka;
  let redis;
  let tlsCa;
  beforeAll(async () => {
    [kafka, redis] = await Promise.all([startSecureKafka(), sharedRedis()]);
    tlsCa = kafka.certificates.ca;
    return () => kafka.close();
  });

  async function expectFlow(flags) {
    const { send, start, events } = await openPipeline({ redis, ...flags }, ['documents', 'keywords', 'ordered']);
    await send([{ id: 'a', text: 'sealed letter' }]);
    await start('vectorize');
    expect(await events('keywords', 1)).toMatchObject([{ id: 'a', corpusSize: 1 }]);
  }

  /** Through variables, as secrets should be given. */
  function check(flags) {
    const settings = Object.entries({ redis, namespace: freshNamespace(), ...flags });
    const env = Object.fromEntries(
      settings.map(([name, value]) => [`TERMSTREAM_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`, String(value)]),
    );
    return runCli(['check'], { env });
  }

  it('is reached with a client certificate', () => {
    const { cert, key } = kafka.certificates.client;
    return expectFlow({ brokers: kafka.mutualTls, tlsCa, tlsCert: cert, tlsKey: key });
  });

  it.each(['plain', 'scram-sha-256', 'scram-sha-512'])('is reached with TLS and %s', (mechanism) =>
    expectFlow({ brokers: kafka.saslTls, tlsCa, ...login(KAFKA_USERS.admin, mechanism) }),
  );

  /** A stand-in for an identity provider, with one client. */
  async function tokenEndpoint() {
    const endpoint = { bodies: [], status: 200, seconds: 3600 };
    const server = createServer(async (request, response) => {
      endpoint.bodies.push(await text(request));
      const isKnown = request.headers.authorization === `Basic ${btoa('app:right%2Fsecret')}`;
      const body = isKnown
        ? { access_token: kafka.issueToken(), expires_in: endpoint.seconds }
        : { error: 'invalid_client', error_description: 'wrong-secret is wrong' };
      response.writeHead(isKnown ? endpoint.status : 401).end(JSON.stringify(body));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const saslTokenUrl = `http://127.0.0.1:${server.address().port}/token`;
    const client = login({ username: 'app', password: 'right/secret' }, 'oauthbearer');
    return Object.assign(endpoint, { flags: { brokers: kafka.saslTls, tlsCa, saslTokenUrl, ...client } });
  }

  const withModule = (source) => ({
    brokers: kafka.saslPlaintext,
    sasl: 'oauthbearer',
    saslTokenModule: tempFile('token.mjs', source),
  });

  it('is reached with tokens from an OAuth endpoint, and outlasts its sessions and an outage of the endpoint', async () => {
    const endpoint = await tokenEndpoint();
    endpoint.seconds = 20;
    const flags = { redis, ...endpoint.flags, saslScope: 'kafka api', saslExtensions: 'logicalCluster=lkc-1' };
    const { send, start, events } = await openPipeline(flags, ['documents', 'keywords', 'ordered']);
    const worker = await start('vectorize');
    await send([{ id: 'a', text: 'sealed letter' }]);
    await events('keywords', 1);
    // This thread and the group member's have one token each, for all their connections.
    expect(endpoint.bodies[0]).toBe('grant_type=client_credentials&scope=kafka+api');
    expect(endpoint.bodies.length).toBeLessThanOrEqual(4);
    await sleep(TOKEN_SESSION_MS + 500);
    await send([{ id: 'b', text: 'second letter' }]);
    await events('keywords', 2);
    expect(worker.report().restarts).toBe(0);

    endpoint.status = 503;
    const asked = endpoint.bodies.length;
    await expect.poll(() => endpoint.bodies.length, { timeout: 30_000 }).toBeGreaterThan(asked);
    endpoint.status = 200;
    await send([{ id: 'c', text: 'third letter' }]);
    expect((await events('keywords', 3)).map(({ id }) => id)).toEqual(['a', 'b', 'c']);
  });

  it("is reached with tokens from a module that answers as Amazon MSK's signer does", () =>
    expectFlow(
      withModule(`export default async () => ({ token: '${kafka.issueToken()}', expiryTime: Date.now() + 9e5 });`),
    ));

  it('says why there is no token or why it is refused, and shows neither token nor secret', async () => {
    const endpoint = await tokenEndpoint();
    endpoint.status = 503;
    const foreign = kafka.issueToken({ aud: 'other' });
    const cases = [
      [endpoint.flags, /no token for Kafka now: the token endpoint at \S+ fails \(status 503\)/],
      [{ ...endpoint.flags, saslPassword: 'wrong-secret' }, /answers 401 invalid_client\. Check/],
      [withModule(`export default () => '${foreign}\\n';`), /Kafka refused the token .*invalid_token/],
      [
        withModule('export default () => { throw new Error("no credentials"); };'),
        /token.mjs fails \(no credentials\)/,
      ],
      [withModule('export default () => ({ value: "wrong-secret" });'), /token.mjs gives no bearer token/],
      [withModule('export const token = 1;'), /default export of \S+ is no function/],
      [{ brokers: kafka.saslPlaintext, sasl: 'oauthbearer' }, /needs one source of tokens/],
    ];
    for (const [flags, cause] of cases) {
      const { message } = await openPipeline({ redis, ...flags }, []).catch((error) => error);
      expect(message).toMatch(cause);
      expect(message).not.toMatch(/wrong-secret|eyJ/);
    }
  });

  it("creates topics within a policy's limits, and says what they cost", async () => {
    const flags = { brokers: kafka.brokers, namespace: freshNamespace('managed') };
    const { code, stdout } = await check(flags);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /warning .*documents is missing.* max.message.bytes=8388608 in place of 67108864 \(max.message.bytes must be at most 8388608\); retention.ms=2592000000 in place of -1/,
    );
    await expectFlow(flags);
    const { log } = await openPipeline({ redis, ...flags });
    const names = ['max.message.bytes', 'retention.ms', 'cleanup.policy'];
    const configOf = (topic) => log.ask('asking', (session) => topicConfig(session, log.nameOf(topic), names));
    expect(await configOf('documents')).toMatchObject({ 'max.message.bytes': '8388608', 'retention.ms': '2592000000' });
    expect(await configOf('keywords')).toMatchObject({ 'max.message.bytes': '8388608', 'retention.ms': '604800000' });
    expect(await configOf('checkpoints')).toMatchObject({ 'cleanup.policy': 'compact' });
  });

  it("shows the broker's reason when its policy allows no form of a topic", async () => {
    const flags = { brokers: kafka.brokers, namespace: freshNamespace('managed'), partitions: 9 };
    const reason = 'the cluster refuses to create it (POLICY_VIOLATION: This plan allows 8 partitions a topic)';
    await expect(openPipeline({ redis, ...flags })).rejects.toThrow(reason);
    expect((await check(flags)).stdout).toContain(reason);
  });

  it('has a Redis with TLS and a user who has only the documented rights', async () => {
    const user = {
      username: 'app',
      password: 'p@ss/w,ord',
      rules: '~mine:* +@read +@write +@scripting +@connection -@dangerous',
    };
    const own = await startRedis({ tls: kafka.certificates, user, args: ['--tls-auth-clients', 'yes'] });
    onTestFinished(() => own.close());
    const url = (password) => `rediss://app:${encodeURIComponent(password)}@${own.address}`;
    const { cert, key } = kafka.certificates.client;
    const flags = { brokers: kafka.brokers, namespace: 'mine', redisCa: tlsCa, redisCert: cert, redisKey: key };
    await expectFlow({ ...flags, redis: url(user.password) });
    const refused = await check({ ...flags, redis: url('wrong-secret') });
    expect(refused.stdout).toContain('Redis refused this user');
    expect(refused.stdout + refused.stderr).not.toContain('wrong-secret');
  });

  it('names the setting that a failed connection lacks, and never the password', async () => {
    const wrong = login({ username: 'admin', password: 'wrong-secret' });
    const cases = [
      [{ brokers: kafka.tls, tls: true }, '--tls-ca'],
      [{ brokers: kafka.tls }, '--tls or --sasl'],
      [{ brokers: kafka.mutualTls, tlsCa }, '--tls-cert'],
      [{ brokers: kafka.saslPlaintext }, '--tls or --sasl'],
      [{ brokers: kafka.saslPlaintext, ...wrong }, '--sasl-password'],
      [{ brokers: kafka.saslPlaintext, ...wrong, sasl: 'plain' }, '--sasl-password'],
    ];
    for (const [flags, remedy] of cases) {
      const { code, stdout, stderr } = await check(flags);
      expect([code, stdout]).toEqual([1, expect.stringContaining(remedy)]);
      expect(stdout + stderr).not.toContain('wrong-secret');
    }
  });

  it('needs no right to create topics, once those that `check` prints exist', async () => {
    const flags = { brokers: kafka.saslPlaintext, namespace: freshNamespace(), ...login(KAFKA_USERS.limited) };
    await expect(openPipeline({ redis, ...flags })).rejects.toThrow('this user may not create it');
    const { code, stdout } = await check(flags);
    const topics = [...stdout.matchAll(/--create --topic (\S+) --partitions (\d+) (.*)/g)].map(
      ([, topic, partitions, configs]) => ({
        topic,
        numPartitions: Number(partitions),
        configEntries: [...configs.matchAll(/(\S+)=(\S+)/g)].map(([, name, value]) => ({ name, value })),
      }),
    );
    expect([code, topics.length]).toEqual([1, TOPICS.length + 1]);
    await (await operator(kafka.brokers)).createTopics({ topics, waitForLeaders: false });
    await expect.poll(async () => (await check(flags)).code, { timeout: 60_000 }).toBe(0);
    await expectFlow(flags);

    // This user may not change the topics either, so it is told how.
    const command = /--alter .* --entity-name \S+\.ordered --add-config retention.ms=5184000000/;
    const { log } = await openPipeline({ redis, ...flags });
    expect(await log.limitAge([ORDERED], 60 * 86_400_000)).toMatchObject([
      { level: 'warning', remedy: expect.stringMatching(command) },
    ]);
    expect((await check({ ...flags, retention: '30d' })).stdout).toMatch(command);
  });

  it('has `check` judge the settings of topics that someone else has made for us', async () => {
    const namespace = freshNamespace();
    const configEntries = [{ name: 'retention.ms', value: '3600000' }];
    const topics = ['checkpoints', 'documents'].map((name) => ({ topic: `${namespace}.${name}`, configEntries }));
    await (await operator(kafka.brokers)).createTopics({ topics, waitForLeaders: false });
    const { code, stdout } = await check({ brokers: kafka.brokers, namespace });
    expect(code).toBe(1);
    expect(stdout).toMatch(/problem .*checkpoints must be compacted.*\n.*cleanup.policy=compact/);
    expect(stdout).toMatch(/problem .*documents keeps records for .*\n.*--add-config retention.ms=-1/);
    expect(stdout).toMatch(/warning .*max.message.bytes.*\n.*--add-config max.message.bytes=67108864/);
  });

  it('has `check` name each missing right', async () => {
    const { code, stdout } = await check({
      brokers: kafka.saslPlaintext,
      namespace: 'n',
      ...login(KAFKA_USERS.stranger),
    });
    expect(code).toBe(1);
    for (const right of [
      '--topic n.documents',
      '--topic n.ordered',
      'Read --group n.',
      'Write --transactional-id n.',
    ]) {
      expect(stdout).toMatch(new RegExp(`User:stranger .*${right}`));
    }
  });

  it("has `check` judge a team's topic and preview it, and write nothing", async () => {
    const admin = await operator(kafka.brokers);
    const topic = freshNamespace('articles');
    const configEntries = [{ name: 'retention.ms', value: '3600000' }];
    await admin.createTopics({ topics: [{ topic, configEntries }], waitForLeaders: false });
    await produceWithKcat(kafka.brokers, topic, [{ id: 'a', post: { body: 'Volcano erupts' } }]);
    const everything = async () => [
      (await admin.listTopics()).sort(),
      await admin.listGroups(),
      await admin.fetchTopicOffsets(topic),
    ];
    const before = await everything();

    const unset = await check({ brokers: kafka.brokers, inputTopic: topic });
    // Recounts read the documents topic, so the settings of theirs do not matter.
    expect(unset.stdout).not.toContain('--add-config');
    expect(unset.stdout).toMatch(/problem +1 of 1 recent records would be dead letters.*\n.*--text-field/);
    const set = await check({ brokers: kafka.brokers, inputTopic: topic, textField: 'post.body' });
    expect(set.stdout).toMatch(/"a": \[.*volcano/i);
    expect(await everything()).toEqual(before);
  });
});
