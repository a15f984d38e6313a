import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { createMemoryStore } from '../../src/backends/embedded/memory-store.ts';
import { openKafkaLog } from '../../src/backends/kafka/kafka-log.ts';
import { modelOptionsOf } from '../../src/config/model-settings.ts';
import { resolveSettings } from '../../src/config/resolve.ts';
import { RuleLog } from '../../src/stages/alerts/rule-log.ts';
import { createStage, EVENT_TOPICS, groupsOf, STAGES, stageSettings, TOPICS } from '../../src/stages/registry.ts';
import { readRange } from '../../src/storage/log-range.ts';
import { loadModel } from '../../src/weighting/model.ts';
import { seededRandom } from '../backends/reference.ts';
import { run } from '../support/child.ts';
import { WITHOUT_SETTINGS } from '../support/cli.ts';
import { CLI } from '../support/paths.ts';
import { startReceiver, WEBHOOK_SECRET } from '../support/receiver.ts';
import { freshNamespace, tempFolder } from '../support/scratch.ts';
import { startKafka } from '../support/services/kafka.ts';
import { startRedisCluster } from '../support/services/redis.ts';
import { waitFor } from '../support/wait.ts';
import { RULES, WEBHOOK } from './alerts-check.ts';
import { check, readRedis, readTopics } from './checker.ts';
import { faultsOf, SESSION_MS } from './faults.ts';
import { RETENTION_MS, sendLoad } from './load.ts';
import { commandWithout } from './safeguards.ts';
import { WORD_LISTS, writeLists } from './words.ts';
import { SupervisedWorker } from './workers.ts';

const PARTITIONS = 4;
const SHARDS = 2;
/** With this horizon, most edits and deletes name an old id. */
const FLAGS = { window: '5000', neighbors: '3', horizon: '200', retention: `${RETENTION_MS / 1000}s` };
const READERS = STAGES.filter(({ input }) => input.name === 'ordered');
const RECOVERY_MS = 180_000;
/** This share of faults is followed by the next at once, before the workers have recovered. */
const OVERLAP = 0.3;

export async function startServers() {
  const [kafka, redis] = await Promise.all([
    startKafka({ nodes: 3, proxied: true }),
    startRedisCluster({ proxied: true }),
  ]);
  return { kafka, redis, close: () => Promise.all([kafka.close(), redis.close()]) };
}

/** Waits until a group has committed all that its topic holds now. */
export async function catchUp(log, group, topic) {
  const options = { timeoutMs: RECOVERY_MS, intervalMs: 50 };
  const ends = await waitFor(`the end of ${topic}`, () => log.bounds(topic), options);
  const isDone = async () => {
    const checkpoints = await log.checkpoints(group, topic);
    return ends.every(({ partition, end }) => (checkpoints.get(partition)?.offset ?? -1) >= end);
  };
  await waitFor(`${group} to catch up`, isDone, options);
}

async function allCatchUp(log) {
  await catchUp(log, 'vectorize', 'documents');
  await Promise.all(READERS.flatMap((stage) => groupsOf(stage, SHARDS)).map((group) => catchUp(log, group, 'ordered')));
}

async function allDelivered(log) {
  const [{ end }] = await log.bounds('trends');
  const trendsRead = async () => JSON.parse((await log.checkpoints('alerts', 'ordered')).get(0).metadata).trends;
  await waitFor('the alerts of trends', async () => (await trendsRead()) >= end, { timeoutMs: RECOVERY_MS });
  await catchUp(log, `webhook-${WEBHOOK}`, 'alerts');
}

/** An idle worker finds lost counts at its next look, and a recount commits nothing to wait for. */
async function settledCounts(redis, namespace) {
  let before;
  return waitFor(
    'Redis to settle',
    async () => {
      await sleep(3000);
      const last = before;
      before = await readRedis(await redis.masters(), namespace);
      return isDeepStrictEqual(before, last) && before;
    },
    { timeoutMs: RECOVERY_MS },
  );
}

function argsOf(flags) {
  return Object.entries(flags).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
    String(value),
  ]);
}

async function unbrokenEvents(log, name) {
  const settings = resolveSettings(stageSettings, { flags: FLAGS });
  const stage = await createStage(name, settings, {
    model: await loadModel(modelOptionsOf(settings)),
    store: createMemoryStore(),
  });
  const [bounds] = await log.bounds('ordered');
  const task = await stage.open({ bounds, checkpoint: undefined, signal: new AbortController().signal });
  const events = [];
  for await (const batch of readRange(log, 'ordered', bounds)) {
    for await (const { outputs } of task.process(batch)) {
      for (const { value } of outputs.flatMap(({ records }) => records)) events.push(String(value));
    }
  }
  return events;
}

