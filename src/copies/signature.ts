import { withoutHtml } from '../analysis/cleaning/html.ts';
import { copyUnits } from '../analysis/code-units.ts';
import { Gap, Kind, letterValue } from './word-code.ts';

/** Of a longer text, only the start, the end and the rough length are read. */
const MAX_CHARACTERS = 24_000;
const EXCERPT_LENGTH = 200;
const FULL_NUMBER = 13 ** 5;

/** A letter's entry in `characters` is its value and these flags. Other characters have a negative class. */
const [CAPITAL, UNCASED, FIGURE, NEGATION] = [1 << 20, 1 << 21, 1 << 22, 1 << 23];
const UNKNOWN = 0;
const [SPACE, DIGIT, SILENT, HYPHEN, COLON, SEPARATOR, NEWLINE, DECOMPOSED] = [-1, -2, -3, -4, -5, -6, -7, -8];
/** Marks a letter that is a word by itself, as in Chinese. */
const ALONE = 1 << 31;
const FIRST_CLASS = DECOMPOSED;
const KOREAN_OUTLET = /(?<=(?:일보|뉴스|신문|방송|경제|타임[스즈]|저널|통신|데일리|투데이|미디어|TV)\d{0,3})/y;

const characters = new Int32Array(0x10000);
/** By a word's flags. */
const KINDS = Uint8Array.from({ length: 16 }, (_, bits) => {
  const flags = bits * CAPITAL;
  if (flags & NEGATION) return Kind.negation;
  if (flags & FIGURE) return Kind.figure;
  if (flags & UNCASED) return Kind.uncased;
  return flags & CAPITAL ? Kind.capitalized : Kind.lower;
});

