import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { Command } from 'commander';
import { SHARED_DATA } from '../support/shared-data.ts';
import { Bench, type Suite } from './harness/bench.ts';
import { BENCH, buildDrivers } from './harness/programs.ts';

const all = readdirSync(join(BENCH, 'suites')).map((file) => basename(file, '.ts'));
const program = new Command('npm run bench --')
  .description('Runs termstream and its peers in turn on the same documents, and prints Markdown tables.')
  .argument('[suite...]', `any of ${all.join(', ')} (default: all)`)
  .option('--data <folder>', 'public corpora as NAME.jsonl.gz; generated text stands in for any that is absent')
  .option('--quick', 'one round on a fifth of the documents')
  .option('--headline', 'only the rows of the main table in docs/performance.md')
  .option('--rounds <number>', 'how many times each contender is measured (default: 3)', Number)
  .option('--save <file>', 'also add each table to this file, as soon as it is measured')
  .parse();
const unknown = program.args.find((name) => !all.includes(name));
if (unknown) program.error(`There is no suite "${unknown}". Choose from ${all.join(', ')}.`);

const { data = SHARED_DATA, quick = false, headline = false, rounds, save } = program.opts();
// npm runs scripts in the package's folder, and keeps the user's in INIT_CWD.
const pathOf = (given: string): string => resolve(process.env.INIT_CWD ?? '.', given);
const bench = new Bench({ quick, rounds, data: pathOf(data), save: save && pathOf(save) });
bench.print(
  `${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ` +
    `Node ${process.versions.node}, load ${loadavg()[0].toFixed(1)} at the start. ` +
    `${quick ? 'A quick run. ' : ''}${bench.rounds === 1 ? 'One round' : `Medians of ${bench.rounds} rounds`}. ` +
    '"Lead" is how many times as fast the first row is.',
);

await buildDrivers();
for (const name of program.args.length > 0 ? program.args : all) {
  const start = Date.now();
  try {
    const { suite }: { suite: Suite } = await import(`./suites/${name}.ts`);
    if (headline && !suite.headline) continue;
    bench.print(`## ${suite.title}`);
    await suite.headline?.(bench);
    if (!headline) await suite.run?.(bench);
  } catch (error) {
    console.error(error);
    bench.problems.push(`The suite ${name} failed.`);
  }
  console.error(`(${name} took ${Math.round((Date.now() - start) / 1000)} s)\n`);
}
for (const problem of bench.problems) console.error(problem);
process.exit(bench.problems.length > 0 ? 1 : 0);
