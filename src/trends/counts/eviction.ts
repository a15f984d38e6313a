import type { Timeline, TrendWindow } from './timeline.ts';

export interface TimelineLimits {
  readonly windows: number;
  /** A cell is one term of one window. */
  readonly windowCells: number;
}

/**
 * Brings a timeline well under its limits. First go the oldest windows that no source needs, and then the rarest terms.
 * `open` has the start of each source's latest window, and a source needs the `historyMs` before that.
 */
export function evict(timeline: Timeline, limits: TimelineLimits, open: ReadonlySet<number>, historyMs: number): void {
  const { windows } = timeline;
  const needed = new Set<TrendWindow>();
  for (const start of open) {
    const index = Math.min(timeline.indexOf(start), windows.length - 1);
    for (const window of windows.slice(timeline.baselineOf(index, historyMs), index + 1)) needed.add(window);
  }

  const roomForCells = 0.75 * limits.windowCells;
  const roomForWindows = 0.9 * limits.windows;
  const dropped = new Set<TrendWindow>();
  let { cells } = timeline;
  for (const window of [
    ...windows.filter((each) => !needed.has(each)),
    ...windows.filter((each) => needed.has(each)),
  ]) {
    if (windows.length - dropped.size <= roomForWindows && (cells <= roomForCells || needed.has(window))) break;
    dropped.add(window);
    cells -= window.counts.size;
    timeline.droppedUntil = Math.max(timeline.droppedUntil, timeline.after(window.start));
  }
  timeline.drop(dropped);

  // Open windows get up to half of the room, since a term has to start at one story to become a trend.
  const openWindows = timeline.windows.filter(({ start }) => open.has(start));
  timeline.prune(openWindows, roomForCells / 2);
  const closedWindows = timeline.windows.filter(({ start }) => !open.has(start));
  timeline.prune(closedWindows, roomForCells - openWindows.reduce((sum, { counts }) => sum + counts.size, 0));
}
