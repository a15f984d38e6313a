import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Vocabulary } from '../../src/analysis/vocabulary.ts';
import { EncodedTerms, fragment, JsonWriter } from '../../src/events/json-writer.ts';
import { ChunkWriter } from '../../src/storage/chunk-writer.ts';
import { decodeChunk } from '../../src/storage/ordered-log.ts';

const options = { seed: 1, numRuns: 300 };
const text = fc.string({ unit: 'binary' });

describe('the JSON writer', () => {
  const writer = new JsonWriter();
  const read = () => JSON.parse(String(writer.take()));

  it('keeps seven significant digits of any finite number', () => {
    const nearPowers = fc
      .tuple(fc.integer({ min: -6, max: 9 }), fc.integer({ min: -200, max: 200 }))
      .map(([power, off]) => 10 ** power * (1 + off * 1e-9));
    const numbers = fc.oneof(
      nearPowers,
      fc.double({ min: -1e300, max: 1e300, noNaN: true }),
      fc.integer().map((n) => n / 2 ** 31),
    );
    const property = fc.property(numbers, (value) => {
      writer.decimal(value);
      expect(Math.abs(read() - value)).toBeLessThanOrEqual(Math.abs(value) * 5.001e-7);
    });
    fc.assert(property, { ...options, numRuns: 5000 });
  });

  it('writes whole numbers, times and any text exactly', () => {
    const property = fc.property(
      fc.array(fc.maxSafeNat()),
      fc.date({ noInvalidDate: true }),
      text,
      (numbers, date, string) => {
        writer
          .raw('[')
          .integers(Float64Array.from(numbers), numbers.length)
          .raw(',')
          .time(date.getTime())
          .raw(',')
          .string(string)
          .raw(']');
        expect(read()).toEqual([numbers, date.toISOString(), string]);
      },
    );
    fc.assert(property, options);
  });

  it('writes terms as a vocabulary grows, and never overwrites what was taken', () => {
    const vocabulary = new Vocabulary();
    const encoded = new EncodedTerms(vocabulary);
    const lists = fc.sample(fc.array(text, { maxLength: 300, size: 'max' }), options);
    const taken = lists.map((terms) =>
      writer
        .terms(
          encoded,
          Int32Array.from(terms, (term) => vocabulary.intern(term)),
          terms.length,
        )
        .take(),
    );
    expect(taken.map((bytes) => JSON.parse(String(bytes)))).toEqual(lists);
  });
});

describe('the ordered log', () => {
  it('gives back every entry, over several chunks, with counts past 32 bits', () => {
    const vocabulary = new Vocabulary();
    const df = Float64Array.from({ length: 50 }, (_, id) => vocabulary.intern(`말${id}`) * 2 ** id);
    const ids = fc.uniqueArray(fc.nat(49)).map((list) => Int32Array.from(list));
    const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
    const entry = fc.record({
      change: fc.constantFrom('new', 'edit', 'delete', 'statistics'),
      id: text,
      revisable: fc.boolean(),
      title: optional(text),
      group: optional(text),
      author: optional(text),
      excerpt: optional(text),
      fields: optional(text),
      signature: fc.int32Array(),
      order: fc.uint8Array(),
      boilerplate: fc.array(fc.nat(300)),
      timestamp: optional(fc.maxSafeInteger()),
      arrival: fc.maxSafeNat(),
      offset: fc.maxSafeNat(),
      version: fc.maxSafeNat(),
      length: fc.nat(),
      totals: fc.record({ corpusSize: fc.maxSafeNat(), tokenCount: fc.maxSafeNat(), dfFloor: fc.nat() }),
      terms: ids,
      others: ids,
    });
    const entries = fc.sample(entry, options).map((each) => ({
      ...each,
      counts: each.terms.map((id) => 1 + id ** 4),
      keywords: Buffer.alloc(3000, each.id || ' '),
    }));
    const writer = new ChunkWriter(vocabulary);
    for (const each of entries) writer.add(3, each, df);
    const chunks = writer.take(3).map(({ value }) => decodeChunk(value));
    expect(chunks.length).toBeGreaterThan(1);

    const idsOf = (dictionary, { terms, df: found }) => {
      const original = terms.map((place) => vocabulary.find(dictionary[place]));
      expect([...found]).toEqual([...original].map((id) => df[id]));
      return original;
    };
    const decoded = chunks.flatMap(({ dictionary, entries }) =>
      entries.map((each) => ({
        ...each,
        df: undefined,
        terms: idsOf(dictionary, each),
        others: idsOf(dictionary, each.others),
        keywords: each.keywords.toString('hex'),
      })),
    );
    expect(decoded).toEqual(entries.map((each) => ({ ...each, keywords: each.keywords.toString('hex') })));
  });

  it('refuses a chunk with a list that runs past its end', () => {
    const none = new Int32Array(0);
    const totals = { corpusSize: 0, tokenCount: 0, dfFloor: 0 };
    const entry = { change: 'new', id: 'a', terms: none, counts: none, others: none, length: 0, totals };
    const writer = new ChunkWriter(new Vocabulary());
    writer.add(0, { ...entry, keywords: Buffer.from('[]') }, new Float64Array(0));
    const damaged = Buffer.concat([
      writer.take(0)[0].value.subarray(0, -1),
      Buffer.from([0xff, 0xff, 0xff, 0xff, 0x7f]),
    ]);
    expect(() => decodeChunk(damaged)).toThrow('runs past its end');
  });

  it('refuses a later format', () => {
    expect(() => decodeChunk(Buffer.from('\x03\x02\0\0\0[]'))).toThrow('Upgrade termstream');
  });
});

it('writes a fragment of up to 15 bytes, and refuses a longer one', () => {
  expect(new JsonWriter().put(fragment(',"contribution"')).take().toString()).toBe(',"contribution"');
  expect(() => fragment(',"contribution":')).toThrow('too long');
});
