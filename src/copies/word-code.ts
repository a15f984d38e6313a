// A word's code has 32 bits: sum (20), order (7), kind (3) and gap (2). The ordered log stores codes, so a change here is
// a change of its format.
//
// Sum and order are a Fletcher checksum over the word's letters. The sum ignores their order, and its low four bits
// count them. So the difference between two codes can show that the words differ by one letter, without the words.

export enum Kind {
  lower = 0,
  capitalized = 1,
  uncased = 2,
  figure = 3,
  negation = 4,
  outlet = 5,
}
/** What stands before a word. `separator` is a bracket, a bar or a dash, and `titleEnd` is the first line break. */
export enum Gap {
  space = 0,
  colon = 1,
  separator = 2,
  titleEnd = 3,
}

export const SUM_MASK = 0xfffff;
export const ORDER_MASK = 0x7f;

/** What a letter adds to a sum. The offset gives a to z different values in the seven bits that the order keeps. */
export function letterValue(unit: number): number {
  let hash = Math.imul(unit + 3, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return (((hash ^ (hash >>> 13)) & 0xffff) << 4) | 1;
}

/** The same for all spellings of a word, whatever their letter case. */
export function wordOf(code: number): number {
  return code >>> 5;
}

export function sumOf(code: number): number {
  return code >>> 12;
}

export function orderOf(code: number): number {
  return (code >>> 5) & ORDER_MASK;
}

/** The number of letters, modulo 16. */
export function lengthOf(code: number): number {
  return (code >>> 12) & 15;
}

/** The code of two words written as one, without a kind or a gap. The second must have fewer than 16 letters. */
export function joined(a: number, b: number): number {
  const carried = Math.max(lengthOf(a) + lengthOf(b) - 15, 0);
  const order = orderOf(a) + orderOf(b) + lengthOf(b) * (sumOf(a) >> 4) + carried;
  return ((sumOf(a) + sumOf(b)) << 12) | ((order & 0x7f) << 5);
}

export function kindOf(code: number): number {
  return (code >>> 2) & 7;
}

export function gapOf(code: number): number {
  return code & 3;
}
