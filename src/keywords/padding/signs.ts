type Row = readonly [englishWord: number, englishPhrase: number, koreanWord: number, koreanPhrase: number];

/**
 * What each sign adds to the log odds that a reader would reject a keyword. A phrase has several terms, so a Korean compound
 * is one. docs/keywords.md says how the weights were fitted.
 */
const SIGNS = {
  /** For an English phrase it is 0.4 below its fit, since general words often make a technical term: "flow control". */
  base: [-0.07, -1.34, -0.04, -1.56],
  /** For each point of its terms' specificity, up to `ENOUGH_SPECIFICITY`. */
  specificity: [-0.53, -0.1, -0.32, -0.01],
  /** The same again, of those terms that the text repeats. */
  repeatedSpecificity: [-0.1, -0.07, -0.24, -0.09],
  /** For each doubling of its count. */
  count: [0.02, -0.25, 0.38, -0.32],
  /** For each point that they lack of one specific word: "current price". */
  vagueness: [-0.06, 0.13, 0.01, 0.25],
  /** Its last term fits nearly any subject. */
  emptyHead: [0.05, 0.24, 0.75, 0.38],
  /** Its first word is general, or only comments. */
  generalStart: [1.27, 0.51, 0.22, 0.58],
  unrated: [2.02, 0.54, 0.71, 0.46],
  /** In a note, a Korean word that the lexicon lacks is often misspelt. */
  unknown: [0, 0, 1.01, 0.7],
  /** All of it is an English name, or it ends in the name of a Korean person. */
  name: [1.14, -0.41, -1.09, 0.14],
  /** Its last word has a capital, and is often a name. */
  mayBeName: [0.07, -0.31, 0, 0.49],
  /** For each step of its last word's `Usage.frequency`. */
  frequency: [0.3, 0.01, 0.05, -0.03],
  /** For each letter of its first word, up to `ENOUGH_LETTERS`. */
  letters: [-0.07, -0.05, -0.18, -0.08],
  /** It ends in one syllable, or in up to three letters that are no acronym. */
  scrap: [0.45, 0.5, -0.36, 1.2],
  /** For each space within it. */
  spaces: [0, 0.26, 0, 0.25],
  /** Its last word is a compound, or has a hyphen. */
  joined: [0.45, 0.93, 1, -0.01],
  /** It ends in what may be an adjective, or in a Korean noun that is used as a verb. */
  nounLike: [0.67, 0.63, 0, 0.14],
  /** It starts with a plural, so the next word may be its verb. */
  pluralStart: [-0.38, 0.68, 0, 0],
  /** It is the subject of "is", "has", "can" or the like, or has a subject's particle. */
  subject: [-0.75, -0.42, -0.48, -0.54],
  /** A noun or an adjective follows at once, so it may have been cut. */
  beforeNoun: [0.17, 1, 0.63, 0.68],
  /** So does an adverb, or a Korean verb that it may make an idiom with. */
  beforeVerb: [-0.34, -0.03, 0.67, 0.53],
  beforeOf: [0.98, 0.39, 0, 0],
  afterBracket: [0.02, -0.05, 0.21, 0.94],
  /** For each doubling of the words before it, up to `LATEST`. */
  lateness: [0.27, 0.06, 0.29, 0.06],
  /** Times its share of the best score. */
  score: [-0.47, -0.98, -0.28, -0.67],
  /** Its text is longer than a note. */
  article: [0.75, 0.37, 1.08, 0.48],
  table: [0.87, 0.65, -0.26, 0.17],
} satisfies Record<string, Row>;

export type Weights = Record<keyof typeof SIGNS, number>;

/** In the order of a `Row`. */
export const WEIGHTS: readonly Weights[] = [0, 1, 2, 3].map(
  (column) => Object.fromEntries(Object.entries(SIGNS).map(([sign, row]) => [sign, row[column]])) as Weights,
);
