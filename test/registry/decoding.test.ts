// With SCHEMA_REGISTRY set to the registry that serialize.py wrote to, the recorded records are read through that one.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import avsc from 'avsc';
import fc from 'fast-check';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createDecoder, OWN_FIELDS } from '../../src/input/records/record.ts';
import { openSchemaDecoder } from '../../src/input/registry/open.ts';
import { tempFile, tempFolder } from '../support/scratch.ts';
import { lacks } from '../support/servers.ts';
import { makeCertificates } from '../support/services/certificates.ts';
import { framed, RECORDED, recorded, startRegistry } from './stand-in.ts';

const SCHEMAS = join(import.meta.dirname, 'schemas');
const ARTICLE_PROTO = join(SCHEMAS, 'news', 'article.proto');
const LARGEST_LONG = '9223372036854775807';
const LARGEST_UNSIGNED = '18446744073709551615';

let registry;
beforeAll(async () => {
  registry = await startRegistry();
  return registry.close;
});

async function ownRegistry(options) {
  const own = await startRegistry(options);
  onTestFinished(own.close);
  return own;
}

async function readerOf(options, given = {}) {
  const fields = { ...OWN_FIELDS, ...given };
  const schemas = await openSchemaDecoder(options, fields, true);
  const decode = createDecoder(fields);
  const read = async (record) => (await schemas.decode([{ key: null, offset: 0, time: 0, ...record }]))[0];
  return {
    json: async (record) => read(record).then((result) => (result.kind ? result : JSON.parse(result.value))),
    decoded: async (record) => read(record).then((result) => (result.kind ? result : decode(result, () => 'here'))),
  };
}

const through = (url, fields) => readerOf({ schemaRegistry: [url] }, fields);
const idOf = (name) => recorded(name).value.readInt32BE(1);

const ARTICLE = {
  id: LARGEST_UNSIGNED,
  title: '기준금리',
  body_text: 'Ferry fares rise',
  group: 'SPORT',
  timestamp: '2026-05-01T09:30:00.123456Z',
  author: { name: 'Ana' },
  url: 'https://example.com/a',
  notes: { '-5': 'late' },
  comments: [{ id: '', body_text: 'Too high' }],
  extra: { pinned: true },
  day: '2026-05-01',
};

describe("records from Confluent's serializers", () => {
  const reader = (fields) => through(process.env.SCHEMA_REGISTRY ?? registry.url, fields);
  const debezium = { idField: 'no', textField: ['body'], groupField: 'source.table', timestampField: 'opened' };
  const [byKey, bodyText] = [{ idField: '@key' }, { textField: ['body_text', 'raw'] }];
  const opened = Date.parse('2026-05-01T09:30:00Z');

  it.each([
    ['avro first version', {}, { id: LARGEST_LONG, text: 'Ferry fares rise' }],
    ['avro second version', {}, { id: '7', title: '기준금리', text: '물가 상승' }],
    ['avro second version', byKey, { id: 'k' }],
    ['avro tombstone', {}, { kind: 'deletion', id: LARGEST_LONG }],
    ['avro string', {}, { id: 'here', text: 'Volcano erupts' }],
    ['avro bytes', {}, { id: 'here', text: 'Volcano erupts' }],
    ['avro references', { groupField: 'desk.chief.name' }, { id: 's', group: 'Bo', author: 'Ana' }],
    ['avro kinds', {}, { text: '요금 인상', group: 'SPORT', timestamp: opened + 123 }],
    ['debezium create', debezium, { id: '1004', text: 'Login broken', group: 'tickets', timestamp: opened }],
    ['debezium create', { ...debezium, ...byKey }, { id: '1004' }],
    ['debezium create', { ...debezium, timestampField: 'due' }, { timestamp: Date.parse('2026-05-01') }],
    ['debezium create', { ...debezium, timeZone: 'Asia/Seoul' }, { timestamp: opened - 9 * 3_600_000 }],
    ['debezium delete', debezium, { kind: 'deletion', id: '1004' }],
    ['debezium tombstone', debezium, { kind: 'deletion', id: '1004' }],
    ['protobuf article', bodyText, { id: LARGEST_UNSIGNED, group: 'SPORT', timestamp: opened + 123 }],
    ['protobuf defaults', bodyText, { id: '0', text: '요금', group: 'POLITICS', timestamp: undefined }],
    ['protobuf defaults', { ...bodyText, ...byKey }, { id: '0' }],
    ['protobuf nested', bodyText, { id: 'c', text: 'Too high' }],
    ['protobuf tombstone', {}, { kind: 'deletion', id: LARGEST_UNSIGNED }],
    ['json article', byKey, { id: 'j', text: 'Volcano erupts' }],
    ['json tombstone', {}, { kind: 'deletion', id: 'j' }],
  ])('reads "%s" with %j', async (name, fields, expected) => {
    expect(await (await reader(fields)).decoded(recorded(name))).toMatchObject({ kind: 'document', ...expected });
  });

  it('gives each kind of Avro value its plain form', async () => {
    expect(await (await reader()).json(recorded('avro kinds'))).toEqual({
      id: '00000000-0000-0000-0000-000000000005',
      text: '요금 인상',
      timestamp: '2026-05-01T09:30:00.123456Z',
      millis: '2026-05-01T09:30:00.123Z',
      local: '2026-05-01T09:30:00.123',
      day: '1969-12-31',
      price: '12.50',
      refund: '-0.05',
      digest: '0xff00',
      group: 'SPORT',
      either: { words: 'No comment' },
      tags: ['a', null],
      counts: { small: -3, large: '-9007199254740993' },
      parent: { next: { next: null } },
    });
  });

  it('gives each kind of Protobuf value its plain form', async () => {
    expect(await (await reader()).json(recorded('protobuf article'))).toEqual(ARTICLE);
  });

  it('names a schema that the registry lacks', async () => {
    const { decoded } = await reader();
    const reason = expect.stringContaining('no schema 9999');
    expect(await decoded({ value: framed(9999, [2]) })).toMatchObject({ code: 'UNKNOWN_SCHEMA', reason });
    expect(await decoded({ key: framed(9999, [2]), value: null })).toMatchObject({ code: 'UNKNOWN_SCHEMA' });
    expect(await decoded({ value: Buffer.alloc(20, 1) })).toMatchObject({ code: 'UNKNOWN_SCHEMA' });
  });
});

