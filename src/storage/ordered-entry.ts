import type { CorpusTotals } from '../weighting/weighting.ts';

/** Terms, as indexes into the chunk's dictionary, and the df of each after the entry's change. */
export interface TermFrequencies {
  readonly terms: Int32Array;
  readonly df: Float64Array;
}

/** One change of the corpus. A `statistics` entry, as from expiry, has no document and only changes df and the totals. */
export interface OrderedEntry extends TermFrequencies {
  readonly change: 'new' | 'edit' | 'delete' | 'statistics';
  readonly id: string;
  /** False if the id only says where the document came from. Such a document cannot be edited or deleted. */
  readonly revisable: boolean;
  readonly title: string | undefined;
  readonly group: string | undefined;
  readonly author: string | undefined;
  /** The start of the text, for a document with no title. */
  readonly excerpt: string | undefined;
  /** The fields that are passed on, as JSON. */
  readonly fields: string | undefined;
  /** The words as written: see `src/copies`. It is empty in a chunk of version 1. */
  readonly signature: Int32Array;
  /** Its tokens in order (see `analysis/auto/positions/word-order.ts`), or empty if that is not known. A view of the chunk. */
  readonly order: Uint8Array;
  /** The time that the document states, if any, and the time its record was written. Epoch milliseconds. */
  readonly timestamp: number | undefined;
  readonly arrival: number;
  /** The record's offset in the chunk's partition of the documents topic. */
  readonly offset: number;
  /** The count of each of `terms`. These are all of the document's terms, even those that the weighting leaves out. */
  readonly counts: Int32Array;
  readonly length: number;
  /** Indexes into `terms`: those that stand only in the document's boilerplate. */
  readonly boilerplate: readonly number[];
  /** Terms that the document does not hold and whose df moved, such as those of the version it replaces. */
  readonly others: TermFrequencies;
  readonly totals: CorpusTotals;
  /** Entries of different partitions can arrive out of order. A reader keeps the df and totals of the highest version. */
  readonly version: number;
  /** The keywords event's `keywords`, as JSON. It is a view of the chunk: copy it to keep it. */
  readonly keywords: Buffer;
}

/** One record of the ordered log: consecutive changes from one partition of the documents topic. */
export interface OrderedChunk {
  readonly partition: number;
  /** The fingerprint of the analyzer that made the terms. A chunk of version 1 has none. */
  readonly analyzer: string | undefined;
  readonly dictionary: readonly string[];
  readonly entries: readonly OrderedEntry[];
}
