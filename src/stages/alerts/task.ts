import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type Guard, UNGUARDED } from '../../runtime/record-guard.ts';
import { pause } from '../../runtime/retry.ts';
import type { Commit, Task, TaskContext } from '../../runtime/stage.ts';
import { cursorAt } from '../../runtime/subscription.ts';
import { checkFormat } from '../../storage/errors.ts';
import { ALERTS, type Batch, type Log, type NewRecord } from '../../storage/log.ts';
import { readRange } from '../../storage/log-range.ts';
import { decodeChunk } from '../../storage/ordered-log.ts';
import { DocumentAlerts, type MatchingParts } from './document-alerts.ts';
import type { Moment } from './rule.ts';
import { RuleLog } from './rule-log.ts';
import { RuleSet } from './rule-set.ts';
import { trendAlerts } from './trend-alerts.ts';

const FORMAT = 1;
/** The work between two commits. */
const SLICE_MS = 200;
/** Each batch costs a look at the rules and a commit, so a stage that has caught up lets documents gather. */
const PACE_MS = { withRules: 30, withNone: 200 };
const SETTLE_MS = 1000;

/** How far the stage has come. The checkpoint has `offset`, and its metadata has the rest. */
interface Place {
  /** The next chunk of the ordered log, and the next entry in it. */
  readonly offset: number;
  readonly index: number;
  /** The next record of the trends topic. */
  readonly trends: number;
  /** See `RuleSet.settled`. */
  readonly settled: number;
}

export async function placeOf(log: Log, { checkpoint, bounds }: TaskContext): Promise<Place> {
  if (!checkpoint) return { offset: bounds.start, index: 0, trends: 0, settled: 0 };
  const { offset, metadata } = checkpoint;
  // Someone else set the offset. Which trends were told is not known then, and none may be told twice.
  if (!metadata) return { offset, index: 0, trends: (await cursorAt(log, 'trends', 'end'))[0], settled: 0 };
  const { format, ...place } = JSON.parse(metadata);
  checkFormat("The alerts stage's checkpoint", format, FORMAT);
  return { offset, ...place };
}

export class AlertsTask implements Task {
  readonly rules: RuleSet;
  readonly documents: DocumentAlerts;
  private readonly parts: MatchingParts;
  private readonly ruleLog: RuleLog;
  private readonly guard: Guard;
  private readonly signal: AbortSignal;
  private place: Place;
  /** Once the stage is at `offset` of the ordered log, it has seen all that lies before `documents`. */
  private goal: { offset: number; documents: readonly number[] } | undefined;
  private goalSetAt = 0;

  constructor(parts: MatchingParts, place: Place, { guard = UNGUARDED, signal }: TaskContext, logger?: Logger) {
    this.parts = parts;
    this.place = place;
    this.guard = guard;
    this.signal = signal;
    this.rules = new RuleSet(parts.language, place.settled, logger);
    this.ruleLog = new RuleLog(parts.log, (change) => this.rules.apply(change));
    this.documents = new DocumentAlerts(parts, this.rules, guard, signal);
  }

  get start(): number {
    return this.place.offset;
  }

  async *process(batch: Batch): AsyncIterable<Commit> {
    const { rules, signal } = this;
    const hasRecords = batch.next > this.place.offset;
    let { end } = batch;
    if (hasRecords && rules.count('documents') === 0) {
      await pause(PACE_MS.withNone, signal);
      [end] = await cursorAt(this.parts.log, 'ordered', 'end');
    }
    // The rules are read after the documents, so each rule that was stored before one of them is known.
    const [trendsEnd] = rules.count('trends') > 0 ? await cursorAt(this.parts.log, 'trends', 'end') : [];
    await this.readRules();
    if (signal.aborted) return;
    if (hasRecords && rules.count('documents') === 0)
      yield this.commit([], { offset: Math.max(end, batch.next), index: 0 });
    else if (hasRecords) yield* this.matchDocuments(batch);
    if (trendsEnd > this.place.trends) yield* this.matchTrends(trendsEnd);
    yield* this.settle();
    if (!hasRecords || batch.next < batch.end || rules.count('documents') === 0) return;
    this.documents.storylines.forgetPlace();
    await pause(PACE_MS.withRules, signal);
  }

  private async readRules(): Promise<void> {
    await this.ruleLog.current();
    let deadline = performance.now() + SLICE_MS;
    for (const _ of this.rules.compile()) {
      if (performance.now() < deadline) continue;
      await nextTurn();
      if (this.signal.aborted) return;
      deadline = performance.now() + SLICE_MS;
    }
  }

  private async *matchDocuments({ records, next }: Batch): AsyncIterable<Commit> {
    const { documents } = this;
    let deadline = performance.now() + SLICE_MS;
    let tested = 0;
    for (const record of records) {
      const { offset } = record;
      const chunk = offset < this.place.offset ? undefined : this.guard.decode(record, decodeChunk);
      for (
        let index = offset === this.place.offset ? this.place.index : 0;
        index < (chunk?.entries.length ?? 0);
        index++
      ) {
        const entry = chunk?.entries[index];
        if (!chunk || (entry?.change !== 'new' && entry?.change !== 'edit')) continue;
        if (documents.isFull || performance.now() > deadline) {
          yield this.commit(await documents.take(), { offset, index }, tested);
          await nextTurn();
          if (this.signal.aborted) return;
          [deadline, tested] = [performance.now() + SLICE_MS, 0];
        }
        documents.test(chunk, entry, { record, index, id: entry.id });
        tested++;
      }
    }
    yield this.commit(await documents.take(), { offset: next, index: 0 }, tested);
  }

  private async *matchTrends(end: number): AsyncIterable<Commit> {
    const { log, language } = this.parts;
    const [bounds] = await log.bounds('trends');
    const start = Math.max(bounds.start, this.place.trends, this.rules.firstTrend());
    for await (const { records, next } of readRange(log, 'trends', { partition: 0, start, end })) {
      yield this.commit(
        records.flatMap((record) => trendAlerts(this.rules, language, record)),
        { trends: next },
      );
    }
    if (this.place.trends < end) yield this.commit([], { trends: end });
  }

  /** Lets go of the versions of rules that can match nothing more. */
  private async *settle(): AsyncIterable<Commit> {
    const { rules, goal, place } = this;
    const { log } = this.parts;
    if (goal && place.offset >= goal.offset) {
      const isPassed = ({ documents }: Moment): boolean => documents.every((end, i) => end <= (goal.documents[i] ?? 0));
      rules.settle(({ rule, until }) => (rule.on === 'trends' ? until.trends <= place.trends : isPassed(until)));
      this.goal = undefined;
      if (rules.settled !== place.settled) yield this.commit([], { settled: rules.settled });
    }
    if (this.goal || rules.ended.length === 0 || Date.now() - this.goalSetAt < SETTLE_MS) return;
    const counted = await log.checkpoints('vectorize', 'documents');
    const documents = (await log.bounds('documents')).map(
      ({ partition, start }) => counted.get(partition)?.offset ?? start,
    );
    // It is kept for a later batch, by when Kafka shows all that was committed with those checkpoints.
    this.goal = { offset: (await cursorAt(log, 'ordered', 'end'))[0], documents };
    this.goalSetAt = Date.now();
  }

  private commit(records: readonly NewRecord[], moved: Partial<Place>, documents = 0): Commit {
    this.place = { ...this.place, ...moved };
    const { offset, ...rest } = this.place;
    const checkpoint = { offset, metadata: JSON.stringify({ format: FORMAT, ...rest }) };
    return { outputs: [{ topic: ALERTS.name, partition: 0, records }], checkpoint, documents };
  }
}
