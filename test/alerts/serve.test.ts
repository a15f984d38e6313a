import { expect, it, onTestFinished } from 'vitest';
import { runCli, startHttpCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { startReceiver, WEBHOOK_SECRET } from '../support/receiver.ts';
import { tempFolder } from '../support/scratch.ts';
import { waitFor } from '../support/wait.ts';

it('through kill -9 of the server and an outage of the receiver, every alert arrives and is in the topic once', async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const data = tempFolder();
  const place = ['--data', data, '--analyzer', 'sklearn'];
  const env = { TERMSTREAM_WEBHOOKS: `ops=${receiver.url}/hidden`, TERMSTREAM_WEBHOOK_SECRET: WEBHOOK_SECRET };
  const servers = [];
  const serve = async () => servers.unshift(await startHttpCli(['serve', ...place, '--write-token', 'w'], { env }));
  onTestFinished(() => Promise.all(servers.map(({ child }) => child.kill())));
  async function call(method, path, body, token = 'w') {
    const headers = { authorization: `Bearer ${token}` };
    const text = typeof body === 'object' ? JSON.stringify(body) : body;
    const response = await fetch(`${servers[0].url}/api/${path}`, { method, headers, body: text });
    return { status: response.status, ...(await response.json()) };
  }
  const alerts = (...args) => runCli(['alerts', ...args, '--url', servers[0].url, '--token', 'w']);
  const ids = (from) => Array.from({ length: 40 }, (_, n) => `d${from + n}`);
  const send = (from) =>
    call('POST', 'documents', toJsonLines(ids(from).map((id) => ({ id, text: `ferry fares ${id}` }))));

  await serve();
  expect((await call('PUT', 'alerts/x', { match: 'ferry' }, 'wrong')).status).toBe(401);
  for (const [rule, code] of [
    [{ match: 'ferry', webhook: receiver.url }, 'INVALID_REQUEST'],
    [{ match: 'ferry', webhook: 'unknown' }, 'UNKNOWN_WEBHOOK'],
    [{ match: '(ferry' }, 'INVALID_QUERY'],
    [{ match: ' ' }, 'INVALID_REQUEST'],
    [{ match: 'ferry', on: 'trends', once: 'storyline' }, 'INVALID_REQUEST'],
  ]) {
    expect(await call('PUT', 'alerts/x', rule)).toMatchObject({ status: 400, error: { code } });
  }
  await (await alerts('add', '여객선/운임', 'ferry', '--webhook', 'ops')).succeeded();
  // Beside the running server.
  await (await runCli(['alerts', 'add', 'quiet', 'absent', ...place])).succeeded();
  expect((await runCli(['alerts', 'add', 'x', 'ferry', '--webhook', 'no', ...place])).stderr).toMatch(/It has ops/);

  receiver.answer = () => (receiver.taken.length < 10 ? [200] : 'drop');
  await send(0);
  await waitFor('the outage', async () => (await call('GET', 'webhooks')).webhooks[0].state === 'retrying');
  await send(40);
  await servers[0].child.kill();
  await serve();
  await send(80);
  await call('DELETE', 'documents/d0');
  receiver.answer = () => [200];
  const arrived = () => new Map(receiver.taken.map(({ id, body }) => [id, body.document.id]));
  await waitFor('every alert', () => arrived().size >= 120);
  expect([...arrived().values()]).toEqual([0, 40, 80].flatMap(ids));
  expect(receiver.requests.every(({ isSigned }) => isSigned)).toBe(true);

  const path = `alerts/${encodeURIComponent('여객선/운임')}?limit=100`;
  const first = await call('GET', path);
  const second = await call('GET', `${path}&after=${first.next}`);
  expect([...first.alerts, ...second.alerts].map(({ id }) => id).reverse()).toEqual([...arrived().keys()]);
  expect([second.next, second.alerts.at(-1).redacted]).toEqual([null, true]);
  expect((await call('GET', 'alerts?sort=latest')).rules).toMatchObject([{ total: 120, latest: first.alerts[0] }]);
  expect(await call('POST', 'alerts/try?limit=1', { match: '"ferry fares"' })).toMatchObject({
    total: 119,
    alerts: [{ document: { id: 'd119', matched: ['ferry fares'] } }],
  });
  await (await alerts('remove', 'quiet')).succeeded();
  expect((await alerts('list')).events()).toMatchObject([{ name: '여객선/운임', match: 'ferry', webhook: 'ops' }]);
  expect((await call('DELETE', 'alerts/quiet')).status).toBe(404);

  await servers[0].child.stop();
  expect(servers.map(({ child }) => child.stderr).join()).not.toMatch(/hidden/);
});
