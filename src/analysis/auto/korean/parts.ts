import { isSinoKorean } from './compounds.ts';
import { type Lexicon, NO_ENTRY } from './lexicon.ts';
import { Tag, Trait } from './tags.ts';
import { hangul } from './written-word.ts';

/** A prefix or a suffix, and a noun of two syllables. */
const SHORTEST_WITH_PARTS = 3;
const LONGEST_WITH_PARTS = 40;
const LONGEST_PART = 8;
/** The lexicon has a bit for each of these syllables. */
const LONGEST_LISTED = 16;
/** A noun of this many syllables is not in a compound by chance. */
const DISTINCT_SYLLABLES = 3;
/** Last syllables that leave the meaning of the noun before them as it is: kinds of places, bodies, people and uses. */
const KINDS = '도시군구청교원부대관장자사차용입외';
/** What each part adds to the cost of a reading. A suffix is likelier than a prefix: 전기|차, and not 전|기차. */
const Cost = {
  familiarNoun: 20,
  rareNoun: 32,
  suffix: 24,
  innerSuffix: 26,
  prefix: 28,
  hanja: 30,
  unknownSyllable: 36,
} as const;

interface Part {
  readonly start: number;
  readonly end: number;
  readonly cost: number;
  /** `NO_ENTRY` unless it is a noun. */
  readonly entry: number;
}

const isPartOfCompound = (tag: number): boolean => tag === Tag.noun || tag === Tag.name;
const isPrefix = (tag: number): boolean => tag === Tag.prefix;
const isSuffix = (tag: number): boolean => tag === Tag.suffix;

/**
 * Where the parts of a run of Hangul start, after the first: 저|금리, 한국|전력|공사. The analyzer keeps such a compound whole,
 * and a query looks inside it. `shift` is added to each index.
 */
export function partStarts(noun: string, shift = 0): number[] {
  if (noun.length < SHORTEST_WITH_PARTS || noun.length > LONGEST_WITH_PARTS) return [];
  const { lexicon } = hangul();
  const entry = lexicon.find(noun, 0, noun.length);
  const readings = entry === NO_ENTRY ? [cutsOfUnlisted(lexicon, noun)] : readingsOfListed(lexicon, noun, entry);
  if (endsInKind(lexicon, noun, entry)) readings.push([noun.length - 1]);
  const starts = readings.flatMap((cuts) =>
    (cuts.length === 0 ? [] : [0, ...cuts]).flatMap((start, i) => [
      ...(start > 0 ? [shift + start] : []),
      ...partStarts(noun.slice(start, cuts[i]), shift + start),
    ]),
  );
  return [...new Set(starts)].sort((a, b) => a - b);
}

/** The lexicon's own cuts, and those that it lacks or has wrong: 저|출산, 종합|부동산|세. */
function readingsOfListed(lexicon: Lexicon, noun: string, whole: number): number[][] {
  if (lexicon.tagOf(whole) === Tag.person) return [];
  const listed: number[] = [];
  for (let at = 1; at < Math.min(noun.length, LONGEST_LISTED); at++) if (lexicon.hasPartAt(whole, at)) listed.push(at);
  const parts = cheapestParts(lexicon, noun);
  const isRare = listed.length === 0 && !(lexicon.traitsOf(whole) & Trait.familiar);
  const isOpen = isRare && parts.length === 2 && parts.every(({ cost }) => cost < Cost.rareNoun);
  // A loanword spells other words by chance, as 아르바이트 does 바이트. A noun at its start is meant: 카카오뱅크.
  const found = cutsAround(parts, ({ start, end, cost }) => {
    if (cost !== Cost.familiarNoun || !(isOpen || end - start >= DISTINCT_SYLLABLES)) return false;
    return isSinoKorean(lexicon, noun.slice(start, end)) || (start === 0 && end >= DISTINCT_SYLLABLES);
  });
  return [listed, found];
}

/** 강원|도, 대학|교, 수출|입. The lexicon has such a noun whole, or with another cut. */
function endsInKind(lexicon: Lexicon, noun: string, whole: number): boolean {
  if (whole !== NO_ENTRY && lexicon.tagOf(whole) === Tag.person) return false;
  const stem = lexicon.find(noun, 0, noun.length - 1, isPartOfCompound);
  return KINDS.includes(noun[noun.length - 1]) && (lexicon.traitsOf(stem) & Trait.familiar) !== 0;
}

/** A foreign name spells short nouns by chance, as 젤렌스키 does 스키. It shows in syllables that have no meaning. */
function cutsOfUnlisted(lexicon: Lexicon, noun: string): number[] {
  const parts = cheapestParts(lexicon, noun);
  const isKnown = parts.every(({ cost }) => cost !== Cost.unknownSyllable);
  return cutsAround(parts, ({ start, end, cost }) => {
    const isFamiliar = cost === Cost.familiarNoun;
    if (noun.length === SHORTEST_WITH_PARTS) return isFamiliar && isKnown;
    return (
      isKnown || end - start >= DISTINCT_SYLLABLES || (isFamiliar && isSinoKorean(lexicon, noun.slice(start, end)))
    );
  });
}

function cutsAround(parts: readonly Part[], isMeant: (noun: Part) => boolean): number[] {
  const meant = parts.map((part) => part.entry !== NO_ENTRY && isMeant(part));
  return parts.flatMap(({ start }, i) => (i > 0 && (meant[i - 1] || meant[i]) ? start : []));
}

/** The likeliest nouns and affixes within a compound. The morpheme finder would rather take it for one unknown name. */
function cheapestParts(lexicon: Lexicon, noun: string): Part[] {
  /** By position: the cost of the best reading up to it, and that reading's last part. */
  const totals = [0];
  const lasts: Part[] = [];
  for (let start = 0; start < noun.length; start++) {
    const longest = Math.min(LONGEST_PART, noun.length - Math.max(start, 1));
    for (let end = start + 1; end <= start + longest; end++) {
      const entry = end - start > 1 ? lexicon.find(noun, start, end, isPartOfCompound) : NO_ENTRY;
      if (end - start > 1 && entry === NO_ENTRY) continue;
      const isFamiliar = (lexicon.traitsOf(entry) & Trait.familiar) !== 0;
      const cost =
        entry === NO_ENTRY ? syllableCost(lexicon, noun, start) : isFamiliar ? Cost.familiarNoun : Cost.rareNoun;
      if (totals[start] + cost >= totals[end]) continue;
      totals[end] = totals[start] + cost;
      lasts[end] = { start, end, cost, entry };
    }
  }
  const parts: Part[] = [];
  for (let end = noun.length; end > 0; end = lasts[end].start) parts.unshift(lasts[end]);
  return parts;
}

function syllableCost(lexicon: Lexicon, noun: string, at: number): number {
  const has = (isWanted: (tag: number) => boolean): boolean => lexicon.find(noun, at, at + 1, isWanted) !== NO_ENTRY;
  if (at > 0 && has(isSuffix)) return at === noun.length - 1 ? Cost.suffix : Cost.innerSuffix;
  if (at < noun.length - 1 && has(isPrefix)) return Cost.prefix;
  return isSinoKorean(lexicon, noun[at]) ? Cost.hanja : Cost.unknownSyllable;
}
