import type { DeadLetter } from '../../events/dead-letter.ts';
import { letterOfRejected, letterRecord, NO_OFFSET, type Rejected } from '../../events/dead-letter-encoder.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import type { Log } from '../../storage/log.ts';
import type { IndexedLetter } from '../read-model/dead-letter-index.ts';

/** The letters of a large body are made and written a part at a time. */
const LETTERS_A_WRITE = 5000;
const KEPT_REFUSALS = 60;

export type LastRejection = Pick<IndexedLetter, 'code' | 'recordTime'>;

/** What becomes of records that are rejected before they reach the documents topic. */
export class Rejections {
  /** Those that lately made this gateway refuse a whole request, which leaves no letter. At most one a second. */
  readonly refusals: LastRejection[] = [];
  private readonly reader: EventReader;
  private readonly log: Log;

  constructor(reader: EventReader) {
    this.reader = reader;
    this.log = reader.log;
  }

  note([first]: readonly Rejected[]): void {
    const { refusals } = this;
    if (!first || Date.now() - (refusals.at(-1)?.recordTime ?? 0) < 1000) return;
    if (refusals.push({ code: first.rejection.code, recordTime: Date.now() }) > KEPT_REFUSALS) refusals.shift();
  }

  async store(rejected: readonly Rejected[]): Promise<void> {
    if (rejected.length === 0) return;
    const topic = this.log.nameOf('documents');
    const { version } = await this.reader.currentDeletions();
    for (let from = 0; from < rejected.length; from += LETTERS_A_WRITE) {
      const letters = rejected
        .slice(from, from + LETTERS_A_WRITE)
        .map((each) => letterOfRejected(each, topic, version));
      await this.log.append('dead-letters', letters);
    }
  }

  /** For letters that a client made. It knows neither the topic nor this clock. */
  async storeLetters(letters: readonly DeadLetter[]): Promise<void> {
    const topic = this.log.nameOf('documents');
    const place = { topic, partition: 0, offset: NO_OFFSET, timestamp: new Date().toISOString() };
    const { version } = await this.reader.currentDeletions();
    const records = letters.map((letter) => letterRecord({ ...letter, ...place }, version));
    await this.log.append('dead-letters', records);
  }
}
