import { DAY_MS, type Timeline, type TrendWindow } from './counts/timeline.ts';
import { gSquared } from './log-odds.ts';
import { historyNeeded, MIN_BASELINE_STORIES, type Span, spansTo } from './spans.ts';

const WEEK_MS = 7 * DAY_MS;
/** How far back a weekly fixture is looked for. */
const FIXTURE_MS = 3 * WEEK_MS;
/** A trend has at least this many times its usual rate. */
const MIN_RATIO = 3;
/** Over more than half a baseline, the seasons move many words a little. Only a steep rise is a trend there. */
const MIN_LONG_RATIO = 8;
/** In a very large span, a handful of stories is significant and still no news. */
const MIN_SHARE = 1 / 2000;
/** The later half of a span must have this share of its count, or the rise is over. */
const LATER_HALF_SHARE = 1 / 3;
/** Bonferroni correction: past this many tests (terms × spans), the threshold rises by 2 ln(tests / FREE_TESTS). */
const FREE_TESTS = 10_000;
/** The part of the threshold that the baseline must give by itself. */
export const BASELINE_PART = 0.75;
/** A term that has twice come near its present count is one that comes in bursts. */
const PEAK_RATIO = 2;
/** A flood is at this many times its usual rate, and is this share of a day's stories. */
const [FLOOD_RATIO, FLOOD_SHARE] = [10, 0.25];
/** A day may have this many rejections more than usual, times this factor, before the feed counts as changed. */
const [FREE_REJECTIONS, REJECTION_RATIO] = [20, 2];

export interface SignificanceOptions {
  readonly baselineMs: number;
  /** The least G². */
  readonly threshold: number;
  readonly minStories: number;
}

/** The stories that hold a term: in a span, in its baseline and in its history. */
export interface Evidence {
  readonly term: number;
  readonly span: Span;
  readonly count: number;
  readonly baseline: number;
  readonly history: number;
}

/** G², or 0 if the rate has not risen by `ratio`. */
export function gSquaredOfRise(
  count: number,
  stories: number,
  before: number,
  storiesBefore: number,
  ratio = MIN_RATIO,
): number {
  return count * storiesBefore >= ratio * before * stories ? gSquared(count, stories, before, storiesBefore) : 0;
}

/** Decides whether a term's counts in a timeline have risen by more than chance and its own habits explain. */
export class SignificanceTest {
  readonly timeline: Timeline;
  readonly options: SignificanceOptions;
  private cached: { revision: number; window: TrendWindow; spans: Span[] } | undefined;

  constructor(timeline: Timeline, options: SignificanceOptions) {
    this.timeline = timeline;
    this.options = options;
  }

  /** What the baseline of the latest window lacks. */
  historyNeeded(): { windows: number; stories: number } {
    return historyNeeded(this.timeline, Math.max(0, this.timeline.windows.length - 1), this.options.baselineMs);
  }

  /** The evidence over the shortest span that ends with `window` and in which the term is significant. */
  test(term: number, window: TrendWindow): Evidence | undefined {
    const { timeline, options } = this;
    const spans = this.spansOf(window);
    let count = 0;
    for (let i = 0; i < spans.length && count < timeline.totals[term]; i++) {
      const span = spans[i];
      const later = count;
      count += timeline.countIn(term, span.from, i === 0 ? span.to : spans[i - 1].from);
      if (count === later || count < options.minStories || this.isOrdinary(term, span, count)) continue;
      if (span.lengthMs > DAY_MS + timeline.windowMs && i > 0 && later < LATER_HALF_SHARE * count) continue;
      const baseline = timeline.countIn(term, span.baselineFrom, span.from);
      if (this.strengthOf({ span, count, baseline }) < BASELINE_PART * options.threshold) continue;
      const history = baseline + timeline.countIn(term, span.historyFrom, span.baselineFrom);
      const evidence = { term, span, count, baseline, history };
      if (this.isEnough(evidence) && !this.isFixture(evidence) && !this.comesInBursts(evidence)) return evidence;
    }
    return undefined;
  }

