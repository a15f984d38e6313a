import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_DOCUMENT_BYTES } from '../../src/input/document.ts';
import { MAX_DEPTH, MAX_RECORD_BYTES } from '../../src/input/records/limits.ts';
import { createDecoder, OWN_FIELDS, toRecord } from '../../src/input/records/record.ts';

function decode(value, fields = {}, record = {}) {
  const bytes =
    value === null || Buffer.isBuffer(value)
      ? value
      : Buffer.from(typeof value === 'string' ? value : JSON.stringify(value));
  return createDecoder({ ...OWN_FIELDS, ...fields })({ key: null, value: bytes, ...record }, () => 'topic:0:7');
}

const rejection = (code, reason = /./) =>
  expect.objectContaining({ kind: 'rejection', code, reason: expect.stringMatching(reason) });

describe('a document', () => {
  it('has the fields of the contract', () => {
    const value = { id: 'a1', text: '본문', title: 'Head', group: 'reuters', timestamp: '2026-05-01T09:30:00Z' };
    expect(decode(value)).toEqual({
      ...value,
      kind: 'document',
      revisable: true,
      timestamp: Date.UTC(2026, 4, 1, 9, 30),
    });
  });

  it('needs only a text or a title, which may be empty', () => {
    expect(decode({ title: 'Head', text: null })).toMatchObject({ kind: 'document', title: 'Head', text: '' });
    expect(decode({ text: '' })).toMatchObject({ kind: 'document', text: '' });
    expect(decode({ title: '' })).toMatchObject({ kind: 'document', text: '' });
    expect(decode({ id: 'a', text: null })).toEqual(rejection('MISSING_TEXT'));
  });

  it.each([
    'disk full',
    '[속보] 금리 인상',
    '[2026-05-01] backup failed',
    '{name} joined',
    '"No," she said',
    '404 again',
  ])('may be the plain text %s', (text) =>
    expect(decode(text)).toEqual({ kind: 'document', id: 'topic:0:7', revisable: false, text }),
  );

  it('may have a byte order mark, or be serialized twice', () => {
    for (const value of [
      '\ufeff{"id":1,"text":"a"}',
      JSON.stringify('{"id":1,"text":"a"}'),
      '\n { "id":1,"text":"a"}',
    ]) {
      expect(decode(value)).toMatchObject({ id: '1', text: 'a' });
    }
    expect(decode('"two\\nlines"').text).toBe('two\nlines');
  });

  it('holds only well-formed strings', () => {
    expect(decode('{"text":"a\\ud83d","title":"\\ude00"}')).toMatchObject({ text: 'a\ufffd', title: '\ufffd' });
    expect(decode('{"id":"\\ud83d","text":"a"}')).toEqual(rejection('INVALID_FIELD', /surrogate/));
  });
});

describe('fields', () => {
  const ticket = {
    meta: { no: 7, 'a.b': 1 },
    subject: 'Login',
    parts: [{ body: 'one' }, {}, { body: 'two' }],
    'flat.name': 'flat',
    tags: ['x', 'y'],
  };

  it.each([
    [['subject'], 'Login'],
    [['subject', 'missing', 'parts.body'], 'Login\none\ntwo'],
    [['parts.2.body'], 'two'],
    [['flat.name'], 'flat'],
    [['tags'], 'x\ny'],
    [['SUBJECT', 'Meta.No'], 'Login\n7'],
  ])('%j give %j', (textField, text) => {
    expect(decode(ticket, { textField, idField: 'meta.no' })).toMatchObject({ id: '7', text });
  });

  it('are found in any letter case, the exact name first', () => {
    expect(decode({ ID: 'a', Text: 'other', text: 'exact' })).toMatchObject({ id: 'a', text: 'exact' });
  });

  it('are never inherited properties', () => {
    expect(decode({ text: 'a' }, { groupField: 'constructor', idField: '__proto__.toString' })).toMatchObject({
      group: undefined,
      revisable: false,
    });
  });

  it('count a title once when it is also named as text', () => {
    expect(decode({ title: 'a', body: 'b' }, { textField: ['title', 'body'] })).toMatchObject({
      text: 'a\nb',
      title: undefined,
    });
  });

  it("see through MongoDB's and Avro's type wrappers", () => {
    const value = {
      _id: { $oid: '65f0' },
      text: { string: 'a' },
      timestamp: { $date: { $numberLong: '1777627800000' } },
    };
    expect(decode(value, { idField: '_id' })).toMatchObject({ id: '65f0', text: 'a', timestamp: 1777627800000 });
  });

  it('do not apply to a canonical record', () => {
    const decoded = decode(
      { id: 'a', text: 'b' },
      { idField: '@key', textField: ['body'] },
      { canonical: true, key: 'k' },
    );
    expect(decoded).toMatchObject({ id: 'a', text: 'b' });
  });
});

