import { FIRST_SYLLABLE, SYLLABLES } from '../../src/analysis/auto/korean/hangul.ts';
import type { StoredLexicon } from '../../src/analysis/auto/korean/lexicon.ts';
import { isNoun, Tag } from '../../src/analysis/auto/korean/tags.ts';
import { costOf } from './connections.ts';
import type { Word } from './words.ts';

type Tables = Pick<StoredLexicon, 'innerCosts' | 'lastCosts' | 'surnameCosts' | 'givenNameCosts'>;

/** Added to each count, since any syllable may be in a name. */
const UNSEEN = 0.3;

/** The model of unknown nouns: the chance of each syllable in each place of the known ones. */
export function syllableCosts(words: readonly Word[]): Tables {
  const nouns = words.filter(({ tag, form }) => isNoun(tag) && form.length > 1);
  const isKoreanName = ({ tag, form }: Word): boolean => tag === Tag.person && form.length === 3;
  const [people, others] = [nouns.filter(isKoreanName), nouns.filter((noun) => !isKoreanName(noun))];
  return {
    innerCosts: costsOf(others, 0, -1),
    lastCosts: costsOf(others, -1),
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
