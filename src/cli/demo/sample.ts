// The demo's made-up news: written stories, and routine bulletins that are filled in from templates.
import { readFileSync } from 'node:fs';

const HOUR_MS = 3_600_000;
const HISTORY_MS = 60 * 24 * HOUR_MS;
const HISTORY_BULLETINS = 480;
/** Later bulletins are edits of these few. New ones would soon outgrow every storyline. */
const LIVE_BULLETINS = 24;
const BREAKING_PACE_MS = 350;
const ROUTINE_PACE_MS = 1500;

interface Story {
  readonly group: string;
  readonly title: string;
  readonly text: string;
}

interface Sample {
  readonly stories: Story[];
  /** A near copy of the first story. */
  readonly copy: Story;
  /** The storylines of the days before. */
  readonly earlier: { readonly hoursAgo: number; readonly everyHours: number; readonly stories: Story[] }[];
  readonly breaking: Record<'meteorite' | 'whale', Story[]>;
  readonly bulletins: { readonly templates: Story[]; readonly slots: Record<string, string[]> };
}

export interface SampleDocument extends Story {
  readonly id: string;
  readonly timestamp?: number;
}

export interface SampleStream {
  /** The two months before, which give trends their baseline. */
  readonly history: SampleDocument[];
  readonly opening: SampleDocument[];
  /** It never ends. */
  readonly live: Iterable<{ afterMs: number; document: SampleDocument }>;
}

export function sampleStream(now: number): SampleStream {
  const sample: Sample = JSON.parse(readFileSync(new URL('sample.json', import.meta.url), 'utf8'));
  const { stories, copy, earlier, breaking, bulletins } = sample;
  let seed = 1;
  let count = 0;
  let turn = 0;
  // Seeded, so that every run tells the same story.
  const random = (below: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const named = (story: Story): SampleDocument => ({ id: `sample-${++count}`, ...story });

  function bulletin(): Story {
    const { templates, slots } = bulletins;
    const { group, title, text } = templates[(7 * turn++) % templates.length];
    const chosen: Record<string, string> = { number: String(11 + random(19)) };
    const fill = (template: string): string =>
      template.replace(/\{(.+?)\}/g, (_, slot: string) => {
        chosen[slot] ??= slots[slot][random(slots[slot].length)];
        return chosen[slot];
      });
    return { group, title: fill(title), text: fill(text) };
  }

  function* live(): Generator<{ afterMs: number; document: SampleDocument }> {
    const written = stories.slice(3);
    const withRoutine = (story: Story, i: number): Story[] => (i % 2 ? [story] : [story, ...written.splice(0, 1)]);
    for (const story of [...breaking.meteorite, ...breaking.whale].flatMap(withRoutine)) {
      yield { afterMs: BREAKING_PACE_MS, document: named(story) };
    }
    for (;;) {
      const story = random(2) === 0 ? written.shift() : undefined;
      const document = story ? named(story) : { id: `sample-bulletin-${turn % LIVE_BULLETINS}`, ...bulletin() };
      yield { afterMs: ROUTINE_PACE_MS / 3 + random(ROUTINE_PACE_MS), document };
    }
  }

  const routine = Array.from({ length: HISTORY_BULLETINS }, (_, i) => ({
    ...named(bulletin()),
    timestamp: now - HISTORY_MS + Math.floor(((i - random(12)) * HISTORY_MS) / HISTORY_BULLETINS),
  }));
  const past = earlier.flatMap(({ hoursAgo, everyHours, stories: own }) =>
    // Another outlet reprints the first story of each.
    [own[0], { ...own[0], group: 'wire' }, ...own.slice(1)].map((story, i) => ({
      ...named(story),
      timestamp: now - Math.round((hoursAgo - (everyHours * i * i) / own.length) * HOUR_MS),
    })),
  );
  return {
    history: [...routine, ...past].sort((a, b) => a.timestamp - b.timestamp),
    opening: [...stories.slice(0, 3), copy].map(named),
    live: live(),
  };
}
