import { existsSync } from 'node:fs';
import { Redis } from 'ioredis';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Child } from './child.ts';
import { ROOT } from './paths.ts';
import { answers } from './ports.ts';
import { lacks } from './servers.ts';
import { redisCommand, startRedis } from './services/redis.ts';
import { waitFor } from './wait.ts';

describe.skipIf(lacks('redis'))('test servers', () => {
  it('leave no process and no folder when their owner is killed', async () => {
    const script = `
      const { port, folder } = await (await import('./test/support/services/redis.ts')).startRedis();
      console.log(JSON.stringify({ port, folder }));`;
    const owner = new Child(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { cwd: ROOT });
    const { port, folder } = await owner.waitFor('its server', () => owner.events()[0]);
    expect(await answers(port)).toBe(true);
    await owner.kill();
    await waitFor('the folder to go', () => !existsSync(folder));
    expect(await answers(port)).toBe(false);
  });

  it('apply a write whose reply the proxy loses, and keep it through a crash', async () => {
    const server = await startRedis({ proxied: true, args: ['--appendfsync', 'always'] });
    onTestFinished(() => server.close());
    const client = new Redis(server.url, { retryStrategy: () => null });
    const lost = server.proxy?.loseReplyTo((bytes) => bytes.includes('tally'));
    await expect(client.incr('tally')).rejects.toThrow('closed');
    await lost;
    await server.restart();
    expect(await redisCommand(server, 'get', 'tally')).toBe('1');
  });
});
