import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { read } from './reading.ts';

const documents = [
  { id: '1', text: '똠양꿍, "맵다"' },
  { id: '2', text: 'two; [lines}\nhere\\' },
];
const expected = documents.map(({ id, text }) => `${id}=${text}`);
const jsonLines = documents.map((document) => `${JSON.stringify(document)}\n`).join('');
const csv = (options) => stringify(documents, { header: true, ...options });

describe.each([
  ['a.jsonl', 'JSON Lines', jsonLines],
  ['a.jsonl', 'JSON Lines with blank lines and no last break', `\n ${jsonLines.replace('\n', '\n \n').trim()}`],
  ['a.jsonl', 'two joined files with byte order marks', jsonLines.replace('\n', '\n\ufeff')],
  ['a.json', 'an array', JSON.stringify(documents)],
  ['a.json', 'an indented array', JSON.stringify(documents, null, 2)],
  ['a.json', 'an array with an element a line', `[\n${jsonLines.replace('\n', ',\n')}]\n`],
  ['a.json', 'indented objects', documents.map((document) => JSON.stringify(document, null, 2)).join('\n')],
  ['a.csv', 'CSV', csv()],
  ['a.csv', 'semicolons', csv({ delimiter: ';' })],
  ['a.csv', "Excel's delimiter line", `sep=;\n${csv({ delimiter: ';', quoted: true })}`],
  ['a.csv', 'a title and blank rows', `Tickets of May,\n,\n\n${csv().replace('\n2', '\n,\n\n2')},\n`],
  ['a.csv', 'a title that names a column', `Title,Tickets of May\n${csv()}`],
  ['a.csv', 'other letter case and spaces', csv().replace('id,text', ' ID , Text').replace('1,', ' 1, ')],
  ['a.csv', 'an index column', `,text,id\n${stringify(documents.map(({ id, text }, index) => [index, text, id]))}`],
  ['a.csv', 'a repeated header', csv().replace('\n2', '\nid,text\n2')],
  ['a.tsv', 'TSV', csv({ delimiter: '\t' })],
])('%s as %s', (name, _, contents) => {
  it('reads alike with a byte order mark, any line end, gzip, and any size of chunk', async () => {
    const forms = [contents, `\ufeff${contents}`, contents.replaceAll('\n', '\r\n'), contents.replaceAll('\n', '\r')];
    for (const form of [...forms, gzipSync(contents)]) {
      for (const chunk of [1, 7, 1e6]) expect(await read(name, form, { chunk })).toEqual(expected);
    }
  });

  it('is recognised with no name', async () => expect(await read('stdin', contents)).toEqual(expected));

  it.each(['cp949', 'utf-16'])('reads %s when told to, and never garbles it otherwise', async (encoding) => {
    const bytes = iconv.encode(encoding === 'cp949' ? contents.replace('\ufeff', '') : contents, encoding);
    expect(await read(name, bytes, { encoding, chunk: 3 })).toEqual(expected);
    const untold = await read(name, bytes);
    expect(untold[0]).toMatch(/^\d+:(INVALID_ENCODING|BINARY)$/);
    expect(untold.slice(1)).toEqual(encoding === 'cp949' ? [expected[1]] : []);
  });
});

