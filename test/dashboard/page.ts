import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../gateway/browser.ts';
import { call } from '../gateway/harness.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { waitFor } from '../support/wait.ts';

export const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script><b>zeppelin</b>';
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
export const PATIENT = { timeout: 30_000 };

/**
 * One Chromium for a suite. A new page is costly, so tests that give no options share one. A script error, a breach of
 * the policy or a request to another host fails the test.
 */
export function useBrowser() {
  let browser: Browser;
  let shared: Page | undefined;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  const newPage = (options = {}) =>
    browser.newPage({ locale: 'en-GB', timezoneId: 'America/Los_Angeles', reducedMotion: 'reduce', ...options });
  return async (url: string, place: string, options?: BrowserContextOptions): Promise<Page> => {
    if (!options) shared ??= await newPage();
    const page = options ? await newPage(options) : shared;
    const faults: string[] = [];
    const listeners = Object.entries({
      pageerror: ({ message }) => faults.push(message),
      console: (message) => /Failed to load resource/.test(message.text()) || faults.push(message.text()),
      request: (request) => request.url().startsWith(url) || faults.push(request.url()),
      dialog: (dialog) => dialog.accept(),
    });
    for (const [event, listener] of listeners) page.on(event, listener);
    onTestFinished(async () => {
      if (options) await page.close();
      else {
        await page.mouse.move(0, 0);
        await page.evaluate(() => localStorage.clear());
        await page.goto('about:blank');
        await page.unrouteAll({ behavior: 'ignoreErrors' });
      }
      for (const [event, listener] of listeners) page.off(event, listener);
      expect(faults).toEqual([]);
    });
    await page.goto(`${url}/#/${place}`);
    return page;
  };
}

export const see = (page: Page, selector: string, hasText?: string | RegExp) =>
  page.locator(selector, { hasText }).first().waitFor();
/** Playwright may hear of a new address only after the key or the click that led there has returned. */
export const seeAddress = (page: Page, part: string | RegExp) => expect.poll(() => page.url(), PATIENT).toMatch(part);
export const texts = (page: Page, selector: string) => page.locator(selector).allInnerTexts();
export const follow = (page: Page, name: string | RegExp) =>
  page.getByRole('link', { name, exact: true }).first().click();
export const press = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true }).first().click();
export const visit = (page: Page, place: string) => page.goto(`${page.url().split('#')[0]}#/${place}`);

export async function search(page: Page, query: string) {
  await page.locator('#search').fill(query);
  await page.keyboard.press('Enter');
}

export function chooseFile(page: Page, name: string, content: string | Buffer) {
  return page
    .locator('[type=file]')
    .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
}

/** What `selector` shows on each page of a list, to its end. */
export async function everyPage(page: Page, selector: string): Promise<string[]> {
  const all: string[] = [];
  for (;;) {
    await see(page, '.pager', all.length === 0 ? undefined : new RegExp(`^${all.length + 1}–`));
    all.push(...(await texts(page, selector)));
    if ((await page.getByRole('link', { name: 'Next', exact: true }).count()) === 0) return all;
    await follow(page, 'Next');
  }
}

export async function send(url: string, ...documents: object[]) {
  expect((await call(url, '/api/documents', { body: toJsonLines(documents) })).status).toBe(202);
}

/** Until every stage has read all that was sent. */
export function caughtUp(url: string, corpusSize: number) {
  return waitFor('every stage', async () => {
    const stats = (await call(url, '/api/stats')).json;
    return stats.corpusSize >= corpusSize && Object.values(stats.lag).every((lag) => lag === 0);
  });
}
