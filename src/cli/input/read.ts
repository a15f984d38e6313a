import { setImmediate } from 'node:timers/promises';
import type { InputSettings } from '../../config/input-settings.ts';
import type { Rejected } from '../../events/dead-letter-encoder.ts';
import type { Deletion, Document } from '../../input/document.ts';
import { type SplitItem, splitBody } from '../../input/files/body.ts';
import { formatOfName } from '../../input/files/format.ts';
import { Findings } from '../../input/files/reading.ts';
import { createDecoder } from '../../input/records/record.ts';
import { RepeatedIds } from '../../input/repeated-ids.ts';
import type { NewRecord } from '../../storage/log.ts';
import { Progress, printNotice } from '../progress.ts';
import { reportBadInput, reportRepeatedIds } from './report.ts';
import { listSources, OpenFile, pipeChunks, type Source, systemReason } from './sources.ts';

export interface FileRecord extends NewRecord {
  /** Path and line, or the path alone for a text file. */
  readonly origin: string;
}

export interface ReadOptions {
  /** The label of a progress bar, or false for none, as when results are going to the same terminal. */
  readonly progress?: string | false;
  /** The most records in a batch. */
  readonly batchRecords?: number;
  /** Takes each bad line or file. The default prints it and sets the exit status. */
  readonly report?: (origin: string, reason: string) => void;
  /** Also takes each bad line, with what its dead letter needs. */
  readonly onRejected?: (rejected: Rejected) => void;
}

/** The objects of a larger batch outlive the garbage collector's young generation. */
const BATCH_RECORDS = 750;
const MAX_NOTICES = 20;
const BATCH_BYTES = 2 * 1024 * 1024;

/**
 * The records of files, folders and standard input (`-`), in order. What a pipe brings is passed on at once.
 * It throws straight away for a path that is not there.
 */
export function readRecords(
  paths: readonly string[],
  settings: InputSettings,
  options: ReadOptions = {},
): AsyncGenerator<FileRecord[]> {
  return recordsOf(listSources(paths, settings.format !== 'auto'), settings, options);
}

/** As `readRecords`, decoded. A record that is no document is reported and left out. */
export function readDocuments(
  paths: readonly string[],
  settings: InputSettings,
  options: ReadOptions = {},
): AsyncGenerator<(Document | Deletion)[]> {
  return documentsOf(readRecords(paths, settings, options), settings, options);
}

async function* recordsOf(
  sources: readonly Source[],
  settings: InputSettings,
  { progress: label = 'reading', report = reportBadInput, onRejected, batchRecords = BATCH_RECORDS }: ReadOptions,
): AsyncGenerator<FileRecord[]> {
  const totalBytes = sources.reduce((sum, { bytes }) => sum + (bytes ?? Number.NaN), 0);
  const progress = label === false ? undefined : new Progress(label, totalBytes);
  let bytesRead = 0;
  let records = 0;
  let batch: FileRecord[] = [];
  let batchBytes = 0;
  const noticed = new Set<string>();

  async function* itemsOf(source: Source): AsyncGenerator<SplitItem[]> {
    const { name, bytes } = source;
    const { encoding, sheet, recordsField } = settings;
    const file = bytes === undefined ? undefined : new OpenFile(source, (size) => (bytesRead += size));
    const findings = new Findings(settings, ({ message }) => {
      // In a folder of like files, once is enough.
      if (!noticed.has(message) && noticed.add(message).size <= MAX_NOTICES) printNotice(`Note: ${name}: ${message}.`);
    });
    try {
      yield* splitBody(file?.chunks() ?? pipeChunks(source), {
        name,
        format: settings.format === 'auto' ? undefined : settings.format,
        named: formatOfName(name),
        prose: file ? 'text' : 'lines',
        fields: settings,
        seekable: file,
        encoding,
        sheet,
        recordsField,
        findings,
      });
    } catch (error) {
      report(name, `cannot be read: ${systemReason(error)}`);
    } finally {
      file?.close();
    }
  }

  async function takeBatch(): Promise<FileRecord[]> {
    const taken = batch;
    batch = [];
    batchBytes = 0;
    records += taken.length;
    progress?.update(Math.min(bytesRead, totalBytes), `${records} records`);
    // Files are read synchronously, so this is where signals, timers and sockets get their turn.
    await setImmediate();
    return taken;
  }

  try {
    for (const source of sources) {
      const isPipe = source.bytes === undefined;
      if (isPipe && batch.length > 0) yield takeBatch();
      for await (const items of itemsOf(source)) {
        for (const item of items) {
          if (item.rejection) {
            report(item.origin ?? source.name, item.rejection.reason);
            onRejected?.({ rejection: item.rejection, origin: item.origin });
          } else {
            batchBytes += item.value?.length ?? 0;
            if (batch.push(item as FileRecord) >= batchRecords || batchBytes >= BATCH_BYTES) yield takeBatch();
          }
        }
        if (isPipe && batch.length > 0) yield takeBatch();
      }
    }
    if (batch.length > 0) yield takeBatch();
  } finally {
    progress?.stop();
  }
}

async function* documentsOf(
  batches: AsyncIterable<FileRecord[]>,
  settings: InputSettings,
  { report = reportBadInput, onRejected }: ReadOptions,
): AsyncGenerator<(Document | Deletion)[]> {
  const decode = createDecoder(settings);
  const ids = new RepeatedIds();
  for await (const records of batches) {
    const batch: (Document | Deletion)[] = [];
    for (const record of records) {
      const decoded = decode(record, () => record.origin);
      if (decoded.kind === 'rejection') {
        report(record.origin, decoded.reason);
        onRejected?.({ rejection: decoded, origin: record.origin, record });
        continue;
      }
      batch.push(decoded);
      if (decoded.kind === 'document') ids.add(decoded.id);
    }
    if (batch.length > 0) yield batch;
  }
  reportRepeatedIds(ids);
}
