import { Vocabulary } from '../../src/analysis/vocabulary.ts';
import { signatureOf } from '../../src/copies/signature.ts';
import { ChunkWriter } from '../../src/storage/chunk-writer.ts';
import { bagOf, randomFrom, textSource } from './brute-force.ts';

/** Counts changes as the vectorize stage does, and writes them as chunks of the ordered log. */
export class OrderedStream {
  vocabulary = new Vocabulary();
  writer = new ChunkWriter(this.vocabulary);
  df = new Float64Array(1 << 16);
  totals = { corpusSize: 0, tokenCount: 0, dfFloor: 0 };
  current = new Map();
  version = 0;
  /** The id of each document that is owed an event. */
  owed = [];

  /** A change is `{id, text, ...}`, or `{id}` to delete. */
  chunk(changes, partition = 0) {
    for (const { id, text, ...head } of changes) {
      const old = this.current.get(id);
      const bag = text === undefined ? undefined : bagOf(text);
      const others = this.count(old, -1).terms;
      this.current.set(id, bag);
      if (bag) this.owed.push(id);
      const change = bag ? (old ? 'edit' : 'new') : 'delete';
      const entry = {
        change,
        id,
        revisable: true,
        arrival: 0,
        offset: 0,
        keywords: Buffer.from('[]'),
        signature: signatureOf(text ?? ''),
        ...head,
      };
      const counts = this.count(bag, 1);
      this.writer.add(
        partition,
        { ...entry, ...counts, others, totals: this.totals, version: ++this.version },
        this.df,
      );
    }
    return this.writer.take(partition);
  }

  count(bag, by) {
    const terms = Int32Array.from(bag?.keys() ?? [], (term) => this.vocabulary.intern(term));
    const counts = Int32Array.from(bag?.values() ?? []);
    const length = counts.reduce((sum, count) => sum + count, 0);
    for (const term of terms) this.df[term] += by;
    const { corpusSize, tokenCount } = this.totals;
    if (bag) this.totals = { corpusSize: corpusSize + by, tokenCount: tokenCount + by * length, dfFloor: 0 };
    return { terms, counts, length };
  }
}

/** Chunks with edits and deletes, from two partitions of which one commits up to `lag` chunks late. */
export function randomLog(seed, size, lag) {
  const random = randomFrom(seed);
  const nextText = textSource(random, { vocabulary: 60, words: 10 });
  const stream = new OrderedStream();
  const chunks = Array.from({ length: size }, (_, at) => {
    const partition = at % 2;
    const changes = Array.from({ length: 1 + Math.floor(random() * 5) }, (_, i) => {
      const id = random() < 0.2 ? `p${partition}-${Math.floor(random() * 6)}` : `d${at}-${i}`;
      return random() < 0.1 ? { id } : { id, text: nextText() };
    });
    return { record: stream.chunk(changes, partition)[0], due: at + partition * lag };
  });
  return { records: chunks.sort((a, b) => a.due - b.due).map(({ record }) => record), owed: stream.owed };
}