describe('ids', () => {
  it('come from the place, not the key, on a topic keyed by customer', () => {
    expect(decode({ text: 'a' }, {}, { key: 'customer-1' })).toMatchObject({ id: 'topic:0:7', revisable: false });
    expect(decode({ id: '', text: 'a' }, {}, { origin: 'a.jsonl:3' })).toMatchObject({
      id: 'a.jsonl:3',
      revisable: false,
    });
  });

  it.each([
    ['k1', 'k1'],
    ['"k1"', 'k1'],
    ['{odd', '{odd'],
    ['{"no":1790000000000000123}', '1790000000000000123'],
    ['{"schema":{},"payload":{"no":7}}', '7'],
    ['{"shop":1,"no":7}', '{"shop":"1","no":"7"}'],
    [Buffer.from([0, 0, 0, 7]), '0x00000007'],
  ])('come from the key %s with @key, and its tombstone agrees', (key, id) => {
    const record = { key: Buffer.from(key) };
    expect(decode({ id: 'ignored', text: 'a' }, { idField: '@key' }, record)).toMatchObject({ id, revisable: true });
    expect(decode('plain', { idField: '@key' }, record)).toMatchObject({ id, revisable: true });
    expect(decode(null, { idField: '@key' }, record)).toEqual({ kind: 'deletion', id });
  });

  it('are not rounded', () => {
    expect(decode('{"id": 1790000000000000123, "text": "a"}').id).toBe('1790000000000000123');
    fc.assert(
      fc.property(fc.bigInt(), fc.string({ unit: fc.constantFrom('"', '\\', '1', ':', 'id', ' ') }), (id, text) => {
        const value = `{"text":${JSON.stringify(text)},"reply":{"id":${id + 1n}},"id":${id},"group":${id}}`;
        expect(decode(value)).toMatchObject({ id: String(id), group: String(id), text });
      }),
      { seed: 1 },
    );
  });

  it('are deleted by a null value or a flag', () => {
    expect(decode(null, {}, { key: 'a1' })).toEqual({ kind: 'deletion', id: 'a1' });
    expect(decode({ id: 7, deleted: true })).toEqual({ kind: 'deletion', id: '7' });
    expect(decode({ id: 7, deleted: false, text: 'a' }).kind).toBe('document');
    expect(decode({ deleted: true })).toEqual(rejection('MISSING_ID', /--id-field/));
    expect(decode(null)).toEqual(rejection('EMPTY_RECORD'));
  });
});

