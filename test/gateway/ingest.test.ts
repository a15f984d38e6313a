import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { postDocuments } from '../../src/cli/http-client.ts';
import { MAX_BODY_BYTES } from '../../src/gateway/http/protocol.ts';
import { toRecord } from '../../src/input/records/record.ts';
import type { Log } from '../../src/storage/log.ts';
import { readRange } from '../../src/storage/log-range.ts';
import { waitFor } from '../support/wait.ts';
import { call, startLoneGateway } from './harness.ts';

const FORM = 'application/x-www-form-urlencoded';

/** What `action` adds to the documents topic. */
async function storedBy<T>(log: Log, action: () => Promise<T>) {
  const [before] = await log.bounds('documents');
  const result = await action();
  const [after] = await log.bounds('documents');
  const stored = [];
  for await (const { records } of readRange(log, 'documents', { ...after, start: before.end })) {
    for (const { value, origin } of records) stored.push({ ...JSON.parse(String(value)), ...(origin && { origin }) });
  }
  return { ...result, stored };
}

describe('POST /api/documents', () => {
  let gateway: Awaited<ReturnType<typeof startLoneGateway>>;
  beforeAll(async () => {
    gateway = await startLoneGateway();
  });
  afterAll(() => gateway.close());
  const post = (body: string | Buffer | object, type?: string, query = '', headers = {}) =>
    storedBy(gateway.backend.log, () =>
      call(gateway.url, `/api/documents${query}`, {
        body,
        headers: { ...headers, ...(type && { 'content-type': type }) },
      }),
    );

  const two = [
    { id: 'a', text: 'one' },
    { id: 'b', text: '둘' },
  ];
  const lines = two.map((document) => JSON.stringify(document));
  it.each([
    ['an array', JSON.stringify(two), 'application/json'],
    ['an array over many lines', JSON.stringify(two, null, 2), 'application/json; charset=utf-8'],
    ['JSON Lines', `${lines.join('\n')}\n`, 'application/x-ndjson'],
    ['JSON Lines called JSON, with CRLF and a BOM', `\ufeff${lines.join('\r\n')}`, 'application/json'],
    ['JSON Lines from curl --data-binary', lines.join('\n'), FORM],
    ['JSON Lines from curl -d, which drops the line breaks', lines.join(''), FORM],
    ['an array with no type', JSON.stringify(two), undefined],
    ['CSV', 'id,text\na,one\nb,둘\n', 'text/csv'],
    ['gzip', gzipSync(lines.join('\n')), undefined],
    ['CP949', Buffer.from('id,text\na,one\nb,\xb5\xd1\n', 'latin1'), 'text/csv; charset=cp949'],
  ])('stores %s', async (_, body, type) => {
    const { status, json, stored } = await post(body, type);
    expect([status, json.accepted]).toEqual([202, 2]);
    expect(stored).toEqual(two);
  });

  it.each(['text/plain', FORM])('takes plain text of several lines as one document, sent as %s', async (type) => {
    expect((await post('Fares rise 5% & more\nsecond line', type)).stored).toEqual([
      { text: 'Fares rise 5% & more\nsecond line' },
    ]);
  });

  it('keeps a long id whole, and passes on a deletion', async () => {
    const { stored } = await post('{"id": 1790000000000000123, "text": "x"}\n{"id": 7, "deleted": true}');
    expect(stored).toEqual([
      { id: '1790000000000000123', text: 'x' },
      { id: '7', deleted: true },
    ]);
  });

  it('names the bad line and stores nothing, or the rest if asked to', async () => {
    const body = `${lines[0]}\n\n{"id": "c", "text": 1\n${lines[1]}`;
    const refused = await post(body);
    expect([refused.status, refused.stored]).toEqual([400, []]);
    expect(refused.json.error).toMatchObject({ code: 'INVALID_JSON', line: 3 });
    expect(refused.json.error.message).toMatch(/^Line 3: .*Nothing was stored/);
    const partial = await post(body, undefined, '?partial=true');
    expect(partial.json).toMatchObject({ accepted: 2, rejected: 1, errors: [expect.stringMatching(/^Line 3: /)] });
    expect(partial.stored).toEqual(two);
  });

  it.each([
    ['a missing text', { body: 'x' }, /"text"/],
    ['a bad timestamp', { text: 'x', timestamp: 'soon' }, /timestamp/],
    ['an item of an array', [two[0], { id: 'b' }], /item 2/],
    ['an empty body', '', /no document/],
    ['bytes that are not UTF-8', Buffer.from([0x61, 0xb5, 0xd1]), /encoding/],
  ])('names %s', async (_, body, message) => {
    const { status, json, stored } = await post(body);
    expect([status, stored]).toEqual([400, []]);
    expect(json.error.message).toMatch(message);
  });

  it('refuses a form upload, whose framing would become terms', async () => {
    expect((await post('--x\r\n\r\ntext', 'multipart/form-data; boundary=x')).status).toBe(415);
  });

  it('takes a document of the largest size, and refuses what is over a limit', async () => {
    const text = 'word '.repeat(2 ** 21).slice(0, 2 ** 23);
    expect((await post({ text })).stored[0].text).toHaveLength(2 ** 23);
    const large = Buffer.alloc(MAX_BODY_BYTES + 1, '\n');
    for (const [body, headers] of [
      [{ text: `${text}s` }, {}],
      [large, {}],
      [large, { 'transfer-encoding': 'chunked' }],
      [gzipSync(large), {}],
      ['{"text":"a"}\n'.repeat(250_001), {}],
    ] as const) {
      const { status, json, stored } = await post(body, undefined, '', headers);
      expect([status, json.error.code, stored]).toEqual([413, 'TOO_LARGE', []]);
    }
  });

  it.each([
    [
      'large documents',
      JSON.stringify({ text: 'a'.repeat(7 * 2 ** 20) })
        .concat('\n')
        .repeat(4),
      4,
    ],
    ['tiny documents', '{"text":"a"}\n'.repeat(200_000), 2],
  ])('holds no more than its cap of gzipped bodies of %s that come at once', async (_, lines, most) => {
    const { url, backend, close } = await startLoneGateway();
    onTestFinished(close);
    // While the log takes nothing, whatever the gateway has accepted stays in its memory.
    let open = () => {};
    const opened = new Promise<void>((resolve) => {
      open = resolve;
    });
    vi.spyOn(backend.log, 'append').mockImplementation(() => opened);
    const body = gzipSync(lines);
    const statuses: number[] = [];
    const calls = Array.from({ length: most + 2 }, () =>
      call(url, '/api/documents', { body }).then(({ status }) => statuses.push(status)),
    );
    await waitFor('the refusals', () => statuses.length >= 2);
    open();
    await Promise.all(calls);
    expect(new Set(statuses)).toEqual(new Set([202, 503]));
    expect((await call(url, '/api/documents', { body })).status).toBe(202);
  });

  it('stores requests that come at once in fewer writes, each whole and once', async () => {
    const append = vi.spyOn(gateway.backend.log, 'append');
    const ids = Array.from({ length: 40 }, (_, i) => `id${i}`);
    // Node takes one new connection at a time, so they are opened first.
    await Promise.all(ids.map(() => call(gateway.url, '/healthz')));
    const { stored } = await storedBy(gateway.backend.log, () =>
      Promise.all(
        ids.map((id) =>
          call(gateway.url, '/api/documents', {
            body: [
              { id, text: 'old' },
              { id, text: 'new' },
            ],
          }),
        ),
      ),
    );
    for (const id of ids)
      expect(stored.filter((each) => each.id === id).map(({ text }) => text)).toEqual(['old', 'new']);
    expect(append.mock.calls.length).toBeLessThan(40);
  });

  it("names a file's documents that have no id by their line", async () => {
    const { stored } = await post('text\nfirst\nsecond\n', undefined, '?name=notes.csv');
    expect(stored.map(({ id }) => id).join(' ')).toMatch(/^notes.csv:2@\w{10} notes.csv:3@\w{10}$/);
  });
});

