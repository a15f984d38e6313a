// A chunk is a format byte, the length of a JSON header, the header (every string), all signatures, and then each
// entry's numbers. Version 1 has no signatures, orders, boilerplate or analyzer, and only the first three strings of an entry.
// It also writes every df.
import { type Vocabulary, withRoom } from '../analysis/vocabulary.ts';
import { checkFormat } from './errors.ts';
import type { NewRecord } from './log.ts';
import type { OrderedChunk, OrderedEntry } from './ordered-entry.ts';
import { packCodes, unpackCodes } from './word-codes.ts';

const FORMAT = 2;
/** A record that starts with a higher byte is someone else's text, not a later format. */
const LAST_POSSIBLE_FORMAT = 31;
/** By format: an entry's id, title, group, author, excerpt and fields. */
const STRINGS = [0, 3, 6];
const HEADER_START = 5;
const OPEN_BRACKET = 0x5b;
const CHANGES = ['new', 'edit', 'delete', 'statistics'] as const;
/** Leaves room for the dictionary within Kafka's default message size. */
const CHUNK_BYTES = 384 * 1024;
const FIXED_BYTES = 1 + 6 * 8;
const MAX_VARINT_BYTES = 8;
const NO_SIGNATURE = new Int32Array(0);
const NO_ORDER = new Uint8Array(0);
const NO_INDEXES: readonly number[] = [];

type Header = [
  partition: number,
  dictionary: string[],
  strings: (string | null)[],
  entries: number,
  cells: number,
  signatures?: [words: number, distinct: number],
  analyzer?: string | null,
];
type Optional = 'author' | 'excerpt' | 'fields' | 'signature' | 'order' | 'boilerplate';

/** An entry to write. Its terms are ids in the writer's vocabulary. */
export interface NewEntry
  extends Omit<OrderedEntry, 'df' | 'others' | Optional>,
    Partial<Pick<OrderedEntry, Optional>> {
  readonly others: Int32Array;
}

export class ChunkWriter {
  private readonly vocabulary: Vocabulary;
  private readonly analyzer: string | undefined;
  private readonly chunkBytes: number;
  private readonly records: NewRecord[] = [];
  /** By term id: its index in the dictionary plus one, or 0. */
  private indexes = new Int32Array(0);
  private dictionary: number[] = [];
  /** By index in the dictionary: the df that was last written. */
  private lastDf: number[] = [];
  private strings: Header[2] = [];
  private body = new Uint8Array(1 << 16);
  private view = new DataView(this.body.buffer);
  private used = 0;
  private textLength = 0;
  private cells = 0;
  private signatures = new Int32Array(1 << 12);
  private signatureWords = 0;

  /** `analyzer` is the fingerprint of the analyzer that made the terms. A chunk ends once it passes `chunkBytes`. */
  constructor(vocabulary: Vocabulary, analyzer?: string, chunkBytes: number = CHUNK_BYTES) {
    this.chunkBytes = chunkBytes;
    this.analyzer = analyzer;
    this.vocabulary = vocabulary;
  }

