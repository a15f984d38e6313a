import { tempFile } from '../../support/scratch.ts';
import type { Bench, Suite } from '../harness/bench.ts';
import { type Corpus, corpusOf } from '../harness/corpus.ts';
import { generateDocuments } from '../harness/generated-text.ts';
import { median, selfTimed, wholeProcess } from '../harness/measure.ts';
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

/** The small run has a larger share of compiling. The table of the whole stage shows the growth without that. */
async function templatesAtTenTimes(bench: Bench): Promise<void> {
  const sizes = [1, bench.scaled(TEMPLATED_DOCUMENTS) / 10, bench.scaled(TEMPLATED_DOCUMENTS)];
  const rows: Row[] = [];
  for (const [name, generate] of Object.entries(TEMPLATED)) {
    const cpuSeconds: number[] = [];
    for (const size of sizes) {
      const measure = wholeProcess(termstream('run', corpusOf(name, generate(size)).path, '--emit', 'similar'), size);
      const rounds: number[] = [];
      for (let round = 0; round < bench.rounds; round++) rounds.push((await measure()).cpuSeconds);
      cpuSeconds.push(median(rounds));
    }
    const [startUp, small, large] = cpuSeconds;
    const growth = (large - startUp) / (small - startUp);
    rows.push({
      '': name,
      [`CPU s for ${figure(sizes[1])}`]: small,
      [`CPU s for ${figure(sizes[2])}`]: large,
      'growth, less start-up': growth,
      target: verdict(`at most ${MOST_GROWTH}`, growth <= MOST_GROWTH),
    });
  }
  bench.table('`run --emit similar` on generated text of a few templates', rows);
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
  const templated: Row[] = [];
  for (const [name, generate] of Object.entries(TEMPLATED)) {
    for (const window of [TEMPLATED_DOCUMENTS / 10, TEMPLATED_DOCUMENTS].map((size) => bench.scaled(size))) {
      templated.push(await stageRow(corpusOf(name, generate(window + bench.scaled(TEMPLATED_DOCUMENTS))), window));
    }
  }
  bench.table('The stage under default settings, from the ordered log to encoded events', [
    await stageRow(bench.corpus('news-en'), bench.scaled(10_000)),
    await stageRow(bench.corpus('short-en'), bench.scaled(50_000)),
    await generated(50_000, 130),
    await generated(50_000, 30),
    await generated(500_000, 30),
    ...templated,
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
