import { randomInt } from 'node:crypto';
import { connect, isIP, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import { addressOf, type ClusterView, confirmedView } from './cluster-view.ts';
import { fromKafkaJs, KafkaError, typeOf } from './error.ts';
import { type Broker, createBroker } from './kafkajs.ts';
import { type LoginOptions, saslOf } from './login.ts';

export interface ConnectionOptions extends LoginOptions {
  readonly brokers: readonly string[];
  readonly tls?: boolean;
  readonly tlsCa?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
}

const CONNECT_MS = 5000;
export const REQUEST_MS = 15_000;
/** Short, because the second broker is asked only to confirm the first one's answer. */
const PEER_MS = 1000;
/** The broker is busy for a moment, and the request has had no effect. */
const NOT_YET = [
  'CONCURRENT_TRANSACTIONS',
  'GROUP_LOAD_IN_PROGRESS',
  'GROUP_COORDINATOR_NOT_AVAILABLE',
  'UNSTABLE_OFFSET_COMMIT',
];
const NOT_YET_MS = 5000;
export const GROUP_COORDINATOR = 0;
export const TRANSACTION_COORDINATOR = 1;

/**
 * Connections to a cluster, and what is known of it.
 *
 * Any failure closes the session for good, so nothing stale is ever retried. Its owner starts a new one.
 */
export class Session {
  private readonly options: ConnectionOptions;
  private readonly sockets = new Set<Socket>();
  private readonly brokers = new Map<string, Promise<Broker>>();
  private readonly routes = new Map<string, readonly string[]>();
  private readonly coordinators = new Map<string, string>();
  private readonly pending = new Set<(error: unknown) => void>();
  private seed: Promise<string> | undefined;
  private failure: Error | undefined;

  constructor(options: ConnectionOptions) {
    this.options = options;
  }

  get isOpen(): boolean {
    return this.failure === undefined;
  }

  /** Runs requests under a deadline. Throws a `KafkaError`, or whatever `requests` throws itself. */
  async run<T>(requests: () => Promise<T>, extraMs = 0): Promise<T> {
    try {
      return await this.within(REQUEST_MS + extraMs, requests);
    } catch (caught) {
      if (this.failure) throw this.failure;
      const error = fromKafkaJs(caught as Error);
      // A refusal concerns only this call. The session's other calls just lose their connection.
      this.close(error instanceof KafkaError && !error.type ? error : undefined);
      throw error;
    }
  }

  /** Any broker that answers. */
  async any(): Promise<Broker> {
    return this.broker(await this.anyAddress());
  }

  broker(address: string): Promise<Broker> {
    const known = this.brokers.get(address);
    if (known) return known;
    const dialled = this.within(CONNECT_MS, () => this.connect(address));
    this.brokers.set(address, dialled);
    dialled.catch(() => this.brokers.delete(address));
    return dialled;
  }

  /** The address of each partition's leader. */
  async leaders(topic: string, fresh = false): Promise<readonly string[]> {
    const known = fresh ? undefined : this.routes.get(topic);
    if (known) return known;
    const { brokers, topicMetadata } = await this.view(topic);
    const leaders: string[] = [];
    for (const { partitionId, leader } of topicMetadata[0].partitionMetadata) {
      const node = brokers.find(({ nodeId }) => nodeId === leader);
      if (!node) throw new KafkaError(`partition ${partitionId} of ${topic} has no leader`);
      leaders[partitionId] = addressOf(node);
    }
    if (leaders.length === 0) throw new KafkaError(`${topic} has no partitions yet`);
    this.routes.set(topic, leaders);
    return leaders;
  }

  async leader(topic: string, partition: number, fresh = false): Promise<string> {
    const leader = (await this.leaders(topic, fresh))[partition];
    if (!leader) throw new KafkaError(`${topic} has no partition ${partition}`);
    return leader;
  }

  async coordinator(coordinatorType: number, id: string): Promise<Broker> {
    const name = `${coordinatorType} ${id}`;
    if (!this.coordinators.has(name)) {
      const any = await this.any();
      const { coordinator } = await patiently(() => any.findGroupCoordinator({ groupId: id, coordinatorType }));
      this.coordinators.set(name, addressOf(coordinator));
    }
    return this.broker(this.coordinators.get(name) as string);
  }

  close(reason: Error = new KafkaError('the connection was closed')): void {
    this.failure ??= reason;
    for (const reject of this.pending) reject(this.failure);
    // With an error, because kafkajs clears its timers only then.
    for (const socket of this.sockets) socket.destroy(new Error('closed'));
  }

  private anyAddress(): Promise<string> {
    this.seed ??= this.dialSeeds();
    return this.seed;
  }

  /** A confirmed view of the cluster. From now on, `any` returns the broker that gave it. */
  private async view(topic: string): Promise<ClusterView> {
    const ask = async (source: string): Promise<ClusterView> => ({
      ...(await (await this.broker(source)).metadata([topic])),
      source,
    });
    const view = await confirmedView(await ask(await this.anyAddress()), {
      ask: (peer) => this.within(PEER_MS, () => ask(peer)).catch(() => undefined),
      isConnected: (peer) => this.brokers.has(peer),
    });
    this.seed = Promise.resolve(view.source);
    return view;
  }

  /** Starts at a random address, so that one which hangs does not delay every session. */
  private async dialSeeds(): Promise<string> {
    const { brokers } = this.options;
    const first = randomInt(brokers.length);
    let failure: unknown;
    for (let i = 0; i < brokers.length; i++) {
      try {
        const address = brokers[(first + i) % brokers.length];
        await this.broker(address);
        return address;
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  private within<T>(ms: number, work: () => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (!this.isOpen) return reject(this.failure);
      // setImmediate lets a reply be read that arrived while this thread was busy.
      const timer = setTimeout(() => setImmediate(fail, new KafkaError(`no answer in ${ms / 1000} s`)), ms);
      const settle =
        <V>(end: (value: V) => void) =>
        (value: V): void => {
          clearTimeout(timer);
          this.pending.delete(fail);
          end(value);
        };
      const fail = settle(reject);
      this.pending.add(fail);
      work().then(settle(resolve), fail);
    });
  }

  private async connect(address: string): Promise<Broker> {
    const { tls, tlsCa: ca, tlsCert: cert, tlsKey: key } = this.options;
    const [, host, port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
    if (!host) throw new KafkaError(`there is no broker at "${address}"`);
    const target = { host, port: Number(port) };
    let isCurrent = false;
    const broker = createBroker({
      ...target,
      sasl: saslOf(this.options),
      socketFactory: ({ onConnect }) => {
        if (!this.isOpen) throw this.failure;
        const socket =
          tls || ca || cert
            ? connectTls({ ...target, ca, cert, key, servername: isIP(host) ? undefined : host }, onConnect)
            : connect(target, onConnect);
        this.sockets.add(socket.setNoDelay().setKeepAlive(true, 30_000));
        // Brokers close idle connections. That fails no request, and the next one dials again.
        socket.once('close', () => {
          this.sockets.delete(socket);
          if (isCurrent) this.brokers.delete(address);
          isCurrent = false;
        });
        return socket;
      },
    });
    // What answers may not be Kafka at all, so anything that goes wrong here is a failed connection.
    await broker.connect().catch((error) => Promise.reject(new KafkaError(error.message, typeOf(error))));
    isCurrent = true;
    return broker;
  }
}

/** Repeats a request for a few seconds, while it fails with one of the `transient` errors. */
export async function patiently<T>(request: () => Promise<T>, transient: readonly string[] = NOT_YET): Promise<T> {
  let deadline: number | undefined;
  for (let delay = 1; ; delay = Math.min(delay * 1.5, 100)) {
    try {
      return await request();
    } catch (error) {
      deadline ??= performance.now() + NOT_YET_MS;
      if (!transient.includes(typeOf(error) ?? '') || performance.now() > deadline) throw error;
      await sleep(delay);
    }
  }
}

/** A session for many short uses, replaced whenever it has failed. */
export class SessionHolder {
  private readonly options: ConnectionOptions;
  private session: Session | undefined;

  constructor(options: ConnectionOptions) {
    this.options = options;
  }

  get current(): Session {
    if (!this.session?.isOpen) this.session = new Session(this.options);
    return this.session;
  }

  close(): void {
    this.session?.close();
  }
}
