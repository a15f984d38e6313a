/** The parts of speech that we tell apart. An entry of several morphemes, such as 봤다, has the tag of its first. */
export enum Tag {
  noun = 0,
  /** A proper noun that is no person. */
  name = 1,
  person = 2,
  /** A noun that the lexicon does not have. */
  unknown = 3,
  prefix = 4,
  suffix = 5,
  /** It needs a suffix to be a word, as 깨끗 needs 하다. */
  root = 6,
  /** A noun whose last syllable holds a particle too: 문젠 is 문제 with 는. */
  fusedNoun = 7,
  boundNoun = 8,
  counter = 9,
  numeral = 10,
  pronoun = 11,
  determiner = 12,
  adverb = 13,
  interjection = 14,
  /** A verb or an adjective. */
  verb = 15,
  auxiliary = 16,
  verbSuffix = 17,
  adjectiveSuffix = 18,
  copula = 19,
  particle = 20,
  ending = 21,
  /** What lies outside the run: a space, or else a number or another word that touches it. */
  space = 22,
  number = 23,
  otherWord = 24,
}

/** Flags for what else is known of a word. */
export enum Trait {
  /** In use, alone or in compounds, unlike most of the lexicon's nouns. */
  familiar = 1,
  /** Among the commonest few thousand. */
  frequent = 2,
  /** It can be written in Hanja. */
  sinoKorean = 4,
  /** Among the commonest twelve thousand or so. */
  common = 8,
  /** Of a stem: it is an adjective's, and no verb's. */
  adjective = 16,
}

export function isNoun(tag: number): boolean {
  return tag <= Tag.unknown;
}

export function isCommonNoun(tag: number): boolean {
  return tag === Tag.noun;
}

/** Whether it can be part of a compound noun. */
export function isNounOrAffix(tag: number): boolean {
  return tag <= Tag.suffix;
}

/** Whether it makes a verb or an adjective of what it follows, as 하다 does. */
export function isVerbalSuffix(tag: number): boolean {
  return tag === Tag.verbSuffix || tag === Tag.adjectiveSuffix;
}
