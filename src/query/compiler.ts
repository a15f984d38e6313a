import { parseQuery, QueryError, type QueryNode, type WordsNode } from './parser.ts';
import { Phrase } from './phrase.ts';
import { type Condition, Query } from './query.ts';
import { type ReadingNode, spellOut } from './reading.ts';
import { joinedSpellings, prefixSpellings, spellingsOf } from './spellings.ts';
import { authorKey, groupKey } from './subject.ts';
import type { Token, TokenReader } from './token-reader.ts';

const LIKE_OPERATOR = /^(?:and|or|not|&&?|\|\|?|또는|혹은)$/i;
/** To leave one of these out cannot turn a query's meaning round, as it would with "or" and "without". */
const LINKING_WORD = /^(?:the|an?|of|and|&|for|in|on|at|to|및)$/i;

interface Compiled {
  readonly condition: Condition;
  readonly reading: ReadingNode;
}

function join(kind: 'and' | 'or', operands: readonly Condition[]): Condition {
  return operands.length === 1 ? operands[0] : { kind, operands };
}

function joinCompiled(kind: 'and' | 'or', operands: readonly Compiled[]): Compiled {
  const readings = operands.flatMap(({ reading }) => (reading.kind === kind ? reading.operands : reading));
  return {
    condition: join(
      kind,
      operands.map(({ condition }) => condition),
    ),
    reading: readings.length === 1 ? readings[0] : { kind, operands: readings },
  };
}

const termsIn = (tokens: readonly Token[]): string[] => tokens.flatMap(({ term }) => term || []);
const isPlainWord = (node: QueryNode | undefined): node is WordsNode =>
  node?.kind === 'words' && !node.isQuoted && !node.isPrefix;

/** Throws a `QueryError`. */
export function compileQuery(query: string, reader: TokenReader): Query {
  const compiler = new Compiler(query, reader);
  const { condition, reading: tree } = compiler.compile(parseQuery(query), false);
  return new Query(condition, { text: spellOut(tree), tree, notes: [...compiler.notes] });
}

class Compiler {
  readonly notes = new Set<string>();
  private readonly query: string;
  private readonly reader: TokenReader;

  constructor(query: string, reader: TokenReader) {
    this.query = query;
    this.reader = reader;
  }

  compile(node: QueryNode, inTitle: boolean): Compiled {
    switch (node.kind) {
      case 'group':
      case 'author': {
        const { kind, text } = node;
        return { condition: { kind, key: (kind === 'group' ? groupKey : authorKey)(text) }, reading: { kind, text } };
      }
      case 'words':
        return node.isPrefix ? this.prefix(node, inTitle) : this.words(node, inTitle);
      case 'title':
        return this.compile(node.operand, true);
      case 'not': {
        const { condition, reading } = this.compile(node.operand, inTitle);
        return { condition: { kind: 'not', operand: condition }, reading: { kind: 'not', operand: reading } };
      }
      case 'or':
        return joinCompiled(
          'or',
          node.operands.map((operand) => this.compile(operand, inTitle)),
        );
      case 'and':
        return joinCompiled(
          'and',
          runsOf(node.operands).map((run) =>
            Array.isArray(run) ? this.run(run, inTitle) : this.compile(run, inTitle),
          ),
        );
    }
  }

  private fail(reason: string, { position }: WordsNode): never {
    throw new QueryError(reason, this.query, position);
  }

