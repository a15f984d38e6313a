import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { startOf } from '../../output/text-start.ts';
import { QueryLanguage } from '../../query/language.ts';
import type { TokenReader } from '../../query/token-reader.ts';
import { Turns } from '../../query/turns.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import { RecordGuard } from '../../runtime/record-guard.ts';
import { retry } from '../../runtime/retry.ts';
import { positionOf } from '../../runtime/sharding.ts';
import { follow } from '../../runtime/subscription.ts';
import type { WindowOptions } from '../../similarity/similarity-index.ts';
import { isDocument, OrderedIndex, type WindowDocument } from '../../stages/similarity/ordered-index.ts';
import { StreamError } from '../../storage/errors.ts';
import type { Log, LogRecord } from '../../storage/log.ts';
import { readRange } from '../../storage/log-range.ts';
import type { OrderedChunk, OrderedEntry } from '../../storage/ordered-entry.ts';
import { decodeChunk } from '../../storage/ordered-log.ts';
import type { Model } from '../../weighting/model.ts';
import type { Weighting } from '../../weighting/weighting.ts';
import { type Searched, SearchIndex } from './search/search-index.ts';

const LOADING = 'The gateway is loading the recent documents.';
const RETRY_MS = 2000;
const LOADING_WAIT_MS = 4000;
/** In an outage nothing can be deleted, and the window still answers. */
const DELETIONS_WAIT_MS = 500;
const HEADLINE_LENGTH = 300;
/** In `findStart`, an edit or a delete counts as this share of a document. At 0, a log of edits would be read whole. */
const OTHER_ENTRY_SHARE = 0.1;

export interface RecentDocument extends WindowDocument, Searched<RecentDocument> {
  readonly title: string | undefined;
  readonly group: string | undefined;
  /** As JSON. */
  readonly fields: string | undefined;
  readonly time: number;
  /** The position of its entry in the ordered log, which is the same in every gateway. */
  readonly sequence: number;
  /** That of its entry in the ordered log. */
  readonly version: number;
  /** As JSON. */
  readonly keywords: string;
  /** Its record in the documents topic, and when that was written. */
  readonly partition: number;
  readonly offset: number;
  readonly arrival: number;
  /** The start of its text, once that has been fetched. */
  excerpt?: string;
  /** The document that its similar event names in `duplicateOf`. */
  original?: Pick<RecentDocument, 'id' | 'sequence'>;
}

/** The window's documents, for neighbours and for queries. */
export class RecentIndex extends OrderedIndex<RecentDocument> {
  readonly words: SearchIndex<RecentDocument>;

  constructor(weighting: Weighting, options: WindowOptions, reader: TokenReader) {
    super(weighting, options);
    this.words = new SearchIndex(reader);
  }

  protected override onLeave(document: RecentDocument): void {
    super.onLeave(document);
    this.words.remove(document);
  }
}

/** How many documents the similarity stage of this process holds. Undefined if another process does its work. */
export type StageWindowSize = () => number | undefined;

/**
 * The gateway's own index of the recent documents, kept by following the ordered log. Beside a similarity stage, which
 * holds the same documents, it reads nothing until it is first asked.
 */
export class RecentWindow {
  /** Why it cannot answer yet. */
  problem: string | undefined;
  readonly language: QueryLanguage;
  private readonly reader: EventReader;
  private readonly log: Log;
  private readonly weighting: Weighting;
  private readonly options: WindowOptions;
  /** It only skips what the window fails on. The stages make the dead letters. */
  private readonly guard = new RecordGuard({ group: 'gateway', input: 'ordered', partition: 0, nameOf: String });
  private readonly stageSize: StageWindowSize | undefined;
  /** Aborted by the first question. */
  private readonly unasked = new AbortController();
  private index: RecentIndex | undefined;
  private lastRead = 0;
  /** The offset up to which the index has the ordered log. */
  private next = 0;

  constructor(reader: EventReader, model: Model, options: WindowOptions, stageSize?: StageWindowSize) {
    this.reader = reader;
    this.log = reader.log;
    this.weighting = model.weighting;
    this.language = new QueryLanguage(model.newAnalyzer);
    this.options = options;
    this.stageSize = stageSize;
  }

  get isLoading(): boolean {
    return this.problem === LOADING;
  }

  get size(): number {
    const size = this.index?.size ?? this.stageSize?.();
    if (size === undefined) this.unasked.abort();
    return size ?? 0;
  }

  /** Waits for the whole index, since a half-built one would lack documents that exist. */
  async loaded(): Promise<RecentIndex> {
    this.unasked.abort();
    for (const asked = Date.now(); !this.index; await sleep(5)) {
      // A gateway that calls itself ready must answer, so the wait goes on for as long as the loading does.
      const since = this.problem ? asked : Math.max(asked, this.lastRead);
      if (Date.now() > since + LOADING_WAIT_MS) throw new StreamError('UNAVAILABLE', this.problem ?? LOADING);
    }
    return this.index;
  }

