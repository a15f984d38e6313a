import { expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';

it.each([['run'], ['run', '--emit', 'similar'], ['vectorize']])(
  '%s loads no package for a plain file but its argument parser',
  async (...command) => {
    const child = await runCli([...command, '-'], { input: '{"id":"a","text":"ferry"}', env: { NODE_DEBUG: 'esm' } });
    const loaded = Array.from(child.stderr.matchAll(/node_modules\/([\w-]+)\//g), ([, name]) => name);
    expect([child.code, [...new Set(loaded)]]).toEqual([0, ['commander']]);
  },
);
