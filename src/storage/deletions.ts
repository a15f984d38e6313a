// A record of the deletions topic is a format byte, and then two doubles for each delete: its id's hash and its version.
import { hash } from 'node:crypto';
import { checkFormat } from './errors.ts';
import type { LogRecord, NewRecord } from './log.ts';

const FORMAT = 1;
const ENTRY_BYTES = 16;
const RECORD_ENTRIES = 10_000;
/** Under 100 MB of memory. */
export const MAX_DELETIONS = 1_000_000;

/** A document as it was at one change of the corpus, or the delete of one. */
export interface Versioned {
  readonly id: string;
  /** That of the change's entry in the ordered log. */
  readonly version: number;
}

/** 52 bits, which a double holds exactly. The topic outlives all others, so it holds no id. */
export function hashOf(id: string): number {
  return Number.parseInt(hash('sha1', id).slice(0, 13), 16);
}

export function deletionRecords(deletes: readonly Versioned[]): NewRecord[] {
  const records: NewRecord[] = [];
  for (let from = 0; from < deletes.length; from += RECORD_ENTRIES) {
    const part = deletes.slice(from, from + RECORD_ENTRIES);
    const value = Buffer.alloc(1 + part.length * ENTRY_BYTES, FORMAT);
    for (const [i, { id, version }] of part.entries()) {
      value.writeDoubleLE(version, value.writeDoubleLE(hashOf(id), 1 + i * ENTRY_BYTES));
    }
    records.push({ key: null, value });
  }
  return records;
}

/**
 * The latest delete of each id. Past its capacity it forgets the oldest deletes, and then takes every document from
 * before them for deleted: it may hide too much, but never too little.
 */
export class Deletions {
  private readonly capacity: number;
  /** By hash, the oldest delete first. */
  private readonly versions = new Map<number, number>();
  private oldest: Iterator<[number, number]> | undefined;
  private latest = Number.NEGATIVE_INFINITY;
  private forgotten = { version: Number.NEGATIVE_INFINITY, time: Number.NEGATIVE_INFINITY };

  constructor(capacity: number = MAX_DELETIONS) {
    this.capacity = capacity;
  }

  /** `isAfterGap` says that earlier records of the topic were left unread. */
  add({ value, time }: Pick<LogRecord, 'value' | 'time'>, isAfterGap = false): void {
    if (!value) return;
    checkFormat('The deletions topic', value[0], FORMAT);
    const { versions } = this;
    for (let at = 1; at < value.length; at += ENTRY_BYTES) {
      const key = value.readDoubleLE(at);
      const version = Math.max(value.readDoubleLE(at + 8), versions.get(key) ?? 0);
      if (isAfterGap) this.forget(version, time);
      versions.delete(key);
      versions.set(key, version);
      this.latest = Math.max(this.latest, version);
      if (versions.size <= this.capacity) continue;
      // A new iterator would step over every entry that has been removed.
      this.oldest ??= versions.entries();
      const [oldKey, oldVersion] = this.oldest.next().value;
      versions.delete(oldKey);
      this.forget(oldVersion, time);
    }
  }

  /** A version that no known delete comes after. */
  get version(): number {
    return Math.max(this.latest, 0);
  }

  /** Whether any document has been deleted since this version. */
  anySince(version: number): boolean {
    return version < this.latest;
  }

  /** Whether the id was deleted after this version of it. A caller that asks often can keep the id's `hash`. */
  has(id: string, version: number, hash?: number): boolean {
    if (!this.anySince(version)) return false;
    return version < this.forgotten.version || version < (this.versions.get(hash ?? hashOf(id)) ?? 0);
  }

  /** For a record that does not say which version it shows: whether any delete of the id may apply to it. */
  mayHave(id: string, writtenAt: number): boolean {
    return writtenAt <= this.forgotten.time || this.versions.has(hashOf(id));
  }

  private forget(version: number, time: number): void {
    this.forgotten = { version: Math.max(version, this.forgotten.version), time: Math.max(time, this.forgotten.time) };
  }
}
