import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { call } from '../gateway/harness.ts';
import type { Child } from '../support/child.ts';
import { startHttpCli } from '../support/cli.ts';
import { lacks } from '../support/servers.ts';
import { TcpProxy } from '../support/services/proxy.ts';
import { waitFor } from '../support/wait.ts';
import { follow, MARKUP, PHONE, press, search, see, send, texts, useBrowser, visit } from './page.ts';

describe.skipIf(lacks('chromium'))('the dashboard on the demo', () => {
  const open = useBrowser();
  let child: Child;
  let url: string;
  const arrived = (id) => waitFor('the document', async () => (await call(url, `/api/documents/${id}`)).status === 200);

  beforeAll(async () => {
    ({ child, url } = await startHttpCli(['serve', '--demo']));
    await child.waitForOutput(/^trend .*meteorite/im);
  });
  afterAll(() => child?.stop());

  it("has a terminal that shows the sample's results, and those of the command that it suggests", async () => {
    for (const line of [
      /^keywords +반도체/m,
      /^near copy +Night ferry .*updated/m,
      /^storyline .*meteorite/im,
      /^alert +Meteorite falls/m,
      /^search .*\n +\d+ documents/m,
    ]) {
      await child.waitForOutput(line);
    }
    const [, body] = await child.waitForOutput(/curl \S+\/api\/documents -d '(.*)'/);
    await call(url, '/api/documents', { body });
    await child.waitForOutput(/^keywords +Night ferry sold out/m);
  });

  it("opens on what is happening, with the operator's figures one click away", async () => {
    const page = await open(url, '');
    await see(page, '[data-testid=status]', 'Live');
    await see(page, '.storylines', /Alder Bridge/);
    await see(page, '.trending', /meteorite/i);
    await see(page, '[aria-label="Top keywords"] li');
    await see(page, '[aria-label="Latest alerts"] mark', /meteorite|fireball/i);
    await page.locator('.glance').click();
    await see(page, '.workers');
    expect(await page.locator('.metric canvas').count()).toBe(4);
    expect(new Set(await texts(page, '.workers .light'))).toEqual(new Set(['running']));
    expect(Number(await page.locator('[aria-label=Corpus] .value').innerText())).toBeGreaterThan(480);

    // The charts follow the theme even with no answer from the gateway.
    await page.route('**/api/**', () => {});
    const picture = () =>
      page
        .locator('.metric canvas')
        .first()
        .evaluate((canvas) => canvas.toDataURL());
    await page.waitForTimeout(300);
    const light = await picture();
    await page.getByLabel('Light or dark').click();
    await expect.poll(picture).not.toBe(light);
  });

  it('keeps the feed still while it is pointed at or paused, also after Back', async () => {
    const page = await open(url, 'feed');
    await page.getByRole('searchbox', { name: 'Filter' }).fill('quokka OR 쿼카');
    await page.keyboard.press('Enter');
    await see(page, '.empty', 'No document matches');
    await send(url, { id: 'q1', text: '쿼카 보호 구역' });
    await see(page, '.documents', '쿼카 보호 구역');

    await page.locator('.documents > li').hover();
    await see(page, '.badge', 'Held while you point');
    await send(url, { id: 'q2', title: 'A second quokka' });
    await arrived('q2');
    await page.waitForTimeout(2500);
    expect(await page.locator('.documents > li').count()).toBe(1);
    await page.locator('main').focus();
    await page.keyboard.press('p');
    await page.locator('.document-link').click();
    await see(page, '.text', '쿼카');
    await page.mouse.move(0, 0);
    await page.goBack();
    await see(page, '.badge', 'Paused');
    await page.waitForTimeout(1200);
    expect(await page.locator('.documents > li').count()).toBe(1);
    await press(page, 'Resume');
    await see(page, '.documents', 'A second quokka');
  });

  it('searches from any view, shows how it read the query, and makes a rule of it', async () => {
    const page = await open(url, 'compare');
    await search(page, '(ferry');
    await see(page, '[role=alert]', 'ferry');
    await search(page, 'wombat OR ferry NOT dogs');
    await see(page, '.query-reading .clause .clause', /^ferry AND NOT dogs$/);
    await see(page, '.snippet mark', 'ferry');
    await follow(page, 'Alert me about this');
    await page.getByLabel('Name').fill('Boats/배');
    await press(page, 'Try it');
    await see(page, '.trial', /would have given \d+ alerts?.*Night ferry is back/s);
    await press(page, 'Add the rule');
    await see(page, 'h1', 'Boats/배');
    await send(url, { title: 'A wombat boards', url: 'https://example.com/wombat' });
    await see(page, '[aria-label="Latest alerts"] mark', 'wombat');
    expect(await page.locator('.source').getAttribute('href')).toBe('https://example.com/wombat');

    await page.getByLabel('Query').fill('numbat');
    await page.getByLabel('Tell me of').selectOption('storyline');
    await press(page, 'Save');
    await see(page, '[role=status]', 'Saved');
    await follow(page, 'Alerts');
    await see(page, '.rules li', /Boats\/배.*numbat.*Once a storyline/s);
    await follow(page, 'Boats/배');
    await press(page, 'Remove');
    await see(page, '.pager', '2 rules');
  });

  it('does not return to Compare when its default sides arrive just as the user leaves', async () => {
    const page = await open(url, 'analyze', {});
    const choices = new Promise((resolve) => page.route('**/api/compare/choices', resolve));
    // A browser reports a new address a moment late. Here it never reports this one.
    await page.addInitScript(() =>
      addEventListener('hashchange', (event) => location.hash === '#/trends' && event.stopImmediatePropagation()),
    );
    await page.reload();
    await visit(page, 'compare');
    const held = await choices;
    await visit(page, 'trends');
    await held.continue();
    await see(page, '.diverging');
    expect(new URL(page.url()).hash).toBe('#/trends');
  });

  it("shows a near copy's figures, and compares it with its original", async () => {
    const page = await open(url, 'feed?match=ferry+dogs');
    await follow(page, /updated/);
    await see(page, '.neighbors .badge', 'Near copy');
    const [cosine] = await texts(page, '.cosine');
    const shared = page.locator('.shared').first();
    expect(await shared.locator('.rest').innerText()).toMatch(/^and \d+ more/);
    const parts = (await shared.locator('.number').allInnerTexts()).map(Number);
    expect(parts.reduce((a, b) => a + b)).toBeCloseTo(Number(cosine), 2);
    await page.locator('.neighbors').getByRole('link', { name: 'Compare' }).first().click();
    await see(page, '.diverging li.a', /dog/);
  });

  it('analyses a text without counting it', async () => {
    const page = await open(url, 'analyze');
    await page.getByLabel('Text to analyze').fill('반도체 수출이 늘었다. 메모리 반도체 주문도 늘었다. xylophone');
    await see(page, '.text mark', '반도체');
    await see(page, '.neighbors', '반도체 수출, 메모리가 이끌었다');
    expect((await call(url, '/api/terms/xylophone')).json.df).toBe(0);
  });

  it('opens the document `..` with a title of spaces, follows an edit, and deletes it', async () => {
    await send(url, { id: '..', title: '   ', text: 'okapi sighting' });
    const page = await open(url, 'feed?match=okapi');
    await page.locator('.document-link', { hasText: 'okapi sighting' }).click();
    await see(page, '.text', 'okapi sighting');
    await send(url, { id: '..', title: 'Second thoughts', text: 'okapi doubted' });
    await see(page, 'h1', 'Second thoughts');
    await press(page, 'Delete');
    await see(page, '.empty', 'It was deleted');
    expect(`${await page.title()} ${await page.innerText('body')}`).not.toMatch(/okapi|Second/);
  });

  it('shows markup as text, and links to no script', async () => {
    await send(url, {
      id: MARKUP,
      title: MARKUP,
      group: MARKUP,
      text: `${MARKUP} airship`,
      url: 'javascript:alert(1)',
    });
    const subject = encodeURIComponent(MARKUP);
    const page = await open(url, 'feed?match=airship');
    for (const [place, selector] of [
      ['feed?match=airship', '.document-link'],
      [`documents/${subject}`, 'h1'],
      [`terms/${subject}`, 'h1'],
      [`storylines?group=${subject}`, 'select'],
      [`compare?by=documents&a=${subject}&b=sample-1`, '.sides'],
    ]) {
      await visit(page, place);
      await see(page, selector, MARKUP);
      expect(await page.locator('main :is(img, script, [href^=javascript])').count()).toBe(0);
    }
  });

  it('looks stale without a connection, and recovers by itself', async () => {
    const proxy = await TcpProxy.start(Number(new URL(url).port));
    onTestFinished(() => proxy.close());
    const page = await open(`http://127.0.0.1:${proxy.port}`, 'feed');
    await see(page, '.documents');
    proxy.refuse();
    await see(page, '[data-testid=status]', 'Offline');
    await see(page, 'main.stale .documents');
    await send(url, { title: 'Sent during the outage' });
    proxy.heal();
    await see(page, 'main:not(.stale) .documents', 'Sent during the outage');
    expect(await page.locator('.banner').count()).toBe(0);
  });

  it("works by keyboard, starts in the browser's language, and keeps the chosen language and theme", async () => {
    const page = await open(url, '', { colorScheme: 'light', locale: 'ko-KR' });
    await see(page, 'h2', '주요 스토리라인');
    await page.keyboard.press('3');
    await see(page, 'h1', '트렌드');
    await page.keyboard.press('/');
    await page.keyboard.type('ferry 3\n');
    await see(page, 'h1', '검색: ferry 3');

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.getByRole('button', { name: 'English' }).press('Enter');
    await page.getByLabel('Light or dark').press('Enter');
    await page.reload();
    await see(page, 'h1', 'Search: ferry 3');
    expect(await background()).not.toBe(light);
  });

  it("fits a phone's width in every view, where Compare keeps its counts", async () => {
    await send(url, { id: 'long', title: 'w'.repeat(200), group: 'g'.repeat(200), text: '가'.repeat(200) });
    const [{ id }] = (await call(url, '/api/storylines')).json.storylines;
    const page = await open(url, '', PHONE);
    await press(page, 'Menu');
    await follow(page, 'Keywords');
    await see(page, '.ranking');
    for (const [place, selector] of [
      ['', '.trending'],
      [`storylines/${id}`, '.documents'],
      ['feed', '.documents'],
      ['search?q=ferry', '.snippet'],
      ['trends', '.trend'],
      ['terms/ferry', '.figures'],
      ['documents/long', '.text'],
      ['alerts', '.rules'],
      ['system', '.workers'],
      ['compare?by=periods', '.diverging .label small'],
    ]) {
      await visit(page, place);
      await see(page, selector);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), place).toBeLessThanOrEqual(360);
    }
  });
});
