import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseTimestamp } from '../../src/input/records/timestamp.ts';
import { TimeZone } from '../../src/time/time-zone.ts';

// Whatever zone the machine is in, a time with none is UTC.
process.env.TZ = 'Asia/Seoul';

function reasonFor(value) {
  try {
    return parseTimestamp(value);
  } catch (refusal) {
    return refusal.reason;
  }
}

describe('timestamps', () => {
  it.each([
    '2026-05-01T09:30:00Z',
    '2026-05-01T09:30:00',
    '2026-05-01t09:30z',
    '2026-05-01T18:30:00+09:00',
    '2026-05-01T04:00:00.000000-0530',
    '2026-05-01 09:30:00+00',
    '2026-05-01 18:30:00 +0900 KST',
    '2026-05-01 09:30:00,000 UTC',
    '2026-05-01T18:30+09:00[Asia/Seoul]',
    '20260501T093000Z',
    20260501093000,
    'Fri, 01 May 2026 09:30:00 GMT',
    'Fri, 1 May 2026 18:30 +0900 (KST)',
    '1 May 26 05:30:00 EDT',
    'Fri, 01 May 2026 09:30:00',
    'Fri May 01 09:30:00 +0000 2026',
    'Fri May  1 09:30:00 2026',
    'Fri May 01 2026 18:30:00 GMT+0900 (Korean Standard Time)',
    '01/May/2026:09:30:00 +0000',
    'May 1, 2026 9:30\u202fAM',
    '2026/05/01 09:30',
    '2026. 5. 1. 오전 9:30:00',
    '2026년 5월 1일 9시 30분',
    '01.05.2026 09:30',
    202605010930,
    '202605010930',
    '20260501093000000',
    { seconds: '1777627800', nanos: 0 },
    '2026년 5월 1일 금요일 오전 9:30',
    '2026.05.01(금) 09:30',
    '2026-05-01 18:30 (KST)',
    '2026-05-01 18:30 KST+9',
    '2026-05-01T18:30[Asia/Seoul]',
    '2026-05-01 19:30:00 AEST',
    1777627800,
    '1777627800',
    '1777627800.0',
    1777627800000,
    '1777627800000',
    1777627800000000,
    1777627800000000000,
  ])('%s is the same instant', (value) => expect(parseTimestamp(value)).toBe(Date.UTC(2026, 4, 1, 9, 30)));

  it.each([
    ['2026-05-01', '2026-05-01T00:00Z'],
    [20260501, '2026-05-01T00:00Z'],
    ['2026-04-30T24:00:00', '2026-05-01T00:00Z'],
    ['2026-05-01 12:05 am', '2026-05-01T00:05Z'],
    ['2026-05-01 오후 12:05', '2026-05-01T12:05Z'],
    ['2024-02-29T00:00:00Z', '2024-02-29T00:00Z'],
    ['13/05/2026', '2026-05-13T00:00Z'],
    ['5/13/2026 1:00 PM', '2026-05-13T13:00Z'],
    [[2026, 5, 1, 9, 30, 4], '2026-05-01T09:30:04Z'],
    [[2026, 5, 1, 9, 30, 4, 250_000_000], '2026-05-01T09:30:04.250Z'],
    [[2026, 5, 1], '2026-05-01T00:00Z'],
    [2026050109, '2026-05-01T09:00Z'],
    ['2026년 5월 1일 금요일 오후 3:30', '2026-05-01T15:30Z'],
    ['2026년 5월 1일 오후 3시', '2026-05-01T15:00Z'],
    ['May 1, 2026 at 3 PM', '2026-05-01T15:00Z'],
    [0, '1970-01-01T00:00Z'],
    [1777627800.25, '2026-05-01T09:30:00.250Z'],
  ])('%s is %s', (value, iso) => expect(parseTimestamp(value)).toBe(Date.parse(iso)));

  it('reads back any instant in each standard form', () => {
    fc.assert(
      fc.property(fc.integer({ min: 4e8, max: 2e9 }), (seconds) => {
        const date = new Date(seconds * 1000);
        const iso = date.toISOString();
        for (const form of [iso, iso.slice(0, 19), date.toUTCString(), date.toString(), seconds, seconds * 1000]) {
          expect(parseTimestamp(form)).toBe(seconds * 1000);
        }
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it.each([
    '2026-02-30T00:00:00Z',
    '2026-13-01',
    '2026-05-01 25:00',
    46143.39,
    20574,
    260501,
    13052026,
    2605010930,
    260501093000,
    639132246000000000,
    202613010930,
    '46143.39',
    '2026',
    'May',
    1e30,
  ])('%s is refused', (value) => expect(reasonFor(value)).toMatch(/is not a time/));

  it('names a zone that has several meanings, unless --time-zone has one of them', () => {
    expect(reasonFor('Fri, 01 May 2026 09:30:00 BST')).toMatch(/ambiguous zone BST; set --time-zone to Europe\/London/);
    expect(reasonFor('2026-05-01 09:30 XYZ')).toMatch(/unknown zone "XYZ"/);
    const inZone = (time, name) => new Date(parseTimestamp(time, undefined, TimeZone.named(name))).toISOString();
    expect(inZone('2026-05-01 09:30:00 BST', 'Europe/London')).toBe('2026-05-01T08:30:00.000Z');
    expect(inZone('2026-05-01 09:30:00 IST', 'Asia/Kolkata')).toBe('2026-05-01T04:00:00.000Z');
    expect(inZone('2026-05-01 09:30:00 CST', 'Asia/Shanghai')).toBe('2026-05-01T01:30:00.000Z');
  });

  it('never guesses whether the day or the month is first', () => {
    expect(reasonFor('01/05/2026')).toMatch(/--date-order/);
    expect(parseTimestamp('01/05/2026', 'dmy')).toBe(Date.UTC(2026, 4, 1));
    expect(parseTimestamp('01/05/26', 'mdy')).toBe(Date.UTC(2026, 0, 5));
  });
});

it('takes every day that a month has, and no other', () => {
  const two = (n) => String(n).padStart(2, '0');
  for (const year of [2023, 2024]) {
    for (let month = 1; month <= 12; month++) {
      for (let day = 1; day <= 32; day++) {
        const read = () => parseTimestamp(`${year}-${two(month)}-${two(day)}T09:30:00Z`);
        const time = Date.UTC(year, month - 1, day, 9, 30);
        if (new Date(time).getUTCDate() === day) expect(read()).toBe(time);
        else expect(read).toThrow(expect.objectContaining({ code: 'INVALID_TIMESTAMP' }));
      }
    }
  }
});
