import type { Diagnostic } from './diagnostic.ts';

/** A topic's name without the namespace, such as `documents`. A backend gives it its full name. */
export type Topic = string;

export interface TopicDefinition {
  readonly name: Topic;
  /** Otherwise it is created with as many partitions as the documents topic has. */
  readonly singlePartition?: boolean;
  /** Set if its records hold nothing of a document's text and must never expire, even with `--retention`. */
  readonly permanent?: boolean;
}

export const DOCUMENTS: TopicDefinition = { name: 'documents' };
export const ORDERED: TopicDefinition = { name: 'ordered', singlePartition: true };
export const DELETIONS: TopicDefinition = { name: 'deletions', singlePartition: true, permanent: true };
export const RULES: TopicDefinition = { name: 'rules', singlePartition: true, permanent: true };
export const ALERTS: TopicDefinition = { name: 'alerts', singlePartition: true };

/** Someone else's topic, which only the intake reads. It exists when the log `hasInput`. */
export const INPUT: TopicDefinition = { name: 'input' };
export const INTAKE_GROUP = 'intake';

/** What a record that termstream has sent on to the documents topic keeps of the one that it came from. */
export interface Route {
  /** A reader gives it as the record's time. */
  readonly time: number;
  /** The partition of the documents topic that it was first written to, or `fromInput(partition)`, or `FROM_REPLAY`. */
  readonly from: number;
  /** The last two come from the migration of 0.1.1's records. */
  readonly kind: 'forward' | 'history' | 'revision';
}

export const FROM_REPLAY = -0x8000;

export function fromInput(partition: number): number {
  return -1 - (partition % 0x7fff);
}

export interface NewRecord {
  readonly key: Buffer | string | null;
  readonly value: Buffer | null;
  /**
   * Where a document came from, such as `notes.jsonl:12`, which is the id of one that has none. For an event, the
   * documents that it came from: see `originOf`.
   */
  readonly origin?: string;
  /** Set when the value has termstream's own field names, whatever the field settings say. */
  readonly canonical?: boolean;
  readonly route?: Route;
  /** The input record that a stage made it from. It is not stored. If this record is too large, that one is the dead letter. */
  readonly source?: LogRecord;
}

export interface LogRecord extends NewRecord {
  readonly offset: number;
  /** When the record was written, in epoch milliseconds. */
  readonly time: number;
}

/** Gives what is to stand at a record's offset, with its time. */
export type RecordEdit = (topic: Topic, record: LogRecord) => NewRecord;

export interface Batch {
  /** Committed records only. There may be none, and their offsets may have gaps. */
  readonly records: readonly LogRecord[];
  /** The offset to read from next. */
  readonly next: number;
  /** The end of the partition's committed records. The reader has caught up when `next` reaches it. */
  readonly end: number;
}

export interface PartitionBounds {
  readonly partition: number;
  readonly start: number;
  readonly end: number;
}

export interface ReadOptions {
  /** How long to wait for a record when there is none. An empty batch may come sooner. */
  readonly waitMs: number;
  /** A hint: the first record is returned whatever its size. */
  readonly maxBytes?: number;
  /** Ends the wait, with an empty batch. */
  readonly signal?: AbortSignal;
}

/** Reads one partition, one call at a time. It joins no group and leaves no trace. */
export interface PartitionReader {
  /** Throws a `StreamError`: `OUT_OF_RANGE` if the log does not hold `from`, `UNAVAILABLE` in an outage. */
  read(from: number, options: ReadOptions): Promise<Batch>;
  close(): Promise<void>;
}

/** How far a group has come in a partition, and the metadata (under 4 kB) that is committed with that. */
export interface Checkpoint {
  readonly offset: number;
  /** Empty when someone else set the offset. */
  readonly metadata: string;
}

export interface Output {
  readonly topic: Topic;
  /** Taken modulo the topic's number of partitions. */
  readonly partition: number;
  readonly records: readonly NewRecord[];
}

/** What to write in place of a record that is too large for its topic. Without an answer, the commit fails. */
export type Substitute = (topic: Topic, record: NewRecord) => Output | undefined;

/** The sole right to commit for a partition. It ends with its lease. One that commits alone also ends with a later claim. */
export interface Claim {
  readonly checkpoint: Checkpoint | undefined;
  /** Writes all or nothing. After a failure the outcome is unknown, and only a new claim can tell. */
  commit(outputs: readonly Output[], checkpoint: Checkpoint, substitute?: Substitute): Promise<void>;
}

/** A partition that the group has given to this member. */
export interface Lease {
  readonly partition: number;
  /** Aborted when the partition is taken away, or the member is leaving. */
  readonly signal: AbortSignal;
  /** Resolves once the group has confirmed, after this call, that the member still belongs to it. */
  confirm(): Promise<void>;
}

export interface Member {
  readonly signal: AbortSignal;
  /** Called for each partition that the member is given. It returns once the lease is aborted. */
  work(lease: Lease): Promise<void>;
  /** Called without a problem when the member has joined, and with one when it cannot reach the group. */
  onStanding(problem?: string): void;
}

/** The topics, from which all else can be rebuilt: in Kafka, or in the data folder. */
export interface Log {
  /** Set if the ordered log drops its oldest records past this size, read or not. */
  readonly orderedBytes?: number;
  readonly hasInput?: boolean;
  /** The name that users know a topic by. */
  nameOf(topic: Topic): string;
  bounds(topic: Topic): Promise<PartitionBounds[]>;
  /** Resolves once the records are stored. Records with one key go to one partition, in order. */
  append(topic: Topic, records: readonly NewRecord[]): Promise<void>;
  reader(topic: Topic, partition: number): PartitionReader;
  /** A group's checkpoints by partition. They never expire. */
  checkpoints(group: string, topic: Topic): Promise<Map<number, Checkpoint>>;
  /** A claim that is made under a lease may share its transactions with the member's other claims. */
  claim(group: string, topic: Topic, partition: number, lease?: Lease): Promise<Claim>;
  /** Stays in a group until the member's signal aborts or its work fails. */
  join(group: string, topic: Topic, member: Member): Promise<void>;
  /** Makes our own topics among these drop what is older than `ms`. It is to be called now and then. */
  limitAge(topics: readonly TopicDefinition[], ms: number): Promise<Diagnostic[]>;
  close(): Promise<void>;
}

/** How long the log keeps records, when counts expire after `retention`. A lost Redis is recounted from them. */
export function maxAgeFor(retention: number): number {
  return Math.max(2 * retention, WEEK_MS);
}

export const WEEK_MS: number = 7 * 86_400_000;
/** The message size that a topic needs for the events of the largest document. */
export const MAX_MESSAGE_BYTES: number = 64 * 1024 * 1024;
export const DEFAULT_READ_BYTES: number = 2 * 1024 * 1024;

/** An upper bound on the bytes that a record takes. */
export function sizeOf({ key, value, origin, route }: NewRecord): number {
  return 80 + (route ? 64 : 0) + (value?.length ?? 0) + 3 * ((key?.length ?? 0) + (origin?.length ?? 0));
}

/** Consecutive runs of at most `maxBytes` each. A larger record is a run of its own. */
export function splitBySize(records: readonly NewRecord[], maxBytes: number): NewRecord[][] {
  const runs: NewRecord[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const record of records) {
    const size = sizeOf(record);
    bytes += size;
    if (bytes > maxBytes) {
      runs.push([]);
      bytes = size;
    }
    runs[runs.length - 1].push(record);
  }
  return runs;
}
