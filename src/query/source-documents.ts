import { placeOf } from '../events/dead-letter-encoder.ts';
import type { Document } from '../input/document.ts';
import { createDecoder, type Decoder, type FieldOptions } from '../input/records/record.ts';
import type { Log } from '../storage/log.ts';
import { fetchRecords } from '../storage/log-range.ts';

/** Where a document's record is in the documents topic, and when that was written. */
export interface DocumentPlace {
  readonly id: string;
  readonly partition: number;
  readonly offset: number;
  readonly arrival?: number;
}

export interface DocumentSource {
  /** In the order of `places`. A document is undefined if its record is gone. It may have been deleted. */
  read(places: readonly DocumentPlace[]): Promise<(Document | undefined)[]>;
}

/** Gives the decoder for a record, where the field settings are not known beforehand. */
export type DecoderFinder = (place: DocumentPlace) => Promise<Decoder>;

/** Events and the ordered log hold no text. This fetches it from the documents topic. */
export class SourceDocuments implements DocumentSource {
  private readonly log: Log;
  private readonly decoderFor: DecoderFinder;

  constructor(log: Log, fields: FieldOptions | DecoderFinder) {
    this.log = log;
    if (typeof fields === 'function') this.decoderFor = fields;
    else {
      const decoder = Promise.resolve(createDecoder(fields));
      this.decoderFor = () => decoder;
    }
  }

  async read(places: readonly DocumentPlace[]): Promise<(Document | undefined)[]> {
    const found = new Map<DocumentPlace, Document>();
    const sorted = places.toSorted((a, b) => a.offset - b.offset);
    const partitions = new Set(places.map(({ partition }) => partition));
    await Promise.all(Array.from(partitions, (partition) => this.readPartition(partition, sorted, found)));
    return places.map((place) => found.get(place));
  }

  /** 0.1.1 counted an input topic's records where they lay. */
  private async readPartition(
    partition: number,
    places: readonly DocumentPlace[],
    found: Map<DocumentPlace, Document>,
  ): Promise<void> {
    const { log } = this;
    for (const topic of log.hasInput ? ['documents', 'input'] : ['documents']) {
      const missing = places.filter((place) => place.partition === partition && !found.has(place));
      if (missing.length === 0 || (log.hasInput && !(await log.bounds(topic))[partition])) continue;
      for await (const [place, record] of fetchRecords(log, partition, missing, topic)) {
        if (!record) continue;
        const decoded = (await this.decoderFor(place))(record, () =>
          placeOf(log.nameOf(topic), partition, record.offset),
        );
        // Producers may set a record's time, so a recreated topic can hold another document with the same offset and time.
        if (decoded.kind === 'document' && decoded.id === place.id) found.set(place, decoded);
      }
    }
  }
}
