// Runs the examples of the README and docs. Each page gets a fresh folder, and its blocks run in order:
//   title="NAME"  is written to the file NAME
//   console       is run by bash, and its output compared (see examples.ts)
//   js            is run as a module, and must print each `// => text`
//   sh            needs servers or runs forever, so only its commands and flags are checked
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CATALOG, commonSettings, loadCommand } from '../../src/cli/catalog.ts';
import { flagOf } from '../../src/config/resolve.ts';
import { Child } from '../support/child.ts';
import { WITHOUT_SETTINGS } from '../support/cli.ts';
import { CLI, ROOT } from '../support/paths.ts';
import { tempFolder } from '../support/scratch.ts';
import { blocksOf, expectedOfScript, invocationsOf, matchesOutput, shellExamplesOf } from './examples.ts';

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name));
const pages = ['README.md', 'README.ko.md', ...docs].filter(
  (page) => page.endsWith('.md') && existsSync(join(ROOT, page)),
);

/** A project that has termstream installed. Its `npx` asks no registry. */
function installedProject(): { cwd: string; env: NodeJS.ProcessEnv } {
  const bin = tempFolder({
    termstream: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    npx: '#!/bin/sh\nexec "$@"\n',
  });
  for (const name of readdirSync(bin)) chmodSync(join(bin, name), 0o755);
  const project = tempFolder();
  const cwd = join(project, 'work');
  for (const folder of [cwd, join(project, 'node_modules')]) mkdirSync(folder);
  symlinkSync(ROOT, join(project, 'node_modules', 'termstream'));
  return {
    cwd,
    env: { ...WITHOUT_SETTINGS, NO_COLOR: '1', FORCE_COLOR: undefined, PATH: bin + delimiter + process.env.PATH },
  };
}

async function checkInvocations(code: string, place: string): Promise<void> {
  for (const { name, flags } of invocationsOf(code)) {
    expect(Object.keys(CATALOG), place).toContain(name);
    const known = Object.keys({ ...(await loadCommand(name)).settings, ...commonSettings, help: true }).map(flagOf);
    expect(
      flags.filter((flag) => !known.includes(flag)),
      `${place}: flags that ${name} lacks`,
    ).toEqual([]);
  }
}

describe.concurrent('the examples', () => {
  it.each(pages)('of %s work as shown', async (page) => {
    const { cwd, env } = installedProject();
    for (const { language, title, code, line } of blocksOf(readFileSync(join(ROOT, page), 'utf8'))) {
      const place = `${page}:${line}`;
      const check = async (program: string, args: string[], expected: string): Promise<void> => {
        const { code: status, stdout, stderr } = await new Child(program, args, { cwd, env, input: '' }).exited;
        const report = `${place}\n${args.at(-1)}\nprinted:\n${stdout}${stderr}\nwhere the page has:\n${expected}\n`;
        expect(status === 0 && matchesOutput(stdout, expected), report).toBe(true);
      };
      if (title) {
        mkdirSync(dirname(join(cwd, title)), { recursive: true });
        writeFileSync(join(cwd, title), code);
      } else if (language === 'console') {
        for (const { command, expected } of shellExamplesOf(code))
          await check('bash', ['-o', 'pipefail', '-c', command], expected);
      } else if (language === 'js') {
        await check(process.execPath, ['--input-type=module', '--eval', code], expectedOfScript(code));
      } else if (['sh', 'bash', 'shell'].includes(language)) {
        await checkInvocations(code, place);
      }
    }
  });
});

describe('the reader of examples', () => {
  it('finds commands with their continuations and output', () => {
    const [{ code }] = blocksOf("Text\n  ```console\n  $ a \\\n  b\n  out\n  $ cat <<'END'\n  $ 1\n  END\n  ```\n");
    expect(shellExamplesOf(code)).toEqual([
      { command: 'a \\\nb', expected: 'out' },
      { command: "cat <<'END'\n$ 1\nEND", expected: '' },
    ]);
  });

  it('tells right output from wrong', () => {
    const expectations = ['a b c', 'a...', '…b…', 'a...b...c', 'ab', 'b...', 'a...c...b', 'abc...c'];
    expect(expectations.filter((expected) => matchesOutput('abc\n', expected))).toEqual(expectations.slice(0, 4));
  });

  it('finds the flags of each command', () => {
    expect(
      invocationsOf("cd termstream\nA=1 termstream run --top 3 \\\n --tf '--x' | jq --raw # termstream no"),
    ).toEqual([{ name: 'run', flags: ['--top', '--tf'] }]);
  });
});
