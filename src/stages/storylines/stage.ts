// The stage keeps nothing in the store. A new task reads its window from the ordered log again, and takes each
// document's storyline from the event that was committed for it. So ids stay the same even if Redis is lost.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sourcePrefix } from '../../events/event-source.ts';
import { JsonWriter } from '../../events/json-writer.ts';
import { originOf } from '../../events/redaction.ts';
import { encodeStorylineEvent } from '../../events/storyline-encoder.ts';
import { isFuture } from '../../input/document.ts';
import { type Guard, UNGUARDED } from '../../runtime/record-guard.ts';
import { positionOf } from '../../runtime/sharding.ts';
import type { Commit, Processor, Task, TaskContext } from '../../runtime/stage.ts';
import type { Versioned } from '../../storage/deletions.ts';
import { checkFormat } from '../../storage/errors.ts';
import type { Batch, Checkpoint, Log, NewRecord } from '../../storage/log.ts';
import type { OrderedChunk, OrderedEntry } from '../../storage/ordered-entry.ts';
import { decodeChunk } from '../../storage/ordered-log.ts';
import { Clusterer, type PastAssignment } from '../../storylines/clusterer.ts';
import { MAX_KEYWORDS, type StorylineDocument } from '../../storylines/storyline.ts';
import { titleOf } from '../../storylines/title.ts';
import { latestEvents, TOPIC } from './event-records.ts';

const FORMAT = 1;
const [TERM, SCORE] = ['{"term":"', '","score":'];
/** The work between two commits. */
const SLICE_MS = 200;
const SLICE_BYTES = 4 * 1024 * 1024;

interface Kept extends StorylineDocument, Versioned {
  /** Its entry in the ordered log. */
  readonly offset: number;
  readonly index: number;
  /** Counts the documents that this task has read. */
  readonly number: number;
}

/** A checkpoint's metadata: where a new task starts to read, and how many events have been written since. */
interface WindowStart {
  readonly offset: number;
  readonly index: number;
  readonly events: number;
  /** How many of their documents come before the oldest one of the window. */
  readonly before?: number;
}

function windowStartOf(checkpoint: Checkpoint | undefined, logStart: number): WindowStart {
  if (!checkpoint?.metadata) return { offset: checkpoint?.offset ?? logStart, index: 0, events: 0 };
  const { format, ...start } = JSON.parse(checkpoint.metadata);
  checkFormat("The storylines stage's checkpoint", format, FORMAT);
  return start;
}

const keyOf = ({ id, version }: Versioned): string => `${version} ${id}`;

/** Takes the terms from `[{"term":"...","score":...},...]`, several times faster than parsing it. */
function firstKeywords(json: string): string[] {
  const terms: string[] = [];
  for (let at = json.indexOf(TERM); at >= 0 && terms.length < MAX_KEYWORDS; ) {
    const end = json.indexOf(SCORE, at);
    const term = json.slice(at + TERM.length, end);
    terms.push(term.includes('\\') ? JSON.parse(`"${term}"`) : term);
    at = json.indexOf(TERM, end);
  }
  return terms;
}

/** Without a log it runs inline, and has no past. */
export function createStorylinesStage(window: number, log?: Log): Processor {
  let latest: WeakRef<Clusterer<Kept>> | undefined;
  return {
    async open(context: TaskContext): Promise<Task> {
      const start = windowStartOf(context.checkpoint, context.bounds.start);
      const past = new Map<string, PastAssignment>();
      for await (const { event, document, representative } of log && start.events > 0
        ? latestEvents(log, start.events)
        : []) {
        context.signal.throwIfAborted();
        past.set(keyOf(document), {
          id: event.storyline.id,
          size: event.storyline.size,
          representativeId: representative.id,
        });
      }
      const clusterer = new Clusterer<Kept>(window);
      latest = new WeakRef(clusterer);
      return new StorylinesTask(clusterer, start, past, context);
    },
    details(): Record<string, number> {
      const clusterer = latest?.deref();
      return { window: clusterer?.documents ?? 0, storylines: clusterer?.storylines.size ?? 0 };
    },
  };
}

