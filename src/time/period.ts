import { z } from 'zod';
import { instantOf } from './iso-time.ts';
import type { TimeZone } from './time-zone.ts';

/** Epoch milliseconds. The end is not part of it. */
export type Period = [from: number, to: number];

const isoTime = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

function edgeOf(time: string, zone: TimeZone, isEnd: boolean): number {
  return isoTime.safeParse(time).success ? instantOf(time, zone, isEnd) : Number.NaN;
}

/**
 * Each end is a day or a time in ISO 8601, or open. One with no zone is in `zone`, and a day at the end is included.
 * Undefined if either is no time, or the end does not come after the start.
 */
export function periodBetween(from: string | undefined, to: string | undefined, zone: TimeZone): Period | undefined {
  const start = from === undefined ? Number.NEGATIVE_INFINITY : edgeOf(from, zone, false);
  const end = to === undefined ? Number.POSITIVE_INFINITY : edgeOf(to, zone, true);
  return start < end ? [start, end] : undefined;
}

/** A day, or START/END. */
export function parsePeriod(period: string, zone: TimeZone): Period | undefined {
  const [first, last = first, ...rest] = period.split('/');
  return rest.length > 0 ? undefined : periodBetween(first, last, zone);
}
