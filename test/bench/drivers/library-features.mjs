// library-features.mjs FILE QUERY: prints a line for storylines, one for matching the query, and one for filler.
import { readFileSync } from 'node:fs';
import { StorylineTracker, Vectorizer } from 'termstream';
import { readTexts, report } from './timing.mjs';

const [path, query] = process.argv.slice(2);
const documents = readFileSync(path, 'utf8').trimEnd().split('\n').map(JSON.parse);
const texts = readTexts(path);
const [tracker, vectorizer] = await Promise.all([StorylineTracker.create(), Vectorizer.create()]);

await report(texts.length, () => {
  for (const document of documents) tracker.add(document);
});
await report(texts.length, () => ({ matches: texts.filter(vectorizer.matcher(query)).length }));
await report(texts.length, () => {
  vectorizer.fit(texts);
  return { words: vectorizer.filler().length };
});
