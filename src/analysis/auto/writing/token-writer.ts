import type { Analysis } from '../../analyzer.ts';
import { unitAt } from '../../code-units.ts';
import { NgramCounter } from '../../ngram-counter.ts';
import { KEY_BYTES, ShortWordCache } from '../../short-word-cache.ts';
import { HASH_SEED, hashUnit, LONGEST_COPY, type Vocabulary, withRoom } from '../../vocabulary.ts';
import { isWrapped } from '../context.ts';
import type { Rules } from '../rules.ts';
import { Gap } from '../token.ts';
import { GAP_AFTER_SHIFT, GAP_MASK, LAST, POSSESSIVE, TOKEN_SIZE, WordCache } from '../word-cache.ts';
import { TextBuffer } from './text-buffer.ts';
import { ADVANCE_MASK, ADVANCE_SHIFT, ENDINGS, LINE_BREAK, leadingMask } from './word-endings.ts';

/** Under 128 kB. For a larger slab, the allocator would fetch fresh pages each time. */
const SLAB_LENGTH = TOKEN_SIZE * 10_000;
/** Most texts have fewer tokens than this for each code unit. */
const USUAL_DENSITY = 1 / 5;
/** The fields of a word in the queue. `place` is where it belongs among the ready tokens. */
enum Entry {
  hash = 0,
  start = 1,
  length = 2,
  gap = 3,
  place = 4,
  isPlain = 5,
  size = 6,
}
const [MOST_QUEUED, MOST_READY] = [64, 1024];
const SMALL_LETTER = 0x61;
const TEXT_MASK = LAST - 1;

/** A string that keeps no document alive, as a long slice of one would. */
function fresh(text: string): string {
  return text.length > LONGEST_COPY ? Buffer.from(text, 'utf16le').toString('utf16le') : text;
}

/** Takes a document's written words in order, and makes its analysis. */
export class TokenWriter {
  /** The gap since the last word. */
  gap: number = Gap.sentence;
  /** Where the present line starts. */
  lineStart = 0;
  private cache: WordCache;
  /** The token of each plain word, in front of `cache`. */
  private recent = new ShortWordCache(TOKEN_SIZE);
  private readonly rules: Rules;
  private readonly vocabulary: Vocabulary;
  private readonly counter: NgramCounter;
  private readonly hasWords: boolean;
  private readonly hasNgrams: boolean;
  private readonly buffer = new TextBuffer();
  /** Words that `recent` lacks wait here, so that many can be looked up at once. */
  private readonly queue = new Int32Array(MOST_QUEUED * Entry.size);
  private queued = 0;
  /** The tokens of the words around them. */
  private readonly ready = new Int32Array(MOST_READY * TOKEN_SIZE);
  private readied = 0;
  /** The least gap after the latest word. A particle, for example, ends a phrase. */
  private gapAfter = 0;
  private scratch = new Uint16Array(256);
  /**
   * Documents' tokens lie one after the other in a slab, and each analysis gets a range of it. Until `finish` has counted
   * them, they hold term ids.
   */
  private slab = new Int32Array(SLAB_LENGTH);
  private first = 0;
  private used = 0;

  constructor(rules: Rules, vocabulary: Vocabulary, ngrams: readonly [number, number]) {
    this.rules = rules;
    this.vocabulary = vocabulary;
    this.cache = new WordCache(vocabulary);
    this.counter = new NgramCounter(vocabulary, ngrams);
    this.hasWords = ngrams[0] === 1;
    this.hasNgrams = ngrams[1] > 1;
  }

  /** Starts on a document, and returns its code units. One more is spare. */
  begin(text: string): Uint16Array {
    this.buffer.load(text);
    this.gap = Gap.sentence;
    this.lineStart = 0;
    const tokens = Math.ceil(text.length * USUAL_DENSITY);
    if (this.used + TOKEN_SIZE * tokens > this.slab.length) this.changeSlab(tokens);
    return this.buffer.units;
  }

