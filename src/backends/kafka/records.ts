// Maps the log's records to Kafka's and back.
import type { LogRecord, NewRecord, Route, Topic } from '../../storage/log.ts';
import type { PartitionRecords, Producer } from './client/producer.ts';
import type { FetchedRecord, KafkaRecord } from './client/record-batch.ts';

const ORIGIN_HEADER = 'termstream-origin';
const CANONICAL_HEADER = 'termstream-document';
const ROUTE_HEADER = 'termstream-route';
/** Confluent's serializers can put a schema's id here. It is moved to its usual place, before the bytes, where a dead letter keeps it. */
const KEY_SCHEMA_HEADER = '__key_schema_id';
const VALUE_SCHEMA_HEADER = '__value_schema_id';
const ROUTE = /^(\d{1,15}) (-?\d{1,5}) (forward|history|revision)$/;
const MAX_ORIGIN_BYTES = 8192;
/** The last instant of the year 9999. */
const LATEST_TIME = 253_402_300_799_999;

/** A search reads single documents for its snippets, and has to unpack the whole batch of each. */
const DOCUMENT_BATCH_BYTES = 256 * 1024;

/** How a topic's batches differ from the others. gzip is for other programs, and none of them reads the ordered log. */
export function packingOf(
  topic: Topic,
  { compression }: Producer,
): Pick<PartitionRecords, 'batchBytes' | 'compression'> {
  if (topic === 'documents') return { batchBytes: DOCUMENT_BATCH_BYTES };
  return topic === 'ordered' && compression === 'gzip' ? { compression: 'lz4' } : {};
}

export function toKafkaRecord(record: NewRecord): KafkaRecord {
  const { key, value, origin, canonical, route } = record;
  if (!origin && !canonical && !route) return record;
  const headers: [string, string][] = origin ? [[ORIGIN_HEADER, origin]] : [];
  if (canonical) headers.push([CANONICAL_HEADER, '']);
  if (route) headers.push([ROUTE_HEADER, `${route.time} ${route.from} ${route.kind}`]);
  return { key, value, headers };
}

export function toLogRecord(fetched: FetchedRecord): LogRecord {
  const { headers, offset, timestamp } = fetched;
  let { key, value } = fetched;
  let origin: string | undefined;
  let canonical = false;
  let route: Route | undefined;
  for (const [name, text] of headers ?? []) {
    if (name === ORIGIN_HEADER) origin = text?.toString('utf8', 0, MAX_ORIGIN_BYTES);
    else if (name === CANONICAL_HEADER) canonical = true;
    else if (name === ROUTE_HEADER) route = routeOf(String(text));
    else if (name === KEY_SCHEMA_HEADER) key = text && Buffer.isBuffer(key) ? Buffer.concat([text, key]) : key;
    else if (name === VALUE_SCHEMA_HEADER) value = text && value ? Buffer.concat([text, value]) : value;
  }
  return {
    key,
    value,
    origin,
    canonical,
    route,
    offset,
    time: Math.min(Math.max(route?.time ?? timestamp, 0), LATEST_TIME),
  };
}

function routeOf(text: string): Route | undefined {
  const [, time, from, kind] = ROUTE.exec(text) ?? [];
  return kind ? { time: Number(time), from: (Number(from) << 16) >> 16, kind: kind as Route['kind'] } : undefined;
}
