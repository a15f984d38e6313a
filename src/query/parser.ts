const MAX_QUERY_LENGTH = 4096;
const MAX_QUERY_DEPTH = 32;

/** How much of the query an error shows on each side of the fault. */
const CONTEXT = 40;
const WIDE = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\uff01-\uff60]/gu;
const TOKEN = /[()]|(?:(group|author|title):)?(?:["“]((?:\\["”\\]|[^"”])*)(["”]?)|([^\s()"“]+))/gu;
const OPERATORS = ['AND', 'OR', 'NOT'] as const;
/** As in `NOT채용` and `금리OR환율`, where the space is easy to lose while the keyboard is switched. */
const GLUED_OPERATOR = /(?:^|(?<=[^\p{sc=Latin}\P{L}]))(?:AND|OR|NOT)(?=$|[^\p{sc=Latin}\P{L}]|\p{Ll}{3})/u;

export interface WordsNode {
  readonly kind: 'words';
  /** Without quotes, and without the `*` of a prefix. */
  readonly text: string;
  readonly position: number;
  readonly isQuoted: boolean;
  readonly isPrefix: boolean;
}

type Leaf = WordsNode | { readonly kind: 'group' | 'author'; readonly text: string; readonly position: number };

export type QueryNode =
  | Leaf
  | { readonly kind: 'and' | 'or'; readonly operands: readonly QueryNode[] }
  | { readonly kind: 'not' | 'title'; readonly operand: QueryNode };

type Token =
  | Leaf
  | {
      readonly kind: (typeof OPERATORS)[number] | 'title:' | '(' | ')' | 'end';
      readonly text: string;
      readonly position: number;
    };

/** Its message gives the reason, then the query with a caret under the fault. */
export class QueryError extends Error {
  override readonly name = 'QueryError';
  readonly reason: string;
  /** An index into the query. */
  readonly position: number;

  constructor(reason: string, query: string, position: number) {
    const printable = (from: number, to: number): string => query.slice(from, to).replace(/[\p{C}\s]/gu, ' ');
    const before = printable(Math.max(0, position - CONTEXT), position);
    const caret = `${' '.repeat(before.replace(WIDE, '  ').length)}^`;
    const excerpt = before + printable(position, position + CONTEXT);
    super(`Bad match query at character ${position + 1}: ${reason}\n  ${excerpt}\n  ${caret}`);
    this.reason = reason;
    this.position = position;
  }
}

function tokenize(query: string): Token[] {
  const tokens = Array.from(query.matchAll(TOKEN), (match): Token[] => {
    const { 0: whole, 1: field, 2: quoted, 3: closing, 4: bare, index: position } = match;
    const start = position + (field ? field.length + 1 : 0);
    const next = query[position + whole.length] ?? '';
    const fail = (reason: string, at = start): never => {
      throw new QueryError(reason, query, at);
    };
    const plain = ([...OPERATORS, '(', ')'] as const).find((kind) => kind === whole);
    if (plain) return [{ kind: plain, text: whole, position }];
    if (closing === '') fail('this quote is never closed; within quotes, write \\" for a quote');
    const title: Token = { kind: 'title:', text: 'title:', position };
    if (whole === 'title:' && next === '(') return [title];
    if (/^(?:group|author|title):$/.test(whole)) {
      fail(`a ${whole === 'title:' ? 'word' : 'name'} must follow ${whole}, with no space`);
    }
    const text = quoted?.replace(/\\(["”\\])/g, '$1') ?? bare;
    if (field === 'group' || field === 'author') return [{ kind: field, text, position }];
    if (bare !== undefined) {
      // Other search boxes read these as operators, so taking them as plain words would match the wrong documents.
      if (/^[-!][\p{L}("“]/u.test(bare + next)) fail('write NOT to leave a word out');
      if (/^(?:group|author|title):/i.test(bare)) fail('write one of group:, author: and title:, in small letters');
      const glued = GLUED_OPERATOR.exec(bare);
      if (glued) fail(`put spaces around ${glued[0]}, or quotes around the word`, start + glued.index);
    }
    const isPrefix = /[\p{L}\p{N}\p{M}]\*$/u.test(text);
    const star = (bare === undefined ? /(?<=\p{L})\*(?=\s)/u : /\*/).exec(isPrefix ? text.slice(0, -1) : text);
    if (star) fail('* can only end a word, or the last word of a phrase', query.indexOf('*', start + star.index));
    const words: Token = {
      kind: 'words',
      text: isPrefix ? text.slice(0, -1) : text,
      position: start,
      isQuoted: bare === undefined,
      isPrefix,
    };
    return field ? [title, words] : [words];
  });
  return [...tokens.flat(), { kind: 'end', text: '', position: query.length }];
}

/** NOT binds tightest, then AND, which may be left out, then OR. */
export function parseQuery(query: string): QueryNode {
  if (query.length > MAX_QUERY_LENGTH) {
    throw new QueryError(`a query may have at most ${MAX_QUERY_LENGTH} characters`, query, MAX_QUERY_LENGTH);
  }
  const tokens = tokenize(query);
  let at = 0;

  function fail(reason: string, { position }: Token): never {
    throw new QueryError(reason, query, position);
  }

  function take(kind: Token['kind']): boolean {
    if (tokens[at].kind !== kind) return false;
    at++;
    return true;
  }

  function anyOf(depth: number): QueryNode {
    const operands = [allOf(depth)];
    while (take('OR')) operands.push(allOf(depth));
    return operands.length === 1 ? operands[0] : { kind: 'or', operands };
  }

  function allOf(depth: number): QueryNode {
    const operands = [operand(depth)];
    while (take('AND') || !['OR', ')', 'end'].includes(tokens[at].kind)) operands.push(operand(depth));
    return operands.length === 1 ? operands[0] : { kind: 'and', operands };
  }

  function operand(depth: number): QueryNode {
    const token = tokens[at++];
    const { kind, text } = token;
    if (depth > MAX_QUERY_DEPTH) fail(`a query may nest at most ${MAX_QUERY_DEPTH} deep`, token);
    if (token.kind === 'words' || token.kind === 'group' || token.kind === 'author') return token;
    if (kind === 'title:') return { kind: 'title', operand: operand(depth + 1) };
    if (kind === 'NOT') return { kind: 'not', operand: operand(depth + 1) };
    if (kind === '(') {
      const inner = anyOf(depth + 1);
      return take(')') ? inner : fail('this parenthesis is never closed', token);
    }
    if (kind !== 'end') fail(`a word is missing before ${text}`, token);
    return fail(at === 1 ? 'the query is empty' : `a word is missing after ${tokens[at - 2].text}`, token);
  }

  const tree = anyOf(0);
  return take('end') ? tree : fail('this parenthesis was never opened', tokens[at]);
}
