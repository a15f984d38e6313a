import { type FileMetaData, parquetMetadataAsync, parquetSchema, type SchemaTree } from 'hyparquet';
import { openEnvelope } from '../records/envelope.ts';
import { fieldReader, hasDefaultText, leavesOf, textPaths } from '../records/field.ts';
import type { JsonObject } from '../records/json.ts';
import { Refusal, UNDECODABLE } from '../records/limits.ts';
import { unreadText } from '../records/unread-text.ts';
import { LABELS } from '../survey.ts';
import { NoColumn } from './header.ts';
import { loadCodecs } from './parquet-codecs.ts';
import { ColumnReader, NOT_TEXT, type PageSource } from './parquet-column.ts';
import { MAX_UNPACKED_BYTES, type Reading, type Seekable } from './reading.ts';

const SAMPLE_ROWS = 100;
const SAMPLE_COLUMNS = 200;
const BATCH_ROWS = 1000;
const PAUSE_BYTES = 256 * 1024;
/** A page is unpacked whole, and each column that is read holds one. */
const PAGE_SHARE = 1 / 4;

/** Gives each row as a JSON object with the columns that the settings need. */
export async function* readPacked(file: Seekable, reading: Reading): AsyncGenerator<void> {
  const { sink, options } = reading;
  const { maxUnpackedBytes = MAX_UNPACKED_BYTES } = options;
  let row = 0;
  try {
    const metadata = await metadataOf(file);
    const schema = parquetSchema(metadata);
    const compressors = await loadCodecs(metadata);
    const source: PageSource = { file, schema, compressors, maxPageBytes: maxUnpackedBytes * PAGE_SHARE };
    const columns = neededColumns(schema, reading);
    survey(sampleOf(metadata, source, columns), reading);
    let bytes = 0;
    for (const group of metadata.row_groups) {
      const readers = columns.map((column) => new ColumnReader(column, group, source));
      for (let left = Number(group.num_rows); left > 0; left -= BATCH_ROWS) {
        const count = Math.min(left, BATCH_ROWS);
        for (const object of objectsOf(readers, count)) {
          const json = JSON.stringify(object);
          const value = Buffer.from(json);
          if (json.includes(NOT_TEXT)) sink.reject(++row, UNDECODABLE, row);
          else sink.record(++row, value, false, row);
          bytes += value.length + 100;
          if (bytes < PAUSE_BYTES) continue;
          bytes = 0;
          yield;
        }
      }
    }
  } catch (error) {
    if (error instanceof Refusal || (error as NodeJS.ErrnoException).syscall) throw error;
    const cause = String((error as Error).message)
      .replace(/^parquet /, '')
      .slice(0, 200);
    const where = row > 0 ? ` after row ${row}` : '';
    throw new Refusal(
      'INVALID_FILE',
      `the Parquet file cannot be read${where}, as it is damaged or of a rare kind: ${cause}`,
    );
  }
}

async function metadataOf(file: Seekable): Promise<FileMetaData> {
  const signature = (start: number): string => file.read(Math.max(0, start), 4).toString('latin1');
  const refusal = (cause: string): Refusal => new Refusal('INVALID_FILE', cause);
  if (signature(0) === 'PARE') throw refusal('the Parquet file is encrypted; write it again without encryption');
  if (signature(0) !== 'PAR1') throw refusal('this is no Parquet file: it does not start with PAR1');
  if (file.size < 12 || signature(file.size - 4) !== 'PAR1')
    throw refusal('the Parquet file is cut short: the index at its end is missing');
  const slice = (start: number, end = file.size): ArrayBuffer => new Uint8Array(file.read(start, end - start)).buffer;
  const metadata = await parquetMetadataAsync({ byteLength: file.size, slice }, { geoparquet: false });
  // Some writers leave the total at 0, so only too few rows are a fault.
  const rows = metadata.row_groups.map(({ num_rows }) => Number(num_rows));
  if (rows.some((count) => !(count >= 0)) || rows.reduce((sum, count) => sum + count, 0) < metadata.num_rows)
    throw refusal('the Parquet file is damaged: its index lists too few rows');
  return metadata;
}

function neededColumns({ children }: SchemaTree, { options: { fields } }: Reading): SchemaTree[] {
  const paths = [
    ...fields.textField,
    ...LABELS.map((part) => fields[`${part}Field`] ?? part),
    ...(fields.keepFields ?? []),
  ];
  const names = children.map(({ element }) => element.name.toLowerCase());
  // These are the parts of a change event.
  if (names.includes('op') && names.includes('after')) paths.push('op', 'before', 'after');
  paths.push('deleted', '__deleted');
  return children.filter((_, index) => paths.some((path) => `${path.toLowerCase()}.`.startsWith(`${names[index]}.`)));
}

function objectsOf(readers: readonly ColumnReader[], count: number): JsonObject[] {
  const objects = Array.from({ length: count }, (): JsonObject => ({}));
  for (const reader of readers) {
    const values = reader.read(count);
    for (let index = 0; index < count; index++) objects[index][reader.name] = values[index];
  }
  return objects;
}

/** The first rows, with every column that can be read. One that cannot is a fault only if it is needed. */
function sampleOf({ row_groups }: FileMetaData, source: PageSource, needed: readonly SchemaTree[]): JsonObject[] {
  const group = row_groups.find(({ num_rows }) => num_rows > 0);
  if (!group) return [];
  const count = Math.min(Number(group.num_rows), SAMPLE_ROWS);
  const shown = source.schema.children.filter((column, index) => index < SAMPLE_COLUMNS || needed.includes(column));
  const columns = shown.map((column) => {
    try {
      return [column.element.name, new ColumnReader(column, group, source).read(count)] as const;
    } catch (error) {
      if (error instanceof Refusal && error.code === 'INVALID_FILE') throw error;
      return [column.element.name, []] as const;
    }
  });
  return Array.from({ length: count }, (_, row) =>
    Object.fromEntries(columns.map(([name, values]) => [name, values[row] ?? null])),
  );
}

/** As a table is, the file is refused whole if it has no text column. */
function survey(sample: readonly JsonObject[], { findings, options: { fields } }: Reading): void {
  const rows = sample.flatMap((object) => openEnvelope(object) ?? []);
  for (const [index, contents] of rows.entries()) findings.survey.addObject(index + 1, contents);
  if (rows.length === 0) return;
  const names = Object.keys(sample[0]).map((name) => name.toLowerCase());
  const isThere = (path: string): boolean =>
    [path, path.split('.')[0]].some((name) => names.includes(name.toLowerCase())) ||
    rows.some(({ scope }) => fieldReader(path)(scope) !== undefined);
  const missing = fields.textField.filter((path) => !isThere(path));
  if (missing.length === 0) return;
  if (!hasDefaultText(fields) || !isThere(fields.titleField)) {
    throw new NoColumn(missing, [...rows.flatMap(({ row }) => textPaths(row)), ...Object.keys(sample[0])], false);
  }
  for (const { row } of rows) {
    const unread = unreadText(leavesOf(row), fields);
    if (unread) throw unread;
  }
}
