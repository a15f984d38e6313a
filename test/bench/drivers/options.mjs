// options.mjs FILE OPTIONS...: the library's fitTransform under each set of options, given as JSON. A line for each.
import { Vectorizer } from 'termstream';
import { readTexts, report, warmUp } from './timing.mjs';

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

for (const [index, json] of process.argv.slice(3).entries()) {
  const { inTwoSteps, ...options } = JSON.parse(json);
  const vectorizer = await Vectorizer.create({ analyzer: 'sklearn', ...options });
  // For the compiler. A fit starts from an empty vocabulary, so the timed one gains nothing else from it.
  await warmUp(() => fitTransform(vectorizer, inTwoSteps), index === 0 ? 1 : 0.15);
  await report(texts.length, () => fitTransform(vectorizer, inTwoSteps));
}
