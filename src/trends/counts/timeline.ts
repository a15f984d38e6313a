import { withRoom } from '../../analysis/vocabulary.ts';
import { type TimeZone, UTC } from '../../time/time-zone.ts';
import { type DaySum, daySumOf } from './day-sums.ts';
import { Frequencies, fairShare } from './frequencies.ts';

export const HOUR_MS = 3_600_000;
export const DAY_MS: number = 24 * HOUR_MS;

const MAX_PRUNED_STORIES = 1e9;
/** The terms that are remembered after pruning, as a share of the room. */
const PRUNED_SHARE = 0.25;

export class TrendWindow extends Frequencies {
  /** Epoch milliseconds. */
  readonly start: number;
  /** How often a term was significant here and still no news. */
  rejections = 0;
  /** The sum of its day, once that has been needed. The windows of the day share it. */
  day: DaySum | undefined = undefined;

  constructor(start: number) {
    super();
    this.start = start;
  }
}

/** The windows that hold stories, in order of time. Any of them may still grow, since sources run out of step. */
export class Timeline {
  readonly windowMs: number;
  readonly zone: TimeZone;
  windows: TrendWindow[] = [];
  /** Over all windows: the stories, and the entries of their counts. */
  stories = 0;
  cells = 0;
  /** Rises with every change, except when the latest window to get a story gets another. */
  revision = 0;
  /** The sum of the counts that pruning has dropped. Without it, those terms would look new. */
  pruned: Frequencies = new Frequencies();
  /** The end of the latest window that was dropped for lack of room. */
  droppedUntil: number = Number.NEGATIVE_INFINITY;
  /** By term id: the stories that hold it, over all windows. */
  totals: Float64Array = new Float64Array(0);
  private readonly findsDays: boolean;
  private latest: TrendWindow | undefined;

  /** With no `windowMs`, a window is an hour, or a day where documents are dated by day. */
  constructor(windowMs: number | undefined, zone: TimeZone = UTC) {
    this.zone = zone;
    this.windowMs = windowMs ?? HOUR_MS;
    this.findsDays = windowMs === undefined;
  }

  /** Makes room for term ids below `size`. */
  reserve(size: number): void {
    this.totals = withRoom(this.totals, size);
  }

  /** Whether the window at `index` and its neighbours each hold a whole day's documents at midnight. */
  isDatedByDay(index: number): boolean {
    const near = this.windows.slice(Math.max(0, index - 1), index + 2);
    return near.length > 1 && near.every(({ start }) => this.holdsMidnight(start));
  }

  /** A source that dates by day may have written midnight in UTC, whatever the zone here. */
  isMidnight(time: number): boolean {
    return time % DAY_MS === 0 || time === this.zone.startOfDay(time);
  }

  endOf(index: number): number {
    const { start } = this.windows[index];
    if (!this.findsDays || !this.isDatedByDay(index)) return this.after(start);
    return start === this.zone.startOfDay(start) ? this.zone.startOfDay(start, 1) : start + DAY_MS;
  }

  startOf(time: number): number {
    return this.zone.startOf(time, this.windowMs);
  }

  /** The start of the next window, whether or not it holds stories. */
  after(start: number): number {
    return this.zone.after(start, this.windowMs);
  }

