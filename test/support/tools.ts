import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheFolder } from './downloads.ts';
import { CACHE } from './paths.ts';
import { KAFKA_POM } from './services/kafka.ts';

/** Where .ci/install puts programs that Debian lacks. */
const CACHED_TOOLS = join(CACHE, 'tools', 'bin');

function which(...names: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), CACHED_TOOLS];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const TOOLS = {
  kafka: {
    find: () => (which('mvn') || existsSync(cacheFolder('kafka', KAFKA_POM)) ? which('java') : undefined),
    remedy: 'install Java 17 or later and Maven (apt-get install default-jdk-headless maven)',
  },
  redis: { find: () => which('redis-server'), remedy: 'install Redis 7 or later (apt-get install redis-server)' },
  chromium: {
    find: () => process.env.CHROMIUM ?? which('chromium', 'chromium-browser', 'google-chrome'),
    remedy: 'apt-get install chromium, or set CHROMIUM to the path of a Chrome',
  },
  kcat: { find: () => which('kcat', 'kafkacat'), remedy: 'apt-get install kcat' },
  openssl: { find: () => which('openssl'), remedy: 'apt-get install openssl' },
  git: { find: () => which('git'), remedy: 'apt-get install git' },
  promtool: { find: () => which('promtool'), remedy: 'install Prometheus (.ci/install does)' },
  'docker-compose': { find: () => which('docker-compose'), remedy: 'install Docker Compose 2 (.ci/install does)' },
};

export type Tool = keyof typeof TOOLS;

/** How to get the tool, if this machine lacks it. */
export function remedyFor(tool: Tool): string | undefined {
  return TOOLS[tool].find() ? undefined : TOOLS[tool].remedy;
}

export function toolPath(tool: Tool): string {
  const path = TOOLS[tool].find();
  if (!path) throw new Error(`${tool} is missing: ${TOOLS[tool].remedy}`);
  return path;
}
