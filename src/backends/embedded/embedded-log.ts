import { setImmediate } from 'node:timers/promises';
import { BroadcastChannel } from 'node:worker_threads';
import type { Diagnostic } from '../../storage/diagnostic.ts';
import { StreamError } from '../../storage/errors.ts';
import {
  type Batch,
  type Checkpoint,
  type Claim,
  DEFAULT_READ_BYTES,
  type Log,
  type LogRecord,
  type Member,
  type NewRecord,
  type Output,
  type PartitionBounds,
  type PartitionReader,
  type RecordEdit,
  type Topic,
  type TopicDefinition,
} from '../../storage/log.ts';
import { DOCUMENT_BLOCK_BYTES, packBlock, packBlocks, timeOf, unpackBlock } from './blocks.ts';
import type { Database } from './database.ts';
import type { LocalMap } from './local-storage.ts';

/** LMDB holds a transaction's pages in memory. */
const COPY_BYTES = 32 * 2 ** 20;
/** These topics drop a record only after every stage has read it. No stage commits in the rules, so they stay. */
const STAGE_INPUTS: readonly Topic[] = ['documents', 'ordered', 'rules'];

interface Extent {
  start: number;
  end: number;
  bytes: number;
}

interface Group {
  /** Rises with each claim. */
  readonly epoch: number;
  /** The stored format calls the metadata `note`. */
  readonly checkpoint?: { readonly offset: number; readonly note: string };
}

function checkpointOf(group: Group | undefined): Checkpoint | undefined {
  return group?.checkpoint && { offset: group.checkpoint.offset, metadata: group.checkpoint.note };
}

/** The log in LMDB. Each topic has one partition, and drops its oldest records past a size. Threads may share it. */
export class EmbeddedLog implements Log {
  private readonly database: Database;
  private readonly namespace: string;
  private readonly topicBytes: number;
  private readonly unlock: (() => Promise<void>) | undefined;
  private readonly extents: LocalMap<Extent>;
  private readonly channel: BroadcastChannel;
  private readonly waiters = new Set<(topic: Topic) => void>();

  constructor(database: Database, namespace: string, topicBytes: number, unlock?: () => Promise<void>) {
    this.unlock = unlock;
    this.database = database;
    this.namespace = namespace;
    this.topicBytes = topicBytes;
    this.extents = database.map('extents');
    this.channel = new BroadcastChannel(`termstream ${database.folder}`);
    this.channel.onmessage = (event): void => this.wake((event as MessageEvent).data);
    this.channel.unref();
  }

  nameOf(topic: Topic): string {
    return `${this.namespace}.${topic}`;
  }

  async bounds(topic: Topic): Promise<PartitionBounds[]> {
    const { start, end } = this.database.read(() => this.extentOf(topic));
    return [{ partition: 0, start, end }];
  }

  append(topic: Topic, records: readonly NewRecord[]): Promise<void> {
    return this.write([{ topic, partition: 0, records }], () => {});
  }

  reader(topic: Topic): PartitionReader {
    return {
      read: async (from, { waitMs, maxBytes = DEFAULT_READ_BYTES, signal }) => {
        // Reading is synchronous, so without this a reader with a backlog would block timers and sockets.
        await setImmediate();
        const batch = this.database.read(() => this.fetch(topic, from, maxBytes));
        if (batch.records.length > 0 || waitMs === 0 || signal?.aborted) return batch;
        await this.changeOf(topic, waitMs, signal);
        return signal?.aborted ? batch : this.database.read(() => this.fetch(topic, from, maxBytes));
      },
      close: async () => {},
    };
  }

  async checkpoints(group: string, topic: Topic): Promise<Map<number, Checkpoint>> {
    const checkpoint = this.database.read(() => checkpointOf(this.groupsOf(topic).get(group)));
    return new Map(checkpoint ? [[0, checkpoint]] : []);
  }

  async claim(group: string, topic: Topic): Promise<Claim> {
    const groups = this.groupsOf(topic);
    const own = await this.database.write((): Group => {
      const before = groups.get(group);
      const after = { epoch: (before?.epoch ?? 0) + 1, checkpoint: before?.checkpoint };
      groups.set(group, after);
      return after;
    });
    return {
      checkpoint: checkpointOf(own),
      commit: (outputs, { offset, metadata }) =>
        this.write(outputs, () => {
          if (groups.get(group)?.epoch !== own.epoch)
            throw new StreamError('CONFLICT', `A later claim holds ${group}.`);
          groups.set(group, { epoch: own.epoch, checkpoint: { offset, note: metadata } });
          this.trim(topic);
        }),
    };
  }

  async join(_group: string, _topic: Topic, member: Member): Promise<void> {
    member.onStanding();
    await member.work({ partition: 0, signal: member.signal, confirm: async () => {} });
  }

  async limitAge(topics: readonly TopicDefinition[], ms: number): Promise<Diagnostic[]> {
    const oldest = Date.now() - ms;
    const isOld = (packed: Buffer): boolean => timeOf(packed) < oldest;
    for (const { name, permanent } of topics) {
      if (!permanent) await this.database.write(() => this.dropWhile(name, this.extentOf(name).end, isOld));
    }
    return [];
  }

