import { cpSync, existsSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { openEmbeddedBackend } from '../../src/backends/embedded/index.ts';
import { TOPICS } from '../../src/stages/registry.ts';
import { readAll } from '../../src/storage/log-range.ts';
import { call } from '../gateway/harness.ts';
import { runCli, startCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { tempFolder } from '../support/scratch.ts';
import { buildRelease, lacksRelease } from '../upgrade/release.ts';
import { broken, burst, deletes, FINAL_SIZE, routine, SECRET, SENT_SIZE, sent, serve } from './scene.ts';

/** The bytes, and all that is compressed in them, in free pages too. */
function unpacked(bytes) {
  const parts = [bytes];
  const mark = Buffer.from('\xa6brotli', 'latin1');
  for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
    // MessagePack gives the length of a binary value in 1, 2 or 4 bytes.
    const start = at + mark.length + 1 + 2 ** (bytes[at + mark.length] - 0xc4);
    try {
      parts.push(brotliDecompressSync(bytes.subarray(start)));
    } catch {
      // A later write has taken part of its pages.
    }
  }
  return parts.join('\n');
}

/** What surrounds each trace in the folder's bytes. */
function tracesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const traces = files.flatMap(({ parentPath, name }) => {
    const text = unpacked(readFileSync(join(parentPath, name)));
    const found = [...text.matchAll(new RegExp(SECRET, 'gi'))];
    return found.map(({ index }) => JSON.stringify(text.slice(Math.max(index - 60, 0), index + 30)));
  });
  return traces.slice(0, 10);
}

async function withBackend(folder, use, open = openEmbeddedBackend) {
  const backend = await open({ folder });
  return use(backend).finally(() => backend.close());
}

const storedIn = (folder) =>
  withBackend(folder, async ({ log, store }) => ({
    bounds: await Promise.all(TOPICS.map(({ name }) => log.bounds(name))),
    df: [...store.shards[0].scan()].flat(),
    documents: (await store.shards[0].read([])).state.documents,
  }));

/** A folder whose `serve` was killed as soon as the deletes were counted, so that its snapshots are older than they. */
async function folderWithDeletes(cli?, flags = []) {
  const folder = tempFolder();
  const first = await serve(['--data', folder, ...flags], cli);
  await first.send(sent);
  await first.catchUp(SENT_SIZE);
  await first.child.stop();
  // With that release's own code, since a later one would raise the folder's format.
  const open = cli && (await import(join(cli, '../../backends/embedded/index.js'))).openEmbeddedBackend;
  await withBackend(folder, ({ log }) => log.append('documents', [broken]), open);
  // A stage saves a snapshot with its first batch, and then not for some seconds.
  const gateway = await serve(['--data', folder, ...flags], cli);
  await gateway.send([sent.at(-1), { id: 'filler', deleted: true }]);
  await gateway.catchUp(SENT_SIZE);
  await gateway.send([...deletes, { id: 'gone', deleted: true }]);
  await gateway.catchUp(FINAL_SIZE);
  await gateway.child.kill();
  expect(tracesIn(folder)).not.toEqual([]);
  return folder;
}

async function viewsOf(gateway) {
  await gateway.catchUp(FINAL_SIZE);
  const { get, child } = gateway;
  const stories = async () => (await get('compare/choices')).windows.reduce((sum, window) => sum + window.stories, 0);
  await child.waitFor('the archive', async () => (await stories()) > 200);
  return {
    documents: (await get('documents?limit=500')).documents,
    page: await get('documents/again'),
    trends: (await get('trends')).trends.map(({ history, ...trend }) => trend),
    letters: await get('dead-letters'),
    days: (await get('compare/choices')).windows.slice(0, 9),
  };
}

