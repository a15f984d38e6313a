import { type AnalyzerOptions, MAX_TOKEN_LENGTH } from '../analyzer.ts';
import { cleanText } from '../cleaning/clean-text.ts';
import { resolveStopWords } from '../stop-words.ts';
import { UNSPACED } from './characters.ts';
import { HANGUL, ONLY_HANGUL } from './context.ts';
import { composed, foldName, NameFinder, nameKey } from './names.ts';
import type { WordReader } from './word-reader.ts';

/** Room for a paragraph, such as a disclaimer that `filler` listed. */
const LONGEST_IGNORED_LINE = 4000;
/** People also write such a word with a space: KakaoTalk, PS5. */
const SEAM = /\p{Ll}\p{Lu}|\p{L}\d/u;

/** What the user's own lists say: the dictionary, the synonyms and the stop words. */
export class UserWords {
  /** Finds the entries that the word reader would take apart. */
  readonly names: NameFinder | undefined;
  /** The stop words and their terms, so that "papers" stops "paper" too. */
  readonly stopTerms = new Set<string>();
  /** For the term of a synonym, the first name of its line. */
  readonly firstNames = new Map<string, string>();
  /** By `nameKey`: the term of each entry that `names` finds, which is empty for a stop word. */
  private readonly terms = new Map<string, string>();
  private readonly entries: string[] = [];
  private readonly reader: WordReader;

  constructor({ stopWords, extraStopWords = [], dictionary = [], synonyms = [] }: AnalyzerOptions, reader: WordReader) {
    this.reader = reader;
    checkLengths([...dictionary, ...synonyms.flat()], MAX_TOKEN_LENGTH);
    const ignored = [...(typeof stopWords === 'object' ? stopWords : []), ...extraStopWords];
    checkLengths(ignored, LONGEST_IGNORED_LINE);
    // The first entry with a key decides. The lists are sorted, since their order is no part of the fingerprint.
    for (const word of ignored.toSorted()) this.addStopWord(word);
    this.addSynonyms(synonyms.toSorted());
    for (const [name, written] of dictionary.map((entry) => [foldName(entry), entry]).sort()) {
      this.addName(written, this.firstNames.get(name) ?? name);
    }
    if (this.entries.length > 0) this.names = new NameFinder(this.entries, resolveStopWords({ stopWords: 'english' }));
  }

  /** The term of what `names` found. */
  termOf(written: string): string {
    const term = this.terms.get(nameKey(written)) ?? '';
    return this.stopTerms.has(term) ? '' : term;
  }

  private addName(written: string, term: string): void {
    // A text is folded one character at a time, so "™" and "…" are found only as they are written.
    for (const name of new Set([foldName(written), composed(written).trim()])) {
      const key = nameKey(name);
      if (key === '') continue;
      if (!this.terms.has(key)) this.terms.set(key, term);
      this.entries.push(name);
    }
  }

  private addStopWord(given: string): void {
    // A line of a mail is looked for as it is once its links and numbers are gone.
    const written = given.includes(' ') ? cleanText(given) : given;
    const word = foldName(written);
    this.stopTerms.add(word);
    if (/^[a-z']+$/.test(word)) this.stopTerms.add(this.reader.read(word).tokens[0]?.term ?? word);
    else if (!ONLY_HANGUL.test(word) || this.reader.read(word).tokens.some(({ term }) => term !== word)) {
      this.addName(written, '');
    }
  }

  private addSynonyms(lines: readonly (readonly string[])[]): void {
    const firstByKey = new Map<string, string>();
    const plurals: [plural: string, first: string][] = [];
    for (const line of lines) {
      const first = foldName(line[0]);
      for (const written of line) {
        const name = foldName(written);
        const term = this.singleTermOf(written);
        for (const key of [nameKey(name), term ?? nameKey(name)]) {
          const other = firstByKey.get(key) ?? first;
          if (other !== first) {
            throw new Error(
              `"${written}" is a synonym of both "${other}" and "${first}". Put all of them on one line.`,
            );
          }
          firstByKey.set(key, first);
        }
        this.firstNames.set(name, first).set(term ?? name, first);
        // A single word is better found by its term, which all its inflections have.
        if (term !== undefined && !HANGUL.test(name) && !UNSPACED.test(name) && !SEAM.test(written)) continue;
        this.addName(written, first);
        if (/[ -][a-z]{2,}$/.test(name)) plurals.push([otherNumberOf(name), first]);
      }
    }
    for (const [plural, first] of plurals) this.addName(plural, first);
  }

  /** Undefined unless the name is one word with one term. */
  private singleTermOf(name: string): string | undefined {
    if (!/^[\p{L}\p{N}]+$/u.test(name)) return undefined;
    const { tokens } = this.reader.read(name);
    const [{ term = '', text = '' } = {}] = tokens;
    const isWhole = HANGUL.test(name) ? term === foldName(name) : foldName(text) === foldName(name);
    return tokens.length === 1 && term !== '' && isWhole ? term : undefined;
  }
}

/** "Electric car" and "electric cars". A name, as in "Samsung Electronics", has no other form, and then this does no harm. */
function otherNumberOf(name: string): string {
  if (/[^su]s$/.test(name)) return name.replace(/ies$/, 'ys').replace(/(?<=ch|sh|x|ss)es$|s$/, '');
  return /[^aeiou]y$/.test(name) ? `${name.slice(0, -1)}ies` : name + (/(?:ch|sh|[sx])$/.test(name) ? 'es' : 's');
}

function checkLengths(entries: readonly string[], longest: number): void {
  const entry = entries.find((given) => given.length > longest || foldName(given).length > longest);
  if (entry === undefined) return;
  throw new Error(`"${entry.slice(0, 40)}…" is over ${longest} characters. Put one word or name on each line.`);
}
