import { type Analysis, type Analyzer, MAX_TOKEN_LENGTH } from '../analyzer.ts';
import { cleanText } from '../cleaning/clean-text.ts';
import { HASH_SEED, hashUnit, Vocabulary } from '../vocabulary.ts';
import { IN_NAME } from './alphabetic.ts';
import { Class, classAt, classes } from './characters.ts';
import {
  endAfterInitials,
  endWithPossessive,
  endWithSigns,
  endWithSlash,
  followsCloser,
  HANGUL,
  isBracket,
  isShouted,
  isSingleQuote,
  isWrapped,
  runsOn,
  startsDotNet,
} from './context.ts';
import { dependsOnNeighbours, isHonorific, isInitial, isInName } from './english/name-context.ts';
import { isSyllable } from './korean/hangul.ts';
import { bylineAt, isBareNoun, isHanja, isInnerDot, isWeekday } from './korean/neighbours/marks.ts';
import { mayEndInSuffix, respelledByWordAfter } from './korean/neighbours/word-after.ts';
import { LONGEST_AMBIGUOUS, mayBeAmbiguous, respelledByWordBefore } from './korean/neighbours/word-before.ts';
import { ATTACHED, BARE_NOUN, IN_BYLINE } from './korean/written-word.ts';
import { composed } from './names.ts';
import { NAME, type Rules } from './rules.ts';
import { Gap } from './token.ts';
import { segment } from './unspaced.ts';
import { HANJA } from './word-reader.ts';
import { TokenWriter } from './writing/token-writer.ts';

const LONGEST_UNSPACED_RUN = 200;
const FIRST_JAMO = 0x1100;
const [NEWLINE, SPACE, PERCENT, AMPERSAND, OPENING, HYPHEN, DOT, SLASH, NINE, FIRST_SMALL_LETTER, SMALL_S, SMALL_V] =
  Buffer.from('\n %&(-./9asv');
const FIRST_NON_ASCII = 0x80;

/** One pass that cuts a text into written words. What each means is worked out once, and then found by its spelling. */
export class AutoAnalyzer implements Analyzer {
  readonly vocabulary = new Vocabulary();
  readonly fingerprint: string;
  private readonly rules: Rules;
  private readonly writer: TokenWriter;
  private units: Uint16Array = new Uint16Array(0);
  /** Where the latest name or unspaced word ended. */
  private attachedAt = -1;
  private isInSingleQuotes = false;

  constructor(rules: Rules, ngrams: readonly [number, number], fingerprint: string) {
    this.rules = rules;
    this.writer = new TokenWriter(rules, this.vocabulary, ngrams);
    this.fingerprint = fingerprint;
  }

  analyze(given: string): Analysis {
    const { names } = this.rules;
    const text = names ? composed(cleanText(given)) : cleanText(given);
    this.units = this.writer.begin(text);
    this.attachedAt = -1;
    this.isInSingleQuotes = false;
    let from = 0;
    for (let match = names?.next(text, 0); match; match = names?.next(text, from)) {
      this.scan(text, from, match.start);
      this.writer.addSpelling(NAME + text.slice(match.start, match.end).replace(/\s+/g, ' '));
      this.attachedAt = match.end;
      from = endWithPossessive(text, match.end);
      if (from > match.end) this.widen(Gap.pause);
    }
    this.scan(text, from, text.length);
    return this.writer.finish();
  }

