import { Vocabulary } from '../../analysis/vocabulary.ts';
import { ChunkWriter, type NewEntry } from '../../storage/chunk-writer.ts';
import { readCounts } from '../../storage/counts.ts';
import { Deletions } from '../../storage/deletions.ts';
import { deletesInOrderedLog } from '../../storage/earlier-deletes.ts';
import type { Log, NewRecord } from '../../storage/log.ts';
import { readAll } from '../../storage/log-range.ts';
import type { OrderedChunk, OrderedEntry } from '../../storage/ordered-entry.ts';
import { decodeChunk } from '../../storage/ordered-log.ts';
import type { Store } from '../../storage/store.ts';
import type { Purged } from '../definition.ts';
import { statisticsEntry } from '../vectorize/scoring.ts';

async function* chunksOf(log: Log): AsyncIterable<OrderedChunk> {
  for await (const { value } of readAll(log, 'ordered')) if (value) yield decodeChunk(value);
}

function isPurged({ change, id, version }: OrderedEntry, deletions: Deletions): boolean {
  return (change === 'new' || change === 'edit') && deletions.has(id, version);
}

/** Every delete, however many there are, even in a folder that only 0.1.1 has served. */
export async function allDeletions(log: Log): Promise<Deletions> {
  const deletions = new Deletions(Number.POSITIVE_INFINITY);
  for await (const record of readAll(log, 'deletions')) deletions.add(record);
  for await (const records of deletesInOrderedLog(log))
    for (const { value } of records) deletions.add({ value, time: 0 });
  return deletions;
}

/** The terms of deleted documents that no other document has, in the counts or in the ordered log. */
export async function termsOfDeletedAlone(log: Log, store: Store, deletions: Deletions): Promise<Set<string>> {
  /** How many deleted documents each term's df still includes: a delete cannot take back what 0.1.1 counted with no id. */
  const stillCounted = new Map<string, number>();
  for await (const { analyzer, dictionary, entries } of chunksOf(log)) {
    for (const entry of entries) {
      if (entry.change !== 'delete' && !isPurged(entry, deletions)) continue;
      const share = analyzer === undefined && !entry.revisable ? 1 : 0;
      for (const index of [...entry.terms, ...entry.others.terms]) {
        stillCounted.set(dictionary[index], (stillCounted.get(dictionary[index]) ?? 0) + share);
      }
    }
  }
  const { df } = await readCounts(store, [...stillCounted.keys()]);
  const terms = new Set([...stillCounted].filter(([, count], i) => df[i] <= count).map(([term]) => term));
  for await (const { dictionary, entries } of chunksOf(log)) {
    for (const entry of entries) {
      if (!isPurged(entry, deletions)) for (const term of entry.terms) terms.delete(dictionary[term]);
    }
  }
  return terms;
}

/**
 * The chunk with a `statistics` entry instead of each deleted document. Checkpoints name entries by their index, and
 * readers need the df of the terms that remain.
 */
export function purgeChunk(record: NewRecord, { deletions, terms: purgedTerms }: Purged): NewRecord {
  const { partition, analyzer, dictionary, entries } = decodeChunk(record.value as Buffer);
  if (!entries.some((entry) => isPurged(entry, deletions)) && !dictionary.some((term) => purgedTerms.has(term))) {
    return record;
  }
  const vocabulary = new Vocabulary();
  const ids = dictionary.map((term) => vocabulary.intern(term));
  const writer = new ChunkWriter(vocabulary, analyzer, Number.POSITIVE_INFINITY);
  const df = new Float64Array(vocabulary.size);
  const remaining = (indexes: readonly number[]): Int32Array =>
    Int32Array.from(indexes.filter((index) => !purgedTerms.has(dictionary[index])).map((index) => ids[index]));
  for (const entry of entries) {
    const { terms, others, totals, version, arrival } = entry;
    for (const part of [entry, others]) for (const [i, index] of part.terms.entries()) df[ids[index]] = part.df[i];
    const written: NewEntry = isPurged(entry, deletions)
      ? statisticsEntry(remaining([...terms, ...others.terms]), totals, version, arrival)
      : { ...entry, terms: terms.map((index) => ids[index]), others: remaining([...others.terms]) };
    writer.add(partition, written, df);
  }
  return writer.take(partition)[0];
}