describe('purge', () => {
  let original: string;
  const copy = () => {
    const folder = tempFolder();
    cpSync(original, folder, { recursive: true });
    return folder;
  };
  beforeAll(async () => {
    original = await folderWithDeletes(undefined, ['--retention', '3650d']);
  });

  it('leaves no trace, and all else goes on as it would have', async () => {
    const [kept, purged] = [copy(), copy()];
    const { code, stdout } = await runCli(['purge', '--data', purged]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('Purged 4 deleted documents')]);
    expect(tracesIn(purged)).toEqual([]);
    expect(await storedIn(purged)).toEqual(await storedIn(kept));

    const later = [
      ...burst(9),
      ...routine(10),
      sent[0],
      { id: 'early', deleted: true },
      { ...sent[1], text: 'edited' },
    ];
    const [expected, found] = await Promise.all(
      [kept, purged].map(async (folder) => {
        const gateway = await serve(['--data', folder, '--retention', '3650d']);
        const views = await viewsOf(gateway);
        await gateway.send(later);
        await gateway.catchUp(FINAL_SIZE + 39);
        await gateway.child.stop();
        const changes = await withBackend(folder, async ({ log }) => {
          const lines = [];
          for await (const { value } of readAll(log, 'keywords')) lines.push(/"id".*?"change":"\w+"/.exec(value)[0]);
          return lines;
        });
        const { df, documents, bounds } = await storedIn(folder);
        const ends = bounds.filter((_, i) => TOPICS[i].name !== 'ordered');
        return { views, changes, df, documents, ends };
      }),
    );
    expect(found).toEqual(expected);
    expect(tracesIn(purged)).toEqual([]);
  });

  it('is safe to kill, and finishes the next time', async () => {
    const folder = copy();
    const before = await storedIn(folder);
    const child = startCli(['purge', '--data', folder]);
    const watcher = watch(folder, (_, name) => name === 'purging' && child.kill());
    await child.exited;
    watcher.close();
    expect(await storedIn(folder)).toEqual(before);
    expect((await runCli(['purge', '--data', folder])).code).toBe(0);
    expect([tracesIn(folder), existsSync(join(folder, 'purging'))]).toEqual([[], false]);
    expect(await storedIn(folder)).toEqual(before);
  });

  it('names a reader of the folder, and a delete that has not been counted', async () => {
    const folder = copy();
    const reader = startCli(['subscribe', 'trends', '--data', folder]);
    await reader.waitForOutput(/Following/);
    expect(await runCli(['purge', '--data', folder])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`Process ${reader.pid} is reading`),
    });
    await reader.stop();
    await runCli(['produce', '-', '--data', folder], { input: toJsonLines([{ id: 'late', deleted: true }]) });
    expect(await runCli(['purge', '--data', folder])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/1 delete that no .* has counted/),
    });
    expect(tracesIn(folder)).toEqual([]);
  });
});

describe.skipIf(lacksRelease())('what 0.1.1 deleted', () => {
  it('is hidden after the upgrade, and can be purged before or after it', async () => {
    const [purged, upgraded] = [await folderWithDeletes(await buildRelease()), tempFolder()];
    cpSync(purged, upgraded, { recursive: true });
    const first = await serve(['--data', upgraded]);
    await first.child.waitFor('the redaction', async () => !SECRET.test(JSON.stringify(await viewsOf(first))));
    await first.child.stop();
    for (const folder of [purged, upgraded]) {
      expect((await runCli(['purge', '--data', folder])).code).toBe(0);
      expect(tracesIn(folder)).toEqual([]);
    }
    const gateway = await serve(['--data', purged]);
    expect((await viewsOf(gateway)).page.title).toBe('Second life');
    await gateway.child.stop();
  });

  it('includes a document that it counted with no id, once that is deleted', async () => {
    const flags = ['--data', tempFolder()];
    const old = await serve(flags, await buildRelease());
    await call(old.url, '/api/documents?name=export.csv', { body: 'text\nsecretrow ferry\nferry tolls\n' });
    await old.catchUp(2);
    await old.child.stop();
    const gateway = await serve(flags);
    await gateway.send([{ id: 'export.csv:2', deleted: true }]);
    await gateway.child.waitFor('the delete', async () => (await gateway.get('documents')).documents.length === 1);
    await gateway.child.stop();
    await runCli(['purge', ...flags]);
    expect(tracesIn(flags[1])).toEqual([]);
    await runCli(['rebuild', ...flags]);
    expect(await storedIn(flags[1])).toMatchObject({
      documents: 1,
      df: [
        ['ferry', 1],
        ['toll', 1],
      ],
    });
  });
});
