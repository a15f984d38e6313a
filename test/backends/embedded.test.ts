import { randomBytes } from 'node:crypto';
import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openEmbeddedBackend } from '../../src/backends/embedded/index.ts';
import { Child } from '../support/child.ts';
import { runCli, startHttpCli } from '../support/cli.ts';
import { CLI, ROOT } from '../support/paths.ts';
import { tempFolder } from '../support/scratch.ts';
import { openPipeline } from './pipeline.ts';
import { changingDocuments, corpusOf, take } from './reference.ts';

const post = (url, documents) =>
  fetch(`${url}/api/documents`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(documents),
  });

describe('the data folder', () => {
  it('is refused to a second process, and free again after kill -9', async () => {
    const data = tempFolder();
    const { child } = await startHttpCli(['serve', '--data', data]);
    const second = await runCli(['serve', '--data', data, '--port', '0']);
    expect([second.code, second.stderr]).toEqual([1, expect.stringContaining(`is in use by process ${child.pid}`)]);
    await child.kill();
    const backend = await openEmbeddedBackend({ folder: data });
    await expect(openEmbeddedBackend({ folder: data })).rejects.toThrow('in use by this process');
    await backend.close();
  });

  it('loses nothing acknowledged to kill -9, and repeats nothing', async () => {
    const data = tempFolder();
    const source = changingDocuments(11);
    const sent = [];
    for (const pause of [0, 5, 25]) {
      const { child, url } = await startHttpCli(['serve', '--data', data, '--analyzer', 'sklearn']);
      for (let i = 0; i < 4; i++) {
        const documents = take(source, 250);
        expect((await post(url, documents)).status).toBe(202);
        sent.push(...documents);
      }
      await sleep(pause);
      await child.kill();
    }
    const { start, events, df } = await openPipeline({ data });
    await start('vectorize');
    await start('similarity');
    const keywords = await events('keywords', sent.length);
    expect(keywords.map(({ id }) => id)).toEqual(sent.map(({ id }) => id));
    const changed = keywords.filter(({ change }) => change === 'new' || change === 'edit').map(({ id }) => id);
    expect((await events('similar', changed.length)).map(({ id }) => id)).toEqual(changed);
    expect(await df()).toEqual(corpusOf(sent).df);
  });

  it('says when the disk is full, and keeps what it took before', async () => {
    const data = tempFolder();
    const input = take(changingDocuments(12), 60_000)
      .map((document) => `${JSON.stringify(document)}\n`)
      .join('');
    // A limit on the size of files fails a write as a full disk does, and needs no mount.
    const limited = [
      '-c',
      'trap "" XFSZ; ulimit -f 2000; exec "$@"',
      'sh',
      process.execPath,
      CLI,
      'produce',
      '-',
      '--data',
      data,
    ];
    const { code, stderr } = await new Child('sh', limited, { input }).exited;
    expect([code, stderr]).toEqual([1, expect.stringMatching(/The disk that holds .* is full/)]);
    const kept = await (await openPipeline({ data })).read('documents');
    expect(kept.length).toBeGreaterThan(0);
    expect(kept.map(({ id }) => id)).toEqual(take(changingDocuments(12), kept.length).map(({ id }) => id));
  });

  it('is refused with a message if its file is emptied, cut short or something else', async () => {
    const data = tempFolder();
    const file = join(data, 'termstream.mdb');
    const backend = await openEmbeddedBackend({ folder: data });
    await backend.log.append('documents', [{ key: null, value: randomBytes(1e6) }]);
    await backend.close();
    const whole = readFileSync(file);
    const cuts = [100, 8192, 500_001, 4096 * 128, whole.length - 4096].map((size) => [
      whole.subarray(0, size),
      'is cut short',
    ]);
    for (const [contents, fault] of [['', 'is empty'], ['x'.repeat(9000), 'is not a data file'], ...cuts]) {
      writeFileSync(file, contents);
      const { code, stderr } = await runCli(['statistics', '--data', data]);
      expect([code, stderr]).toEqual([1, expect.stringContaining(`${file} ${fault}`)]);
      expect(statSync(file).size).toBe(contents.length);
    }
  });

  it('opens if its file only lacks pages that are free', async () => {
    const data = tempFolder();
    const file = join(data, 'termstream.mdb');
    const backend = await openEmbeddedBackend({ folder: data });
    const table = backend.store.table('t');
    for (let i = 0; i < 20; i++) await table.update({ set: [['kept', String(i)]] });
    await table.update({ set: [['large', randomBytes(1e6)]] });
    await table.update({ remove: ['large'] });
    for (let i = 0; i < 20; i++) await table.update({ set: [['kept', String(i)]] });
    await backend.close();
    truncateSync(file, statSync(file).size - 4096);
    const { store } = await openPipeline({ data });
    expect(String(await store.table('t').get(['kept']))).toBe('19');
  });

  it('belongs to one namespace', async () => {
    const data = tempFolder();
    await (await runCli(['produce', '-', '--data', data], { input: '{"id":"a","text":"harbour"}' })).succeeded();
    for (const command of [['subscribe', 'keywords'], ['statistics'], ['serve', '--port', '0']]) {
      const { code, stderr } = await runCli([...command, '--data', data, '--namespace', 'other']);
      expect([code, stderr]).toEqual([1, expect.stringContaining('holds the namespace termstream, and not other')]);
    }
  });

  describe('beside a reader in another process', () => {
    /** The reader stops for good at `where`, as if it were paused. */
    async function openBesideReader(where) {
      const data = tempFolder();
      const { store } = await openPipeline({ data });
      const script = `
        const { Database } = await import(${JSON.stringify(join(ROOT, 'src/backends/embedded/database.ts'))});
        const database = new Database(process.argv[1]);
        const hang = () => (console.log('hanging'), Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000));
        database.read(() => database.map('meta').get('format') && ${where === 'in a read'} && hang());
        hang();`;
      const reader = new Child(process.execPath, [
        '--import',
        import.meta.resolve('tsx'),
        '--input-type=module',
        '-e',
        script,
        data,
      ]);
      onTestFinished(() => reader.kill());
      await reader.waitForOutput(/hanging/);
      async function write(megabytes) {
        for (let i = 0; i < megabytes; i++) await store.table('t').update({ set: [['field', randomBytes(2 ** 20)]] });
      }
      return { reader, write, megabytes: () => statSync(join(data, 'termstream.mdb')).size / 2 ** 20 };
    }

    it('does not grow if that is paused between reads, or killed in one', async () => {
      for (const where of ['between reads', 'in a read']) {
        const { reader, write, megabytes } = await openBesideReader(where);
        if (where === 'in a read') await reader.kill();
        await write(20);
        expect(megabytes()).toBeLessThan(10);
      }
    });

    it('grows only so far if that is paused in a read, and names it', async () => {
      const { reader, write, megabytes } = await openBesideReader('in a read');
      await expect(write(60)).rejects.toMatchObject({
        code: 'UNAVAILABLE',
        message: expect.stringContaining(`Process ${reader.pid} `),
      });
      await reader.kill();
      await write(10);
      expect(megabytes()).toBeLessThan(42);
    });
  });

  it('stays bounded, and drops no document before it has been read', async () => {
    const data = tempFolder();
    const { log, send, start, until, counts } = await openPipeline({ data, logSize: 1, horizon: 1 });
    const round = () =>
      send(Array.from({ length: 500 }, () => ({ text: 'padded', padding: randomBytes(3000).toString('base64') })));
    await round();
    expect(await log.bounds('documents')).toEqual([{ partition: 0, start: 0, end: 500 }]);
    await start('vectorize');
    for (let rounds = 2; rounds <= 20; rounds++) {
      await round();
      await until('the counts', async () => (await counts()).totals.corpusSize === 500 * rounds);
    }
    expect((await log.bounds('documents'))[0].start).toBeGreaterThan(9000);
    expect(statSync(join(data, 'termstream.mdb')).size).toBeLessThan(20e6);
  });
});
