import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createMemoryStore } from '../../backends/embedded/memory-store.ts';
import { backendSettings } from '../../config/backend-settings.ts';
import { modelOptionsOf } from '../../config/model-settings.ts';
import type { Values } from '../../config/setting.ts';
import { placeOf } from '../../events/dead-letter-encoder.ts';
import type { DeadLetter, KeywordsEvent } from '../../events/index.ts';
import { openSchemaDecoder } from '../../input/registry/open.ts';
import type { SchemaDecoder } from '../../input/registry/schema-decoder.ts';
import { runInline } from '../../runtime/inline.ts';
import { checkSameCounting } from '../../stages/fingerprint.ts';
import { createStage, groupOf, STAGES, stageSettings, TOPICS } from '../../stages/registry.ts';
import { readCounts } from '../../storage/counts.ts';
import type { Diagnostic } from '../../storage/diagnostic.ts';
import { StreamError } from '../../storage/errors.ts';
import { INTAKE_GROUP, type Log, type LogRecord } from '../../storage/log.ts';
import { readRange } from '../../storage/log-range.ts';
import type { Store } from '../../storage/store.ts';
import { loadModel, type Model } from '../../weighting/model.ts';
import { DEFAULT_FOLDER, openBackend } from '../backend.ts';
import { defineCommand } from '../command.ts';

const checkSettings = { ...backendSettings, ...stageSettings };
type Settings = Values<typeof checkSettings>;

/** Enough records for rare words to stand out, of which the last few are shown. */
const SAMPLE_RECORDS = 200;
const SAMPLE_BYTES = 2 * 1024 * 1024;
const SHOWN = 3;

export const command = defineCommand({
  settings: checkSettings,
  examples: [
    'termstream check --brokers kafka:9092 --redis redis://redis:6379 --input-topic articles --text-field body',
  ],
  async run(_operands, settings, { logger }) {
    const model = await loadModel(modelOptionsOf(settings));
    let problems = 0;

    /** A part that fails is one more diagnostic, and the other parts still run. */
    async function print(diagnostics: AsyncIterable<Diagnostic> | Diagnostic[]): Promise<void> {
      try {
        for await (const { level, text, remedy } of diagnostics) {
          if (level === 'problem') problems++;
          console.log(`${level.padEnd(8)} ${text}${remedy ? `\n${remedy.replace(/^/gm, '           ')}` : ''}`);
        }
      } catch (error) {
        if (!(error instanceof StreamError)) throw error;
        await print([{ level: 'problem', text: error.message }]);
      }
    }

    async function* checkFolder(): AsyncIterable<Diagnostic> {
      const folder = resolve(settings.data ?? DEFAULT_FOLDER);
      yield checkWritable(folder);
      await openSchemaDecoder(settings, settings, false);
      if (!existsSync(resolve(folder, 'termstream.mdb'))) return;
      const backend = await openBackend(settings, logger, { topics: [], shared: true });
      try {
        yield* checkCounts(backend.store, model, settings);
        yield* preview(backend.log, model, settings);
      } finally {
        await backend.close();
      }
    }

    await print([{ level: 'ok', text: 'the settings are valid' }]);
    if (settings.brokers || settings.redis) {
      await print(checkRedis(model, settings));
      await print(checkKafka(model, settings));
    } else {
      await print(checkFolder());
    }
    if (problems > 0) throw new Error(problems === 1 ? 'there is 1 problem' : `there are ${problems} problems`);
  },
});

function checkWritable(folder: string): Diagnostic {
  let existing = folder;
  while (!existsSync(existing)) existing = dirname(existing);
  try {
    accessSync(existing, constants.W_OK);
    return { level: 'ok', text: `the embedded backend can use ${folder}` };
  } catch {
    return { level: 'problem', text: `${existing} cannot be written to`, remedy: 'Choose another folder with --data.' };
  }
}

async function* checkRedis(model: Model, settings: Settings): AsyncIterable<Diagnostic> {
  const { redis } = settings;
  if (!redis) return yield { level: 'problem', text: 'Kafka needs Redis beside it', remedy: 'Give --redis.' };
  const { openRedisStore } = await import('../../backends/redis/redis-store.ts');
  const store = await openRedisStore({ ...settings, redis });
  try {
    yield* store.diagnose();
    yield* checkCounts(store, model, settings);
  } finally {
    await store.close();
  }
}

