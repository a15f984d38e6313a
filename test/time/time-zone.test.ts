import fc from 'fast-check';
import { expect, it } from 'vitest';
import { timeZoneSetting } from '../../src/config/input-settings.ts';
import { resolveSettings } from '../../src/config/resolve.ts';
import { parseTimestamp } from '../../src/input/records/timestamp.ts';
import { parsePeriod, periodBetween } from '../../src/time/period.ts';
import { TimeZone } from '../../src/time/time-zone.ts';
import { Timeline } from '../../src/trends/counts/timeline.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const iso = (time) => new Date(time).toISOString().replace(':00.000', '');
const [seoul, newYork] = ['Asia/Seoul', 'America/New_York'].map((name) => TimeZone.named(name));

it.each([
  ['Asia/Seoul', '2026-05-01 09:30', '2026-05-01T00:30Z'],
  ['Asia/Seoul', '2026-05-01', '2026-04-30T15:00Z'],
  ['Asia/Seoul', 20260501, '2026-04-30T15:00Z'],
  ['Asia/Seoul', '2026-05-01 09:30 +0100', '2026-05-01T08:30Z'],
  ['Asia/Seoul', '2026-05-01 09:30 GMT', '2026-05-01T09:30Z'],
  ['Asia/Seoul', 1777627800, '2026-05-01T09:30Z'],
  ['Asia/Kathmandu', '2026-05-01 09:30', '2026-05-01T03:45Z'],
  ['America/New_York', '2026-11-01 01:30', '2026-11-01T05:30Z'],
  ['America/New_York', '2026-03-08 02:30', '2026-03-08T07:00Z'],
  ['America/Santiago', '2026-09-06', '2026-09-06T04:00Z'],
])('in %s, %s is %s', (name, written, expected) => {
  expect(iso(parseTimestamp(written, undefined, TimeZone.named(name)))).toBe(expected);
});

it('a period is made of local days, however long they are', () => {
  expect(parsePeriod('2026-05-01', seoul).map(iso)).toEqual(['2026-04-30T15:00Z', '2026-05-01T15:00Z']);
  expect(parsePeriod('2026-11-01', newYork).map(iso)).toEqual(['2026-11-01T04:00Z', '2026-11-02T05:00Z']);
  expect(periodBetween('2026-05-01T09:00', undefined, seoul)).toEqual([Date.parse('2026-05-01T00:00Z'), Infinity]);
  expect(periodBetween('2026-05-02', '2026-05-01', seoul)).toBeUndefined();
});

it('steps cover time with no gap or overlap, around each change of the clocks', () => {
  const changes = fc.constantFrom(
    ['America/New_York', '2026-03-08T07:00Z'],
    ['America/New_York', '2026-11-01T06:00Z'],
    ['America/Santiago', '2026-09-06T04:00Z'],
    ['America/Havana', '2026-11-01T05:00Z'],
    ['Australia/Lord_Howe', '2026-10-03T15:30Z'],
  );
  const steps = fc.constantFrom(60_000, HOUR / 2, HOUR, 2 * HOUR, 6 * HOUR, DAY, 7 * DAY);
  const property = fc.property(changes, steps, fc.integer({ min: -150, max: 150 }), ([name, change], step, away) => {
    const zone = TimeZone.named(name);
    const time = Date.parse(change) + away * 600_000;
    const start = zone.startOf(time, step);
    const end = zone.after(start, step);
    expect(start <= time && time < end).toBe(true);
    expect([start, end - 1, end].map((each) => zone.startOf(each, step))).toEqual([start, start, end]);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it('trend windows begin at local midnight, also for documents that are dated by day', () => {
  expect(iso(new Timeline(DAY, seoul).startOf(Date.parse('2026-05-01T16:00Z')))).toBe('2026-05-01T15:00Z');
  const timeline = new Timeline(undefined, newYork);
  for (const day of ['2026-10-31', '2026-11-01', '2026-11-02']) {
    timeline.add(timeline.startOf(parseTimestamp(day, undefined, newYork)), []);
  }
  expect([timeline.windows[1].start, timeline.endOf(1)].map(iso)).toEqual(['2026-11-01T04:00Z', '2026-11-02T05:00Z']);
});

it('the setting takes IANA names alone', () => {
  const resolve = (timeZone) => resolveSettings(timeZoneSetting, { flags: { timeZone } }).timeZone;
  expect(['asia/tokyo', 'Asia/Kolkata', 'utc'].map(resolve)).toEqual(['Asia/Tokyo', 'Asia/Kolkata', 'UTC']);
  for (const name of ['BST', 'Asia/Soul', '+09:00']) expect(() => resolve(name)).toThrow('IANA name');
});