  private scan(text: string, from: number, to: number): void {
    const { units, writer } = this;
    const table = classes;
    // No word runs past this.
    units[to] = 0;
    for (let i = from; i < to; ) {
      let unit = units[i];
      if (unit === SPACE) {
        // Three spaces part the columns of a table.
        if (writer.gap < Gap.space) writer.gap = Gap.space;
        else if (writer.gap === Gap.space && units[i + 1] === SPACE) writer.gap = Gap.pause;
        i++;
        continue;
      }
      if (unit < FIRST_NON_ASCII && table[unit] === Class.letter) {
        i = writer.addRecentWords(i, to);
        unit = units[i];
        if (unit === SPACE || i === to) continue;
      }
      if (unit === NEWLINE) {
        i = this.passNewline(text, i, to);
        continue;
      }
      if (table[unit] !== Class.letter && !this.startsWord(text, i)) {
        i = this.passOther(text, i, to);
        continue;
      }
      const start = i;
      let hash = HASH_SEED;
      let runs = 0;
      do {
        runs++;
        do {
          hash = hashUnit(hash, unit);
          unit = units[++i];
        } while (table[unit] === Class.letter);
      } while (unit !== SPACE && i < to && this.continuesWord(text, i, to));
      const length = i - start;
      const first = units[start];
      if (
        length > MAX_TOKEN_LENGTH ||
        (unit === SLASH && length === 1 && first > NINE && first < FIRST_NON_ASCII) ||
        (unit !== SPACE && (table[unit] === Class.sign || (unit === DOT && length > 2 && units[i - 2] === DOT))) ||
        (first >= FIRST_JAMO
          ? (start > 0 && units[start - 1] !== SPACE) || (unit === OPENING && isBareNoun(text, start))
          : length <= 4 &&
            (first < FIRST_SMALL_LETTER || first === SMALL_V) &&
            dependsOnNeighbours(units, start, length))
      ) {
        i = this.takeInContext(text, start, i, to);
        continue;
      }
      // A lone capital or "v" must come this way each time, since it may be an initial.
      const isPlain = runs === 1 && (length > 1 || (first >= FIRST_SMALL_LETTER && first !== SMALL_V) || first <= NINE);
      if (first < FIRST_NON_ASCII) writer.addWord(start, length, hash, isPlain);
      else if (
        isSyllable(first) &&
        (mayEndInSuffix(length, units[i - 1]) || (length <= LONGEST_AMBIGUOUS && mayBeAmbiguous(hash)))
      ) {
        const word = text.slice(start, i);
        const spelling = respelledByWordAfter(word, text, i) || respelledByWordBefore(word, text, i);
        if (spelling === '') writer.addWord(start, length, hash, false);
        else writer.addSpelling(spelling);
      } else writer.addWord(start, length, hash, false);
      if (unit !== SPACE) continue;
      writer.gap = Gap.space;
      i++;
    }
  }

  private classAt(text: string, index: number): number {
    const found = classes[this.units[index]];
    return found === Class.unknown || found === Class.surrogate ? classAt(text, index) : found;
  }

  private startsWord(text: string, index: number): boolean {
    if (this.units[index] === DOT) return this.writer.gap >= Gap.space && startsDotNet(text, index);
    return this.classAt(text, index) === Class.letter;
  }

  private continuesWord(text: string, index: number, to: number): boolean {
    const found = this.classAt(text, index);
    if (found === Class.pause) return index + 1 < to && isInnerDot(text, index);
    return (
      found === Class.letter ||
      (found === Class.joiner && index + 1 < to && this.classAt(text, index + 1) === Class.letter)
    );
  }

  private passOther(text: string, index: number, to: number): number {
    const found = this.classAt(text, index);
    if (found === Class.unspaced) return this.takeUnspaced(text, index, to);
    if (found === Class.newline) return this.passNewline(text, index, to);
    const unit = this.units[index];
    if (unit === AMPERSAND && this.writer.gap === Gap.space && this.units[index + 1] <= SPACE) {
      this.writer.addSpelling('&');
      return index + 1;
    }
    // It tells "Apple 17%" from "iPhone 17".
    if (unit === PERCENT) this.writer.addSpelling('%');
    if (isSingleQuote(unit)) this.passSingleQuote(index);
    if (found === Class.sentenceEnd || unit === DOT) this.writer.gap = Gap.sentence;
    else if (isBracket(unit, this.units[index + 1])) this.widen(Gap.bracket);
    else this.widen(found === Class.space && text[index] !== '\t' ? Gap.space : Gap.pause);
    return index + 1;
  }

  /** After an "s" it shows an owner, as in "workers' pay", unless it closes a quotation. */
  private passSingleQuote(index: number): void {
    const { units, writer } = this;
    const endsWord = writer.gap === Gap.touch;
    if (endsWord && !this.isInSingleQuotes && units[index - 1] === SMALL_S && units[index + 1] <= SPACE)
      writer.markPossessive();
    this.isInSingleQuotes = !endsWord && units[index + 1] > SPACE;
  }

  private widen(gap: number): void {
    if (gap > this.writer.gap) this.writer.gap = gap;
  }

