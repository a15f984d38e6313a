// The ways in which a document may write what a query asks for.
import { foldName } from '../analysis/auto/names.ts';
import { Break } from '../analysis/auto/positions/word-order.ts';
import { Phrase, type PhraseOptions } from './phrase.ts';
import type { Token, TokenReader } from './token-reader.ts';

const TWO_WORDS = /^(\p{sc=Latin}+)[- ]([\p{sc=Latin}\d]+)$/u;
const LATIN_JOINT = /(?<=\p{sc=Latin})[- ](?=[\p{sc=Latin}\d])/gu;
const KOREAN = /^(?=.*[가-힣])[가-힣a-z\d ]+$/;
const KOREAN_WORDS = /^[가-힣][가-힣 ]{3,15}$/;
/** The last word of a prefix, and what comes before it. */
const LAST_WORD = /^(.*?)([^\s\-/,;:]*)$/su;
/** A longer phrase is a quotation, and is found only as it is written. */
const MOST_JOINTS = 8;

function tokenOf(term: string): Token {
  return { term, written: term, before: Break.none };
}

function phrasesOf(reader: TokenReader, spellings: readonly (readonly Token[])[], options?: PhraseOptions): Phrase[] {
  const phrases = spellings
    .filter((tokens) => tokens.some(({ term }) => term !== ''))
    .map((tokens) => new Phrase(tokens, reader.parts, options));
  return phrases.filter((phrase, i) => phrases.findIndex(({ id }) => id === phrase.id) === i);
}

/** Two words may be written as one, and a hyphen may be a space: `wi fi`, `health-care`. */
function otherSpellings(reader: TokenReader, text: string): Token[][] {
  const joints = [...text.matchAll(LATIN_JOINT)];
  const others = (joints.length > MOST_JOINTS ? [] : joints).map(({ 0: joint, index }) =>
    reader.tokensOf(text.slice(0, index) + (joint === ' ' ? '-' : ' ') + text.slice(index + 1)),
  );
  if (TWO_WORDS.test(text)) others.push(reader.tokensOf(text.replace(/[- ]/, '')));
  // Out of its sentence, the end of a Korean name can pass for a particle.
  const folded = foldName(text);
  if (reader.parts.isEnabled && KOREAN.test(folded)) others.push(folded.split(' ').map(tokenOf));
  return others;
}

/** Korean is read otherwise with other spacing. Apart, 두기 in 거리두기 is a verb. */
function otherSpacings(reader: TokenReader, text: string): Token[][] {
  if (!reader.parts.isEnabled || !KOREAN_WORDS.test(text)) return [];
  const closed = text.replaceAll(' ', '');
  const cuts = reader.parts.of(closed)?.starts.filter((start) => start > 1 && start < closed.length - 1) ?? [];
  // A reading that drops a syllable would find more than was asked for.
  const isWhole = (tokens: Token[]): boolean =>
    tokens.every(({ term }) => term !== '') && tokens.map(({ written }) => written).join('') === closed;
  return [...cuts.map((cut) => `${closed.slice(0, cut)} ${closed.slice(cut)}`), closed]
    .map((spacing) => reader.tokensOf(spacing))
    .filter(isWhole);
}

/** `tokens` are those of `text`. */
export function spellingsOf(reader: TokenReader, text: string, tokens: readonly Token[]): Phrase[] {
  return phrasesOf(reader, [tokens, ...otherSpellings(reader, text), ...otherSpacings(reader, text.normalize())]);
}

/** Two words as one term, which each word alone may not find: `wi fi`, `전기 차`. */
export function joinedSpellings(reader: TokenReader, first: string, second: string): Phrase[] {
  const text = `${first} ${second}`;
  const spellings = phrasesOf(reader, [reader.tokensOf(text), ...otherSpellings(reader, text)], { isOneToken: true });
  return spellings.filter(({ key }, i) => i > 0 || key !== undefined);
}

/** `stem` is the last word of `text`, as terms start with it. */
export function prefixSpellings(reader: TokenReader, text: string): { stem: string; spellings: Phrase[] } {
  const [, head, last] = LAST_WORD.exec(text) as RegExpExecArray;
  const fold = (word: string): string => (reader.parts.isEnabled ? foldName(word) : word.toLowerCase());
  const stem = fold(last);
  const before = reader.tokensOf(head);
  const open = [[...before, tokenOf(stem)]];
  if (/^\p{L}+-$/u.test(head)) open.push([tokenOf(fold(text))], [tokenOf(fold(head.slice(0, -1) + last))]);
  // A term is a dictionary form, which "batteri", "runn" and "children" do not start. A whole word may have a synonym.
  const endings = ['', ...(stem.endsWith('i') ? ['es'] : []), ...(/([b-df-hj-np-tv-z])\1$/.test(stem) ? ['ing'] : [])];
  const whole = endings
    .map((ending) => reader.tokensOf(text + ending))
    .filter((tokens) => tokens.length === before.length + 1 && !tokens[before.length].term.startsWith(stem))
    .filter((tokens) => tokens[before.length].term !== '' && tokens[before.length].written.length >= last.length);
  return { stem, spellings: [...phrasesOf(reader, open, { isPrefix: true }), ...phrasesOf(reader, whole)] };
}
