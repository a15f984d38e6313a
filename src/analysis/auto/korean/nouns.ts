import { addToken, Gap, Group, Kind, type Usage, type Word } from '../token.ts';
import { type CompoundSplitter, isSinoKorean } from './compounds.ts';
import { endsLikeModifier } from './hangul.ts';
import { NO_ENTRY } from './lexicon.ts';
import type { Reading } from './reading.ts';
import { isNoun, isNounOrAffix, isVerbalSuffix, Tag, Trait } from './tags.ts';
import { BEFORE_NEGATION, continuesVerb } from './verbs.ts';
import { ADVERBS_AS_NOUNS, GENERAL_NOUNS, LOOSE_SUFFIXES, VAGUE_NOUNS } from './word-lists.ts';

const vagueNouns = new Set(VAGUE_NOUNS);
const generalNouns = new Set(GENERAL_NOUNS);
const GENERAL: Usage = { verbLevel: 0, frequency: 0, nameLevel: 0, group: Group.general };
const looseSuffixes = new Set(LOOSE_SUFFIXES);
const adverbsAsNouns = new Set(ADVERBS_AS_NOUNS);
/** Before a familiar noun these are no prefix, but words that lack their space: 이영화, 내인생. */
const DETERMINERS = '이그내나제한두세뭔몇첫현각왜또잘더좀꼭안못';
/** Bound nouns that only follow a verb, and so never end a compound. */
const AFTER_VERBS = '것거게걸건듯수줄데';
/** Other bound nouns and counters of one syllable are plain nouns too: 김, 법, 맛. */
const ONLY_BOUND = `${AFTER_VERBS}등중뿐바채만지적터리씨분번개명년원뻔척겸쪽측내간외시이그저들한양대자체셈탓쯤째`;
const ONLY_COUNTERS = /^(?:가지|마리|번째|개월|주일|주간|만원|퍼센트)$/;
/** The loose suffixes that no name ends in. */
const AFTER_NAMES = '씨님들앞측때';
/** A surname in place of a name, as the news gives it: 김씨, 박모씨. */
const ANONYMOUS = /^[김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민진](?:모씨?|씨)$/;

/** An unknown noun with one of these is a misspelt verb, or a phrase without its spaces. */
const ONLY_IN_GRAMMAR = /[었았겠했됐였졌셨봤같없있않껴는를]/;
/** Vague nouns that end no phrase either: 장면정도. */
const AFTER_ANY_NOUN = /^(?:정도|자체|때문|내내|덕분)$/;

const isCommonNoun = (tag: number): boolean => tag === Tag.noun;
const isRootTag = (tag: number): boolean => tag === Tag.root;

export function startsNoun(reading: Reading, index: number, before: number): boolean {
  const { tag, start, end } = reading.morphemes[index];
  if (isRoot(reading, index)) return false;
  // The counter in 1인가구 or 3기신도시.
  if (before === Tag.number && end === 1 && isNoun(reading.tagOf(1)) && reading.morphemes[1].end > 2) return false;
  if (tag === Tag.counter && (index > 0 || before === Tag.number)) {
    return (
      isNounToo(reading, index) &&
      (reading.lexicon.traitsOf(reading.lexicon.find(reading.run, start, end)) & Trait.familiar) !== 0
    );
  }
  if (isNoun(tag) || isNounToo(reading, index)) return true;
  if (index === 0 && end === 1 && before === Tag.space && (tag === Tag.boundNoun || tag === Tag.counter)) {
    const mayBeNoun = !ONLY_BOUND.includes(reading.run[0]) && reading.tagOf(1) !== Tag.ending;
    if (mayBeNoun && reading.lexicon.find(reading.run, 0, 1, isCommonNoun) !== NO_ENTRY) return true;
  }
  // One syllable before a noun is its prefix, or the start of a name, whatever else it could be.
  if (end - start > 1 || !isNoun(reading.tagOf(index + 1)) || (start === 0 && before !== Tag.space)) return false;
  if (tag !== Tag.prefix && (start > 0 || tag >= Tag.verb)) return false;
  const next = reading.lexicon.traitsOf(reading.morphemes[index + 1].entry);
  return tag === Tag.prefix || !(DETERMINERS.includes(reading.run[start]) && next & Trait.familiar);
}

/** Whether a morpheme belongs to the noun or compound before it, which has so many syllables. */
function continuesNoun(reading: Reading, index: number, syllables: number): boolean {
  const tag = reading.tagOf(index);
  // 신년인사회 has no "who is" in it.
  if (tag === Tag.copula) return isNounOrAffix(reading.tagOf(index + 1)) && reading.textOf(index) === '인';
  if ((tag > Tag.counter && tag !== Tag.adverb) || isRoot(reading, index)) return false;
  const text = reading.textOf(index);
  const next = reading.tagOf(index + 1);
  // 김태중 is a name, and no "while".
  const mayEndName = syllables === 2 && reading.tagOf(index - 1) >= Tag.person && isNoun(reading.tagOf(index - 1));
  if (looseSuffixes.has(text))
    return (
      (syllables === 1 && (isNoun(next) || isListedWithLast(reading, index))) ||
      (mayEndName && !AFTER_NAMES.includes(text))
    );
  if (text === '적') return syllables === 1;
  // 구조상 is "in its structure", and 책임자인 is "who is in charge".
  if (text === '상' && tag === Tag.suffix) return isNounOrAffix(next);
  if (text === '인' && next === Tag.space) return syllables <= 2 || reading.tagOf(index - 1) !== Tag.noun;
  if (tag === Tag.prefix) return isNoun(next);
  if (isNounOrAffix(tag) || isNounToo(reading, index)) return true;
  return (tag === Tag.boundNoun || tag === Tag.counter) && text.length === 1 && !AFTER_VERBS.includes(text);
}

