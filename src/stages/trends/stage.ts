import { originOf } from '../../events/redaction.ts';
import { termReader } from '../../query/token-reader.ts';
import { PeriodicWrite } from '../../runtime/periodic-write.ts';
import { UNGUARDED } from '../../runtime/record-guard.ts';
import { Snapshots } from '../../runtime/snapshot.ts';
import type { Commit, Processor, Task, TaskContext } from '../../runtime/stage.ts';
import { checkFormat } from '../../storage/errors.ts';
import type { Batch, NewRecord } from '../../storage/log.ts';
import { decodeChunk } from '../../storage/ordered-log.ts';
import type { Tables } from '../../storage/table.ts';
import type { Timeline } from '../../trends/counts/timeline.ts';
import { TrendDetector } from '../../trends/detector.ts';
import { restoreState, type SavedState, type SavedStateV1, STATE_FORMAT, saveState } from '../../trends/saved-state.ts';
import type { Model } from '../../weighting/model.ts';
import { ARCHIVE_TABLE } from './archive.ts';
import { decodeMetadata, encodeMetadata } from './checkpoint.ts';
import { readChunk, statusOf } from './feed.ts';
import { TrendPublisher } from './publisher.ts';

const ARCHIVE_INTERVAL_MS = 1000;
const SOLSTICES = [Date.UTC(2025, 5, 21), Date.UTC(2025, 11, 21)];
export const SNAPSHOT_TABLE = 'trend-snapshot';

export interface TrendsOptions {
  /** Milliseconds. Without it, the documents' times decide. */
  readonly trendWindow?: number;
  readonly trendBaseline: number;
  readonly trendThreshold: number;
  readonly trendMinStories: number;
  readonly trendMute?: readonly string[];
  readonly timeZone?: string;
}

/** Only where windows are cut decides what the counts mean. Most zones cut hours where UTC does. */
function windowSettings({ windowMs, zone }: Timeline): string {
  const cutsLikeUtc = SOLSTICES.every((time) => zone.offsetAt(time) % windowMs === 0);
  return cutsLikeUtc ? String(windowMs) : `${windowMs}@${zone.name}`;
}

/** Without `tables` it keeps neither snapshots nor the archive. */
export function createTrendsStage(model: Model, tables: Tables | undefined, options: TrendsOptions): Processor {
  const detectorOptions = {
    windowMs: options.trendWindow,
    timeZone: options.timeZone,
    baselineMs: options.trendBaseline,
    threshold: options.trendThreshold,
    minStories: options.trendMinStories,
    mute: options.trendMute ?? [],
  };
  const termsOf = termReader(model.newAnalyzer);
  let details: Record<string, number | string> = {};

  async function open(context: TaskContext): Promise<Task> {
    const { bounds, checkpoint, signal, guard = UNGUARDED } = context;
    const detector = new TrendDetector(detectorOptions, termsOf);
    const metadata = decodeMetadata(checkpoint?.metadata);
    const settings = windowSettings(detector.timeline);
    // 0.1.1 added the analyzer's fingerprint.
    const accepts = (stored: string): boolean => stored.split(' ')[0] === settings;
    let committed = checkpoint?.offset ?? bounds.start;
    const table = tables?.table(SNAPSHOT_TABLE);
    const { snapshots, state } = await Snapshots.restore<SavedState | SavedStateV1>(
      { table, settings, accepts, lineage: metadata?.lineage },
      context,
    );
    checkFormat("The trends stage's snapshot", state?.format ?? STATE_FORMAT, STATE_FORMAT);
    if (state) restoreState(detector, state);
    const { lineage } = snapshots;
    let told = metadata?.told ?? [];

    const publisher = tables && new TrendPublisher(tables.table(ARCHIVE_TABLE), detector, lineage);
    const publishing = new PeriodicWrite(ARCHIVE_INTERVAL_MS);
    signal.addEventListener('abort', () => {
      details = {};
    });

    function reachCheckpoint(): void {
      for (const announcement of told) detector.announcements.recall(announcement);
      told = [];
    }

    async function* process(batch: Batch): AsyncIterable<Commit> {
      const records: NewRecord[] = [];
      let documents = 0;
      for (const record of batch.records) {
        const { offset } = record;
        if (offset >= committed) reachCheckpoint();
        const chunk = guard.decode(record, decodeChunk);
        if (!chunk) continue;
        const read = readChunk(detector, chunk, (index, id, work) => guard.apply({ record, index, id }, work));
        if (offset < committed) continue;
        documents += read.documents;
        for (const { event, shown } of read.found) {
          records.push({ key: event.id, value: Buffer.from(JSON.stringify(event)), origin: originOf(shown) });
        }
      }
      if (batch.next < committed) return;
      reachCheckpoint();

      const idle = batch.next === committed;
      const settle = snapshots.isDue(batch.next);
      if (batch.next > committed || settle) {
        committed = batch.next;
        const checkpoint = {
          offset: committed,
          metadata: encodeMetadata({ lineage, told: detector.announcements.made }),
        };
        yield { outputs: [{ topic: 'trends', partition: 0, records }], checkpoint, documents, settle };
      }
      if (settle) await snapshots.save(committed, () => saveState(detector));
      const status = statusOf(detector);
      if (publisher && (idle || publishing.isDue)) {
        await publishing.run(async () => {
          const lost = await publisher.publish(committed, status);
          if (lost) snapshots.markLost();
        });
      }
      const storeProblem = snapshots.writes.problem ?? publishing.problem;
      details = { ...status, ...(storeProblem && { storeProblem }) };
    }

    return { start: Math.max(snapshots.offset, bounds.start), process };
  }

  return { open, details: () => details };
}
