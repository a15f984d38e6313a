import { Specificity } from '../../analysis/auto/specificity.ts';
import { Group, Kind } from '../../analysis/auto/token.ts';

type Row = readonly [englishWord: number, englishPhrase: number, koreanWord: number, koreanPhrase: number];

/**
 * What each sign adds to the log odds that a reader would reject a keyword. A phrase has several terms, so a Korean compound
 * is one. docs/keywords.md says how the weights were fitted.
 */
const SIGNS = {
  /** For an English phrase it is 0.4 below its fit, since general words often make a technical term: "flow control". */
  base: [-0.28, -1.45, -0.17, -1.79],
  /** For each point of its terms' specificity, up to `ENOUGH_POINTS`. */
  specificity: [-1.02, -0.21, -0.63, -0.01],
  /** The same again, of those terms that the text repeats. */
  repeatedSpecificity: [-0.24, -0.13, -0.42, -0.17],
  /** For each doubling of its count. */
  count: [0.13, -0.24, 0.36, -0.31],
  /** For each point that they lack of one specific word: "current price". */
  vagueness: [-0.11, 0.28, -0.05, 0.46],
  /** Its last term fits nearly any subject. */
  emptyHead: [0.08, 0.21, 0.84, 0.36],
  /** Its first word is general, or only comments. */
  generalStart: [1.36, 0.52, 0.29, 0.66],
  unrated: [1.98, 0.56, 0.73, 0.44],
  /** In a note, a Korean word that the lexicon lacks is often misspelt. */
  unknown: [0, 0, 0.98, 0.67],
  /** All of it is an English name, or it ends in the name of a Korean person. */
  name: [1.34, -0.32, -1.18, 0.14],
  /** Its last word has a capital, and is often a name. */
  mayBeName: [0.04, -0.31, 0, 0.48],
  /** For each step of its last word's `Usage.frequency`. */
  frequency: [0.3, 0.01, 0.06, -0.03],
  /** For each letter of its first word. */
  letters: [-0.06, -0.04, -0.15, -0.04],
  /** It ends in one syllable, or in up to three letters that are no acronym. */
  scrap: [0.57, 0.61, -0.35, 1.21],
  /** For each space within it. */
  spaces: [0, 0.24, 0, 0.27],
  /** Its last word is a compound, or has a hyphen. */
  joined: [0.45, 0.91, 0.69, -0.07],
  /** It ends in what may be an adjective, or in a Korean noun that is used as a verb. */
  nounLike: [0.89, 0.64, 0, 0.14],
  /** It starts with a plural, so the next word may be its verb. */
  pluralStart: [-0.39, 0.67, 0, 0],
  /** It is the subject of "is", "has", "can" or the like, or has a subject's particle. */
  subject: [-0.76, -0.42, -0.48, -0.53],
  /** A noun or an adjective follows at once, so it may have been cut. */
  beforeNoun: [0.15, 1, 0.64, 0.73],
  /** So does an adverb, or a Korean verb that it may make an idiom with. */
  beforeVerb: [-0.36, -0.02, 0.65, 0.54],
  beforeOf: [0.99, 0.4, 0, 0],
  /** It is all that its brackets hold. */
  inBrackets: [-0.6, 0, -0.28, 1.09],
  /** For each doubling of the words before it, up to `LATEST`. */
  lateness: [0.27, 0.06, 0.3, 0.06],
  /** Times its share of the best score. */
  score: [-0.55, -0.93, -0.3, -0.72],
  /** Its text is longer than a note. In Korean it is 0.4 above its fit, since an article has many phrases to take its place. */
  article: [0.74, 0.38, 1.38, 0.88],
  table: [0.87, 0.66, -0.23, 0.21],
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

export function columnOf(weights: Weights): Column {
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
