import { OPEN, type TermParts } from '../../../query/term-parts.ts';

const MOST_ANSWERS = 64;

export function addTo(lists: Map<string, number[]>, key: string, item: number): void {
  lists.get(key)?.push(item) ?? lists.set(key, [item]);
}

/** Numbers the terms of some segments, and finds those that hold a key. */
export class SegmentTerms {
  readonly dictionary: string[] = [];
  private readonly parts: TermParts;
  private readonly ids = new Map<string, number>();
  /** For a key, the longer terms that hold it. */
  private readonly compounds = new Map<string, number[]>();
  /** The terms in a row, in which a prefix is found much faster than term by term, and where each ends. */
  private joined = '';
  private readonly ends: number[] = [];
  /** A search asks the same for each segment. */
  private readonly answers = new Map<string, readonly number[]>();

  constructor(parts: TermParts) {
    this.parts = parts;
  }

  intern(term: string): number {
    let id = this.ids.get(term);
    if (id !== undefined) return id;
    id = this.dictionary.push(term) - 1;
    this.ids.set(term, id);
    if (this.answers.size > 0) this.answers.clear();
    for (const key of this.parts.of(term)?.keys ?? []) if (key !== term) addTo(this.compounds, key, id);
    return id;
  }

  /** The terms that hold one of some keys, but not the key `except`. */
  holdersOfAny(keys: readonly string[], except?: string): readonly number[] {
    const question = JSON.stringify([keys, except]);
    let terms = this.answers.get(question);
    if (terms) return terms;
    const found = new Set(keys.flatMap((key) => this.holdersOf(key)));
    for (const term of except === undefined ? [] : this.holdersOfAny([except])) found.delete(term);
    terms = [...found];
    if (this.answers.size === MOST_ANSWERS) this.answers.clear();
    this.answers.set(question, terms);
    return terms;
  }

  private holdersOf(key: string): readonly number[] {
    if (key.endsWith(OPEN)) return this.startingWith(key.slice(0, -1));
    const [id, longer = []] = [this.ids.get(key), this.compounds.get(key)];
    return id === undefined ? longer : [id, ...longer];
  }

  /** Makes the first search for a prefix as quick as later ones. */
  join(): void {
    const { ends } = this;
    const fresh = this.dictionary.slice(ends.length).map((term) => this.parts.keyOf(term));
    for (const term of fresh) ends.push((ends.at(-1) ?? 0) + term.length);
    this.joined += fresh.join('');
  }

  private startingWith(prefix: string): number[] {
    this.join();
    const { joined, ends, dictionary, parts } = this;
    const found: number[] = [];
    for (let at = joined.indexOf(prefix), id = 0; at >= 0; at = joined.indexOf(prefix, ends[id])) {
      while (ends[id] <= at) id++;
      if (parts.startsWith(dictionary[id], prefix)) found.push(id);
    }
    return found;
  }
}