describe('a bad line costs only itself', () => {
  it.each([
    [
      'a.jsonl',
      '{"id":1,"text":"cut\n{"id":2,"text":"b"}\nnot json\n[1]\n{"id":5,"text":"e"}',
      ['1:INVALID_JSON', '2=b', '3:INVALID_JSON', '4:INVALID_JSON', '5=e'],
    ],
    ['a.jsonl', '{"id":1,\nnot json\n{"id":3,"text":"c"}\n', ['1:INVALID_JSON', '2:INVALID_JSON', '3=c']],
    ['a.jsonl', '[1,2\n{"id":2,"text":"b"}\n', ['1:INVALID_JSON', '2=b']],
    ['a.json', '[\n{"id":1,"text":oops},\n7,\n{"id":3,"text":"c"}]', ['2:INVALID_JSON', '3:INVALID_JSON', '3=c']],
    ['a.json', '[\n{"id":1,"text":"a},\n{"id":2,"text":"b"}\n]', ['2:INVALID_JSON', '2=b']],
    ['a.json', '[{"id":1,"text":"a"},\n{"id":2,"te', ['1=a', '2:INVALID_JSON']],
    ['a.json', '// export\n[\n {\n  "id": 1,\n  "text": "a"\n }\n]', ['1:INVALID_JSON', '1=a']],
    ['a.jsonl', '{"id":1,"text":"a"}\n"text": "b"', ['1=a', '2:INVALID_JSON']],
    ['a.json', '[{"id":1,"text":"a"},\n', ['1=a', '2:INVALID_JSON']],
    ['a.csv', 'id,text\n1,"open\n2,b\n3,"c"\n', ['2:INVALID_ROW', '2=b', '3=c']],
    ['a.csv', 'id,text\n1,"open\n2,b\n', ['2:INVALID_ROW', '2=b']],
    ['a.csv', 'id,text\n1,one, two\n2\n3,5" disk,,\n', ['2:INVALID_ROW', '3:INVALID_ROW', '3=5" disk']],
    ['a.csv', 'id,text\n1.79E+18,a\n1E5,b\n', ['2:INVALID_FIELD', '1E5=b']],
    ['a.tsv', 'id\ttext\n1\t"No," she said\n2\t"open\n3\tc\n', ['1="No," she said', '2="open', '3=c']],
    ['a.tsv', 'id\ttext\n1\t"open\n2\tb\n3\tshut"\n', ['1="open', '2=b', '3=shut"']],
  ])('%s %j', async (name, contents, result) => expect(await read(name, contents)).toEqual(result));

  it('when its stray quote has thousands of rows after it', async () => {
    const found = await read('a.csv', `id,text\n1,"open\n${'2,b\n'.repeat(3000)}`);
    expect(found).toEqual(['2:INVALID_ROW', ...Array(3000).fill('2=b')]);
  });

  it('in another encoding too', async () => {
    const bytes = Buffer.concat([
      Buffer.from('id,text\n1,'),
      Buffer.from([0xff, 0xff]),
      iconv.encode('\n2,똠\n', 'cp949'),
    ]);
    expect(await read('a.csv', bytes, { encoding: 'cp949' })).toEqual(['2:INVALID_ENCODING', '2=똠']);
  });

  it('when it is endless', async () => {
    function* file(start, end) {
      yield Buffer.from(start);
      for (let count = 0; count < 30; count++) yield Buffer.alloc(2 ** 20, 'a');
      yield Buffer.from(end);
    }
    expect(await read('a.jsonl', file('{"text":"', '"}\n{"id":2,"text":"b"}'))).toEqual(['1:TOO_LARGE', '2=b']);
    expect(await read('a.json', file('[{"text":"', '"},{"id":2,"text":"b"}]'))).toEqual(['1:TOO_LARGE', '2=b']);
    expect(await read('a.csv', file('id,text\n1,', '\n2,b'))).toEqual(['2:TOO_LARGE', '2=b']);
    expect(await read('a.csv', file('id,text\n1,"first\n', '\nlast"\n2,b'))).toEqual(['2:TOO_LARGE', '2=b']);
    expect(await read('a.csv', `id,text\n1,"${'\n'.repeat(1_100_000)}"\n2,b`)).toEqual(['2:TOO_LARGE', '2=b']);
    expect(await read('a.txt', file('', ''))).toEqual(['0:TOO_LARGE']);
  });
});

