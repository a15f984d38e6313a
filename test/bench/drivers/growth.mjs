// growth.mjs FILE: the library finds each text's neighbours at 0.3, and then counts it. After a warm-up, it prints a
// line for the first tenth of the texts and one for them all.
import { Vectorizer } from 'termstream';
import { readTexts, report, warmUp } from './timing.mjs';

const all = readTexts(process.argv[2]);
const tenth = all.slice(0, all.length / 10);

async function stream(texts) {
  const vectorizer = await Vectorizer.create();
  for (const text of texts) {
    vectorizer.nearest(text, { minScore: 0.3 });
    vectorizer.partialFit([text]);
  }
}

await warmUp(() => stream(tenth), 2);
for (const texts of [tenth, all]) await report(texts.length, () => stream(texts));
