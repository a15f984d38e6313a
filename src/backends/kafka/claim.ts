import { isDeepStrictEqual } from 'node:util';
import { isRetriable, StreamError } from '../../storage/errors.ts';
import { type Checkpoint, type Claim, type Output, type Substitute, sizeOf, type Topic } from '../../storage/log.ts';
import { type CheckpointCopies, committedCopies } from './checkpoint-copies.ts';
import { topicIdOf } from './client/admin.ts';
import type { Compression } from './client/codecs.ts';
import { currentOffset, type GroupPartition, stableOffset } from './client/offsets.ts';
import { Producer } from './client/producer.ts';
import { REQUEST_MS, type Session } from './client/session.ts';
import type { SessionPool } from './client/session-pool.ts';
import { CommitQueue } from './commit-queue.ts';
import { explained } from './errors.ts';
import type { Membership } from './membership.ts';
import { CHECKPOINTS } from './topics.ts';
import { askCoordinator, type PartitionCommit, Transaction, type WithGeneration } from './transaction.ts';

/** Short, because an open transaction blocks the readers of its topics, also after its worker has died. */
const TRANSACTION_MS = 30_000;
/** For a commit that a quota slows down. Brokers allow 15 minutes by default. */
const SLOWED_TRANSACTION_MS = 600_000;
/** A larger commit gains nothing from sharing a transaction, and would hold up the others in it. */
const SHARED_BYTES = 128 * 1024;

/** What the claims of one log share. */
export interface ClaimContext {
  readonly sessions: SessionPool;
  readonly compression: Compression;
  readonly copies: CheckpointCopies;
  /** The transactional ids whose last commit ran out of time because of a quota. */
  readonly slowed: Set<string>;
  nameOf(topic: Topic): string;
}

interface ClaimedCommit extends PartitionCommit {
  readonly claim: KafkaClaim;
}

/** What the claims of one member of a group share. */
export interface Holder {
  readonly membership: Membership;
  readonly queue: CommitQueue<ClaimedCommit>;
}

export function holderOf(membership: Membership): Holder {
  return { membership, queue: new CommitQueue(KafkaClaim.commitTogether) };
}

export function transactionalIdOf({ groupId, partition }: Omit<GroupPartition, 'topic'>): string {
  return `${groupId}.${partition}`;
}

/**
 * A transactional producer with one id for each partition, so that a new owner fences the previous one and aborts its
 * open transaction. A member's claim may also commit under the id of another of its partitions. So the group's
 * coordinator checks each of its commits against the group's generation too, as in KIP-447.
 */
export class KafkaClaim implements Claim {
  checkpoint: Checkpoint | undefined;
  private readonly transactionalId: string;
  private readonly tenure: number | undefined;
  private producer!: Producer;
  private topicId = '';
  private ofGroup: Checkpoint | undefined;
  private isConfirmed = false;
  /** When its transactional id was last used. */
  private usedAt = 0;

  private constructor(
    private readonly context: ClaimContext,
    private readonly target: GroupPartition,
    private readonly holder: Holder | undefined,
  ) {
    this.transactionalId = transactionalIdOf(target);
    this.tenure = holder?.membership.tenureOf(target.partition);
  }

  static async take(context: ClaimContext, target: GroupPartition, holder?: Holder): Promise<Claim> {
    const { copies } = context;
    const claim = new KafkaClaim(context, target, holder);
    await copies.prepare();
    await explained(`taking over ${claim.transactionalId}`, claim.takeOver());
    if (claim.ofGroup) await copies.keep(target, claim.topicId, claim.ofGroup);
    claim.checkpoint = claim.ofGroup ?? (await copies.final(target, claim.topicId));
    return claim;
  }

  /** Starts one transaction for several claims, and returns the outcome of each. */
  static commitTogether(commits: readonly ClaimedCommit[]): Promise<void>[] {
    // The id that has rested longest does not have to wait for the brokers to finish its last transaction.
    const carrier = commits.reduce((a, b) => (b.claim.usedAt < a.claim.usedAt ? b : a)).claim;
    let mayBeCommitted = false;
    const outcome = carrier.transact(commits, () => {
      mayBeCommitted = true;
    });
    // A transaction that fails before its end can never commit, so the others need not fail with it.
    return commits.map((commit) =>
      outcome.catch((error) =>
        mayBeCommitted || commit.claim === carrier ? Promise.reject(error) : commit.claim.transact([commit]),
      ),
    );
  }

