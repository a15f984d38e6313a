import type { NewRecord } from '../../storage/log.ts';
import { type Decoded, type Deletion, type Document, MAX_DOCUMENT_BYTES, type Rejection } from '../document.ts';
import { framedJson } from '../registry/framing.ts';
import { type FieldOptions, OWN_FIELDS } from './field.ts';
import { isObject, parseJson, startsAsJson, stringIn } from './json.ts';
import { MAX_RECORD_BYTES, RECORD_TOO_LARGE, Refusal, TEXT_TOO_LARGE, UNDECODABLE } from './limits.ts';
import { utf8Text } from './lines.ts';
import { ObjectDecoder, typeName, type Watch } from './object.ts';

export { type FieldOptions, OWN_FIELDS } from './field.ts';
export type { Watch } from './object.ts';

/** `position` gives the id of a document that has neither an id nor an `origin`: its topic, partition and offset. */
export type Decoder = (record: NewRecord, position: () => string) => Decoded;

/** Avro, Protobuf and their like can be valid UTF-8, but their lengths and tags show as control characters. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const BINARY_START = /[\0-\x08\x0e-\x1a\x1c-\x1f]/;
const JSON_SCALAR = /^\s*(?:null|true|false|-?\d+(?:\.\d+)?)\s*$/;

/** The decoder is a pure function of the record, and never throws. */
export function createDecoder(fields: FieldOptions = OWN_FIELDS, watch?: Watch): Decoder {
  const theirs = new ObjectDecoder(fields, watch);
  const { dateOrder, timeZone, legacyKeys } = fields;
  const ours = new ObjectDecoder({ ...OWN_FIELDS, dateOrder, timeZone, legacyKeys });
  return (record, position) => {
    const decoder = record.canonical ? ours : theirs;
    const rejected = ({ code, reason }: Refusal): Rejection => ({
      kind: 'rejection',
      code,
      reason,
      id: decoder.idOfRejected(record),
    });
    try {
      if (record.value === null) return decoder.tombstone(record);
      const decoded = decodeText(textOf(framedJson(record.value) ?? record.value), decoder, record, position);
      return decoded.kind === 'document' && isTooLarge(decoded) ? rejected(TEXT_TOO_LARGE) : decoded;
    } catch (error) {
      return rejected(
        error instanceof Refusal ? error : new Refusal('NOT_A_DOCUMENT', `the record cannot be read: ${error}`),
      );
    }
  };
}

/** The record that `produce` and the gateway append. An id-less document whose `id` is empty is named by its offset. */
export function toRecord(decoded: Document | Deletion): NewRecord {
  if (decoded.kind === 'deletion') {
    return { key: decoded.id, value: Buffer.from(JSON.stringify({ id: decoded.id, deleted: true })), canonical: true };
  }
  const { id, revisable, title, group, author, timestamp, text } = decoded;
  const fields = decoded.fields && JSON.parse(decoded.fields);
  const time = timestamp === undefined ? undefined : new Date(timestamp).toISOString();
  const value = Buffer.from(
    JSON.stringify({ id: revisable ? id : undefined, title, group, author, timestamp: time, fields, text }),
  );
  return revisable
    ? { key: id, value, canonical: true }
    : { key: null, value, canonical: true, origin: id || undefined };
}

function textOf(value: Buffer): string {
  if (value.length > MAX_RECORD_BYTES) throw RECORD_TOO_LARGE;
  const text = utf8Text(value);
  if (text === undefined) throw binaryRefusal(value.toString('latin1')) ?? UNDECODABLE;
  return text[0] === '\ufeff' ? text.slice(1) : text;
}

function decodeText(
  text: string,
  decoder: ObjectDecoder,
  record: NewRecord,
  position: () => string,
): Document | Deletion {
  if (!text.startsWith('{"')) {
    const binary = binaryRefusal(text);
    if (binary) throw binary;
    if (text.trim() === '') throw new Refusal('EMPTY_RECORD', 'the record is empty');
    const inner = stringIn(text);
    if (inner !== undefined && startsAsJson(inner)) return decodeText(inner, decoder, record, position);
    if (!startsAsJson(text) && !JSON_SCALAR.test(text)) return decoder.plainText(inner ?? text, record, position);
  }
  const value = parseJson(text);
  if (isObject(value)) return decoder.decode(value, text, record, position);
  throw new Refusal(
    'NOT_A_DOCUMENT',
    `the JSON is ${typeName(value)}; send one object, or plain text, for each document`,
  );
}

function binaryRefusal(text: string): Refusal | undefined {
  if (!BINARY_START.test(text.slice(0, 256)) && !text.includes('\0')) return undefined;
  return new Refusal(
    'BINARY',
    text.startsWith('\0\0')
      ? "the value has a schema registry's header, so it is Avro or Protobuf; read its topic with --input-topic and --schema-registry"
      : 'the value is binary, such as Avro, Protobuf or UTF-16; send JSON or plain text in UTF-8, or read its topic with --input-topic and --schema',
  );
}

function isTooLarge(document: Document): boolean {
  const { text, title = '' } = document;
  if (text.length + title.length <= MAX_DOCUMENT_BYTES / 3) return false;
  if (Buffer.byteLength(text) + Buffer.byteLength(title) > MAX_DOCUMENT_BYTES) return true;
  // Control characters grow sixfold in JSON. Refusing them here means that whatever is accepted can be sent on.
  return (toRecord(document).value?.length ?? 0) > MAX_RECORD_BYTES;
}