describe('tables', () => {
  it('read as csv-parse reads them', async () => {
    const cell = fc.string({ unit: fc.constantFrom('a', '가', ' ', '"', ',', ';', '\t', '\n') });
    const table = fc.array(fc.tuple(cell, cell), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(table, fc.constantFrom(',', ';', '\t'), fc.boolean(), async (rows, delimiter, quoted) => {
        // In TSV, lines that each have a row's tabs are rows.
        fc.pre(delimiter !== '\t' || !rows.some((cells) => /\t/.test(cells.join('')) && /\n/.test(cells.join(''))));
        const numbered = rows.map(([text, other], index) => [index, text, other]);
        const contents = stringify([['id', 'text', 'other'], ...numbered], { delimiter, quoted });
        const reference = parse(contents, { delimiter, columns: true }).map(({ id, text }) => `${id}=${text}`);
        expect(await read('a.csv', contents, { chunk: 5 })).toEqual(reference);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('take the columns that the settings name', async () => {
    const fields = { idField: '번호', textField: ['subject', 'mail_body'] };
    expect(await read('a.csv', '번호,Subject,Mail Body\n7,a,b\n', { fields })).toEqual(['7=a\nb']);
  });

  it.each(['\r', '\r\r\n'])('may end rows with %j and break cells with LF', async (end) => {
    expect(await read('a.csv', csv({ record_delimiter: end, quoted: true }), { chunk: 3 })).toEqual(expected);
  });

  it('may hold only titles', async () => {
    expect(await read('a.csv', 'title,link\na,b\ntext,c\n')).toEqual(['a.csv:2=', 'a.csv:3=']);
  });

  it('are refused whole when a text column is missing', async () => {
    expect(await read('a.csv', 'id,body\n1,a\n2,b\n')).toEqual(['0:MISSING_TEXT']);
    expect(await read('a.csv', 'title,body\na,b\n', { fields: { textField: ['bdoy'] } })).toEqual(['0:MISSING_TEXT']);
  });
});

describe('text', () => {
  it('is one document a file, even when it looks like JSON', async () => {
    expect(await read('a.txt', '\ufeff{"a": 1}\nmore')).toEqual(['a.txt={"a": 1}\nmore']);
  });

  it('may be padded with zero bytes', async () => expect(await read('a.txt', 'a\0\0\0')).toEqual(['a.txt=a\0\0\0']));

  it('may be mixed with JSON in a pipe', async () => {
    expect(await read('stdin', 'a\n{"id":2,"text":"b"}\n{"id":3')).toEqual(['stdin:1=a', '2=b', '3:INVALID_JSON']);
  });

  it('is one document a line in a pipe, even when it names a column', async () => {
    expect(await read('stdin', '[속보] 금리\r\n\nsound, text, video\n')).toEqual([
      'stdin:1=[속보] 금리',
      'stdin:3=sound, text, video',
    ]);
  });
});

describe('any source', () => {
  it('gives documents on one line different ids', async () => {
    expect(await read('a.json', '[{"text":"a"},{"text":"b"},"c"]')).toEqual([
      'a.json:1=a',
      'a.json:1#2=b',
      'a.json:1#3=c',
    ]);
  });

  it.each(['a.jsonl', 'a.json', 'a.csv', 'stdin'])('may be empty: %s', async (name) => {
    expect(await read(name, '')).toEqual([]);
    expect(await read(name, '\n\n')).toEqual([]);
  });

  it('keeps what came before the damage in a gzip file', async () => {
    const whole = gzipSync(jsonLines);
    expect(await read('a.jsonl.gz', whole.subarray(0, -4))).toEqual([...expected, '0:BINARY']);
  });

  it('is refused when it is a damaged workbook or in an unknown encoding', async () => {
    expect(await read('a.xlsx', 'PK\x03\x04\x14\0\x06\0')).toEqual(['0:INVALID_FILE']);
    expect(await read('a.txt', 'a', { encoding: 'klingon' })).toEqual(['0:INVALID_ENCODING']);
  });
});
