import { backendSettings } from '../../config/backend-settings.ts';
import { modelOptionsOf } from '../../config/model-settings.ts';
import { StageRunner } from '../../runtime/runner.ts';
import { runTogether } from '../../runtime/together.ts';
import { storedAnalyzer } from '../../stages/fingerprint.ts';
import { beginRebuild, followRebuild } from '../../stages/rebuild.ts';
import { createStage, stageNamed, stageSettings, topicsOf } from '../../stages/registry.ts';
import { readCounts } from '../../storage/counts.ts';
import { loadModel } from '../../weighting/model.ts';
import { openBackend } from '../backend.ts';
import { defineCommand } from '../command.ts';
import { Progress, printNotice } from '../progress.ts';

export const command = defineCommand({
  settings: { ...backendSettings, ...stageSettings },
  graceful: true,
  examples: [
    'termstream rebuild --config termstream.json',
    'termstream rebuild --data ./termstream-data --dictionary names.txt',
  ],
  async run(_operands, settings, { logger, signal }) {
    const model = await loadModel(modelOptionsOf(settings));
    const backend = await openBackend(settings, logger, { topics: topicsOf(stageNamed('vectorize')) });
    const { log, store } = backend;
    try {
      const inUse = await storedAnalyzer(store);
      const generation = await beginRebuild(log, store, model, settings);
      if (generation === undefined) return console.log('Nothing has been counted, so there is nothing to rebuild.');

      if (inUse && inUse !== model.newAnalyzer().fingerprint) {
        printNotice(
          'The workers last started with other word lists or another release. Give them the same as this command.',
        );
      }

      // It joins the vectorizers as one more, so it works with or without them.
      const stage = await createStage('vectorize', settings, { model, store, log, logger, recountOnly: true });
      const quiet = logger.child({}, { level: logger.level === 'info' ? 'warn' : logger.level });
      const recount = (ended: AbortSignal): Promise<void> => new StageRunner(stage, log, quiet).run(ended);
      const showProgress = async (ended: AbortSignal): Promise<void> => {
        let bar: Progress | undefined;
        try {
          for await (const { done, total } of followRebuild(log, store, generation, ended)) {
            bar ??= new Progress('Recounting', total);
            bar.update(done, `${done} of ${total} records`);
          }
        } finally {
          bar?.stop();
        }
      };
      await runTogether(signal, [recount, showProgress]).catch((error) => {
        if (!signal.aborted) throw error;
      });
      if (signal.aborted) throw new Error('stopped early. The vectorize workers finish the recount when they run.');
      const { totals, vocabularySize } = await readCounts(store, []);
      console.log(`Rebuilt the counts: ${totals.corpusSize} documents and ${vocabularySize} terms.`);
    } finally {
      await backend.close();
    }
  },
});
