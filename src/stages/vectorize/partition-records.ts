import { placeOf } from '../../events/dead-letter-encoder.ts';
import type { Decoded, Deletion, Document } from '../../input/document.ts';
import { createDecoder, type Decoder } from '../../input/records/record.ts';
import type { LogRecord } from '../../storage/log.ts';
import { fetchRecords } from '../../storage/log-range.ts';
import { inForce, inheritedLegacy, type Legacy, type Schedule, type VectorizeMetadata } from './checkpoint.ts';
import type { VectorizeContext } from './context.ts';
import { hasId, homeOf } from './ids/home.ts';
import type { Version } from './ids/version.ts';

export interface DecodedRecord {
  readonly record: LogRecord;
  readonly position: number;
  readonly decoded: Decoded;
  /**
   * `count` is the usual one. `forward` is for an id whose home is another partition. The rest come from the migration
   * of 0.1.1's records and give no event: `recount` counts a copy of one, `adopt` takes over an id that was counted in
   * another partition, and `skip` is for whichever of those two this generation has no use for.
   */
  readonly action: 'count' | 'forward' | 'recount' | 'adopt' | 'skip';
}

/** Reads one partition's records as its checkpoint says that they are to be read. */
export class PartitionRecords {
  private readonly decoders: Schedule<Decoder>;
  private readonly inherited: Legacy | undefined;

  constructor(
    private readonly context: VectorizeContext,
    readonly partition: number,
    private readonly metadata: VectorizeMetadata,
  ) {
    this.decoders = metadata.fields.map(([from, fields], index, { length }) => {
      return [from, createDecoder(fields, index === length - 1 ? context.options.watch : undefined)] as const;
    });
    this.inherited = inheritedLegacy(metadata);
  }

  read(record: LogRecord): DecodedRecord {
    const { inherited } = this;
    const position = record.offset + this.metadata.base;
    const kind = record.route?.kind;
    if (kind === 'revision') {
      const decoded: Deletion = { kind: 'deletion', id: String(record.key) };
      return { record, position, decoded, action: inherited ? 'adopt' : 'skip' };
    }
    const decoded = this.decode(record, position, this.context.topic);
    if (kind === 'history') return { record, position, decoded, action: inherited ? 'skip' : 'recount' };
    const stays =
      decoded.kind === 'rejection' ||
      (inherited && position < inherited.end) ||
      this.homeOf(decoded) === this.partition;
    return { record, position, decoded, action: stays ? 'count' : 'forward' };
  }

  decode(record: LogRecord, position: number, topic: string): Decoded {
    const decoded = inForce(this.decoders, position).value(record, () => placeOf(topic, this.partition, record.offset));
    // Within one run over files, a path and a line name one document. So a file that is given twice counts once.
    const isNamed = !this.context.log && record.origin && decoded.kind === 'document' && !decoded.revisable;
    return isNamed ? { ...decoded, revisable: true } : decoded;
  }

  homeOf(decoded: Document | Deletion): number {
    return hasId(decoded) ? this.homeOfId(decoded.id) : this.partition;
  }

  homeOfId(id: string): number {
    return homeOf(id, this.metadata.homes, this.context.topic);
  }

  /** Each version whose record the topic still has, with that record. */
  async *fetch<V extends Version>(versions: readonly V[]): AsyncIterable<[V, LogRecord]> {
    const { log } = this.context;
    const { base, legacy } = this.metadata;
    const sorted = versions.toSorted((a, b) => a.position - b.position);
    const sources = [{ topic: 'documents', base, versions: sorted.filter(({ position }) => position >= base) }];
    if (legacy?.topic === 'input' && log?.hasInput) {
      sources.push({ ...legacy, versions: sorted.filter(({ position }) => position < legacy.end) });
    }
    for (const source of sources) {
      const wanted = source.versions.map((version) => {
        return { version, offset: version.position - source.base, arrival: version.time || undefined };
      });
      if (!log || wanted.length === 0) continue;
      for await (const [{ version }, record] of fetchRecords(log, this.partition, wanted, source.topic)) {
        if (record) yield [version, record];
      }
    }
  }
}
