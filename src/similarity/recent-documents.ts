import type { Identified } from './neighbor.ts';

export class Member<D> {
  readonly document: D;
  /** Lower for an older document. */
  readonly arrival: number;
  slot: number;
  /** Whether it was the first to have its vector. */
  broughtVector = false;
  older: Member<D> | undefined = undefined;
  newer: Member<D> | undefined = undefined;
  /** A ring of the documents that share a vector, in order of arrival. */
  previousEqual: Member<D> = this;
  nextEqual: Member<D> = this;

  constructor(document: D, arrival: number, slot: number) {
    this.document = document;
    this.arrival = arrival;
    this.slot = slot;
  }
}

/** The documents of a window: in order of arrival, by id and by vector. */
export class RecentDocuments<D extends Identified> {
  size = 0;
  oldest: Member<D> | undefined;
  newest: Member<D> | undefined;
  /** By slot: the oldest document that has the vector. */
  firsts: (Member<D> | undefined)[] = [];
  private arrivals = 0;
  private readonly revisable = new Map<string, Member<D>>();
  /** The documents that are not revisable. If several have one id, this holds the latest. */
  private readonly fixed = new Map<string, Member<D>>();

  /** The document that a new version of `id` would replace. */
  replaceable(id: string): Member<D> | undefined {
    return this.revisable.get(id);
  }

  find(id: string): Member<D> | undefined {
    return this.revisable.get(id) ?? this.fixed.get(id);
  }

  push(document: D, slot: number): void {
    const member = new Member(document, this.arrivals++, slot);
    member.older = this.newest;
    if (this.newest) this.newest.newer = member;
    else this.oldest = member;
    this.newest = member;
    const first = this.firsts[slot];
    if (first) {
      member.previousEqual = first.previousEqual;
      member.nextEqual = first;
      first.previousEqual.nextEqual = member;
      first.previousEqual = member;
    } else {
      this.firsts[slot] = member;
      member.broughtVector = true;
    }
    this.mapOf(document).set(document.id, member);
    this.size++;
  }

  remove(member: Member<D>): void {
    const { older, newer, previousEqual, nextEqual, slot, document } = member;
    if (older) older.newer = newer;
    else this.oldest = newer;
    if (newer) newer.older = older;
    else this.newest = older;
    previousEqual.nextEqual = nextEqual;
    nextEqual.previousEqual = previousEqual;
    if (this.firsts[slot] === member) this.firsts[slot] = nextEqual === member ? undefined : nextEqual;
    const ids = this.mapOf(document);
    if (ids.get(document.id) === member) ids.delete(document.id);
    this.size--;
  }

  /** Applies the result of `ForwardIndex.compact`. */
  move(moved: Int32Array): void {
    for (let member = this.oldest; member; member = member.newer) member.slot = moved[member.slot];
    this.firsts = this.firsts.filter((first) => first !== undefined);
  }

  private mapOf({ revisable }: D): Map<string, Member<D>> {
    return revisable ? this.revisable : this.fixed;
  }
}
