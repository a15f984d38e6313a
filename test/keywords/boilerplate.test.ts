import { describe, expect, it } from 'vitest';
import { type TextInput, Vectorizer } from '../../src/index.ts';
import { PassageCounts } from '../../src/keywords/boilerplate/passage-counts.ts';
import { runCli } from '../support/cli.ts';
import { tempFile } from '../support/scratch.ts';
import { HOUR, SIGNATURE, SIGNATURE_WORDS, sentences } from './mails.ts';

const say = sentences(1);
const many = <T>(length: number, make: (i: number) => T) => Array.from({ length }, (_, i) => make(i));
/** So many that no word of the documents under test is filler by its df. */
const others = many(200, (i) => ({ text: say(1), group: 'other', timestamp: i * HOUR }));

/** All keywords of the last document. */
async function keywordsAfter(documents: TextInput[]) {
  const vectorizer = (await Vectorizer.create({ top: 100 })).fit([...others, ...documents]);
  return vectorizer
    .keywords(documents.at(-1))
    .map(({ term }) => term)
    .join(', ');
}

describe('what a source repeats is no keyword', () => {
  it.each<[string, (i: number) => TextInput, RegExp]>([
    ['a signature', () => ({ text: `${say(1)}\n${SIGNATURE}` }), SIGNATURE_WORDS],
    ['a signature after a greeting', () => ({ text: `Hello team,\n${say(1)}\n${SIGNATURE}` }), SIGNATURE_WORDS],
    ['a banner', () => ({ text: `${SIGNATURE}\n${say(6)}` }), SIGNATURE_WORDS],
    ['a byline', () => ({ title: say(1), text: `By Morgan Vale\n${say(2)}` }), SIGNATURE_WORDS],
    ["an outlet's name in a headline", () => ({ title: `${say(1).slice(0, -1)} - Zenith Times`, text: '' }), /Zenith/],
    [
      "a police chief's name",
      () => ({ title: say(1), text: `누리경찰서(서장 홍길동)는 ${say(6)}\n`.repeat(2) }),
      /홍길동|서장/,
    ],
    [
      'a closing formula in many wordings',
      (i) => ({
        title: say(1),
        text: `${say(2)} For further details see the attachment ${say(1).split(' ')[1]}.`,
        timestamp: 20 * i * HOUR,
      }),
      /attachment/,
    ],
    [
      'a label before words that vary',
      (i) => ({
        title: say(1),
        text: `${say(1)} 붙임([01${i}]문체부보도자료-${'영화 체육 관광 도서 음악 연극 미술 게임 만화 방송 광고 공예'.split(' ')[i]} 진흥) ${say(3)}`,
        timestamp: 9 * i * HOUR,
      }),
      /문체부/,
    ],
    [
      'the end of a sentence',
      (i) => ({
        title: say(1),
        text: `${say(1).slice(0, -1)} 관련 산림청 산불 보도자료입니다. ${say(2)}`,
        timestamp: 9 * i * HOUR,
      }),
      /보도자료/,
    ],
  ])('such as %s', async (_, make, words) => {
    const documents = many(12, (i) => ({ ...(make(i) as object), group: 'desk' }));
    expect(await keywordsAfter(documents.slice(0, 3))).toMatch(words);
    const keywords = await keywordsAfter(documents);
    expect(keywords).not.toMatch(words);
    expect(keywords).not.toBe('');
  });

  it("such as a title's tag, though few titles have it", async () => {
    const tagged = (i: number) => (i % 10 === 9 ? '[Zenith notice] ' : '');
    const documents = many(50, (i) => ({
      title: tagged(i) + say(1),
      text: say(9),
      group: 'desk',
      timestamp: 9 * i * HOUR,
    }));
    expect(await keywordsAfter(documents.slice(0, 10))).toMatch(/Zenith/);
    expect(await keywordsAfter(documents)).not.toMatch(/Zenith/);
  });

  it('but stays one where the document also says it in its own words', async () => {
    const mails = many(12, () => `${say(1)}\n${SIGNATURE}`);
    expect(await keywordsAfter([...mails, `We have a contract with Zenith Logistics.\n${SIGNATURE}`])).toMatch(
      /Zenith/,
    );
  });
});

