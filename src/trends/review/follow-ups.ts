// One event is told once, however many of its terms rise and in whatever order.
import { withRoom } from '../../analysis/vocabulary.ts';
import type { Story } from '../counts/recent-stories.ts';
import { DAY_MS } from '../counts/timeline.ts';
import type { Evidence } from '../significance.ts';
import { type Announcement, madeNear } from './announcements.ts';
import { type ReviewContext, shareOf } from './context.ts';
import { isCommonWord, isSameStem, sameStemForms } from './dictionary.ts';
import { SAMPLE, storiesWith, type TrendTerm } from './label-counts.ts';
import type { Topics } from './topics.ts';

/** For this long, an event takes in any term of its stories. For the length of a baseline, it takes in its own terms. */
const FRESH_MS = 3 * DAY_MS;
/** A term follows up an event if this share of its stories belong to the event. */
const FOLLOW_UP_SHARE = 0.4;
/** A story belongs to an event if it holds the leading term, or two of the terms after it, up to this many in all. */
const TELLING_TERMS = 4;
/** So one of those terms is in at least this share of the stories, and only events with such a term need a look. */
const TELLING_SHARE = FOLLOW_UP_SHARE / (1 + (TELLING_TERMS - 1) / 2) - 1e-9;
/** A name that outlasts an event gets its own once it has this many thresholds, at this many times its usual rate. */
const [OUTGROWN_MARGIN, OUTGROWN_RATIO] = [3, 50];
/** A busy feed has hundreds of fresh events. The stories of only this many are read, those whose terms fit best. */
const COMPARED_EVENTS = 8;

function eventsNear(
  { vocabulary, test }: ReviewContext,
  evidence: Evidence,
  events: readonly Announcement[],
  withinMs: number,
): Announcement[] {
  const { span } = evidence;
  const last = test.timeline.windows[span.to - 1].start;
  const near = madeNear(events, span.start, last, Math.min(withinMs, test.options.baselineMs));
  // A new name may come with an event that did not show it, and then stay and grow, as that of a new disease does.
  const term = vocabulary.terms[evidence.term];
  const isLarge = test.marginOf(evidence) >= OUTGROWN_MARGIN && test.noveltyOf(evidence) >= OUTGROWN_RATIO;
  if (!isLarge || isCommonWord(term)) return near;
  return near.filter(
    ({ start, terms, shown }) =>
      last - start <= FRESH_MS || terms.slice(0, shown).some((each) => isSameStem(each, term)),
  );
}

/** Whether the term led an event in the span or the baseline before it. */
export function hasLed({ announcements, vocabulary, test }: ReviewContext, { term, span }: Evidence): boolean {
  const name = vocabulary.terms[term];
  const events = madeNear(
    announcements.having([name]),
    span.start,
    span.start + span.lengthMs,
    test.options.baselineMs,
  );
  return events.some(({ terms }) => terms[0] === name);
}

/** An earlier event that was led by a name in the label: Ginsburg for Ruth Bader Ginsburg, and 코로나19 for 코로나. */
export function eventWithName(
  { announcements, test }: ReviewContext,
  { span, label }: TrendTerm,
): Announcement | undefined {
  const events = madeNear(announcements.made, span.start, span.start + span.lengthMs, test.options.baselineMs);
  const isInLabel = (word: string | undefined): boolean =>
    word !== undefined && label.analyzed.some((term) => isSameStem(term, word) || term === word.replace(/\d+$/, ''));
  // One common word is too little to go by: "Hurricane" is in the names of many events.
  return events.find(({ terms: [lead, second] }) => isInLabel(lead) && (!isCommonWord(lead) || isInLabel(second)));
}

/** An earlier event that has the term itself, or many of its stories. */
export function eventWithStories(
  context: ReviewContext,
  evidence: Evidence,
  stories: readonly Story[],
): Announcement | undefined {
  const { announcements, vocabulary, test } = context;
  const { span, count } = evidence;
  const forms = sameStemForms(vocabulary.terms[evidence.term]);
  const common = termsInAtLeast(TELLING_SHARE * stories.length, stories, vocabulary.terms);
  const events = announcements.having([...forms, ...common]);
  const withTerm = new Set(announcements.having(forms));
  const fresh = new Set(eventsNear(context, evidence, events, FRESH_MS));
  return eventsNear(context, evidence, events, Number.POSITIVE_INFINITY).find((event) => {
    const hasTerm = withTerm.has(event);
    if (hasTerm === fresh.has(event)) return hasTerm;
    const telling = event.terms.slice(0, TELLING_TERMS);
    if (!telling.some((term) => common.has(term))) return false;
    const [lead, ...others] = telling.map((term) => vocabulary.find(term) ?? -1);
    const belongs = ({ terms }: Story): boolean =>
      terms.includes(lead) || others.filter((id) => terms.includes(id)).length >= 2;
    const share = shareOf(stories, belongs);
    if (share < FOLLOW_UP_SHARE) return false;
    // A lead that half of the feed mentions is in half of any term's stories.
    const usual =
      lead < 0 ? 0 : Math.max(0, test.timeline.countIn(lead, span.from, span.to) - count) / test.storiesIn(span);
    return share >= usual + FOLLOW_UP_SHARE * (1 - usual);
  });
}

/** By term id. It is all zeros between calls. */
let holders = new Int32Array(0);

function termsInAtLeast(least: number, stories: readonly Story[], names: readonly string[]): Set<string> {
  holders = withRoom(holders, names.length);
  const [found, wanted] = [new Set<string>(), Math.ceil(least)];
  for (const { terms } of stories) for (const id of terms) if (++holders[id] === wanted) found.add(names[id]);
  for (const { terms } of stories) for (const id of terms) holders[id] = 0;
  return found;
}

/** A fresh event whose stories are other ones, but on the same topic: the cosine of the centroids is `leastCosine`. */
export function eventOnTopic(
  context: ReviewContext,
  evidence: Evidence,
  stories: readonly Story[],
  topics: Topics,
  leastCosine: number,
): Announcement | undefined {
  const { term, span } = evidence;
  const fresh = eventsNear(context, evidence, context.announcements.made, FRESH_MS);
  if (fresh.length === 0) return undefined;
  const centroid = topics.centroidOf(stories);
  const lists = fresh.map(({ terms }) => terms);
  const fits = topics.weightsIn(centroid, lists).map((weight, index) => ({ index, weight }));
  const compared = fits.sort((a, b) => b.weight - a.weight || b.index - a.index).slice(0, COMPARED_EVENTS);
  const events = compared.sort((a, b) => a.index - b.index).map(({ index }) => fresh[index]);
  return events.find(({ start, terms }) => {
    const lead = context.vocabulary.find(terms[0]);
    if (lead === undefined) return false;
    const theirs = storiesWith(context.recent, lead, start - FRESH_MS, span.start + span.lengthMs, SAMPLE);
    // A round-up of the day's news has both terms, and says nothing of whether they belong together.
    const others = theirs.filter((story) => !story.terms.includes(term));
    return topics.cosine(centroid, others) >= leastCosine;
  });
}