describe('schemas', () => {
  it("reads Protobuf schemas as text too, which is how Confluent's registry gives them", async () => {
    const { answers, url } = await ownRegistry();
    answers[`schemas/ids/${idOf('protobuf article')}`].schema = readFileSync(ARTICLE_PROTO, 'utf8');
    answers['subjects/people%2Fauthor.proto/versions/1'].schema = readFileSync(
      join(SCHEMAS, 'people', 'author.proto'),
      'utf8',
    );
    const { json } = await through(url);
    expect(await json(recorded('protobuf article'))).toEqual(ARTICLE);
    expect(await json(recorded('protobuf nested'))).toEqual({ id: 'c', body_text: 'Too high' });
  });

  it("reads what Kafka Connect's Protobuf converter registers, and takes an unset time for none", async () => {
    const { answers, url } = await ownRegistry();
    const schema = `syntax = "proto3"; package shop; import "confluent/meta.proto"; import "confluent/type/decimal.proto";
      import "google/protobuf/descriptor.proto"; extend google.protobuf.FieldOptions { bool private = 5000; }
      service Shop { rpc Get (Row) returns (Elsewhere); }
      message Row {
        confluent.type.Decimal id = 1 [(confluent.field_meta) = { params: [{ key: "scale", value: "0" }] }];
        int64 timestamp = 2 [(private) = true];
        repeated TagsEntry tags = 3;
        message TagsEntry { option map_entry = true; string key = 1; string value = 2; }
      }`;
    answers['schemas/ids/100'] = { schema, schemaType: 'PROTOBUF' };
    const value = framed(100, [0], [0x0a, 3, 0x0a, 1, 42], [0x1a, 6, 0x0a, 1, 0x61, 0x12, 1, 0x62]);
    expect(await (await through(url)).json({ value })).toEqual({ id: '42', tags: { a: 'b' } });
  });

  it('reads an Avro schema whose default Java allows and avsc does not', async () => {
    const { answers, url } = await ownRegistry();
    const fields = [
      { name: 'default', type: [{ type: 'string', 'avro.java.string': 'String' }, { type: 'null' }], default: null },
    ];
    answers['schemas/ids/100'] = { schema: JSON.stringify({ type: 'record', name: 'R', fields }) };
    expect(await (await through(url)).json({ value: framed(100, [0, 2, 0x61]) })).toEqual({ default: 'a' });
  });

  it('names what is wrong with a schema, and reads its records once that is mended', async () => {
    const { answers, url } = await ownRegistry();
    const { decoded } = await through(url);
    answers['schemas/ids/100'] = { schema: '"Nowhere"' };
    expect((await decoded({ value: framed(100, [0]) })).reason).toMatch(/schema 100 cannot be used: .*Nowhere/);
    const path = 'subjects/people.Desk/versions/1';
    delete answers[path];
    expect((await decoded(recorded('avro references'))).reason).toMatch(
      /version 1 of "people.Desk", which the registry lacks/,
    );
    answers[`${path}?deleted=true`] = RECORDED.answers[path];
    expect(await decoded(recorded('avro references'))).toMatchObject({ id: 's' });
  });

  it('reads JSON after a header with no registry, or with one that lacks the schema', async () => {
    const decode = createDecoder(OWN_FIELDS);
    expect(decode(recorded('json article'), () => '')).toMatchObject({ id: 'j', text: 'Volcano erupts' });
    expect(decode(recorded('json tombstone'), () => '')).toEqual({ kind: 'deletion', id: 'j' });
    expect(decode(recorded('avro first version'), () => '').reason).toContain('--schema-registry');
    expect(decode(recorded('avro tombstone'), () => '').reason).toMatch(/deletes nothing.*--schema-registry/);
    const value = framed(9999, Buffer.from('{"id":"j","text":"x"}'));
    expect(await (await through(registry.url)).decoded({ value })).toMatchObject({ id: 'j' });
  });

  it('leaves plain JSON and bare binary keys as they are', async () => {
    const { decoded } = await through(registry.url, { idField: '@key' });
    const value = Buffer.from('{"text":"x"}');
    for (const hex of ['0000000000000007', '0000018f00000007', `00${'ab'.repeat(31)}`, `01${'ab'.repeat(31)}`]) {
      expect(await decoded({ key: Buffer.from(hex, 'hex'), value })).toMatchObject({ id: `0x${hex}`, text: 'x' });
    }
  });

  it('keeps every digit of any long', async () => {
    const { decoded } = await through(registry.url);
    const id = recorded('avro tombstone').key.readInt32BE(1);
    const long = avsc.types.LongType.__with({
      toBuffer: (value) => Buffer.from(BigInt64Array.of(value).buffer),
      fromBuffer: Number,
      fromJSON: BigInt,
      toJSON: Number,
      isValid: () => true,
      compare: () => 0,
    });
    const holds = async (value) =>
      (await decoded({ key: framed(id, long.toBuffer(value)), value: null })).id === `${value}`;
    await fc.assert(fc.asyncProperty(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), holds), { seed: 1 });
  });

  it('gives a document or a cause for any damage to a record', async () => {
    const { decoded } = await through(registry.url);
    const names = fc.constantFrom('avro kinds', 'debezium create', 'protobuf article');
    const damage = fc.uint8Array({ maxLength: 6 }).map((bytes) => Buffer.from(bytes));
    const holds = async (name, at, cut, bytes) => {
      const { value } = recorded(name);
      const start = 5 + (at % (value.length - 5));
      const result = await decoded({
        value: Buffer.concat([value.subarray(0, start), bytes, value.subarray(start + cut)]),
      });
      return result.kind !== 'rejection' || !/undefined|cannot be read/.test(result.reason);
    };
    await fc.assert(fc.asyncProperty(names, fc.nat(), fc.nat(200), damage, holds), { seed: 1, numRuns: 400 });
  });

  it.each(['null', 'string', ['null', 'long']])('refuses a list of %j that claims a billion items', async (items) => {
    const { answers, url } = await ownRegistry();
    answers['schemas/ids/100'] = { schema: JSON.stringify({ type: 'array', items }) };
    const value = framed(100, avsc.Type.forSchema('long').toBuffer(2e9));
    expect((await (await through(url)).decoded({ value })).reason).toMatch(
      /does not fit its Avro schema 100: .* limit of 250000/,
    );
  });
});

