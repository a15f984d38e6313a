import { pathToFileURL } from 'node:url';
import { KafkaError } from './error.ts';

export interface TokenOptions {
  /** With `saslTokenUrl`, these two are the client's id and secret. */
  readonly saslUsername?: string;
  readonly saslPassword?: string;
  readonly saslTokenUrl?: string;
  readonly saslScope?: string;
  /** An absolute path. */
  readonly saslTokenModule?: string;
}

/** The shape that Amazon MSK's signer returns. The time is in epoch milliseconds. */
interface Token {
  readonly token: string;
  readonly expiryTime?: number;
}

/** Less than the time that a connection may take, so that the error names the token source. */
const ANSWER_MS = 4000;
/** RFC 6750's syntax. */
const BEARER_TOKEN = /^[\w.~+/-]+=*$/;

/** Gives all connections of a thread one token, and renews it when half of its life has passed. */
class TokenSource {
  private current: (Required<Token> & { readonly renewalTime: number }) | undefined;
  private renewal: Promise<string> | undefined;

  constructor(private readonly obtain: () => Promise<Token>) {}

  async token(): Promise<string> {
    if (this.current && Date.now() < this.current.renewalTime) return this.current.token;
    this.renewal ??= this.renew().finally(() => {
      this.renewal = undefined;
    });
    return this.renewal;
  }

  forget(): void {
    this.current = undefined;
  }

  private async renew(): Promise<string> {
    try {
      const { token, expiryTime = 0 } = await this.obtain();
      this.current = { token, expiryTime, renewalTime: (Date.now() + expiryTime) / 2 };
      return token;
    } catch (error) {
      // The old token bridges an outage of its source.
      if (this.current && Date.now() + ANSWER_MS < this.current.expiryTime) return this.current.token;
      throw error;
    }
  }
}

const sources = new Map<string, TokenSource>();

export function tokenSourceOf(options: TokenOptions): TokenSource {
  const { saslTokenModule: path, saslTokenUrl: url = '', saslUsername, saslPassword, saslScope } = options;
  const name = JSON.stringify([path, url, saslUsername, saslPassword, saslScope]);
  const source = sources.get(name) ?? new TokenSource(() => (path ? askModule(path) : askEndpoint(url, options)));
  sources.set(name, source);
  return source;
}

/** OAuth's client credentials grant: RFC 6749, section 4.4. */
async function askEndpoint(url: string, options: TokenOptions): Promise<Token> {
  const { saslUsername = '', saslPassword = '', saslScope: scope } = options;
  const client = Buffer.from([saslUsername, saslPassword].map(encodeURIComponent).join(':')).toString('base64');
  const endpoint = `the token endpoint at ${new URL(url).host}`;
  const asked = Date.now();
  const response = await fetch(url, {
    method: 'POST',
    headers: { authorization: `Basic ${client}`, accept: 'application/json' },
    body: new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }),
    redirect: 'manual',
    signal: AbortSignal.timeout(ANSWER_MS),
  }).catch((error) => Promise.reject(unavailable(`${endpoint} cannot be reached`, error.cause ?? error)));
  const { ok, status } = response;
  const body = (await response.json().catch(() => undefined)) as Record<string, unknown> | null | undefined;
  if (status >= 500 || status === 408 || status === 429) throw unavailable(`${endpoint} fails`, `status ${status}`);
  if (ok && !body) throw unavailable(`${endpoint} fails`, 'its answer is not JSON');
  // Only the error's code is shown, since its description can quote the secret.
  if (!ok) throw misconfigured(`${endpoint} answers ${status} ${/^\w*/.exec(String(body?.error ?? ''))}`.trim());
  return checked(endpoint, body?.access_token, asked + 1000 * Number(body?.expires_in));
}

async function askModule(path: string): Promise<Token> {
  const { default: provide } = await import(pathToFileURL(path).href).catch((error) =>
    Promise.reject(misconfigured(`${path} cannot be loaded: ${error.message}`)),
  );
  if (typeof provide !== 'function') throw misconfigured(`the default export of ${path} is no function`);
  let timer: NodeJS.Timeout | undefined;
  let given: string | Partial<Token> | undefined;
  try {
    const silence = new Promise((_, reject) => {
      timer = setTimeout(reject, ANSWER_MS, `no answer in ${ANSWER_MS / 1000} s`);
    });
    given = await Promise.race([provide(), silence]);
  } catch (error) {
    throw unavailable(`${path} fails`, error);
  } finally {
    clearTimeout(timer);
  }
  return typeof given === 'string' ? checked(path, given) : checked(path, given?.token, Number(given?.expiryTime));
}

function checked(source: string, given: unknown, expiryTime?: number): Token {
  const token = typeof given === 'string' ? given.trim() : '';
  if (!BEARER_TOKEN.test(token)) throw misconfigured(`${source} gives no bearer token`);
  return { token, expiryTime: expiryTime || undefined };
}

function unavailable(what: string, cause: unknown): KafkaError {
  const { message, code } = (cause ?? {}) as NodeJS.ErrnoException;
  return new KafkaError(`${what} (${message || code || cause})`, 'TOKEN_SOURCE_UNAVAILABLE');
}

function misconfigured(message: string): KafkaError {
  return new KafkaError(message, 'TOKEN_SOURCE_MISCONFIGURED');
}
