import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { freePort, HOST } from '../ports.ts';

/** Sees each piece that a client sends. */
export type RequestTest = (bytes: Buffer) => boolean;

interface Link {
  readonly client: Socket;
  readonly server: Socket;
  /** The first piece that the client sent. */
  greeting?: Buffer;
  /** Set once the link is to be cut in place of its next reply. */
  onReply?: () => void;
  /** A link that has lost bytes stays mute, as what follows would make no sense to the client. */
  mute?: boolean;
}

/** Stands between clients and one loopback port, to break their connections on cue. */
export class TcpProxy {
  readonly port: number;
  private readonly target: number;
  private readonly links = new Set<Link>();
  private readonly listener = createServer({ noDelay: true }, (client) => this.accept(client));
  private mode: 'open' | 'refusing' | 'swallowing' = 'open';
  private isBarred?: RequestTest;
  private trap?: { test: RequestTest; sprung: () => void };

  private constructor(port: number, target: number) {
    this.port = port;
    this.target = target;
  }

  static async start(target: number): Promise<TcpProxy> {
    const proxy = new TcpProxy(await freePort(), target);
    await once(proxy.listener.listen(proxy.port, HOST), 'listening');
    return proxy;
  }

  /** Cuts the open connections. New ones work. */
  dropConnections(): void {
    for (const link of this.links) this.cut(link);
  }

  /** An outage: cuts the open connections, and each new one until `heal`. */
  refuse(): void {
    this.mode = 'refusing';
    this.dropConnections();
  }

  /** An outage for the clients whose first piece passes `test`. */
  refuseClients(test: RequestTest): void {
    this.isBarred = test;
    for (const link of this.links) if (link.greeting && test(link.greeting)) this.cut(link);
  }

  /** Requests still arrive and take effect, but no reply comes back until `heal`. */
  swallowReplies(): void {
    this.mode = 'swallowing';
  }

  /** Delivers the next request that passes `test`, and cuts its connection in place of the reply. Settles then. */
  loseReplyTo(test: RequestTest): Promise<void> {
    return new Promise((sprung) => {
      this.trap = { test, sprung };
    });
  }

  /** Back to normal. Connections that lost replies are cut. */
  heal(): void {
    this.mode = 'open';
    this.trap = this.isBarred = undefined;
    for (const link of this.links) if (link.mute) this.cut(link);
  }

  async close(): Promise<void> {
    this.refuse();
    await new Promise((closed) => this.listener.close(closed));
  }

  private accept(client: Socket): void {
    if (this.mode === 'refusing') return void client.destroy();
    const server = connect({ port: this.target, host: HOST, noDelay: true });
    const link: Link = { client, server };
    this.links.add(link);
    client.on('data', (bytes) => {
      link.greeting ??= bytes;
      if (this.isBarred?.(link.greeting)) return this.cut(link);
      if (this.trap?.test(bytes)) {
        link.onReply = this.trap.sprung;
        this.trap = undefined;
      }
      server.write(bytes);
    });
    server.on('data', (bytes) => {
      link.mute ||= this.mode === 'swallowing';
      if (link.onReply) {
        this.cut(link);
        link.onReply();
      } else if (!link.mute) client.write(bytes);
    });
    client.on('error', () => this.cut(link)).on('close', () => server.end());
    server.on('error', () => this.cut(link)).on('close', () => client.end());
    client.on('close', () => this.links.delete(link));
  }

  private cut({ client, server }: Link): void {
    client.destroy();
    server.destroy();
  }
}
