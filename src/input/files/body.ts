import { isAscii, isUtf8 } from 'node:buffer';
import type { NewRecord } from '../../storage/log.ts';
import type { Decoded, Rejection } from '../document.ts';
import { openEnvelope } from '../records/envelope.ts';
import { isObject, parseJson } from '../records/json.ts';
import { Refusal } from '../records/limits.ts';
import type { Sink } from '../records/lines.ts';
import { createDecoder } from '../records/record.ts';
import type { Survey } from '../survey.ts';
import { type Chunks, gathered, gunzipped, peek, sliced, transcoded } from './bytes.ts';
import { formatOfSignature, isFeed, xmlRoot } from './format.ts';
import { NoColumn } from './header.ts';
import { Findings, MAX_UNPACKED_BYTES, type Reading, type Seekable, type SourceOptions } from './reading.ts';
import { SourceSplitter } from './source.ts';

export interface BodyOptions extends SourceOptions {
  /** A file's name. It makes each record's `origin`; without it, records have none. */
  readonly name?: string | undefined;
  /** Any that iconv-lite knows. The default is UTF-8, or what an XML file declares. */
  readonly encoding?: string | undefined;
  /** The same bytes as the chunks, where they can be read in any order. */
  readonly seekable?: Seekable | undefined;
  /** Is filled as the source is read. Without it, nobody is told of anything but bad records. */
  readonly findings?: Findings | undefined;
}

/** Both are 0 for what concerns the whole source. */
export interface Place {
  /** In a format with no lines, it is the row. */
  readonly line: number;
  /** The row that a spreadsheet shows, or the number of the record. */
  readonly row: number;
}

/** A record, or the reason why a line is none. */
export type SplitItem = Place & { readonly origin: string | undefined } & (
    | (NewRecord & { readonly rejection?: undefined })
    | { readonly rejection: Rejection }
  );

export interface DecodedItem extends Place {
  readonly decoded: Decoded;
  /** Set on a rejection in a table whose rows are not its lines. */
  readonly isRow?: boolean;
  /** That of a rejection, for its dead letter. */
  readonly record?: NewRecord;
}

/** A larger record is not parsed a second time for the survey. */
const SURVEYED_BYTES = 1024 * 1024;
const DECLARED_ENCODING = /^\s*<\?xml[^>]*\sencoding=["']([\w.-]{1,40})["']/;

/** The records of a file or a request's body, in order, as each chunk completes them. Gzip is undone on the way. */
export async function* splitBody(chunks: Chunks, options: BodyOptions): AsyncGenerator<SplitItem[]> {
  const { name, findings = unheeded(options) } = options;
  let items: SplitItem[] = [];
  let lastLine = -1;
  let onLine = 0;
  let count = 0;
  function originOf(line: number): string | undefined {
    onLine = line === lastLine ? onLine + 1 : 1;
    lastLine = line;
    if (name === undefined || line === 0) return name;
    return onLine === 1 ? `${name}:${line}` : `${name}:${line}#${onLine}`;
  }
  const sink: Sink = {
    record(line, value, canonical, row = line && ++count) {
      items.push({ line, row, origin: originOf(line), key: null, value, canonical });
      if (!findings.survey.isFinished && findings.format === 'json') survey(findings.survey, row, value);
    },
    reject: (line, rejection, row = line && ++count) => items.push({ line, row, origin: originOf(line), rejection }),
  };
  const source = sliced(chunks);
  try {
    for await (const _ of readSource(source, options, { options, sink, findings })) {
      if (items.length > 0) yield items;
      items = [];
    }
    findings.survey.finish();
    if (lastLine < 0 && findings.format !== 'lines')
      findings.notify({ code: 'EMPTY', message: 'it holds no documents' });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error instanceof NoColumn && findings.survey.columns.length === 0) findings.survey.setColumns(error.names);
    items.push({ line: 0, row: 0, origin: name, rejection: error });
  } finally {
    void source.return(undefined);
  }
  if (items.length > 0) yield items;
}