describe.each([
  ['with schemas', (payload) => ({ schema: { type: 'struct' }, payload })],
  ['without schemas', (payload) => payload],
])('Debezium %s', (_, wrap) => {
  const key = JSON.stringify(wrap({ no: 7 }));
  const fields = { idField: 'no', textField: ['body'], groupField: 'source.table', timestampField: 'made' };
  const source = { connector: 'postgresql', table: 'tickets' };
  const event = (op, before, after) => wrap({ before, after, source, op, ts_ms: 1 });
  const row = { no: 7, body: 'login broken', made: 1777627800123456 };

  it.each(['c', 'r', 'u'])('reads the new row of operation %s', (op) => {
    expect(decode(event(op, { no: 7, body: 'old' }, row), fields, { key })).toMatchObject({
      id: '7',
      revisable: true,
      text: 'login broken',
      group: 'tickets',
      timestamp: 1777627800123,
    });
  });

  it.each(['no', 'after.no', 'payload.after.no', '@key'])(
    'deletes the id at %s, and so does the tombstone',
    (idField) => {
      expect(decode(event('c', null, row), { ...fields, idField }, { key }).id).toBe('7');
      for (const value of [event('d', { no: 7 }, null), event('d', null, null), null, wrap(null)]) {
        expect(decode(value, { ...fields, idField }, { key })).toEqual({ kind: 'deletion', id: '7' });
      }
    },
  );

  it('deletes no other row when the id field is not the key', () => {
    const key = JSON.stringify(wrap({ id: 2 }));
    expect(decode(event('d', { id: 2, no: 50 }, null), fields, { key })).toEqual({ kind: 'deletion', id: '50' });
    for (const value of [null, wrap(null), event('d', { id: 2, no: null }, null), event('d', null, null)]) {
      expect(decode(value, fields, { key })).toEqual(rejection('MISSING_ID', /key holds "id" and not .*"no"/));
      expect(decode(value, { ...fields, idField: '_id' }, { key }).kind).toBe('rejection');
      expect(decode(value, { ...fields, legacyKeys: true }, { key })).toEqual({ kind: 'deletion', id: '2' });
    }
    const both = { key: JSON.stringify(wrap({ shop: 1, no: 50 })) };
    expect(decode(null, { ...fields, idField: 'ticket.no' }, both)).toEqual({ kind: 'deletion', id: '50' });
  });

  it.each([
    ['{"$oid": "596e275826f08b2730779e1f"}', '596e275826f08b2730779e1f'],
    ['{"$numberLong": "1790000000000000123"}', '1790000000000000123'],
    ['1004', '1004'],
    ['"주문 7"', '주문 7'],
  ])("finds MongoDB's _id in the key %s", (extended, id) => {
    const [key, mongo] = [JSON.stringify(wrap({ id: extended })), { ...fields, idField: '_id' }];
    expect(decode(event('c', null, `{"_id": ${extended}, "body": "x"}`), mongo, { key }).id).toBe(id);
    for (const value of [event('d', null, null), null]) {
      expect(decode(value, mongo, { key })).toEqual({ kind: 'deletion', id });
    }
  });

  it('reads a flattened row, its delete marker, a DATE and a MongoDB row', () => {
    expect(decode(wrap({ ...row, __deleted: 'false' }), fields).text).toBe('login broken');
    expect(decode(wrap({ ...row, __deleted: 'true' }), fields)).toEqual({ kind: 'deletion', id: '7' });
    expect(decode(event('c', null, { ...row, made: 20574 }), fields).timestamp).toBe(Date.UTC(2026, 4, 1));
    expect(decode(event('c', null, JSON.stringify(row)), fields).text).toBe('login broken');
  });

  it('refuses what would leave the counts wrong', () => {
    expect(decode(event('c', null, row), { textField: ['body'] }, { key })).toEqual(rejection('MISSING_ID', /"no"/));
    expect(decode(event('t', null, null), fields)).toEqual(rejection('UNSUPPORTED_CHANGE', /truncate/));
    const withheld = { no: 7, body: '__debezium_unavailable_value' };
    expect(decode(event('u', null, withheld), fields)).toEqual(rejection('UNSUPPORTED_CHANGE', /REPLICA IDENTITY/));
  });
});

