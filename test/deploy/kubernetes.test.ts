import { describe, expect, it } from 'vitest';
import { Access } from '../../src/gateway/http/access.ts';
import { readDeployFile } from './files.ts';
import { settingsOf } from './settings.ts';

const [kustomization] = readDeployFile('kubernetes/kustomization.yaml');
const objects = kustomization.resources.flatMap((file) => readDeployFile(`kubernetes/${file}`));
const deployments = objects.filter(({ kind }) => kind === 'Deployment');
const configMap = Object.fromEntries(kustomization.configMapGenerator[0].literals.map((pair) => pair.split('=')));
/** As docs/deploying.md creates them. */
const secrets = {
  termstream: { TERMSTREAM_REDIS: 'redis://:password@redis:6379' },
  'termstream-tokens': { TERMSTREAM_READ_TOKEN: 'read', TERMSTREAM_WRITE_TOKEN: 'write' },
};

function settingsIn({ args, envFrom }) {
  return settingsOf(args, Object.assign({}, ...envFrom.map(({ secretRef }) => secrets[secretRef?.name] ?? configMap)));
}

function named(name) {
  return deployments.find(({ metadata }) => metadata.name === name).spec;
}

describe('the Kubernetes manifests', () => {
  it.each(['vectorize', 'similarity', 'storylines', 'trends', 'alerts', 'gateway'])(
    'run %s where its probes look for it',
    async (role) => {
      const { selector, template } = named(`termstream-${role}`);
      const [container] = template.spec.containers;
      const settings = await settingsIn(container);
      const [{ name, containerPort }] = container.ports;

      expect(container.args.at(-1)).toBe(role);
      expect(template.metadata.labels).toMatchObject(selector.matchLabels);
      expect([settings.probeHost ?? settings.host, settings.probePort ?? settings.port]).toEqual([
        '0.0.0.0',
        containerPort,
      ]);
      expect(template.metadata.annotations['prometheus.io/port']).toBe(String(containerPort));
      expect(container.livenessProbe.httpGet).toEqual({ path: '/healthz', port: name });
      expect(container.readinessProbe.httpGet).toEqual({ path: '/readyz', port: name });
      expect(container.resources.limits.memory).toBeDefined();
    },
  );

  it("let the gateway be reached by its Service's names and its pod's address, with a token", async () => {
    const service = objects.find(({ kind }) => kind === 'Service');
    const { template } = named(service.metadata.name);
    const access = new Access(await settingsIn(template.spec.containers[0]));

    expect(template.metadata.labels).toMatchObject(service.spec.selector);
    for (const host of [service.metadata.name, `${service.metadata.name}.${kustomization.namespace}.svc`, '10.1.2.3']) {
      expect(() => access.checkSource({ host: `${host}:8080` })).not.toThrow();
    }
    expect(() => access.checkRight('read', {})).toThrow(/token/);
  });

  it('scale the vectorizers on the brokers that they read, up to the number of partitions', async () => {
    const [{ metadata, spec }] = readDeployFile('kubernetes/autoscaling.yaml');
    const target = named(spec.scaleTargetRef.name);
    const settings = await settingsIn(target.template.spec.containers[0]);

    expect(metadata.namespace).toBe(kustomization.namespace);
    expect(target.replicas).toBeUndefined();
    expect(spec.maxReplicaCount).toBe(settings.partitions);
    expect(spec.triggers[0].metadata.bootstrapServers).toBe(settings.brokers.join());
  });
});
