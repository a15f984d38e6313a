import { z } from 'zod';
import type { TimeZone } from '../../time/time-zone.ts';
import { defineRoute, type Route } from '../http/route.ts';
import type { StorylineArchive } from '../read-model/storyline-archive.ts';

const DAY_MS = 86_400_000;
const LISTED_GROUPS = 1000;

const activitySchema = z.object({
  days: z
    .array(z.object({ day: z.string(), documents: z.int() }))
    .describe('Those with documents, the earliest first.'),
  groups: z.array(z.object({ name: z.string(), documents: z.int() })).describe('The largest 1,000, in all days.'),
  groupCount: z.int(),
});

export type Activity = z.infer<typeof activitySchema>;

export function activityRoute(archive: StorylineArchive, zone: TimeZone): Route {
  return defineRoute({
    method: 'GET',
    path: '/api/activity',
    summary: 'The days and the groups that have documents, among those that storylines keep',
    right: 'read',
    query: z.strictObject({ group: z.string().optional().describe('Count only this group in `days`.') }),
    response: activitySchema,
    async handle({ group: wanted }) {
      const days = new Map<number, number>();
      const groups = new Map<string, number>();
      for (const { documents } of (await archive.all()).values()) {
        for (const { time, group } of documents) {
          if (group !== undefined) groups.set(group, (groups.get(group) ?? 0) + 1);
          if (wanted !== undefined && group !== wanted) continue;
          const day = zone.dayNumber(time);
          days.set(day, (days.get(day) ?? 0) + 1);
        }
      }
      const largest = [...groups].sort((a, b) => b[1] - a[1]).slice(0, LISTED_GROUPS);
      return {
        days: [...days]
          .sort((a, b) => a[0] - b[0])
          .map(([day, documents]) => ({ day: new Date(day * DAY_MS).toISOString().slice(0, 10), documents })),
        groups: largest.map(([name, documents]) => ({ name, documents })),
        groupCount: groups.size,
      };
    },
  });
}
