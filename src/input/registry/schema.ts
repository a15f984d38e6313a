export type SchemaFormat = 'Avro' | 'Protobuf' | 'JSON Schema';

/** Reads the records that were written with one schema. */
export interface Schema {
  readonly format: SchemaFormat;
  /** Gives a value that JSON can hold, or a Buffer that is the record as it is. Throws if the bytes do not fit. */
  read(payload: Buffer): unknown;
}
