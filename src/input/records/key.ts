import { isUtf8 } from 'node:buffer';
import type { NewRecord } from '../../storage/log.ts';
import { framedJson, mayBeBare, unframe } from '../registry/framing.ts';
import { withoutSchema } from './envelope.ts';
import { type FieldOptions, fieldReader, KEY_FIELD } from './field.ts';
import { isObject, type JsonObject, parseJson, parseKeepingDigits } from './json.ts';
import { excerpt, listNames, Refusal } from './limits.ts';

/** Gives the id that a record's key names, if it has a key. Throws a `Refusal` if the key names something else. */
export type KeyReader = (key: NewRecord['key']) => string | undefined;

/** Its bytes in hexadecimal would be the id of no document, so the delete would be lost in silence. */
const UNREAD_KEY = new Refusal(
  'BINARY',
  "the key has a schema registry's header, so it deletes nothing; read its topic with --input-topic and --schema-registry",
);

const readId = fieldReader('id');

/** Kafka Connect writes a key as JSON, `{"id": 7}` for the row whose id is 7. */
export function keyReader({ idField, legacyKeys }: FieldOptions): KeyReader {
  const readPath = fieldReader(idField);
  const column = idField.slice(idField.lastIndexOf('.') + 1);
  const readColumn = fieldReader(column);

  function idAmong(columns: JsonObject, json: string): unknown {
    const named = readPath({ after: columns, payload: { after: columns, ...columns }, ...columns });
    if (named !== undefined) return named;
    const values = Object.values(columns);
    if (idField === KEY_FIELD || legacyKeys) return values.length === 1 ? values[0] : columns;
    const id = readColumn(columns) ?? readId({ id: columns });
    if (typeof id !== 'object') return id;
    if (column === '_id' && values.length === 1 && hasTextId(json)) return mongoId(columns.id as string);
    // The value of another column could be the id of another row.
    throw new Refusal(
      'MISSING_ID',
      `the key holds ${listNames(Object.keys(columns))} and not the id field ${excerpt(idField)}, so it deletes nothing; ` +
        "use --id-field @key, or have the table's delete events hold the whole row (REPLICA IDENTITY FULL)",
    );
  }

  return (given) => {
    const key = (!legacyKeys && framedJson(given)) || given;
    if (key === null || key.length === 0) return undefined;
    if (idField !== KEY_FIELD && !legacyKeys && !mayBeBare(key) && unframe(key)) throw UNREAD_KEY;
    if (typeof key !== 'string' && (!isUtf8(key) || key.includes(0))) return `0x${key.toString('hex')}`;
    const text = key.toString();
    let parsed = jsonIn(text);
    if (isObject(parsed)) parsed = withoutSchema(parsed);
    if (isObject(parsed)) parsed = idAmong(parsed, text);
    return parsed === null ? undefined : typeof parsed === 'string' ? parsed : JSON.stringify(parsed);
  };
}

/** What a JSON object or string holds, with numbers as their digits. Any other text is returned as it is. */
function jsonIn(text: string): unknown {
  if (!/^\s*[{"]/.test(text)) return text;
  try {
    parseJson(text);
    return parseKeepingDigits(text);
  } catch {
    return text;
  }
}

/** Debezium's MongoDB connector always gives the key one column, `id`, and writes it as a string. */
function hasTextId(json: string): boolean {
  return typeof (withoutSchema(JSON.parse(json)) as JsonObject).id === 'string';
}

/** The string is `_id` in extended JSON: `{"$oid": "5f..."}`, `"name"` or `1004`. */
function mongoId(extendedJson: string): unknown {
  return readId({ id: jsonIn(extendedJson) }) ?? null;
}
