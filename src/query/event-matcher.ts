import type { EventKind } from '../events/event-kind.ts';
import { sourceOf } from '../events/event-source.ts';
import type { NewRecord } from '../storage/log.ts';
import type { QueryLanguage } from './language.ts';
import type { Query } from './query.ts';
import { QueryIndex } from './query-index.ts';
import type { DocumentPlace, DocumentSource } from './source-documents.ts';
import type { Subject } from './subject.ts';
import { Turns } from './turns.ts';

/** An event that some queries cannot decide without its document. */
interface OpenEvent {
  readonly position: number;
  readonly place: DocumentPlace;
  readonly subject: Subject;
  readonly queries: readonly Query[];
}

/** So many documents are held at a time. */
const READ_AT_ONCE = 200;

export function indexOf(queries: Iterable<Query>): QueryIndex<Query> {
  const index = new QueryIndex<Query>();
  for (const query of queries) index.set(query, query);
  return index;
}

/** Finds the events of one topic that queries match. It reads a document only if its event's terms cannot decide. */
export class EventMatcher {
  private readonly language: QueryLanguage;
  private readonly kind: EventKind;
  private readonly source: DocumentSource;

  constructor(language: QueryLanguage, kind: EventKind, source: DocumentSource) {
    this.language = language;
    this.kind = kind;
    this.source = source;
  }

  /** For each query that matches any of the records: those, in order. They must be redacted already. */
  async route<R extends NewRecord>(records: readonly R[], index: QueryIndex<Query>): Promise<Map<Query, R[]>> {
    const turns = new Turns();
    const matches: Query[][] = [];
    const open: OpenEvent[] = [];
    for (const [position, record] of index.size > 0 ? records.entries() : []) {
      if (!record.value) continue;
      if (turns.isOver) await turns.next();
      const source = sourceOf(record);
      const searchable = this.kind.subject(record.value.toString());
      const subject = this.language.subjectOf(searchable, source?.isPruned);
      const { matched, undecided } = index.match(subject);
      matches[position] = matched;
      if (undecided.length === 0) continue;
      if (source && 'id' in searchable) {
        open.push({ position, place: { ...source, id: searchable.id }, subject, queries: undecided });
      } else for (const query of undecided) if (query.guess(subject)) matched.push(query);
    }
    for (let from = 0; from < open.length; from += READ_AT_ONCE) {
      const events = open.slice(from, from + READ_AT_ONCE);
      const documents = await this.source.read(events.map(({ place }) => place));
      for (const [i, { position, subject, queries }] of events.entries()) {
        if (turns.isOver) await turns.next();
        const document = documents[i];
        const known = document ? this.language.textSubject(document) : subject;
        for (const query of queries) if (query.guess(known)) matches[position].push(query);
      }
    }
    const routed = new Map<Query, R[]>();
    matches.forEach((queries, position) => {
      for (const query of queries) routed.get(query)?.push(records[position]) ?? routed.set(query, [records[position]]);
    });
    return routed;
  }

  /** The same for one query. */
  filter(query: Query): <R extends NewRecord>(records: readonly R[]) => Promise<R[]> {
    const index = indexOf([query]);
    return async (records) => (await this.route(records, index)).get(query) ?? [];
  }
}
