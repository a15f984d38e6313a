/**
 * What a reading costs beside the lexicon's own costs, in the same units. The lexicon lists the words whose reading these
 * decide, so make it again after a change.
 */
export const Cost = {
  /** A noun that the lexicon lacks, on top of the costs of its syllables. */
  unknown: 28,
  unknownPerson: 26,
  /** A name may have one native syllable at no cost, as 내일배움카드 has, unless its word ends as a sentence does. */
  nativeInName: -14,
  /** What touches an unknown noun is mostly more of it, unless it is a suffix or a particle. */
  besideUnknown: 8,
  /** So is a last syllable that is no usual particle: 나 in 폰아레나. */
  rareAfterUnknown: 4,
  lastParticle: -3,
  /** A common noun that is the whole word, or all but its particle. Headlines and tickets have more of them than prose has. */
  wholeNoun: -7,
  wholeNounAfterNoun: -12,
  bareNounAfterNoun: -15,
  /** A root needs a suffix, so 공공연구 does not start with 공공연. */
  nounAfterRoot: 12,
  /** A pronoun or a determiner at a word's end: 이 and 내, rather than 이내, in 5분이내. */
  lastPronoun: 16,
  /** 교육부 and 장관, rather than 교육 and 부장관. */
  longFirstNoun: -6,
  /** 장이, "-smith", rather than 장 and 이, in 혁신처장이. */
  suffixLikeParticle: 16,
  /** A noun of one syllable within a word. The lexicon lists the usual compounds that have one. */
  innerSyllable: 6,
  /** 문 and 의, rather than 문의, in 배송문의. */
  cutsNoun: 28,
  /** 화가, "painter", rather than 화 and 가, in 초기화가. */
  nounLikeSuffixAndParticle: 28,
  /** 가, 의 and 도 take no particle after them, so they are suffixes in 목표가를 and 담당의가. */
  particleBeforeParticle: 60,
  /** 안 negates the word after it, so it is a suffix in 기획안. */
  lastNegation: 28,
} as const;
