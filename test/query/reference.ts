// Random documents and queries over a few words, and what each query means, said plainly over the text.
import fc from 'fast-check';

const ENGLISH = ['white', 'house', 'houses', 'bank', 'banker', 'America', 'battery', 'batteries', '11', 'of', 'in'];
const STOP_WORDS = ['of', 'in'];
const BASE_FORMS = { houses: 'house', batteries: 'battery' };
/** Each Korean word with the nouns that it is made of. */
const NOUNS = {
  금리: ['금리'],
  저금리: ['저', '금리'],
  인상: ['인상'],
  금리인상: ['금리', '인상'],
  삼성: ['삼성'],
  전자: ['전자'],
  삼성전자: ['삼성', '전자'],
  기차: ['기차'],
  전기차: ['전기', '차'],
};

export interface Written {
  title?: string;
  text: string;
  group?: string;
  author?: string;
}

/** A text's sentences, each as its words and nouns with spaces around all of them. */
function sentencesOf(text: string): string[] {
  return text.split(/[.\n]/).map((sentence) => {
    const words = sentence.toLowerCase().match(/[^\s,]+/g) ?? [];
    return ` ${words.flatMap((word) => NOUNS[word] ?? BASE_FORMS[word] ?? word).join(' ')} `;
  });
}

function hasPhrase(text: string, phrase: string): boolean {
  const wanted = sentencesOf(phrase)[0].replace('* ', '');
  return sentencesOf(text).some((sentence) => sentence.includes(wanted));
}

const word = fc.constantFrom(...ENGLISH, ...Object.keys(NOUNS));
const isKorean = (each) => each in NOUNS;
const words = (maxLength) =>
  fc
    .array(fc.tuple(word, fc.constantFrom(' ', ' ', ' ', ' ', ', ', '. ')), { minLength: 1, maxLength, size: 'max' })
    // Whether a comma may stand within a Korean compound is up to the analyzer.
    .map((parts) => parts.map(([each, gap]) => each + (isKorean(each) && gap === ', ' ? ' ' : gap)).join(''));

export const documents: fc.Arbitrary<Written> = fc.record(
  { title: words(4), text: words(25), group: fc.constantFrom('x', 'y'), author: fc.constantFrom('Kim', 'Lee') },
  { requiredKeys: ['text'] },
);

export type Meaning = [query: string, test: (document: Written) => boolean];

const phrase = fc
  .tuple(fc.array(word, { minLength: 1, maxLength: 3 }), fc.constantFrom('', '', '', 'ban*', 'hou*', '전자*'))
  .map(([chosen, prefix]) => (prefix ? [...chosen.slice(1), prefix] : chosen))
  .filter((chosen) => chosen.some((each) => !STOP_WORDS.includes(each)));

const leaf = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.tuple(phrase, fc.constantFrom('', '', 'title:')).map(([chosen, field]): Meaning => {
      const text = chosen.join(' ');
      return [
        field + (chosen.length > 1 ? `"${text}"` : text),
        ({ title = '', text: body }) => hasPhrase(field ? title : `${title}\n${body}`, text),
      ];
    }),
  },
  fc.constantFrom<Meaning>(['group:x', ({ group }) => group === 'x'], ['author:kim', ({ author }) => author === 'Kim']),
);

export const { queries } = fc.letrec<{ queries: Meaning }>((tie) => ({
  queries: fc.oneof(
    { maxDepth: 3 },
    leaf,
    tie('queries').map(([text, test]): Meaning => [`NOT ${text}`, (document) => !test(document)]),
    fc
      .tuple(tie('queries'), fc.constantFrom('AND', '', 'OR'), tie('queries'))
      .map(
        ([a, operator, b]): Meaning => [
          `(${a[0]} ${operator} ${b[0]})`,
          (document) => (operator === 'OR' ? a[1](document) || b[1](document) : a[1](document) && b[1](document)),
        ],
      ),
  ),
}));
