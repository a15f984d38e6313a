import { DAY_MS, type Timeline } from './counts/timeline.ts';

const MIN_BASELINE_WINDOWS = 3;
export const MIN_BASELINE_STORIES = 50;
/** A baseline that has watched a quiet feed for this long is enough, however few stories it has. */
const QUIET_BASELINE_MS = 3 * DAY_MS;
/** In a quiet feed, a baseline goes further back until it has this many stories. */
const WANTED_BASELINE_STORIES = 100;
/** The longest span, and the history before a span, in baselines. */
const LONGEST_SPAN = 2;
const HISTORY = 4;

/** Indexes in the timeline, in rising order: the history includes the baseline, and the span ends before `to`. */
export interface Span {
  readonly historyFrom: number;
  readonly baselineFrom: number;
  readonly from: number;
  readonly to: number;
  /** Epoch milliseconds. */
  readonly start: number;
  readonly lengthMs: number;
  readonly historyStories: number;
  readonly baselineStories: number;
  /** Stories of the span before its last window. */
  readonly earlierStories: number;
}

/** How far back from a window its tests usually look. */
export function reachOf(baselineMs: number): number {
  return Math.max((HISTORY + 1) * baselineMs, 22 * DAY_MS);
}

/** What the baseline of the window at `index` lacks. */
export function historyNeeded(
  timeline: Timeline,
  index: number,
  baselineMs: number,
): { windows: number; stories: number } {
  const { windows, windowMs } = timeline;
  const from = baselineFrom(timeline, index, baselineMs);
  // A baseline that stops short of the oldest window is as long as it will ever be.
  const least = from > 0 ? 0 : Math.min(MIN_BASELINE_WINDOWS, Math.floor(baselineMs / windowMs));
  const isQuiet =
    index - from >= MIN_BASELINE_WINDOWS && windows[index].start - windows[from].start >= QUIET_BASELINE_MS;
  return {
    windows: Math.max(0, least - (index - from)),
    stories: isQuiet ? 0 : Math.max(0, MIN_BASELINE_STORIES - timeline.storiesIn(from, index)),
  };
}

/**
 * The spans that end with the window at `index`: that window alone, and then 2, 4, 8... windows. A sudden event stands
 * out in a short one. A slow rise stands out in a long one, before it becomes part of its own baseline.
 */
export function spansTo(timeline: Timeline, index: number, baselineMs: number): Span[] {
  const { windows, windowMs } = timeline;
  const { start } = windows[index];
  const stretchedMs = Math.max(baselineMs, start - windows[baselineFrom(timeline, index, baselineMs)].start);
  const longest = Math.max(1, Math.floor((LONGEST_SPAN * Math.min(stretchedMs, HISTORY * baselineMs)) / windowMs));
  const spans: Span[] = [];
  for (let length = 1; length < 2 * longest; length *= 2) {
    // By its middle, since a window is shorter or longer when the clocks change.
    const from = timeline.indexOf(timeline.startOf(start - (Math.min(length, longest) - 1.5) * windowMs));
    if (from === spans.at(-1)?.from) continue;
    const lengthMs = timeline.after(start) - windows[from].start;
    const ownBaselineMs = Math.max(baselineMs, from < index ? 2 * lengthMs : 0);
    const needed = historyNeeded(timeline, from, ownBaselineMs);
    if (needed.windows > 0 || needed.stories > 0) break;
    const baseline = baselineFrom(timeline, from, ownBaselineMs);
    const history = Math.min(baseline, timeline.baselineOf(from, HISTORY * Math.max(baselineMs, lengthMs)));
    spans.push({
      historyFrom: history,
      baselineFrom: baseline,
      from,
      to: index + 1,
      start: windows[from].start,
      lengthMs,
      historyStories: timeline.storiesIn(history, from),
      baselineStories: timeline.storiesIn(baseline, from),
      earlierStories: timeline.storiesIn(from, index),
    });
  }
  return spans;
}

function baselineFrom(timeline: Timeline, index: number, baselineMs: number): number {
  let from = timeline.baselineOf(index, baselineMs);
  let stories = timeline.storiesIn(from, index);
  while (from > 0 && stories < WANTED_BASELINE_STORIES) stories += timeline.windows[--from].stories;
  return from;
}
