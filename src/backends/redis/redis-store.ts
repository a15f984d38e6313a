import { readFileSync } from 'node:fs';
import type { Cluster, Redis } from 'ioredis';
import type { Diagnostic } from '../../storage/diagnostic.ts';
import type { CountShard, ShardReading, Store } from '../../storage/store.ts';
import type { Table } from '../../storage/table.ts';
import { ACL_RULES, connectRedis, explainRedis, type RedisConnectionOptions, type RedisMode } from './connection.ts';

export interface RedisOptions extends RedisConnectionOptions {
  readonly namespace: string;
}

/** Part of the stored format. More would suit a larger Cluster, but each batch makes one call to every shard. */
const CLUSTER_SHARDS = 16;
/** A field of a shard that starts with this byte is not a term. */
const RESERVED = 0xff;

const COMMANDS = ['HGET', 'HMGET', 'HLEN', 'HSCAN', 'HRANDFIELD', 'EXISTS', 'HSET', 'HDEL', 'UNLINK'];
const DENIED_COMMANDS = `
  local denied = {}
  local rest = { HGET = { 0 }, HMGET = { 0 }, HSCAN = { 0 }, HSET = { 0, 0 }, HDEL = { 0 } }
  for _, name in ipairs(rawget(redis, 'acl_check_cmd') and ARGV or {}) do
    if not redis.acl_check_cmd(name, KEYS[1], unpack(rest[name] or {})) then denied[#denied + 1] = name end
  end
  return denied`;

type Operation = 'read' | 'add' | 'drain';
type CountsReply = [state: string, size: number, df: string, terms?: string];

interface Scripts {
  counts(
    keyCount: number,
    keys: string[],
    operation: Operation,
    argument: string,
  ): Promise<CountsReply | string | null>;
  changeTable(key: string, change: string, values: Buffer): Promise<number>;
}

class RedisStore implements Store {
  readonly mode: RedisMode;
  readonly shards: readonly CountShard[];
  connections = 0;
  private readonly client: (Redis | Cluster) & Scripts;
  private readonly namespace: string;

  constructor(client: Redis | Cluster, mode: RedisMode, namespace: string) {
    const script = (file: string): string => readFileSync(new URL(file, import.meta.url), 'utf8');
    client.defineCommand('counts', { lua: script('counts.lua') });
    client.defineCommand('changeTable', { numberOfKeys: 1, lua: script('table.lua') });
    // A Cluster client stays open through a failover. It reports only a lost node or a new map of slots.
    for (const event of ['close', '-node', 'refresh']) client.on(event, () => this.connections++);
    this.client = client as RedisStore['client'];
    this.mode = mode;
    this.namespace = namespace;
    const length = mode === 'cluster' ? CLUSTER_SHARDS : 1;
    this.shards = Array.from({ length }, (_, index) => this.shard(`${namespace}:df:{${namespace}:${index}/${length}}`));
  }

  table(name: string): Table {
    const { client } = this;
    const key = `${this.namespace}:${name}`;
    return {
      async get(fields) {
        if (fields.length === 0) return [];
        const values = await explained(client.callBuffer('hmget', [key, ...fields]) as Promise<(Buffer | null)[]>);
        return values.map((value) => value ?? undefined);
      },
      async all() {
        const flat = await explained(
          client.callBuffer('hscan', [key, 0, 'COUNT', 2 ** 31 - 1]) as Promise<[Buffer, Buffer[]]>,
        );
        return new Map(pairsOf(flat[1]).map(([field, value]) => [field.toString(), value]));
      },
      async update({ expect, clear, set = [], remove = [] }) {
        const values = set.map(([, value]) => (typeof value === 'string' ? Buffer.from(value) : value));
        const [fields, lengths] = [set.map(([field]) => field), values.map(({ length }) => length)];
        const change = wellFormedJson({ field: expect?.[0], value: expect?.[1], clear, remove, fields, lengths });
        return (await explained(client.changeTable(key, change, Buffer.concat(values)))) === 1;
      },
    };
  }

