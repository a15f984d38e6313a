import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { read, readAll, sample } from './reading.ts';

const iso = (time) => time && new Date(time).toISOString();

describe('a workbook', () => {
  const tickets = sample('tickets.xlsx');

  it.each(['tickets.xlsx', 'tickets-1904-inline.xlsx'])('gives its rows, with local times: %s', async (name) => {
    const { items, documents } = await readAll(name, sample(name), { fields: { timeZone: 'Asia/Seoul' } });
    expect(items.map(({ row }) => row)).toEqual([4, 5]);
    expect(documents).toMatchObject([
      { id: '1', title: 'Login', text: 'Token expired\nagain & <again>', fields: '{"url":"https://example.com/1"}' },
      { id: '2', title: '결제', text: '카드 오류' },
    ]);
    expect(documents.map(({ timestamp }) => iso(timestamp))).toEqual([
      '2026-05-01T00:30:00.000Z',
      '2026-04-30T15:00:00.000Z',
    ]);
  });

  it('is known by its first bytes, under any name and in gzip', async () => {
    expect(await read('a.csv', tickets, { chunk: 3 })).toHaveLength(2);
    expect(await read('stdin', gzipSync(tickets))).toHaveLength(2);
  });

  it('names the sheets that are not read, and reads the one that is asked for', async () => {
    const { notices } = await readAll('a.xlsx', tickets);
    expect(notices).toMatchObject([
      { message: 'only the sheet "May" is read; --sheet chooses one of "About", "문의"' },
    ]);
    expect(await read('a.xlsx', tickets, { sheet: '2' })).toEqual(['9=hidden']);
    expect(await read('a.xlsx', tickets, { fields: { textField: ['본문'] } })).toEqual(['a.xlsx:2=배송이 너무 늦어요']);
    expect((await readAll('a.xlsx', tickets, { sheet: 'June' })).reasons[0]).toMatch(/no sheet "June".*"May"/);
  });

  it('refuses the cells that a spreadsheet has spoiled', async () => {
    expect(await read('a.xlsx', sample('damaged-cells.xlsx'))).toEqual([
      '2:INVALID_FIELD',
      '3:INVALID_FIELD',
      '4:INVALID_TIMESTAMP',
      '5:INVALID_TIMESTAMP',
      '6=0.3',
    ]);
  });

  it('is refused before it is unpacked if it would grow too much, and stopped if it hides that', async () => {
    const sheet = 'xl/worksheets/sheet1.xml';
    const parts = unzipSync(sample('damaged-cells.xlsx'));
    const bomb = Buffer.from(zipSync({ ...parts, [sheet]: Buffer.alloc(5_000_000, ' ') }));
    expect(await read('a.xlsx', bomb)).toEqual(['0:TOO_LARGE']);
    bomb.writeUInt32LE(1000, bomb.lastIndexOf(sheet) - 22);
    expect(await read('a.xlsx', bomb)).toEqual(['0:INVALID_FILE']);
    expect(await read('a.xlsx', tickets, { maxUnpackedBytes: 16_384 })).toEqual(['0:TOO_LARGE']);
  });

  it.each([
    [zipSync({ 'a.csv': Buffer.from('text\na') }), /zip archive but no .xlsx/],
    [Buffer.from('d0cf11e0a1b11ae10000', 'hex'), /old Office file/],
    [tickets.subarray(0, 3000), /damaged or cut short/],
  ])('is told from its look-alikes: %#', async (bytes, cause) => {
    expect((await readAll('a.xlsx', Buffer.from(bytes))).reasons).toEqual([expect.stringMatching(cause)]);
  });
});

describe('a Parquet file', () => {
  const types = sample('types.parquet');
  const documentsOf = async (fields) => (await readAll('a.parquet', types, { fields })).documents;

  it('keeps long ids whole', async () => {
    expect(await read('a.parquet', types)).toEqual(['1790000000000000123=Ferry fares', '2=카드 오류']);
    expect((await documentsOf({ idField: 'decimal' })).map(({ id }) => id)).toEqual(['12345678901234567890123', '-7']);
    expect((await documentsOf({ idField: 'json.no' })).map(({ id }) => id)).toEqual(['1790000000000000124', '3']);
  });

  it.each([
    ['timestamp', '2026-05-01T09:30:00.000Z'],
    ['local', '2026-05-01T00:30:00.000Z'],
    ['day', '2026-04-30T15:00:00.000Z'],
  ])('reads the time in %s', async (timestampField, expected) => {
    const documents = await documentsOf({ timestampField, timeZone: 'Asia/Seoul' });
    expect(documents.map(({ timestamp }) => iso(timestamp))).toEqual([expected, undefined]);
  });

  it('takes paths into structs and lists', async () => {
    expect(await documentsOf({ textField: ['text', 'comments.body'], groupField: 'user.name' })).toMatchObject([
      { text: 'Ferry fares\none\ntwo', group: 'kim' },
      { text: '카드 오류', group: undefined },
    ]);
  });

  it('refuses a row that is no text, and a file that lacks the column', async () => {
    expect(await read('a.parquet', types, { fields: { textField: ['bytes'] } })).toEqual([
      '1:INVALID_ENCODING',
      '2=plain',
    ]);
    const { reasons } = await readAll('a.parquet', types, { fields: { textField: ['body'] } });
    expect(reasons).toEqual([expect.stringMatching(/no column is named "body".*"comments.body"/)]);
  });

  it.each(['snappy', 'gzip', 'zstd', 'brotli', 'lz4'])('is read over pages and row groups: %s', async (codec) => {
    const expected = Array.from({ length: 2500 }, (_, n) => {
      const parts = Array.from({ length: n % 4 }, (_, k) => `p${k}`);
      return `${n}=${[...(n % 7 === 0 ? [] : [`t${n % 50}`]), ...parts].join('\n')}`;
    });
    const fields = { textField: ['text', 'parts'] };
    expect(await read('stdin', sample(`pages-${codec}.parquet`), { fields })).toEqual(expected);
  });

  it('loses no row in silence, whichever count in its index is damaged', async () => {
    const whole = await read('a.parquet', types);
    // The index has each count of rows as a field of 64 bits, 0x16, with twice its value.
    const counts = [...types.keys()].filter((at) => types[at - 1] === 0x16 && types[at] === 2 * whole.length);
    const results = [];
    for (const at of counts) {
      for (const byte of [1, 2]) results.push(await read('a.parquet', Buffer.from(types).fill(byte, at, at + 1)));
    }
    expect(new Set(results.map(String))).toEqual(new Set([String(whole), '0:INVALID_FILE']));
  });

  it('is refused when it is cut short, or a page is too large', async () => {
    expect((await readAll('a.parquet', types.subarray(0, -20))).reasons).toEqual([
      expect.stringContaining('cut short'),
    ]);
    const seekable = { size: types.length, read: (start, length) => types.subarray(start, start + length) };
    expect(await read('a.parquet', types, { seekable, maxUnpackedBytes: 64 })).toEqual(['0:TOO_LARGE']);
  });
});

it.each(['tickets.xlsx', 'types.parquet'])('damage to %s never throws', async (name) => {
  const whole = sample(name);
  const property = fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
    const damaged = Buffer.from(whole);
    damaged[at] = byte;
    expect(await read(name, damaged)).toBeInstanceOf(Array);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
