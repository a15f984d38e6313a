import type { NewRecord } from '../../storage/log.ts';
import { TimeZone } from '../../time/time-zone.ts';
import type { Deletion, Document } from '../document.ts';
import { authorOf } from './author.ts';
import { type Contents, openEnvelope } from './envelope.ts';
import {
  type FieldOptions,
  type FieldReader,
  fieldReader,
  hasDefaultText,
  KEY_FIELD,
  leavesOf,
  plainText,
  textPaths,
} from './field.ts';
import { idInText, isObject, type JsonObject, parseJson, parseKeepingDigits } from './json.ts';
import { KeptFields } from './kept-fields.ts';
import { type KeyReader, keyReader } from './key.ts';
import { excerpt, listNames, MAX_GROUP_BYTES, MAX_ID_BYTES, MAX_TITLE_BYTES, Refusal, sizeName } from './limits.ts';
import { listsIn } from './lists.ts';
import { parseTimestamp } from './timestamp.ts';
import { mayHoldText, unreadText } from './unread-text.ts';

/** What Debezium sends in place of a large PostgreSQL value that an update left as it was. */
const WITHHELD = '__debezium_unavailable_value';
/** How much of a rejected record is searched for its id. A dead letter holds no more of it. */
const SEARCHED_BYTES = 128 * 1024;
const readDeleted = fieldReader('deleted');

/** Is shown each record that is an object. */
export type Watch = (contents: Contents) => void;

/** Finds a document's parts in a parsed record. Its methods throw a `Refusal`. */
export class ObjectDecoder {
  readonly #fields: FieldOptions;
  readonly #id: FieldReader;
  readonly #key: KeyReader;
  readonly #texts: FieldReader[];
  readonly #title: FieldReader;
  readonly #group: FieldReader;
  readonly #author: FieldReader;
  readonly #timestamp: FieldReader;
  readonly #zone: TimeZone;
  readonly #kept: KeptFields;
  readonly #watch: Watch | undefined;

  constructor(fields: FieldOptions, watch?: Watch) {
    this.#watch = watch;
    this.#fields = fields;
    this.#id = fieldReader(fields.idField);
    this.#key = keyReader(fields);
    this.#texts = fields.textField.map(fieldReader);
    // A title field that is also a text field would count twice.
    this.#title = fields.textField.includes(fields.titleField) ? () => undefined : fieldReader(fields.titleField);
    this.#group = fieldReader(fields.groupField);
    this.#author = fieldReader(fields.authorField ?? 'author');
    this.#timestamp = fieldReader(fields.timestampField);
    this.#zone = TimeZone.named(fields.timeZone);
    this.#kept = new KeptFields(fields.keepFields);
  }

