import { type Analysis, type Analyzer, MAX_TOKEN_LENGTH } from './analyzer.ts';
import { copyUnits } from './code-units.ts';
import { NgramCounter } from './ngram-counter.ts';
import { KEY_BYTES, ShortWordCache } from './short-word-cache.ts';
import { HASH_SEED, hashUnit, Vocabulary, withRoom } from './vocabulary.ts';
import type { WordRule } from './word-rule.ts';
import { GAP, UNKNOWN } from './word-rule.ts';

const [UNSORTED, KEPT, STOPPED] = [0, 1, 2];
const NO_WORD = -1;

const BLOCK = 4096;

// One block of text. Analysis never pauses, so all analyzers share these.
const units = new Uint16Array(BLOCK);
const unitBytes = Buffer.from(units.buffer);
const bytes = new Uint8Array(BLOCK + KEY_BYTES);
const view = new DataView(bytes.buffer);
const edges = new Int32Array(BLOCK + 2);
/** The ids of the words that wait to be counted. */
const words = new Int32Array(BLOCK);

/** Folds a block into `bytes`, and lists in `edges` where each run of word characters starts and ends. No branches. */
function findRuns(table: Uint8Array, length: number): number {
  let count = 0;
  let inside = 0;
  for (let i = 0; i < length; i++) {
    const byte = table[units[i]];
    const now = (byte + 0xff) >> 8;
    bytes[i] = byte;
    edges[count] = i;
    count = (count + (now ^ inside)) | 0;
    inside = now;
  }
  edges[count] = length;
  return count + inside;
}

/** Splits, folds case and interns, and makes a string only for a new term. */
export class WordAnalyzer implements Analyzer {
  readonly vocabulary = new Vocabulary();
  readonly fingerprint: string;
  private readonly rule: WordRule;
  private readonly stopWords: ReadonlySet<string>;
  private readonly counter: NgramCounter;
  private readonly word = new Uint16Array(MAX_TOKEN_LENGTH);
  /** Each word's id, or `NO_WORD`. */
  private readonly cache = new ShortWordCache(1);
  private verdicts = new Uint8Array(1 << 10);
  private lastWord = NO_WORD;
  private waiting = 0;

  constructor(rule: WordRule, stopWords: ReadonlySet<string>, ngrams: readonly [number, number], fingerprint: string) {
    this.rule = rule;
    this.stopWords = stopWords;
    this.counter = new NgramCounter(this.vocabulary, ngrams);
    this.fingerprint = fingerprint;
  }

  analyze(given: string): Analysis {
    // The lower case of İ is two characters, and that of Σ depends on its neighbours. No table can fold them.
    const text = given.includes('İ') || given.includes('Σ') ? given.toLowerCase() : given;
    for (let at = 0; at < text.length; this.countWords()) at = this.readBlock(text, at);
    return this.counter.finish();
  }

  /** Returns where the next block starts. */
  private readBlock(text: string, from: number): number {
    const { cache } = this;
    const { entries } = cache;
    const size = copyUnits(text.length > BLOCK ? text.slice(from, from + BLOCK) : text, units, unitBytes);
    const count = findRuns(this.rule.bytes, size);
    for (let i = 0; i < count; i += 2) {
      const start = edges[i];
      const length = edges[i + 1] - start;
      if (start + length === BLOCK) return this.readLastRun(text, from + start, from + BLOCK);
      const found = length > KEY_BYTES ? 0 : cache.findWord(view, start, length);
      if (found > 0) {
        // A stop word is written too, and then overwritten, which spares a branch.
        words[this.waiting] = entries[found];
        this.waiting += 1 + (entries[found] >> 31);
        continue;
      }
      this.readRun(text, from + start, from + start + length);
      const added = length > KEY_BYTES ? 0 : cache.add(view, start, length);
      if (added > 0) entries[added] = this.lastWord;
    }
    return from + size;
  }

  /** A run that meets the end of its block may go on beyond it. */
  private readLastRun(text: string, from: number, blockEnd: number): number {
    let to = blockEnd;
    while (to < text.length && this.rule.bytes[text.charCodeAt(to)] !== 0) to++;
    this.readRun(text, from, to);
    return to;
  }

  /** Counts the words of a run in any script. It may hold separators that the rule has not classified yet. */
  private readRun(text: string, from: number, to: number): void {
    const { word, rule } = this;
    const { folded } = rule;
    let length = 0;
    let pairs = 0;
    let hash = HASH_SEED;
    for (let i = from; i < to; i++) {
      let unit = folded[text.charCodeAt(i)];
      if (unit === UNKNOWN || unit === GAP) {
        unit = unit === GAP ? -1 : rule.fold(text.codePointAt(i) as number) | 0;
        if (unit < 0) {
          this.take(length, pairs, hash);
          length = pairs = 0;
          hash = HASH_SEED;
          continue;
        }
        if (unit > 0xffff) {
          const high = 0xd7c0 + (unit >> 10);
          if (length < MAX_TOKEN_LENGTH) word[length] = high;
          hash = hashUnit(hash, high);
          unit = 0xdc00 + (unit & 0x3ff);
          length++;
          pairs++;
          i++;
        }
      }
      if (length < MAX_TOKEN_LENGTH) word[length] = unit;
      length++;
      hash = hashUnit(hash, unit);
    }
    this.take(length, pairs, hash);
  }

  private take(length: number, pairs: number, hash: number): void {
    this.lastWord = NO_WORD;
    if (length - pairs < this.rule.shortest || length > MAX_TOKEN_LENGTH) return;
    const id = this.vocabulary.internUnits(this.word, length, hash);
    if (this.stopWords.size > 0 && this.isStopWord(id)) return;
    this.lastWord = id;
    words[this.waiting++] = id;
    // Only a run that is longer than a block can have so many.
    if (this.waiting > BLOCK / 2) this.countWords();
  }

  private countWords(): void {
    this.counter.count(words, 0, this.waiting);
    this.waiting = 0;
  }

  private isStopWord(id: number): boolean {
    if (id >= this.verdicts.length) this.verdicts = withRoom(this.verdicts, id + 1);
    if (this.verdicts[id] === UNSORTED) {
      this.verdicts[id] = this.stopWords.has(this.vocabulary.terms[id]) ? STOPPED : KEPT;
    }
    return this.verdicts[id] === STOPPED;
  }
}
