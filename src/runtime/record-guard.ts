import type { Logger } from 'pino';
import { deadLetterOf, NO_OFFSET } from '../events/dead-letter-encoder.ts';
import { StreamError } from '../storage/errors.ts';
import type { LogRecord, NewRecord, Output, Topic } from '../storage/log.ts';

const DEAD_LETTERS = 'dead-letters';
const MAX_REASON_LENGTH = 500;

/** One entry of a record that holds several. */
export interface EntryPlace {
  readonly record: LogRecord;
  readonly index: number;
  /** The id of its document. */
  readonly id: string;
  /** False if its events were committed before. By default, the checkpoint's offset decides. */
  readonly isNew?: boolean;
}

/** What a task uses. */
export type Guard = Pick<RecordGuard, 'decode' | 'apply'>;

/** For a task that is opened without a runner. It lets every failure through. */
export const UNGUARDED: Guard = { decode: ({ value }, read) => read(value as Buffer), apply: (_, work) => work() };

export interface GuardOptions {
  readonly group: string;
  readonly input: Topic;
  readonly partition: number;
  nameOf(topic: Topic): string;
  readonly logger?: Logger;
  /** Set where a task cannot be opened again, because there is no log. It then goes on after a failed entry. */
  readonly inline?: boolean;
}

/**
 * Makes a dead letter of whatever a stage fails on in one partition, so that all else goes on. The letter goes with the
 * task's next commit. A `StreamError` is no fault of a record, and passes through.
 */
export class RecordGuard {
  private readonly options: GuardOptions;
  /** Why each entry failed, by offset and index. It outlives a task. */
  private readonly failures = new Map<string, string>();
  private letters: NewRecord[] = [];
  private committed = 0;

  constructor(options: GuardOptions) {
    this.options = options;
  }

  /** For a new task. It made the letters of records before `committed` already. */
  begin(committed: number): void {
    this.committed = committed;
    this.letters = [];
  }

  /** Decodes a record with a function that changes no state. Returns undefined if that fails. */
  decode<T>(record: LogRecord, read: (value: Buffer) => T): T | undefined {
    try {
      if (!record.value) throw new Error('it has no value');
      return read(record.value);
    } catch (error) {
      if (error instanceof StreamError) throw error;
      const reason = `${this.options.group} cannot read this record (${describe(error)}).`;
      if (record.offset >= this.committed) this.letters.push(this.letterOf(record, 'UNREADABLE', reason));
      return undefined;
    }
  }

  /**
   * Does the work on one entry. A failure may leave the task's state half changed, so it ends the task. The next task
   * rebuilds the state, and for it this returns undefined without doing the work.
   */
  apply<T>({ record, index, id, isNew = record.offset >= this.committed }: EntryPlace, work: () => T): T | undefined {
    const { group, logger, inline } = this.options;
    let reason = this.failures.size > 0 ? this.failures.get(`${record.offset} ${index}`) : undefined;
    if (reason === undefined) {
      try {
        return work();
      } catch (error) {
        if (error instanceof StreamError) throw error;
        reason = `${group} failed on the document ${JSON.stringify(id)} (${describe(error)}).`;
        logger?.error({ err: error, offset: record.offset, index }, reason);
        this.failures.set(`${record.offset} ${index}`, reason);
        if (!inline)
          throw new StreamError('CONFLICT', 'The stage rebuilds its state without a document that it failed on.');
      }
    }
    // The record also holds other documents, so the letter has only the id.
    if (isNew) this.letters.push(this.letterOf({ ...record, key: id, value: null }, 'STAGE_FAILED', reason, id));
    return undefined;
  }

  /** The letters since the last call. */
  take(): Output {
    return { topic: DEAD_LETTERS, partition: this.options.partition, records: this.letters.splice(0) };
  }

  /** The dead letter that takes the place of a record that is too large for its topic. */
  substitute(topic: Topic, record: NewRecord): Output | undefined {
    const { nameOf, partition } = this.options;
    const letter = topic === DEAD_LETTERS ? withoutValue(record) : this.tooLarge(nameOf(topic), record);
    return letter && { topic: DEAD_LETTERS, partition, records: [letter] };
  }

  private tooLarge(topic: string, record: NewRecord): NewRecord {
    const { key, value, source } = record;
    const what = `The record for ${JSON.stringify(String(key).slice(0, MAX_REASON_LENGTH))} has ${value?.length} bytes`;
    const reason = `${what}, which is too large for the topic ${topic}. Raise its max.message.bytes.`;
    this.options.logger?.warn(reason);
    if (source) return this.letterOf(source, 'EVENT_TOO_LARGE', reason, key?.toString());
    // An event names other documents, which may be deleted later, so the letter has only its key.
    const unstored = { key, value: null, offset: NO_OFFSET, time: Date.now() };
    return deadLetterOf(
      unstored,
      { kind: 'rejection', code: 'EVENT_TOO_LARGE', reason },
      topic,
      this.options.partition,
    );
  }

  private letterOf(record: LogRecord, code: string, reason: string, id?: string): NewRecord {
    const { nameOf, input, partition } = this.options;
    return deadLetterOf(record, { kind: 'rejection', code, reason, id }, nameOf(input), partition);
  }
}

function describe(error: unknown): string {
  return String(error).slice(0, MAX_REASON_LENGTH);
}

/** `replay` takes the record of a truncated letter from its topic. */
function withoutValue(record: NewRecord): NewRecord | undefined {
  const letter = JSON.parse(String(record.value));
  if (!letter.value) return undefined;
  return { ...record, value: Buffer.from(JSON.stringify({ ...letter, value: '', truncated: true })) };
}
