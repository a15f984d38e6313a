import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { storylineListSchema, storylinePageSchema } from '../../src/gateway/routes/storyline-schemas.ts';
import { call, listen } from '../gateway/harness.ts';
import { startHttpCli } from '../support/cli.ts';
import { tempFolder } from '../support/scratch.ts';
import { waitFor } from '../support/wait.ts';

const at = (day, hour) => new Date(Date.UTC(2026, 4, day, hour)).toISOString();
const DOCUMENTS = [
  { id: 'f1', title: 'Zanzibar ferry fares rise', group: 'post', timestamp: at(1, 8) },
  { id: 'f2', title: 'Islanders protest as ferry fares rise', group: 'herald', timestamp: at(1, 9) },
  { id: 'f3', title: 'Opinion | Islanders protest as ferry fares rise', group: 'post', timestamp: at(2, 9) },
  { id: 'c1', text: 'Harbour crane collapses onto trucks', group: 'herald', timestamp: at(2, 10) },
  { id: 'c2', text: 'Two hurt after harbour crane collapses', group: 'herald', timestamp: at(2, 11) },
  { id: 'p1', text: 'Printer jammed again', timestamp: at(3, 9) },
];

describe('the storylines routes', () => {
  let child;
  let url;
  const get = async (path) => (await call(url, `/api/${path}`)).json;
  const post = (body) => call(url, '/api/documents', { body });
  const idsIn = ({ documents }) => documents.map(({ id }) => id).join(' ');
  const list = async (query = '') => storylineListSchema.parse(await get(`storylines?${query}`));
  const groups = async (query) => (await list(query)).storylines.map(idsIn);

  beforeAll(async () => {
    ({ child, url } = await startHttpCli(['serve', '--data', tempFolder(), '--min-score', '0.97']));
    await post(DOCUMENTS);
    await waitFor('the storylines', async () => (await groups()).join().includes('p1'));
  });
  afterAll(() => child?.stop());

  it('list the largest storylines of a period and a group', async () => {
    expect(await groups()).toEqual(['f1 f2 f3', 'c1 c2', 'p1']);
    expect(await groups('from=2026-05-02&to=2026-05-02')).toEqual(['c1 c2', 'f3']);
    expect(await groups('to=2026-05-01T09:00:00Z')).toEqual(['f1']);
    expect(await groups('group=herald')).toEqual(['c1 c2', 'f2']);
    expect(await groups('document=c2')).toEqual(['c1 c2']);
    expect(await groups('document=unknown')).toEqual([]);
  });

  it('give pages of storylines, and of the documents of one', async () => {
    const first = await list('limit=2');
    expect(first.total).toBe(3);
    expect(await list(`limit=2&after=${first.next}`)).toMatchObject({ storylines: [{ size: 1 }], next: null });
    const path = `storylines/${first.storylines[0].id}?limit=2`;
    const page = storylinePageSchema.parse(await get(path));
    expect(page).toMatchObject({ size: 3, stories: 2, start: at(1, 8), end: at(2, 9) });
    expect(page.history.map(({ start, size }) => [start, size])).toEqual(
      [at(1, 0), at(2, 0)].map((time, i) => [time, i + 2]),
    );
    expect([page, await get(`${path}&after=${page.next}`)].map(idsIn)).toEqual(['f1 f2', 'f3']);
  });

  it.each([
    ['storylines?from=yesterday', 400, 'from'],
    ['storylines?from=2026-05-03&to=2026-05-01', 400, 'to'],
    ['storylines?after=2', 400, 'after'],
    ['storylines/unknown', 404, 'id'],
  ])('refuse %s', async (path, status, field) => {
    expect(await call(url, `/api/${path}`)).toMatchObject({ status, json: { error: { field } } });
  });

  it('agree with the similar event and with /api/documents on what is a copy', async () => {
    expect((await get('documents/f3')).duplicateOf).toBe('f2');
    expect((await get('documents/f2')).duplicateOf).toBeNull();
    const analysis = await call(url, '/api/analyze', { body: { text: `${DOCUMENTS[3].text} - Example Times` } });
    expect(analysis.json.duplicateOf).toBe('c1');
    const stream = await listen(url, 'topic=similar&from=start');
    await waitFor('the events', () => stream.events.length === DOCUMENTS.length);
    expect(stream.events.map(({ duplicateOf }) => duplicateOf)).toEqual([null, null, 'f2', null, null, null]);
  });

  it('move an edited document, and show no word of a deleted one', async () => {
    await post([
      { ...DOCUMENTS[5], text: 'Harbour crane that collapses was old' },
      { id: 'f1', deleted: true },
    ]);
    await waitFor('the changes', async () => (await groups()).join() === 'c1 c2 p1,f2 f3');
    expect(JSON.stringify(await list())).not.toMatch(/zanzibar|printer/i);
    const stream = await listen(url, 'topic=storylines&from=start');
    await waitFor('the events', () => stream.events.length === DOCUMENTS.length + 1);
    expect(JSON.stringify(stream.events)).not.toMatch(/zanzibar/i);
    expect(stream.events[1].storyline.title).toBe(DOCUMENTS[1].title);
  });
});
