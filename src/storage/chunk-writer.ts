// Writes the chunks of the ordered log. ordered-log.ts has their format.
import { type Vocabulary, withRoom } from '../analysis/vocabulary.ts';
import type { NewRecord } from './log.ts';
import type { OrderedEntry } from './ordered-entry.ts';
import {
  CHANGES,
  FIXED_BYTES,
  FORMAT,
  HEADER_START,
  type Header,
  NO_INDEXES,
  NO_ORDER,
  NO_SIGNATURE,
  STRINGS,
} from './ordered-log.ts';
import { packCodes } from './word-codes.ts';

/** Within Kafka's default message size. The larger a chunk is, the less of it is the dictionary, which every reader looks up. */
const CHUNK_BYTES = 768 * 1024;
const MAX_VARINT_BYTES = 8;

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
