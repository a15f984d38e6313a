import { expect, it } from 'vitest';
import { markKeywords } from '../../src/gateway/read-model/keyword-marks.ts';
import { QueryLanguage } from '../../src/query/language.ts';
import { loadModel } from '../../src/weighting/model.ts';

const language = new QueryLanguage((await loadModel()).newAnalyzer);

function show(given: string, ...written: string[]) {
  const keywords = written.map((term) => ({ term, words: language.marks(term).marks }));
  const tokens = language.marks(given);
  return markKeywords(tokens, keywords).map(([start, end, index]) => `${index}:${tokens.text.slice(start, end)}`);
}

it('marks other forms of a word, and no other word with its letters', () => {
  expect(show('<p>The WHO asks who reads <b>studies</b>. One study said so.</p>', 'WHO', 'study')).toEqual([
    '0:WHO',
    '1:studies',
    '1:study',
  ]);
});

it('prefers the longer keyword, across a wrapped line but not across a sentence', () => {
  expect(show('Two neural\nnetworks. It is neural. Networks differ.', 'network', 'neural network')).toEqual([
    '1:neural\nnetworks',
    '0:Networks',
  ]);
});

it('marks Korean without its particle, and not inside another noun', () => {
  expect(show('기차를 타고 전기차가 왔다', '기차')).toEqual(['0:기차']);
});

it.each([
  "Workers' Party",
  "Mother's Day",
  'U.S.-Mexico border',
  '원·달러 환율',
  '소재·부품·장비 산업',
  '한-아세안 회의',
])('marks all of %s', (name) => expect(show(`See: ${name}.`, name)).toEqual([`0:${name}`]));
