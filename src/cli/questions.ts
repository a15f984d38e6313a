// `search` and `digest` ask a gateway, or else answer in the same way from Kafka or the data folder.
import { existsSync } from 'node:fs';
import type { Logger } from 'pino';
import { backendSettings } from '../config/backend-settings.ts';
import { clientSettings } from '../config/gateway-settings.ts';
import { timeZoneSetting } from '../config/input-settings.ts';
import { analysisSettings, modelOptionsOf } from '../config/model-settings.ts';
import { integer, text, type Values } from '../config/setting.ts';
import { similarity } from '../stages/similarity/definition.ts';
import { DELETIONS, ORDERED } from '../storage/log.ts';
import { DEFAULT_FOLDER, openLog } from './backend.ts';

const { window, windowMemory } = similarity.settings;

export const selectionSettings = {
  from: {
    value: 'TIME',
    help: 'the start of the period: a day, such as 2026-05-01, or a time in ISO 8601',
    schema: text,
  },
  to: { value: 'TIME', help: 'its end; a day is included', schema: text },
  group: { value: 'NAME', help: 'only this group', schema: text },
  limit: { value: 'N', help: 'the most items of a list', schema: integer(1, 500), fallback: '10' },
} as const;

export const sourceSettings = {
  ...clientSettings,
  ...backendSettings,
  ...analysisSettings,
  ...timeZoneSetting,
  window,
  windowMemory,
} as const;

type Settings = Values<typeof sourceSettings>;

/** The JSON answer of a route. */
export async function ask<T>(
  path: string,
  parameters: Record<string, string | number | undefined>,
  settings: Settings,
  logger: Logger,
): Promise<T> {
  const given = Object.entries(parameters).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(value)]],
  );
  const { url, token, brokers, data = DEFAULT_FOLDER } = settings;
  if (url)
    return (await import('./http-client.ts')).requestJson({ url, token }, `${path}?${new URLSearchParams(given)}`);
  if (!brokers && !existsSync(data))
    throw new Error(`there is no data folder ${data}: give --url, --brokers or --data`);
  const [{ answerFromLog }, { loadModel }, { storedDecoders }] = await Promise.all([
    import('../gateway/routes/search/from-log.ts'),
    import('../weighting/model.ts'),
    import('../stages/vectorize/stored-fields.ts'),
  ]);
  const model = await loadModel(modelOptionsOf(settings));
  const log = await openLog(settings, { topics: [ORDERED, DELETIONS], shared: true });
  try {
    const reading = { log, model, fields: storedDecoders(log), settings, logger };
    return (await answerFromLog(`/${path}`, Object.fromEntries(given), reading)) as T;
  } finally {
    await log.close();
  }
}
