import { join } from 'node:path';
import { writeXlsx } from 'hucre/xlsx';
import { run } from '../../support/child.ts';
import { CLI } from '../../support/paths.ts';
import { tempFile, tempFolder } from '../../support/scratch.ts';
import type { Suite } from '../harness/bench.ts';
import { type Corpus, corpusOf } from '../harness/corpus.ts';
import { Deployment, PATIENCE } from '../harness/deployment.ts';
import { generateDocuments } from '../harness/generated-text.ts';
import { selfTimedEach, timed, wholeProcess } from '../harness/measure.ts';
import { node, python, termstream } from '../harness/programs.ts';
import { type Servers, withServers } from '../harness/servers.ts';
import { figure, growthVerdict } from '../harness/table.ts';

const USUAL_DOCUMENTS = 5000;

/** Seconds, by interface and feature. */
type Times = Map<string, number>;

function note(times: Times, name: string, seconds: number): void {
  times.set(name, seconds);
  console.error(`${name}: ${figure(seconds)} s`);
}

const wordsOf = ({ documents }: Corpus, index: number): string[] => documents[index].text.split(/[ .]+/);
/** A phrase of the last document, so that the last event matches. */
const queryOf = (corpus: Corpus): string =>
  `"${wordsOf(corpus, corpus.documents.length - 1)
    .slice(0, 4)
    .join(' ')}"`;

async function noteTimeOf(times: Times, name: string, work: () => Promise<unknown>): Promise<void> {
  note(times, name, (await timed(work)) / 1000);
}

async function exportsOf({ documents, path }: Corpus): Promise<Record<string, string[]>> {
  const items = documents.map(({ id, text }) => `<item><guid>${id}</guid><description>${text}</description></item>`);
  const rows = [['id', 'text'], ...documents.map(({ id, text }) => [id, text])];
  const parquet = join(tempFolder(), 'a.parquet');
  const [interpreter, ...args] = await python('to_parquet.py', path, parquet);
  await run(interpreter, args);
  return {
    RSS: [tempFile('a.xml', `<rss version="2.0"><channel>${items.join('\n')}</channel></rss>`)],
    '.xlsx': [tempFile('a.xlsx', await writeXlsx({ sheets: [{ name: 'Documents', rows }] }))],
    Parquet: [parquet],
    'a list in a JSON object': [tempFile('a.json', JSON.stringify({ documents })), '--records-field', 'documents'],
  };
}

async function timeFiles(corpus: Corpus, times: Times): Promise<void> {
  const { path, documents } = corpus;
  const synonyms = documents.slice(0, documents.length / 5).map((_, i) => `name${i}, ${wordsOf(corpus, i)[3]} x${i}\n`);
  const formats = Object.entries(await exportsOf(corpus)).map(([name, args]) => [`run on ${name}`, ['run', ...args]]);
  const commands: Record<string, string[]> = {
    run: ['run', path],
    ...Object.fromEntries(formats),
    'run --synonyms, a line for five documents': ['run', path, '--synonyms', tempFile('a.txt', synonyms.join(''))],
    'run --match': ['run', path, '--match', queryOf(corpus)],
    'run --emit storylines': ['run', path, '--emit', 'storylines'],
    'run --emit trends --time-zone': ['run', path, '--emit', 'trends', '--time-zone', 'Asia/Seoul'],
    'vectorize --output': ['vectorize', path, '--output', 'a.mtx'],
    filler: ['filler', path],
  };
  for (const [name, args] of Object.entries(commands)) {
    note(times, `files: ${name}`, (await wholeProcess(termstream(...args), documents.length)()).seconds);
  }
  const lines = await selfTimedEach(node('library-features.mjs', path, queryOf(corpus)));
  for (const [i, name] of ['StorylineTracker', 'matcher', 'fit and filler'].entries()) {
    note(times, `library: ${name}`, lines[i].seconds);
  }
}

async function timeService(corpus: Corpus, times: Times, servers?: Servers): Promise<void> {
  const [backend, client] = servers ? ['Kafka', 'Kafka'] : ['data folder', 'HTTP'];
  const query = queryOf(corpus);
  const deployment = await Deployment.start(CLI, servers);
  await deployment.addRule(query);
  note(times, `${backend}: serve`, (await deployment.ingest(corpus)).seconds);
  if (!servers) {
    await noteTimeOf(times, 'HTTP: the first query, which loads the window', () => deployment.get('search'));
    for (const path of [
      `search?${new URLSearchParams({ q: query })}`,
      'keywords',
      'digest',
      'storylines',
      'activity',
    ]) {
      await noteTimeOf(times, `HTTP: /api/${path.split('?')[0]}`, () => deployment.get(path));
    }
  }
  for (const args of [['search', query], ['digest'], ...(servers ? [] : [['alerts', 'try', query]])]) {
    const name = args.filter((word) => word !== query).join(' ');
    await noteTimeOf(times, `${client}: ${name}`, () => deployment.client(...args).succeeded());
  }
  await noteTimeOf(times, `${client}: subscribe --match, a phrase`, async () => {
    const subscriber = deployment.client('subscribe', 'keywords', '--from-beginning', '--match', query);
    await subscriber.waitForOutput(new RegExp(`"id":"${corpus.documents.at(-1)?.id}"`), PATIENCE);
    await subscriber.stop();
  });
  await deployment.stop(async (flags) => {
    const commands = [['rebuild', '--dictionary', tempFile('a.txt', 'New Name\n')], ...(servers ? [] : [['purge']])];
    for (const args of commands) {
      note(times, `${backend}: ${args[0]}`, (await wholeProcess(termstream(...args, ...flags), 1)()).seconds);
    }
  });
}

export const suite: Suite = {
  title: 'Each feature through each interface, at two sizes',
  run: (bench) =>
    withServers(async (servers) => {
      const sizes = [1, 10].map((factor) => factor * bench.scaled(USUAL_DOCUMENTS));
      const [small, large] = sizes.map((): Times => new Map());
      for (const [i, times] of [small, large].entries()) {
        const corpus = corpusOf('generated', generateDocuments(sizes[i], { language: 'en', words: 130 }));
        await timeFiles(corpus, times);
        await timeService(corpus, times);
        await timeService(corpus, times, servers);
      }
      const rows = Array.from(small, ([name, seconds]) => {
        const growth = (large.get(name) as number) / seconds;
        return { '': name, seconds, 'seconds at ten times': large.get(name), growth, target: growthVerdict(growth) };
      });
      bench.table(`${figure(sizes[0])} generated documents of 130 words, one round`, rows);
    }),
};
