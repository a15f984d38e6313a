// The one definition of a copy. docs/similarity.md states it in words.
import { isNegatedForm, isRespaced, isVariant } from './spelling.ts';
import { withoutDifferingTags } from './tags.ts';
import { Gap, gapOf, Kind, kindOf, wordOf } from './word-code.ts';
import { isContrast, isMinor, isNegation, isTagWord } from './word-lists.ts';

/** People write a text of up to this many words in the same way by chance. */
const BRIEF_WORDS = 12;
/** From this many words on, one word is a small part of what a text says. */
const LONG_WORDS = 40;
/** The title, or the start of the first sentence. It says what a text is about, so no word of it may be replaced. */
const OPENING_WORDS = 12;
/** This many words in a row are a sentence of their own, and do not change the sentences around them. */
const PASSAGE_WORDS = 6;
const MAX_REPLACED_WORDS = 3;
/** How many unchanged words the two texts must have for each edit. An edit that may touch a name needs more. */
const COST = {
  minorWord: 2,
  variant: 3,
  passageWord: 4,
  addedWord: 5,
  addedCapitalizedWord: 7,
  replacedWord: 20,
  replacedUncasedWord: 100,
};
const NEVER = Number.POSITIVE_INFINITY;

export function isBrief(signature: Int32Array): boolean {
  return signature.length <= BRIEF_WORDS;
}

/** Whether two signatures have the same wording, but for tags and light edits. */
export function isCopy(a: Int32Array, b: Int32Array): boolean {
  if (a.length === 0 || b.length === 0) return false;
  if (isLightEdit(a, b)) return true;
  const bare = withoutDifferingTags(a, b);
  return bare !== undefined && isLightEdit(...bare);
}

/** Walks through both texts, and adds up the cost of each stretch in which they differ. */
function isLightEdit(a: Int32Array, b: Int32Array): boolean {
  const shorter = Math.min(a.length, b.length);
  let [endA, endB] = [a.length, b.length];
  while (endA > 0 && endB > 0 && wordOf(a[endA - 1]) === wordOf(b[endB - 1])) {
    endA--;
    endB--;
  }
  const anchor = shorter >= LONG_WORDS ? 3 : 1;

  function agreeAt(i: number, j: number): boolean {
    if (i > endA || j > endB) return false;
    for (let k = 0; k < anchor; k++) {
      if (i + k === endA || j + k === endB) return k > 0 || (i === endA && j === endB);
      if (wordOf(a[i + k]) !== wordOf(b[j + k])) return false;
    }
    return true;
  }

  /** The nearest indexes at which the texts agree again. */
  function realign(i: number, j: number): [number, number] {
    if (i === endA || j === endB) return [endA, endB];
    for (let more = 1; more <= shorter / COST.passageWord + MAX_REPLACED_WORDS; more++) {
      for (let fewer = 0; fewer <= Math.min(more, MAX_REPLACED_WORDS); fewer++) {
        if (agreeAt(i + more, j + fewer)) return [i + more, j + fewer];
        if (agreeAt(i + fewer, j + more)) return [i + fewer, j + more];
      }
    }
    return [endA, endB];
  }

  let unchanged = a.length;
  let cost = 0;
  for (let i = 0, j = 0; ; ) {
    for (; i < endA && j < endB && wordOf(a[i]) === wordOf(b[j]); i++) j++;
    if (i === endA && j === endB) return true;
    const next = realign(i, j);
    const stretchA = { text: a, from: i, to: next[0] };
    const stretchB = { text: b, from: j, to: next[1] };
    cost += costOf(stretchA, stretchB, shorter);
    unchanged -= next[0] - i;
    if (cost > Math.min(unchanged, shorter)) return false;
    [i, j] = next;
  }
}

interface Stretch {
  readonly text: Int32Array;
  readonly from: number;
  readonly to: number;
}

function wordsOf({ text, from, to }: Stretch): number[] {
  const words: number[] = [];
  for (let at = from; at < to; at++) words.push(text[at]);
  return words;
}

function costOf(a: Stretch, b: Stretch, length: number): number {
  const [allA, allB] = [wordsOf(a), wordsOf(b)];
  if (isRespaced(allA, allB)) return 0;
  if (Math.min(allA.length, allB.length) > MAX_REPLACED_WORDS) return NEVER;
  const [wordsA, wordsB] = [allA, allB].map((words) => words.filter((code) => !isMinor(code)));
  if (wordsA.length === 0 && wordsB.length === 0) return COST.minorWord * Math.max(allA.length, allB.length);
  if (wordsB.length === 0) return costOfAdding(a, wordsA, length);
  if (wordsA.length === 0) return costOfAdding(b, wordsB, length);

  const both = [...wordsA, ...wordsB];
  if (both.some((code) => kindOf(code) === Kind.figure)) return NEVER;
  if (both.some(isNegation)) {
    // "is not" and "isn't"
    const isContraction = both.length === 2 && allA.length !== allB.length && both.every(isNegation);
    return isContraction ? COST.minorWord : NEVER;
  }
  if (both.length === 2 && !both.every(isContrast)) {
    if (isNegatedForm(both[0], both[1])) return NEVER;
    const isAName = isName(both[0], a.text) && isName(both[1], b.text);
    if (isVariant(both[0], both[1], isAName)) return COST.variant;
  }
  if (length < LONG_WORDS || Math.min(a.from, b.from) < OPENING_WORDS || both.some(isContrast)) return NEVER;
  if (both.some((code) => kindOf(code) === Kind.capitalized)) return NEVER;
  const isLowerCase = both.every((code) => kindOf(code) === Kind.lower);
  return (isLowerCase ? COST.replacedWord : COST.replacedUncasedWord) * Math.max(wordsA.length, wordsB.length);
}

/** The cost of words that only one of the texts has. */
function costOfAdding({ text, from, to }: Stretch, words: readonly number[], length: number): number {
  const figures = words.filter((code) => kindOf(code) === Kind.figure).length;
  if (length >= LONG_WORDS) {
    // More figures in a table are new facts, not a light edit.
    if (2 * figures > words.length && (figures > MAX_REPLACED_WORDS || isTable(text))) return NEVER;
    if (to - from >= PASSAGE_WORDS || to === text.length) return COST.passageWord * words.length;
    return words.some(isNegation) ? NEVER : COST.addedWord * words.length;
  }
  if (words.every(isTagWord)) return COST.passageWord * words.length;
  if (figures > 0 || gapOf(text[from]) === Gap.colon) return NEVER;
  if (words.some((code) => isNegation(code) || isContrast(code) || isName(code, text))) return NEVER;
  const hasCapital = words.some((code) => kindOf(code) === Kind.capitalized);
  return (hasCapital ? COST.addedCapitalizedWord : COST.addedWord) * words.length;
}

function isTable(text: Int32Array): boolean {
  return 3 * text.filter((word) => kindOf(word) === Kind.figure).length > text.length;
}

/** A capital marks a name only in a text whose other words mostly have none. */
function isName(code: number, text: Int32Array): boolean {
  if (kindOf(code) !== Kind.capitalized) return false;
  return 2 * text.filter((word) => kindOf(word) === Kind.capitalized).length <= text.length;
}
