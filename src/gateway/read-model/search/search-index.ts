import { labelsOf } from '../../../query/subject.ts';
import type { TokenReader } from '../../../query/token-reader.ts';
import type { OrderedEntry } from '../../../storage/ordered-entry.ts';
import { SEGMENT_SIZE, Segment } from './segment.ts';

/** A segment is written anew once edits and deletes have left less than this share of it. */
const LEAST_LIVE = 0.4;

export interface Searched<D> {
  /** The index sets it. Undefined once the document has left the window. */
  segment: Segment<D> | undefined;
}

/** The postings and the word order of the window's documents. */
export class SearchIndex<D extends Searched<D>> {
  /** The oldest first. A change replaces the list, so a search can keep one while it pauses. */
  segments: readonly Segment<D>[] = [];
  private readonly reader: TokenReader;
  private readonly segmentSize: number;

  constructor(reader: TokenReader, segmentSize: number = SEGMENT_SIZE) {
    this.reader = reader;
    this.segmentSize = segmentSize;
  }

  add(document: D, dictionary: readonly string[], entry: OrderedEntry): void {
    const { terms, counts, order, length, title, group, author } = entry;
    let segment = this.segments.at(-1);
    if (!segment || segment.documents.length >= this.segmentSize) {
      const full = segment;
      full?.trim();
      segment = new Segment(this.reader.parts);
      this.segments = [...this.segments, segment];
      if (full) this.tidy(full);
    }
    const titleSize = title ? this.reader.tokensOf(title).length : 0;
    const labels = labelsOf({ groups: [group], author });
    segment.add(document, { dictionary, terms, counts, order, length, titleSize, labels });
    document.segment = segment;
  }

  remove(document: D): void {
    const { segment } = document;
    if (!segment) return;
    document.segment = undefined;
    segment.live--;
    if (segment !== this.segments.at(-1)) this.tidy(segment);
  }

  private tidy(segment: Segment<D>): void {
    const { segments } = this;
    const index = segments.indexOf(segment);
    if (segment.live === 0) this.segments = segments.toSpliced(index, 1);
    // The oldest is about to go by itself.
    else if (index > 0 && segment.live < LEAST_LIVE * segment.documents.length) {
      const joins = segments[index - 1].live + segment.live <= this.segmentSize / 2;
      const old = segments.slice(joins ? index - 1 : index, index + 1);
      this.segments = segments.toSpliced(index + 1 - old.length, old.length, this.rewrite(old));
    }
  }

  private rewrite(old: readonly Segment<D>[]): Segment<D> {
    const fresh = new Segment<D>(this.reader.parts);
    for (const segment of old) {
      for (const [slot, document] of segment.documents.entries()) {
        if (!document.segment) continue;
        fresh.add(document, segment.contentOf(slot));
        document.segment = fresh;
      }
    }
    fresh.trim();
    return fresh;
  }
}
