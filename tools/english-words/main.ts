// Makes src/analysis/auto/english/word-table.txt, whose format word-table.ts describes. docs/development.md has the steps.
import { writeFileSync } from 'node:fs';
import { readSpecificities, Specificity } from '../../src/analysis/auto/specificity.ts';
import { resolveStopWords } from '../../src/analysis/stop-words.ts';
import * as corrections from './corrections.ts';
import { type PartOfSpeech, readUsage, readWordNet } from './sources.ts';
import { formsInEd, formsInIng, formsInS } from './spelling.ts';

interface Entry {
  letter: string;
  base: string;
  /** The share of its occurrences in which it is a verb. */
  verbShare: number;
}

/** Occurrences in a billion words that a word needs: if WordNet has it, if it is a name, and otherwise. */
const LEAST_USE = { listed: 20, name: 150, other: 400, compound: 1800 };
/** Of a verb's occurrences, the usual share of each form. */
const VERB_FORMS = { plain: 0.38, inS: 0.09, inIng: 0.17, inEd: 0.36 };
const NOUN_FORMS = { plain: 0.72, inS: 0.28 };
const FUNCTION_WORDS = resolveStopWords({ stopWords: 'english' });

if (process.argv.length !== 4) throw new Error('Give the dict folder of WordNet and the data folder of spaCy.');
const lemmas = readWordNet(process.argv[2]);
const usages = readUsage(process.argv[3]);
const specificities = readSpecificities(new URL('./specificity.txt', import.meta.url));
const entries = new Map<string, Entry>();
const pairs = (list: readonly string[]): string[][] => list.map((entry) => entry.split(':'));
const irregular = new Map(pairs(corrections.IRREGULAR_VERBS).map(([base, ...forms]) => [base, forms]));

const useOf = (...words: string[]): number =>
  words.reduce((sum, word) => sum + (usages.get(word)?.lower ?? 0) + (usages.get(word)?.capitalised ?? 0), 0);
const canBe = (word: string, part: PartOfSpeech): boolean => lemmas.get(word)?.tagged[part] !== undefined;
/** A part of speech that was never tagged still counts a little. */
const tagged = (word: string, part: PartOfSpeech): number => (lemmas.get(word)?.tagged[part] ?? -0.5) + 0.5;
const pastForms = (verb: string): string[] => [...formsInEd(verb), ...(irregular.get(verb) ?? [])];

/** 0 for a common word, 1 if it is often a name too, 2 if mostly, and 3 if always. */
function nameLevel(word: string): number {
  if (corrections.NAMES.includes(word)) return 2;
  if (corrections.NO_NAMES.includes(word)) return 0;
  const { lower = 0, capitalised = 0 } = usages.get(word) ?? {};
  const lemma = lemmas.get(word);
  if (!lemma?.isCommon && capitalised > (lemma ? 0 : lower) && (entries.get(word)?.base ?? word) === word) return 3;
  return capitalised > 2 * lower ? 2 : capitalised > lower / 2 ? 1 : 0;
}

/** WordNet lacks new verbs such as "text", which their forms give away. */
function isVerb(word: string): boolean {
  if (canBe(word, 'verb')) return true;
  const forms = [formsInEd(word), formsInIng(word)];
  return (
    word.length > 3 &&
    !canBe(`${word}e`, 'verb') &&
    !canBe(word.slice(0, -1), 'verb') &&
    forms.every((own) => useOf(...own) > LEAST_USE.name)
  );
}