/** Whether a syllable and the one before it make a noun, as in 형님 and 극중. */
function isListedWithLast({ lexicon, run, morphemes }: Reading, index: number): boolean {
  const { start, end } = morphemes[index];
  return end - start === 1 && run[start] !== '들' && lexicon.find(run, start - 1, end) !== NO_ENTRY;
}

/** Whether a morpheme is no word without the suffix that follows it, as 깨끗 is in 깨끗하다. */
function isRoot(reading: Reading, index: number): boolean {
  if (!isVerbalSuffix(reading.tagOf(index + 1))) return false;
  const { lexicon, run } = reading;
  const { tag, start, end } = reading.morphemes[index];
  if (tag !== Tag.root && !isNoun(tag)) return false;
  // A noun of one syllable says too little: 욕하다 and 촌스럽다 are words of their own.
  if (end - start === 1) return tag === Tag.root || index === 0 || !isNounOrAffix(reading.tagOf(index - 1));
  if (lexicon.find(run, start, end, isRootTag) === NO_ENTRY) return false;
  // 유치하다 is "childish" as an adjective, and "to attract" as a verb.
  return reading.tagOf(index + 1) === Tag.adjectiveSuffix || lexicon.find(run, start, end, isCommonNoun) === NO_ENTRY;
}

/** 달러 is a counter, 완벽 a root and 단지 an adverb. They count as nouns, as they do when a particle follows. */
function isNounToo(reading: Reading, index: number): boolean {
  const { tag, start, end } = reading.morphemes[index];
  if (end - start < 2) return false;
  if (tag === Tag.adverb) return adverbsAsNouns.has(reading.textOf(index));
  if (tag === Tag.counter) return !ONLY_COUNTERS.test(reading.textOf(index));
  if (tag !== Tag.boundNoun) return tag === Tag.root;
  const cheapest = reading.lexicon.find(reading.run, start, end, (other) => other === tag || other === Tag.noun);
  return reading.lexicon.tagOf(cheapest) === Tag.noun;
}

/** Adds the noun or compound that starts at a morpheme, and returns the index after it. */
export function addNoun(
  reading: Reading,
  splitter: CompoundSplitter,
  first: number,
  before: number,
  word: Word,
): number {
  const { morphemes, run } = reading;
  const { start } = morphemes[first];
  let next = first + 1;
  while (continuesNoun(reading, next, morphemes[next - 1].end - start)) next++;
  let { end } = morphemes[next - 1];
  const isUnknown = morphemes[next - 1].tag === Tag.unknown;
  if (isUnknown && end - start > 2 && AFTER_NAMES.includes(run[end - 1])) end--;
  const text = run.slice(start, end);
  if (text.length <= 3 && isAnonymous(reading, text + (/^(?:모씨?|씨)/.exec(run.slice(end))?.[0] ?? ''))) {
    word.gap = Math.max(word.gap, Gap.pause);
    return next;
  }
  if (text.length === 1 && start > 0) word.gap = Math.max(word.gap, Gap.pause);
  const isMisread = ONLY_IN_GRAMMAR.test(text) && morphemes.slice(first, next).some(({ tag }) => tag === Tag.unknown);
  if (isMisread) addToken(word, text, text, Kind.vague);
  else for (const noun of splitter.split(text)) addWhole(reading, noun, word);
  const token = word.tokens[word.tokens.length - 1];
  // A counter that the lexicon lacks, or what is left of a word that was misread.
  if (text.length === 1 && (start > 0 || before !== Tag.space)) token.kind = Kind.vague;
  // 객관적 counts as 객관, as 행복하다 counts as 행복.
  if (run[end] === '적' && morphemes[next].end === end + 1) {
    token.text += '적';
    token.kind = Kind.adjective;
    return next + 1;
  }
  if (token.kind === Kind.vague || !isVerbalSuffix(reading.tagOf(next))) return next;
  token.kind = Kind.action;
  let verbEnd = next;
  while (continuesVerb(reading, verbEnd)) verbEnd++;
  const ending = run.slice(end, morphemes[verbEnd - 1].end);
  const mayBeDenied = BEFORE_NEGATION.test(ending);
  if (!mayBeDenied && reading.tagOf(next) === Tag.verbSuffix) return next;
  // A keyword shows all of 불편해요, and of 작동하지 않아요.
  token.text += ending;
  token.kind = mayBeDenied || !endsLikeModifier(ending) ? Kind.predicate : Kind.adverb;
  if (!mayBeDenied) word.gap = Gap.pause;
  return verbEnd;
}

function isAnonymous(reading: Reading, noun: string): boolean {
  return (
    ANONYMOUS.test(noun) && !(reading.lexicon.traitsOf(reading.lexicon.find(noun, 0, noun.length)) & Trait.familiar)
  );
}

export function addWhole(reading: Reading, noun: string, word: Word): void {
  if (AFTER_ANY_NOUN.test(noun)) word.gap = Math.max(word.gap, Gap.pause);
  if (vagueNouns.has(noun)) addToken(word, noun, noun, Kind.vague);
  else if (generalNouns.has(noun)) addToken(word, noun, noun, Kind.noun, GENERAL);
  else addToken(word, noun, noun, noun.length > 1 && !isSinoKorean(reading.lexicon, noun) ? Kind.loanword : Kind.noun);
}
