import { KafkaError } from './error.ts';
import { type ConnectionOptions, Session } from './session.ts';

const MAX_SESSIONS = 8;

/** Lends each session to one caller at a time, so that a failure, which closes it, is that caller's alone. */
export class SessionPool {
  private readonly sessions = new Set<Session>();
  private readonly idle: Session[] = [];
  private readonly waiting: (() => void)[] = [];
  private lent = 0;
  private isClosed = false;

  constructor(private readonly options: ConnectionOptions) {}

  /** As `Session.run`. Callers that find no session free are served in order. */
  async run<T>(requests: (session: Session) => Promise<T>, extraMs?: number): Promise<T> {
    if (this.lent < MAX_SESSIONS) this.lent++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    const session = this.idle.pop() ?? new Session(this.options);
    this.sessions.add(session);
    try {
      if (this.isClosed) throw new KafkaError('the connection was closed');
      const result = await session.run(() => requests(session), extraMs);
      this.idle.push(session);
      return result;
    } catch (error) {
      // What the idle sessions know of the cluster may be as old as what this one knew.
      for (const stale of [session, ...this.idle.splice(0)]) {
        stale.close();
        this.sessions.delete(stale);
      }
      throw error;
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.lent--;
    }
  }

  close(): void {
    this.isClosed = true;
    for (const session of this.sessions) session.close();
  }
}
