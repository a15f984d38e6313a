import { describe, expect, it } from 'vitest';
import { storylineEventSchema } from '../../src/events/storyline-event.ts';
import { createStorylinesStage } from '../../src/stages/storylines/stage.ts';
import { StreamError } from '../../src/storage/errors.ts';
import { readRange } from '../../src/storage/log-range.ts';
import { backends, inPieces, openPipeline, withCommitFaults } from '../backends/pipeline.ts';
import { randomFrom, textSource } from '../similarity/brute-force.ts';
import { tempFolder } from '../support/scratch.ts';

const WINDOW = 40;

/** Documents about a few events at a time, with copies, edits and deletes. Some of those reach the window's end. */
function changes(count) {
  const random = randomFrom(5);
  const filler = textSource(random, { vocabulary: 300, words: 6 });
  return Array.from({ length: count }, (_, i) => {
    const id = `d${random() < 0.2 ? Math.max(i - Math.ceil(random() * (i % 2 ? 5 : WINDOW)), 0) : i}`;
    if (id !== `d${i}` && random() < 0.4) return { id, deleted: true };
    const event = Math.floor(i / 15 + 3 * random());
    const text = `place${event} person${event} ${random() < 0.2 ? '' : `${filler()} own${i}`}`;
    return { id, text, timestamp: Date.UTC(2026, 4, 1) + (i + 20 * random()) * 3_600_000 };
  });
}

/** What one task writes for the whole ordered log. */
async function unbroken(log, window = WINDOW) {
  const [bounds] = await log.bounds('ordered');
  const task = await createStorylinesStage(window).open({ bounds, signal: new AbortController().signal });
  const events = [];
  for await (const batch of readRange(log, 'ordered', bounds)) {
    for await (const { outputs } of task.process(batch)) {
      events.push(...outputs[0].records.map(({ value }) => storylineEventSchema.strict().parse(JSON.parse(value))));
    }
  }
  return events;
}

describe.each(backends())('the storylines stage, $name', ({ place }) => {
  it('writes each event once, and as an unbroken run would, through restarts and failed commits', async () => {
    const pipeline = await openPipeline({ ...(await place()), storylineWindow: WINDOW });
    const all = changes(240);
    await pipeline.start('vectorize');
    for (let from = 0; from < all.length; from += 20) {
      await pipeline.send(all.slice(from, from + 20));
      await pipeline.events('keywords', from + 20);
    }
    const owed = (await pipeline.read('keywords')).filter(({ change }) => change === 'new' || change === 'edit');
    const expected = await unbroken(pipeline.log);
    expect(expected.map(({ id }) => id)).toEqual(owed.map(({ id }) => id));
    expect(Math.max(...expected.map(({ storyline }) => storyline.size))).toBeGreaterThan(5);
    expect(expected.some(({ copy }) => copy)).toBe(true);

    let commits = 0;
    const through = withCommitFaults(
      inPieces(pipeline.log, () => 1),
      async (commit) => {
        // Every third commit is lost, or made without the stage hearing of it.
        if (++commits % 6 !== 0) await commit();
        if (commits % 3 === 0) throw new StreamError('CONFLICT', 'injected');
      },
    );
    await pipeline.start('storylines', { through });
    expect(await pipeline.events('storylines', expected.length)).toEqual(expected);
    expect(commits).toBeGreaterThan(9);
  });

  it.each([
    ['deleted', { id: 'first', deleted: true }],
    ['edited', { id: 'first', text: 'quite another matter' }],
  ])('knows after a restart that the oldest document was %s', async (_, change) => {
    const pipeline = await openPipeline({ ...(await place()), storylineWindow: WINDOW });
    const report = (id) => ({ id, text: 'harbour crane collapses onto trucks' });
    await pipeline.start('vectorize');
    for (const [i, each] of [report('first'), report('second'), change, { id: 'other', text: 'ferry' }].entries()) {
      await pipeline.send([each]);
      await pipeline.events('keywords', i + 1);
    }
    const written = change.deleted ? 3 : 4;
    const worker = await pipeline.start('storylines');
    await pipeline.events('storylines', written);
    await worker.stop();
    await pipeline.send([report('third')]);
    await pipeline.start('storylines');
    const events = await pipeline.events('storylines', written + 1);
    expect(events.at(-1).storyline).toMatchObject({ id: events[0].storyline.id, size: 2 });
  });
});

it('does not bring back, at a restart, documents that had left the window by their age', async () => {
  const window = 50_000;
  const pipeline = await openPipeline({ data: tempFolder(), storylineWindow: window });
  const report = (id) => ({ id, text: 'harbour crane collapses onto trucks', timestamp: '2026-05-01' });
  const old = (id) => ({ id, text: 'ferry fares rise again', timestamp: '2026-01-01' });
  // The age counts only past 20,000 documents.
  const others = Array.from({ length: 20_000 }, (_, i) => ({ ...report(`d${i}`), text: `word${i}` }));
  // A new task must read from the deleted document on, and so reads the old one too.
  await pipeline.send([report('first'), old('old'), report('second'), { id: 'first', deleted: true }, ...others]);
  await pipeline.start('vectorize');
  const worker = await pipeline.start('storylines');
  await pipeline.events('storylines', others.length + 3);
  await worker.stop();
  await pipeline.send([old('late')]);
  await pipeline.start('storylines');
  const last = (await pipeline.events('storylines', others.length + 4)).at(-1);
  expect(last.storyline.size).toBe(1);
  expect(last).toEqual((await unbroken(pipeline.log, window)).at(-1));
});
