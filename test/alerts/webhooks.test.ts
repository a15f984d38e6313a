import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { resolveSettings } from '../../src/config/resolve.ts';
import { webhookSettings } from '../../src/config/webhook-settings.ts';
import { originOf } from '../../src/events/redaction.ts';
import { deletionRecords } from '../../src/storage/deletions.ts';
import { discordMessage, slackMessage } from '../../src/webhooks/chat-message.ts';
import { readStatus } from '../../src/webhooks/status.ts';
import { backends, openPipeline } from '../backends/pipeline.ts';
import { startReceiver, WEBHOOK_SECRET } from '../support/receiver.ts';
import { tempFolder } from '../support/scratch.ts';
import { alertOf, trendOf } from './samples.ts';

const idsOf = (requests) => requests.map(({ id }) => id);

/** The destinations `hook` and `other`, and alerts that are written straight into the topic. */
async function open(place = { data: tempFolder() }) {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const webhooks = `hook=${receiver.url}/hook?key=hidden,other=${receiver.url}/other`;
  const pipeline = await openPipeline({ ...place, webhooks, webhookSecret: WEBHOOK_SECRET });
  const recordOf = (alert) => {
    const origin = originOf([{ id: alert.document.id, version: 1 }]);
    return { key: alert.id, value: Buffer.from(JSON.stringify(alert)), origin };
  };
  return {
    ...pipeline,
    receiver,
    emit: (...alerts) => pipeline.log.append('alerts', alerts.map(recordOf)),
    taken: (count) =>
      pipeline.until(`${count} deliveries`, () => receiver.taken.length >= count && idsOf(receiver.taken)),
    status: (test) => pipeline.until('the status', async () => (await readStatus(pipeline.store)).find(test)),
  };
}

it.each(backends())(
  'on $name, a failing destination delays no other, and Retry-After outlasts a restart',
  async ({ place }) => {
    const { receiver, emit, start, taken, status } = await open(await place());
    receiver.answer = ({ path }) => (path === '/other' ? [200] : [429, { 'retry-after': '3' }]);
    await emit(alertOf('a'), alertOf('b'), alertOf('c', {}, 'other'));
    const worker = await start('alerts');
    expect(await taken(1)).toEqual(['c']);
    expect(await status(({ state }) => state === 'retrying')).toMatchObject({
      name: 'hook',
      backlog: 2,
      lastError: { message: 'The receiver answered 429 Too Many Requests.' },
    });
    await worker.stop();
    const refusedAt = receiver.requests.findLast(({ id }) => id === 'a').time;
    receiver.answer = () => [204];
    await start('alerts');
    expect(await taken(3)).toEqual(['c', 'a', 'b']);
    expect(receiver.taken[1].time - refusedAt).toBeGreaterThanOrEqual(2990);
    expect(receiver.taken[1]).toMatchObject({ isSigned: true, body: alertOf('a') });
    expect(await status(({ delivered }) => delivered === 2)).toMatchObject({ state: 'idle', backlog: 0 });
  },
);

it('follows no redirect, keeps a long backlog in order, and sends nothing of a document deleted meanwhile', async () => {
  const { receiver, emit, start, taken, status, log } = await open();
  receiver.answer = () => [307, { location: `${receiver.url}/elsewhere` }];
  const ids = Array.from({ length: 700 }, (_, n) => `a${n}`);
  await emit(...ids.slice(0, 500).map((id) => alertOf(id)));
  await start('alerts');
  await status(({ backlog }) => backlog === 500);
  await emit(...ids.slice(500).map((id) => alertOf(id)));
  const { lastError } = await status(({ backlog, lastError }) => backlog === 700 && lastError);
  expect(lastError.message).toBe('The receiver answered 307 Temporary Redirect, and redirects are not followed.');
  await log.append('deletions', deletionRecords([{ id: 'of-a1', version: 2 }]));
  receiver.answer = () => [200];
  expect(await taken(699)).toEqual(ids.filter((id) => id !== 'a1'));
  expect(new Set(receiver.requests.map(({ path }) => path))).toEqual(new Set(['/hook?key=hidden']));
});

it.each(backends())('on $name, a delete just before its alert is due keeps the alert back', async ({ place }) => {
  const { receiver, emit, start, taken, log } = await open(await place());
  receiver.answer = async ({ id }) => {
    if (id === 'a') await log.append('deletions', deletionRecords([{ id: 'of-b', version: 2 }]));
    return [200];
  };
  await emit(alertOf('a'), alertOf('b'), alertOf('c'));
  await start('alerts');
  expect(await taken(2)).toEqual(['a', 'c']);
});

