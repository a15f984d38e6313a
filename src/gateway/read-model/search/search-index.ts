import { BREAK_BITS, readOrder } from '../../../analysis/auto/positions/word-order.ts';
import { withRoom } from '../../../analysis/vocabulary.ts';
import { labelsOf } from '../../../query/subject.ts';
import type { TokenReader } from '../../../query/token-reader.ts';
import type { OrderedEntry } from '../../../storage/ordered-entry.ts';
import { Segment, type Timed } from './segment.ts';
import { SegmentTerms } from './segment-terms.ts';

const SEGMENT_SIZE = 4096;
/** Closing a segment with this many tokens takes about 10 ms. */
const SEGMENT_TOKENS = 1_000_000;
/** Segments share their terms up to this many. Terms that no document has any more go with the last such segment. */
const SHARED_TERMS = 200_000;
/** A segment is written anew once edits and deletes have left less than this share of it. */
const LEAST_LIVE = 0.4;
/** In a document with no order. BM25 hardly tells higher counts apart. */
const MOST_REPEATS = 1000;

export interface Searched<D extends Timed> extends Timed {
  /** The index sets both. It has no segment once it has left the window. */
  segment: Segment<D> | undefined;
  slot: number;
}

/** The tokens of the window's documents, with their postings. */
export class SearchIndex<D extends Searched<D>> {
  /** The oldest first. A change replaces the list, so a search can keep one while it pauses. */
  segments: readonly Segment<D>[] = [];
  private readonly reader: TokenReader;
  private readonly segmentSize: number;
  private codes = new Int32Array(0);

  constructor(reader: TokenReader, segmentSize: number = SEGMENT_SIZE) {
    this.reader = reader;
    this.segmentSize = segmentSize;
  }

  add(document: D, dictionary: readonly string[], entry: OrderedEntry): void {
    const { order, length, title, group, author } = entry;
    let segment = this.segments.at(-1);
    if (!segment || segment.documents.length >= this.segmentSize || segment.tokenCount >= SEGMENT_TOKENS) {
      const full = segment;
      full?.close();
      segment = new Segment(
        full && full.terms.dictionary.length < SHARED_TERMS ? full.terms : new SegmentTerms(this.reader.parts),
      );
      this.segments = [...this.segments, segment];
      if (full) this.tidy(full);
    }
    const size = this.readTokens(entry);
    const titleSize = title ? this.reader.tokensOf(title).length : 0;
    const labels = labelsOf({ groups: [group], author });
    const content = { codes: this.codes, size, dictionary, hasOrder: order.length > 0, length, titleSize, labels };
    document.slot = segment.add(document, content);
    document.segment = segment;
  }

  remove(document: D): void {
    const { segment } = document;
    if (!segment) return;
    document.segment = undefined;
    segment.remove(document.slot);
    if (segment !== this.segments.at(-1)) this.tidy(segment);
  }

  /** Puts them into `codes`, and returns their number. */
  private readTokens({ order, terms, counts }: OrderedEntry): number {
    this.codes = withRoom(
      this.codes,
      order.length || counts.reduce((sum, count) => sum + Math.min(count, MOST_REPEATS), 0),
    );
    if (order.length > 0) return readOrder(order, terms, this.codes);
    let size = 0;
    for (let i = 0; i < terms.length; i++) {
      for (let left = Math.min(counts[i], MOST_REPEATS); left > 0; left--) this.codes[size++] = terms[i] << BREAK_BITS;
    }
    return size;
  }

  private tidy(segment: Segment<D>): void {
    const { segments } = this;
    const index = segments.indexOf(segment);
    if (segment.live === 0) this.segments = segments.toSpliced(index, 1);
    // The oldest is about to go by itself.
    else if (index > 0 && segment.live < LEAST_LIVE * segment.documents.length) {
      const joins =
        segments[index - 1].live + segment.live <= this.segmentSize / 2 &&
        segments[index - 1].tokenCount < SEGMENT_TOKENS / 2;
      const old = segments.slice(joins ? index - 1 : index, index + 1);
      this.segments = segments.toSpliced(index + 1 - old.length, old.length, this.rewrite(old));
    }
  }

  private rewrite(old: readonly Segment<D>[]): Segment<D> {
    const fresh = new Segment<D>(new SegmentTerms(this.reader.parts));
    for (const segment of old) {
      for (const [slot, document] of segment.documents.entries()) {
        if (!document.segment) continue;
        document.slot = fresh.add(document, segment.contentOf(slot));
        document.segment = fresh;
      }
    }
    fresh.close();
    return fresh;
  }
}
