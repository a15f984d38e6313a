import { sourcePrefix } from '../../events/event-source.ts';
import { originOf } from '../../events/redaction.ts';
import { shortTitle } from '../../events/similar-encoder.ts';
import { type Document, fullText } from '../../input/document.ts';
import { EntryHighlighter } from '../../query/entry-highlight.ts';
import { highlight } from '../../query/highlight.ts';
import type { QueryLanguage } from '../../query/language.ts';
import type { SourceDocuments } from '../../query/source-documents.ts';
import type { Subject, TextSubject } from '../../query/subject.ts';
import type { EntryPlace, Guard } from '../../runtime/record-guard.ts';
import type { Log, NewRecord } from '../../storage/log.ts';
import type { OrderedChunk, OrderedEntry } from '../../storage/ordered-entry.ts';
import { alertRecord } from './alert-record.ts';
import { isAfter } from './rule.ts';
import type { RuleSet, RuleVersion } from './rule-set.ts';
import { StorylineLookup, type Wanted } from './storyline-lookup.ts';
import { ToldStorylines } from './told-storylines.ts';

/** Texts are fetched for this many of their terms at a time, which bounds the memory that they take. */
const MAX_TOKENS = 1_000_000;
const MAX_ALERTS = 5000;

export interface MatchingParts {
  readonly log: Log;
  readonly language: QueryLanguage;
  readonly sources: SourceDocuments;
}

/** A document that meets some rules, or whose text has to decide. */
interface Hit extends Wanted {
  readonly arrival: number;
  readonly place: EntryPlace;
  readonly entry: OrderedEntry;
  readonly subject: Subject;
  readonly matched: readonly RuleVersion[];
  readonly undecided: readonly RuleVersion[];
}

/** Tests entries of the ordered log against the rules. Only for those that match does it fetch the text and the storyline. */
export class DocumentAlerts {
  readonly storylines: StorylineLookup;
  private readonly parts: MatchingParts;
  private readonly rules: RuleSet;
  private readonly guard: Guard;
  private readonly signal: AbortSignal;
  private told: ToldStorylines | undefined;
  private hits: Hit[] = [];
  private alerts = 0;
  private tokens = 0;

  constructor(parts: MatchingParts, rules: RuleSet, guard: Guard, signal: AbortSignal) {
    this.parts = parts;
    this.rules = rules;
    this.guard = guard;
    this.signal = signal;
    this.storylines = new StorylineLookup(parts.log, signal);
  }

  /** Whether `take` is due. */
  get isFull(): boolean {
    return this.alerts >= MAX_ALERTS || this.tokens >= MAX_TOKENS;
  }

  test({ dictionary, partition }: OrderedChunk, entry: OrderedEntry, place: EntryPlace): void {
    const { id, offset, arrival } = entry;
    const applies = ({ rule: { since }, until }: RuleVersion): boolean =>
      isAfter(since.documents[partition], since, offset, arrival) &&
      !(until && isAfter(until.documents[partition], until, offset, arrival));
    this.guard.apply(place, () => {
      const subject = this.parts.language.entrySubject(dictionary, entry);
      const found = this.rules.match('documents', subject);
      const [matched, undecided] = [found.matched.filter(applies), found.undecided.filter(applies)];
      if (matched.length + undecided.length === 0) return;
      this.hits.push({
        id,
        partition,
        offset,
        arrival,
        chunk: place.record,
        place,
        entry,
        subject,
        matched,
        undecided,
      });
      this.alerts += matched.length + undecided.length;
      this.tokens += entry.length;
    });
  }

  /** The alerts of the entries that were tested since the last call. */
  async take(): Promise<NewRecord[]> {
    const { hits } = this;
    [this.hits, this.alerts, this.tokens] = [[], 0, 0];
    if (hits.length === 0) return [];
    const isOnce = ({ rule }: RuleVersion): boolean => rule.once !== undefined;
    const once = hits.filter(({ matched, undecided }) => matched.some(isOnce) || undecided.some(isOnce));
    // It is read before this task has told of any, so no alert of a storyline is still on its way to the topic.
    if (once.length > 0) this.told ??= await ToldStorylines.read(this.parts.log, this.signal);
    const storylines = await this.storylines.storylinesOf(once);
    const documents = await this.parts.sources.read(hits);
    return hits.flatMap((hit, i) => {
      return this.guard.apply(hit.place, () => this.alertsOf(hit, documents[i], storylines.get(hit))) ?? [];
    });
  }

  private alertsOf(hit: Hit, document: Document | undefined, storyline: string | undefined): NewRecord[] {
    const { id, partition, offset, arrival, entry, subject } = hit;
    const { version, title, group, author, excerpt = '', fields } = entry;
    let analysed: TextSubject | undefined;
    const text = (): TextSubject =>
      (analysed ??= this.parts.language.textSubject(document ?? { title, text: excerpt, group, author }));
    const decided = hit.undecided.filter(({ query }) => (document ? query.test(text()) : query.guess(subject)));
    const due = [...hit.matched, ...decided].filter(({ rule }) => {
      return !rule.once || storyline === undefined || this.told?.add(rule.name, storyline);
    });
    if (due.length === 0) return [];

    const timestamp = new Date(entry.timestamp ?? arrival).toISOString();
    const [change, shownTitle] = [entry.change as 'new' | 'edit', shortTitle(title)];
    const source = `${partition} ${offset} ${arrival} ${version}`;
    const kept = fields && JSON.parse(fields);
    const origin = sourcePrefix(partition, offset, true) + originOf([entry]);
    const highlighter = document && new EntryHighlighter(subject, title, fullText(document));
    return due.map(({ rule, query }) => {
      const { snippet, matched } = highlighter?.excerpt(query) ?? highlight(query, text());
      const finding = {
        timestamp,
        document: { id, change, title: shownTitle, group, snippet, matched, fields: kept },
        storyline: rule.once && storyline !== undefined ? { id: storyline } : undefined,
      };
      return alertRecord(rule, source, finding, origin);
    });
  }
}
