import { particlesAfter } from '../../src/analysis/auto/korean/hangul.ts';
import { type Lexicon, Right, type StoredLexicon } from '../../src/analysis/auto/korean/lexicon.ts';
import { isNoun, Tag, Trait } from '../../src/analysis/auto/korean/tags.ts';
import { HangulReader } from '../../src/analysis/auto/korean/tokens.ts';
import { Gap, type Word } from '../../src/analysis/auto/token.ts';
import type { Word as Listed } from './words.ts';

/** A longer noun is hardly ever spelled like anything else. */
const LONGEST_AMBIGUOUS = 3;
const AFTER_WORDS = [Right.afterNoun, Right.afterPhrase, Right.afterObject, Right.afterModifier, Right.afterNumber];

/** Reads each short and common noun, bare and with each usual particle, to find the forms that may be something else. */
export function ambiguousWords(
  lexicon: Lexicon,
  words: readonly Listed[],
): Pick<StoredLexicon, 'ambiguous' | 'notPlain'> {
  const reader = new HangulReader(lexicon);
  const termsOf = (form: string, right: number): string => {
    const word: Word = { tokens: [], gap: Gap.none };
    reader.readMorphemes(form, reader.finder.search(form, right), Tag.space, word);
    return word.tokens.map(({ term }) => term).join();
  };
  const [ambiguous, notPlain] = [new Set<string>(), new Set<string>()];
  for (const { form: noun, tag, traits } of words) {
    if (!isNoun(tag) || !(traits & Trait.common) || noun.length > LONGEST_AMBIGUOUS) continue;
    for (const form of ['', ...particlesAfter(noun)].map((particle) => noun + particle)) {
      const usual = termsOf(form, Right.space);
      const others = noun.length < LONGEST_AMBIGUOUS ? AFTER_WORDS : [];
      if (others.some((right) => termsOf(form, right) !== usual)) ambiguous.add(form);
      if (noun.length > 1 && usual !== noun) notPlain.add(form);
    }
  }
  return { ambiguous: [...ambiguous].sort().join(' '), notPlain: [...notPlain].sort().join(' ') };
}