function classify(character: string): number {
  if (character === '\n') return NEWLINE;
  if (/[\u0300-\u036f\u1100-\u11ff\u3099\u309a\uff01-\uff5e]/.test(character)) return DECOMPOSED;
  if (/[0-9]/.test(character)) return DIGIT;
  if (/['’\p{Cf}\p{Variation_Selector}]/u.test(character)) return SILENT;
  if (/[-‐‑−]/.test(character)) return HYPHEN;
  if (character === ':') return COLON;
  if (/[|│–—―•<>\p{Ps}\p{Pe}]/u.test(character)) return SEPARATOR;
  if (!/[\p{L}\p{M}\p{N}\p{Sc}\p{So}\p{Cs}%+]/u.test(character) || /[ㆍ■-◿]/.test(character)) return SPACE;
  const lower = character.toLowerCase();
  let entry = letterValue(lower.charCodeAt(0));
  if (lower !== character) entry |= CAPITAL;
  else if (character.toUpperCase() === character) entry |= UNCASED;
  if (/[\p{N}\p{Sc}%]/u.test(character)) entry |= FIGURE;
  if (/[없않못不没沒無无未非]/.test(character)) entry |= NEGATION;
  return /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{So}]/u.test(character) ? entry | ALONE : entry;
}

function isDigit(unit: number): boolean {
  return unit >= 0x30 && unit <= 0x39;
}

// One text. Signing never pauses, and V8 reads a module's arrays faster than an object's.
const units = new Uint16Array(MAX_CHARACTERS + 64);
const unitBytes = Buffer.from(units.buffer);
const codes = new Int32Array(units.length);
const codesBuffer = codes.buffer;

/** The next call overwrites the result, which is the code of each word as written. No analyzer or word list affects it. */
export function borrowSignature(given: string): Int32Array {
  const text = shortened(withoutMarkup(given));
  let size = scan(text, false);
  if (size < 0) size = scan(shortened(text.normalize('NFKC')), true);
  return new Int32Array(codesBuffer, 0, size);
}

/** Fills `codes`, and returns how many they are, or -1 if the text must be normalized first. */
function scan(text: string, isNormalized: boolean): number {
  const end = copyUnits(text, units, unitBytes);
  units[end] = units[end + 1] = 0x20;
  let size = 0;
  let sum = 0;
  let order = 0;
  let flags = 0;
  let gap: number = Gap.space;
  let inTitle = true;
  for (let at = 0; at <= end; at = (at + 1) | 0) {
    let entry = characters[units[at]];
    while (entry > 0) {
      sum = (sum + entry) | 0;
      order = (order + (sum >> 4)) | 0;
      flags |= entry;
      at = (at + 1) | 0;
      entry = characters[units[at]];
    }
    if (entry !== SPACE && entry !== NEWLINE) {
      if (entry === UNKNOWN) {
        characters[units[at]] = classify(String.fromCharCode(units[at]));
        at--;
        continue;
      }
      if (entry === DECOMPOSED && !isNormalized) return -1;
      if (entry === SILENT || entry === DECOMPOSED) continue;
      if (entry === DIGIT || (entry === HYPHEN && flags === 0 && isDigit(units[at + 1]))) {
        // Up to six characters of a number are one letter, whose bits are the number in base 13. So two numbers never
        // have the same code. A sign and a decimal point count, and the commas of thousands do not.
        let number = entry === DIGIT ? units[at] - 0x2f : 12;
        for (let unit = units[at + 1]; number < FULL_NUMBER; unit = units[++at + 1]) {
          if (isDigit(unit)) number = 13 * number + unit - 0x2f;
          else if (unit === 0x2e && isDigit(units[at + 2])) number = 13 * number + 11;
          else if (unit !== 0x2c || !isDigit(units[at + 2])) break;
        }
        const bits = Math.imul(number, 0x9e3779b1);
        sum = (sum + ((bits & 0xffff) << 4) + 1) | 0;
        order = (order + (sum >> 4) + (bits >> 16)) | 0;
        flags |= FIGURE;
        if (number < FULL_NUMBER) continue;
        entry = SPACE;
      }
    }
    if (flags !== 0) {
      let kind = KINDS[flags >> 20];
      if (gap === Gap.separator && flags & UNCASED && endsOutlet(text, at)) {
        kind = Kind.outlet;
      }
      codes[size++] = (sum << 12) | ((order & 0x7f) << 5) | (kind << 2) | gap;
      sum = order = flags = 0;
      gap = Gap.space;
    }
    if (entry === SPACE) continue;
    if (entry < FIRST_CLASS) {
      codes[size++] = (entry << 12) | (((entry >> 4) & 0x7f) << 5) | (KINDS[(entry >> 20) & 15] << 2) | gap;
      gap = Gap.space;
    } else if (entry !== NEWLINE) {
      gap = Math.max(gap, entry === HYPHEN ? hyphenGap(at) : entry === COLON ? Gap.colon : Gap.separator);
    } else if (inTitle) {
      inTitle = false;
      gap = Gap.titleEnd;
    }
  }
  return size;
}

function endsOutlet(text: string, end: number): boolean {
  KOREAN_OUTLET.lastIndex = end;
  return KOREAN_OUTLET.test(text);
}

/** A hyphen after a space is a dash. In a wire's "UPDATE 2-Ferry fares rise" it does the work of a colon. */
function hyphenGap(at: number): number {
  if (at === 0) return Gap.space;
  if (units[at - 1] === 0x20 || units[at - 1] === 0x2d) return Gap.separator;
  const next = units[at + 1];
  const isBeforeWord = !isDigit(next) && (next < 0x61 || next > 0x7a);
  return isDigit(units[at - 1]) && isBeforeWord ? Gap.colon : Gap.space;
}

/** The figure in the middle changes when the length changes by about 5%. */
function shortened(text: string): string {
  if (text.length <= MAX_CHARACTERS) return text;
  const half = MAX_CHARACTERS / 2;
  return `${text.slice(0, half)} ${Math.round(20 * Math.log(text.length))} ${text.slice(-half)}`;
}

function withoutMarkup(text: string): string {
  return text.includes('</') ? withoutHtml(text) : text;
}

/** The start of a text, which stands in for a title. */
export function excerptOf(text: string): string {
  const visible = withoutMarkup(text).trimStart();
  if (visible.length <= EXCERPT_LENGTH) return visible;
  // Half of a phone or card number would not be recognised as one.
  let end = EXCERPT_LENGTH;
  while (end > 0 && '0123456789 .-'.includes(visible[end - 1])) end--;
  return `${visible.slice(0, end).toWellFormed()}…`;
}

export function signatureOf(text: string): Int32Array {
  return borrowSignature(text).slice();
}
