import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { describe, expect, it, onTestFinished } from 'vitest';
import { publishReport, startingReport } from '../../src/runtime/status.ts';
import { STAGES } from '../../src/stages/registry.ts';
import { call, startLoneGateway } from '../gateway/harness.ts';
import { runCli, startHttpCli } from '../support/cli.ts';
import { HOST } from '../support/ports.ts';
import { freshNamespace } from '../support/scratch.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { makeCertificates } from '../support/services/certificates.ts';
import { archive, nameOf } from './archive.ts';
import { caughtUp, chooseFile, follow, press, search, see, send, useBrowser } from './page.ts';

async function listening(server) {
  await once(server.listen(0, HOST), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `${HOST}:${server.address().port}`;
}

async function loneGateway(flags = {}, options = {}) {
  const gateway = await startLoneGateway(flags, options);
  onTestFinished(gateway.close);
  return gateway;
}

describe.skipIf(lacks('chromium'))('the dashboard', () => {
  const open = useBrowser();

  it('says that it is starting while its stages restore their state', async () => {
    const reports = () => STAGES.map(({ name }) => ({ ...startingReport(name), time: Date.now() - 60_000 }));
    const page = await open((await loneGateway({}, { reports })).url, 'system');
    await see(page, '[data-testid=status]', 'Starting');
    expect(await page.innerText('body')).not.toMatch(/worker is running|0 documents can|silent/);
  });

  it('says which workers to start, and shows a stall', async () => {
    const { url, backend } = await loneGateway();
    const page = await open(url, 'system');
    await see(page, '.empty', 'termstream worker vectorize');
    await publishReport(backend.store, { ...startingReport('vectorize'), state: 'running', time: Date.now() - 60_000 });
    await call(url, '/api/documents', { body: 'waiting' });
    await see(page, '[data-testid=status]', 'Stalled');
    await see(page, 'main.stale .workers', 'silent');
  });

  it.skipIf(lacks('openssl'))(
    'signs in behind a TLS proxy with a path, and asks for each token when it is needed',
    async () => {
      const { server: identity } = await makeCertificates();
      const proxy = createTlsServer({ cert: readFileSync(identity.cert), key: readFileSync(identity.key) });
      const host = await listening(proxy);
      const { url } = await loneGateway({ readToken: 'reader', writeToken: 'writer', allowedHosts: host });
      // As nginx does by default, it sends its own Host, and passes Origin on.
      proxy.on('request', (incoming, outgoing) => {
        const options = { method: incoming.method, headers: { ...incoming.headers, host: new URL(url).host } };
        const upstream = request(url + incoming.url.replace('/terms', ''), options, (answer) =>
          answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
        );
        incoming.pipe(upstream).on('error', () => outgoing.destroy());
      });
      const page = await open(`https://${host}/terms`, '', { ignoreHTTPSErrors: true });
      const enter = async (label, token) => {
        await page.getByLabel(label).fill(token);
        await page.keyboard.press('Enter');
      };
      await enter('Read token', 'wrong');
      await see(page, '[role=alert]', 'refused');
      await enter('Read token', 'reader ');
      await see(
        page,
        '.empty pre',
        `curl https://${host}/terms/api/documents -H "Authorization: Bearer $TERMSTREAM_WRITE_TOKEN"`,
      );
      await follow(page, 'Import');
      await chooseFile(page, 'a.txt', 'hello');
      await enter('Write token', 'writer');
      await press(page, 'Import 1 row');
      await see(page, '[role=status]', 'Imported');
      expect(page.url()).not.toMatch(/reader|writer/);
      await press(page, 'Sign out');
      await page.getByLabel('Read token').waitFor();
      expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
    },
  );

  it.skipIf(lacks('kafka', 'redis'))('works over Kafka and Redis with three partitions', async () => {
    const receiver = await listening(createServer((_, response) => response.writeHead(500).end()));
    const place = [...(await sharedServers()).flags, '--namespace', freshNamespace('page'), '--partitions', '3'];
    const hooks = [
      '--webhooks',
      `desk=http://${receiver}/`,
      '--webhook-secret',
      `whsec_${Buffer.alloc(24, 1).toString('base64')}`,
    ];
    const { child, url } = await startHttpCli([
      'serve',
      ...place,
      ...hooks,
      '--trend-window',
      '1d',
      '--time-zone',
      'Asia/Seoul',
    ]);
    onTestFinished(() => child.stop());
    const name = nameOf(0);
    const page = await open(url, `alerts?match=${name}`);
    await page.getByLabel('Send to').selectOption('desk');
    await press(page, 'Add the rule');
    await see(page, '.empty', 'No alerts yet');
    const documents = archive().filter(({ timestamp }) => timestamp < '2020-01-13');
    await send(url, ...documents);
    await see(page, '.pager', '8 alerts');
    await see(page, '.webhooks', /trying again.*8 waiting.*500/s);
    await caughtUp(url, documents.length);

    await follow(page, 'Overview');
    await see(page, '.storylines', name);
    await see(page, '.trending', name);
    await search(page, name);
    await see(page, '.pager', '8 matches');
    await page.locator('.document-link').first().click();
    await see(page, '.text mark', name);
    await press(page, 'Delete');
    await see(page, '.empty', 'It was deleted');

    await call(url, '/api/documents?partial=true', { body: '{"text": "cut\n'.repeat(4) });
    await (await runCli(['replay', ...place])).succeeded();
    await follow(page, /^Dead letters/);
    await see(page, '.tabs', 'Open 4Replayed 4');
    await follow(page, 'Replayed 4');
    await see(page, '.letters .badge', 'Replayed');
    await follow(page, 'System');
    await see(page, '.workers', /vectorize3 partitions/);
  });
});
