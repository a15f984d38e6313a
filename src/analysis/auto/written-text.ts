import type { TokenSequence } from '../analyzer.ts';
import type { Vocabulary } from '../vocabulary.ts';
import { Gap } from './token.ts';
import { ALL_CAPITALS, GAP_MASK, NO_TERM, POSSESSIVE, TOKEN_SIZE } from './word-cache.ts';

/** By gap. */
const JOINERS = ['', '-', '', ' ', ' ', ' ', ' '];

export function tokenCount({ first, end }: TokenSequence): number {
  return (end - first) / TOKEN_SIZE;
}

/** The tokens between two indexes as they were written, with one space for any white space. */
export function writtenText({ tokens, texts }: TokenSequence, from: number, to: number): string {
  let text = texts[tokens[from + 2]];
  for (let at = from + TOKEN_SIZE; at < to; at += TOKEN_SIZE) {
    if (tokens[at - TOKEN_SIZE] & POSSESSIVE) text += possessiveEnding(text, tokens[at - TOKEN_SIZE]);
    text += JOINERS[tokens[at] & GAP_MASK] + texts[tokens[at + 2]];
  }
  return text;
}

function possessiveEnding(owner: string, traits: number): string {
  if (/s$/i.test(owner)) return "'";
  return traits & ALL_CAPITALS ? "'S" : "'s";
}

/** Each of some n-grams as it was first written, for an analyzer that counts no single words. */
export function writtenNgrams(sequence: TokenSequence, vocabulary: Vocabulary, ngrams: readonly string[]): string[] {
  const { tokens, first, end } = sequence;
  const wanted = new Set(ngrams);
  const firstWords = new Set(ngrams.map((ngram) => ngram.split(' ', 1)[0]));
  const longest = ngrams.reduce((most, { length }) => Math.max(most, length), 0);
  const written = new Map<string, string>();
  for (let from = first; from < end && wanted.size > 0; from += TOKEN_SIZE) {
    let ngram = tokens[from + 1] === NO_TERM ? '' : vocabulary.terms[tokens[from + 1]];
    if (!firstWords.has(ngram) && !ngram.includes(' ')) continue;
    for (let to = from + TOKEN_SIZE; to < end && ngram.length < longest; to += TOKEN_SIZE) {
      if (tokens[to + 1] === NO_TERM || (tokens[to] & GAP_MASK) >= Gap.pause) break;
      ngram += ` ${vocabulary.terms[tokens[to + 1]]}`;
      if (wanted.delete(ngram)) written.set(ngram, writtenText(sequence, from, to + TOKEN_SIZE));
    }
  }
  return ngrams.map((ngram) => written.get(ngram) ?? ngram);
}
