// stages.mjs FILE STAGE...: some stages under default settings, from records in memory to encoded commits.
// Unless vectorize is one of them, it runs first and is not timed.
import { readFileSync } from 'node:fs';
import { createMemoryStore } from '../../../src/backends/embedded/memory-store.ts';
import { resolveSettings } from '../../../src/config/resolve.ts';
import { runInline } from '../../../src/runtime/inline.ts';
import { createStage, stageSettings } from '../../../src/stages/registry.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import { report, warmUp } from './timing.mjs';

const BATCH = 500;
const [path, ...names] = process.argv.slice(2);
const settings = resolveSettings(stageSettings, { flags: {}, env: {} });
const model = await loadModel();
const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
const batches = Array.from({ length: Math.ceil(lines.length / BATCH) }, (_, i) =>
  lines.slice(i * BATCH, (i + 1) * BATCH).map((line) => ({ key: null, value: Buffer.from(line) })),
);
const create = (name) => createStage(name, settings, { model, store: createMemoryStore() });

/** Returns the ordered log. */
async function fromText(input, stages = names) {
  const ordered = [];
  for await (const { topic, records } of runInline(await Promise.all(stages.map(create)), input)) {
    if (topic === 'ordered') ordered.push(...records);
  }
  return ordered;
}

async function fromOrderedLog(ordered) {
  const bounds = { partition: 0, start: 0, end: 0 };
  const task = await (await create(names[0])).open({ bounds, signal: new AbortController().signal });
  for (const [offset, record] of ordered.entries()) {
    const batch = { records: [{ ...record, offset, time: 0 }], next: offset + 1, end: ordered.length };
    for await (const _ of task.process(batch));
  }
}

const [input, work] = names.includes('vectorize')
  ? [batches, fromText]
  : [await fromText(batches, ['vectorize']), fromOrderedLog];
await warmUp(() => work(input.slice(0, Math.ceil(input.length / 4))));
await report(lines.length, async () => void (await work(input)));
