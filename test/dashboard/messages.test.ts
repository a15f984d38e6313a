import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { KOREAN } from '../../src/dashboard/language/korean/index.ts';
import { ROOT } from '../support/paths.ts';

it('each Korean message has the values and the code of its English one', () => {
  const slots = (text) => (text.match(/`[^`]+`|\{\w+\}/g) ?? []).sort();
  for (const [english, korean] of Object.entries(KOREAN)) expect(slots(korean), english).toEqual(slots(english));
});

it('each message is used', () => {
  const folder = join(ROOT, 'src', 'dashboard');
  const paths = readdirSync(folder, { recursive: true }).filter(
    (path) => /\.tsx?$/.test(path) && !path.includes('korean'),
  );
  const source = paths.map((path) => readFileSync(join(folder, path), 'utf8')).join();
  expect(Object.keys(KOREAN).filter((text) => !source.includes(`'${text}'`) && !source.includes(`"${text}"`))).toEqual(
    [],
  );
});
