import { startOf } from '../output/text-start.ts';
import type { Identified, Neighbor } from '../similarity/neighbor.ts';
import type { OrderedEntry } from '../storage/ordered-entry.ts';
import { fragment, type JsonWriter } from './json-writer.ts';

const MAX_TITLE_LENGTH = 300;
/** Divided among an event's neighbours, so that the event fits in a record whatever the documents. */
const SHARED_BYTES = 4 * 1024 * 1024;

const [FIRST_TERM, NEXT_TERM, CONTRIBUTION] = ['{"term":', '},{"term":', ',"contribution"'].map(fragment);

export interface Titled extends Identified {
  readonly title: string | undefined;
  readonly group: string | undefined;
}

/** As much of a title as a window keeps. */
export function shortTitle(title: string | undefined): string | undefined {
  return title && startOf(title, MAX_TITLE_LENGTH);
}

export function encodeSimilarEvent(
  writer: JsonWriter,
  dictionary: readonly string[],
  { id, title, group, timestamp, arrival, terms }: OrderedEntry,
  original: Identified | undefined,
  neighbors: readonly Neighbor<Titled>[],
): Buffer {
  writer
    .raw('{"v":1,"id":')
    .string(id)
    .raw(',"timestamp":')
    .time(timestamp ?? arrival);

  if (title !== undefined) writer.raw(',"title":').string(title);
  if (group !== undefined) writer.raw(',"group":').string(group);
  if (original) writer.raw(',"duplicateOf":').string(original.id);
  else writer.raw(',"duplicateOf":null');
  writer.raw(',"neighbors":[');
  for (let i = 0; i < neighbors.length; i++) {
    const { document, score, shared } = neighbors[i];
    writer.raw(i === 0 ? '{"id":' : ',{"id":').string(document.id);
    if (document.title !== undefined) writer.raw(',"title":').string(document.title);
    if (document.group !== undefined) writer.raw(',"group":').string(document.group);
    writer.raw(',"score":').decimal(score).raw(',"shared":[');
    const limit = writer.length + SHARED_BYTES / neighbors.length;
    for (let j = 0; j < shared.length && writer.length < limit; j++) {
      writer.put(j === 0 ? FIRST_TERM : NEXT_TERM).string(shared[j].term);
      writer.put(CONTRIBUTION).raw(':').decimal(shared[j].contribution);
    }
    writer.raw(shared.length > 0 ? '}]}' : ']}');
  }
  writer.raw('],"terms":[');
  for (let i = 0; i < terms.length; i++) (i === 0 ? writer : writer.raw(',')).string(dictionary[terms[i]]);
  return writer.raw(']}').take();
}
