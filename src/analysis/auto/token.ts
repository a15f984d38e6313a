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
  /** A Korean noun that ends its phrase, as a subject does. */
  lastNoun = 2,
  /** A Korean noun that takes a model number, as a name in Latin letters does: 아이폰 17. */
  loanword = 3,
  nounOrVerb = 4,
  pluralOrVerb = 5,
  adjectiveOrNoun = 6,
  adjective = 7,
  /** In "-ing". */
  gerund = 8,
  /** In "-ed": a participle or a past tense. */
  participle = 9,
  /** Only a past tense, such as "took". */
  past = 10,
  /** A Korean noun that is used as a verb, as in 폭등했다. */
  action = 11,
  /** A Korean verb or adjective. */
  predicate = 12,
  /** From here on, never a keyword by itself. */
  vague = 13,
  vagueAdjective = 14,
  honorific = 15,
  weekday = 16,
  month = 17,
  /** What a number counts or measures. */
  unit = 18,
  /** Within a name: Rio de Janeiro. */
  nameParticle = 19,
  adverb = 20,
  /** 안 and 못 before a predicate, or 않아요 after one. */
  negator = 21,
  number = 22,
  /** From here on, function words and stop words. */
  stop = 23,
  determiner = 24,
  /** A determiner that no plural can follow. */
  singular = 25,
  that = 26,
  /** A pronoun that follows its verb. */
  object = 27,
  /** A pronoun before a verb in "-s". */
  subject = 28,
  /** A pronoun before the plain form of a verb. */
  pluralSubject = 29,
  relative = 30,
  preposition = 31,
  of = 32,
  to = 33,
  /** As in "give up", or a Korean one after a quote or a listed name. */
  particle = 34,
  be = 35,
  have = 36,
  /** With the forms of "do". */
  modal = 37,
  not = 38,
  stopAdverb = 39,
  and = 40,
  ampersand = 41,
  /** It starts a clause. */
  conjunction = 42,
}

/** Small groups of words that have a rule of their own. */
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
  /** A number that counts what follows it in its Korean word: 279만, 8할. */
  amount = 8,
  /** An adjective that only comments on its noun: drastic. It is in a keyword only in a short text. */
  remark = 9,
  /** After a number it only completes the amount. Unlike a `Kind.unit`, it may be what a text is about: euro. */
  measure = 10,
  /** A verb that quotes: said. */
  speech = 11,
  /** It ends one of `EXPRESSIONS`: cost of living. */
  expressionEnd = 12,
  /** It is a word of one of `FIXED_TERMS` or the like, and has no other group. */
  inFixedTerm = 13,
  /** Only the tagger gives it, to both words of such a term as one. */
  fixedTerm = 14,
  /** A common word that is a well-known company too: Target. */
  company = 15,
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
  /** As in `Specificity`. A Korean word is `unrated` here, and is looked up when it may be a keyword. */
  readonly specificity: number;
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
