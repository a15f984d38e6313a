import type { RecentStories, Story } from '../counts/recent-stories.ts';
import type { Evidence } from '../significance.ts';
import type { ReviewContext } from './context.ts';
import { type Label, labelsOf } from './labels.ts';

/** How many of a term's stories are read to judge and label it. */
export const SAMPLE = 30;

/** A label with its own counts. Where stories have authors, they count people. */
export interface TrendTerm extends Evidence {
  readonly label: Label;
}

/** The latest `limit` stories that hold a term, dated from `from` to before `to`. */
export function storiesWith(recent: RecentStories, term: number, from: number, to: number, limit: number): Story[] {
  const found: Story[] = [];
  if (limit === 0) return found;
  for (const story of recent.holding(term)) {
    if (story.time >= from && story.time < to && found.push(story) === limit) break;
  }
  return found;
}

export function storiesInSpan(recent: RecentStories, { term, span, count }: Evidence): Story[] {
  return storiesWith(recent, term, span.start, span.start + span.lengthMs, count);
}

/** Each author's first story in the list, and every story with no author. */
export function onePerAuthor(stories: readonly Story[]): Story[] {
  const seen = new Set<string>();
  return stories.filter(({ author }) => author === undefined || (!seen.has(author) && seen.add(author)));
}

/**
 * The longest label for a term that is accepted with its own counts. Those are the term's counts, less the stories that
 * lack the whole label and each author's further stories. Stories that are no longer kept cannot be checked: in the
 * span they are taken to be like the kept ones, and before it they all count.
 */
export function countedLabel(
  context: ReviewContext,
  evidence: Evidence,
  sample: readonly Story[],
  accepts: (counted: TrendTerm) => boolean,
): TrendTerm | undefined {
  const { term, span, count, baseline, history } = evidence;
  const { windows } = context.test.timeline;
  const inSpan = storiesInSpan(context.recent, evidence);
  const inHistory = storiesWith(context.recent, term, windows[span.historyFrom].start, span.start, history);
  const inBaseline = inHistory.filter(({ time }) => time >= windows[span.baselineFrom].start);
  for (const label of labelsOf(context, evidence, sample)) {
    const countOf = (stories: readonly Story[]): number => onePerAuthor(stories.filter(label.isIn)).length;
    const counted = {
      ...evidence,
      label,
      count: Math.round((count * countOf(inSpan)) / inSpan.length),
      baseline: Math.max(0, baseline - inBaseline.length) + countOf(inBaseline),
      history: history - inHistory.length + countOf(inHistory),
    };
    if (accepts(counted)) return counted;
  }
  return undefined;
}
