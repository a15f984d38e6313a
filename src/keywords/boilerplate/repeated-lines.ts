import type { Analysis } from '../../analysis/analyzer.ts';
import { hasPassages, joinHashes, stableHash } from '../../analysis/auto/passages.ts';
import { sourceText } from '../../analysis/auto/source-text.ts';
import type { Vocabulary } from '../../analysis/vocabulary.ts';
import { type Boilerplate, LEAST_REPEATS, type Provenance, passageReader } from './boilerplate.ts';

/** Documents wait to be looked at, because a line is known as boilerplate only once later ones have repeated it. */
const [MOST_WAITING, MOST_WAITING_CHARACTERS] = [2000, 8_000_000];
const MOST_BLOCKS = 50_000;
/** A listed line may be given back as a stop phrase, and a shorter one would then be lost from ordinary sentences too. */
const LEAST_WORDS = 3;
const LONGEST_LINE = 1000;
/** A line is listed only if it is the same in two documents, so that it holds no date or name of just one. */
const EXAMPLES = 2;

export interface RepeatedLine {
  readonly line: string;
  readonly group: string;
  readonly df: number;
}

/** Passages of boilerplate that stand together. */
interface Block {
  readonly group: string;
  df: number;
  /** How many documents `lines` has been compared with. */
  examples: number;
  lines: string[];
}

interface Waiting {
  readonly text: string;
  readonly analysis: Analysis;
  readonly from: Provenance;
}

export interface SavedLines {
  readonly blocks: [key: number, block: Block][];
  readonly blocksById: [id: string, keys: number[]][];
}

/** Finds the text of a corpus's boilerplate. It keeps a line only while several of the documents have it. */
export class RepeatedLines {
  private readonly boilerplate: Boilerplate;
  private readonly vocabulary: Vocabulary;
  private readonly blocks: Map<number, Block>;
  private readonly blocksById: Map<string, number[]>;
  /** A document with no id is under a number. */
  private readonly waiting = new Map<string | number, Waiting>();
  private waitingCharacters = 0;

  constructor(boilerplate: Boilerplate, vocabulary: Vocabulary, saved?: SavedLines) {
    this.boilerplate = boilerplate;
    this.vocabulary = vocabulary;
    this.blocks = new Map(structuredClone(saved?.blocks));
    this.blocksById = new Map(saved?.blocksById);
  }

  /** Takes a document that `boilerplate` has learned. With an id, it can be removed later. */
  add(id: string | undefined, text: string, analysis: Analysis, from: Provenance): void {
    if (!analysis.sequence || !hasPassages(analysis.sequence)) return;
    this.waiting.set(id ?? this.waitingCharacters, { text, analysis, from });
    this.waitingCharacters += text.length + 1;
    if (this.waiting.size >= MOST_WAITING || this.waitingCharacters >= MOST_WAITING_CHARACTERS) this.flush();
  }

  remove(id: string): void {
    this.waiting.delete(id);
    for (const key of this.blocksById.get(id) ?? []) {
      const block = this.blocks.get(key);
      if (!block) continue;
      if (--block.df === 0) this.blocks.delete(key);
      else if (block.df < LEAST_REPEATS) Object.assign(block, { examples: 0, lines: [] });
    }
    this.blocksById.delete(id);
  }

  /** The commonest first. */
  list(): RepeatedLine[] {
    this.flush();
    const found = new Map<string, RepeatedLine>();
    for (const { group, df, examples, lines } of this.blocks.values()) {
      for (const line of examples === EXAMPLES ? lines : []) {
        const key = JSON.stringify([group, line]);
        found.set(key, { line, group, df: df + (found.get(key)?.df ?? 0) });
      }
    }
    return [...found.values()].sort((a, b) => b.df - a.df || (a.line < b.line ? -1 : 1));
  }

  save(): SavedLines {
    this.flush();
    return structuredClone({ blocks: [...this.blocks], blocksById: [...this.blocksById] });
  }

  private flush(): void {
    for (const [id, document] of this.waiting) {
      const keys = this.countBlocks(document);
      if (typeof id === 'string' && keys.length > 0) this.blocksById.set(id, keys);
    }
    this.waiting.clear();
    this.waitingCharacters = 0;
    for (let least = 2; this.blocks.size > MOST_BLOCKS; least *= 2) {
      for (const [key, { df }] of this.blocks) if (df < least) this.blocks.delete(key);
    }
  }

  private countBlocks({ text, analysis, from }: Waiting): number[] {
    const { group = '' } = from;
    const keys: number[] = [];
    for (const stretch of this.boilerplate.find(analysis, this.vocabulary, from)) {
      const key = joinHashes(stableHash(group), passageReader(this.vocabulary).hashOf(analysis, stretch));
      if (keys.includes(key)) continue;
      keys.push(key);
      const block = this.blocks.get(key) ?? { group, df: 0, examples: 0, lines: [] };
      this.blocks.set(key, block);
      if (++block.df <= LEAST_REPEATS - EXAMPLES || block.examples === EXAMPLES || !analysis.sequence) continue;
      const lines = linesOf(sourceText(text, analysis.sequence, stretch));
      block.lines = block.examples++ === 0 ? lines : lines.filter((line) => block.lines.includes(line));
    }
    return keys;
  }
}

/** A short line is joined to the next, or at the end to the one before. */
function linesOf(text: string): string[] {
  const lines: string[] = [];
  const isShort = (line: string): boolean => (line.match(/\p{L}+/gu)?.length ?? 0) < LEAST_WORDS;
  for (const written of text.split('\n')) {
    const line = written.replace(/[\s\p{Cc}]+/gu, ' ').trim();
    if (line !== '') lines.push(lines.length > 0 && isShort(lines[lines.length - 1]) ? `${lines.pop()} ${line}` : line);
  }
  if (lines.length > 1 && isShort(lines[lines.length - 1])) lines.push(lines.splice(-2).join(' '));
  return (
    lines
      .flatMap((line) => (line.length > LONGEST_LINE ? line.split(/(?<=[.!?]) /) : line))
      .filter((line) => line.length <= LONGEST_LINE && !isShort(line) && !isTableRow(line))
      // A fresh string, since a slice would keep its whole document alive.
      .map((line) => Buffer.from(line.replace(/^(?:\[\]|[^\p{L}\p{N}([])+|(?:\[\]|[ |])+$/gu, '')).toString())
  );
}

/** Its numbers differ from one document to the next, so it would never be found again. */
function isTableRow(line: string): boolean {
  return line.replace(/\D/g, '').length > line.replace(/\P{L}/gu, '').length / 2;
}
