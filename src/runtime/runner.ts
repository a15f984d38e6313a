import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import { diverged, hasCode, StreamError } from '../storage/errors.ts';
import type { Batch, Claim, Lease, Log, Output, PartitionReader, Substitute } from '../storage/log.ts';
import { BatchSize, bytesOf } from './batch-size.ts';
import { Progress } from './progress.ts';
import { RecordGuard } from './record-guard.ts';
import { backOff, retry } from './retry.ts';
import type { Commit, Stage, Task } from './stage.ts';
import { isReady, type StageReport, startingReport } from './status.ts';
import { runTogether } from './together.ts';

const IDLE_MS = 2000;
/** The least time between batches, once a partition has caught up. Faster commits would only queue at the broker. */
const PACE_MS = 8;
const HELD_BACK_MS = 100;
const retryDelay = backOff(20, 2000);
/** A record this large could take longer than a transaction may, so the open one is finished first. */
const LARGE_RECORD_BYTES = 256 * 1024;

/** What outlives the tasks of one partition. */
interface Partition {
  readonly progress: Progress;
  readonly size: BatchSize;
  readonly guard: RecordGuard;
}

/** One task's hold on its partition. */
interface Attempt extends Partition {
  readonly claim: Claim;
  readonly reader: PartitionReader;
  /** Aborted when a commit fails, or the task has to stop. */
  readonly stop: AbortController;
  onCommit(offset: number, documents: number): void;
}

/** Runs a stage on the partitions that its group gives this process. Every commit of every stage goes through here. */
export class StageRunner {
  /** Back-pressure: while this holds a reason, no new batch begins. */
  heldBack: string | undefined;
  readonly stage: Stage;
  private readonly log: Log;
  private readonly logger: Logger;
  private readonly feeder: StageRunner | undefined;
  private readonly partitions = new Map<number, Progress>();
  private readonly counters = { documents: 0, deadLetters: 0, restarts: 0, latencyMs: 0 };
  private membership: Pick<StageReport, 'state' | 'reason'> = { state: 'starting' };

  constructor(stage: Stage, log: Log, logger: Logger) {
    this.stage = stage;
    this.log = log;
    this.logger = logger.child({ stage: stage.group });
    this.feeder = stage.feeder && new StageRunner(stage.feeder, log, logger);
  }

  /** Waits out every outage. Once `signal` aborts, it finishes the batch and leaves the group. */
  async run(signal: AbortSignal): Promise<void> {
    const { feeder, stage } = this;
    const parts = [this.join.bind(this), feeder?.run.bind(feeder), stage.runBeside];
    await runTogether(
      signal,
      parts.filter((part) => part !== undefined),
    );
  }

  private join(signal: AbortSignal): Promise<void> {
    return this.log.join(this.stage.group, this.stage.input, {
      signal,
      work: (lease) => this.work(lease),
      onStanding: (problem) => {
        if (problem && problem !== this.membership.reason) this.logger.warn(problem);
        this.membership = problem ? { state: 'waiting', reason: problem } : { state: 'standby' };
      },
    });
  }

  report(): StageReport {
    const own = this.ownReport();
    const fed = this.feeder?.report();
    if (!fed) return own;
    const { state, reason } = isReady(fed) || own.state === 'waiting' ? own : fed;
    return { ...own, state, reason, lag: own.lag + fed.lag, deadLetters: own.deadLetters + fed.deadLetters };
  }

  private ownReport(): StageReport {
    const all = [...this.partitions.values()].map((progress) => progress.report(this.heldBack));
    const worst = ['waiting', 'recovering', 'running'].flatMap((name) => all.filter(({ state }) => state === name))[0];
    const { state, reason } = worst && this.membership.state !== 'waiting' ? worst : this.membership;
    return {
      ...startingReport(this.stage.name, this.stage.group),
      state,
      reason,
      partitions: [...this.partitions.keys()].sort((a, b) => a - b),
      lag: all.reduce((sum, { lag }) => sum + lag, 0),
      lagBytes: all.reduce((sum, { lagBytes }) => sum + lagBytes, 0),
      ...this.counters,
      details: { ...this.stage.details?.(), ...(this.heldBack && { notice: this.heldBack }) },
    };
  }

