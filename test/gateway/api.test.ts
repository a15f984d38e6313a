import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import * as schemas from '../../src/gateway/routes/schemas.ts';
import { statsHistorySchema, statsSchema } from '../../src/monitoring/stats.ts';
import { parsePeriod } from '../../src/time/period.ts';
import { UTC } from '../../src/time/time-zone.ts';
import type { Child } from '../support/child.ts';
import { startHttpCli } from '../support/cli.ts';
import { freshNamespace, tempFolder } from '../support/scratch.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { waitFor } from '../support/wait.ts';
import { call, listen } from './harness.ts';

const DOCUMENTS = [
  { id: 'a', text: 'card payment failed', group: 'bank', timestamp: '2026-05-01T09:00:00Z' },
  { id: `b/1?%;#${'가'.repeat(300)}`, text: 'card payment refunded', group: 'shop', timestamp: '2026-05-02T09:00:00Z' },
];
const B = encodeURIComponent(DOCUMENTS[1].id);

const backends = [
  { name: 'embedded', skip: false, flags: async () => ['--data', tempFolder()] },
  {
    name: 'Kafka and Redis',
    skip: lacks('kafka', 'redis'),
    flags: async () => [...(await sharedServers()).flags, '--namespace', freshNamespace('gateway')],
  },
];

