import { MAX_SHARDS } from '../runtime/stage.ts';
import { StreamError } from '../storage/errors.ts';
import { type Claim, INTAKE_GROUP, type Log, type PartitionBounds, type Topic } from '../storage/log.ts';
import { NO_CURSOR, type ShardState, type Store } from '../storage/store.ts';
import { groupsOf, STAGES } from './registry.ts';
import {
  inGeneration,
  newMetadata,
  type PartitionCheckpoint,
  readCheckpoints,
  VECTORIZE_GROUP,
  type VectorizeMetadata,
} from './vectorize/checkpoint.ts';
import { Revisions } from './vectorize/ids/revisions.ts';
import { UNKNOWN_ANALYZER } from './vectorize/ids/version.ts';
import type { BucketStarts } from './vectorize/retention.ts';
import { inheritedOffset } from './vectorize/routing/intake.ts';
import { homesOf } from './vectorize/start.ts';

interface Partition {
  readonly bounds: PartitionBounds;
  readonly found: PartitionCheckpoint | undefined;
  /** Where events go on from. */
  readonly offset: number;
}

/**
 * Makes the checkpoints fit the topics again, and says what it did. It only commits checkpoints: the workers do the
 * rest when they start, so it is safe to cut short and to repeat.
 */
export async function* recover(log: Log, store: Store, keepCounts: boolean): AsyncIterable<string> {
  const claims: Claim[] = [];
  const all = await log.bounds('documents');
  for (const { partition } of all) claims.push(await log.claim(VECTORIZE_GROUP, 'documents', partition));
  const checkpoints = await readCheckpoints(log, all.length);
  const states = (await Promise.all(store.shards.map((shard) => shard.read([])))).map(({ state }) => state);
  const known = [...states, ...Array.from(checkpoints.values(), ({ metadata }) => metadata)].flatMap(
    (each) => each ?? [],
  );
  const [latest] = known.sort((a, b) => b.generation - a.generation);
  if (!latest) return yield 'Nothing has been counted in this namespace, so there is nothing to recover.';

  const identity = { ...latest, homes: Math.min(homesOf(states, checkpoints) ?? all.length, all.length) };
  const partitions = all.map((bounds, i): Partition => {
    const offset = claims[i].checkpoint?.offset ?? bounds.start;
    return { bounds, found: checkpoints.get(i), offset: isWithin(offset, bounds) ? offset : bounds.start };
  });
  const recovered: (VectorizeMetadata | undefined)[] = [];
  for (const partition of partitions) {
    recovered.push(keepCounts ? await keeping(partition, identity, states, store) : recounting(partition, identity));
  }
  for (const [i, { bounds, offset }] of partitions.entries()) {
    if (recovered[i]) await claims[i].commit([], { offset, metadata: JSON.stringify(recovered[i]) });
    const counts = keepCounts ? 'counts are kept' : `counts are rebuilt from offset ${bounds.start}`;
    yield `${log.nameOf('documents')} partition ${bounds.partition}: ${counts}, and events go on from offset ${offset}.`;
  }
  for (const bounds of log.hasInput ? await log.bounds('input') : []) {
    yield* recoverReader(log, INTAKE_GROUP, 'input', bounds, inheritedOffset(checkpoints.get(bounds.partition)));
  }
  const [ordered] = await log.bounds('ordered');
  const readers = STAGES.filter(({ input }) => input.name === 'ordered');
  for (const group of readers.flatMap((stage) => groupsOf(stage, MAX_SHARDS)))
    yield* recoverReader(log, group, 'ordered', ordered);
}

function isWithin(offset: number, { start, end }: PartitionBounds): boolean {
  return offset >= start && offset <= end;
}

type Identity = Pick<VectorizeMetadata, 'generation' | 'fingerprint' | 'homes'>;

/** The worker that takes the partition puts in its own analyzer. */
function recounting({ bounds, found, offset }: Partition, identity: Identity): VectorizeMetadata {
  const before = found ?? { offset, metadata: newMetadata(identity, bounds.start), isUpgraded: true };
  const metadata = inGeneration(before, identity.generation + 1, UNKNOWN_ANALYZER);
  const origin = bounds.start + metadata.base;
  return { ...metadata, homes: identity.homes, origin, replayable: origin, analyzers: [[origin, UNKNOWN_ANALYZER]] };
}

/** Undefined if the checkpoint fits as it is. */
async function keeping(
  { bounds, found, offset }: Partition,
  identity: Identity,
  states: readonly (ShardState | undefined)[],
  store: Store,
): Promise<VectorizeMetadata | undefined> {
  const { generation } = identity;
  const metadata = found?.metadata;
  const source = String(bounds.partition);
  const cursors = states.map(
    (state) => (state?.generation === generation ? state.cursors[source] : undefined) ?? NO_CURSOR,
  );
  const [cursor] = cursors;
  const fresh = newMetadata(identity, offset);
  if (!metadata && Math.max(...cursors) === NO_CURSOR) return fresh;

  const revisions = await Revisions.cursorOf(store, bounds.partition);
  const committed = found ? found.offset + found.metadata.base : 0;
  if (
    cursors.some((each) => each !== cursor) ||
    revisions !== cursor ||
    cursor < committed ||
    (metadata && metadata.generation !== generation)
  ) {
    const message = `Redis lacks some counts of partition ${source}, so they cannot be kept. Recover without --keep-counts.`;
    throw new StreamError('DIVERGED', message);
  }
  if (offset === found?.offset) return undefined;
  const history = metadata ?? {
    ...fresh,
    origin: 0,
    analyzers: [[0, UNKNOWN_ANALYZER] as const],
    floors: states[0]?.floors ?? {},
    marks: bucketStartsOf(states[0]),
  };
  // The records of 0.1.1 can no longer be copied, but its ids can still be handed over.
  const legacy = history.legacy && { ...history.legacy, ...(!found?.isUpgraded && { end: cursor }), origin: cursor };
  return { ...history, homes: identity.homes, base: cursor - offset, replayable: cursor, legacy };
}

/** Until its buckets expire, the kept counts hold records that can no longer be read. */
function bucketStartsOf(state: ShardState | undefined): BucketStarts {
  const buckets = Object.keys(state?.buckets ?? {}).map((name) => name.split(':'));
  buckets.sort(([, a], [, b]) => Number(a) - Number(b));
  return Object.fromEntries(buckets.map(([clock, index]) => [clock, [[Number(index), 0]]]));
}

/** `first` is where the group would start if it has no checkpoint. */
async function* recoverReader(
  log: Log,
  group: string,
  topic: Topic,
  bounds: PartitionBounds,
  first?: number,
): AsyncIterable<string> {
  const { partition, start } = bounds;
  const offset = (await log.checkpoints(group, topic)).get(partition)?.offset ?? first;
  if (offset === undefined || isWithin(offset, bounds)) return;
  const claim = await log.claim(group, topic, partition);
  await claim.commit([], { offset: start, metadata: '' });
  yield `${group}: goes on from the oldest record of ${log.nameOf(topic)} partition ${partition}. What was dropped before it gets no events.`;
}
