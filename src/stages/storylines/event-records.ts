import { withoutSource } from '../../events/event-source.ts';
import type { StorylineEvent } from '../../events/storyline-event.ts';
import type { Versioned } from '../../storage/deletions.ts';
import type { Log, LogRecord } from '../../storage/log.ts';
import { readRange } from '../../storage/log-range.ts';

export const TOPIC = 'storylines';

/** An event as it is stored, before any redaction. */
export interface StoredEvent {
  readonly event: StorylineEvent;
  readonly document: Versioned;
  /** The document that gave the storyline its title. */
  readonly representative: Versioned;
}

/** Undefined for a record that the stage did not write, or that a purge has emptied. */
export function parseRecord({ value, origin }: LogRecord): StoredEvent | undefined {
  try {
    const event: StorylineEvent = JSON.parse(String(value));
    const listed: number | [string, number][] = JSON.parse(withoutSource(String(origin)));
    const sources = typeof listed === 'number' ? [[event.id, listed] as const] : listed;
    const [document, representative = document] = sources.map(([id, version]) => ({ id, version }));
    return typeof event.storyline.id === 'string' && document ? { event, document, representative } : undefined;
  } catch {
    return undefined;
  }
}

/** At least the latest `count` events that the topic still has, in no fixed order. */
export async function* latestEvents(log: Log, count: number): AsyncIterable<StoredEvent> {
  const [{ start, end }] = await log.bounds(TOPIC);
  // On Kafka each transaction also takes an offset, so one step back may not be enough.
  for (let to = end, missing = count; missing > 0 && to > start; ) {
    const from = Math.max(to - missing - 100, start);
    for await (const { records } of readRange(log, TOPIC, { partition: 0, start: from, end: to })) {
      missing -= records.length;
      for (const record of records) {
        const stored = parseRecord(record);
        if (stored) yield stored;
      }
    }
    to = from;
  }
}
