import { QueryLanguage } from '../../../src/query/language.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import type { CorpusDocument } from '../../support/shared-data.ts';

const WORD = /^\p{L}{2,}$/u;

/**
 * Queries of each kind. Their words are taken from places in the texts, so a word is asked for as often as it is written:
 * the common ones, which cost most, come up most.
 */
export async function searchQueries(
  documents: readonly CorpusDocument[],
  count: number,
): Promise<Record<string, string[]>> {
  const language = new QueryLanguage((await loadModel()).newAnalyzer);
  const isWord = (word: string): boolean =>
    WORD.test(word) && !/^(?:and|or|not)$/i.test(word) && language.reader.termsOf(word).length > 0;
  let step = 0;
  /** Two words in a row. */
  const pair = (): [string, string] => {
    for (;;) {
      const words = documents[(++step * 7919) % documents.length].text.split(/\s+/);
      const at = (step * 104_729) % words.length;
      if (at + 1 < words.length && isWord(words[at]) && isWord(words[at + 1])) return [words[at], words[at + 1]];
    }
  };
  const word = (): string => pair()[0];
  const kinds = {
    word,
    'two words': () => pair().join(' '),
    phrase: () => `"${pair().join(' ')}"`,
    prefix: () => `${word().replace(/^([가-힣]{2}|.{4}).*/, '$1')}*`,
    'title:': () => `title:${word()}`,
    '(a OR b) c NOT d': () => `(${word()} OR ${word()}) ${word()} NOT ${word()}`,
  };
  return Object.fromEntries(Object.entries(kinds).map(([kind, next]) => [kind, Array.from({ length: count }, next)]));
}
