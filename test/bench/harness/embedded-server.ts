import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Child } from '../../support/child.ts';
import { startHttpCli } from '../../support/cli.ts';
import { toJsonLines } from '../../support/json-lines.ts';
import type { CorpusDocument } from '../../support/shared-data.ts';

const PATIENCE = { timeoutMs: 600_000, intervalMs: 50 };
export const DEFAULT_WINDOW = 50_000;

/** A new embedded `serve` with default settings. */
export class Server {
  readonly child: Child;
  readonly url: string;
  private readonly agent = new Agent({ keepAlive: true });
  private sent = 0;

  constructor({ child, url }: { child: Child; url: string }) {
    this.child = child;
    this.url = url;
  }

  static async with<T>(work: (server: Server) => Promise<T>): Promise<T> {
    const server = new Server(await startHttpCli(['serve', '--max-lag', '10000000']));
    return work(server).finally(() => server.child.kill());
  }

  get(path: string): Promise<string> {
    return this.ask('GET', path);
  }

  post(path: string, body: string): Promise<string> {
    return this.ask('POST', path, body);
  }

  private async ask(method: string, path: string, body?: string): Promise<string> {
    const sending = request(`${this.url}/api/${path}`, { method, agent: this.agent }).end(body);
    const [response]: IncomingMessage[] = await once(sending, 'response');
    const answer = await text(response);
    if (Number(response.statusCode) >= 300) throw new Error(answer);
    return answer;
  }

  /** Bodies of `size` documents, going round the corpus, each with a new id and no time of its own. */
  bodies(documents: readonly CorpusDocument[], total: number, size: number): string[] {
    const next = (): object => {
      const { title, text, group } = documents[this.sent++ % documents.length];
      return { id: `d${this.sent}`, title, text, group };
    };
    return Array.from({ length: Math.ceil(total / size) }, () => toJsonLines(Array.from({ length: size }, next)));
  }

  async send(bodies: readonly string[], connections: number): Promise<void> {
    const queue = bodies.values();
    const drain = async (): Promise<void> => {
      for (const body of queue) await this.post('documents', body);
    };
    await Promise.all(Array.from({ length: connections }, drain));
  }

  /** Until every stage, and the gateway's window, has taken in all that was sent. */
  settled(): Promise<unknown> {
    const isSettled = async (): Promise<boolean> => {
      const { workers, windowSize } = await (await fetch(`${this.url}/api/stats`)).json();
      // With no rules, the alerts stage counts no documents.
      const isDone = ({ stage, documents }: { stage: string; documents: number }): boolean =>
        stage === 'alerts' || documents >= this.sent;
      return workers.every(isDone) && windowSize === Math.min(this.sent, DEFAULT_WINDOW);
    };
    return this.child.waitFor('the stages', isSettled, PATIENCE);
  }
}
