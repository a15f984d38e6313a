import { run } from '../child.ts';
import { freePort, HOST } from '../ports.ts';
import { tempFolder } from '../scratch.ts';
import { waitFor } from '../wait.ts';
import type { Certificates } from './certificates.ts';
import { TcpProxy } from './proxy.ts';
import { closeAll, ServerNode } from './server-node.ts';

export interface RedisOptions {
  readonly port?: number;
  /** Clients reach it through its `proxy`. */
  readonly proxied?: boolean;
  /** More of redis-server's arguments, such as `['--maxmemory', '2mb']`. With `--appendonly no` a restart loses all. */
  readonly args?: readonly string[];
  /** Speak only TLS. Add `--tls-auth-clients yes` to demand a client certificate. */
  readonly tls?: Certificates;
  /** The only user; `rules` are ACL rules. */
  readonly user?: { readonly username: string; readonly password: string; readonly rules?: string };
}

export type RedisServer = ServerNode & { readonly url: string; readonly ca?: string };

export interface RedisGroup {
  readonly nodes: readonly RedisServer[];
  /** The running nodes that take writes now. A paused node must be resumed first. */
  masters(): Promise<RedisServer[]>;
  close(): Promise<void>;
}

export interface RedisSentinels extends RedisGroup {
  readonly masterName: string;
  readonly sentinels: readonly RedisServer[];
}

/** One command through redis-cli, past any proxy, to a node with no user. */
export async function redisCommand({ port, ca }: { port: number; ca?: string }, ...args: string[]): Promise<string> {
  return (await run('redis-cli', ['-h', HOST, '-p', String(port), ...tlsArgs(ca), ...args])).stdout.trim();
}

function tlsArgs(ca: string | undefined): string[] {
  return ca ? ['--tls', '--cacert', ca] : [];
}

/** Settings go in a file, where Sentinel's changes survive a restart. */
async function startNode(
  { port: wanted, proxied, args = [], tls, user }: RedisOptions,
  settings: (clientPort: number) => string[],
  ready = /Ready to accept connections/,
): Promise<RedisServer> {
  const port = wanted ?? (await freePort());
  const proxy = proxied ? await TcpProxy.start(port) : undefined;
  const lines = [`bind ${HOST}`, `port ${tls ? 0 : port}`, ...settings(proxy?.port ?? port)];
  if (tls) {
    lines.push(`tls-port ${port}`, `tls-ca-cert-file ${tls.ca}`, 'tls-auth-clients no', 'tls-cluster yes');
    lines.push(`tls-cert-file ${tls.server.cert}`, `tls-key-file ${tls.server.key}`);
  }
  if (user) lines.push('user default off', `user ${user.username} on >${user.password} ${user.rules ?? '~* &* +@all'}`);
  const folder = tempFolder({ 'redis.conf': `${lines.join('\n')}\n` });
  const node = new ServerNode({ command: 'redis-server', args: ['redis.conf', ...args], folder, port, proxy, ready });
  const login = user ? `${user.username}:${encodeURIComponent(user.password)}@` : '';
  return Object.assign(await node.start(), {
    ca: tls?.ca,
    url: `${tls ? 'rediss' : 'redis'}://${login}${node.address}`,
  });
}

const DURABLE = ['save ""', 'appendonly yes', 'repl-diskless-sync-delay 0'];

/** A Redis of its own, with an append-only file. */
export function startRedis(options: RedisOptions = {}): Promise<RedisServer> {
  return startNode(options, () => DURABLE);
}

function times<T>(length: number, make: () => Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length }, make));
}

function untilAll(nodes: readonly RedisServer[], command: string, pattern: RegExp): Promise<unknown> {
  const holds = async (node: RedisServer): Promise<boolean> =>
    pattern.test(await redisCommand(node, ...command.split(' ')));
  return Promise.all(nodes.map((node) => waitFor(`${pattern} in ${command}`, () => holds(node), { intervalMs: 100 })));
}

async function mastersOf(nodes: readonly RedisServer[]): Promise<RedisServer[]> {
  const running = nodes.filter(({ child }) => child.running);
  const roles = await Promise.all(running.map((node) => redisCommand(node, 'role')));
  return running.filter((_, index) => roles[index].startsWith('master'));
}

const IN_STEP = /role:master|master_link_status:up/;

/** Three masters, each with `replicas` replicas, that fail over in a few seconds. */
export async function startRedisCluster({
  replicas = 1,
  ...options
}: Pick<RedisOptions, 'proxied' | 'args' | 'tls'> & { replicas?: number } = {}): Promise<RedisGroup> {
  const nodes = await times(3 * (1 + replicas), async () => {
    const busPort = await freePort();
    return startNode(options, (clientPort) => [
      ...DURABLE,
      'cluster-enabled yes',
      'cluster-node-timeout 1500',
      'cluster-replica-validity-factor 0',
      // A replica that has never been sent anything is not yet listed with its slots.
      'repl-ping-replica-period 1',
      `cluster-port ${busPort}`,
      `cluster-announce-ip ${HOST}`,
      `cluster-announce-port ${clientPort}`,
      `cluster-announce-bus-port ${busPort}`,
    ]);
  });
  const addresses = nodes.map(({ address }) => address);
  const create = ['--cluster', 'create', ...addresses, '--cluster-replicas', `${replicas}`, '--cluster-yes'];
  await run('redis-cli', [...tlsArgs(options.tls?.ca), ...create]);
  await untilAll(nodes, 'cluster info', /cluster_state:ok/);
  await untilAll(nodes, 'info replication', IN_STEP);
  return { nodes, masters: () => mastersOf(nodes), close: () => closeAll(nodes) };
}

/** A master (the first node) and its replicas, watched by `count` sentinels. */
export async function startRedisSentinels({
  replicas = 1,
  count = 3,
  args,
}: Pick<RedisOptions, 'args'> & { replicas?: number; count?: number } = {}): Promise<RedisSentinels> {
  const masterName = 'main';
  const master = await startRedis({ args });
  const followers = await times(replicas, () =>
    startNode({ args }, () => [...DURABLE, `replicaof ${HOST} ${master.port}`]),
  );
  const nodes = [master, ...followers];
  await untilAll(nodes, 'info replication', IN_STEP);
  const watching = [
    `sentinel monitor ${masterName} ${HOST} ${master.port} 2`,
    `sentinel down-after-milliseconds ${masterName} 1500`,
    `sentinel failover-timeout ${masterName} 3000`,
  ];
  const sentinels = await times(count, () => startNode({ args: ['--sentinel'] }, () => watching, /\+monitor/));
  await untilAll(sentinels, 'info sentinel', new RegExp(`slaves=${replicas},sentinels=${count}`));
  return {
    masterName,
    nodes,
    sentinels,
    masters: () => mastersOf(nodes),
    close: () => closeAll([...nodes, ...sentinels]),
  };
}
