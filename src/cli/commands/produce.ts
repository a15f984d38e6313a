import { randomUUID } from 'node:crypto';
import { fstatSync } from 'node:fs';
import { backendSettings, type LogSettings } from '../../config/backend-settings.ts';
import { type ClientSettings, clientSettings } from '../../config/gateway-settings.ts';
import { inputSettings } from '../../config/input-settings.ts';
import { letterOfRejected, type Rejected } from '../../events/dead-letter-encoder.ts';
import type { Deletion, Document } from '../../input/document.ts';
import { withFileId } from '../../input/file-id.ts';
import { toRecord } from '../../input/records/record.ts';
import { DEAD_LETTERS } from '../../stages/definition.ts';
import { DOCUMENTS, type NewRecord } from '../../storage/log.ts';
import { openLog } from '../backend.ts';
import { defineCommand } from '../command.ts';
import { readDocuments } from '../input/read.ts';
import { RejectionSender } from '../input/rejection-sender.ts';
import { reportBadInput } from '../input/report.ts';
import { printNotice } from '../progress.ts';

/** Each batch costs a round trip or a flush to disk. */
const BATCH_RECORDS = 2000;

interface Destination {
  readonly name: string;
  /** Resolves once the records are stored. */
  send(records: readonly NewRecord[]): Promise<void>;
  sendLetters(letters: readonly Rejected[]): Promise<void>;
  close(): Promise<void>;
}

interface Tally {
  documents: number;
  deletions: number;
  skipped: number;
}

export const command = defineCommand({
  settings: { ...clientSettings, ...inputSettings, ...backendSettings },
  examples: [
    'termstream produce news.jsonl --url http://127.0.0.1:8080',
    'termstream produce tickets.csv --text-field subject,body --encoding cp949 --brokers kafka:9092',
    'tail -f posts.jsonl | termstream produce - --brokers kafka:9092',
  ],
  async run(paths, settings) {
    const tally: Tally = { documents: 0, deletions: 0, skipped: 0 };
    const report = (origin: string, reason: string): void => {
      tally.skipped++;
      reportBadInput(origin, reason);
    };
    const rejections = new RejectionSender((letters) => destination.sendLetters(letters));
    const onRejected = (rejected: Rejected): void => rejections.add(rejected);
    // This fails on a mistyped path, before a topic or a data folder is created for it.
    const batches = readDocuments(paths, settings, {
      progress: 'sending',
      report,
      onRejected,
      batchRecords: BATCH_RECORDS,
    });
    const destination = await openDestination(settings);
    try {
      await sendAll(batches, destination, tally);
    } catch (error) {
      if (tally.documents + tally.deletions > 0) printNotice(`Before the failure: ${summary(tally, destination)}`);
      throw error;
    } finally {
      await rejections.sent();
      await destination.close();
    }
    printNotice(summary(tally, destination));
  },
});

async function openDestination(settings: ClientSettings & LogSettings): Promise<Destination> {
  const { url, token } = settings;
  if (url) {
    const { postDocuments, postLetters } = await import('../http-client.ts');
    return {
      name: new URL(url).origin,
      send: (records) => postDocuments({ url, token }, records, { onNotice: printNotice }),
      sendLetters: (letters) => postLetters({ url, token }, letters),
      close: async () => {},
    };
  }
  const log = await openLog(settings, { topics: [DOCUMENTS] });
  let prepared: Promise<void> | undefined;
  return {
    name: settings.brokers ? log.nameOf('documents') : 'the data folder, for "termstream serve" to process',
    send: (records) => log.append('documents', records),
    async sendLetters(letters) {
      // A producer that has no bad input needs no right to this topic.
      prepared ??= settings.brokers && openLog(settings, { topics: [DEAD_LETTERS] }).then((other) => other.close());
      await prepared;
      await log.append(
        DEAD_LETTERS.name,
        letters.map((each) => letterOfRejected(each, log.nameOf('documents'))),
      );
    },
    close: () => log.close(),
  };
}

/** One batch travels at a time, which keeps their order, while the next is read. */
async function sendAll(
  batches: AsyncIterator<(Document | Deletion)[]>,
  destination: Destination,
  tally: Tally,
): Promise<void> {
  // Two pipes that bring the same line are two documents, as when a script sends each message that it gets.
  const pipeSalt = fstatSync(0).isFile() ? '' : randomUUID();
  async function send(batch: (Document | Deletion)[]): Promise<void> {
    await destination.send(
      batch.map((item) => toRecord(withFileId(item, /^stdin(:|$)/.test(item.id) ? pipeSalt : ''))),
    );
    for (const { kind } of batch) tally[kind === 'document' ? 'documents' : 'deletions']++;
  }
  let next = await batches.next();
  while (!next.done) [, next] = await Promise.all([send(next.value), batches.next()]);
}

function summary({ documents, deletions, skipped }: Tally, { name }: Destination): string {
  const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;
  const sent = count(documents, 'document') + (deletions > 0 ? ` and ${count(deletions, 'deletion')}` : '');
  return `Sent ${sent} to ${name}.${skipped > 0 ? ` Skipped ${count(skipped, 'bad input')}, named above.` : ''}`;
}
