// To analyse a text again costs more than all else that an alert needs. But the ordered log has its terms in order, and
// the third token with a term stands where the text has that term for the third time.
import { ONLY_HANGUL } from '../analysis/auto/context.ts';
import { fold } from '../analysis/auto/positions/token-spans.ts';
import { BREAK_BITS } from '../analysis/auto/positions/word-order.ts';
import { type Excerpt, excerptOf, type Hit, spansOf } from './highlight.ts';
import type { Tokens } from './phrase.ts';
import type { Query } from './query.ts';
import type { Subject } from './subject.ts';

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** Hangul ends a number or a Latin word, as in 15배. */
const LETTER = /[^\P{L}가-힣]|\p{N}/u;
const REST_OF_WORD = new RegExp(`(?:${LETTER.source}){0,100}`, 'uy');
/** An ending may change so many of a term's last letters, as in battery and batteries. */
const [CHANGED_LETTERS, SHORTEST_STEM] = [2, 3];

type Span = readonly [start: number, end: number];

/**
 * Gives what `highlight` would, but that a Korean verb is marked without its ending. It analyses no text, and gives
 * undefined where that would be needed.
 */
export class EntryHighlighter {
  private readonly subject: Subject;
  private readonly text: string;
  private readonly folded: string;
  private readonly bodyStart: number | undefined;
  /** By term, and then by token. */
  private readonly places = new Map<number, ReadonlyMap<number, Span> | undefined>();

  /** `subject` is the document's entry in the ordered log, and `whole` its title and text. */
  constructor(subject: Subject, title: string | undefined, whole: string) {
    this.subject = subject;
    this.text = subject.reader.cleaned(whole);
    this.folded = fold(this.text);
    if (!title) this.bodyStart = 0;
    else if (this.text.startsWith(title) && this.text[title.length] === '\n') {
      this.bodyStart = WORD_CHARACTER.test(this.text.slice(title.length)) ? title.length + 1 : 0;
    }
  }

  excerpt(query: Query): Excerpt | undefined {
    const { subject, bodyStart } = this;
    const { tokens } = subject;
    if (!tokens || bodyStart === undefined) return undefined;
    const hits: Hit[] = [];
    for (const [words, found] of spansOf(query, subject, tokens).entries()) {
      for (let i = 0; i < found.length; i += 2) {
        const [first, last] = [this.spanOf(tokens, found[i]), this.spanOf(tokens, found[i + 1])];
        if (!first || !last) return undefined;
        hits.push({ start: first[0], end: last[1], words });
      }
    }
    return excerptOf(this.text, bodyStart, hits);
  }

  private spanOf(tokens: Tokens, token: number): Span | undefined {
    const word = tokens.codes[token] >> BREAK_BITS;
    if (word < 0) return undefined;
    if (!this.places.has(word)) this.places.set(word, this.placesOf(tokens, word));
    return this.places.get(word)?.get(token);
  }

  /** Undefined unless the text has the term as often as the tokens do. */
  private placesOf({ codes, size, dictionary }: Tokens, word: number): Map<number, Span> | undefined {
    const term = dictionary[word];
    const isHangul = ONLY_HANGUL.test(term);
    const spans = isHangul ? this.syllablesOf(term) : this.wordsOf(term);
    const places = new Map<number, Span>();
    for (let token = 0; token < size; token++) {
      const other = codes[token] >> BREAK_BITS;
      // The syllables of a Korean noun also stand in the compounds that hold it.
      if (other === word || (isHangul && other >= 0 && dictionary[other].includes(term)))
        places.set(token, spans[places.size]);
    }
    return places.size === spans.length ? places : undefined;
  }

  private syllablesOf(term: string): Span[] {
    const spans: Span[] = [];
    for (let at = this.text.indexOf(term); at >= 0; at = this.text.indexOf(term, at + term.length)) {
      spans.push([at, at + term.length]);
    }
    return spans;
  }

  private wordsOf(term: string): Span[] {
    const { text, folded } = this;
    const stem = term.slice(0, Math.max(term.length - CHANGED_LETTERS, SHORTEST_STEM));
    const spans: Span[] = [];
    for (let at = folded.indexOf(stem); at >= 0; at = folded.indexOf(stem, at + stem.length)) {
      if (at > 0 && LETTER.test(text[at - 1])) continue;
      REST_OF_WORD.lastIndex = at + stem.length;
      REST_OF_WORD.test(text);
      const end = REST_OF_WORD.lastIndex;
      const isTerm =
        folded.slice(at, end) === term || this.subject.reader.termsOf(text.slice(at, end)).join(' ') === term;
      if (isTerm) spans.push([at, end]);
    }
    return spans;
  }
}
