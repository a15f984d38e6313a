import { existsSync } from 'node:fs';
import type { BackendSettings } from '../config/backend-settings.ts';
import { type analysisSettings, modelOptionsOf } from '../config/model-settings.ts';
import type { Values } from '../config/setting.ts';
import type { WebhookSettings } from '../config/webhook-settings.ts';
import type { RuleList, ShownRule, WebhookList } from '../gateway/routes/alert-schemas.ts';
import { QueryLanguage } from '../query/language.ts';
import { type Rule, shownRule, webhookFault } from '../stages/alerts/rule.ts';
import { RuleLog } from '../stages/alerts/rule-log.ts';
import { trends } from '../stages/trends/definition.ts';
import { DOCUMENTS, RULES } from '../storage/log.ts';
import { readStatus, type WebhookStatus } from '../webhooks/status.ts';
import { loadModel } from '../weighting/model.ts';
import { DEFAULT_FOLDER, openLog, openStore } from './backend.ts';
import { type GatewayAddress, requestJson } from './http-client.ts';
import { printNotice } from './progress.ts';

/** Where `termstream alerts` finds the rules: behind a gateway, or in the log itself. */
export interface RuleKeeper {
  /** For a message. */
  readonly place: string;
  add(name: string, rule: Rule): Promise<ShownRule>;
  list(): Promise<ShownRule[]>;
  remove(name: string): Promise<ShownRule>;
  webhooks(): Promise<WebhookStatus[]>;
}

export function gatewayKeeper(gateway: GatewayAddress): RuleKeeper {
  // In the query, since a path cannot hold a name such as `..`.
  const pathOf = (name: string): string => `api/alerts/?${new URLSearchParams({ name })}`;
  return {
    place: new URL(gateway.url).origin,
    add: (name, rule) => requestJson(gateway, pathOf(name), 'PUT', rule),
    remove: (name) => requestJson(gateway, pathOf(name), 'DELETE'),
    webhooks: async () => (await requestJson<WebhookList>(gateway, 'api/webhooks')).webhooks,
    async list() {
      const all: ShownRule[] = [];
      for (let after: string | null = ''; after !== null; ) {
        const page: RuleList = await requestJson(
          gateway,
          `api/alerts?${new URLSearchParams({ limit: '1000', after })}`,
        );
        all.push(...page.rules);
        after = page.next;
      }
      return all;
    },
  };
}

/** A data folder is opened without its lock, so `serve` may be running on it. */
export function logKeeper(settings: BackendSettings & WebhookSettings & Values<typeof analysisSettings>): RuleKeeper {
  const { brokers, redis, namespace, data = DEFAULT_FOLDER } = settings;

  async function withRules<T>(work: (rules: RuleLog) => Promise<T>): Promise<T> {
    const log = await openLog(settings, { topics: [DOCUMENTS, RULES, trends.events], shared: true });
    return work(new RuleLog(log)).finally(() => log.close());
  }

  /** Undefined if nothing says which destinations the server has. */
  async function destinations(): Promise<WebhookStatus[] | undefined> {
    const store = (brokers ? redis : existsSync(data)) ? await openStore(settings) : undefined;
    return readStatus(store, settings.webhooks).finally(() => store?.close());
  }

  function requireFolder(): void {
    if (!brokers && !existsSync(data))
      throw new Error(`there is no data folder ${data}: give --url, --data or --brokers`);
  }

  return {
    place: brokers ? `the topic ${namespace}.${RULES.name}` : `the data folder ${data}`,
    async add(name, rule) {
      new QueryLanguage((await loadModel(modelOptionsOf(settings))).newAnalyzer).compile(rule.match);
      const known = rule.webhook === undefined ? [] : await destinations();
      const fault = known && webhookFault(rule.webhook, known);
      if (fault) throw new Error(fault);
      if (!known) printNotice(`The rule's alerts wait until the server has ${rule.webhook} in its --webhooks.`);
      return shownRule(await withRules((rules) => rules.put(name, rule)));
    },
    async list() {
      requireFolder();
      const all = [...(await withRules((rules) => rules.current())).values()];
      return all.sort((a, b) => (a.name < b.name ? -1 : 1)).map(shownRule);
    },
    async remove(name) {
      requireFolder();
      const rule = await withRules((rules) => rules.remove(name));
      if (!rule) throw new Error(`There is no rule ${JSON.stringify(name)}.`);
      return shownRule(rule);
    },
    async webhooks() {
      requireFolder();
      if (brokers && !redis) throw new Error('the state of delivery is in Redis: give --redis, or --url');
      return (await destinations()) ?? [];
    },
  };
}
