import type { Analysis, TokenSequence } from '../analyzer.ts';
import { hashUnit, type Vocabulary, withRoom } from '../vocabulary.ts';
import { Gap, Kind } from './token.ts';
import { CAPITAL, GAP_MASK, KIND_MASK, KIND_SHIFT, NO_TERM, SYLLABIC, TOKEN_SIZE } from './word-cache.ts';

/** Boilerplate stands at a document's start or end, so the middle of a long one is not read. */
const [FIRST_PASSAGES, LAST_PASSAGES] = [32, 16];
const EDGE_TERMS = 3;
const MASK_BITS = 30;

/** Some tokens in a row. */
export interface Stretch {
  /** Indexes in `TokenSequence.tokens`. */
  readonly start: number;
  readonly end: number;
}

/** The tokens between two sentence ends or brackets. */
export interface Passage extends Stretch {
  end: number;
  /** Of its terms in order, and equal in every process. Numbers do not count, since a template's numbers vary. */
  readonly hash: number;
  readonly terms: number;
  /** Its sentence, counted from 0. */
  readonly sentence: number;
  /** Whether its terms and its last word have capitals, unlike in "Checkout is down". */
  readonly isName: boolean;
  /** A bit for each of the document's first 30 distinct terms that it holds. */
  readonly earlyTerms: number;
}

/** The first or last words of a passage. */
export interface Edge extends Stretch {
  readonly hash: number;
  /** The index of that passage. */
  readonly passage: number;
}

/** A hash that may be stored: unlike the vocabulary's own, it has no random seed. */
export function stableHash(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < text.length; i++) hash = hashUnit(hash, text.charCodeAt(i));
  return hash;
}

/** The hash of two hashes in order. It has 31 bits, which V8 holds without allocating. */
export function joinHashes(first: number, second: number): number {
  const product = Math.imul(first ^ second, 0x9e3779b1);
  return (product ^ (product << 15) ^ (product >>> 13)) >> 1;
}

export function tokensIn({ start, end }: Stretch): number {
  return (end - start) / TOKEN_SIZE;
}

/** Whether `PassageReader` could find any. */
export function hasPassages(sequence: TokenSequence): boolean {
  return sequence.hasWords && passageStart(sequence, sequence.first, 1) > sequence.first;
}

/** Cuts the analyses of one vocabulary into passages. */
export class PassageReader {
  private readonly vocabulary: Vocabulary;
  /** By term id. */
  private hashes = new Int32Array(1 << 10);
  private hashed = 0;

  constructor(vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
  }

  /** The first and last passages that have terms, in order. A text that is all one passage gives none. */
  read({ terms, sequence }: Analysis): Passage[] {
    const passages: Passage[] = [];
    if (!sequence || !hasPassages(sequence)) return passages;
    const hashes = this.termHashes();
    const { tokens, first, end } = sequence;
    let sentence = 0;
    for (let at = first, count = 0; at < end; ) {
      if (count++ === FIRST_PASSAGES) at = passageStart(sequence, at, LAST_PASSAGES);
      const start = at;
      if ((tokens[at] & GAP_MASK) >= Gap.sentence && passages.length > 0)
        sentence = passages[passages.length - 1].sentence + 1;
      let hash = 0;
      let size = 0;
      let capitals = CAPITAL;
      let earlyTerms = 0;
      do {
        if (isWord(tokens, at)) {
          const index = tokens[at + 1];
          hash = (Math.imul(hash, 0x01000193) + hashes[terms[index]]) | 0;
          size++;
          capitals &= tokens[at];
          if (index < MASK_BITS) earlyTerms |= 1 << index;
        }
        at += TOKEN_SIZE;
      } while (at < end && ((tokens[at] & GAP_MASK) < Gap.bracket || followsAbbreviation(tokens, at)));
      // A passage of only numbers or stop words goes with the one before it.
      if (size === 0 && passages.at(-1)?.end === start) passages[passages.length - 1].end = at;
      if (size === 0) continue;
      passages.push({
        start,
        end: at,
        hash: joinHashes(hash, size),
        terms: size,
        sentence,
        isName: (capitals & tokens[at - TOKEN_SIZE]) !== 0,
        earlyTerms,
      });
    }
    return passages;
  }

