import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadAutoAnalyzer } from '../../src/analysis/auto/index.ts';
import { cleanText } from '../../src/analysis/cleaning/clean-text.ts';

const analyzer = (await loadAutoAnalyzer({ analyzer: 'auto', ngrams: [1, 1] }))();
const termsOf = (text: string) => Array.from(analyzer.analyze(text).terms, (term) => analyzer.vocabulary.terms[term]);
/** The words that are left, without punctuation. */
const wordsOf = (text: string) => (text.match(/[\p{L}\p{N}_]+/gu) ?? []).join(' ');
const leaves = (text: string, words: string) => expect(wordsOf(cleanText(text))).toBe(words);
const keeps = (text: string) => leaves(text, wordsOf(text));

describe('markup', () => {
  it.each([
    ['<@U0AAAAAA1> failed :white_check_mark:', 'failed'],
    ['<!here> <!subteam^S012|@ops> see <#C024BE7LR|incidents> <#C024BE7LR> @channel', 'see incidents'],
    ['<https://ci.example.com/7?a=1&amp;b=2|nightly build> <mailto:a@b.io|a@b.io> <https://b.io>', 'nightly build'],
    ['done:white_check_mark: :+1::skin-tone-2: 완료:tada: :감사:', 'done 완료'],
    ['<@!80351110224678912> <@&165511591545143296> raid <t:1618953630:R> <a:wave:3929389> <:pog:2161546>', 'raid'],
    ['[김철수] [오후 3:21] 배송 언제 와요\n[Dana Kim] [오전 11:02] 내일', '배송 언제 와요 내일'],
    ['2025년 2월 3일 오후 3:21, 김철수 : 배송 : 지연\n2025. 2. 3. 15:22, 이영희 : 내일', '배송 지연 내일'],
    ['[the guide](https://a.io/x_(y) "Title") ![chart](img/c.png) [![ci](b.svg)](../ci)', 'the guide chart ci'],
    ['See [the guide][g1][^note]\n\n[g1]: https://a.io/guide "Guide"', 'See the guide'],
    ['```python\nraise timeout\n```\n- [x] __bold words__ user\\_id', 'raise timeout bold words user_id'],
    ['---\ntitle: Fares\nlayout: post\n---\nThey rise', 'Fares They rise'],
    ['[b]Fares[/b] [url=https://a.io]rise[/url]', 'Fares rise'],
    [
      "'''Seoul''' is [[South Korea|Korea]]'s [[capital]]{{cite web|url=x|title={{lang|ko|y}}}}",
      'Seoul is Korea s capital',
    ],
    ['[[File:A.jpg|thumb|200px|Han [[river]]]]__TOC__[[Category:Cities]]<ref name="a">Kim 2001</ref>', 'Han river'],
    ['{| class="wikitable"\n|-\n| style="color:red" | Fares\n|}', 'Fares'],
    ['h2. Steps\n{code:java}boom{code} {color:#f00}urgent{color} [~jdoe] {{retry}}', 'Steps boom urgent retry'],
    ['[runbook|https://a.io/r] !screen shot.png|thumbnail! [^log.txt] [~accountid:5b10:ac8d]', 'runbook'],
    [
      '<a>Home</a><a>Subscribe</a><span>Log</span><span>Out</span> <b>un</b><i>fair</i>',
      'Home Subscribe Log Out unfair',
    ],
    ['<nav><a href="/">Menu</a></nav><img alt="a > b" src="x">rates<sup>1</sup> rise', 'rates rise'],
    ['&lt;p&gt;Fares&amp;nbsp;rise&lt;/p&gt;', 'Fares rise'],
    ['<p>Fares</p><style>b{color:red', 'Fares'],
    ['logo data:image/png;base64,iVBOR/w0K+Ggo= here', 'logo here'],
    ['\x1b[1;31mdisk\x1b[0m \x1b]8;;https://a.io\x1b\\full\x1b]8;;\x07 \x1b(Bnow', 'disk full now'],
    ['\\x1b[31mdisk^[[0m [32mfull[0m b\bbo\bol\bld\bd', 'disk full bold'],
  ])('leaves of %j only %j', leaves);

  it.each([
    'Standard Oil <SRD> gains as cost < price',
    'the <script> tag is blocked',
    'at 10:30:45 std::vector::size is 1:2:3 in a:b:c on fe80::1',
    'items[0](x) and [속보](종합) and m[i][j]',
    '__proto__, __init__.py and snake_case_name',
    'Hello {{name}}, use {code} or {"a": 1}',
    'a [5m] wall, [[1,2],[3,4]]',
    'From: Seoul\nTo: Busan\nPrice: cheap',
    'In 1820 Keats wrote:\nBeauty is truth',
    'I get this error:\n> connection refused\n> by the host',
    '# Setup\n\nInstall it.\n\n> Needs a recent kernel',
    'Python says\n>>> print(1)\n>>> exit()',
    'Results\n--\nfirst hit\n--\nsecond hit',
    'Printer\nThanks,\nbut the printer is still broken.',
    '배송 문의\n감사합니다.\n그런데 환불은 언제 되나요',
    '공지\n가격 올림\n손해 배상',
    'Wow! see chart.png now!',
  ])('keeps all of %j', keeps);

  it('reads a particle after markup as a particle', () => {
    const text = '<@U0AAAAAA1>은 _금리_가 [[삼성전자]]는 [환율](https://a.io)을 010-1234-5678로';
    expect(termsOf(text)).toEqual(termsOf('금리 삼성전자 환율'));
  });

  it('lets no phrase run from one link into the next', async () => {
    const pairs = (await loadAutoAnalyzer({ analyzer: 'auto', ngrams: [2, 2] }))();
    for (const menu of ['<a href="/">Home</a> <a href="/n">News</a>', '[Home](/) [News](/n)', '[[Home]] [[News]]']) {
      expect(pairs.analyze(menu).length).toBe(0);
    }
  });
});

