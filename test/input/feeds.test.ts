import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { read, readAll } from './reading.ts';

const rss = (items, prolog = '<?xml version="1.0"?>\n') =>
  `${prolog}<rss version="2.0"><channel><title>Harbour News</title><image><title>Logo</title></image>${items}</channel></rss>`;
const ITEMS = `
<item><title>Q&amp;amp;A: 요금&nbsp;인상</title><link>https://example.com/1</link><guid>g1</guid><category>Sea</category>
  <description>Short</description><content:encoded><![CDATA[<p>Fares rise</p>]]></content:encoded>
  <pubDate>Fri, 01 May 2026 18:30:00 +0900</pubDate><dc:creator>Kim</dc:creator></item>
<item><link>https://example.com/2?a=1&b=2</link><description>R&D &lt;b&gt;grows</description><source url="x">Wire</source></item>`;

it.each(['a.rss', 'a.xml', 'a.txt', 'stdin'])('each item of RSS is a document: %s', async (name) => {
  for (const chunk of [1, 1e6]) {
    expect((await readAll(name, `\ufeff${rss(ITEMS)}`, { chunk })).documents).toMatchObject([
      {
        id: 'g1',
        title: 'Q&A: 요금 인상',
        text: '<p>Fares rise</p>',
        group: 'Harbour News',
        author: 'Kim',
        timestamp: Date.UTC(2026, 4, 1, 9, 30),
        fields: '{"url":"https://example.com/1"}',
      },
      { id: 'https://example.com/2?a=1&b=2', text: 'R&D <b>grows', group: 'Wire' },
    ]);
  }
});

it('long links are no unread text', async () => {
  const links = ['en', 'ko'].map((language) => `<link href="https://example.com/2026/05/01/${language}"/>`);
  const atom = `<feed><entry><id>1</id><title>Fares</title><summary>Up.</summary>${links.join('')}</entry></feed>`;
  expect((await readAll('a.atom', atom)).notices).toEqual([]);
});

it('each entry of Atom is a document', async () => {
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title><entry><id>urn:1</id>
    <title type="html">A &lt;em&gt;big&lt;/em&gt; day</title><link rel="edit" href="https://example.com/e"/><link href="https://example.com/1"/>
    <updated>2026-06-01T00:00:00Z</updated><published>2026-05-01T09:30:00Z</published><author><name>Lee</name><uri>u</uri></author>
    <content type="xhtml"><div><p>1 &lt; 2</p></div></content></entry></feed>`;
  expect((await readAll('a.atom', atom)).documents).toMatchObject([
    {
      id: 'urn:1',
      title: 'A big day',
      text: '<div><p>1 &lt; 2</p></div>',
      group: 'Blog',
      author: 'Lee',
      timestamp: Date.UTC(2026, 4, 1, 9, 30),
      fields: '{"url":"https://example.com/1"}',
    },
  ]);
});

it('RSS 1 has its items beside the channel', async () => {
  const rdf =
    '<rdf:RDF xmlns="http://purl.org/rss/1.0/"><channel><items><rdf:Seq/></items></channel><item rdf:about="r"><description>a</description></item></rdf:RDF>';
  expect(await read('a.rdf', rdf)).toEqual(['r=a']);
});

it('the field settings choose other elements', async () => {
  const { documents } = await readAll('a.rss', rss(ITEMS), {
    fields: { textField: ['description'], groupField: 'category' },
  });
  expect(documents[0]).toMatchObject({ text: 'Short', group: 'Sea' });
});

it('a feed is read in the encoding that it declares, and never garbled', async () => {
  const items = '<item><guid>1</guid><description>똠양꿍</description></item>';
  const declared = rss(items, '<?xml version="1.0" encoding="EUC-KR"?>');
  expect(await read('a.xml', iconv.encode(declared, 'cp949'))).toEqual(['1=똠양꿍']);
  expect(await read('a.xml', iconv.encode(rss(items), 'cp949'))).toEqual(['1:INVALID_ENCODING']);
  expect(await read('a.xml', iconv.encode(rss(items), 'utf-16'), { encoding: 'utf-16' })).toEqual(['1=똠양꿍']);
});

it.each([
  ['cut short', rss(ITEMS).slice(0, -40), ['g1=<p>Fares rise</p>', '0:INVALID_FILE']],
  [
    'a bare <',
    rss('<item><title>I <3 ferries</title></item><item><title>a<b or so</title></item>'),
    ['1:INVALID_ROW', '2:INVALID_ROW'],
  ],
  ['an empty item', rss('<item><guid>1</guid></item>'), ['1:MISSING_TEXT']],
  [
    'entities',
    rss('<item><title>&b;</title></item>', '<!DOCTYPE rss [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>'),
    ['0:INVALID_FILE'],
  ],
  ['endless nesting', rss('<a>'.repeat(3000)), ['0:TOO_DEEP']],
  ['a web page', '<!DOCTYPE html><html><body>Not found</body></html>', ['0:INVALID_FILE']],
])('a bad feed is named: %s', async (_, contents, expected) => expect(await read('a.rss', contents)).toEqual(expected));
