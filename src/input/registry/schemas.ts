import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { StreamError } from '../../storage/errors.ts';
import { excerpt } from '../records/limits.ts';
import type { RegisteredSchema, RegistryClient } from './client.ts';
import type { Schema } from './schema.ts';

/** A schema that the registry has, and that cannot be used. */
export interface BrokenSchema {
  readonly fault: string;
}

/** Undefined if the registry has no such schema. */
export type Lookup = Schema | BrokenSchema | undefined;

export const JSON_SCHEMA: Schema = { format: 'JSON Schema', read: (payload) => payload };

const MAX_KEPT = 1000;
const MAX_REFERENCES = 1000;

/** A registry's schemas, each fetched once: what an id names never changes. A format's library loads with its first schema. */
export class RegistrySchemas {
  private readonly kept = new Map<number | string, Promise<Lookup>>();

  constructor(
    readonly client: RegistryClient,
    private readonly timeField: string,
  ) {}

  get(id: number | string): Promise<Lookup> {
    const known = this.kept.get(id);
    if (known) return known;
    const lookup = this.fetch(id);
    this.kept.set(id, lookup);
    if (this.kept.size > MAX_KEPT) this.kept.delete(this.kept.keys().next().value as number);
    // A schema that is missing now may be registered later.
    const forget = (): boolean => this.kept.delete(id);
    lookup.then((found) => (found && 'read' in found) || forget(), forget);
    return lookup;
  }

  private async fetch(id: number | string): Promise<Lookup> {
    const registered = await this.client.byId(id);
    if (!registered) return undefined;
    const { schemaType = 'AVRO' } = registered;
    if (schemaType === 'JSON') return JSON_SCHEMA;
    if (schemaType !== 'AVRO' && schemaType !== 'PROTOBUF')
      return { fault: `its type is ${excerpt(String(schemaType))}` };
    const proto = schemaType === 'PROTOBUF' ? await import('./protobuf.ts') : undefined;
    const compile = proto?.protobufSchema ?? (await import('./avro.ts')).avroSchema;
    try {
      return compile(await this.sourcesOf(registered, proto?.BUILT_IN_FILE), this.timeField);
    } catch (error) {
      if (error instanceof StreamError) throw error;
      return { fault: (error as Error).message };
    }
  }

  /** The schema's text, after the texts of all that it refers to. */
  private async sourcesOf(registered: RegisteredSchema, builtIn: RegExp | undefined): Promise<string[]> {
    const sources: string[] = [];
    const seen = new Set<string>();
    const add = async ({ schema, references }: RegisteredSchema): Promise<void> => {
      for (const reference of references ?? []) {
        const version = `version ${reference.version} of ${excerpt(reference.subject)}`;
        if (seen.has(reference.name) || seen.has(version) || builtIn?.test(reference.name)) continue;
        if (seen.add(reference.name).add(version).size > 2 * MAX_REFERENCES)
          throw new Error(`it has more than ${MAX_REFERENCES} references`);
        const found = await this.client.byReference(reference);
        if (!found) throw new Error(`it refers to ${version}, which the registry lacks`);
        await add(found);
      }
      sources.push(schema);
    };
    await add(registered);
    return sources;
  }
}

/** The schema of `--schema`. */
export async function loadSchemaFile(path: string, message: string | undefined, timeField: string): Promise<Schema> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    if (extname(path).toLowerCase() !== '.proto') return (await import('./avro.ts')).avroSchema([text]);
    return (await import('./protobuf.ts')).protobufFileSchema(path, text, message, timeField);
  } catch (error) {
    throw new StreamError('SETUP', `The --schema ${path} cannot be used: ${(error as Error).message}.`);
  }
}