describe('mail', () => {
  it.each([
    ['Disk full\n\n-- \nJane Doe\nAcme Billing', 'Disk full'],
    ['Disk full\r\n--\r\nJane Doe', 'Disk full'],
    ['Disk full\n\nBest regards,\nJane Doe\nAcme Inc.\n\nP.S. fan loud', 'Disk full P S fan loud'],
    ['Disk full\n\nSent from my iPhone', 'Disk full'],
    ['Disk full\n\nGet Outlook for Android<https://aka.ms/AAb9ysg>', 'Disk full'],
    ['환불 문의\n\n감사합니다.\n홍길동 드림\n누리상사 영업팀', '환불 문의'],
    ['환불 문의\n\n나의 iPhone에서 보냄', '환불 문의'],
    [
      'Re: Disk\nFixed\n\nOn Mon, 4 May 2026 at 09:30, Jo <jo@a.io>\nwrote:\n> fan loud\n> > old\n\nand tested',
      'Disk Fixed and tested',
    ],
    ['Fixed\n\nOn 4 May 2026, at 09:30, Jo wrote:\n\nfan loud', 'Fixed'],
    ['Fixed\n\n> fan loud\n> still', 'Fixed'],
    ['Fixed\n\n-----Original Message-----\nFrom: Jo\nfan loud', 'Fixed'],
    ['Fixed\n________\nFrom: Jo\nSent: Monday\nTo: Al\nSubject: Fan\n\nfan loud', 'Fixed ________'],
    ['해결\n\n2026년 5월 4일 (월) 오전 9:30, 홍길동 <h@a.kr>님이 작성:\n> 환불 문의', '해결'],
    ['해결\n\n보낸 사람: 홍길동\n보낸 날짜: 2026년 5월 4일\n받는 사람: 김\n제목: 환불\n\n환불 문의', '해결'],
    ['해결\n\n--------- 원본 메일 ---------\n환불 문의', '해결'],
    ['<div>Fixed</div><div class="gmail_signature">Jane</div><div class="gmail_quote">fan loud</div>', 'Fixed'],
    ['From: jo@a.io\nTo: al@a.io\nDate: Mon\nSubject: Re: Disk\n\nFull [cid:image001.png@01D]', 'Disk Full'],
    [
      'FYI\n---------- Forwarded message ---------\nFrom: Jo <jo@a.io>\nDate: Mon\nSubject: Fan\n\nloud',
      'FYI Fan loud',
    ],
    ['Fwd: Fan\nFYI\n\nFrom: Jo\nSent: Monday\nSubject: Fan\n\nloud', 'Fan FYI Fan loud'],
    ['Fan\nFrom: jo@a.io\nDate: Mon\nSubject: Fan\n\nloud', 'Fan Fan loud'],
    ['Delivered-To: al@a.io\nReceived: by a\n  for b\nFrom: jo@a.io\nDate: Mon\nSubject: Fan\n\nloud', 'Fan loud'],
    ['Complaint\n-----Original Message-----\nFrom: Jo\nSent: Monday\nSubject: Fan\n\nloud', 'Complaint Fan loud'],
    ['Fixed\nOn Tue, 5 May 2026 at 3:04 PM Jo <jo@a.io> wrote:\n> fan loud', 'Fixed'],
    ['It works.\n-----Original Message-----\nfan loud', 'It works'],
    ['Fixed\n\nJo wrote:\n> fan loud\n\nand tested', 'Fixed and tested'],
    ['환불 문의\n\n홍길동 드림\n누리상사 | 영업팀', '환불 문의'],
    ['Study\nA mail such as\nFrom: jo@a.io\nDate: Mon\n\nis spam', 'Study A mail such as is spam'],
    ['Re: Fan\n> fan loud', 'Fan fan loud'],
  ])('leaves of %j only %j', leaves);
});

describe("words broken at a line's end", () => {
  it.each([
    ['semi-\nconductor', 'semiconductor'],
    ['infor-\r\n  mation tech\u00ad\nnology', 'information technology'],
    ['user-\nfriendly data-\nbase decision-\nmaking', 'user-friendly database decision-making'],
    ['GOVERN-\nMENT', 'GOVERNMENT'],
    ['well-\nknown COVID-\n19 state-of-\nthe-art Iran-\nIraq', 'well-known COVID-19 state-of-the-art Iran-Iraq'],
    ['short-\nand long-term', 'short-\nand long-term'],
    [`${'word '.repeat(14)}print=\ner`, `${'word '.repeat(14)}printer`],
  ])('%j is %j', (text, joined) => expect(cleanText(text)).toBe(joined));
});

