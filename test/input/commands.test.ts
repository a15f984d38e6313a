import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { openEmbeddedBackend } from '../../src/backends/embedded/index.ts';
import { MAX_DOCUMENT_BYTES } from '../../src/input/document.ts';
import { Child } from '../support/child.ts';
import { runCli, startCli, startHttpCli } from '../support/cli.ts';
import { CLI } from '../support/paths.ts';
import { freePort, HOST } from '../support/ports.ts';
import { freshNamespace, tempFolder } from '../support/scratch.ts';
import { lacks, sharedServers } from '../support/servers.ts';
import { sample } from './reading.ts';

const QUICK = ['--analyzer', 'whitespace'];
const run = (files, ...args) => runCli(['run', ...args, ...QUICK], { cwd: tempFolder(files) });
const idsOf = (child) => child.events().map(({ id }) => id);

describe('a command that takes files', () => {
  it('walks folders in order, and keeps documents with no id apart', async () => {
    const cwd = tempFolder({
      'in/2020/a.txt': 'two',
      'in/2019/a.txt': 'one',
      'in/b.jsonl': '{"text":"three"}',
      'in/c.jsonl.gz': gzipSync('{"text":"four"}'),
      'in/.git/HEAD': 'hidden',
      'in/photo.png': '\x89PNG',
    });
    symlinkSync(join(cwd, 'in'), join(cwd, 'in/loop'));
    const child = await runCli(['run', 'in', '-', ...QUICK], { cwd, input: 'five' });

    expect(idsOf(child)).toEqual(['in/2019/a.txt', 'in/2020/a.txt', 'in/b.jsonl:1', 'in/c.jsonl.gz:1', 'stdin:1']);
    expect(child.events().at(-1)).toMatchObject({ change: 'new', corpusSize: 5 });
    expect(child.stderr).toContain('photo.png');
    expect(child.code).toBe(0);
  });

  it.each(['run', 'vectorize'])('names each bad line, does the rest, and ends with 2: %s', async (command) => {
    const cwd = tempFolder({ 'a.jsonl': '{"id":1,"text":"a"}\n{"id":2,"te\n\nwhat\n{"id":5,"text":"b"}\n' });
    const child = await runCli([command, 'a.jsonl', ...QUICK], { cwd });
    expect(idsOf(child)).toEqual(['1', '5']);
    expect(child.stderr).toMatch(/^a.jsonl:2: the JSON is cut short/m);
    expect(child.stderr).toMatch(/^a.jsonl:4: "what" is not a JSON object/m);
    expect(child.code).toBe(2);
  });

  it('reads nothing when a path is mistyped', async () => {
    const child = await run({ 'a.txt': 'a' }, 'a.txt', 'b.txt');
    expect(child).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('b.txt cannot be read: no such'),
    });
  });

  it('reads CP949 with the flag that its message names', async () => {
    const files = { 'a.csv': iconv.encode('번호;내용\r\n1;똠양꿍\r\n', 'cp949') };
    const fields = ['--id-field', '번호', '--text-field', '내용'];
    const [untold, told] = await Promise.all([
      run(files, 'a.csv', ...fields),
      run(files, 'a.csv', ...fields, '--encoding', 'cp949'),
    ]);
    expect(untold).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--encoding') });
    expect(told.events()).toMatchObject([{ id: '1', vector: { terms: ['똠양꿍'] } }]);
  });

  it.each(['run', 'vectorize'])('ends with a count of the ids that came twice: %s', async (command) => {
    const cwd = tempFolder({ 'a.csv': 'id,text\n1,a\n2,b\n1,c\n1,d\n' });
    const child = await runCli([command, 'a.csv', ...QUICK], { cwd });
    expect(child.stderr).toContain('2 of 4 documents had the id of an earlier one, such as "1"');
  });

  it('reads a folder of every format, and names a setting that matches nothing', async () => {
    const child = await run(
      {
        'in/a.xlsx': sample('tickets.xlsx'),
        'in/~$a.xlsx': 'lock',
        'in/b.parquet': sample('types.parquet'),
        'in/c.xml': '<rss><channel><item><guid>c</guid><title>t</title></item></channel></rss>',
        'in/d.json': '{"total": 1, "items": [{"id": "d", "text": "t", "section_name": "x"}]}',
        'in/pom.xml': '<project/>',
      },
      ...['in', '--group-field', 'section'],
    );
    expect(idsOf(child)).toEqual(['1', '2', '1790000000000000123', '2', 'c', 'd']);
    expect(child.stderr).toContain(
      'in/d.json: --group-field "section" matches no field of the first record; there are "section_name"',
    );
    expect(child.code).toBe(0);
  });

  it('points out text that it is not reading', async () => {
    const child = await run({ 'a.csv': 'id,title,body\n1,a,b\n' }, 'a.csv');
    expect(child).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--text-field to "body"') });
  });

  it('answers each line of a pipe before the next comes', async () => {
    const child = startCli(['run', '-', ...QUICK]);
    for (const id of ['first', 'second']) {
      child.process.stdin.write(`{"id":"${id}","text":"a"}\n`);
      await child.waitForOutput(new RegExp(id));
    }
    child.process.stdin.end();
    expect((await child.exited).code).toBe(0);
  });

  it('ends quietly when its reader has had enough', async () => {
    const child = startCli(['run', '-', ...QUICK], { input: 'one two three\n'.repeat(20_000) });
    child.process.stdout.once('data', () => child.process.stdout.destroy());
    expect(await child.exited).toMatchObject({ code: 0, stderr: '' });
  });

  it('reads past a line larger than its heap', async () => {
    const block = gzipSync(Buffer.alloc(2 ** 20, 'a'));
    const input = Buffer.concat([
      gzipSync('{"text":"'),
      ...Array(200).fill(block),
      gzipSync('"}\n{"id":"b","text":"b"}'),
    ]);
    const child = await new Child(process.execPath, ['--max-old-space-size=64', CLI, 'run', '-', ...QUICK], { input })
      .exited;
    expect(child.stderr).toMatch(/^stdin:1: the record is over the limit/);
    expect(idsOf(child)).toEqual(['b']);
  });
});

