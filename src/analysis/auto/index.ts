import type { AnalyzerFactory, AnalyzerOptions } from '../analyzer.ts';
import { fingerprintOf } from '../fingerprint.ts';
import { resolveStopWords } from '../stop-words.ts';
import { AutoAnalyzer } from './auto-analyzer.ts';
import { LEXICON_DIGEST } from './korean/lexicon.ts';
import { foldName } from './names.ts';
import { Rules } from './rules.ts';
import { UNSPACED_FUNCTION_WORDS } from './unspaced.ts';

/** Raise it whenever a change to the code gives some text other terms. */
const VERSION = 8;

/** The Korean model is not loaded until some text has Hangul. */
export async function loadAutoAnalyzer(options: AnalyzerOptions): Promise<AnalyzerFactory> {
  const rules = new Rules(options);
  const sorted = (list: Iterable<string> = []): string[] => [...new Set(Array.from(list, foldName))].sort();
  const fingerprint = fingerprintOf(
    'auto',
    VERSION,
    LEXICON_DIGEST,
    [...resolveStopWords({}, ['english', 'korean']), ...UNSPACED_FUNCTION_WORDS],
    options.ngrams,
    typeof options.stopWords === 'object' ? sorted(options.stopWords) : options.stopWords,
    sorted(options.extraStopWords),
    sorted(options.dictionary),
    (options.synonyms ?? []).map(([first, ...others]) => [first, ...others.toSorted()]).sort(),
  );
  return () => new AutoAnalyzer(rules, options.ngrams, fingerprint);
}
