import { z } from 'zod';
import { alertEventSchema } from '../../events/alert-event.ts';
import { webhookStatusSchema } from '../../webhooks/status.ts';
import { nextSchema } from './paging.ts';

export const storedRuleSchema = z.object({
  name: z.string(),
  match: z.string(),
  on: z.enum(['documents', 'trends']),
  webhook: z.string().optional(),
  once: z.literal('storyline').optional(),
  since: z.string().describe('When it was stored as it is now, in ISO 8601.'),
  problem: z.string().optional().describe('Why it gives no alerts, or why they are not delivered.'),
  total: z.int().optional().describe("How many of the topic's latest 250,000 alerts are its own."),
  latest: alertEventSchema.optional().describe('Only with `sort=latest`.'),
});

export const ruleListSchema = z.object({
  total: z.int(),
  rules: z.array(storedRuleSchema),
  next: nextSchema,
});

export const rulePageSchema = storedRuleSchema.extend({
  alerts: z.array(alertEventSchema).describe('The latest first.'),
  next: nextSchema,
});

export const trialSchema = z.object({
  total: z.int().describe('How many alerts the rule would have given.'),
  tried: z.int().describe('How many recent documents, or trends, it was tried on.'),
  alerts: z
    .array(alertEventSchema.pick({ timestamp: true, document: true, storyline: true, trend: true }))
    .describe('The latest first.'),
});

export const webhookListSchema = z.object({ webhooks: z.array(webhookStatusSchema) });

export type ShownRule = z.infer<typeof storedRuleSchema>;
export type RuleList = z.infer<typeof ruleListSchema>;
export type RulePage = z.infer<typeof rulePageSchema>;
export type Trial = z.infer<typeof trialSchema>;
export type WebhookList = z.infer<typeof webhookListSchema>;