class StorylinesTask implements Task {
  readonly start: number;
  private readonly clusterer: Clusterer<Kept>;
  private readonly firstPosition: number;
  private readonly documentsBefore: number;
  private readonly past: Map<string, PastAssignment>;
  private readonly guard: Guard;
  private readonly signal: AbortSignal;
  private readonly writer = new JsonWriter();
  private committed: number;
  private documents = 0;
  /** What awaits the next commit. */
  private events: NewRecord[] = [];
  private bytes = 0;

  constructor(clusterer: Clusterer<Kept>, start: WindowStart, past: Map<string, PastAssignment>, context: TaskContext) {
    this.start = Math.max(start.offset, context.bounds.start);
    this.clusterer = clusterer;
    this.firstPosition = positionOf(start.offset, start.index);
    this.documentsBefore = start.before ?? 0;
    this.past = past;
    this.guard = context.guard ?? UNGUARDED;
    this.signal = context.signal;
    this.committed = context.checkpoint?.offset ?? context.bounds.start;
  }

  async *process({ records, next }: Batch): AsyncIterable<Commit> {
    let deadline = performance.now() + SLICE_MS;
    for (const record of records) {
      const { offset } = record;
      if (this.bytes > SLICE_BYTES || performance.now() > deadline) {
        yield* this.commit(offset);
        await nextTurn();
        if (this.signal.aborted) return;
        deadline = performance.now() + SLICE_MS;
      }
      const chunk = this.guard.decode(record, decodeChunk);
      for (const [index, entry] of chunk?.entries.entries() ?? []) {
        if (entry.change === 'statistics' || positionOf(offset, index) < this.firstPosition) continue;
        this.guard.apply({ record, index, id: entry.id }, () =>
          this.follow(chunk as OrderedChunk, entry, offset, index),
        );
      }
    }
    yield* this.commit(next);
  }

  private follow({ dictionary, partition }: OrderedChunk, entry: OrderedEntry, offset: number, index: number): void {
    const { clusterer } = this;
    const { id, revisable, version, timestamp, arrival, terms, counts, df, signature, author } = entry;
    const isNew = offset >= this.committed;
    if (entry.change === 'delete') {
      clusterer.remove(id);
      return;
    }
    const time = timestamp === undefined || isFuture(timestamp, arrival) ? arrival : timestamp;
    const keywords = firstKeywords(entry.keywords.toString());
    const title = titleOf(entry.title, entry.excerpt, keywords);
    const document: Kept = { id, revisable, version, time, title, keywords, offset, index, number: this.documents++ };
    const content = {
      dictionary,
      terms,
      counts,
      df,
      corpusSize: entry.totals.corpusSize,
      boilerplate: entry.boilerplate,
      signature,
      author,
      timestamp,
    };
    if (!isNew) {
      // Without its event, as after the topic's retention, the document is clustered again.
      clusterer.add(document, content, this.past.get(keyOf(document)));
      // Those before the window may have left it because of their age. No other has.
      clusterer.trim((clusterer.oldest as Kept).number < this.documentsBefore ? time : undefined);
      return;
    }
    const assignment = clusterer.add(document, content);
    clusterer.trim(time);
    const value = encodeStorylineEvent(this.writer, dictionary, entry, document, assignment);
    const { representative } = assignment;
    const origin = representative === document ? String(version) : originOf([document, representative]);
    this.events.push({ key: id, value, origin: sourcePrefix(partition, entry.offset) + origin });
    this.bytes += value.length;
  }

  /** Nothing, while the window is being rebuilt. */
  private *commit(next: number): Iterable<Commit> {
    if (next >= this.committed) this.past.clear();
    if (next <= this.committed) return;
    const oldest = this.clusterer.oldest ?? { offset: next, index: 0, number: this.documents };
    // A new task must also read a removed document, or it could not take that from its storyline's size.
    const { offset, index, number } = this.clusterer.removed.reduce((a, b) => (b.number < a.number ? b : a), oldest);
    const start: WindowStart = { offset, index, events: this.documents - number, before: oldest.number - number };
    const metadata = JSON.stringify({ format: FORMAT, ...start });
    const outputs = [{ topic: TOPIC, partition: 0, records: this.events }];
    const documents = this.events.length;
    this.committed = next;
    this.events = [];
    this.bytes = 0;
    yield { outputs, checkpoint: { offset: next, metadata }, documents };
  }
}
