// Decides which shard emits each document's event, also while the number of shards changes.

import { shardOf } from '../storage/counts.ts';
import { checkFormat, StreamError } from '../storage/errors.ts';
import type { Checkpoint, Log } from '../storage/log.ts';
import { shardGroup } from './stage.ts';

const FORMAT = 1;
const MAX_METADATA_LENGTH = 4000;
/** A position is a chunk's offset times this, plus an entry's index. No chunk has this many entries. */
const CHUNK_POSITIONS = 2 ** 16;

export type ShardLog = Pick<Log, 'checkpoints' | 'claim'>;

/** One way of dividing the documents. Shard 0's checkpoint holds the one in force. */
interface Layout {
  /** Higher in each later layout. */
  readonly epoch: number;
  readonly shards: number;
  /** Where each of its shards begins. */
  readonly first: Resumption;
  /** For each earlier layout, how far each of its shards came. Events before those positions are not emitted again. */
  readonly done: readonly (readonly number[])[];
  /** Set while shard 0 replaces it, so that no shard starts under it again. */
  readonly closed?: true;
}

/** Where a shard goes on from. */
export interface Resumption {
  /** The next entry of the ordered log. See `positionOf`. */
  readonly position: number;
  /** The offset from which the window is rebuilt. */
  readonly rebuildFrom: number;
}

export interface Progress extends Resumption {
  readonly layout: Layout;
}

export function positionOf(offset: number, entry = 0): number {
  return offset * CHUNK_POSITIONS + entry;
}

export function checkpointOf({ position, rebuildFrom, layout }: Progress): Checkpoint {
  const metadata = JSON.stringify({ format: FORMAT, position, rebuildFrom, layout });
  return { offset: Math.floor(position / CHUNK_POSITIONS), metadata };
}

/** Whether a shard is to write the event of the document at `position`. */
export function isResponsible(shard: number, { shards, done }: Layout, id: string, position: number): boolean {
  return shardOf(id, shards) === shard && done.every((reached) => position >= reached[shardOf(id, reached.length)]);
}

/** Undefined if there is no checkpoint, or if someone else set it. */
function read(checkpoint: Checkpoint | undefined): Progress | undefined {
  if (!checkpoint?.metadata) return undefined;
  const { format, ...progress } = JSON.parse(checkpoint.metadata);
  checkFormat("A sharded stage's checkpoint", format, FORMAT);
  return progress;
}

/** Where a shard goes on under `layout`. */
function resume(layout: Layout, checkpoint: Checkpoint | undefined): Progress {
  const own = read(checkpoint);
  if (checkpoint && !own) return { layout, position: positionOf(checkpoint.offset), rebuildFrom: 0 };
  return { ...(own && own.layout.epoch >= layout.epoch ? own : layout.first), layout };
}

/** One shard of a stage. It agrees with the others on the layout, through shard 0's checkpoint. */
export class StageShard {
  private readonly stage: string;
  private readonly shard: number;
  private readonly shards: number;
  private readonly log: ShardLog | undefined;

  /** Without `log` there are no other shards to agree with. */
  constructor(stage: string, shard: number, shards: number, log?: ShardLog) {
    if (shard >= shards) throw new StreamError('SETUP', `--shard ${shard} must be below --shards ${shards}.`);
    this.stage = stage;
    this.shard = shard;
    this.shards = shards;
    this.log = log;
  }

  /** Where to go on from. That may still be under an old layout: see `mustChange`. */
  async resume(checkpoint: Checkpoint | undefined, logStart: number): Promise<Progress> {
    const first = { position: positionOf(logStart), rebuildFrom: logStart };
    const fresh: Layout = { epoch: 0, shards: this.shards, first, done: [] };
    if (this.shard === 0 || !this.log) return resume(read(checkpoint)?.layout ?? fresh, checkpoint);
    const layout = read(await leadCheckpoint(this.log, shardGroup(this.stage, 0), fresh))?.layout;
    if (layout?.shards === this.shards && !layout.closed) return resume(layout, checkpoint);
    const now = layout ? `The documents are divided among ${layout.shards} shards. ` : '';
    throw new StreamError('UNAVAILABLE', `${now}Waiting for shard 0 to start with --shards ${this.shards}.`);
  }

  mustChange({ layout }: Progress): boolean {
    return layout.shards !== this.shards || layout.closed === true;
  }

  /** Shard 0's checkpoints on the way to the new layout. Each must be committed before the next is asked for. */
  async *change(own: Progress): AsyncIterable<Checkpoint> {
    const { layout: old } = own;
    if (old.shards === this.shards) return yield checkpointOf({ ...own, layout: { ...old, closed: undefined } });
    const { log } = this;
    if (!log)
      throw new StreamError('SETUP', `This stream has ${old.shards} ${this.stage} shards. Run them as workers.`);
    yield checkpointOf({ ...own, layout: { ...old, closed: true } });

    // A claim fences a worker that is still running, and the closed layout keeps it from starting again.
    const reached: Resumption[] = [own];
    for (let shard = 1; shard < old.shards; shard++) {
      reached.push(resume(old, (await log.claim(shardGroup(this.stage, shard), 'ordered', 0)).checkpoint));
    }
    const positions = reached.map(({ position }) => position);
    const first = {
      position: Math.min(...positions),
      rebuildFrom: Math.min(...reached.map(({ rebuildFrom }) => rebuildFrom)),
    };
    const done = [...old.done, positions].filter((earlier) => Math.max(...earlier) > first.position);
    // The clock keeps epochs rising even after an operator's reset has wiped shard 0's metadata.
    const epoch = Math.max(old.epoch + 1, Date.now());
    const checkpoint = checkpointOf({ ...first, layout: { epoch, shards: this.shards, first, done } });
    if (checkpoint.metadata.length > MAX_METADATA_LENGTH) {
      throw new StreamError('SETUP', `Let all ${old.shards} shards catch up before you change --shards again.`);
    }
    // A shard that comes back from an earlier layout may have a checkpoint that the log no longer holds.
    for (let shard = old.shards; shard < this.shards; shard++) {
      const claim = await log.claim(shardGroup(this.stage, shard), 'ordered', 0);
      await claim.commit([], checkpointOf({ ...first, layout: old }));
    }
    yield checkpoint;
  }
}

/** Shard 0's checkpoint. The first shard ever to start writes one on its behalf. */
async function leadCheckpoint(log: ShardLog, group: string, layout: Layout): Promise<Checkpoint> {
  const found = (await log.checkpoints(group, 'ordered')).get(0);
  if (found) return found;
  const claim = await log.claim(group, 'ordered', 0);
  const checkpoint = claim.checkpoint ?? checkpointOf({ ...layout.first, layout });
  if (!claim.checkpoint) await claim.commit([], checkpoint);
  return checkpoint;
}
