import type { Identified, SearchOptions } from './neighbor.ts';
import type { Member, RecentDocuments } from './recent-documents.ts';

/** What a search hands its vectors to. */
export interface Collector {
  /** The score that a vector needs. It only rises. */
  readonly least: number;
  /** Returns false if no later vector with this score can be among the best. Offer each vector at most once. */
  offer(slot: number, score: number): boolean;
}

/** The best documents of one search: by score, and the older first on a tie. */
export class BestNeighbors<D extends Identified> implements Collector {
  least: number;
  readonly members: Member<D>[] = [];
  readonly scores: number[] = [];
  private readonly documents: RecentDocuments<D>;
  private readonly most: number;
  private readonly own: Member<D> | undefined;

  /** `own` is left out. */
  constructor(documents: RecentDocuments<D>, { neighbors, minScore }: SearchOptions, own: Member<D> | undefined) {
    this.least = neighbors > 0 ? minScore : Number.POSITIVE_INFINITY;
    this.documents = documents;
    this.most = neighbors;
    this.own = own;
  }

  offer(slot: number, score: number): boolean {
    if (score < this.least || score === 0) return false;
    const first = this.documents.firsts[slot] as Member<D>;
    let member = first;
    do {
      // Slots are in the order of the documents that brought them, so every later slot has only newer documents.
      if (member !== this.own && !this.insert(member, score)) return !member.broughtVector;
      member = member.nextEqual;
    } while (member !== first);
    return true;
  }

  private insert(member: Member<D>, score: number): boolean {
    const { members, scores, most } = this;
    let at = members.length;
    while (at > 0 && (scores[at - 1] < score || (scores[at - 1] === score && members[at - 1].arrival > member.arrival)))
      at--;
    if (at === most) return false;
    for (let from = Math.min(members.length, most - 1); from > at; from--) {
      members[from] = members[from - 1];
      scores[from] = scores[from - 1];
    }
    members[at] = member;
    scores[at] = score;
    if (members.length === most) this.least = scores[most - 1];
    return true;
  }
}
