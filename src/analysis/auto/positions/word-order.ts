// A document's tokens in order, in about a byte each, from which a query can tell a phrase without the text. The ordered
// log stores these bytes, so their meaning must not change.
import type { TokenSequence } from '../../analyzer.ts';
import { hashUnit, withRoom } from '../../vocabulary.ts';
import { Gap, Kind } from '../token.ts';
import { GAP_MASK, KIND_MASK, KIND_SHIFT, NO_TERM, TOKEN_SIZE } from '../word-cache.ts';

/** What lies before a token. A pause is a comma, a bracket or a particle. */
export enum Break {
  none = 0,
  pause = 1,
  sentence = 2,
}
/** A token that was read is one integer: its `Break` in the low bits, and above them its term or `~stopCode`. */
export const BREAK_BITS = 2;
export const BREAK_MASK = 3;

/** The empty one is a Korean function word, of which the analyzer keeps no text. */
const COMMON_STOP_WORDS = [
  '',
  ...'the of to in and a for it on that is from by its will be at with was has he as an would which were are but have'.split(
    ' ',
  ),
  ...'this had they or i you we she %'.split(' '),
];
/** The bytes 1 and 2 are a `Break`. The rest say which token follows it. */
const NEW_TERM = 0;
/** Two bytes follow. */
const RARE_STOP_WORD = 3;
const FIRST_STOP_WORD = 4;
const FIRST_NEAR_TERM = FIRST_STOP_WORD + COMMON_STOP_WORDS.length;
/** One byte follows. */
const FIRST_FAR_TERM = 240;
/** Three bytes follow. */
const DISTANT_TERM = 255;
const NEAR_TERMS = FIRST_FAR_TERM - FIRST_NEAR_TERM;
const FAR_TERMS = 256 * (DISTANT_TERM - FIRST_FAR_TERM);
const MOST_BYTES_A_TOKEN = 5;
/** A longer document gets no order, which keeps its entry small. Queries then read its text. */
const MOST_TOKENS = 100_000;
const NO_ORDER = new Uint8Array(0);

const BREAKS = Uint8Array.from({ length: GAP_MASK + 1 }, (_, gap) =>
  gap === Gap.sentence ? Break.sentence : gap >= Gap.pause ? Break.pause : Break.none,
);

/** For the traits of a token in a `TokenSequence`. */
export function breakBefore(traits: number): number {
  return BREAKS[traits & GAP_MASK];
}

/** A particle after a quote or a listed name is a token of its own, but no word between its neighbours. */
export function isLooseParticle(traits: number, text: string): boolean {
  return text === '' && ((traits >> KIND_SHIFT) & KIND_MASK) === Kind.particle;
}

/** Stands for a word that has no term. */
export function stopCode(written: string): number {
  const word = written.toLowerCase().replaceAll('’', "'");
  const common = COMMON_STOP_WORDS.indexOf(word);
  if (common >= 0) return common;
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < word.length; i++) hash = hashUnit(hash, word.charCodeAt(i));
  return COMMON_STOP_WORDS.length + ((hash ^ (hash >>> 16)) & 0xffff);
}

export class OrderWriter {
  private bytes = new Uint8Array(1 << 12);
  private texts: readonly string[] = [];
  /** By index in `texts`: its `stopCode` plus one, or 0. */
  private codes = new Int32Array(0);

  /** The result is valid until the next call. It is empty if the order is not known. */
  write(sequence: TokenSequence | undefined): Uint8Array {
    if (!sequence?.hasWords || sequence.end - sequence.first > TOKEN_SIZE * MOST_TOKENS) return NO_ORDER;
    const { tokens, first, end, texts } = sequence;
    if (texts !== this.texts) this.codes = new Int32Array(0);
    this.texts = texts;
    this.codes = withRoom(this.codes, texts.length);
    this.bytes = withRoom(this.bytes, (MOST_BYTES_A_TOKEN * (end - first)) / TOKEN_SIZE);
    const { bytes, codes } = this;
    let used = 0;
    let unseen = 0;
    for (let at = first; at < end; at += TOKEN_SIZE) {
      const term = tokens[at + 1];
      const text = tokens[at + 2];
      bytes[used] = BREAKS[tokens[at] & GAP_MASK];
      used += (bytes[used] + 1) >> 1;
      if (term === unseen) bytes[used++] = NEW_TERM;
      else if (term !== NO_TERM) used = putTerm(bytes, used, term);
      else {
        codes[text] ||= stopCode(texts[text]) + 1;
        if (codes[text] > 1 || !isLooseParticle(tokens[at], '')) used = putStopWord(bytes, used, codes[text] - 1);
      }
      if (term >= unseen) unseen = term + 1;
    }
    return bytes.subarray(0, used);
  }
}

function putTerm(bytes: Uint8Array, from: number, term: number): number {
  let at = from;
  if (term < NEAR_TERMS) bytes[at++] = FIRST_NEAR_TERM + term;
  else {
    if (term < FAR_TERMS) bytes[at++] = FIRST_FAR_TERM + (term >> 8);
    else {
      bytes[at++] = DISTANT_TERM;
      bytes[at++] = term >> 16;
      bytes[at++] = term >> 8;
    }
    bytes[at++] = term;
  }
  return at;
}

function putStopWord(bytes: Uint8Array, at: number, code: number): number {
  const rare = code - COMMON_STOP_WORDS.length;
  bytes[at] = rare < 0 ? FIRST_STOP_WORD + code : RARE_STOP_WORD;
  if (rare < 0) return at + 1;
  bytes[at + 1] = rare >> 8;
  bytes[at + 2] = rare;
  return at + 3;
}

/** Puts the tokens into `into`, which needs room for one a byte, and returns their number. `terms` are the document's. */
export function readOrder(bytes: Uint8Array, terms: Int32Array, into: Int32Array): number {
  let size = 0;
  let unseen = 0;
  let before: number = Break.none;
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at++];
    let word: number;
    if (byte === NEW_TERM) word = terms[unseen++];
    else if (byte >= FIRST_NEAR_TERM) {
      let term = byte - FIRST_NEAR_TERM;
      if (byte === DISTANT_TERM) term = (bytes[at++] << 16) | (bytes[at++] << 8) | bytes[at++];
      else if (byte >= FIRST_FAR_TERM) term = ((byte - FIRST_FAR_TERM) << 8) | bytes[at++];
      if (term >= unseen) unseen = term + 1;
      word = term < terms.length ? terms[term] : ~0;
    } else if (byte >= FIRST_STOP_WORD) word = ~(byte - FIRST_STOP_WORD);
    else if (byte === RARE_STOP_WORD) word = ~(COMMON_STOP_WORDS.length + ((bytes[at++] << 8) | bytes[at++]));
    else {
      before = Math.max(before, byte);
      continue;
    }
    into[size++] = (word << BREAK_BITS) | before;
    before = Break.none;
  }
  return size;
}
