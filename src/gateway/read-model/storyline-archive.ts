import { Turns } from '../../query/turns.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import { sharedCall } from '../../runtime/shared-call.ts';
import { parseRecord, type StoredEvent, TOPIC } from '../../stages/storylines/event-records.ts';
import { hashOf, type Versioned } from '../../storage/deletions.ts';
import { readRange } from '../../storage/log-range.ts';

/** About 100 MB of memory. */
const KEPT_OFFSETS = 250_000;

/** What a storyline was called in one event. It shows the words of that event's document and of `representative`. */
interface Heading {
  readonly title: string;
  readonly keywords: readonly string[];
  readonly representative: Versioned;
}

export interface ArchivedDocument extends Versioned {
  readonly title: string | undefined;
  readonly group: string | undefined;
  readonly fields: Record<string, unknown> | undefined;
  readonly time: number;
  readonly copy: boolean;
  readonly copyOf: string | undefined;
  /** That of its event. */
  readonly offset: number;
  readonly storyline: ArchivedStoryline;
  readonly heading: Heading;
  /** The id's key among the deletions, once it has been needed. */
  hash: number | undefined;
}

export interface ArchivedStoryline {
  readonly id: string;
  /** In the order of their events. */
  documents: ArchivedDocument[];
}

/** The storylines of the topic's latest events, without deleted documents. It reads only when asked, and only what is new. */
export class StorylineArchive {
  private readonly reader: EventReader;
  private readonly capacity: number;
  private readonly storylines = new Map<string, ArchivedStoryline>();
  private readonly documents = new Map<string, ArchivedDocument>();
  /** Versions that an edit has replaced, and that their storylines still list. */
  private readonly replaced = new Set<ArchivedDocument>();
  /** The offsets that it covers. */
  private first = 0;
  private next = 0;

  constructor(reader: EventReader, capacity: number = KEPT_OFFSETS) {
    this.reader = reader;
    this.capacity = capacity;
  }

  async all(): Promise<ReadonlyMap<string, ArchivedStoryline>> {
    await this.catchUp();
    return this.storylines;
  }

  async idsOf(documentIds: readonly string[]): Promise<(string | undefined)[]> {
    await this.catchUp();
    return documentIds.map((id) => this.documents.get(id)?.storyline.id);
  }

  /** The storyline of each of these documents. */
  async ofDocuments(ids: readonly string[]): Promise<({ id: string; title: string; size: number } | undefined)[]> {
    await this.catchUp();
    return ids.map((id) => {
      const storyline = this.documents.get(id)?.storyline;
      return (
        storyline && { id: storyline.id, title: this.headingOf(storyline).title, size: storyline.documents.length }
      );
    });
  }

  /** The latest heading whose documents are all still there. */
  headingOf({ documents }: ArchivedStoryline): Pick<Heading, 'title' | 'keywords'> {
    const isKept = ({ id, version }: Versioned): boolean => this.documents.get(id)?.version === version;
    const heading = documents.findLast(({ heading }) => isKept(heading.representative))?.heading;
    return heading ?? { title: documents[0].title ?? '', keywords: [] };
  }

  private readonly catchUp = sharedCall(async () => {
    const { log } = this.reader;
    const [{ start, end }] = await log.bounds(TOPIC);
    // A recreated topic is read from its start.
    if (this.next > end) this.drop(() => true);
    const first = Math.max(start, end - this.capacity);
    const from = this.next > end ? first : Math.max(this.next, first);
    this.next = from;
    const turns = new Turns();
    try {
      for await (const { records, next } of readRange(log, TOPIC, { partition: 0, start: from, end })) {
        for (const record of records) {
          if (turns.isOver) await turns.next();
          const stored = parseRecord(record);
          if (stored) this.add(stored, record.offset);
        }
        this.next = next;
      }
    } finally {
      if (first > this.first || this.replaced.size > 0) {
        this.drop((document) => document.offset < first || this.replaced.has(document));
      }
      this.first = first;
      this.replaced.clear();
    }
    const deletions = await this.reader.currentDeletions();
    if (!deletions.anySince(0)) return;
    this.drop((document) => {
      if (!deletions.anySince(document.version)) return false;
      document.hash ??= hashOf(document.id);
      return deletions.has(document.id, document.version, document.hash);
    });
  });

  private add({ event, document: { id, version }, representative }: StoredEvent, offset: number): void {
    const { title, group, fields, copy, copyOf, change } = event;
    const storyline = this.storylines.get(event.storyline.id) ?? { id: event.storyline.id, documents: [] };
    this.storylines.set(storyline.id, storyline);
    const earlier = this.documents.get(id);
    if (earlier && change === 'edit') this.replaced.add(earlier);
    // Equal titles share one string.
    const known = [title, storyline.documents.at(-1)?.heading.title].find((each) => each === event.storyline.title);
    const heading = { title: known ?? event.storyline.title, keywords: event.storyline.keywords, representative };
    const time = Date.parse(event.timestamp);
    const document = {
      id,
      version,
      title,
      group,
      fields,
      time,
      copy,
      copyOf,
      offset,
      storyline,
      heading,
      hash: undefined,
    };
    storyline.documents.push(document);
    this.documents.set(id, document);
  }

  private drop(isGone: (document: ArchivedDocument) => boolean): void {
    for (const storyline of this.storylines.values()) {
      if (!storyline.documents.some(isGone)) continue;
      for (const document of storyline.documents.filter(isGone)) {
        if (this.documents.get(document.id) === document) this.documents.delete(document.id);
      }
      storyline.documents = storyline.documents.filter((document) => !isGone(document));
      if (storyline.documents.length === 0) this.storylines.delete(storyline.id);
    }
  }
}
