import { isSyllable } from '../analysis/auto/korean/hangul.ts';
import { BREAK_BITS, BREAK_MASK, Break, stopCode } from '../analysis/auto/positions/word-order.ts';
import { isScrap, OPEN, type TermParts } from './term-parts.ts';
import type { Token } from './token-reader.ts';

/** Two syllables with a space between them met by chance: 한 전 총리 is not 한전. */
const SHORTEST_SPACED = 3;
const NO_MATCH = -1;

/** A document's tokens in order, as `readOrder` gives them. */
export interface Tokens {
  readonly codes: Int32Array;
  readonly size: number;
  readonly dictionary: readonly string[];
}

/** One word of a phrase. Korean words in a row are one piece, since their spacing makes no difference. */
interface Piece {
  text: string;
  /** For a word that has no term: what stands for it among a document's tokens. */
  readonly stopWord: number | undefined;
  /** By index in `text`: the largest break that a document may have where a token of the query starts. */
  readonly breaks: number[];
  isPrefix: boolean;
}

function touchesHangul(text: string, index: number): boolean {
  return isSyllable(text.charCodeAt(index - 1)) || isSyllable(text.charCodeAt(index));
}

/** Where a document may start a new token within a piece. */
function mayPart({ text, breaks }: Piece, index: number): boolean {
  return breaks[index] !== undefined || (text.length >= SHORTEST_SPACED && touchesHangul(text, index));
}

export interface PhraseOptions {
  /** The last token stands for every word that starts with it. */
  readonly isPrefix?: boolean;
  /** It is found only within one term of a document. */
  readonly isOneToken?: boolean;
}

/** One or more words, in order and side by side. */
export class Phrase {
  /** Every document that has the phrase holds a key of each list. */
  readonly needs: readonly (readonly string[])[];
  /** A document that holds this key has the phrase. */
  readonly key: string | undefined;
  /** The token at which a match starts holds one of these, unless it is a stop word. */
  readonly firstKeys: readonly string[];
  /** Its terms as keys, which decide when the order of a document is lost. */
  readonly terms: readonly string[];
  /** Equal for two phrases that find the same. */
  readonly id: string;
  /** Whether `key` is the only way to have it. */
  readonly isPlain: boolean;
  readonly startsWithStopWord: boolean;
  /** No match has more tokens. */
  readonly mostTokens: number;
  private readonly pieces: Piece[] = [];
  private readonly parts: TermParts;
  /** The term at which a match starts holds this, since only Hangul and spaces can part a piece. */
  private readonly initial: string;
  /** Whether a piece may be several tokens of a document. */
  private readonly maySpread: boolean;

  constructor(
    tokens: readonly Token[],
    parts: TermParts,
    { isPrefix = false, isOneToken = false }: PhraseOptions = {},
  ) {
    const { pieces } = this;
    const joinsHangul = parts.isEnabled;
    this.parts = parts;
    this.maySpread = joinsHangul && !isOneToken;
    for (const { term, written, before } of tokens) {
      const text = term === '' ? written.toLowerCase() : parts.keyOf(term);
      const last = pieces.at(-1);
      const allowed = Math.max(before, Break.pause);
      const follows = last !== undefined && last.stopWord === undefined && term !== '';
      if (follows && joinsHangul && touchesHangul(last.text + text, last.text.length)) {
        last.breaks[last.text.length] = allowed;
        last.text += text;
      } else {
        pieces.push({
          text,
          stopWord: term === '' ? ~stopCode(written) : undefined,
          breaks: [allowed],
          isPrefix: false,
        });
      }
    }
    pieces[pieces.length - 1].isPrefix = isPrefix;
    const edges = pieces.map((piece) => edgesOf(piece, this.maySpread));
    this.needs = edges.flatMap((lists, i) => (pieces[i].stopWord === undefined ? lists : []));
    this.startsWithStopWord = pieces[0].stopWord !== undefined;
    this.mostTokens = edges.reduce((sum, [heads]) => sum + heads.length, 0);
    this.firstKeys = edges[0][0];
    this.initial = /^[^ 가-힣]+/.exec(pieces[0].text)?.[0] ?? pieces[0].text.charAt(0);
    this.key = pieces.length === 1 ? this.firstKeys[0] : undefined;
    this.isPlain = pieces.length === 1 && this.firstKeys.length === 1;
    this.terms = tokens.flatMap(({ term }, i) =>
      term === '' ? [] : parts.keyOf(term) + (isPrefix && i === tokens.length - 1 ? OPEN : ''),
    );
    this.id = pieces.map(({ text, stopWord }) => (stopWord === undefined ? text : `(${text})`)).join(' ');
  }

