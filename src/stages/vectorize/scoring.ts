import { borrowSignature, excerptOf } from '../../copies/signature.ts';
import { deadLetterOf } from '../../events/dead-letter-encoder.ts';
import { sourcePrefix } from '../../events/event-source.ts';
import { type Deletion, type Document, fullText } from '../../input/document.ts';
import { boilerplateTerms } from '../../keywords/boilerplate/boilerplate-terms.ts';
import type { NewEntry } from '../../storage/chunk-writer.ts';
import { deletionRecords, type Versioned } from '../../storage/deletions.ts';
import type { NewRecord, Output } from '../../storage/log.ts';
import type { CorpusTotals } from '../../weighting/weighting.ts';
import type { VectorizeContext } from './context.ts';
import { hasId } from './ids/home.ts';
import type { PartitionRecords } from './partition-records.ts';
import { failureOf, NO_ANALYSIS, type PlannedRecord } from './planning/analysis.ts';
import { Forwarding } from './routing/forwarding.ts';
import type { RunningCounts } from './running-counts.ts';
import type { Workspace } from './workspace.ts';

const NO_TERMS = new Int32Array(0);
/** Every reader of the ordered log holds these in memory. A long novel has a quarter as many distinct words. */
const MAX_ENTRY_TERMS = 100_000;
const NO_KEYWORDS = Buffer.from('[]');

export interface Scoring {
  readonly context: VectorizeContext;
  readonly records: PartitionRecords;
  readonly versionBase: number;
}

/**
 * Counts each document of a batch and then weights it. Returns, with the keywords events first: for each record an
 * event, a dead letter or a copy for its home, and the ordered log's part.
 */
export function scoreRecords(
  planned: readonly PlannedRecord[],
  counts: RunningCounts,
  workspace: Workspace,
  { context, records, versionBase }: Scoring,
): Output[] {
  const { partition } = records;
  const { topic, options } = context;
  const { chunks } = workspace;
  const keywordEvents: NewRecord[] = [];
  const deadLetters: NewRecord[] = [];
  const deletes: Versioned[] = [];
  const forwarding = new Forwarding();
  for (const each of planned) {
    const { record, position, decoded, action, change, contributions } = each;
    const version = versionBase + position + 1;
    if (decoded.kind === 'rejection') {
      if (action === 'count') deadLetters.push(deadLetterOf(record, decoded, topic, partition, version));
      continue;
    }
    if (action === 'forward') {
      forwarding.send(records.homeOf(decoded), record, decoded, record.route?.from ?? partition);
      context.figures.forwarded++;
      continue;
    }
    let growth = 0;
    for (let i = 0; i < contributions.length; i++) growth += counts.apply(contributions[i]);
    const totals = counts.totals();
    let event: Buffer | undefined;
    let entry: NewEntry | undefined;
    try {
      if (action === 'count') event = eventOf(each, decoded, counts, totals, workspace, context);
      if (event && options.ordered && change !== 'repeat')
        entry = entryOf(each, decoded, event, totals, version, workspace);
    } catch (error) {
      event = undefined;
      workspace.renewWriters();
      const failure = failureOf('the document is counted, but its event could not be made', error);
      deadLetters.push(deadLetterOf(record, { ...failure, id: decoded.id }, topic, partition, version));
    }
    if (event) {
      const isPruned = workspace.extractor.vector.size < each.analysis.terms.length;
      const isShown = decoded.kind === 'document' && each.caveat !== 'superseded';
      const origin = (isShown ? sourcePrefix(partition, record.offset, isPruned) : '') + version;
      keywordEvents.push({ key: decoded.id, value: event, origin, source: record });
    }
    if (event && change === 'delete') deletes.push({ id: decoded.id, version });
    if (!options.ordered) continue;

    const changed = entry ? undefined : changedTerms(each, growth);
    if (changed) entry = statisticsEntry(firstOf(changed), totals, version, record.time);
    if (entry) chunks.add(partition, entry, counts.df);
  }
  reportNotTakenBack(planned, context);
  return [
    { topic: 'keywords', partition, records: keywordEvents },
    { topic: 'dead-letters', partition, records: deadLetters },
    { topic: 'ordered', partition: 0, records: chunks.take(partition) },
    { topic: 'deletions', partition: 0, records: deletionRecords(deletes) },
    ...forwarding.outputs(),
  ];
}