async function* checkKafka(model: Model, settings: Settings): AsyncIterable<Diagnostic> {
  const { brokers } = settings;
  if (!brokers) return yield { level: 'problem', text: 'Redis needs Kafka beside it', remedy: 'Give --brokers.' };
  const { openKafkaLog } = await import('../../backends/kafka/kafka-log.ts');
  const { diagnoseKafka } = await import('../../backends/kafka/diagnosis.ts');
  const log = await openKafkaLog({ ...settings, brokers }, []);
  try {
    const groups = STAGES.map((stage) => groupOf(stage, settings.shard));
    const readable = yield* diagnoseKafka(log, TOPICS, log.hasInput ? [INTAKE_GROUP, ...groups] : groups);
    const schemas = await openSchemaDecoder(settings, settings, log.hasInput);
    if (readable.has(log.hasInput ? 'input' : 'documents')) yield* preview(log, model, settings, schemas);
  } finally {
    await log.close();
  }
}

async function* checkCounts(store: Store, model: Model, settings: Settings): AsyncIterable<Diagnostic> {
  await checkSameCounting(store, model, settings);
  const { corpusSize } = (await readCounts(store, [])).totals;
  if (corpusSize > 0)
    yield { level: 'ok', text: `the counts hold ${corpusSize} documents, counted with these settings` };
}

async function* describeSchemas({ registry, used }: SchemaDecoder, topic: string): AsyncIterable<Diagnostic> {
  if (registry) {
    // If no record has made it answer yet, a schema that cannot exist shows whether it does.
    if (used.size === 0) await registry.get(2 ** 31 - 1);
    yield { level: 'ok', text: `the schema registry answers at ${registry.client.address}` };
  }
  if (used.size > 0) yield { level: 'ok', text: `${topic} is read with ${[...used.values()].join(', ')}` };
}

/** Runs the topic's latest records through the stage, with counts of their own. */
async function* preview(
  log: Log,
  model: Model,
  settings: Settings,
  schemas?: SchemaDecoder,
): AsyncIterable<Diagnostic> {
  const source = log.hasInput ? 'input' : 'documents';
  const topic = log.nameOf(source);
  const sample: LogRecord[] = [];
  let bytes = 0;
  for (const { partition, start, end } of await log.bounds(source)) {
    const from = Math.max(start, end - (SAMPLE_RECORDS - sample.length));
    for await (const { records } of readRange(log, source, { partition, start: from, end })) {
      for (const record of records.filter(({ route }) => route?.kind !== 'revision')) {
        sample.push({ ...record, origin: record.origin ?? placeOf(topic, partition, record.offset) });
        bytes += record.value?.length ?? 0;
      }
      if (bytes > SAMPLE_BYTES) break;
    }
    if (bytes > SAMPLE_BYTES) break;
  }
  const read = (await schemas?.decode(sample)) ?? sample;
  if (schemas) yield* describeSchemas(schemas, topic);
  if (sample.length === 0) return yield { level: 'ok', text: `${topic} has no records to preview yet` };

  const stage = await createStage('vectorize', settings, { model, store: createMemoryStore(), ordered: false });
  const events: KeywordsEvent[] = [];
  const letters: Pick<DeadLetter, 'code' | 'reason' | 'origin'>[] = read.flatMap((each, index) =>
    'kind' in each ? { code: each.code, reason: each.reason, origin: sample[index].origin } : [],
  );
  for await (const output of runInline([stage], [read.flatMap((each) => ('kind' in each ? [] : each))])) {
    // The stage also writes to internal topics, whose records are not JSON.
    const kept = output.topic === 'keywords' ? events : output.topic === 'dead-letters' ? letters : undefined;
    for (const { value } of output.records) kept?.push(JSON.parse(String(value)));
  }
  const latest = new Map(events.map((event) => [event.id, event]));
  const shown = [...latest.values()].filter(({ change }) => change !== 'delete').slice(-SHOWN);
  const lines = shown.map(
    ({ id, keywords }) => `${JSON.stringify(id)}: ${JSON.stringify(keywords.map(({ term }) => term))}`,
  );
  if (events.length > 0)
    yield {
      level: 'ok',
      text: `${events.length} of ${sample.length} recent records are documents`,
      remedy: lines.join('\n'),
    };
  for (const code of new Set(letters.map((letter) => letter.code))) {
    const alike = letters.filter((letter) => letter.code === code);
    const text = `${alike.length} of ${sample.length} recent records would be dead letters (${code})`;
    yield { level: events.length > 0 ? 'warning' : 'problem', text, remedy: `${alike[0].origin}: ${alike[0].reason}` };
  }
}