it('gives up an alert only if the receiver refuses it and takes others', async () => {
  const { receiver, emit, start, taken, events, until } = await open();
  receiver.answer = ({ id, path }) =>
    id === 'bad' || (path === '/other' && receiver.taken.length === 0) ? [400] : [200];
  await emit(alertOf('bad'), alertOf('good'), alertOf('late', {}, 'other'));
  await start('alerts');
  expect((await events('dead-letters', 1))[0]).toMatchObject({ code: 'WEBHOOK_REFUSED', key: 'bad', value: null });
  await until('three refusals', () => receiver.requests.filter(({ id }) => id === 'late').length > 3);
  expect(await taken(2)).toEqual(['good', 'late']);
  expect(await events('dead-letters', 1)).toHaveLength(1);
});

it('drops the old alerts of a rule that has been removed', async () => {
  const { emit, start, taken, log } = await open();
  const route = { time: Date.now() - 61_000, from: 0, kind: 'forward' };
  await log.append('alerts', [{ key: 'old', value: Buffer.from(JSON.stringify(alertOf('old'))), route }]);
  await emit(alertOf('new'));
  await start('alerts');
  expect(await taken(1)).toEqual(['new']);
});

describe('--webhooks', () => {
  const parse = (flags) => resolveSettings(webhookSettings, { flags });

  it('tells the format by the URL, and takes a list or an object', () => {
    const urls = {
      a: 'https://hooks.slack.com/services/T1/B2/x',
      b: 'https://discord.com/api/webhooks/1/x',
      c: 'https://example.com/api/webhooks/1/x?ids=1,2,n=3',
      d: 'slack+http://127.0.0.1:1/hooks/x',
    };
    const { webhooks } = parse({ webhooks: urls });
    expect(webhooks.map(({ format }) => format)).toEqual(['slack', 'discord', 'json', 'slack']);
    const list = Object.entries(urls).map((pair) => pair.join('='));
    expect(parse({ webhooks: `${list.join(', ')}\n` }).webhooks).toEqual(webhooks);
  });

  it.each([
    [{ webhooks: 'https://example.com/hidden?a=b' }, /item 1 has no name/],
    [{ webhooks: 'a=ftp://example.com/hidden' }, /http or https URL for a/],
    [{ webhooks: 'a=https://example.com,https://example.com/hidden' }, /no name after that of a/],
    [{ webhooks: 'a=https://example.com/hidden,a=https://example.com' }, /names a twice/],
    [{ webhookSecret: 'hidden' }, /openssl rand/],
  ])('refuses %j without showing it', (flags, message) => {
    expect(() => parse(flags)).toThrow(message);
    expect(() => parse(flags)).not.toThrow(/hidden/);
  });
});

describe('a chat message', () => {
  const fields = { url: 'https://example.com/a?b=1&c=2|>' };

  it('is readable, and has the link', () => {
    const alert = alertOf('a', { title: 'Fares *up*', group: 'wire', snippet: 'R&D <b>', fields });
    expect(slackMessage(alert).text).toBe(
      '<https://example.com/a?b=1&amp;c=2%7C%3E|Fares *up*>\nR&amp;D &lt;b&gt;\nAlert: rule · wire',
    );
    expect(discordMessage(alert)).toMatchObject({
      content: '**Fares \\*up\\***\n> R&D \\<b\\>\n<https://example.com/a?b=1&c=2%7C%3E>\n-# Alert: rule · wire',
      allowed_mentions: { parse: [] },
    });
    expect(slackMessage({ rule: 'rule', trend: trendOf('t', 'Krakatoa') }).text).toBe(
      'Trending: Krakatoa\n9 of 20 stories, against 0 of 400 before\n• Krakatoa again\nAlert: rule',
    );
  });

  it('mentions nobody, links nowhere else and fits, whatever the text', () => {
    const parts = [
      '@everyone',
      '@channel',
      '<!here>',
      '<@U1>',
      '<@&1>',
      '[a](javascript:x)',
      '\\',
      '\n',
      '😀',
      '&',
      ' ',
    ];
    const text = fc.array(fc.constantFrom(...parts), { maxLength: 400, size: 'max' }).map((all) => all.join(''));
    fc.assert(
      fc.property(text, text, text, (title, snippet, group) => {
        const alert = { ...alertOf('a', { title, snippet, group, fields: { link: 'javascript:x' } }), rule: group };
        const [slack, { content }] = [slackMessage(alert), discordMessage(alert)];
        expect(JSON.stringify(slack)).not.toMatch(/[<>]|@\w/);
        for (const { text, elements } of slack.blocks) expect((text ?? elements[0]).text).toMatch(/^.{1,3000}$/s);
        expect(content.replace(/\\./g, '')).not.toMatch(/[<[]|@\w/);
        expect(content.length).toBeLessThanOrEqual(2000);
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});
