import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Rejected } from '../../events/dead-letter-encoder.ts';
import { printNotice } from '../progress.ts';

/** Reading does not wait for the letters, so this bounds what a file of nothing but bad lines can hold in memory. */
const MAX_WAITING_BYTES = 64 * 1024 * 1024;
const OVERHEAD_BYTES = 500;

/** Sends the dead letters of bad lines beside the documents. Each line was named already, so a failure is only a notice. */
export class RejectionSender {
  private readonly send: (letters: readonly Rejected[]) => Promise<void>;
  private waiting: Rejected[] = [];
  private waitingBytes = 0;
  private sending: Promise<void> = Promise.resolve();
  private unsent = 0;
  private failure: string | undefined;

  constructor(send: (letters: readonly Rejected[]) => Promise<void>) {
    this.send = send;
  }

  add(rejected: Rejected): void {
    if (this.failure !== undefined || this.waitingBytes > MAX_WAITING_BYTES) this.unsent++;
    else {
      this.waitingBytes += OVERHEAD_BYTES + (rejected.record?.value?.length ?? 0);
      if (this.waiting.push(rejected) === 1) this.sending = this.sending.then(() => this.sendWaiting());
    }
  }

  /** Resolves once every letter is stored, or the user has been told how many are not. */
  async sent(): Promise<void> {
    await this.sending;
    const cause = this.failure ?? 'They came faster than they could be stored.';
    if (this.unsent > 0) printNotice(`${this.unsent} of the bad inputs have no dead letter. ${cause}`);
  }

  private async sendWaiting(): Promise<void> {
    await nextTurn();
    const letters = this.waiting;
    this.waiting = [];
    this.waitingBytes = 0;
    await this.send(letters).catch(({ message }: Error) => {
      this.failure = message;
      this.unsent += letters.length;
    });
  }
}
