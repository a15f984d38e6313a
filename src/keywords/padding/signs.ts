import { Specificity } from '../../analysis/auto/specificity.ts';
import { Group, Kind } from '../../analysis/auto/token.ts';

type Row = readonly [englishWord: number, englishPhrase: number, koreanWord: number, koreanPhrase: number];

/**
 * What each sign adds to the log odds that a reader would reject a keyword. A phrase has several terms, so a Korean compound
 * is one. docs/keywords.md says how the weights were fitted.
 */
const SIGNS = {
  base: [-0.29, -1.06, -0.16, -1.75],
  /** For each point of its terms' specificity, up to `ENOUGH_POINTS`. */
  specificity: [-1.03, -0.21, -0.62, -0.01],
  /** The same again, of those terms that the text repeats. */
  repeatedSpecificity: [-0.26, -0.12, -0.35, -0.19],
  /** For each doubling of its count. */
  count: [0.16, -0.29, 0.27, -0.32],
  /** For each point that they lack of one specific word: "current price". */
  vagueness: [-0.13, 0.27, -0.03, 0.44],
  /** Its last term fits nearly any subject. */
  emptyHead: [0.1, 0.23, 0.84, 0.32],
  /** Its first word is general, or only comments. */
  generalStart: [1.34, 0.5, 0.27, 0.6],
  unrated: [1.98, 0.54, 0.76, 0.47],
  /** In a note, a Korean word that the lexicon lacks is often misspelt. */
  unknown: [0, 0, 0.98, 0.63],
  /** All of it is an English name, or it ends in the name of a Korean person. */
  name: [1.33, -0.33, -1.2, 0.11],
  /** Its last word has a capital, and is often a name. */
  mayBeName: [-0.02, -0.24, 0, 0.43],
  /** For each step of its last word's `Usage.frequency`. */
  frequency: [0.31, 0.01, 0.06, -0.03],
  /** For each letter of its first word. */
  letters: [-0.06, -0.04, -0.16, -0.04],
  /** It ends in one syllable, or in up to three letters that are no acronym. */
  scrap: [0.64, 0.56, -0.42, 1.24],
  /** For each space within it. */
  spaces: [0, 0.24, 0, 0.27],
  /** Its last word is a compound, or has a hyphen. */
  joined: [0.47, 0.96, 0.72, -0.02],
  /** It ends in what may be an adjective, or in a Korean noun that is used as a verb. */
  nounLike: [0.92, 0.63, 0, 0.11],
  /** It starts with a plural, so the next word may be its verb. */
  pluralStart: [-0.38, 0.76, 0, 0],
  /** It is the subject of "is", "has", "can" or the like, or has a subject's particle. */
  subject: [-0.77, -0.43, -0.46, -0.5],
  /** A noun or an adjective follows at once, so it may have been cut. */
  beforeNoun: [0.14, 0.98, 0.71, 0.79],
  /** So does an adverb, or a Korean verb that it may make an idiom with. */
  beforeVerb: [-0.4, -0.01, 0.63, 0.51],
  beforeOf: [1.04, 0.42, 0, 0],
  /** It is all that its brackets hold. */
  inBrackets: [-0.44, 0.27, -0.33, 1.13],
  /** For each doubling of the words before it, up to `LATEST`. */
  lateness: [0.27, 0.06, 0.3, 0.06],
  /** Times its share of the best score. */
  score: [-0.52, -0.89, -0.27, -0.74],
  /**
   * Its text is longer than a note. For an English phrase it is 0.4 below its fit, since general words often make a technical
   * term: "flow control". In Korean it is 0.4 above, since an article has many phrases to take its place.
   */
  article: [0.75, -0.03, 1.43, 0.91],
  table: [0.81, 0.58, -0.29, 0.2],
} satisfies Record<string, Row>;

type Weights = Record<keyof typeof SIGNS, number>;

/** By specificity. A word that was not rated counts as fully specific, and has a sign of its own. */
export const POINTS: Uint8Array = Uint8Array.of(0, 1, 2, 3, 4, 4, 4, 4);
const ENOUGH_POINTS = 7;
/** More than the longest keyword has. */
const MOST_POINTS = 512;
const LATEST = 7;
/** By the leading zeros of a number of words: its binary digits, up to `LATEST`. */
export const DOUBLINGS: Uint8Array = new Uint8Array(33).map((_, zeros) => Math.min(32 - zeros, LATEST));

/** A column's weights. Those of signs that depend on one small number are summed in a table by that number. */
interface Column {
  readonly weights: Weights;
  readonly bySpecificity: Float64Array;
  readonly byRepeated: Float64Array;
  readonly byKind: Float64Array;
  readonly byKindAfter: Float64Array;
  readonly byFirstKind: Float64Array;
  readonly byFirstGroup: Float64Array;
}

function tableOf(...rows: [weight: number, indexes: number[]][]): Float64Array {
  const table = new Float64Array(64);
  for (const [weight, indexes] of rows) for (const index of indexes) table[index] = weight;
  return table;
}

function columnOf(weights: Weights): Column {
  const byPoints = (formula: (points: number) => number): Float64Array =>
    new Float64Array(MOST_POINTS).map((_, points) => formula(Math.min(points, ENOUGH_POINTS)));
  const adjectives = [Kind.adjective, Kind.adjectiveOrNoun];
  return {
    weights,
    bySpecificity: byPoints(
      (points) =>
        weights.base + weights.specificity * points + weights.vagueness * Math.max(0, Specificity.full - points),
    ),
    byRepeated: byPoints((points) => weights.repeatedSpecificity * points),
    byKind: tableOf([weights.nounLike, [...adjectives, Kind.action]], [weights.subject, [Kind.lastNoun]]),
    byKindAfter: tableOf(
      [weights.beforeNoun, [Kind.noun, Kind.plural, Kind.lastNoun, Kind.loanword, ...adjectives, Kind.gerund]],
      [weights.beforeVerb, [Kind.action, Kind.predicate, Kind.vague, Kind.adverb]],
      [weights.subject, [Kind.be, Kind.have, Kind.modal, Kind.relative]],
      [weights.beforeOf, [Kind.of]],
    ),
    byFirstKind: tableOf([weights.pluralStart, [Kind.plural, Kind.pluralOrVerb]]),
    byFirstGroup: tableOf([weights.generalStart, [Group.general, Group.remark]]),
  };
}

/** In the order of a `Row`. */
export const COLUMNS: readonly Column[] = [0, 1, 2, 3].map((column) =>
  columnOf(Object.fromEntries(Object.entries(SIGNS).map(([sign, row]) => [sign, row[column]])) as Weights),
);
