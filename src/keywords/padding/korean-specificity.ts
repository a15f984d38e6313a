import { HANGUL, ONLY_HANGUL } from '../../analysis/auto/context.ts';
import { NO_ENTRY } from '../../analysis/auto/korean/lexicon.ts';
import { Tag, Trait } from '../../analysis/auto/korean/tags.ts';
import { hangul } from '../../analysis/auto/korean/written-word.ts';
import { readSpecificities, Specificity } from '../../analysis/auto/specificity.ts';
import { type Vocabulary, withRoom } from '../../analysis/vocabulary.ts';

const ONLY_DIGITS = /^\d+$/;
const isSuffix = (tag: number): boolean => tag === Tag.suffix;

let rated: ReadonlyMap<string, Specificity> | undefined;

function lookUpSpecificity(term: string): Specificity {
  // 2차 has only its number for a term.
  if (!HANGUL.test(term)) return ONLY_DIGITS.test(term) ? Specificity.none : Specificity.foreign;
  // It is a name: 코로나19.
  if (!ONLY_HANGUL.test(term)) return Specificity.full;
  rated ??= readSpecificities(new URL('./korean-specificity.txt', import.meta.url));
  const own = rated.get(term);
  if (own !== undefined || term.endsWith('다')) return own ?? Specificity.unrated;
  const { lexicon } = hangul();
  // A suffix takes nothing from its noun: 택시비, 승차감.
  const isDerived = term.length > 2 && lexicon.find(term, term.length - 1, term.length, isSuffix) !== NO_ENTRY;
  const ofStem = isDerived ? rated.get(term.slice(0, -1)) : undefined;
  if (ofStem !== undefined) return ofStem;
  const entry = lexicon.find(term, 0, term.length);
  if (entry === NO_ENTRY) return Specificity.unknown;
  return term.length > 2 || lexicon.traitsOf(entry) & Trait.familiar ? Specificity.full : Specificity.unrated;
}

/**
 * The specificity of a vocabulary's Korean terms. An English word gets its own with its entry in the word table. A Korean one
 * would need a search for each new spelling, so it is looked up only if it may be a keyword, and only once.
 */
export class KoreanSpecificities {
  /** By term id, plus one. It is 0 until the term is asked for. */
  private known = new Uint8Array(0);

  constructor(private readonly vocabulary: Vocabulary) {}

  of(term: number): Specificity {
    if (term >= this.known.length) this.known = withRoom(this.known, term + 1);
    this.known[term] ||= lookUpSpecificity(this.vocabulary.terms[term]) + 1;
    return this.known[term] - 1;
  }
}
