import { isIP } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { hasCode, isBug, StreamError } from '../../storage/errors.ts';

export interface RedisConnectionOptions {
  /** URLs of one server, of Cluster nodes or of Sentinels. The first gives the user, the password and the database. */
  readonly redis: readonly string[];
  readonly redisMaster?: string;
  readonly redisCa?: string;
  readonly redisCert?: string;
  readonly redisKey?: string;
}

export type RedisMode = 'standalone' | 'cluster' | 'sentinel';

interface Node {
  readonly host: string;
  readonly port: number;
}

/** The ACL rules that a user needs on the keys of its namespace, in any mode but on a Sentinel itself. */
export const ACL_RULES = '+@read +@write +@scripting +@connection +cluster|slots +cluster|info';
const SENTINEL_ACL_RULES =
  '+@connection +sentinel|get-master-addr-by-name +sentinel|sentinels +subscribe &+switch-master';

const CONNECT_MS = 3000;
/** The connection is closed when a command has had no answer for this long. */
const SILENCE_MS = 15_000;
const DENIED = /\b(NOAUTH|WRONGPASS|NOPERM)\b|can't run this command|can't access/;
/** Replies of a server that is starting, busy or failing over. Redis 6 wraps them when a script gets them. */
const NOT_NOW =
  /\b(LOADING|READONLY|BUSY|MISCONF|NOREPLICAS|MASTERDOWN|CLUSTERDOWN|TRYAGAIN|MOVED|ASK|NOSCRIPT|UNBLOCKED)\b|max number of clients|non local key|cluster is down|Write commands not allowed|script killed/i;

/** Long enough for a Cluster to fail over. */
const READY_MS = 20_000;

const retryDelay = (attempt: number): number => Math.min(50 * attempt, 1000);

/** Asks the server whether it is a single server, a Cluster node or a Sentinel, and connects in that mode. */
export async function connectRedis(
  options: RedisConnectionOptions,
): Promise<{ client: Redis | Cluster; mode: RedisMode }> {
  const urls = options.redis.map((url) => new URL(url));
  const nodes = urls.map(({ hostname, port }) => ({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || 6379),
  }));
  const [{ pathname, protocol }] = urls;
  // From the text, because `URL` percent-encodes some characters and leaves a lone % as it is.
  const [, username = '', password = ''] = /^[^/]*\/\/([^:]*)(?::(.*))?@/s.exec(options.redis[0]) ?? [];
  const { redisCa: ca, redisCert: cert, redisKey: key } = options;
  const isSecure = protocol === 'rediss:' || ca || cert;
  const tls = isSecure ? { ca, cert, key, checkServerIdentity: identityCheck(nodes) } : undefined;
  const login = {
    username: decoded(username) || undefined,
    password: decoded(password) || undefined,
  };
  const servername = isIP(nodes[0].host) ? undefined : nodes[0].host;
  const shared = {
    ...login,
    tls,
    lazyConnect: true,
    connectTimeout: CONNECT_MS,
    socketTimeout: SILENCE_MS,
    // A command is sent once or fails. If it were queued, it could run after the worker has given up on it.
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    // The ready check needs INFO, which a restricted user lacks. A server that is still loading says so in its replies.
    enableReadyCheck: false,
  } satisfies RedisOptions;
  const single = { ...shared, db: Number(pathname.slice(1)), enableOfflineQueue: false, retryStrategy: retryDelay };
  const first = { ...single, tls: tls && { ...tls, servername } };

  const probe = { ...first, db: 0, retryStrategy: () => null };
  let sentinelLogin: Partial<typeof login> = login;
  const mode = await modeOf(nodes, probe).catch(async (error) => {
    // Sentinels often have no users of their own. The URL's login is then for the master alone.
    const isLoginUnknown = hasCode(error, 'SETUP') && error.message.includes('WRONGPASS');
    const anonymous = { ...probe, username: undefined, password: undefined };
    if (!isLoginUnknown || (await modeOf(nodes, anonymous).catch(() => undefined)) !== 'sentinel') throw error;
    sentinelLogin = {};
    return 'sentinel' as const;
  });
  const client =
    mode === 'cluster'
      ? new Cluster(nodes, {
          redisOptions: shared,
          // ioredis would dial the address and not the name, and the certificate is for the name.
          dnsLookup: (host, callback) => callback(null, host),
          lazyConnect: true,
          enableOfflineQueue: false,
          clusterRetryStrategy: retryDelay,
          maxRedirections: 4,
        })
      : mode === 'sentinel'
        ? new Redis({
            ...single,
            sentinels: nodes,
            name: options.redisMaster ?? 'mymaster',
            sentinelUsername: sentinelLogin.username,
            sentinelPassword: sentinelLogin.password,
            sentinelTLS: tls,
            enableTLSForSentinelMode: tls !== undefined,
            sentinelCommandTimeout: CONNECT_MS,
            sentinelRetryStrategy: (attempt) => (isReady || attempt < 3 ? retryDelay(attempt) : null),
            failoverDetector: true,
            reconnectOnError: isReadOnly,
          })
        : new Redis({ ...first, ...nodes[0], reconnectOnError: isReadOnly });
  let isReady = false;
  await connect(client, nodes);
  isReady = true;
  return { client, mode };
}

