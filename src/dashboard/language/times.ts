// Every time on the page is in the stream's zone, so that it agrees with the days of periods and trend windows.
import { instantOf } from '../../time/iso-time.ts';
import { TimeZone, UTC } from '../../time/time-zone.ts';
import { language } from './translate.tsx';

export const DAY_MS = 86_400_000;

const DATE = { year: 'numeric', month: 'short', day: 'numeric' } as const;
const HOUR = { hour: '2-digit', minute: '2-digit' } as const;
const STYLES = { clock: { ...HOUR, second: '2-digit' }, date: DATE, dateTime: { ...DATE, ...HOUR } } as const;

const formats = new Map<string, Intl.DateTimeFormat>();
let zone = UTC;

export interface Interval {
  readonly start: string;
  readonly end: string;
}

export function streamZone(): TimeZone {
  return zone;
}

export function setStreamZone(name: string): void {
  zone = TimeZone.named(name);
}

function formatOf(style: keyof typeof STYLES): Intl.DateTimeFormat {
  const key = `${style} ${language()} ${zone.name}`;
  const options = { ...STYLES[style], hourCycle: 'h23', timeZone: zone.name } as const;
  const format = formats.get(key) ?? new Intl.DateTimeFormat(language() === 'ko' ? 'ko' : 'en-GB', options);
  formats.set(key, format);
  return format;
}

export function clock(time: number): string {
  return formatOf('clock').format(time);
}

const isMidnight = (time: number): boolean => zone.startOfDay(time) === time;

/** Many sources give only a day, which is stored as its first instant. */
export function dateTime(iso: string): string {
  const time = Date.parse(iso);
  return formatOf(isMidnight(time) ? 'date' : 'dateTime').format(time);
}

/** The time of day for today, and with its date otherwise. */
export function moment(iso: string): string {
  const time = Date.parse(iso);
  return zone.dateOf(time) === today() && !isMidnight(time) ? clock(time) : dateTime(iso);
}

/** From one moment to another, both included. Times of day are only shown within one day. */
export function between({ start, end }: Interval): string {
  const [from, to] = [Date.parse(start), Date.parse(end)];
  const showsHours = zone.dateOf(from) === zone.dateOf(to) && !isMidnight(to);
  return formatOf(showsHours ? 'dateTime' : 'date').formatRange(from, to);
}

/** Its end is not part of it. */
export function span({ start, end }: Interval): string {
  const [from, to] = [Date.parse(start), Date.parse(end)];
  return isMidnight(from) && isMidnight(to)
    ? formatOf('date').formatRange(from, to - 1)
    : formatOf('dateTime').formatRange(from, to);
}

/** Days are written as 2026-05-01. */
export function today(): string {
  return zone.dateOf(Date.now());
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** Undefined if either is no day and no time. */
export function intervalOf(from: string, to: string): Interval | undefined {
  const [start, end] = [instantOf(from, zone), instantOf(to, zone, true)];
  return start < end ? { start: new Date(start).toISOString(), end: new Date(end).toISOString() } : undefined;
}
