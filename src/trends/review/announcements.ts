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
  /** Every term of `made`, and perhaps some that have since gone. */
  private named = new Set<string>();

  add(announcement: Announcement): void {
    if (this.made.push(announcement) > MAX_ANNOUNCEMENTS) {
      this.made = this.made.slice(-MAX_ANNOUNCEMENTS / 2);
      this.named = new Set(this.made.flatMap(({ terms }) => terms));
    }
    for (const term of announcement.terms) this.named.add(term);
  }

  /** Adds one from before a restart, unless the replay has made it again. */
  recall(announcement: Announcement): void {
    const isSame = ({ start, terms }: Announcement): boolean =>
      start === announcement.start && terms[0] === announcement.terms[0];
    if (!this.made.some(isSame)) this.add(announcement);
  }

  /** Those made within `distance` of the time from `from` to `to`. When sources are out of step, some are later. */
  near(from: number, to: number, distance: number): Announcement[] {
    return this.made.filter(({ start }) => Math.max(from - start, start - to) <= distance);
  }

  /** False only if no event has the term. */
  mayHave(term: string): boolean {
    return this.named.has(term);
  }

  followUp({ terms }: Announcement, term: string): void {
    if (terms.includes(term) || terms.length === MAX_TERMS) return;
    terms.push(term);
    this.named.add(term);
  }

  erase(term: string): void {
    if (!this.named.delete(term)) return;
    for (const announcement of this.made) announcement.terms = announcement.terms.filter((each) => each !== term);
    this.made = this.made.filter(({ terms }) => terms.length > 0);
  }
}
