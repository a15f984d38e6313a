import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { particlesAfter } from '../../src/analysis/auto/korean/hangul.ts';
import { LEXICON_DIGEST, LEXICON_FILE, Lexicon, NO_ENTRY, Right } from '../../src/analysis/auto/korean/lexicon.ts';
import type { Morpheme } from '../../src/analysis/auto/korean/morphemes.ts';
import { Tag } from '../../src/analysis/auto/korean/tags.ts';
import { HangulReader } from '../../src/analysis/auto/korean/tokens.ts';
import { Gap, type Word } from '../../src/analysis/auto/token.ts';
import { NO_NODE } from '../../src/analysis/auto/trie.ts';
import { NAMES, NOUNS } from '../../tools/korean-lexicon/additions.ts';
import { endingSpellings, stemSpellings } from '../../tools/korean-lexicon/conjugation.ts';

/** A stem with some endings. "-I" marks an irregular one. */
function formsOf(stem: string): string[] {
  const endings = ['ᆫ', 'ᆯ', 'ᆷ', 'ᆫ다', 'ᆸ니다', '어', '었', '는', '면', '니까'].flatMap(endingSpellings);
  return stemSpellings(stem.replace('-I', ''), stem.endsWith('-I')).flatMap(([start, joints]) =>
    endings.filter(([, needs]) => needs & joints).map(([end]) => start + end),
  );
}

describe('the Korean lexicon', () => {
  const lexicon = new Lexicon();
  const find = (word: string, isWanted?: (tag: number) => boolean) => lexicon.find(word, 0, word.length, isWanted);

  it('is the file that the fingerprint names', () => {
    expect(createHash('sha256').update(readFileSync(LEXICON_FILE)).digest('hex').slice(0, 16)).toBe(LEXICON_DIGEST);
  });

  it('was made after the last change to its additions', () => {
    expect([...NAMES, ...NOUNS].filter((noun) => find(noun) === NO_ENTRY)).toEqual([]);
  });

  it('leads from each node to all its children, and to no other node', () => {
    const { labels, childCounts } = lexicon.tables;
    let wrong = 0;
    for (let node = 0, child = 1; node < labels.length; node++) {
      for (const end = child + childCounts[node]; child < end; child++) {
        const isNextMissing = labels[child] < 0xd7a3 && (child + 1 === end || labels[child + 1] > labels[child] + 1);
        if (lexicon.child(node, labels[child]) !== child) wrong++;
        if (isNextMissing && lexicon.child(node, labels[child] + 1) !== NO_NODE) wrong++;
      }
    }
    expect(wrong).toBe(0);
  });

  it('knows the stem of an inflected form', () => {
    expect(lexicon.stemOf(find('몰랐', (tag) => tag === Tag.verb))).toBe('모르');
  });

  it.each([
    ['저금리', [1]],
    ['삼성전자', [2]],
    ['비상계엄', [2]],
    ['한국전력공사', [2, 4]],
    ['전기차', []],
  ])('knows where the parts of %s start', (noun, starts) => {
    expect([...noun].map((_, index) => index).filter((index) => lexicon.hasPartAt(find(noun), index))).toEqual(starts);
  });

  it.each([
    ['보', '본 볼 봄 본다 봅니다 봐 봤'],
    ['하', '한 해 했'],
    ['멈추', '멈춰 멈췄'],
    ['모르', '몰라 몰랐'],
    ['만들', '만든 만듭니다 만듦 만드는 만들면 만드니까'],
    ['먹', '먹은 먹는다 먹습니다 먹어 먹었 먹으면 먹으니까'],
    ['돕-I', '도운 돕는다 돕습니다 도와 도왔 도우면'],
    ['듣-I', '들은 듣는 들어 들으면'],
    ['낫-I', '나은 낫습니다 나아 나으면'],
    ['하얗-I', '하얀 하얘 하얬 하야면'],
    ['바쁘', '바쁜 바빠 바빴'],
  ])('is given the forms of %s: %s', (stem, forms) => {
    expect(formsOf(stem)).toEqual(expect.arrayContaining(forms.split(' ')));
  });

  it.each([
    ['먹', '먹면 먹니까 먹은다'],
    ['만들', '만들는 만들으면 만들은'],
    ['돕-I', '돕어 돕으면 도우는'],
  ])('is not given wrong forms of %s: %s', (stem, forms) => {
    expect(formsOf(stem).filter((form) => forms.split(' ').includes(form))).toEqual([]);
  });

  it('has a short cut for plain nouns that gives what the full search gives', () => {
    const reader = new HangulReader(lexicon);
    const termsOf = (form: string, morphemes: Morpheme[]) => {
      const word: Word = { tokens: [], gap: Gap.none };
      reader.readMorphemes(form, morphemes, Tag.space, word);
      return word.tokens.map(({ term }) => term).join();
    };
    const nouns = '하지 대한 가지 배우 최고 역사 경기 사고 지도 나라 이상 하나 문의 만족 고양이 가능성'.split(' ');
    const forms = nouns.flatMap((noun) => ['', ...particlesAfter(noun)].map((particle) => noun + particle));
    const differs = (form: string) =>
      termsOf(form, reader.finder.find(form, Right.space)) !== termsOf(form, reader.finder.search(form, Right.space));
    expect(forms.filter(differs)).toEqual([]);
  });
});
