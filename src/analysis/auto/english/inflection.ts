import { WordFilter } from '../../word-filter.ts';
import { Specificity } from '../specificity.ts';
import { Group, Kind } from '../token.ts';
import { lookUp, type Reading, reading } from './word-table.ts';
import { HYPHENATED_TERMS, WORDS_BY_GROUP, WORDS_BY_KIND } from './words.ts';

const ADJECTIVE_ENDING = /..(?:ous|ive|[ai]ble|ful|less|ic|[ciu]al|[mnr]al|ntal|ular)$/;
const ADJECTIVE_LETTERS = 'selcr';
/** Verbs that are made freely, so that no table could hold them: tokenized, deprecating, notified. */
const MADE_VERB = /^(.{2,}(?:[^aeiou]iz|[^aeo]at|[lmnrt]is|ys|yz))(?:ed|ing)$|^(.{2,}if)(?:ied|ying)$/;
const VERB_PREFIX = /^(?:re|un|de|pre|mis|over|under|out|auto|co)(?=.{5})/;
const NOUN_ENDING =
  /(?:[ae]nce|ase|ate|[aeiou]ble|cle|gle|ode|ole|ome|one|ine|ide|ite|ile|ive|ize|ore|ose|ule|ure|ype)$/;
const SHORTEST_TAIL = 4;

/** English words by their spelling, in lower case and without accents. */
export class Inflections {
  private readonly functionWords: Iterable<string>;
  /** What the lists in words.ts add to the table. It is made on first use, since that loads the table. */
  private listed: { readings: Map<string, Reading>; filter: WordFilter } | undefined;

  constructor(functionWords: Iterable<string>) {
    this.functionWords = functionWords;
  }

  read(word: string): Reading {
    if (!this.listed) {
      const readings = listedReadings(this.functionWords);
      this.listed = { readings, filter: new WordFilter(readings.keys()) };
    }
    const listed = this.listed.filter.mayHave(word) ? this.listed.readings.get(word) : undefined;
    return listed ?? lookUp(word) ?? guess(word);
  }
}

function listedReadings(functionWords: Iterable<string>): Map<string, Reading> {
  const listed = new Map<string, Reading>();
  const readingOf = (word: string): Reading => listed.get(word) ?? lookUp(word) ?? guess(word);
  const pluralsOf = (word: string): string[] =>
    [`${word}s`, `${word}es`, word.replace(/y$/, 'ies'), word.replace(/man$/, 'men')].filter(
      (form) => form !== word && readingOf(form).base === word,
    );
  const kinds: [string, Iterable<string>][] = [['stop', functionWords], ...Object.entries(WORDS_BY_KIND)];
  for (const [name, words] of kinds) {
    const kind = Kind[name as keyof typeof Kind];
    for (const word of words) {
      // "Weeks" says as little as "week", but "cans" is no form of the stop word.
      const hasPlural = kind === Kind.vague || kind === Kind.unit || kind === Kind.weekday;
      for (const form of hasPlural ? [word, ...pluralsOf(word)] : [word]) {
        const base = kind < Kind.stop ? (lookUp(form)?.base ?? word) : word;
        listed.set(form, reading(base, kind, 0, 7, 0, Group.none, Specificity.none));
      }
    }
  }
  for (const [name, words] of Object.entries(WORDS_BY_GROUP)) {
    const group = Group[name as keyof typeof Group];
    for (const form of words.flatMap((word) => [word, ...pluralsOf(word)])) {
      const { base, kind, verbLevel, frequency, nameLevel, specificity } = readingOf(form);
      listed.set(form, reading(base, kind, verbLevel, frequency, nameLevel, group, specificity));
    }
  }
  for (const [word, base] of HYPHENATED_TERMS)
    listed.set(word, guessed(base, word.endsWith('s') ? Kind.plural : Kind.noun, 0, 2));
  return listed;
}

function guessed(base: string, kind: number, verbLevel: number, nameLevel: number): Reading {
  return reading(base, kind, verbLevel, 0, nameLevel);
}

/** Reads a word that the table lacks by its ending. With a capital, it is probably a name. */
function guess(word: string): Reading {
  if (word.length < 4) return guessed(word, Kind.noun, 0, 2);
  // Each `endsWith` is a call, which the last letter spares for most words.
  const last = word[word.length - 1];
  if (last === 's') {
    const base = singularOf(word);
    const { kind, verbLevel = 0, nameLevel = 2 } = (base !== word && lookUp(base)) || {};
    // "Reopenings" is no verb, though "reopening" is.
    if (verbLevel > 0 && kind !== Kind.gerund) return guessed(base, Kind.pluralOrVerb, verbLevel, nameLevel);
    if (base !== word) return guessed(base, Kind.plural, 0, nameLevel);
  }
  const isGerund = last === 'g' && word.endsWith('ing');
  if (word.length > 5 && (isGerund || (last === 'd' && word.endsWith('ed') && !word.endsWith('eed')))) {
    const base = verbOf(word, word.slice(0, isGerund ? -3 : -2));
    return guessed(base, isGerund ? Kind.gerund : Kind.participle, 3, base === word ? 1 : 0);
  }
  if (last === 'y' && word.endsWith('ly')) return guessed(word, Kind.adverb, 0, 1);
  const isAdjective = ADJECTIVE_LETTERS.includes(last) && ADJECTIVE_ENDING.test(word);
  return isAdjective ? guessed(word, Kind.adjectiveOrNoun, 0, 1) : guessed(word, Kind.noun, 0, 2);
}

/** The verb of a form in "-ing" or "-ed", or the form itself. */
function verbOf(form: string, stem: string): string {
  const known = [stem, `${stem}e`].find((base) => lookUp(base)?.kind === Kind.nounOrVerb);
  if (known) return known;
  const prefix = VERB_PREFIX.exec(form)?.[0];
  const unprefixed = prefix && lookUp(form.slice(prefix.length));
  if (unprefixed) return prefix + unprefixed.base;
  const made = MADE_VERB.exec(form);
  return made ? (made[1] ? `${made[1]}e` : `${made[2]}y`) : form;
}

/** After a vowel, the "s" of an unknown word is usually part of a name: Bezos, Adidas, Cortes. */
function singularOf(word: string): string {
  // A word without a vowel is an abbreviation, such as "https".
  if (/(?:[siu]|ic)s$/.test(word) || !/[aeiouy]/.test(word)) return word;
  if (word.length > 4 && word.endsWith('ies')) return `${word.slice(0, -3)}y`;
  if (/(?:ss|x|zz|[cs]h)es$/.test(word)) return word.slice(0, -2);
  const cut = word.slice(0, -1);
  if (!/[aeo]$/.test(cut) || NOUN_ENDING.test(cut) || lookUp(cut)?.nameLevel === 0) return cut;
  // A compound such as "nanotubes" ends in a known plural.
  for (let start = 2; start < word.length - SHORTEST_TAIL; start++) {
    const tail = lookUp(word.slice(start));
    if (tail && tail.nameLevel === 0 && tail.frequency > 1 && tail.base !== word.slice(start))
      return word.slice(0, start) + tail.base;
  }
  return word;
}
