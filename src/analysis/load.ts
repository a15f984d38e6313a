import type { AnalyzerFactory, AnalyzerOptions } from './analyzer.ts';
import { loadAutoAnalyzer } from './auto/index.ts';
import { CharAnalyzer, WHITE_SPACE } from './char-analyzer.ts';
import { fingerprintOf } from './fingerprint.ts';
import { resolveStopWords } from './stop-words.ts';
import { WordAnalyzer } from './word-analyzer.ts';
import { WordRule } from './word-rule.ts';

const VERSION = 1;

export async function loadAnalyzer(options: AnalyzerOptions): Promise<AnalyzerFactory> {
  const { analyzer, ngrams } = options;
  if (analyzer === 'auto') return loadAutoAnalyzer(options);
  if (options.dictionary?.length) throw new Error(`A dictionary needs the auto analyzer; ${analyzer} cannot use one.`);
  if (options.synonyms?.length) throw new Error(`Synonyms need the auto analyzer; ${analyzer} cannot use them.`);
  const stopWords = resolveStopWords(options);
  const fingerprint = fingerprintOf(analyzer, VERSION, ngrams, [...stopWords].sort());
  if (analyzer === 'char') {
    if (stopWords.size > 0) throw new Error('The char analyzer has no words, so it cannot leave out stop words.');
    return () => new CharAnalyzer(ngrams, fingerprint);
  }
  const rule =
    analyzer === 'sklearn' ? new WordRule(/[\p{L}\p{N}_]/u, 2) : new WordRule(new RegExp(`[^${WHITE_SPACE}]`, 'u'), 1);
  return () => new WordAnalyzer(rule, stopWords, ngrams, fingerprint);
}
