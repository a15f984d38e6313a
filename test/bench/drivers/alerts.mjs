// One stage through its runner on a data folder that holds the documents already. The alerts stage has COUNT rules of
// mixed kinds. It is timed from its first commit, so reading and compiling the rules is a column of its own.
import { mkdtempSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { openEmbeddedBackend } from '../../../src/backends/embedded/index.ts';
import { resolveSettings } from '../../../src/config/resolve.ts';
import { StageRunner } from '../../../src/runtime/runner.ts';
import { RuleLog } from '../../../src/stages/alerts/rule-log.ts';
import { createStage, stageSettings } from '../../../src/stages/registry.ts';
import { loadModel } from '../../../src/weighting/model.ts';

/** So many of the documents come first and are not timed, for the compiler's sake. */
const WARM_UP = 0.2;
const [documentsPath, rulesPath] = process.argv.slice(2);
const settings = resolveSettings(stageSettings, { flags: {}, env: {} });
const model = await loadModel();
const { log, store, close } = await openEmbeddedBackend({ folder: mkdtempSync('data-') });
const lines = readFileSync(documentsPath, 'utf8').trimEnd().split('\n');
const records = lines.map((line) => ({ key: null, value: Buffer.from(line) }));
const rules = rulesPath && JSON.parse(readFileSync(rulesPath, 'utf8'));
const endOf = async (topic) => (await log.bounds(topic))[0].end;

/** The stage gets no input beyond what `catchUp` has let through. */
async function start(name) {
  const runner = new StageRunner(
    await createStage(name, settings, { model, store, log }),
    log,
    pino({ level: 'silent' }),
  );
  const stop = new AbortController();
  const running = runner.run(stop.signal);
  while (runner.report().state !== 'running') await sleep(2);
  const { group, input } = runner.stage;
  runner.heldBack = 'Waiting for the benchmark.';
  return {
    async catchUp() {
      const end = await endOf(input);
      const [began, cpu] = [performance.now(), process.cpuUsage()];
      runner.heldBack = undefined;
      while (((await log.checkpoints(group, input)).get(0)?.offset ?? 0) < end) await sleep(20);
      const { user, system } = process.cpuUsage(cpu);
      runner.heldBack = 'Waiting for the benchmark.';
      return { seconds: (performance.now() - began) / 1000, cpuSeconds: (user + system) / 1e6 };
    },
    stop() {
      stop.abort();
      return running;
    },
  };
}

if (rules) await new RuleLog(log).putAll(rules);
const names = [
  'vectorize',
  ...(rules?.some(([, { once }]) => once) ? ['storylines'] : []),
  ...(rules ? ['alerts'] : []),
];
const stages = [];
let began;
for (const name of names) {
  began = performance.now();
  stages.push(await start(name));
}
const startSeconds = (performance.now() - began) / 1000;
const first = Math.ceil(records.length * WARM_UP);
let usage;
let alerts;
for (const part of [records.slice(0, first), records.slice(first)]) {
  alerts = await endOf('alerts');
  await log.append('documents', part);
  for (const stage of stages) usage = await stage.catchUp();
}
const items = records.length - first;
const extra = { 'alerts a document': ((await endOf('alerts')) - alerts) / items, 'start (s)': startSeconds };
for (const stage of stages) await stage.stop();
await close();
console.log(JSON.stringify({ items, ...usage, extra }));
