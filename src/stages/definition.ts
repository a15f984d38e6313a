import type { Logger } from 'pino';
import type { fieldSettings } from '../config/input-settings.ts';
import type { modelSettings } from '../config/model-settings.ts';
import type { SettingGroup, Values } from '../config/setting.ts';
import type { EventKind } from '../events/event-kind.ts';
import type { SchemaOptions } from '../input/registry/open.ts';
import type { Processor } from '../runtime/stage.ts';
import type { Deletions } from '../storage/deletions.ts';
import type { Log, TopicDefinition } from '../storage/log.ts';
import type { Backend, Store } from '../storage/store.ts';
import type { Model } from '../weighting/model.ts';

/** A topic that users subscribe to. */
export interface EventTopic extends TopicDefinition {
  loadKind(): Promise<EventKind>;
}

/** The settings that every stage gets, besides its own. */
export type SharedSettings = Values<typeof modelSettings & typeof fieldSettings>;

export interface StageParts {
  readonly model: Model;
  readonly store: Store;
  /** Without one, the stage runs inline and keeps nothing. */
  readonly log?: Log;
  /** False when no stage will read the ordered log. */
  readonly ordered?: boolean;
  /** Set by `rebuild`, whose vectorize stage only recounts. */
  readonly recountOnly?: boolean;
  readonly logger?: Logger;
  /** Where the schemas of the input topic's records are. */
  readonly schemas?: SchemaOptions;
}

/** What `termstream purge` takes out of a data folder. */
export interface Purged {
  readonly deletions: Deletions;
  /** The terms that only deleted documents had. */
  readonly terms: ReadonlySet<string>;
}

/** All that the rest of termstream knows of a stage. Every command loads it, so it imports the stage's code late. */
export interface StageDefinition<G extends SettingGroup = SettingGroup> {
  readonly name: string;
  readonly input: TopicDefinition;
  readonly events: EventTopic;
  /** The other topics that it writes. */
  readonly outputs?: readonly TopicDefinition[];
  /** The other topics that it reads. Files have no such topics, so `run` leaves the stage out. */
  readonly reads?: readonly TopicDefinition[];
  readonly settings: G;
  /** Set if `--shards` divides its work. Each shard then has a consumer group of its own. */
  readonly sharded?: boolean;
  /** Throws if the store was filled with settings that this stage cannot work with. */
  checkStore?(settings: Values<G> & SharedSettings, parts: StageParts): Promise<void>;
  /** Takes deleted documents out of what the stage has stored. No worker runs meanwhile, and it may be repeated. */
  purge?(backend: Backend, purged: Purged): Promise<void>;
  create(settings: Values<G> & SharedSettings, parts: StageParts): Promise<Processor>;
}

export const DEAD_LETTERS: EventTopic = {
  name: 'dead-letters',
  loadKind: async () => (await import('../events/dead-letter.ts')).deadLetterKind,
};