/** Injects `count` faults under load, each kind in turn in a seeded order, and checks the outcome. */
export async function runChaos(
  { kafka, redis },
  { seed, count, minutes = Infinity, only, without, perSecond = 200, say = () => {} },
) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const namespace = freshNamespace('chaos');
  const log = await openKafkaLog({ brokers: kafka.brokers.split(','), namespace, partitions: PARTITIONS }, TOPICS);
  const cli = without ? commandWithout(without) : CLI;
  const place = { brokers: kafka.brokers, redis: redis.nodes.map(({ url }) => url), namespace };
  const receiver = await startReceiver();
  await new RuleLog(log).putAll(RULES);
  const args = argsOf({ ...FLAGS, ...place, webhooks: `${WEBHOOK}=${receiver.url}`, webhookSecret: WEBHOOK_SECRET });
  const worker = (...own) =>
    new SupervisedWorker(cli, [...own, ...args, ...argsOf({ sessionTimeout: `${SESSION_MS / 1000}s`, probePort: 0 })]);
  // Only the vectorizers get the word lists, so that the other stages' events depend on the ordered log alone.
  const listsFolder = tempFolder();
  let listChanges = 0;
  const lists = () => WORD_LISTS[listChanges % WORD_LISTS.length];
  const listArgs = argsOf(writeLists(listsFolder, lists()));
  function changeLists() {
    listChanges++;
    writeLists(listsFolder, lists());
  }
  const vectorizer = () => worker('vectorize', ...listArgs);
  // The first shard has a standby.
  const shards = (name) =>
    [0, ...Array(SHARDS).keys()].map((shard) => worker(name, ...argsOf({ shards: SHARDS, shard })));
  const readers = READERS.flatMap(({ name, sharded }) => (sharded ? shards(name) : worker(name)));
  const workers = [vectorizer(), vectorizer(), ...readers].map((each) => each.start());
  const spare = vectorizer();
  const groupIds = [...STAGES.flatMap((stage) => groupsOf(stage, SHARDS)), `webhook-${WEBHOOK}`].map((group) =>
    log.groupIdOf(group),
  );
  const faults = faultsOf({ kafka, redis, workers, spare, pick, changeLists, groupIds, receiver });
  const stopLoad = new AbortController();
  const load = sendLoad(log, seed, perSecond, stopLoad.signal);
  const injected = [];
  try {
    await allCatchUp(log);
    const deadline = Date.now() + minutes * 60_000;
    for (let deck = [], tries = 0; injected.length < count && tries < 2 * count && Date.now() < deadline; tries++) {
      if (deck.length === 0)
        deck = (only ?? Object.keys(faults)).map((kind) => [random(), kind]).sort(([a], [b]) => a - b);
      const [, kind] = deck.pop();
      const overlaps = random() < OVERLAP;
      const began = performance.now();
      if ((await faults[kind]()) === 'missed') continue;
      const ended = performance.now();
      await sleep(random() * 400);
      if (!overlaps) await allCatchUp(log);
      const isTimed = !overlaps && !injected.at(-1)?.overlaps;
      injected.push({
        kind,
        overlaps,
        lasted: ended - began,
        recovery: isTimed ? performance.now() - ended : undefined,
      });
      say(
        `${injected.length}. ${kind}${overlaps ? '' : `: caught up ${((performance.now() - ended) / 1000).toFixed(1)} s after`}`,
      );
    }
    stopLoad.abort();
    await load;
    // The second time is for what the first has forwarded.
    await allCatchUp(log);
    await allCatchUp(log);
    const counts = await settledCounts(redis, namespace);
    await run(process.execPath, [cli, 'rebuild', ...listArgs, ...args], { env: WITHOUT_SETTINGS });
    await allCatchUp(log);
    const rebuilt = await settledCounts(redis, namespace);
    const unbroken = {};
    await allDelivered(log);
    // The checker works out the alerts by itself.
    for (const { name, events } of READERS.filter(({ reads }) => !reads))
      unbroken[events.name] = await unbrokenEvents(log, name);
    const topics = await readTopics(kafka.brokers, namespace, ['documents', ...EVENT_TOPICS.map(({ name }) => name)]);
    const result = check({
      topics,
      unbroken,
      counts,
      rebuilt,
      received: receiver.taken,
      lists: lists(),
      partitions: PARTITIONS,
      retentionMs: RETENTION_MS,
    });
    const crashes = [...workers, spare].flatMap((each) => each.crashes);
    return {
      ...result,
      faults: { ...result.faults, 'workers that stopped by themselves': crashes.length },
      crashes,
      injected,
    };
  } catch (error) {
    for (const { args, child } of workers) say(`--- ${args[0]}\n${child.stderr.slice(-2000)}`);
    throw error;
  } finally {
    stopLoad.abort();
    await Promise.all([...workers, spare].map((each) => each.stop('SIGKILL')));
    receiver.close();
    await log.close();
    await load;
  }
}
