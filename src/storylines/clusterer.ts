import { CopyIndex } from '../copies/copy-index.ts';
import { Centroids, CLOSING_MS, DAY_MS, RECENT_DAYS } from './centroids.ts';
import { type CountedTerms, vectorOf } from './document-vector.ts';
import { Member, Storyline, type StorylineDocument, type StorylineSummary } from './storyline.ts';
import { storylineId } from './storyline-id.ts';

/** The least score for a document of ten terms. Longer documents share more words by chance, so it rises slowly. */
const LEAST_SCORE = 0.16;
const LENGTH_EXPONENT = 0.1;
/** Long texts about one event share many words. So from this many terms on, even a word that is news cannot join two alone. */
const LONG_TERMS = 100;
/** Of the storylines that fit, a larger one is preferred. That keeps early fragments of an event from growing. */
const SIZE_EXPONENT = 0.3;
/** A title changes only for a document that is this much closer to the centroid. */
const BETTER_TITLE = 1.05;
const TITLE_CANDIDATES = 16;
/** In a backlog, partitions are read in turns, and time jumps back. So this many documents stay, whatever their age. */
const ALWAYS_KEPT = 20_000;
/** Bounds the memory for signatures, at 4 bytes a word. */
const MEAN_SIGNATURE_WORDS = 500;

export interface DocumentContent extends CountedTerms {
  readonly signature: Int32Array;
  readonly author: string | undefined;
  /** The time that the document states, if it states one. */
  readonly timestamp: number | undefined;
}

export interface Assignment<D> {
  readonly storyline: StorylineSummary;
  /** The document that gives the storyline its title. */
  readonly representative: D;
  /** Whether the document is a copy of another in its storyline. */
  readonly isCopy: boolean;
  /** That other document. */
  readonly original: D | undefined;
}

/** An assignment that was made before a restart. */
export interface PastAssignment {
  readonly id: string;
  readonly size: number;
  readonly representativeId: string;
}

/**
 * Clusters a stream in one pass: a document joins the storyline with the best centroid, or starts one.
 * Apart from each storyline's size, all its state follows from the documents of its window and their assignments.
 */
export class Clusterer<D extends StorylineDocument> {
  private readonly capacity: number;
  private readonly centroids = new Centroids();
  private readonly copies = new CopyIndex<Member<D>>();
  private readonly byId = new Map<string, Storyline<D>>();
  private readonly bySlot: (Storyline<D> | undefined)[] = [];
  private readonly latestOfId = new Map<string, Member<D>>();
  private readonly documentsByDay = new Map<number, number>();
  private readonly removedSinceJoin = new Map<Storyline<D>, D[]>();
  /** The window, as a list in order of arrival. */
  private first: Member<D> | undefined;
  private last: Member<D> | undefined;
  private size = 0;
  private signatureWords = 0;

  /** `capacity` is the most documents that the window holds. */
  constructor(capacity: number) {
    this.capacity = capacity;
  }

  get documents(): number {
    return this.size;
  }

  get oldest(): D | undefined {
    return this.first?.document;
  }

  /** The documents that were deleted or replaced after their storyline last took one. No assignment shows that loss yet. */
  get removed(): D[] {
    return [...this.removedSinceJoin.values()].flat();
  }

  /** Those that have a document in the window. */
  get storylines(): ReadonlyMap<string, Storyline<D>> {
    return this.byId;
  }

  /** A revisable document replaces the one with its id. Call `trim` afterwards. */
  add(document: D, content: DocumentContent, past?: PastAssignment): Assignment<D> {
    const known = this.latestOfId.get(document.id);
    const replaced = document.revisable && known?.document.revisable ? known : undefined;
    if (replaced) this.copies.remove(replaced.copySlot);
    const vector = vectorOf(content);
    const member = new Member(
      document,
      this.centroids.contributionOf(content.dictionary, vector),
      content.signature.length,
    );
    const copied = this.copies.add(member, content.signature, content.author);
    const original = copied.original?.storyline;
    const isCopy = original !== undefined && this.centroids.distance(original.slot, document.time) <= CLOSING_MS;
    // The replaced version still counts here, so that a small edit stays in its storyline.
    const chosen = past ? this.byId.get(past.id) : isCopy ? original : this.nearest(member, vector.df, content);
    const storyline = chosen ?? this.start(past?.id ?? this.newId(document.id, content));
    member.storyline = storyline;
    member.copySlot = copied.slot;
    this.enter(member);
    if (replaced) {
      this.shrink(replaced);
      this.leave(replaced);
    }
    this.removedSinceJoin.delete(storyline);
    if (past) this.restore(storyline, past);
    else this.chooseRepresentative(storyline);
    return {
      storyline: storyline.summary(),
      representative: (storyline.representative ?? member).document,
      isCopy,
      original: isCopy ? copied.original?.document : undefined,
    };
  }

  /** Takes a deleted document out of its storyline, and forgets its words. Returns whether the window had it. */
  remove(id: string): boolean {
    const latest = this.latestOfId.get(id);
    if (!latest) return false;
    // 0.1.1 gave one id to rows of different files, and those are not revisable.
    for (let member = latest.document.revisable ? latest : this.first; member; member = member.next) {
      if (member.document.id !== id) continue;
      this.shrink(member);
      this.drop(member);
      if (member === latest) break;
    }
    return true;
  }

