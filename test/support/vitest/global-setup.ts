import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { TestProject } from 'vitest/node';
import { run } from '../child.ts';
import { ROOT } from '../paths.ts';
import { answers, HOST } from '../ports.ts';
import { tempFile } from '../scratch.ts';
import { SERVICE_PORTS, startSharedKafka, startSharedRedis } from '../services/shared-servers.ts';

declare module 'vitest' {
  interface ProvidedContext {
    launcherUrl: string;
    leftOutFile: string;
  }
}

const inCi = process.env.CI === 'true';
const owned: { close(): Promise<void> }[] = [];

async function launch(server: 'kafka' | 'redis'): Promise<string> {
  const port = SERVICE_PORTS[server];
  if (!inCi && (await answers(port))) return `${server === 'redis' ? 'redis://' : ''}${HOST}:${port}`;
  const started = await (server === 'kafka' ? startSharedKafka() : startSharedRedis());
  owned.push(started);
  return 'url' in started ? started.url : started.brokers;
}

async function build(): Promise<void> {
  await run(process.execPath, ['build.mjs'], { cwd: ROOT }).catch((error) => {
    if (inCi) throw error;
    // Unit tests read src, so they can still run while another file is half written.
    console.error(`The build failed, so tests of the command see an older one.\n${error.message}`);
  });
}

/** Builds dist. Test files ask a small HTTP server for Kafka and Redis, so a run that needs neither starts neither. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  await build();
  project.onTestsRerun(build);

  const addresses: Partial<Record<string, Promise<string>>> = {};
  const launcher = createServer(({ url }, response) => {
    const server = url === '/kafka' ? 'kafka' : 'redis';
    addresses[server] ??= launch(server);
    addresses[server].then(
      (address) => response.end(address),
      (error) => response.writeHead(500).end(String(error)),
    );
  });
  await once(launcher.listen(0, HOST), 'listening');
  const leftOutFile = tempFile('left-out.txt', '');
  project.provide('launcherUrl', `http://${HOST}:${(launcher.address() as AddressInfo).port}`);
  project.provide('leftOutFile', leftOutFile);

  return async () => {
    launcher.close().closeAllConnections();
    await Promise.all(owned.map((server) => server.close()));
    const leftOut = new Set(readFileSync(leftOutFile, 'utf8').split('\n').filter(Boolean).sort());
    if (leftOut.size > 0) console.error(['Suites left out:', ...leftOut].join('\n  '));
  };
}
