import type { Vocabulary } from '../analysis/vocabulary.ts';
import { type Document, isFuture } from '../input/document.ts';
import type { Keyword } from '../keywords/keyword.ts';
import type { Vector } from '../weighting/weighting.ts';
import type { KeywordsEvent } from './index.ts';
import { EncodedTerms, fragment, JsonWriter } from './json-writer.ts';

export type DocumentHead = Pick<Document, 'id' | 'title' | 'group' | 'timestamp' | 'fields'>;

const START = fragment('{"v":1,"id":');
const CHANGE = fragment(',"change":');
const TIMESTAMP = fragment(',"timestamp":');
const TITLE = fragment(',"title":');
const GROUP = fragment(',"group":');
const CORPUS_SIZE = fragment(',"corpusSize":');
const KEYWORDS = fragment(',"keywords":');
const [FIRST_TERM, NEXT_TERM, SCORE] = ['[{"term":', '},{"term":', ',"score":'].map(fragment);
const [VECTOR, TERMS, COUNTS, DF, WEIGHTS] = [',"vector":', '{"terms":', ',"counts":', ',"df":', ',"weights":'].map(
  fragment,
);

/** Encodes the keywords events of documents that were analysed with one vocabulary. */
export class KeywordsEventEncoder {
  readonly terms: EncodedTerms;
  private readonly writer = new JsonWriter();
  private keywordsStart = 0;
  private keywordsEnd = 0;

  constructor(vocabulary: Vocabulary) {
    this.terms = new EncodedTerms(vocabulary);
  }

  /** `arrival` is the event's time where the document states none. */
  encode(
    { id, title, group, timestamp, fields }: DocumentHead,
    arrival: number,
    change: KeywordsEvent['change'],
    corpusSize: number,
    keywords: readonly Keyword[],
    vector: Vector,
    flag?: 'superseded' | 'notTakenBack',
  ): Buffer {
    const { writer } = this;
    writer.put(START).string(id).put(CHANGE).string(change);
    if (flag) writer.raw(`,"${flag}":true`);
    writer.put(TIMESTAMP).time(timestamp ?? arrival);
    if (timestamp !== undefined && isFuture(timestamp, arrival)) writer.raw(',"futureTimestamp":true');
    if (title !== undefined) writer.put(TITLE).string(title);
    if (group !== undefined) writer.put(GROUP).string(group);
    if (fields !== undefined) writer.raw(',"fields":').value(JSON.parse(fields));
    writer.put(CORPUS_SIZE).integer(corpusSize).put(KEYWORDS);
    this.keywordsStart = writer.length;
    for (let i = 0; i < keywords.length; i++) {
      writer.put(i === 0 ? FIRST_TERM : NEXT_TERM).string(keywords[i].term);
      writer.put(SCORE).decimal(keywords[i].score);
    }
    this.keywordsEnd = writer.raw(keywords.length > 0 ? '}]' : '[]').length;
    writer.put(VECTOR).put(TERMS).terms(this.terms, vector.terms, vector.size);
    writer.put(COUNTS).integers(vector.counts, vector.size).put(DF).integers(vector.df, vector.size);
    return writer.put(WEIGHTS).decimals(vector.weights, vector.size).raw('}}').take();
  }

  /** The `keywords` array within the event that was encoded last. */
  keywordsOf(event: Buffer): Buffer {
    return event.subarray(this.keywordsStart, this.keywordsEnd);
  }
}
