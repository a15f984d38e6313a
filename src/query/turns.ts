import { setImmediate } from 'node:timers/promises';

const TURN_MS = 4;

/** Long work takes turns with the rest of its thread, so that no query holds up a request that brings documents. */
export class Turns {
  private end = performance.now() + TURN_MS;

  get isOver(): boolean {
    return performance.now() > this.end;
  }

  /** Runs a generator to its end. It may pause wherever that yields. */
  async run<T>(steps: Iterator<void, T, void>): Promise<T> {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      if (this.isOver) await this.next();
    }
  }

  async next(): Promise<void> {
    await setImmediate();
    this.end = performance.now() + TURN_MS;
  }
}