  private words(node: WordsNode, inTitle: boolean): Compiled {
    const { reader } = this;
    const { text, isQuoted } = node;
    const all = reader.tokensOf(text);
    const terms = termsIn(all);
    const capitals = 'the operators are AND, OR and NOT, in capitals';
    // Where stop words are dropped, "not" is still a term. Unquoted, it is far more likely a mistyped NOT.
    if (/^not$/i.test(text) && !isQuoted && reader.termsOf('and').length === 0) this.fail(capitals, node);
    if (terms.length === 0) {
      const hint = LIKE_OPERATOR.test(text) ? `; ${capitals}` : '; it can be part of a phrase in quotes';
      this.fail(`the analyzer drops this word, so no document has it${hint}`, node);
    }
    // Without quotes, the sign in `17%` is not asked for.
    const tokens = isQuoted ? all : all.slice(0, all.findLastIndex(({ term }) => term !== '') + 1);
    return {
      condition: reader.hasWords
        ? { kind: 'words', spellings: spellingsOf(reader, text, tokens), inTitle }
        : this.allOf(tokens, inTitle),
      reading: { kind: isQuoted ? 'phrase' : 'word', text, terms, ...(inTitle && { field: 'title' }) },
    };
  }

  private prefix(node: WordsNode, inTitle: boolean): Compiled {
    if (!this.reader.hasWords) this.fail('* needs an analyzer that counts single words', node);
    const { stem, spellings } = prefixSpellings(this.reader, node.text);
    if (/^[\0-\u10ff]?$/.test(stem) && node.text.length < 2) this.fail('at least two letters must come before *', node);
    const kind = node.isQuoted ? 'phrase' : 'prefix';
    const terms = spellings[0].terms.map((key, i, { length }) => (i === length - 1 ? `${stem}*` : key));
    return {
      condition: { kind: 'words', spellings, inTitle },
      reading: { kind, text: `${node.text}*`, terms, ...(inTitle && { field: 'title' }) },
    };
  }

  /** Each term, anywhere. */
  private allOf(tokens: readonly Token[], inTitle: boolean): Condition {
    const each = tokens.filter(({ term }) => term !== '').map((token) => new Phrase([token], this.reader.parts));
    return join(
      'and',
      each.map((phrase) => ({ kind: 'words', spellings: [phrase], inTitle })),
    );
  }

  /** Words side by side may be one name, as `Samsung Electronics` is in a word list. Then either reading matches. */
  private run(run: readonly WordsNode[], inTitle: boolean): Compiled {
    const { reader } = this;
    const text = run.map((word) => word.text).join(' ');
    const apart = run.map((word) => termsIn(reader.tokensOf(word.text)));
    const tokens = run.some((word) => /^(?:or|not)$/i.test(word.text)) ? [] : reader.tokensOf(text);
    const [alone, together] = [new Set(apart.flat()), new Set(termsIn(tokens))];
    const hasNewTerm = [...together].some((term) => !alone.has(term));
    // In `Vitamin A`, a word that the analyzer drops by itself is part of a name.
    if (hasNewTerm && apart.some((terms) => terms.length === 0)) {
      const reading: ReadingNode = { kind: 'word', text, terms: [...together], ...(inTitle && { field: 'title' }) };
      return { condition: this.allOf(tokens, inTitle), reading };
    }
    const kept = run.filter((word, i) => {
      if (apart[i].length > 0 || i === run.length - 1 || !LINKING_WORD.test(word.text)) return true;
      this.notes.add(`The word "${word.text}" is left out. Put quotes around a phrase to keep it.`);
      return false;
    });
    const { condition, reading } = joinCompiled(
      'and',
      kept.map((word) => this.words(word, inTitle)),
    );
    const others = hasNewTerm ? [this.allOf(tokens, inTitle)] : [];
    const spellings = run.length === 2 && reader.hasWords ? joinedSpellings(reader, run[0].text, run[1].text) : [];
    if (spellings.length > 0) others.push({ kind: 'words', spellings, inTitle });
    return { condition: join('or', [condition, ...others]), reading };
  }
}

/** Adjacent plain words together, and every other operand alone. */
function runsOf(operands: readonly QueryNode[]): (QueryNode | WordsNode[])[] {
  const runs: (QueryNode | WordsNode[])[] = [];
  for (const [i, node] of operands.entries()) {
    const last = runs.at(-1);
    if (isPlainWord(node) && Array.isArray(last)) last.push(node);
    else runs.push(isPlainWord(node) && isPlainWord(operands[i + 1]) ? [node] : node);
  }
  return runs;
}
