import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Analysis } from '../../analysis/analyzer.ts';
import { inputSettings } from '../../config/input-settings.ts';
import { modelSettings } from '../../config/model-settings.ts';
import { text } from '../../config/setting.ts';
import type { KeywordsEvent } from '../../events/index.ts';
import { type DocumentHead, KeywordsEventEncoder } from '../../events/keywords-encoder.ts';
import { type Deletion, type Document, digestOf, fullText } from '../../input/document.ts';
import { Latest } from '../../input/latest.ts';
import { Boilerplate } from '../../keywords/boilerplate/boilerplate.ts';
import { KeywordExtractor } from '../../keywords/extractor.ts';
import { analyzeDocument, type Fit, fitOn, startFit } from '../batch/fit.ts';
import { checkMemory, reportReplaced } from '../batch/latest.ts';
import { writeMatrixMarket } from '../batch/matrix-market.ts';
import { defineCommand } from '../command.ts';
import { readDocuments } from '../input/read.ts';
import { joinLines, Output } from '../output.ts';
import { Progress } from '../progress.ts';

const WRITE_BYTES = 256 * 1024;

/** A record, analysed and waiting for the statistics. */
interface Entry extends DocumentHead {
  readonly change: KeywordsEvent['change'];
  analysis: Analysis;
}

interface Version {
  readonly digest: string;
  /** Not kept when events are printed as they come. */
  readonly analysis: Analysis | undefined;
}

export const command = defineCommand({
  settings: {
    output: {
      value: 'FILE.mtx',
      help: 'write the vectors as a Matrix Market file, with their ids and terms beside it, and print no events',
      schema: text
        .refine((path) => /\.mtx$/i.test(path), 'must end in .mtx; to save the events, use > FILE')
        .refine((path) => existsSync(dirname(path)), 'must be in a folder that exists'),
    },
    ...modelSettings,
    ...inputSettings,
  },
  examples: [
    'termstream vectorize papers.jsonl --top 20',
    'termstream vectorize notes/ --analyzer sklearn --ngrams 1-2 --min-df 2',
    'termstream vectorize today.jsonl --background last-year.json',
    'termstream vectorize papers.jsonl --output papers.mtx',
  ],
  async run(paths, settings) {
    const fit = await startFit(settings);
    const { output } = settings;
    const isHeld = !settings.background || output !== undefined;
    const latest = new Latest<Version>();
    const edited: string[] = [];
    const boilerplate = new Boilerplate();

    function enter(item: Document | Deletion): Entry {
      if (item.kind === 'deletion') {
        latest.delete(item.id);
        return { id: item.id, change: 'delete', analysis: fit.analyzer.analyze('') };
      }
      const { id, title, group, timestamp, fields } = item;
      const analysis = analyzeDocument(fit, item);
      const digest = digestOf(item, fullText(item));
      const previous = latest.put(id, { digest, analysis: isHeld ? analysis : undefined });
      const change = !previous ? 'new' : previous.digest === digest ? 'repeat' : 'edit';
      if (change === 'edit') edited.push(id);
      if (change === 'new') boilerplate.learn(analysis, fit.analyzer.vocabulary, item);
      // Entries are printed as they come where there is no fit, and must not depend on how far the file has been read.
      const ranked = isHeld ? analysis : boilerplate.strip(analysis, fit.analyzer.vocabulary, item);
      return { id, title, group, timestamp, fields, change, analysis: ranked };
    }

    const print = printer(fit);
    const waiting: Entry[] = [];
    const progress = isHeld || !process.stdout.isTTY ? undefined : false;
    for await (const batch of readDocuments(paths, settings, { progress })) {
      if (isHeld) for (const item of batch) waiting.push(enter(item));
      else await print(batch.map(enter));
      checkMemory();
    }
    reportReplaced(edited);
    fitOn(
      fit,
      [...latest.byKey.values()].flatMap(({ analysis }) => analysis ?? []),
    );
    if (output !== undefined) {
      const rows = Array.from(latest.byKey, ([id, { analysis }]) => [String(id), analysis as Analysis] as const);
      return writeMatrixMarket(output, fit, rows);
    }
    for (const entry of waiting) entry.analysis = boilerplate.strip(entry.analysis, fit.analyzer.vocabulary, entry);
    await print(waiting, process.stdout.isTTY ? undefined : new Progress('writing', waiting.length));
  },
});

function printer({ model, analyzer, statistics }: Fit): (entries: Entry[], progress?: Progress) => Promise<void> {
  const output = new Output();
  const extractor = new KeywordExtractor(model.weighting, analyzer.vocabulary);
  const encoder = new KeywordsEventEncoder(analyzer.vocabulary);
  return async (entries, progress) => {
    const { totals } = statistics;
    const now = Date.now();
    for (let next = 0; next < entries.length; ) {
      const events: { value: Buffer }[] = [];
      let bytes = 0;
      while (next < entries.length && bytes < WRITE_BYTES) {
        const entry = entries[next++];
        const keywords = extractor.extract(entry.analysis, statistics.frequencies(), totals, model.options.top);
        const event = encoder.encode(entry, now, entry.change, totals.corpusSize, keywords, extractor.vector);
        events.push({ value: event });
        bytes += event.length;
      }
      await output.write(joinLines(events));
      progress?.update(next);
    }
    progress?.stop();
    await output.flush();
  };
}
