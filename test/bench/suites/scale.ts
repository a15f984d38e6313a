import type { Suite } from '../harness/bench.ts';
import { corpusOf } from '../harness/corpus.ts';
import { generateDocuments, type TextShape } from '../harness/generated-text.ts';
import { type Sample, wholeProcess } from '../harness/measure.ts';
import { termstream } from '../harness/programs.ts';
import { figure, growthVerdict, type Row } from '../harness/table.ts';

interface Dimension {
  readonly name: string;
  readonly usual: number;
  readonly input: (size: number) => [count: number, shape: TextShape];
}

const DIMENSIONS: Dimension[] = [
  { name: 'documents in a stream', usual: 20_000, input: (size) => [size, { language: 'en', words: 130 }] },
  { name: 'words in an English document', usual: 110_000, input: (words) => [1, { language: 'en', words }] },
  { name: 'words in a Korean document', usual: 70_000, input: (words) => [1, { language: 'ko', words }] },
  {
    name: 'words in a vocabulary',
    usual: 150_000,
    input: (vocabulary) => [vocabulary / 10, { language: 'en', words: 130, vocabulary }],
  },
];

function runOn(count: number, shape: TextShape): Promise<Sample> {
  return wholeProcess(termstream('run', corpusOf('generated', generateDocuments(count, shape)).path), count)();
}

export const suite: Suite = {
  title: 'Ten times the usual size',
  async run(bench) {
    const rows: Row[] = [];
    for (const { name, usual, input } of DIMENSIONS) {
      const size = bench.scaled(usual);
      const startUp = await runOn(1, { language: input(size)[1].language, words: 10 });
      const [small, large] = [await runOn(...input(size)), await runOn(...input(size * 10))];
      const growth = (large.cpuSeconds - startUp.cpuSeconds) / (small.cpuSeconds - startUp.cpuSeconds);
      rows.push({
        '': `${figure(size)} ${name}`,
        'CPU s': small.cpuSeconds,
        'CPU s at ten times': large.cpuSeconds,
        'growth, less start-up': growth,
        'peak MB': small.peakBytes / 1e6,
        'peak MB at ten times': large.peakBytes / 1e6,
        target: growthVerdict(growth),
      });
    }
    bench.table('`run` with default settings on generated text, one round', rows);
  },
};
