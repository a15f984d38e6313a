// protobufjs's own JSON renames fields to camel case, and writes bytes in base64. Field settings use the schema's names.
import protobuf from 'protobufjs';
import protojson from 'protobufjs/ext/protojson.js';
import { bytesAsText, decimalOf, exactInteger, isoTime, NANOS } from './values.ts';

// biome-ignore lint/suspicious/noExplicitAny: the schema says what each field holds
type Message = Record<string, any>;
type Conversion = (message: Message, type: protobuf.Type) => unknown;

const wrapped: Conversion = ({ value }) => scalarOf(value);
const standard: Conversion = (message, type) => protojson.toJson(type, message);
const padded = (number: number, digits: number): string => String(number).padStart(digits, '0');
const named = (names: string, conversion: Conversion): [string, Conversion][] =>
  names.split(' ').map((name) => [`.google.protobuf.${name}`, conversion]);

/** The messages that stand for one value. */
const WELL_KNOWN = new Map<string, Conversion>([
  ...named('Timestamp', ({ seconds, nanos }) => {
    const count = BigInt(String(seconds)) * NANOS.second + BigInt(nanos);
    return isoTime(count)?.concat('Z') ?? String(seconds);
  }),
  ...named('StringValue BytesValue BoolValue DoubleValue FloatValue', wrapped),
  ...named('Int32Value UInt32Value Int64Value UInt64Value', wrapped),
  ...named('Struct Value ListValue', standard),
  [
    '.google.type.Date',
    ({ year, month, day }) => (year ? `${padded(year, 4)}-${padded(month, 2)}-${padded(day, 2)}` : undefined),
  ],
  ['.confluent.type.Decimal', ({ value, scale }) => decimalOf(Buffer.from(value), scale)],
]);

/**
 * Proto3 writes nothing for a field that holds its default, so an id of 0 or an enum's first name is filled in.
 * A 0 in the field named `timeField` is not, since it means no time and not 1970.
 */
export function messageReader(timeField: string): (type: protobuf.Type, reader: protobuf.Reader) => unknown {
  const timeName = timeField.slice(timeField.lastIndexOf('.') + 1).toLowerCase();

  function jsonOf(message: Message, type: protobuf.Type): unknown {
    const conversion = WELL_KNOWN.get(type.fullName);
    if (conversion) return conversion(message, type);
    const json: Message = {};
    for (const field of type.fieldsArray) {
      const { name } = field;
      const isSet = Object.hasOwn(message, name);
      if (
        !isSet &&
        (field.hasPresence || field.resolvedType instanceof protobuf.Type || name.toLowerCase() === timeName)
      )
        continue;
      json[name] = fieldOf(message[name], field);
    }
    return json;
  }

  function fieldOf(value: Message, field: protobuf.Field): unknown {
    if (field instanceof protobuf.MapField) {
      const keyOf = (key: string): string => (field.keyType.endsWith('64') ? longKey(key, field.keyType) : key);
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [keyOf(key), elementOf(each, field)]));
    }
    if (!field.repeated) return elementOf(value, field);
    const elements = value.map((each: Message) => elementOf(each, field));
    // A registry can write a map out as the list of entries that it is on the wire.
    return field.resolvedType?.getOption('map_entry')
      ? Object.fromEntries(elements.map((entry: Message) => [entry.key, entry.value]))
      : elements;
  }

  function elementOf(value: unknown, { resolvedType: type }: protobuf.Field): unknown {
    if (type instanceof protobuf.Type) return value && jsonOf(value as Message, type);
    return type ? (type.valuesById[value as number] ?? value) : scalarOf(value);
  }

  return (type, reader) => jsonOf(type.decode(reader), type);
}

function scalarOf(value: unknown): unknown {
  if (typeof value !== 'object') return value;
  if (Buffer.isBuffer(value)) return bytesAsText(value);
  // Empty bytes are an empty array. Any other object is a 64-bit integer.
  return Array.isArray(value) || value instanceof Uint8Array ? '' : exactInteger(BigInt(String(value)));
}

function longKey(hash: string, type: string): string {
  return String(protobuf.util.longFromKey(hash, !/^(int|sint|sfixed)/.test(type)));
}