  /** Waits a while for the index to reach the log's present end: an event can be out before its document is indexed. */
  async current(waitMs: number = LOADING_WAIT_MS): Promise<RecentIndex> {
    this.unasked.abort();
    const deadline = Date.now() + waitMs;
    const end = await new Promise<number>((resolve) => {
      const timer = setTimeout(resolve, waitMs, 0);
      this.log
        .bounds('ordered')
        .then(
          ([bounds]) => resolve(bounds.end),
          () => resolve(0),
        )
        .finally(() => clearTimeout(timer));
    });
    while (this.next < end && Date.now() < deadline) await sleep(2);
    return this.loaded();
  }

  /** The index can be behind the ordered log, and a delete must not wait for it. */
  async deletedTest(): Promise<(document: RecentDocument) => boolean> {
    const deletions = await this.reader.knownDeletions(DELETIONS_WAIT_MS);
    return ({ id, version }) => deletions.has(id, version);
  }

  async run(signal: AbortSignal, logger: Logger): Promise<void> {
    const wanted = AbortSignal.any([signal, this.unasked.signal]);
    if (!this.stageSize) this.problem = LOADING;
    else if (!wanted.aborted) await once(wanted, 'abort');
    if (signal.aborted) return;
    const onRetry = ({ message }: Error): void => {
      const problem = `The gateway cannot read the recent documents: ${message}`;
      if (problem !== this.problem) logger.warn(problem);
      this.problem = problem;
      this.index = undefined;
    };
    // It gives up only when the gateway stops.
    await retry(() => this.rebuildAndFollow(signal), { delayMs: RETRY_MS, when: () => true, onRetry, signal }).catch(
      () => {},
    );
  }

  private async rebuildAndFollow(signal: AbortSignal): Promise<void> {
    const index = new RecentIndex(this.weighting, this.options, this.language.reader);
    this.guard.begin(Number.POSITIVE_INFINITY);
    const [{ start, end }] = await this.log.bounds('ordered');
    const publish = (): void => {
      this.index = index;
      this.problem = undefined;
    };
    if (start === end) publish();
    this.next = await this.findStart(start, end, signal);
    const from = [this.next];
    const turns = new Turns();
    const onGap = (): never => {
      throw new Error('the ordered log no longer holds the offset to read next');
    };
    for await (const { records, next, end: head } of follow(this.log, 'ordered', { from, signal, onGap })) {
      for (const record of records) await this.applyRecord(index, record, turns);
      this.next = next;
      this.lastRead = Date.now();
      // Otherwise the next search would pay for all the indexing.
      if (next >= head) index.prepare();
      if (next >= end) publish();
    }
  }

  /** Walks back from the end, in growing steps, to the chunk that holds the window's oldest document. */
  private async findStart(start: number, end: number, signal: AbortSignal): Promise<number> {
    let missing = this.options.window;
    for (let to = end, step = 16; to > start; to -= step, step = Math.min(2 * step, 4096)) {
      const chunks: [offset: number, documents: number][] = [];
      const range = { partition: 0, start: Math.max(to - step, start), end: to };
      for await (const { records } of readRange(this.log, 'ordered', range)) {
        signal.throwIfAborted();
        this.lastRead = Date.now();
        for (const record of records) {
          const entries = this.guard.decode(record, decodeChunk)?.entries ?? [];
          const added = entries.filter(({ change }) => change === 'new').length;
          chunks.push([record.offset, added + (entries.length - added) * OTHER_ENTRY_SHARE]);
        }
      }
      for (const [offset, documents] of chunks.reverse()) {
        missing -= documents;
        if (missing <= 0) return offset;
      }
    }
    return start;
  }

  private async applyRecord(index: RecentIndex, record: LogRecord, turns: Turns): Promise<void> {
    const chunk = this.guard.decode(record, decodeChunk);
    for (let i = 0; chunk && i < chunk.entries.length; i++) {
      if (turns.isOver) {
        // One batch of a compressed log can take a busy machine longer than a waiting request would bear.
        this.lastRead = Date.now();
        await turns.next();
      }
      const entry = chunk.entries[i];
      this.guard.apply({ record, index: i, id: entry.id }, () =>
        this.apply(index, chunk, entry, positionOf(record.offset, i)),
      );
    }
  }

  private apply(
    index: RecentIndex,
    { partition, dictionary }: OrderedChunk,
    entry: OrderedEntry,
    sequence: number,
  ): void {
    const { id, revisable, title, group, timestamp, arrival, offset } = entry;
    const document: RecentDocument | undefined = isDocument(entry)
      ? {
          id,
          revisable,
          title: title?.trim() ? startOf(title, HEADLINE_LENGTH) : undefined,
          group,
          fields: entry.fields,
          time: timestamp ?? arrival,
          sequence,
          version: entry.version,
          keywords: entry.keywords.toString(),
          partition,
          offset,
          arrival,
          excerpt: undefined,
          original: undefined,
          copySlot: 0,
          segment: undefined,
          slot: 0,
        }
      : undefined;
    const { original } = index.apply(dictionary, entry, document);
    if (document) index.words.add(document, dictionary, entry);
    if (document && original) document.original = { id: original.id, sequence: original.sequence };
  }
}
