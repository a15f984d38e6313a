import { isObject, type JsonObject } from './json.ts';
import type { DateOrder } from './timestamp.ts';

/** As the id field, it stands for the record's key. */
export const KEY_FIELD = '@key';

/** Where a record keeps each part of a document, as dotted paths. */
export interface FieldOptions {
  readonly idField: string;
  readonly textField: readonly string[];
  readonly titleField: string;
  readonly groupField: string;
  /** Absent in the checkpoints of 0.1.1. */
  readonly authorField?: string;
  readonly timestampField: string;
  /** Paths that are passed on. `meta.*` stands for each field of `meta`, under its own name. */
  readonly keepFields?: readonly string[];
  readonly dateOrder?: DateOrder | undefined;
  /** An IANA name, for times with no zone. The default is UTC. */
  readonly timeZone?: string | undefined;
  /**
   * For a recount of what 0.1.1 counted. It took a JSON key's only column for the id, whatever its name, and it
   * accepted a title beside an unread text, a withheld label, and any number as a time.
   */
  readonly legacyKeys?: boolean;
}

export const OWN_FIELDS: FieldOptions = {
  idField: 'id',
  textField: ['text'],
  titleField: 'title',
  groupField: 'group',
  authorField: 'author',
  timestampField: 'timestamp',
  keepFields: ['fields.*'],
};

/** Gives undefined for a field that is missing or null. */
export type FieldReader = (object: JsonObject) => unknown;

/** A path through an array takes one element (`parts.0.body`) or all of them (`parts.body`). */
export function fieldReader(path: string): FieldReader {
  const whole = propertyReader(path);
  if (!path.includes('.')) return (object) => unwrap(whole(object));
  const steps = path.split('.').map((name) => ({ index: /^\d+$/.test(name) ? +name : -1, read: propertyReader(name) }));

  function follow(value: unknown, depth: number): unknown {
    if (depth === steps.length) return unwrap(value);
    const { index, read } = steps[depth];
    if (isObject(value)) return follow(read(value), depth + 1);
    if (!Array.isArray(value)) return undefined;
    if (index >= 0) return follow(value[index], depth + 1);
    const found = value.flatMap((element) => follow(element, depth) ?? []);
    return found.length > 0 ? found : undefined;
  }
  return (object) => follow(object, 0) ?? unwrap(whole(object));
}

/** The exact name wins over one in other letter case. */
function propertyReader(name: string): FieldReader {
  const lower = name.toLowerCase();
  return (object) => {
    if (Object.hasOwn(object, name)) return object[name];
    for (const key in object) {
      if (key.length === name.length && key.toLowerCase() === lower) return object[key];
    }
    return undefined;
  };
}

const TYPE_WRAPPER = /^(?:\$oid|\$date|\$numberLong|\$numberInt|string|int|long)$/;

/** MongoDB's and Avro's JSON put a value in an object that names its type. */
function unwrap(value: unknown): unknown {
  if (!isObject(value)) return value ?? undefined;
  const keys = Object.keys(value);
  return keys.length === 1 && TYPE_WRAPPER.test(keys[0]) ? unwrap(value[keys[0]]) : value;
}

const MAX_PATHS = 200;

/** The values of a record by their paths. Of a list of objects, it has those of the first. */
export function leavesOf(object: JsonObject): Map<string, unknown> {
  const leaves = new Map<string, unknown>();
  function visit(value: unknown, path: string, depth: number): void {
    const inner = Array.isArray(value) && isObject(value[0]) ? value[0] : unwrap(value);
    if (!isObject(inner) || depth > 4) leaves.set(path, inner);
    else for (const key in inner) if (leaves.size < MAX_PATHS) visit(inner[key], `${path}.${key}`, depth + 1);
  }
  for (const key in object) if (leaves.size < MAX_PATHS) visit(object[key], key, 1);
  return leaves;
}

/** The paths that hold text, longest text first: what a user is likely to want for `--text-field`. */
export function textPaths(object: JsonObject): string[] {
  const lengths = Array.from(leavesOf(object), ([path, value]) => [path, plainText(value)?.length ?? -1] as const);
  return lengths
    .filter(([, length]) => length >= 0)
    .sort((a, b) => b[1] - a[1])
    .map(([path]) => path);
}

/**
 * The text of a string or a list, if it is one. Chat exports cut a message into strings and `{"type": "bold", "text": ...}`,
 * even inside a word. A list of one kind holds paragraphs or comments.
 */
export function plainText(value: unknown): string | undefined {
  if (!Array.isArray(value)) return typeof value === 'string' ? value : undefined;
  const parts = value.map((part) => (isObject(part) ? (part.plain_text ?? part.text) : (part ?? '')));
  if (!parts.every((part) => typeof part === 'string')) return undefined;
  return parts.join(value.some(isObject) && !value.every(isObject) ? '' : '\n');
}

/** Whether the user has left it to us where the text is. */
export function hasDefaultText({ textField }: FieldOptions): boolean {
  return textField.length === 1 && textField[0] === 'text';
}