/** Two estimates, averaged: from WordNet's tags, and from how common the forms are that can only be verbs. */
function verbShareOf(base: string, written: string, form: 'plain' | 'inS'): number {
  if (!isVerb(base)) return 0;
  const isNew = corrections.NOUNS.includes(base) || !lemmas.has(base);
  const others = tagged(base, 'noun') * NOUN_FORMS[form] + (form === 'plain' ? tagged(base, 'adjective') : 0);
  const [inIng, inEd] = [useOf(...formsInIng(base)), useOf(...pastForms(base))];
  const hasPast = !corrections.UNCHANGING_VERBS.includes(base) && inEd > inIng / 30;
  const asVerb = Math.min(inIng / VERB_FORMS.inIng, hasPast ? inEd / VERB_FORMS.inEd : Number.POSITIVE_INFINITY);
  const byForms = Math.min(0.95, (asVerb * VERB_FORMS[form]) / (useOf(written) + 1));
  const verbs = tagged(base, 'verb') * VERB_FORMS[form];
  if (isNew || verbs + others === 0 || (others === 0 && verbs < 0.2 && byForms < 0.15)) return Math.min(0.5, byForms);
  if (verbs > 40 * others) return 1;
  const trust = (verbs + others) / (verbs + others + 3);
  return (byForms + (trust * verbs) / (verbs + others)) / (1 + trust);
}

function addPlainForm(word: string): void {
  const [noun, adjective, adverb] = (['noun', 'adjective', 'adverb'] as const).map((part) => tagged(word, part));
  const verbShare = verbShareOf(word, word, 'plain');
  const hasPlural = noun > 0 && useOf(...formsInS(word)) > useOf(word) / 15;
  let letter = 'n';
  if (corrections.NOUNS.includes(word)) letter = 'n';
  else if (corrections.PLURALS_WITHOUT_ENDING.includes(word)) letter = 'p';
  else if (adverb > Math.max(noun, adjective, tagged(word, 'verb'))) letter = 'r';
  // "German" and "Mexican" are mostly adjectives, whatever their tags say.
  else if (adjective > 0 && adjective < noun && nameLevel(word) === 3 && /(?:an|ese|i)$/.test(word)) letter = 'b';
  else if (adjective > 0 && adjective >= noun)
    letter = (hasPlural && verbShare === 0) || noun > adjective / 4 ? 'b' : 'a';
  entries.set(word, { letter, base: word, verbShare: letter === 'r' ? 0 : verbShare });
}

/** Of two words with the same form, as "route" and "rout" have, the commoner one gets it. */
function addForm(form: string, entry: Entry): void {
  const rival = entries.get(form)?.base ?? form;
  if (useOf(form) >= LEAST_USE.listed && (rival === form || useOf(entry.base) > useOf(rival))) entries.set(form, entry);
}

/** Whether a word in "-s" is not a form of `base`, as "physics", "Adams" and "Starbucks" are not. */
function isOwnWord(form: string, base: string): boolean {
  const { lower = 0, capitalised = 0 } = usages.get(form) ?? {};
  const isName = capitalised > 2 * lower;
  // An abbreviation such as "https" or "AWS" is no plural.
  if (!/[aeiouy]/.test(form) || (form.length < 4 && (isName || base.length < 3))) return true;
  // "Michaels" is a name, and "Koreans" a plural.
  if (nameLevel(base) >= 2 && !canBe(base, 'adjective') && useOf(form) < useOf(base) / 10) return isName;
  // "Spurs" and "Islanders" are mostly teams on the web, but they are forms of common words all the same.
  if (!lemmas.has(form) && lemmas.get(base)?.isCommon && (lower > capitalised / 8 || base.endsWith('er'))) return false;
  if (!lemmas.has(form)) return isName && (useOf(form) > 3 * useOf(base) || !lemmas.has(base));
  if (isName && !canBe(base, 'adjective')) return true;
  return /(?:ic|[iu])s$/.test(form) || useOf(form) > 30 * useOf(base) || canBe(form, 'verb');
}

function addFormInS(base: string): void {
  const lemma = lemmas.get(base);
  const isNoun = nameLevel(base) === 3 ? lemma?.isClass : !lemma || canBe(base, 'noun') || canBe(base, 'adjective');
  if (!(canBe(base, 'verb') || (isNoun && base.length > 2))) return;
  for (const form of formsInS(base)) {
    if (!isOwnWord(form, base)) addForm(form, { letter: 'p', base, verbShare: verbShareOf(base, form, 'inS') });
  }
}

