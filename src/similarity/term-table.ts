import { Vocabulary, withRoom } from '../analysis/vocabulary.ts';

/** A list of terms. It may grow, but the term at an index never changes. */
export type Dictionary = readonly string[];

/** A term's record, in four-byte words. */
export const ROW = 16;

/**
 * The terms that an index knows. A search mostly waits for memory, so each term's record is one cache line, and the
 * arrays below are views of these records. A term's row is its index in them: `uses[row]`, but `df[row >> 1]` for
 * the eight-byte fields. Row 0 stands for every unknown term.
 */
export class TermTable {
  df!: Float64Array;
  versions!: Float64Array;
  /** How many vectors have the term. */
  uses!: Int32Array;
  /** Its index in the current query, or 0. */
  queryIndexes!: Int32Array;
  /** Its list of postings: where it starts and ends, and how far it may grow. */
  starts!: Int32Array;
  ends!: Int32Array;
  limits!: Int32Array;
  /** `column << 8 | tier`. The column is 0 unless it is a head term. See `Postings`. */
  tiers!: Int32Array;
  /** See `FrozenWeights`. */
  frozenIdfs!: Float32Array;
  lowerBounds!: Float32Array;
  anchors!: Float32Array;
  /** Where `TemplateIndex` keeps the templates that have the term, or 0. */
  templateTerms!: Int32Array;
  /** How many terms some vector has. */
  used = 0;
  private records = new Int32Array(0);
  private vocabulary = new Vocabulary();
  /** The size after the last `forgetUnused`, and the highest version before it. */
  private survivors = 0;
  private settledVersion = 0;
  private dictionary: Dictionary | undefined;
  /** By index in `dictionary`: the term's row, or 0 until it is needed. */
  private translations = new Int32Array(256);
  private rows = new Int32Array(256);

  constructor() {
    this.setViews(new Int32Array(64 * ROW));
  }

  get size(): number {
    return this.vocabulary.size;
  }

  /** The row after the last. */
  get end(): number {
    return rowOf(this.size);
  }

  /** How many terms have come since unused ones were last forgotten. */
  get newcomers(): number {
    return this.size - this.survivors;
  }

  nameOf(row: number): string {
    return this.vocabulary.terms[(row >> 4) - 1];
  }

  find(term: string): number {
    return rowOf(this.vocabulary.find(term));
  }

  /** The row of each term. With `learn`, an unknown term gets a new one. The next call overwrites the result. */
  rowsOf(dictionary: Dictionary, terms: Int32Array, learn: boolean): Int32Array {
    if (dictionary !== this.dictionary) this.translations.fill(0, 0, this.dictionary?.length);
    this.dictionary = dictionary;
    if (dictionary.length > this.translations.length)
      this.translations = withRoom(this.translations, dictionary.length);
    if (terms.length > this.rows.length) this.rows = withRoom(this.rows, terms.length);
    const { translations, rows, vocabulary } = this;
    for (let i = 0; i < terms.length; i++) rows[i] = translations[terms[i]];
    for (let i = 0; i < terms.length; i++) {
      if (rows[i] !== 0) continue;
      const term = dictionary[terms[i]];
      rows[i] = translations[terms[i]] = rowOf(learn ? vocabulary.intern(term) : vocabulary.find(term));
    }
    if (this.end > this.records.length) this.setViews(withRoom(this.records, this.end));
    return rows;
  }

  /**
   * Removes unused terms. Returns the new row of each term, at index old row / `ROW`. An unused term stays until the
   * next call if its df changed recently, because a document with an older df for it may still arrive.
   */
  forgetUnused(): Int32Array {
    const { vocabulary: old, records, versions, uses, settledVersion } = this;
    const moved = new Int32Array(old.size + 1);
    this.vocabulary = new Vocabulary();
    for (let id = 0; id < old.size; id++) {
      const row = rowOf(id);
      this.settledVersion = Math.max(this.settledVersion, versions[row >> 1]);
      if (uses[row] === 0 && versions[row >> 1] <= settledVersion) continue;
      moved[id + 1] = rowOf(this.vocabulary.intern(old.terms[id]));
      records.copyWithin(moved[id + 1], row, row + ROW);
    }
    this.survivors = this.size;
    this.setViews(records.slice(0, this.end));
    this.translations.fill(0);
    return moved;
  }

  private setViews(records: Int32Array<ArrayBuffer>): void {
    const { buffer } = records;
    this.records = records;
    this.df = new Float64Array(buffer, 0);
    this.versions = new Float64Array(buffer, 8);
    this.uses = new Int32Array(buffer, 16);
    this.queryIndexes = new Int32Array(buffer, 20);
    this.starts = new Int32Array(buffer, 24);
    this.ends = new Int32Array(buffer, 28);
    this.tiers = new Int32Array(buffer, 32);
    this.frozenIdfs = new Float32Array(buffer, 36);
    this.anchors = new Float32Array(buffer, 40);
    this.lowerBounds = new Float32Array(buffer, 44);
    this.limits = new Int32Array(buffer, 48);
    this.templateTerms = new Int32Array(buffer, 52);
  }
}

function rowOf(id: number): number {
  return (id + 1) << 4;
}
