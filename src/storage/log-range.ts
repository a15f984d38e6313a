import { hasCode } from './errors.ts';
import type { Batch, Log, LogRecord, PartitionBounds, Topic } from './log.ts';

const RECORD_READ_BYTES = 64 * 1024;
/** A read takes more than its own record only if the next that is wanted lies this near. */
const NEAR_OFFSETS = 500;

/** The batches of one partition from `start` up to `end`, which must lie within its bounds. */
export async function* readRange(
  log: Log,
  topic: Topic,
  { partition, start, end }: PartitionBounds,
): AsyncIterable<Batch> {
  const reader = log.reader(topic, partition);
  try {
    for (let from = start; from < end; ) {
      const { records, next } = await reader.read(from, { waitMs: 100 });
      from = Math.min(next, end);
      yield { records: records.filter(({ offset }) => offset < end), next: from, end };
    }
  } finally {
    await reader.close();
  }
}

/**
 * For each of `wanted`, its record in one partition of the documents topic, or undefined if the topic has dropped it.
 * `arrival` is when the record was written. Give them in the order of their offsets, so that they can share reads.
 */
export async function* fetchRecords<W extends { readonly offset: number; readonly arrival?: number }>(
  log: Log,
  partition: number,
  wanted: readonly W[],
  topic: Topic = 'documents',
): AsyncIterable<[W, LogRecord | undefined]> {
  const reader = log.reader(topic, partition);
  try {
    let batch: Batch | undefined;
    for (const [i, each] of wanted.entries()) {
      if (!batch || each.offset >= batch.next) {
        const hasNeighbor = wanted[i + 1]?.offset < each.offset + NEAR_OFFSETS;
        batch = await reader
          .read(each.offset, { waitMs: 0, maxBytes: hasNeighbor ? RECORD_READ_BYTES : 1 })
          .catch((error) => (hasCode(error, 'OUT_OF_RANGE') ? undefined : Promise.reject(error)));
      }
      // A recreated topic has another record at that offset.
      yield [
        each,
        batch?.records.find(({ offset, time }) => offset === each.offset && time === (each.arrival ?? time)),
      ];
    }
  } finally {
    await reader.close();
  }
}

/** Every record that a topic holds now, one partition after the other. */
export async function* readAll(log: Log, topic: Topic): AsyncIterable<LogRecord> {
  for (const bounds of await log.bounds(topic)) {
    for await (const { records } of readRange(log, topic, bounds)) yield* records;
  }
}

/** The records of one partition in growing steps from `end` back to `start`. Within a step, the oldest is first. */
export async function* readBackward(
  log: Log,
  topic: Topic,
  { partition, start, end }: PartitionBounds,
): AsyncIterable<LogRecord[]> {
  const reader = log.reader(topic, partition);
  try {
    for (let to = end, step = 128; to > start; to -= step, step = Math.min(2 * step, 4096)) {
      let records: LogRecord[] = [];
      for (let from = Math.max(to - step, start); from < to; ) {
        const batch = await reader.read(from, { waitMs: 100 });
        records = records.concat(batch.records.filter(({ offset }) => offset < to));
        from = batch.next;
      }
      yield records;
    }
  } finally {
    await reader.close();
  }
}