  private async work(lease: Lease): Promise<void> {
    const { partition, signal } = lease;
    if (signal.aborted) return;
    const { log, logger, stage } = this;
    const progress = new Progress();
    const guard = new RecordGuard({
      group: stage.group,
      input: stage.input,
      partition,
      nameOf: (topic) => log.nameOf(topic),
      logger,
    });
    const kept = { progress, size: new BatchSize(), guard };
    this.partitions.set(partition, progress);
    let failuresInARow = 0;
    try {
      await retry(() => this.attempt(lease, kept), {
        signal,
        delayMs: () => retryDelay(failuresInARow),
        onRetry: ({ message }) => {
          failuresInARow = progress.state === 'running' ? 1 : failuresInARow + 1;
          if (progress.reason !== message) this.logger.warn({ partition }, `${message} Trying again.`);
          Object.assign(progress, { state: 'waiting', reason: message });
          this.counters.restarts++;
          // If this member has lost the partition, a new claim would fence the true owner.
          return lease.confirm();
        },
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (this.partitions.get(partition) === progress) this.partitions.delete(partition);
    }
  }

  private async attempt(lease: Lease, kept: Partition): Promise<void> {
    const { partition, signal } = lease;
    const { log } = this;
    const { progress, guard } = kept;
    const { group, input } = this.stage;
    const began = performance.now();
    const claim = await log.claim(group, input, partition, lease);
    const reader = log.reader(input, partition);
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    signal.addEventListener('abort', abort);
    if (signal.aborted) abort();
    try {
      const { checkpoint } = claim;
      const bounds = (await log.bounds(input)).find((each) => each.partition === partition);
      if (!bounds) throw this.outside(partition, 'is gone');
      if (checkpoint && checkpoint.offset > bounds.end) throw this.outside(partition, 'ends before its checkpoint');
      if (checkpoint && checkpoint.offset < bounds.start) throw this.outside(partition, 'has dropped unread records');
      const committed = checkpoint?.offset ?? bounds.start;
      progress.begin(committed, bounds.end);
      guard.begin(committed);
      const task = await this.stage.open({ bounds, checkpoint, signal: stop.signal, guard });
      progress.state = 'recovering';
      const onCommit = (offset: number, documents: number): void => {
        if (!progress.onCommit(offset, documents)) return;
        const replayed = Math.max(committed - task.start, 0);
        this.logger.info({ partition, replayed, ms: Math.round(performance.now() - began) }, 'Running');
      };
      await this.follow(
        task,
        { records: [], next: task.start, end: bounds.end },
        { ...kept, claim, reader, stop, onCommit },
      );
    } catch (error) {
      // The next attempt sees the log's new bounds, and knows whether that is an error.
      if (hasCode(error, 'OUT_OF_RANGE')) throw new StreamError('CONFLICT', error.message);
      throw error;
    } finally {
      abort();
      signal.removeEventListener('abort', abort);
      await reader.close();
    }
  }

  /** Reads, processes and commits. While it is behind, the three overlap. */
  private async follow(task: Task, first: Batch, attempt: Attempt): Promise<void> {
    const { claim, reader, stop, progress, size } = attempt;
    const { signal } = stop;
    const read = (from: number): Promise<Batch> => quiet(reader.read(from, { waitMs: IDLE_MS, signal }));
    let inFlight = Promise.resolve();
    try {
      for (let unprocessed = first; !signal.aborted; ) {
        const began = performance.now();
        const [batch, rest] = size.cut(unprocessed, claim.checkpoint?.offset ?? 0);
        const ahead = rest ?? (batch.next < batch.end ? read(batch.next) : undefined);
        const bytes = bytesOf(batch);
        progress.onRead(batch, bytes);
        if (batch.records.some(({ value }) => value && value.length > LARGE_RECORD_BYTES)) await inFlight;
        for await (const commit of task.process(batch)) {
          await inFlight;
          inFlight = this.deliver(attempt, commit, bytes, batch.records[0]?.time);
          inFlight.catch(() => stop.abort());
          if (commit.settle) await inFlight;
        }
        // Once caught up, reading early would only make a small batch that waits for this commit anyway.
        if (!ahead) {
          await inFlight;
          if (!signal.aborted) attempt.onCommit(batch.next, 0);
          const idle = began + PACE_MS - performance.now();
          if (idle >= 1 && batch.records.length > 0) await setTimeout(idle);
        }
        unprocessed = await (ahead ?? read(Math.max(batch.next, task.start)));
        if (unprocessed.next < task.start) unprocessed = await read(task.start);
        if (this.heldBack) progress.onRead(unprocessed, bytesOf(unprocessed));
        while (this.heldBack && unprocessed.records.length > 0 && !signal.aborted) await setTimeout(HELD_BACK_MS);
      }
    } finally {
      await inFlight;
    }
  }

  private async deliver(attempt: Attempt, commit: Commit, inputBytes: number, oldest?: number): Promise<void> {
    const { claim, guard, size } = attempt;
    const { checkpoint, documents } = commit;
    const outputs = [...commit.outputs, guard.take()].filter(({ records }) => records.length > 0);
    const lettersIn = ({ topic, records }: Output): number => (topic === 'dead-letters' ? records.length : 0);
    let letters = outputs.reduce((sum, output) => sum + lettersIn(output), 0);
    const substitute: Substitute = (topic, record) => {
      if (topic !== 'dead-letters') letters++;
      return guard.substitute(topic, record);
    };
    const began = performance.now();
    await claim
      .commit(outputs, checkpoint, substitute)
      .finally(() => size.observe(inputBytes, performance.now() - began));
    this.counters.documents += documents;
    this.counters.deadLetters += letters;
    if (oldest !== undefined) this.counters.latencyMs = Math.max(Date.now() - oldest, 0);
    attempt.onCommit(checkpoint.offset, documents);
  }

  private outside(partition: number, fault: string): StreamError {
    const topic = this.log.nameOf(this.stage.input);
    return diverged(`Partition ${partition} of ${topic}, which ${this.stage.group} reads, ${fault}.`);
  }
}

/** Prevents an unhandled rejection, in case an earlier failure ends the task before the promise is awaited. */
function quiet<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
