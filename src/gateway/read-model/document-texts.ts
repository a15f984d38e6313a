import { placeOf } from '../../events/dead-letter-encoder.ts';
import type { Document } from '../../input/document.ts';
import { createDecoder, type Decoder, type FieldOptions } from '../../input/records/record.ts';
import { startOf } from '../../output/text-start.ts';
import type { Log } from '../../storage/log.ts';
import { fetchRecords } from '../../storage/log-range.ts';
import type { DocumentHead } from '../routes/schemas.ts';
import type { RecentDocument } from './recent-window.ts';

const EXCERPT_LENGTH = 160;

/** The similarity window keeps no text. This fetches it from the documents topic on request. */
export class DocumentTexts {
  private readonly log: Log;
  private readonly decode: Decoder;

  constructor(log: Log, fields: FieldOptions) {
    this.log = log;
    this.decode = createDecoder(fields);
  }

  /** Undefined if the topic no longer holds the record. */
  async read(document: RecentDocument): Promise<Document | undefined> {
    for await (const [, content] of this.contentsOf(document.partition, [document])) return content;
    return undefined;
  }

  /** How to show each document in a list: by its title, or else by the start of its text. */
  async heads(documents: readonly RecentDocument[]): Promise<DocumentHead[]> {
    const untitled = documents.filter(({ title, excerpt }) => title === undefined && excerpt === undefined);
    const partitions = [...new Set(untitled.map(({ partition }) => partition))];
    await Promise.all(
      partitions.map(async (partition) => {
        const wanted = untitled.filter((each) => each.partition === partition).sort((a, b) => a.offset - b.offset);
        for await (const [document, { text }] of this.contentsOf(partition, wanted)) {
          document.excerpt = startOf(text.trimStart(), EXCERPT_LENGTH);
        }
        for (const document of wanted) document.excerpt ??= '';
      }),
    );
    return documents.map(({ id, title, group, fields, time, excerpt }) => ({
      id,
      title,
      group,
      fields: fields && JSON.parse(fields),
      timestamp: new Date(time).toISOString(),
      excerpt: excerpt || undefined,
    }));
  }

  /** Those of a partition's documents whose records are still there. 0.1.1 counted an input topic's where they lay. */
  private async *contentsOf(
    partition: number,
    documents: readonly RecentDocument[],
  ): AsyncIterable<[RecentDocument, Document]> {
    const { log } = this;
    const missing = new Set(documents);
    for (const topic of log.hasInput ? ['documents', 'input'] : ['documents']) {
      if (missing.size === 0 || (log.hasInput && !(await log.bounds(topic))[partition])) continue;
      for await (const [document, record] of fetchRecords(log, partition, [...missing], topic)) {
        const decoded = record && this.decode(record, () => placeOf(log.nameOf(topic), partition, record.offset));
        // Producers may set a record's time, so a recreated topic can hold another document with the same offset and time.
        if (decoded?.kind !== 'document' || decoded.id !== document.id) continue;
        missing.delete(document);
        yield [document, decoded];
      }
    }
  }
}