/** "Easier" and "easiest" keep their spelling. */
function addComparatives(base: string): void {
  for (const form of formsInEd(base).flatMap((past) => [`${past.slice(0, -1)}r`, `${past.slice(0, -1)}st`])) {
    const isAdjective =
      tagged(base, 'adjective') > 4 * tagged(form, 'noun') &&
      nameLevel(form) < 2 &&
      useOf(`${form}s`) < useOf(form) / 30;
    if (isAdjective && entries.get(form)?.letter === 'n') entries.set(form, { letter: 'a', base: form, verbShare: 0 });
  }
}

function addVerbForms(base: string): void {
  const [inIng, inEd] = [useOf(...formsInIng(base)), useOf(...pastForms(base))];
  const shareOf = (verbs: number, others: number): number => Math.min(0.95, verbs / (verbs + others));
  for (const form of formsInIng(base)) {
    // "Herring" and "Manning" are not forms of a verb.
    if (
      (canBe(form, 'noun') && tagged(base, 'verb') < 1 && inEd < inIng / 30) ||
      (useOf(form) > 500 && nameLevel(form) >= 2 && !lemmas.get(form)?.isCommon)
    )
      continue;
    const others = tagged(form, 'noun') + tagged(form, 'adjective') / 2 + (lemmas.get(form)?.compounds ?? 0) / 2;
    addForm(form, { letter: 'g', base, verbShare: shareOf((tagged(base, 'verb') + 1) * VERB_FORMS.inIng, others) });
  }
  for (const form of pastForms(base)) {
    // Nor are "seed" and "wicked".
    if (!irregular.get(base)?.includes(form) && lemmas.has(form) && (canBe(form, 'verb') || inIng < inEd / 100))
      continue;
    const isTensed = irregular.get(base)?.length === 2 && irregular.get(base)?.[0] === form;
    const verbShare = shareOf((tagged(base, 'verb') + 1) * VERB_FORMS.inEd, tagged(form, 'adjective'));
    addForm(form, { letter: isTensed ? 'v' : 'd', base, verbShare });
  }
}

/**
 * "Warning" and "warnings" must give one term. If the form in "-ing" is often a noun, as this one is, both keep that
 * ending. Otherwise both are folded to the verb.
 */
function matchPluralsInIng(): void {
  for (const [word, entry] of entries) {
    const plural = entries.get(`${word}s`);
    if (entry.letter !== 'g' || plural?.base !== word) continue;
    const asNoun = (useOf(`${word}s`) * NOUN_FORMS.plain) / NOUN_FORMS.inS;
    if (asNoun > useOf(word) / 4) entry.base = word;
    else if (!FUNCTION_WORDS.has(entry.base)) plural.base = entry.base;
  }
}

/** Words of one cluster are used alike, so each ambiguous word moves towards the mean of its cluster. */
function smoothByCluster(): void {
  const clusters = new Map<string, Entry[]>();
  for (const [word, entry] of entries) {
    const cluster = usages.get(word)?.cluster;
    if (!cluster || !'np'.includes(entry.letter) || useOf(word) < 1000) continue;
    const key = entry.letter + cluster;
    if (!clusters.has(key)) clusters.set(key, []);
    clusters.get(key)?.push(entry);
  }
  for (const members of clusters.values()) {
    const mean = members.reduce((sum, { verbShare }) => sum + verbShare, 0) / members.length;
    for (const entry of members) {
      if (entry.verbShare > 0 && entry.verbShare < 1) entry.verbShare += (mean - entry.verbShare) / 4;
    }
  }
}

