// nearest.mjs FILE QUERIES ANSWERS: the library's top 10 among all the texts, for each of the last QUERIES.
// ANSWERS gets each query's neighbours, as their places in the file.
import { writeFileSync } from 'node:fs';
import { Vectorizer } from 'termstream';
import { readTexts, reportRepeated, warmUp } from './timing.mjs';

const [path, queries, answersPath] = process.argv.slice(2);
const texts = readTexts(path);
const asked = texts.slice(-Number(queries));
const vectorizer = (await Vectorizer.create({ analyzer: 'sklearn' })).fit(texts);
const pass = () => asked.map((text) => vectorizer.nearest(text, { sharedTerms: 0 }).map(({ id }) => Number(id)));
writeFileSync(answersPath, JSON.stringify(pass()));
await warmUp(pass);
await reportRepeated(asked.length, pass, (answers) => ({ neighbors: answers.flat().length }));
