import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { unescape as percentDecoded } from 'node:querystring';
import { StreamError } from '../../storage/errors.ts';

export interface RegistryOptions {
  /** URLs of one registry's servers. A login in the first is for all. */
  readonly schemaRegistry: readonly string[];
  readonly schemaRegistryUsername?: string;
  readonly schemaRegistryPassword?: string;
  readonly schemaRegistryToken?: string;
  readonly schemaRegistryCa?: string;
  readonly schemaRegistryCert?: string;
  readonly schemaRegistryKey?: string;
}

export interface Reference {
  readonly name: string;
  readonly subject: string;
  readonly version: number;
}

export interface RegisteredSchema {
  readonly schema: string;
  /** Absent for Avro. */
  readonly schemaType?: string;
  readonly references?: readonly Reference[] | null;
}

const ANSWER_MS = 5000;
const MAX_ANSWER_BYTES = 16 * 2 ** 20;
const LOGIN_REMEDY = 'Check --schema-registry-username and --schema-registry-password, or --schema-registry-token.';

/** Reads from a registry with Confluent's REST API. Any failure but a clear "no such schema" throws a `StreamError`. */
export class RegistryClient {
  /** The one that answered last is first. */
  private urls: URL[];
  private readonly headers: Record<string, string>;

  constructor(private readonly options: RegistryOptions) {
    const { schemaRegistry, schemaRegistryToken: token, schemaRegistryCert: cert, schemaRegistryKey: key } = options;
    if (!cert !== !key)
      throw new StreamError('SETUP', '--schema-registry-cert and --schema-registry-key go together: give both.');
    const urls = schemaRegistry.map((url) => new URL(url));
    const username = options.schemaRegistryUsername ?? percentDecoded(urls[0].username);
    const password = options.schemaRegistryPassword ?? percentDecoded(urls[0].password);
    const basic = username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
    const authorization = token ? `Bearer ${token}` : basic;
    this.headers = {
      accept: 'application/vnd.schemaregistry.v1+json, application/json',
      ...(authorization && { authorization }),
    };
    this.urls = urls.map(({ origin, pathname }) => new URL(origin + pathname.replace(/\/*$/, '/')));
  }

  /** It holds no login. */
  get address(): string {
    return this.urls[0].href.slice(0, -1);
  }

  /** An id is a number, or a GUID. */
  byId(id: number | string): Promise<RegisteredSchema | undefined> {
    return this.get(`schemas/${typeof id === 'number' ? 'ids' : 'guids'}/${id}`);
  }

  async byReference({ subject, version }: Reference): Promise<RegisteredSchema | undefined> {
    const path = `subjects/${encodeURIComponent(subject)}/versions/${encodeURIComponent(version)}`;
    // Old records can still use a version that has been deleted.
    return (await this.get(path)) ?? this.get(`${path}?deleted=true`);
  }

  private async get(path: string): Promise<RegisteredSchema | undefined> {
    let failure: unknown;
    for (const base of this.urls) {
      try {
        const schema = await this.ask(base, path);
        this.urls = [base, ...this.urls.filter((url) => url !== base)];
        return schema;
      } catch (error) {
        failure ??= error;
      }
    }
    throw failure;
  }

  private async ask(base: URL, path: string): Promise<RegisteredSchema | undefined> {
    const registry = `The schema registry at ${base.href.slice(0, -1)}`;
    const { status, body } = await this.request(new URL(path, base)).catch((error) => {
      const cause = error.name === 'AbortError' ? `no answer in ${ANSWER_MS / 1000} s` : error.message || error.code;
      const remedy = /certificate/i.test(cause)
        ? 'Give the CA that signed its certificate with --schema-registry-ca, and any client certificate with --schema-registry-cert and --schema-registry-key.'
        : 'Check that it is running, and that --schema-registry has its address.';
      throw new StreamError('UNAVAILABLE', `${registry} cannot be reached (${cause}). ${remedy}`);
    });
    if (status === 200 && typeof body?.schema === 'string') return body as unknown as RegisteredSchema;
    // A proxy's 404, or one for a wrong path, has no such code. It says nothing of the schema.
    if (status === 404 && /^404\d\d$/.test(String(body?.error_code))) return undefined;
    // Only recent registries know GUIDs at all.
    if (status === 404 && path.startsWith('schemas/guids/')) return undefined;
    if (status === 401) throw new StreamError('SETUP', `${registry} refused the login. ${LOGIN_REMEDY}`);
    if (status === 403)
      throw new StreamError('UNAVAILABLE', `${registry} does not let this user read ${path}. ${LOGIN_REMEDY}`);
    if (status >= 500 || status === 408 || status === 429)
      throw new StreamError('UNAVAILABLE', `${registry} is unavailable (status ${status}).`);
    const remedy = "Check the URL in --schema-registry; Apicurio's ends in /apis/ccompat/v7.";
    throw new StreamError(
      'UNAVAILABLE',
      `${registry} does not answer as a registry does (status ${status}). ${remedy}`,
    );
  }

  /** Not `fetch`, which takes no CA or client certificate. */
  private async request(url: URL): Promise<{ status: number; body?: Record<string, unknown> }> {
    const { schemaRegistryCa: ca, schemaRegistryCert: cert, schemaRegistryKey: key } = this.options;
    const { get } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
    const request = get(url, { headers: this.headers, ca, cert, key, signal: AbortSignal.timeout(ANSWER_MS) });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    // The response reports any later failure.
    request.on('error', () => {});
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of response) {
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_BYTES) throw new Error('its answer is too long');
      chunks.push(chunk);
    }
    const status = response.statusCode ?? 0;
    try {
      return { status, body: JSON.parse(Buffer.concat(chunks).toString()) };
    } catch {
      return { status };
    }
  }
}