/** As `splitBody`, decoded. With no `name`, a document that has no id gets an empty one, which `toRecord` leaves out. */
export async function* decodeBody(chunks: Chunks, options: BodyOptions): AsyncGenerator<DecodedItem[]> {
  const decode = createDecoder(options.fields);
  for await (const items of splitBody(chunks, options)) {
    yield items.map((item) => {
      const { line, row } = item;
      const decoded = item.rejection ?? decode(item, () => '');
      if (decoded.kind !== 'rejection') return { line, row, decoded };
      const format = options.findings?.format;
      const isRow = format === 'xlsx' || format === 'parquet' || (format === 'csv' && row !== line);
      return { line, row, isRow, decoded, record: item.rejection ? undefined : item };
    });
  }
}

function unheeded({ fields }: SourceOptions): Findings {
  const findings = new Findings(fields, () => {});
  findings.survey.finish();
  return findings;
}

function survey(into: Survey, row: number, value: Buffer): void {
  if (value.length > SURVEYED_BYTES) return;
  try {
    const parsed = parseJson(value.toString());
    const contents = isObject(parsed) && openEnvelope(parsed);
    if (contents && !contents.row.deleted) into.addObject(row, contents);
  } catch (error) {
    // The decoder reports it.
    if (!(error instanceof Refusal)) throw error;
  }
}

/** A live pipe is not kept waiting, unless it may be bringing a signature or the start of XML. */
function tellsFormat(head: string): boolean {
  return (head.length > 4 || head.includes('\n')) && xmlRoot(head) !== undefined;
}

/** Gives the source to the reader of its format, and pauses whenever the records so far can be taken. */
async function* readSource(
  source: AsyncGenerator<Buffer>,
  options: BodyOptions,
  reading: Reading,
): AsyncGenerator<void> {
  const { format, named, maxUnpackedBytes = MAX_UNPACKED_BYTES } = options;
  const { findings } = reading;
  let [head, bytes] = await peek(source, tellsFormat);
  const isGzip = head.startsWith('\x1f\x8b');
  if (isGzip) [head, bytes] = await peek(gunzipped(bytes), tellsFormat);

  const packed = format ?? formatOfSignature(head) ?? (named === 'parquet' ? named : undefined);
  if (packed === 'xlsx' || packed === 'parquet') {
    findings.format = packed;
    const file = (!isGzip && options.seekable) || (await gathered(bytes, maxUnpackedBytes / 2));
    const { readPacked } = await (packed === 'xlsx' ? import('./xlsx.ts') : import('./parquet.ts'));
    return yield* readPacked(file, reading);
  }

  const encoding = options.encoding ?? DECLARED_ENCODING.exec(head)?.[1].replace(/^utf-16$/i, 'utf-8') ?? 'utf-8';
  if (!/^utf-?8$/i.test(encoding)) {
    if (isUtf8Text(head)) {
      const message = `it is read as ${encoding}, but its bytes are UTF-8, so its text may be garbled; set --encoding utf-8`;
      findings.notify({ code: 'WRONG_ENCODING', message });
    }
    [head, bytes] = await peek(transcoded(bytes, encoding), tellsFormat);
  }
  const readsFeed = format ? format === 'feed' : isFeed(head) || named === 'feed';
  if (readsFeed) findings.format = 'feed';
  const splitter = readsFeed ? new (await import('./feed.ts')).FeedSplitter(reading) : new SourceSplitter(reading);
  for await (const chunk of bytes) yield splitter.push(chunk);
  splitter.end();
}

/** Text in another encoding is hardly ever valid UTF-8, beyond ASCII. The head may end inside a character. */
function isUtf8Text(head: string): boolean {
  const bytes = Buffer.from(head.slice(0, head.lastIndexOf('\n') + 1) || head, 'latin1');
  return !isAscii(bytes) && isUtf8(bytes);
}
