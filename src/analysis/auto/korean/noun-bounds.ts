// Where a noun starts and ends among a word's morphemes.
import { WordFilter } from '../../word-filter.ts';
import { endsInParticle } from './hangul.ts';
import { NO_ENTRY } from './lexicon.ts';
import type { Reading } from './reading.ts';
import { isCommonNoun, isNoun, isNounOrAffix, isVerbalSuffix, Tag, Trait } from './tags.ts';
import { ADVERBS_AS_NOUNS, AFTER_ANY_NOUN, INTENSIFIERS, LOOSE_SUFFIXES, VERDICTS } from './word-lists.ts';

const looseSuffixes = new Set(LOOSE_SUFFIXES);
const looseNouns = new Set([...AFTER_ANY_NOUN, ...VERDICTS]);
const looseFilter = new WordFilter([...looseSuffixes, ...looseNouns]);
const adverbsAsNouns = new Set(ADVERBS_AS_NOUNS);
/** Before a familiar noun these are no prefix, but words that lack their space: 이영화, 내인생. */
const DETERMINERS = '이그내나제한두세뭔몇첫현각왜또잘더좀꼭안못';
/** Bound nouns that only follow a verb, and so never end a compound. */
const AFTER_VERBS = '것거게걸건듯수줄데';
/** Other bound nouns and counters of one syllable are plain nouns too: 김, 법, 맛. */
const ONLY_BOUND = `${AFTER_VERBS}등중뿐바채만지적터리씨분번개명년원뻔척겸쪽측내간외시이그저들한양대자체셈탓쯤째`;
const ONLY_COUNTERS = /^(?:가지|마리|번째|개월|주일|주간|만원|퍼센트)$/;
/** The loose suffixes that no name ends in. */
export const AFTER_NAMES = '씨님들앞측때';
const WHEN_OR_HOW = /(?<!광역|특별|자치|특례)시|(?<=[년달월해기])[초말]|면(?=에서)/y;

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
  if (end - start > 1 || !isNoun(reading.tagOf(index + 1)) || (start === 0 && before === Tag.number)) return false;
  if (tag !== Tag.prefix && (start > 0 || before !== Tag.space || tag >= Tag.verb)) return false;
  const next = reading.lexicon.traitsOf(reading.morphemes[index + 1].entry);
  return tag === Tag.prefix || !(DETERMINERS.includes(reading.run[start]) && next & Trait.familiar);
}

/** Whether a morpheme belongs to the noun or compound before it, which has so many syllables. */
export function continuesNoun(reading: Reading, index: number, syllables: number): boolean {
  const tag = reading.tagOf(index);
  const next = reading.tagOf(index + 1);
  if (tag === Tag.copula) return isSuffixLikeCopula(reading, index, syllables);
  if (tag === Tag.particle) return isSuffixLikeParticle(reading, index, syllables);
  if ((tag > Tag.counter && tag !== Tag.adverb) || isRoot(reading, index)) return false;
  const text = reading.textOf(index);
  if (text.length > 1 && syllables > 1 && standsApart(reading, index, text)) return false;
  // 김태중 and 북중 are names, with no "while".
  const previous = reading.tagOf(index - 1);
  const mayEndName =
    isNoun(previous) && (syllables === 2 ? previous >= Tag.person : syllables === 1 && previous === Tag.name);
  if (looseFilter.mayHave(text) && looseSuffixes.has(text))
    return (
      (syllables === 1 && (isNoun(next) || isListedWithLast(reading, index))) ||
      (mayEndName && !AFTER_NAMES.includes(text))
    );
  if (text === '적') return syllables === 1;
  if (
    text.length === 1 &&
    previous === Tag.noun &&
    syllables > 1 &&
    !isNounOrAffix(next) &&
    saysWhenOrHow(reading, index)
  )
    return false;
  // 구조상 is "in its structure", which is no subject or object as 재무상이 is. 책임자인 is "who is in charge".
  if (text === '상' && tag === Tag.suffix)
    return isNounOrAffix(next) || (next === Tag.particle && /^[이은을과]$/.test(reading.textOf(index + 1)));
  if (text === '인' && next === Tag.space) return syllables <= 2 || previous !== Tag.noun;
  if (tag === Tag.prefix) return isNoun(next);
  if (isNounOrAffix(tag) || isNounToo(reading, index)) return true;
  return (tag === Tag.boundNoun || tag === Tag.counter) && text.length === 1 && !AFTER_VERBS.includes(text);
}

/** Whether a noun after another lacks only its space: 장면정도, 손흥민최고, 추천추천. */
function standsApart(reading: Reading, index: number, noun: string): boolean {
  const { start, end } = reading.morphemes[index - 1];
  if (end - start === noun.length && reading.run.startsWith(noun, start)) return true;
  return looseFilter.mayHave(noun) && looseNouns.has(noun) && !isNounOrAffix(reading.tagOf(index + 1));
}

/** Whether a syllable after a common noun lacks only its space: 결제시, 내년초, 가격면에서. */
function saysWhenOrHow({ run, morphemes }: Reading, index: number): boolean {
  WHEN_OR_HOW.lastIndex = morphemes[index].start;
  return WHEN_OR_HOW.test(run);
}

/** 서 is an office in 해양안전서는. The 가 of 설치미술가 is no particle, which would be 이 after a consonant. */
function isSuffixLikeParticle(reading: Reading, index: number, syllables: number): boolean {
  const { run, morphemes } = reading;
  const { start, end } = morphemes[index];
  if (end - start > 1 || syllables < 2) return false;
  if (run[start] === '서') return syllables > 3 && reading.tagOf(index + 1) === Tag.particle;
  return end === run.length && '가과'.includes(run[start]) && !endsInParticle(run, start);
}

/** 신년인사회, 스위스인 and 냉온수기 have no form of "to be" in them. */
function isSuffixLikeCopula(reading: Reading, index: number, syllables: number): boolean {
  const { lexicon, run, morphemes } = reading;
  const { start, end } = morphemes[index];
  if (end - start > 1) return false;
  if (end < run.length && !endsInParticle(run, end))
    return run[start] === '인' && isNounOrAffix(reading.tagOf(index + 1));
  if (run[start] === '기') return syllables > 2;
  const { tag, entry } = morphemes[index - 1];
  return run[start] === '인' && tag === Tag.name && (lexicon.traitsOf(entry) & Trait.common) !== 0;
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
  if (tag === Tag.adverb) {
    return (
      adverbsAsNouns.has(reading.textOf(index)) ||
      (reading.morphemes.length === 1 && INTENSIFIERS.includes(reading.run))
    );
  }
  if (tag === Tag.counter) return !ONLY_COUNTERS.test(reading.textOf(index));
  if (tag !== Tag.boundNoun) return tag === Tag.root;
  const cheapest = reading.lexicon.find(reading.run, start, end, (other) => other === tag || other === Tag.noun);
  return reading.lexicon.tagOf(cheapest) === Tag.noun;
}
