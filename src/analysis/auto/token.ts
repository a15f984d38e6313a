/** What lies between two tokens, from the smallest gap to the largest. */
export enum Gap {
  none = 0,
  hyphen = 1,
  /** Two words without a space, as in Chinese. */
  touch = 2,
  space = 3,
  /** From here on, no phrase crosses it. */
  pause = 4,
  /** A bracket, a bar or a dash, which sets a tag or a byline apart from its sentence. */
  bracket = 5,
  sentence = 6,
}

/** A token's possible parts of speech, judged from its word alone. `Role` is what it is in its sentence. */
export enum Kind {
  noun = 0,
  plural = 1,
  /** A Korean noun that takes a model number, as a name in Latin letters does: 아이폰 17. */
  loanword = 2,
  nounOrVerb = 3,
  pluralOrVerb = 4,
  adjectiveOrNoun = 5,
  adjective = 6,
  /** In "-ing". */
  gerund = 7,
  /** In "-ed": a participle or a past tense. */
  participle = 8,
  /** Only a past tense, such as "took". */
  past = 9,
  /** A Korean noun that is used as a verb, as in 폭등했다. */
  action = 10,
  /** A Korean verb or adjective. */
  predicate = 11,
  /** From here on, never a keyword by itself. */
  vague = 12,
  vagueAdjective = 13,
  honorific = 14,
  weekday = 15,
  month = 16,
  /** What a number counts or measures. */
  unit = 17,
  /** Within a name: Rio de Janeiro. */
  nameParticle = 18,
  adverb = 19,
  /** 안 and 못 before a predicate, or 않아요 after one. */
  negator = 20,
  number = 21,
  /** From here on, function words and stop words. */
  stop = 22,
  determiner = 23,
  /** A determiner that no plural can follow. */
  singular = 24,
  that = 25,
  /** A pronoun that follows its verb. */
  object = 26,
  /** A pronoun before a verb in "-s". */
  subject = 27,
  /** A pronoun before the plain form of a verb. */
  pluralSubject = 28,
  relative = 29,
  preposition = 30,
  of = 31,
  to = 32,
  /** As in "give up", or a Korean one after a quote or a listed name. */
  particle = 33,
  be = 34,
  have = 35,
  /** With the forms of "do". */
  modal = 36,
  not = 37,
  stopAdverb = 38,
  and = 39,
  ampersand = 40,
  /** It starts a clause. */
  conjunction = 41,
}

/** Small groups of English words that have a rule of their own. */
export enum Group {
  none = 0,
  /** It takes a number or a letter: error 404, vitamin A. */
  numbered = 1,
  /** It stands before a person's name, and is no part of it: President. */
  office = 2,
  /** It starts a name with "of": Bank of America. A `Kind.vague` word of this group ends a company's name: Inc. */
  institution = 3,
  /** A verb whose past tense is its plain form: cut. */
  unchanging = 4,
  /** It makes a name of a weekday or of a common word: Black Friday, New Jersey. In Korean, it starts a phrase. */
  nameStart = 5,
  /** A noun that says too little to be a keyword alone: people, problem. */
  general = 6,
  /** Only the tagger gives it, to a name that has taken its number. */
  withNumber = 7,
}

/** How an English word is used. */
export interface Usage {
  /** From 0, never a verb, to 7, always one. Each step between is one unit of log odds, and 3.5 would be even. */
  readonly verbLevel: number;
  /** From 0, rare, to 7. Two steps are a factor of ten. */
  readonly frequency: number;
  /** 0 for a common word, 1 if it is often a name too, 2 if mostly, and 3 if always. */
  readonly nameLevel: number;
  readonly group: number;
}

/** A part of a written word that gives at most one term: "real-time" has two, and so has 금리인상을. */
export interface Token {
  /** As written. */
  text: string;
  /** Empty if it gives none. */
  term: string;
  kind: number;
  /** The gap before it. */
  gap: number;
  usage?: Usage;
  /** It was followed by "'s". */
  isPossessive?: boolean;
}

/** A written word's tokens. */
export interface Word {
  readonly tokens: Token[];
  /** The least gap after the last token so far: a particle or "'s" ends a phrase as a comma does. */
  gap: number;
}

export function addToken(word: Word, text: string, term: string, kind: number, usage?: Usage): void {
  word.tokens.push({ text, term, kind, gap: word.gap, usage, isPossessive: false });
  word.gap = Gap.none;
}
