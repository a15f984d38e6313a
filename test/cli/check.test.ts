import { expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { tempFolder } from '../support/scratch.ts';

it('check previews recent records that include a delete, and hides the deleted document', async () => {
  const cwd = tempFolder();
  const input = toJsonLines([
    { id: 'a', text: 'Ferry fares' },
    { id: 'b', text: 'Harbour crane' },
    { id: 'a', deleted: true },
  ]);
  await runCli(['produce', '-'], { cwd, input });
  const { code, stdout } = await runCli(['check'], { cwd });
  expect(stdout).toContain('3 of 3 recent records are documents');
  expect(stdout).toContain('"b": ["Harbour crane"]');
  expect(stdout).not.toContain('Ferry');
  expect(code).toBe(0);
});
