// What is news and under what name, with the default settings.
import { describe, expect, it } from 'vitest';
import { loadModel } from '../../src/weighting/model.ts';
import { DAY, detect, feed, HOUR, type Item, MINUTE, Newsroom, newDetector, orderedLog, START } from './feed.ts';

const DAYS = 21;
const TODAY = START + DAYS * DAY + 9 * HOUR;
const AUTO = { windowMs: undefined };
const times = (count: number, ...titles: string[]) =>
  Array.from({ length: count }, (_, i) => titles[i % titles.length]);

/** Three weeks of 60 stories a day, with `usual` titles on each day, and then `today` among the same 60. */
function feedOf(
  today: (news: Newsroom) => Item[],
  usual: (day: number) => string[] = () => [],
  more: Item = {},
): Item[] {
  const news = new Newsroom();
  const past = news.windows(DAYS + 1, { from: START + 9 * HOUR, size: 60 }, (day, time) =>
    news.titled(time, day < DAYS ? usual(day) : [], more),
  );
  return [...past, ...today(news)];
}

async function leadsOf(today: string[], usual?: (day: number) => string[], more?: Item) {
  return (
    await detect(
      feedOf((news) => news.titled(TODAY, today, more), usual, more),
      AUTO,
    )
  ).leads;
}

describe('a label', () => {
  it.each([
    ['State of the Union', ['* in State of the Union, * *', '*: the State of the Union was * *']],
    ['Theresa May', ['Theresa May to resign, * *', '* * and Theresa May, *']],
    ['Iowa Caucus', ['* * at Iowa Caucus; *', 'The Iowa Caucus, * * *', '* after Iowa Caucuses; * *']],
  ])('is the whole name, once: %s', async (name, titles) => {
    const usual = () => ['* * of the state; *', '* * may; *'];
    expect(await leadsOf(times(12, ...titles), usual)).toEqual([name]);
  });

  it.each([
    ['사고부담금', ['사고부담금 * * *', '교통유발부담금 * * *', '폐기물부담금 * * *', '* * 재건축부담금 *']],
    [
      'Zorbo Harbour',
      ['* at Zorbo Harbour; * *', '* near Zorbo Harbour; * *', 'Zorbo * * and the harbour', '* * Zorbo Harbour, *'],
    ],
  ])('has its own counts and examples: %s', async (_, titles) => {
    const items = feedOf((news) => news.titled(TODAY, times(24, ...titles)));
    const { events } = await detect(items, AUTO);
    expect(events.length).toBeGreaterThan(0);
    for (const { terms, span, documents } of events) {
      const seen = items.filter(({ timestamp }) => Number(timestamp) >= Date.parse(span.start)).slice(0, span.stories);
      for (const { term, count } of terms) expect(count).toBe(seen.filter(({ title }) => title?.includes(term)).length);
      for (const { title } of documents) expect(title).toContain(terms[0].term);
    }
  });

  it('does not count the other tickers that share a letter with one', async () => {
    const titles = [...'ABCDEFGHIJKL'].flatMap((letter) => [`Z${letter}QX.O * * *`, `* * Y${letter}WV.O *`]);
    expect(await leadsOf([...titles, 'KPRO.O * * *', 'KPRO.O * * *'])).toEqual([]);
  });

  it('comes from the text where there is no title, and so do its examples', async () => {
    const items = feedOf((news) => news.titled(TODAY, times(9, '* in State of the Union, * *')));
    const { events } = await detect(
      items.map(({ title, ...item }) => ({ ...item, text: title })),
      AUTO,
    );
    expect(events).toMatchObject([{ terms: [{ term: 'State of the Union' }] }]);
    expect(events[0].documents[0].excerpt).toContain('State of the Union');
  });

  it('may be a listed name with several spellings', async () => {
    const using = await loadModel({ dictionary: ['Zorbo Air Lines'] });
    const items = feedOf((news) => news.titled(TODAY, times(9, '* as Zorbo Air Lines; * *')));
    const events = feed(newDetector(AUTO, using), await orderedLog(items, { using }));
    expect(events).toMatchObject([{ terms: [{ term: 'Zorbo Air Lines', count: 5 }] }]);
  });
});

