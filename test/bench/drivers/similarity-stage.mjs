// similarity-stage.mjs FILE WINDOW: the stage under default settings, from ordered chunks to encoded events.
// It starts at a checkpoint after WINDOW documents, so it first recovers a full window.
import { withRoom } from '../../../src/analysis/vocabulary.ts';
import { signatureOf } from '../../../src/copies/signature.ts';
import { createSimilarityStage } from '../../../src/stages/similarity/stage.ts';
import { ChunkWriter } from '../../../src/storage/chunk-writer.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import { readTexts, report } from './timing.mjs';

const window = Number(process.argv[3]);
const { newAnalyzer, weighting } = await loadModel();

/** The ordered log in three parts: the window, the first document after it, and the rest. */
function orderedLog(texts) {
  const analyzer = newAnalyzer();
  const writer = new ChunkWriter(analyzer.vocabulary);
  const fixed = { change: 'new', revisable: true, arrival: 0, others: new Int32Array(0), keywords: Buffer.from('[]') };
  const parts = [];
  let df = new Float64Array(0);
  let offset = 0;
  texts.forEach((text, at) => {
    const { terms, counts, length } = analyzer.analyze(text);
    df = withRoom(df, analyzer.vocabulary.size);
    for (const term of terms) df[term]++;
    const totals = { corpusSize: at + 1, tokenCount: 0, dfFloor: 0 };
    const signature = signatureOf(text);
    writer.add(0, { ...fixed, id: `d${at}`, offset: at, version: at, terms, counts, length, totals, signature }, df);
    if (![window, window + 1, texts.length].includes(at + 1)) return;
    const records = writer.take(0).map((record) => ({ ...record, offset: offset++, time: 0 }));
    parts.push({ records, next: offset, end: offset });
  });
  return parts;
}

const texts = readTexts(process.argv[2]);
const [full, first, rest] = orderedLog(texts);
const stage = createSimilarityStage(weighting, { window, neighbors: 10, minScore: 0.3, sharedTerms: 1000 });
const task = await stage.open({
  bounds: { partition: 0, start: 0, end: rest.end },
  checkpoint: { offset: full.next, metadata: '' },
  signal: new AbortController().signal,
});

async function feed(batch) {
  let bytes = 0;
  for await (const { outputs } of task.process(batch)) {
    for (const { records } of outputs) for (const { value } of records) bytes += value.length;
  }
  return bytes;
}

const start = performance.now();
await feed(full);
await feed(first);
const recoverySeconds = (performance.now() - start) / 1000;
const items = texts.length - window - 1;
await report(items, async () => ({ recoverySeconds, eventBytes: (await feed(rest)) / items }));
