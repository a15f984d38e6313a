import { webhookSettings } from '../../config/webhook-settings.ts';
import { ALERTS, DELETIONS, DOCUMENTS, ORDERED, RULES } from '../../storage/log.ts';
import type { StageDefinition } from '../definition.ts';
import { storylines } from '../storylines/definition.ts';
import { trends } from '../trends/definition.ts';

export const alerts: StageDefinition<typeof webhookSettings> = {
  name: 'alerts',
  input: ORDERED,
  events: { ...ALERTS, loadKind: async () => (await import('../../events/alert-event.ts')).alertKind },
  reads: [RULES, DOCUMENTS, DELETIONS, storylines.events, trends.events],
  settings: webhookSettings,
  checkStore: async (_, { store, model }) => (await import('../fingerprint.ts')).checkSameAnalyzer(store, model),
  create: async (given, parts) => (await import('./stage.ts')).createAlertsStage(given, parts),
};
