import kafkajs from 'kafkajs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { replayDeadLetters } from '../../src/stages/replay.ts';
import { operator } from '../backends/kcat.ts';
import { openPipeline } from '../backends/pipeline.ts';
import { runCli } from '../support/cli.ts';
import { freshNamespace } from '../support/scratch.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { framed, RECORDED, recorded, startRegistry } from './stand-in.ts';

/** A team's topic with these records, which were written a while ago, and a pipeline that has not started yet. */
async function sceneWith(messages, flags = {}) {
  const { brokers, redis } = await sharedServers();
  const registry = await startRegistry();
  onTestFinished(registry.close);
  const topic = freshNamespace('articles');
  await (await operator(brokers)).createTopics({ topics: [{ topic }], waitForLeaders: false });
  const kafka = new kafkajs.Kafka({ brokers: [brokers], logLevel: kafkajs.logLevel.NOTHING, retry: { retries: 20 } });
  const producer = kafka.producer();
  await producer.connect();
  const timestamp = String(Date.now() - 60_000);
  await producer.send({ topic, messages: messages.map((message) => ({ ...message, timestamp })) });
  await producer.disconnect();
  const pipeline = await openPipeline({ brokers, redis, inputTopic: topic, schemaRegistry: registry.url, ...flags });
  return { ...pipeline, registry, topic };
}

describe.skipIf(lacks('kafka', 'redis'))('a topic with a registry', () => {
  it('waits while the registry is away, and then gives each record one event', async () => {
    // The last has its schema's GUID in a Kafka header.
    const headers = { __value_schema_id: Buffer.alloc(17, 1) };
    const withGuid = { value: recorded('avro second version').value.subarray(5), headers };
    const names = ['avro first version', 'protobuf nested', 'json article', 'avro tombstone'];
    const scene = await sceneWith([...names.map(recorded), { value: '{"id":"p","text":"plain"}' }, withGuid], {
      textField: 'text,body_text',
    });
    const { registry, start, until, events, read, counts } = scene;
    registry.answers['schemas/guids/01010101-0101-0101-0101-010101010101'] =
      RECORDED.answers[`schemas/ids/${recorded('avro second version').value.readInt32BE(1)}`];
    registry.failure = [503, ''];
    const worker = await start('vectorize');
    await until('the outage to show', () => worker.report().reason?.includes('schema registry'));
    expect(worker.report()).toMatchObject({ state: 'waiting', lag: 6 });

    registry.failure = undefined;
    expect((await events('keywords', 6)).map(({ id, change }) => `${change} ${id}`)).toEqual([
      'new 9223372036854775807',
      'new c',
      'new j',
      'delete 9223372036854775807',
      'new p',
      'new 7',
    ]);
    expect([await read('dead-letters'), (await counts()).totals.corpusSize]).toEqual([[], 4]);
  });

  it('makes dead letters that name the cause, and replays them once the schema is there', async () => {
    const { value } = recorded('avro first version');
    const [late, cut] = [framed(100, value.subarray(5)), value.subarray(0, -3)];
    const scene = await sceneWith([{ value: late }, { value: cut }, recorded('protobuf nested')]);
    const { registry, start, events, log, store, settings, topic } = scene;
    await start('vectorize');
    expect(await events('dead-letters', 3)).toMatchObject([
      { code: 'UNKNOWN_SCHEMA', topic, offset: 0 },
      { code: 'SCHEMA_MISMATCH', reason: expect.stringContaining('truncated') },
      { code: 'MISSING_TEXT', value: '{"id":"c","body_text":"Too high"}', id: 'c' },
    ]);

    registry.answers['schemas/ids/100'] = RECORDED.answers[`schemas/ids/${value.readInt32BE(1)}`];
    await replayDeadLetters(log, store, () => {}, settings);
    expect(await events('keywords', 1)).toMatchObject([{ id: '9223372036854775807' }]);
    const again = (await events('dead-letters', 5)).slice(3);
    expect(again.map(({ code }) => code).sort()).toEqual(['MISSING_TEXT', 'SCHEMA_MISMATCH']);
  });

  it('is previewed by `check`, which says what is missing', async () => {
    const { args, registry, topic } = await sceneWith([recorded('avro first version'), { value: framed(9999, [2]) }]);
    const without = (flag) => args.toSpliced(args.indexOf(flag), 2);
    const { code, stdout } = await runCli(['check', ...args]);
    expect(stdout).toContain(`the schema registry answers at ${registry.url}`);
    expect(stdout).toContain(`${topic} is read with Avro schema`);
    expect(stdout).toMatch(/"9223372036854775807": \[.*ferry/i);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/warning +1 of 2 .*UNKNOWN_SCHEMA.*\n.*:0:1: .*no schema 9999/),
    ]);

    expect((await runCli(['check', ...without('--schema-registry')])).stdout).toMatch(
      /problem .*BINARY.*\n.*--schema-registry/,
    );
    expect((await runCli(['check', ...without('--input-topic')])).stdout).toMatch(
      /problem +--schema-registry needs --input-topic/,
    );
    registry.close();
    expect((await runCli(['check', ...args])).stdout).toMatch(/problem +The schema registry .* cannot be reached/);
  });
});