  /** Counts its occurrences among the first `size` tokens, up to `most`. `spans` gets the first and last token of each. */
  count(tokens: Tokens, size: number, most: number, spans?: number[]): number {
    const { codes, dictionary } = tokens;
    const { stopWord } = this.pieces[0];
    const { initial } = this;
    let count = 0;
    for (let first = 0; first < size && count < most; first++) {
      const word = codes[first] >> BREAK_BITS;
      if (word < 0 ? word !== stopWord : !dictionary[word].includes(initial)) continue;
      const last = this.endOfMatch(tokens, size, first);
      if (last === NO_MATCH) continue;
      count++;
      spans?.push(first, last);
    }
    return count;
  }

  /** The last token of a match that starts within a token, or -1. */
  endOfMatch(tokens: Tokens, size: number, first: number): number {
    let last = this.matchAt(tokens, size, first, 0);
    const word = tokens.codes[first] >> BREAK_BITS;
    const starts = last !== NO_MATCH || word < 0 ? undefined : this.parts.of(tokens.dictionary[word])?.starts;
    for (let i = 1; starts && last === NO_MATCH && i < starts.length; i++)
      last = this.matchAt(tokens, size, first, starts[i]);
    return last;
  }

  /** The last token of the match that starts at an index in a token's term, or `NO_MATCH`. */
  private matchAt({ codes, dictionary }: Tokens, size: number, first: number, index: number): number {
    let token = first;
    let at = index;
    for (const piece of this.pieces) {
      const { text, breaks } = piece;
      let done = 0;
      do {
        if (token >= size) return NO_MATCH;
        if (token > first && at === 0 && (codes[token] & BREAK_MASK) > (breaks[done] ?? Break.none)) return NO_MATCH;
        const word = codes[token] >> BREAK_BITS;
        if (word < 0) {
          if (word !== piece.stopWord) return NO_MATCH;
          token++;
          break;
        }
        const parts = this.parts.of(dictionary[word]);
        const term = parts?.text ?? dictionary[word];
        const length = Math.min(term.length - at, text.length - done);
        if (length === 0) return NO_MATCH;
        for (let i = 0; i < length; i++) if (term.charCodeAt(at + i) !== text.charCodeAt(done + i)) return NO_MATCH;
        const end = at + length;
        done += length;
        if (done === text.length && piece.isPrefix) return token;
        if (isScrap(term, at, end) || (done < text.length && !(this.maySpread && mayPart(piece, done))))
          return NO_MATCH;
        if (end === term.length) {
          token++;
          at = 0;
        } else if (parts?.ends.includes(end)) at = term[end] === ' ' ? end + 1 : end;
        else return NO_MATCH;
      } while (done < text.length);
    }
    return at === 0 ? token - 1 : token;
  }
}

/** The keys that a piece's first token may hold, the whole piece first, and those that its last token may hold. */
function edgesOf(piece: Piece, maySpread: boolean): string[][] {
  const { text } = piece;
  const ending = piece.isPrefix ? OPEN : '';
  const [heads, tails] = [[text + ending], [text + ending]];
  for (let at = 1; maySpread && at < text.length; at++) {
    if (!mayPart(piece, at)) continue;
    heads.push(text.slice(0, at));
    tails.push(text.slice(at) + ending);
  }
  return heads.length === 1 ? [heads] : [heads, tails];
}
