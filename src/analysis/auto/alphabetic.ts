import { unitAt } from '../code-units.ts';
import { withoutAccents } from './characters.ts';
import type { Inflections } from './english/inflection.ts';
import { lookUp, reading } from './english/word-table.ts';
import { FILE_ENDINGS, HYPHENATED_TERMS, NAMES_IN_DISGUISE, POSSESSIVE_NAMES, PREFIXES } from './english/words.ts';
import { addToken, Gap, Kind, type Token, type Usage, type Word } from './token.ts';

/** Put before a word that its neighbours show to be part of a name, as "May" or "W." may be. */
export const IN_NAME = '^';

const PLAIN = /^[a-z]+$/;
const [SMALL, CAPITAL, DIGIT, SEPARATOR, OTHER] = [1, 2, 4, 8, 16];
/** By ASCII code. */
const CHARACTERS = Uint8Array.from(
  { length: 0x80 },
  (_, code) =>
    1 << [/[a-z]/, /[A-Z]/, /\d/, /[.,]/, /./s].findIndex((pattern) => pattern.test(String.fromCharCode(code))),
);
const MODEL_FAMILY = /^\p{L}{3,}$/u;
const TWO_PARTS = /^(\p{L}+)-(\p{L}+)('s)?$/u;
const FIGURE = /^\d+(?:[.,]\d+)*$/;
const COMMAS = /,/g;
const NUMBER = /^\p{Nd}+(?:[.,]\p{Nd}+)*(?:st|nd|rd|th|s)?$/u;
/** A number with its unit, as in 70cm; 5g, 3d and 401k are names. */
const AMOUNT = /^(?!\d[dgk]$|401k$)\p{Nd}[\p{Nd}.,]*[a-z]{1,3}\d?$|^\d{4,}[A-Z]$|^\d+\.\d+\p{L}{1,3}$/u;
/** A month or a part of a year with its number: APR7, 15Mar, mid-2020. */
const DATE = /^(?:\d\d?)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mid|end|early|late)\d*$/;
const TEAM_WITH_NUMBER = /^\d\ders$/;
/** In Korean: 5·18. */
const EVENT_DATE = /^\d\d?[·ㆍ‧∙⋅・ᆞ]\d\d?$/;
const ACRONYM_PLURAL = /^[A-Z]{2,}s$/;
const INITIALS = /^(?:\p{L}\.)+\p{L}$/u;
/** A full stop within a name or a number, unlike one that a sentence ends with and a space should have followed. */
const INNER_STOP = /\.(?:\p{Nd}|(?:js|ts|py|net|com|org|gov|edu|io|ai|co|kr|uk|x)(?!\p{L}))/iuy;
const LOOSE_STOP = /\.|(?<!\p{Nd}),|,(?!\p{Nd}{3}(?!\p{Nd}))/gu;
/** With its exchange: ACME.PA. */
const TICKER = /^[A-Z]{2,5}\.[A-Z]{1,2}$/;
const POSSESSIVE = /'s$/i;
/** As in the French "l'eau". */
const ELISION = /^(?:[cdjlmnst]|qu)'(?=\p{L}{3})/u;
/** Plain text's _italics_, unlike the name __proto__. */
const EMPHASIS = /^_(?=[^_])|(?<=[^_])_$/;
const RARE_WORD: Usage = reading('', Kind.noun);
const NAME: Usage = reading('', Kind.noun, 0, 0, 3);
const prefixes = new Set(PREFIXES);
const possessiveNames = new Set(POSSESSIVE_NAMES);

/** Reads the words of scripts that put spaces between them. Latin letters lose their accents, and English its inflections. */
export class AlphabeticReader {
  private readonly inflections: Inflections;

  constructor(inflections: Inflections) {
    this.inflections = inflections;
  }

  /** `text` is letters and digits, with the marks that may join them. */
  read(text: string, word: Word): void {
    if (word.tokens.length === 0 && this.addSimple(text, word)) return;
    if (text === '&' || text === '%') addToken(word, text, '', text === '&' ? Kind.ampersand : Kind.unit);
    else if (text.startsWith(IN_NAME)) addName(text.slice(IN_NAME.length), word);
    else if (text[1] === '/') addSlashed(text, word);
    else if (!text.includes('-') || !this.addCompound(text, word)) this.readParts(text, word);
  }

  /** Adds a plain word or a figure, and says whether it was one. They are nearly all new spellings, and need few patterns. */
  addSimple(text: string, word: Word): boolean {
    const characters = charactersOf(text);
    if (characters <= (SMALL | CAPITAL)) this.addPlain(text, characters === SMALL ? text : text.toLowerCase(), word);
    else if (characters === DIGIT || (characters === (DIGIT | SEPARATOR) && FIGURE.test(text))) addNumber(word, text);
    else return false;
    return true;
  }

