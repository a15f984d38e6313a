import type { z } from 'zod';
import { backendSettings } from '../../config/backend-settings.ts';
import { clientSettings } from '../../config/gateway-settings.ts';
import { analysisSettings } from '../../config/model-settings.ts';
import { choice, text } from '../../config/setting.ts';
import { webhookSettings } from '../../config/webhook-settings.ts';
import { alertKind } from '../../events/alert-event.ts';
import { shownTime } from '../../events/event-kind.ts';
import type { ShownRule, Trial } from '../../gateway/routes/alert-schemas.ts';
import { plain } from '../../output/terminal-text.ts';
import { ruleNameSchema, ruleSchema } from '../../stages/alerts/rule.ts';
import type { WebhookStatus } from '../../webhooks/status.ts';
import { defineCommand } from '../command.ts';
import { requestJson } from '../http-client.ts';
import { Output } from '../output.ts';
import { printNotice } from '../progress.ts';
import { gatewayKeeper, logKeeper } from '../rule-keeper.ts';

const OPERANDS: Readonly<Record<string, readonly string[]>> = {
  add: ['NAME', 'QUERY'],
  try: ['QUERY'],
  list: [],
  remove: ['NAME'],
  webhooks: [],
};

export const command = defineCommand({
  settings: {
    webhook: {
      value: 'NAME',
      help: "where the rule's alerts are sent: a name from the server's --webhooks",
      schema: text,
    },
    on: {
      value: 'WHAT',
      help: 'what the rule is matched against: documents or trends',
      schema: choice('documents', 'trends'),
      fallback: 'documents',
    },
    once: {
      value: 'storyline',
      help: 'tell only of the first matching document of each storyline',
      schema: choice('storyline'),
    },
    print: {
      value: 'FORMAT',
      help: 'json or text; without it, text on a terminal and JSON Lines anywhere else',
      schema: choice('json', 'text'),
    },
    webhooks: webhookSettings.webhooks,
    ...clientSettings,
    ...backendSettings,
    ...analysisSettings,
  },
  examples: [
    "termstream alerts try 'ferry fares' --url http://127.0.0.1:8080",
    "termstream alerts add ferries 'ferry fares' --once storyline --webhook newsroom --url http://127.0.0.1:8080",
    'termstream alerts add rates \'금리 OR "interest rates"\' --on trends --brokers kafka:9092',
    'termstream alerts list --data ./termstream-data',
    'termstream alerts remove ferries --url http://127.0.0.1:8080',
    'termstream alerts webhooks --url http://127.0.0.1:8080',
  ],
  async run([action, ...operands], settings) {
    checkOperands(action, operands);
    const { url, token, webhook, on, once } = settings;
    const keeper = url ? gatewayKeeper({ url, token }) : logKeeper({ ...settings, webhookSecret: undefined });
    const isReadable = settings.print ? settings.print === 'text' : process.stdout.isTTY;
    const ruleOf = (match: string): z.output<typeof ruleSchema> =>
      checked(ruleSchema, { match, webhook, on, once }, '--');
    const name = (): string => checked(ruleNameSchema, operands[0], 'NAME');

    async function print<T>(items: readonly T[], lines: (item: T) => string[]): Promise<void> {
      const output = new Output();
      for (const item of items)
        await output.write(`${isReadable ? lines(item).join('\n    ') : JSON.stringify(item)}\n`);
      await output.flush();
    }

    if (action === 'add') {
      await print([await keeper.add(name(), ruleOf(operands[1]))], ruleLines);
      printNotice(`The rule is stored in ${keeper.place}. It applies to what is accepted from now on.`);
    } else if (action === 'remove') {
      await print([await keeper.remove(name())], ruleLines);
      printNotice(`The rule is removed from ${keeper.place}.`);
    } else if (action === 'list') {
      const rules = await keeper.list();
      await print(rules, ruleLines);
      if (rules.length === 0) printNotice(`There are no rules in ${keeper.place}.`);
    } else if (action === 'webhooks') {
      const webhooks = await keeper.webhooks();
      await print(webhooks, webhookLines);
      if (webhooks.length === 0) printNotice('The server has no webhooks. --webhooks NAME=URL adds one.');
    } else {
      if (!url) throw new Error('alerts try needs --url, since a gateway holds the recent documents');
      const { total, tried, alerts } = await requestJson<Trial>(
        { url, token },
        'api/alerts/try',
        'POST',
        ruleOf(operands[0]),
      );
      await print(alerts, (alert) => alertKind.lines({ v: 1, id: '', rule: '', ...alert }));
      printNotice(`Of the latest ${tried} ${on}, ${total} would have given an alert.`);
    }
  },
});

function checkOperands(action: string, operands: readonly string[]): void {
  const forms = Object.entries(OPERANDS).map(([name, names]) => [name, ...names].join(' '));
  if (!Object.hasOwn(OPERANDS, action)) throw new Error(`alerts takes one of: ${forms.join(', ')}`);
  const wanted = OPERANDS[action];
  if (operands.length === wanted.length) return;
  const hint = wanted.includes('QUERY') && operands.length > wanted.length ? ', with the query in quotes' : '';
  throw new Error(`write "alerts ${[action, ...wanted].join(' ')}"${hint}`);
}

function checked<S extends z.ZodType>(schema: S, value: unknown, label: string): z.output<S> {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  const [{ path, message }] = error.issues;
  throw new Error(path[0] === 'match' ? `QUERY ${message}` : `${label}${path.join('.')} ${message}`);
}

function ruleLines({ name, match, on, once, webhook, since, problem }: ShownRule): string[] {
  const traits = [`on ${on}`, once && 'once a storyline', webhook && `to ${webhook}`, `since ${shownTime(since)}`];
  return [
    `${plain(name)}  ${plain(match, 500)}`,
    traits.filter(Boolean).join(', '),
    ...(problem ? [plain(problem, 500)] : []),
  ];
}

function webhookLines({ name, format, state, backlog, delivered, lastError, nextTryAt }: WebhookStatus): string[] {
  return [
    `${name}  (${format})  ${state}: ${backlog} waiting, ${delivered} delivered`,
    ...(lastError ? [`last error at ${shownTime(lastError.time)}: ${lastError.message}`] : []),
    ...(nextTryAt ? [`next try at ${shownTime(nextTryAt)}`] : []),
  ];
}
