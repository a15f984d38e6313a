import iconv from 'iconv-lite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { call } from '../gateway/harness.ts';
import { sample } from '../input/reading.ts';
import type { Child } from '../support/child.ts';
import { runCli, startHttpCli } from '../support/cli.ts';
import { lacks } from '../support/servers.ts';
import { chooseFile, everyPage, follow, MARKUP, PHONE, press, see, texts, useBrowser } from './page.ts';

describe.skipIf(lacks('chromium'))("the dashboard's imports and dead letters", () => {
  const open = useBrowser();
  let child: Child;
  let url: string;
  const figures = async (page) => (await texts(page, '.account .figure')).map((text) => text.replace('\n', ': '));

  beforeAll(async () => {
    ({ child, url } = await startHttpCli(['serve']));
  });
  afterAll(() => child?.stop());

  it('says what to do when it is empty, and that input is rejected when all of it is', async () => {
    const page = await open(url, '');
    await see(page, '.empty', /No documents yet.*curl/s);
    await follow(page, 'Dead letters');
    await see(page, '.empty', 'No dead letters');

    await call(url, '/api/documents?partial=true', { body: `{"text": ${MARKUP}\n`.repeat(139) });
    await call(url, '/api/documents?partial=true', { body: Buffer.from('{"text": "café"}\n', 'latin1') });
    expect((await runCli(['produce', '-', '--url', url], { input: '{"other": 1}\n'.repeat(5) })).code).toBe(2);
    await see(page, '[data-testid=status]', 'Input is being rejected');
    await see(page, '.banner', 'The latest cause: No text');
    await see(page, '.sidebar .badge', '145');
    await see(page, '.causes', /Every cause145Broken JSON.*139No text.*5Wrong encoding.*1/s);
    await see(page, '.letters pre', '{"text": "caf�"}');
    expect(new Set(await everyPage(page, '.letters .meta code')).size).toBe(145);
    await see(page, '.letters pre', MARKUP);
    expect(await page.locator('main :is(img, script)').count()).toBe(0);

    await follow(page, /Broken JSON/);
    await press(page, 'Dismiss 139 dead letters');
    await see(page, '.sidebar .badge', /^6$/);
    await follow(page, 'Dismissed 139');
    await see(page, '.letters .badge', 'Dismissed');
  });

  it('previews a dropped CSV in CP949 with Korean headers, and forgets its encoding afterwards', async () => {
    const page = await open(url, 'trends', PHONE);
    const csv =
      '제목,본문,메모\n여객선 운항 재개,밤 여객선이 다음 달부터 다시 다닌다.,가\n도서관 개관,한옥 도서관이 어제 문을 열었다.,나\n';
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const files = new DataTransfer();
        files.items.add(new File([new Uint8Array(bytes)], '뉴스.csv'));
        return files;
      },
      [...iconv.encode(csv, 'cp949')],
    );
    await page.dispatchEvent('main', 'drop', { dataTransfer });
    await see(page, '.caveat', 'not in this encoding');
    await page.getByLabel('Encoding').selectOption('cp949');
    await see(page, '.first-rows th', /본문 Text/);
    await see(page, '.first-documents strong', '여객선 운항 재개');
    await page.getByLabel('Group').selectOption('메모');
    await see(page, '.first-documents .group', '가');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    expect((await call(url, '/api/stats')).json.corpusSize).toBe(0);
    await press(page, 'Import 2 rows');
    await see(page, '[role=status]', 'Imported');

    await chooseFile(page, 'next.csv', 'title,text\n안녕,유니코드 파일\n');
    await see(page, '.first-documents', '유니코드 파일');
    await follow(page, 'Open the feed');
    await see(page, '.documents', '도서관 개관');
  });

  it('accounts for every row by its number in the spreadsheet, and calls a delete a delete', async () => {
    const bad = Array.from({ length: 30 }, (_, i) => `bad${i},late,someday,`);
    const rows = [
      'id,text,timestamp,deleted',
      `a,"${'one more line\n'.repeat(80)}",,`,
      'b,second,,',
      'b,second again,,',
      ...bad,
      'a,,,true',
    ];
    const page = await open(url, 'import');
    await chooseFile(page, 'rows.csv', rows.join('\n'));
    await press(page, 'Import 4 rows');
    await see(page, '[role=status]', 'Imported');
    expect(await figures(page)).toEqual([
      'Documents: 2',
      'Edits of an earlier row with the same id: 1',
      'Deletes: 1',
      'Cannot be read: 30',
    ]);
    expect(await texts(page, '.rejections tbody th')).toEqual(bad.map((_, i) => String(i + 5)));
    expect(await page.innerText('main')).not.toContain('--');
    await follow(page, 'See the dead letters');
    await see(page, '.causes', /Unreadable time.*30/s);
    await see(page, '.letters .meta', /rows\.csv:85row 5$/);
  });

  it("imports another of a workbook's sheets", async () => {
    const page = await open(url, 'import');
    await chooseFile(page, 'tickets.xlsx', sample('tickets.xlsx'));
    await see(page, '.caveat', 'Only this sheet is read');
    await page.getByLabel('Sheet').selectOption('문의');
    await see(page, '.first-rows th', /본문 Text/);
    await press(page, 'Import 1 row');
    await see(page, '[role=status]', 'Imported');
  });
});
