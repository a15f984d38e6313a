import type { TermCounts } from './analyzer.ts';
import { withRoom } from './vocabulary.ts';

const SLAB_LENGTH = 1 << 13;
const MAX_OFFSET = 1 << 29;
/** A slab with less room than this is given up. */
const LEAST_ROOM = 64;

/** Collects one document's term ids into counts. */
export class TermCounter {
  /** The number of distinct terms so far. */
  size = 0;
  private length = 0;
  /**
   * By term id plus one: its index in this document plus `offset`. The offset rises with each document, so nothing needs
   * clearing.
   */
  private indexes = new Int32Array(1 << 10);
  private offset = 1;
  /** Results are cut from shared slabs, since a buffer of their own costs more than analysing a headline. */
  private terms = new Int32Array(SLAB_LENGTH);
  private counts = new Int32Array(SLAB_LENGTH);
  /** A view that is made from its buffer costs half of what `subarray` does. */
  private termsBuffer = this.terms.buffer;
  private countsBuffer = this.counts.buffer;
  private first = 0;

  /**
   * Counts each `step`th item of `ids` from `from` up to `to`, and replaces it with its index in the result. An item is a
   * term id below `vocabularySize`, or else -1, which stays as it is.
   */
  count(ids: Int32Array, from: number, to: number, step: number, vocabularySize: number): void {
    if (vocabularySize >= this.indexes.length) this.indexes = withRoom(this.indexes, vocabularySize + 1);
    for (let at = from; at < to; ) {
      if (this.terms.length - this.first - this.size < LEAST_ROOM) this.changeSlabs();
      const { indexes, terms, counts, offset, first } = this;
      let { size, length } = this;
      // The loop has masks for branches, which would be mispredicted half of the time.
      for (const end = Math.min(to, at + step * (terms.length - first - size)); at < end; at = (at + step) | 0) {
        const term = ids[at];
        const isTerm = ~term >> 31;
        const known = (indexes[(term + 1) | 0] - offset) | 0;
        const isNew = known >> 31;
        const index = (known & ~isNew) | (size & isNew);
        const cell = (first + index) | 0;
        indexes[(term + 1) | 0] = (index + offset) & isTerm;
        terms[cell] = term;
        counts[cell] -= isTerm;
        ids[at] = index | ~isTerm;
        size = (size - (isNew & isTerm)) | 0;
        length = (length - isTerm) | 0;
      }
      this.size = size;
      this.length = length;
    }
  }

  /** Returns the counts so far, and starts on the next document. */
  finish(): TermCounts {
    const { first, size, length } = this;
    const terms = new Int32Array(this.termsBuffer, first * Int32Array.BYTES_PER_ELEMENT, size);
    const counts = new Int32Array(this.countsBuffer, first * Int32Array.BYTES_PER_ELEMENT, size);
    this.first += size;
    this.offset += size;
    this.size = 0;
    this.length = 0;
    if (this.offset > MAX_OFFSET) {
      this.indexes.fill(0);
      this.offset = 1;
    }
    return { terms, counts, length };
  }

  private changeSlabs(): void {
    const moved = (slab: Int32Array): Int32Array<ArrayBuffer> => {
      const fresh = new Int32Array(Math.max(SLAB_LENGTH, 2 * this.size));
      fresh.set(slab.subarray(this.first, this.first + this.size));
      return fresh;
    };
    this.terms = moved(this.terms);
    this.counts = moved(this.counts);
    this.termsBuffer = this.terms.buffer;
    this.countsBuffer = this.counts.buffer;
    this.first = 0;
  }
}
