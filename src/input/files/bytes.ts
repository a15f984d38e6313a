import { pipeline } from 'node:stream';
import { excerpt, Refusal, sizeName } from '../records/limits.ts';
import type { Seekable } from './reading.ts';

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

const CHUNK_BYTES = 256 * 1024;
const MAX_HEAD_BYTES = 65_536;

/** The first bytes, once `isEnough` says so of them, and then the whole stream again. */
export async function peek(
  source: AsyncGenerator<Buffer>,
  isEnough: (head: string) => boolean,
): Promise<[head: string, all: AsyncGenerator<Buffer>]> {
  const seen: Buffer[] = [];
  let head = '';
  do {
    const next = await source.next();
    if (next.done) break;
    seen.push(next.value);
    head += next.value.toString('latin1', 0, MAX_HEAD_BYTES);
  } while (head.length < MAX_HEAD_BYTES && !isEnough(head));
  async function* all(): AsyncGenerator<Buffer> {
    yield* seen.splice(0);
    yield* source;
  }
  return [head, all()];
}

/** A chunk's records are held at once, so a body that comes whole is taken a part at a time. */
export async function* sliced(chunks: Chunks): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) yield chunk.subarray(at, at + CHUNK_BYTES);
  }
}

export async function* gunzipped(packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { createGunzip } = await import('node:zlib');
  try {
    // The reader of the last stream gets every stream's error.
    yield* pipeline(packed, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    throw new Refusal('BINARY', `the gzip data is damaged or cut short (${message}), so the rest was not read`);
  }
}

/** Node's own TextDecoder silently misreads the Hangul that CP949 adds to EUC-KR. */
export async function* transcoded(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<Buffer> {
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(encoding)) {
    throw new Refusal(
      'INVALID_ENCODING',
      `the encoding ${excerpt(encoding)} is unknown; set --encoding to one such as cp949, utf-16 or windows-1252`,
    );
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

export function inMemory(bytes: Buffer): Seekable {
  return { size: bytes.length, read: (start, length) => bytes.subarray(start, start + length) };
}

export async function gathered(chunks: AsyncIterable<Buffer>, limit: number): Promise<Seekable> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) {
      throw new Refusal(
        'TOO_LARGE',
        `piped or gzipped, this format has a limit of ${sizeName(limit)}; give it as a plain file`,
      );
    }
    parts.push(chunk);
  }
  return inMemory(Buffer.concat(parts));
}
