import type { AnalyzerFactory } from '../analysis/analyzer.ts';
import type { EventKind, Searchable } from '../events/event-kind.ts';
import type { Document } from '../input/document.ts';
import type { OrderedEntry } from '../storage/ordered-entry.ts';
import { compileQuery } from './compiler.ts';
import { layoutOf } from './highlight.ts';
import type { Query } from './query.ts';
import { EntrySubject, Subject, TextSubject } from './subject.ts';
import { TokenReader } from './token-reader.ts';

export interface MarkedText {
  /** As the analyzer reads it: without markup, links and personal numbers. */
  readonly text: string;
  /** One for each token that has a term, in order. */
  readonly marks: { start: number; end: number; term: string }[];
}

/** Makes queries, and the subjects that they are tested against. Take a subject once for any number of queries. */
export class QueryLanguage {
  readonly reader: TokenReader;

  /** The analyzer must have the settings that the workers have. */
  constructor(newAnalyzer: AnalyzerFactory) {
    this.reader = new TokenReader(newAnalyzer);
  }

  /** Throws a `QueryError`. */
  compile(query: string): Query {
    return compileQuery(query, this.reader);
  }

  entrySubject(dictionary: readonly string[], entry: OrderedEntry): Subject {
    return new EntrySubject(this.reader, dictionary, entry);
  }

  textSubject({ title, text, group, author }: Pick<Document, 'title' | 'text' | 'group' | 'author'>): TextSubject {
    return new TextSubject(this.reader, { title, text, author, groups: [group] });
  }

  /** `event` is the record's value, as the stage wrote it. `isPruned` says that it lacks some of the document's terms. */
  eventSubject(kind: EventKind, event: Buffer, isPruned = false): Subject {
    return this.subjectOf(kind.subject(event.toString()), isPruned);
  }

  subjectOf(searchable: Searchable, isPruned = false): Subject {
    if ('terms' in searchable) return new Subject(this.reader, searchable.terms, searchable, !isPruned);
    return new TextSubject(this.reader, searchable);
  }

  marks(given: string): MarkedText {
    const subject = this.textSubject({ text: given });
    const { text, starts } = layoutOf(subject);
    const marks = subject.written.flatMap(({ term, written }, i) =>
      term === '' || starts[i] < 0 ? [] : { start: starts[i], end: starts[i] + written.length, term },
    );
    return { text, marks };
  }
}
