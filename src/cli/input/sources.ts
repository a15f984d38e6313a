import {
  closeSync,
  createReadStream,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { join, normalize } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { formatOfName, isFeed } from '../../input/files/format.ts';
import type { Seekable } from '../../input/files/reading.ts';
import { listNames } from '../../input/records/limits.ts';
import { printNotice } from '../progress.ts';
import { reportBadInput } from './report.ts';

export interface Source {
  readonly name: string;
  readonly path: string;
  /** Unknown for a pipe. */
  readonly bytes: number | undefined;
}

const READ_BYTES = 256 * 1024;

/**
 * The files behind a command's operands, with folders in the order of their names.
 * It throws for an operand that is not there, before anything has been read.
 */
export function listSources(paths: readonly string[], takeAllFiles: boolean): Source[] {
  if (paths.length === 0) throw new Error('name a file or a folder, or - for standard input');
  return paths.flatMap((path): Source[] => {
    if (path === '-') return [{ name: 'stdin', path, bytes: undefined }];
    let stats: Stats;
    try {
      stats = statSync(path);
    } catch (error) {
      throw new Error(`${path} cannot be read: ${systemReason(error)}`);
    }
    if (!stats.isDirectory()) return [{ name: normalize(path), path, bytes: stats.isFile() ? stats.size : undefined }];

    const files = [...walk(path, new Set())];
    const isWanted = (file: Source): boolean =>
      takeAllFiles || formatOfName(file.name) !== undefined || !/\.\w*[a-z]\w*$/i.test(file.name) || isFeedFile(file);
    const others = files.filter((file) => !isWanted(file)).map(({ name }) => name);
    if (others.length > 0) {
      printNotice(`${path}: left out ${others.length} of other types (${listNames(others)}); --format reads them all`);
    }
    if (others.length === files.length) throw new Error(`${path} holds no files to read`);
    return files.filter(isWanted);
  });
}

/** `visited` keeps a link from leading in circles, or to the same documents twice. */
function* walk(path: string, visited: Set<string>): Generator<Source> {
  try {
    const stats = statSync(path);
    if (stats.isFile()) yield { name: path, path, bytes: stats.size };
    if (!stats.isDirectory() || visited.has(realpathSync(path))) return;
    visited.add(realpathSync(path));
    for (const name of readdirSync(path).sort()) {
      // Excel keeps a lock file beside an open workbook, and Spark its notes beside Parquet files.
      if (!/^(?:\.|~\$|_(?:SUCCESS$|(?:common_)?metadata$|committed_|started_))/.test(name))
        yield* walk(join(path, name), visited);
    }
  } catch (error) {
    reportBadInput(path, `cannot be read: ${systemReason(error)}`);
  }
}

export function pipeChunks({ path }: Source): AsyncIterable<Buffer> {
  return path === '-' ? process.stdin : createReadStream(path);
}

/** Files are read synchronously. For a folder of small files, that is several times faster than a stream for each. */
export class OpenFile implements Seekable {
  readonly size: number;
  readonly #path: string;
  readonly #onRead: (bytes: number) => void;
  #descriptor: number | undefined;

  constructor({ path, bytes = 0 }: Source, onRead: (bytes: number) => void = () => {}) {
    this.size = bytes;
    this.#path = path;
    this.#onRead = onRead;
  }

  read(start: number, length: number): Buffer {
    this.#descriptor ??= openSync(this.#path, 'r');
    // The file may have grown since it was listed.
    const chunk = Buffer.allocUnsafe(start > this.size ? length : Math.min(length, this.size - start + 1));
    const size = readSync(this.#descriptor, chunk, 0, chunk.length, start);
    this.#onRead(size);
    return chunk.subarray(0, size);
  }

  *chunks(): Generator<Buffer> {
    for (let position = 0; ; ) {
      const chunk = this.read(position, READ_BYTES);
      if (chunk.length === 0) return;
      position += chunk.length;
      yield chunk;
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }
}

/** Many kinds of file end in .xml. One that cannot be opened is taken, so that the cause is reported. */
function isFeedFile(source: Source): boolean {
  if (!/\.(?:xml|rdf)$/i.test(source.name)) return false;
  const file = new OpenFile(source);
  try {
    return isFeed(file.read(0, 8192).toString('latin1'));
  } catch {
    return true;
  } finally {
    file.close();
  }
}

/** Such as "no such file or directory". Throws an error that is not the system's. */
export function systemReason(error: unknown): string {
  const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
  if (!known) throw error;
  return known[1];
}
