const MAX_ANNOUNCEMENTS = 2000;
const MAX_TERMS = 100;

export interface Announcement {
  /** The start of the window in which it was made. */
  readonly start: number;
  /** The leading term first, then those shown with it, then those that followed it up. */
  terms: string[];
  /** How many of `terms` the event showed. Where it is not known, all are taken to have been shown. */
  readonly shown?: number;
}

/** The events so far, so that a story is told once however many of its terms rise. */
export class Announcements {
  made: Announcement[] = [];
  /** By term: the indexes in `made` of those that have it. */
  private readonly byTerm = new Map<string, number[]>();

  add(announcement: Announcement): void {
    const index = this.made.push(announcement) - 1;
    for (const term of announcement.terms) this.list(term, index);
    if (this.made.length > MAX_ANNOUNCEMENTS) this.replaceAll(this.made.slice(-MAX_ANNOUNCEMENTS / 2));
  }

  /** Adds one from before a restart, unless the replay has made it again. */
  recall(announcement: Announcement): void {
    const isSame = ({ start, terms }: Announcement): boolean =>
      start === announcement.start && terms[0] === announcement.terms[0];
    if (!this.made.some(isSame)) this.add(announcement);
  }

  /** Those that have any of the terms, the earliest first. */
  having(terms: readonly string[]): Announcement[] {
    const found = new Set<number>();
    for (const term of terms) for (const index of this.byTerm.get(term) ?? []) found.add(index);
    return Array.from(Int32Array.from(found).sort(), (index) => this.made[index]);
  }

  followUp(announcement: Announcement, term: string): void {
    const { terms } = announcement;
    if (terms.includes(term) || terms.length === MAX_TERMS) return;
    terms.push(term);
    this.list(term, this.made.lastIndexOf(announcement));
  }

  erase(term: string): void {
    if (!this.byTerm.has(term)) return;
    for (const announcement of this.having([term]))
      announcement.terms = announcement.terms.filter((each) => each !== term);
    this.byTerm.delete(term);
    if (this.made.some(({ terms }) => terms.length === 0))
      this.replaceAll(this.made.filter(({ terms }) => terms.length > 0));
  }

  private list(term: string, index: number): void {
    this.byTerm.get(term)?.push(index) ?? this.byTerm.set(term, [index]);
  }

  private replaceAll(made: readonly Announcement[]): void {
    this.made = [];
    this.byTerm.clear();
    for (const announcement of made) this.add(announcement);
  }
}

/** Those made within `distance` of the time from `from` to `to`. When sources are out of step, some are later. */
export function madeNear(events: readonly Announcement[], from: number, to: number, distance: number): Announcement[] {
  return events.filter(({ start }) => Math.max(from - start, start - to) <= distance);
}