  add(partition: number, entry: NewEntry, df: Float64Array): void {
    const { terms, counts, others, totals, keywords, signature = NO_SIGNATURE, boilerplate = NO_INDEXES } = entry;
    const { order = NO_ORDER } = entry;
    this.indexes = withRoom(this.indexes, this.vocabulary.size);
    const room =
      FIXED_BYTES + keywords.length + MAX_VARINT_BYTES * (8 + 3 * (terms.length + others.length) + boilerplate.length);
    this.body = withRoom(this.body, this.used + room + order.length);
    if (this.view.buffer !== this.body.buffer) this.view = new DataView(this.body.buffer);

    const { body, view } = this;
    let at = this.used;
    body[at] = CHANGES.indexOf(entry.change) * 2 + Number(entry.revisable);
    view.setFloat64(at + 1, entry.timestamp ?? Number.NaN, true);
    view.setFloat64(at + 9, entry.arrival, true);
    view.setFloat64(at + 17, entry.offset, true);
    view.setFloat64(at + 25, entry.version, true);
    view.setFloat64(at + 33, totals.corpusSize, true);
    view.setFloat64(at + 41, totals.tokenCount, true);
    at = putVarint(body, at + FIXED_BYTES, totals.dfFloor);
    at = putVarint(body, at, entry.length);
    at = putVarint(body, at, terms.length);
    for (let i = 0; i < terms.length; i++) at = putVarint(body, at, counts[i]);
    at = this.putFrequencies(at, terms, df);
    at = this.putFrequencies(putVarint(body, at, others.length), others, df);
    at = putVarint(body, at, keywords.length);
    body.set(keywords, at);
    at = putVarint(body, putVarint(body, at + keywords.length, signature.length), boilerplate.length);
    for (let i = 0; i < boilerplate.length; i++) at = putVarint(body, at, boilerplate[i]);
    at = putVarint(body, at, order.length);
    body.set(order, at);
    this.used = at + order.length;
    if (this.signatureWords + signature.length > this.signatures.length) {
      this.signatures = withRoom(this.signatures, this.signatureWords + signature.length);
    }
    this.signatures.set(signature, this.signatureWords);
    this.signatureWords += signature.length;

    this.cells += terms.length + others.length;
    const { id, title, group, author, excerpt, fields } = entry;
    this.strings.push(id, title ?? null, group ?? null, author ?? null, excerpt ?? null, fields ?? null);
    this.textLength += id.length + (title?.length ?? 0) + (group?.length ?? 0);
    this.textLength += (author?.length ?? 0) + (excerpt?.length ?? 0) + (fields?.length ?? 0);
    if (this.used + 4 * this.signatureWords + 3 * this.textLength > this.chunkBytes) this.seal(partition);
  }

  /** The chunks of all entries added since the last call. */
  take(partition: number): NewRecord[] {
    if (this.used > 0) this.seal(partition);
    return this.records.splice(0);
  }

  /** Each term is `2 * index + 1` and its df, or only `2 * index` if its df is one more than the last in the chunk. */
  private putFrequencies(from: number, terms: Int32Array, df: Float64Array): number {
    const { body, indexes, dictionary, lastDf } = this;
    let at = from;
    for (let i = 0; i < terms.length; i++) {
      const term = terms[i];
      if (indexes[term] === 0) {
        indexes[term] = dictionary.push(term);
        lastDf.push(0);
        this.textLength += this.vocabulary.terms[term].length;
      }
      const index = indexes[term] - 1;
      const own = Math.max(df[term], 0);
      const isExpected = own === lastDf[index] + 1;
      at = putVarint(body, at, 2 * index + Number(!isExpected));
      if (!isExpected) at = putVarint(body, at, own);
      lastDf[index] = own;
    }
    return at;
  }

  private seal(partition: number): void {
    const dictionary = this.dictionary.map((id) => this.vocabulary.terms[id]);
    const { strings, cells, signatureWords } = this;
    const signatures = packCodes(this.signatures, signatureWords);
    const header: Header = [
      partition,
      dictionary,
      strings,
      strings.length / STRINGS[FORMAT],
      cells,
      [signatureWords, signatures.distinct],
      this.analyzer,
    ];
    const json = Buffer.from(JSON.stringify(header));
    const value = Buffer.concat([
      Buffer.alloc(HEADER_START, FORMAT),
      json,
      ...signatures.parts,
      this.body.subarray(0, this.used),
    ]);
    value.writeUInt32LE(json.length, 1);
    this.records.push({ key: null, value });
    for (const id of this.dictionary) this.indexes[id] = 0;
    this.dictionary = [];
    this.lastDf = [];
    this.strings = [];
    this.used = this.textLength = this.cells = this.signatureWords = 0;
  }
}

function putVarint(bytes: Uint8Array, from: number, value: number): number {
  let at = from;
  let rest = value;
  for (; rest > 0x7fffffff; rest = Math.floor(rest / 128)) bytes[at++] = (rest % 128) | 0x80;
  let small = rest | 0;
  for (; small > 0x7f; small >>= 7) bytes[at++] = small | 0x80;
  bytes[at] = small;
  return at + 1;
}

class VarintReader {
  readonly bytes: Buffer;
  at: number;

  constructor(bytes: Buffer, at: number) {
    this.bytes = bytes;
    this.at = at;
  }

  /** The length of a list that follows. In a damaged chunk it could be large enough to exhaust the memory. */
  count(): number {
    const count = this.next();
    if (!(count <= this.bytes.length - this.at)) throw new Error('a list in it runs past its end');
    return count;
  }

  next(): number {
    let byte = this.bytes[this.at++];
    if (byte < 0x80) return byte;
    let value = byte & 0x7f;
    for (let scale = 128; byte >= 0x80; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 0x7f) * scale;
    }
    return value;
  }
}

