import { resolveStopWords } from '../stop-words.ts';
import { AlphabeticReader } from './alphabetic.ts';
import { normalize, UNSPACED } from './characters.ts';
import { HANGUL } from './context.ts';
import { Inflections } from './english/inflection.ts';
import { isSyllable } from './korean/hangul.ts';
import { readKorean } from './korean/written-word.ts';
import { Gap, Kind, type Token, type Word } from './token.ts';
import { readUnspaced } from './unspaced.ts';

/** Put before Hanja in Korean text, where 與 is the ruling party and not Chinese for "and". */
export const HANJA = '(';

const ASCII = /^[ -~]*$/;
const MOST_JOINED_TOKENS = 6;

/** A written word to its tokens, whatever its scripts. This is the slow path, which runs once for each spelling. */
export class WordReader {
  private readonly alphabetic = new AlphabeticReader(new Inflections(resolveStopWords({ stopWords: 'english' })));

  read(written: string): Word {
    const word: Word = { tokens: [], gap: Gap.none };
    if (isSyllable(written.charCodeAt(0))) readKorean(written, this.alphabetic, word);
    else if (this.alphabetic.addSimple(written, word)) return word;
    else if (ASCII.test(written)) this.alphabetic.read(written, word);
    else if (HANGUL.test(written)) readKorean(written, this.alphabetic, word);
    else if (written[0] === HANJA) readUnspaced(normalize(written.slice(1)), word, true);
    else if (UNSPACED.test(written)) readUnspaced(normalize(written), word, false);
    else this.alphabetic.read(normalize(written), word);
    if (word.tokens.length > 1) shareKinds(word.tokens);
    return word;
  }
}

/** Tokens that are joined make one word of a phrase, so they all get the kind of the whole. */
function shareKinds(tokens: Token[]): void {
  for (let start = 0, end = 1; start < tokens.length; start = end++) {
    while (end < tokens.length && tokens[end].gap <= Gap.hyphen && end - start < MOST_JOINED_TOKENS) end++;
    if (end < tokens.length && tokens[end].gap <= Gap.hyphen) tokens[end].gap = Gap.pause;
    if (end - start === 1) continue;
    const joined = tokens.slice(start, end);
    const kind = kindOfJoined(joined);
    for (const token of joined) token.kind = kind;
  }
}

function kindOfJoined(tokens: readonly Token[]): number {
  const { kind, gap, text } = tokens[tokens.length - 1];
  const startsInNumber = tokens[0].kind === Kind.number;
  if (
    gap === Gap.none
      ? startsInNumber || (kind === Kind.number && text[0] === '-')
      : startsInNumber && kind >= Kind.vague
  )
    return Kind.number;
  // A size, unlike 2-butanol and 7-Eleven: 200-page.
  if (startsInNumber && /^\d[\d,.]+ [a-z]+$/.test(`${tokens[0].text} ${text}`)) return Kind.number;
  if (kind !== Kind.vague && tokens.some((token) => token.kind === Kind.negator)) return Kind.predicate;
  if (tokens.every((token) => token.kind >= Kind.vague)) return Kind.vague;
  if (kind === Kind.pluralOrVerb) return Kind.plural;
  if (kind === Kind.gerund || kind === Kind.adjectiveOrNoun) return Kind.adjectiveOrNoun;
  if (
    kind === Kind.participle ||
    kind === Kind.past ||
    (gap === Gap.hyphen && kind >= Kind.vague && kind < Kind.number)
  )
    return Kind.adjective;
  const isKept = kind === Kind.plural || kind === Kind.lastNoun || kind === Kind.adjective;
  return isKept || (kind >= Kind.action && kind < Kind.vague) ? kind : Kind.noun;
}
