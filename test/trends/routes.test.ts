import { expect, it } from 'vitest';
import { trendListSchema } from '../../src/gateway/routes/schemas.ts';
import { startHttpCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';

it("gives the demo's trends with their storylines, the late count, and comparisons that say when they are partial", async () => {
  const { child, url } = await startHttpCli(['serve', '--demo']);
  const get = async (path: string) => (await fetch(`${url}/api/${path}`)).json();
  const send = (documents: object[]) => fetch(`${url}/api/documents`, { method: 'POST', body: toJsonLines(documents) });

  await child.waitFor('the last trend, linked', async () => {
    const [latest] = (await get('trends')).trends;
    return latest?.storyline && /고래/.test(latest.terms[0].term);
  });
  const { trends, late } = trendListSchema.parse(await get('trends?limit=2'));
  expect(trends.map(({ terms }) => terms.map(({ term }) => term).join())).toEqual([
    expect.stringMatching(/고래|whale/i),
    expect.stringMatching(/meteorite/i),
  ]);
  for (const { storyline, documents } of trends) {
    const members = JSON.stringify(await get(`storylines/${storyline?.id}`));
    expect(documents.filter(({ id }) => members.includes(`"${id}"`)).length).toBeGreaterThanOrEqual(2);
  }

  const { total } = await get('trends');
  const first = await get('trends?limit=1');
  expect([first.total, (await get(`trends?after=${first.next}`)).trends[0].id]).toEqual([total, trends[1].id]);
  const { start, end } = trends[1].window;
  expect((await get(`trends?from=${start}&to=${end}`)).trends.at(-1).id).toBe(trends[1].id);
  expect((await get(`trends?to=${start}`)).total).toBe(total - 2);
  expect((await get(`digest?from=${start}`)).trends.map(({ id }) => id).sort()).toEqual(
    trends.map(({ id }) => id).sort(),
  );

  const inGroup = (group: string, text: string) => ({ group, text });
  await send([{ text: 'An old notice', timestamp: Date.now() - 20 * 86_400_000 }, inGroup('back', 'first visit')]);
  await send(Array.from({ length: 1000 }, (_, i) => inGroup(`g${i}`, `x${i}a y${i}b`)));
  await send([inGroup('back', 'second coming'), inGroup('last', 'closing remark')]);
  await child.waitFor(
    'the last group',
    async () => (await get('compare?by=groups&a=back&b=last')).a?.partial !== undefined,
  );
  expect(await get('compare?by=groups&a=back&b=last')).toMatchObject({ a: { documents: 1 }, b: { documents: 1 } });
  expect([late, (await get('trends')).late]).toEqual([0, 1]);
  expect(await (await fetch(`${url}/metrics`)).text()).toMatch(
    /termstream_late_documents_total\{stage="trends".*\} 1\n/,
  );
  await child.stop();
});
