import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import type { Destination } from '../../config/webhook-settings.ts';
import type { QueryLanguage } from '../../query/language.ts';
import type { Query } from '../../query/query.ts';
import type { EventReader } from '../../runtime/event-reader.ts';
import {
  problemOf,
  type Rule,
  ruleNameSchema,
  ruleSchema,
  type StoredRule,
  shownRule,
  webhookFault,
} from '../../stages/alerts/rule.ts';
import { RuleLog } from '../../stages/alerts/rule-log.ts';
import type { Tables } from '../../storage/table.ts';
import { readStatus, type WebhookStatus } from '../../webhooks/status.ts';
import { HttpError } from '../http/http-error.ts';
import { readJson } from '../http/json-body.ts';
import { checkMatch, defineRoute, type Route } from '../http/route.ts';
import { AlertArchive } from '../read-model/alert-archive.ts';
import { NotFoundError } from '../read-model/not-found.ts';
import type { RuleTrials } from '../read-model/rule-trials.ts';
import {
  ruleListSchema,
  rulePageSchema,
  type ShownRule,
  storedRuleSchema,
  trialSchema,
  webhookListSchema,
} from './alert-schemas.ts';
import { limitSchema } from './schemas.ts';

export interface AlertRouteOptions {
  readonly reader: EventReader;
  readonly tables: Tables;
  readonly language: QueryLanguage;
  readonly trials: RuleTrials;
  readonly webhooks: readonly Destination[] | undefined;
}

export function alertRoutes({ reader, tables, language, trials, webhooks = [] }: AlertRouteOptions): Route[] {
  const rules = new RuleLog(reader.log);
  const archive = new AlertArchive(reader);
  const named = z.strictObject({ name: ruleNameSchema });
  const destinations = async (): Promise<WebhookStatus[]> => (await readStatus(tables, webhooks)) ?? [];

  async function readRule(request: IncomingMessage): Promise<[Rule, Query]> {
    const rule = await readJson(request, ruleSchema);
    return [rule, checkMatch((text) => language.compile(text), rule.match) as Query];
  }

  async function shown(
    listed: readonly StoredRule[],
    offsets: ReadonlyMap<string, readonly number[]>,
  ): Promise<ShownRule[]> {
    // Rules can be read while the store is away.
    const known = listed.some(({ webhook }) => webhook) ? await destinations().catch(() => undefined) : undefined;
    return listed.map((rule) => ({
      ...shownRule(rule),
      problem: problemOf(rule, language, known),
      total: offsets.get(rule.name)?.length ?? 0,
    }));
  }

  function missing(name: string): never {
    throw new NotFoundError(`There is no rule ${JSON.stringify(name)}.`, 'name');
  }

  return [
    defineRoute({
      method: 'GET',
      path: '/api/alerts',
      summary: 'The stored rules',
      right: 'read',
      query: z.strictObject({
        sort: z
          .enum(['name', 'latest'])
          .default('name')
          .describe('`latest` lists only rules with alerts, each with its latest.'),
        limit: limitSchema(100, 1000),
        after: z.string().optional(),
      }),
      response: ruleListSchema,
      async handle({ sort, limit, after }) {
        const [all, offsets] = await Promise.all([rules.current(), archive.byRule()]);
        const lastOf = (name: string): number => offsets.get(name)?.at(-1) ?? 0;
        const names = sort === 'name' ? [...all.keys()] : [...offsets.keys()].filter((name) => all.has(name));
        const left =
          sort === 'name'
            ? names.filter((name) => name > (after ?? '')).sort()
            : names.filter((name) => !(lastOf(name) >= Number(after))).sort((a, b) => lastOf(b) - lastOf(a));
        const page = left.slice(0, limit).map((name) => ({ rule: all.get(name) as StoredRule, last: lastOf(name) }));
        const latest = await archive.read(sort === 'name' ? [] : page.map(({ last }) => last));
        const listed = await shown(
          page.map(({ rule }) => rule),
          offsets,
        );
        return {
          total: names.length,
          rules: listed.map((rule, i) => ({ ...rule, latest: latest.get(page[i].last) })),
          next: left.length <= limit ? null : sort === 'name' ? left[limit - 1] : String(page[limit - 1].last),
        };
      },
    }),
    defineRoute({
      method: 'GET',
      path: '/api/alerts/{name}',
      summary: 'A rule with its latest alerts',
      right: 'read',
      query: named.extend({
        limit: limitSchema(20, 500),
        after: z
          .string()
          .regex(/^\d{1,15}$/, 'must be the `next` of an earlier answer')
          .optional(),
      }),
      response: rulePageSchema,
      async handle({ name, limit, after }) {
        const [all, offsets] = await Promise.all([rules.current(), archive.byRule()]);
        const [rule] = await shown([all.get(name) ?? missing(name)], offsets);
        const left = (offsets.get(name) ?? []).filter((offset) => after === undefined || offset < Number(after));
        const alerts = [...(await archive.read(left.slice(-limit))).values()].reverse();
        return { ...rule, alerts, next: left.length > limit ? String(left.at(-limit)) : null };
      },
    }),
    defineRoute({
      method: 'PUT',
      path: '/api/alerts/{name}',
      summary: 'Store or replace a rule. It applies to each document that is accepted after the answer',
      right: 'write',
      query: named,
      accepts: { 'application/json': ruleSchema },
      response: storedRuleSchema,
      async handle({ name }, { raw }) {
        const [rule] = await readRule(raw);
        const isKnown = rule.webhook === undefined || webhooks.some((each) => each.name === rule.webhook);
        const fault = isKnown ? undefined : webhookFault(rule.webhook, await destinations());
        if (fault) throw new HttpError(400, 'UNKNOWN_WEBHOOK', fault, { field: 'webhook' });
        return shownRule(await rules.put(name, rule));
      },
    }),
    defineRoute({
      method: 'DELETE',
      path: '/api/alerts/{name}',
      summary: 'Remove a rule',
      right: 'write',
      query: named,
      response: storedRuleSchema,
      handle: async ({ name }) => shownRule((await rules.remove(name)) ?? missing(name)),
    }),
    defineRoute({
      method: 'POST',
      path: '/api/alerts/try',
      summary: 'The alerts that a rule would have given for recent documents or trends. Nothing is stored or sent',
      right: 'read',
      query: z.strictObject({ limit: limitSchema(20, 100) }),
      accepts: { 'application/json': ruleSchema },
      response: trialSchema,
      handle: async ({ limit }, { raw }) => trials.run(...(await readRule(raw)), limit),
    }),
    defineRoute({
      method: 'GET',
      path: '/api/webhooks',
      summary: "The destinations' names, with the backlog and the last error of each",
      right: 'read',
      query: z.strictObject({}),
      response: webhookListSchema,
      handle: async () => ({ webhooks: await destinations() }),
    }),
  ];
}
