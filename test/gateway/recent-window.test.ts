import { expect, it } from 'vitest';
import { startHttpCli } from '../support/cli.ts';
import { call } from './harness.ts';

it('in serve, gives its figures before any question, and then answers the first one in full', async () => {
  const { child, url } = await startHttpCli(['serve', '--analyzer', 'sklearn', '--window', '3']);
  const stats = async () => (await call(url, '/api/stats')).json;
  const post = (id) => call(url, '/api/documents', { body: { id, text: `router outage ${id}` } });
  expect(await stats()).toMatchObject({ windowSize: 0, idleMs: null });

  for (const id of ['aa', 'bb', 'cc', 'dd']) await post(id);
  await child.waitFor('the stages', async () => {
    const { corpusSize, lag, windowSize } = await stats();
    return corpusSize === 4 && lag.similarity === 0 && windowSize === 3;
  });
  expect((await stats()).idleMs).toBeTypeOf('number');

  const { json } = await call(url, '/api/documents/dd');
  expect(json.neighbors.map(({ id }) => id)).toEqual(['bb', 'cc']);
  await post('ee');
  await child.waitFor('the next document', async () => (await call(url, '/api/documents/ee')).status === 200);
  expect((await child.stop()).code).toBe(0);
});
