import { type TimeZone, UTC } from '../../time/time-zone.ts';
import { excerpt, Refusal } from './limits.ts';

export type DateOrder = 'dmy' | 'mdy';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** RFC 2822's zones, and others that have one meaning. Hours east of UTC. */
const ZONES = new Map(
  Object.entries({ z: 0, ut: 0, utc: 0, gmt: 0, kst: 9, jst: 9, cet: 1, cest: 2 }).concat(
    Object.entries({ est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 }),
  ),
);
const YEAR_0 = Date.parse('0000-01-01T00:00:00Z');
const YEAR_10000 = Date.parse('+010000-01-01T00:00:00Z');

/** Matches only days that exist in their month, since `Date.parse` reads 31 April as 1 May. */
const SURE_DAY = String.raw`\d\d-(?:[01]\d|2[0-8])|(?!02)\d\d-(?:29|30)|(?:0[13578]|1[02])-31`;
const ISO_WITH_ZONE = new RegExp(String.raw`^\d{4}-(?:${SURE_DAY})T\d\d:\d\d:\d\d(?:\.\d{3})?(?:Z|[+-]\d\d:\d\d)$`);
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME = String.raw`(?:(?<half>오전|오후) ?)?(?<hour>\d\d?)(?::|시 ?)(?<minute>\d\d?)분?(?:[: ](?<second>\d\d?)초?(?:[.,](?<fraction>\d+))?)?(?: ?(?<meridiem>[ap])\.?m\.?)?`;
const ZONE = String.raw`(?: ?(?<zone>[a-z]{1,4})?(?:(?<sign>[+-])(?<zoneHour>\d\d?)(?::?(?<zoneMinute>\d\d))?(?: [a-z]{3,4})?)?)`;
const CLOCK = `(?:(?:t|,? |,? at |:)${TIME}${ZONE})?`;
/** `Date.parse` is no help past ISO 8601 with a zone: it assumes the machine's zone, and takes "ticket 12" for a date. */
const FORMS = [
  String.raw`(?<year>\d{4})(?:[-/.]|년) ?(?<month>\d\d?)(?:[-/.]|월) ?(?<day>\d\d?)[.일]?${CLOCK}`,
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?:t?(?<hour>\d\d)(?<minute>\d\d)(?<second>\d\d)?(?:[.,](?<fraction>\d+))?${ZONE})?`,
  String.raw`(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ](?<month>[a-z]{3,9})\.?,?[-/ ](?<year>\d{4}|\d\d)${CLOCK}`,
  String.raw`(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})${CLOCK}`,
  String.raw`(?<month>[a-z]{3}) (?<day>\d\d?) ${TIME}${ZONE} (?<year>\d{4})`,
  String.raw`(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})${CLOCK}`,
  String.raw`(?<first>\d\d?)[-/](?<other>\d\d?)[-/](?<year>\d{4}|\d\d)${CLOCK}`,
].map((form) => new RegExp(`^${form}$`));

type Parts = Partial<Record<string, string>>;

/** Epoch milliseconds. A time with no zone is in `zone`. Throws a `Refusal`. */
export function parseTimestamp(value: string | number, order?: DateOrder, zone: TimeZone = UTC): number {
  const time = typeof value === 'number' ? fromNumber(value, zone) : fromText(value, order, zone);
  if (time >= YEAR_0 && time < YEAR_10000) return time;
  throw new Refusal(
    'INVALID_TIMESTAMP',
    `the timestamp ${excerpt(String(value))} is not a time; use ISO 8601 (2026-05-01T09:30:00Z), RFC 2822 or epoch seconds, or name another field with --timestamp-field`,
  );
}

function fromNumber(value: number, zone: TimeZone): number {
  // As epoch values, 20260501 and 20260501093000 would fall in 1970 and 2612.
  if ((value > 19e6 && value < 21e6) || (value > 19e12 && value < 21e12))
    return fromForms(String(value), undefined, zone);
  const size = Math.abs(value);
  if (size < 1e11) return Math.round(value * 1000);
  return Math.floor(size < 1e14 ? value : size < 1e17 ? value / 1e3 : Math.round(value / 1e3) / 1e3);
}

function fromText(text: string, order: DateOrder | undefined, zone: TimeZone): number {
  if (ISO_WITH_ZONE.test(text)) return Date.parse(text);
  if (text.length > 100) return Number.NaN;
  // A shorter number is more likely a year or a spreadsheet's day number than a second of January 1970.
  if (/^\s*-?\d{8,}(?:\.\d+)?\s*$/.test(text)) return fromNumber(Number(text), zone);
  const plain = text.toLowerCase().replace(/\s+/g, ' ').trim();
  return fromForms(
    plain.replace(WEEKDAY, '').replace(/(?<=\d{2}:?\d{2}|z|gmt|utc?) ?(?:\(.*\)|\[.*\])$/, ''),
    order,
    zone,
  );
}

function fromForms(text: string, order: DateOrder | undefined, zone: TimeZone): number {
  for (const form of FORMS) {
    const parts: Parts | undefined = form.exec(text)?.groups;
    if (!parts) continue;
    const time = midnight(parts.first ? inOrder(parts, text, order) : parts) + sinceMidnight(parts);
    return parts.zone || parts.sign ? time : zone.instantOf(time);
  }
  return Number.NaN;
}

function inOrder({ first, other, year = '' }: Parts, text: string, order: DateOrder | undefined): Parts {
  // With a short year, 26/05/01 could start with the year, too.
  const ambiguous =
    year.length === 2 || (Number(first) <= 12 && Number(other) <= 12 && Number(first) !== Number(other));
  if (!order && ambiguous) {
    throw new Refusal(
      'INVALID_TIMESTAMP',
      `the timestamp ${excerpt(text)} could start with the day or the month; set --date-order to dmy or mdy`,
    );
  }
  const dayFirst = order ? order === 'dmy' : Number(first) > 12;
  return dayFirst ? { year, day: first, month: other } : { year, month: first, day: other };
}

function midnight({ year = '', month = '', day }: Parts): number {
  const monthIndex = /^\d/.test(month) ? Number(month) - 1 : MONTHS.findIndex((name) => name.startsWith(month));
  const century = year.length > 2 ? 0 : Number(year) < 50 ? 2000 : 1900;
  const date = new Date(0);
  date.setUTCFullYear(century + Number(year), monthIndex, Number(day));
  return date.getUTCMonth() === monthIndex ? date.getTime() : Number.NaN;
}

function sinceMidnight(parts: Parts): number {
  const { half, meridiem, fraction = '', zone = 'z', sign } = parts;
  const [hour, minute, second, zoneHour, zoneMinute] = ['hour', 'minute', 'second', 'zoneHour', 'zoneMinute'].map(
    (name) => Number(parts[name] ?? 0),
  );
  const twelveHour = half ?? meridiem;
  const lastHour = twelveHour ? 12 : minute + second === 0 ? 24 : 23;
  if (hour > lastHour || minute > 59 || second > 60 || zoneHour > 23 || zoneMinute > 59) return Number.NaN;
  const hours = twelveHour ? (hour % 12) + (twelveHour === 'p' || twelveHour === '오후' ? 12 : 0) : hour;
  const east = (ZONES.get(zone) ?? Number.NaN) * 60 + (sign === '-' ? -1 : 1) * (zoneHour * 60 + zoneMinute);
  return ((hours * 60 + minute - east) * 60 + second) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
}
