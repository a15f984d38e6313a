import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Analysis } from '../../src/analysis/analyzer.ts';
import { KeywordExtractor } from '../../src/keywords/extractor.ts';
import { isFiller } from '../../src/keywords/filler.ts';
import { ScoreQueue } from '../../src/keywords/score-queue.ts';
import { loadModel, type ModelOptions } from '../../src/weighting/model.ts';
import { awkwardText } from '../analysis/awkward-text.ts';
import { keywordScore } from '../bench/quality-scores.ts';
import { hasSharedData, readSharedData } from '../support/shared-data.ts';

/** Counts each text and then ranks it, as a stream does. */
async function openStream(options: Partial<ModelOptions> = {}) {
  const { newAnalyzer, weighting } = await loadModel(options);
  const analyzer = newAnalyzer();
  const df = new Float64Array(200_000);
  const totals = { corpusSize: 0, tokenCount: 0, dfFloor: 0 };
  const count = (text: string): Analysis => {
    const analysis = analyzer.analyze(text);
    for (const term of analysis.terms) df[term]++;
    totals.corpusSize++;
    totals.tokenCount += analysis.length;
    return analysis;
  };
  const extractor = new KeywordExtractor(weighting, analyzer.vocabulary);
  const extract = (analysis: Analysis, top = 10) => extractor.extract(analysis, df, totals, top);
  const explain = (analysis: Analysis) => extractor.explain(analysis, df, totals, 10);
  const keywords = (text: string, top?: number) => extract(count(text), top).map(({ term }) => term);
  return { count, extract, explain, keywords, vocabulary: analyzer.vocabulary };
}
const firstKeywords = async (text: string, options?: Partial<ModelOptions>) =>
  (await openStream(options)).keywords(text);

describe('phrases', () => {
  it.each([
    ['Refund was not received. Printer jammed', ['Refund', 'Printer']],
    ['EU probes AI vendor as COVID-19 hits B2B sales', ['EU', 'AI vendor', 'COVID-19', 'B2B sales']],
    ['We propose a real-time scheduler for machine learning', ['real-time scheduler', 'machine learning']],
    ['Talks with spokesman Ana Ruiz of the U.S. Navy', ['Talks', 'Ana Ruiz', 'U.S. Navy']],
    ['A Dutch court rules on the housing rules', ['Dutch court', 'housing rules']],
    ['Street market opens on Friday', ['Street market']],
    ['apple apple pear', ['apple', 'pear']],
    ['router\noutage', ['router', 'outage']],
    ['router outage, disk failure', ['router outage', 'disk failure']],
    ['정부가 기준금리 인상을 철회한다', ['정부', '기준금리 인상', '철회']],
    ['수사의 객관성과 비정규직들', ['수사', '객관성', '비정규직']],
    ['너무 비싸고 느리고 끊겨요', ['비싸고', '느리고', '끊겨요']],
    ['배우와 음악과 영상이 훌륭했고 눈물이 흘렀다', ['배우', '음악', '영상', '눈물']],
    ['ㅇ 추진 배경', ['추진 배경']],
    ['ㅋㅋㅋㅋ', []],
    ['東京の経済研究', ['東京', '経済研究']],
    ['1,250 on Tuesday', []],
  ])('%s', async (text, keywords) => expect((await firstKeywords(text)).sort()).toEqual(keywords.sort()));

  it('joins a phrase over a hard-wrapped line, but not over the end of the title', async () => {
    const text = 'A long report about the future of coal\nmines were closed by the powerful central\nbank';
    expect(await firstKeywords(text)).toEqual(expect.arrayContaining(['coal', 'mines', 'powerful central bank']));
  });

  it('shows the spelling of the body rather than that of a headline', async () => {
    const keywords = await firstKeywords('COCOA PRICES AT A HIGH\nTraders blamed the drought for cocoa prices.');
    expect(keywords[0]).toBe('cocoa prices');
  });

  it.each([
    ['A neural network. Two neural networks. The network.', /network/i],
    ['Japan is rich. The Japanese are calm.', /japan/i],
    ['삼성전자가 올랐다. 삼성은 웃었다. 삼성 전자', /삼성/],
    ['인공지능과 인공 지능, 지능', /지능/],
  ])('has no near repeats in: %s', async (text, pattern) => {
    expect((await firstKeywords(text)).filter((keyword) => pattern.test(keyword))).toHaveLength(1);
  });

  it('keeps names apart that differ in a number', async () => {
    expect(await firstKeywords('server01 and server02')).toEqual(['server01', 'server02']);
  });

  it('adds no term for a phrase', async () => {
    const stream = await openStream();
    expect(stream.keywords('solar panel factory')).toEqual(['solar panel factory']);
    expect(stream.vocabulary.terms).toEqual(['solar', 'panel', 'factory']);
  });

  it('leaves out words that the vector has dropped', async () => {
    const stream = await openStream({ minDf: { documents: 2 } });
    stream.count('panel factory');
    expect(stream.keywords('solar panel factory')).toEqual(['panel factory']);
  });

  it('shows n-grams as they were written', async () => {
    expect(await firstKeywords('Neural Networks', { ngrams: [2, 2] })).toEqual(['Neural Networks']);
    expect(await firstKeywords('Neural Networks', { ngrams: [1, 2] })).toEqual(['Neural Networks']);
  });

  it('ranks a document that was analysed before thousands of others', async () => {
    const stream = await openStream();
    const early = stream.count('Comet dust');
    for (let i = 0; i < 5000; i++) stream.count(`story${i} about some other thing entirely`);
    expect(stream.extract(early)).toMatchObject([{ term: 'Comet dust' }]);
  });
});

