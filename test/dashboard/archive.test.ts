import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { call } from '../gateway/harness.ts';
import type { Child } from '../support/child.ts';
import { startHttpCli } from '../support/cli.ts';
import { lacks } from '../support/servers.ts';
import { archive, dayOf, nameOf, QUIET_DAYS, TRENDS } from './archive.ts';
import {
  caughtUp,
  everyPage,
  follow,
  PATIENT,
  PHONE,
  press,
  search,
  see,
  seeAddress,
  send,
  texts,
  useBrowser,
  visit,
} from './page.ts';

describe.skipIf(lacks('chromium'))('the dashboard on two months of news', () => {
  const open = useBrowser();
  const documents = archive();
  const get = async (path) => (await call(url, `/api/${path}`)).json;
  let child: Child;
  let url: string;

  beforeAll(async () => {
    ({ child, url } = await startHttpCli(['serve', '--trend-window', '1d', '--time-zone', 'Asia/Seoul']));
    await send(url, ...documents);
    await caughtUp(url, documents.length);
    await child.waitFor(
      'the history',
      async () => (await get('compare/choices')).windows.length === QUIET_DAYS + TRENDS,
    );
  });
  afterAll(() => child?.stop());

  it("applies one period and group to storylines, trends, keywords and search, in the stream's zone", async () => {
    const page = await open(url, '');
    await see(page, '.storylines');
    expect(await page.getByLabel('From').inputValue()).toBe(dayOf(QUIET_DAYS + TRENDS - 7));
    await page.getByLabel('From').fill('2020-01-28');
    await page.getByLabel('To', { exact: true }).fill('2020-01-28');
    await press(page, 'Earlier');
    await page.getByLabel('Group', { exact: true }).selectOption('south');
    await seeAddress(page, 'from=2020-01-27&to=2020-01-27&group=south');
    const name = nameOf(26 - QUIET_DAYS);
    await see(page, '.storylines li', new RegExp(`^6docs.*${name}27 Jan 2020, 00:25`));
    await follow(page, 'Trends');
    await see(page, '.trend', name);
    expect(await texts(page, '.pager')).toEqual(['1 trend']);
    await follow(page, 'Keywords');
    await see(page, '.ranking li', new RegExp(`${name}6`));
    await search(page, 'notice');
    await see(page, '.pager', '10 matches');

    await follow(page, 'Overview');
    await page.getByRole('slider').press('Home');
    await page.keyboard.press('Enter');
    await seeAddress(page, 'from=2020-01-01&to=2020-01-01');
  });

  it('pages through every trend and every match, and keeps its place after Back', async () => {
    const page = await open(url, 'trends?period=all');
    await see(page, '.pager', `1–12 of ${TRENDS} trends`);
    const last = page.locator('.trend .evidence a').last();
    await last.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    expect(top).toBeGreaterThan(1000);
    await last.click();
    await see(page, '.text');
    await page.goBack();
    await expect.poll(() => page.evaluate(() => scrollY), PATIENT).toBe(top);
    expect(new Set(await everyPage(page, '.trend-name a:first-child')).size).toBe(TRENDS);
    await follow(page, 'Previous');
    await see(page, '.pager', '37–48 of');

    await visit(page, 'feed?match=notice&from=2020-01-01&to=2020-01-05');
    await see(page, '.pager', '1–30 of 75 matches');
    expect(await everyPage(page, '.documents time')).toHaveLength(75);
  });

  it("tells a trend's count at detection from its whole window, and reads out bars by key and by touch", async () => {
    const page = await open(url, 'trends?from=2020-01-27&to=2020-01-27', PHONE);
    await see(page, '.trend', /When reported: [5-7] of \d+ stories, up from 0/);
    await see(page, '.trend h4', 'As of now, in each whole window');
    await see(page, 'figcaption', '27 Jan 2020 8 of 23 stories');
    await page.getByRole('slider').press('ArrowLeft');
    await see(page, 'figcaption', '26 Jan 2020 0 of 23 stories');
    await page.locator('.bars > span').first().tap();
    await see(page, 'figcaption', / 0 of 15 stories/);
  });

  it("shows a storyline's size over time, its sources, and its copies folded", async () => {
    const original = documents.find(({ id }) => id === 'news-62-0');
    await send(url, ...['east', 'west'].map((group) => ({ ...original, id: `copy-${group}`, group })));
    await caughtUp(url, documents.length + 2);
    const page = await open(url, 'storylines?group=east');
    await page.locator('.storylines .document-link').click();
    await follow(page, 'Show the whole storyline');
    await see(page, '.heading', '10 documents');
    await see(page, '.pager', '8 stories');
    expect((await texts(page, '[aria-label=Sources] li')).join().replace(/\s+/g, ' ')).toBe(
      'south 6,north 2,east 1,west 1',
    );
    await page.getByRole('slider').press('End');
    await see(page, 'figcaption', '1 new, 10 documents by then');
    await page.getByText('2 copies').click();
    await see(page, '.copies', /east.*west/s);
  });

  it('marks keywords as the analyzer reads them, and gives each the same terms wherever it is clicked', async () => {
    const html =
      '<p>The <b>WHO</b> study asks who pays. Other studies of children agree with the WHO.</p><p>Children are selling lemonade. 투찰금액을 공개한다. 투찰금액이 낮다.</p>';
    await send(url, { id: 'marks', text: html }, { id: 'child', text: 'A child sells one study. 금액' });
    const page = await open(url, 'documents/marks');
    await see(page, '.text mark');
    expect(await page.locator('.text').innerText()).not.toContain('<');
    const marked = (await texts(page, '.text mark')).join(' ').split(/\s+/);
    expect(marked).toEqual(expect.arrayContaining(['WHO', 'children']));
    expect(marked).not.toContain('who');

    const { keywords } = await get('documents/marks');
    const shown = keywords.filter(({ term }) => /children|투찰금액/i.test(term));
    expect(shown.length).toBeGreaterThan(1);
    for (const { term, words } of shown) {
      for (const [place, links] of [
        ['documents/marks', '.keywords th a'],
        ['feed?match=lemonade', '.term'],
      ]) {
        await visit(page, place);
        await page.locator(links).getByText(term, { exact: true }).click();
        await see(page, '.figures');
        const figures = await texts(page, '.figures .figure:nth-child(-n+2) dd');
        expect(figures).toEqual(words.flatMap((word) => [word.term, String(word.df)]));
      }
    }
  });

  it('has on a document all that is needed to check a weight', async () => {
    const page = await open(url, 'documents/news-30-1');
    await page.getByText('The vector:').click();
    await see(page, '.more td');
    const rows = (await texts(page, '.more tbody tr')).map((row) => row.split('\t').slice(1).map(Number));
    const size = Number(/N = ([\d,]+)/.exec(await page.innerText('main'))[1].replace(',', ''));
    const norm = Math.hypot(...rows.map(([count, , idf]) => count * idf));
    for (const [count, df, idf, weight] of rows) {
      expect(idf).toBeCloseTo(Math.log((1 + size) / (1 + df)) + 1, 2);
      expect(weight).toBeCloseTo((count * idf) / norm, 2);
    }
    await page.locator('.more .weight').last().click();
    const [, idf, shownNorm, weight] = await texts(page, '.worked dd');
    const result = (line) => Number(line.split('= ').at(-1));
    expect(idf).toContain(`ln((1 + N) / (1 + df)) + 1 = ln((1 + ${size}) / (1 + ${rows.at(-1)[1]})) + 1`);
    expect(result(shownNorm)).toBeCloseTo(norm, 1);
    expect(result(weight)).toBeCloseTo(rows.at(-1)[3], 2);
  });

  it('names both sides of a comparison in its address, and shows the days that the address has', async () => {
    const page = await open(url, 'compare?by=periods&a=2020-01-27');
    await see(page, '.sides .a', '27 Jan 2020');
    expect([await page.getByLabel('A from').inputValue(), await page.getByLabel('A to').inputValue()]).toEqual([
      '2020-01-27',
      '2020-01-27',
    ]);
    await seeAddress(page, /a=2020-01-27&b=\d{4}-/);
    await page.getByLabel('With hours').check();
    await expect.poll(() => page.getByLabel('A to').inputValue()).toBe('2020-01-28T00:00');
    await see(page, '.sides .a', /23 stories27 Jan 2020/);
  });

  it('exports the numbers on the screen, whatever has arrived since', async () => {
    const page = await open(url, 'compare');
    await see(page, '.diverging li');
    await seeAddress(page, 'a=south&b=north');
    const before = (await get('compare?by=groups&a=south&b=north')).a.documents;
    await send(
      url,
      ...documents.slice(0, 40).map(({ text }, i) => ({
        text: `${text
          .split(',')
          .reverse()
          .slice(i % 3)}`,
        group: 'south',
      })),
    );
    await child.waitFor(
      'new counts',
      async () => (await get('compare?by=groups&a=south&b=north')).a.documents > before,
    );

    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export CSV')]);
    expect(download.suggestedFilename()).toBe('comparison-south-vs-north.csv');
    const rows = parse(readFileSync(await download.path()), { bom: true, columns: true });
    expect(rows[0]).toMatchObject({ nameA: 'south', nameB: 'north' });
    const lineOf = ({ term, countA, countB, score }) =>
      `${term} ${countA} in A, ${countB} in B ${Number(score).toFixed(2).replace('-', '−')}`;
    const screen = (await texts(page, '.diverging li')).map((line) => line.replace(/\s+/g, ' '));
    expect(screen).toEqual([...rows.slice(0, 12), ...rows.slice(-12)].map(lineOf));
  });
});