  /** Lets the oldest documents leave while the window is too full or, given the time of the newest, they are too old. */
  trim(time?: number): void {
    const maxWords = MEAN_SIGNATURE_WORDS * Math.max(this.capacity, 1000);
    while (this.first && this.size > 1) {
      const isFull = this.size > this.capacity || this.signatureWords > maxWords;
      const isOld = time !== undefined && Math.abs(time - this.first.document.time) > CLOSING_MS;
      if (!isFull && !(isOld && this.size > ALWAYS_KEPT)) return;
      this.drop(this.first);
    }
  }

  private nearest(
    member: Member<D>,
    df: readonly number[],
    { terms, corpusSize }: CountedTerms,
  ): Storyline<D> | undefined {
    const { lists, weights } = member.contribution;
    const { time } = member.document;
    const day = Math.floor(time / DAY_MS);
    let recent = 1;
    for (let each = day - RECENT_DAYS; each <= day + RECENT_DAYS; each++) recent += this.documentsByDay.get(each) ?? 0;
    const recentShare = recent / Math.max(corpusSize - recent, recent);
    const leastScore = LEAST_SCORE * (terms.length / 10) ** LENGTH_EXPONENT;
    const leastDiscount = Math.min(terms.length / LONG_TERMS, 1) ** 2;
    let best: Storyline<D> | undefined;
    let bestRank = 0;
    this.centroids.search({ lists, weights, df, time, recentShare, leastDiscount, leastScore }, (slot, score) => {
      const storyline = this.bySlot[slot] as Storyline<D>;
      const rank = score * storyline.size ** SIZE_EXPONENT;
      if (rank < bestRank || (rank === bestRank && storyline.id > (best as Storyline<D>).id)) return;
      best = storyline;
      bestRank = rank;
    });
    return best;
  }

  /** It depends on the first document alone, so the same documents give the same ids in a stream and in `run`. */
  private newId(documentId: string, { timestamp = 0, signature }: DocumentContent): string {
    for (let attempt = 0; ; attempt++) {
      const id = storylineId(documentId, timestamp + attempt, signature);
      if (!this.byId.has(id)) return id;
    }
  }

  private start(id: string): Storyline<D> {
    const storyline = new Storyline<D>(id, this.centroids.open());
    this.byId.set(id, storyline);
    this.bySlot[storyline.slot] = storyline;
    return storyline;
  }

  /** The representative is the document that is closest to the centroid, among the present one and the newest. */
  private chooseRepresentative(storyline: Storyline<D>): void {
    const { representative, newest, oldest, slot } = storyline;
    if (newest === oldest) {
      storyline.representative = newest;
      return;
    }
    let closest = representative ? BETTER_TITLE * this.centroids.product(slot, representative.contribution) : -1;
    let left = representative ? 1 : TITLE_CANDIDATES;
    for (let member = newest; member && left > 0; member = member.older, left--) {
      const product = this.centroids.product(slot, member.contribution);
      if (product <= closest) continue;
      closest = product;
      storyline.representative = member;
    }
  }

  private restore(storyline: Storyline<D>, past: PastAssignment): void {
    storyline.size = past.size;
    const member = this.latestOfId.get(past.representativeId);
    storyline.representative = member?.storyline === storyline ? member : undefined;
  }

  private enter(member: Member<D>): void {
    member.previous = this.last;
    if (this.last) this.last.next = member;
    this.first ??= member;
    this.last = member;
    this.centroids.add(member.storyline.slot, member.contribution);
    this.latestOfId.set(member.document.id, member);
    member.storyline.append(member);
    member.storyline.size++;
    this.count(member, 1);
  }

  private shrink({ storyline, document }: Member<D>): void {
    storyline.size--;
    this.removedSinceJoin.get(storyline)?.push(document) ?? this.removedSinceJoin.set(storyline, [document]);
  }

  private drop(member: Member<D>): void {
    this.copies.remove(member.copySlot);
    this.leave(member);
  }

  private leave(member: Member<D>): void {
    const { storyline, document, previous, next } = member;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    if (this.latestOfId.get(document.id) === member) this.latestOfId.delete(document.id);
    this.centroids.subtract(storyline.slot, member.contribution);
    storyline.unlink(member);
    this.count(member, -1);
    if (storyline.newest) return;
    this.byId.delete(storyline.id);
    this.removedSinceJoin.delete(storyline);
    this.bySlot[storyline.slot] = undefined;
    this.centroids.close(storyline.slot);
  }

  private count({ document, storyline: { slot, oldest, newest }, signatureWords }: Member<D>, by: number): void {
    const day = Math.floor(document.time / DAY_MS);
    const documents = (this.documentsByDay.get(day) ?? 0) + by;
    if (documents > 0) this.documentsByDay.set(day, documents);
    else this.documentsByDay.delete(day);
    this.size += by;
    this.signatureWords += by * signatureWords;
    if (oldest && newest) this.centroids.setTimes(slot, oldest.document.time, newest.document.time);
  }
}
