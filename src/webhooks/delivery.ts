import type { Logger } from 'pino';
import type { Destination } from '../config/webhook-settings.ts';
import { type AlertEvent, alertKind } from '../events/alert-event.ts';
import { deadLetterOf } from '../events/dead-letter-encoder.ts';
import type { EventReader } from '../runtime/event-reader.ts';
import { backOff, pause, retry } from '../runtime/retry.ts';
import { runTogether } from '../runtime/together.ts';
import { checkFormat, hasCode, isRetriable } from '../storage/errors.ts';
import { ALERTS, type Claim, type Lease, type LogRecord, type NewRecord } from '../storage/log.ts';
import { Outbox, type WaitingAlert } from './outbox.ts';
import { type Failure, post } from './request.ts';
import type { WebhookStatus } from './status.ts';

const FORMAT = 1;
const retryDelay = backOff(500, 30_000);
/** After a crash, the alerts of about this long are sent again. */
const COMMIT_MS = 1000;
/** For a checkpoint that has only moved past the alerts of others. */
const IDLE_COMMIT_MS = 30_000;
/** How far past a refused alert it looks for one that the receiver takes. */
const LOOK_AHEAD = 20;
const MAX_REFUSALS = 3;

/** The checkpoint's metadata, so that it outlasts a restart and a lost Redis. */
interface Progress extends Pick<WebhookStatus, 'delivered' | 'lastDeliveredAt' | 'lastError' | 'nextTryAt'> {
  /** Since the last success. */
  failures: number;
}

export interface DeliveryParts {
  readonly reader: EventReader;
  readonly secrets: readonly string[];
  readonly logger: Logger | undefined;
  /** False for an alert that is to be dropped. It was written at `time`. */
  isWanted(alert: AlertEvent, time: number): Promise<boolean>;
}

const iso = (time: number = Date.now()): string => new Date(time).toISOString();

/** Sends one destination its alerts in order, each at least once. It has a checkpoint of its own in the alerts topic. */
export class Delivery {
  private readonly destination: Destination;
  private readonly parts: DeliveryParts;
  private progress: Progress = { delivered: 0, failures: 0 };
  private outbox: Outbox | undefined;
  private letters: NewRecord[] = [];

  constructor(destination: Destination, parts: DeliveryParts) {
    this.destination = destination;
    this.parts = parts;
  }

  status(): WebhookStatus {
    const { name, format } = this.destination;
    const { failures, ...shown } = this.progress;
    const backlog = this.outbox?.size ?? 0;
    const state = !this.outbox ? 'silent' : backlog === 0 ? 'idle' : failures > 0 ? 'retrying' : 'sending';
    return { name, format, state, backlog, ...shown, nextTryAt: state === 'retrying' ? shown.nextTryAt : undefined };
  }

  /** Waits out outages, until `signal` aborts. */
  async run(lease: Lease, signal: AbortSignal): Promise<void> {
    await retry(() => this.attempt(signal), {
      signal,
      delayMs: 1000,
      when: (error) => isRetriable(error) || hasCode(error, 'OUT_OF_RANGE'),
      // If another worker has taken over, a new claim would fence it.
      onRetry: () => lease.confirm(),
    }).catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
  }

  private async attempt(signal: AbortSignal): Promise<void> {
    const { log } = this.parts.reader;
    const { name } = this.destination;
    const claim = await log.claim(`webhook-${name}`, ALERTS.name, 0);
    const { format = FORMAT, ...progress } = JSON.parse(claim.checkpoint?.metadata || '{}');
    checkFormat(`The checkpoint of the webhook ${name}`, format, FORMAT);
    this.progress = { delivered: 0, failures: 0, ...progress };
    this.letters = [];
    const from = claim.checkpoint?.offset ?? (await log.bounds(ALERTS.name))[0].start;
    const outbox = new Outbox(log, name, from, () => {
      this.noteError('The alerts topic has dropped old records, so some alerts may never be delivered.');
    });
    this.outbox = outbox;
    await runTogether(signal, [(ended) => outbox.fill(ended), (ended) => this.send(outbox, claim, ended)]);
  }

