import { setImmediate as nextTurn } from 'node:timers/promises';
import { sourcePrefix } from '../../events/event-source.ts';
import { JsonWriter } from '../../events/json-writer.ts';
import { originOf } from '../../events/redaction.ts';
import { encodeSimilarEvent, shortTitle, type Titled } from '../../events/similar-encoder.ts';
import { type Guard, UNGUARDED } from '../../runtime/record-guard.ts';
import {
  checkpointOf,
  isResponsible,
  type Progress,
  positionOf,
  type ShardLog,
  StageShard,
} from '../../runtime/sharding.ts';
import type { Commit, Processor, Task, TaskContext } from '../../runtime/stage.ts';
import type { SearchOptions } from '../../similarity/neighbor.ts';
import type { WindowOptions } from '../../similarity/similarity-index.ts';
import type { Versioned } from '../../storage/deletions.ts';
import { StreamError } from '../../storage/errors.ts';
import type { Batch, NewRecord } from '../../storage/log.ts';
import type { OrderedChunk, OrderedEntry } from '../../storage/ordered-entry.ts';
import { decodeChunk } from '../../storage/ordered-log.ts';
import type { Weighting } from '../../weighting/weighting.ts';
import { isDocument, OrderedIndex, type WindowDocument } from './ordered-index.ts';
import { type ChunkMark, ChunkMarks } from './window-start.ts';

/** The work between two commits. Heartbeats get their turn as often. */
const SLICE_MS = 200;
const SLICE_BYTES = 4 * 1024 * 1024;

export interface SimilarityOptions extends WindowOptions, SearchOptions {
  readonly shards?: number;
  readonly shard?: number;
  /** Lets the shards agree on how many they are. */
  readonly log?: ShardLog;
}

interface Kept extends Titled, WindowDocument, Versioned {
  readonly mark: ChunkMark;
}

export function createSimilarityStage(weighting: Weighting, options: SimilarityOptions): Processor {
  const { shard = 0, shards = 1 } = options;
  const own = new StageShard('similarity', shard, shards, options.log);
  let latest: WeakRef<OrderedIndex<Kept>> | undefined;
  return {
    async open(context: TaskContext): Promise<Task> {
      const { checkpoint, bounds } = context;
      const progress = await own.resume(checkpoint, bounds.start);
      if (own.mustChange(progress)) return { start: checkpoint?.offset ?? 0, process: () => handOver(own, progress) };
      const index = new OrderedIndex<Kept>(weighting, options);
      latest = new WeakRef(index);
      return new SimilarityTask(index, options, progress, context);
    },
    details(): Record<string, number | string> {
      const index = latest?.deref();
      const window = index?.size ?? 0;
      if (!index?.crowdedOut || window === options.window) return { window };
      return { window, notice: `Memory holds the window to ${window} documents. Raise --window-memory to keep more.` };
    },
  };
}

async function* handOver(own: StageShard, progress: Progress): AsyncIterable<Commit> {
  for await (const checkpoint of own.change(progress)) yield { outputs: [], checkpoint, documents: 0, settle: true };
  throw new StreamError('CONFLICT', 'The documents are now divided among the new number of shards.');
}

class SimilarityTask implements Task {
  readonly start: number;
  private readonly index: OrderedIndex<Kept>;
  private readonly options: SimilarityOptions;
  private readonly search: SearchOptions;
  private readonly signal: AbortSignal;
  private readonly guard: Guard;
  private readonly marks = new ChunkMarks();
  private readonly writer = new JsonWriter();
  private progress: Progress;
  /** Events that await the next commit, by the partition of their documents. */
  private events = new Map<number, NewRecord[]>();
  private bytes = 0;

  constructor(
    index: OrderedIndex<Kept>,
    options: SimilarityOptions,
    progress: Progress,
    { bounds, signal, guard = UNGUARDED }: TaskContext,
  ) {
    this.start = Math.max(progress.rebuildFrom, bounds.start);
    this.index = index;
    this.options = options;
    const { neighbors, minScore, sharedTerms } = options;
    this.search = { neighbors, sharedTerms, minScore };
    this.progress = progress;
    this.signal = signal;
    this.guard = guard;
  }

  async *process({ records, next }: Batch): AsyncIterable<Commit> {
    let deadline = performance.now() + SLICE_MS;
    for (const record of records) {
      const { offset } = record;
      const chunk = this.guard.decode(record, decodeChunk);
      if (!chunk) continue;
      const mark = this.marks.next(offset, chunk);
      for (let i = 0; i < chunk.entries.length; i++) {
        if (this.bytes > SLICE_BYTES || performance.now() > deadline) {
          yield* this.commit(positionOf(offset, i), mark.rebuildFrom);
          await nextTurn();
          if (this.signal.aborted) return;
          deadline = performance.now() + SLICE_MS;
        }
        const [entry, position] = [chunk.entries[i], positionOf(offset, i)];
        const place = { record, index: i, id: entry.id, isNew: position >= this.progress.position };
        this.guard.apply(place, () => this.follow(chunk, entry, position, mark));
      }
    }
    yield* this.commit(positionOf(next), next);
  }

  private follow(
    { dictionary, partition }: OrderedChunk,
    entry: OrderedEntry,
    position: number,
    mark: ChunkMark,
  ): void {
    const { id, revisable, version } = entry;
    const { shard = 0 } = this.options;
    const kept = isDocument(entry)
      ? { id, revisable, version, title: shortTitle(entry.title), group: entry.group, mark, copySlot: 0 }
      : undefined;
    const emits =
      kept && position >= this.progress.position && isResponsible(shard, this.progress.layout, id, position);
    if (!emits) return void this.index.apply(dictionary, entry, kept);
    const { neighbors, original } = this.index.apply(dictionary, entry, kept, this.search);
    const value = encodeSimilarEvent(this.writer, dictionary, entry, original, neighbors);
    const shown = [kept, ...neighbors.map(({ document }) => document)];
    if (original) shown.push(original);
    if (!this.events.has(partition)) this.events.set(partition, []);
    this.events
      .get(partition)
      ?.push({ key: id, value, origin: sourcePrefix(partition, entry.offset) + originOf(shown) });
    this.bytes += value.length;
  }

  /** Nothing, while the window is being rebuilt. */
  private *commit(position: number, ifEmpty: number): Iterable<Commit> {
    if (position <= this.progress.position) return;
    const rebuildFrom = this.index.oldest?.mark.rebuildFrom ?? ifEmpty;
    this.progress = { position, rebuildFrom, layout: this.progress.layout };
    const outputs = Array.from(this.events, ([partition, records]) => ({
      topic: 'similar' as const,
      partition,
      records,
    }));
    const documents = outputs.reduce((sum, { records }) => sum + records.length, 0);
    this.events = new Map();
    this.bytes = 0;
    yield { outputs, checkpoint: checkpointOf(this.progress), documents };
  }
}