for (const backend of backends) {
  describe.skipIf(backend.skip)(`the API, ${backend.name}`, () => {
    let args: string[];
    let child: Child;
    let url: string;
    const get = async (path: string) => (await call(url, `/api/${path}`)).json;
    const post = async (path: string, body: object) => (await call(url, `/api/${path}`, { body })).json;
    const idsIn = ({ documents }: { documents: { id: string }[] }) => documents.map(({ id }) => id);

    beforeAll(async () => {
      args = ['serve', '--analyzer', 'sklearn', '--window', '20', ...(await backend.flags())];
      ({ child, url } = await startHttpCli(args));
      for (const document of DOCUMENTS) {
        await post('documents', document);
        await waitFor('the document', async () => idsIn(await get('documents')).includes(document.id));
      }
    });
    afterAll(() => child?.stop());

    it("gives a document's text, figures and neighbours", async () => {
      const document = schemas.documentSchema.strict().parse(await get(`documents/${B}`));
      expect(document).toMatchObject({
        text: 'card payment refunded',
        group: 'shop',
        corpusSize: 2,
        duplicateOf: null,
      });
      expect(document.keywords[0].words).toEqual([
        { term: 'refunded', count: 1, df: 1, weight: expect.closeTo(0.704909, 6) },
      ]);
      const shared = ['card', 'payment'].map((term) => ({ term, contribution: expect.closeTo(0.251551, 6) }));
      expect(document.neighbors).toMatchObject([
        { id: 'a', excerpt: 'card payment failed', score: expect.closeTo(0.503103, 6), shared },
      ]);
      expect((await get('documents/a')).neighbors[0].id).toBe(DOCUMENTS[1].id);
      expect((await call(url, '/api/documents/unknown')).status).toBe(404);
    });

    it('analyses a text without counting it', async () => {
      const analysis = schemas.analysisSchema.strict().parse(await post('analyze', { text: 'card payment failed' }));
      expect(analysis.duplicateOf).toBe('a');
      expect(analysis.vector).toEqual((await get('documents/a')).vector);
      expect((await post('analyze', { text: 'unseen card' })).vector.df).toEqual([1, 2]);
      expect(await post('analyze', { text: '' })).toMatchObject({ keywords: [], neighbors: [] });
      expect((await post('analyze', { txt: 'x' })).error.message).toMatch(/"text"/);
      expect((await post('analyze', { text: 'x '.repeat(2 ** 20 + 1) })).error.code).toBe('TOO_LARGE');
      expect(await get('terms/unseen')).toMatchObject({ df: 0, corpusSize: 2, documents: [] });
    });

    it('looks up terms and phrases as people write them', async () => {
      await waitFor('the archive', async () => (await get('terms/card')).history.length === 2);
      const term = schemas.termSchema.strict().parse(await get('terms/Failed'));
      expect(term).toMatchObject({ df: 1, corpusSize: 2, history: [{ count: 1 }, { count: 0 }] });
      expect(idsIn(term)).toEqual(['a']);
      expect(await get('terms/card%20failed')).toMatchObject({ df: null, terms: [{ df: 2 }, { df: 1 }] });
      expect((await get('terms/constructor')).df).toBe(0);
    });

    it('filters the recent documents', async () => {
      const list = schemas.documentListSchema.strict().parse(await get('documents?match=card'));
      expect(idsIn(list)).toEqual([DOCUMENTS[1].id, 'a']);
      expect(idsIn(await get('documents?match=card+NOT+group:shop'))).toEqual(['a']);
      expect((await get('documents?limit=0')).error.field).toBe('limit');
    });

    it('compares documents, groups and periods', async () => {
      await waitFor('the archive', async () => (await get('compare/choices')).groups.length === 2);
      for (const query of [
        `a=a&b=${B}`,
        'by=groups&a=bank&b=shop',
        'by=periods&a=2026-05-01&b=2026-05-02/2026-06-01',
      ]) {
        const { terms } = schemas.comparisonSchema.strict().parse(await get(`compare?${query}`));
        expect(terms.map(({ term, score }) => `${term} ${Math.sign(score)}`)).toEqual([
          'failed 1',
          'card 0',
          'payment 0',
          'refunded -1',
        ]);
      }
      const { text } = await call(url, '/api/compare?by=groups&a=bank&b=shop&format=csv');
      expect(text).toMatch(/^term,score,countA,totalA,countB,totalB,g2,nameA,nameB\r\nfailed,.*,bank,shop\r\n/);
      expect((await get('compare?by=groups&a=bank&b=none')).error).toMatchObject({ code: 'NOT_FOUND', field: 'b' });
      expect((await get('compare?a=a')).error.message).toBe('"b": is required');
    });

    it('reports a healthy pipeline', async () => {
      await waitFor('the reports', async () =>
        (await get('stats')).workers.every(({ state }: { state: string }) => state === 'running'),
      );
      const stats = statsSchema.strict().parse(await get('stats'));
      expect(stats).toMatchObject({
        corpusSize: 2,
        vocabularySize: 4,
        deadLetters: 0,
        problems: [],
        lag: { vectorize: 0 },
      });
      expect(stats.workers.map(({ stage }) => stage)).toEqual([
        'vectorize',
        'similarity',
        'storylines',
        'trends',
        'alerts',
      ]);
      expect(statsHistorySchema.parse(await get('stats/history')).samples.length).toBeGreaterThan(0);
      expect(schemas.trendListSchema.parse(await get('trends')).notice).toBeTruthy();
      expect((await call(url, '/metrics')).text).toContain('termstream_ingested_documents_total 2');
    });

    it('describes its routes', async () => {
      const { paths } = await get('openapi.json');
      expect(paths['/api/terms/{term}'].get.parameters[0]).toMatchObject({ name: 'term', in: 'path', required: true });
      expect(paths['/api/stats'].get.responses[200].content['application/json'].schema.required).toContain(
        'corpusSize',
      );
      expect(Object.keys(paths['/api/documents'])).toEqual(['post', 'get']);
    });

    it('follows an edit and a deletion', async () => {
      await post('documents', { id: 'a', text: 'billing broken' });
      await waitFor('the edit', async () => (await get('documents/a')).text === 'billing broken');
      expect((await get('terms/failed')).df).toBe(0);
      await post('documents', { id: 'a', deleted: true });
      await waitFor('the deletion', async () => (await get('documents/a')).error?.code === 'NOT_FOUND');
      expect((await get('stats')).corpusSize).toBe(1);
    });

    it('resumes a stream and rebuilds its window after a restart', async () => {
      const before = await listen(url, 'topic=keywords');
      const ids = Array.from({ length: 40 }, (_, i) => `n${i}`);
      for (const id of ids) await post('documents', { id, text: `note ${id} of many` });
      await waitFor('the events', () => before.events.length === 40);
      await waitFor(
        'the window',
        async () => (await get('terms/many')).documents.length === 20 && (await get('stats')).lag.vectorize === 0,
      );
      const window = await get('documents');
      expect((await child.stop()).code).toBe(0);

      ({ child, url } = await startHttpCli(args));
      expect(await get('documents')).toEqual(window);
      const after = await listen(url, 'topic=keywords', before.ids[14]);
      await waitFor('the rest', () => after.events.length >= 25);
      expect([...before.events.slice(0, 15), ...after.events].map(({ id }) => id).sort()).toEqual(ids.sort());
    });

    it('knows each document as soon as its event is out, and ends with no lag', async () => {
      const stream = await listen(url, 'topic=keywords');
      for (let n = 1; n <= 20; n++) {
        await post('documents', { id: `fresh${n}`, text: 'just in' });
        await waitFor('the event', () => stream.events.length === n, { intervalMs: 0 });
        expect(await get(`documents/fresh${n}`)).toMatchObject({ text: 'just in' });
      }
      await waitFor('no lag', async () => Object.values((await get('stats')).lag).every((lag) => lag === 0));
    });
  });
}

it.each([
  ['2026-05-01', '2026-05-01T00:00Z', '2026-05-02T00:00Z'],
  ['2026-05-01/2026-05-03', '2026-05-01T00:00Z', '2026-05-04T00:00Z'],
  ['2026-05-01T09:00/2026-05-01T19:30:00+09:00', '2026-05-01T09:00Z', '2026-05-01T10:30Z'],
])('reads the period %s', (period, from, to) => {
  expect(parsePeriod(period, UTC)).toEqual([Date.parse(from), Date.parse(to)]);
});

it.each(['May', '2026-02-30', '2026-05-03/2026-05-01', '2026-05-01T09:00Z'])('refuses the period %s', (period) => {
  expect(parsePeriod(period, UTC)).toBeUndefined();
});
