import { readFileSync } from 'node:fs';

/** Each document's title and text, joined as the product joins them. */
export function readTexts(path) {
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line)).map(({ title, text }) => (title ? `${title}\n${text}` : text));
}

/** Times one call of `work`, which returns the check, and prints the line that the harness reads. */
export async function report(items, work) {
  const [start, cpuStart] = [performance.now(), process.cpuUsage()];
  const check = await work();
  const { user, system } = process.cpuUsage(cpuStart);
  const seconds = (performance.now() - start) / 1000;
  console.log(JSON.stringify({ items, seconds, cpuSeconds: (user + system) / 1e6, check }));
}

/** Repeats `work` until the compiler has had its time, as Timing.java does. */
export async function warmUp(work, cpuSeconds = 1) {
  const start = process.cpuUsage();
  do await work();
  while (process.cpuUsage(start).user < cpuSeconds * 1e6);
}

/** As `report`, for work so short that it is repeated, as in timing.py. `check` sums up its result, untimed. */
export async function reportRepeated(items, work, check, cpuSeconds = 0.4) {
  await warmUp(work, cpuSeconds / 2);
  const start = performance.now();
  const result = work();
  const passes = Math.ceil((1000 * cpuSeconds) / (performance.now() - start));
  const summary = check(result);
  await report(passes * items, () => {
    for (let pass = 0; pass < passes; pass++) work();
    return summary;
  });
}
