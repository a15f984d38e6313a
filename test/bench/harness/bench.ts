import { appendFileSync } from 'node:fs';
import { type Contender, judge } from './comparison.ts';
import { type Corpus, type CorpusName, loadCorpus } from './corpus.ts';
import { type Sample, selfTimedEach } from './measure.ts';
import type { Program } from './programs.ts';
import { markdownTable, type Row } from './table.ts';

/** A file in test/bench/suites exports one as `suite`. The file's name is the suite's. */
export interface Suite {
  readonly title: string;
  /** Its part of the main table in docs/performance.md. It uses default settings. */
  headline?(bench: Bench): Promise<void>;
  /** Its other comparisons. */
  run?(bench: Bench): Promise<void>;
}

/** One of the pieces of work that a program times. */
export interface Piece extends Omit<Contender, 'measure'> {
  /** Which of the peer's lines it is set against, if not the one in the same place. */
  readonly peerLine?: number;
}

export interface BenchOptions {
  readonly quick: boolean;
  readonly data: string;
  readonly rounds?: number;
  /** A file to which each table is added as soon as it is measured. */
  readonly save?: string;
}

/** What a suite measures and reports with. Tables go to standard output, progress to standard error. */
export class Bench {
  /** One round on a fifth of the documents: enough to see a gap, not to quote. */
  readonly quick: boolean;
  readonly rounds: number;
  readonly problems: string[] = [];
  private readonly data: string;
  private readonly save: string | undefined;

  constructor({ quick, data, rounds = quick ? 1 : 3, save }: BenchOptions) {
    this.quick = quick;
    this.rounds = rounds;
    this.save = save;
    this.data = data;
  }

  /** A size, cut down in a quick run. */
  scaled(size: number): number {
    return this.quick ? Math.ceil(size / 5) : size;
  }

  /** The corpus or its first `limit` documents, cut down in a quick run. Generated text if it is absent. */
  corpus(name: CorpusName, limit?: number): Corpus {
    return loadCorpus(name, this.data, this.quick ? 1 / 5 : 1, limit);
  }

  /** Runs the contenders in turn, round after round, and prints their medians beside those of the first. */
  async compare(title: string, contenders: readonly Contender[], unit = 'document'): Promise<void> {
    const samples: Sample[][] = contenders.map(() => []);
    for (let round = 0; round < this.rounds; round++) {
      for (const [index, { measure, once }] of contenders.entries()) {
        if (round === 0 || !once) samples[index].push(await measure());
      }
    }
    const { rows, disagreements } = judge(contenders, samples, unit);
    this.table(title, rows);
    this.problems.push(...disagreements.map((text) => `${title}: ${text}`));
  }

  /** Runs two programs in turn, round after round, and prints a row for each piece of work that both time. */
  async compareEach(
    title: string,
    peer: string,
    programs: readonly [Program, Program],
    pieces: readonly Piece[],
  ): Promise<void> {
    const rounds: Sample[][][] = [[], []];
    for (let round = 0; round < this.rounds; round++) {
      for (const [side, program] of programs.entries()) rounds[side].push(await selfTimedEach(program));
    }
    const rows = pieces.map(({ name, peerLine, ...terms }, line): Row => {
      const samples = [rounds[0].map((lines) => lines[line]), rounds[1].map((lines) => lines[peerLine ?? line])];
      const {
        rows: [ours, theirs],
        disagreements,
      } = judge([{ name }, { name: peer, ...terms }], samples, 'document');
      this.problems.push(...disagreements.map((text) => `${title}, ${name}: ${text}`));
      // The peak memory is that of all the pieces together.
      return { ...ours, [`${peer}, a second`]: theirs['documents a second'], ...theirs, ...ours, 'peak MB': undefined };
    });
    this.table(title, rows);
  }

  /** Any other figures. The keys of the rows are the columns. */
  table(title: string, rows: readonly Row[]): void {
    this.print(`### ${title}\n\n${markdownTable(rows)}`);
  }

  print(paragraph: string): void {
    console.log(`${paragraph}\n`);
    if (this.save) appendFileSync(this.save, `${paragraph}\n\n`);
  }
}
