import { setTimeout } from 'node:timers/promises';
import type { LogRecord } from '../../storage/log.ts';
import type { Rejection } from '../document.ts';
import { MAX_RECORD_BYTES, RECORD_TOO_LARGE, Refusal } from '../records/limits.ts';
import { type Framed, framedJson, hasLikelyId, mayBeBare, unframe } from './framing.ts';
import type { Schema } from './schema.ts';
import type { Lookup, RegistrySchemas } from './schemas.ts';

type Lookups = Map<number | string, Lookup>;

/** How long after a record was written a server of the registry may still lack its new schema. */
const REPLICATION_MS = 5000;
const MAX_CAUSE_LENGTH = 200;

/** Turns the records of a topic with schemas into the JSON records that all else reads. */
export class SchemaDecoder {
  /** The schemas that have been tried on a value, each with a name such as "Avro schema 7". */
  readonly used = new Map<Framed['id'] | 'file', string>();

  constructor(
    readonly registry: RegistrySchemas | undefined,
    private readonly file: Schema | undefined,
    private readonly isKeyTheId: boolean,
  ) {}

  /** One result for each record. One with no schema stays as it is. Throws a `StreamError` while the registry is away. */
  async decode(records: readonly LogRecord[], signal?: AbortSignal): Promise<(LogRecord | Rejection)[]> {
    const parts = records.map((record) => this.partsOf(record));
    // The latest record that needs each schema.
    const times = new Map<number | string, number>();
    for (const [index, { key, value }] of parts.entries()) {
      const record = records[index];
      if (key) times.set(key.id, Math.max(times.get(key.id) ?? 0, mayBeBare(record.key) ? 0 : record.time));
      if (value) times.set(value.id, Math.max(times.get(value.id) ?? 0, this.file ? 0 : record.time));
    }
    const lookups = await this.lookUp(times, signal);
    return records.map((record, index) => {
      try {
        const key = this.keyOf(record, parts[index].key, lookups);
        const value = this.valueOf(record, parts[index].value, lookups);
        return key === record.key && value === record.value ? record : { ...record, key, value };
      } catch (error) {
        if (error instanceof Refusal) return error;
        throw error;
      }
    });
  }

  private partsOf(record: LogRecord): { key?: Framed; value?: Framed } {
    const { key, value, canonical } = record;
    if (!this.registry || canonical) return {};
    return {
      key: this.needsKey(record) || !mayBeBare(key) ? unframe(key) : undefined,
      value: !this.file || hasLikelyId(value) ? unframe(value) : undefined,
    };
  }

  private async lookUp(times: ReadonlyMap<number | string, number>, signal: AbortSignal | undefined): Promise<Lookups> {
    const lookups: Lookups = new Map();
    const began = Date.now();
    for (const [id, time] of times) {
      signal?.throwIfAborted();
      let lookup = await this.registry?.get(id);
      const settled = Math.min(time, began) + REPLICATION_MS;
      while (!lookup && Date.now() < settled) {
        await setTimeout(REPLICATION_MS / 10, undefined, { signal });
        lookup = await this.registry?.get(id);
      }
      lookups.set(id, lookup);
    }
    return lookups;
  }

  private needsKey({ value }: LogRecord): boolean {
    return this.isKeyTheId || value === null;
  }

  private keyOf(record: LogRecord, framed: Framed | undefined, lookups: Lookups): LogRecord['key'] {
    const { key } = record;
    try {
      return framed ? this.readFramed('key', framed, lookups.get(framed.id)) : key;
    } catch (error) {
      if (mayBeBare(key) || framedJson(key) || !this.needsKey(record)) return key;
      throw error;
    }
  }

  private valueOf({ value, canonical }: LogRecord, framed: Framed | undefined, lookups: Lookups): Buffer | null {
    if (value === null || canonical || !(framed || this.file)) return value;
    if (value.length > MAX_RECORD_BYTES) throw RECORD_TOO_LARGE;
    const lookup = framed && lookups.get(framed.id);
    if (framed && lookup) return this.readFramed('value', framed, lookup);
    if (!this.file) return framedJson(value) ?? this.readFramed('value', framed as Framed, undefined);
    if (!this.used.has('file')) this.used.set('file', `the ${this.file.format} schema of --schema`);
    const hint =
      hasLikelyId(value) && !this.registry ? "; it starts like a registry's header, so give --schema-registry" : '';
    return readWith(this.file, value, () => 'the value does not fit --schema', hint);
  }

  private readFramed(part: 'key' | 'value', { id, payload }: Framed, lookup: Lookup): Buffer | null {
    if (!lookup) {
      throw new Refusal(
        'UNKNOWN_SCHEMA',
        `the registry has no schema ${id}, which the ${part} names; check --schema-registry`,
      );
    }
    if ('fault' in lookup) {
      throw new Refusal('UNKNOWN_SCHEMA', `the ${part}'s schema ${id} cannot be used: ${shortened(lookup.fault)}`);
    }
    if (part === 'value' && !this.used.has(id)) this.used.set(id, `${lookup.format} schema ${id}`);
    return readWith(lookup, payload, () => `the ${part} does not fit its ${lookup.format} schema ${id}`);
  }
}

/** A string is passed on as it is, so it may be plain text or hold JSON. */
function readWith(schema: Schema, payload: Buffer, misfit: () => string, hint = ''): Buffer | null {
  try {
    const value = schema.read(payload);
    if (value === null || Buffer.isBuffer(value)) return value;
    return Buffer.from(typeof value === 'string' ? value : JSON.stringify(value));
  } catch (error) {
    throw new Refusal('SCHEMA_MISMATCH', `${misfit()}: ${shortened((error as Error).message)}${hint}`);
  }
}

function shortened(cause: string): string {
  return cause.slice(0, MAX_CAUSE_LENGTH).replace(/\p{Cc}/gu, ' ');
}
