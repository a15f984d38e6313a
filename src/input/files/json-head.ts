// What the start of a JSON file says about the rest.

import type { FieldOptions } from '../records/field.ts';
import { isObject, type JsonObject, parseJson } from '../records/json.ts';
import { excerpt } from '../records/limits.ts';
import { hasOwnContents, holdsColumns, listsIn, recordsPathIn } from '../records/lists.ts';
import type { Reading } from './reading.ts';

/** A file is taken for pages of a list only if this many of its first objects are. */
const PAGES = 20;
const TOKENS = /"(?:[^"\\\n]|\\.)*"?|[{}[\],]/g;

/** The first objects of a text, and whether it ends inside the last. That one is closed after its last whole value. */
function leadingObjects(head: string): { objects: JsonObject[]; isCut: boolean } {
  const texts: string[] = [];
  let [start, closers, end, closersAtEnd] = [0, '', 0, ''];
  for (const { 0: token, index } of head.matchAll(TOKENS)) {
    if (token[0] === '"') continue;
    if (closers === '') start = index;
    if (token === '{' || token === '[') closers = (token === '{' ? '}' : ']') + closers;
    else if (token !== ',') closers = closers.slice(1);
    [end, closersAtEnd] = [token === ',' ? index : index + 1, closers];
    if (closers === '' && token === '}' && texts.push(head.slice(start, end)) === PAGES) break;
  }
  const isCut = texts.length === 0 && closers !== '';
  try {
    const values = (isCut ? [head.slice(start, end) + closersAtEnd] : texts).map(parseJson);
    return { objects: values.filter(isObject), isCut };
  } catch {
    return { objects: [], isCut: false };
  }
}

/**
 * The path of the list of documents in a file such as `{"total": 2, "items": [...]}`, or null if it is no such file.
 * Undefined if more of the first object is needed.
 */
export function detectRecordsPath(head: string, mustDecide: boolean, reading: Reading): string | null | undefined {
  if (!/^\s*\{/.test(head)) return null;
  const firstLine = head.slice(0, head.indexOf('\n') + 1 || undefined);
  const isWhole = /\}\s*$/.test(firstLine) || mustDecide;
  // Most files are JSON Lines with no list of objects, and are not parsed here.
  if (isWhole && !/\[\s*[{\]]/.test(/\}\s*$/.test(firstLine) ? firstLine : head)) return null;
  const { objects, isCut } = leadingObjects(head);
  if (isCut && !mustDecide) return undefined;
  const { fields } = reading.options;
  const [path, ...others] = objects.map((object) => recordsPathIn(object, fields));
  if (path === undefined || others.some((other) => other !== path)) return null;
  const lists = [...listsIn(objects[0]).values()].filter((items) => items.length > 0);
  if (lists.length > 1 || hasOwnContents(objects[0], fields)) {
    const message = `each item of ${excerpt(path)} is read as a document, and nothing else in the object is; --records-field names another list`;
    reading.findings.notify({ code: 'LIST', message });
  }
  return path;
}

/** Says so if a file is one object such as `{"text": [...], "label": [...]}`. */
export function columnsNotice(head: string, fields: FieldOptions): string | undefined {
  const { objects } = /\[\s*"/.test(head) ? leadingObjects(head) : { objects: [] };
  if (objects.length !== 1 || !holdsColumns(objects[0], fields)) return undefined;
  return 'it looks like a table saved by columns, and is read as one document; for its rows, convert it to JSON Lines or CSV';
}
