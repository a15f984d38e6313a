import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { alertEventSchema, alertKind } from '../../src/events/alert-event.ts';
import { EventReader } from '../../src/runtime/event-reader.ts';
import { RuleLog } from '../../src/stages/alerts/rule-log.ts';
import { TOPICS } from '../../src/stages/registry.ts';
import { StreamError } from '../../src/storage/errors.ts';
import { readAll } from '../../src/storage/log-range.ts';
import { backends, inPieces, openPipeline, withCommitFaults } from '../backends/pipeline.ts';
import { seededRandom } from '../backends/reference.ts';
import { tempFolder } from '../support/scratch.ts';
import { trendOf } from './samples.ts';

const summary = (alerts) => alerts.map(({ rule, document, trend }) => `${rule} ${document?.id ?? trend.id}`);

async function open(flags) {
  const pipeline = await openPipeline(flags);
  const { log, until } = pipeline;
  async function caughtUp(group, topic) {
    const ends = await log.bounds(topic);
    await until(`${group} to catch up`, async () => {
      const checkpoints = await log.checkpoints(group, topic);
      return ends.every(({ partition, end }) => (checkpoints.get(partition)?.offset ?? 0) >= end);
    });
  }
  async function alerts() {
    await caughtUp('vectorize', 'documents');
    await caughtUp('alerts', 'ordered');
    return pipeline.read('alerts');
  }
  return { ...pipeline, rules: new RuleLog(log), alerts, caughtUp };
}

describe.each(backends())('on $name', ({ place }) => {
  it('a rule applies to what was accepted while it stood, however far behind the stage is', async () => {
    const { rules, send, start, alerts, log, until } = await open({
      ...(await place()),
      partitions: 2,
      analyzer: 'auto',
    });
    const both = (id) =>
      send([{ id, title: 'News', text: 'Ferry fares rise. Bus fares fall.', url: 'https://example.com/' }]);
    await both('before');
    await rules.put('fares', { match: '"ferry fares"' });
    await both('first');
    await send([{ id: 'apart', text: 'Fares of the ferry' }]);
    await rules.put('fares', { match: 'bus' });
    await both('second');
    await both('second');
    await rules.remove('fares');
    await both('after');
    await Promise.all([start('vectorize'), start('alerts')]);

    await until('the alerts', async () => (await alerts()).length >= 2);
    const [first, second, ...more] = (await alerts()).sort((a, b) => a.document.id.localeCompare(b.document.id));
    expect(alertEventSchema.parse(first).document).toEqual({
      id: 'first',
      change: 'new',
      title: 'News',
      snippet: 'Ferry fares rise. Bus fares fall.',
      matched: ['Ferry fares'],
      fields: { url: 'https://example.com/' },
    });
    expect([second.document.id, second.document.matched, more]).toEqual(['second', ['Bus'], []]);
    const settled = async () => JSON.parse((await log.checkpoints('alerts', 'ordered')).get(0).metadata).settled;
    await until('the ended versions to be dropped', async () => (await settled()) === 3);
  });

  it('each alert is written once, and each storyline told once, whatever becomes of the commits', async () => {
    const { rules, send, start, alerts, read, log, until } = await open(await place());
    await rules.putAll([
      ['all', { match: 'news NOT hiring' }],
      ['once', { match: 'news', once: 'storyline' }],
    ]);
    const random = seededRandom(3);
    const through = withCommitFaults(
      inPieces(log, () => 1 + Math.floor(random() * 2)),
      async (commit) => {
        const roll = random();
        if (roll > 0.2) await commit();
        if (roll < 0.4) throw new StreamError('UNAVAILABLE', 'lost');
      },
    );
    await Promise.all([start('vectorize'), start('alerts', { through })]);
    const story = (n, event) => ({ id: `d${n}`, text: `news ${'abcdef'.replace(/./g, `$&${event} `)} own${n}` });
    for (let n = 0; n < 12; n += 2) {
      await send([story(n, n % 3), story(n + 1, (n + 1) % 3)]);
      await until('the keywords', async () => (await read('keywords')).length > n);
      // The stage has to wait for the storylines.
      if (n === 4) await start('storylines');
    }
    await send([
      { ...story(0, 0), title: 'Edited' },
      { id: 'job', text: 'news of hiring' },
    ]);

    await until('the alerts', async () => summary(await alerts()).includes('once job'));
    const all = await alerts();
    const ofRule = (name) => all.filter(({ rule }) => rule === name);
    expect(ofRule('all').map(({ document }) => document.id)).toEqual([...Array(12).keys(), 0].map((n) => `d${n}`));
    expect(summary(ofRule('once'))).toEqual(['once d0', 'once d1', 'once d2', 'once job']);
    expect(ofRule('once')[1].storyline.id).toBe((await read('storylines'))[1].storyline.id);
    expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
  });
});

