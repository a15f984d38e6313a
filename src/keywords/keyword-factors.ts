/** A keyword's score is the product of these. docs/keywords.md gives each formula. */
export interface KeywordFactors {
  /** From the mean of its words' weights in the vector. */
  tfidf: number;
  /** From the df of its rarest term and, for one word, from how common it is in English. */
  rarity: number;
  /** From how often it occurs as a noun or noun phrase. */
  repetition: number;
  /** From its numbers of words and letters. */
  length: number;
  /** From how often it stands alone, rather than within a longer phrase. */
  wholeness: number;
  /** From how early it first occurs. */
  position: number;
  /** From its grammar: acronyms gain, and general words lose. */
  form: number;
  /** The same for all keywords of a document: it makes the best score equal the highest weight. */
  scale: number;
}

/** Keeps the other factors in play where weights are zero or negative, as with `--idf plain` on one document. */
const LEAST_WEIGHT = 1e-9;
const BY_WORDS = [0, 1, 1.6, 1.9, 1.9, 1.2];
const [FEWEST_LETTERS, USUAL_LETTERS, MOST_LETTERS] = [2, 6, 12];
/** The longer a text is beyond this, the more its phrases and its opening count. */
const [SHORT_TEXT_WORDS, LONG_TEXT_WORDS] = [150, 600];
/** Past the length of a paper, as in a book, earlier is no better. */
const LAST_POSITION = 8000;

export const FORM = Object.freeze({
  acronym: 2,
  /** A Korean verb, or an adjective by itself. */
  notNoun: 0.3,
  leadingVerbForm: 0.7,
  leadingCommonAdjective: 0.65,
  generalWord: 0.35,
  generalHead: 0.7,
  /** As "role" in "the role of enzymes". */
  beforeOf: 0.6,
  /** In a long text, that is a heading or a reference. */
  onlyInHeadline: 0.25,
} as const);

/** `Math.pow` or `Math.log` for each candidate would take longer than all the rest. */
const TABLE_SIZE = 1024;
const tableOf = (formula: (n: number) => number, size: number): Float64Array =>
  new Float64Array(size).map((_, n) => formula(n));
const LOG1P = tableOf(Math.log1p, TABLE_SIZE);
const FOR_FREQUENCY = tableOf((frequency) => 0.8 ** frequency, 8);

export function isLongText(textWords: number): boolean {
  return textWords > SHORT_TEXT_WORDS;
}

export function tfidfFactor(meanWeight: number): number {
  return Math.sqrt(Math.sqrt(Math.max(meanWeight, LEAST_WEIGHT)));
}

/** `logSize` is ln(1 + N). `frequency` is that of a single word in English, and 0 for a phrase. */
export function rarityFactor(df: number, logSize: number, frequency: number): number {
  const logDf = df < TABLE_SIZE && (df | 0) === df ? LOG1P[df | 0] : Math.log(1 + df);
  return FOR_FREQUENCY[frequency] * (logSize > logDf ? Math.sqrt(Math.sqrt(1 + logSize - logDf)) : 1);
}

export function repetitionFactor(count: number): number {
  return count > 1 ? Math.sqrt(count) : 1;
}

/** What a phrase gains over a word in a text of this length. */
export function phraseGain(textWords: number): number {
  return Math.sqrt(Math.min(Math.max(textWords, SHORT_TEXT_WORDS), LONG_TEXT_WORDS) / SHORT_TEXT_WORDS);
}

/** Longer words are more specific, which tells even while the counts are still too few to. */
export function lengthFactor(words: number, letters: number, gain: number): number {
  const relative = Math.min(MOST_LETTERS * words, Math.max(FEWEST_LETTERS * words, letters)) / (USUAL_LETTERS * words);
  const root = Math.sqrt(relative);
  return (words === 1 ? 1 : gain * BY_WORDS[Math.min(words, BY_WORDS.length - 1)]) * root * Math.sqrt(root);
}

export function wholenessFactor(whole: number, count: number, words: number): number {
  if (whole === 0) return words === 1 ? 1 : 0.5;
  return 1 + (2 * whole) / count;
}

/** The number of words over which the position factor falls to 1 / √2. */
export function openingLength(textWords: number): number {
  return Math.min(100, Math.max(15, 18_000 / textWords));
}

export function positionFactor(wordsBefore: number, opening: number): number {
  return Math.sqrt(opening / (opening + Math.min(wordsBefore, LAST_POSITION)));
}
