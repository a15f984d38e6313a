import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { deadLetterKind } from '../../src/events/dead-letter.ts';
import { formatEvent } from '../../src/events/event-kind.ts';
import { similarKind } from '../../src/events/similar-event.ts';
import { runCli, startCli, startHttpCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { freshNamespace, tempFolder } from '../support/scratch.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { DAY, Newsroom, START } from './feed.ts';

const MATCHED = ['Rain delays trains', 'AI chips', 'AI가 대체한다'].map((text, i) => ({
  id: `m${i}`,
  text,
  timestamp: START,
}));

function post(url: string, documents: readonly object[]): Promise<Response> {
  return fetch(`${url}/api/documents`, {
    method: 'POST',
    headers: { 'content-type': 'application/x-ndjson' },
    body: toJsonLines(documents),
  });
}

describe('subscribe', () => {
  it('follows a gateway or its data folder, filters, and ends quietly', async () => {
    const data = join(tempFolder(), 'data');
    const { child: server, url } = await startHttpCli(['serve', '--data', data, '--top', '1']);
    await post(url, MATCHED);
    const sources = [
      ['--url', url],
      ['--data', data],
    ];
    const filtered = sources.map((source) =>
      startCli(['subscribe', 'keywords', '--from-beginning', '--match', 'ai', ...source]),
    );
    for (const child of filtered) await child.waitForOutput(/"m2"/);
    const live = startCli(['subscribe', 'keywords', '--data', data, '--print', 'text']);
    await live.waitForOutput(/Following/);
    filtered[1].process.stdout.destroy();
    await post(url, [{ id: 'm3', title: 'AI \u001b[2Jwins wins', group: 'tech', timestamp: START }]);

    await live.waitForOutput(/m3/);
    expect(live.stdout).toMatch(
      /^2024-01-01 00:00:00Z {2}m3 {2}\[tech\] {2}AI \ufffd\[2Jwins wins\n {4}\S.* \d\.\d\d\n$/,
    );
    await filtered[0].waitForOutput(/"m3"/);
    expect(filtered.map((child) => child.events().map(({ id }) => id))).toEqual([
      ['m1', 'm2', 'm3'],
      ['m1', 'm2'],
    ]);
    const ended = await Promise.all([filtered[1].exited, filtered[0].stop('SIGINT'), live.stop('SIGINT')]);
    expect(ended.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(filtered[1].stderr).not.toMatch(/EPIPE/);
    await server.stop();
  });

  it('names a bad topic, and points at the fault in a query', async () => {
    const [topic, query] = await Promise.all([
      runCli(['subscribe', 'news']),
      runCli(['subscribe', 'trends', '--match', 'ai AND (chips']),
    ]);
    expect([topic.code, query.code]).toEqual([1, 1]);
    expect(topic.stderr).toContain('keywords, similar, storylines, trends, alerts, dead-letters');
    expect(query.stderr).toContain('never closed\n  ai AND (chips\n         ^');
  });

  it.skipIf(lacks('kafka', 'redis'))(
    'sees a trend from Kafka once, though the server is killed as it grows',
    async () => {
      const flags = [...(await sharedServers()).flags, '--namespace', freshNamespace()];
      const serve = () =>
        startHttpCli(['serve', ...flags, '--trend-window', '1d', '--partitions', '1', '--session-timeout', '2s']);
      const news = new Newsroom();
      const first = await serve();
      const subscriber = startCli(['subscribe', 'trends', '--from-beginning', '--print', 'text', ...flags]);
      await post(first.url, [...news.windows(7), ...news.stories(9, START + 7 * DAY, 'Krakatoa')]);
      await subscriber.waitForOutput(/Krakatoa\n {4}5 of 5 stories, against 0 of 210 before/);
      await first.child.kill();

      const second = await serve();
      await post(second.url, [
        ...news.stories(20, START + 7 * DAY, 'Krakatoa'),
        ...news.stories(9, START + 7 * DAY, 'Walrus'),
      ]);
      await subscriber.waitForOutput(/Walrus\n/);
      expect(subscriber.stdout.match(/^2024.*/gm)).toEqual([
        '2024-01-08 00:00:00Z  Krakatoa',
        '2024-01-08 00:00:00Z  Walrus',
      ]);
      await Promise.all([subscriber.stop(), second.child.stop()]);
    },
  );
});

describe('readable lines', () => {
  const timestamp = '2024-01-01T09:30:00.000Z';

  it('show neighbours', () => {
    const neighbors = [{ id: 'a', title: 'Card\nfailed', score: 0.951, shared: [{ term: 'card' }] }];
    expect(formatEvent(similarKind, JSON.stringify({ id: 'b', timestamp, duplicateOf: 'a', neighbors }))).toBe(
      '2024-01-01 09:30:00Z  b  (near copy of a)\n    0.95  a  Card failed  (card)\n',
    );
  });

  it('hold nothing that a terminal obeys, and cut long text', () => {
    const value = `\u001b]0;x\u0007\u009b2J\u202e\r${'x'.repeat(5000)}`;
    const lines = formatEvent(
      deadLetterKind,
      JSON.stringify({ timestamp, origin: value, code: 'bad-json', reason: value, value }),
    );
    expect(lines.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(lines.split('\n').map(({ length }) => length)).toEqual([132, 504, 104, 0]);
  });
});
