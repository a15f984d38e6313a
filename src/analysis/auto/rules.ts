import { type AnalyzerOptions, MAX_TOKEN_LENGTH } from '../analyzer.ts';
import { resolveStopWords } from '../stop-words.ts';
import { WordFilter } from '../word-filter.ts';
import { normalize } from './characters.ts';
import { ACRONYMS_IN_DISGUISE, NAMES_IN_DISGUISE, NEGATION } from './english/words.ts';
import { isSyllable } from './korean/hangul.ts';
import { ATTACHED } from './korean/written-word.ts';
import type { NameFinder } from './names.ts';
import { Specificity } from './specificity.ts';
import { addToken, Gap, Group, Kind, type Token, type Usage, type Word } from './token.ts';
import { UserWords } from './user-words.ts';
import { WordReader } from './word-reader.ts';

/** Put before a spelling that `Rules.names` found. */
export const NAME = '=';
/** What users list is what they care about. */
const OWN_NAME: Usage = { verbLevel: 0, frequency: 0, nameLevel: 0, group: Group.none, specificity: Specificity.full };

/** The word reader with the user's choices: stop words, dictionary and synonyms. It is the same for every analyzer of a model. */
export class Rules {
  readonly names: NameFinder | undefined;
  private readonly reader = new WordReader();
  private readonly stopWords: ReadonlySet<string>;
  private readonly stopFilter: WordFilter;
  private readonly userWords: UserWords;
  /** Chinese, Japanese and Thai have no list that a user could choose, so theirs go with the default. */
  private readonly stopsAllFunctionWords: boolean;
  private readonly hasLists: boolean;

  constructor(options: AnalyzerOptions) {
    this.stopWords = resolveStopWords(options, ['english', 'korean']);
    this.stopFilter = new WordFilter(this.stopWords);
    this.stopsAllFunctionWords = options.stopWords === undefined;
    this.userWords = new UserWords(options, this.reader);
    this.names = this.userWords.names;
    this.hasLists = this.userWords.stopTerms.size + this.userWords.firstNames.size > 0;
  }

  /** A word has at least one token, since even a word without terms ends a phrase. */
  read(spelling: string): Word {
    if (spelling.startsWith(NAME)) return this.readName(spelling.slice(NAME.length));
    const word = this.reader.read(spelling);
    const { tokens } = word;
    const { firstNames, stopTerms } = this.userWords;
    // Most spellings are English nouns and figures, which only a user's own list could change.
    if (tokens.length === 1 && !this.hasLists && isNounOrFigure(tokens[0]) && !isSyllable(tokens[0].term.charCodeAt(0)))
      return word;
    const isNegation = tokens.length === 1 && tokens[0].kind >= Kind.stop && NEGATION.test(tokens[0].term);
    if (isNegation && this.stopsAllFunctionWords && !stopTerms.has(tokens[0].term)) {
      tokens[0].term = stopTerms.has('not') ? '' : 'not';
      return word;
    }
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i];
      if (!this.isStopped(token)) {
        if (!this.hasLists) continue;
        token.term = firstNames.get(token.term) ?? token.term;
        if (!stopTerms.has(token.term)) continue;
      }
      const joined = (i > 0 && token.gap <= Gap.hyphen) || (i + 1 < tokens.length && tokens[i + 1].gap <= Gap.hyphen);
      // "State-of-the-art" stays one word, unless a part is one that the user does not want to see.
      if (!joined || stopTerms.has(token.term)) {
        token.kind = Math.max(token.kind, Kind.stop);
        if (joined) for (const cut of tokens.slice(i, i + 2)) cut.gap = Gap.pause;
      }
      token.term = '';
    }
    if (tokens.length === 0)
      tokens.push(...wordOf('', '', spelling[0] === ATTACHED ? Kind.particle : Kind.stop).tokens);
    return word;
  }

  private readName(written: string): Word {
    const term = this.userWords.termOf(written);
    const kind = term === '' ? Kind.stop : Kind.noun;
    return wordOf(normalize(written), term, kind, OWN_NAME);
  }

  private isStopped(token: Token): boolean {
    const { text, term, kind } = token;
    if (term.length > MAX_TOKEN_LENGTH || (this.hasLists && this.userWords.stopTerms.has(term))) return true;
    // "Cans" is no form of the stop word "can".
    if (kind === Kind.number || kind === Kind.plural || kind === Kind.pluralOrVerb) return false;
    if (kind < Kind.stop && !(this.stopFilter.mayHave(term) && this.stopWords.has(term))) return false;
    if (kind < Kind.stop && NAMES_IN_DISGUISE.includes(text)) return false;
    if (ACRONYMS_IN_DISGUISE.includes(text) || text.endsWith('.')) {
      if (kind >= Kind.stop) token.kind = Kind.noun;
      return false;
    }
    return this.stopsAllFunctionWords || this.stopWords.has(term);
  }
}

function isNounOrFigure({ term, kind, usage }: Token): boolean {
  return term.length <= MAX_TOKEN_LENGTH && (kind === Kind.number || (usage !== undefined && kind <= Kind.plural));
}

function wordOf(text: string, term: string, kind: number, usage?: Usage): Word {
  const word: Word = { tokens: [], gap: Gap.none };
  addToken(word, text, term, kind, usage);
  return word;
}