  /** Copies every topic into a database that has this one's maps. `edit` returns a record itself to keep it as it is. */
  async copyTo(copy: Database, edit: RecordEdit): Promise<void> {
    for (const [topic, extent] of [...this.extents.entries()]) {
      let bytes = 0;
      for (let from = extent.start; from < extent.end; ) {
        await copy.write(() => {
          for (const limit = bytes + COPY_BYTES; from < extent.end && bytes < limit; ) {
            const { records, next } = this.fetch(topic, from, 1);
            const packed = this.database.blocks.getBinary([topic, next]) as Buffer;
            const edited = records.map((record) => edit(topic, record));
            const isSame = edited.every((record, i) => record === records[i]);
            const block = isSame ? packed : packBlock(timeOf(packed), edited);
            copy.blocks.putSync([topic, next], block);
            bytes += block.length;
            from = next;
          }
        });
      }
      await copy.write(() => copy.map<Extent>('extents').set(topic, { ...extent, bytes }));
    }
  }

  /** Closes the whole folder. */
  async close(): Promise<void> {
    this.channel.close();
    await this.database.close();
    await this.unlock?.();
  }

  private async write(outputs: readonly Output[], first: () => void): Promise<void> {
    // Packed before the transaction, which other threads wait for.
    const packed = outputs.map(({ topic, records }) => ({
      topic,
      blocks: packBlocks(records, topic === 'documents' ? DOCUMENT_BLOCK_BYTES : undefined),
    }));
    await this.database.write(() => {
      first();
      for (const { topic, blocks } of packed) {
        const extent = this.extentOf(topic);
        for (const { size, bytes } of blocks) {
          extent.end += size;
          extent.bytes += bytes.length;
          this.database.blocks.putSync([topic, extent.end], bytes);
        }
        this.extents.set(topic, extent);
        this.trim(topic);
      }
    });
    for (const { topic } of outputs) {
      this.channel.postMessage(topic);
      this.wake(topic);
    }
  }

  /** The last record stays, whatever its size. */
  private trim(topic: Topic): void {
    const { bytes, end } = this.extentOf(topic);
    if (bytes > this.topicBytes) this.dropWhile(topic, end - 1, (_, extent) => extent.bytes > this.topicBytes);
  }

  /** Drops the oldest blocks that end by the offset `upTo`, for as long as `test` holds. */
  private dropWhile(topic: Topic, upTo: number, test: (packed: Buffer, extent: Extent) => boolean): void {
    const extent = this.extentOf(topic);
    let unread = upTo;
    if (STAGE_INPUTS.includes(topic)) {
      const offsets = [...this.groupsOf(topic).entries()].map(([, { checkpoint }]) => checkpoint?.offset ?? 0);
      unread = offsets.length > 0 ? Math.min(unread, ...offsets) : 0;
    }
    const { blocks } = this.database;
    const dropped: [string, number][] = [];
    for (const key of blocks.getKeys({ start: [topic, 0], end: [topic, unread + 1] })) {
      const packed = blocks.getBinary(key) as Buffer;
      if (!test(packed, extent)) break;
      extent.bytes -= packed.length;
      extent.start = key[1];
      dropped.push(key);
    }
    for (const key of dropped) blocks.removeSync(key);
    this.extents.set(topic, extent);
  }

  private fetch(topic: Topic, from: number, maxBytes: number): Batch {
    const { start, end } = this.extentOf(topic);
    if (from < start || from > end) {
      throw new StreamError('OUT_OF_RANGE', `${this.nameOf(topic)} holds offsets ${start} to ${end}, and not ${from}.`);
    }
    const { blocks } = this.database;
    const records: LogRecord[] = [];
    let bytes = 0;
    for (const key of blocks.getKeys({ start: [topic, from + 1], end: [topic, end + 1] })) {
      const { time, rows, size } = unpackBlock(blocks.getBinary(key) as Buffer);
      const first = key[1] - rows.length;
      for (let i = Math.max(from - first, 0); i < rows.length; i++) {
        const [key, value, origin, canonical, route] = rows[i];
        records.push({ key, value, origin, canonical, route, offset: first + i, time: route?.time ?? time });
      }
      bytes += size;
      if (bytes >= maxBytes) break;
    }
    return { records, next: from + records.length, end };
  }

  private changeOf(topic: Topic, waitMs: number, signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        this.waiters.delete(waiter);
        signal?.removeEventListener('abort', done);
        resolve();
      };
      const waiter = (changed: Topic): void => (changed === topic ? done() : undefined);
      const timer = setTimeout(done, waitMs);
      this.waiters.add(waiter);
      signal?.addEventListener('abort', done);
    });
  }

  private wake(topic: Topic): void {
    for (const waiter of this.waiters) waiter(topic);
  }

  private extentOf(topic: Topic): Extent {
    return this.extents.get(topic) ?? { start: 0, end: 0, bytes: 0 };
  }

  private groupsOf(topic: Topic): LocalMap<Group> {
    return this.database.map(`groups:${topic}`);
  }
}
