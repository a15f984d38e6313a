import { BREAK_BITS, readOrder, stopCode } from '../analysis/auto/positions/word-order.ts';
import { fullText } from '../input/document.ts';
import type { OrderedEntry } from '../storage/ordered-entry.ts';
import type { Tokens } from './phrase.ts';
import { OPEN } from './term-parts.ts';
import type { Token, TokenReader } from './token-reader.ts';

/** Groups and authors are asked for as keys too. No term starts in this way. */
export function groupKey(name: string): string {
  return `\0g${name.normalize()}`;
}

export function authorKey(name: string): string {
  return `\0a${name.normalize().toLowerCase()}`;
}

export interface Labels {
  readonly groups?: readonly (string | undefined)[];
  readonly author?: string;
}

export function labelsOf({ groups = [], author }: Labels): string[] {
  const labels = author === undefined ? [] : [authorKey(author)];
  for (const group of groups) if (group !== undefined) labels.push(groupKey(group));
  return labels;
}

/** What a query is tested against. This one knows a document's terms and its groups, as an event does. */
export class Subject {
  readonly terms: readonly string[];
  /** The keys of its groups and its author. */
  readonly labels: readonly string[];
  /** False if the document may have more terms. */
  readonly hasAllTerms: boolean;
  readonly reader: TokenReader;
  private keys: Set<string> | undefined;

  constructor(reader: TokenReader, terms: readonly string[], labels: Labels, hasAllTerms = true) {
    this.reader = reader;
    this.terms = terms;
    this.labels = labelsOf(labels);
    this.hasAllTerms = hasAllTerms;
  }

  get knowsAuthor(): boolean {
    return false;
  }

  /** Undefined if the order is not known. */
  get tokens(): Tokens | undefined {
    return undefined;
  }

  /** How many of `tokens` are the title's. */
  get titleSize(): number {
    return 0;
  }

  holds(key: string): boolean {
    const { parts } = this.reader;
    if (key.endsWith(OPEN)) {
      const prefix = key.slice(0, -1);
      return this.terms.some((term) => parts.startsWith(term, prefix));
    }
    if (!this.keys) {
      this.keys = new Set(this.terms);
      for (const term of this.terms) for (const part of parts.of(term)?.keys ?? []) this.keys.add(part);
    }
    return this.keys.has(key);
  }
}

/** A subject whose title and author are known. */
class DocumentSubject extends Subject {
  readonly title: string | undefined;
  private titleTokens: number | undefined;

  constructor(reader: TokenReader, terms: readonly string[], labels: Labels, title: string | undefined) {
    super(reader, terms, labels);
    this.title = title;
  }

  override get knowsAuthor(): boolean {
    return true;
  }

  override get titleSize(): number {
    this.titleTokens ??= this.title ? this.reader.tokensOf(this.title).length : 0;
    return this.titleTokens;
  }
}

/** An entry of the ordered log. */
export class EntrySubject extends DocumentSubject {
  readonly dictionary: readonly string[];
  readonly entry: OrderedEntry;
  private read: Tokens | undefined;

  constructor(reader: TokenReader, dictionary: readonly string[], entry: OrderedEntry) {
    const terms: string[] = [];
    for (let i = 0; i < entry.terms.length; i++) terms.push(dictionary[entry.terms[i]]);
    super(reader, terms, { groups: [entry.group], author: entry.author }, entry.title);
    this.dictionary = dictionary;
    this.entry = entry;
  }

  override get tokens(): Tokens | undefined {
    const { order, terms } = this.entry;
    if (!this.read && order.length > 0) {
      const codes = new Int32Array(order.length);
      this.read = { codes, size: readOrder(order, terms, codes), dictionary: this.dictionary };
    }
    return this.read;
  }
}

export interface Text extends Labels {
  readonly title?: string;
  readonly text: string;
}

/** A text, which decides every query. */
export class TextSubject extends DocumentSubject {
  /** The title and the text. */
  readonly whole: string;
  readonly written: readonly Token[];
  private read: Tokens | undefined;

  constructor(reader: TokenReader, text: Text) {
    const whole = fullText(text);
    const written = reader.tokensOf(whole);
    const terms: string[] = [];
    for (const { term } of written) if (term !== '') terms.push(term);
    super(reader, terms, text, text.title);
    this.whole = whole;
    this.written = written;
  }

  override get tokens(): Tokens {
    if (!this.read) {
      const codes = new Int32Array(this.written.length);
      let next = 0;
      this.written.forEach(({ term, written, before }, i) => {
        codes[i] = ((term === '' ? ~stopCode(written) : next++) << BREAK_BITS) | before;
      });
      this.read = { codes, size: codes.length, dictionary: this.terms };
    }
    return this.read;
  }
}
