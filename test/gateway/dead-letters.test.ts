import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DeadLetterIndex } from '../../src/gateway/read-model/dead-letter-index.ts';
import { EventReader } from '../../src/runtime/event-reader.ts';
import { backends } from '../backends/pipeline.ts';
import { runCli, startHttpCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { freshNamespace, tempFolder } from '../support/scratch.ts';
import { call, startLoneGateway } from './harness.ts';

const PATIENT = { timeout: 30_000 };
const lettersAt = async (url, query = '') => (await call(url, `/api/dead-letters?${query}`)).json;

describe.each(backends())('dead letters: $name', ({ place }) => {
  it('are kept whichever way a record came, and 14 of which 3 now work leave 11', async () => {
    const settings = { ...(await place()), namespace: freshNamespace('letters') };
    const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
    const cwd = tempFolder();
    const broken = (count) => '{"text": "cut\n'.repeat(count);
    writeFileSync(join(cwd, 'direct.jsonl'), `{"text": "good"}\n${broken(3)}{"message": "okapi one"}\n`);
    writeFileSync(join(cwd, 'rows.csv'), 'id,text\nr1,fine\nr2,one,too many\n');
    expect((await runCli(['produce', 'direct.jsonl', ...flags], { cwd })).code).toBe(2);

    const first = await startHttpCli(['serve', '--analyzer', 'sklearn', ...flags]);
    expect((await runCli(['produce', 'rows.csv', '--url', first.url], { cwd })).code).toBe(2);
    const mixed = toJsonLines([
      { id: 'a', text: 'good' },
      { id: 'b', message: 'okapi two' },
      { message: 'okapi three' },
    ]);
    expect((await call(first.url, '/api/documents?partial=true', { body: mixed })).status).toBe(202);
    expect((await call(first.url, '/api/documents?partial=true&name=bad.jsonl', { body: broken(7) })).status).toBe(400);
    expect((await call(first.url, '/api/documents', { body: broken(2) })).status).toBe(400);

    const before = await lettersAt(first.url);
    expect(before.total).toBe(14);
    expect(before.causes).toMatchObject([
      { code: 'INVALID_JSON', count: 10 },
      { code: 'MISSING_TEXT', count: 3 },
      { code: 'INVALID_ROW', count: 1 },
    ]);
    expect(before.deadLetters.filter(({ replayable }) => !replayable)).toMatchObject([{ origin: 'rows.csv:3' }]);
    await expect.poll(async () => (await call(first.url, '/api/stats')).json.corpusSize, PATIENT).toBe(3);
    await first.child.stop();

    const replay = async () => expect((await runCli(['replay', ...flags])).stdout).toMatch(/^Sent 13 /);
    if (!settings.brokers) await replay();
    const { child, url } = await startHttpCli([
      'serve',
      '--analyzer',
      'sklearn',
      '--text-field',
      'text,message',
      ...flags,
    ]);
    if (settings.brokers) await replay();
    onTestFinished(() => child.stop());
    const states = { open: 11, replayed: 13, dismissed: 0 };
    await expect.poll(async () => (await lettersAt(url)).states, PATIENT).toEqual(states);
    expect((await call(url, '/api/stats')).json.deadLetters).toBe(11);
    await expect.poll(async () => (await call(url, '/api/terms/okapi')).json.df, PATIENT).toBe(3);
  });
});

it('a delete hides the earlier letters of its id from the list and from `replay`, and no later one', async () => {
  const flags = ['--data', tempFolder()];
  const { child, url } = await startHttpCli(['serve', '--analyzer', 'sklearn', ...flags]);
  const reject = (text) => call(url, '/api/documents?partial=true', { body: { id: 'a', text, timestamp: 'soon' } });
  const values = async () => (await lettersAt(url)).deadLetters.map(({ value }) => value && JSON.parse(value).text);
  await reject('secret');
  await fetch(`${url}/api/documents/a`, { method: 'DELETE' });
  await expect.poll(values, PATIENT).toEqual([null]);
  await reject('later');
  expect(await values()).toEqual(['later', null]);
  await child.stop();
  expect((await runCli(['replay', ...flags])).stdout).toMatch(/^Sent 1 .* skipped 1 /);
});

describe('the list of dead letters', () => {
  async function withLetters(count) {
    const gateway = await startLoneGateway();
    onTestFinished(gateway.close);
    const body = `{"other": 1}\n${'{"text": "cut\n'.repeat(count - 1)}`;
    await call(gateway.url, '/api/documents?partial=true&name=a.jsonl', { body });
    return gateway;
  }

  it('pages to its end', async () => {
    const { url } = await withLetters(145);
    const origins = [];
    for (let after = ''; after !== 'after=null'; ) {
      const { total, deadLetters, next } = await lettersAt(url, after);
      expect(total).toBe(145);
      origins.push(...deadLetters.map(({ origin }) => origin));
      after = `after=${next}`;
    }
    expect(origins.sort()).toEqual(Array.from({ length: 145 }, (_, i) => `a.jsonl:${i + 1}`).sort());
  });

  it('dismisses one cause, and keeps later letters of it open', async () => {
    const { url } = await withLetters(4);
    const answer = await fetch(`${url}/api/dead-letters?code=INVALID_JSON`, { method: 'DELETE' });
    expect(await answer.json()).toEqual({ dismissed: 3 });
    await call(url, '/api/documents?partial=true', { body: '{"text": "cut' });
    expect((await lettersAt(url)).states).toEqual({ open: 2, replayed: 0, dismissed: 3 });
  });

  it('says how many are too old to list', async () => {
    const { backend } = await withLetters(30);
    const { letters, older } = await new DeadLetterIndex(new EventReader(backend.log), backend.store, 10).census();
    expect([letters.length, older]).toEqual([10, 20]);
  });
});
