import fc from 'fast-check';
import { expect, it } from 'vitest';
import { OrderWriter } from '../../src/analysis/auto/positions/word-order.ts';
import { fullText } from '../../src/input/document.ts';
import { EntryHighlighter } from '../../src/query/entry-highlight.ts';
import { highlight } from '../../src/query/highlight.ts';
import { QueryLanguage } from '../../src/query/language.ts';
import { loadModel } from '../../src/weighting/model.ts';

const WORDS =
  `Battery batteries battered ferry Ferries ferry's ferrous the of white house, house. Wi-Fi wifi İstanbul 15 15배 2015
  금리 금리가 저금리 은행에서 <b>house</b> https://example.com/ferry 010-1234-5678`.split(/\s+/);
const QUERIES = ['battery', 'ferry OR wifi', '"white house"', 'title:house', 'ferr*', '금리 은행', '15', 'NOT absent'];

it('a snippet that is found by counting is the one that the analysed text gives', async () => {
  const { newAnalyzer } = await loadModel();
  const [language, analyzer, writer] = [new QueryLanguage(newAnalyzer), newAnalyzer(), new OrderWriter()];
  const queries = QUERIES.map((query) => language.compile(query));
  const words = (maxLength) =>
    fc.array(fc.constantFrom(...WORDS), { maxLength, size: 'max' }).map((all) => all.join(' '));
  let counted = 0;
  for (const document of fc.sample(fc.record({ title: words(4), text: words(60) }), { seed: 1, numRuns: 300 })) {
    const { terms, sequence } = analyzer.analyze(fullText(document));
    const entry = { title: document.title, terms, order: writer.write(sequence).slice() };
    const subject = language.entrySubject(analyzer.vocabulary.terms, entry as never);
    const highlighter = new EntryHighlighter(subject, document.title, fullText(document));
    const text = language.textSubject(document);
    for (const query of queries) {
      const excerpt = highlighter.excerpt(query);
      if (excerpt) expect(highlight(query, text), JSON.stringify(document)).toMatchObject(excerpt);
      if (excerpt?.matched.length) counted++;
    }
  }
  expect(counted).toBeGreaterThan(500);
});
