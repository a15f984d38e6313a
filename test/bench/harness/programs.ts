import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, parse } from 'node:path';
import { bundle } from '../../../bundle.mjs';
import { run } from '../../support/child.ts';
import { WITHOUT_SETTINGS } from '../../support/cli.ts';
import { cacheFolder, fillOnce, mavenClassPath } from '../../support/downloads.ts';
import { CACHE, CLI, ROOT } from '../../support/paths.ts';

/** A program and its arguments. */
export type Program = readonly string[];

export const BENCH = join(ROOT, 'test', 'bench');
const DRIVERS = join(BENCH, 'drivers');
const PEERS = join(BENCH, 'peers');

/** One thread for numerical libraries, which choose their own kernels; none of the developer's settings. */
export const BENCH_ENV: NodeJS.ProcessEnv = {
  ...WITHOUT_SETTINGS,
  OMP_NUM_THREADS: '1',
  OPENBLAS_NUM_THREADS: '1',
  OPENBLAS_CORETYPE: undefined,
  OPENBLAS_L2_SIZE: undefined,
};

/** The built command. */
export function termstream(...args: string[]): Program {
  return [process.execPath, CLI, ...args];
}

/** Bundles the drivers as the product is bundled, so that they measure the code as it ships. */
export async function buildDrivers(): Promise<void> {
  const scripts = readdirSync(DRIVERS).filter((name) => name.endsWith('.mjs'));
  const { files } = await bundle(Object.fromEntries(scripts.map((name) => [parse(name).name, join(DRIVERS, name)])));
  mkdirSync(join(DRIVERS, 'dist', 'lib'), { recursive: true });
  for (const { path, contents } of files) writeFileSync(join(DRIVERS, 'dist', path), contents);
}

/** A script in test/bench/drivers. */
export function node(script: string, ...args: string[]): Program {
  return [process.execPath, join(DRIVERS, 'dist', `${parse(script).name}.js`), ...args];
}

/** A script in test/bench/peers, run with the packages of requirements.txt. */
export async function python(script: string, ...args: string[]): Promise<Program> {
  const environment = join(CACHE, 'python');
  const interpreter = join(environment, 'bin', 'python');
  const requirements = join(PEERS, 'requirements.txt');
  const installed = join(environment, 'requirements.txt');
  if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(requirements))) {
    console.error('Installing the Python peers, once.');
    await run('python3', ['-m', 'venv', environment]);
    await run(interpreter, ['-m', 'pip', 'install', '--quiet', '-r', requirements]);
    writeFileSync(installed, readFileSync(requirements));
  }
  return [interpreter, join(PEERS, script), ...args];
}

/** A class in test/bench/peers, compiled against the jars of pom.xml. */
export async function java(className: string, ...args: string[]): Promise<Program> {
  const pom = join(PEERS, 'pom.xml');
  const jars = await mavenClassPath('peers', pom);
  const sources = readdirSync(PEERS)
    .filter((name) => name.endsWith('.java'))
    .map((name) => join(PEERS, name));
  const classes = await fillOnce(cacheFolder('classes', pom, ...sources), (draft) =>
    run('javac', ['-encoding', 'UTF-8', '-cp', jars, '-d', draft, ...sources]),
  );
  const options = ['-XX:+UseParallelGC', '-Xmx2g', '-Dorg.slf4j.simpleLogger.defaultLogLevel=error'];
  return ['java', ...options, '-cp', [classes, jars].join(delimiter), className, ...args];
}
