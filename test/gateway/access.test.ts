import { describe, expect, it, onTestFinished } from 'vitest';
import { Access } from '../../src/gateway/http/access.ts';
import { startProbes } from '../../src/monitoring/probes.ts';
import { startingReport } from '../../src/runtime/status.ts';
import { freePort } from '../support/ports.ts';
import { call, startLoneGateway } from './harness.ts';

async function gatewayWith(flags = {}) {
  const gateway = await startLoneGateway(flags);
  onTestFinished(gateway.close);
  return gateway.url;
}

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

describe('the gateway by default', () => {
  it('listens on loopback', async () => {
    expect(await gatewayWith()).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  });

  it.each(['0.0.0.0', '::', '192.0.2.7', 'gateway.test'])('refuses the address %s without a token', (host) => {
    expect(() => new Access({ host })).toThrow(/--read-token and --write-token/);
  });

  it('refuses a foreign Host or Origin on every route', async () => {
    const url = await gatewayWith();
    const foreign = [
      { host: 'other.test' },
      { host: '127.0.0.1.other.test' },
      { host: 'other.test@127.0.0.1' },
      { origin: 'http://other.test' },
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
    ];
    for (const headers of foreign) {
      for (const path of ['/', '/metrics', '/api/stats', '/api/events', '/nowhere']) {
        expect((await call(url, path, { headers })).status, `${path} ${JSON.stringify(headers)}`).toBe(403);
      }
      expect((await call(url, '/api/documents', { headers, body: 'text' })).status).toBe(403);
    }
    expect((await call(url, '/api/stats')).json.lag.vectorize).toBe(0);
    expect((await call(url, '/api/stats', { headers: { origin: url } })).status).toBe(200);
    expect((await call(url, '/api/stats', { headers: { host: 'localhost:9000' } })).status).toBe(200);
  });

  it('sends a policy that allows nothing inline and nothing from another host', async () => {
    const { headers } = await call(await gatewayWith(), '/');
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(headers['content-security-policy']).not.toMatch(/unsafe|http|\*/);
    expect(headers['x-content-type-options']).toBe('nosniff');
    expect(headers['access-control-allow-origin']).toBeUndefined();
  });
});

describe('with settings', () => {
  it('takes the allowed names, also from behind a proxy that rewrites Host', async () => {
    const url = await gatewayWith({ allowedHosts: 'Terms.test, gateway' });
    for (const headers of [{ host: 'terms.test' }, { host: 'gateway:8080' }, { origin: 'https://terms.test' }]) {
      expect((await call(url, '/api/stats', { headers })).status).toBe(200);
    }
    expect((await call(url, '/api/stats', { headers: { origin: 'https://terms.test:8443' } })).status).toBe(403);
  });

  it('keeps reading and writing apart, on every route of the API', async () => {
    const url = await gatewayWith({ readToken: 'reader', writeToken: 'writer' });
    const { paths } = (await call(url, '/api/openapi.json')).json;
    for (const [path, methods] of Object.entries<object>(paths)) {
      for (const method of Object.keys(methods)) {
        const isReading = method === 'get' || ['/api/analyze', '/api/alerts/try'].includes(path);
        const other = isReading ? 'writer' : 'reader';
        for (const headers of [{}, bearer('wrong'), bearer(other)]) {
          expect((await fetch(url + path, { method, headers })).status, `${method} ${path}`).toBe(401);
        }
      }
    }
    expect((await call(url, '/api/documents', { body: 'a text', headers: bearer('writer') })).status).toBe(202);
    expect((await call(url, '/api/stats', { headers: bearer('reader') })).json.lag.vectorize).toBe(1);
    for (const path of ['/', '/healthz', '/metrics']) expect((await call(url, path)).status).toBe(200);
  });

  it('closes the side that has no token', () => {
    expect(() => new Access({ host: '0.0.0.0', writeToken: 'w' }).checkRight('read', {})).toThrow(/no --read-token/);
    expect(() => new Access({ host: '::1', readToken: 'r' }).checkRight('write', {})).toThrow(/no --write-token/);
    expect(() => new Access({ host: '::1', writeToken: 'w' }).checkRight('read', {})).not.toThrow();
  });

  it('takes any address but no unknown name as Host when it serves a network', () => {
    const access = new Access({ host: '0.0.0.0', readToken: 'r' });
    for (const host of ['192.0.2.7:8080', '[2001:db8::1]']) expect(() => access.checkSource({ host })).not.toThrow();
    expect(() => access.checkSource({ host: 'other.test' })).toThrow(/--allowed-hosts/);
  });

  it('says which flag to change when the port is taken', async () => {
    const { port } = new URL(await gatewayWith());
    await expect(startLoneGateway({ port })).rejects.toThrow(/in use.*--port/);
  });
});

describe("a worker's probes", () => {
  it('follow its report', async () => {
    let report = startingReport('vectorize');
    const probes = await startProbes({ probeHost: '127.0.0.1', probePort: 0 }, () => [report]);
    onTestFinished(probes.close);
    expect((await call(probes.url, '/healthz')).status).toBe(200);
    expect((await call(probes.url, '/readyz')).status).toBe(503);
    report = { ...report, state: 'running', documents: 7, lag: 3, details: { corpusSize: 9 } };
    expect((await call(probes.url, '/readyz')).status).toBe(200);
    await call(probes.url, '/metrics');
    const { text } = await call(probes.url, '/metrics');
    expect(text).toContain('termstream_documents_total{stage="vectorize",group="vectorize"} 7');
    expect(text).toContain('termstream_lag{stage="vectorize",group="vectorize"} 3');
    expect(text).toContain('termstream_corpus_size{stage="vectorize",group="vectorize"} 9');
    report = { ...report, state: 'waiting', reason: 'Redis is down.' };
    expect((await call(probes.url, '/readyz')).json.problems).toEqual(['vectorize is waiting: Redis is down.']);
    expect((await call(probes.url, '/metrics', { headers: { host: 'other.test' } })).status).toBe(403);
  });

  it('find a free port unless one was chosen', async () => {
    const start = async (probePort?: number) => {
      const probes = await startProbes({ probeHost: '127.0.0.1', probePort }, () => []);
      onTestFinished(probes.close);
      return probes.url;
    };
    expect(await start()).not.toBe(await start());
    const port = await freePort();
    await start(port);
    await expect(start(port)).rejects.toThrow(/--probe-port/);
  });
});