function eventOf(
  { record, change, analysis, stripped, caveat }: PlannedRecord,
  decoded: Document | Deletion,
  { df }: RunningCounts,
  totals: CorpusTotals,
  { extractor, events }: Workspace,
  { model }: VectorizeContext,
): Buffer {
  // The newer version may be a deletion, so the event of a superseded one shows nothing of it.
  const isShown = caveat !== 'superseded';
  const keywords = extractor.extract(isShown ? (stripped ?? analysis) : NO_ANALYSIS, df, totals, model.options.top);
  const head = isShown ? decoded : { id: decoded.id };
  return events.encode(head, record.time, change, totals.corpusSize, keywords, extractor.vector, caveat);
}

function entryOf(
  planned: PlannedRecord,
  decoded: Document | Deletion,
  event: Buffer,
  totals: CorpusTotals,
  version: number,
  { events, orders }: Workspace,
): NewEntry {
  const { record, analysis, contributions } = planned;
  const document = decoded.kind === 'document' ? decoded : undefined;
  const terms = firstOf(analysis.terms);
  return {
    change: planned.change as NewEntry['change'],
    id: decoded.id,
    revisable: hasId(decoded),
    title: document?.title,
    group: document?.group,
    author: document?.author,
    fields: document?.fields,
    excerpt: document && !document.title ? excerptOf(document.text) : undefined,
    signature: document && borrowSignature(fullText(document)),
    order: orders.write(analysis.sequence),
    timestamp: document?.timestamp,
    arrival: record.time,
    offset: record.offset,
    terms,
    counts: firstOf(analysis.counts),
    length: analysis.length,
    boilerplate: boilerplateTerms(analysis, planned.stripped),
    others: contributions[0]?.sign === -1 ? without(firstOf(contributions[0].terms), terms) : NO_TERMS,
    totals,
    version,
    keywords: events.keywordsOf(event),
  };
}

function reportNotTakenBack(planned: readonly PlannedRecord[], { figures, logger }: VectorizeContext): void {
  const affected = planned.filter(({ caveat, action }) => caveat === 'notTakenBack' && action === 'count');
  if (affected.length === 0) return;
  figures.notTakenBack += affected.length;
  logger?.warn(
    { count: affected.length, firstId: (affected[0].decoded as Document | Deletion).id },
    'An edit or a delete could not take back what the earlier version added to the counts: its id, its record or its ' +
      'analyzer is gone. "termstream rebuild" makes the counts exact again.',
  );
}

/** The chunks that tell the ordered log the df of some terms. */
export function statisticsChunks(
  terms: readonly string[],
  df: readonly number[],
  { partition, totals, version, arrival }: { partition: number } & Pick<NewEntry, 'totals' | 'version' | 'arrival'>,
  workspace: Workspace,
): NewRecord[] {
  const ids = workspace.intern(terms);
  workspace.withFrequencies([ids], (byId) => {
    for (const [i, id] of ids.entries()) byId[id] = df[i];
    workspace.chunks.add(partition, statisticsEntry(ids, totals, version, arrival), byId);
  });
  return workspace.chunks.take(partition);
}

/** An entry of the ordered log that only changes df. */
export function statisticsEntry(others: Int32Array, totals: CorpusTotals, version: number, arrival: number): NewEntry {
  return {
    change: 'statistics',
    id: '',
    revisable: false,
    title: undefined,
    group: undefined,
    timestamp: undefined,
    arrival,
    offset: 0,
    terms: NO_TERMS,
    counts: NO_TERMS,
    length: 0,
    others,
    totals,
    version,
    keywords: NO_KEYWORDS,
  };
}

/** The terms whose df a record has changed, when it has moved N by `growth`. Undefined if it has changed nothing. */
function changedTerms({ contributions: [first, second] }: PlannedRecord, growth: number): Int32Array | undefined {
  if (!second) return growth === 0 ? undefined : first.terms;
  const added = growth === 0 ? without(second.terms, first.terms) : second.terms;
  const changed = Int32Array.from([...without(first.terms, second.terms), ...added]);
  return growth === 0 && changed.length === 0 ? undefined : changed;
}

function firstOf(list: Int32Array): Int32Array {
  return list.length > MAX_ENTRY_TERMS ? list.subarray(0, MAX_ENTRY_TERMS) : list;
}

function without(terms: Int32Array, others: Int32Array): Int32Array {
  if (terms === others) return NO_TERMS;
  const excluded = new Set(others);
  return terms.filter((term) => !excluded.has(term));
}