const NO_TERMS = { terms: new Int32Array(0), df: new Float64Array(0) };

export function decodeChunk(value: Buffer): OrderedChunk {
  const format = value[0];
  // Every format starts in this way, so other bytes are not taken for a later release's.
  const isChunk = format > 0 && format <= LAST_POSSIBLE_FORMAT && value[HEADER_START] === OPEN_BRACKET;
  if (!isChunk) throw new Error('it is no chunk of the ordered log');
  if (format !== 1) checkFormat('The ordered log', format, FORMAT);
  const headerEnd = HEADER_START + value.readUInt32LE(1);
  const header: Header = JSON.parse(value.toString('utf8', HEADER_START, headerEnd));
  const [partition, dictionary, strings, size, cells, [signatureWords, distinctWords] = [0, 0], analyzer] = header;
  if (!(4 * distinctWords + signatureWords <= value.length)) throw new Error('its signatures run past its end');
  const signatures = new Int32Array(signatureWords);
  const bodyStart = unpackCodes(value, headerEnd, distinctWords, signatures);
  const view = new DataView(value.buffer, value.byteOffset, value.length);
  const reader = new VarintReader(value, bodyStart);
  const allTerms = new Int32Array(cells);
  const allCounts = new Int32Array(cells);
  const allDf = new Float64Array(cells);
  const lastDf = new Float64Array(dictionary.length);
  let cell = 0;
  let word = 0;

  function readFrequencies(length: number): OrderedEntry['others'] {
    if (length === 0) return NO_TERMS;
    const first = cell;
    for (; cell < first + length; cell++) {
      const code = format === 1 ? 2 * reader.next() + 1 : reader.next();
      const index = code >> 1;
      lastDf[index] = code & 1 ? reader.next() : lastDf[index] + 1;
      allTerms[cell] = index;
      allDf[cell] = lastDf[index];
    }
    return { terms: allTerms.subarray(first, cell), df: allDf.subarray(first, cell) };
  }

  const entries: OrderedEntry[] = [];
  for (let i = 0; i < size; i++) {
    const { at } = reader;
    reader.at += FIXED_BYTES;
    const timestamp = view.getFloat64(at + 1, true);
    const dfFloor = reader.next();
    const length = reader.next();
    const counts = allCounts.subarray(cell, cell + reader.count());
    for (let j = 0; j < counts.length; j++) counts[j] = reader.next();
    const { terms, df } = readFrequencies(counts.length);
    const others = readFrequencies(reader.count());
    const keywordsLength = reader.next();
    const keywords = value.subarray(reader.at, reader.at + keywordsLength);
    reader.at += keywordsLength;
    const words = format > 1 ? reader.next() : 0;
    word += words;
    const boilerplate: number[] = [];
    for (let left = format > 1 ? reader.count() : 0; left > 0; left--) boilerplate.push(reader.next());
    const orderLength = format > 1 ? reader.count() : 0;
    const order = orderLength > 0 ? new Uint8Array(value.buffer, value.byteOffset + reader.at, orderLength) : NO_ORDER;
    reader.at += orderLength;
    const first = STRINGS[format] * i;
    const stringAt = (index: number): string | undefined =>
      index < STRINGS[format] ? (strings[first + index] ?? undefined) : undefined;
    entries.push({
      change: CHANGES[value[at] >> 1],
      revisable: (value[at] & 1) === 1,
      id: strings[first] as string,
      title: stringAt(1),
      group: stringAt(2),
      author: stringAt(3),
      excerpt: stringAt(4),
      fields: stringAt(5),
      signature: words > 0 ? signatures.subarray(word - words, word) : NO_SIGNATURE,
      order,
      timestamp: Number.isNaN(timestamp) ? undefined : timestamp,
      arrival: view.getFloat64(at + 9, true),
      offset: view.getFloat64(at + 17, true),
      version: view.getFloat64(at + 25, true),
      totals: { corpusSize: view.getFloat64(at + 33, true), tokenCount: view.getFloat64(at + 41, true), dfFloor },
      terms,
      counts,
      df,
      length,
      boilerplate: boilerplate.length > 0 ? boilerplate : NO_INDEXES,
      others,
      keywords,
    });
  }
  return { partition, analyzer: analyzer ?? undefined, dictionary, entries };
}