describe('keywords stay in', () => {
  const story =
    'A harbour crane fell onto two trucks in Busan. Nobody was hurt, and the port will reopen its berths on Monday.';
  const error = 'The checkout page shows a payment gateway timeout whenever I press the button to pay.';

  it.each<[string, TextInput[], RegExp]>([
    [
      'a story that many outlets carry',
      many(50, (i) => ({ text: `${say(1)} ${story}`, group: `outlet${i}` })),
      /crane/,
    ],
    ['a story with many headlines', many(50, () => ({ title: `Crane hits trucks: ${say(1)}`, text: story })), /Busan/],
    [
      'a story with many footers',
      many(50, () => ({ title: 'Storm damage closes quay', text: `${story}\n${say(1)}` })),
      /Busan/,
    ],
    ['tickets that are the same', many(50, (i) => `Order ${i}: checkout is down`), /checkout/],
    ['tickets that start alike', many(50, () => `Checkout is down. ${say(12)}`), /Checkout/],
    [
      'tickets under a greeting',
      many(50, () => `${say(1)} Checkout is down and I cannot pay for my order.`),
      /Checkout/,
    ],
    ['tickets that end alike', many(50, () => `${say(2)} Checkout is down.`), /Checkout/],
    [
      'tickets with one title',
      many(50, (i) => ({ title: 'Checkout is down', text: say(12), timestamp: 9 * i * HOUR })),
      /Checkout/,
    ],
    [
      'tickets that suddenly quote one error',
      many(50, () => ({ text: `${say(2)} ${error}`, group: 'other', timestamp: 200 * HOUR })),
      /checkout/,
    ],
    ...['Zenith Inc. said that', 'Zenith Bank (ZB) said that'].map((start): [string, TextInput[], RegExp] => [
      `a few stories that start with "${start}"`,
      many(8, (i) => ({ title: say(1), text: `${start} ${say(12)}`, group: 'other', timestamp: 20 * i * HOUR })),
      /Zenith/,
    ]),
    ['a document that is edited often', many(9, () => ({ id: 'a', text: `${say(1)}\n${story}` })), /crane/],
  ])('%s', async (_, documents, words) => expect(await keywordsAfter(documents)).toMatch(words));
});

describe('repeated lines', () => {
  const address = 'Morgan Vale\nZenith Logistics, 12 Quay Street, tel. 415-555-2671';
  const notice = 'This confidential correspondence is intended for the named addressee alone.';
  const mails = many(40, (i) => ({ id: `m${i}`, group: 'inbox', text: `${say(1)}\n\n${address}\n${notice}` }));
  const lines = ['Morgan Vale Zenith Logistics, 12 Quay Street, tel.', notice];
  const fitted = async (options = {}) => (await Vectorizer.create(options)).fit([...others, ...mails]);

  it('are listed, and once they are ignored make no mails neighbours', async () => {
    const vectorizer = await fitted();
    const filler = vectorizer.filler();
    expect(filler).toEqual(lines.map((term) => ({ term, df: 40, share: 40 / 240, line: true, group: 'inbox' })));
    expect(vectorizer.measure(mails[0], mails[1])).toBeGreaterThan(0.3);
    expect((await fitted({ extraStopWords: filler.map(({ term }) => term) })).measure(mails[0], mails[1])).toBe(0);
  });

  it('are saved, and go with the documents that had them', async () => {
    const original = await fitted();
    const vectorizer = await Vectorizer.fromJSON(JSON.parse(JSON.stringify(original)));
    expect(vectorizer.filler()).toEqual(original.filler());
    expect(vectorizer.keywords(mails[0])).toEqual(original.keywords(mails[0]));
    for (const { id } of mails) vectorizer.remove(id);
    expect(vectorizer.filler()).toEqual([]);
    expect(JSON.stringify(vectorizer.toJSON().boilerplate)).not.toMatch(/Zenith|inbox/);
  });

  it('are found by the file commands', async () => {
    const file = tempFile(
      'mails.jsonl',
      [...others, ...mails].map((mail) => JSON.stringify({ ...mail, timestamp: undefined })).join('\n'),
    );
    const [filler, run, vectorize] = await Promise.all(
      [['filler', '--plain'], ['run'], ['vectorize']].map((args) => runCli([...args, file])),
    );
    expect(filler.stdout).toBe(`${lines.join('\n')}\n`);
    const signed = ({ stdout }) =>
      stdout
        .trim()
        .split('\n')
        .filter((line) => SIGNATURE_WORDS.test(JSON.stringify(JSON.parse(line).keywords)));
    expect([signed(run).length, signed(vectorize).length]).toEqual([3, 0]);
  });
});

it('forgets what is no longer repeated, and so stays small', () => {
  const counts = new PassageCounts(1000);
  for (let i = 0; i < 50_000; i++) counts.add(i < 1000 ? [-1, -2, i] : [-1, -1, i], i);
  expect(counts.save().length).toBeLessThan(4 * 1000);
  expect([-1, -2].map((key) => counts.count(counts.find(key)) > 0)).toEqual([true, false]);
  expect(counts.firstHour(counts.find(-1))).toBe(0);
});
