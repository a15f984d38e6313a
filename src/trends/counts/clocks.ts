import type { TimeZone } from '../../time/time-zone.ts';
import { DAY_MS } from './timeline.ts';

/** After this many late documents in a row, in order of time, a source's clock is set back. */
const REWIND_RUN = 20;

export interface Clock {
  /** The start of the latest window that the source has reached. */
  reached: number;
  /** The number of documents from all sources when this source last sent one. */
  seenAt: number;
  /** The unbroken run of late documents: its length, and its first and latest window. */
  run: number;
  runFrom: number;
  runTo: number;
}

/** Each source's event time. A document is late by its own source's clock alone, so no source waits for another. */
export class Clocks {
  readonly bySource = new Map<number, Clock>();
  private readonly windowMs: number;
  private readonly baselineMs: number;
  private readonly zone: TimeZone;

  constructor(windowMs: number, baselineMs: number, zone: TimeZone) {
    this.zone = zone;
    this.windowMs = windowMs;
    this.baselineMs = baselineMs;
  }

  /** Moves the source's clock to the window at `start`, and says whether that window was still open. */
  advance(source: number, start: number, dayOnly: boolean, seenAt: number): boolean {
    const clock = this.bySource.get(source) ?? this.begin(source, start);
    const clocksSetBack = Math.max(0, this.zone.offsetAt(start) - this.zone.offsetAt(clock.reached));
    const grace = (dayOnly ? Math.max(this.windowMs, DAY_MS) : this.windowMs) + clocksSetBack;
    clock.seenAt = seenAt;
    if (start >= clock.reached - grace) clock.reached = Math.max(clock.reached, start);
    else if (this.hasRewound(clock, start, grace)) clock.reached = start;
    else return false;
    clock.run = 0;
    return true;
  }

  private begin(source: number, start: number): Clock {
    const clock = { reached: start, seenAt: 0, run: 0, runFrom: 0, runTo: 0 };
    this.bySource.set(source, clock);
    return clock;
  }

  /** A backfill after live documents, or one stray date far ahead, must not make all that follows late. */
  private hasRewound(clock: Clock, start: number, grace: number): boolean {
    if (clock.run === 0 || start < clock.runTo - grace) {
      clock.run = 0;
      clock.runFrom = clock.runTo = start;
    }
    clock.runTo = Math.max(clock.runTo, start);
    return ++clock.run >= REWIND_RUN && (clock.runTo > clock.runFrom || clock.reached - start > this.baselineMs);
  }
}
