import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { openBackend } from '../../src/cli/backend.ts';
import { backendSettings } from '../../src/config/backend-settings.ts';
import { modelOptionsOf } from '../../src/config/model-settings.ts';
import { resolveSettings } from '../../src/config/resolve.ts';
import { StageRunner } from '../../src/runtime/runner.ts';
import { createStage, stageSettings, TOPICS } from '../../src/stages/registry.ts';
import { readCounts, scanCounts } from '../../src/storage/counts.ts';
import { readRange } from '../../src/storage/log-range.ts';
import { loadModel } from '../../src/weighting/model.ts';
import { freshNamespace, tempFolder } from '../support/scratch.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { waitFor } from '../support/wait.ts';

const silent = pino({ level: 'silent' });

export function backends() {
  const onServers = async () => {
    const { brokers, redis } = await sharedServers();
    return { brokers, redis };
  };
  return [
    { name: 'embedded', place: async () => ({ data: tempFolder() }) },
    ...(lacks('kafka', 'redis') ? [] : [{ name: 'Kafka and Redis', place: onServers }]),
  ];
}

export function recordOf(document) {
  return {
    key: document.id ?? null,
    value: Buffer.from(typeof document === 'string' ? document : JSON.stringify(document)),
  };
}

/** A backend in a fresh namespace, with stages that run in this process. All of it ends with the test. */
export async function openPipeline(given, names = TOPICS.map(({ name }) => name)) {
  // A data folder belongs to one namespace, which is the default one if a command has opened it.
  const namespace = given.data ? 'termstream' : freshNamespace();
  const flags = { namespace, partitions: 1, analyzer: 'sklearn', ...given };
  const settings = resolveSettings({ ...backendSettings, ...stageSettings }, { flags });
  const backend = await openBackend(settings, silent, { topics: TOPICS.filter(({ name }) => names.includes(name)) });
  const { log, store } = backend;
  const running = [];
  let failure;
  let closed;
  const close = () => (closed ??= Promise.allSettled(running.map(({ stop }) => stop())).then(() => backend.close()));
  onTestFinished(close);

  async function read(topic) {
    const events = [];
    for (const bounds of await log.bounds(topic)) {
      for await (const { records } of readRange(log, topic, bounds)) {
        for (const { value } of records) events.push(JSON.parse(String(value)));
      }
    }
    return events;
  }

  async function until(what, probe) {
    const found = await waitFor(what, async () => failure ?? (await probe()));
    if (failure) throw failure;
    return found;
  }

  return {
    log,
    store,
    settings,
    close,
    /** As the command takes them. */
    args: Object.entries(flags).flatMap(([name, value]) => [
      `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
      String(value),
    ]),
    read,
    until,
    send: (documents) => log.append('documents', documents.map(recordOf)),
    events: (topic, count) =>
      until(`${count} ${topic} events`, async () => read(topic).then((all) => all.length >= count && all)),
    df: () => scanCounts(store),
    counts: () => readCounts(store, []),
    /** `through` may stand between the stage and the log, to cut batches or to crash. */
    async start(name, { through = log, store = backend.store, changeModel = (model) => model, ...changes } = {}) {
      const own = resolveSettings(stageSettings, { flags: { ...flags, ...changes } });
      const model = changeModel(await loadModel(modelOptionsOf(own)));
      const runner = new StageRunner(
        await createStage(name, own, { model, store, log, schemas: settings }),
        through,
        silent,
      );
      const controller = new AbortController();
      const ended = runner.run(controller.signal).catch((error) => {
        failure = error;
        return error;
      });
      const worker = {
        report: () => runner.report(),
        /** The error that it stops with. */
        failure: () => ended.finally(() => (failure = undefined)),
        stop() {
          controller.abort();
          return ended;
        },
      };
      running.push(worker);
      return worker;
    },
  };
}

/** The same log, with some of its methods wrapped. */
export function wrapLog(log, wrappers) {
  return new Proxy(log, { get: (_, name) => wrappers[name] ?? log[name]?.bind?.(log) ?? log[name] });
}

/** Cuts each batch to a size that `sizeOf` picks. */
export function inPieces(log, sizeOf) {
  return wrapLog(log, {
    reader(topic, partition) {
      const reader = log.reader(topic, partition);
      return {
        close: () => reader.close(),
        async read(from, options) {
          const batch = await reader.read(from, options);
          const size = sizeOf();
          return size < batch.records.length
            ? { ...batch, records: batch.records.slice(0, size), next: batch.records[size].offset }
            : batch;
        },
      };
    },
  });
}

/** Lets `fault(commit, outputs)` decide whether each commit happens, and whether the stage hears of it. */
export function withCommitFaults(log, fault) {
  return wrapLog(log, {
    async claim(...target) {
      const claim = await log.claim(...target);
      return {
        checkpoint: claim.checkpoint,
        commit: (outputs, checkpoint) => fault(() => claim.commit(outputs, checkpoint), outputs),
      };
    },
  });
}
