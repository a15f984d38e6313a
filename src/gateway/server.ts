import type { Logger } from 'pino';
import type { GatewaySettings } from '../config/gateway-settings.ts';
import { OWN_FIELDS } from '../input/records/record.ts';
import { cannotListen, type Listener, urlOf } from '../monitoring/listener.ts';
import { stageMetrics } from '../monitoring/metrics.ts';
import { Monitor } from '../monitoring/monitor.ts';
import { probeAnswers, stageProblems } from '../monitoring/probes.ts';
import { EventReader } from '../runtime/event-reader.ts';
import type { StageReport } from '../runtime/status.ts';
import type { StageSettings } from '../stages/registry.ts';
import { TrendArchive } from '../stages/trends/archive.ts';
import type { Backend } from '../storage/store.ts';
import { TimeZone } from '../time/time-zone.ts';
import type { Model } from '../weighting/model.ts';
import { Access } from './http/access.ts';
import { createApp } from './http/app.ts';
import { BodyReader } from './http/request-body.ts';
import { DeadLetterIndex } from './read-model/dead-letter-index.ts';
import { DocumentTexts } from './read-model/document-texts.ts';
import { Explorer } from './read-model/explorer.ts';
import { RecentWindow } from './read-model/recent-window.ts';
import { RuleTrials } from './read-model/rule-trials.ts';
import { Search } from './read-model/search/search.ts';
import { StorylineArchive } from './read-model/storyline-archive.ts';
import { TrendLog } from './read-model/trend-log.ts';
import { activityRoute } from './routes/activity.ts';
import { alertRoutes } from './routes/alerts.ts';
import { compareRoutes } from './routes/compare.ts';
import { deadLetterRoutes } from './routes/dead-letters.ts';
import { documentRoutes } from './routes/documents.ts';
import { eventRoute } from './routes/events.ts';
import { ingestRoutes } from './routes/ingest.ts';
import { Rejections } from './routes/rejections.ts';
import { digestRoutes } from './routes/search/digest.ts';
import { searchRoutes } from './routes/search/search.ts';
import { accessRoute, statusRoutes } from './routes/status.ts';
import { storylineRoutes } from './routes/storylines.ts';
import { trendRoutes } from './routes/trends.ts';

export interface GatewayOptions {
  readonly backend: Backend;
  readonly model: Model;
  readonly settings: GatewaySettings & StageSettings;
  readonly logger: Logger;
  /** The stages that run in this process, for its probes and metrics. */
  readonly reports?: () => readonly StageReport[];
  /** How long a subscriber may leave events untaken before it is cut off. */
  readonly patienceMs?: number;
}

function windowSizeIn(reports: readonly StageReport[]): number | undefined {
  const report = reports.find(({ stage }) => stage === 'similarity');
  return report && report.state !== 'standby' ? Number(report.details?.window ?? 0) : undefined;
}

/** Closing it leaves the backend open. */
export async function startGateway(options: GatewayOptions): Promise<Listener> {
  const { backend, model, settings, logger, reports = () => [], patienceMs = 10_000 } = options;
  const { log, store } = backend;
  const { host, port, neighbors, minScore, sharedTerms } = settings;
  const access = new Access(settings);
  const stop = new AbortController();
  const { signal } = stop;
  const registry = stageMetrics(reports);
  const reader = new EventReader(log);
  const window = new RecentWindow(reader, model, settings, options.reports && (() => windowSizeIn(reports())));
  const monitor = new Monitor(backend, settings.shards, reports);
  const archive = new TrendArchive(store);
  const storylines = new StorylineArchive(reader);
  const trends = new TrendLog(reader);
  const texts = new DocumentTexts(log, settings);
  const explorer = new Explorer(store, model, window, texts, { neighbors, minScore, sharedTerms });
  const search = new Search(window, texts.source);
  const zone = TimeZone.named(settings.timeZone);
  const trials = new RuleTrials(trends, search, storylines);
  const letters = new DeadLetterIndex(reader, store);
  const rejections = new Rejections(reader);
  const routes = [
    ...ingestRoutes(log, new BodyReader(settings), rejections, settings.maxLag, registry),
    await eventRoute({ reader, language: window.language, source: texts.source, logger, registry, patienceMs, signal }),
    ...documentRoutes(explorer, search, new BodyReader(OWN_FIELDS)),
    ...searchRoutes(search, zone),
    ...digestRoutes({ window, storylines, trends, zone }),
    ...trendRoutes(trends, archive, explorer, storylines, zone),
    ...storylineRoutes(storylines, zone),
    activityRoute(storylines, zone),
    ...compareRoutes(store, model.weighting, archive, explorer, zone),
    ...alertRoutes({ reader, tables: store, language: window.language, trials, webhooks: settings.webhooks }),
    ...deadLetterRoutes(letters, rejections),
    ...statusRoutes({ backend, monitor, window, letters, rejections, zone }),
    accessRoute(access),
  ];
  const probes = probeAnswers(registry, () => stageProblems(reports()).concat(monitor.outage ?? window.problem ?? []));
  const app = createApp({ routes, probes, access, registry, logger });
  await app.listen({ host, port }).catch((error) => {
    throw cannotListen(error, host, port, '');
  });
  const running = Promise.all([window.run(signal, logger), monitor.run(signal)]);
  return {
    url: urlOf(app.server),
    async close(): Promise<void> {
      stop.abort();
      await app.close();
      await running;
    },
  };
}
