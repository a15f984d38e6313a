import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Access } from '../../src/gateway/http/access.ts';
import { Child, run } from '../support/child.ts';
import { runCli, startCli } from '../support/cli.ts';
import { mavenClassPath } from '../support/downloads.ts';
import { ROOT } from '../support/paths.ts';
import { freePort, HOST } from '../support/ports.ts';
import { tempFolder } from '../support/scratch.ts';
import { lacks } from '../support/servers.ts';
import { KAFKA_POM } from '../support/services/kafka.ts';
import { toolPath } from '../support/tools.ts';
import { alertRules, DEPLOY, dashboardQueries, readDeployFile } from './files.ts';
import { settingsOf } from './settings.ts';

const WORKERS = ['vectorize', 'similarity', 'storylines', 'trends', 'alerts'];

/** The services as Compose understands them, with the container's paths moved into a folder. */
async function readServices(files = {}) {
  const cwd = tempFolder({ 'docker-compose.yml': readFileSync(join(ROOT, 'docker-compose.yml')), ...files });
  const args = ['--profile', 'monitoring', 'config', '--format', 'json'];
  const { stdout } = await run(toolPath('docker-compose'), args, { cwd });
  const moved = stdout
    .replaceAll(cwd, ROOT)
    .replace('/opt/termstream', DEPLOY)
    .replace(/"(\/data\/|\/var\/lib\/kafka\/)/g, `"${cwd}/`);
  return JSON.parse(moved).services;
}

async function makeTokens({ tokens: { entrypoint, command } }) {
  await run(process.execPath, [...entrypoint.slice(1), ...command]);
  return JSON.parse(readFileSync(command[0], 'utf8'));
}

describe.skipIf(lacks('docker-compose'))('docker-compose.yml', () => {
  let services: Awaited<ReturnType<typeof readServices>>;
  beforeAll(async () => {
    services = await readServices({ '.env': 'TERMSTREAM_TEXT_FIELD=subject,body\n' });
  });

  it('publishes ports on loopback only, checks every server, and mounts what exists', () => {
    for (const [name, { ports = [], volumes = [], healthcheck }] of Object.entries(services)) {
      for (const port of ports) expect(port.host_ip).toBe('127.0.0.1');
      for (const { type, source } of volumes) expect(type === 'volume' || existsSync(source)).toBe(true);
      expect(healthcheck !== undefined).toBe(name !== 'tokens');
    }
    expect(readFileSync(KAFKA_POM, 'utf8')).toContain(`>${services.kafka.image.split(':')[1]}<`);
  });

  it.each(WORKERS)('gives %s real settings, those of .env too, and lets it be scaled and scraped', async (name) => {
    const { command, environment, ports, container_name } = services[name];
    const settings = await settingsOf(command, environment);
    const [scraped] = readDeployFile('prometheus/prometheus.yml')[0].scrape_configs[0].dns_sd_configs;

    expect(settings).toMatchObject({ textField: ['subject', 'body'], probeHost: '0.0.0.0', probePort: scraped.port });
    expect(scraped.names).toContain(name);
    expect([ports, container_name]).toEqual([undefined, undefined]);
  });

  it('guards the gateway with tokens that are made once and differ between installations', async () => {
    const tokens = await makeTokens(services);
    expect(await makeTokens(services)).toEqual(tokens);
    expect(await makeTokens(await readServices())).not.toEqual(tokens);

    const settings = await settingsOf(services.gateway.command, services.gateway.environment);
    const access = new Access(settings);
    const reader = { authorization: `Bearer ${tokens['read-token']}` };
    expect(settings.port).toBe(services.gateway.ports[0].target);
    expect(() => access.checkSource({ host: 'localhost:8080' })).not.toThrow();
    expect(() => access.checkRight('read', reader)).not.toThrow();
    expect(() => access.checkRight('write', reader)).toThrow(/token/);
  });
});

describe.skipIf(lacks('docker-compose', 'kafka', 'redis'))("docker-compose.yml's services, run as processes", () => {
  const children = [];
  const ports = new Map();
  let services: Awaited<ReturnType<typeof readServices>>;
  let tokens: Record<string, string>;

  /** Every container's address becomes a port of its own on loopback. */
  function onLoopback(name, value) {
    const text = JSON.stringify(value)
      .replace(/(?:kafka|redis|127\.0\.0\.1)?:(9092|1909[23]|6379)\b/g, (_, port) => `${HOST}:${ports.get(port)}`)
      .replace(/\b(?:9464|8080)\b/g, ports.get(name))
      .replaceAll('0.0.0.0', HOST);
    return JSON.parse(text);
  }

  /** The image's own start-up class turns the environment into properties, and formats the storage. */
  async function startKafka() {
    const env = onLoopback('kafka', services.kafka.environment);
    const cwd = tempFolder({
      'default/log4j2.yaml': '',
      'default/tools-log4j2.yaml': '',
      'mounted/.keep': '',
      'final/.keep': '',
    });
    const jvm = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp', await mavenClassPath('kafka', KAFKA_POM)];
    const folders = ['default', 'mounted', 'final'].flatMap((name) => [`--${name}-configs-dir`, name]);
    await run('java', [...jvm, 'kafka.docker.KafkaDockerWrapper', 'setup', ...folders], { cwd, env });
    const broker = new Child('java', [...jvm, 'kafka.Kafka', 'final/server.properties'], { cwd });
    children.push(broker);
    await broker.waitFor('its port', () => isListening(ports.get('19092')));
  }

  function startRedis() {
    const [command, ...args] = services.redis.command;
    const redis = new Child(command, [...args, '--bind', HOST, '--port', ports.get('6379')], { cwd: tempFolder() });
    children.push(redis);
    return redis.waitForOutput(/Ready to accept connections/);
  }

  async function startRole(name) {
    const { command, environment, healthcheck } = onLoopback(name, services[name]);
    const child = startCli(command, { env: environment });
    children.push(child);
    await child.waitFor('readiness', async () => (await fetch(`http://${HOST}:${ports.get(name)}/readyz`)).ok);
    await run(process.execPath, healthcheck.test.slice(2));
  }

  beforeAll(async () => {
    services = await readServices();
    for (const name of ['9092', '19092', '19093', '6379', 'gateway', ...WORKERS])
      ports.set(name, String(await freePort()));
    [tokens] = await Promise.all([makeTokens(services), startKafka(), startRedis()]);
    await Promise.all([...WORKERS, 'gateway'].map(startRole));
  });

  afterAll(() => Promise.all(children.map((child) => child.kill())));

  it("take documents through the gateway, and give their neighbours to a client of Kafka's published port", async () => {
    const input = '{"id":"a","text":"card payment failed"}\n{"id":"a2","text":"card payment failed"}\n';
    const url = `http://${HOST}:${ports.get('gateway')}`;
    await (await runCli(['produce', '-', '--url', url, '--token', tokens['write-token']], { input })).succeeded();

    const subscriber = startCli([
      'subscribe',
      'similar',
      '--from-beginning',
      '--brokers',
      `${HOST}:${ports.get('9092')}`,
    ]);
    children.push(subscriber);
    await subscriber.waitForOutput(/"duplicateOf":"a2?"/);
    expect(subscriber.stdout).toContain('"term":"payment"');
  });

  it('commit under the group and topic that the autoscaler watches', async () => {
    const { consumerGroup, topic } = readDeployFile('kubernetes/autoscaling.yaml')[0].spec.triggers[0].metadata;
    const { Kafka, logLevel } = await import('kafkajs');
    const admin = new Kafka({ brokers: [`${HOST}:${ports.get('9092')}`], logLevel: logLevel.NOTHING }).admin();
    await admin.connect();
    const [{ partitions }] = await admin.fetchOffsets({ groupId: consumerGroup, topics: [topic] });
    await admin.disconnect();
    expect(partitions.reduce((sum, { offset }) => sum + Math.max(0, offset), 0)).toBe(2);
  });

  it("have every metric and label that the alerts and Grafana's panels ask for", async () => {
    const scrape = async (name) => (await fetch(`http://${HOST}:${ports.get(name)}/metrics`)).text();
    const metrics = (await Promise.all([...WORKERS, 'gateway'].map(scrape))).join('');
    const queries = [...dashboardQueries(), ...alertRules().map(({ expr }) => expr)].join('\n');

    for (const name of queries.match(/\b(?:termstream|process)_\w+/g))
      expect(metrics).toMatch(new RegExp(`^${name}[{ ]`, 'm'));
    for (const matcher of queries.match(/stage="\w+"/g)) expect(metrics).toContain(matcher);
    for (const [, labels] of queries.matchAll(/by \((.*?)\)/g)) {
      for (const label of labels.split(', ')) expect(metrics).toMatch(new RegExp(`[{,]${label}="`));
    }
  });
});

function isListening(port) {
  return new Promise((resolve) => {
    const socket = connect(Number(port), HOST, () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
}
