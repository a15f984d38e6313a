import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { RepeatedIds } from '../../src/input/repeated-ids.ts';
import { read, readAll } from './reading.ts';

const json = JSON.stringify;
const reasonsFor = async (...args) => (await readAll(...args)).reasons;
const noticesFor = async (...args) => (await readAll(...args)).notices.map(({ message }) => message);

describe('text that would not be read', () => {
  it.each([
    ['a.csv', 'title,body\nFares,They rise\nFog,It lifts\n', 'body'],
    ['a.csv', 'Title,Mail Body,Content Type\nFares,They rise,plain text\n', 'Mail Body'],
    ['a.jsonl', json({ title: 'Fares', body: 'Rise' }), 'body'],
    ['a.jsonl', json({ title: 'Fares', content: { rendered: 'They rise' } }), 'content.rendered'],
    ['a.jsonl', json({ title: 'Fares', story: 'They rise. '.repeat(20) }), 'story'],
    ['a.jsonl', json({ title: '요금', '문의 내용': '올라요' }), '문의 내용'],
  ])('is named: %s %s', async (name, contents, field) => {
    expect(await reasonsFor(name, contents)).toEqual([expect.stringContaining(`set --text-field to "${field}"`)]);
    expect((await readAll(name, contents, { fields: { textField: [] } })).reasons).toEqual([]);
  });

  it('is not seen in labels and links', async () => {
    const headline = {
      title: 'Fares rise',
      section: 'New York',
      comments: 'https://example.com/1',
      content_type: 'news item',
    };
    expect(await readAll('a.jsonl', json(headline))).toMatchObject({ reasons: [], notices: [] });
  });

  it('is pointed out beside a shorter text', async () => {
    expect(await noticesFor('a.csv', 'text,content\nRise,Ferry fares rise again in May\n')).toEqual([
      expect.stringMatching(/^"content" holds more/),
    ]);
  });

  it('includes each column of one name', async () => {
    const fields = { textField: ['comment'], groupField: 'Label' };
    const { documents } = await readAll('a.csv', 'Comment,Label,Comment,Label,Comment\na,x,b,y,c\n', { fields });
    expect(documents).toMatchObject([{ text: 'a\nb\nc', group: 'x, y' }]);
  });

  it('includes the styled parts of a chat message', async () => {
    expect(await read('a.jsonl', json({ id: 1, text: ['Ferry ', { type: 'bold', text: 'fare' }, 's'] }))).toEqual([
      '1=Ferry fares',
    ]);
    expect((await reasonsFor('a.jsonl', json({ text: { rendered: 'a' } })))[0]).toContain('"text.rendered"');
  });
});

describe('a field setting that matches nothing', () => {
  const files = {
    'a.csv': 'text,created_at\na,2026-05-01\n',
    'a.jsonl': json({ text: 'a', created_at: '2026-05-01' }),
  };

  it.each(['id', 'title', 'group', 'author', 'timestamp'])('is named: %s', async (part) => {
    for (const [name, contents] of Object.entries(files)) {
      expect(await noticesFor(name, contents, { fields: { [`${part}Field`]: 'created' } })).toEqual([
        `--${part}-field "created" matches no field of the first record; there are "created_at", "text"`,
      ]);
    }
  });

  it('is no default, and no field that only some records have', async () => {
    const records = `${json({ text: 'a' })}\n${json({ text: 'b', tag: null })}`;
    expect(await noticesFor('a.jsonl', records, { fields: { groupField: 'tag' } })).toEqual([]);
  });
});

