import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TermCountsList } from '../../src/library/term-counts-list.ts';

it('gives back each document in order, whatever its size', () => {
  const sizes = fc.array(fc.oneof(fc.nat(3), fc.nat(100), fc.constant(9000)), { maxLength: 12 });
  const text = ({ terms, counts, length }) => `${terms}|${counts}|${length}`;
  fc.assert(
    fc.property(sizes, (given) => {
      const documents = given.map((size, n) => ({
        terms: new Int32Array(size).map((_, i) => n + i),
        counts: new Int32Array(size).fill(n + 1),
        length: size * (n + 1),
      }));
      const list = new TermCountsList();
      for (const document of documents) list.push(document);
      expect(Array.from(list, text)).toEqual(documents.map(text));
    }),
    { seed: 1, numRuns: 20 },
  );
});
