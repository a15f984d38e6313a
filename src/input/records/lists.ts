import { type FieldOptions, fieldReader } from './field.ts';
import { isObject, type JsonObject } from './json.ts';
import { looksLikeText } from './unread-text.ts';

/** What APIs and exports call their list of records. */
const USUAL_NAME =
  /(?:^|\.)(?:items|data|results?|records|rows|values?|hits|docs|documents|entries|articles|posts|messages)$/i;
const MAX_DEPTH = 4;
const SAMPLE = 20;

/** The lists of objects in a record, by their paths. */
export function listsIn(object: JsonObject): Map<string, JsonObject[]> {
  const lists = fieldsOf(object).filter(([path, value]) => {
    return Array.isArray(value) && (value.length > 0 ? isObject(value[0]) : USUAL_NAME.test(path));
  });
  return new Map(lists.map(([path, list]) => [path, (list as unknown[]).slice(0, SAMPLE).filter(isObject)]));
}

function fieldsOf(object: JsonObject, prefix = '', depth = 1): [path: string, value: unknown][] {
  return Object.entries(object).flatMap(([key, value]) =>
    isObject(value) && depth < MAX_DEPTH ? fieldsOf(value, `${prefix}${key}.`, depth + 1) : [[prefix + key, value]],
  );
}

function holdsText(item: JsonObject): boolean {
  return fieldsOf(item).some(([path, value]) => looksLikeText(path, value));
}

export function hasUsualListName(path: string): boolean {
  return USUAL_NAME.test(path);
}

/** Whether an object may be a document by itself, as a ticket with a list of comments is. */
export function hasOwnContents(object: JsonObject, { idField, titleField }: FieldOptions): boolean {
  if ([idField, titleField].some((path) => fieldReader(path)(object) !== undefined)) return true;
  return fieldsOf(object).some(
    ([path, value]) => typeof value === 'string' && (/\p{L} \p{L}/u.test(value) || looksLikeText(path, value)),
  );
}

/** Whether an object has a list of texts and another list of the same length, as a table saved by columns has. */
export function holdsColumns(object: JsonObject, fields: FieldOptions): boolean {
  const lists = fieldsOf(object).filter((field): field is [string, unknown[]] => Array.isArray(field[1]));
  const texts = lists.find(([path, list]) => fields.textField.includes(path) && list.length > 1)?.[1];
  return texts !== undefined && lists.some(([, list]) => list !== texts && list.length === texts.length);
}

/** The path of the list of documents that an object such as `{"total": 2, "items": [...]}` wraps, if that is clear. */
export function recordsPathIn(object: JsonObject, fields: FieldOptions): string | undefined {
  const texts = fields.textField.map(fieldReader);
  const hasText = (each: JsonObject): boolean => texts.some((read) => read(each) !== undefined);
  if (hasText(object) || 'op' in object || 'payload' in object || 'deleted' in object) return undefined;
  const lists = [...listsIn(object)];
  const withText = lists.filter(([, items]) => items.some(hasText));
  const isUsual = ([path]: [string, unknown]): boolean => USUAL_NAME.test(path);
  const choices = [withText.filter(isUsual)];
  if (!hasOwnContents(object, fields)) choices.push(withText, lists.filter(isUsual), lists);
  // A feed or a chat has a title but no id, and its items may have their text under another name.
  else if (fieldReader(fields.idField)(object) === undefined)
    choices.push(lists.filter((list) => isUsual(list) && list[1].some(holdsText)));
  const best = choices.find((each) => each.length > 0);
  return best?.length === 1 ? best[0][0] : undefined;
}