describe('produce', () => {
  const files = {
    'a.csv': 'no,body\n7,login broken\n,no id\n7,billing broken\n8,one,too many\n',
    'b.jsonl': '{"no":7,"deleted":true}\n',
    'novel.txt': 'word '.repeat(MAX_DOCUMENT_BYTES / 8).padEnd(MAX_DOCUMENT_BYTES, '\n'),
  };

  /** `address` is how a client reaches the stream. The stream's own field settings stay at their defaults. */
  async function expectDelivery(address) {
    const args = ['produce', ...Object.keys(files), '--id-field', 'no', '--text-field', 'body', ...address];
    const producer = await runCli(args, { cwd: tempFolder(files) });
    expect(producer.stderr).toMatch(
      /a.csv:5: .*\nNote: 1 of 4 documents had the id .*\nSent 4 documents and 1 deletion to .* Skipped 1 /,
    );
    expect(producer.code).toBe(2);

    const subscriber = startCli(['subscribe', 'keywords', '--from-beginning', ...address]);
    await subscriber.waitFor('five events', () => subscriber.stdout.split('\n').length > 5);
    await subscriber.stop();
    const eventsOf = (wanted) => subscriber.events().filter(({ id }) => id.replace(/@[\da-f]{10}$/, '') === wanted);
    expect(eventsOf('7').map(({ change }) => change)).toEqual(['new', 'edit', 'delete']);
    expect(eventsOf('a.csv:3')).toHaveLength(1);
    expect(eventsOf('novel.txt')[0].vector.counts).toEqual([MAX_DOCUMENT_BYTES / 8]);
  }

  it('sends documents in order to a gateway, the largest too', async () => {
    const { child, url } = await startHttpCli(['serve', ...QUICK]);
    await expectDelivery(['--url', url]);
    await child.stop();
  });

  it.skipIf(lacks('kafka', 'redis'))('sends documents in order to Kafka, the largest too', async () => {
    const { brokers, flags } = await sharedServers();
    const namespace = ['--namespace', freshNamespace()];
    const worker = startCli(['worker', 'vectorize', '--probe-port', '0', ...flags, ...namespace, ...QUICK]);
    await expectDelivery(['--brokers', brokers, ...namespace]);
    await worker.stop();
  });

  it('fails, even on an open pipe, when nothing listens', async () => {
    const child = startCli(['produce', '-', '--url', `http://${HOST}:${await freePort()}`]);
    child.process.stdin.write('hello\n');
    expect(await child.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('Cannot reach') });
  });
});

it('a worker warns of a field setting that the records of its topic do not have', async () => {
  const folder = tempFolder();
  const backend = await openEmbeddedBackend({ folder });
  await backend.log.append('documents', [
    { key: null, value: Buffer.from('{"text": "a", "created_at": "2026-05-01"}') },
  ]);
  await backend.close();
  const { child } = await startHttpCli(['serve', '--data', folder, '--timestamp-field', 'created', ...QUICK]);
  await child.waitFor('the warning', () =>
    /--timestamp-field .*created.* matches no field.*created_at/.test(child.stderr),
  );
  await child.stop();
});
