import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startLoneGateway } from '../gateway/harness.ts';
import { runCli, startCli } from '../support/cli.ts';
import { tempFile, tempFolder } from '../support/scratch.ts';

it('subscribe --resume goes on where the last run stopped, through a gateway or on the folder', async () => {
  const folder = tempFolder();
  const { url, backend, close } = await startLoneGateway({}, { folder });
  onTestFinished(close);
  const place = join(tempFolder(), 'place');
  const write = (id) => backend.log.append('keywords', [{ key: id, value: Buffer.from(JSON.stringify({ id })) }]);
  async function run(source, count) {
    const child = startCli(['subscribe', 'keywords', '--resume', place, ...source]);
    await child.waitFor('the events', () => existsSync(place) && child.events().length >= count);
    await child.stop();
    return child.events().map(({ id }) => id);
  }

  await write('before');
  expect(await run(['--url', url], 0)).toEqual([]);
  await write('a');
  expect(await run(['--data', folder, '--from-beginning'], 1)).toEqual(['a']);
  await write('b');
  expect(await run(['--url', url], 1)).toEqual(['b']);
  expect((await runCli(['subscribe', 'trends', '--resume', place])).stderr).toMatch(/holds a place in keywords/);
});

it('it does not overwrite a file of another kind', async () => {
  const path = tempFile('events.jsonl', '{"id":"a"}\n');
  expect((await runCli(['subscribe', 'keywords', '--resume', path])).stderr).toMatch(/not a file that subscribe wrote/);
  expect(readFileSync(path, 'utf8')).toBe('{"id":"a"}\n');
});