  decode(object: JsonObject, json: string, record: NewRecord, position: () => string): Document | Deletion {
    const contents = openEnvelope(object);
    if (!contents) return this.tombstone(record);
    this.#watch?.(contents);
    const { scope, change } = contents;
    const id = this.#fields.idField === KEY_FIELD ? this.#idInKey(record) : this.#label('id', this.#id, scope, json);
    if (change === 'delete' || isTrue(readDeleted(scope)) || isTrue(scope.__deleted)) {
      return {
        kind: 'deletion',
        id: id ?? (change && this.#idInKey(record)) ?? this.#missingId('a deletion', contents),
      };
    }
    // A row needs an id, or its later updates could not find it.
    if (id === undefined && change && (change === 'update' || record.key !== null)) {
      this.#missingId('a Debezium change', contents);
    }
    const title = this.#label('title', this.#title, scope, json);
    const author = authorOf(this.#author(scope));
    return {
      kind: 'document',
      id: id ?? record.origin ?? position(),
      revisable: id !== undefined,
      text: this.#text(scope) ?? this.#noText(contents, title),
      title,
      group: this.#label('group', this.#group, scope, json),
      author: author === WITHHELD ? undefined : author,
      timestamp: this.#time(contents),
      fields: this.#kept.read(scope, () => scopeWithDigits(json)),
    };
  }

  plainText(text: string, record: NewRecord, position: () => string): Document {
    const id = this.#fields.idField === KEY_FIELD ? this.#idInKey(record) : undefined;
    return {
      kind: 'document',
      id: id ?? record.origin ?? position(),
      revisable: id !== undefined,
      text,
      title: undefined,
      group: undefined,
      author: undefined,
      timestamp: undefined,
      fields: undefined,
    };
  }

  tombstone(record: NewRecord): Deletion {
    const id = this.#idInKey(record);
    if (id !== undefined) return { kind: 'deletion', id };
    throw new Refusal('EMPTY_RECORD', 'the record has no value, and no key that names a document to delete');
  }

  /** It never throws. */
  idOfRejected(record: NewRecord): string | undefined {
    const { idField } = this.#fields;
    const json = record.value?.toString('utf8', 0, SEARCHED_BYTES) ?? '';
    if (idField === KEY_FIELD) return unlessRefused(() => this.#idInKey(record));
    const scopeOf = (value: unknown): JsonObject => (isObject(value) && openEnvelope(value)?.scope) || {};
    return (
      unlessRefused(() => this.#label('id', this.#id, scopeOf(parseJson(json)), json)) ??
      unlessRefused(() => limited('id', idInText(json, idField.slice(idField.lastIndexOf('.') + 1)) ?? ''))
    );
  }

  #idInKey({ key }: NewRecord): string | undefined {
    return limited('id', this.#key(key) ?? '');
  }

  #label(part: Label, read: FieldReader, scope: JsonObject, json: string): string | undefined {
    let value = read(scope);
    if (value === undefined) return undefined;
    if (typeof value === 'number' && !Number.isSafeInteger(value)) {
      const exact = read(scopeWithDigits(json));
      if (typeof exact !== 'string') this.#wrongType(part, value, undefined, 'a number that cannot be read exactly');
      value = exact;
    }
    if (part !== 'id' && Array.isArray(value) && value.every((element) => typeof element !== 'object')) {
      value = value.join(', ');
    }
    if (typeof value === 'object' || (part === 'id' && typeof value === 'boolean')) {
      this.#wrongType(part, value);
    }
    if (value === WITHHELD && !this.#fields.legacyKeys) throw withheld(part);
    return limited(part, String(value));
  }

  #text(scope: JsonObject): string | undefined {
    let joined: string | undefined;
    for (let index = 0; index < this.#texts.length; index++) {
      const value = this.#texts[index](scope);
      if (value === undefined) continue;
      const text = typeof value === 'string' ? value : this.#textOf(value, index);
      if (text === WITHHELD) throw withheld('text');
      joined = joined && text ? `${joined}\n${text}` : joined || text;
    }
    return joined?.toWellFormed();
  }

  #textOf(value: unknown, index: number): string {
    if (typeof value === 'number' && this.#texts.length > 1) return String(value);
    const path = this.#fields.textField[index];
    return plainText(value) ?? this.#wrongType('text', value, path);
  }

  /** A title alone is a document, unless that would drop the text in another field. */
  #noText(contents: Contents, title: string | undefined): string {
    const { row, scope } = contents;
    if (title === undefined && this.#title(scope) !== '') this.#missingText(contents);
    const fields = this.#fields;
    if (!hasDefaultText(fields) || fields.legacyKeys || 'text' in row || !mayHoldText(row, fields.titleField))
      return '';
    const unread = unreadText(leavesOf(row), fields);
    if (unread) throw unread;
    return '';
  }

  #time({ scope, change }: Contents): number | undefined {
    const value = this.#timestamp(scope);
    if (value === undefined || value === '') return undefined;
    if (typeof value === 'boolean') this.#wrongType('timestamp', value);
    if (typeof value === 'number' && Math.abs(value) < 1e7) {
      // Debezium writes a DATE column as days since 1970.
      if (change && Math.abs(value) < 100_000) return this.#zone.instantOf(Math.round(value * 86_400_000));
      if (this.#fields.legacyKeys) return Math.round(value * 1000);
    }
    return parseTimestamp(value, this.#fields.dateOrder, this.#zone);
  }

  #wrongType(
    part: Label | 'text' | 'timestamp',
    value: unknown,
    path = String(this.#fields[`${part}Field`]),
    found = typeName(value),
  ): never {
    const inner = textPaths({ [path]: value });
    const remedy = inner.length > 0 ? `one of ${listNames(inner)}` : 'a field that holds a string';
    throw new Refusal(
      'INVALID_FIELD',
      `the ${part} field ${excerpt(path)} holds ${found}; point --${part}-field at ${remedy}`,
    );
  }

  #missingId(what: string, { row }: Contents): never {
    const { idField } = this.#fields;
    const lacks = idField === KEY_FIELD ? 'the record has no key' : `there is no field ${excerpt(idField)}`;
    throw new Refusal(
      'MISSING_ID',
      `${what} needs an id, and ${lacks}; set --id-field to @key or to one of ${listNames(Object.keys(row))}`,
    );
  }

  #missingText({ row }: Contents): never {
    const { textField, titleField } = this.#fields;
    const found = textPaths(row);
    const remedy = found.length > 0 ? `set --text-field to one of ${listNames(found)}` : 'no field holds any text';
    const list = [...listsIn(row).keys()].find((path) => found[0]?.startsWith(`${path}.`));
    const other =
      list === undefined
        ? ''
        : `. That joins the items of ${excerpt(list)}; if each is a document, read a file of them with --records-field ${list.slice(0, 60)}`;
    throw new Refusal(
      'MISSING_TEXT',
      `no text in ${listNames(textField)} or ${excerpt(titleField)}; ${remedy}${other}`,
    );
  }
}

const LABEL_BYTES = { id: MAX_ID_BYTES, title: MAX_TITLE_BYTES, group: MAX_GROUP_BYTES };
type Label = keyof typeof LABEL_BYTES;

function limited(part: Label, value: string): string | undefined {
  const limit = LABEL_BYTES[part];
  if (value.length * 3 > limit && Buffer.byteLength(value) > limit) {
    const remedy = part === 'title' ? 'add its field to --text-field' : `name another field with --${part}-field`;
    throw new Refusal('TOO_LARGE', `the ${part} is over the limit of ${sizeName(limit)}; ${remedy}`);
  }
  if (part === 'id' && !value.isWellFormed()) {
    throw new Refusal('INVALID_FIELD', `the id ${excerpt(value)} holds half of a surrogate pair`);
  }
  return value === '' ? undefined : value.toWellFormed();
}

function withheld(part: string): Refusal {
  return new Refusal(
    'UNSUPPORTED_CHANGE',
    `Debezium left the unchanged ${part} out of this update, so the earlier version stays; set REPLICA IDENTITY FULL on the table`,
  );
}

function scopeWithDigits(json: string): JsonObject {
  return openEnvelope(parseKeepingDigits(json) as JsonObject)?.scope ?? {};
}

function unlessRefused(read: () => string | undefined): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function isTrue(value: unknown): boolean {
  return value === true || (typeof value === 'string' && value.toLowerCase() === 'true');
}

export function typeName(value: unknown): string {
  if (typeof value !== 'object') return `a ${typeof value}`;
  return value === null ? 'null' : Array.isArray(value) ? 'an array' : 'an object';
}
