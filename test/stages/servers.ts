import { createRequire } from 'node:module';
import { expect, onTestFinished } from 'vitest';
import { operator } from '../backends/kcat.ts';
import { corpusOf } from '../backends/reference.ts';
import { freshNamespace } from '../support/scratch.ts';
import { sharedKafka } from '../support/servers.ts';
import { redisCommand, startRedis } from '../support/services/redis.ts';

export const PATIENT = { timeout: 30_000 };

/** The shared Kafka with a Redis that the test may empty. */
export async function ownRedis() {
  const [brokers, server] = await Promise.all([sharedKafka(), startRedis()]);
  onTestFinished(() => server.close());
  return { place: { brokers, redis: server.url }, server, flush: () => redisCommand(server, 'flushall') };
}

export async function foreignTopic(brokers, numPartitions) {
  const topic = freshNamespace('foreign');
  await (await operator(brokers)).createTopics({ topics: [{ topic, numPartitions }], waitForLeaders: false });
  return topic;
}

/** Another client, which sends no keys. `partitionOf` places each document, and each record is later than the last. */
export async function unkeyedProducer(brokers, topic, partitionOf) {
  const { Kafka, logLevel } = createRequire(import.meta.url)('kafkajs');
  const retry = { retries: 20, initialRetryTime: 50, maxRetryTime: 500 };
  const producer = new Kafka({ brokers: brokers.split(','), logLevel: logLevel.NOTHING, retry }).producer();
  await producer.connect();
  onTestFinished(() => producer.disconnect());
  let time = Date.now() - 600_000;
  return async (documents) => {
    const all = documents.map((document) => ({
      partition: partitionOf(document),
      timestamp: String(time++),
      value: typeof document === 'string' ? document : JSON.stringify(document),
    }));
    // One partition at a time. If one has no leader yet, kafkajs sends the whole request again, and the others get it twice.
    for (const own of new Set(all.map(({ partition }) => partition))) {
      await producer.send({ topic, messages: all.filter(({ partition }) => partition === own) });
    }
  };
}

export async function expectCounts(pipeline, documents) {
  const corpus = corpusOf(documents);
  const counts = async () => [(await pipeline.counts()).totals.corpusSize, await pipeline.df()];
  await expect.poll(counts, PATIENT).toEqual([corpus.size, corpus.df]);
}
