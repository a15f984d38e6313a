// options.mjs FILE OPTIONS...: the library's fitTransform under each set of options, given as JSON. A line for each.
import { Vectorizer } from '../../../dist/index.js';
import { readTexts, report } from './timing.mjs';

const texts = readTexts(process.argv[2]);

function fitTransform(vectorizer, inTwoSteps) {
  if (inTwoSteps) vectorizer.fit(texts);
  const vectors = inTwoSteps ? texts.map((text) => vectorizer.transform(text)) : vectorizer.fitTransform(texts);
  let postings = 0;
  let sum = 0;
  for (const { weights } of vectors) {
    postings += weights.length;
    for (let i = 0; i < weights.length; i++) sum += weights[i];
  }
  return { postings, sum };
}

for (const { inTwoSteps, ...options } of process.argv.slice(3).map((json) => JSON.parse(json))) {
  const vectorizer = await Vectorizer.create({ analyzer: 'sklearn', ...options });
  // One pass for the compiler. A fit starts from an empty vocabulary, so the timed one gains nothing else from it.
  fitTransform(vectorizer, inTwoSteps);
  await report(texts.length, () => fitTransform(vectorizer, inTwoSteps));
}
