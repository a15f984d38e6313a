// An event holds no text. So its record's `origin` starts by saying where its document is, as in `3:1042@`.
import type { NewRecord } from '../storage/log.ts';

const PREFIX = /^(\d+):(\d+)(~?)@/;

/** A record of the documents topic. */
export interface EventSource {
  readonly partition: number;
  readonly offset: number;
  /** The event lacks some of the document's terms, as with `--min-df`. */
  readonly isPruned: boolean;
}

export function sourcePrefix(partition: number, offset: number, isPruned = false): string {
  return `${partition}:${offset}${isPruned ? '~@' : '@'}`;
}

/** Undefined for an event that is not about one document, or that 0.1.1 wrote. */
export function sourceOf({ origin = '' }: NewRecord): EventSource | undefined {
  const found = PREFIX.exec(origin);
  return found ? { partition: Number(found[1]), offset: Number(found[2]), isPruned: found[3] !== '' } : undefined;
}

export function withoutSource(origin: string): string {
  return origin.replace(PREFIX, '');
}
