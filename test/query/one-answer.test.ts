import fc from 'fast-check';
import { expect, it } from 'vitest';
import { OrderWriter, readOrder } from '../../src/analysis/auto/positions/word-order.ts';
import { sourcePrefix } from '../../src/events/event-source.ts';
import { similarKind } from '../../src/events/similar-event.ts';
import { Ranking } from '../../src/gateway/read-model/search/ranking.ts';
import { SearchIndex } from '../../src/gateway/read-model/search/search-index.ts';
import { fullText } from '../../src/input/document.ts';
import { EventMatcher, indexOf } from '../../src/query/event-matcher.ts';
import { QueryLanguage } from '../../src/query/language.ts';
import { loadModel } from '../../src/weighting/model.ts';
import { documents, queries, type Written } from './reference.ts';

const { newAnalyzer } = await loadModel({});
const language = new QueryLanguage(newAnalyzer);
const analyzer = newAnalyzer();
const dictionary = analyzer.vocabulary.terms;
const orders = new OrderWriter();

function entryOf(document: Written, hasOrder = true) {
  const { sequence, ...counts } = analyzer.analyze(fullText(document));
  return { ...document, ...counts, order: orders.write(hasOrder ? sequence : undefined).slice() };
}

const written = fc.sample(documents, { seed: 1, numRuns: 150 });
const meanings = fc.sample(queries, { seed: 2, numRuns: 400 });
const compiled = meanings.map(([text]) => language.compile(text));
const index = indexOf(compiled);
const source = { read: async (places) => places.map(({ offset }) => written[offset]) };

/** `found` says whether the query with one index matches the document with another. */
function expectReference(found: (query: number, document: number) => boolean | undefined, among = [...written.keys()]) {
  const wrong = meanings.flatMap(([text, test], q) =>
    among.filter((d) => found(q, d) !== test(written[d])).map((d) => [text, written[d], found(q, d)]),
  );
  expect(wrong.slice(0, 3)).toEqual([]);
}

it('the reference has phrases that match, and phrases whose words are only out of order', () => {
  const subjects = written.map((document) => language.entrySubject(dictionary, entryOf(document, false) as never));
  const open = meanings.flatMap(([, test], q) =>
    written.filter((_, d) => compiled[q].test(subjects[d]) === undefined).map(test),
  );
  expect(Math.min(open.filter(Boolean).length, open.filter((each) => !each).length)).toBeGreaterThan(1000);
});

it('a text is matched as the reference says', () => {
  const subjects = written.map((document) => language.textSubject(document));
  expectReference((q, d) => compiled[q].test(subjects[d]));
});

it('so is an entry of the ordered log, by an index from which other queries were deleted', () => {
  const others = meanings.map(([text]) => language.compile(`NOT ${text}`));
  const changed = indexOf([...others, ...compiled]);
  for (const query of others) changed.delete(query);
  const found = written.map((document) => changed.match(language.entrySubject(dictionary, entryOf(document) as never)));
  expect(found.flatMap(({ undecided }) => undecided)).toEqual([]);
  expectReference((q, d) => found[d].matched.includes(compiled[q]));
});

it('so is an event, even one that lacks some terms', async () => {
  const records = written.map((document, d) => {
    const isPruned = d % 3 === 0;
    const terms = Array.from(entryOf(document).terms, (id) => dictionary[id]).slice(isPruned ? 2 : 0);
    const value = Buffer.from(JSON.stringify({ id: String(d), group: document.group, terms }));
    return { key: null, value, origin: sourcePrefix(0, d, isPruned) };
  });
  const routed = await new EventMatcher(language, similarKind, source).route(records, index);
  expectReference((q, d) => routed.get(compiled[q])?.includes(records[d]) ?? false);
});

it('so is a document of the search index, with or without its order, after others have left', async () => {
  const search = new SearchIndex<never>(language.reader, 16);
  const held = written.map((_, offset) => ({ offset, sequence: 0, time: 0 }) as never);
  for (const [d, document] of written.entries()) search.add(held[d], dictionary, entryOf(document, d % 5 > 0) as never);
  const kept = [...written.keys()].filter((d) => (d > 20 && d % 4 === 0) || d > 90);
  for (const d of written.keys()) if (!kept.includes(d)) search.remove(held[d]);
  expect(search.segments.flatMap((segment) => segment.documents).length).toBeLessThan(110);
  const found: unknown[][] = [];
  for (const query of compiled) {
    const ranking = new Ranking(search.segments, 0, language, source);
    const matches = await ranking.match(query);
    found.push(ranking.documents.filter((_, i) => matches[i]));
  }
  expectReference((q, d) => found[q].includes(held[d]), kept);
});

it('the order of a long document is read back whole', () => {
  const words = Array.from({ length: 5000 }, (_, i) => `w${i}x`);
  const { order, terms } = entryOf({ text: [...words, 'whereas', ...words].join(' ') });
  const codes = new Int32Array(order.length);
  const read = Array.from(codes.subarray(0, readOrder(order, terms, codes)), (code) => dictionary[code >> 2]);
  expect(read).toEqual([...words, undefined, ...words]);
});
