import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/paths.ts';

const docs = readdirSync(join(ROOT, 'docs')).map((name) => join('docs', name));
const pages = ['README.md', 'README.ko.md', 'CHANGELOG.md', ...docs].filter((page) => page.endsWith('.md'));
const proseOf = (path) => readFileSync(path, 'utf8').replace(/^ *```[\s\S]*?^ *```$/gm, '');

/** As GitHub names them. */
function anchorsOf(path) {
  return Array.from(proseOf(path).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

it('every link between pages leads to a file and a heading that exist', () => {
  const broken = pages.flatMap((page) =>
    [
      ...proseOf(join(ROOT, page))
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ]
      .filter(([, file, anchor]) => {
        const path = file ? join(ROOT, dirname(page), file) : join(ROOT, page);
        return !existsSync(path) || (anchor !== '' && !anchorsOf(path).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
