import type { Logger } from 'pino';
import type { BackendSettings } from '../config/backend-settings.ts';
import { modelOptionsOf } from '../config/model-settings.ts';
import { StageRunner } from '../runtime/runner.ts';
import type { StageReport } from '../runtime/status.ts';
import { enforceRetention, runWorker } from '../runtime/worker.ts';
import { checkOffsetsKept } from '../stages/lost-offsets.ts';
import { createStage, type StageSettings, stageNamed, TOPICS, topicsOf } from '../stages/registry.ts';
import { DOCUMENTS, ORDERED } from '../storage/log.ts';
import { loadModel } from '../weighting/model.ts';
import { openBackend } from './backend.ts';

export interface StageRun {
  readonly name: string;
  readonly settings: StageSettings & BackendSettings;
  readonly logger: Logger;
  readonly signal: AbortSignal;
  /** Set in a thread whose process has the backend open already. */
  readonly shared?: boolean;
  /** Called once the stage is about to run. What it returns is called when the stage has stopped. */
  watch(report: () => StageReport): Promise<() => Promise<void> | void>;
}

/** Opens the backend and runs one stage on it until the signal aborts. */
export async function runStage({ name, settings, logger, signal, shared, watch }: StageRun): Promise<void> {
  const definition = stageNamed(name);
  const model = await loadModel(modelOptionsOf(settings));
  const backend = await openBackend(settings, logger, { topics: topicsOf(definition), shared });
  const parts = { model, store: backend.store, log: backend.log, logger, schemas: settings };
  const ended = new AbortController();
  try {
    // Before it joins its group, where it would take partitions from workers that can handle them.
    await definition.checkStore?.(settings, parts);
    if (backend.kind === 'kafka' && definition.input === ORDERED) await checkOffsetsKept(backend.log);
    const runner = new StageRunner(await createStage(name, settings, parts), backend.log, logger);
    const unwatch = await watch(() => runner.report());
    const { retention } = settings;
    if (retention && definition.input === DOCUMENTS) {
      void enforceRetention(runner, backend.log, { topics: TOPICS, retention }, logger, ended.signal);
    }
    await runWorker(runner, backend, signal).finally(unwatch);
  } finally {
    ended.abort();
    await backend.close();
  }
}
