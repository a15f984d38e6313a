// The period and the group, which the views of storylines, trends, keywords and search share.
import type { Activity } from '../../gateway/routes/activity.ts';
import { addDays, today } from '../language/times.ts';
import { type Reloadable, useApi } from './resource.ts';
import { address, linkTo, type Parameters, withQuery } from './router.ts';

export const LATEST_DAYS = 7;
const POLL_MS = 5000;
const EMPTY_POLL_MS = 1000;

/** As the routes take them. */
export type Selection = { from?: string; to?: string; group?: string };

/** A period that has no dates of its own. */
export type OpenPeriod = 'latest' | 'all';

export interface Scope {
  readonly selection: Selection;
  readonly open: OpenPeriod | undefined;
  readonly activity: Reloadable<Activity>;
  /** False until it is known which days are the latest. */
  readonly isKnown: boolean;
}

/** What the last such view had in its address. It outlives a visit to a document. */
let chosen: Parameters = {};
let hasDays = false;

/** A link that takes the period and the group along. */
export function scopedLink(view: string, parameters: Parameters = {}): string {
  return linkTo(view, { ...parameters, ...chosen });
}

/** To be called by a view that has the control, before its links are drawn. */
export function noteScope(): void {
  const { from, to, group, period } = address().parameters;
  chosen = { from, to, period, group };
}

/** Days with no documents are not counted, so an old archive and a live stream both open on their latest news. */
function firstOfLatest({ days }: Activity): string | undefined {
  const past = days.filter(({ day }) => day <= addDays(today(), 1));
  return past.length > LATEST_DAYS ? past[past.length - LATEST_DAYS].day : undefined;
}

export function useScope(fallback: OpenPeriod): Scope {
  const { from, to, group, period } = address().parameters;
  const activity = useApi<Activity>(withQuery('activity', { group }), { everyMs: hasDays ? POLL_MS : EMPTY_POLL_MS });
  if (activity.data) hasDays = activity.data.days.length > 0;
  if (from || to) return { selection: { from, to, group }, open: undefined, activity, isKnown: true };
  const open = period === 'all' || period === 'latest' ? period : fallback;
  const first = open === 'latest' && activity.data ? firstOfLatest(activity.data) : undefined;
  const isKnown = open === 'all' || activity.data !== undefined || activity.error !== undefined;
  return { selection: { from: first, group }, open, activity, isKnown };
}