describe('personal numbers', () => {
  it.each([
    ...[
      '010-1234-5678',
      '01012345678',
      '010 1234 5678',
      '010.1234.5678',
      '010-****-5678',
      '０１０－１２３４－５６７８',
    ],
    ...['02-123-4567', '(02) 1234-5678', '031)123-4567', '0212345678', '070-1234-5678', '044-202-1234~5', '1588-1234'],
    ...['+82-10-1234-5678', '+82 (0)2 123 4567', '+821012345678', '82-10-1234-5678', '010–1234–5678'],
    ...[
      '+1 (415) 555-2671',
      '(415) 555-2671',
      '415-555-2671',
      '415.555.2671',
      '415 555 2671',
      '1-800-555-0199',
      '+14155552671',
    ],
    ...['+44 20 7946 0958', '020 7946 0958', '07700 900123', '03-1234-5678', '06 12 34 56 78', '+33 6 12 34 56 78'],
    ...['4111 1111 1111 1111', '4111111111111111', '1234-5678-9012-3456', '3782 822463 10005', '378282246310005'],
    ...[
      '5365-10**-****-1234',
      '**** **** **** 1234',
      '900101-1234567',
      '900101-1******',
      '9001011234568',
      '078-05-1120',
    ],
    ...['DE89 3704 0044 0532 0130 00', 'DE89370400440532013000', 'GB29 NWBK 6016 1331 9268 19'],
    ...['FR14 2004 1010 0505 0001 3M02 606', 'MT84 MALT 0110 0001 2345 MTLC AST0 01S', 'NO93 8601 1117 947'],
  ])('takes out %s', (number) => {
    leaves(`before ${number} after`, 'before after');
    leaves(`번호는(${number})입니다.`, '번호는 입니다');
    leaves(`${number}, ${number}.`, '');
  });

  it.each([
    ['HP010-1234-5678/02-123-4567,010-9876-5432', 'HP'],
    ['Tel: 555 2671', 'Tel'],
    ['call me at 4155552671', 'call me at'],
    ['카드번호 1234 5678 9012 3456', '카드번호'],
    ['주민번호 9001011234567', '주민번호'],
    ['Tel 2012-2034', 'Tel'],
    ['전화 2023-2045', '전화'],
    ['my SSN is 078 05 1120', 'my SSN is'],
    ['Social Security number: 078051120', 'Social Security number'],
    ['신한은행 110-123-456789로 환불', '신한은행 로 환불'],
    ['농협 302-1234-5678-91', '농협'],
    ['카카오뱅크 3333-01-1234567', '카카오뱅크'],
    ['계좌번호: 12345678901234', '계좌번호'],
    ['account no. 12345678, routing 021000021', 'account no routing'],
    ['여권번호 M12345678', '여권번호'],
    ['운전면허 11-22-333333-44', '운전면허'],
    ['BE68 5390 0754 7034 BIC', 'BIC'],
  ])('takes out the number of %j by the word before it', leaves);

  it.each([
    'in 1986-1987, 1588-1592 and 2019 2020 2021 2022',
    'on 2026-05-01 09:30:00, 01.02.2026 10:30 or 20260501',
    '$1,234,567.89, 15000000원, 1800-2500, +1234567.89 and 0.123456789',
    'Boeing 737-800, RTX 4090, SM-S928N, 192.168.100.1234, 10.0.19045.3803',
    'order 112-1234567-1234567, order #415-555-2671, ORD-2026-0501-1234, 주문번호 2026-0501-1234-5678',
    'ISBN 978-3-16-148410-0, 1790000000000000123, 1701011234567, MA 02454-9110',
    '1200 1300 1400 1500',
    'current account 1985-1986, 국민 5123456명, 기업 2024-2028, FY24 1200 1300 1400 1500',
  ])('keeps %j', keeps);

  it('gives no term for any mobile number', () => {
    const digits = fc.stringMatching(/^\d{4}$/);
    const parts = fc.tuple(fc.constantFrom('010', '+82 10', '+82-10'), digits, digits);
    fc.assert(
      fc.property(parts, fc.constantFrom('-', ' ', '.', ''), (groups, gap) => {
        expect(termsOf(`환불 ${groups.join(gap)}로`)).toEqual(['환불']);
      }),
      { seed: 14 },
    );
  });
});

describe('long runs', () => {
  const SIZE = 8 << 20;

  it.each([
    ['\x1b]', 'a;'],
    ['<a ', '"x" '],
    ['https://a.io/', '가/'],
    ['[[a]] ', '{{'],
  ])('reads %j and 8 MB of %j', (start, unit) => {
    expect(cleanText(`disk ${start}${unit.repeat(SIZE / unit.length)}\nfull`)).toMatch(/^disk [\s\S]*full$/);
  });
});
