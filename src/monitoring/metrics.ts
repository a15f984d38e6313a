import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { isReady, type StageReport } from '../runtime/status.ts';

type Reading = readonly [name: string, help: string, read: (report: StageReport) => number | string | undefined];

const COUNTERS: readonly Reading[] = [
  ['documents_total', 'Documents that the stage has committed.', (report) => report.documents],
  ['dead_letters_total', 'Records that became dead letters.', (report) => report.deadLetters],
  ['forwarded_total', "Records that were sent on to their id's home partition.", (report) => report.details.forwarded],
  ['not_taken_back_total', 'Edits and deletes that left the old version in the counts.', (r) => r.details.notTakenBack],
  ['restarts_total', 'Tasks that were dropped and opened again.', (report) => report.restarts],
  ['late_documents_total', 'Documents that came after their trend window had closed.', (report) => report.details.late],
  ['future_documents_total', 'Documents dated more than a day ahead.', (report) => report.details.future],
];

const GAUGES: readonly Reading[] = [
  ['ready', '1 while the stage is running or on standby.', (report) => Number(isReady(report))],
  ['partitions', 'Partitions that the stage holds.', (report) => report.partitions.length],
  ['lag', "Offsets of the stage's input that are not committed yet.", (report) => report.lag],
  ['latency_seconds', "From the writing of the last commit's oldest record to that commit.", (r) => r.latencyMs / 1000],
  ['corpus_size', 'Documents counted.', (report) => report.details.corpusSize],
  ['vocabulary_size', 'Distinct terms counted.', (report) => report.details.vocabularySize],
  ['pruned_terms', 'Terms that the cap on the vocabulary has removed.', (report) => report.details.prunedTerms],
  ['broken_rules', 'Rules whose query does not fit the word lists.', (report) => report.details.brokenRules],
  ['webhook_backlog', 'Alerts that wait to be delivered.', (report) => report.details.webhookBacklog],
  ['webhooks_retrying', 'Destinations whose last try failed.', (report) => report.details.webhooksRetrying],
];

/** The metrics of this process and of the stages that run in it. */
export function stageMetrics(reports: () => readonly StageReport[]): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 500 });
  const declare = (Metric: typeof Counter | typeof Gauge, [name, help, read]: Reading): void => {
    const metric: Counter | Gauge = new Metric({
      name: `termstream_${name}`,
      help,
      labelNames: ['stage', 'group'],
      registers: [registry],
      collect(): void {
        metric.reset();
        for (const report of reports()) {
          const value = read(report);
          if (typeof value === 'number') metric.inc({ stage: report.stage, group: report.group }, value);
        }
      },
    });
  };
  for (const reading of COUNTERS) declare(Counter, reading);
  for (const reading of GAUGES) declare(Gauge, reading);
  return registry;
}
