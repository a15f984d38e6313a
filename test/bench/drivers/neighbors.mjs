// neighbors.mjs FILE QUERIES SCORE...: the top 10 of each of the last QUERIES texts, with a line for each least score.
// First through the library, from a text to its neighbours among all the texts. Then the search alone, from term counts
// to neighbours among the earlier texts.
import { Vectorizer } from 'termstream';
import { SimilarityIndex } from '../../../src/similarity/similarity-index.ts';
import { loadModel } from '../../../src/weighting/model.ts';
import { readTexts, reportRepeated, warmUp } from './timing.mjs';

const [path, queries, ...scores] = process.argv.slice(2);
const texts = readTexts(path);
const window = texts.length - Number(queries);

function check(answers) {
  const found = answers.flat();
  return { neighbors: found.length, scores: found.reduce((sum, { score }) => sum + score, 0) };
}

async function timeEachScore(search) {
  const passes = scores.map((score) => () => search({ neighbors: 10, minScore: Number(score), sharedTerms: 0 }));
  await warmUp(() => passes.map((pass) => pass()));
  for (const pass of passes) await reportRepeated(Number(queries), pass, check);
}

async function throughLibrary() {
  const vectorizer = (await Vectorizer.create({ analyzer: 'sklearn' })).fit(texts);
  const asked = texts.slice(window);
  await timeEachScore((options) => asked.map((text) => vectorizer.nearest(text, options)));
}

async function searchAlone() {
  const { newAnalyzer, weighting } = await loadModel({ analyzer: 'sklearn' });
  const analyzer = newAnalyzer();
  const documents = texts.map((text) => analyzer.analyze(text));
  const dictionary = analyzer.vocabulary.terms;
  const df = new Float64Array(dictionary.length);
  for (const { terms } of documents) for (const term of terms) df[term]++;
  const dfs = documents.map(({ terms }) => new Float64Array(terms).map((term) => df[term]));
  const index = new SimilarityIndex(weighting, { window });
  index.totals = { corpusSize: texts.length, tokenCount: 0, dfFloor: 0 };
  for (let at = 0; at < window; at++) {
    index.setFrequencies(dictionary, documents[at].terms, dfs[at]);
    index.add(dictionary, documents[at], { id: String(at), revisable: true });
  }
  const asked = documents.slice(window);
  await timeEachScore((options) => asked.map((query, i) => index.search(dictionary, query, options, dfs[window + i])));
}

await throughLibrary();
await searchAlone();