  async commit(outputs: readonly Output[], checkpoint: Checkpoint, substitute?: Substitute): Promise<void> {
    const { target, holder, isConfirmed } = this;
    const records = committedCopies(target, this.topicId, checkpoint, !isConfirmed);
    const all = [...outputs, { topic: CHECKPOINTS.name, partition: 0, records }];
    const commit = { claim: this, partition: target.partition, outputs: all, checkpoint, substitute };
    const isSlowed = this.context.slowed.has(this.transactionalId);
    this.checkHeld();
    await (holder && isConfirmed && !isSlowed && isSmall(outputs) ? holder.queue.add(commit) : this.transact([commit]));
    if (outputs.length > 0) this.context.slowed.delete(this.transactionalId);
  }

  private get allowedMs(): number {
    return this.context.slowed.has(this.transactionalId) ? SLOWED_TRANSACTION_MS : TRANSACTION_MS;
  }

  private async takeOver(): Promise<void> {
    const { target, transactionalId, allowedMs } = this;
    const { sessions, compression } = this.context;
    this.producer = await sessions.run(async (session) => {
      // Looking up leaders also picks a broker that is not cut off, which is then asked for the coordinators.
      await session.leaders(target.topic);
      return askCoordinator(session, transactionalId, (broker) =>
        Producer.start(broker, transactionalId, compression, allowedMs),
      );
    });
    // A second turn, since this may wait for a transaction that only the takeover of another partition ends.
    await sessions.run(async (session) => {
      await session.leaders(target.topic);
      this.ofGroup = await stableOffset(session, target);
      this.topicId = await topicIdOf(session, target.topic);
    });
  }

  private async transact(commits: readonly ClaimedCommit[], onEnd?: () => void): Promise<void> {
    const { context, producer, target, holder, allowedMs } = this;
    const topics = commits.flatMap(({ outputs }) => outputs.slice(0, -1).map(({ topic }) => context.nameOf(topic)));
    const doing = `committing ${[...new Set(topics), target.groupId].join(', ')}`;
    const checkHeld = (): void => {
      for (const { claim } of commits) claim.checkHeld();
    };
    const withGeneration: WithGeneration = (request) =>
      holder ? holder.membership.withGeneration(checkHeld, request) : request();
    const throttledBefore = producer.throttledMs;
    let began = performance.now();
    const run = async (session: Session): Promise<void> => {
      began = this.usedAt = performance.now();
      checkHeld();
      const transaction = new Transaction(session, producer, context.nameOf);
      await transaction.write(target, commits, withGeneration);
      if (!this.isConfirmed) await this.confirmClaimed(session);
      onEnd?.();
      await transaction.commit();
    };
    try {
      await explained(doing, context.sessions.run(run, allowedMs - REQUEST_MS));
    } catch (error) {
      const isSlowed = producer.throttledMs > throttledBefore && performance.now() - began > allowedMs / 2;
      if (!isSlowed || !isRetriable(error)) throw error;
      // The runner makes later batches smaller, but a stage may have to repeat this commit as it is. So it gets more time.
      context.slowed.add(this.transactionalId);
      const cause = `Kafka's quota on this user or client slowed it past ${allowedMs / 1000} s`;
      throw new StreamError('CONFLICT', `A transaction ran out of time while ${doing}: ${cause}.`);
    }
  }

  private checkHeld(): void {
    const { holder, target, tenure } = this;
    if (!holder || (tenure !== undefined && holder.membership.tenureOf(target.partition) === tenure)) return;
    throw new StreamError('CONFLICT', `The group may have given ${this.transactionalId} to another worker.`);
  }

  /** A former coordinator can answer from old state. One that has just stored an offset is current, so ask again. */
  private async confirmClaimed(session: Session): Promise<void> {
    this.isConfirmed = isDeepStrictEqual(await currentOffset(session, this.target), this.ofGroup);
    if (!this.isConfirmed) {
      throw new StreamError('CONFLICT', `The checkpoint of ${this.transactionalId} was out of date.`);
    }
  }
}

function isSmall(outputs: readonly Output[]): boolean {
  let bytes = 0;
  for (const { records } of outputs) {
    for (const record of records) {
      bytes += sizeOf(record);
      if (bytes > SHARED_BYTES) return false;
    }
  }
  return true;
}