  /** Adds words for as long as they are plain ones that were seen lately. Returns where it stopped. */
  addRecentWords(from: number, to: number): number {
    if (2 * this.readied > this.ready.length) this.flush();
    const { recent, ready } = this;
    const { narrow, text } = this.buffer;
    const { entries } = recent;
    // A word's ending must lie before a name, and each word needs room.
    const last = Math.min(to < text.length ? to - 3 : to, from + ((ready.length - this.readied) >> 1)) | 0;
    let { readied, gap } = this;
    let start = from;
    for (;;) {
      const a = narrow.getInt32(start, true);
      const b = narrow.getInt32((start + 4) | 0, true);
      const c = narrow.getInt32((start + 8) | 0, true);
      const maskA = leadingMask(a);
      const maskB = leadingMask(b) & (maskA >> 31);
      const maskC = leadingMask(c) & (maskB >> 31);
      const end = (start + ((96 - Math.clz32(maskA) - Math.clz32(maskB) - Math.clz32(maskC)) >> 3)) | 0;
      if (maskA === 0 || end > last) break;
      const token = recent.find(a & maskA, b & maskB, c & maskC);
      if (token === 0) break;
      let ending = ENDINGS[narrow.getUint16(end)];
      if (ending === 0) break;
      if (ending >= LINE_BREAK) {
        if (this.lineStart > 0 && isWrapped(end - this.lineStart, SMALL_LETTER, false)) this.lineStart = end + 1;
        else ending = Gap.touch;
      }
      ready[readied] = entries[token] | gap;
      ready[(readied + 1) | 0] = entries[(token + 1) | 0];
      ready[(readied + 2) | 0] = entries[(token + 2) | 0];
      readied = (readied + TOKEN_SIZE) | 0;
      gap = ending & GAP_MASK;
      start = (end + ((ending >> ADVANCE_SHIFT) & ADVANCE_MASK)) | 0;
    }
    this.readied = readied;
    this.gap = gap;
    return start;
  }

  /** Adds any other word of the document. If it is plain ASCII, `addRecentWords` soon finds it. */
  addWord(start: number, length: number, hash: number, isPlain: boolean): void {
    const { queue, queued } = this;
    queue[queued + Entry.hash] = hash;
    queue[queued + Entry.start] = start;
    queue[queued + Entry.length] = length;
    queue[queued + Entry.gap] = this.gap;
    queue[queued + Entry.place] = this.readied;
    queue[queued + Entry.isPlain] = +isPlain;
    this.gap = Gap.touch;
    this.queued = queued + Entry.size;
    if (this.queued === queue.length) this.flush();
  }

  /** The same for a spelling that differs from the text. */
  addSpelling(spelling: string): void {
    this.flush();
    const { length } = spelling;
    if (length > this.scratch.length) this.scratch = withRoom(this.scratch, length);
    const { scratch } = this;
    let hash = HASH_SEED;
    for (let i = 0; i < length; i++) {
      scratch[i] = unitAt(spelling, i);
      hash = hashUnit(hash, scratch[i]);
    }
    const known = this.cache.find(scratch, 0, length, hash);
    this.write(known || this.cache.add(scratch, 0, length, hash, this.rules.read(fresh(spelling))), this.gap);
    this.gap = Gap.touch;
  }

  /** Marks the latest word as one that an apostrophe follows: Workers' Party. */
  markPossessive(): void {
    this.flush();
    if (this.used > this.first) this.slab[this.used - TOKEN_SIZE] |= POSSESSIVE;
  }

  /** Moves the queued words and the ready tokens to the slab, in their order. */
  private flush(): void {
    const { queue, queued, readied, cache } = this;
    let fetched = 0;
    for (let at = 0; at < queued; at += Entry.size) fetched |= cache.prefetch(queue[at + Entry.hash]);
    // The compiler would drop reads that nothing uses.
    this.scratch[0] = fetched;
    this.queued = this.readied = 0;
    let done = 0;
    for (let at = 0; at < queued; at += Entry.size) {
      const start = queue[at + Entry.start];
      const length = queue[at + Entry.length];
      const place = queue[at + Entry.place];
      if (place > done) this.writeReady(done, place);
      done = place;
      const token = this.find(start, length, queue[at + Entry.hash]);
      this.write(token, queue[at + Entry.gap]);
      if (queue[at + Entry.isPlain] === 1) this.remember(token, start, length);
    }
    if (readied > done) this.writeReady(done, readied);
  }

