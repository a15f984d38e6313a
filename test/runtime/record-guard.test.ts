import { pino } from 'pino';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openEmbeddedBackend } from '../../src/backends/embedded/index.ts';
import { runInline } from '../../src/runtime/inline.ts';
import { StageRunner } from '../../src/runtime/runner.ts';
import { STAGES } from '../../src/stages/registry.ts';
import { backends, inPieces, openPipeline } from '../backends/pipeline.ts';
import { startHttpCli } from '../support/cli.ts';
import { tempFolder } from '../support/scratch.ts';

/** With no rules, the alerts stage does not read its input. */
const READERS = STAGES.filter(({ input, reads }) => input.name === 'ordered' && !reads);
const JUNK = [null, '', '{"id":"a"}', 'plain text', '\0\0\0\0\x07avro', '\x05 binary', '\x02\xff\0\0\0[0,'];
const recordOf = (text) => ({ key: null, value: text === null ? null : Buffer.from(text, 'latin1') });

/** Emits a running total of the numbers in each record. It fails on 13, after it has changed its state. */
const summing = {
  name: 'summing',
  group: 'summing',
  input: 'documents',
  async open({ checkpoint, guard }) {
    const committed = checkpoint?.offset ?? 0;
    let total = 0;
    function add(number) {
      total += number;
      if (number === 13) throw new TypeError('unlucky');
      return total;
    }
    return {
      start: 0,
      *process({ records, next }) {
        const events = records.flatMap((record) => {
          const numbers = guard.decode(record, (value) => JSON.parse(value)) ?? [];
          const totals = numbers.flatMap((n, index) => guard.apply({ record, index, id: `n${n}` }, () => add(n)) ?? []);
          return record.offset < committed ? [] : totals.map((each) => recordOf(String(each)));
        });
        if (records.length === 0 || next <= committed) return;
        const outputs = [{ topic: 'keywords', partition: 0, records: events }];
        yield { outputs, checkpoint: { offset: next, metadata: '' }, documents: events.length };
      },
    };
  },
};

describe.each(backends())('on $name', ({ place }) => {
  it('an entry that a stage fails on becomes one dead letter, and leaves nothing in its state', async () => {
    const { log, events, read } = await openPipeline(await place());
    async function runUntil(count, through) {
      const stop = new AbortController();
      const running = new StageRunner(summing, through, pino({ level: 'silent' })).run(stop.signal);
      await events('keywords', count).finally(() => stop.abort());
      await running;
    }
    await log.append('documents', ['[1]', '[2, 13, 4]', '[oops', '[13]', '[8]'].map(recordOf));
    await runUntil(
      4,
      inPieces(log, () => 2),
    );
    await log.append('documents', [recordOf('[16]')]);
    await runUntil(5, log);

    expect(await read('keywords')).toEqual([1, 3, 7, 15, 31]);
    const topic = log.nameOf('documents');
    const failed = {
      code: 'STAGE_FAILED',
      topic,
      id: 'n13',
      reason: 'summing failed on the document "n13" (TypeError: unlucky).',
    };
    expect(await read('dead-letters')).toMatchObject([
      { ...failed, offset: 1, value: null },
      { code: 'UNREADABLE', topic, offset: 2, value: '[oops' },
      { ...failed, offset: 3 },
    ]);
  });

  it('junk in the ordered log becomes a dead letter of each stage, and stops none', async () => {
    const { log, send, start, events } = await openPipeline(await place());
    await log.append('ordered', JUNK.map(recordOf));
    await send([{ id: 'a', text: 'harbour crane' }]);
    const [, ...readers] = await Promise.all(
      ['vectorize', ...READERS.map(({ name }) => name)].map((name) => start(name)),
    );
    expect(await events('similar', 1)).toMatchObject([{ id: 'a' }]);
    const letters = await events('dead-letters', JUNK.length * readers.length);
    for (const { report } of readers) {
      const own = letters.filter(({ reason }) => reason.startsWith(`${report().group} cannot read`));
      expect(own.map(({ offset }) => offset)).toEqual([...JUNK.keys()]);
      await expect.poll(report, { timeout: 30_000 }).toMatchObject({ state: 'running', documents: 1, restarts: 0 });
    }
  });

  it('a chunk of a later release stops a stage, and is no dead letter', async () => {
    const { log, start } = await openPipeline(await place());
    await log.append('ordered', [recordOf('\x09\x02\0\0\0[]')]);
    expect(await (await start('similarity')).failure()).toMatchObject({ code: 'INCOMPATIBLE' });
  });
});

it('the gateway skips junk in the ordered log', async () => {
  const data = tempFolder();
  const { log } = await openEmbeddedBackend({ folder: data });
  await log.append('ordered', JUNK.map(recordOf));
  await log.append('documents', [recordOf('{"id":"a","text":"harbour crane"}')]);
  await log.close();
  const { child, url } = await startHttpCli(['serve', '--data', data]);
  onTestFinished(() => child.kill());
  await child.waitFor('the document', async () => (await fetch(`${url}/api/documents/a`)).ok);
  expect((await child.stop()).code).toBe(0);
});

it('without a log, a stage goes on after an entry that it fails on', async () => {
  const topics = [];
  for await (const { topic, records } of runInline([summing], [[recordOf('[1, 13, 2]')]]))
    topics.push([topic, records.length]);
  expect(topics).toEqual([
    ['keywords', 2],
    ['dead-letters', 1],
  ]);
});
