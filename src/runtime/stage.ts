import type { Batch, Checkpoint, Output, PartitionBounds, Topic } from '../storage/log.ts';
import type { Guard } from './record-guard.ts';

/** What a stage hands to the runner, which writes it in one transaction. */
export interface Commit {
  readonly outputs: readonly Output[];
  readonly checkpoint: Checkpoint;
  /** How many documents it covers, for the status report. */
  readonly documents: number;
  /** The task normally goes on while a commit is in flight. This makes it wait for the outcome. */
  readonly settle?: boolean;
}

/** A stage at work on one partition. After any failure it is dropped, and a new one is opened. */
export interface Task {
  /**
   * The offset to read from. Below the checkpoint the task rebuilds its state and yields nothing. A task that has no use
   * for some input may commit past it, and raise this.
   */
  readonly start: number;
  /** Gets every batch in order, and an empty one every few seconds while idle. It commits up to `batch.next`. */
  process(batch: Batch): AsyncIterable<Commit> | Iterable<Commit>;
}

export interface TaskContext {
  readonly bounds: PartitionBounds;
  readonly checkpoint: Checkpoint | undefined;
  /** Aborted when the task has to stop. */
  readonly signal: AbortSignal;
  /** Work on one record or entry goes through it, so that a failure there becomes a dead letter. */
  readonly guard?: Guard;
}

/** What a stage does with its input. It returns commits, and the runner delivers them. */
export interface Processor {
  open(context: TaskContext): Promise<Task>;
  /** Figures and notices of the stage's own, for the status report. */
  details?(): Record<string, number | string>;
  /** A stage that writes this one's input. The same worker runs it, and reports the two as one. */
  readonly feeder?: Stage;
  /** Other work of the same worker, such as sending the events on. It ends when `signal` aborts. */
  readonly runBeside?: (signal: AbortSignal) => Promise<void>;
}

export interface Stage extends Processor {
  readonly name: string;
  /** The consumer group, without the namespace. */
  readonly group: string;
  readonly input: Topic;
  /** The stages that read its output. It waits while one of them is far behind. */
  readonly downstream?: readonly string[];
}

export const MAX_SHARDS = 64;

export function shardGroup(stage: string, shard: number): string {
  return `${stage}-${shard}`;
}
