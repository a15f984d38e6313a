import { FIRST_SYLLABLE, SYLLABLES } from '../../src/analysis/auto/korean/hangul.ts';
import type { StoredLexicon } from '../../src/analysis/auto/korean/lexicon.ts';
import { isNoun, Tag, Trait } from '../../src/analysis/auto/korean/tags.ts';
import { costOf } from './connections.ts';
import type { Word } from './words.ts';

type Tables = Pick<StoredLexicon, 'innerCosts' | 'lastCosts' | 'nativeCosts' | 'surnameCosts' | 'givenNameCosts'>;

/** Added to each count, since any syllable may be in a name. */
const UNSEEN = 0.3;
/** Foreign names and Sino-Korean nouns are spelled with a few hundred syllables each, which cost no more than this in them. */
const UsualCost = { foreign: 24, sinoKorean: 28 } as const;
const MOST_NATIVE_COST = 14;

function nativeCosts(nouns: readonly Word[]): Uint8Array {
  const costsIn = (isWanted: (noun: Word) => boolean): Uint8Array => costsOf(nouns.filter(isWanted), 0);
  const sinoKorean = costsIn(({ traits }) => (traits & Trait.sinoKorean) !== 0);
  return costsIn(({ tag, form }) => tag === Tag.person && form.length > 3).map((foreign, syllable) => {
    const excess = Math.min(foreign - UsualCost.foreign, sinoKorean[syllable] - UsualCost.sinoKorean);
    return Math.min(MOST_NATIVE_COST, Math.max(0, excess));
  });
}

/** The model of unknown nouns: the chance of each syllable in each place of the known ones. */
export function syllableCosts(words: readonly Word[]): Tables {
  const nouns = words.filter(({ tag, form }) => isNoun(tag) && form.length > 1);
  const isKoreanName = ({ tag, form }: Word): boolean => tag === Tag.person && form.length === 3;
  const [people, others] = [nouns.filter(isKoreanName), nouns.filter((noun) => !isKoreanName(noun))];
  return {
    innerCosts: costsOf(others, 0, -1),
    lastCosts: costsOf(others, -1),
    nativeCosts: nativeCosts(nouns),
    surnameCosts: costsOf(people, 0, 1),
    givenNameCosts: costsOf(people, 1),
  };
}

function costsOf(words: readonly Word[], start: number, end?: number): Uint8Array {
  const counts = new Float64Array(SYLLABLES).fill(UNSEEN);
  for (const { form } of words) {
    for (const syllable of form.slice(start, end)) counts[syllable.charCodeAt(0) - FIRST_SYLLABLE]++;
  }
  const total = counts.reduce((sum, count) => sum + count);
  return Uint8Array.from(counts, (count) => costOf(count / total));
}