  /** Looks at the user's rights and the masters' settings, as far as it may, and changes nothing. */
  async *diagnose(): AsyncIterable<Diagnostic> {
    yield { level: 'ok', text: `Redis answers (${this.mode})` };
    const denied = (await explained(
      this.client.eval(DENIED_COMMANDS, 1, `${this.namespace}:check`, ...COMMANDS),
    )) as string[];
    if (denied.length > 0) {
      const remedy = `ACL SETUSER NAME ~${this.namespace}:* ${ACL_RULES}`;
      yield { level: 'problem', text: `this Redis user may not run ${denied.join(', ')}`, remedy };
    }
    const masters = 'nodes' in this.client ? this.client.nodes('master') : [this.client];
    const info = (await Promise.all(masters.map((master) => master.info().catch(() => '')))).join('\n');
    if (/^maxmemory_policy:allkeys/m.test(info)) {
      const text = 'Redis may evict the counts (maxmemory-policy), and each time they have to be recounted';
      yield { level: 'warning', text, remedy: 'CONFIG SET maxmemory-policy noeviction' };
    }
    if (/^aof_enabled:0/m.test(info)) {
      const text = 'Redis has no append-only file, so after a restart more has to be recounted';
      yield { level: 'warning', text, remedy: 'CONFIG SET appendonly yes' };
    }
  }

  async close(): Promise<void> {
    this.client.disconnect();
  }

  private shard(key: string): CountShard {
    const { client } = this;
    async function call(operation: Operation, argument: unknown, buckets: string[] = []): Promise<CountsReply | null> {
      const json = wellFormedJson(argument);
      const known = [key, ...buckets.map((bucket) => `${key}:${bucket}`)];
      // Only the shard knows which other buckets it has. A call that needs them returns their keys.
      for (let keys = known; ; ) {
        const reply = await explained(client.counts(keys.length, keys, operation, json));
        if (typeof reply !== 'string') return reply;
        keys = [...known, ...JSON.parse(reply)];
      }
    }
    return {
      read: async (terms) => readingOf((await call('read', terms)) as CountsReply),
      async add(update) {
        const parts = update.parts.map(({ bucket, documents, tokens, terms, deltas }) => ({
          bucket,
          documents,
          tokens,
          terms,
          deltas,
        }));
        const reply = await call('add', { ...update, parts }, parts.map(({ bucket }) => bucket).filter(Boolean));
        return reply ? readingOf(reply) : undefined;
      },
      async drain(confirmed) {
        const reply = (await call('drain', confirmed)) as CountsReply;
        return { ...readingOf(reply), terms: JSON.parse(reply[3] ?? '[]') };
      },
      async *scan() {
        let cursor = '0';
        do {
          const [next, flat] = await explained(client.hscanBuffer(key, cursor, 'COUNT', 10_000));
          const entries = pairsOf(flat).filter(([field]) => field[0] !== RESERVED);
          yield entries.map(([term, df]): [string, number] => [term.toString(), Number(df)]);
          cursor = next.toString();
        } while (cursor !== '0');
      },
    };
  }
}

export async function openRedisStore(options: RedisOptions): Promise<RedisStore> {
  const { client, mode } = await connectRedis(options);
  return new RedisStore(client, mode, options.namespace);
}

/** Redis's JSON parser refuses half of a surrogate pair. It becomes U+FFFD, as in any other text that is stored. */
function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes('\\ud')) return json;
  return JSON.stringify(value, (_, each) => (typeof each === 'string' ? each.toWellFormed() : each));
}

function readingOf([state, size, df]: CountsReply): ShardReading {
  return { state: state === '' ? undefined : JSON.parse(state), size, df: JSON.parse(`[${df}]`) };
}

function pairsOf(flat: readonly Buffer[]): [Buffer, Buffer][] {
  return Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);
}

function explained<T>(reply: Promise<T>): Promise<T> {
  return reply.catch((error) => Promise.reject(explainRedis(error)));
}
