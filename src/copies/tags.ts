import { Gap, gapOf, Kind, kindOf, wordOf } from './word-code.ts';
import { isContrast, isNegation, isTagWord } from './word-lists.ts';

const MAX_TAG_WORDS = 5;
const MAX_REPLACED_TAG_WORDS = 3;
/** Tags stand around the title and at the end, so only this many segments at the start and the end are tried. */
const [FIRST_SEGMENTS, LAST_SEGMENTS] = [6, 2];
/** A shorter text with some words added is another text, unless they are known as a tag. */
const LEAST_WORDS_BESIDE_UNKNOWN_TAG = 3;

interface Untagged {
  readonly words: Int32Array;
  /** The length of the removed tags that have no known tag word. They may name an outlet, or else the text's subject. */
  readonly unknownWords: number;
}

/**
 * Both texts without the tags in which they differ, if there are any. A tag is a few words that a colon, dash, bar or
 * bracket sets off.
 */
export function withoutDifferingTags(a: Int32Array, b: Int32Array): [Int32Array, Int32Array] | undefined {
  const [bareA, bareB] = [withoutTags(a, b), withoutTags(b, a)];
  if (bareA.words === a && bareB.words === b) return undefined;
  // "[Seoul] Heavy rain" and "[Busan] Heavy rain" are one template with two names.
  if (bareA.unknownWords > 0 && bareB.unknownWords > 0) return undefined;
  const isReplaced = bareA.words !== a && bareB.words !== b;
  if (isReplaced && bareA.unknownWords + bareB.unknownWords > MAX_REPLACED_TAG_WORDS) return undefined;
  return [bareA.words, bareB.words];
}

function withoutTags(words: Int32Array, other: Int32Array): Untagged {
  const starts = [0];
  for (let at = 1; at < words.length; at++) if (gapOf(words[at]) !== Gap.space) starts.push(at);
  starts.push(words.length);
  let kept = words;
  let unknownWords = 0;
  for (let segment = starts.length - 2; segment >= 0; segment--) {
    const [from, to] = [starts[segment], starts[segment + 1]];
    const isInside = segment >= FIRST_SEGMENTS && segment < starts.length - 1 - LAST_SEGMENTS;
    if (isInside || to - from > MAX_TAG_WORDS || !isSetOff(words, from, to)) continue;
    const tag: number[] = [];
    for (let at = from; at < to; at++) tag.push(words[at]);
    const rest = kept.length - tag.length;
    const isKnown = tag.length <= MAX_REPLACED_TAG_WORDS ? tag.some(isTagWord) : isTagWord(tag[tag.length - 1]);
    const leastRest = isKnown ? tag.length : Math.max(tag.length + 1, LEAST_WORDS_BESIDE_UNKNOWN_TAG);
    if (rest < (tag.every(isTagWord) ? 1 : leastRest)) continue;
    if (!isNeutral(tag, isKnown) || contains(other, tag)) continue;
    if (!isKnown) unknownWords += tag.length;
    kept = kept.slice().copyWithin(from, to).subarray(0, rest);
  }
  return { words: kept, unknownWords };
}

/** A whole title is no tag, and neither is what a colon introduces. */
function isSetOff(words: Int32Array, from: number, to: number): boolean {
  const before = from === 0 ? Gap.titleEnd : gapOf(words[from]);
  const after = to === words.length ? Gap.titleEnd : gapOf(words[to]);
  return after !== Gap.titleEnd || before === Gap.separator;
}

/** Whether it adds nothing to the statement, as "Resolved", "not really" and "#1234" do. */
function isNeutral(tag: readonly number[], isKnown: boolean): boolean {
  if (tag.some((code) => isNegation(code) || isContrast(code))) return false;
  const figures = tag.filter((code) => kindOf(code) === Kind.figure).length;
  // "UPDATE 2" and "Channel 4 News" have a figure.
  return isKnown ? figures <= 1 : figures === 0 && kindOf(tag[0]) !== Kind.lower;
}

function contains(words: Int32Array, part: readonly number[]): boolean {
  for (let at = 0; at + part.length <= words.length; at++) {
    let matched = 0;
    while (matched < part.length && wordOf(words[at + matched]) === wordOf(part[matched])) matched++;
    if (matched === part.length) return true;
  }
  return false;
}
