// A stream in which one document is edited and deleted, and another is deleted and then sent again.
import { expect } from 'vitest';
import { call } from '../gateway/harness.ts';
import { startHttpCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { DAY, Newsroom, START } from '../trends/feed.ts';

/** Every word that only deleted versions had begins so, in English or Korean. */
export const SECRET = /secret|쀍/i;

const news = new Newsroom();
const timestamp = START + 9.5 * DAY;
export const routine = (day) => news.stories(20, START + day * DAY, '', 'wire');
export const burst = (day) =>
  news.stories(20, START + day * DAY + 0.6 * DAY, '', 'wire').map((story) => {
    return { ...story, title: `${news.words(1)} as Krakatoa erupts ${news.words(2)}` };
  });

const ferry = 'ferry ticket refund passenger harbour voucher cabin deck';
const volcano = { group: 'wire', timestamp, text: news.words(4) };

export const sent = [
  ...Array.from({ length: 10 }, (_, day) => routine(day)).flat(),
  { id: 'gone', title: 'Secretdraft', text: `${ferry} secretfirst 쀍쀍쀍`, group: 'secretgroup', timestamp },
  { id: 'early', title: 'Early neighbour', text: `${ferry} morning`, timestamp },
  { id: 'gone', title: 'Secrettitle', text: `${ferry} secretsecond`, group: 'secretgroup', timestamp },
  { id: 'gone', title: 'Secrettitle', text: `${ferry} secretsecond`, group: 'secretgroup', timestamp },
  { id: 'untitled', text: `Secretopening ${ferry}`, timestamp },
  { id: 'again', title: 'Secretlife', text: `${ferry} secretold`, timestamp },
  { id: 'late', title: 'Late neighbour', text: `${ferry} evening`, timestamp },
  { id: 'example', title: 'Secretwitness as Krakatoa erupts', ...volcano },
  ...burst(9),
];

/** In one request, so that the delete and both lives of `again` have one time of arrival. */
export const deletes = [
  { id: 'again', title: 'Secretlife', text: `${ferry} secretlast`, timestamp },
  { id: 'again', deleted: true },
  { id: 'again', title: 'Second life', text: `${ferry} anew`, timestamp },
  ...['untitled', 'example', 'broken'].map((id) => ({ id, deleted: true })),
  { id: 'after', title: 'After neighbour', text: `${ferry} night`, timestamp },
];

export const broken = {
  key: null,
  value: Buffer.from(JSON.stringify({ id: 'broken', text: 'secretletter', timestamp: 'secrettime' })),
};

/** Of the ids in `sent`, three are deleted for good, and `deletes` adds one. */
export const SENT_SIZE = new Set(sent.map(({ id }) => id)).size;
export const FINAL_SIZE = SENT_SIZE - 2;

export async function serve(flags, cli?) {
  const { child, url } = await startHttpCli(['serve', '--trend-window', '1d', ...flags], { cli });
  const get = async (path) => (await call(url, `/api/${path}`)).json;
  // 0.1.1 has no rules.
  if (!cli) await fetch(`${url}/api/alerts/ferry`, { method: 'PUT', body: '{"match": "ferry"}' });
  return {
    child,
    url,
    get,
    async send(documents) {
      expect((await call(url, '/api/documents', { body: toJsonLines(documents) })).status).toBe(202);
    },
    catchUp: (corpusSize) =>
      child.waitFor('every stage', async () => {
        const stats = await get('stats');
        const isDone = stats.corpusSize === corpusSize && Object.values(stats.lag).every((lag) => lag === 0);
        return isDone && stats.windowSize === corpusSize;
      }),
  };
}
