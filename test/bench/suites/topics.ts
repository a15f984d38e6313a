import type { CorpusDocument } from '../../support/shared-data.ts';
import type { Bench, Suite } from '../harness/bench.ts';
import type { Corpus } from '../harness/corpus.ts';
import { checkEvents } from '../harness/event-check.ts';
import type { Measure } from '../harness/measure.ts';
import { java, node, python, termstream } from '../harness/programs.ts';
import { type Servers, withServers } from '../harness/servers.ts';
import { TopicJob } from '../harness/topic-job.ts';

const CHECKED_DOCUMENTS = 1000;
/** What does not depend on df, and what does. */
const UNCOUNTED = ['events', 'documents', 'postings', 'squaredWeights'];
const COUNTED = [...UNCOUNTED, 'corpusSize', 'dfSum'];

type Documents = readonly CorpusDocument[];

/** Every job first gets the same few documents, and its events for them are its check. */
async function firstEvents(job: TopicJob, documents: Documents): Promise<string[]> {
  await job.burst(documents.slice(0, CHECKED_DOCUMENTS));
  return job.events();
}

function bytesOf(texts: readonly string[]): number {
  return Buffer.byteLength(texts.join(''));
}

/** Starts jobs, and gives each the same documents for its check, its warm-up and its backlog. */
class Race {
  private readonly bench: Bench;
  private readonly servers: Servers;
  private readonly documents: Documents;

  constructor(bench: Bench, servers: Servers, documents: Documents) {
    this.bench = bench;
    this.servers = servers;
    this.documents = documents;
  }

  vectorizers(count: number, ...args: string[]): Promise<TopicJob> {
    const { servers } = this;
    return TopicJob.start(
      servers,
      (ns) => termstream('worker', 'vectorize', ...servers.flags, '--namespace', ns, ...args),
      count,
    );
  }

  /** `counts` is `store` or a Redis URL. */
  streams(counts: string, threads: number): Promise<TopicJob> {
    return TopicJob.start(this.servers, (ns) =>
      java('StreamsJob', this.servers.brokers, counts, ns, '100', String(threads)),
    );
  }

  async warmed(job: TopicJob, events?: string[]): Promise<Measure> {
    const check = events && checkEvents(events);
    for (let round = 0; round < (this.bench.quick ? 1 : 2); round++) await job.burst(this.documents);
    return async () => ({ ...(await job.burst(this.documents)), check });
  }

  async checked(job: TopicJob): Promise<Measure> {
    return this.warmed(job, await firstEvents(job, this.documents));
  }
}

/** The two analyzers choose different terms by design, so only the number of results can be compared. */
async function againstStrongest(bench: Bench, servers: Servers, { label, documents }: Corpus, target: number) {
  const race = new Race(bench, servers, documents);
  const peer = { target, compared: ['documents'] };
  await bench.compare(`Default settings: ${label}`, [
    { name: 'one worker', measure: await race.checked(await race.vectorizers(1)) },
    { name: 'Kafka Streams, own state store', measure: await race.checked(await race.streams('store', 1)), ...peer },
    {
      name: 'Kafka Streams, Redis, four threads',
      measure: await race.checked(await race.streams(servers.redis, 4)),
      ...peer,
    },
  ]);
  await servers.endPrograms();
}

async function onSameTerms(bench: Bench, servers: Servers, { label, documents }: Corpus) {
  const { brokers, redis } = servers;
  const race = new Race(bench, servers, documents);
  const ours = await race.vectorizers(1, '--analyzer', 'sklearn');
  const events = await firstEvents(ours, documents);
  const growth = bytesOf(events) / bytesOf(documents.slice(0, events.length).map((one) => JSON.stringify(one)));
  const quix = await TopicJob.start(servers, (ns) => python('quix_job.py', brokers, redis, ns));
  const copy = await TopicJob.start(servers, (ns) => node('copy-job.mjs', brokers, ns, String(growth)));
  // Lucene keeps one-letter words, and "a" weighs on the sum of df.
  const lucene = { target: 2, tolerance: 0.25 };
  await bench.compare(`The sklearn analyzer, whose terms are the peers': ${label}`, [
    { name: 'one worker', measure: await race.warmed(ours, events) },
    {
      name: 'Kafka Streams, Redis, one thread',
      measure: await race.checked(await race.streams(redis, 1)),
      ...lucene,
      compared: COUNTED,
    },
    {
      name: 'Kafka Streams, own state store, four threads',
      measure: await race.checked(await race.streams('store', 4)),
      ...lucene,
      compared: UNCOUNTED,
    },
    { name: 'Quix Streams, River, redis-py', measure: await race.checked(quix), target: 5, compared: COUNTED },
    { name: 'the limit: kafkajs only copying', measure: await race.warmed(copy), target: 0.5, byClockOnly: true },
    {
      name: 'two workers',
      measure: await race.checked(await race.vectorizers(2, '--analyzer', 'sklearn')),
      compared: COUNTED,
    },
  ]);
  await servers.endPrograms();
}

export const suite: Suite = {
  title: 'Topic to topic: a backlog on four partitions, warm workers',
  headline: (bench) =>
    withServers(async (servers) => {
      await againstStrongest(bench, servers, bench.corpus('short-en', 50_000), 2);
      await againstStrongest(bench, servers, bench.corpus('news-en'), 3);
    }),
  run: (bench) =>
    withServers(async (servers) => {
      await onSameTerms(bench, servers, bench.corpus('short-en', 50_000));
      await onSameTerms(bench, servers, bench.corpus('news-en'));
    }),
};
