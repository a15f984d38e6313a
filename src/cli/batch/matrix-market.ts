import { writeFile } from 'node:fs/promises';
import type { TermCounts } from '../../analysis/analyzer.ts';
import { emptyVector } from '../../weighting/weighting.ts';
import { printNotice } from '../progress.ts';
import type { Fit } from './fit.ts';

const WRITE_CHARS = 256 * 1024;
/** What some reader takes for the end of a line, and a leading quote, which marks a name that is written as JSON. */
const NEEDS_QUOTES = /^"|[\p{Cc}\u2028\u2029]/u;

/** Writes the documents' vectors to `NAME.mtx`, with its rows' ids and its columns' terms in files beside it. */
export async function writeMatrixMarket(
  path: string,
  { analyzer, statistics }: Fit,
  documents: readonly (readonly [id: string, counts: TermCounts])[],
): Promise<void> {
  const { terms } = analyzer.vocabulary;
  const vector = emptyVector();
  const used = new Set<number>();
  let cells = 0;
  for (const [, counts] of documents) {
    statistics.weigh(counts, vector);
    for (let i = 0; i < vector.size; i++) used.add(vector.terms[i]);
    cells += vector.size;
  }
  // By code point, as scikit-learn orders its features. The order of UTF-8 bytes is the same.
  const sorted = [...used]
    .map((term) => ({ term, bytes: Buffer.from(terms[term]) }))
    .sort((a, b) => a.bytes.compare(b.bytes));
  const columns = new Int32Array(terms.length);
  for (const [i, { term }] of sorted.entries()) columns[term] = i + 1;

  function* matrix(): Iterable<string> {
    let text = `%%MatrixMarket matrix coordinate real general\n${documents.length} ${sorted.length} ${cells}\n`;
    for (const [row, [, counts]] of documents.entries()) {
      statistics.weigh(counts, vector);
      for (let i = 0; i < vector.size; i++) text += `${row + 1} ${columns[vector.terms[i]]} ${vector.weights[i]}\n`;
      if (text.length < WRITE_CHARS) continue;
      yield text;
      text = '';
    }
    yield text;
  }

  const [idsPath, termsPath] = ['ids', 'terms'].map((name) => path.replace(/mtx$/i, `${name}.txt`));
  await writeFile(path, matrix());
  await writeFile(idsPath, documents.map(([id]) => lineOf(id)).join(''));
  await writeFile(termsPath, sorted.map(({ term }) => lineOf(terms[term])).join(''));
  printNotice(`Wrote ${documents.length} documents by ${sorted.length} terms: ${path}, ${idsPath} and ${termsPath}.`);
}

function lineOf(name: string): string {
  if (!NEEDS_QUOTES.test(name)) return `${name}\n`;
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(name).replace(/[\p{Cc}\u2028\u2029]/gu, escaped)}\n`;
}
