import { QueryLanguage } from '../../../src/query/language.ts';
import type { NewRule } from '../../../src/stages/alerts/rule-log.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import { seededRandom } from '../../backends/reference.ts';
import type { CorpusDocument } from '../../support/shared-data.ts';

const WORD = /\p{Script=Hangul}{2,}|[A-Za-z]{4,}/gu;
/** A rule on a word alone is for a name, and not for a word that many documents have. */
const MOST_NAME_DF = 3;

/**
 * Rules of ten kinds in equal shares. The kinds that need only one word take a rare
 * one. The others take any words of the vocabulary, or words as they come in the text, which are mostly common.
 * After the first `live` rules, all but the common words are written backwards, so that those rules hardly ever match.
 */
export async function mixedRules(
  documents: readonly CorpusDocument[],
  count: number,
  live = count,
): Promise<[string, NewRule][]> {
  const random = seededRandom(1);
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
  const texts = documents.map(({ title = '', text }) => `${title} ${text}`.toLowerCase().match(WORD) ?? []);
  const language = new QueryLanguage((await loadModel()).newAnalyzer);
  const termOf = new Map<string, string | undefined>();
  const df = new Map<string, number>();
  for (const word of new Set(texts.flat())) {
    const terms = language.reader.termsOf(word);
    termOf.set(word, terms.length === 1 && word !== 'not' ? terms[0] : undefined);
  }
  // A Korean noun is also found inside a compound, so those documents count for it too.
  for (const { title = '', text } of documents) {
    const keys = language.reader
      .termsOf(`${title}\n${text}`)
      .flatMap((term) => language.reader.parts.of(term)?.keys ?? term);
    for (const key of new Set(keys)) df.set(key, (df.get(key) ?? 0) + 1);
  }
  const dfOf = (word: string): number => df.get(termOf.get(word) ?? '') ?? 0;
  const running = texts.flat().filter(dfOf);
  const vocabulary = [...new Set(running)];
  const names = vocabulary.filter((word) => dfOf(word) <= MOST_NAME_DF);
  const long = names.filter((word) => word.length >= (/^[a-z]/.test(word) ? 8 : 4));
  const groups = [...new Set(documents.map(({ group }) => group ?? 'none'))];
  const rules: [string, NewRule][] = [];
  const backwards = (word: string): string => [...word].reverse().join('');
  const [name, word, longName] = [names, vocabulary, long].map((words) => {
    const absent = words.map(backwards).filter((each) => language.reader.termsOf(each).every((term) => !df.has(term)));
    return () => pick(rules.length < live ? words : absent);
  });
  const common = (): string => pick(running);
  const kinds: (() => NewRule)[] = [
    () => ({ match: name() }),
    () => ({ match: `${name()} OR ${name()}` }),
    () => ({ match: `${name()} NOT ${common()}` }),
    () => ({ match: name(), once: 'storyline' }),
    () => ({ match: `${longName().slice(0, -1)}*` }),
    () => ({ match: `${word()} ${word()}` }),
    () => ({ match: `"${common()} ${word()}"` }),
    () => ({ match: `(${word()} OR ${word()}) ${word()} NOT ${common()}` }),
    () => ({ match: `title:${name()}` }),
    () => ({ match: `group:${JSON.stringify(pick(groups))} ${name()}` }),
  ];
  while (rules.length < count) {
    const rule = kinds[rules.length % kinds.length]();
    try {
      language.compile(rule.match);
      rules.push([`rule ${rules.length}`, rule]);
    } catch {
      // A word may be a stop word beside another, or a group may hold what a query cannot.
    }
  }
  return rules;
}
