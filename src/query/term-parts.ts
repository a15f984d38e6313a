// A query asks for keys. A term holds itself as a key, every run of its parts, and the prefixes of those.
import { isSyllable } from '../analysis/auto/korean/hangul.ts';
import { partStarts } from '../analysis/auto/korean/parts.ts';

/** Ends the key of a prefix. No text has it. */
export const OPEN = '\0';

const MAY_HAVE_PARTS = /[ 가-힣]/;
const RUNS = /[가-힣]+|[^ 가-힣]+/g;
const SPACE_AT_HANGUL = /(?<=[가-힣]) | (?=[가-힣])/g;
const MOST_CACHED = 300_000;
/** A term's keys grow with the square of its parts, so later ones are not told apart. */
const MOST_PARTS = 16;

export interface Parts {
  /** The term, without spaces beside Hangul. */
  readonly text: string;
  /** Where in `text` each part starts and ends. */
  readonly starts: readonly number[];
  readonly ends: readonly number[];
  readonly keys: readonly string[];
}

/** One syllable of a longer term, such as 원 in 연구원, says too little to be found by itself. */
export function isScrap(term: string, start: number, end: number): boolean {
  return end - start === 1 && term.length > 1 && isSyllable(term.charCodeAt(start));
}

/** Finds the nouns of a Korean compound, and the words of a listed name. */
export class TermParts {
  /** Only the `auto` analyzer reads Korean and has listed names. */
  readonly isEnabled: boolean;
  private readonly hasNgrams: boolean;
  private readonly cache = new Map<string, Parts>();

  /** With `hasNgrams`, a term with a space is no name, and its words are terms of their own. */
  constructor(isEnabled: boolean, hasNgrams: boolean) {
    this.isEnabled = isEnabled;
    this.hasNgrams = hasNgrams;
  }

  /** Undefined for a term that cannot have parts. */
  of(term: string): Parts | undefined {
    if (term.length < 3 || !this.isEnabled || !MAY_HAVE_PARTS.test(term)) return undefined;
    let parts = this.cache.get(term);
    if (parts || (this.hasNgrams && term.includes(' '))) return parts;
    if (this.cache.size === MOST_CACHED) this.cache.clear();
    parts = partsOf(term);
    this.cache.set(term, parts);
    return parts;
  }

  /** The term as a key. */
  keyOf(term: string): string {
    return (term.includes(' ') && this.of(term)?.text) || term;
  }

  /** `prefix` is without `OPEN`. */
  startsWith(term: string, prefix: string): boolean {
    if (term.startsWith(prefix)) return true;
    const parts = this.of(term);
    return parts?.starts.some((start) => parts.text.startsWith(prefix, start)) ?? false;
  }
}

function partsOf(term: string): Parts {
  const text = term.replace(SPACE_AT_HANGUL, '');
  const all: number[] = [];
  let at = 0;
  for (const [run] of term.matchAll(RUNS)) {
    at = text.indexOf(run, at);
    all.push(at, ...(isSyllable(run.charCodeAt(0)) ? partStarts(run, at) : []));
    at += run.length;
  }
  const starts = all.slice(0, MOST_PARTS);
  const ends = [...starts.slice(1).map((next) => (text[next - 1] === ' ' ? next - 1 : next)), text.length];
  const keys = starts.flatMap((start, i) =>
    ends.slice(i).flatMap((end) => (isScrap(text, start, end) ? [] : text.slice(start, end))),
  );
  return { text, starts, ends, keys: [...new Set(keys)] };
}
