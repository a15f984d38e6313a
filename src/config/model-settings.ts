import type { AnalyzerOptions } from '../analysis/analyzer.ts';
import { backgroundOf } from '../weighting/background.ts';
import type { ModelOptions } from '../weighting/model.ts';
import type { DfLimit } from '../weighting/weighting.ts';
import { choice, either, file, integer, type SettingGroup, text, utf8, type Values } from './setting.ts';
import { dictionary, synonyms, words } from './word-lists.ts';
import * as z from './zod.ts';

const LONGEST_NGRAM = 10;

const stopList = z.enum(['none', 'english', 'korean']);
const stopWords = either<NonNullable<AnalyzerOptions['stopWords']>>(
  (value) => (stopList.safeParse(value).success ? stopList : words),
  'is not none, english or korean, and as a list of words it ',
);

const backgroundFile = file((contents) => backgroundOf(JSON.parse(utf8(contents))));
const backgroundObject = z.unknown().transform((value, context) => {
  try {
    return backgroundOf(value);
  } catch (error) {
    context.addIssue(`is wrong: ${(error as Error).message}`);
    return z.NEVER;
  }
});

const ngrams: z.ZodType<readonly [number, number]> = z
  .preprocess((value) => (Array.isArray(value) ? value.join('-') : value), text)
  .transform((value): [number, number] => {
    const [, least, most = least] = /^(\d+)(?:[-,](\d+))?$/.exec(value) ?? [];
    return [Number(least), Number(most)];
  })
  .refine(
    ([least, most]) => least >= 1 && least <= most && most <= LONGEST_NGRAM,
    `must be a length such as 2 or a range such as 1-3, from 1 to ${LONGEST_NGRAM}`,
  );

/** JSON cannot tell 1 (a document) from 1.0 (all documents). So the number 1 is read as `one`, which limits nothing. */
function dfLimit(one: string): z.ZodType<DfLimit> {
  return z
    .preprocess((value) => (value === 1 ? one : value), text)
    .transform((value): DfLimit => {
      if (/^\d+$/.test(value)) return { documents: Number(value) };
      if (!/\d/.test(value)) return { share: Number.NaN };
      return { share: value.endsWith('%') ? Number(value.slice(0, -1)) / 100 : Number(value) };
    })
    .refine(
      (limit) => 'documents' in limit || (limit.share >= 0 && limit.share <= 1),
      'must be a number of documents such as 5, or a share of them such as 0.8 or 80%',
    );
}

export const analysisSettings = {
  analyzer: {
    value: 'NAME',
    help: 'how text becomes terms: auto (Korean and English words), sklearn, whitespace or char',
    schema: choice('auto', 'sklearn', 'whitespace', 'char'),
    fallback: 'auto',
  },
  stopWords: {
    value: 'LIST',
    help: "words to leave out, in place of the analyzer's own: none, english, korean, or a file with one a line",
    schema: stopWords,
  },
  extraStopWords: {
    value: 'FILE',
    help: 'more words, or whole lines of text, to leave out, one a line',
    schema: words,
  },
  dictionary: { value: 'FILE', help: 'names that the auto analyzer keeps whole, one a line', schema: dictionary },
  synonyms: {
    value: 'FILE',
    help: 'names that count as one: on each line, with commas between; all count as the first',
    schema: synonyms,
  },
  ngrams: {
    value: 'RANGE',
    help: 'words (or characters) in a term, such as 2 or 1-3',
    schema: ngrams,
    fallback: '1',
  },
} as const satisfies SettingGroup;

export const weightingSettings = {
  tf: {
    value: 'NAME',
    help: 'term frequency: raw, binary, relative, log, augmented or bm25',
    schema: choice('raw', 'binary', 'relative', 'log', 'augmented', 'bm25'),
    fallback: 'raw',
  },
  idf: {
    value: 'NAME',
    help: 'inverse document frequency: smooth, unsmoothed, plain, plus-one, bm25, spark, gensim-t or none',
    schema: choice('smooth', 'unsmoothed', 'plain', 'plus-one', 'bm25', 'spark', 'gensim-t', 'none'),
    fallback: 'smooth',
  },
  logBase: {
    value: 'BASE',
    help: 'base of the logarithms in tf and idf: e, 2 or 10',
    schema: choice('e', '2', '10'),
    fallback: 'e',
  },
  norm: {
    value: 'NAME',
    help: 'how vectors are scaled: l2, l1 or none',
    schema: choice('l2', 'l1', 'none'),
    fallback: 'l2',
  },
  minDf: {
    value: 'LIMIT',
    help: 'leave out terms in fewer documents than this number (5) or share (0.01)',
    schema: dfLimit('1'),
  },
  maxDf: {
    value: 'LIMIT',
    help: 'leave out terms in more documents than this number (500) or share (0.8)',
    schema: dfLimit('1.0'),
  },
  maxFeatures: { value: 'N', help: 'keep only the N commonest terms', schema: integer(1, 1_000_000_000) },
  background: {
    value: 'FILE',
    help: 'statistics to start from, as `termstream statistics` writes them',
    schema: either((value) => (typeof value === 'string' ? backgroundFile : backgroundObject)),
  },
} as const satisfies SettingGroup;

export const modelSettings = {
  ...analysisSettings,
  ...weightingSettings,
  top: { value: 'N', help: 'keywords a document', schema: integer(0, 100_000), fallback: '10' },
} as const satisfies SettingGroup;

/** Picks the model's settings out of a command's. Any that the command lacks take their defaults in `loadModel`. */
export function modelOptionsOf(values: Values<typeof modelSettings>): ModelOptions;
export function modelOptionsOf(values: Partial<Values<typeof modelSettings>>): Partial<ModelOptions>;
export function modelOptionsOf(values: Partial<Values<typeof modelSettings>>): Partial<ModelOptions> {
  return Object.fromEntries(
    Object.entries(values).filter(([name, value]) => name in modelSettings && value !== undefined),
  );
}
