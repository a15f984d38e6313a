import type { WebhookSettings } from '../../config/webhook-settings.ts';
import type { AlertEvent } from '../../events/alert-event.ts';
import { QueryLanguage } from '../../query/language.ts';
import { SourceDocuments } from '../../query/source-documents.ts';
import { EventReader } from '../../runtime/event-reader.ts';
import type { Processor } from '../../runtime/stage.ts';
import { Dispatcher } from '../../webhooks/dispatcher.ts';
import { publishStatus } from '../../webhooks/status.ts';
import type { StageParts } from '../definition.ts';
import { storedDecoders } from '../vectorize/stored-fields.ts';
import { RuleLog } from './rule-log.ts';
import { AlertsTask, placeOf } from './task.ts';

/** An alert that has waited this long is dropped if its rule has been removed. That is how to stop a flood. */
const ORPHAN_MS = 60_000;
const RULES_STALE_MS = 1000;

export function createAlertsStage(settings: WebhookSettings, parts: StageParts): Processor {
  const { log, store, model, logger } = parts;
  if (!log) throw new Error('alerts need stored rules, which files do not have. Use --match QUERY.');
  const { webhooks = [], webhookSecret: secrets = [] } = settings;
  const matching = {
    log,
    language: new QueryLanguage(model.newAnalyzer),
    sources: new SourceDocuments(log, storedDecoders(log)),
  };
  const rules = new RuleLog(log);
  const isWanted = async ({ rule }: AlertEvent, time: number): Promise<boolean> =>
    Date.now() - time < ORPHAN_MS || (await rules.current(RULES_STALE_MS)).has(rule);
  const dispatcher = new Dispatcher(webhooks, store, { reader: new EventReader(log), secrets, logger, isWanted });
  let task: AlertsTask | undefined;
  return {
    async open(context) {
      // The report of an earlier run may name destinations. Alerts go on without the store, so nothing waits for it.
      if (webhooks.length === 0 && !task) publishStatus(store, []).catch(() => {});
      task = new AlertsTask(matching, await placeOf(log, context), context, logger);
      return task;
    },
    runBeside: webhooks.length > 0 ? (signal) => dispatcher.run(signal) : undefined,
    details() {
      const notice = task && noticeOf(task);
      return { brokenRules: task?.rules.broken.size ?? 0, ...dispatcher.details(), ...(notice && { notice }) };
    },
  };
}

function noticeOf({ rules: { broken }, documents }: AlertsTask): string | undefined {
  if (documents.storylines.isWaiting) return 'Waiting for the storylines stage, which a rule with "once" needs.';
  const [name] = broken;
  return name && `The rule ${JSON.stringify(name)} gives no alerts, since its query does not fit these word lists.`;
}
