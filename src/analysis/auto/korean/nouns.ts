import { WordFilter } from '../../word-filter.ts';
import { addToken, Gap, Group, Kind, type Token, type Usage, type Word } from '../token.ts';
import { type CompoundSplitter, isSinoKorean } from './compounds.ts';
import type { Lexicon } from './lexicon.ts';
import { AFTER_NAMES, continuesNoun } from './noun-bounds.ts';
import type { Reading } from './reading.ts';
import { isVerbalSuffix, Tag, Trait } from './tags.ts';
import { isDoubtful, isKoreanName, isMisread } from './unknown-nouns.ts';
import { continuesVerb, finishVerb, isAdjective, mayPrecedeNegation } from './verbs.ts';
import {
  AFTER_ANY_NOUN,
  COMPOUND_STARTS,
  GENERAL,
  GENERAL_NOUNS,
  OPENS_PHRASE,
  VAGUE_NOUNS,
  VERDICTS,
} from './word-lists.ts';

const DOUBTFUL: Usage = { ...OPENS_PHRASE, verbLevel: 7 };
const FREQUENT: Usage = { ...GENERAL, group: Group.none, frequency: 6 };
const VAGUE: Usage = { ...GENERAL, group: Group.none };
const usages = new Map<string, Usage>();
for (const noun of VERDICTS) usages.set(noun, OPENS_PHRASE);
for (const noun of GENERAL_NOUNS) usages.set(noun, GENERAL);
for (const noun of [...VAGUE_NOUNS, ...AFTER_ANY_NOUN]) usages.set(noun, VAGUE);
const withUsage = new WordFilter(usages.keys());
/** A surname in place of a name, as the news gives it: 김씨, 박모씨. */
const ANONYMOUS = /[김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민진](?:모씨?|씨)/y;
/** With 적, these say only how a thing is meant. */
const VIEWPOINTS = ['개인', '갠', '전반', '상대', '객관', '주관', '결론', '비교'];
/** 불친절하다 and 부정확하다 are adjectives, though most rare nouns make a verb with 하다. */
const STATE = /^(?:불(?!합격|기소|승인|인정|이행|허가|출마|시착|신임)..|부[정적][확절합])[하한해했함합]/;
const STATE_SYLLABLES = 3;
/** The endings of a verb before its noun. */
const DESCRIBES = /[는한된신던진킨]$/;

/** Adds the noun or compound that starts at a morpheme, and returns the index after it. */
export function addNoun(
  reading: Reading,
  splitter: CompoundSplitter,
  first: number,
  before: number,
  word: Word,
): number {
  const { lexicon, morphemes, run } = reading;
  const { start, tag } = morphemes[first];
  let next = first + 1;
  let hasUnknown = tag === Tag.unknown;
  for (; continuesNoun(reading, next, morphemes[next - 1].end - start); next++) {
    hasUnknown ||= morphemes[next].tag === Tag.unknown;
  }
  let { end } = morphemes[next - 1];
  const endsUnknown = morphemes[next - 1].tag === Tag.unknown;
  if (endsUnknown && end - start > 2 && AFTER_NAMES.includes(run[end - 1])) end--;
  const isDropped = end - start <= 3 && isAnonymous(reading, start, end);
  const goesOn = start === 0 || word.gap === Gap.touch || (end - start > 1 && reading.tagOf(first - 1) === Tag.suffix);
  if (isDropped || !goesOn) word.gap = Math.max(word.gap, Gap.pause);
  if (isDropped) return next;
  const text = run.slice(start, end);
  const isPerson = next === first + 1 && (tag === Tag.person || tag === Tag.unknown) && isKoreanName(lexicon, text);
  if (hasUnknown && isMisread(lexicon, text)) addToken(word, text, text, Kind.vague);
  else if (isPerson) addToken(word, text, text, Kind.noun, OPENS_PHRASE);
  else if (endsUnknown && end === run.length && isDoubtful(text)) addToken(word, text, text, Kind.noun, DOUBTFUL);
  else addParts(lexicon, splitter.split(text), word);
  const token = word.tokens[word.tokens.length - 1];
  // A counter that the lexicon lacks, or what is left of a word that was misread.
  if (text.length === 1 && (start > 0 || before !== Tag.space)) token.kind = Kind.vague;
  // 객관적 counts as 객관, as 행복하다 counts as 행복.
  if (run[end] === '적' && morphemes[next].end === end + 1) {
    if (token.kind !== Kind.vague) token.kind = VIEWPOINTS.includes(text) ? Kind.vague : Kind.adjective;
    token.text += '적';
    return next + 1;
  }
  if (token.kind === Kind.vague || !isVerbalSuffix(reading.tagOf(next))) return next;
  return addSuffix(reading, next, token.text !== text, token, word);
}

