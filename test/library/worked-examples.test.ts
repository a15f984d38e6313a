import { describe, expect, it } from 'vitest';
import { Vectorizer, type VectorizerOptions } from '../../src/index.ts';
import { runCli } from '../support/cli.ts';
import { hasSharedData, sharedDataPath } from '../support/shared-data.ts';

const weightsOf = ({ terms, weights }) => Object.fromEntries(terms.map((term, i) => [term, weights[i]]));
const near = (figures: Record<string, number>, digits: number) =>
  Object.fromEntries(Object.entries(figures).map(([term, figure]) => [term, expect.closeTo(figure, digits)]));

describe('bag of words, stop words and idf', () => {
  const words = ['나는', '사과를', '맛있게', '먹었다', '그리고', '바나나를', '샀다'];
  const texts = (times = 1) =>
    [
      [2, 1, 1, 2, 10, 0, 0],
      [2, 0, 1, 2, 0, 1, 0],
      [0, 1, 0, 0, 10, 0, 2],
    ].map((counts) => counts.map((count, i) => `${words[i]} `.repeat(count * times)).join(''));
  const df = Object.fromEntries([200, 100, 100, 180, 280, 60, 120].map((count, i) => [words[i], count]));
  const counts: VectorizerOptions = { analyzer: 'whitespace', idf: 'none', norm: 'none' };
  const textbook: VectorizerOptions = { ...counts, idf: 'plain', logBase: 10, background: { corpusSize: 300, df } };

  it.each([
    ['cosine of counts', counts, 'cosine', 0.27136, 0.939789],
    ['Euclidean distance', counts, 'euclidean', 10.099505, 3.605551],
    ['Jaccard', counts, 'jaccard', 0.5, 0.333333],
    ['cosine without a stop word', { ...counts, stopWords: ['그리고'] }, 'cosine', 0.9, 0.141421],
    ['cosine with a background', textbook, 'cosine', 0.578828, 0.349811],
  ] as const)('%s', async (_name, options, measure, ab, ac) => {
    const vectorizer = await Vectorizer.create(options);
    const [a, b, c] = texts();
    expect(vectorizer.measure(a, b, measure)).toBeCloseTo(ab, 6);
    expect(vectorizer.measure(a, c, measure)).toBeCloseTo(ac, 6);
  });

  it('gives the weights with every count times 100', async () => {
    const vectorizer = await Vectorizer.create(textbook);
    expect(texts(100).map((text) => vectorizer.transform(text).weights.map((weight) => weight.toFixed(1)))).toEqual([
      ['35.2', '47.7', '47.7', '44.4', '30.0'],
      ['35.2', '47.7', '44.4', '69.9'],
      ['47.7', '30.0', '79.6'],
    ]);
  });

  it("finds a field's own filler, and keeps it out of the keywords", async () => {
    const papers = Array.from({ length: 200 }, (_, i) => `Research on topic${i}. Research. Research, method${i % 20}.`);
    const vectorizer = (await Vectorizer.create()).fit(papers);
    expect(vectorizer.filler()).toEqual([{ term: 'research', df: 200, share: 1 }]);
    expect(vectorizer.keywords(papers[0]).map(({ term }) => term.toLowerCase())).toEqual(['topic0', 'method0']);
  });
});

describe("scikit-learn's defaults on four documents", () => {
  const texts = [
    'what is love',
    'all you need is love',
    "you can't forget love and pride",
    'the ones you love mean more than anything',
  ];
  const each = (terms: string, weight: number) => Object.fromEntries(terms.split(' ').map((term) => [term, weight]));

  it('gives every weight', async () => {
    const vectors = (await Vectorizer.create({ analyzer: 'sklearn' })).fitTransform(texts);
    expect(vectors.map(weightsOf)).toEqual(
      [
        { is: 0.5728925, love: 0.37919167, what: 0.72664149 },
        { ...each('all need', 0.55037169), is: 0.43391936, love: 0.28720678, you: 0.35129512 },
        { ...each('and can forget pride', 0.46226355), love: 0.2412283, you: 0.29505684 },
        { ...each('anything mean more ones than the', 0.38691947), love: 0.20191063, you: 0.24696568 },
      ].map((figures) => near(figures, 7)),
    );
  });

  it('keeps a negative idf', async () => {
    const vectorizer = (await Vectorizer.create({ analyzer: 'sklearn', idf: 'plus-one' })).fit(texts);
    const love = vectorizer.explain(texts[0]).at(-1);
    expect(love).toMatchObject({ term: 'love', df: 4, corpusSize: 4, idf: expect.closeTo(-0.223144, 6) });
    expect(love?.weight).toBeLessThan(0);
    expect(vectorizer.keywords(texts[0])[0].term).toBe('what');
    expect(vectorizer.measure(texts[0], texts[0])).toBeCloseTo(1, 12);
  });
});

