import { Kind } from '../token.ts';

/** What a word is in its sentence. */
export enum Role {
  /** Never part of a keyword. */
  none = 0,
  /** A Korean verb, or an English one that is not finite. It is a keyword only by itself, and only for want of nouns. */
  verb = 1,
  /** From here on, part of a noun phrase. */
  adjective = 2,
  participle = 3,
  /** From here on, it can end one. */
  gerund = 4,
  noun = 5,
}

/** A neighbour is known by its kind or, where the tagger knows more, as one of these. */
export enum Neighbour {
  /** Punctuation. */
  pause = 56,
  /** The start or end of a sentence. */
  edge = 57,
  possessive = 58,
  verb = 59,
  /** An adjective or a participle within a noun phrase. */
  modifier = 60,
  name = 61,
}

/** The forms that may be a verb: rise, rises, rising, raised. */
export enum Form {
  plain = 0,
  inS = 1,
  inIng = 2,
  inEd = 3,
}

type Row = readonly [plain: number, inS: number, inIng: number, inEd: number];
type Rows = Partial<Record<keyof typeof Kind | keyof typeof Neighbour, Row>>;

/**
 * How much the word before adds to the log odds that a word is a verb, for each form. "Hits" is a verb in "it hits", and
 * a noun in "the hits". `noun` and `plural` stand for any word that was found to be one.
 */
const BEFORE: Rows = {
  edge: [-1.5, -3, 0, -3],
  pause: [-1, -1, 0.5, 0],
  noun: [-3, 0, -2, 5],
  name: [-2.5, 0.5, 0.5, 6],
  plural: [1, -0.5, 3, 6],
  modifier: [-8, -8, -6, -6],
  vagueAdjective: [-6, -6, -4, -3],
  possessive: [-8, -8, -5, -6],
  determiner: [-8, -8, -6, -6],
  singular: [-8, 1, -6, -6],
  number: [-4, -5, -2, -2],
  unit: [-2, -1, 0, 3],
  month: [-3, -2, -1, 0],
  weekday: [-1, 0, 1, 3],
  vague: [-1.5, 1, 1, 4],
  verb: [-3, -7, 0, -3],
  preposition: [-7, -8, 0.5, -5],
  of: [-8, -8, -0.5, -6],
  particle: [-4, -5, 0, -3],
  to: [3, -8, -0.5, -5],
  be: [-4, -7, 5, 6],
  have: [-4, -7, -2, 4],
  modal: [8, -2, 1, 2],
  not: [6, 2, 6, 6],
  subject: [3, 8, 3, 8],
  pluralSubject: [8, 2, 3, 8],
  object: [3, 2, 4, 5],
  relative: [4, 5, 0, 6],
  that: [0, 1.5, -1, 1],
  and: [-1, -1.5, 0, 0],
  conjunction: [-2, -3, 0, -0.5],
};

/** The same for the word after. */
const AFTER: Rows = {
  edge: [-0.5, -1.5, -2, 0],
  pause: [-0.5, -1.5, -2, 0],
  noun: [0, 2, 0, 0],
  plural: [0, 2, 0.5, 0],
  nounOrVerb: [0, 2, 0, 0],
  pluralOrVerb: [0, 2, 0.5, 0],
  adjectiveOrNoun: [1, 2.5, 2, 0.5],
  adjective: [1.5, 2.5, 2.5, 0.5],
  vagueAdjective: [2, 3, 3, 2],
  name: [1.5, 2.5, 2.5, 1],
  gerund: [0, 0, 0.5, 0],
  participle: [-1.5, -1.5, -1, 0],
  past: [-3, -3, -3, 0],
  number: [1.5, 1.5, 4, 0],
  month: [0, 0, 3, 0],
  adverb: [0.5, 0, 0.5, 0],
  determiner: [5, 5, 6, 0],
  singular: [5, 5, 6, 0],
  object: [6, 6, 6, 0],
  that: [0.5, 0, 1, 0],
  particle: [2, 2, 3, 0],
  preposition: [0, -0.5, -0.5, 0],
  to: [0.5, 0.5, 0.5, 0],
  conjunction: [0.5, 0, 0.5, 0],
  of: [-4, -4, -5, 0],
  and: [-0.5, -1, -1.5, 0],
  be: [-4, -5, -5, 0],
  have: [-4, -5, -5, 0],
  modal: [-4, -5, -5, 0],
  relative: [-2, -3, -3, 0],
};

/** By verb level. A word that is always a verb needs a strong sign to be a noun: "the install". */
const BY_VERB_LEVEL = Float64Array.of(-99, -3.5, -1.5, -0.5, 0.5, 1.5, 2.8, 7.5);

function tableOf(rows: Rows): Float64Array {
  const table = new Float64Array(4 * 64);
  const numbers = { ...Kind, ...Neighbour };
  for (const [name, row] of Object.entries(rows)) table.set(row, 4 * numbers[name as keyof Rows]);
  return table;
}

const [BY_BEFORE, BY_AFTER] = [BEFORE, AFTER].map(tableOf);

/** The log odds that a word is a verb, from its own use and its two neighbours. */
export function verbOdds(form: number, verbLevel: number, before: number, after: number): number {
  return BY_VERB_LEVEL[verbLevel] + BY_BEFORE[4 * before + form] + BY_AFTER[4 * after + form];
}
