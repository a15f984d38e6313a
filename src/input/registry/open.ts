import { StreamError } from '../../storage/errors.ts';
import { type FieldOptions, KEY_FIELD } from '../records/field.ts';
import { RegistryClient, type RegistryOptions } from './client.ts';
import { SchemaDecoder } from './schema-decoder.ts';
import { loadSchemaFile, RegistrySchemas } from './schemas.ts';

export interface SchemaOptions extends Partial<RegistryOptions> {
  /** The path of a schema for values with no header. */
  readonly schema?: string;
  readonly schemaMessage?: string;
}

/** Undefined if the settings name no schemas. Only the intake reads them, and there is one only if the log `hasInput`. */
export async function openSchemaDecoder(
  options: SchemaOptions,
  { idField, timestampField }: Pick<FieldOptions, 'idField' | 'timestampField'>,
  hasInput: boolean | undefined,
): Promise<SchemaDecoder | undefined> {
  const { schemaRegistry, schema, schemaMessage } = options;
  if (!schemaRegistry && !schema) return undefined;
  if (!hasInput) {
    const flag = schema ? '--schema' : '--schema-registry';
    throw new StreamError(
      'SETUP',
      `${flag} needs --input-topic: a Kafka topic with such records, other than NAMESPACE.documents.`,
    );
  }
  const client = schemaRegistry && new RegistryClient({ ...options, schemaRegistry });
  const file = schema ? await loadSchemaFile(schema, schemaMessage, timestampField) : undefined;
  return new SchemaDecoder(client && new RegistrySchemas(client, timestampField), file, idField === KEY_FIELD);
}