  /** The index of the first window that starts at `time` or later. */
  indexOf(time: number): number {
    let low = 0;
    let high = this.windows.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.windows[middle].start < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  find(start: number): TrendWindow | undefined {
    const window = this.windows[this.indexOf(start)];
    return window?.start === start ? window : undefined;
  }

  /** The index where the baseline of the window at `index` begins. Days with no documents take up none of it. */
  baselineOf(index: number, baselineMs: number): number {
    let from = index;
    for (let covered = 0; from > 0; from--) {
      const earlier = this.zone.wallOf(this.windows[from - 1].start);
      const later = this.zone.wallOf(this.windows[from].start);
      const emptyDays = Math.max(0, Math.floor(later / DAY_MS) - Math.ceil((earlier + this.windowMs) / DAY_MS));
      covered += later - earlier - emptyDays * DAY_MS;
      if (covered > baselineMs && from < index) break;
    }
    return from;
  }

  storiesIn(from: number, to: number): number {
    let sum = 0;
    for (let index = from; index < to; index++) sum += this.windows[index].stories;
    return sum;
  }

  /** Where pruning may have dropped the term, it is taken at its usual rate among what was dropped. */
  countIn(term: number, from: number, to: number): number {
    const rate = this.pruned.counts.get(term) / Math.max(1, this.pruned.stories);
    let sum = 0;
    for (let index = from; index < to; index++) {
      const window = this.windows[index];
      const day = window.day ?? this.sumDay(index, to);
      if (day?.counts && day.first === window && index + day.windows <= to) {
        sum += day.counts.get(term);
        index += day.windows - 1;
        continue;
      }
      const { counts, cutoff, stories } = window;
      const count = counts.get(term);
      sum += count === 0 && cutoff > 0 ? Math.min(cutoff, rate * stories) : count;
    }
    return Math.round(sum);
  }

  add(start: number, terms: readonly number[]): TrendWindow {
    if (this.latest?.start !== start) {
      this.latest = this.find(start) ?? this.insert(new TrendWindow(start));
      this.revision++;
    }
    const { latest, totals } = this;
    this.cells -= latest.counts.size;
    latest.add(terms);
    this.cells += latest.counts.size;
    this.stories++;
    for (let i = 0; i < terms.length; i++) totals[terms[i]]++;
    if (latest.day?.counts) for (const term of terms) latest.day.counts.add(term, 1);
    return latest;
  }

  remove(start: number, terms: readonly number[]): void {
    const window = this.find(start);
    if (!window) return;
    this.cells -= window.counts.size;
    for (const term of window.remove(terms)) {
      this.totals[term]--;
      window.day?.counts?.add(term, -1);
    }
    this.cells += window.counts.size;
    this.stories--;
    this.revision++;
    if (window.stories === 0) this.drop(new Set([window]));
  }

  insert(window: TrendWindow): TrendWindow {
    this.windows.splice(this.indexOf(window.start), 0, window);
    this.account(window, 1);
    return window;
  }

  drop(windows: ReadonlySet<TrendWindow>): void {
    for (const window of windows) this.account(window, -1);
    this.windows = this.windows.filter((window) => !windows.has(window));
    this.latest = undefined;
  }

  /** Drops the rarest terms of the largest windows, until `windows` have at most `room` entries. */
  prune(windows: readonly TrendWindow[], room: number): void {
    const size = fairShare(windows, room);
    if (this.pruned.stories > MAX_PRUNED_STORIES) this.pruned = new Frequencies();
    const { pruned } = this;
    // Terms arrive in the order of their slots, which is slow for a table that has to grow meanwhile.
    pruned.counts.reserve(windows.reduce((sum, { counts }) => sum + Math.max(0, counts.size - size), 0));
    for (const window of windows) {
      this.forgetDay(window);
      const wasWhole = window.cutoff === 0;
      window.prune(size, (term, count) => {
        this.totals[term] -= count;
        this.cells--;
        pruned.counts.add(term, count);
      });
      if (window.cutoff > 0 && (wasWhole || pruned.stories === 0)) pruned.stories += window.stories;
    }
    pruned.prune(Math.ceil(room * PRUNED_SHARE));
  }

  private holdsMidnight(start: number): boolean {
    return (
      this.isMidnight(start) || (this.windowMs <= HOUR_MS && Math.ceil(start / DAY_MS) * DAY_MS < this.after(start))
    );
  }

  /** Sums the UTC day that begins with the window at `index`, if it ends before `to` and is over. */
  private sumDay(index: number, to: number): DaySum | undefined {
    const { windows } = this;
    const day = Math.floor(windows[index].start / DAY_MS);
    if (windows[index - 1]?.start >= day * DAY_MS) return undefined;
    const end = this.indexOf((day + 1) * DAY_MS);
    if (end > to || end === windows.length) return undefined;
    const ofDay = windows.slice(index, end);
    const sum = daySumOf(ofDay);
    for (const window of ofDay) window.day = sum;
    return sum;
  }

  private forgetDay({ start }: TrendWindow): void {
    const midnight = Math.floor(start / DAY_MS) * DAY_MS;
    const [from, to] = [this.indexOf(midnight), this.indexOf(midnight + DAY_MS)];
    // All windows of a day have its sum or none has, but for one that was just inserted.
    if (this.windows[from]?.day || this.windows[to - 1]?.day)
      for (let i = from; i < to; i++) this.windows[i].day = undefined;
  }

  private account(window: TrendWindow, sign: 1 | -1): void {
    this.forgetDay(window);
    const [terms, counts] = window.counts.entries();
    for (let i = 0; i < terms.length; i++) this.totals[terms[i]] += sign * counts[i];
    this.stories += sign * window.stories;
    this.cells += sign * window.counts.size;
    this.revision++;
  }
}
