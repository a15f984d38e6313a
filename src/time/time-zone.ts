const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const MAX_CACHED_DAYS = 20_000;
const OFFSET = /GMT(?:([+-])(\d\d):(\d\d)(?::(\d\d))?)?$/;

/** The offsets of one UTC day: `before` holds until the instant `change`, and `after` from then on. */
interface DayOffsets {
  readonly before: number;
  readonly change: number;
  readonly after: number;
}

const zones = new Map<string, TimeZone>();

/**
 * Times are epoch milliseconds. A wall time is what the zone's clocks show, as the epoch milliseconds of the same
 * reading in UTC. The rules come from `Intl`, which takes microseconds a call, so each day is asked about once.
 */
export class TimeZone {
  readonly name: string;
  readonly #format: Intl.DateTimeFormat | undefined;
  readonly #days = new Map<number, DayOffsets>();

  /** Throws a `RangeError` for what is no IANA name. `Intl` would take BST for Bangladesh and IST for India. */
  static named(name = 'UTC'): TimeZone {
    const key = name.toLowerCase();
    if (!/^(?:utc|gmt)$|\//.test(key)) throw new RangeError(`${name} is no IANA time zone`);
    const zone = zones.get(key) ?? new TimeZone(name);
    zones.set(key, zone);
    return zone;
  }

  private constructor(name: string) {
    if (name.includes('/'))
      this.#format = new Intl.DateTimeFormat('en', { timeZone: name, timeZoneName: 'longOffset' });
    const known = this.#format?.resolvedOptions().timeZone ?? 'UTC';
    // `Intl` puts the letter case right, but it also turns Kolkata back into Calcutta.
    this.name = known === 'UTC' || known.toLowerCase() === name.toLowerCase() ? known : name;
  }

  /** Milliseconds east of UTC. */
  offsetAt(time: number): number {
    if (!this.#format) return 0;
    const { before, change, after } = this.#dayOf(time);
    return time < change ? before : after;
  }

  wallOf(time: number): number {
    return time + this.offsetAt(time);
  }

  /** A wall time that comes twice is its first. One that the clocks skip is the moment when they do. */
  instantOf(wall: number): number {
    const early = wall - this.offsetAt(wall - DAY_MS);
    if (this.wallOf(early) === wall) return early;
    const late = wall - this.offsetAt(wall + DAY_MS);
    return this.wallOf(late) === wall ? late : Math.min(this.#dayOf(late).change, this.#dayOf(early).change);
  }

  /** The number of the local day since 1970. */
  dayNumber(time: number): number {
    return Math.floor(this.wallOf(time) / DAY_MS);
  }

  /** Such as 2026-05-01. */
  dateOf(time: number): string {
    return new Date(this.wallOf(time)).toISOString().slice(0, 10);
  }

  startOfDay(time: number, daysLater = 0): number {
    return this.instantOf((this.dayNumber(time) + daysLater) * DAY_MS);
  }

  /** The start of the step that holds `time`, with steps counted on the local clock. */
  startOf(time: number, stepMs: number): number {
    const offset = this.offsetAt(time);
    const wall = Math.floor((time + offset) / stepMs) * stepMs;
    // An hour that comes twice is two steps of an hour, but part of one longer step.
    return stepMs <= HOUR_MS && this.offsetAt(wall - offset) === offset ? wall - offset : this.instantOf(wall);
  }

  /** The end of the step that begins at `start`. A day has 23 or 25 hours when the clocks change. */
  after(start: number, stepMs: number): number {
    if (this.startOf(start + stepMs, stepMs) === start + stepMs) return start + stepMs;
    const wall = (Math.floor(this.wallOf(start) / stepMs) + 1) * stepMs;
    const end = this.instantOf(wall);
    return end > start ? end : wall - this.offsetAt(start);
  }

  #dayOf(time: number): DayOffsets {
    const day = Math.floor(time / DAY_MS);
    let offsets = this.#days.get(day);
    if (offsets) return offsets;
    let [low, high] = [day * DAY_MS - 1, (day + 1) * DAY_MS - 1];
    const [before, after] = [this.#lookUp(low), this.#lookUp(high)];
    while (before !== after && high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.#lookUp(middle) === before) low = middle;
      else high = middle;
    }
    offsets = { before, change: before === after ? Number.POSITIVE_INFINITY : high, after };
    if (this.#days.size >= MAX_CACHED_DAYS) this.#days.clear();
    this.#days.set(day, offsets);
    return offsets;
  }

  #lookUp(time: number): number {
    if (!(Math.abs(time) < 8e15)) return 0;
    const [, sign, hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(this.#format?.format(time) ?? '') ?? [];
    return (sign === '-' ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  }
}

export const UTC: TimeZone = TimeZone.named();
