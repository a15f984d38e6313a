import { generateKeyPairSync, sign } from 'node:crypto';
import { join } from 'node:path';
import { run } from '../child.ts';
import { cacheFolder, fillOnce } from '../downloads.ts';
import { ROOT } from '../paths.ts';
import { freePort, HOST } from '../ports.ts';
import { tempFile } from '../scratch.ts';
import { type Certificates, makeCertificates } from './certificates.ts';
import { type KafkaCluster, kafkaClassPath, type Listener, setUpKafka, startKafka } from './kafka.ts';

const POLICY = join(ROOT, 'test', 'support', 'services', 'ManagedPolicy.java');
/** The broker closes a connection with a token that has not logged in again within this time. */
export const TOKEN_SESSION_MS = 3500;

/** Each can log in with PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512. */
export const KAFKA_USERS = {
  /** May do anything. */
  admin: { username: 'admin', password: 'admin-secret' },
  /** May read, write and describe any topic, and use groups and transactions, but not create topics. */
  limited: { username: 'limited', password: 'limited-secret' },
  /** Has no rights. */
  stranger: { username: 'stranger', password: 'stranger-secret' },
} as const;

/** `brokers` is an open listener with every right, for arranging a test. The others are addresses too. */
export interface SecureKafka extends KafkaCluster {
  readonly certificates: Certificates;
  readonly tls: string;
  /** Demands `certificates.client`. */
  readonly mutualTls: string;
  readonly saslTls: string;
  readonly saslPlaintext: string;
  /** A signed JWT for `admin` that lasts an hour, unless `claims` say otherwise. */
  issueToken(claims?: object): string;
}

function tokenIssuer(): { keysUrl: string; issueToken: SecureKafka['issueToken'] } {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const header = { alg: 'RS256', kid: 'test' };
  const keys = [{ ...publicKey.export({ format: 'jwk' }), ...header }];
  return {
    keysUrl: `file:${tempFile('keys.json', JSON.stringify({ keys }))}`,
    issueToken(claims) {
      const iat = Math.floor(Date.now() / 1000);
      const parts = [header, { sub: 'admin', iss: 'test', aud: 'kafka', iat, exp: iat + 3600, ...claims }];
      const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
      return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
    },
  };
}

/** One broker with a listener for each kind of security, under a private authority, with ACLs and `ManagedPolicy` on. */
export async function startSecureKafka(): Promise<SecureKafka> {
  const certificates = await makeCertificates();
  const protocols = { TLS: 'SSL', MUTUAL: 'SSL', SASLTLS: 'SASL_SSL', SASL: 'SASL_PLAINTEXT' } as const;
  const listeners: Listener[] = [];
  for (const [name, protocol] of Object.entries(protocols)) listeners.push({ name, protocol, port: await freePort() });

  const users = Object.values(KAFKA_USERS);
  const scram = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];
  const passwords = users.map(({ username, password }) => `user_${username}="${password}"`).join(' ');
  const logins = ['sasltls', 'sasl'].flatMap((listener) =>
    ['PLAIN', ...scram].map((mechanism) => [
      `listener.name.${listener}.${mechanism.toLowerCase()}.sasl.jaas.config`,
      mechanism === 'PLAIN'
        ? `org.apache.kafka.common.security.plain.PlainLoginModule required ${passwords};`
        : 'org.apache.kafka.common.security.scram.ScramLoginModule required;',
    ]),
  );
  const { keysUrl, issueToken } = tokenIssuer();
  const oauth = 'org.apache.kafka.common.security.oauthbearer';
  const bearer = Object.entries({
    'sasl.jaas.config': `${oauth}.OAuthBearerLoginModule required;`,
    'sasl.server.callback.handler.class': `${oauth}.OAuthBearerValidatorCallbackHandler`,
    'connections.max.reauth.ms': TOKEN_SESSION_MS,
  });
  for (const listener of ['sasltls', 'sasl']) {
    logins.push(...bearer.map(([name, value]) => [`listener.name.${listener}.oauthbearer.${name}`, String(value)]));
  }
  const compile = async (draft: string) => run('javac', ['-cp', await kafkaClassPath(), '-d', draft, POLICY]);
  const cluster = await startKafka({
    plugins: await fillOnce(cacheFolder('policy', POLICY), compile),
    jvmArgs: [`-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=${keysUrl}`],
    listeners,
    formatArgs: scram.flatMap((mechanism) =>
      users.flatMap(({ username, password }) => ['-S', `${mechanism}=[name=${username},password=${password}]`]),
    ),
    properties: {
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': certificates.server.bundle,
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': certificates.ca,
      'listener.name.mutual.ssl.client.auth': 'required',
      'sasl.enabled.mechanisms': ['PLAIN', 'OAUTHBEARER', ...scram].join(','),
      'sasl.oauthbearer.jwks.endpoint.url': keysUrl,
      'sasl.oauthbearer.expected.issuer': 'test',
      'sasl.oauthbearer.expected.audience': 'kafka',
      'create.topic.policy.class.name': 'ManagedPolicy',
      ...Object.fromEntries(logins),
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS;User:admin;User:CN=client',
    },
  });
  await setUpKafka('rights', cluster.brokers, KAFKA_USERS.limited.username);
  const [tls, mutualTls, saslTls, saslPlaintext] = listeners.map(({ port }) => `${HOST}:${port}`);
  return { ...cluster, certificates, tls, mutualTls, saslTls, saslPlaintext, issueToken };
}
