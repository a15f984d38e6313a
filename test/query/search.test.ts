import fc from 'fast-check';
import { marked } from 'marked';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { digestSchema, keywordListSchema, searchSchema } from '../../src/gateway/routes/search/schemas.ts';
import { fullText } from '../../src/input/document.ts';
import { markdownLink } from '../../src/output/markdown.ts';
import { loadModel } from '../../src/weighting/model.ts';
import { call, listen } from '../gateway/harness.ts';
import { runCli, startCli, startHttpCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { tempFolder } from '../support/scratch.ts';
import { waitFor } from '../support/wait.ts';

const HOSTILE = '1. <img src=x> [a](javascript:b) **ferry** `fares` www.example.com _rise_ &amp;';
const day = (n: number) => `2026-05-0${n}T12:00:00Z`;
const DOCUMENTS = [
  { id: 'recall', body: 'Battery recall', timestamp: day(1) },
  { id: 'battery', body: 'Battery prices', timestamp: day(1) },
  { id: 'house', title: 'Budget', body: 'The White House sent a budget.', group: 'us', timestamp: day(3) },
  { id: 'paint', body: 'She painted her house white, a white house in the end.', group: 'uk', timestamp: day(2) },
  { id: 'fence', body: 'She painted her house white.', group: 'uk', timestamp: day(1) },
  { id: 'long', body: `${'Calm seas.\n'.repeat(3000)}A walrus surfaced.`, timestamp: day(1) },
  ...['harbour', 'island', 'winter'].map((word) => ({
    id: word,
    title: HOSTILE,
    body: `Ferry fares rise for ${word} commuters, says the ${word} council. Ferry fares fund the ${word} ferry.`,
    url: 'https://example.com/a_(b)',
    group: 'sea',
    timestamp: day(4),
  })),
];

it('no text makes an element in Markdown, in a link or outside one', () => {
  const piece = fc.constantFrom(...'\\`*_[]()<>!#-+=~|&: \n', 'a', '1.', 'http://a.io', 'www.a.io', 'a@b.io');
  const property = fc.property(fc.array(piece, { minLength: 1 }), fc.boolean(), (pieces, isLinked) => {
    const html = marked.parse(`1. ${markdownLink(pieces.join(''), isLinked ? 'https://a.io/' : undefined)} (end)`);
    expect(String(html).match(/<\w+/g)).toEqual(['<ol', '<li', ...(isLinked ? ['<a'] : [])]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

describe('a server whose documents have a text field of their own, with --min-df 2', () => {
  const data = tempFolder();
  let server: Awaited<ReturnType<typeof startHttpCli>>;
  const get = async (path: string, parameters = {}) =>
    call(server.url, `/api/${path}?${new URLSearchParams(parameters)}`);
  const search = async (parameters) => searchSchema.parse((await get('search', parameters)).json);
  const ids = async (parameters) => (await search(parameters)).documents.map(({ id }) => id);
  const send = (documents) => call(server.url, '/api/documents', { body: toJsonLines(documents) });

  beforeAll(async () => {
    server = await startHttpCli(['serve', '--data', data, '--text-field', 'body', '--min-df', '2']);
    await send(DOCUMENTS);
    await waitFor('the storylines', async () => (await get('storylines', { group: 'sea' })).json.total > 0);
  });
  afterAll(() => server.child.stop());

  it('gives one answer on every topic, route and command', async () => {
    const match = '"white house" OR (battery NOT recall)';
    const expected = ['battery', 'house', 'paint'];
    const streams = await Promise.all(
      ['keywords', 'similar', 'storylines'].map((topic) =>
        listen(server.url, String(new URLSearchParams({ topic, match, from: 'start' }))),
      ),
    );
    const subscriber = startCli(['subscribe', 'keywords', '--data', data, '--from-beginning', '--match', match]);
    await subscriber.waitFor('the events', () => subscriber.stdout.includes('"paint"'));
    await subscriber.stop();
    await waitFor('the streams', () => streams.every(({ events }) => events.length >= expected.length));
    for (const stream of streams) stream.close();
    const lines = (text: string) =>
      text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    const answers = [
      ...streams.map(({ events }) => events),
      lines(subscriber.stdout),
      (await get('documents', { match })).json.documents,
      (await search({ q: match })).documents,
      lines((await runCli(['search', match, '--data', data])).stdout),
    ];
    for (const answer of answers) expect(answer.map(({ id }) => id).sort()).toEqual(expected);
  });

  it('ranks by BM25', async () => {
    const { documents, total, query } = await search({ q: 'white' });
    const analyzer = (await loadModel({})).newAnalyzer();
    const lengths = DOCUMENTS.map((each) => analyzer.analyze(fullText({ ...each, text: each.body })).length);
    const mean = lengths.reduce((sum, length) => sum + length) / lengths.length;
    const idf = Math.log(1 + (DOCUMENTS.length - 3 + 0.5) / (3 + 0.5));
    expect(documents[0].score).toBeCloseTo((idf * 2 * 2.2) / (2 + 1.2 * (0.25 + (0.75 * lengths[3]) / mean)), 6);
    expect([total, query?.text, documents.map(({ id }) => id)]).toEqual([3, 'white', ['paint', 'fence', 'house']]);
  });

  it('narrows by date and group, and sorts by date or arrival', async () => {
    expect(await ids({ q: 'white', from: '2026-05-02', to: '2026-05-02' })).toEqual(['paint']);
    expect(await ids({ q: 'white', group: 'uk', sort: 'arrival' })).toEqual(['fence', 'paint']);
    expect(await ids({ q: 'white', sort: 'newest' })).toEqual(['house', 'paint', 'fence']);
  });

  it('finds a snippet far into a long text', async () => {
    const [{ snippet, marks, matched }] = (await search({ q: 'walrus' })).documents;
    expect([snippet.slice(...marks[0]), matched]).toEqual(['walrus', ['walrus']]);
  });

  it('says how it read a query, or what is wrong with it', async () => {
    expect((await get('query', { q: '금리 OR rates NOT 채용' })).json.text).toBe('금리 OR (rates AND NOT 채용)');
    expect((await get('search', { q: '금리 NOT채용' })).json.error).toMatchObject({
      code: 'INVALID_QUERY',
      field: 'q',
    });
    expect((await get('search', { after: '1_e_1' })).json.error.field).toBe('after');
  });

  it('lists the keywords of a period, page by page', async () => {
    const list = async (parameters) => keywordListSchema.parse((await get('keywords', parameters)).json);
    expect((await list({ from: '2026-05-04' })).keywords[0].term).toMatch(/ferry/i);
    const all = await list({ limit: 1000 });
    const paged: unknown[] = [];
    for (let page = await list({ limit: 2 }); ; page = await list({ limit: 2, after: page.next })) {
      paged.push(...page.keywords);
      if (!page.next) break;
    }
    expect([paged, paged.length, all.documents]).toEqual([all.keywords, all.total, DOCUMENTS.length]);
  });

  it("writes a digest in which a document's text stays text", async () => {
    const { storylines, documents } = digestSchema.parse((await get('digest', { group: 'sea' })).json);
    expect([documents, storylines.map(({ size }) => size)]).toEqual([3, [3]]);
    const { stdout } = await runCli(['digest', '--group', 'sea', '--print', 'markdown', '--url', server.url]);
    expect(stdout).toBe((await get('digest', { group: 'sea', format: 'markdown' })).text);
    const shown = HOSTILE.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;').replace('[a]', '&#91;a&#93;');
    expect(marked.parse(stdout)).toContain(`<li><a href="https://example.com/a_%28b%29">${shown}</a> (3 documents)`);
  });

  it('pages without a gap or a repeat while documents arrive, and forgets what is edited or deleted', async () => {
    const first = await search({ q: 'white', limit: 1 });
    await send([{ id: 'snow', body: 'White' }]);
    await waitFor('the new document', async () => (await search({ q: 'white' })).total === 4);
    const rest = await search({ q: 'white', after: first.next });
    expect([rest.documents.map(({ id }) => id), rest.total, rest.next]).toEqual([['fence', 'house'], 3, null]);

    await send([
      { id: 'snow', body: 'Slush' },
      { id: 'house', deleted: true },
    ]);
    await waitFor('the changes', async () => (await search({ q: 'white' })).total === 2);
    const stream = await listen(server.url, 'from=start&match=budget OR slush');
    await waitFor('the event', () => stream.events.length > 0);
    stream.close();
    expect([stream.events.map(({ id }) => id), await ids({ q: 'budget OR slush' })]).toEqual([['snow'], ['snow']]);
  });
});
