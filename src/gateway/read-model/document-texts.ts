import type { Document } from '../../input/document.ts';
import type { FieldOptions } from '../../input/records/record.ts';
import { startOf } from '../../output/text-start.ts';
import { SourceDocuments } from '../../query/source-documents.ts';
import type { Log } from '../../storage/log.ts';
import type { DocumentHead } from '../routes/schemas.ts';
import type { RecentDocument } from './recent-window.ts';

const EXCERPT_LENGTH = 160;

/** The similarity window keeps no text. This fetches it from the documents topic on request. */
export class DocumentTexts {
  readonly source: SourceDocuments;

  constructor(log: Log, fields: FieldOptions) {
    this.source = new SourceDocuments(log, fields);
  }

  /** Undefined if the topic no longer holds the record. */
  async read(document: RecentDocument): Promise<Document | undefined> {
    return (await this.source.read([document]))[0];
  }

  /** How to show each document in a list: by its title, or else by the start of its text. */
  async heads(documents: readonly RecentDocument[]): Promise<DocumentHead[]> {
    const untitled = documents.filter(({ title, excerpt }) => title === undefined && excerpt === undefined);
    for (const [i, content] of (await this.source.read(untitled)).entries()) {
      untitled[i].excerpt = startOf(content?.text.trimStart() ?? '', EXCERPT_LENGTH);
    }
    return documents.map(({ id, title, group, fields, time, excerpt }) => ({
      id,
      title,
      group,
      fields: fields && JSON.parse(fields),
      timestamp: new Date(time).toISOString(),
      excerpt: excerpt || undefined,
    }));
  }
}
