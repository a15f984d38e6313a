// Bundles src into dist, the dashboard too. `bootstrap.mjs --types` adds the type declarations.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { bundle } from './bundle.mjs';

const root = dirname(fileURLToPath(import.meta.url));
const dist = join(root, 'dist');

/** Unchanged files stay, and changed ones appear whole, so a running process never loads half a file. */
function install(path, contents) {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, { mode: contents.toString('utf8', 0, 2) === '#!' ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

/** The licence of each package that a bundle holds, and the NOTICE.txt beside each file of data that others made. */
function notices(modules) {
  const folders = new Set(modules.flatMap((path) => path.match(/^.*node_modules[/\\](?:@[^/\\]+.)?[^/\\]+/) ?? []));
  const packages = [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(resolve(root, folder, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const file = readdirSync(resolve(root, folder)).find((file) => /^licen[cs]e/i.test(file));
    if (!file) throw new Error(`${name} is bundled, but has no licence file.`);
    return `${name} ${version} (${license})\n\n${read(file)}`;
  });
  const data = readdirSync(join(root, 'src'), { recursive: true })
    .filter((path) => path.endsWith('NOTICE.txt'))
    .sort()
    .map((path) => readFileSync(join(root, 'src', path), 'utf8'));
  const parts = ['termstream holds these works of others.', ...packages, ...data];
  return `${parts.map((part) => part.trim()).join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}

const entries = ['index', 'events/index', 'cli/main'].map((name) => [name, join(root, 'src', `${name}.ts`)]);
const [program, page] = await Promise.all([
  bundle(Object.fromEntries(entries)),
  build({
    absWorkingDir: root,
    entryPoints: ['src/dashboard/main.tsx', 'src/dashboard/index.html'],
    outdir: 'dist/dashboard',
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    format: 'esm',
    charset: 'utf8',
    target: 'es2022',
    jsx: 'automatic',
    jsxImportSource: 'preact',
    loader: { '.html': 'copy', '.svg': 'dataurl' },
  }),
]);
const noticeFile = {
  path: 'THIRD-PARTY-NOTICES.txt',
  contents: notices([...program.modules, ...Object.keys(page.metafile.inputs)]),
};
const built = new Set();
for (const { path, contents } of [...program.files, ...page.outputFiles, noticeFile]) {
  built.add(resolve(dist, path));
  install(resolve(dist, path), Buffer.from(contents));
}
for (const path of readdirSync(dist, { recursive: true })) {
  if (/\.(js|lua|json|txt|bin)$/.test(path) && !built.has(join(dist, path))) rmSync(join(dist, path), { force: true });
}