describe('one event', () => {
  it('is told once when its stories go on under other words', async () => {
    const first = times(6, 'Zorbo dam bursts, * *', '* flood below Zorbo, * *', '* in Zorbo valley flood; *');
    const later = times(9, 'Klevia dam flood, * *', '* valley flood at Klevia; *', '* Klevia, as dam bursts; *');
    const items = feedOf((news) => [...news.titled(TODAY, first), ...news.titled(TODAY + DAY, later)]);
    expect((await detect(items, AUTO)).events).toHaveLength(1);
  });

  it('is found again by its topic among many others of the same days', async () => {
    const others = [...'bcdfghjlmnpr'].map((letter) => `Quo${letter}ex`);
    const first = times(6, 'Zorbo dam bursts, * *', '* flood below Zorbo, * *', '* in Zorbo valley flood; *');
    const later = times(9, 'Klevia dam flood, * *', '* valley flood at Klevia; *', '* Klevia, as dam bursts; *');
    const between = others.flatMap((name) => times(8, `* as ${name}; * *`));
    const items = feedOf((news) => [
      ...news.titled(TODAY, first),
      ...news.titled(TODAY + 2 * HOUR, between),
      ...news.titled(TODAY + DAY, later),
    ]);
    expect((await detect(items, AUTO)).leads).toEqual(['Zorbo', ...others]);
  });

  it('is told once under two forms of its name', async () => {
    expect(await leadsOf([...times(6, '* at the Emmys; * *'), ...times(6, '* for an Emmy; * *')])).toEqual(['Emmys']);
  });

  it('lets a name that it did not show become a trend, if that stays and grows', async () => {
    const news = new Newsroom();
    const items = news.windows(36, { size: 60 }, (day, time) => {
      if (day === 28) return news.titled(time, times(6, '* as Klevia; * *'));
      return news.titled(time, times(day > 28 ? 6 : 0, '* as Zorbo; * in Klevia', '* * as Zorbo; *'));
    });
    expect((await detect(items, AUTO)).leads).toEqual(['Klevia', 'Zorbo']);
  });

  it('does not hide another that a round-up names with it', async () => {
    const titles = [...times(6, '* as Zorbo; * *'), 'Zorbo, Klevia, *: your briefing', ...times(6, '* as Klevia; * *')];
    expect(await leadsOf(titles)).toEqual(['Zorbo', 'Klevia']);
  });
});

