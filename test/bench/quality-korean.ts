import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { run } from '../support/child.ts';
import { cacheFolder, fillOnce } from '../support/downloads.ts';
import { parseJsonLines, toJsonLines } from '../support/json-lines.ts';
import { formsOf } from '../support/korean.ts';
import { tempFile } from '../support/scratch.ts';
import { hasSharedData, readSharedData } from '../support/shared-data.ts';
import { BENCH_ENV, type Program, python, termstream } from './harness/programs.ts';
import { markdownTable, type Row } from './harness/table.ts';
import { wholeNounScore } from './quality-scores.ts';

const COMMON_NOUNS = 3000;
/** Kiwi is slow, so it reads samples: one document in so many, and the start of each. */
const [NEWS_STEP, REVIEW_STEP, MOST_CHARACTERS] = [12, 7, 1500];

type KiwiToken = [form: string, tag: string];

const program = new Command('node --import tsx test/bench/quality-korean.ts')
  .description("Scores termstream's Korean terms beside Kiwi's, and prints Markdown tables. Build first. Needs Python.")
  .argument('<folder>', 'holds the sets as NAME.jsonl.gz; see docs/development.md')
  .parse();
const [folder] = program.args;
const missing = ['words-ko', 'news-ko', 'short-ko'].filter((name) => !hasSharedData(name, folder));
if (missing.length > 0) program.error(`${folder} lacks ${missing.map((name) => `${name}.jsonl.gz`).join(', ')}.`);

const fileOf = (rows: object[]): string => tempFile('rows.jsonl', toJsonLines(rows));
const outputOf = async ([command, ...args]: Program): Promise<string> =>
  (await run(command, args, { env: BENCH_ENV })).stdout;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** Each text's terms, each as often as it occurs. */
async function ourTerms(texts: string[], ...flags: string[]): Promise<string[][]> {
  const output = await outputOf(termstream('run', fileOf(texts.map((text) => ({ text }))), ...flags));
  return parseJsonLines<{ vector: { terms: string[]; counts: number[] } }>(output).map(({ vector }) =>
    vector.terms.flatMap((term, i) => Array(vector.counts[i]).fill(term)),
  );
}

async function kiwiTokens(texts: string[]): Promise<KiwiToken[][]> {
  const path = fileOf(texts.map((text) => ({ text })));
  const cached = await fillOnce(cacheFolder('kiwi', path), async (draft) =>
    writeFileSync(join(draft, 'tokens.jsonl'), await outputOf(await python('quality.py', 'morphemes', 'kiwi', path))),
  );
  return parseJsonLines(readFileSync(join(cached, 'tokens.jsonl'), 'utf8'));
}

function sample<T extends { text: string; title?: string }>(name: string, step: number): T[] {
  return readSharedData<T>(name, folder)
    .filter((row, index) => index % step === 0 && row.text !== '')
    .map((row) => ({ ...row, text: `${row.title ?? ''}\n${row.text}`.trim().slice(0, MOST_CHARACTERS) }));
}

async function wordRows(): Promise<Row[]> {
  const set = readSharedData<{ text: string; words: string[][] }>('words-ko', folder);
  const found = await ourTerms(
    set.map(({ text }) => text),
    '--stop-words',
    'none',
  );
  return Object.entries({ all: 1, 'held-out half': 2 }).map(([name, step]) => {
    const isScored = (_: unknown, index: number): boolean => index % step === step - 1;
    const { f1, damaged } = wholeNounScore(found.filter(isScored), set.map(({ words }) => words).filter(isScored));
    return { 'whole nouns': name, F1: f1.toFixed(4), 'lose a syllable or vanish': percent(damaged) };
  });
}

async function formRows(tokens: KiwiToken[]): Promise<Row[]> {
  const counts = new Map<string, number>();
  for (const [form, tag] of tokens) {
    if (/^NN[GP]/.test(tag) && /^[가-힣]{2,}$/.test(form)) counts.set(form, (counts.get(form) ?? 0) + 1);
  }
  const nouns = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, COMMON_NOUNS)
    .map(([noun]) => noun);
  const rows = [];
  for (const [name, more] of Object.entries({ 'case particles': [], 'also 도 and 만': ['도', '만'] })) {
    // The last form ends a headline, whose first word is one term.
    const forms = nouns.map((noun) => [...formsOf(noun, more), `Acme ${noun}`]);
    const terms = (await ourTerms(forms.flat())).map((list) => list.filter((term) => term !== 'acme').join(' '));
    const results = forms.map(({ length }, i) => terms.slice(i * length, (i + 1) * length));
    const same = results.filter((list) => new Set(list).size === 1);
    const whole = nouns.filter((noun, i) => results[i].every((list) => list.replaceAll(' ', '') === noun));
    console.error(`Not the same with ${name}:`, nouns.filter((_, i) => !same.includes(results[i])).join(' '));
    rows.push({
      'commonest nouns': name,
      'same terms': percent(same.length / nouns.length),
      'and whole': percent(whole.length / nouns.length),
    });
  }
  return rows;
}

async function classifierRows(reviews: { text: string; rating: number }[], tokens: KiwiToken[][]): Promise<Row[]> {
  const kiwi = (tags: RegExp): string[][] =>
    tokens.map((list) => list.filter(([, tag]) => tags.test(tag)).map(([form]) => form));
  const rows = [];
  for (const [name, terms] of Object.entries({
    termstream: await ourTerms(reviews.map(({ text }) => text)),
    'Kiwi: nouns, verbs, adjectives, roots, numbers and other scripts': kiwi(/^(NN[GP]|V[VAX]|VCN|XR|S[LHN])/),
    'Kiwi: with adverbs too': kiwi(/^(NN[GP]|V[VAX]|VCN|XR|S[LHN]|MAG)/),
    'Kiwi: every morpheme and sign': kiwi(/./),
  })) {
    const labelled = reviews.flatMap(({ rating }, i) =>
      rating >= 9 || rating <= 4 ? { text: `${rating >= 9} ${terms[i].join(' ')}` } : [],
    );
    const accuracy = await outputOf(await python('quality.py', 'classify', 'logistic', fileOf(labelled)));
    rows.push({ 'good or bad review, by the terms of': name, accuracy: Number(accuracy).toFixed(3) });
  }
  return rows;
}

const reviews = sample<{ text: string; rating: number }>('short-ko', REVIEW_STEP);
const reviewTokens = await kiwiTokens(reviews.map(({ text }) => text));
const newsTokens = await kiwiTokens(sample('news-ko', NEWS_STEP).map(({ text }) => text));
console.log(`${markdownTable(await wordRows())}\n`);
console.log(`${markdownTable(await formRows([...reviewTokens, ...newsTokens].flat()))}\n`);
console.log(markdownTable(await classifierRows(reviews, reviewTokens)));
