import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { Counter, Histogram, type Registry } from 'prom-client';
import { TooManyTermsError } from '../../analysis/ngram-counter.ts';
import type { Probes } from '../../monitoring/probes.ts';
import { isRetriable, StreamError } from '../../storage/errors.ts';
import { NotFoundError } from '../read-model/not-found.ts';
import type { ApiError } from '../routes/schemas.ts';
import type { Access } from './access.ts';
import { HttpError } from './http-error.ts';
import { describeApi } from './openapi.ts';
import { check, pathParameter, type Route } from './route.ts';

/** Requests in progress get this long to finish when the gateway stops. */
const GRACE_MS = 5000;

const HEADERS = Object.entries({
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
});

/** The same folder whether this file runs from src or from dist. */
const PAGE_FOLDER = new URL(
  'dist/dashboard/',
  pathToFileURL(createRequire(import.meta.url).resolve('termstream/package.json')),
);
const PAGE_FILES = [
  ['/', 'index.html', 'text/html'],
  ['/main.js', 'main.js', 'text/javascript'],
  ['/main.css', 'main.css', 'text/css'],
];

export interface AppOptions {
  readonly routes: readonly Route[];
  readonly probes: Probes;
  readonly access: Access;
  readonly registry: Registry;
  readonly logger: Logger;
}

function asHttpError(error: unknown, logger: Logger): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof NotFoundError) return new HttpError(404, 'NOT_FOUND', error.message, { field: error.field });
  if (error instanceof TooManyTermsError) return new HttpError(413, 'TOO_MANY_TERMS', error.message);
  if (error instanceof StreamError) {
    const { code, message } = error;
    return new HttpError(isRetriable(error) ? 503 : code === 'DISK_FULL' ? 507 : 500, code, message);
  }
  const { statusCode = 500, code, message } = error as FastifyError;
  if (statusCode < 500 || code === 'ECONNRESET')
    return new HttpError(Math.min(statusCode, 499), 'INVALID_REQUEST', message);
  logger.error({ err: error }, 'A request failed');
  return new HttpError(500, 'INTERNAL', 'The gateway failed. Its log has the cause.');
}

function refuse(reply: FastifyReply, { status, code, message, details }: HttpError): FastifyReply {
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (status === 429 || status === 503) reply.header('retry-after', '1');
  return reply.code(status).send({ error: { code, message, ...details } } satisfies ApiError);
}

function measureRequests(app: FastifyInstance, registry: Registry): void {
  const requests = new Counter({
    name: 'termstream_http_requests_total',
    help: 'Requests answered.',
    labelNames: ['route', 'status'],
    registers: [registry],
  });
  const seconds = new Histogram({
    name: 'termstream_http_request_seconds',
    help: 'The time to answer a request, event streams aside.',
    labelNames: ['route'],
    registers: [registry],
  });
  app.addHook('onResponse', ({ method, routeOptions: { url } }, reply, done) => {
    const route = url ? `${method} ${url}` : 'unknown';
    requests.inc({ route, status: reply.statusCode });
    if (url !== '/api/events') seconds.observe({ route }, reply.elapsedTime / 1000);
    done();
  });
}

/** Closes all connections once no request is in progress. Node would wait for those that a browser opened and never used. */
function closeAfterRequests(app: FastifyInstance): void {
  let active = 0;
  app.server.on('request', (_, response) => {
    active++;
    response.once('close', () => active--);
  });
  app.addHook('preClose', (done) => {
    const deadline = Date.now() + GRACE_MS;
    const timer = setInterval(() => {
      if (active === 0 || Date.now() > deadline) app.server.closeAllConnections();
    }, 20);
    app.server.once('close', () => clearInterval(timer));
    done();
  });
}

/** Puts the routes, the probes and the page behind the gateway's guards. */
export function createApp({ routes, probes, access, registry, logger }: AppOptions): FastifyInstance {
  const app = Fastify({
    requestTimeout: 300_000,
    exposeHeadRoutes: false,
    forceCloseConnections: false,
    frameworkErrors: (error, _, reply) => refuse(reply, asHttpError(error, logger)),
  });
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));
  app.setErrorHandler((error, _, reply) => refuse(reply, asHttpError(error, logger)));
  app.setNotFoundHandler(({ method }, reply) =>
    refuse(reply, new HttpError(404, 'NOT_FOUND', `There is no such ${method} route. /api/openapi.json lists them.`)),
  );
  app.addHook('onRequest', async ({ headers }, { raw }) => {
    for (const [name, value] of HEADERS) raw.setHeader(name, value);
    access.checkSource(headers);
  });
  measureRequests(app, registry);
  closeAfterRequests(app);

  for (const route of routes) {
    const parameter = pathParameter(route);
    app.route<{ Params: { '*': string } }>({
      method: route.method,
      url: route.path.replace(`{${parameter}}`, '*'),
      handler: async (request, reply) => {
        access.checkRight(route.right, request.headers);
        // A URL cannot have `.` or `..` as a part of its path, so with an empty last part the query may give it.
        const inPath = parameter && request.params['*'];
        const given = inPath ? { ...(request.query as object), [parameter]: inPath } : request.query;
        return route.handle(check(route.query, given), request, reply.code(route.status ?? 200));
      },
    });
  }
  app.get('/api/openapi.json', async () => describeApi(routes));
  for (const [path, answer] of Object.entries(probes)) {
    app.get(path, { exposeHeadRoute: true }, async (_, reply) => {
      const { status, type, body } = await answer();
      return reply.code(status).type(type).send(body);
    });
  }
  for (const [path, file, type] of PAGE_FILES) {
    app.get(path, { exposeHeadRoute: true }, async (_, reply) => {
      const contents = await readFile(new URL(file, PAGE_FOLDER));
      return reply.type(`${type}; charset=utf-8`).send(contents);
    });
  }
  return app;
}