  /** Adds a word with a hyphen as one token, if it is also written without: Wi-Fi, start-up. */
  private addCompound(text: string, word: Word): boolean {
    const [, first, second, possessive = ''] = TWO_PARTS.exec(text) ?? [];
    const closed = first && withoutAccents((first + second).toLowerCase());
    if (!closed || !lookUp(closed)?.frequency || this.inflections.read(closed).kind >= Kind.stop) return false;
    this.addWhole(first + second.toLowerCase() + possessive, word);
    word.tokens[word.tokens.length - 1].text = `${first}-${second}`;
    return true;
  }

  private readParts(text: string, word: Word): void {
    for (let start = 0, end = 0; end < text.length; start = end + 1) {
      end = text.indexOf('-', start);
      if (end < 0) end = text.length;
      if (start > 0) word.gap = Math.max(word.gap, Gap.hyphen);
      // The last full stop of initials is added to them again.
      const part = text.slice(start, end < text.length && text[end - 1] === '.' ? end - 1 : end);
      if ((part.includes('.') || part.includes(',')) && !NUMBER.test(part)) this.readDotted(part, word);
      else this.addJoined(part, word);
    }
  }

  private readDotted(text: string, word: Word): void {
    const initials = text.replace(POSSESSIVE, '');
    if (INITIALS.test(initials)) {
      const term = withoutAccents(initials.replaceAll('.', '').toLowerCase());
      addToken(
        word,
        `${initials}.`,
        term,
        /^(?:eg|ie|am|pm|na)$/.test(term) ? Kind.vague : Kind.noun,
        usageOfCode(initials),
      );
      if (initials !== text) word.gap = Gap.pause;
      return;
    }
    let start = 0;
    for (const { index } of text.matchAll(LOOSE_STOP)) {
      INNER_STOP.lastIndex = index;
      if (INNER_STOP.test(text)) continue;
      this.addJoined(text.slice(start, index), word);
      word.gap = text[index] === '.' ? Gap.sentence : Gap.pause;
      start = index + 1;
    }
    this.addJoined(text.slice(start), word);
    const last = word.tokens.at(-1);
    if (TICKER.test(text)) for (const token of word.tokens.slice(-2)) token.kind = Kind.vague;
    else if (last && start > 0 && (start === text.length - 1 || FILE_ENDINGS.includes(last.term)))
      last.kind = Kind.vague;
  }

  /** Keeps "F-16", "x-ray" and "non-profit" whole, while "oil-rich" stays two terms. */
  private addJoined(text: string, word: Word): void {
    if (text === '') return;
    const last = word.tokens.at(-1);
    if (last && word.gap === Gap.hyphen && last.kind !== Kind.number) {
      const isPrefix = prefixes.has(last.term) && /^\p{L}/u.test(text);
      const isModel = last.kind < Kind.stop && sortAt(text, 0) > CAPITAL && /^\p{Nd}/u.test(text);
      if (isPrefix || isModel || (word.tokens.length === 1 && last.text.length <= 2 && /^\p{L}$/u.test(last.text))) {
        this.addWhole(text, word);
        if (word.tokens.at(-1) === last) return;
        const tail = word.tokens.pop() as Token;
        const term = withoutAccents(last.text.toLowerCase()).replaceAll('-', '') + tail.term;
        let joinedKind: number = tail.kind === Kind.participle ? Kind.adjective : Kind.noun;
        if (isModel && DATE.test(term)) joinedKind = Kind.number;
        if (isModel && MODEL_FAMILY.test(last.text) && !HYPHENATED_TERMS.has(term)) {
          // "GPT-4" is found by "gpt" too, as "GPT 4" is.
          word.tokens.push({ ...tail, text: `-${tail.text}`, term, kind: joinedKind, gap: Gap.none });
          last.usage = usageOfCode(last.text);
          return;
        }
        const isOpen = isPrefix && (tail.kind < Kind.vague || tail.kind === Kind.adverb);
        last.term = HYPHENATED_TERMS.get(term) ?? term;
        last.text += `-${tail.text}`;
        last.kind = isOpen ? tail.kind : joinedKind;
        last.usage = isOpen ? reading('', tail.kind, tail.usage?.verbLevel) : usageOfCode(last.text);
        last.isPossessive = tail.isPossessive;
        return;
      }
    }
    this.addWhole(text, word);
  }

