import type { Analysis, Analyzer } from './analyzer.ts';
import { NgramCounter } from './ngram-counter.ts';
import { Vocabulary } from './vocabulary.ts';

/** White space as Python has it, as the inside of a character class. It differs from JavaScript's `\s`. */
export const WHITE_SPACE = '\\p{White_Space}\\x1c-\\x1f';
const LONG_SPACES = new RegExp(`[${WHITE_SPACE}]{2,}`, 'gu');
/** The ids of a block of characters. Analysis never pauses, so all analyzers share it. */
const block = new Int32Array(1024);

/** Character n-grams, as scikit-learn's `analyzer="char"` gives them. */
export class CharAnalyzer implements Analyzer {
  readonly vocabulary = new Vocabulary();
  readonly fingerprint: string;
  private readonly counter: NgramCounter;
  /** By code point: the character's id plus one, or 0. Untouched pages of it take no memory. */
  private readonly ids = new Int32Array(0x110000);

  constructor(ngrams: readonly [number, number], fingerprint: string) {
    this.counter = new NgramCounter(this.vocabulary, ngrams, false);
    this.fingerprint = fingerprint;
  }

  analyze(given: string): Analysis {
    const text = given.toLowerCase().replace(LONG_SPACES, ' ');
    const { ids, counter } = this;
    let size = 0;
    for (let i = 0; i < text.length; i++) {
      const codePoint = text.codePointAt(i) as number;
      if (codePoint > 0xffff) i++;
      ids[codePoint] ||= this.vocabulary.intern(String.fromCodePoint(codePoint)) + 1;
      block[size++] = ids[codePoint] - 1;
      if (size < block.length) continue;
      counter.count(block, 0, size);
      size = 0;
    }
    counter.count(block, 0, size);
    return counter.finish();
  }
}
