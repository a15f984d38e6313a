// A chunk is a format byte, the length of a JSON header, the header (every string), all signatures, and then each
// entry's numbers. Version 1 has no signatures, orders, boilerplate or analyzer, and only the first three strings of an entry.
// It also writes every df.
import { checkFormat } from './errors.ts';
import type { OrderedChunk, OrderedEntry, TermFrequencies } from './ordered-entry.ts';
import { unpackCodes } from './word-codes.ts';

export const FORMAT = 2;
/** A record that starts with a higher byte is someone else's text, not a later format. */
const LAST_POSSIBLE_FORMAT = 31;
/** By format: an entry's id, title, group, author, excerpt and fields. */
export const STRINGS = [0, 3, 6];
export const HEADER_START = 5;
const OPEN_BRACKET = 0x5b;
export const CHANGES = ['new', 'edit', 'delete', 'statistics'] as const;
export const FIXED_BYTES = 1 + 6 * 8;
export const NO_SIGNATURE = new Int32Array(0);
export const NO_ORDER = new Uint8Array(0);
export const NO_INDEXES: readonly number[] = [];

export type Header = [
  partition: number,
  dictionary: string[],
  strings: (string | null)[],
  entries: number,
  cells: number,
  signatures?: [words: number, distinct: number],
  analyzer?: string | null,
];

const NO_TERMS = { terms: new Int32Array(0), df: new Float64Array(0) };

export function decodeChunk(value: Buffer): OrderedChunk {
  const format = value[0];
  // Every format starts in this way, so other bytes are not taken for a later release's.
  const isChunk = format > 0 && format <= LAST_POSSIBLE_FORMAT && value[HEADER_START] === OPEN_BRACKET;
  if (!isChunk) throw new Error('it is no chunk of the ordered log');
  if (format !== 1) checkFormat('The ordered log', format, FORMAT);
  const headerEnd = HEADER_START + value.readUInt32LE(1);
  const header: Header = JSON.parse(value.toString('utf8', HEADER_START, headerEnd));
  const [partition, dictionary, , size, , , analyzer] = header;
  const reader = new EntryReader(value, header, headerEnd);
  const entries: OrderedEntry[] = [];
  for (let i = 0; i < size; i++) entries.push(reader.entry(i));
  return { partition, analyzer: analyzer ?? undefined, dictionary, entries };
}

/** Reads a chunk's entries in order. Their lists are views of a few arrays for the whole chunk. */
class EntryReader {
  private readonly format: number;
  private readonly view: DataView;
  private readonly strings: Header[2];
  private readonly signatures: Int32Array;
  private readonly terms: Int32Array;
  private readonly counts: Int32Array;
  private readonly df: Float64Array;
  /** By index in the dictionary. */
  private readonly lastDf: Float64Array;
  /** The next byte, the next cell of `terms` and the next word of `signatures`. */
  private at: number;
  private cell = 0;
  private word = 0;

  constructor(
    private readonly bytes: Buffer,
    [, dictionary, strings, , cells, [signatureWords, distinctWords] = [0, 0]]: Header,
    headerEnd: number,
  ) {
    if (!(4 * distinctWords + signatureWords <= bytes.length)) throw new Error('its signatures run past its end');
    this.format = bytes[0];
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.strings = strings;
    this.signatures = new Int32Array(signatureWords);
    this.at = unpackCodes(bytes, headerEnd, distinctWords, this.signatures);
    this.terms = new Int32Array(cells);
    this.counts = new Int32Array(cells);
    this.df = new Float64Array(cells);
    this.lastDf = new Float64Array(dictionary.length);
  }

  entry(index: number): OrderedEntry {
    const { bytes, view, format, at } = this;
    this.at += FIXED_BYTES;
    const timestamp = view.getFloat64(at + 1, true);
    const dfFloor = this.number();
    const length = this.number();
    const counts = this.counts.subarray(this.cell, this.cell + this.listLength());
    this.fill(counts);
    const { terms, df } = this.frequencies(counts.length);
    const others = this.frequencies(this.listLength());
    const keywordsLength = this.number();
    const keywords = bytes.subarray(this.at, this.at + keywordsLength);
    this.at += keywordsLength;
    const words = format > 1 ? this.number() : 0;
    this.word += words;
    const boilerplateLength = format > 1 ? this.listLength() : 0;
    const boilerplate = boilerplateLength > 0 ? this.fill(new Array<number>(boilerplateLength)) : NO_INDEXES;
    const orderLength = format > 1 ? this.listLength() : 0;
    const order = orderLength > 0 ? new Uint8Array(bytes.buffer, bytes.byteOffset + this.at, orderLength) : NO_ORDER;
    this.at += orderLength;
    return {
      change: CHANGES[bytes[at] >> 1],
      revisable: (bytes[at] & 1) === 1,
      id: this.string(index, 0) as string,
      title: this.string(index, 1),
      group: this.string(index, 2),
      author: this.string(index, 3),
      excerpt: this.string(index, 4),
      fields: this.string(index, 5),
      signature: words > 0 ? this.signatures.subarray(this.word - words, this.word) : NO_SIGNATURE,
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
      boilerplate,
      others,
      keywords,
    };
  }

  private string(entry: number, field: number): string | undefined {
    const fields = STRINGS[this.format];
    return field < fields ? (this.strings[fields * entry + field] ?? undefined) : undefined;
  }

  private frequencies(length: number): TermFrequencies {
    if (length === 0) return NO_TERMS;
    const { terms, df, lastDf, format, cell: first } = this;
    this.cell += length;
    for (let cell = first; cell < first + length; cell++) {
      const code = format === 1 ? 2 * this.number() + 1 : this.number();
      const index = code >> 1;
      lastDf[index] = code & 1 ? this.number() : lastDf[index] + 1;
      terms[cell] = index;
      df[cell] = lastDf[index];
    }
    return { terms: terms.subarray(first, first + length), df: df.subarray(first, first + length) };
  }

  private fill<T extends Int32Array | number[]>(list: T): T {
    for (let i = 0; i < list.length; i++) list[i] = this.number();
    return list;
  }

  /** In a damaged chunk it could be large enough to exhaust the memory. */
  private listLength(): number {
    const length = this.number();
    if (!(length <= this.bytes.length - this.at)) throw new Error('a list in it runs past its end');
    return length;
  }

  /** A varint. */
  private number(): number {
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
