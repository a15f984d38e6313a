// trends.mjs FILE WINDOW|default vectorize|trends: one of the two stages, from records in memory to encoded commits.
import { readFileSync } from 'node:fs';
import { createMemoryStore } from '../../../src/backends/embedded/memory-store.ts';
import { resolveSettings } from '../../../src/config/resolve.ts';
import { runInline } from '../../../src/runtime/inline.ts';
import { createStage, stageSettings } from '../../../src/stages/registry.ts';
import { createTrendsStage } from '../../../src/stages/trends/stage.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import { report, warmUp } from './timing.mjs';

const BATCH = 500;
const [path, trendWindow, which] = process.argv.slice(2);
const settings = resolveSettings(stageSettings, { flags: trendWindow === 'default' ? {} : { trendWindow }, env: {} });
const model = await loadModel();
const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
const batches = Array.from({ length: Math.ceil(lines.length / BATCH) }, (_, i) =>
  lines.slice(i * BATCH, (i + 1) * BATCH).map((line) => ({ key: null, value: Buffer.from(line) })),
);

/** Returns the ordered log. */
async function vectorize(input) {
  const stage = await createStage('vectorize', settings, { model, store: createMemoryStore() });
  const ordered = [];
  for await (const { topic, records } of runInline([stage], input)) if (topic === 'ordered') ordered.push(...records);
  return ordered;
}

/** With a store, so that the archive and the snapshots are paid for. */
async function trends(ordered) {
  const stage = createTrendsStage(model, createMemoryStore(), settings);
  const bounds = { partition: 0, start: 0, end: 0 };
  const task = await stage.open({ bounds, checkpoint: undefined, signal: new AbortController().signal });
  let documents = 0;
  for (const [offset, record] of ordered.entries()) {
    const batch = { records: [{ ...record, offset, time: 0 }], next: offset + 1, end: ordered.length };
    for await (const commit of task.process(batch)) documents += commit.documents;
  }
  return documents;
}

const [input, work] = which === 'trends' ? [await vectorize(batches), trends] : [batches, vectorize];
await warmUp(() => work(input.slice(0, Math.ceil(input.length / 4))));
await report(lines.length, async () => void (await work(input)));