describe('filler', () => {
  it('needs enough documents, and clearly more than a third of them', () => {
    expect(isFiller(20, { corpusSize: 20 })).toBe(false);
    expect(isFiller(30, { corpusSize: 30 })).toBe(true);
    expect(isFiller(120, { corpusSize: 300 })).toBe(false);
    expect(isFiller(180, { corpusSize: 300 })).toBe(true);
  });

  it.each(['\n Reuter', ' Reuter', '. Reporting by Ana Ruiz', ' 무단 전재 금지'])(
    'keeps the sign-off %j out of keywords after the first hundred stories',
    async (signOff) => {
      const stream = await openStream();
      const stories = Array.from({ length: 2000 }, (_, i) => `The firm${i} bought a plant${i} near town${i % 50}`);
      const lists = stories.map((story) => stream.keywords(story + signOff));
      expect(lists.slice(100).join()).not.toMatch(/Reuter|Reporting|Ana|Ruiz|무단|전재|금지/);
      expect(lists.at(-1)?.sort()).toEqual(['firm1999', 'plant1999', 'town49']);
    },
  );

  it('keeps filler within a phrase, and where there is nothing else', async () => {
    const stream = await openStream();
    for (let i = 0; i < 100; i++) stream.count(`research topic${i}`);
    expect(stream.keywords('Research on comets')).toEqual(['comets']);
    expect(stream.keywords('Operations research is research')).toEqual(['Operations research']);
    expect(stream.keywords('research')).toEqual(['research']);
  });
});

describe('scores', () => {
  it.each<Partial<ModelOptions>>([
    {},
    { idf: 'plus-one', norm: 'none', stopWords: 'none' },
    { idf: 'plain', tf: 'bm25', minDf: { documents: 3 }, dictionary: ['New York'] },
    { ngrams: [2, 3] },
    { analyzer: 'sklearn' },
  ])('are finite, in order, and the product of their factors, with %j', async (options) => {
    const stream = await openStream(options);
    fc.assert(
      fc.property(awkwardText, (text) => {
        const analysis = stream.count(text);
        const keywords = stream.extract(analysis);
        const explained = stream.explain(analysis);
        expect(explained).toMatchObject(keywords);
        // Two n-grams may cut one spelling differently.
        if (!options.ngrams) expect(new Set(keywords.map(({ term }) => term)).size).toBe(keywords.length);
        for (const [i, { term, score, factors, count }] of explained.entries()) {
          expect(term.trim()).not.toBe('');
          expect(count).toBeGreaterThan(0);
          expect(score).toBeLessThanOrEqual(explained[i - 1]?.score ?? Number.MAX_VALUE);
          expect(Object.values(factors).reduce((product, factor) => product * factor)).toBeCloseTo(score, 9);
        }
      }),
      { seed: 4, numRuns: 200 },
    );
  });

  it("start at the document's highest weight, and name the counts behind them", async () => {
    const stream = await openStream();
    for (const text of ['apple pear plum', 'apple kiwi']) stream.count(text);
    const [best] = stream.explain(stream.count('apple apple pear'));
    expect(best.score).toBeCloseTo(0.840802, 6);
    expect(best.words[0]).toMatchObject({ term: 'apple', count: 2, df: 3 });
  });

  it('are the weights themselves with a plain analyzer, and tie in the order of the text', async () => {
    const stream = await openStream({ analyzer: 'sklearn' });
    stream.count('pear kiwi');
    expect(stream.keywords('kiwi the pear the', 3)).toEqual(['the', 'kiwi', 'pear']);
  });

  it('selects what a stable sort does', () => {
    const queue = new ScoreQueue();
    const scores = fc.array(fc.integer({ min: -5, max: 5 }), { maxLength: 300, size: 'max' });
    fc.assert(
      fc.property(scores, fc.nat(200), (values, top) => {
        queue.clear();
        for (const [index, value] of values.entries()) queue.add(index, value);
        const best = Array.from({ length: Math.min(top, queue.size) }, () => queue.take());
        const sorted = [...values.keys()].sort((a, b) => values[b] - values[a]);
        expect(best).toEqual(sorted.slice(0, top));
      }),
      { seed: 4 },
    );
  });
});

describe('on labelled sets', () => {
  for (const [name, least] of Object.entries({ inspec: 0.32, duc2001: 0.31, semeval2017: 0.335 })) {
    it.skipIf(!hasSharedData(`keywords-en-${name}`))(`agrees with the keywords of ${name}`, async () => {
      const set = readSharedData<{ text: string; keywords: string[] }>(`keywords-en-${name}`);
      const stream = await openStream();
      const found = set.map(({ text }) => stream.keywords(text));
      const wanted = set.map(({ keywords }) => keywords);
      expect(keywordScore(found, wanted)).toBeGreaterThan(least);
    });
  }
});