describe('a rejection', () => {
  it.each([
    ['{"id": "a", "text": "cut sh', 'INVALID_JSON', /cut short/],
    ['{"id": "a",', 'INVALID_JSON', /cut short/],
    ['{', 'INVALID_JSON', /cut short/],
    ['[{"text": "a"', 'INVALID_JSON', /cut short/],
    ["{'id': 1, 'text': 'a'}", 'INVALID_JSON', /not valid/],
    ['{not json}', 'INVALID_JSON', /not valid/],
    ['\0\0\0\0\x2a\x04a1\x0ahello', 'BINARY', /schema registry.*Avro/],
    ['\x04a1\x16hello world', 'BINARY', /Avro/],
    [Buffer.from([0xb1, 0xdd, 0xb8, 0xae]), 'INVALID_ENCODING', /--encoding/],
    [{ id: 'a', post: { body: 'the long text' } }, 'MISSING_TEXT', /--text-field to one of "post.body", "id"/],
    [{ data: [{ text: 'a' }] }, 'MISSING_TEXT', /--records-field data/],
    [{ text: { body: 'a' } }, 'INVALID_FIELD', /"text" holds an object.*--text-field/],
    [{ text: 42 }, 'INVALID_FIELD', /a number/],
    [{ id: [1], text: 'a' }, 'INVALID_FIELD', /--id-field/],
    [{ text: 'a', timestamp: 'ticket 12' }, 'INVALID_TIMESTAMP', /"ticket 12"/],
    [[{ text: 'a' }], 'NOT_A_DOCUMENT', /an array/],
    ['null', 'NOT_A_DOCUMENT', /null/],
    [' \n', 'EMPTY_RECORD', /empty/],
    [{ id: '가'.repeat(342), text: 'a' }, 'TOO_LARGE', /id is over the limit of 1 KiB/],
    [{ title: 'a'.repeat(16_385) }, 'TOO_LARGE', /title.*--text-field/],
  ])('names the cause (%#)', (value, code, reason) => expect(decode(value)).toEqual(rejection(code, reason)));

  it('is the worst that any bytes can do', () => {
    const pieces = fc.string({
      unit: fc.constantFrom(...'{}[]":,\\ 1', '"text":', '"id":', '"op":"d"', '"after":', 'null'),
    });
    fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), fc.json(), pieces), fc.option(fc.json()), (value, key) => {
        const decoded = decode(Buffer.from(value), { idField: '@key' }, { key });
        expect(decoded.reason ?? '').not.toMatch(/cannot be read/);
        expect((decoded.reason ?? decoded.text ?? decoded.id).isWellFormed()).toBe(true);
      }),
      { seed: 2, numRuns: 2000 },
    );
  });
});

describe('limits', () => {
  it('take 8 MiB of text however it is escaped, and can send it on', () => {
    const letters = MAX_DOCUMENT_BYTES / 2;
    for (const value of [`{"text":"${'\\u00e9'.repeat(letters)}"}`, `a${'"\n'.repeat(letters - 1)}a`]) {
      const document = decode(value);
      expect(Buffer.byteLength(document.text)).toBe(MAX_DOCUMENT_BYTES);
      expect(decode(toRecord(document).value).text === document.text).toBe(true);
    }
  });

  it('refuse a byte more, and text that would not fit a record', () => {
    expect(decode({ title: 'a', text: 'a'.repeat(MAX_DOCUMENT_BYTES) })).toEqual(rejection('TOO_LARGE', /8 MiB/));
    expect(decode('a'.repeat(300) + '\x01'.repeat(5_000_000)).code).toBe('TOO_LARGE');
    expect(decode(Buffer.alloc(MAX_RECORD_BYTES + 1, 'a')).code).toBe('TOO_LARGE');
  });

  it('bound nesting and the number of values, but not brackets in text', () => {
    const nested = (depth) => `{"text":"a","x":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
    expect(decode(nested(MAX_DEPTH)).kind).toBe('document');
    expect(decode(nested(MAX_DEPTH + 1))).toEqual(rejection('TOO_DEEP', /200 levels/));
    expect(decode(`{"text":"a","x":[${'0,'.repeat(250_000)}1]}`).code).toBe('TOO_LARGE');
    expect(decode({ text: '"[{'.repeat(1000) }).kind).toBe('document');
  });
});

describe('toRecord', () => {
  it('gives the same document back under any settings, keyed only by a real id', () => {
    const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
    const label = optional(fc.string({ unit: 'binary', minLength: 1 }));
    const timestamp = optional(fc.integer({ min: -1e12, max: 4e12 }));
    fc.assert(
      fc.property(
        fc.record({ id: label, title: label, group: label, timestamp, text: fc.string({ unit: 'binary' }) }),
        (parts) => {
          const document = { ...parts, kind: 'document', id: parts.id ?? 'a.txt', revisable: parts.id !== undefined };
          const record = toRecord(document);
          expect(record.key).toBe(parts.id ?? null);
          expect(decode(record.value, { idField: '@key', textField: ['body'] }, record)).toEqual(document);
        },
      ),
      { seed: 3 },
    );
  });

  it('keeps a deletion whose id looks like a JSON key', () => {
    const deletion = { kind: 'deletion', id: '{"no":7}' };
    const record = toRecord(deletion);
    expect(decode(record.value, {}, record)).toEqual(deletion);
  });
});
