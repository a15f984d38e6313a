import { describe, expect, it } from 'vitest';
import { Vectorizer, type VectorizerOptions } from '../../src/index.ts';
import { tempFile } from '../support/scratch.ts';

const SYNONYMS = ['삼성전자, 삼전, Samsung Electronics', 'car, automobile', 'electric bus, e-bus', 'United States, US'];
const vectorizer = await Vectorizer.create({ synonyms: SYNONYMS });

function countsOf(text: string, of = vectorizer) {
  const { terms, counts } = of.transform(text);
  return Object.fromEntries(terms.map((term, i) => [term, counts[i]]));
}

describe('synonyms', () => {
  it.each([
    ["삼성전자가 삼전은 삼전에서도 삼성 전자의 SAMSUNG  electronics는 Samsung Electronics's", { 삼성전자: 6 }],
    ['cars, an Automobile, automobiles', { car: 3 }],
    ['electric buses, the e-bus, an ebus', { 'electric bus': 3 }],
    ['the US and the United States, with us', { 'united states': 2 }],
  ])('count %j as the first name', (text, counts) => expect(countsOf(text)).toEqual(counts));

  it('are found with a space where their spelling has a seam', async () => {
    const seamed = await Vectorizer.create({ synonyms: ['카톡, KakaoTalk', 'console, PS5', '아이폰, iPhone'] });
    expect(countsOf('Kakao Talk, kakaotalk, PS 5, ps5, iPhones', seamed)).toEqual({ 카톡: 2, console: 2, 아이폰: 1 });
    expect(seamed.keywords('They sell the iPhone 17').map(({ term }) => term)).toEqual(['iPhone 17']);
  });

  it('give one keyword, as it was written', () => {
    const keywords = vectorizer.keywords('삼전이 올랐다. Samsung Electronics는 웃었다. 삼전은 반도체를 판다.');
    const names = keywords.map(({ term }) => term).filter((term) => /삼|Samsung/.test(term));
    expect(names).toHaveLength(1);
    expect(['삼전', 'Samsung Electronics']).toContain(names[0]);
  });

  it.each(['삼전', '삼성전자', '"Samsung Electronics"'])('match in the query %s', (query) => {
    const texts = ['삼전이 올랐다', 'Samsung Electronics rose', '삼성전자는', 'Electronics rose'];
    expect(texts.map(vectorizer.matcher(query))).toEqual([true, true, true, false]);
  });

  it('are saved with a vectorizer', async () => {
    expect(countsOf('삼전', await Vectorizer.fromJSON(JSON.parse(JSON.stringify(vectorizer))))).toEqual({
      삼성전자: 1,
    });
  });

  it('are read from a file as a spreadsheet saves it', async () => {
    const synonyms = tempFile('list.csv', '\ufeff# names\r\nAcme;"Acme Co., Ltd";;\r\n;;;\r\n네이버\tNaver\r\n');
    expect(countsOf('Acme Co., Ltd and NAVER', await Vectorizer.create({ synonyms }))).toEqual({ acme: 1, 네이버: 1 });
  });

  it('are in the fingerprint, with their first name but not their order', async () => {
    const lists = [['a1, b1, c1', 'x1, y1'], ['x1, y1', 'a1, c1, b1'], ['b1, a1, c1', 'x1, y1'], []];
    const prints = await Promise.all(
      lists.map(async (synonyms) => (await Vectorizer.create({ synonyms })).statistics().fingerprint),
    );
    expect(prints.map((print) => prints.indexOf(print))).toEqual([0, 0, 2, 3]);
  });

  it.each<[VectorizerOptions, RegExp]>([
    [{ dictionary: ['삼전 = 삼성전자'] }, /"삼전 = 삼성전자".*--synonyms/],
    [{ synonyms: ['tv => television'] }, /commas between/],
    [{ synonyms: ['Samsung Electronics'] }, /two or more names/],
    [{ synonyms: ['car, auto', 'vehicle, autos'] }, /"autos" is a synonym of both "car" and "vehicle"/],
    [{ synonyms: ['car, auto'], analyzer: 'sklearn' }, /need the auto analyzer/],
  ])('refuse %j', (options, message) => expect(Vectorizer.create(options)).rejects.toThrow(message));
});

describe('a dictionary name', async () => {
  const named = await Vectorizer.create({
    dictionary: ['갤럭시 S24 울트라', '누리핀페이', '한전', '중국', 'WeWork', 'Café Noir'],
  });

  it.each([
    ['갤럭시S24울트라를 갤럭시 S24울트라 갤럭시 s24 울트라는', { '갤럭시 s24 울트라': 3 }],
    ['누리핀 페이가 누리 핀 페이', { 누리핀페이: 2 }],
    ['We Work, wework', { wework: 2 }],
  ])('is found in %j, whatever its spacing', (text, counts) => expect(countsOf(text, named)).toEqual(counts));

  it('is found without its accents', () => expect(countsOf('cafe-noir, Café Noir', named)).toEqual({ 'cafe noir': 2 }));

  it.each(['we work late', '한 전 총리', '중국인 관광객', '누리핀 페이지'])('is not found in %j', (text) => {
    expect(countsOf(text, named)).toEqual(countsOf(text));
  });

  it('is found beside a long run of combining marks', () => {
    expect(countsOf(`한전 a${'\u0301\u0316'.repeat(60_000)} 한전`, named)).toEqual({ 한전: 2 });
  });
});

it('leaves out a whole line that is given as a stop word, however it is wrapped', async () => {
  const line = `Acme™ Billing… call 415-555-2671 or see https://acme.io. ${'It is private. '.repeat(20)}`;
  const ignoring = await Vectorizer.create({ extraStopWords: [line] });
  expect(countsOf(`billing fault\n${line.replace('or see', 'or\nsee')}`, ignoring)).toEqual(countsOf('billing fault'));
});
