import { NO_ENTRY } from './lexicon.ts';
import { Tag, Trait } from './tags.ts';
import { hangul } from './written-word.ts';

/** A prefix or a suffix, and a noun of two syllables. */
const SHORTEST_WITH_PARTS = 3;
const LONGEST_WITH_PARTS = 40;
/** The lexicon has a bit for each of these syllables. */
const LONGEST_LISTED = 16;
/** A noun of this many syllables is not in a compound by chance. */
const DISTINCT_SYLLABLES = 3;

/**
 * Where the parts of a run of Hangul start, after the first: 저|금리, 한국|전력|공사. The analyzer keeps such a compound whole,
 * and a query looks inside it. `shift` is added to each index.
 */
export function partStarts(noun: string, shift = 0): number[] {
  if (noun.length < SHORTEST_WITH_PARTS || noun.length > LONGEST_WITH_PARTS) return [];
  const entry = hangul().lexicon.find(noun, 0, noun.length);
  const cuts = entry === NO_ENTRY ? cutsOfUnlisted(noun) : cutsOfListed(noun, entry);
  if (cuts.length === 0) return [];
  return [0, ...cuts].flatMap((start, i) => [
    ...(start > 0 ? [shift + start] : []),
    ...partStarts(noun.slice(start, cuts[i]), shift + start),
  ]);
}

function cutsOfListed(noun: string, entry: number): number[] {
  const { lexicon } = hangul();
  const cuts: number[] = [];
  for (let at = 1; at < Math.min(noun.length, LONGEST_LISTED); at++) if (lexicon.hasPartAt(entry, at)) cuts.push(at);
  return cuts;
}

/** A cut needs a noun beside it that is there for a reason. The syllables of an unknown name often spell a rare one. */
function cutsOfUnlisted(noun: string): number[] {
  const { lexicon, finder } = hangul();
  const morphemes = finder.find(noun, Tag.otherWord, true);
  const isSound = morphemes.map(({ start, end, entry }) => {
    if (entry === NO_ENTRY || end - start === 1) return false;
    return end - start >= DISTINCT_SYLLABLES || noun.length > 3 || (lexicon.traitsOf(entry) & Trait.familiar) !== 0;
  });
  return morphemes.flatMap(({ start }, i) => (i > 0 && (isSound[i - 1] || isSound[i]) ? start : []));
}
