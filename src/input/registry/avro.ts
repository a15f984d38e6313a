import avsc from 'avsc';
import { MAX_VALUES } from '../records/limits.ts';
import type { Schema } from './schema.ts';
import { bytesAsText, decimalOf, exactInteger, isoTime, NANOS, scaled, uuidOf } from './values.ts';

type Definition = Record<string, unknown>;
type Options = Partial<avsc.ForSchemaOptions> & { registry: Record<string, avsc.Type> };
// biome-ignore lint/suspicious/noExplicitAny: each conversion knows the type that it is given
type Conversion = (value: any) => unknown;

const { Type, types } = avsc;
/** A record is read with its writer's schema, so these play no part. avsc is stricter about them than Java is. */
const UNUSED_ATTRIBUTES = new Set(['default', 'aliases', 'order']);
const KINDS = new Set('null boolean int long float double bytes string record error enum array map fixed'.split(' '));

const time =
  (unit: bigint, zone: 'Z' | ''): Conversion =>
  (count: number | string) =>
    isoTime(BigInt(count) * unit)?.concat(zone) ?? count;
const date: Conversion = (days: number) => isoTime(BigInt(days) * NANOS.day)?.split('T')[0] ?? days;

/** By logical type, or by the name that Debezium gives a column's type. */
const TIMES = new Map<unknown, Conversion>([
  ['date', date],
  ['timestamp-millis', time(NANOS.milli, 'Z')],
  ['timestamp-micros', time(NANOS.micro, 'Z')],
  ['timestamp-nanos', time(NANOS.nano, 'Z')],
  ['local-timestamp-millis', time(NANOS.milli, '')],
  ['local-timestamp-micros', time(NANOS.micro, '')],
  ['local-timestamp-nanos', time(NANOS.nano, '')],
  ['io.debezium.time.Date', date],
  ['io.debezium.time.Timestamp', time(NANOS.milli, '')],
  ['io.debezium.time.MicroTimestamp', time(NANOS.micro, '')],
  ['io.debezium.time.NanoTimestamp', time(NANOS.nano, '')],
]);

const VARIABLE_SCALE_DECIMAL = 'io.debezium.data.VariableScaleDecimal';
const VARIABLE_SCALE_FIELDS = [
  { name: 'scale', type: 'int' },
  { name: 'value', type: { type: 'bytes', logicalType: 'decimal' } },
];

/** avsc's own long refuses values past 2^53. Nothing is ever written with this one. */
const EXACT_LONG = types.LongType.__with({
  fromBuffer: (bytes: Buffer) => exactInteger(bytes.readBigInt64LE()),
  toBuffer: Buffer.from,
  fromJSON: Number,
  toJSON: Number,
  isValid: () => true,
  compare: () => 0,
});

/** How many more values the record that is being read may hold. A damaged length can promise billions. */
let allowance = 0;

/** A type whose values are counted, and converted, as they are read. */
class Converted extends types.LogicalType {
  constructor(
    type: avsc.Type,
    private readonly convert: Conversion = (value) => value,
  ) {
    super(type);
  }

  protected override _fromValue(value: unknown): unknown {
    if (--allowance < 0) throw new Error(`it is damaged, or holds more than the limit of ${MAX_VALUES} values`);
    // avsc gives undefined past the record's end, and reports that afterwards.
    return value === undefined ? value : this.convert(value);
  }
}

/** The last source is the schema itself. Those before it define the names that it uses. */
export function avroSchema(sources: readonly string[]): Schema {
  const options: Options = { registry: Object.create(null), wrapUnions: 'never', omitRecordMethods: true };
  const prepared = new WeakSet<object>();
  const typeOf = (definition: unknown): avsc.Type => Type.forSchema(definition as avsc.Schema, options);
  const counted = (definition: unknown): avsc.Type => {
    const type = typeOf(definition);
    return type instanceof Converted ? type : new Converted(type);
  };
  /** Leaves a definition to avsc. */
  const plain = (definition: object): avsc.Type => {
    prepared.add(definition);
    return typeOf(definition);
  };

  options.typeHook = (given) => {
    if (typeof given === 'string' || prepared.has(given)) return undefined;
    // avsc gives a union's value without a wrapper only if it can tell the branches apart, or if they are logical types.
    if (Array.isArray(given)) return plain(given.map((branch) => (branch === 'null' ? branch : counted(branch))));
    const definition: Definition = { ...given };
    const { type: kind, items, values } = definition;
    if (!KINDS.has(kind as string)) return typeOf(kind);
    if (kind === 'array') definition.items = counted(items);
    if (kind === 'map') definition.values = counted(values);
    if (definition['connect.name'] === VARIABLE_SCALE_DECIMAL) definition.fields = VARIABLE_SCALE_FIELDS;
    const type = kind === 'long' ? EXACT_LONG : plain(definition);
    const conversion = conversionOf(definition);
    if (!conversion) return type;
    const converted = new Converted(type, conversion);
    if (type.name) options.registry[type.name] = converted;
    return converted;
  };

  const definitions = sources.map((text) =>
    JSON.parse(text, (name, value) => (UNUSED_ATTRIBUTES.has(name) ? undefined : value)),
  );
  const type = definitions.map(typeOf).at(-1) as avsc.Type;
  return {
    format: 'Avro',
    read(payload) {
      allowance = MAX_VALUES;
      // Confluent's serializers write a value of the type `bytes` with no length before it.
      return type.branchName === 'bytes' ? payload : type.fromBuffer(payload);
    },
  };
}

function conversionOf({
  type,
  logicalType,
  scale = 0,
  size,
  'connect.name': connectName,
}: Definition): Conversion | undefined {
  if (type === 'int' || type === 'long') return TIMES.get(logicalType) ?? TIMES.get(connectName);
  if (connectName === VARIABLE_SCALE_DECIMAL) return (decimal) => scaled(BigInt(decimal.value ?? 0), decimal.scale);
  if (type !== 'bytes' && type !== 'fixed') return undefined;
  if (logicalType === 'decimal') return (bytes: Buffer) => decimalOf(bytes, Number(scale));
  return logicalType === 'uuid' && size === 16 ? uuidOf : bytesAsText;
}