describe('no news', () => {
  it.each([
    ['a new column', 'Ask a Gardener: * * *'],
    ['a section before a bar', 'Zorbo Weekly | * * *'],
    ['an outlet at the end', '* * * - Zorbo Courier'],
    ['a tag in brackets', '[현장포토] * * *'],
    ['a section with its year', 'Notable Books 2024: * * *'],
    ['a date range', 'Jan. 22-28: * * *'],
    ['a form with one name changed', 'Weather map and rain count in *'],
  ])('%s', async (_, title) => {
    expect(await leadsOf(times(10, title))).toEqual([]);
  });

  it('a placeholder', async () => {
    for (const text of ['No headline', '(본문 없음)']) {
      const items = feedOf((news) => news.stories(300, TODAY).map(({ id, timestamp }) => ({ id, timestamp, text })));
      expect((await detect(items, AUTO)).events).toEqual([]);
    }
  });

  it('a common word or a first name that gathers by chance, unless its stories are about one thing', async () => {
    for (const word of ['beach', 'Kevin', '튕겨요']) {
      const usual = (day: number) => (day % 3 ? [] : [`* * ${word} *`]);
      expect(await leadsOf(times(7, `* * ${word} *`), usual)).toEqual([]);
      const event = times(8, `shark * ${word} * closed`, `* ${word} * shark *`);
      expect(await leadsOf(event, usual)).toHaveLength(1);
    }
  });

  it.each([
    ['Forest Service', '* Forest Service; * * *'],
    ['산림청', '남부지방산림청 * * *'],
    ['해양수산부', '해수부 * * *'],
  ])("the publisher's own name, when it sends a batch: %s", async (group, title) => {
    expect(await leadsOf(times(10, title), undefined, { group })).toEqual([]);
    expect(await leadsOf(times(10, title), undefined, { group: 'others' })).toHaveLength(1);
  });

  it('a kind of report that many firms give on one day', async () => {
    const items = feedOf((news) =>
      news.titled(TODAY, times(10, '* * load factor *')).map((item) => {
        const figures = [news.below(90), news.below(90), news.below(900)];
        return {
          ...item,
          text: `${news.words(8)} ${figures.join(` ${news.words(3)} `)} airline seats ${news.words(4)}`,
        };
      }),
    );
    expect((await detect(items, AUTO)).events).toEqual([]);
    const inWords = items.map((item) => ({ ...item, text: item.text?.replace(/\d+/g, '') }));
    expect((await detect(inWords, AUTO)).leads).toEqual(['load factor']);
  });

  it('a name that comes in batches at no fixed time', async () => {
    const usual = (day: number) => times([1, 11].includes(day) ? 7 : 0, '* as Zorbo; * *');
    expect(await leadsOf(times(11, '* as Zorbo; * *'), usual)).toEqual([]);
  });
});

describe('people', () => {
  const quietWeek = (news: Newsroom, size: number) => news.windows(7 * size, { step: DAY / size, size: 1 });
  const tickets = (texts: string[], authorOf?: (i: number) => string) =>
    texts.map((text, i) => ({ id: `t${i}`, text, author: authorOf?.(i), timestamp: START + 7 * DAY + i * MINUTE }));
  const WORDINGS = [
    'checkout is down',
    'Checkout not working',
    'cannot use the checkout',
    'checkout page broken',
    'I cannot pay',
  ];

  it.each([1, 4, 24])('50 tickets in five wordings are a trend after a week of %i a day', async (size) => {
    const { leads } = await detect([...quietWeek(new Newsroom(), size), ...tickets(times(50, ...WORDINGS))], AUTO);
    expect(leads).toEqual([expect.stringMatching(/checkout/i)]);
  });

  it('fifty who write the same three words make a trend, and one message from nobody does not', async () => {
    const [week, texts] = [quietWeek(new Newsroom(), 24), times(50, 'checkout is down')];
    const { events } = await detect([...week, ...tickets(texts, (i) => `user${i}`)], AUTO);
    expect(events).toMatchObject([
      { terms: [{ term: expect.stringMatching(/^checkout/), count: 5 }, ...events[0].terms.slice(1)] },
    ]);
    expect((await detect([...week, ...tickets(texts)], AUTO)).events).toEqual([]);
  });

  it('one author makes no trend, and counts once in that of others', async () => {
    const posts = times(40, '* at Zorbo casino; * *');
    expect(await leadsOf(posts, undefined, { author: 'spammer' })).toEqual([]);
    const items = feedOf((news) => [
      ...news.titled(TODAY, posts.slice(0, 6), { author: 'spammer' }),
      ...news.titled(TODAY + MINUTE, posts.slice(0, 4)).map((item, i) => ({ ...item, author: `user${i}` })),
    ]);
    expect((await detect(items, AUTO)).events).toMatchObject([{ terms: [{ term: 'Zorbo casino', count: 5 }] }]);
  });

  it('the same outage is a trend again a month later', async () => {
    const news = new Newsroom();
    const outage = (day: number) =>
      tickets(times(50, ...WORDINGS)).map((item) => ({
        ...item,
        id: `${day}${item.id}`,
        timestamp: item.timestamp + day * DAY,
      }));
    const items = [...news.windows(40 * 12, { step: 2 * HOUR, size: 1 }), ...outage(0), ...outage(32)];
    const { events } = await detect(
      items.sort((a, b) => Number(a.timestamp) - Number(b.timestamp)),
      AUTO,
    );
    expect(events).toHaveLength(2);
  });
});

