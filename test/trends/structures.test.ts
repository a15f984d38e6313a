import fc from 'fast-check';
import { pack, unpack } from 'msgpackr';
import { expect, it } from 'vitest';
import { CountTable } from '../../src/trends/counts/count-table.ts';
import { Timeline } from '../../src/trends/counts/timeline.ts';
import { isSameStem, sameStemForms } from '../../src/trends/review/dictionary.ts';
import { restoreState, saveState } from '../../src/trends/saved-state.ts';
import { feed, HOUR, Newsroom, newDetector, orderedLog } from './feed.ts';

it('counts as a Map does', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(90), fc.boolean()), { size: 'large' }), (steps) => {
      const table = new CountTable();
      const expected = new Map<number, number>();
      for (const [term, clear] of steps) {
        const count = expected.get(term) ?? 0;
        table.add(term, clear && count > 0 ? -count : 1);
        if (clear && count > 0) expected.delete(term);
        else expected.set(term, count + 1);
      }
      const [terms, counts] = table.entries();
      expect(new Map(terms.map((term, i) => [term, counts[i]]))).toEqual(expected);
      expect(table.size).toBe(expected.size);
    }),
    { seed: 1 },
  );
});

it('lists exactly the forms that have the same stem as a term', () => {
  const endings = ['', 'a', 'e', 'y', 's', 'es', 'i', 'ian', 'ans', 'ese', 'ing', 'x'];
  const word = fc.tuple(fc.constantFrom('emm', 'ukrain'), fc.constantFrom(...endings), fc.constantFrom(...endings));
  const property = fc.property(word, word, (...parts) => {
    const [a, b] = parts.map((each) => each.join(''));
    expect(sameStemForms(a).includes(b)).toBe(isSameStem(a, b) || isSameStem(b, a));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it('counts over any windows as a plain sum does, through late stories, deletes and drops', () => {
  const step = fc.record({ hour: fc.nat(95), term: fc.nat(3), kind: fc.nat(9), from: fc.nat(60), length: fc.nat(90) });
  fc.assert(
    fc.property(fc.array(step, { minLength: 100, maxLength: 300 }), (steps) => {
      const timeline = new Timeline(HOUR);
      timeline.reserve(4);
      for (const { hour, term, kind, from, length } of steps) {
        const window = timeline.find(hour * HOUR);
        if (kind === 0 && window) timeline.drop(new Set([window]));
        else if (kind === 1 && window?.counts.get(term)) timeline.remove(hour * HOUR, [term]);
        else timeline.add(hour * HOUR, [term]);
        const windows = timeline.windows.slice(from, from + length);
        const sum = windows.reduce((total, { counts }) => total + counts.get(term), 0);
        expect(timeline.countIn(term, from, from + windows.length)).toBe(sum);
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

it('goes on from a saved state exactly as it would have, even while it sheds terms and windows', async () => {
  const limits = {
    windows: 30,
    windowCells: 4000,
    groups: 3,
    groupCells: 300,
    recent: 90,
    recentCells: 1200,
    terms: 600,
  };
  const news = new Newsroom();
  const items = news
    .windows(45, {}, (day, time) =>
      news.stories(news.below(12), time - news.below(4) * 4e7, `Topic${'abcdefghijklmnopqrstuvw'[day >> 1]}x`),
    )
    .flatMap((item, i) => {
      const own = { ...item, text: `${item.text} x${i}a`, group: `g${news.below(5)}`, author: `a${news.below(40)}` };
      return [
        own,
        ...([
          [{ ...own, id: `c${i}`, group: `g${news.below(3)}` }],
          [{ id: own.id, deleted: true }],
          [{ ...own, text: news.words(5) }],
        ].at(news.below(15)) ?? []),
      ];
    });
  const log = await orderedLog(items, { batch: 20 });
  const whole = newDetector({ limits });
  const expected = feed(whole, log);
  expect(expected.length).toBeGreaterThan(5);
  fc.assert(
    fc.property(fc.nat(log.length), (cut) => {
      const [first, second] = [newDetector({ limits }), newDetector({ limits })];
      const before = feed(first, log.slice(0, cut));
      restoreState(second, unpack(pack(saveState(first))));
      expect([...before, ...feed(second, log.slice(cut))]).toEqual(expected);
      const groupsOf = ({ groups }) =>
        Array.from(groups.byName, ([name, group]) => [name, group.stories, group.restarted]);
      expect(groupsOf(second)).toEqual(groupsOf(whole));
      expect([second.counters, second.timeline.cells]).toEqual([whole.counters, whole.timeline.cells]);
    }),
    { seed: 1, numRuns: 10 },
  );
});
