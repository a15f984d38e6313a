import type { TimeZone } from './time-zone.ts';

/**
 * Epoch milliseconds of a day or a time in ISO 8601, or NaN. One with no zone is in `zone`. At the end of a period
 * (`isEnd`) a day is included, so it gives the start of the next.
 */
export function instantOf(time: string, zone: TimeZone, isEnd = false): number {
  const isDay = !time.includes('T');
  if (/T.*[Z+-]/.test(time)) return Date.parse(time);
  const wall = Date.parse(isDay ? time : `${time}Z`);
  if (Number.isNaN(wall)) return wall;
  return isDay ? zone.startOfDay(zone.instantOf(wall), isEnd ? 1 : 0) : zone.instantOf(wall);
}
