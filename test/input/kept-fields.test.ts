import { expect, it } from 'vitest';
import { createDecoder, OWN_FIELDS, toRecord } from '../../src/input/records/record.ts';
import { linkOf } from '../../src/output/link.ts';
import { runCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';

function kept(keepFields, json) {
  const value = Buffer.from(`{"id":"a","text":"t",${json}}`);
  const document = createDecoder({ ...OWN_FIELDS, keepFields })({ key: null, value }, () => '');
  // Whatever a worker's own setting is, it keeps what the producer kept.
  expect(createDecoder({ ...OWN_FIELDS, keepFields: [] })(toRecord(document), () => '')).toEqual(document);
  return document.fields && JSON.parse(document.fields);
}

it.each([
  [['url'], '"URL":"https://example.com/a?b=1","other":1', { url: 'https://example.com/a?b=1' }],
  [['url'], '"fields":{"url":"https://example.com"}', undefined],
  [['url', 'n'], '"url":"","n":null', undefined],
  [['meta.n', 'tags'], '"meta":{"n":0},"tags":["x",true]', { 'meta.n': 0, tags: ['x', true] }],
  [['meta.*', 'a'], '"meta":{"a":1,"b":{"c":"\\ud800"}},"a":2', { a: 2, b: { c: '\ud800' } }],
  [['tweet'], '"tweet":1790000000000000123', { tweet: '1790000000000000123' }],
  [['raw', 'n'], `"raw":"${'x'.repeat(9000)}","n":1`, { n: 1 }],
  [['url'], '"url":" Java\\tScript:alert(1)"', undefined],
  [['url'], '"url":["data:text/html,x"]', undefined],
  [['url'], '"url":"/news/1"', { url: '/news/1' }],
])('keeps %j (%#)', (paths, json, expected) => expect(kept(paths, json)).toEqual(expected));

it('a link is only ever http or https', () => {
  expect(linkOf({ image: 'http://example.com/i', url: 'https://example.com/a b' })).toBe('https://example.com/a%20b');
  expect(linkOf({ url: '/news/1', link: 'http://example.com/' })).toBe('http://example.com/');
  expect(linkOf({ link: 'javascript://https://example.com', other: 'ftp://example.com', n: 1 })).toBeUndefined();
});

it('events have the fields, a new link is an edit, and neighbours have their group', async () => {
  const first = { id: 'a', group: 'wire', text: 'ferry fares', url: 'https://example.com/1' };
  const input = toJsonLines([first, first, { ...first, url: 'https://example.com/2' }, { id: 'b', text: 'ferry' }]);
  const run = async (...flags) => (await runCli(['run', '-', '--analyzer', 'sklearn', ...flags], { input })).events();
  expect((await run()).map(({ change, fields }) => [change, fields?.url])).toEqual([
    ['new', 'https://example.com/1'],
    ['repeat', 'https://example.com/1'],
    ['edit', 'https://example.com/2'],
    ['new', undefined],
  ]);
  expect((await run('--emit', 'storylines', '--keep-fields', 'id'))[0].fields).toEqual({ id: 'a' });
  const [, last] = await run('--emit', 'similar', '--keep-fields', 'none');
  expect(last.neighbors).toMatchObject([{ id: 'a', group: 'wire' }]);
});
