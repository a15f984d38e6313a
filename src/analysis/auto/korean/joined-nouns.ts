import { ORGANISATION } from './compounds.ts';
import { type Lexicon, NO_ENTRY } from './lexicon.ts';
import type { Morpheme } from './morphemes.ts';
import { isNoun, isNounOrAffix, Tag, Trait } from './tags.ts';
import { LOOSE_VERBS } from './verbs.ts';

const INTEREST = /(?:대출|연체|[예적]금|할부|카드|은행|지연|전세|미납|법정)이자$/;

/** Makes one unknown noun of a word's first morphemes, if they read as a phrase but are likelier a name or a new noun. */
export function joinNoun(lexicon: Lexicon, run: string, morphemes: Morpheme[]): void {
  if (morphemes.length === 1) return;
  const count = isNoun(morphemes[0].tag)
    ? inActivity(run, morphemes) || inInterest(run, morphemes)
    : inOrganisation(run, morphemes) || inName(lexicon, morphemes);
  if (count > 0)
    morphemes.splice(0, count, { tag: Tag.unknown, start: 0, end: morphemes[count - 1].end, entry: NO_ENTRY });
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

/** In 대한소아과학회, 대한 is Korea and not "about". */
function inOrganisation(run: string, morphemes: readonly Morpheme[]): number {
  const count = run.startsWith('대한') ? morphemes.findLastIndex(({ tag }) => isNounOrAffix(tag)) + 1 : 0;
  return count > 1 && ORGANISATION.test(run.slice(0, morphemes[count - 1].end)) ? count : 0;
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
