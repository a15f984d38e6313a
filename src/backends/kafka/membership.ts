import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { isRetriable } from '../../storage/errors.ts';
import type { Lease, Member } from '../../storage/log.ts';
import { KafkaError, typeOf } from './client/error.ts';
import type { FromThread, MembershipData, ToThread } from './client/membership-thread.ts';
import type { GroupGeneration } from './client/offsets.ts';
import { explainKafka } from './errors.ts';

const THREAD = new URL(
  import.meta.url.endsWith('.ts') ? 'client/membership-thread.ts' : 'membership-thread.js',
  import.meta.url,
);
const LEAVE_MS = 3000;

const STALE_GENERATION = ['ILLEGAL_GENERATION', 'UNKNOWN_MEMBER_ID'];

/** What a member's commits need to know of its group. */
export interface Membership {
  /** A number that stays the same while the member surely holds a partition. Undefined if it does not hold it. */
  tenureOf(partition: number): number | undefined;
  /** Repeats `request` while the group moves to a later generation. `check` comes before each try, and may throw. */
  withGeneration(check: () => void, request: (generation: GroupGeneration) => Promise<void>): Promise<void>;
}

export interface GroupMember extends Omit<Member, 'work'> {
  work(lease: Lease, membership: Membership): Promise<void>;
}

/** Gives a member a lease for each partition that its group assigns. Partitions that stay with it are not disturbed. */
export async function joinGroup(workerData: MembershipData, member: GroupMember): Promise<void> {
  if (member.signal.aborted) return;
  const thread = new Worker(THREAD, { workerData });
  const send = (message: ToThread): void => thread.postMessage(message);
  const leases = new Map<number, AbortController>();
  /** The latest work on each partition. */
  const works = new Map<number, Promise<void>>();
  const waiting = new Map<number, () => void>();
  const end = new AbortController();
  const ended = AbortSignal.any([member.signal, end.signal]);
  let failure: unknown;
  let asked = 0;
  let generation: GroupGeneration = { memberId: '', generationId: -1 };
  /** For each partition that is held, the number of the change that brought it. */
  let tenures = new Map<number, number>();
  let changes = 0;

  const membership: Membership = {
    tenureOf: (partition) => tenures.get(partition),
    async withGeneration(check, request) {
      for (;;) {
        check();
        const used = generation;
        try {
          return await request(used);
        } catch (error) {
          if (!STALE_GENERATION.includes(typeOf(error) ?? '')) throw error;
          if (used === generation) await confirm(AbortSignal.timeout(workerData.sessionTimeout));
          if (used === generation) throw error;
        }
      }
    },
  };

  function enter({ memberId, generationId }: GroupGeneration, partitions: readonly number[]): void {
    const step = memberId === generation.memberId ? generationId - generation.generationId : undefined;
    if (step === 0) return;
    changes++;
    // In a generation that this member missed, another may have held any of its partitions.
    tenures = new Map(partitions.map((each) => [each, (step === 1 && tenures.get(each)) || changes]));
    generation = { memberId, generationId };
  }

  function fail(error: unknown): void {
    failure ??= error;
    end.abort();
  }

  function confirm(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const number = ++asked;
      const done = (): void => {
        waiting.delete(number);
        signal.removeEventListener('abort', done);
        resolve();
      };
      waiting.set(number, done);
      signal.addEventListener('abort', done);
      send(number);
    });
  }

  function hold(partitions: readonly number[]): void {
    for (const [partition, lease] of leases) {
      if (partitions.includes(partition)) continue;
      lease.abort();
      leases.delete(partition);
    }
    for (const partition of partitions.filter((each) => !leases.has(each))) {
      const lease = new AbortController();
      const { signal } = lease;
      leases.set(partition, lease);
      const work = (): Promise<void> => member.work({ partition, signal, confirm: () => confirm(signal) }, membership);
      works.set(partition, (works.get(partition) ?? Promise.resolve()).then(work).catch(fail));
    }
  }

  thread.on('error', fail);
  thread.on('message', (message: FromThread) => {
    if ('problem' in message) {
      if (ended.aborted) return;
      const error = explainKafka(
        new KafkaError(message.problem, message.type),
        `joining the group ${workerData.groupId}`,
      );
      return isRetriable(error) ? member.onStanding(error.message) : fail(error);
    }
    // A member that is leaving still needs the generation, for its last commits.
    enter(message, message.partitions);
    if (!ended.aborted) {
      member.onStanding();
      hold(message.partitions);
    }
    for (const [number, done] of waiting) if (number <= message.confirmed) done();
  });

  await once(ended, 'abort');
  // The member stays in the group until its last batches are committed.
  hold([]);
  await Promise.all(works.values());
  send('leave');
  await once(thread, 'exit', { signal: AbortSignal.timeout(LEAVE_MS) }).catch(() => thread.terminate());
  if (failure) throw failure;
}
