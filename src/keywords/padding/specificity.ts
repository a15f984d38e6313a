import { readFileSync } from 'node:fs';
import { isSyllable } from '../../analysis/auto/korean/hangul.ts';
import { NO_ENTRY } from '../../analysis/auto/korean/lexicon.ts';
import { Tag, Trait } from '../../analysis/auto/korean/tags.ts';
import { hangul } from '../../analysis/auto/korean/written-word.ts';
import { type Vocabulary, withRoom } from '../../analysis/vocabulary.ts';

/** Specificity runs from 0, for a word that fits any subject ("aspect"), to this, for one that names one ("vaccine"). */
export const MOST_SPECIFIC = 8;
/** Of a word that is too rare to have been rated. It is specific, unless it was misread. */
const UNRATED: number = MOST_SPECIFIC + 1;
/** Of a Korean word that even the lexicon lacks: a new name, or a misspelling. */
export const UNKNOWN: number = MOST_SPECIFIC + 2;

const LAST_LATIN_UNIT = 0x7a;
const ONLY_HANGUL = /^[가-힣]+$/;
const isSuffix = (tag: number): boolean => tag === Tag.suffix;

/** Each line has a specificity, and then words that have it. */
function readRatings(file: URL): Map<string, number> {
  const ratings = new Map<string, number>();
  for (const line of readFileSync(file, 'utf8').trimEnd().split('\n')) {
    const [specificity, ...words] = line.split(' ');
    for (const word of words) ratings.set(word, Number(specificity));
  }
  return ratings;
}

let english: Map<string, number> | undefined;
let korean: Map<string, number> | undefined;

function specificityOf(term: string): number {
  const first = term.charCodeAt(0);
  if (first <= LAST_LATIN_UNIT) {
    english ??= readRatings(new URL('./english-words.txt', import.meta.url));
    return english.get(term) ?? UNRATED;
  }
  // Nothing is known against a word in another script.
  if (!isSyllable(first)) return MOST_SPECIFIC;
  korean ??= readRatings(new URL('./korean-words.txt', import.meta.url));
  return korean.get(term) ?? unratedKorean(term, korean);
}

function unratedKorean(term: string, ratings: ReadonlyMap<string, number>): number {
  if (!ONLY_HANGUL.test(term)) return MOST_SPECIFIC;
  if (term.endsWith('다')) return UNRATED;
  const { lexicon } = hangul();
  const entry = lexicon.find(term, 0, term.length);
  // A noun with a suffix is as specific as that noun: 택시비, 승차감.
  const isDerived = term.length > 2 && lexicon.find(term, term.length - 1, term.length, isSuffix) !== NO_ENTRY;
  const ofStem = isDerived ? ratings.get(term.slice(0, -1)) : undefined;
  if (ofStem !== undefined) return Math.min(ofStem + 1, MOST_SPECIFIC);
  if (entry === NO_ENTRY) return UNKNOWN;
  return term.length > 2 || lexicon.traitsOf(entry) & Trait.familiar ? MOST_SPECIFIC : UNRATED;
}

/** How much each term of a vocabulary tells by itself. Only the terms that are asked for are looked up, and only once. */
export class Specificities {
  /** By term id, plus one, so that 0 is a term that was not asked for yet. */
  private known = new Uint8Array(1 << 12);

  constructor(private readonly vocabulary: Vocabulary) {}

  of(term: number): number {
    return ((term < this.known.length && this.known[term]) || this.lookUp(term)) - 1;
  }

  private lookUp(term: number): number {
    this.known = withRoom(this.known, term + 1);
    this.known[term] = specificityOf(this.vocabulary.terms[term]) + 1;
    return this.known[term];
  }
}
