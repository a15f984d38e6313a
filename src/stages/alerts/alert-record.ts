import { hash } from 'node:crypto';
import type { AlertEvent } from '../../events/alert-event.ts';
import type { NewRecord } from '../../storage/log.ts';
import type { StoredRule } from './rule.ts';

export type Finding = Pick<AlertEvent, 'timestamp' | 'document' | 'storyline' | 'trend'>;

/** `subject` names one version of a document, or one trend. The same rule and subject always give the same id. */
export function alertRecord(
  { name, webhook, since }: StoredRule,
  subject: string,
  { timestamp, document, storyline, trend }: Finding,
  origin: string | undefined,
): NewRecord {
  const id = hash('sha1', `${since.time} ${name}\n${subject}`).slice(0, 32);
  const event: AlertEvent = { v: 1, id, rule: name, webhook, timestamp, document, storyline, trend };
  return { key: id, value: Buffer.from(JSON.stringify(event)), origin };
}