  private writeReady(from: number, to: number): void {
    if (this.used + to - from > this.slab.length)
      this.changeSlab((2 * (this.used - this.first + to - from)) / TOKEN_SIZE);
    const { slab, ready } = this;
    const shift = (this.used - from) | 0;
    if (this.gapAfter > (ready[from] & GAP_MASK)) ready[from] = (ready[from] & ~GAP_MASK) | this.gapAfter;
    for (let at = from; at < to; at = (at + TOKEN_SIZE) | 0) {
      slab[(at + shift) | 0] = ready[at];
      slab[(at + shift + 1) | 0] = ready[(at + 1) | 0];
      slab[(at + shift + 2) | 0] = ready[(at + 2) | 0];
    }
    this.used = to + shift;
    this.gapAfter = 0;
  }

  /** Puts a plain word in `recent`, if it is short and has one token. */
  private remember(token: number, start: number, length: number): void {
    const { records } = this.cache;
    const isOneToken = (records[token] & GAP_MASK) === 0 && (records[token + 2] & ~TEXT_MASK) === LAST;
    if (!isOneToken || length > KEY_BYTES) return;
    const { entries } = this.recent;
    const at = this.recent.add(this.buffer.narrow, start, length);
    if (at === 0) return;
    entries[at] = records[token];
    entries[at + 1] = records[token + 1];
    entries[at + 2] = records[token + 2] & TEXT_MASK;
  }

  private find(start: number, length: number, hash: number): number {
    const { buffer, cache } = this;
    const known = cache.find(buffer.units, start, length, hash);
    return known || cache.add(buffer.units, start, length, hash, this.rules.read(buffer.copyOf(start, start + length)));
  }

  /** Copies a word's tokens from the cache. */
  private write(firstToken: number, gapBefore: number): void {
    const { records } = this.cache;
    let least = Math.max(gapBefore, this.gapAfter);
    let text = 0;
    for (let token = firstToken; (text & LAST) === 0; token += TOKEN_SIZE, least = 0) {
      if (this.used === this.slab.length) this.changeSlab((2 * (this.used - this.first)) / TOKEN_SIZE);
      const { slab, used } = this;
      text = records[token + 2];
      slab[used] = (records[token] & ~GAP_MASK) | Math.max(least, records[token] & GAP_MASK);
      slab[used + 1] = records[token + 1];
      slab[used + 2] = text & TEXT_MASK;
      this.used = used + TOKEN_SIZE;
    }
    this.gapAfter = text >> GAP_AFTER_SHIFT;
  }

  /** Ends the document. */
  finish(): Analysis {
    this.flush();
    const { slab: tokens, first, used: end, hasWords } = this;
    const sequence = { tokens, first, end, texts: this.cache.texts, hasWords };
    this.countTerms();
    this.first = end;
    this.buffer.clear();
    if (this.cache.isFull) {
      this.cache = new WordCache(this.vocabulary);
      this.recent = new ShortWordCache(TOKEN_SIZE);
    }
    // A long document keeps its large slab, so that both are freed together.
    if (tokens.length > SLAB_LENGTH) this.changeSlab(0);
    // Last, since it refuses a document with too many n-grams.
    const { terms, counts, length } = this.counter.finish();
    return { terms, counts, length, sequence };
  }

  private countTerms(): void {
    const { slab, used, counter } = this;
    let from = this.first;
    for (let at = from; this.hasNgrams && at < used; at += TOKEN_SIZE) {
      if ((slab[at] & GAP_MASK) < Gap.pause) continue;
      counter.count(slab, from + 1, at, TOKEN_SIZE);
      counter.interrupt();
      from = at;
    }
    counter.count(slab, from + 1, used, TOKEN_SIZE);
  }

  /** Moves the document's tokens so far to a slab that has room for `room` tokens. */
  private changeSlab(room: number): void {
    const tokens = this.slab.subarray(this.first, this.used);
    this.slab = new Int32Array(Math.max(SLAB_LENGTH, TOKEN_SIZE * room));
    this.slab.set(tokens);
    this.first = 0;
    this.used = tokens.length;
  }
}
