import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Child } from '../../support/child.ts';
import { startCli, startHttpCli } from '../../support/cli.ts';
import { freshNamespace, tempFolder } from '../../support/scratch.ts';
import type { Corpus } from './corpus.ts';
import type { Sample } from './measure.ts';
import { meter, type Servers } from './servers.ts';

export const PATIENCE = { timeoutMs: 300_000, intervalMs: 100 };

function bytesIn(folder: string, isCounted: (path: string) => boolean = () => true): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(isCounted)
    .map((path) => statSync(join(folder, path), { throwIfNoEntry: false }))
    .reduce((sum, file) => sum + (file?.isFile() ? file.size : 0), 0);
}

/** A new `serve` with default settings, on an empty data folder or, with `servers`, in a new namespace. */
export class Deployment {
  private readonly namespace = freshNamespace('bench');
  private readonly data = tempFolder();
  private readonly cli: string;
  private readonly servers: Servers | undefined;
  private server!: Child;
  private url = '';

  private constructor(cli: string, servers: Servers | undefined) {
    this.cli = cli;
    this.servers = servers;
  }

  /** `cli` is the path of a build's command. */
  static async start(cli: string, servers?: Servers): Promise<Deployment> {
    const deployment = new Deployment(cli, servers);
    ({ child: deployment.server, url: deployment.url } = await startHttpCli(['serve', ...deployment.flags], { cli }));
    return deployment;
  }

  private get flags(): string[] {
    return this.servers ? [...this.servers.flags, '--namespace', this.namespace] : ['--data', this.data];
  }

  async get(path: string): Promise<string> {
    const response = await fetch(`${this.url}/api/${path}`);
    if (!response.ok) throw new Error(await response.text());
    return response.text();
  }

  /** Without a rule, the alerts stage would have no work. */
  async addRule(match: string): Promise<void> {
    const request = { method: 'PUT', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ match }) };
    const response = await fetch(`${this.url}/api/alerts/bench`, request);
    if (!response.ok) throw new Error(await response.text());
  }

  /** Starts a command such as `produce`, which reaches it over HTTP or through Kafka. */
  client(...args: string[]): Child {
    const { servers, namespace, url, cli } = this;
    const address = servers ? ['--brokers', servers.brokers, '--namespace', namespace] : ['--url', url];
    return startCli([...args, ...address], { cli });
  }

  /** From the start of `produce` until every stage has committed the last document. */
  ingest({ path, documents }: Corpus): Promise<Sample> {
    return meter([this.server], this.servers, documents.length, async () => {
      await this.client('produce', path).succeeded();
      const isDone = async (): Promise<boolean> => {
        const { corpusSize, lag } = JSON.parse(await this.get('stats'));
        return corpusSize === documents.length && Object.values(lag).every((behind) => behind === 0);
      };
      await this.server.waitFor('every stage', isDone, PATIENCE);
      // The stages' lags are read one after the other, so only a second reading is sure.
      await this.server.waitFor('every stage', isDone, PATIENCE);
    });
  }

  /** Returns the size of its data folder, or of all its topics as the broker stores them. `then` gets the backend's flags. */
  async stop(then?: (flags: readonly string[]) => Promise<void>): Promise<number> {
    await this.server.stop();
    await then?.(this.flags);
    const isOwnLog = (path: string): boolean => path.startsWith(`${this.namespace}.`) && path.endsWith('.log');
    const bytes = this.servers ? bytesIn(this.servers.brokerFolder, isOwnLog) : bytesIn(this.data);
    rmSync(this.data, { recursive: true });
    return bytes;
  }
}
