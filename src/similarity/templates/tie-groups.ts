/** Members of a template whose variable terms have the same df, place by place. */
export interface TieGroup {
  readonly key: string;
  readonly df: readonly number[];
  /** In rising order. Those before `head` have left the window. */
  readonly members: number[];
  head: number;
}

/** All members of a group have the same score for a query that has none of their variable terms. */
export class TieGroups {
  readonly byKey = new Map<string, TieGroup>();
  private readonly byMember: (TieGroup | undefined)[] = [];

  /** Puts a member in the group for `df`, and takes it out of its earlier one. */
  place(member: number, df: readonly number[]): void {
    const key = df.join();
    const earlier = this.byMember[member];
    if (earlier?.key === key) return;
    if (earlier) {
      earlier.members.splice(indexIn(earlier, member), 1);
      this.dropIfEmpty(earlier);
    }
    const group = this.byKey.get(key) ?? { key, df, members: [], head: 0 };
    if (group.members.length === 0) this.byKey.set(key, group);
    group.members.splice(indexIn(group, member), 0, member);
    while (this.byMember.length < member) this.byMember.push(undefined);
    this.byMember[member] = group;
  }

  dropIfEmpty(group: TieGroup): void {
    if (group.head === group.members.length) this.byKey.delete(group.key);
  }
}

function indexIn({ members, head }: TieGroup, member: number): number {
  let [low, high] = [head, members.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (members[middle] < member) low = middle + 1;
    else high = middle;
  }
  return low;
}
