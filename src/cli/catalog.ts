import { extname } from 'node:path';
import { choice, type SettingGroup, text } from '../config/setting.ts';
import { EVENT_TOPICS, listed, STAGES } from '../stages/registry.ts';
import type { Command } from './command.ts';

/** A command's code is loaded only when it is the one asked for. */
export const CATALOG: Readonly<Record<string, readonly [operands: string, summary: string]>> = {
  serve: ['', 'run every stage, the HTTP API and the dashboard in one process'],
  worker: ['<stage>', `run one stage, for scaling out: ${listed(STAGES)}`],
  gateway: ['', 'run the HTTP API and the dashboard alone'],
  produce: ['<file...>', 'send documents to the topic, or with --url to a gateway'],
  subscribe: ['<topic>', `print events: ${listed(EVENT_TOPICS)}`],
  alerts: ['<action> [operand...]', 'manage stored rules: add NAME QUERY, try QUERY, list, remove NAME, webhooks'],
  search: ['<query...>', 'find recent documents, the best first'],
  digest: ['', "list a period's top storylines, trends and keywords"],
  run: ['<file...>', "run the stream's stages over files, with no server and nothing kept"],
  vectorize: ['<file...>', 'fit on all documents, then print a keywords event for each'],
  matrix: ['<file...>', 'print the similarity of all pairs as CSV'],
  compare: ['<a> <b> [file...]', 'list the terms that set two documents, files or groups apart'],
  statistics: ['[file...]', 'export document frequencies, for use as --background'],
  filler: ['[file...]', 'list the words that are too common in this corpus to be keywords'],
  check: ['', 'test settings, connections, topics and rights, and preview a few records; writes nothing'],
  replay: ['', 'send dead letters through the stream again, once their cause is fixed'],
  rebuild: ['', 'recount the past with the present word lists; no event is repeated'],
  purge: ['', 'leave no trace of deleted documents in the data folder'],
  recover: ['', 'start again after the topic and the counts have come apart'],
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
  const path = `./commands/${name}${extname(import.meta.url)}`;
  return (await import(path)).command;
}

/** The settings of all commands. One config file may serve them all. */
export async function loadAllSettings(): Promise<SettingGroup> {
  const commands = await Promise.all(Object.keys(CATALOG).map(loadCommand));
  return Object.assign({}, ...commands.map(({ settings }) => settings), commonSettings);
}