describe('a list inside a JSON object', () => {
  const items = [
    { id: 1, text: 'a "items": [' },
    { id: 2, text: 'b', items: [{ text: 'inner' }] },
  ];
  const expected = ['1=a "items": [', '2=b'];

  it.each([
    { total: 2, items },
    { meta: { next: null }, response: { docs: items }, facets: [{ name: 'x' }] },
    { tickets: items, count: 2 },
    { title: 'An export', id: 7, messages: items },
  ])('gives its items: %j', async (wrapper) => {
    for (const contents of [json(wrapper), json(wrapper, null, 2)]) {
      for (const chunk of [1, 1e6]) expect(await read('a.json', contents, { chunk })).toEqual(expected);
    }
  });

  it('may be one of many pages, or empty', async () => {
    const pages = [{ items }, { items: [] }, { items }].map((page) => json(page)).join('\n');
    expect(await read('a.jsonl', pages)).toEqual([...expected, ...expected]);
    expect(await read('a.json', json({ total: 0, items: [] }))).toEqual([]);
  });

  it('may be larger than a record', async () => {
    const many = json({ items: Array(30).fill({ text: 'a '.repeat(500_000) }) });
    expect((await readAll('a.json', many)).documents).toHaveLength(30);
  });

  it('is found wherever --records-field says', async () => {
    const noise = fc.dictionary(fc.constantFrom('a', 'hits ', '"', '가'), fc.jsonValue({ maxDepth: 2 }));
    const property = fc.asyncProperty(
      noise,
      noise,
      fc.integer({ min: 1, max: 50 }),
      fc.nat(2),
      async (before, after, chunk, indent) => {
        const wrapper = { x: before, hits: { ...before, hits: items, y: after }, z: { hits: [after] } };
        const contents = json([wrapper, { id: 3, text: 'c' }], null, indent);
        expect(await read('a.json', contents, { recordsField: 'hits.hits', chunk })).toEqual([...expected, '3=c']);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('is named when the path is wrong, the list is one of two, or the file is cut short', async () => {
    expect(await noticesFor('a.json', json({ items }), { recordsField: 'item' })).toEqual([
      '--records-field "item" matches no list',
    ]);
    expect((await reasonsFor('a.json', json({ open: items, closed: items })))[0]).toContain('--records-field open');
    expect(await read('a.json', json({ items, total: 2 }).slice(0, -3))).toEqual([...expected, '1:INVALID_JSON']);
    expect((await noticesFor('a.json', json({ items }), { fields: { textField: ['items.text'] } }))[0]).toContain(
      'joins all items',
    );
  });

  it('is not taken for one document with the title of its feed', async () => {
    const posts = [{ content_html: '<p>Fares rise</p>' }, { content_html: '<p>Buses stop</p>' }];
    const reasons = await reasonsFor('a.json', json({ title: 'Harbour News', items: posts }));
    expect(reasons).toEqual(posts.map(() => expect.stringContaining('"content_html"')));
  });

  it('stays part of a document that has contents of its own', async () => {
    const ticket = json({ id: 1, subject: 'Login broken', comments: items });
    expect(await read('a.json', ticket)).toEqual(['1:MISSING_TEXT']);
    expect(await read('a.json', json({ id: 9, text: 'own', items }))).toEqual(['9=own']);
  });
});

describe('many items under the name of a text', () => {
  const table = '제목\t본문\r\n배송\t늦어요\r\n결제\t안 돼요\r\n';

  it('are the rows of a table', async () => {
    const fields = { textField: ['본문'] };
    const rows = ['a.txt:2=늦어요', 'a.txt:3=안 돼요'];
    expect(await read('a.txt', table, { fields })).toEqual(rows);
    expect(await read('a.txt', iconv.encode(table, 'utf-16'), { fields, encoding: 'utf-16' })).toEqual(rows);
    expect(await read('a.txt', 'id\ttext\n1\ta\n')).toEqual(['1=a']);
    expect(await read('a.txt', '{"id":1,"text":"a"}\n{"id":2,"text":"b"}\n')).toEqual(['1=a', '2=b']);
  });

  it.each([
    [table, 'a table'],
    ['From a@example.com Fri May  1 09:30:00 2026\nSubject: a\n\nb\n', 'a mailbox'],
    ['- id: 1\n  text: ferry\n- id: 2\n  text: tram\n', 'a list in YAML'],
    ['[[posts]]\ntext = "ferry"\n[[posts]]\ntext = "tram"\n', 'a list in TOML'],
    ['---\ntext: ferry\n---\ntext: tram\n', 'a list in YAML'],
    ['window.YTD.tweets.part0 = [ {\n"text": "ferry" } ]\n', 'JSON in a script'],
    ['<?xml version="1.0"?>\n<rows><row>a</row><row>b</row></rows>', 'XML that is no feed'],
    ['[김] [오후 3:30] 안녕\n[이] [오후 3:31] 네\n[김] [오후 3:32] 끝\n', 'a chat'],
  ])('get a notice if they are not taken apart: %j', async (contents, kind) => {
    expect(await noticesFor('a.txt', contents)).toEqual([expect.stringContaining(`it looks like ${kind}`)]);
    expect(await noticesFor('a.txt', contents, { format: 'text' })).toEqual([]);
  });

  it('get a notice if they are the columns of one JSON object', async () => {
    const columns = '{"text": ["Ferry fares rise", "Trams stop"], "label": [0, 1]}';
    expect(await noticesFor('a.json', columns)).toEqual([expect.stringContaining('a table saved by columns')]);
    expect(await noticesFor('a.json', '{"text": ["Ferry fares rise.", "Trams stop."], "tags": ["city"]}')).toEqual([]);
  });

  it.each([
    'Title\tMy essay\nBy\tKim\n\nIt begins.',
    '| id | text |\n|---|---|\n| 1 | a |\n',
    '- speed: how fast it runs\n- size: how large it is\n',
    'Sound, text, video\nOne, two, three\nA, b, c',
  ])('are not seen in prose: %j', async (prose) =>
    expect(await readAll('a.md', prose)).toMatchObject({ brief: [`a.md=${prose}`], notices: [] }),
  );
});

it('a row has the number that a spreadsheet shows', async () => {
  const csv = 'sep=,\n"Two\nlines",\n\nid,"Te\nxt"\n1,"a\nb\nc"\n2,"stray\n3,c,d\n4,e\n';
  const { items, brief } = await readAll('a.csv', csv);
  expect(brief).toEqual(['1=a\nb\nc', '10:INVALID_ROW', '11:INVALID_ROW', '4=e']);
  expect(items.map(({ row }) => row)).toEqual([4, 5, 6, 7]);
});

it.each([
  ['a.csv', 'id,text\n'],
  ['a.rss', '<rss><channel/></rss>'],
  ['a.json', '{"items": []}'],
])('a file with no documents is pointed out: %s', async (name, contents) => {
  expect(await noticesFor(name, contents)).toEqual(['it holds no documents']);
});

it('UTF-8 that is read in another encoding is pointed out', async () => {
  expect((await noticesFor('a.csv', 'text\ncafé\n', { encoding: 'windows-1252' }))[0]).toContain('its bytes are UTF-8');
});

it.each(['title', 'group', 'text'])('a %s that Debezium withheld is no value', async (part) => {
  const after = { id: 1, title: 'a', text: 'b', [part]: '__debezium_unavailable_value' };
  for (const record of [{ op: 'u', after }, after]) {
    expect(await reasonsFor('a.jsonl', json(record))).toEqual([
      expect.stringContaining(`left the unchanged ${part} out`),
    ]);
  }
});

it('repeated ids are counted exactly', () => {
  const ids = new RepeatedIds();
  for (let n = 0; n < 200_000; n++) ids.add(`id-${n % 150_000}`);
  expect(ids.notice().message).toMatch(/^50000 of 200000 documents .* such as "id-0"/);
});