  private addWhole(text: string, word: Word): void {
    if (this.addSimple(text, word)) return;
    const lower = withoutAccents(text.toLowerCase());
    if (PLAIN.test(lower)) {
      this.addPlain(text, lower, word);
    } else if (NUMBER.test(lower)) {
      addNumber(word, text, lower);
    } else if (EVENT_DATE.test(lower)) {
      addToken(word, text.replace(/\D/, '·'), lower.replace(/\D/, '.'), Kind.noun, NAME);
    } else if (TEAM_WITH_NUMBER.test(lower)) {
      addToken(word, text, lower, Kind.plural, NAME);
    } else if (EMPHASIS.test(text)) {
      this.addWhole(text.replace(EMPHASIS, ''), word);
    } else if (lower.includes("'") && this.inflections.read(lower).kind >= Kind.stop) {
      addToken(word, text, lower, this.inflections.read(lower).kind);
    } else if (POSSESSIVE.test(text) && text.length > 2) {
      this.addPossessive(text, word);
    } else if (ELISION.test(text)) {
      this.addElided(text, word);
    } else if (/[\p{L}\p{N}]/u.test(text)) {
      addToken(
        word,
        text,
        HYPHENATED_TERMS.get(lower) ?? lower,
        AMOUNT.test(text) || DATE.test(lower) ? Kind.number : Kind.noun,
        usageOfCode(text),
      );
    }
  }

  private addPlain(text: string, lower: string, word: Word): void {
    const usage = this.inflections.read(lower);
    const { base, kind } = usage;
    if (text === lower) addToken(word, text, base, kind === Kind.noun && text.length === 1 ? Kind.vague : kind, usage);
    else if (text[text.length - 1] === 's' && ACRONYM_PLURAL.test(text))
      addToken(word, text, lower.slice(0, -1), Kind.plural, NAME);
    else addToken(word, text, base, kind, hasInnerCapital(text) ? NAME : usage);
  }

  /** "L'eau" starts a phrase, but "d'Italia" goes on with a name. */
  private addElided(text: string, word: Word): void {
    const rest = text.replace(ELISION, '');
    const isInName = /^d'\p{Lu}/u.test(text);
    if (!isInName) word.gap = Gap.pause;
    const count = word.tokens.length;
    this.addWhole(rest, word);
    const token = word.tokens[count];
    if (isInName && token) token.text = `d'${token.text}`;
  }

  private addPossessive(text: string, word: Word): void {
    const owner = text.slice(0, -2);
    const count = word.tokens.length;
    if (NAMES_IN_DISGUISE.includes(owner)) addName(owner, word);
    else this.addWhole(owner, word);
    const token = word.tokens.length > count ? word.tokens.at(-1) : undefined;
    if (token && possessiveNames.has(owner.toLowerCase()) && /^\p{Lu}/u.test(text)) {
      Object.assign(token, { text, kind: Kind.noun, usage: NAME });
      return;
    }
    if (token) token.isPossessive = true;
    word.gap = Gap.pause;
  }
}

function sortAt(text: string, index: number): number {
  const unit = unitAt(text, index);
  return unit < 0x80 ? CHARACTERS[unit] : OTHER;
}

/** The sorts of character that a text has, as bits. */
function charactersOf(text: string): number {
  const { length } = text;
  let found = length === 0 ? OTHER : 0;
  for (let i = 0; i < length; i++) found |= sortAt(text, i);
  return found;
}

/** As in "iPhone". */
function hasInnerCapital(text: string): boolean {
  for (let i = 1, { length } = text; i < length; i++)
    if (sortAt(text, i) === CAPITAL && sortAt(text, i - 1) === SMALL) return true;
  return false;
}

/** A word such as "B2B" or "O'Brien", or one in another alphabet. */
function usageOfCode(text: string): Usage {
  return text === text.toLowerCase() ? RARE_WORD : NAME;
}

function addName(text: string, word: Word): void {
  const kind = text === 'May' ? Kind.month : text === 'v.' ? Kind.nameParticle : Kind.noun;
  addToken(word, text, text.toLowerCase().replace('.', ''), kind, NAME);
}

/** Two letters with a slash. In capitals they name something, as I/O does, and unlike "w/o" and "m/s". */
function addSlashed(text: string, word: Word): void {
  const term = text.toLowerCase();
  addToken(word, text, term, text === term || term === 'n/a' ? Kind.vague : Kind.noun, NAME);
}

function addNumber(word: Word, text: string, lower = text): void {
  addToken(word, text, lower.includes(',') ? lower.replace(COMMAS, '') : lower, Kind.number);
}