  /**
   * A receiver that refuses an alert may be refusing all, as with a wrong secret. So later alerts are tried in turn,
   * and an alert is only given up if it is refused again right after another was taken.
   */
  private async send(outbox: Outbox, claim: Claim, signal: AbortSignal): Promise<void> {
    const { held } = outbox;
    let saved = { offset: outbox.offset, time: Date.now(), progress: this.progress };
    const save = async (): Promise<void> => {
      const { offset } = outbox;
      const { progress } = this;
      if (offset === saved.offset && progress === saved.progress) return;
      const outputs = [{ topic: 'dead-letters', partition: 0, records: this.letters.splice(0) }];
      const metadata = JSON.stringify({ format: FORMAT, ...progress });
      await claim.commit(outputs[0].records.length > 0 ? outputs : [], { offset, metadata });
      saved = { offset, time: Date.now(), progress };
    };
    for (let turn = 0, isTaking = false; !signal.aborted; ) {
      const waitMs = Date.parse(this.progress.nextTryAt ?? '') - Date.now();
      const hasChanged = this.progress !== saved.progress;
      const saveAfterMs = !hasChanged ? IDLE_COMMIT_MS : waitMs > 0 || outbox.size === 0 ? 0 : COMMIT_MS;
      if (Date.now() - saved.time >= saveAfterMs) await save();
      if (waitMs > 0) await pause(Date.parse(this.progress.nextTryAt ?? '') - Date.now(), signal);
      await outbox.load(signal);
      if (held.length === 0 || signal.aborted) continue;

      turn %= Math.min(held.length, LOOK_AHEAD);
      const waiting: WaitingAlert = held[turn];
      const alert = await this.asItIsNow(waiting.record);
      const failure = alert && (await post(this.destination, alert, this.parts.secrets, signal));
      if (failure && signal.aborted) break;
      const isGivenUp = failure?.isRefusal && ++waiting.refusals >= MAX_REFUSALS && isTaking;
      if (failure && !isGivenUp) this.onFailure(failure);
      else held.splice(turn, 1);
      if (isGivenUp) this.giveUp(waiting.record, failure);
      else if (alert) isTaking = !failure;
      if (alert && !failure) this.onSuccess();
      turn = failure?.isRefusal && !isGivenUp && waiting.refusals >= MAX_REFUSALS ? turn + 1 : 0;
    }
    await save();
  }

  /** Undefined if its document has been deleted, or its rule is gone. It asks the log each time, as a post cannot be taken back. */
  private async asItIsNow(record: LogRecord): Promise<AlertEvent | undefined> {
    const [{ value }] = await this.parts.reader.redact(alertKind, [record]);
    const alert: AlertEvent | undefined = value ? JSON.parse(value.toString()) : undefined;
    if (!alert || (alert.redacted && alert.document)) return undefined;
    return (await this.parts.isWanted(alert, record.time)) ? alert : undefined;
  }

  private onSuccess(): void {
    const { delivered, failures, lastError } = this.progress;
    if (failures > 0) this.parts.logger?.info({ webhook: this.destination.name }, 'The receiver takes alerts again.');
    this.progress = { delivered: delivered + 1, lastDeliveredAt: iso(), lastError, failures: 0 };
  }

  private onFailure({ message, retryAfterMs = 0 }: Failure): void {
    this.noteError(message);
    const failures = this.progress.failures + 1;
    // Jitter, so that the destinations of one receiver do not all come back at once.
    const delayMs = retryDelay(failures) * (1 - Math.random() / 5);
    this.progress = { ...this.progress, failures, nextTryAt: iso(Date.now() + Math.max(delayMs, retryAfterMs)) };
  }

  /** The letter has only the alert's id, since its document may be deleted later. */
  private giveUp(record: LogRecord, { message }: Failure): void {
    const reason = `The webhook ${this.destination.name} takes other alerts, but not ${record.key}. ${message}`;
    this.noteError(reason);
    const bare = { ...record, value: null, origin: undefined };
    const topic = this.parts.reader.log.nameOf(ALERTS.name);
    this.letters.push(deadLetterOf(bare, { kind: 'rejection', code: 'WEBHOOK_REFUSED', reason }, topic, 0));
  }

  private noteError(message: string): void {
    const { failures, lastError } = this.progress;
    if (failures === 0 || message !== lastError?.message)
      this.parts.logger?.warn({ webhook: this.destination.name }, message);
    this.progress = { ...this.progress, lastError: { message, time: iso() } };
  }
}
