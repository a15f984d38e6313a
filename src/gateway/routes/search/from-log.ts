import type { Logger } from 'pino';
import { type DecoderFinder, SourceDocuments } from '../../../query/source-documents.ts';
import { EventReader } from '../../../runtime/event-reader.ts';
import type { WindowOptions } from '../../../similarity/similarity-index.ts';
import type { Log } from '../../../storage/log.ts';
import { TimeZone } from '../../../time/time-zone.ts';
import type { Model } from '../../../weighting/model.ts';
import { check, type Route } from '../../http/route.ts';
import { RecentWindow } from '../../read-model/recent-window.ts';
import { Search } from '../../read-model/search/search.ts';
import { StorylineArchive } from '../../read-model/storyline-archive.ts';
import { TrendLog } from '../../read-model/trend-log.ts';
import { digestRoutes } from './digest.ts';
import { searchRoutes } from './search.ts';

export interface LogReading {
  readonly log: Log;
  readonly model: Model;
  readonly fields: DecoderFinder;
  readonly settings: WindowOptions & { readonly timeZone: string };
  readonly logger: Logger;
}

/** The JSON answer of a search or digest route, with no server and no store. It reads the whole window for it. */
export async function answerFromLog(path: string, parameters: object, reading: LogReading): Promise<unknown> {
  const { log, model, fields, settings, logger } = reading;
  const reader = new EventReader(log);
  const zone = TimeZone.named(settings.timeZone);
  // As in `serve`, it is loaded by the first question, which then waits for as long as that takes.
  const window = new RecentWindow(reader, model, settings, () => 0);
  const routes = [
    ...searchRoutes(new Search(window, new SourceDocuments(log, fields)), zone),
    ...digestRoutes({ window, storylines: new StorylineArchive(reader), trends: new TrendLog(reader), zone }),
  ];
  const route = routes.find((each) => each.path === path) as Route;
  const query = check(route.query, parameters);
  await reader.currentDeletions();
  const stop = new AbortController();
  const running = window.run(stop.signal, logger);
  try {
    // These routes use the request and the reply only for Markdown.
    return await route.handle(query, undefined as never, undefined as never);
  } finally {
    stop.abort();
    await running;
  }
}
