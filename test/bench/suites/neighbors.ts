import { tempFile } from '../../support/scratch.ts';
import type { Bench, Suite } from '../harness/bench.ts';
import { type Corpus, corpusOf } from '../harness/corpus.ts';
import { generateDocuments } from '../harness/generated-text.ts';
import { type Sample, selfTimed, selfTimedEach, wholeProcess } from '../harness/measure.ts';
import { java, node, python, termstream } from '../harness/programs.ts';
import { figure, type Row, verdict } from '../harness/table.ts';
import { TEMPLATED } from '../harness/templates.ts';

const QUERIES = 1000;
const TEMPLATED_DOCUMENTS = 50_000;
const MOST_GROWTH = 12;
/** news-ko has too few documents for a window of 10,000. */
const WINDOWS = [
  ['news-en', 10_000],
  ['news-ko', 6500],
  ['short-en', 100_000],
  ['short-ko', 100_000],
] as const;

/** With the lead that each should have. */
const LEAST_SCORES = [
  [0.3, 2],
  [0.1, 1],
  [0, 1],
] as const;

async function againstSparseDotTopn(bench: Bench): Promise<void> {
  const pieces = ['from text, with `nearest`', 'the search alone'].flatMap((name) =>
    // The peer works in single precision.
    LEAST_SCORES.map(([score, target]) => ({ name: `${name}, at ${score}`, target, tolerance: 1e-3 })),
  );
  for (const [name, size] of WINDOWS) {
    const { label, path } = bench.corpus(name, size + QUERIES);
    const args = [path, String(bench.scaled(QUERIES)), ...LEAST_SCORES.map(([score]) => String(score))];
    const programs = [node('neighbors.mjs', ...args), await python('neighbors.py', ...args)] as const;
    await bench.compareEach(`Exact top 10 on one thread: ${label}`, 'sparse_dot_topn', programs, pieces);
  }
}

async function againstMoreLikeThis(bench: Bench): Promise<void> {
  for (const [name, size] of WINDOWS) {
    const { label, path } = bench.corpus(name, size + QUERIES);
    const args = [path, String(bench.scaled(QUERIES)), tempFile('answers.json', '')];
    await bench.compare(`From a text to its top 10, with no least score: ${label}`, [
      { name: 'termstream, `nearest`', measure: selfTimed(node('nearest.mjs', ...args)) },
      {
        name: 'Lucene MoreLikeThis',
        measure: selfTimed(await java('MoreLike', ...args)),
        target: 2,
        // It is no exact search: the difference is the share of the neighbours that it missed.
        tolerance: 0.9,
      },
    ]);
  }
}

/** In the small run of the command, much of the time is compiling. The library's figure is without that. */
async function templatesAtTenTimes(bench: Bench): Promise<void> {
  const size = bench.scaled(TEMPLATED_DOCUMENTS);
  const judged = (growth: number): string => verdict(`at most ${MOST_GROWTH}`, growth <= MOST_GROWTH);
  const rows: Row[] = [];
  for (const [name, generate] of Object.entries(TEMPLATED)) {
    const paths = [1, size / 10, size].map((count) => corpusOf(name, generate(count)).path);
    const samples: Sample[] = [];
    for (const path of paths) samples.push(await wholeProcess(termstream('run', path, '--emit', 'similar'), 1)());
    samples.push(...(await selfTimedEach(node('growth.mjs', paths[2]))));
    const [startUp, small, large, warmSmall, warmLarge] = samples.map(({ cpuSeconds }) => cpuSeconds);
    const growth = (large - startUp) / (small - startUp);
    rows.push({
      '': name,
      '`run --emit similar`, CPU s': large,
      'growth, less start-up': growth,
      target: judged(growth),
      'warm library, CPU s': warmLarge,
      'its growth': warmLarge / warmSmall,
      'its target': judged(warmLarge / warmSmall),
    });
  }
  bench.table(`Neighbours of ${figure(size)} generated texts, against a tenth as many; one round`, rows);
}

async function stageRow({ label, path }: Corpus, window: number): Promise<Row> {
  const measure = selfTimed(node('similarity-stage.mjs', path, String(window)));
  const { items, seconds, cpuSeconds, peakBytes, check } = await measure();
  return {
    '': label,
    window,
    'documents a second': items / seconds,
    'CPU µs a document': (cpuSeconds / items) * 1e6,
    'bytes an event': Number(check?.eventBytes),
    'recovery, seconds': Number(check?.recoverySeconds),
    'peak MB, with the input': peakBytes / 1e6,
  };
}

async function wholeStage(bench: Bench): Promise<void> {
  const generated = (window: number, words: number): Promise<Row> => {
    const documents = generateDocuments(bench.scaled(window + 10 * QUERIES), { language: 'en', words });
    return stageRow(corpusOf(`generated, ${words} words`, documents), bench.scaled(window));
  };
  bench.table('The stage under default settings, from the ordered log to encoded events', [
    await stageRow(bench.corpus('news-en'), bench.scaled(10_000)),
    await stageRow(bench.corpus('short-en'), bench.scaled(50_000)),
    await generated(50_000, 130),
    await generated(50_000, 30),
    await generated(500_000, 30),
  ]);
}

export const suite: Suite = {
  title: 'Neighbours',
  async headline(bench) {
    await againstSparseDotTopn(bench);
    await templatesAtTenTimes(bench);
  },
  async run(bench) {
    await againstMoreLikeThis(bench);
    await wholeStage(bench);
  },
};
