// `--match`, for the commands that apply it themselves.
import type { AnalyzerFactory } from '../analysis/analyzer.ts';
import type { EventKind } from '../events/event-kind.ts';
import { createDecoder, type Decoder, type FieldOptions } from '../input/records/record.ts';
import { EventMatcher } from '../query/event-matcher.ts';
import { QueryLanguage } from '../query/language.ts';
import { type DocumentSource, SourceDocuments } from '../query/source-documents.ts';
import { retry } from '../runtime/retry.ts';
import { storedDecoders } from '../stages/vectorize/stored-fields.ts';
import { StreamError } from '../storage/errors.ts';
import type { Log, NewRecord } from '../storage/log.ts';

const RETRY_MS = 1000;
/** A stage emits the events of a batch before it takes the next but one. */
const KEPT_BATCHES = 3;
const GUESS = 'Phrases and title: are then matched by their words alone, and author: matches nothing.';

export type RecordFilter = <R extends NewRecord>(records: readonly R[]) => Promise<readonly R[]>;

/** Throws a `QueryError` at once, before a source need be opened. */
export function compileMatch(
  match: string,
  newAnalyzer: AnalyzerFactory,
  kind: EventKind,
): (source: DocumentSource) => RecordFilter {
  const language = new QueryLanguage(newAnalyzer);
  const query = language.compile(match);
  return (source) => new EventMatcher(language, kind, source).filter(query);
}

/** The documents topic. It waits out outages, and says so when a document cannot be read. */
export function documentsInLog(log: Log, signal: AbortSignal, notify: (message: string) => void): DocumentSource {
  const source = new SourceDocuments(log, storedDecoders(log));
  const onRetry = ({ message }: Error): void => notify(`${message} Waiting.`);
  return {
    async read(places) {
      try {
        const documents = await retry(() => source.read(places), { delayMs: RETRY_MS, signal, onRetry });
        if (documents.includes(undefined))
          notify(`${log.nameOf('documents')} no longer holds some documents. ${GUESS}`);
        return documents;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof StreamError)) throw error;
        notify(`The text of documents cannot be read: ${error.message} ${GUESS}`);
        return [];
      }
    },
  };
}

/** The documents that a run over files has read lately. */
export class RecentInput implements DocumentSource {
  private readonly decode: Decoder;
  private batches: { readonly first: number; readonly records: readonly NewRecord[] }[] = [];

  constructor(fields: FieldOptions) {
    this.decode = createDecoder(fields);
  }

  /** Passes the batches on. Their records are numbered as `runInline` numbers them. */
  async *keep(batches: AsyncIterable<readonly NewRecord[]>): AsyncIterable<readonly NewRecord[]> {
    let first = 0;
    for await (const records of batches) {
      this.batches = [{ first, records }, ...this.batches].slice(0, KEPT_BATCHES);
      first += records.length;
      yield records;
    }
  }

  read: DocumentSource['read'] = async (places) =>
    places.map(({ id, offset }) => {
      const batch = this.batches.find(({ first }) => first <= offset);
      const decoded = batch && this.decode(batch.records[offset - batch.first], () => id);
      return decoded?.kind === 'document' ? decoded : undefined;
    });
}
