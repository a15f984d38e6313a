import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run } from '../child.ts';
import { mavenClassPath } from '../downloads.ts';
import { ROOT } from '../paths.ts';
import { freePort, HOST } from '../ports.ts';
import { tempFile, tempFolder } from '../scratch.ts';
import { TcpProxy } from './proxy.ts';
import { closeAll, ServerNode } from './server-node.ts';

const HERE = join(ROOT, 'test', 'support', 'services');
export const KAFKA_POM = join(HERE, 'kafka.pom.xml');
export const BROKER_SESSION_MS = 4000;

const LOGGING = `
appender.out.type=Console
appender.out.name=out
appender.out.layout.type=PatternLayout
appender.out.layout.pattern=%d %p %m%n
rootLogger.level=WARN
rootLogger.appenderRef.out.ref=out
logger.server.name=kafka.server.KafkaRaftServer
logger.server.level=INFO
logger.legacy.name=kafka.server.KafkaServer
logger.legacy.level=INFO
logger.keeper.name=org.apache.zookeeper.server.NIOServerCnxnFactory
logger.keeper.level=INFO
`;
const LOGGING_ARG = '-Dlog4j2.configurationFile=log4j2.properties';
const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData', '-Xms128m', '-Xmx768m'];

type Properties = Record<string, string | number | boolean>;

export interface KafkaOptions {
  readonly nodes?: 1 | 3;
  /** The first node's client port. Free ports by default. */
  readonly port?: number;
  /** Clients reach each broker through its `proxy`, and other brokers through its `peerProxy`. */
  readonly proxied?: boolean;
  /** Broker settings, over ours. */
  readonly properties?: Properties;
  /** The optimising compiler and a large heap: slower to start, faster under load. */
  readonly fullSpeed?: boolean;
  /** More listeners for a single node. */
  readonly listeners?: readonly Listener[];
  readonly formatArgs?: readonly string[];
  readonly jvmArgs?: readonly string[];
  /** A folder with classes for the broker to load. */
  readonly plugins?: string;
}

export interface Listener {
  readonly name: string;
  readonly protocol: 'PLAINTEXT' | 'SSL' | 'SASL_PLAINTEXT' | 'SASL_SSL';
  readonly port: number;
  readonly advertisedPort?: number;
}

export interface KafkaCluster {
  /** As `--brokers` takes them. */
  readonly brokers: string;
  /** A node's index is its broker id. */
  readonly nodes: readonly ServerNode[];
  /** Cuts a node off from the controllers, but not from clients, until the result is called. Needs `proxied`. */
  isolate(id: number): () => void;
  close(): Promise<void>;
}

/** Small internal topics and short timers, for a quick start and a quick failover. */
function tuning(nodes: number): Properties {
  const inSync = Math.min(nodes, 2);
  return {
    'auto.create.topics.enable': false,
    'default.replication.factor': nodes,
    'min.insync.replicas': inSync,
    'offsets.topic.replication.factor': nodes,
    'offsets.topic.num.partitions': nodes,
    'transaction.state.log.replication.factor': nodes,
    'transaction.state.log.min.isr': inSync,
    'transaction.state.log.num.partitions': nodes,
    'transaction.abort.timed.out.transaction.cleanup.interval.ms': 1000,
    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 1000,
    'log.cleaner.dedupe.buffer.size': 8 << 20,
    'broker.heartbeat.interval.ms': 500,
    'broker.session.timeout.ms': BROKER_SESSION_MS,
    'leader.imbalance.check.interval.seconds': 1,
    'replica.lag.time.max.ms': 5000,
  };
}

function folderWith(properties: Properties): string {
  const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
  return tempFolder({ 'server.properties': lines.join(''), 'log4j2.properties': LOGGING });
}

function listening(listeners: readonly Listener[]): Properties {
  const list = (entry: (listener: Listener) => string): string => listeners.map(entry).join(',');
  return {
    listeners: list(({ name, port }) => `${name}://${HOST}:${port}`),
    'advertised.listeners': list(({ name, port, advertisedPort = port }) => `${name}://${HOST}:${advertisedPort}`),
    'listener.security.protocol.map': list(({ name, protocol }) => `${name}:${protocol}`),
    'inter.broker.listener.name': 'INTERNAL',
  };
}

/** The jars of a release of Kafka. By default that is the one in `KAFKA_VERSION`, or else the one in the POM. */
export function kafkaClassPath(version = process.env.KAFKA_VERSION): Promise<string> {
  if (!version) return mavenClassPath('kafka', KAFKA_POM);
  if (!/^\d+\.\d+\.\d+$/.test(version)) throw new Error(`"${version}" is no version of Kafka, such as 3.9.1`);
  const pom = readFileSync(KAFKA_POM, 'utf8').replace(/(?<=kafka_2\.13<\/artifactId>\s*<version>)[^<]+/, version);
  return mavenClassPath(`kafka-${version}`, tempFile('pom.xml', pom));
}

