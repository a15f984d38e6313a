import type { Analyzer, AnalyzerFactory } from '../analysis/analyzer.ts';
import { composed } from '../analysis/auto/names.ts';
import { Break, breakBefore, isLooseParticle } from '../analysis/auto/positions/word-order.ts';
import { NO_TERM, TOKEN_SIZE } from '../analysis/auto/word-cache.ts';
import { BoundedAnalyzer } from '../analysis/bounded.ts';
import { cleanText } from '../analysis/cleaning/clean-text.ts';
import { TermParts } from './term-parts.ts';

/** Alerts read many documents, and a new analyzer must learn each word again. */
const MOST_TERMS = 200_000;
const WRITTEN_WORD = /(\s*)(\S+)/g;
const ENDS_SENTENCE = /[.!?]$/;

/** A text's distinct terms, in order of first appearance. */
export type TermsOf = (text: string) => string[];

export interface Token {
  /** Empty for a stop word. */
  readonly term: string;
  readonly written: string;
  /** A `Break`. */
  readonly before: number;
}

function termsIn(analyzer: Analyzer, text: string): string[] {
  return Array.from(analyzer.analyze(text).terms, (id) => analyzer.vocabulary.terms[id]);
}

/** For texts that are not counted. */
export function termReader(newAnalyzer: AnalyzerFactory): TermsOf {
  const bounded = new BoundedAnalyzer(() => ({ analyzer: newAnalyzer() }));
  return (text) => bounded.use(({ analyzer }) => termsIn(analyzer, text));
}

/** Gives the tokens of a text in order, whichever the analyzer. */
export class TokenReader {
  readonly parts: TermParts;
  /** False if only n-grams or characters are terms. A text's tokens are then its distinct terms. */
  readonly hasWords: boolean;
  private readonly isAuto: boolean;
  private readonly bounded: BoundedAnalyzer<{ analyzer: Analyzer }>;

  constructor(newAnalyzer: AnalyzerFactory) {
    this.bounded = new BoundedAnalyzer(() => ({ analyzer: newAnalyzer() }), MOST_TERMS);
    const { analyzer } = this.bounded.current();
    // What an analyzer counts shows in what it makes of two words that no list has.
    const terms = termsIn(analyzer, 'qxa qxb');
    this.hasWords = terms.includes('qxa') && terms.includes('qxb') && !terms.includes('a q');
    this.isAuto = analyzer.analyze('').sequence !== undefined;
    this.parts = new TermParts(this.isAuto && this.hasWords, terms.length > 2);
  }

  termsOf(text: string): string[] {
    return this.bounded.use(({ analyzer }) => termsIn(analyzer, text));
  }

  tokensOf(text: string): Token[] {
    if (!this.hasWords) return this.termsOf(text).map((term) => ({ term, written: '', before: Break.none }));
    return this.bounded.use(({ analyzer }) => (this.isAuto ? autoTokens : plainTokens)(analyzer, text));
  }

  /** The text that the analyzer reads. */
  cleaned(text: string): string {
    return this.isAuto ? composed(cleanText(text)) : text;
  }
}

function autoTokens(analyzer: Analyzer, text: string): Token[] {
  const { terms, sequence } = analyzer.analyze(text);
  if (!sequence) return [];
  const { tokens, first, end, texts } = sequence;
  const found: Token[] = [];
  let before: number = Break.none;
  for (let at = first; at < end; at += TOKEN_SIZE) {
    const written = texts[tokens[at + 2]];
    before = Math.max(before, breakBefore(tokens[at]));
    if (isLooseParticle(tokens[at], written)) continue;
    const term = tokens[at + 1] === NO_TERM ? '' : analyzer.vocabulary.terms[terms[tokens[at + 1]]];
    found.push({ term, written, before });
    before = Break.none;
  }
  return found;
}

/** These analyzers keep no order, so each word is given to them alone. */
function plainTokens(analyzer: Analyzer, text: string): Token[] {
  const found: Token[] = [];
  const titleEnd = text.indexOf('\n');
  let last = '';
  for (const { 1: space, 2: written, index } of text.matchAll(WRITTEN_WORD)) {
    const isApart = ENDS_SENTENCE.test(last) || (index <= titleEnd && titleEnd < index + space.length);
    const terms = termsIn(analyzer, written).filter((term) => !term.includes(' '));
    for (const [i, term] of (terms.length > 0 ? terms : ['']).entries()) {
      found.push({ term, written: term || written, before: i === 0 && isApart ? Break.sentence : Break.none });
    }
    last = written;
  }
  return found;
}
