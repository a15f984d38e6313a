import { backendSettings } from '../../config/backend-settings.ts';
import { clientSettings } from '../../config/gateway-settings.ts';
import { matchSetting } from '../../config/match-setting.ts';
import { analysisSettings, modelOptionsOf } from '../../config/model-settings.ts';
import { choice, text, toggle, type Values } from '../../config/setting.ts';
import { formatEvent } from '../../events/event-kind.ts';
import { EventReader } from '../../runtime/event-reader.ts';
import { type Cursor, cursorAt } from '../../runtime/subscription.ts';
import type { EventTopic } from '../../stages/definition.ts';
import { EVENT_TOPICS } from '../../stages/registry.ts';
import { hasCode } from '../../storage/errors.ts';
import { DELETIONS } from '../../storage/log.ts';
import { openLog } from '../backend.ts';
import { defineCommand } from '../command.ts';
import type { EventsRead } from '../http-client.ts';
import { joinLines, Output } from '../output.ts';
import { PlaceFile } from '../place-file.ts';
import { printNotice } from '../progress.ts';

const settings = {
  ...matchSetting,
  fromBeginning: { help: 'start with the oldest event that is kept, and not with the next new one', schema: toggle },
  resume: {
    value: 'FILE',
    help: 'keep the place in this file, and go on from it in the next run',
    schema: text,
  },
  print: {
    value: 'FORMAT',
    help: 'json or text; without it, text on a terminal and JSON Lines anywhere else',
    schema: choice('json', 'text'),
  },
  ...clientSettings,
  ...backendSettings,
  ...analysisSettings,
} as const;

type Settings = Values<typeof settings>;

/** Another process cannot wake a reader of the data folder, so it looks this often. */
const FOLDER_POLL_MS = 200;

export const command = defineCommand({
  settings,
  examples: [
    'termstream subscribe trends --url http://127.0.0.1:8080',
    "termstream subscribe keywords --match '(삼성전자 OR samsung) AND 리콜 NOT 채용' --brokers kafka:9092",
    'termstream subscribe dead-letters --from-beginning --brokers kafka:9092 | jq -r .reason',
    'termstream subscribe keywords --resume keywords.place >> keywords.jsonl',
  ],
  graceful: true,
  async run([name], given, { signal }) {
    const topic = EVENT_TOPICS.find((known) => known.name === name);
    if (!topic)
      throw new Error(
        `There is no topic "${name}". Choose one of ${EVENT_TOPICS.map((each) => each.name).join(', ')}.`,
      );
    const readable = given.print ? given.print === 'text' : process.stdout.isTTY;
    const kind = readable ? await topic.loadKind() : undefined;
    const output = new Output();
    const place = given.resume === undefined ? undefined : new PlaceFile(given.resume, topic.name);
    for await (const { events, cursor } of given.url
      ? fromGateway(given.url, topic, given, place?.cursor, signal)
      : fromLog(topic, given, place?.cursor, signal)) {
      if (kind) await output.write(events.map((event) => formatEvent(kind, event.toString())).join(''));
      else await output.write(joinLines(events.map((value) => ({ value }))));
      if (!place) continue;
      // The events go out first, so a crash can repeat some but cannot lose any.
      await output.flush();
      place.save(cursor);
    }
    await output.flush();
  },
});

async function* fromGateway(
  url: string,
  topic: EventTopic,
  given: Settings,
  saved: Cursor | undefined,
  signal: AbortSignal,
): AsyncIterable<EventsRead<Buffer>> {
  const { followEvents } = await import('../http-client.ts');
  const { token, match, fromBeginning } = given;
  const options = { topic: topic.name, match, fromBeginning, cursor: saved, signal, onNotice: notifier() };
  try {
    for await (const { events, cursor } of followEvents({ url, token }, options)) {
      yield { events: events.map((event) => Buffer.from(event)), cursor };
    }
  } catch (error) {
    if (!given.resume || !hasCode(error, 'OUT_OF_RANGE')) throw error;
    throw new Error(
      `The topic no longer holds the place in ${given.resume}. Remove that file, and give --from-beginning.`,
    );
  }
}

async function* fromLog(
  topic: EventTopic,
  given: Settings,
  saved: Cursor | undefined,
  signal: AbortSignal,
): AsyncIterable<EventsRead<Buffer>> {
  const match = await matchOf(topic, given);
  // It only reads, so it neither needs the data folder to itself nor keeps `serve` out of it.
  const log = await openLog(given, { topics: [topic, DELETIONS], shared: true });
  const notify = notifier();
  const filter = match?.(log, signal, notify);
  try {
    const oldest = await cursorAt(log, topic.name, 'start');
    const from = saved ?? (given.fromBeginning ? oldest : await cursorAt(log, topic.name, 'end'));
    const cursor = oldest.map((start, partition) => from[partition] ?? start);
    yield { events: [], cursor };
    printNotice(`Following ${log.nameOf(topic.name)}${given.brokers ? '' : ' in the data folder'}. Ctrl-C stops.`);
    const batches = new EventReader(log).follow(topic.name, await topic.loadKind(), {
      from,
      signal,
      waitMs: given.brokers ? undefined : FOLDER_POLL_MS,
      onOutage: ({ message }) => notify(`${message} Waiting.`),
      onGap: (partition, wanted, oldest) => {
        notify(`Partition ${partition} no longer holds offset ${wanted}. Going on from ${oldest}, its oldest.`);
      },
    });
    for await (const { partition, records, next } of batches) {
      const events = ((await filter?.(records)) ?? records).flatMap(({ value }) => value ?? []);
      while (cursor.length < partition) cursor.push(0);
      cursor[partition] = next;
      yield { events, cursor };
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await log.close();
  }
}

async function matchOf(topic: EventTopic, given: Settings) {
  if (given.match === undefined) return undefined;
  const { compileMatch, documentsInLog } = await import('../match.ts');
  const { loadModel } = await import('../../weighting/model.ts');
  const filterFor = compileMatch(
    given.match,
    (await loadModel(modelOptionsOf(given))).newAnalyzer,
    await topic.loadKind(),
  );
  return (...source: Parameters<typeof documentsInLog>) => filterFor(documentsInLog(...source));
}

/** Every try during an outage gives the same notice, which is printed once a minute. */
function notifier(): (message: string) => void {
  let last = { message: '', at: 0 };
  return (message) => {
    if (message === last.message && Date.now() - last.at < 60_000) return;
    last = { message, at: Date.now() };
    printNotice(message);
  };
}
