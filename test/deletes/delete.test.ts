import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openLog } from '../../src/cli/backend.ts';
import { EVENT_TOPICS } from '../../src/stages/registry.ts';
import { DOCUMENTS } from '../../src/storage/log.ts';
import { backends } from '../backends/pipeline.ts';
import { call, listen } from '../gateway/harness.ts';
import { startCli } from '../support/cli.ts';
import { freshNamespace } from '../support/scratch.ts';
import { waitFor } from '../support/wait.ts';
import { broken, deletes, FINAL_SIZE, SECRET, SENT_SIZE, sent, serve } from './scene.ts';

const ROUTES = [
  'documents?limit=500',
  'documents?match=ferry',
  'documents/early',
  'documents/again',
  'documents/gone',
  'terms/ferry',
  'trends',
  'storylines',
  'alerts/ferry',
  'dead-letters',
  'compare/choices',
  'compare?by=periods&a=2024-01-10&b=2024-01-09&format=csv',
];

describe.each(backends())('after a delete: $name', ({ place }) => {
  let flags: string[];
  let gateway: Awaited<ReturnType<typeof serve>>;
  /** By topic: its events before the deletes, and the id that resumes from its start. */
  const before = new Map();

  async function eventsOf(topic, count, lastEventId?) {
    const stream = await listen(gateway.url, `topic=${topic}&from=start`, lastEventId);
    await waitFor(`${count} ${topic} events`, () => stream.events.length >= count);
    stream.close();
    return stream;
  }
  const counts = { keywords: sent.length, similar: sent.length - 1, trends: 1, alerts: 6, 'dead-letters': 1 };
  const finalCounts = {
    ...counts,
    keywords: counts.keywords + deletes.length + 1,
    similar: counts.similar + 3,
    alerts: 9,
  };
  const everyRoute = async () => {
    const answers = await Promise.all(ROUTES.map((path) => call(gateway.url, `/api/${path}`)));
    const analysis = await call(gateway.url, '/api/analyze', { body: 'ferry ticket refund passenger harbour' });
    return [...answers, analysis].map(({ text }) => text).join('\n');
  };

  beforeAll(async () => {
    const settings = { ...(await place()), namespace: freshNamespace('delete') };
    flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
    const log = await openLog({ ...settings, brokers: settings.brokers?.split(',') }, { topics: [DOCUMENTS] });
    await log.append('documents', [{ ...broken, key: 'broken' }]);
    await log.close();
    gateway = await serve(flags);
    // Partitions are read out of step, so the order of the edits and of the trend's first stories is set here.
    for (const [from, to] of [[0, 200], ...Array.from({ length: 14 }, (_, i) => [200 + i, 201 + i]), [214]]) {
      await gateway.send(sent.slice(from, to));
      await waitFor('the stages', async () => Object.values((await gateway.get('stats')).lag).every((lag) => !lag));
    }
    await gateway.catchUp(SENT_SIZE);
    for (const [topic, count] of Object.entries(counts)) {
      const stream = await eventsOf(topic, count);
      expect(JSON.stringify(stream.events), topic).toMatch(SECRET);
      before.set(topic, { events: stream.events, start: stream.ids[0].replace(/\d+/g, '0') });
    }
    await gateway.send(deletes);
    expect((await fetch(`${gateway.url}/api/documents/gone`, { method: 'DELETE' })).status).toBe(202);
    await gateway.catchUp(FINAL_SIZE);
    await eventsOf('keywords', finalCounts.keywords);
  });
  afterAll(() => gateway?.child.stop());

  it('no route gives its words', async () => {
    // The archives are written every few seconds.
    await waitFor('the archives', async () => !SECRET.test(await everyRoute()));
    expect((await call(gateway.url, '/api/documents/gone')).status).toBe(404);
    expect((await gateway.get('trends')).trends).toMatchObject([{ redacted: true }]);
    expect((await gateway.get('dead-letters')).deadLetters).toMatchObject([{ id: 'broken', value: null }]);
  });

  it('every event keeps its place, and an id that is sent again shows its new life alone', async () => {
    const keywords = (await eventsOf('keywords', finalCounts.keywords)).events;
    const livesOf = (events) => events.filter(({ id }) => id === 'again').map(({ title }) => title);
    expect(livesOf(keywords)).toEqual([undefined, undefined, undefined, 'Second life']);
    expect(keywords.filter(({ id }) => id === 'gone').map(({ change }) => change)).toEqual([
      'new',
      'edit',
      'repeat',
      'delete',
    ]);
    const similar = (await eventsOf('similar', finalCounts.similar)).events;
    expect(livesOf(similar)).toEqual([undefined, undefined, 'Second life']);
    expect(similar.find(({ id }) => id === 'late').neighbors.map(({ id }) => id)).toEqual(['early']);
    const pair = similar.filter(({ title }) => title === 'Second life' || title === 'After neighbour');
    const titles = pair.flatMap(({ neighbors }) => neighbors.map(({ title }) => title));
    expect(titles).toContainEqual(expect.stringMatching(/Second life|After neighbour/));
    const untouched = ({ id }) => /^d\d/.test(id);
    expect(keywords.filter(untouched)).toEqual(expect.arrayContaining(before.get('keywords').events.filter(untouched)));
  });

  it('no stream gives them, from the start or resumed, even after a restart', async () => {
    await gateway.child.stop();
    gateway = await serve(flags);
    for (const { name, loadKind } of EVENT_TOPICS) {
      const { schema } = await loadKind();
      for (const lastEventId of [undefined, before.get(name)?.start]) {
        const { events } = await eventsOf(name, finalCounts[name] ?? finalCounts.similar, lastEventId);
        expect(JSON.stringify(events), name).not.toMatch(SECRET);
        for (const event of events) schema.parse(event);
      }
    }
    expect(await everyRoute()).not.toMatch(SECRET);
  });

  it('`subscribe` does not print them, or match them', async () => {
    const print = async (count, ...args) => {
      const child = startCli(['subscribe', ...args, '--from-beginning']);
      await child.waitFor('the events', () => child.stdout.split('\n').length > count);
      return (await child.stop()).stdout;
    };
    for (const [topic, count] of Object.entries(finalCounts)) {
      expect(await print(count, topic, ...flags), topic).not.toMatch(SECRET);
    }
    expect(await print(finalCounts.similar, 'similar', '--url', gateway.url)).not.toMatch(SECRET);
    const matched = await print(1, 'keywords', '--match', 'secretold OR anew', ...flags);
    expect(JSON.parse(matched).title).toBe('Second life');
  });
});
