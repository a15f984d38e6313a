import { type ForwardIndex, HEADER, LENGTH, SHARERS } from '../forward-index.ts';

/** A vector as the forward index stores it, with `ANY` for the terms in which the vectors of a template differ. */
export type Pattern = Int32Array;
export const ANY = 0;

/** The fewest vectors that make a template. */
export const LEAST_MEMBERS = 32;
/** A template's fixed terms are at least this many, and this share of its terms. */
const [LEAST_FIXED, LEAST_FIXED_SHARE] = [2, 0.25];
const SAMPLE = 128;
/** A pattern is what a vector has in common with this many of the closest in the sample. The narrowest is tried first. */
const CLOSEST = [4, 12, 36];
/** The search among the vectors of one length ends after this many in a row that have no template. */
const MOST_MISSES = 6;

export function fits(pattern: Pattern, { data, starts }: ForwardIndex, slot: number): boolean {
  const start = starts[slot];
  if (starts[slot + 1] - start !== pattern.length) return false;
  for (let i = 0; i < pattern.length; i++) if (pattern[i] !== data[start + i] && pattern[i] !== ANY) return false;
  return true;
}

/**
 * Looks for patterns that many of these vectors fit, and returns them with the vectors that fit none. It works on
 * samples, and may miss some. That changes only the time of a search, and never its result.
 */
export function findPatterns(forward: ForwardIndex, slots: readonly number[]): { patterns: Pattern[]; rest: number[] } {
  const { data, starts } = forward;
  const byLength = new Map<number, number[]>();
  for (const slot of slots) {
    const length = data[starts[slot] + LENGTH];
    byLength.get(length)?.push(slot) ?? byLength.set(length, [slot]);
  }
  const patterns: Pattern[] = [];
  const rest: number[] = [];
  for (let left of byLength.values()) {
    for (let misses = 0; misses < MOST_MISSES && left.length >= LEAST_MEMBERS; misses++) {
      const leader = left[Math.floor((left.length - 1) * (1 - misses / MOST_MISSES))];
      for (const pattern of patternsAround(forward, leader, left)) {
        const others = left.filter((slot) => !fits(pattern, forward, slot));
        if (left.length - others.length < LEAST_MEMBERS) continue;
        patterns.push(pattern);
        left = others;
        misses = -1;
        break;
      }
    }
    for (const slot of left) rest.push(slot);
  }
  return { patterns, rest };
}

function patternsAround(forward: ForwardIndex, leader: number, slots: readonly number[]): Pattern[] {
  const { data, starts } = forward;
  const leastFixed = Math.max(LEAST_FIXED, LEAST_FIXED_SHARE * forward.sizeOf(leader));
  const close: { slot: number; fixed: number }[] = [];
  for (let at = 0, step = Math.max(slots.length / SAMPLE, 1); at < slots.length; at += step) {
    const slot = slots[Math.floor(at)];
    const fixed = slot === leader ? 0 : countFixed(forward, leader, slot);
    if (fixed >= leastFixed) close.push({ slot, fixed });
  }
  if (close.length < CLOSEST[0]) return [];
  close.sort((a, b) => b.fixed - a.fixed);
  const pattern = data.slice(starts[leader], starts[leader + 1]);
  pattern[SHARERS] = ANY;
  const patterns: Pattern[] = [];
  let fixed = forward.sizeOf(leader);
  for (let i = 0; i < close.length && patterns.length < CLOSEST.length; i++) {
    for (let at = HEADER; at < pattern.length; at += 2) {
      if (pattern[at] === ANY || pattern[at] === data[starts[close[i].slot] + at]) continue;
      pattern[at] = ANY;
      fixed--;
    }
    if (fixed < leastFixed) break;
    if (CLOSEST.includes(i + 1) || i + 1 === close.length) patterns.push(pattern.slice());
  }
  return patterns;
}

/** How many terms two vectors have in the same place. It is 0 unless all their counts are the same. */
function countFixed(forward: ForwardIndex, a: number, b: number): number {
  const { data, starts } = forward;
  if (forward.sizeOf(a) !== forward.sizeOf(b)) return 0;
  let fixed = 0;
  for (let i = starts[a] + HEADER, j = starts[b] + HEADER; i < starts[a + 1]; i += 2, j += 2) {
    if (data[i + 1] !== data[j + 1]) return 0;
    if (data[i] === data[j]) fixed++;
  }
  return fixed;
}
