import fc from 'fast-check';
import { expect, it } from 'vitest';
import { packCodes, unpackCodes } from '../../src/storage/word-codes.ts';

function roundTrip(given: Int32Array) {
  const { distinct, parts } = packCodes(given.slice(), given.length);
  const bytes = Buffer.concat([Buffer.from('['), ...parts, Buffer.from([0xff])]);
  const codes = new Int32Array(given.length);
  expect(unpackCodes(bytes, 1, distinct, codes)).toBe(bytes.length - 1);
  expect(Buffer.from(codes.buffer).equals(Buffer.from(given.buffer))).toBe(true);
  return bytes.length - 2;
}

it('gives back the codes that were packed', () => {
  const code = fc.oneof(fc.integer(), fc.integer({ min: -2, max: 300 }));
  fc.assert(
    fc.property(fc.array(code, { maxLength: 800, size: 'max' }), (codes) => void roundTrip(Int32Array.from(codes))),
    { seed: 1 },
  );
});

it.each([1, 127, 128, 32_767, 32_768, 200_000])('packs several blocks of %i distinct codes', (distinct) => {
  roundTrip(Int32Array.from({ length: 100_000 }, (_, i) => Math.imul(i % distinct, 0x85ebca6b)));
});

it('spells a code out once, and then takes a byte for it', () => {
  expect(roundTrip(Int32Array.from({ length: 1000 }, (_, i) => 77_000 * (i % 10)))).toBe(4 * 10 + 1000);
});
