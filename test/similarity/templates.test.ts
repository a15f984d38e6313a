import { describe, expect, it, vi } from 'vitest';
import { QueryVector } from '../../src/similarity/query-vector.ts';
import { SimilarityIndex } from '../../src/similarity/similarity-index.ts';
import { Template } from '../../src/similarity/templates/template.ts';
import { DEFAULT_MODEL_OPTIONS } from '../../src/weighting/model.ts';
import { Weighting } from '../../src/weighting/weighting.ts';
import { BruteForce, bagOf, numbered, randomFrom } from './brute-force.ts';

const ranking = (neighbors) => neighbors.map(({ document, score }) => [document.id, Number(score.toFixed(9))]);

function stream(window, options = {}) {
  const weighting = new Weighting({ ...DEFAULT_MODEL_OPTIONS, ...options });
  const index = new SimilarityIndex(weighting, { window });
  const brute = new BruteForce(weighting, window);
  function count(bag, change) {
    const { dictionary, counts } = numbered(bag);
    const df = dictionary.map((term) => Math.max((brute.df.get(term) ?? 0) + change, 0));
    for (const [i, term] of dictionary.entries()) brute.df.set(term, df[i]);
    const { corpusSize, tokenCount } = index.totals;
    brute.totals = { corpusSize: corpusSize + change, tokenCount: tokenCount + change * counts.length, dfFloor: 0 };
    index.totals = brute.totals;
    index.setFrequencies(dictionary, counts.terms, df);
  }
  function push(id, text, search, compare = false) {
    const bag = bagOf(text);
    const { dictionary, counts } = numbered(bag);
    count(bag, 1);
    const found = index.search(dictionary, counts, search);
    if (compare) expect(ranking(found), `${id}: ${text}`).toEqual(ranking(brute.search(bag, search)));
    const document = { id, revisable: true };
    index.add(dictionary, counts, document);
    if (brute.documents.push({ document, bag }) > window) brute.documents.shift();
    return found;
  }
  return { index, brute, count, push };
}

describe('documents of one template', () => {
  it.each([
    ['default weights', {}],
    ['BM25', { tf: 'bm25', idf: 'bm25' }],
    ['limits on df', { tf: 'log', minDf: { documents: 2 }, maxDf: { share: 0.5 } }],
    ['an idf that can be negative', { tf: 'augmented', idf: 'plus-one' }],
    ['no idf', { tf: 'relative', idf: 'none' }],
  ])('have the neighbours that brute force gives, with %s', (name, options) => {
    const { index, brute, count, push } = stream(500, options);
    const random = randomFrom(name.length);
    const below = (limit) => Math.floor(random() * limit);
    const texts = [
      (i) => `log order shipped shipped to you o${i}`,
      () => `log disk n${below(12)} is full n${below(300)}`,
      () => `log user u${below(150)} left`,
      (i) => `log hour${i >> 9} job n${below(3000)} done x${below(2)} k${below(40)} k${below(40)}`,
      (i) => `log order disk user n${below(300)} ${'long '.repeat(below(i >> 5))}`,
    ];
    const searched = vi.spyOn(Template.prototype, 'search');
    for (let i = 0; i < 2500; i++) {
      const search = { neighbors: [10, 1, 25][below(3)], minScore: [0.3, 0, 0.1, 0.6][below(4)] };
      push(`d${i}`, texts[below(texts.length)](i), search, i % 17 === 0);
      const { document, bag } = brute.documents[below(brute.documents.length)];
      if (i % 101 === 0) {
        expect(ranking(index.neighborsOf(document.id, search))).toEqual(ranking(brute.search(bag, search, document)));
      } else if (i % 9 === 8) {
        index.remove(document.id);
        brute.remove(document.id);
        count(bag, -1);
      }
    }
    expect(searched.mock.calls.length).toBeGreaterThan(500);
    searched.mockRestore();
  });

  it('cost a search no more scores when there are thousands, and the oldest come first', () => {
    const { push } = stream(3000);
    const search = { neighbors: 3, minScore: 0.1 };
    const notice = (number) => `your order ${number} has left our warehouse and should reach you soon`;
    for (let i = 0; i < 4000; i++) push(`d${i}`, notice(i), search);
    const cosine = vi.spyOn(QueryVector.prototype, 'cosine');
    const found = push('last', notice(3500), search);
    expect(found.map(({ document }) => document.id)).toEqual(['d3500', 'd1000', 'd1001']);
    expect(cosine.mock.calls.length).toBeLessThan(100);
    cosine.mockRestore();
  });
});
