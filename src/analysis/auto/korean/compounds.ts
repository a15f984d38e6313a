import { type Lexicon, NO_ENTRY } from './lexicon.ts';
import type { MorphemeFinder } from './morphemes.ts';
import { Tag, Trait } from './tags.ts';

/** Two nouns of two syllables. */
const SHORTEST_COMPOUND = 4;
/** A noun of this many syllables is not in a compound by chance. */
const DISTINCT_SYLLABLES = 3;

/** How the names of organisations end. */
export const ORGANISATION =
  /(?:[청처]|위원회|협회|학회|[가-힣]{4}[부원소회단당]|공사|공단|재단|은행|증권|그룹|전자|항공|식품|제약|신문|일보|통신|연합|학교|대학|병원|법원|지법|지검|고검|경찰서)$/;

const isPrefix = (tag: number): boolean => tag === Tag.prefix;
const isSuffix = (tag: number): boolean => tag === Tag.suffix;

/**
 * Cuts a compound into the nouns that could be written with spaces between them: 전기차보조금 is 전기차 and 보조금. It sees
 * the compound alone, so a particle makes no difference. What the lexicon lists, and whatever may be a name, stays whole.
 */
export class CompoundSplitter {
  private readonly lexicon: Lexicon;
  private readonly finder: MorphemeFinder;

  constructor(lexicon: Lexicon, finder: MorphemeFinder) {
    this.lexicon = lexicon;
    this.finder = finder;
  }

  split(compound: string): string[] {
    if (compound.length < SHORTEST_COMPOUND || ORGANISATION.test(compound)) return [compound];
    if (this.lexicon.find(compound, 0, compound.length) !== NO_ENTRY) return [compound];
    const nouns = this.knownNouns(compound);
    // Loanwords in a row are the usual way to make up a name.
    return nouns?.some((noun) => isSinoKorean(this.lexicon, noun)) ? nouns : [compound];
  }

  /** Its nouns, each with its affixes, if all are familiar. */
  private knownNouns(compound: string): string[] | undefined {
    const { lexicon } = this;
    const nouns: string[] = [];
    let prefix = '';
    // What follows a name is often more of the name.
    let needed: number = Trait.familiar;
    for (const { tag, start, end, entry } of this.finder.findInCompound(compound)) {
      const text = compound.slice(start, end);
      if (tag === Tag.unknown) return undefined;
      if (text.length > 1) {
        const isDistinct = text.length >= DISTINCT_SYLLABLES && needed === Trait.familiar;
        if (!isDistinct && !(lexicon.traitsOf(entry) & needed)) return undefined;
        if (tag !== Tag.noun) needed = Trait.common;
        nouns.push(prefix + text);
        prefix = '';
      } else if (nouns.length === 0 || tag === Tag.prefix) {
        if (prefix || lexicon.find(text, 0, 1, isPrefix) === NO_ENTRY) return undefined;
        prefix = text;
      } else if (end === compound.length || lexicon.find(text, 0, 1, isSuffix) !== NO_ENTRY) {
        nouns[nouns.length - 1] += text;
      } else return undefined;
    }
    return prefix ? undefined : nouns;
  }
}

/** Whether a noun is Sino-Korean, or ends in one that is, with or without a suffix. */
export function isSinoKorean(lexicon: Lexicon, noun: string): boolean {
  const { length } = noun;
  const has = (start: number, end: number): boolean =>
    (lexicon.traitsOf(lexicon.find(noun, start, end)) & Trait.sinoKorean) !== 0;
  return has(0, length) || (length === 3 && has(0, 2)) || (length > 3 && has(length - 2, length));
}
