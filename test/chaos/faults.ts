import { setTimeout as sleep } from 'node:timers/promises';
import { BROKER_SESSION_MS } from '../support/services/kafka.ts';
import { redisCommand } from '../support/services/redis.ts';
import { waitFor } from '../support/wait.ts';
import { deleteGroup, moveLeaders } from './kafka-admin.ts';

export const SESSION_MS = 3000;
const [PRODUCE, END_TRANSACTION] = [0, 26];

const isRequest = (apiKey) => (bytes) =>
  bytes.length > 24 && bytes.readInt16BE(4) === apiKey && bytes.includes('termstream');
const isCounting = (bytes) => /"deltas":\[[^\]]*1/.test(bytes.toString('latin1'));

/** Each injects a fault and ends it again. */
export function faultsOf({ kafka, redis, workers, spare, pick, changeLists, groupIds, receiver }) {
  async function loseReply(nodes, test) {
    const lost = Promise.race(nodes.map(({ proxy }) => proxy.loseReplyTo(test)));
    const outcome = await Promise.race([lost, sleep(20_000, 'missed', { ref: false })]);
    for (const { proxy } of nodes) proxy.heal();
    return outcome;
  }

  async function cutOff(nodes, how) {
    for (const { proxy } of nodes) proxy[how]();
    await sleep(1500);
    for (const { proxy } of nodes) proxy.heal();
  }

  async function restartWorker(stage, signal) {
    const worker = pick(workers.filter(({ args }) => !stage || args[0] === stage));
    await worker.stop(signal);
    worker.start();
  }

  /** One vectorizer after the other, so that for a while they have different lists. */
  async function restartWithOtherLists() {
    changeLists();
    for (const worker of [...workers, spare].filter(({ args, isWanted }) => args[0] === 'vectorize' && isWanted)) {
      await worker.stop();
      worker.start();
      await sleep(1500);
    }
  }

  async function expireOffsets() {
    const running = [...workers, spare].filter(({ isWanted }) => isWanted);
    await Promise.all(running.map((worker) => worker.stop(pick(['SIGTERM', 'SIGKILL']))));
    for (const groupId of groupIds) await deleteGroup(kafka.brokers, groupId);
    for (const worker of running) worker.start();
  }

  async function receiverOutage() {
    const { answer } = receiver;
    receiver.answer = () => pick(['drop', [500], [503, { 'retry-after': '1' }]]);
    await sleep(3000);
    receiver.answer = answer;
  }

  function dropConnections() {
    for (const { proxy } of kafka.nodes) proxy.dropConnections();
  }

  async function restartBroker(how) {
    const broker = pick(kafka.nodes);
    await broker[how]();
    await broker.start();
  }

  /** Its heir cannot tell how far its partitions are replicated, and workers have to claim theirs meanwhile. */
  async function killBrokerWithReplicasCutOff() {
    const broker = pick(kafka.nodes);
    const { peerProxy } = pick(kafka.nodes.filter((node) => node !== broker));
    await broker.kill();
    peerProxy.refuse();
    await sleep(BROKER_SESSION_MS + 1000);
    dropConnections();
    await sleep(3000);
    peerProxy.heal();
    await broker.start();
  }

  /** It goes on as a leader with what it last knew. Workers connect anew, and may come to it, once others have taken over. */
  async function isolateBroker() {
    const rejoin = kafka.isolate(kafka.nodes.indexOf(pick(kafka.nodes)));
    await sleep(BROKER_SESSION_MS);
    for (let i = 0; i < 4; i++) await sleep(2000).then(dropConnections);
    await sleep(1000);
    rejoin();
  }

  async function pauseFor(child, ms) {
    child.pause();
    await sleep(ms);
    child.resume();
  }

  /** The replica is cut off from its master first, so the last writes are really lost. */
  async function failOver() {
    const master = pick(await redis.masters());
    const roles = await Promise.all(redis.nodes.map((node) => redisCommand(node, 'role')));
    const port = master.address.split(':')[1];
    const replica = redis.nodes.find((_, i) => roles[i].startsWith('slave') && roles[i].split('\n')[2] === port);
    if (!replica || !roles[redis.nodes.indexOf(replica)].includes('connected')) return 'missed';
    replica.pause();
    await redisCommand(master, 'client', 'kill', 'type', 'replica');
    await sleep(500);
    await master.kill();
    replica.resume();
    await waitFor('the failover', async () => (await redisCommand(replica, 'role')).startsWith('master'), {
      intervalMs: 200,
    });
    await master.start();
    await waitFor(
      'the old master to follow',
      async () => /^slave.*connected/s.test(await redisCommand(master, 'role')),
      { intervalMs: 200 },
    );
  }

  return {
    ...Object.fromEntries(
      workers.map(({ args: [stage] }) => [`kill -9 a ${stage} worker`, () => restartWorker(stage, 'SIGKILL')]),
    ),
    "the webhook's receiver fails": receiverOutage,
    'the word lists change': restartWithOtherLists,
    "all workers stop, and their groups' offsets expire": expireOffsets,
    'a worker leaves and comes back': () => restartWorker(undefined, 'SIGTERM'),
    'a vectorizer joins or leaves': async () => void (spare.isWanted ? await spare.stop() : spare.start()),
    'a worker is paused past its session': () => pauseFor(pick(workers).child, SESSION_MS + 2000),
    'a broker restarts': () => restartBroker('stop'),
    'kill -9 a broker': () => restartBroker('kill'),
    'kill -9 a broker while replication is cut': killBrokerWithReplicasCutOff,
    'a broker is paused past its session': () => pauseFor(pick(kafka.nodes).child, BROKER_SESSION_MS + 4000),
    'a broker is cut off from the controllers': isolateBroker,
    'every leader and coordinator moves': () => moveLeaders(kafka.brokers),
    'connections to Kafka drop': dropConnections,
    'a broker stops answering': () => cutOff([pick(kafka.nodes)], 'swallowReplies'),
    'the reply to a write to Kafka is lost': () => loseReply(kafka.nodes, isRequest(PRODUCE)),
    'the reply to a commit is lost': () => loseReply(kafka.nodes, isRequest(END_TRANSACTION)),
    'the reply to a write to Redis is lost': () => loseReply(redis.nodes, isCounting),
    'a Redis node is cut off': async () => cutOff([pick(await redis.masters())], 'refuse'),
    'a Redis node restarts': () => pick(redis.nodes).restart(),
    'Redis fails over and loses writes': failOver,
    'a Redis master is paused past its failover': async () => pauseFor(pick(await redis.masters()).child, 5000),
    'a Redis node is emptied': async () => void (await redisCommand(pick(await redis.masters()), 'flushall')),
    'all of Redis is emptied': async () => {
      for (const master of await redis.masters()) await redisCommand(master, 'flushall');
    },
  };
}
