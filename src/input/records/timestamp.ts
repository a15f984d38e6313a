import { TimeZone, UTC } from '../../time/time-zone.ts';
import { isObject } from './json.ts';
import { excerpt, Refusal } from './limits.ts';
import { SHARED_NAMES, USUAL_HOURS } from './zone-names.ts';

export type DateOrder = 'dmy' | 'mdy';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const HOUR_MS = 3_600_000;
const YEAR_MS = 365 * 24 * HOUR_MS;
const YEAR_2100 = Date.UTC(2100, 0);
/** What follows the century in a date of 8, 12, 14 and 17 digits. */
const DATE_DIGITS = [1e6, 1e10, 1e12, 1e15];
const YEAR_0 = Date.parse('0000-01-01T00:00:00Z');
const YEAR_10000 = Date.parse('+010000-01-01T00:00:00Z');

/** Matches only days that exist in their month, since `Date.parse` reads 31 April as 1 May. */
const SURE_DAY = String.raw`\d\d-(?:[01]\d|2[0-8])|(?!02)\d\d-(?:29|30)|(?:0[13578]|1[02])-31`;
const ISO_WITH_ZONE = new RegExp(String.raw`^\d{4}-(?:${SURE_DAY})T\d\d:\d\d:\d\d(?:\.\d{3})?(?:Z|[+-]\d\d:\d\d)$`);
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const KOREAN_WEEKDAY = / ?(?:\([월화수목금토일](?:요일)?\)|[월화수목금토일]요일)/;
/** Such as `(KST)` or `[Asia/Seoul]` after a time. */
const ZONE_REMARK = /(?<=\d{2}:?\d{2}|z|[ap]m|gmt|utc?) ?(?:\((.*)\)|\[(.*)\]| ([a-z]+\/[a-z_/-]+))$/;
const TIME = String.raw`(?:(?<half>오전|오후) ?)?(?<hour>\d\d?)(?:(?::|시 ?)(?<minute>\d\d?)분?(?:[: ](?<second>\d\d?)초?(?:[.,](?<fraction>\d+))?)?|시|(?= ?[ap]\.?m))(?: ?(?<meridiem>[ap])\.?m\.?)?`;
const ZONE = String.raw`(?: ?(?<zone>[a-z]{1,4})?(?:(?<sign>[+-])(?<zoneHour>\d\d?)(?::?(?<zoneMinute>\d\d))?(?: [a-z]{3,4})?)?)`;
const CLOCK = `(?:(?:t|,? |,? at |:)${TIME}${ZONE})?`;
/** `Date.parse` is no help past ISO 8601 with a zone: it assumes the machine's zone, and takes "ticket 12" for a date. */
const FORMS = [
  String.raw`(?<year>\d{4})[-/.년年] ?(?<month>\d\d?)[-/.월月] ?(?<day>\d\d?)[.일日]?${CLOCK}`,
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?:[t ]?(?<hour>\d\d)(?<minute>\d\d)(?:(?<second>\d\d)(?:[.,]?(?<fraction>\d+))?)?${ZONE})?`,
  String.raw`(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ](?<month>[a-z]{3,9})\.?,?[-/ ](?<year>\d{4}|\d\d)${CLOCK}`,
  String.raw`(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})${CLOCK}`,
  String.raw`(?<month>[a-z]{3}) (?<day>\d\d?) ${TIME}${ZONE} (?<year>\d{4})`,
  String.raw`(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})${CLOCK}`,
  String.raw`(?<first>\d\d?)[-/](?<other>\d\d?)[-/](?<year>\d{4}|\d\d)${CLOCK}`,
].map((form) => new RegExp(`^${form}$`));

type Parts = Partial<Record<string, string>>;

/** Epoch milliseconds. A time with no zone is in `zone`. Throws a `Refusal`. */
export function parseTimestamp(value: unknown, order?: DateOrder, zone: TimeZone = UTC): number {
  const time =
    typeof value === 'string'
      ? fromText(value, order, zone)
      : typeof value === 'number'
        ? fromNumber(value, zone)
        : fromStructure(value, zone);
  if (time >= YEAR_0 && time < YEAR_10000) return time;
  throw unreadable(
    value,
    'is not a time; use ISO 8601 (2026-05-01T09:30:00Z), RFC 2822 or epoch seconds, or name another field with --timestamp-field',
  );
}

function unreadable(value: unknown, cause: string): Refusal {
  const shown = typeof value === 'string' ? value : JSON.stringify(value);
  return new Refusal('INVALID_TIMESTAMP', `the timestamp ${excerpt(shown)} ${cause}`);
}

/** Jackson writes a local time as `[2026, 5, 1, 9, 30]`. Protobuf and Firestore have `{seconds, nanos}`. */
function fromStructure(value: unknown, zone: TimeZone): number {
  if (isObject(value)) {
    const seconds = value.seconds ?? value._seconds ?? value.epochSecond;
    const nanos = value.nanos ?? value.nanoseconds ?? value._nanoseconds ?? value.nano ?? 0;
    return /^-?\d{9,10}$/.test(String(seconds)) ? Number(seconds) * 1000 + Math.floor(Number(nanos) / 1e6) : Number.NaN;
  }
  if (!Array.isArray(value) || value.length > 7 || !value.every(Number.isInteger)) return Number.NaN;
  const [year, month, day, hour = 0, minute = 0, second = 0, nanos = 0] = value;
  // Jackson can be set to write milliseconds there.
  const fraction = String(nanos).padStart(nanos < 1000 ? 3 : 9, '0');
  return fromForms(`${year}-${month}-${day} ${hour}:${minute}:${second}.${fraction}`, undefined, zone);
}

/** A number is an epoch value or the digits of a date. It is refused unless one of the two is far the likelier. */
function fromNumber(value: number, zone: TimeZone, digits?: string): number {
  const size = Math.abs(value);
  if (value === 0) return 0;
  if (size < 1e8 && !isBetween(value, 19e6, 21e6)) {
    throw unreadable(
      value,
      "is not a time: so small a number may be a spreadsheet's day number, days since 1970 or part of a date; write it as 2026-05-01",
    );
  }
  const asDate = (start = '', end = ''): number => fromForms(start + (digits ?? value) + end, undefined, zone);
  // As epoch values, 20260501, 202605010930 and 20260501093000 would fall in 1970, 1976 and 2612.
  if (DATE_DIGITS.some((unit) => isBetween(value, 19 * unit, 21 * unit))) {
    const time = asDate();
    return Number.isNaN(time) ? outOfRange(value) : time;
  }
  const epoch =
    size < 1e11
      ? Math.round(value * 1000)
      : size < 1e14
        ? value
        : size < 1e17
          ? value / 1e3
          : Math.round(value / 1e3) / 1e3;
  // Far ahead, 2026050109 is a date and an hour. 2605010930 and 260501093000 may be dates with a short year.
  const isAhead = size < 1e11 && value > 2e9 && epoch > Date.now() + YEAR_MS;
  if (isAhead && value < 2.1e9 && asDate('', '00')) return asDate('', '00');
  const hasShortYear = (isAhead || isBetween(value, 1e11, 3.6e11)) && asDate('20');
  // The ticks of .NET and of Windows would be nanoseconds before 1992.
  return hasShortYear || Math.abs(epoch) >= YEAR_2100 || isBetween(size, 1e17, 7e17)
    ? outOfRange(value)
    : Math.floor(epoch);
}

function isBetween(value: number, least: number, most: number): boolean {
  return value > least && value < most;
}

function outOfRange(value: number): never {
  throw unreadable(
    value,
    'is not a time whose year is clear, as epoch time or as digits; write it as 2026-05-01T09:30:00Z',
  );
}

function fromText(text: string, order: DateOrder | undefined, zone: TimeZone): number {
  if (ISO_WITH_ZONE.test(text)) return Date.parse(text);
  if (text.length > 100) return Number.NaN;
  const plain = text.toLowerCase().replace(/\s+/g, ' ').trim();
  if (/^-?\d+(?:\.\d+)?$/.test(plain)) return fromNumber(Number(plain), zone, plain);
  const time = plain.replace(WEEKDAY, '').replace(KOREAN_WEEKDAY, '');
  const remark = ZONE_REMARK.exec(time);
  return fromForms(time.slice(0, remark?.index), order, zone, remark?.slice(1).find(Boolean));
}

function fromForms(text: string, order: DateOrder | undefined, zone: TimeZone, remark?: string): number {
  for (const form of FORMS) {
    const parts: Parts | undefined = form.exec(text)?.groups;
    if (!parts) continue;
    const wall = midnight(parts.first ? inOrder(parts, text, order) : parts) + sinceMidnight(parts);
    const { sign, zoneHour, zoneMinute = 0, zone: name = remark } = parts;
    if (Number.isNaN(wall) || Number(zoneHour) > 23 || Number(zoneMinute) > 59) return Number.NaN;
    if (sign) return wall - Number(`${sign}1`) * (Number(zoneHour) * 60 + Number(zoneMinute)) * 60_000;
    return name === undefined ? zone.instantOf(wall) : inNamedZone(wall, name, zone, text);
  }
  return Number.NaN;
}

function inNamedZone(wall: number, name: string, zone: TimeZone, text: string): number {
  const meanings = SHARED_NAMES.get(name) ?? [];
  const own = meanings.find(([hours]) => zone.offsetAt(wall - hours * HOUR_MS) === hours * HOUR_MS);
  const hours = own?.[0] ?? USUAL_HOURS.get(name);
  if (hours !== undefined) return wall - hours * HOUR_MS;
  const shown = name.toUpperCase();
  if (meanings.length > 0) {
    const zones = meanings.map(([, each]) => each).join(' or ');
    throw unreadable(text, `has the ambiguous zone ${shown}; set --time-zone to ${zones}, or write the offset`);
  }
  try {
    return TimeZone.named(name).instantOf(wall);
  } catch {
    throw unreadable(text, `has the unknown zone ${excerpt(shown)}; write the offset, such as +09:00`);
  }
}

function inOrder({ first, other, year = '' }: Parts, text: string, order: DateOrder | undefined): Parts {
  // With a short year, 26/05/01 could start with the year, too.
  const ambiguous =
    year.length === 2 || (Number(first) <= 12 && Number(other) <= 12 && Number(first) !== Number(other));
  if (!order && ambiguous) {
    throw unreadable(text, 'could start with the day or the month; set --date-order to dmy or mdy');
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
  const { half, meridiem, fraction = '' } = parts;
  const [hour, minute, second] = ['hour', 'minute', 'second'].map((name) => Number(parts[name] ?? 0));
  const twelveHour = half ?? meridiem;
  const lastHour = twelveHour ? 12 : minute + second === 0 ? 24 : 23;
  if (hour > lastHour || minute > 59 || second > 60) return Number.NaN;
  const hours = twelveHour ? (hour % 12) + (twelveHour === 'p' || twelveHour === '오후' ? 12 : 0) : hour;
  return ((hours * 60 + minute) * 60 + second) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
}
