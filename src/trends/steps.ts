// Work on long lists that its caller may pause.

/** It yields after each step, of about a millisecond, and returns its result. */
export type Steps<T> = Generator<void, T, void>;

const STEP = 2048;

export function finish<T>(steps: Steps<T>): T {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

export function* forEachInSteps<T>(items: Iterable<T>, visit: (item: T, index: number) => void): Steps<void> {
  let index = 0;
  for (const item of items) {
    visit(item, index);
    if (++index % STEP === 0) yield;
  }
}

/** A merge sort. */
export function* sortInSteps<T>(items: readonly T[], compare: (a: T, b: T) => number): Steps<T[]> {
  yield;
  if (items.length <= STEP) return items.toSorted(compare);
  const left = yield* sortInSteps(items.slice(0, items.length >> 1), compare);
  const right = yield* sortInSteps(items.slice(items.length >> 1), compare);
  const merged: T[] = [];
  for (let i = 0, j = 0; merged.length < items.length; ) {
    const takesLeft = j === right.length || (i < left.length && compare(left[i], right[j]) <= 0);
    if (merged.push(takesLeft ? left[i++] : right[j++]) % (8 * STEP) === 0) yield;
  }
  return merged;
}
