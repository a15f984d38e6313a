import { shardOf } from '../../storage/counts.ts';
import type { Deltas } from '../../storage/store.ts';
import type { Contribution, PlannedRecord } from './planning/analysis.ts';
import type { Workspace } from './workspace.ts';

/** Deltas for one shard, with the ids of their terms. */
export interface Part extends Deltas {
  readonly ids: readonly number[];
}

interface Bucket {
  readonly contributions: Contribution[];
  readonly positions: number[];
}

/**
 * Sums a batch's contributions into deltas for each shard and bucket. A shard takes only the records from its own cursor
 * on, but reads every term of the batch.
 */
export function sumDeltas(
  planned: readonly PlannedRecord[],
  cursors: readonly number[],
  workspace: Workspace,
): Part[][] {
  const buckets = new Map<string, Bucket>();
  for (const { position, contributions } of planned) {
    for (const contribution of contributions) {
      let bucket = buckets.get(contribution.bucket);
      if (!bucket) {
        bucket = { contributions: [], positions: [] };
        buckets.set(contribution.bucket, bucket);
      }
      bucket.contributions.push(contribution);
      bucket.positions.push(position);
    }
  }
  const byBucket = [...buckets].map(([name, bucket]) => sumBucket(name, bucket, cursors, workspace));
  return cursors.map((_, shard) => byBucket.map((parts) => parts[shard]));
}

function sumBucket(
  bucket: string,
  { contributions, positions }: Bucket,
  cursors: readonly number[],
  workspace: Workspace,
): Part[] {
  const names = workspace.analyzer.vocabulary.terms;
  const countedUpTo = Math.max(...cursors);
  const lists: Pick<Contribution, 'sign' | 'terms'>[] = [];
  for (let m = 0; m < contributions.length; m++) {
    if (positions[m] >= countedUpTo) {
      lists.push(contributions[m]);
    } else {
      const { sign, terms } = contributions[m];
      const lacking = terms.filter((term) => positions[m] >= cursors[shardOf(names[term], cursors.length)]);
      lists.push({ sign: 0, terms }, { sign, terms: lacking });
    }
  }
  const parts = cursors.map((cursor) => {
    let [documents, tokens] = [0, 0];
    for (let m = 0; m < contributions.length; m++) {
      if (positions[m] < cursor) continue;
      documents += contributions[m].sign;
      tokens += contributions[m].sign * contributions[m].length;
    }
    return { bucket, documents, tokens, ids: [] as number[], terms: [] as string[], deltas: [] as number[] };
  });
  const { ids, sums } = workspace.sumSigns(lists);
  for (let i = 0; i < ids.length; i++) {
    const part = parts[shardOf(names[ids[i]], parts.length)];
    part.ids.push(ids[i]);
    part.terms.push(names[ids[i]]);
    part.deltas.push(sums[i]);
  }
  return parts;
}
