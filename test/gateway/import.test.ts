import iconv from 'iconv-lite';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { sample } from '../input/reading.ts';
import { call, startLoneGateway } from './harness.ts';

let gateway: Awaited<ReturnType<typeof startLoneGateway>>;
beforeAll(async () => {
  gateway = await startLoneGateway({ recordsField: 'hits.hits' });
});
afterAll(() => gateway.close());

const post = (path, query, body) => call(gateway.url, `${path}?${new URLSearchParams(query)}`, { body });
const preview = async (query, body) => (await post('/api/documents/preview', query, body)).json;
const upload = (query, body) => post('/api/documents', query, body);
const stored = async (topic) => (await gateway.backend.log.bounds(topic)).reduce((sum, { end }) => sum + end, 0);

const KOREAN = '5월 문의\n번호,제목,본문\n7,배송,배송이 너무 늦어요\n8,결제,"카드가\n안 돼요"\n';

it('a preview shows the columns of a table that has no text column yet, and stores nothing', async () => {
  const before = [await stored('documents'), await stored('dead-letters')];
  expect(await preview({ name: 'a.csv' }, KOREAN)).toMatchObject({
    format: 'csv',
    columns: ['번호', '제목', '본문'],
    rows: [
      { row: 3, cells: ['7', '배송', '배송이 너무 늦어요'] },
      { row: 4, cells: ['8', '결제', '카드가\n안 돼요'] },
    ],
    fields: { id: null, title: null, text: [] },
    suggestedText: '본문',
    wrongEncoding: false,
    accepted: 0,
    rejections: [{ row: 0, code: 'MISSING_TEXT' }],
  });
  expect(
    await preview({ name: 'a.csv', textField: '본문', titleField: '제목', idField: '번호' }, KOREAN),
  ).toMatchObject({
    fields: { id: '번호', title: '제목', group: null, text: ['본문'] },
    sample: [{ row: 3, id: '7', title: '배송' }, { row: 4 }],
    documents: 2,
  });
  expect([await stored('documents'), await stored('dead-letters')]).toEqual(before);
});

it.each([
  ['a.csv', 'title,body\nFares,They rise\n', 'body'],
  ['a.txt', '제목\t본문\n배송\t늦어요\n결제\t안 돼요\n', '본문'],
  ['a.json', JSON.stringify({ title: 'Fares', post: { body: 'They rise again' } }), 'post.body'],
])('a preview suggests the text of %s', async (name, body, suggestedText) => {
  const found = await preview({ name }, body);
  expect(found).toMatchObject({ suggestedText, columns: [expect.any(String), suggestedText] });
  expect(found.rows[0].cells).toHaveLength(2);
});

it('a preview says when the encoding is wrong, in either direction', async () => {
  const isWrong = async (body, encoding = '') => (await preview({ name: 'a.csv', encoding }, body)).wrongEncoding;
  const cp949 = iconv.encode(KOREAN, 'cp949');
  expect([await isWrong(cp949), await isWrong(iconv.encode(KOREAN, 'utf-16')), await isWrong(KOREAN, 'cp949')]).toEqual(
    [true, true, true],
  );
  expect(await isWrong(cp949, 'cp949')).toBe(false);
  expect((await upload({ name: 'a.csv', encoding: 'cp949', textField: '본문' }, cp949)).json.documents).toBe(2);
});

it('a sheet is chosen for one upload', async () => {
  const book = sample('tickets.xlsx');
  expect(await preview({}, book)).toMatchObject({
    format: 'xlsx',
    sheets: ['About', 'Old', 'May', '문의'],
    sheet: 'May',
  });
  expect(await preview({ sheet: '문의' }, book)).toMatchObject({ rows: [{ row: 2 }], suggestedText: '본문' });
  expect((await upload({ sheet: '문의', textField: '본문' }, book)).json.documents).toBe(1);
  expect((await upload({}, book)).json).toMatchObject({ documents: 2, notices: [{ code: 'OTHER_SHEETS' }] });
});

it.each([
  ['Parquet', sample('types.parquet')],
  ['RSS', '<rss><channel><item><title>a</title></item><item><title>b</title></item></channel></rss>'],
  ["the gateway's --records-field", { id: 'x', text: 'y', hits: { hits: [{ text: 'a' }, { text: 'b' }] } }],
])('a body may be %s', async (_, body) => expect((await upload({}, body)).json).toMatchObject({ documents: 2 }));

it('the answer accounts for every row, by the number that a spreadsheet shows', async () => {
  const csv = `id,text,deleted\n1,"a\nb\nc",\n1,again,\n2,,true\n${'3,too,many,cells\n'.repeat(30)}`;
  const { status, json } = await upload({ name: 'a.csv', partial: true }, csv);
  expect(status).toBe(202);
  expect(json).toMatchObject({ accepted: 3, documents: 2, deletes: 1, repeatedIds: 1, rejected: 30 });
  expect(json.rejections.map(({ row }) => row)).toEqual(Array.from({ length: 30 }, (_, n) => n + 5));
  expect(json.errors[0]).toMatch(/^Row 5: /);
  expect((await upload({ name: 'a.csv', idField: '' }, 'id,text\n1,a\n1,b\n')).json.repeatedIds).toBe(0);
  const none = await upload({ name: 'a.csv', partial: true }, 'id,text\n1,a,b\n');
  expect([none.status, none.json.error.account.rejected]).toEqual([400, 1]);
});