/** Apache Kafka in KRaft mode on loopback, every node both broker and controller. */
export async function startKafka(options: KafkaOptions = {}): Promise<KafkaCluster> {
  const { nodes: count = 1, listeners = [], formatArgs = [], jvmArgs = [], plugins } = options;
  const jvm = ['-cp', [await kafkaClassPath(), plugins].filter(Boolean).join(delimiter), LOGGING_ARG, ...jvmArgs];
  const controllerPorts = await Promise.all(Array.from({ length: count }, freePort));
  const isWired = options.proxied && count > 1;
  const voterProxies = isWired ? await Promise.all(controllerPorts.map((port) => TcpProxy.start(port))) : [];
  const voterPorts = controllerPorts.map((port, id) => voterProxies[id]?.port ?? port);
  const clusterId = `A${randomBytes(16).toString('base64url').slice(1)}`;

  async function prepare(controllerPort: number, id: number): Promise<ServerNode> {
    const port = (id === 0 && options.port) || (await freePort());
    const proxy = options.proxied ? await TcpProxy.start(port) : undefined;
    const peerPort = await freePort();
    const peerProxy = isWired ? await TcpProxy.start(peerPort) : undefined;
    const properties = {
      'process.roles': 'broker,controller',
      'node.id': id,
      'controller.listener.names': 'CONTROLLER',
      'log.dirs': 'data',
      'controller.quorum.voters': voterPorts.map((voter, index) => `${index}@${HOST}:${voter}`).join(','),
      ...listening([
        { name: 'CLIENT', protocol: 'PLAINTEXT', port, advertisedPort: proxy?.port },
        { name: 'INTERNAL', protocol: 'PLAINTEXT', port: peerPort, advertisedPort: peerProxy?.port },
        { name: 'CONTROLLER', protocol: 'PLAINTEXT', port: controllerPort, advertisedPort: voterPorts[id] },
        ...listeners,
      ]),
      ...tuning(count),
      ...options.properties,
    };
    const folder = folderWith(properties);
    const format = ['kafka.tools.StorageTool', 'format', '-t', clusterId, '-c', 'server.properties', ...formatArgs];
    await run('java', [...jvm, ...QUICK_START, ...format], { cwd: folder });
    const speed = options.fullSpeed ? ['-XX:+UseG1GC', '-XX:-UsePerfData', '-Xms1g', '-Xmx2g'] : QUICK_START;
    const args = [...jvm, ...speed, 'kafka.Kafka', 'server.properties'];
    return new ServerNode({ command: 'java', args, folder, port, proxy, peerProxy, ready: /Kafka Server started/ });
  }

  const nodes = await Promise.all(controllerPorts.map(prepare));
  const brokers = nodes.map(({ address }) => address).join(',');

  function isolate(id: number): () => void {
    // A node's client ids end in its number.
    const isFromNode = (request: Buffer): boolean => request[13 + request.readInt16BE(12)] === 0x30 + id;
    for (const proxy of voterProxies) proxy.refuseClients(isFromNode);
    voterProxies[id].refuse();
    return () => {
      for (const proxy of voterProxies) proxy.heal();
    };
  }

  async function close(): Promise<void> {
    await Promise.all([closeAll(nodes), ...voterProxies.map((proxy) => proxy.close())]);
  }

  try {
    await Promise.all(nodes.map((node) => node.start()));
    await setUpKafka('coordinators', brokers);
  } catch (error) {
    await close();
    throw error;
  }
  return { brokers, nodes, isolate, close };
}

/** Two brokers of a Kafka 3 release, with ZooKeeper. The first is the controller. */
export async function startZooKeeperKafka(version: string): Promise<Omit<KafkaCluster, 'isolate'>> {
  const jvm = ['-cp', await kafkaClassPath(version), LOGGING_ARG, ...QUICK_START];
  const all: ServerNode[] = [];
  async function start(main: string, port: number, properties: Properties, ready: RegExp): Promise<void> {
    const args = [...jvm, main, 'server.properties'];
    const node = new ServerNode({ command: 'java', args, folder: folderWith(properties), port, ready });
    all.push(node);
    await node.start();
  }
  const clientPort = await freePort();
  const keeper = { dataDir: 'data', clientPort, clientPortAddress: HOST, 'admin.enableServer': false };
  await start('org.apache.zookeeper.server.ZooKeeperServerMain', clientPort, keeper, /binding to port/);
  for (const id of [0, 1]) {
    const port = await freePort();
    const own = { 'broker.id': id, 'log.dirs': 'data', 'zookeeper.connect': `${HOST}:${clientPort}` };
    const properties = { ...own, ...listening([{ name: 'INTERNAL', protocol: 'PLAINTEXT', port }]), ...tuning(2) };
    await start('kafka.Kafka', port, properties, /KafkaServer id=\d\] started/);
  }
  const nodes = all.slice(1);
  const brokers = nodes.map(({ address }) => address).join(',');
  await setUpKafka('coordinators', brokers);
  return { brokers, nodes, close: () => closeAll(all) };
}

/** In a process of its own, so that kafkajs's timers and the backend's patch of them stay apart. */
export async function setUpKafka(step: 'coordinators' | 'rights', brokers: string, ...args: string[]): Promise<void> {
  await run(process.execPath, [join(HERE, 'kafka-setup.mjs'), step, brokers, ...args]);
}
