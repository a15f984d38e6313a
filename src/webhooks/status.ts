import { z } from 'zod';
import { type Destination, WEBHOOK_FORMATS } from '../config/webhook-settings.ts';
import type { Tables } from '../storage/table.ts';

const [TABLE, FIELD] = ['webhooks', 'report'];
/** A report is written again this often, even if nothing has changed. */
export const HEARTBEAT_MS = 5000;

const time = z.string().describe('ISO 8601.');

export const webhookStatusSchema = z.object({
  name: z.string(),
  format: z.enum(WEBHOOK_FORMATS),
  state: z.enum(['idle', 'sending', 'retrying', 'silent']).describe('`silent`: no worker reports on it now.'),
  backlog: z.int().describe('Alerts that wait to be delivered.'),
  delivered: z.int(),
  lastDeliveredAt: time.optional(),
  lastError: z.object({ message: z.string(), time }).optional().describe('It stays after a later success.'),
  nextTryAt: time.optional(),
});

export type WebhookStatus = z.infer<typeof webhookStatusSchema>;

export async function publishStatus(tables: Tables, webhooks: readonly WebhookStatus[]): Promise<void> {
  await tables.table(TABLE).update({ set: [[FIELD, JSON.stringify({ time: Date.now(), webhooks })]] });
}

/**
 * The destinations that the alerts worker reported last, and any others of `own`. So a gateway needs no URL of its own.
 * Undefined if neither knows: no worker has ever reported, and there is no `own`.
 */
export async function readStatus(
  tables: Tables | undefined,
  own: readonly Destination[] | undefined,
): Promise<WebhookStatus[] | undefined> {
  const [stored] = (await tables?.table(TABLE).get([FIELD])) ?? [];
  if (!stored && !own) return undefined;
  const { time = 0, webhooks = [] }: { time?: number; webhooks?: WebhookStatus[] } = JSON.parse(String(stored ?? '{}'));
  const isSilent = Date.now() - time > 3 * HEARTBEAT_MS;
  const unreported = (own ?? []).filter(({ name }) => !webhooks.some((each) => each.name === name));
  return [
    ...webhooks.map((each): WebhookStatus => (isSilent ? { ...each, state: 'silent' } : each)),
    ...unreported.map(
      ({ name, format }): WebhookStatus => ({ name, format, state: 'silent', backlog: 0, delivered: 0 }),
    ),
  ];
}
