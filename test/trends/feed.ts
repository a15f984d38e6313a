// Made-up news for the tests of trends, and the ways to run it.

import { createMemoryStore } from '../../src/backends/embedded/memory-store.ts';
import { resolveSettings } from '../../src/config/resolve.ts';
import type { TrendEvent } from '../../src/events/trend-event.ts';
import { termReader } from '../../src/query/token-reader.ts';
import { runInline } from '../../src/runtime/inline.ts';
import { createStage, stageSettings } from '../../src/stages/registry.ts';
import { readChunk } from '../../src/stages/trends/feed.ts';
import { decodeChunk } from '../../src/storage/ordered-log.ts';
import { type DetectorOptions, TrendDetector } from '../../src/trends/detector.ts';
import { loadModel } from '../../src/weighting/model.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** A Monday. */
export const START = Date.UTC(2024, 0, 1);
export const NOW = Date.UTC(2026, 0, 1, 12);

export const model = await loadModel();

export interface Item {
  id?: string;
  title?: string;
  text?: string;
  group?: string;
  author?: string;
  timestamp?: number;
  deleted?: boolean;
}

export class Newsroom {
  private state: number;
  private written = 0;

  constructor(seed = 1) {
    this.state = seed;
  }

  below(limit: number): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state % limit;
  }

  /** Drawn evenly from 400, so that none of them ever trends. */
  words(count: number): string {
    const syllable = () => 'bdkmz'[this.below(5)] + 'aiou'[this.below(4)];
    return Array.from({ length: count }, () => `${syllable()}${syllable()}rk`).join(' ');
  }

  /** Different stories on one subject, a second apart. */
  stories(count: number, time: number | undefined, subject = '', group?: string): Item[] {
    return Array.from({ length: count }, (_, i) => ({
      id: `d${this.written++}`,
      title: subject ? `${this.words(1)} as ${subject}; ${this.words(2)}` : this.words(3),
      text: this.words(4),
      group,
      timestamp: time === undefined ? undefined : time + 1000 * (i + 1),
    }));
  }

  /** Stories a second apart, with these titles. Each `*` is a made-up word. */
  titled(time: number, titles: readonly string[], more: Item = {}): Item[] {
    return this.stories(titles.length, time).map((story, i) => {
      return { ...story, title: titles[i].replaceAll('*', () => this.words(1)), ...more };
    });
  }

  /** Ordinary stories in each of some windows, with whatever `extra` adds to each. */
  windows(
    count: number,
    { from = START, step = DAY, size = 30 } = {},
    extra?: (index: number, time: number) => Item[],
  ): Item[] {
    return Array.from({ length: count }, (_, index) => {
      const time = from + index * step;
      return [...this.stories(size, time), ...(extra?.(index, time) ?? [])];
    }).flat();
  }
}

/** The records that the real vectorize stage writes to the ordered log, one for each `batch` of items. */
export async function orderedLog(
  items: readonly Item[],
  { batch = 50, now = NOW, using = model } = {},
): Promise<Buffer[]> {
  const settings = resolveSettings(stageSettings, { flags: {}, env: {}, config: undefined });
  const stage = await createStage('vectorize', settings, { model: using, store: createMemoryStore() });
  const records = items.map(({ timestamp, ...rest }) => {
    const stated = timestamp === undefined ? undefined : new Date(timestamp).toISOString();
    return { key: null, value: Buffer.from(JSON.stringify({ ...rest, timestamp: stated })) };
  });
  const batches = Array.from({ length: Math.ceil(records.length / batch) }, (_, i) =>
    records.slice(i * batch, (i + 1) * batch),
  );
  const log: Buffer[] = [];
  for await (const output of runInline([stage], batches, () => now)) {
    if (output.topic === 'ordered') log.push(...output.records.map(({ value }) => value as Buffer));
  }
  return log;
}

export function newDetector(options: Partial<DetectorOptions> = {}, using = model): TrendDetector {
  const defaults = { windowMs: DAY, baselineMs: 7 * DAY, threshold: 20, minStories: 5, mute: [] };
  return new TrendDetector({ ...defaults, ...options }, termReader(using.newAnalyzer));
}

export function feed(detector: TrendDetector, log: readonly Buffer[], partition = 0): TrendEvent[] {
  return log.flatMap((value) =>
    readChunk(detector, { ...decodeChunk(value), partition }).found.map(({ event }) => event),
  );
}

export async function detect(items: readonly Item[], options?: Partial<DetectorOptions>, now = NOW) {
  const detector = newDetector(options);
  const events = feed(detector, await orderedLog(items, { now }));
  return { detector, events, leads: events.map(({ terms }) => terms[0].term) };
}

/** The stories that hold a term, in the window that `time` lies in. */
export function countAt({ timeline, vocabulary }: TrendDetector, term: string, time: number): number {
  return timeline.find(timeline.startOf(time))?.counts.get(vocabulary.find(term) ?? -2) ?? 0;
}