  /** A line break ends a sentence, unless the text is hard-wrapped there. The first line is the title. */
  private passNewline(text: string, at: number, to: number): number {
    let next = at + 1;
    while (next < to && this.classAt(text, next) === Class.space) next++;
    const { lineStart } = this.writer;
    const wraps =
      lineStart > 0 &&
      this.writer.gap < Gap.sentence &&
      (isWrapped(at - lineStart, this.units[next], next > at + 1) || runsOn(text, lineStart, at));
    this.widen(wraps ? Gap.space : Gap.sentence);
    this.writer.lineStart = at + 1;
    return next;
  }

  /** Takes a word whose meaning may depend on what touches it, and returns where to go on. */
  private takeInContext(text: string, start: number, wordEnd: number, to: number): number {
    const { units } = this;
    const byline = units[start] >= FIRST_JAMO && bylineAt(text, start);
    if (byline && start + byline.length <= to) {
      for (const word of byline.split(' ')) this.writer.addSpelling(IN_BYLINE + word);
      return start + byline.length;
    }
    let from = start;
    while (wordEnd - from > MAX_TOKEN_LENGTH) from = this.takeStretch(text, from, wordEnd);
    let end = wordEnd;
    if (classes[units[end]] === Class.sign) end = Math.min(endWithSigns(text, end), to);
    else if (units[end] === DOT && units[end + 1] === HYPHEN) end = Math.min(endAfterInitials(text, end), to);
    else if (units[end] === SLASH) end = Math.min(endWithSlash(text, end), to);
    const written = text.slice(from, end);
    if (isWeekday(text, from, end)) this.widen(Gap.pause);
    else if (units[from] >= FIRST_JAMO && (from === this.attachedAt || followsCloser(text, from))) {
      this.writer.addSpelling(ATTACHED + written);
    } else if (units[from] >= FIRST_JAMO && isBareNoun(text, from)) this.writer.addSpelling(BARE_NOUN + written);
    else if (isInitial(text, from, end) && end < to) {
      this.writer.addSpelling(`${IN_NAME}${written}.`);
      return end + 1;
    } else if (isInName(text, from, end)) this.writer.addSpelling(IN_NAME + written);
    else if (end > from) this.writer.addSpelling(isShouted(text, from, end) ? written.toLowerCase() : written);
    if (end > wordEnd) this.attachedAt = end;
    // The last full stop of "U.S." ends no sentence.
    return units[end] === DOT && (isHonorific(text, from, end) || /\.\p{L}$/u.test(written)) ? end + 1 : end;
  }

  /** Korean without spaces, or a list without them, is read in stretches. Anything else this long is no word. */
  private takeStretch(text: string, start: number, wordEnd: number): number {
    const limit = start + MAX_TOKEN_LENGTH;
    let cut = limit;
    while (cut > start && this.classAt(text, cut) !== Class.joiner) cut--;
    if (cut > start) {
      this.writer.addSpelling(text.slice(start, cut));
      this.widen(Gap.pause);
      return cut + 1;
    }
    if (HANGUL.test(text.slice(start, limit))) {
      for (cut = limit; cut > start + 1 && !/[가-힣\u1100-\u1112]/.test(text[cut]); ) cut--;
      if (cut > start + 1) {
        this.writer.addSpelling(text.slice(start, cut));
        return cut;
      }
    }
    for (cut = limit; cut < wordEnd && this.classAt(text, cut) === Class.letter && !isSyllable(this.units[cut]); )
      cut++;
    this.widen(Gap.pause);
    return cut < wordEnd && this.classAt(text, cut) === Class.joiner ? cut + 1 : cut;
  }

  private takeUnspaced(text: string, start: number, to: number): number {
    let end = start + 1;
    while (end < to && end - start < LONGEST_UNSPACED_RUN && this.classAt(text, end) === Class.unspaced) end++;
    const words = segment(text.slice(start, end));
    // The cut may have split the last word, which is read again with what follows.
    if (end - start === LONGEST_UNSPACED_RUN && words.length > 1) end -= (words.pop() as string).length;
    const mark = isHanja(text, start, end) ? HANJA : '';
    for (const word of words) this.writer.addSpelling(mark + word);
    this.attachedAt = end;
    return end;
  }
}
