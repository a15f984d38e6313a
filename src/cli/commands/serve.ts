import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Logger } from 'pino';
import { backendSettings } from '../../config/backend-settings.ts';
import { gatewaySettings } from '../../config/gateway-settings.ts';
import { modelOptionsOf } from '../../config/model-settings.ts';
import { type SettingGroup, toggle, type Values } from '../../config/setting.ts';
import { type StageReport, startingReport } from '../../runtime/status.ts';
import { runTogether } from '../../runtime/together.ts';
import { STAGES, stageSettings, TOPICS } from '../../stages/registry.ts';
import { loadModel } from '../../weighting/model.ts';
import { openBackend } from '../backend.ts';
import { defineCommand } from '../command.ts';
import type { StageThreadData } from '../stage-thread.ts';

const serveSettings = {
  demo: { help: 'stream a sample of Korean and English news through a throwaway store', schema: toggle },
  ...gatewaySettings,
  ...backendSettings,
  ...stageSettings,
} as const satisfies SettingGroup;

type Settings = Values<typeof serveSettings>;

export const command = defineCommand({
  settings: serveSettings,
  graceful: true,
  examples: [
    'termstream serve --demo',
    'termstream serve --data ./termstream-data',
    'termstream serve --brokers 127.0.0.1:9092 --redis redis://127.0.0.1:6379',
  ],
  async run(_operands, settings, { logger, signal }) {
    if (settings.shards > 1)
      throw new Error('serve runs one similarity shard. For more, run "termstream worker similarity".');
    if (!settings.demo) return serve(settings, logger, signal);
    // The sample must never reach counts that someone means to keep.
    const data = mkdtempSync(join(tmpdir(), 'termstream-demo-'));
    if (settings.brokers || settings.data) logger.warn('--demo uses a throwaway store, and leaves yours alone.');
    if (logger.level === 'info') logger.level = 'warn';
    try {
      await serve(
        { ...settings, data, brokers: undefined, redis: undefined, schemaRegistry: undefined, schema: undefined },
        logger,
        signal,
      );
    } finally {
      rmSync(data, { recursive: true, force: true });
    }
  },
});

async function serve(settings: Settings, logger: Logger, signal: AbortSignal): Promise<void> {
  const backend = await openBackend(settings, logger, { topics: TOPICS });
  const reports = new Map<string, StageReport>();

  async function runThread(name: string, stopped: AbortSignal): Promise<void> {
    reports.set(name, startingReport(name));
    const workerData: StageThreadData = { name, settings, logLevel: logger.level };
    const thread = new Worker(new URL('stage-thread.js', import.meta.url), { workerData });
    thread.on('message', (report: StageReport) => reports.set(name, report));
    stopped.addEventListener('abort', () => thread.postMessage('stop'));
    await once(thread, 'exit');
  }

  async function runGateway(stopped: AbortSignal): Promise<void> {
    const { startGateway } = await import('../../gateway/server.ts');
    const model = await loadModel(modelOptionsOf(settings));
    const gateway = await startGateway({ backend, model, settings, logger, reports: () => [...reports.values()] });
    try {
      logger.info({ url: gateway.url }, `Listening on ${gateway.url}`);
      const address = {
        url: gateway.url,
        needsToken: settings.writeToken !== undefined,
        readToken: settings.readToken,
      };
      if (settings.demo) await (await import('../demo/demo.ts')).runDemo(backend, address, stopped);
      if (!stopped.aborted) await once(stopped, 'abort');
    } finally {
      await gateway.close();
    }
  }

  const threads = STAGES.map(
    ({ name }) =>
      (stopped: AbortSignal) =>
        runThread(name, stopped),
  );
  try {
    if (!signal.aborted) await runTogether(signal, [...threads, runGateway]);
  } finally {
    await backend.close();
  }
}
