import { readFileSync } from 'node:fs';

/** How much a word tells by itself. A language model rated the common words: docs/keywords.md says how. */
export enum Specificity {
  /** It fits any subject: aspect. */
  none = 0,
  /** It is abstract, or mostly a figure of speech: showdown. */
  low = 1,
  /** It is broad, or has many senses: market. */
  middling = 2,
  /** It names a kind of thing: kitchen. */
  high = 3,
  /** It names a subject: vaccine. */
  full = 4,
  /** It is too rare to have been rated. So it is specific, unless it was misread. */
  unrated = 5,
  /** A Korean word that even the lexicon lacks: a new name, or a misspelling. */
  unknown = 6,
  /** A Chinese or Japanese word. */
  foreign = 7,
}

/** Each line of the file has a specificity, and then words that have it. */
export function readSpecificities(file: URL): Map<string, Specificity> {
  const specificities = new Map<string, Specificity>();
  for (const line of readFileSync(file, 'utf8').trimEnd().split('\n')) {
    const [digit, ...words] = line.split(' ');
    const specificity = Number(digit);
    for (const word of words) specificities.set(word, specificity);
  }
  return specificities;
}
