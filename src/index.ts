import { z } from 'zod';
import {
  alertEventSchema,
  deadLetterSchema,
  keywordsEventSchema,
  similarEventSchema,
  storylineEventSchema,
  trendEventSchema,
} from './events/index.ts';
import { checkChoice } from './library/arguments.ts';

export * from './events/index.ts';
export type { FillerWord } from './keywords/filler-list.ts';
export type { ExplainedKeyword, Keyword } from './keywords/keyword.ts';
export type { TextInput } from './library/arguments.ts';
export type { Statistics, VectorizerOptions } from './library/options.ts';
export type { SavedVectorizer, WordLists } from './library/saved-corpus.ts';
export { type StorylineOptions, StorylineTracker, type TrackedStoryline } from './library/storyline-tracker.ts';
export {
  type NearestDocument,
  type NearestOptions,
  type TermVector,
  Vectorizer,
  type WeightExplanation,
} from './library/vectorizer.ts';
export { QueryError } from './query/parser.ts';
export type { Measure } from './similarity/measures.ts';
export type { SharedTerm } from './similarity/neighbor.ts';
export type { StorylineSummary } from './storylines/storyline.ts';
export type { CompareMethod, TermComparison } from './trends/compare.ts';
export { gSquared, logOddsRatio, type WeightedLogOdds, weightedLogOdds } from './trends/log-odds.ts';

const schemas = {
  keywords: keywordsEventSchema,
  similar: similarEventSchema,
  storylines: storylineEventSchema,
  trends: trendEventSchema,
  alerts: alertEventSchema,
  'dead-letters': deadLetterSchema,
};

/** The JSON Schema (draft 2020-12) of a topic's events. It allows other fields, since a release may add some. */
export function eventJsonSchema(topic: keyof typeof schemas): Record<string, unknown> {
  checkChoice('topic', topic, Object.keys(schemas));
  return z.toJSONSchema(schemas[topic], { io: 'input' });
}
