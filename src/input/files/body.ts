import { pipeline } from 'node:stream';
import type { NewRecord } from '../../storage/log.ts';
import type { Decoded, Rejection } from '../document.ts';
import { Refusal } from '../records/limits.ts';
import { createDecoder } from '../records/record.ts';
import { type SourceOptions, SourceSplitter } from './source.ts';

export interface BodyOptions extends SourceOptions {
  /** A file's name. It makes each record's `origin`; without it, records have none. */
  readonly name?: string | undefined;
  /** Any that iconv-lite knows. The default is UTF-8. */
  readonly encoding?: string | undefined;
}

/** A record, or the reason why a line is none. `line` is 0 for what concerns the whole source. */
export type SplitItem = { readonly line: number; readonly origin: string | undefined } & (
  | (NewRecord & { readonly rejection?: undefined })
  | { readonly rejection: Rejection }
);

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** The records of a file or a request's body, in order, as each chunk completes them. Gzip is undone on the way. */
export async function* splitBody(chunks: Chunks, options: BodyOptions): AsyncGenerator<SplitItem[]> {
  const { name, encoding = 'utf-8' } = options;
  let items: SplitItem[] = [];
  let lastLine = -1;
  let onLine = 0;
  function originOf(line: number): string | undefined {
    onLine = line === lastLine ? onLine + 1 : 1;
    lastLine = line;
    if (name === undefined || line === 0) return name;
    return onLine === 1 ? `${name}:${line}` : `${name}:${line}#${onLine}`;
  }
  const splitter = new SourceSplitter(options, {
    record: (line, value, canonical) => items.push({ line, origin: originOf(line), key: null, value, canonical }),
    reject: (line, rejection) => items.push({ line, origin: originOf(line), rejection }),
  });
  try {
    const bytes = gunzipped(chunks);
    for await (const chunk of /^utf-?8$/i.test(encoding) ? bytes : transcoded(bytes, encoding)) {
      splitter.push(chunk);
      if (items.length > 0) yield items;
      items = [];
    }
    splitter.end();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    items.push({ line: 0, origin: name, rejection: error });
  }
  if (items.length > 0) yield items;
}

/** As `splitBody`, decoded. With no `name`, a document that has no id gets an empty one, which `toRecord` leaves out. */
export async function* decodeBody(
  chunks: Chunks,
  options: BodyOptions,
): AsyncGenerator<{ line: number; decoded: Decoded; record?: NewRecord }[]> {
  const decode = createDecoder(options.fields);
  for await (const items of splitBody(chunks, options)) {
    yield items.map((item) => {
      if (item.rejection) return { line: item.line, decoded: item.rejection };
      const decoded = decode(item, () => '');
      return { line: item.line, decoded, record: decoded.kind === 'rejection' ? item : undefined };
    });
  }
}

const CHUNK_BYTES = 256 * 1024;

async function* gunzipped(chunks: Chunks): AsyncGenerator<Buffer> {
  const source = sliced(chunks);
  try {
    const first = await source.next();
    if (first.done) return;
    const all = (async function* (): AsyncGenerator<Buffer> {
      yield first.value;
      yield* source;
    })();
    if (first.value[0] !== 0x1f || (first.value[1] ?? 0x8b) !== 0x8b) return yield* all;
    const { createGunzip } = await import('node:zlib');
    // The reader of the last stream gets every stream's error.
    yield* pipeline(all, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    throw new Refusal('BINARY', `the gzip data is damaged or cut short (${message}), so the rest was not read`);
  } finally {
    void source.return(undefined);
  }
}

/** A chunk's records are held at once, so a body that comes whole is taken a part at a time. */
async function* sliced(chunks: Chunks): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) yield chunk.subarray(at, at + CHUNK_BYTES);
  }
}

/** Node's own TextDecoder silently misreads the Hangul that CP949 adds to EUC-KR. */
async function* transcoded(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<Buffer> {
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(encoding)) {
    throw new Refusal('INVALID_ENCODING', `--encoding ${encoding} is unknown; try cp949, utf-16 or windows-1252`);
  }
  const decoder = iconv.getDecoder(encoding);
  for await (const chunk of chunks) yield markUndecoded(decoder.write(chunk));
  yield markUndecoded(decoder.end() ?? '');
}

/** What did not decode becomes invalid UTF-8, so that its line alone is rejected, by its number. */
function markUndecoded(text: string): Buffer {
  const bytes = Buffer.from(text);
  for (let at = bytes.indexOf('\ufffd'); at >= 0; at = bytes.indexOf('\ufffd', at)) bytes[at] = 0xff;
  return bytes;
}
