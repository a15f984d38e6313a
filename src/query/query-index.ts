import { withRoom } from '../analysis/vocabulary.ts';
import type { Query } from './query.ts';
import { authorKey, EntrySubject, type Subject } from './subject.ts';
import { OPEN, type TermParts } from './term-parts.ts';
import { triggersOf } from './triggers.ts';

const MOST_CACHED_TERMS = 200_000;
/** Of a trigger's lists of keys, so many are checked before the query is tested. */
const CHECKED_LISTS = 3;
const AUTHOR = authorKey('');
const NO_KEYS: readonly number[] = [];

interface Slot<T> {
  readonly value: T;
  readonly query: Query;
}

export interface Matches<T> {
  readonly matched: T[];
  /** Only the document's text can tell. */
  readonly undecided: T[];
}

/** Long words are the rare ones, and many documents share a group. */
function rarityOf(keys: readonly string[]): number {
  return keys[0][0] === '\0' ? 0 : keys[0].length / keys.length;
}

/** Many queries, of which a document is tested only against those whose triggers it sets off. */
export class QueryIndex<T> {
  private readonly numbers = new Map<T, number>();
  /** In the order of `set`. A deleted query leaves a hole, until half are holes. */
  private slots: (Slot<T> | undefined)[] = [];
  private readonly keys = new Map<string, number>();
  private readonly prefixLengths = new Set<number>();
  /** By key, one trigger after the other: its slot, its length, and its other keys, with `~key` for the last of a list. */
  private triggers: number[][] = [];
  private always: number[] = [];
  /** The keys of authors. An event does not name its author, so it may hold any of them. */
  private authors: number[] = [];
  private readonly keysByTerm = new Map<string, readonly number[]>();
  private chunk:
    | { readonly dictionary: readonly string[]; readonly keys: (readonly number[] | undefined)[] }
    | undefined;
  /** By key and by slot: the latest document that held it, or that it was tested against. */
  private heldBy = new Int32Array(0);
  private testedBy = new Int32Array(0);
  private document = 0;

  get size(): number {
    return this.numbers.size;
  }

  /** Replaces the value's earlier query. */
  set(value: T, query: Query): void {
    this.delete(value);
    const slot = this.slots.push({ value, query }) - 1;
    this.numbers.set(value, slot);
    const triggers = triggersOf(query.condition);
    if (triggers.some((trigger) => trigger.length === 0)) return void this.always.push(slot);
    for (const trigger of triggers) {
      const [first, ...others] = trigger.toSorted((a, b) => rarityOf(b) - rarityOf(a)).slice(0, CHECKED_LISTS);
      const rest = others.flatMap((keys) =>
        keys.map((key, i) => (i < keys.length - 1 ? this.idOf(key) : ~this.idOf(key))),
      );
      // The keys of a long Korean phrase would take room by their square.
      if (first.length * rest.length > 1000) rest.length = 0;
      for (const key of first) this.triggers[this.idOf(key)].push(slot, rest.length, ...rest);
    }
  }

  delete(value: T): void {
    const slot = this.numbers.get(value);
    if (slot === undefined) return;
    this.numbers.delete(value);
    this.slots[slot] = undefined;
    if (this.slots.length > 2 * this.numbers.size) this.rebuild();
  }

  /** Both lists are in the order of `set`. */
  match(subject: Subject): Matches<T> {
    const found: Matches<T> = { matched: [], undecided: [] };
    for (const number of this.candidates(subject)) {
      const slot = this.slots[number];
      const verdict = slot ? slot.query.test(subject) : false;
      if (slot && verdict !== false) (verdict ? found.matched : found.undecided).push(slot.value);
    }
    return found;
  }

  private candidates(subject: Subject): Iterable<number> {
    if (!subject.hasAllTerms) return this.slots.keys();
    const held = this.mark(subject);
    const { heldBy, testedBy, document } = this;
    const found = [...this.always];
    for (const key of held) {
      const list = this.triggers[key];
      for (let at = 0, end = 0; at < list.length; at = end) {
        const slot = list[at];
        end = at + 2 + list[at + 1];
        let next = at + 2;
        for (let isHeld = false; next < end; next++) {
          const other = list[next];
          isHeld ||= heldBy[other < 0 ? ~other : other] === document;
          if (other >= 0) continue;
          if (!isHeld) break;
          isHeld = false;
        }
        if (next < end || testedBy[slot] === document) continue;
        testedBy[slot] = document;
        found.push(slot);
      }
    }
    return found.length > 1 ? Int32Array.from(found).sort() : found;
  }

  /** Notes the keys that a subject holds, and returns them. */
  private mark(subject: Subject): number[] {
    this.heldBy = withRoom(this.heldBy, this.triggers.length);
    this.testedBy = withRoom(this.testedBy, this.slots.length);
    if (++this.document === 2 ** 30) {
      this.heldBy.fill(0);
      this.testedBy.fill(0);
      this.document = 1;
    }
    const { heldBy, document } = this;
    const held: number[] = [];
    const hold = (key: number | undefined): void => {
      if (key === undefined || heldBy[key] === document) return;
      heldBy[key] = document;
      held.push(key);
    };
    for (const label of subject.labels) hold(this.keys.get(label));
    if (!subject.knowsAuthor) this.authors.forEach(hold);
    const { terms, reader } = subject;
    const indexes = subject instanceof EntrySubject ? subject.entry.terms : undefined;
    const known = subject instanceof EntrySubject ? this.keysIn(subject.dictionary) : [];
    for (let i = 0; i < terms.length; i++) {
      const keys =
        (indexes && known[indexes[i]]) ?? this.keysByTerm.get(terms[i]) ?? this.learn(terms[i], reader.parts);
      if (indexes) known[indexes[i]] = keys;
      for (let j = 0; j < keys.length; j++) hold(keys[j]);
    }
    return held;
  }

  /** The documents of a chunk share most of their terms, so each is looked up once. */
  private keysIn(dictionary: readonly string[]): (readonly number[] | undefined)[] {
    if (this.chunk?.dictionary !== dictionary) this.chunk = { dictionary, keys: new Array(dictionary.length) };
    return this.chunk.keys;
  }

  private learn(term: string, termParts: TermParts): readonly number[] {
    const { text = term, starts = [0], keys = [term] } = termParts.of(term) ?? {};
    const held = [...keys];
    for (const start of starts) {
      for (const length of this.prefixLengths) {
        if (start + length <= text.length) held.push(text.slice(start, start + length) + OPEN);
      }
    }
    const ids = held.flatMap((key) => this.keys.get(key) ?? []);
    if (this.keysByTerm.size === MOST_CACHED_TERMS) this.keysByTerm.clear();
    this.keysByTerm.set(term, ids.length > 0 ? ids : NO_KEYS);
    return ids;
  }

  private idOf(key: string): number {
    let id = this.keys.get(key);
    if (id !== undefined) return id;
    id = this.triggers.push([]) - 1;
    this.keys.set(key, id);
    if (key.endsWith(OPEN)) this.prefixLengths.add(key.length - 1);
    if (key.startsWith(AUTHOR)) this.authors.push(id);
    if (this.keysByTerm.size > 0) this.keysByTerm.clear();
    this.chunk = undefined;
    return id;
  }

  private rebuild(): void {
    const slots = this.slots.filter((slot) => slot !== undefined);
    for (const collection of [this.numbers, this.keys, this.prefixLengths, this.keysByTerm]) collection.clear();
    [this.slots, this.triggers, this.always, this.authors] = [[], [], [], []];
    this.chunk = undefined;
    for (const { value, query } of slots) this.set(value, query);
  }
}
