import type { Logger } from 'pino';
import type { FieldOptions, Watch } from '../../input/records/record.ts';
import type { Log } from '../../storage/log.ts';
import type { Store } from '../../storage/store.ts';
import type { Model } from '../../weighting/model.ts';
import type { Analyzers } from './analyzers.ts';

export interface VectorizeOptions {
  /** How many of a partition's latest records with an id are stored with their terms. */
  readonly horizon: number;
  readonly maxIds: number;
  /** In milliseconds. */
  readonly retention?: number;
  readonly maxTerms: number;
  readonly fields: FieldOptions;
  /** For the records that are read with `fields`. */
  readonly watch?: Watch;
  /** False when no stage will read the ordered log. */
  readonly ordered: boolean;
  /** For `rebuild`: it recounts up to the checkpoints, and leaves to the workers every record that needs an event. */
  readonly recountOnly?: boolean;
}

/** What the tasks of one worker share. */
export interface VectorizeContext {
  readonly model: Model;
  readonly store: Store;
  /** Undefined when the stage runs inline. */
  readonly log: Log | undefined;
  readonly logger: Logger | undefined;
  /** The full name of the documents topic. */
  readonly topic: string;
  readonly options: VectorizeOptions;
  readonly analyzers: Analyzers;
  /** Settles when every slice with a large record that has begun is done. */
  largeSlices: Promise<unknown>;
  /** For the status report. */
  readonly figures: { notTakenBack: number; forwarded: number; notice?: string } & Record<string, number | string>;
}
