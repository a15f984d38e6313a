import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { tempFolder } from '../support/scratch.ts';

it('vectorize --output writes the latest version of each id, with sorted terms', async () => {
  const cwd = tempFolder();
  const input = toJsonLines([
    { id: 'a', text: 'replaced' },
    { id: 'gone', text: 'deleted' },
    { id: 'two\nlines', text: 'kiwi apple' },
    { id: 'a', text: 'pear apple apple' },
    { id: 'c', text: 'apple pear plum' },
    { id: 'gone', deleted: true },
  ]);
  const { code, stdout } = await runCli(['vectorize', '-', '--analyzer', 'sklearn', '--output', 'x.mtx'], {
    cwd,
    input,
  });
  const lines = (name) => readFileSync(join(cwd, name), 'utf8').trimEnd().split('\n');
  expect([code, stdout]).toEqual([0, '']);
  expect(lines('x.ids.txt')).toEqual(['a', '"two\\nlines"', 'c']);
  expect(lines('x.terms.txt')).toEqual(['apple', 'kiwi', 'pear', 'plum']);
  const [banner, size, ...cells] = lines('x.mtx');
  expect([banner, size, cells.length]).toEqual(['%%MatrixMarket matrix coordinate real general', '3 4 7', 7]);
  expect(cells.slice(0, 2).map((cell) => cell.split(' ').map(Number))).toEqual([
    [1, 3, expect.closeTo(0.541343, 6)],
    [1, 1, expect.closeTo(0.840802, 6)],
  ]);
});
