import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Vocabulary } from '../../src/analysis/vocabulary.ts';

const words = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '가'), minLength: 1, maxLength: 4 }), {
  minLength: 1200,
  maxLength: 1500,
});

test('joined terms are those of their spelling, and link to the same terms of another vocabulary', () => {
  fc.assert(
    fc.property(words, fc.boolean(), (list, spaced) => {
      const [own, other] = [new Vocabulary(), new Vocabulary()];
      const pairs = list.slice(1).map((word, i) => list[i] + (spaced ? ' ' : '') + word);
      const ids = Int32Array.from(pairs, (_, i) =>
        own.internJoined(own.intern(list[i]), own.intern(list[i + 1]), spaced),
      );
      expect(Array.from(ids, (id) => own.terms[id])).toEqual(pairs);
      expect(pairs.map((pair) => own.find(pair))).toEqual([...ids]);

      for (const pair of pairs.slice(600)) other.intern(pair);
      const links = new Int32Array(own.size);
      other.link(own, ids, links);
      expect(Array.from(ids, (id) => links[id] - 1)).toEqual(pairs.map((pair) => other.terms.indexOf(pair)));
    }),
    { seed: 1, numRuns: 10 },
  );
});
