import { existsSync } from 'node:fs';
import type { Logger } from 'pino';
import type { BackendSettings, LogSettings } from '../config/backend-settings.ts';
import type { Log, TopicDefinition } from '../storage/log.ts';
import type { Backend, Store } from '../storage/store.ts';

export const DEFAULT_FOLDER = 'termstream-data';
const MEGABYTE = 2 ** 20;

export interface OpenOptions {
  /** The topics that the command uses. Kafka creates those that are missing. */
  readonly topics: readonly TopicDefinition[];
  /** Takes no lock on the data folder: for a thread of the process that holds it, or for a reader. */
  readonly shared?: boolean;
}

type Settings = LogSettings & Partial<BackendSettings> & { readonly retention?: number };

/** Kafka and Redis where they are given, and otherwise the data folder. Only the chosen backend's code is loaded. */
export async function openBackend(settings: Settings, logger: Logger, options: OpenOptions): Promise<Backend> {
  const { brokers, redis } = settings;
  if (!brokers && !redis) return openEmbedded(settings, options);
  if (!brokers || !redis) {
    const [given, missing] = brokers ? ['--brokers', '--redis'] : ['--redis', '--brokers'];
    throw new Error(
      `${given} needs ${missing} too. Give both for Kafka and Redis, or neither for the embedded backend.`,
    );
  }
  const store = await openStore(settings, options.shared ? undefined : logger);
  try {
    const log = await openLog(settings, options, logger);
    const close = async (): Promise<void> => {
      await Promise.all([log.close(), store.close()]);
    };
    return { kind: 'kafka', log, store, close };
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** The log alone, which needs no Redis. Closing it closes everything. */
export async function openLog(settings: Settings, options: OpenOptions, logger?: Logger): Promise<Log> {
  const { brokers } = settings;
  if (!brokers) return (await openEmbedded(settings, options)).log;
  const { openKafkaLog } = await import('../backends/kafka/kafka-log.ts');
  return openKafkaLog({ ...settings, brokers, warn: (text) => logger?.warn(text) }, options.topics);
}

/** The counts alone, which need no Kafka. A data folder is opened for reading, even beside a running `serve`. */
export async function openStore(settings: Settings, logger?: Logger): Promise<Store> {
  const { redis, data = DEFAULT_FOLDER } = settings;
  if (redis) {
    const store = await (await import('../backends/redis/redis-store.ts')).openRedisStore({ ...settings, redis });
    for await (const { level, text, remedy } of store.diagnose()) if (level !== 'ok') logger?.warn({ remedy }, text);
    return store;
  }
  if (settings.brokers) throw new Error('the counts are in Redis: give --redis');
  if (!existsSync(data)) throw new Error(`there is no data folder ${data}: name files, or give --data or --redis`);
  const { store, close } = await openEmbedded(settings, { topics: [], shared: true });
  return { ...store, close };
}

async function openEmbedded({ data, namespace, logSize }: Settings, { shared }: OpenOptions): Promise<Backend> {
  const { openEmbeddedBackend } = await import('../backends/embedded/index.ts');
  const topicBytes = logSize === undefined ? undefined : logSize * MEGABYTE;
  return openEmbeddedBackend({ folder: data ?? DEFAULT_FOLDER, namespace, topicBytes, shared });
}
