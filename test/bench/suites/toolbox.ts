import { readFileSync } from 'node:fs';
import { resolveStopWords } from '../../../src/analysis/stop-words.ts';
import { parseJsonLines } from '../../support/json-lines.ts';
import type { Bench, Piece, Suite } from '../harness/bench.ts';
import { type Corpus, corpusOf } from '../harness/corpus.ts';
import { checkEventFile } from '../harness/event-check.ts';
import { type Check, wholeProcess } from '../harness/measure.ts';
import { node, type Program, python, termstream } from '../harness/programs.ts';

const STOP_WORDS = [...resolveStopWords({ stopWords: 'english' })].filter((word) => /^\w\w+$/.test(word));

/** Our options, and scikit-learn's. Where it has no such option, its default is the yardstick. */
const OPTIONS: [name: string, ours: object, theirs?: object][] = [
  ['defaults', {}, {}],
  ['defaults, as fit and then transform', { inTwoSteps: true }, { in_two_steps: true }],
  ['tf binary', { tf: 'binary' }, { binary: true }],
  ['tf log', { tf: 'log' }, { sublinear_tf: true }],
  ['idf unsmoothed', { idf: 'unsmoothed' }, { smooth_idf: false }],
  ['idf none', { idf: 'none' }, { use_idf: false }],
  ['norm l1', { norm: 'l1' }, { norm: 'l1' }],
  ['norm none', { norm: 'none' }, { norm: null }],
  ['min-df 5', { minDf: 5 }, { min_df: 5 }],
  ['max-df 0.1', { maxDf: 0.1 }, { max_df: 0.1 }],
  ['max-features 1000', { maxFeatures: 1000 }, { max_features: 1000 }],
  ['stop-words english', { stopWords: 'english' }, { stop_words: STOP_WORDS }],
  ['ngrams 1-2', { ngrams: '1-2' }, { ngram_range: [1, 2] }],
  ['ngrams 1-3', { ngrams: '1-3' }, { ngram_range: [1, 3] }],
  ['analyzer whitespace', { analyzer: 'whitespace' }, { token_pattern: '\\S+' }],
  ['analyzer char, ngrams 2-3', { analyzer: 'char', ngrams: '2-3' }, { analyzer: 'char', ngram_range: [2, 3] }],
  ...['relative', 'augmented', 'bm25'].map((tf): [string, object] => [`tf ${tf}`, { tf }]),
  ...['plain', 'plus-one', 'bm25', 'spark', 'gensim-t'].map((idf): [string, object] => [`idf ${idf}`, { idf }]),
  ...[2, 10].map((logBase): [string, object] => [`log-base ${logBase}`, { logBase }]),
];

async function compareOptions(bench: Bench, { label, path }: Corpus): Promise<void> {
  const shared = OPTIONS.filter(([, , theirs]) => theirs);
  const ours = node('options.mjs', path, ...OPTIONS.map(([, options]) => JSON.stringify(options)));
  const theirs = await python('toolbox.py', 'options', path, ...shared.map(([, , options]) => JSON.stringify(options)));
  const pieces = OPTIONS.map((option): Piece => {
    const [name, options] = option;
    const peerLine = shared.indexOf(option);
    if (peerLine < 0) return { name: `${name}, against its defaults`, peerLine: 0, target: 2, compared: [] };
    // The two break ties at the edge of max-features differently.
    return { name, peerLine, target: 2, tolerance: 'maxFeatures' in options ? 0.01 : 1e-9 };
  });
  await bench.compareEach(
    `The library's fitTransform, with each option: ${label}`,
    'scikit-learn',
    [ours, theirs],
    pieces,
  );
}

function checkMatrix(path: string): Check {
  const last = readFileSync(path, 'utf8').trimEnd().split('\r\n').at(-1) as string;
  const cells = last.split(',').slice(1).map(Number);
  return { cells: cells.length, sum: cells.reduce((sum, cell) => sum + cell, 0) };
}

function checkComparison(path: string): Check {
  const scores = parseJsonLines(readFileSync(path, 'utf8')).map(({ score }) => score);
  return { terms: scores.length, ends: [scores[0], scores.at(-1)] };
}

async function compareCommands(bench: Bench): Promise<void> {
  async function race(
    title: string,
    items: number,
    check: (path: string) => Check | Promise<Check>,
    args: string[],
    peer: Program,
  ) {
    await bench.compare(title, [
      {
        name: `termstream ${args[0]}`,
        measure: wholeProcess(termstream(...args, '--analyzer', 'sklearn'), items, check),
      },
      { name: 'scikit-learn with orjson', measure: wholeProcess(peer, items, check), target: 2 },
    ]);
  }
  const news = bench.corpus('news-en');
  const { length } = news.documents;
  await race(
    `\`vectorize\`: ${news.label}`,
    length,
    checkEventFile,
    ['vectorize', news.path],
    await python('events.py', news.path),
  );
  const few = bench.corpus('news-en', 3000);
  const peer = await python('toolbox.py', 'matrix', few.path);
  await race(`\`matrix\`: ${few.label}`, few.documents.length, checkMatrix, ['matrix', few.path], peer);
  const halves = [0, 1].map(
    (side) =>
      corpusOf(
        '',
        news.documents.filter((_, i) => i % 2 === side),
      ).path,
  );
  const title = `\`compare\`: two halves of ${news.label}`;
  await race(title, length, checkComparison, ['compare', ...halves], await python('toolbox.py', 'compare', ...halves));
}

export const suite: Suite = {
  title: 'Options and file commands',
  async headline(bench) {
    await compareOptions(bench, bench.corpus('news-en', 3000));
    await compareOptions(bench, bench.corpus('short-en', 20_000));
  },
  run: compareCommands,
};
