import { setTimeout as sleep } from 'node:timers/promises';
import type { AlertEvent } from '../../events/alert-event.ts';
import type { KeywordsEvent } from '../../events/index.ts';
import type { SimilarEvent } from '../../events/similar-event.ts';
import type { StorylineEvent } from '../../events/storyline-event.ts';
import type { TrendEvent } from '../../events/trend-event.ts';
import { curlLine } from '../../gateway/http/protocol.ts';
import type { SearchAnswer } from '../../gateway/routes/search/schemas.ts';
import { toRecord } from '../../input/records/record.ts';
import { plain } from '../../output/terminal-text.ts';
import { cursorAt, follow } from '../../runtime/subscription.ts';
import { RuleLog } from '../../stages/alerts/rule-log.ts';
import type { Log, Topic } from '../../storage/log.ts';
import type { Backend } from '../../storage/store.ts';
import { requestJson } from '../http-client.ts';
import { type SampleDocument, sampleStream } from './sample.ts';

/** The terminal shows the opening and then falls quiet, so that it can show what the user sends. */
const SHOWN_DOCUMENTS = 4;
const SHOWN_KEYWORDS = 4;
/** A storyline of today is shown when it reaches this size. */
const SHOWN_SIZE = 4;
const RULES = { 'Meteorite news': 'meteorite OR fireball', '고래 소식': '혹등고래' };
const QUERY = 'ferry OR 여객선';

export interface DemoAddress {
  readonly url: string;
  /** Whether writing needs one. */
  readonly needsToken: boolean;
  readonly readToken?: string;
}

function invitation(url: string, needsToken: boolean): string {
  const document = { title: 'Night ferry sold out', text: 'The electric night ferry is full.' };
  return `
Open the dashboard at ${url}

Send a document of your own, and its keywords appear here:

  ${curlLine(`${url}/api/documents`, document, needsToken)}

The sample is made up, and nothing is kept. Stop with Ctrl-C.
`;
}

/** Streams the sample until `signal` aborts, and prints the first results and whatever the user sends. */
export async function runDemo(
  { log }: Backend,
  { url, needsToken, readToken }: DemoAddress,
  signal: AbortSignal,
  print: (line: string) => void = (line) => process.stdout.write(`${line}\n`),
): Promise<void> {
  const began = Date.now();
  const { history, opening, live } = sampleStream(began);
  const alerted = new Set<string>();
  const shown = new Set(opening.slice(0, SHOWN_DOCUMENTS).map(({ id }) => id));
  const isShown = (id: string): boolean => shown.has(id) || !id.startsWith('sample-');
  const send = (documents: readonly SampleDocument[]): Promise<void> =>
    log.append(
      'documents',
      documents.map((document) => toRecord({ kind: 'document', revisable: true, ...document })),
    );

  async function search(): Promise<void> {
    const query = new URLSearchParams({ q: QUERY });
    // The demo may be stopping, and it can do without this line.
    const found = await requestJson<SearchAnswer>({ url, token: readToken }, `api/search?${query}`).catch(() => {});
    if (found) print(`search     ${QUERY}\n           ${found.total} documents, at ${url}/#/search?${query}`);
  }

  const watchers = [
    await watch(log, 'keywords', signal, ({ id, title, keywords }: KeywordsEvent) => {
      if (!isShown(id)) return;
      const terms = keywords.slice(0, SHOWN_KEYWORDS).map(({ term }) => plain(term));
      print(`keywords   ${plain(title ?? id)}\n           ${terms.join(' · ')}`);
    }),
    await watch(log, 'similar', signal, ({ id, title, duplicateOf, neighbors: [nearest] }: SimilarEvent) => {
      if (!nearest || !isShown(id)) return;
      const pair = `${plain(title ?? id)}\n           ${nearest.score.toFixed(2)} with “${plain(nearest.title ?? nearest.id)}”`;
      print(`${duplicateOf === null ? 'similar  ' : 'near copy'}  ${pair}`);
    }),
    await watch(log, 'storylines', signal, ({ id, timestamp, storyline: { size, title } }: StorylineEvent) => {
      if (size !== SHOWN_SIZE || Date.parse(timestamp) < began || id.includes('bulletin')) return;
      print(`storyline  ${plain(title)}\n           ${size} documents so far`);
    }),
    await watch(log, 'alerts', signal, ({ rule, document }: AlertEvent) => {
      if (!document || (alerted.has(rule) && !isShown(document.id))) return;
      alerted.add(rule);
      print(`alert      ${plain(document.title ?? document.id)}\n           for the rule “${plain(rule)}”`);
      if (alerted.size === 1) void search();
    }),
    await watch(log, 'trends', signal, ({ terms, span }: TrendEvent) => {
      if (Date.parse(span.end) < began) return;
      const [{ count, baseline }] = terms;
      const names = terms
        .slice(0, SHOWN_KEYWORDS)
        .map(({ term }) => plain(term))
        .join(' · ');
      print(`trend      ${names}\n           in ${count} of the last ${span.stories} stories, and ${baseline} before`);
    }),
  ];
  const feed = async (): Promise<void> => {
    for (const [name, match] of Object.entries(RULES)) await new RuleLog(log).put(name, { match });
    await send([...history, ...opening]);
    for (const { afterMs, document } of live) {
      await sleep(afterMs, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      await send([document]);
    }
  };
  print(invitation(url, needsToken));
  await Promise.all([feed(), ...watchers.map((run) => run())]);
}

/** Notes where the topic ends now, and returns a function that shows every event after that. */
async function watch<E>(
  log: Log,
  topic: Topic,
  signal: AbortSignal,
  show: (event: E) => void,
): Promise<() => Promise<void>> {
  const from = await cursorAt(log, topic, 'end');
  return async () => {
    for await (const { records } of follow(log, topic, { from, signal })) {
      for (const { value } of records) if (value) show(JSON.parse(value.toString()));
    }
  };
}
