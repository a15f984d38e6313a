/** How long a commit waits for those of the partitions that have been active within `ACTIVE_MS`. */
const LINGER_MS = 6;
const ACTIVE_MS = 50;

interface Waiting<T> {
  readonly commit: T;
  settle(outcome: Promise<void>): void;
}

/**
 * Gathers the small commits of one worker's partitions into one transaction at a time. A transaction costs the brokers
 * about as much whatever it holds, so one for each partition would slow all of them down.
 */
export class CommitQueue<T extends { readonly partition: number }> {
  private waiting: Waiting<T>[] = [];
  /** When each active partition's last transaction ended. */
  private readonly active = new Map<number, number>();
  private isBusy = false;
  private linger: NodeJS.Timeout | undefined;

  /** `send` starts a transaction, and returns the outcome of each commit in it. */
  constructor(private readonly send: (commits: readonly T[]) => Promise<void>[]) {}

  add(commit: T): Promise<void> {
    return new Promise((settle) => {
      this.waiting.push({ commit, settle });
      this.active.delete(commit.partition);
      queueMicrotask(() => this.consider());
    });
  }

  private consider(): void {
    if (this.isBusy || this.waiting.length === 0) return;
    const since = performance.now() - ACTIVE_MS;
    for (const [partition, at] of this.active) if (at < since) this.active.delete(partition);
    if (this.active.size === 0) void this.flush();
    else this.linger ??= setTimeout(() => this.flush(), LINGER_MS);
  }

  private async flush(): Promise<void> {
    const commits = this.waiting.map(({ commit }) => commit);
    clearTimeout(this.linger);
    this.linger = undefined;
    this.isBusy = true;
    const outcomes = this.send(commits);
    for (const [i, { settle }] of this.waiting.splice(0).entries()) settle(outcomes[i]);
    // After a failure some commits go on alone, and those hold up nobody.
    await Promise.race(outcomes).catch(() => {});
    for (const { partition } of commits) this.active.set(partition, performance.now());
    this.isBusy = false;
    this.consider();
  }
}
