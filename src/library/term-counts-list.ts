import type { TermCounts } from '../analysis/analyzer.ts';

const SLAB_LENGTH = 1 << 14;
/** A document starts with its number of terms and its length. */
const HEAD = 2;

/** Many documents' counts in a few arrays. For short documents, an object for each would keep the garbage collector busy. */
export class TermCountsList {
  size = 0;
  private readonly slabs: { readonly numbers: Int32Array; used: number }[] = [];

  push({ terms, counts, length }: TermCounts): void {
    const size = terms.length;
    const room = HEAD + 2 * size;
    let slab = this.slabs.at(-1);
    if (!slab || slab.used + room > slab.numbers.length) {
      // Small lists stay small.
      slab = { numbers: new Int32Array(Math.max(room, Math.min(SLAB_LENGTH, 64 * (this.size + 1)))), used: 0 };
      this.slabs.push(slab);
    }
    const { numbers, used } = slab;
    numbers[used] = size;
    numbers[used + 1] = length;
    for (let i = 0, at = used + HEAD; i < size; i++, at++) {
      numbers[at] = terms[i];
      numbers[at + size] = counts[i];
    }
    slab.used += room;
    this.size++;
  }

  /** In the order of `push`. */
  *[Symbol.iterator](): Generator<TermCounts> {
    for (const { numbers, used } of this.slabs) {
      const { buffer, BYTES_PER_ELEMENT } = numbers;
      for (let at = 0; at < used; at += HEAD + 2 * numbers[at]) {
        const size = numbers[at];
        const terms = new Int32Array(buffer, (at + HEAD) * BYTES_PER_ELEMENT, size);
        const counts = new Int32Array(buffer, (at + HEAD + size) * BYTES_PER_ELEMENT, size);
        yield { terms, counts, length: numbers[at + 1] };
      }
    }
  }
}
