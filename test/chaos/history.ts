// What the documents topic says should have happened, by the rules of docs/ids.md and docs/guarantees.md.
import murmur2 from 'kafkajs/src/producer/partitioners/default/murmur2.js';
import { termsOf, WORD_LISTS } from './words.ts';

const BUCKETS = 60;
/** Stands for N among the terms: every document has it. */
export const ALL = '';

/** The records of each home in the order in which they are counted, and what each one does. */
export class History {
  /** By partition. */
  homes;
  /** The places of the records that are no documents. */
  junk = [];
  /** The records that were written outside their home, and the copies that were written to it. */
  misplaced = [];
  forwarded = [];
  /** Every counted version of a document. It is in the counts from its record's index `from` until the index `to`. */
  versions = [];
  /** By term, the versions that have it under some word lists, in the order of their buckets. */
  private postings = new Map();

  constructor(documents, partitions, retentionMs) {
    this.homes = Array.from({ length: partitions }, () => []);
    const latest = new Map();
    for (const { partition, offset, time, headers, value } of documents) {
      if (!value.endsWith('}')) {
        this.junk.push(`${partition} ${offset}`);
        continue;
      }
      const { id, text, timestamp, deleted } = JSON.parse(value);
      const stated = deleted ? undefined : new Date(timestamp).getTime();
      const route = /termstream-route=(\d+) (\d+)/.exec(headers);
      const [sentAt, sentTo] = route ? [Number(route[1]), Number(route[2])] : [time, partition];
      const content = deleted ? undefined : `${stated} ${text}`;
      const summary = `${id} ${sentTo} ${sentAt} ${content}`;
      if ((murmur2(id) & 0x7fffffff) % partitions !== partition) {
        this.misplaced.push(summary);
        continue;
      }
      if (route) this.forwarded.push(summary);
      const home = this.homes[partition];
      const bucket = Math.floor(stated / (retentionMs / BUCKETS));
      const record = { id, text, content, bucket, time, sentAt, sentTo, partition, index: home.length };
      // The lowest bucket that counts once this record is counted.
      const watermark = Math.max(home.at(-1)?.watermark ?? -Infinity, deleted ? -Infinity : bucket - BUCKETS);
      home.push(Object.assign(record, { watermark }, this.apply(record, latest.get(id))));
      if (!record.superseded) latest.set(id, record);
    }
    for (const version of this.versions.toSorted((a, b) => a.bucket - b.bucket)) {
      const each = WORD_LISTS.map((lists) => termsOf(version.text, lists).set(ALL, 1));
      for (const term of new Set(each.flatMap((terms) => [...terms.keys()]))) {
        if (!this.postings.has(term)) this.postings.set(term, []);
        this.postings.get(term).push({ version, isSure: each.every((terms) => terms.has(term)) });
      }
    }
  }

  get terms() {
    return [...this.postings.keys()].filter((term) => term !== ALL);
  }

  /** How many records each home has. */
  get lengths() {
    return this.homes.map(({ length }) => length);
  }

  /** Each home's watermark when it has counted so many of its records. The highest one is in force. */
  watermarksAt(counted) {
    return this.homes.map((home, partition) => home[counted[partition] - 1]?.watermark ?? -Infinity);
  }

  get lastWatermark() {
    return Math.max(...this.watermarksAt(this.lengths));
  }

  /**
   * Returns a function that gives the least and the greatest df that a term can have, while each home has counted
   * from `least` to `most` of its records. The home that raises the watermark drains what has expired before it goes on.
   * So by default, only what is below the watermarks of all homes is known to be out of the counts.
   */
  boundsBetween(least, most, lowest = Math.min(...this.watermarksAt(least))) {
    const highest = Math.max(...this.watermarksAt(most));
    return (term) => {
      const postings = this.postings.get(term) ?? [];
      let [low, high] = [0, 0];
      for (let i = countWhile(postings, ({ version }) => version.bucket < lowest); i < postings.length; i++) {
        const { partition, from, to, bucket, mayStay } = postings[i].version;
        if (bucket > highest + BUCKETS) break;
        // An edit or a delete takes nothing out of a bucket that has expired: the version leaves when that is drained.
        if (from < most[partition] && (mayStay || to >= least[partition] || bucket < highest)) high++;
        if (postings[i].isSure && from < least[partition] && to >= most[partition] && bucket >= highest) low++;
      }
      return [low, high];
    };
  }

  /** The df of a count of the whole topic with one set of word lists, with N as the df of `ALL`. */
  recount(lists) {
    const watermark = this.lastWatermark;
    const df = new Map();
    for (const { text, to, bucket } of this.versions) {
      if (to !== Infinity || bucket < watermark) continue;
      for (const term of [ALL, ...termsOf(text, lists).keys()]) df.set(term, (df.get(term) ?? 0) + 1);
    }
    return df;
  }

  private apply(record, before) {
    const { content, partition, index, bucket, text } = record;
    if (before && isOlder(record, before)) return { change: 'repeat', superseded: true, before };
    if (content && content === before?.content) return { change: 'repeat', version: before.version, before };
    if (before?.version) before.version.to = index;
    if (!content) return { change: 'delete', before };
    const version = { partition, from: index, to: Infinity, bucket, text, mayStay: false };
    this.versions.push(version);
    return { change: before?.content ? 'edit' : 'new', version, before };
  }
}

function isOlder(record, before) {
  if (record.sentTo === before.sentTo) return false;
  return record.sentAt < before.sentAt || (record.sentAt === before.sentAt && !before.content && !!record.content);
}

/** How many items at the start pass the test, which no later item does. */
export function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