it('a rule on trends tells of each later trend once, also after a restart', async () => {
  const { rules, start, events, log } = await open({ data: tempFolder() });
  const emit = (...trends) =>
    log.append(
      'trends',
      trends.map((trend) => ({ key: null, value: Buffer.from(JSON.stringify(trend)) })),
    );
  await emit(trendOf('old', 'Krakatoa'));
  await rules.put('volcano', { match: 'krakatoa', on: 'trends' });
  await emit(trendOf('first', 'Krakatoa'), trendOf('other', 'Ferry'), 'junk');
  const worker = await start('alerts');
  await events('alerts', 1);
  await worker.stop();
  await emit(trendOf('second', 'Krakatoa'));
  await start('alerts');
  expect(summary(await events('alerts', 2))).toEqual(['volcano first', 'volcano second']);
});

it('a commit may end within a chunk, and a deleted document is taken out of its alerts', async () => {
  const { rules, send, start, alerts, log } = await open({ data: tempFolder() });
  await rules.putAll(Array.from({ length: 3000 }, (_, n) => [`r${n}`, { match: 'secret' }]));
  await send(['a', 'b', 'c'].map((id) => ({ id, title: `secret ${id}`, url: 'https://example.com/secret' })));
  let commits = 0;
  const through = withCommitFaults(log, async (commit) => {
    await commit();
    if (++commits === 1) throw new StreamError('UNAVAILABLE', 'lost');
  });
  await Promise.all([start('vectorize'), start('alerts', { through })]);
  await send([{ id: 'b', deleted: true }]);
  const all = summary(await alerts());
  expect([all.length, new Set(all).size]).toEqual([9000, 9000]);

  const records = [];
  for await (const record of readAll(log, 'alerts')) records.push(record);
  const shown = (await new EventReader(log).redact(alertKind, records)).map(({ value }) => String(value));
  expect(shown.filter((json) => json.includes('secret'))).toHaveLength(6000);
  expect(alertKind.subject(shown[3000])).toEqual({ text: '', groups: [] });
});

it('with no rules it skips the ordered log, and it says when a rule no longer fits the word lists', async () => {
  const { rules, send, start, alerts, caughtUp, log } = await open({ data: tempFolder() });
  await start('vectorize');
  for (let n = 0; n < 6; n++)
    await send([{ id: `d${n}`, text: 'ferry' }]).then(() => caughtUp('vectorize', 'documents'));
  let reads = 0;
  const onePerRead = inPieces(log, () => ++reads && 1);
  const worker = await start('alerts', { through: onePerRead, stopWords: 'english' });
  expect([await alerts(), reads < 4]).toEqual([[], true]);

  await rules.put('broken', { match: 'the' });
  await rules.put('ferry', { match: 'ferry' });
  await send([{ id: 'next', text: 'the ferry' }]);
  expect(summary(await alerts())).toEqual(['ferry next']);
  expect(worker.report().details).toMatchObject({ brokenRules: 1, notice: expect.stringContaining('"broken"') });
});

it('a data folder never drops a rule, whatever its size limit and retention', async () => {
  const { rules, log } = await open({ data: tempFolder(), logSize: 1 });
  await rules.put('first', { match: 'ferry' });
  await rules.putAll(Array.from({ length: 3000 }, (_, n) => [`r${n}`, { match: randomBytes(500).toString('hex') }]));
  await log.limitAge(TOPICS, -1000);
  expect((await new RuleLog(log).current()).size).toBe(3001);
});
