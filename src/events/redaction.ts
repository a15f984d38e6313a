// A topic cannot be edited, so deleted documents are taken out of its events as they are read.
import type { Deletions, Versioned } from '../storage/deletions.ts';
import type { LogRecord } from '../storage/log.ts';
import type { EventKind } from './event-kind.ts';
import { withoutSource } from './event-source.ts';

/**
 * An event record's `origin`: every document whose words the event shows, each with its version. That tells a deleted
 * document from a later one with the same id. If the record's key is the only such id, `String(version)` will do.
 */
export function originOf(documents: readonly Versioned[]): string {
  return JSON.stringify(documents.map(({ id, version }) => [id, version]));
}

/** Undefined for a record that does not say, as those of 0.1.1 do not. */
function versionsIn({ key, origin }: LogRecord): [id: string, version: number][] | undefined {
  try {
    const parsed = origin === undefined ? undefined : JSON.parse(withoutSource(origin));
    return typeof parsed === 'number' ? [[String(key), parsed]] : parsed;
  } catch {
    // The log cuts a very long origin short.
    return undefined;
  }
}

/** The record as it may be shown. It has no value if nothing of its event is left. */
export function redact(kind: EventKind, record: LogRecord, deletions: Deletions): LogRecord {
  if (!record.value || !deletions.anySince(0)) return record;
  const listed = versionsIn(record);
  if (listed && !listed.some(([id, version]) => deletions.has(id, version))) return record;

  const versions = new Map(listed);
  const isDeleted = (id: string): boolean => {
    const version = versions.get(id);
    return version === undefined ? deletions.mayHave(id, record.time) : deletions.has(id, version);
  };
  const event = JSON.parse(record.value.toString());
  const left = kind.redact(event, isDeleted, [...versions.keys()]);
  if (left === event) return record;
  // Without its source, no query can look at the text of a deleted document.
  const origin = record.origin && isDeleted(String(record.key)) ? withoutSource(record.origin) : record.origin;
  if (left) return { ...record, origin, value: Buffer.from(JSON.stringify({ ...left, redacted: true })) };
  return { ...record, key: null, value: null, origin: undefined };
}
