import { hash } from 'node:crypto';
import { join } from 'node:path';
import { asBinary, type Database as LmdbDatabase, open, type RootDatabase } from 'lmdb';
import { checkFormat, StreamError } from '../../storage/errors.ts';
import { compress, decompress, isCompressed } from './compression.ts';
import { checkHeader, checkLength } from './data-file.ts';
import { otherProcesses } from './folder-lock.ts';
import { type LocalMap, type LocalStorage, PAGE_ENTRIES } from './local-storage.ts';
import { ReaderWatch } from './reader-watch.ts';

export const DATA_FILE = 'termstream.mdb';
/** Format 2 may compress blocks and the values of tables. It reads those of format 1 as they are. */
const FORMAT = 2;
/** An LMDB key has at most 1,978 bytes, and a UTF-16 code unit needs up to three. */
const MAX_KEY_UNITS = 600;
const HASHED = '\uffff#';
const DAMAGED = /^MDB_(CORRUPTED|PAGE_NOTFOUND|INVALID|VERSION_MISMATCH)|^Decompression failed/;
const NO_SPACE = /no space left|quota exceeded|file too large|input\/output error/i;

const plainKeys = {
  writeKey: (key: string, target: Buffer, start: number): number => start + target.write(key, start),
  readKey: (source: Buffer, start: number, end: number): string => source.toString('utf8', start, end),
};

/** The data folder's one LMDB file. The log and the counts share it, so neither is lost without the other. */
export class Database implements LocalStorage {
  readonly folder: string;
  /** Consecutive records. The key is their topic and the offset after the last one. */
  readonly blocks: LmdbDatabase<Buffer, [string, number]>;
  private readonly root: RootDatabase;
  private readonly readers: ReaderWatch;
  private readonly maps: LmdbDatabase<unknown, string>;
  /** The format is raised by the first write, so that reading leaves a folder of 0.1.1 as it is. */
  private isFormerFormat: boolean;

  constructor(folder: string) {
    this.folder = folder;
    const path = join(folder, DATA_FILE);
    try {
      checkHeader(path);
      // Every commit is flushed before it returns, so what was acknowledged survives even a power cut.
      this.root = open({ path, overlappingSync: false, maxDbs: 2 });
      checkLength(path, this.root);
      this.readers = new ReaderWatch(this.root, path);
      this.blocks = this.root.openDB('blocks', { encoding: 'binary' });
      this.maps = this.root.openDB('maps', { keyEncoder: plainKeys } as object);
      const meta = this.map<number>('meta');
      const format = this.read(() => meta.get('format'));
      if (format === undefined) this.root.transactionSync(() => meta.set('format', FORMAT));
      this.isFormerFormat = format === 1;
      if (!this.isFormerFormat) checkFormat(`The data folder ${folder}`, format ?? FORMAT, FORMAT);
    } catch (error) {
      throw this.explain(error);
    }
  }

  map<T>(name: string): LocalMap<T> {
    return new StoredMap(this.maps as LmdbDatabase<T | [string, T], string>, name);
  }

  drop(name: string): void {
    this.map(name).clear();
  }

  read<T>(look: () => T): T {
    // Another thread may have written since this one last looked.
    this.root.resetReadTxn();
    try {
      return look();
    } catch (error) {
      throw this.explain(error);
    } finally {
      // LMDB would keep the read open until the next timer, and this thread may block before that.
      this.root.resetReadTxn();
    }
  }

  async write<T>(change: () => T): Promise<T> {
    try {
      this.readers.beforeWrite();
      if (this.isFormerFormat) this.root.transactionSync(() => this.map('meta').set('format', FORMAT));
      this.isFormerFormat = false;
      return this.root.transactionSync(change);
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** Copies every map into another database. */
  copyMapsTo(copy: Database): Promise<void> {
    return copy.write(() => {
      for (const key of this.maps.getKeys({ start: '\x01', end: '\uffff' }))
        copy.maps.putSync(key, asBinary(this.maps.getBinary(key) as Buffer));
    });
  }

  /** The ids of the other processes that have the file open. */
  otherReaders(): number[] {
    return otherProcesses(this.root);
  }

  close(): Promise<void> {
    return this.root.close();
  }

  private explain(error: unknown): unknown {
    if (error instanceof Error && DAMAGED.test(error.message)) {
      const message = `The data file in ${this.folder} is damaged (${error.message}). Restore the folder from a backup.`;
      return new StreamError('CORRUPT', message, { cause: error });
    }
    // LMDB reports a write that was cut short as an input/output error.
    if (!(error instanceof Error && NO_SPACE.test(error.message))) return error;
    const message = `The disk that holds ${this.folder} is full or failing (${error.message}). Nothing acknowledged is lost: free some space and start again.`;
    return new StreamError('DISK_FULL', message, { cause: error });
  }
}

/** The keys with one prefix. A key too long for LMDB is stored by its hash, with the key beside the value. */
class StoredMap<T> implements LocalMap<T> {
  private readonly db: LmdbDatabase<T | [string, T], string>;
  private readonly prefix: string;
  private readonly end: string;
  private lastPaged: string | undefined;

  constructor(db: LmdbDatabase<T | [string, T], string>, name: string) {
    this.db = db;
    this.prefix = `${name}\x01`;
    this.end = `${name}\x02`;
  }

  get(key: string): T | undefined {
    const stored = this.db.get(this.keyOf(key));
    return unpacked(isPlain(key) ? (stored as T) : (stored as [string, T] | undefined)?.[1]);
  }

  set(key: string, value: T): void {
    const stored = ((Buffer.isBuffer(value) && compress(value)) || value) as T;
    this.db.putSync(this.keyOf(key), isPlain(key) ? stored : [key, stored]);
  }

  delete(key: string): void {
    this.db.removeSync(this.keyOf(key));
  }

  clear(): void {
    for (const key of [...this.db.getKeys({ start: this.prefix, end: this.end })]) this.db.removeSync(key);
  }

  entries(): Iterable<[string, T]> {
    return this.db.getRange({ start: this.prefix, end: this.end }).map(({ key, value }) => this.entryOf(key, value));
  }

  nextPage(): [string, T][] {
    const range = { start: this.lastPaged ?? this.prefix, exclusiveStart: this.lastPaged !== undefined, end: this.end };
    const found = [...this.db.getRange({ ...range, limit: PAGE_ENTRIES })];
    this.lastPaged = found.at(-1)?.key;
    return found.map(({ key, value }) => this.entryOf(key, value));
  }

  private keyOf(key: string): string {
    return this.prefix + (isPlain(key) ? key : HASHED + hash('sha256', key, 'base64'));
  }

  private entryOf(stored: string, value: T | [string, T]): [string, T] {
    const key = stored.slice(this.prefix.length);
    const [name, own] = isPlain(key) ? [key, value as T] : (value as [string, T]);
    return [name, unpacked(own)];
  }
}

function unpacked<T>(stored: T): T {
  return isCompressed(stored) ? (decompress(stored) as T) : stored;
}

function isPlain(key: string): boolean {
  return key.length <= MAX_KEY_UNITS && !key.startsWith(HASHED);
}
