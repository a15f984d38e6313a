// What a noun that the lexicon lacks is likely to be, by its syllables.
import { FIRST_SYLLABLE } from './hangul.ts';
import type { Lexicon } from './lexicon.ts';

/** Of a syllable that hardly any listed noun has. */
const STRANGE_SYLLABLE_COST = 52;
/** Syllables and words of grammar, and the repeats of a cheer or a laugh. */
const IN_NO_NAME =
  /[었았겠했됐였졌셨봤같없있않껴는를왜좋걍떄넹쩌싯]|[앗엇겟햇잇밋봣][다어는네고음지습]|너무|진짜|정말|때[매메]|[습합입립곱쩝갑봅]니|[아어오우으하흐]{3}|(.)\1\1|(..)\2|^(.)\3$/;
const VERB_END = /[다요네냐게면함음임듬씀여데서고지구때쁨셈쳐뎅까듯좀긴]$/;
const LONGEST_USUAL_NAME = 6;
const SURNAME_COST = 22;

/** Whether it is a misspelt verb, or a phrase without its spaces. */
export function isMisread({ tables }: Lexicon, noun: string): boolean {
  for (let i = 0; i < noun.length; i++) {
    const syllable = noun.charCodeAt(i) - FIRST_SYLLABLE;
    if (tables.innerCosts[syllable] >= STRANGE_SYLLABLE_COST && tables.lastCosts[syllable] >= STRANGE_SYLLABLE_COST)
      return true;
  }
  return IN_NO_NAME.test(noun);
}

/** Whether, in a short text and with no particle, it is more often a misspelt verb or phrase than a name: 조아요, 빡치네. */
export function isDoubtful(noun: string): boolean {
  return noun.length > LONGEST_USUAL_NAME || VERB_END.test(noun);
}

/** Whether it is a usual surname and two syllables that given names have more often than other nouns do. */
export function isKoreanName({ tables }: Lexicon, noun: string): boolean {
  if (noun.length !== 3) return false;
  const [first, second, third] = [0, 1, 2].map((i) => noun.charCodeAt(i) - FIRST_SYLLABLE);
  const { surnameCosts, givenNameCosts, innerCosts, lastCosts } = tables;
  const asGivenName = givenNameCosts[second] + givenNameCosts[third];
  return surnameCosts[first] <= SURNAME_COST && asGivenName < innerCosts[second] + lastCosts[third];
}
