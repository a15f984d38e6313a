import { createScratchStore } from '../../backends/embedded/scratch-store.ts';
import { fileSettings } from '../../config/input-settings.ts';
import { matchSetting } from '../../config/match-setting.ts';
import { modelOptionsOf } from '../../config/model-settings.ts';
import { choice } from '../../config/setting.ts';
import type { DeadLetter } from '../../events/index.ts';
import type { FieldOptions } from '../../input/records/record.ts';
import { RepeatedIds } from '../../input/repeated-ids.ts';
import { runInline } from '../../runtime/inline.ts';
import type { EventTopic } from '../../stages/definition.ts';
import { createStage, listed, STAGES, stageSettings, stagesFor } from '../../stages/registry.ts';
import type { NewRecord } from '../../storage/log.ts';
import { loadModel, type Model } from '../../weighting/model.ts';
import { defineCommand } from '../command.ts';
import { readRecords } from '../input/read.ts';
import { reportBadInput, reportRepeatedIds } from '../input/report.ts';
import { joinLines, Output } from '../output.ts';
import { printNotice } from '../progress.ts';

const {
  shards: _shards,
  shard: _shard,
  webhooks: _webhooks,
  webhookSecret: _secret,
  ...unshardedSettings
} = stageSettings;
const topics = STAGES.filter(({ reads }) => !reads).map(({ events }) => events);
const CHANGE = Buffer.from(',"change":"');

async function matchOf(query: string, { newAnalyzer }: Model, topic: EventTopic, fields: FieldOptions) {
  const { compileMatch, RecentInput } = await import('../match.ts');
  const input = new RecentInput(fields);
  return { input, filter: compileMatch(query, newAnalyzer, await topic.loadKind())(input) };
}

/** In a keywords event, `change` follows the id, so the rest need not be parsed. */
function isDelete({ value }: NewRecord): boolean {
  return value?.[value.indexOf(CHANGE) + CHANGE.length] === 'd'.charCodeAt(0);
}

export const command = defineCommand({
  settings: {
    emit: {
      value: 'EVENTS',
      help: `which events to print: ${listed(topics)}`,
      schema: choice(...(topics.map(({ name }) => name) as [string])),
      fallback: 'keywords',
    },
    ...matchSetting,
    ...fileSettings,
    ...unshardedSettings,
  },
  examples: [
    'termstream run news.jsonl',
    'termstream run news.jsonl --emit similar --min-score 0.5',
    `termstream run news.jsonl --match '"interest rates" NOT title:opinion'`,
    'zcat archive.jsonl.gz | termstream run - --emit trends --trend-window 1d',
  ],
  async run(paths, given) {
    const settings = { ...given, shards: 1, shard: 0, webhooks: undefined, webhookSecret: undefined };
    const { emit } = settings;
    const needed = stagesFor(emit);
    const model = await loadModel(modelOptionsOf(settings));
    const parts = { model, store: createScratchStore(), ordered: needed.length > 1 };
    const stages = await Promise.all(needed.map(({ name }) => createStage(name, settings, parts)));

    const emitted = topics.find(({ name }) => name === emit) as EventTopic;
    const match = settings.match === undefined ? undefined : await matchOf(settings.match, model, emitted, settings);

    const output = new Output();
    const ids = new RepeatedIds();
    const batches = readRecords(paths, settings, { progress: process.stdout.isTTY ? false : 'running' });
    for await (const { topic, records } of runInline(stages, match?.input.keep(batches) ?? batches)) {
      if (topic === emit) await output.write(joinLines((await match?.filter(records)) ?? records));
      if (topic === 'keywords') for (const record of records) if (!isDelete(record)) ids.add(String(record.key));
      if (topic !== 'dead-letters') continue;
      for (const { value } of records) {
        const { origin = '', reason }: DeadLetter = JSON.parse(String(value));
        reportBadInput(origin, reason);
      }
    }
    await output.flush();
    reportRepeatedIds(ids);
    const notice = stages.at(-1)?.details?.().notice;
    if (notice) printNotice(String(notice));
  },
});