  measure(term: number, span: Span): Evidence {
    const { timeline } = this;
    const baseline = timeline.countIn(term, span.baselineFrom, span.from);
    const history = baseline + timeline.countIn(term, span.historyFrom, span.baselineFrom);
    return { term, span, count: timeline.countIn(term, span.from, span.to), baseline, history };
  }

  storiesIn({ earlierStories, to }: Span): number {
    return earlierStories + this.timeline.windows[to - 1].stories;
  }

  /**
   * G² against the baseline, if the last window grew to its usual size with no further mention. It is 0 for a small
   * rise. A very quiet baseline is taken at the least size, since its silence is evidence too.
   */
  strengthOf({ span, count, baseline }: Pick<Evidence, 'span' | 'count' | 'baseline'>): number {
    const stories = Math.max(span.baselineStories, MIN_BASELINE_STORIES);
    return gSquaredOfRise(count, this.fullSize(span), baseline, stories, this.leastRatio(span));
  }

  /** Rate in the span / rate in the history. Half a story is added to the history, so that it is finite. */
  noveltyOf({ span, count, history }: Evidence): number {
    return (count * Math.max(span.historyStories, MIN_BASELINE_STORIES)) / ((history + 0.5) * this.fullSize(span));
  }

  gSquaredInHistory({ span, count, history }: Evidence): number {
    return gSquared(count, this.fullSize(span), history, Math.max(span.historyStories, MIN_BASELINE_STORIES));
  }

  /** G² against the history, in thresholds. */
  marginOf({ span, count, history }: Evidence): number {
    const stories = Math.max(span.historyStories, MIN_BASELINE_STORIES);
    return gSquaredOfRise(count, this.fullSize(span), history, stories, this.leastRatio(span)) / this.thresholdOf(span);
  }

  /**
   * The term must stand out from the history too, since the baseline may be a lull. A high G² against the history, as
   * for a name never seen before, makes up for a slightly low one against the baseline. `part` scales the threshold.
   */
  isEnough(evidence: Evidence, part = 1): boolean {
    const { span, count } = evidence;
    if (count < Math.max(this.options.minStories, MIN_SHARE * this.storiesIn(span))) return false;
    const [near, far] = [this.strengthOf(evidence) / this.thresholdOf(span), this.marginOf(evidence)];
    return near >= part * BASELINE_PART && Math.min(far, (far + near) / 2) >= part;
  }

  /** How many stories of the history would hold the term, at its rate in all windows outside the span. */
  expectedInHistory({ term, span, count }: Evidence): number {
    return this.usualRate(term, span, count) * span.historyStories;
  }

  /** Whether the term has taken over the feed, as an outage does a help desk. Chance cannot do that. */
  isFlood(evidence: Evidence): boolean {
    const { span, count } = evidence;
    const baseline = this.timeline.windows.slice(span.baselineFrom, span.from);
    const usualDay =
      span.baselineStories / new Set(baseline.map(({ start }) => this.timeline.zone.dayNumber(start))).size;
    return count >= FLOOD_SHARE * Math.max(this.fullSize(span), usualDay) && this.noveltyOf(evidence) >= FLOOD_RATIO;
  }

  /**
   * When a feed changes its mix, as by a new source, hundreds of terms rise at once. The day's rejections show that:
   * the least margin is 1 + ln(rejections / what is usual for so many stories).
   */
  leastMargin({ historyFrom, to }: Span): number {
    const { timeline } = this;
    const day = Math.max(historyFrom, timeline.indexOf(timeline.windows[to - 1].start - DAY_MS + 1));
    const rejectionsIn = (from: number, end: number): number =>
      timeline.windows.slice(from, end).reduce((sum, { rejections }) => sum + rejections, 0);
    const rate = rejectionsIn(historyFrom, day) / Math.max(1, timeline.storiesIn(historyFrom, day));
    const usual = day === historyFrom ? Number.POSITIVE_INFINITY : rate * timeline.storiesIn(day, to);
    return 1 + Math.log(Math.max(1, rejectionsIn(day, to) / (REJECTION_RATIO * (usual + FREE_REJECTIONS))));
  }

