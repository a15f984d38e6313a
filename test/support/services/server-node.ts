import { Child } from '../child.ts';
import { HOST } from '../ports.ts';
import type { TcpProxy } from './proxy.ts';

export interface NodeRecipe {
  readonly command: string;
  readonly args: readonly string[];
  readonly folder: string;
  readonly port: number;
  /** What it prints once it serves. */
  readonly ready: RegExp;
  readonly proxy?: TcpProxy;
  /** In front of the port that its replicas fetch from. */
  readonly peerProxy?: TcpProxy;
}

/** One server process, which can be ended and started again on the same port and data. */
export class ServerNode {
  readonly folder: string;
  /** The server's own port, behind any proxy. */
  readonly port: number;
  /** What clients are to dial: the proxy, if there is one. */
  readonly address: string;
  readonly proxy?: TcpProxy;
  readonly peerProxy?: TcpProxy;
  child!: Child;
  private readonly recipe: NodeRecipe;

  constructor(recipe: NodeRecipe) {
    this.recipe = recipe;
    this.folder = recipe.folder;
    this.port = recipe.port;
    this.proxy = recipe.proxy;
    this.peerProxy = recipe.peerProxy;
    this.address = `${HOST}:${recipe.proxy?.port ?? recipe.port}`;
  }

  /** Does nothing if it is running. */
  async start(): Promise<this> {
    const { command, args, folder, ready } = this.recipe;
    if (!this.child?.running) this.child = new Child(command, args, { cwd: folder });
    await this.child.waitForOutput(ready, { timeoutMs: 180_000, intervalMs: 50 });
    return this;
  }

  /** SIGTERM: an orderly shutdown. */
  async stop(): Promise<void> {
    await this.child.stop();
  }

  /** SIGKILL. */
  async kill(): Promise<void> {
    await this.child.kill();
  }

  /** SIGKILL, then start. */
  async restart(): Promise<void> {
    await this.kill();
    await this.start();
  }

  pause(): void {
    this.child.pause();
  }

  resume(): void {
    this.child.resume();
  }

  /** Ends it for good, with its proxies. */
  async close(): Promise<void> {
    await Promise.all([this.child?.kill(), this.proxy?.close(), this.peerProxy?.close()]);
  }
}

export async function closeAll(nodes: readonly ServerNode[]): Promise<void> {
  await Promise.all(nodes.map((node) => node.close()));
}