  /**
   * The first (`step` is 1) or last (-1) three terms of a longer passage, in whole words. After a bracket, a pause
   * ends them sooner, since a label may stand before words that vary: "[0103] Press release, …".
   */
  edge({ terms, sequence }: Analysis, passages: readonly Passage[], index: number, step: 1 | -1): Edge | undefined {
    const passage = passages[index];
    if (!sequence || passage.terms <= EDGE_TERMS) return undefined;
    const { tokens } = sequence;
    let at = step > 0 ? passage.start : passage.end - TOKEN_SIZE;
    let hash: number = step;
    const mayBeLabel = step > 0 && passages[index - 1]?.sentence === passage.sentence;
    for (let size = 0; size < EDGE_TERMS; at += step * TOKEN_SIZE) {
      if (mayBeLabel && size > 0 && (tokens[at] & GAP_MASK) >= Gap.pause) break;
      if (!isWord(tokens, at)) continue;
      hash = joinHashes(hash, this.hashes[terms[tokens[at + 1]]]);
      size++;
    }
    let cut = step > 0 ? at : at + TOKEN_SIZE;
    while (cut > passage.start && cut < passage.end && (tokens[cut] & GAP_MASK) <= Gap.hyphen) cut += step * TOKEN_SIZE;
    return { start: step > 0 ? passage.start : cut, end: step > 0 ? cut : passage.end, hash, passage: index };
  }

  /** Of the terms of any stretch, without its numbers. */
  hashOf({ terms, sequence }: Analysis, { start, end }: Stretch): number {
    let hash = 0;
    for (let at = start; sequence && at < end; at += TOKEN_SIZE) {
      if (isWord(sequence.tokens, at)) hash = joinHashes(hash, this.hashes[terms[sequence.tokens[at + 1]]]);
    }
    return hash;
  }

  private termHashes(): Int32Array {
    const { terms } = this.vocabulary;
    if (terms.length > this.hashes.length) this.hashes = withRoom(this.hashes, terms.length);
    for (; this.hashed < terms.length; this.hashed++) this.hashes[this.hashed] = stableHash(terms[this.hashed]);
    return this.hashes;
  }
}

/** As in "Acme Inc. said", where the sentence goes on. */
function followsAbbreviation(tokens: Int32Array, at: number): boolean {
  const traits = tokens[at];
  const isSmall = (traits & (CAPITAL | SYLLABIC)) === 0 && ((traits >> KIND_SHIFT) & KIND_MASK) !== Kind.number;
  return isSmall && (traits & GAP_MASK) === Gap.sentence && (tokens[at - TOKEN_SIZE] & CAPITAL) !== 0;
}

function isWord(tokens: Int32Array, at: number): boolean {
  return tokens[at + 1] !== NO_TERM && ((tokens[at] >> KIND_SHIFT) & KIND_MASK) !== Kind.number;
}

/** Where the last `count` passages start, or `limit` if that is later. */
function passageStart({ tokens, end }: TokenSequence, limit: number, count: number): number {
  for (let at = end - TOKEN_SIZE, found = 0; at > limit; at -= TOKEN_SIZE) {
    if ((tokens[at] & GAP_MASK) >= Gap.bracket && ++found === count) return at;
  }
  return limit;
}

/** The same terms and counts, with some stretches gone from the sequence, so that no keyword is found in them. */
export function withoutStretches(analysis: Analysis, stretches: readonly Stretch[]): Analysis {
  const { sequence } = analysis;
  if (!sequence || stretches.length === 0) return analysis;
  const { start, end } = stretches[0];
  // A sign-off alone, which is the usual case, needs no copy.
  if (stretches.length === 1 && end === sequence.end) return { ...analysis, sequence: { ...sequence, end: start } };
  const tokens = sequence.tokens.slice(sequence.first, sequence.end);
  let kept = start - sequence.first;
  for (let i = 0; i < stretches.length; i++) {
    const stretch = stretches[i];
    const from = stretch.end - sequence.first;
    const to = (i + 1 < stretches.length ? stretches[i + 1].start : sequence.end) - sequence.first;
    if (from >= to) continue;
    tokens.copyWithin(kept, from, to);
    const gap = Math.max(tokens[kept] & GAP_MASK, sequence.tokens[stretch.start] & GAP_MASK, Gap.bracket);
    tokens[kept] = (tokens[kept] & ~GAP_MASK) | gap;
    kept += to - from;
  }
  return { ...analysis, sequence: { ...sequence, tokens, first: 0, end: kept } };
}
