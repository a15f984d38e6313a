export { type AlertEvent, alertEventSchema } from './alert-event.ts';
export { type DeadLetter, deadLetterSchema } from './dead-letter.ts';
export { type KeywordsEvent, keywordsEventSchema } from './keywords-event.ts';
export { type SimilarEvent, similarEventSchema } from './similar-event.ts';
export { type StorylineEvent, storylineEventSchema } from './storyline-event.ts';
export { type TrendEvent, trendEventSchema } from './trend-event.ts';
