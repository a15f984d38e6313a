import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import pino from 'pino';
import { openEmbeddedBackend } from '../../src/backends/embedded/index.ts';
import { gatewaySettings } from '../../src/config/gateway-settings.ts';
import { resolveSettings } from '../../src/config/resolve.ts';
import { startGateway } from '../../src/gateway/server.ts';
import { stageSettings } from '../../src/stages/registry.ts';
import { loadModel } from '../../src/weighting/model.ts';
import { tempFolder } from '../support/scratch.ts';

/** A gateway over a real embedded backend, with no worker behind it. */
export async function startLoneGateway(flags = {}, options: { patienceMs?; topicBytes?; reports?; folder? } = {}) {
  const group = { ...gatewaySettings, ...stageSettings };
  const settings = resolveSettings(group, { flags: { port: 0, ...flags } });
  const backend = await openEmbeddedBackend({ folder: options.folder ?? tempFolder(), topicBytes: options.topicBytes });
  const model = await loadModel({ analyzer: 'sklearn' });
  const gateway = await startGateway({ backend, model, settings, logger: pino({ level: 'silent' }), ...options });
  const close = async () => {
    await gateway.close();
    await backend.close();
  };
  return { url: gateway.url, backend, close };
}

interface CallOptions {
  body?: string | Buffer | object;
  headers?: Record<string, string>;
}

/** Unlike `fetch`, it may set Host and Origin, and sends no content type unless told to. */
export function call(url: string, path: string, { body, headers }: CallOptions = {}) {
  const bytes = typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body;
  // biome-ignore lint/suspicious/noExplicitAny: tests look into answers without declaring them
  return new Promise<{ status: number; headers: any; text: string; json: any }>((resolve, reject) => {
    request(url + path, { method: body === undefined ? 'GET' : 'POST', headers }, async (response) => {
      const answer = await text(response);
      const json = response.headers['content-type']?.includes('json') ? JSON.parse(answer) : undefined;
      resolve({ status: response.statusCode ?? 0, headers: response.headers, text: answer, json });
    })
      .on('error', reject)
      .end(bytes);
  });
}

/** Collects a stream's events, each with the id that came with it. */
export async function listen(url: string, query: string, lastEventId?: string) {
  const stop = new AbortController();
  const headers: Record<string, string> = lastEventId ? { 'last-event-id': lastEventId } : {};
  const response = await fetch(`${url}/api/events?${query}`, { headers, signal: stop.signal });
  // biome-ignore lint/suspicious/noExplicitAny: as above
  const stream = { events: [] as any[], ids: [] as string[], lastId: '', close: () => stop.abort() };
  const read = async () => {
    let pending = '';
    for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      const frames = (pending + chunk).split('\n\n');
      pending = frames.pop() ?? '';
      for (const frame of frames) {
        stream.lastId = /^id: (.*)$/m.exec(frame)?.[1] ?? stream.lastId;
        const data = /^data: (.*)$/ms.exec(frame)?.[1];
        if (data === undefined) continue;
        stream.events.push(JSON.parse(data));
        stream.ids.push(stream.lastId);
      }
    }
  };
  read().catch(() => {});
  return stream;
}