function applyCorrections(): void {
  const set = (word: string, letter: string, base = word, verbShare = 0): unknown =>
    entries.set(word, { letter, base, verbShare });
  for (const [plural, base] of pairs(corrections.IRREGULAR_PLURALS))
    if (entries.get(plural)?.base !== base) set(plural, 'p', base);
  for (const word of corrections.SINGULARS) set(word, 'n');
  for (const word of corrections.NOT_VERB_FORMS) set(word, word.endsWith('ing') ? 'g' : 'a', word, 0.05);
  for (const word of corrections.UNFOLDED_PAST_FORMS) set(word, 'v', word, 0.8);
  for (const word of corrections.UNCHANGING_VERBS) set(word, 'u', word, entries.get(word)?.verbShare);
  for (const word of corrections.ADJECTIVES) set(word, 'a');
  for (const word of corrections.NAMES) set(word, 'n');
  for (const word of corrections.VERBS.always) (entries.get(word) as Entry).verbShare = 1;
  for (const word of corrections.VERBS.mostly) (entries.get(word) as Entry).verbShare = 0.8;
  for (const word of corrections.VERBS.seldom) (entries.get(word) as Entry).verbShare = 0.2;
  for (const word of corrections.VERBS.never) (entries.get(word) as Entry).verbShare = 0;
}

function lineOf([word, { letter, base, verbShare }]: [string, Entry]): string {
  const clamp = (value: number, least: number, most: number): number =>
    Math.min(most, Math.max(least, Math.round(value)));
  const verbLevel = verbShare % 1 === 0 ? 7 * verbShare : clamp(3.5 + Math.log(verbShare / (1 - verbShare)), 1, 6);
  const singular = word.endsWith('ings') ? word.slice(0, -1) : base;
  const use = letter === 'p' ? Math.max(useOf(word), useOf(singular)) : useOf(word);
  const frequency = clamp(2 * Math.log10(use) - 4, 0, 7);
  const specificity = specificities.get(base) ?? Specificity.unrated;
  return `${word} ${letter}${verbLevel}${frequency}${nameLevel(word)}${specificity}${base === word ? '' : base}\n`;
}

/** Such as "longterm", which few people write as one word. */
function isRunTogether(word: string): boolean {
  if (lemmas.has(word) || nameLevel(word) === 3 || useOf(word) > LEAST_USE.compound) return false;
  return [...word].some((_, i) =>
    [word.slice(0, i), word.slice(i)].every((part) => part.length > 2 && useOf(part) > 10_000),
  );
}

const words = [...usages.keys()].filter((word) => {
  const least = lemmas.get(word)?.isCommon
    ? LEAST_USE.listed
    : nameLevel(word) === 3
      ? LEAST_USE.name / (word.endsWith('s') ? 3 : 1)
      : LEAST_USE.other;
  return word.length > 1 && useOf(word) >= least && !isRunTogether(word);
});
for (const word of words) addPlainForm(word);
// The shorter word first, so that a form is known as one before it could get forms of its own.
for (const word of words.sort((a, b) => a.length - b.length)) {
  if (entries.get(word)?.base !== word && !lemmas.has(word)) continue;
  addFormInS(word);
  if (isVerb(word)) addVerbForms(word);
  if (canBe(word, 'adjective')) addComparatives(word);
}
smoothByCluster();
applyCorrections();
matchPluralsInIng();
// Endings say more of a word that WordNet lacks than "noun" does.
for (const [word, { base, letter }] of entries) {
  if (
    base === word &&
    letter !== 'p' &&
    !lemmas.has(word) &&
    !corrections.SINGULARS.includes(word) &&
    nameLevel(word) < 2 &&
    /...(?:ing|ed|ly|able|[^isu]s)$/.test(word)
  )
    entries.delete(word);
}
const table = new URL('../../src/analysis/auto/english/word-table.txt', import.meta.url);
writeFileSync(table, [...entries].map(lineOf).sort().join(''));
