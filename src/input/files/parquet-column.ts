// hyparquet's own readers decode a row group at once, and pandas puts a million rows in one. So this file asks its page
// decoder for one page at a time. Those functions are outside its main entry, which is why its version is pinned.

import { createContext, Script } from 'node:vm';
import type { ColumnMetaData, Compressors, DecodedArray, RowGroup, SchemaElement, SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { getSchemaPath, isFlatColumn } from 'hyparquet/src/schema.js';
import { parseJson, parseKeepingDigits } from '../records/json.ts';
import { excerpt, Refusal, sizeName } from '../records/limits.ts';
import { utf8Text } from '../records/lines.ts';
import type { Seekable } from './reading.ts';

export interface PageSource {
  readonly file: Seekable;
  readonly schema: SchemaTree;
  readonly compressors: Compressors;
  readonly maxPageBytes: number;
}

/** Stands for a string that is not UTF-8. */
const UNDECODED = '\ud800 is not UTF-8';
/** The same, in JSON. */
export const NOT_TEXT: string = JSON.stringify(UNDECODED);
/** A page's header has no stated length. It is seldom over 100 bytes, but may hold the page's least and greatest text. */
const HEADER_BYTES = [1024, 64 * 1024, 16 * 1024 * 1024];
/** Each value takes this much once it is decoded, though a run of equal ones takes no room in the file. */
const VALUE_BYTES = 16;

type Decoder = Parameters<typeof readPage>[2];

/** The values of consecutive pages, from the row `skipped` on. A flat column has no levels, and a value for each row. */
interface Pages {
  skipped: number;
  data: DecodedArray[];
  definitionLevels: Uint8Array;
  repetitionLevels: Uint8Array;
}

/** Reads one top-level column of a row group, as values that JSON can hold. */
export class ColumnReader {
  readonly name: string;
  readonly #column: SchemaTree;
  readonly #leaves: LeafReader[];
  #row = 0;

  constructor(column: SchemaTree, group: RowGroup, source: PageSource) {
    this.name = column.element.name;
    this.#column = column;
    const chunks = group.columns.flatMap(({ meta_data }) =>
      meta_data?.path_in_schema[0] === this.name ? meta_data : [],
    );
    if (chunks.length === 0) throw new Error(`the column ${excerpt(this.name)} is encrypted or missing`);
    this.#leaves = chunks.map((chunk) => new LeafReader(chunk, source));
  }

  read(count: number): unknown[] {
    const from = this.#row;
    this.#row += count;
    const [first] = this.#leaves;
    if (first.isFlat) return first.flatValues(from, this.#row);
    const leaves = new Map(this.#leaves.map((leaf) => [leaf.path, leaf.pages(from, this.#row)]));
    return assembleColumn(this.#column, leaves, DEFAULT_PARSERS, from, this.#row);
  }
}

interface Page {
  readonly data: DecodedArray;
  readonly definitionLevels?: ArrayLike<number>;
  readonly repetitionLevels?: ArrayLike<number>;
  /** The first row that starts in it, and the one after the last. */
  readonly from: number;
  readonly to: number;
}

class LeafReader {
  readonly path: string;
  readonly isFlat: boolean;
  readonly #source: PageSource;
  readonly #decoder: Decoder;
  readonly #toJson: (value: unknown) => unknown;
  readonly #end: number;
  #position: number;
  #dictionary: DecodedArray | undefined;
  #pages: Page[] = [];
  #joined: Pages | undefined;
  #rows = 0;

  constructor(chunk: ColumnMetaData, source: PageSource) {
    const { path_in_schema: pathInSchema, type, codec } = chunk;
    const flatSchema = (tree: SchemaTree): SchemaElement[] => [tree.element, ...tree.children.flatMap(flatSchema)];
    const schemaPath = getSchemaPath(flatSchema(source.schema), pathInSchema);
    const [element, toJson] = conversionOf(schemaPath[schemaPath.length - 1].element);
    this.path = pathInSchema.join('.');
    this.isFlat = isFlatColumn(schemaPath);
    this.#source = source;
    this.#decoder = {
      pathInSchema,
      type,
      codec,
      element,
      schemaPath,
      parsers: DEFAULT_PARSERS,
      compressors: source.compressors,
      utf8: false,
    };
    this.#toJson = toJson;
    this.#position = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    this.#end = this.#position + Number(chunk.total_compressed_size);
  }

  flatValues(from: number, to: number): unknown[] {
    this.#load(from, to);
    const values: unknown[] = [];
    for (const page of this.#pages) {
      for (let row = Math.max(from, page.from); row < Math.min(to, page.to); row++)
        values.push(page.data[row - page.from]);
    }
    return values;
  }

  pages(from: number, to: number): Pages {
    this.#load(from, to);
    const joined = (name: 'definitionLevels' | 'repetitionLevels'): Uint8Array =>
      Buffer.concat(this.#pages.map((page) => Uint8Array.from(page[name] ?? [])));
    this.#joined ??= {
      skipped: this.#pages[0].from,
      data: this.#pages.map(({ data }) => data),
      definitionLevels: joined('definitionLevels'),
      repetitionLevels: joined('repetitionLevels'),
    };
    return this.#joined;
  }

  /** A row of a list may go on in the next page, so that is read too, and is never the first that is kept. */
  #load(from: number, to: number): void {
    const first = this.#pages.findLastIndex((page) => page.from <= from && !page.repetitionLevels?.[0]);
    if (this.#pages.splice(0, first).length > 0) this.#joined = undefined;
    while (this.#rows < to + (this.isFlat ? 0 : 1) && this.#position < this.#end) this.#readPage();
    if (this.#rows < to) throw new Error(`the column ${excerpt(this.path)} has too few values`);
  }

  #readPage(): void {
    const { file, maxPageBytes } = this.#source;
    const header = this.#readHeader();
    const { compressed_page_size: packed, uncompressed_page_size: size } = header;
    const values =
      (header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header)?.num_values ?? 0;
    if (!(Math.max(packed, size, values * VALUE_BYTES) <= maxPageBytes && packed >= 0)) {
      const reason = `a page of the column ${excerpt(this.path)} is over the limit of ${sizeName(maxPageBytes)}; write the file with smaller pages`;
      throw new Refusal('TOO_LARGE', reason);
    }
    const bytes = new Uint8Array(file.read(this.#position, packed));
    this.#position += packed;
    const reader = { view: new DataView(bytes.buffer), offset: 0 };
    const page = inTime(size + values, () => readPage(reader, header, this.#decoder, this.#dictionary, 0));
    const converted = (data: DecodedArray): unknown[] =>
      Array.from(data as unknown[], (value) => (value === null ? null : this.#toJson(value)));
    if (header.type === 'DICTIONARY_PAGE') {
      this.#dictionary = converted(convert(page.data ?? [], this.#decoder));
      return;
    }
    const isFromDictionary = (header.data_page_header ?? header.data_page_header_v2)?.encoding.endsWith('_DICTIONARY');
    const data = isFromDictionary && this.#dictionary ? (page.data ?? []) : converted(page.data ?? []);
    const { definitionLevels, repetitionLevels = [] } = page;
    const from = this.#rows;
    if (repetitionLevels.length === 0) this.#rows += definitionLevels?.length || data.length;
    for (const level of repetitionLevels) if (level === 0) this.#rows++;
    this.#pages.push({ data, definitionLevels, repetitionLevels, from, to: this.#rows });
    this.#joined = undefined;
  }

  #readHeader(): ReturnType<typeof parquetHeader> {
    for (const length of HEADER_BYTES) {
      const reader = {
        view: new DataView(new Uint8Array(this.#source.file.read(this.#position, length)).buffer),
        offset: 0,
      };
      try {
        const header = parquetHeader(reader);
        if (reader.offset >= length) continue;
        this.#position += reader.offset;
        return header;
      } catch {
        // It may be longer.
      }
    }
    throw new Error(`a page of the column ${excerpt(this.path)} has no header`);
  }
}

const watched = { script: new Script('decode()'), context: createContext() };

/** One damaged length keeps the library in a loop for minutes, which would stop a gateway. A page takes milliseconds. */
function inTime<T>(bytes: number, decode: () => T): T {
  const timeout = 3000 + Math.ceil(Math.max(0, bytes) / 1000);
  try {
    return watched.script.runInContext(Object.assign(watched.context, { decode }), { timeout });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Refusal('INVALID_FILE', 'the Parquet file is damaged: the decoding of a page does not end');
  }
}

/** By itself, the library would round a long decimal id, mend bad UTF-8 in silence, and take a local time for UTC. */
function conversionOf(element: SchemaElement): [SchemaElement, (value: unknown) => unknown] {
  const { logical_type: logical, converted_type: converted, type } = element;
  const bare = { ...element, converted_type: undefined, logical_type: undefined };
  const buffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (converted === 'DECIMAL' || logical?.type === 'DECIMAL') {
    const scale = element.scale ?? (logical?.type === 'DECIMAL' ? logical.scale : 0);
    const whole = (value: unknown): bigint =>
      value instanceof Uint8Array
        ? BigInt.asIntN(value.length * 8, BigInt(`0x0${buffer(value).toString('hex')}`))
        : BigInt(value as number);
    return [bare, (value) => decimalText(whole(value), scale)];
  }
  if (converted === 'JSON') return [bare, (value) => jsonIn(utf8Text(buffer(value as Uint8Array)))];
  const isString = converted === 'UTF8' || logical?.type === 'STRING';
  const isLocal = logical?.type === 'TIMESTAMP' && !logical.isAdjustedToUTC;
  const isDate = converted === 'DATE' || logical?.type === 'DATE';
  function toJson(value: unknown): unknown {
    if (value instanceof Uint8Array) {
      const text = type === 'BYTE_ARRAY' ? utf8Text(buffer(value)) : undefined;
      return text ?? (isString || value.length > 64 ? UNDECODED : `0x${buffer(value).toString('hex')}`);
    }
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (!(value instanceof Date)) return value;
    if (Number.isNaN(value.getTime())) return 'a time out of range';
    return value.toISOString().replace(isDate ? /T.*/ : isLocal ? 'Z' : /$/, '');
  }
  return [isString ? bare : isDate ? { ...element, converted_type: 'DATE' } : element, toJson];
}

function jsonIn(text: string | undefined): unknown {
  if (text === undefined) return UNDECODED;
  const value = parseJson(text);
  return /\d{16}/.test(text) ? parseKeepingDigits(text) : value;
}

function decimalText(value: bigint, scale: number): string {
  if (scale <= 0) return String(value);
  const digits = String(value < 0n ? -value : value).padStart(Math.min(scale, 100) + 1, '0');
  return `${value < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`.replace(/\.?0*$/, '');
}