/** Makes a verb or an adjective of the latest noun, whose 하다 or the like is at an index. Returns where to go on. */
function addSuffix(reading: Reading, first: number, isInCompound: boolean, token: Token, word: Word): number {
  let next = first;
  while (continuesVerb(reading, next)) next++;
  const ending = reading.run.slice(reading.morphemes[first].start, reading.morphemes[next - 1].end);
  const isState = token.term.length === STATE_SYLLABLES && STATE.test(token.term + ending);
  if (reading.tagOf(first) === Tag.verbSuffix && !isState && !mayPrecedeNegation(ending)) {
    // 주문한 only leads to its noun.
    token.kind = !isInCompound && DESCRIBES.test(ending) ? Kind.vague : Kind.action;
    return first;
  }
  // A keyword shows all of 불편해요, and of 작동하지 않아요.
  token.text += ending;
  if (isInCompound) token.gap = Gap.pause;
  finishVerb(token, word, isState || isAdjective(reading, first, next));
  return next;
}

function isAnonymous({ lexicon, run }: Reading, start: number, end: number): boolean {
  if (run[start + 1] !== '모' && run[start + 1] !== '씨') return false;
  ANONYMOUS.lastIndex = start;
  if (!ANONYMOUS.test(run) || ANONYMOUS.lastIndex < end) return false;
  return !(lexicon.traitsOf(lexicon.find(run, start, ANONYMOUS.lastIndex)) & Trait.familiar);
}

function addParts(lexicon: Lexicon, nouns: readonly string[], word: Word): void {
  const first = word.tokens.length;
  for (const noun of nouns) addWhole(lexicon, noun, word);
  if (nouns.length === 1 || word.tokens[first].kind !== Kind.vague) return;
  if (first === 0 && COMPOUND_STARTS.includes(nouns[0])) word.tokens[first].kind = Kind.noun;
  // Any other vague noun starts no phrase, with a space or without: 나머지배우.
  else word.tokens[first + 1].gap = Gap.pause;
}

export function addWhole(lexicon: Lexicon, noun: string, word: Word): void {
  const usage = withUsage.mayHave(noun) ? usages.get(noun) : undefined;
  if (usage) {
    addToken(word, noun, noun, usage === VAGUE ? Kind.vague : Kind.noun, usage);
    // Before a noun, it is an adverb: 별로 감흥이 없다.
    if (noun === '별로') word.gap = Gap.pause;
    return;
  }
  const entry = lexicon.find(noun, 0, noun.length);
  const traits = lexicon.traitsOf(entry);
  let kind: number = traits & Trait.sinoKorean || isSinoKorean(lexicon, noun) ? Kind.noun : Kind.loanword;
  // A rare noun of one syllable is mostly a scrap of another word.
  if (noun.length === 1) kind = traits & Trait.common ? Kind.noun : Kind.vague;
  addToken(word, noun, noun, kind, traits & Trait.frequent && lexicon.tagOf(entry) === Tag.noun ? FREQUENT : undefined);
}
