import type { OrderedEntry } from '../storage/ordered-entry.ts';
import type { Assignment } from '../storylines/clusterer.ts';
import type { StorylineDocument } from '../storylines/storyline.ts';
import { fragment, type JsonWriter } from './json-writer.ts';

const [START, CHANGE, TIMESTAMP, TITLE] = ['{"v":1,"id":', ',"change":', ',"timestamp":', ',"title":'].map(fragment);
const [GROUP, COPY, NO_COPY, STORYLINE] = [',"group":', ',"copy":true', ',"copy":false', ',"storyline":'].map(fragment);
const [ID, SIZE, KEYWORDS, TERMS] = ['{"id":', ',"size":', ',"keywords":[', ']},"terms":['].map(fragment);

export function encodeStorylineEvent(
  writer: JsonWriter,
  dictionary: readonly string[],
  { change, group, fields, terms }: OrderedEntry,
  { id, time, title }: StorylineDocument,
  { storyline, isCopy, original }: Assignment<StorylineDocument>,
): Buffer {
  writer.put(START).string(id).put(CHANGE).string(change).put(TIMESTAMP).time(time);
  if (title !== '') writer.put(TITLE).string(title);
  if (group !== undefined) writer.put(GROUP).string(group);
  if (fields !== undefined) writer.raw(',"fields":').value(JSON.parse(fields));
  if (original) writer.raw(',"copyOf":').string(original.id);
  writer
    .put(isCopy ? COPY : NO_COPY)
    .put(STORYLINE)
    .put(ID)
    .string(storyline.id)
    .put(SIZE)
    .integer(storyline.size);
  writer.put(TITLE).string(storyline.title).put(KEYWORDS);
  for (let i = 0; i < storyline.keywords.length; i++)
    (i === 0 ? writer : writer.raw(',')).string(storyline.keywords[i]);
  writer.put(TERMS);
  for (let i = 0; i < terms.length; i++) (i === 0 ? writer : writer.raw(',')).string(dictionary[terms[i]]);
  return writer.raw(']}').take();
}