describe('a registry', () => {
  const record = recorded('avro references');

  it('is asked once for each schema', async () => {
    const { url, asked } = await ownRegistry();
    const { decoded } = await through(url);
    await Promise.all([decoded(record), decoded(record)]);
    await decoded(record);
    expect(asked).toHaveLength(3);
  });

  it.each([
    [503, 'down'],
    [429, {}],
    [403, { error_code: 40301 }],
    [404, '<h1>Not Found</h1>'],
    [404, { error_code: 404 }],
    [200, '<h1>Sign in</h1>'],
    [302, ''],
  ])('that answers %i %j is an outage', async (status, body) => {
    const own = await ownRegistry();
    const { decoded } = await through(own.url);
    own.failure = [status, body];
    await expect(decoded(record)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    own.failure = undefined;
    expect(await decoded(record)).toMatchObject({ id: 's' });
  });

  it('is reached at its next URL when one is away', async () => {
    const away = await startRegistry();
    away.close();
    await expect((await through(away.url)).decoded(record)).rejects.toThrow(/cannot be reached .*ECONNREFUSED/);
    const { decoded } = await readerOf({ schemaRegistry: [away.url, `${registry.url}/`] });
    expect(await decoded(record)).toMatchObject({ id: 's' });
  });

  it("is given time to learn a new record's schema", async () => {
    const { url, answers, asked } = await ownRegistry();
    const reading = (await through(url)).decoded({ value: framed(100, [2, 0x61]), time: Date.now() });
    await expect.poll(() => asked.length).toBeGreaterThan(0);
    answers['schemas/ids/100'] = { schema: '"string"' };
    expect(await reading).toMatchObject({ text: 'a' });
  });

  it('takes a login in the URL, in settings or as a token, and no message shows it', async () => {
    const { url } = await ownRegistry({ authorization: `Basic ${btoa('key:a/b+c%')}` });
    const withLogin = (login) => url.replace('//', `//${login}@`);
    const settings = { schemaRegistry: [url], schemaRegistryUsername: 'key', schemaRegistryPassword: 'a/b+c%' };
    const bearer = await ownRegistry({ authorization: 'Bearer t0ken' });
    for (const options of [
      { schemaRegistry: [withLogin('key:a%2Fb+c%')] },
      settings,
      { schemaRegistry: [bearer.url], schemaRegistryToken: 't0ken' },
    ]) {
      expect(await (await readerOf(options)).decoded(record)).toMatchObject({ id: 's' });
    }
    const refusal = await (await through(withLogin('key:wrong-secret'))).decoded(record).catch((error) => error);
    expect(refusal).toMatchObject({ code: 'SETUP', message: expect.stringContaining(`${url} refused the login`) });
    expect(refusal.message).not.toContain('wrong-secret');
  });

  it.skipIf(lacks('openssl'))('is reached with a private CA and a client certificate', async () => {
    const { ca, server, client } = await makeCertificates();
    const [authority, cert, key] = [ca, server.cert, server.key].map((path) => readFileSync(path, 'utf8'));
    const { url } = await ownRegistry({ tls: { ca: authority, cert, key, requestCert: true } });
    await expect((await through(url)).decoded(record)).rejects.toThrow('--schema-registry-ca');
    const trusting = { schemaRegistry: [url], schemaRegistryCa: authority };
    await expect((await readerOf(trusting)).decoded(record)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    const identity = {
      schemaRegistryCert: readFileSync(client.cert, 'utf8'),
      schemaRegistryKey: readFileSync(client.key, 'utf8'),
    };
    expect(await (await readerOf({ ...trusting, ...identity })).decoded(record)).toMatchObject({ id: 's' });
  });
});

describe('--schema', () => {
  const avroSchema = RECORDED.answers[`schemas/ids/${idOf('avro first version')}`].schema;
  const bare = (name, headerBytes) => ({ value: recorded(name).value.subarray(headerBytes) });

  it.each([avroSchema, `\ufeff${avroSchema.replaceAll(',', ',\r\n')}\r\n`])(
    'reads Avro with no header',
    async (text) => {
      const schema = tempFile('Article.AVSC', text);
      const { decoded } = await readerOf({ schema });
      expect(await decoded(bare('avro first version', 5))).toMatchObject({
        id: LARGEST_LONG,
        text: 'Ferry fares rise',
      });
      expect((await decoded(recorded('avro first version'))).reason).toMatch(
        /does not fit --schema.*give --schema-registry/,
      );
      const both = await readerOf({ schema, schemaRegistry: [registry.url] });
      expect(await both.decoded(recorded('avro second version'))).toMatchObject({ id: '7' });
      expect(await both.decoded(bare('avro first version', 5))).toMatchObject({ id: LARGEST_LONG });
    },
  );

  it('reads Protobuf with no header, with the files that it imports', async () => {
    const { json } = await readerOf({ schema: ARTICLE_PROTO, schemaMessage: 'Article' });
    expect(await json(bare('protobuf article', 7))).toEqual(ARTICLE);
  });

  it('takes the message that no other holds, and otherwise asks', async () => {
    const schema = tempFile(
      'a.proto',
      'message Part { optional string text = 1; } message Whole { optional Part part = 1; }',
    );
    const value = Buffer.from([0x0a, 3, 0x0a, 1, 0x61]);
    expect(await (await readerOf({ schema })).json({ value })).toEqual({ part: { text: 'a' } });
    await expect(readerOf({ schema: ARTICLE_PROTO })).rejects.toThrow(
      /set --schema-message .* one of "Key", "Article"/,
    );
    await expect(readerOf({ schema: tempFile('b.proto', 'syntax = "proto3";') })).rejects.toThrow(/defines no message/);
  });

  it('names what is wrong with the file', async () => {
    const folder = tempFolder({
      'a.avsc': '{"type": "record",',
      'b.proto': 'import "gone.proto";',
      'c.avsc': Buffer.from('\ufeff"string"', 'utf16le'),
    });
    await expect(readerOf({ schema: join(folder, 'a.avsc') })).rejects.toThrow(/a.avsc cannot be used: .*JSON/);
    await expect(readerOf({ schema: join(folder, 'b.proto') })).rejects.toThrow('it imports gone.proto');
    await expect(readerOf({ schema: join(folder, 'c.avsc') })).rejects.toThrow('utf-8');
  });
});