/** Cluster nodes and Sentinels mostly name each other by address, so a certificate may also be for a name in `--redis`. */
function identityCheck(nodes: readonly Node[]): (host: string, certificate: PeerCertificate) => Error | undefined {
  return (host, certificate) => {
    const mismatch = checkServerIdentity(host, certificate);
    return mismatch && nodes.every((node) => checkServerIdentity(node.host, certificate)) ? mismatch : undefined;
  };
}

/** A name or password that is not valid percent-encoding, such as `100%safe`, was typed as it is. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function isReadOnly({ message }: Error): boolean {
  return message.includes('READONLY');
}

async function modeOf(nodes: readonly Node[], options: RedisOptions): Promise<RedisMode> {
  let failure: unknown;
  for (const node of nodes) {
    const probe = new Redis({ ...options, ...node, socketTimeout: CONNECT_MS });
    try {
      await connect(probe, nodes);
      const hello = (await probe.call('HELLO')) as string[];
      const mode = hello[hello.indexOf('mode') + 1] as RedisMode;
      // A Cluster client hides a refusal of these two, and only tries again.
      if (mode === 'cluster') await Promise.all([probe.cluster('SLOTS'), probe.cluster('INFO')]);
      return mode;
    } catch (error) {
      failure = explainRedis(error);
    } finally {
      probe.disconnect();
    }
  }
  throw failure;
}

async function connect(client: Redis | Cluster, nodes: readonly Node[]): Promise<void> {
  // The promise only says that the connection closed; the reason comes as an event.
  let cause: Error | undefined;
  client.on('error', (error: Error) => {
    cause ??= error;
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    // If a Cluster is down at the first try, ioredis tries again but never settles its promise.
    await new Promise((resolve, reject) => {
      timer = setTimeout(reject, READY_MS, new Error(`it was not ready in ${READY_MS / 1000} s`));
      client.once('ready', resolve);
      client.connect().then(resolve, reject);
    });
  } catch (error) {
    client.disconnect();
    const reason = (cause as { lastNodeError?: Error } | undefined)?.lastNodeError ?? cause ?? error;
    const { message, code } = reason as NodeJS.ErrnoException;
    if (DENIED.test(message)) throw explainRedis(reason);
    const addresses = nodes.map(({ host, port }) => `${host}:${port}`).join(', ');
    const remedy = /certificate/i.test(message)
      ? 'Give the CA that signed its certificate with --redis-ca, and any client certificate with --redis-cert and --redis-key.'
      : 'Check that it is running, and that --redis has its address (rediss:// for TLS).';
    throw new StreamError('UNAVAILABLE', `Redis at ${addresses} cannot be reached (${message || code}). ${remedy}`);
  } finally {
    clearTimeout(timer);
  }
}

/** Never keeps the original error, which holds the command's arguments: users' terms, or a password. */
export function explainRedis(error: unknown): Error {
  if (error instanceof StreamError || isBug(error)) return error;
  const message = (error as Error).message.replace(/ script: .*|^All sentinels .* Last error: /s, '');
  if (DENIED.test(message)) {
    const needs = message.includes("'sentinel")
      ? `${SENTINEL_ACL_RULES} on the Sentinels`
      : `~NAMESPACE:* ${ACL_RULES}`;
    const remedy = `Check the user and password in --redis. The user needs ${needs}.`;
    return new StreamError('SETUP', `Redis refused this user (${message}). ${remedy}`);
  }
  if (message.includes('OOM')) {
    return new StreamError('UNAVAILABLE', 'Redis is full. Raise its maxmemory; the counts are whole.');
  }
  if (message.includes('WRONGTYPE')) {
    const remedy = 'Remove that key, or choose another --namespace.';
    return new StreamError(
      'SETUP',
      `A Redis key of this namespace holds another program's data (WRONGTYPE). ${remedy}`,
    );
  }
  if ((error as Error).name === 'ReplyError' && !NOT_NOW.test(message)) {
    return new StreamError('REFUSED', `Redis refused a command (${message}).`);
  }
  const isOffline = /enableOfflineQueue|max retries per request|Connection is closed/.test(message);
  return new StreamError('UNAVAILABLE', `Redis is unavailable (${isOffline ? 'no connection' : message}).`);
}
