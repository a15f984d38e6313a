import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deadLetterKind } from '../../src/events/dead-letter.ts';
import { trendKind } from '../../src/events/trend-event.ts';
import { highlight } from '../../src/query/highlight.ts';
import { QueryLanguage } from '../../src/query/language.ts';
import { QueryError } from '../../src/query/parser.ts';
import { termReader } from '../../src/query/token-reader.ts';
import { loadModel } from '../../src/weighting/model.ts';
import { runCli } from '../support/cli.ts';
import { toJsonLines } from '../support/json-lines.ts';
import { DAY, detect, model, Newsroom, START } from '../trends/feed.ts';

const language = new QueryLanguage(model.newAnalyzer);
const languageOf = async (options) => new QueryLanguage((await loadModel(options)).newAnalyzer);
const matches = (query: string, text: string, more = {}, used = language) =>
  used.compile(query).test(used.textSubject({ text, ...more }));

describe('a query', () => {
  it.each([
    ['(삼성전자 OR samsung) AND 리콜 NOT 채용', '삼성전자가 리콜을 발표했다', true],
    ['(삼성전자 OR samsung) AND 리콜 NOT 채용', 'Samsung 리콜', true],
    ['(삼성전자 OR samsung) AND 리콜 NOT 채용', '삼성전자의 리콜 담당자 채용', false],
    ['(삼성전자 OR samsung) AND 리콜 NOT 채용', '현대차 리콜', false],
    ['apple OR pear plum', 'apple', true],
    ['NOT apple pear', 'pear', true],
    ['NOT (apple OR pear)', 'plum', true],
    ['Printers', 'the printer jammed', true],
    ['"disk full"', 'full moon', false],
    ['"disk full"', 'the disk is full', false],
    ['"White House"', 'She painted her house white', false],
    ['"White House"', 'The fence is white. House prices fell', false],
    ['"White House"', "the White House's reply", true],
    ['"Windows 11"', 'Windows 10 broke 11 laptops', false],
    ['"Bank of America"', 'a bank in America', false],
    ['Bank of America', 'a bank in America', true],
    ['"vitamin a"', 'Rich in Vitamin A', true],
    ['Vitamin A', 'Rich in Vitamin A', true],
    ['"wi fi router"', 'a Wi-Fi router', true],
    ['wi fi', 'no wifi here', true],
    ['gpt-4', 'GPT 4 is out', true],
    ['"GPT 4"', 'GPT-4 is out', true],
    ['therapist', 'the rapist', false],
    ['batter*', 'Batteries catch fire', true],
    ['batteri*', 'Batteries catch fire', true],
    ['Poké*', 'pokemon cards', true],
    ['atter*', 'Batteries catch fire', false],
    ['"interest rat*"', 'Interest rates rise', true],
    ['"interest rat*"', 'Rates of interest', false],
    ['금리', '저금리가 이어졌다', true],
    ['계엄', '비상계엄을 선포했다', true],
    ['삼성', '삼성전자가 발표했다', true],
    ['한국전력', '한국전력공사는 밝혔다', true],
    ['코로나', '코로나19로 힘들다', true],
    ['코로나19', '코로나 19 확산', true],
    ['기차', '전기차 보조금', false],
    ['삼성전자', '삼성 전자가 발표했다', true],
    ['삼성전자', '삼성의 전자 제품', false],
    ['"삼성 전자"', '삼성전자가 발표했다', true],
    ['강원', '강원도에 눈이 온다', true],
    ['대학', '서울대학교 연구팀', true],
    ['산불', '산불진화헬기를 띄웠다', true],
    ['카카오', '카카오뱅크 대출', true],
    ['인도', '인도네시아 대통령', false],
    ['스키', '젤렌스키 대통령', false],
    ['거리두기', '사회적 거리 두기 연장', true],
    ['자가격리', '자가격리자에게 안내했다', true],
    ['전기 차', '전기차 보조금', true],
    ['한전', '한 전 총리', false],
    ['금리인상', '기준금리를 인상했다', true],
    ['"금리 인상"', '금리 동결과 요금 인상', false],
    ['"보조금 지급"', '‘보조금’을 지급한다', true],
    ['"금리 인상"', '금리 및 인상', false],
    ['반도*', '차량용반도체 부족', true],
    ['C++ .NET', 'C++ on .NET', true],
    ['constructor', 'apple', false],
  ])('%s on "%s" is %s', (query, text, expected) => {
    expect(matches(query, text)).toBe(expected);
  });

  it('finds a name of several words that a word list counts as one term', async () => {
    const named = await languageOf({ synonyms: [['삼성전자', 'Samsung Electronics']] });
    const query = 'Samsung Electronics recall NOT phone';
    const texts = [
      '삼성전자 recall',
      'Samsung Electronics recall',
      'Samsung to recall electronics',
      '삼성전자 phone recall',
    ];
    expect(texts.map((text) => matches(query, text, {}, named))).toEqual([true, true, true, false]);
  });

  it('applies synonyms within a phrase, and finds a word within a listed name', async () => {
    const named = await languageOf({ synonyms: [['삼성전자', '삼전']], dictionary: ['New York Times'] });
    expect(matches('"삼전 리콜"', '삼성전자가 리콜을 했다', {}, named)).toBe(true);
    expect(matches('"new york"', 'The New York Times', {}, named)).toBe(true);
  });

  it.each([{ analyzer: 'sklearn' }, { analyzer: 'whitespace' }, { ngrams: [1, 2] }, { ngrams: [2, 2] }])(
    'has phrases and titles with %o',
    async (options) => {
      const used = await languageOf(options);
      const texts = ['the white house said', 'her house white'];
      expect(texts.map((text) => matches('"white house"', text, {}, used))).toEqual([true, false]);
      expect(texts.map((title) => matches('title:"white house"', texts[0], { title }, used))).toEqual([true, false]);
    },
  );

  it('names an author in any case, and a name with a quote', () => {
    expect(matches('author:"kim lee"', 'apple', { author: 'Kim Lee' })).toBe(true);
    expect(matches('author:kim', 'apple', { author: 'Kim Lee' })).toBe(false);
    expect(matches('group:"The \\"Post\\""', 'apple', { group: 'The "Post"' })).toBe(true);
  });

  it.each([
    ['금리 OR rates NOT 채용', '금리 OR (rates AND NOT 채용)'],
    ['title:(ferry OR "bus fare") batter*', '(title:ferry OR title:"bus fare") AND batter*'],
    ['Bank of America group:"a \\"b"', 'Bank AND America AND group:"a \\"b"'],
  ])('%s is read as %s', (query, text) => {
    expect([query, text].map((each) => language.compile(each).reading.text)).toEqual([text, text]);
  });

  it('says which words matched, in a snippet of the text that a reader sees', () => {
    const filler = 'Nothing happened in the harbour today. '.repeat(20);
    const text = `<p>${filler}Ferry <b>fares</b>\n rise, and 저금리가 이어졌다. ${filler}</p>`;
    const query = language.compile('"ferry fare" 금리 NOT (harbour walrus)');
    const { snippet, marks, titleMarks, matched } = highlight(
      query,
      language.textSubject({ title: 'On ferry fares', text }),
    );
    expect(snippet).toMatch(/^Ferry fares rise, and 저금리가 [^<]{150,200}…$/);
    expect(marks.map((mark) => snippet.slice(...mark))).toEqual(['Ferry fares', '저금리']);
    expect({ titleMarks, matched }).toEqual({ titleMarks: [[3, 14]], matched: ['ferry fares', '저금리'] });
  });

  it('finds its marks after words that the analyzer spells otherwise', () => {
    const subject = language.textSubject({ text: 'U.S 시․도 walrus, U.S. 시·도' });
    expect(highlight(language.compile('walrus'), subject).marks).toEqual([[8, 14]]);
  });

  it('marks what the analyzer counts', () => {
    const { text, marks } = language.marks('<p>The WHO studies who sleeps</p>');
    expect(marks.map(({ start, end, term }) => `${text.slice(start, end)} ${term}`)).toEqual([
      'WHO who',
      'studies study',
      'sleeps sleep',
    ]);
  });

  it('names a group exactly, in quotes if need be', () => {
    const groups = ['Op Ed', 'op ed', '국토부'.normalize('NFD'), undefined];
    expect(groups.map((group) => matches('group:"Op Ed" OR group:국토부', 'apple', { group }))).toEqual([
      true,
      false,
      true,
      false,
    ]);
  });

  it.each([
    ['', 0, 'empty'],
    ['apple AND', 9, 'missing after AND'],
    ['OR apple', 0, 'missing before OR'],
    ['apple (pear OR plum', 6, 'never closed'],
    ['apple) pear', 5, 'never opened'],
    ['apple ()', 7, 'missing before )'],
    ['apple "pear', 6, 'quote'],
    ['group: news', 0, 'name must follow'],
    ['apple the', 6, 'drops this word'],
    ['apple or pear', 6, 'in capitals'],
    ['apple not pear', 6, 'in capitals'],
    ['apple -pear', 6, 'write NOT'],
    ['ap*le', 2, 'only end a word'],
    ['*ple', 0, 'only end a word'],
    ['"app* pie"', 4, 'only end a word'],
    ['a*', 0, 'two letters'],
    ['금리 NOT채용', 3, 'spaces around NOT'],
    ['금리OR환율', 2, 'spaces around OR'],
    ['apple -"red pear"', 6, 'write NOT'],
    ['apple without pear', 6, 'drops this word'],
    ['Title:apple', 0, 'small letters'],
    ['title: apple', 0, 'word must follow'],
    [`${'('.repeat(2000)}apple`, 33, 'nest'],
    [`${'NOT '.repeat(1000)}apple`, 132, 'nest'],
    ['x'.repeat(5000), 4096, 'at most 4096'],
  ])('with fault %# is refused at that place', (query, position, reason) => {
    expect(() => language.compile(query)).toThrow(
      expect.objectContaining({ position, reason: expect.stringContaining(reason) }),
    );
  });

  it('puts the caret under the fault, also after wide letters', () => {
    expect(() => language.compile('리콜 AND OR 채용')).toThrow('\n  리콜 AND OR 채용\n           ^');
  });

  it('fails with nothing but a QueryError', () => {
    const piece = fc.oneof(
      fc.constantFrom('(', ')', '"', ' ', ' OR ', ' NOT ', 'group:', 'title:', '*', '\\', '-', '금리', 'apple'),
      fc.string({ unit: 'binary' }),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        try {
          language.compile(pieces.join(''));
        } catch (error) {
          expect(error).toBeInstanceOf(QueryError);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('grows no vocabulary without bound', () => {
    const made: { vocabulary: { size: number } }[] = [];
    const read = termReader(() => made[made.push(model.newAnalyzer()) - 1] as never);
    for (let i = 0; i < 120; i++) read(Array.from({ length: 500 }, (_, j) => `w${i}x${j}`).join(' '));
    expect(made).toHaveLength(2);
  });
});

describe('an event', () => {
  const documents = [
    { id: 'rain', text: 'Rain delays trains', title: ',"group":"tech","corpusSize":1,"vector":{"terms":[],"counts":[' },
    { id: 'recall', title: 'Chips', text: 'A recall', author: 'Kim' },
    { id: 'chips', title: 'Chips', text: 'AI chips', author: 'Kim' },
    { id: 'jobs', text: 'AI가 일자리를 대체한다. 일자리 감소' },
  ];

  it.each(['keywords', 'similar', 'storylines'])('of %s is matched on its whole document by `run`', async (topic) => {
    const match = '(일자리 NOT "감소 일자리") OR (title:chips author:kim NOT recall) OR (rain NOT delays)';
    const flags = ['--emit', topic, '--top', '1', '--min-df', '2', '--match', match];
    const { stdout } = await runCli(['run', '-', ...flags], { input: toJsonLines(documents) });
    expect(
      stdout
        .trim()
        .split('\n')
        .map((event) => JSON.parse(event).id),
    ).toEqual(['chips', 'jobs']);
  });

  it('of trends matches by its terms and its evidence', async () => {
    const news = new Newsroom();
    const { events } = await detect([...news.windows(7), ...news.stories(9, START + 7 * DAY, 'Notre Dame', 'world')]);
    const subject = language.eventSubject(trendKind, Buffer.from(JSON.stringify(events[0])));
    const queries = [
      'dame group:world',
      events[0].documents[0].title?.split(' ').at(-1) ?? '',
      'walrus',
      'group:sport',
    ];
    expect(queries.map((query) => language.compile(query).test(subject))).toEqual([true, true, false, false]);
  });

  it('of dead letters matches by its reason and its record', () => {
    const letter = { code: 'no-text', reason: 'It has no title.', value: '{"body": "walrus"}', encoding: 'utf8' };
    const subject = language.eventSubject(deadLetterKind, Buffer.from(JSON.stringify(letter)));
    expect(['walrus title', 'comet'].map((query) => language.compile(query).test(subject))).toEqual([true, false]);
  });
});