describe('with other settings', () => {
  it("reads bodies by the field settings, and the client's records by our own", async () => {
    const { url, backend, close } = await startLoneGateway({ textField: 'post.body' });
    onTestFinished(close);
    const records = [
      toRecord({ kind: 'document', id: 'notes.txt:4', revisable: false, text: 'no id' }),
      toRecord({ kind: 'document', id: 'k', revisable: true, text: 'with id' }),
      toRecord({ kind: 'deletion', id: 'k' }),
    ];
    const { stored } = await storedBy(backend.log, async () => {
      await call(url, '/api/documents', { body: { post: { body: 'theirs' } } });
      await postDocuments({ url }, records);
      return {};
    });
    expect(stored).toEqual([
      { text: 'theirs' },
      { id: expect.stringMatching(/^notes.txt:4@/), text: 'no id' },
      { id: 'k', text: 'with id' },
      { id: 'k', deleted: true },
    ]);
  });

  it('pushes back while the workers are behind, and the client waits for them', async () => {
    const { url, backend, close } = await startLoneGateway({ maxLag: 2 });
    onTestFinished(close);
    expect((await call(url, '/api/documents', { body: [{ text: 'a' }, { text: 'b' }, { text: 'c' }] })).status).toBe(
      202,
    );
    const refused = await call(url, '/api/documents', { body: 'more' });
    expect([refused.status, refused.headers['retry-after']]).toEqual([429, '1']);

    const claim = await backend.log.claim('vectorize', 'documents', 0);
    const notices: string[] = [];
    const catchUp = (notice: string) => {
      if (notices.push(notice) === 1) void claim.commit([], { offset: 3, metadata: '' });
    };
    const record = toRecord({ kind: 'document', id: 'late', revisable: true, text: 'x' });
    await postDocuments({ url }, [record], { onNotice: catchUp });
    expect(notices[0]).toMatch(/429: 3 documents are waiting/);
    expect((await backend.log.bounds('documents'))[0].end).toBe(4);
  });

  it('tells the client which token is missing', async () => {
    const { url, close } = await startLoneGateway({ writeToken: 'writer' });
    onTestFinished(close);
    const records = [toRecord({ kind: 'deletion', id: 'k' })];
    await expect(postDocuments({ url }, records)).rejects.toThrow(/write token.*--token/);
    await postDocuments({ url, token: 'writer' }, records);
  });
});
