// keywords.mjs ANALYZER FILE: each text in turn to its vector and top 10, as the vectorize stage does it.
import { withRoom } from '../../../src/analysis/vocabulary.ts';
import { KeywordExtractor } from '../../../src/keywords/extractor.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import { readTexts, report, warmUp } from './timing.mjs';

const { newAnalyzer, weighting } = await loadModel({ analyzer: process.argv[2] });
const texts = readTexts(process.argv[3]);

function stream(texts) {
  // A new analyzer, so that the timed pass finds no word in a cache that the warm-up filled.
  const analyzer = newAnalyzer();
  const { vocabulary } = analyzer;
  const extractor = new KeywordExtractor(weighting, vocabulary);
  const totals = { corpusSize: 0, tokenCount: 0, dfFloor: 0 };
  let df = new Float64Array(1024);
  let postings = 0;
  let keywords = [];
  for (const text of texts) {
    const analysis = analyzer.analyze(text);
    const { terms } = analysis;
    df = withRoom(df, vocabulary.terms.length);
    for (let i = 0; i < terms.length; i++) df[terms[i]]++;
    totals.corpusSize++;
    totals.tokenCount += analysis.length;
    postings += terms.length;
    keywords = extractor.extract(analysis, df, totals, 10);
  }
  const lastScores = keywords.map(({ score }) => score);
  return { documents: totals.corpusSize, vocabulary: vocabulary.terms.length, postings, lastScores };
}

await warmUp(() => stream(texts), 3);
await report(texts.length, () => stream(texts));
