/** What a code unit is to the scanner. */
export enum Class {
  unknown = 0,
  /** Letters, digits and marks of the scripts that put spaces between words. */
  letter = 1,
  /** Part of a word only between two letters. */
  joiner = 2,
  /** Of Chinese, Japanese, Thai and the like. */
  unspaced = 3,
  space = 4,
  newline = 5,
  /** A bracket or quote that a Korean particle may follow. */
  closer = 6,
  pause = 7,
  sentenceEnd = 8,
  /** Part of a name in C++ and C#. */
  sign = 9,
  surrogate = 10,
}

/** Lone jamo are bullets and laughter, and ㆍ is a dot. */
const NO_WORD = /[\u3131-\u318e\uffa0-\uffdc\u119e\u11a2]|\p{Variation_Selector}|\u20e3/u;
export const UNSPACED: RegExp =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}ー\uff70\uff9e\uff9f]|\u3099|\u309a/u;
const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]|\u034f/gu;
const RULES: readonly [RegExp, number][] = [
  [/\p{Cs}/u, Class.surrogate],
  [new RegExp(INVISIBLE.source, 'u'), Class.letter],
  [/[-.,'&‘’ʼ‐‑－．＇＆]/u, Class.joiner],
  [NO_WORD, Class.pause],
  [new RegExp(`(?=[\\p{L}\\p{M}\\p{Nl}])(?:${UNSPACED.source})`, 'u'), Class.unspaced],
  [/[\p{L}\p{M}\p{Nd}_]/u, Class.letter],
  [/[\n\v\f\u0085\u2028\u2029]/u, Class.newline],
  [/\s/u, Class.space],
  [/[+#＋＃♯]/u, Class.sign],
  [/[\p{Pe}\p{Pf}\p{So}">%％*]/u, Class.closer],
  [/[!?:;…。！？｡।؟]/u, Class.sentenceEnd],
];

/** By code unit, filled in as they are met. */
export const classes = new Uint8Array(1 << 16);

function classify(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  const found = RULES.find(([pattern]) => pattern.test(character))?.[1] ?? Class.pause;
  if (codePoint < classes.length) classes[codePoint] = found;
  return found;
}

/** The class of the character that starts at an index. The end of the text is a newline. */
export function classAt(text: string, index: number): number {
  if (index >= text.length) return Class.newline;
  const known = classes[text.charCodeAt(index)];
  return known === Class.unknown || known === Class.surrogate ? classifyAt(text, index) : known;
}

const astralClasses = new Map<number, number>();
const MOST_ASTRAL = 1 << 14;

function classifyAt(text: string, index: number): number {
  // The second half of a pair is of the same class as the first.
  const before = index > 0 ? (text.codePointAt(index - 1) as number) : 0;
  const codePoint = before > 0xffff ? before : (text.codePointAt(index) as number);
  if (codePoint <= 0xffff) return classify(codePoint) === Class.surrogate ? Class.pause : classes[codePoint];
  if (astralClasses.size === MOST_ASTRAL) astralClasses.clear();
  const found = astralClasses.get(codePoint) ?? classify(codePoint);
  astralClasses.set(codePoint, found);
  return found;
}

const ASCII_AND_APOSTROPHES = /^[ -~’]*$/;

/** One spelling for what looks alike: composed, in ordinary width, with straight apostrophes and nothing invisible. */
export function normalize(text: string): string {
  if (ASCII_AND_APOSTROPHES.test(text)) return text.replaceAll('’', "'");
  return text.replace(INVISIBLE, '').normalize('NFKC').replace(/[‘’ʼ]/g, "'").replaceAll('‐', '-').replaceAll('♯', '#');
}

const LATIN_ACCENTS = /(?<=[a-z])[\u0300-\u036f]+/gi;
const UNACCENTED: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ħ: 'h',
};
const OWN_LETTERS = new RegExp(`[${Object.keys(UNACCENTED).join('')}]`, 'g');

/** Text in lower case, with its Latin letters as people type them in a search. Marks in other scripts make letters, and stay. */
export function withoutAccents(lower: string): string {
  if (!/[\xdf-\u036f\u1e00-\u1eff]/.test(lower)) return lower;
  const plain = lower.normalize('NFD').replace(OWN_LETTERS, (letter) => UNACCENTED[letter]);
  return plain.replace(LATIN_ACCENTS, '').normalize('NFC');
}
