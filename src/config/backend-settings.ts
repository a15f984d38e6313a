import { schemaSettings } from './schema-settings.ts';
import {
  choice,
  duration,
  existingPath,
  integer,
  list,
  pem,
  type SettingGroup,
  text,
  toggle,
  type Values,
} from './setting.ts';
import * as z from './zod.ts';

const addresses = list.refine(
  (items) => items.every((item) => /^(\[[\da-f:.]+\]|[^\s:/@]+):\d{1,5}$/i.test(item)),
  'must be host:port, with commas between, such as kafka-1:9092,kafka-2:9092',
);

/** A password may hold a comma, so the list is split only where another URL begins. */
const redisUrls = z
  .union([z.array(text), text.transform((urls) => urls.split(/,\s*(?=rediss?:\/\/)/))], 'must be a redis:// URL')
  .refine(
    (urls) => urls.length > 0 && urls.every((url) => /^rediss?:\/\/[^/?#]+(\/\d*)?$/.test(url) && URL.canParse(url)),
    'must be a URL such as redis://127.0.0.1:6379 or rediss://user:password@host:6380/0, with / ? # in a password percent-encoded',
  );

function topicName(longest: number): z.ZodType<string> {
  return text.refine(
    (name) => /^[\w.-]+$/.test(name) && name.length <= longest,
    `must be up to ${longest} letters, digits, dots, hyphens or underscores`,
  );
}

const mechanism = choice('plain', 'scram-sha-256', 'scram-sha-512', 'oauthbearer');

/** Where the log is. Enough for a command that neither counts nor reads counts. */
export const logSettings = {
  brokers: { value: 'HOST:PORT,...', help: 'Kafka brokers; without them the backend is embedded', schema: addresses },
  namespace: {
    value: 'NAME',
    help: 'prefix of topics, groups and Redis keys',
    schema: topicName(200),
    fallback: 'termstream',
  },
  inputTopic: {
    value: 'NAME',
    help: 'an existing topic to read documents from; they are copied into NAMESPACE.documents, and it is never written to',
    schema: topicName(249),
  },
  partitions: {
    value: 'N',
    help: 'partitions of the documents topic, if it has to be created without an input topic; new event topics get as many as it has',
    schema: integer(1, 10_000),
    fallback: '4',
  },
  data: { value: 'DIR', help: "the embedded backend's folder (default: termstream-data)", schema: text },
  logSize: {
    value: 'MB',
    help: 'what each embedded topic keeps (default: 512), or a new NAMESPACE.ordered in Kafka (default: 4096)',
    schema: integer(1, 100_000_000),
  },
  compression: {
    value: 'CODEC',
    help: 'for what is written to Kafka: gzip, which every client reads, with lz4 for the internal NS.ordered; lz4, which is faster; or none',
    schema: choice('gzip', 'lz4', 'none'),
    fallback: 'gzip',
  },
  tls: { help: 'connect to Kafka with TLS; any of the next three implies it', schema: toggle },
  tlsCa: { value: 'FILE', help: "the private CA that signed the brokers' certificates, in PEM", schema: pem },
  tlsCert: { value: 'FILE', help: 'a client certificate for Kafka, in PEM', schema: pem },
  tlsKey: { value: 'FILE', help: "that certificate's key, in PEM", schema: pem },
  sasl: {
    value: 'MECHANISM',
    help: 'log in to Kafka with plain, scram-sha-256, scram-sha-512 or oauthbearer',
    schema: text
      .transform((name) => name.toLowerCase())
      .pipe(mechanism as z.ZodType<z.output<typeof mechanism>, string>),
  },
  saslUsername: { value: 'NAME', help: "the Kafka user, or with --sasl-token-url the client's id", schema: text },
  saslPassword: {
    value: 'PASSWORD',
    help: "that user's password; prefer the variable, since flags show in process lists",
    schema: text,
    secret: true,
  },
  saslTokenUrl: {
    value: 'URL',
    help: 'for oauthbearer: the OAuth endpoint that gives a token for the client id and secret',
    schema: text.refine(
      (url) => /^https?:\/\/[^@/]+(\/|$)/.test(url) && URL.canParse(url),
      'must be an https:// URL with no login in it',
    ),
    secret: true,
  },
  saslScope: { value: 'SCOPE', help: 'the scope to ask that endpoint for', schema: text },
  saslTokenModule: {
    value: 'FILE',
    help: 'for oauthbearer: a JavaScript module whose default export gives a token',
    schema: existingPath,
  },
  saslExtensions: {
    value: 'NAME=VALUE,...',
    help: 'for oauthbearer: what to send with the token, such as logicalCluster=lkc-1',
    schema: list.refine(
      (items) => items.every((item) => /^(?!auth=)[a-z]+=[ -~]+$/i.test(item)),
      'must be NAME=VALUE, with commas between',
    ),
  },
} as const satisfies SettingGroup;

export const backendSettings = {
  ...logSettings,
  redis: {
    value: 'URL,...',
    help: 'Redis, as redis:// or rediss:// URLs of a server, of Cluster nodes or of Sentinels',
    schema: redisUrls,
    secret: true,
  },
  redisMaster: { value: 'NAME', help: "the master's name at the Sentinels", schema: text, fallback: 'mymaster' },
  redisCa: { value: 'FILE', help: "the private CA that signed Redis's certificate, in PEM", schema: pem },
  redisCert: { value: 'FILE', help: 'a client certificate for Redis, in PEM', schema: pem },
  redisKey: { value: 'FILE', help: "that certificate's key, in PEM", schema: pem },
  sessionTimeout: {
    value: 'DURATION',
    help: "how long a silent worker keeps its partitions; within the brokers' limits",
    schema: duration,
    fallback: '10s',
  },
  ...schemaSettings,
} as const satisfies SettingGroup;

export type LogSettings = Values<typeof logSettings>;
export type BackendSettings = Values<typeof backendSettings>;
