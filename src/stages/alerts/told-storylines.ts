import type { AlertEvent } from '../../events/alert-event.ts';
import { ALERTS, type Log } from '../../storage/log.ts';
import { readAll } from '../../storage/log-range.ts';

/** It remembers between this many and twice as many, which take up to about 100 MB. */
const GENERATION_SIZE = 500_000;
const HAS_STORYLINE = Buffer.from('"storyline":{');

/** Which rule has told of which storyline. The alerts topic is the record of that, so it outlasts a lost Redis. */
export class ToldStorylines {
  private recent = new Set<string>();
  private older = new Set<string>();

  static async read(log: Log, signal: AbortSignal): Promise<ToldStorylines> {
    const told = new ToldStorylines();
    for await (const { value } of readAll(log, ALERTS.name)) {
      signal.throwIfAborted();
      if (!value?.includes(HAS_STORYLINE)) continue;
      const { rule, storyline }: AlertEvent = JSON.parse(value.toString());
      if (storyline) told.add(rule, storyline.id);
    }
    return told;
  }

  /** Returns false if the rule has told of it before. */
  add(rule: string, storyline: string): boolean {
    const key = JSON.stringify([rule, storyline]);
    const isNew = !this.recent.has(key) && !this.older.has(key);
    if (this.recent.size >= GENERATION_SIZE) [this.older, this.recent] = [this.recent, new Set()];
    this.recent.add(key);
    return isNew;
  }
}
