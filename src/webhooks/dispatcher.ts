import type { Destination } from '../config/webhook-settings.ts';
import { pause } from '../runtime/retry.ts';
import { runTogether } from '../runtime/together.ts';
import { ALERTS, type Lease } from '../storage/log.ts';
import type { Tables } from '../storage/table.ts';
import { Delivery, type DeliveryParts } from './delivery.ts';
import { HEARTBEAT_MS, publishStatus } from './status.ts';

const GROUP = 'webhooks';
const REPORT_MS = 250;

/** Runs each destination's delivery by itself, so that none waits for another. Of several workers, one does it. */
export class Dispatcher {
  private readonly destinations: readonly Destination[];
  private readonly tables: Tables;
  private readonly parts: DeliveryParts;
  private deliveries: readonly Delivery[] = [];

  constructor(destinations: readonly Destination[], tables: Tables, parts: DeliveryParts) {
    this.destinations = destinations;
    this.tables = tables;
    this.parts = parts;
  }

  details(): Record<string, number> {
    const all = this.deliveries.map((delivery) => delivery.status());
    return {
      webhookBacklog: all.reduce((sum, { backlog }) => sum + backlog, 0),
      webhooksRetrying: all.filter(({ state }) => state === 'retrying').length,
    };
  }

  run(signal: AbortSignal): Promise<void> {
    const { reader, secrets, logger } = this.parts;
    if (secrets.length === 0 && this.destinations.some(({ format }) => format === 'json')) {
      logger?.warn('Webhooks are not signed, since there is no --webhook-secret.');
    }
    const work = async (lease: Lease): Promise<void> => (lease.partition === 0 ? this.deliver(lease) : undefined);
    // The stage itself reports an outage.
    return reader.log.join(GROUP, ALERTS.name, { signal, work, onStanding: () => {} });
  }

  private async deliver(lease: Lease): Promise<void> {
    const deliveries = this.destinations.map((destination) => new Delivery(destination, this.parts));
    this.deliveries = deliveries;
    await runTogether(lease.signal, [
      ...deliveries.map((delivery) => (signal: AbortSignal) => delivery.run(lease, signal)),
      (signal) => this.report(deliveries, signal),
    ]);
    if (this.deliveries === deliveries) this.deliveries = [];
  }

  private async report(deliveries: readonly Delivery[], signal: AbortSignal): Promise<void> {
    for (let last = { json: '', time: 0 }; !signal.aborted; await pause(REPORT_MS, signal)) {
      const webhooks = deliveries.map((delivery) => delivery.status());
      const now = { json: JSON.stringify(webhooks), time: Date.now() };
      if (now.json === last.json && now.time - last.time < HEARTBEAT_MS) continue;
      // Alerts are delivered without the store.
      await publishStatus(this.tables, webhooks).catch(() => {});
      last = now;
    }
  }
}
