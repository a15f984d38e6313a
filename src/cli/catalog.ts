import { choice, type SettingGroup, text } from '../config/setting.ts';
import { EVENT_TOPICS, listed, STAGES } from '../stages/registry.ts';
import type { Command } from './command.ts';

type Listing = readonly [operands: string, summary: string, load: () => Promise<{ command: Command }>];

/** A command's code is loaded only when it is the one asked for. */
export const CATALOG: Readonly<Record<string, Listing>> = {
  serve: ['', 'run every stage, the HTTP API and the dashboard in one process', () => import('./commands/serve.ts')],
  worker: ['<stage>', `run one stage, for scaling out: ${listed(STAGES)}`, () => import('./commands/worker.ts')],
  gateway: ['', 'run the HTTP API and the dashboard alone', () => import('./commands/gateway.ts')],
  produce: [
    '<file...>',
    'send documents to the topic, or with --url to a gateway',
    () => import('./commands/produce.ts'),
  ],
  subscribe: ['<topic>', `print events: ${listed(EVENT_TOPICS)}`, () => import('./commands/subscribe.ts')],
  alerts: [
    '<action> [operand...]',
    'manage stored rules: add NAME QUERY, try QUERY, list, remove NAME, webhooks',
    () => import('./commands/alerts.ts'),
  ],
  search: ['<query...>', 'find recent documents, the best first', () => import('./commands/search.ts')],
  digest: ['', "list a period's top storylines, trends and keywords", () => import('./commands/digest.ts')],
  run: [
    '<file...>',
    "run the stream's stages over files, with no server and nothing kept",
    () => import('./commands/run.ts'),
  ],
  vectorize: [
    '<file...>',
    'fit on all documents, then print a keywords event for each',
    () => import('./commands/vectorize.ts'),
  ],
  matrix: ['<file...>', 'print the similarity of all pairs as CSV', () => import('./commands/matrix.ts')],
  compare: [
    '<a> <b> [file...]',
    'list the terms that set two documents, files or groups apart',
    () => import('./commands/compare.ts'),
  ],
  statistics: [
    '[file...]',
    'export document frequencies, for use as --background',
    () => import('./commands/statistics.ts'),
  ],
  filler: [
    '[file...]',
    'list the words that are too common in this corpus to be keywords',
    () => import('./commands/filler.ts'),
  ],
  check: [
    '',
    'test settings, connections, topics and rights, and preview a few records; writes nothing',
    () => import('./commands/check.ts'),
  ],
  replay: [
    '',
    'send dead letters through the stream again, once their cause is fixed',
    () => import('./commands/replay.ts'),
  ],
  rebuild: [
    '',
    'recount the past with the present word lists; no event is repeated',
    () => import('./commands/rebuild.ts'),
  ],
  purge: ['', 'leave no trace of deleted documents in the data folder', () => import('./commands/purge.ts')],
  recover: ['', 'start again after the topic and the counts have come apart', () => import('./commands/recover.ts')],
};

/** Every command takes these. */
export const commonSettings = {
  config: { value: 'FILE', help: 'a JSON file of settings, such as {"min-score": 0.5}', schema: text },
  logLevel: {
    value: 'LEVEL',
    help: 'debug, info, warn, error or silent',
    schema: choice('debug', 'info', 'warn', 'error', 'silent'),
    fallback: 'info',
  },
} as const satisfies SettingGroup;

export async function loadCommand(name: string): Promise<Command> {
  const [, , load] = CATALOG[name];
  return (await load()).command;
}

/** The settings of all commands. One config file may serve them all. */
export async function loadAllSettings(): Promise<SettingGroup> {
  const commands = await Promise.all(Object.keys(CATALOG).map(loadCommand));
  return Object.assign({}, ...commands.map(({ settings }) => settings), commonSettings);
}