describe.skipIf(!hasSharedData('books-en'))('books', () => {
  const four = ['alice', 'king-arthur', 'red-riding-hood', 'men-of-iron'];

  it('has keywords that stand for each book', async () => {
    const events = (await runCli(['vectorize', sharedDataPath('books-en'), '--top', '20'])).events();
    const [alice, arthur, tale, menOfIron] = four.map((book) =>
      events.find(({ id }) => id === book).keywords.map(({ term }) => term),
    );
    expect(alice).toEqual(expect.arrayContaining(['Alice', 'White Rabbit', 'Mock Turtle']));
    expect(arthur).toEqual(expect.arrayContaining(['King Arthur', 'Round Table', 'Lady Guinevere']));
    expect(tale).toEqual(expect.arrayContaining(['Little Red Riding-Hood', 'Gaffer Wolf', 'grandmother']));
    expect(menOfIron).toEqual(expect.arrayContaining(['Myles Falworth', 'King Henry']));
    for (const keywords of [alice, arthur, menOfIron]) expect(keywords).toHaveLength(20);
    // The tale is two pages long, and a list is not padded.
    expect(tale.length).toBeGreaterThanOrEqual(15);
  });

  it.each([
    ['the closest', [], 1],
    ['by far the closest without the words that nearly every book has', ['--max-df', '0.9'], 2],
  ])('finds King Arthur and Men of Iron %s', async (_name, flags, lead) => {
    const { stdout } = await runCli(['matrix', sharedDataPath('books-en'), ...flags]);
    const [head, ...rows] = stdout.split('\r\n').map((line) => line.split(','));
    const [first, second] = four
      .flatMap((a, i) => four.slice(i + 1).map((b) => [a, b]))
      .map(([a, b]) => ({ a, b, score: Number(rows.find(([id]) => id === a)?.[head.indexOf(b)]) }))
      .sort((x, y) => y.score - x.score);
    expect(first).toMatchObject({ a: 'king-arthur', b: 'men-of-iron' });
    expect(first.score).toBeGreaterThan(lead * second.score);
  });
});

describe('n-grams and the vocabulary', () => {
  it('gives word bigrams', async () => {
    const vectorizer = await Vectorizer.create({ analyzer: 'whitespace', ngrams: 2 });
    const { terms } = vectorizer.transform('I love studying machine learning');
    expect(terms).toEqual(['i love', 'love studying', 'studying machine', 'machine learning']);
  });

  it('gives character n-grams, one-hot', async () => {
    const vectorizer = await Vectorizer.create({
      analyzer: 'char',
      ngrams: 2,
      tf: 'binary',
      idf: 'none',
      norm: 'none',
    });
    expect(vectorizer.transform('Banana')).toMatchObject({
      terms: ['ba', 'an', 'na'],
      counts: [1, 2, 2],
      weights: [1, 1, 1],
    });
  });

  it.each([
    [{ minDf: 2 }, ['pear', 'apple']],
    [{ maxFeatures: 1 }, ['plum']],
    [{ maxFeatures: 2 }, ['plum', 'apple']],
  ])('keeps terms by %j', async (options, kept) => {
    const vectorizer = await Vectorizer.create({ analyzer: 'sklearn', ...options });
    expect(vectorizer.fitTransform(['plum plum plum pear apple', 'pear apple kiwi'])[0].terms).toEqual(kept);
  });
});

describe('comparing two texts', () => {
  const a = 'Machine learning is fascinating and rapidly growing.';
  const b = 'Deep learning is a subset of machine learning.';
  const compare = async (method) => {
    const vectorizer = await Vectorizer.create({ analyzer: 'sklearn', stopWords: 'english' });
    return Object.fromEntries(vectorizer.compare(a, b, method).map((row) => [row.term, row]));
  };

  it('gives the ratio of weights', async () => {
    expect(await compare('tfidf-ratio')).toMatchObject({
      machine: near({ weightA: 0.3552, weightB: 0.334251, score: 0.06079 }, 6),
      learning: near({ weightA: 0.3552, weightB: 0.668501, score: -0.632357 }, 6),
    });
  });

  it('gives the log odds ratio, with 0.5 in each cell where one is zero', async () => {
    expect(await compare('log-odds')).toMatchObject({
      machine: { score: 0, countA: 1, totalA: 5, countB: 1, totalB: 5 },
      learning: near({ score: -0.980829 }, 6),
      growing: near({ score: Math.log(1.5 / 4.5 / (0.5 / 5.5)) }, 12),
    });
  });

  it('gives the z-score of the weighted log odds', async () => {
    // "learning" is 1 of 5 and 2 of 5, and its prior is 3 of 10.
    const delta = Math.log(4 / 11) - Math.log(5 / 10);
    expect((await compare('weighted-log-odds')).learning).toMatchObject(
      near({ delta, score: delta / Math.sqrt(1 / 4 + 1 / 5) }, 12),
    );
  });
});