  private leastRatio({ from, to, lengthMs }: Span): number {
    return to - from > 1 && lengthMs > this.options.baselineMs / 2 ? MIN_LONG_RATIO : MIN_RATIO;
  }

  /** A young or quiet window has its own mix of stories, so it is never taken to be smaller than the usual one. */
  fullSize({ baselineFrom, from, to, baselineStories, earlierStories }: Span): number {
    return earlierStories + Math.max(this.timeline.windows[to - 1].stories, baselineStories / (from - baselineFrom));
  }

  private spansOf(window: TrendWindow): Span[] {
    const { timeline, cached } = this;
    if (cached?.window === window && cached.revision === timeline.revision) return cached.spans;
    const spans = spansTo(timeline, timeline.indexOf(window.start), this.options.baselineMs);
    this.cached = { revision: timeline.revision, window, spans };
    return spans;
  }

  private thresholdOf({ to }: Span): number {
    const window = this.timeline.windows[to - 1];
    const tests = window.counts.size * this.spansOf(window).length;
    return this.options.threshold + 2 * Math.log(Math.max(1, tests / FREE_TESTS));
  }

  /** A quick rejection: the count is not significant even against half of the term's rate in all other windows. */
  private isOrdinary(term: number, span: Span, count: number): boolean {
    const others = Math.max(this.timeline.stories - this.storiesIn(span), MIN_BASELINE_STORIES);
    const elsewhere = this.usualRate(term, span, count) * (this.timeline.stories - this.storiesIn(span));
    return gSquaredOfRise(count, this.fullSize(span), elsewhere / 2, others) < this.options.threshold;
  }

  /** The share of all stories outside the span that hold the term, with what pruning has dropped. */
  private usualRate(term: number, span: Span, count: number): number {
    const { totals, stories, pruned } = this.timeline;
    const kept = Math.max(0, totals[term] - count) / (stories - this.storiesIn(span));
    return Math.min(1, kept + pruned.counts.get(term) / Math.max(1, pruned.stories));
  }

  /** Whether the term was about as common at this time of an earlier week or day, give or take a window. */
  private isFixture({ term, span, count }: Evidence): boolean {
    const { timeline } = this;
    const { start } = span;
    const end = start + span.lengthMs;
    const slack = Math.max(timeline.windowMs, timeline.isDatedByDay(span.to - 1) ? DAY_MS : 0);
    const isDaily = span.lengthMs < DAY_MS && slack < DAY_MS;
    for (let back = DAY_MS; back <= FIXTURE_MS; back += DAY_MS) {
      if (back % WEEK_MS !== 0 && !(isDaily && back < WEEK_MS)) continue;
      for (const shift of [back - slack, back, back + slack]) {
        if (end - shift > start) continue;
        const [from, to] = [timeline.indexOf(start - shift), timeline.indexOf(end - shift)];
        const then = timeline.countIn(term, from, to);
        const growth = Math.max(1, this.storiesIn(span) / timeline.storiesIn(from, to));
        if (then >= 2 && count < MIN_RATIO * then * growth) return true;
      }
    }
    return false;
  }

  /** Whether two separate stretches of the history, each as long as the span, came near its count. */
  private comesInBursts({ term, span, count, history }: Evidence): boolean {
    const { windows } = this.timeline;
    const peak = count / PEAK_RATIO;
    if (history < 2 * peak) return false;
    let [peaks, sum, first] = [0, 0, span.historyFrom];
    for (let index = first; index < span.from && peaks < 2; index++) {
      sum += windows[index].counts.get(term);
      while (windows[index].start - windows[first].start >= span.lengthMs) sum -= windows[first++].counts.get(term);
      if (sum < peak) continue;
      peaks++;
      sum = 0;
      // The next day of the same burst is no second one.
      first = this.timeline.indexOf(windows[index].start + DAY_MS + span.lengthMs);
      index = first - 1;
    }
    return peaks === 2;
  }
}
