import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../support/child.ts';
import { parseJsonLines } from '../../support/json-lines.ts';
import { tempFolder } from '../../support/scratch.ts';
import { BENCH, BENCH_ENV, type Program } from './programs.ts';

/** Figures that sum up a result, so that two sides can be shown to have computed the same. */
export type Check = Record<string, number | readonly number[]>;

export interface Usage {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakBytes: number;
}

export interface Sample extends Usage {
  /** How many documents, or other units, took that time. */
  readonly items: number;
  readonly check?: Check;
  /** More columns for the table. */
  readonly extra?: Record<string, number>;
}

export type Measure = () => Promise<Sample>;

async function execute<T>(program: Program, read: (output: string) => T | Promise<T>): Promise<[Usage, T]> {
  const cwd = tempFolder();
  const output = join(cwd, 'output');
  const meter = join(BENCH, 'harness', 'usage.py');
  const { stdout } = await run('python3', [meter, output, ...program], { cwd, env: BENCH_ENV });
  const result = await read(output);
  rmSync(cwd, { recursive: true });
  return [JSON.parse(stdout), result];
}

/**
 * For a program that times its own work, leaving out start-up and warm-up. Its last line of output is
 * `{"items", "seconds", "cpuSeconds", "check"}`, as timing.mjs, timing.py and Timing.java print it.
 */
export function selfTimed(program: Program): Measure {
  return async () => {
    const lastLine = (path: string): string => readFileSync(path, 'utf8').trimEnd().split('\n').at(-1) ?? '';
    const [usage, line] = await execute(program, lastLine);
    return { ...usage, ...JSON.parse(line) };
  };
}

/** As `selfTimed`, for a program that times several pieces of work and prints a line for each. */
export async function selfTimedEach(program: Program): Promise<Sample[]> {
  const [usage, lines] = await execute(program, (path) => parseJsonLines(readFileSync(path, 'utf8')));
  return lines.map((line) => ({ ...usage, ...line }));
}

/** As `selfTimed`, with the compiler's and the garbage collector's threads on the same core as the work. */
export function onOneCore(program: Program): Measure {
  const [, core] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8')) ?? [];
  return selfTimed(['taskset', '--cpu-list', core, ...program]);
}

/** From the start of the process to its end. `check` gets the path of its standard output, outside the timing. */
export function wholeProcess(
  program: Program,
  items: number,
  check?: (output: string) => Check | Promise<Check>,
): Measure {
  return async () => {
    const [usage, result] = await execute(program, (output) => check?.(output));
    return { ...usage, items, check: result };
  };
}

/** CPU time so far and peak memory of a running process, with all its threads. Linux only. */
export function usageOf(pid: number): Omit<Usage, 'seconds'> {
  const TICKS_A_SECOND = 100;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'));
  return { cpuSeconds: (Number(user) + Number(system)) / TICKS_A_SECOND, peakBytes: Number(peak?.[1]) * 1024 };
}

/** Milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const low = Math.floor(place);
  return sorted[low] + (sorted[Math.ceil(place)] - sorted[low]) * (place - low);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}
