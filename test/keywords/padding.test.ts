import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lookUp } from '../../src/analysis/auto/english/word-table.ts';
import { readSpecificities, Specificity } from '../../src/analysis/auto/specificity.ts';
import { Vocabulary } from '../../src/analysis/vocabulary.ts';
import { Vectorizer } from '../../src/index.ts';
import { KoreanSpecificities } from '../../src/keywords/padding/korean-specificity.ts';

const ENGLISH = new URL('../../tools/english-words/specificity.txt', import.meta.url);
const KOREAN = new URL('../../src/keywords/padding/korean-specificity.txt', import.meta.url);
const vectorizer = await Vectorizer.create();
const keywordsOf = (text: string, using = vectorizer) => using.keywords(text).map(({ term }) => term);

describe('a list of keywords', () => {
  it.each([
    ['Wildfire Fallout Is a Hurdle and an Obstacle for Insurers', ['Insurers'], ['Hurdle', 'Obstacle']],
    [
      'Farmers say that tariffs have once again become a threat and a burden',
      ['Farmers', 'tariffs'],
      ['threat', 'burden'],
    ],
    ['환불과 위약금은 사안의 맥락과 취지를 본다', ['환불', '위약금'], ['사안', '맥락', '취지']],
    ['배터리 때문에 궁금해서 환불', ['배터리', '환불'], ['궁금해서']],
  ])('is not padded: %s', (text, kept, left) => {
    const keywords = keywordsOf(text);
    expect(keywords).toEqual(expect.arrayContaining(kept));
    expect(keywords.filter((keyword) => left.includes(keyword))).toEqual([]);
  });

  it.each([
    ['The checkout page shows an error', 'error'],
    ['Refund still pending and the app is slow', 'slow'],
    ['택배가 안 와요', '안 와요'],
    ['가격이 내렸어요', '내렸어요'],
    ['홈택스에서 카드론을', '홈택스'],
    ['Fans Cheer Interstate 95 and Season 4', 'Season 4'],
    ['We study flow control in networks', 'flow control'],
    ['東京の特別警報と、大学の研究', '大学'],
  ])('keeps what a short text is about: %s', (text, keyword) => expect(keywordsOf(text)).toContain(keyword));

  it('keeps the phrase after the tag of a title', () => {
    expect(keywordsOf(`[참고] 산불 예방 대책\n${'헬기를 늘리고 감시원을 둔다. '.repeat(15)}`)).toContain(
      '산불 예방 대책',
    );
  });

  it('keeps a name that is also a vague word', () => {
    expect(keywordsOf('They asked Hope, and then they asked Hope about the vaccine. '.repeat(8))).toContain('Hope');
  });

  it("keeps a word of the user's dictionary, where an unknown one is left out", async () => {
    const text = `${'화면이 깨지고 배터리가 닳고 '.repeat(14)}쿠롱탭을 본다`;
    expect(keywordsOf(text)).not.toContain('쿠롱탭');
    expect(keywordsOf(text, await Vectorizer.create({ dictionary: ['쿠롱탭'] }))).toContain('쿠롱탭');
  });

  it('has the least vague word of a text that has only vague ones', () => {
    expect(keywordsOf('It was a hurdle')).toEqual(['hurdle']);
  });

  it('starts the same way, however long it may be', async () => {
    const two = await Vectorizer.create({ top: 2 });
    const noun = fc.constantFrom(...'vaccine hurdle market refund aspect battery 환불 방안 사건 산불'.split(' '));
    fc.assert(
      fc.property(fc.uniqueArray(noun, { minLength: 1 }), (nouns) => {
        const text = nouns.join(', ');
        expect(keywordsOf(text).length).toBeGreaterThan(0);
        expect(keywordsOf(text, two)).toEqual(keywordsOf(text).slice(0, 2));
      }),
      { seed: 26, numRuns: 200 },
    );
  });
});

describe('specificity', () => {
  it.each([ENGLISH, KOREAN])('is given once for each word of %s', (file) => {
    const words = readFileSync(file, 'utf8').match(/[^\d\s]+/g);
    expect(readSpecificities(file).size).toBe(words.length);
  });

  it('is in the word table as it was rated, for each form of a word', () => {
    const stale = [...readSpecificities(ENGLISH)].filter(
      ([word, rated]) => lookUp(word)?.base === word && lookUp(word).specificity !== rated,
    );
    expect(stale).toEqual([]);
    expect(lookUp('vaccines').specificity).toBe(Specificity.full);
  });

  it.each([
    ['환불', Specificity.full],
    ['사항', Specificity.none],
    ['택시비', Specificity.full],
    ['뷁쿠롱', Specificity.unknown],
    ['코로나19', Specificity.full],
    ['東京', Specificity.foreign],
  ])('of %s is %i, each time', (term, specificity) => {
    const vocabulary = new Vocabulary();
    const korean = new KoreanSpecificities(vocabulary);
    const id = vocabulary.intern(term);
    expect([korean.of(id), korean.of(id)]).toEqual([specificity, specificity]);
  });
});
