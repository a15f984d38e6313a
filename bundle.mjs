import { readdirSync, readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

const SOURCE = fileURLToPath(new URL('src', import.meta.url));
/** Of all packages, only the part of zod that settings use is bundled. */
const SETTINGS_ZOD = join(SOURCE, 'config', 'zod.ts');
/** The code opens these as files beside itself. */
const THREADS = ['cli/stage-thread.ts', 'backends/kafka/client/membership-thread.ts'];
/**
 * Each of these is one file with all that it imports, less what an earlier one holds. Node spends about half a
 * millisecond on a file.
 */
const CHUNKS = {
  // `termstream/events` needs these, and must not load the others.
  plain: /src.(events.dead-letter-ids|output.terminal-text)\.ts$/,
  settings: /src.(stages.registry|config.resolve|cli.(progress|logger))\.ts$/,
  analysis: /src.(analysis.auto.index|keywords.extractor|copies.signature|weighting.model)\.ts$/,
  vectorize: /src.stages.vectorize.stage\.ts$/,
  files: /src.cli.input.read\.ts$/,
};
const isPackage = (name) => !name.startsWith('.') && !isAbsolute(name);
const isData = (path) => /\.(lua|json|txt|bin)$/.test(path) && !/^dashboard|NOTICE/.test(path);

/**
 * Bundles programs that import from src. `entries` maps each output's name to its source. What they share lies in `lib`,
 * with the threads and the data files. Not esbuild: it turns `const` into `var`, which V8 cannot fold into hot loops.
 */
export async function bundle(entries) {
  const threads = THREADS.map((path) => [`lib/${basename(path, '.ts')}`, join(SOURCE, path)]);
  const { output } = await build({
    input: { ...entries, ...Object.fromEntries(threads) },
    platform: 'node',
    external: (name, importer, isResolved) => !isResolved && isPackage(name) && importer !== SETTINGS_ZOD,
    preserveEntrySignatures: 'strict',
    write: false,
    // V8 folds only a file's own constants. It would load an imported one at each use.
    optimization: { inlineConst: { mode: 'all', pass: 3 } },
    output: {
      chunkFileNames: 'lib/[name].js',
      comments: false,
      codeSplitting: { groups: Object.entries(CHUNKS).map(([name, test]) => ({ name, test })) },
    },
  });
  const data = readdirSync(SOURCE, { recursive: true }).filter(isData);
  return {
    modules: output.flatMap(({ moduleIds }) => moduleIds),
    files: [
      ...output.map(({ fileName, code }) => ({ path: fileName, contents: Buffer.from(code) })),
      ...data.map((path) => ({ path: join('lib', basename(path)), contents: readFileSync(join(SOURCE, path)) })),
    ],
  };
}