describe('the time scale', () => {
  const daysUntil = ({ window }, from: number) => Math.floor((Date.parse(window.start) - from) / DAY);

  it.each([
    { daily: [3, 3, 4, 5, 7, 5, 6], within: 3 },
    { daily: [1, 0, 1, 1, 2, 1, 2, 3, 3, 4, 3, 5], within: 9 },
  ])('finds a name that climbs to a few stories a day and stays, once: $daily', async ({ daily, within }) => {
    const news = new Newsroom();
    const items = news.windows(75, { size: 100 }, (day, time) =>
      news.stories(
        day < 30 ? Number(day % 14 === 3) : (daily[day - 30] ?? 3 + news.below(5)),
        time + news.below(20) * HOUR,
        'Zorbo',
      ),
    );
    const { events, leads } = await detect(items, AUTO);
    expect(leads).toEqual(['Zorbo']);
    expect(daysUntil(events[0], START + 30 * DAY)).toBeLessThanOrEqual(within);
  });

  it('serves a feed of three stories a day', async () => {
    const news = new Newsroom();
    const items = news.windows(150, { step: 8 * HOUR, size: 1 }, (i, time) =>
      news.stories(i >= 120 && i % 3 === 0 ? 1 : 0, time + HOUR, 'Zorbo'),
    );
    const { events, leads } = await detect(items, AUTO);
    expect(leads).toEqual(['Zorbo']);
    expect(daysUntil(events[0], START + 40 * DAY)).toBeLessThanOrEqual(7);
  });

  it('serves a busy feed in its first minutes, unless a window is given', async () => {
    const news = new Newsroom();
    const items = news.windows(12, { from: START + HOUR, step: MINUTE, size: 55 }, (minute, time) =>
      news.stories(minute === 10 ? 12 : 0, time, 'Zorbo'),
    );
    const { events } = await detect(items, AUTO);
    const [start, end] = [10, 11].map((minute) => new Date(START + HOUR + minute * MINUTE).toISOString());
    expect(events).toMatchObject([{ window: { start, end }, terms: [{ term: 'Zorbo' }] }]);
    expect((await detect(items, { windowMs: HOUR })).events).toEqual([]);
  });

  it('takes a day as the window of documents that are dated by day', async () => {
    const items = feedOf((news) => news.stories(9, TODAY, 'Zorbo')).map((item) => {
      return { ...item, timestamp: Math.floor(Number(item.timestamp) / DAY) * DAY };
    });
    const window = { start: '2024-01-22T00:00:00.000Z', end: '2024-01-23T00:00:00.000Z' };
    expect((await detect(items, AUTO)).events).toMatchObject([{ kind: 'burst', window }]);
  });
});

describe('a change of word lists', () => {
  const usual = (news: Newsroom, day: number) =>
    news
      .titled(START + day * DAY, times(8, '* for Zorbo Air Lines; * *', '* as * Quibble; *'))
      .flatMap((item) => [item, ...news.stories(4, item.timestamp)]);

  it.each([0, 3])('makes no trend of new spellings, and hides no news %i days later', async (later) => {
    const news = new Newsroom();
    const before = await loadModel({ extraStopWords: ['quibble'] });
    const after = await loadModel({ dictionary: ['Zorbo Air Lines'] });
    const days = (from: number, to: number) =>
      Array.from({ length: to - from }, (_, i) => usual(news, from + i)).flat();
    const detector = newDetector({}, after);
    expect(feed(detector, await orderedLog(days(0, 14), { using: before }))).toEqual([]);
    const rest = [
      ...days(14, 14 + later),
      ...news.stories(8, START + (14 + later) * DAY, 'Klevia'),
      ...days(14 + later, 22),
    ];
    const events = feed(detector, await orderedLog(rest, { using: after }));
    expect(events.map(({ terms }) => terms[0].term)).toEqual(['Klevia']);
  });
});
