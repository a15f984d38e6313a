import { ORGANISATION } from './compounds.ts';
import { type Lexicon, NO_ENTRY } from './lexicon.ts';
import type { Morpheme } from './morphemes.ts';
import { isCommonNoun, isNoun, isNounOrAffix, Tag, Trait } from './tags.ts';
import { LOOSE_VERBS } from './verbs.ts';

const INTEREST = /(?:대출|연체|[예적]금|할부|카드|은행|지연|전세|미납|법정)이자$/;
const REPORT = /^(?:[주월연]간|일일|[결경]과|출장|현황|완료|실적|영업)보고$/;
/** After another noun these are hardly ever anything else. 성과 is, in 작품성과. */
const HEAD =
  /[제용연년농척온한]도|경과|(?<![성우족제간류])애로|관로|(?<!면)허가|귀가|[권기제]한|[권사제]고|승인|(?<=연구|경영|추진|주요|교육|업무|운영|투자|활동|정책)성과/y;

/** Makes one noun of a word's first morphemes, if they read as a phrase but are likelier a name or a compound. */
export function joinNoun(lexicon: Lexicon, run: string, morphemes: Morpheme[]): void {
  if (morphemes.length === 1) return;
  const startsInNoun = isNoun(morphemes[0].tag);
  const inCompound = startsInNoun
    ? upToHead(lexicon, run, morphemes) || inReport(run, morphemes)
    : fromFirstNoun(lexicon, run, morphemes);
  const count =
    inCompound ||
    (startsInNoun
      ? inActivity(run, morphemes) || inInterest(run, morphemes)
      : inOrganisation(run, morphemes) || inName(lexicon, morphemes));
  if (count === 0) return;
  const tag = inCompound ? Tag.noun : Tag.unknown;
  morphemes.splice(0, count, { tag, start: 0, end: morphemes[count - 1].end, entry: NO_ENTRY });
}

/** Of the noun of two syllables at an index. */
const traitsAt = (lexicon: Lexicon, run: string, start: number): number =>
  lexicon.traitsOf(lexicon.find(run, start, start + 2));

/** 접근권한 and 출생연도 end in a noun of two syllables, and not in a suffix and a piece of grammar. */
function upToHead(lexicon: Lexicon, run: string, morphemes: readonly Morpheme[]): number {
  const last = morphemes.length - 1;
  const { tag, start, end, entry } = morphemes[last - 1];
  if (end !== run.length - 1 || run.length < 4 || isNounOrAffix(morphemes[last].tag) || end - start === 2) return 0;
  HEAD.lastIndex = end - 1;
  if (!HEAD.test(run) || !morphemes.every((morpheme, i) => i === last || morpheme.tag <= Tag.counter)) return 0;
  // 요금제도 and 신세경과 have a particle.
  const isKnown = tag === Tag.person || (end - start > 2 && (lexicon.traitsOf(entry) & Trait.common) !== 0);
  if (isKnown && morphemes[last].tag === Tag.particle) return 0;
  const before = traitsAt(lexicon, run, end - 3);
  return before & Trait.familiar && before & Trait.sinoKorean ? last + 1 : 0;
}

/** 등재신청 and 내진보강 start with a noun of two syllables, and not with a piece of grammar and a prefix. */
function fromFirstNoun(lexicon: Lexicon, run: string, morphemes: readonly Morpheme[]): number {
  if (morphemes[0].end > 1 || isNounOrAffix(morphemes[0].tag)) return 0;
  let count = 1;
  while (count < morphemes.length && isNounOrAffix(morphemes[count].tag)) count++;
  // 이물질검사 and 이주민들, unlike 이영화.
  const whole = count > 1 && morphemes[1].end > 2 ? lexicon.find(run, 0, morphemes[1].end, isCommonNoun) : NO_ENTRY;
  if (lexicon.traitsOf(whole) & Trait.familiar) return 2;
  if (morphemes[count - 1].end < 4 || morphemes[1].end === 3) return 0;
  // Unlike 이드라마.
  const needed =
    morphemes[1].end > 3 && lexicon.traitsOf(morphemes[1].entry) & Trait.familiar ? Trait.frequent : Trait.familiar;
  return traitsAt(lexicon, run, 0) & needed && traitsAt(lexicon, run, 2) & Trait.familiar ? count : 0;
}

/** A noun, a verb and 기 in one word name an activity: 손씻기, 숲가꾸기. */
function inActivity(run: string, morphemes: readonly Morpheme[]): number {
  if (morphemes.length < 3 || morphemes[1].tag !== Tag.verb) return 0;
  const [, verb, ending, next] = morphemes;
  const isLoose = verb.end - verb.start === 1 && LOOSE_VERBS.includes(run[verb.start]);
  return !isLoose && run.slice(ending.start, ending.end) === '기' && (!next || next.tag === Tag.particle) ? 3 : 0;
}

/** After a word for money, 이자 is "interest" and no form of "to be". */
function inInterest(run: string, morphemes: readonly Morpheme[]): number {
  return morphemes.at(-2)?.tag === Tag.copula && INTEREST.test(run) ? morphemes.length : 0;
}

/** After these nouns, 보고 is "report" and no form of "to see". */
function inReport(run: string, morphemes: readonly Morpheme[]): number {
  return run.length === 4 && run[2] === '보' && REPORT.test(run) ? morphemes.length : 0;
}

/** In 대한소아과학회, 대한 is Korea and not "about". */
function inOrganisation(run: string, morphemes: readonly Morpheme[]): number {
  const count = run.startsWith('대한') ? morphemes.findLastIndex(({ tag }) => isNounOrAffix(tag)) + 1 : 0;
  return count > 1 && ORGANISATION.test(run.slice(0, morphemes[count - 1].end).replace(/(?:이사)?장$/, '')) ? count : 0;
}

/** Scraps of grammar before a rare noun are the start of a name: 넷, 제로 and 프렌즈. */
function inName(lexicon: Lexicon, morphemes: readonly Morpheme[]): number {
  const index = morphemes.findIndex((morpheme) => !isScrap(morpheme));
  if (index <= 0 || !isNoun(morphemes[index].tag)) return 0;
  const { start, end, entry } = morphemes[index];
  return end - start === 1 || lexicon.traitsOf(entry) & Trait.familiar ? 0 : index + 1;
}

function isScrap({ tag, start, end }: Morpheme): boolean {
  if (tag === Tag.numeral || tag === Tag.counter || tag === Tag.interjection) return true;
  return end - start === 1 && tag > Tag.root && tag !== Tag.verb && tag !== Tag.ending;
}
