import { recordsFieldSetting } from './input-settings.ts';
import { integer, type SettingGroup, text, type Values } from './setting.ts';
import * as z from './zod.ts';

const token = text.refine((value) => /^[\x21-\x7e]+$/.test(value), 'must be printable ASCII with no spaces');

const hostNames = z
  .union([z.array(text), text.transform((list) => list.split(','))], 'must be a list of host names')
  .transform((names) => names.map((name) => name.trim()))
  .refine(
    (names) => names.every((name) => /^[^/@*]+$/.test(name) && URL.canParse(`http://${name}`)),
    'must be host names with no scheme or path, such as gateway,termstream.example.com',
  );

export const gatewaySettings = {
  host: {
    value: 'HOST',
    help: 'the address to listen on; any but loopback needs a token',
    schema: text,
    fallback: '127.0.0.1',
  },
  port: { value: 'PORT', help: 'the port to listen on; 0 takes any', schema: integer(0, 65_535), fallback: '8080' },
  readToken: {
    value: 'TOKEN',
    help: 'the bearer token for the dashboard, queries and event streams',
    schema: token,
    secret: true,
  },
  writeToken: { value: 'TOKEN', help: 'the bearer token for sending documents', schema: token, secret: true },
  allowedHosts: {
    value: 'NAMES',
    help: 'further host names that the gateway is reached by, with commas between',
    schema: hostNames,
  },
  maxLag: {
    value: 'N',
    help: 'HTTP ingest answers 429 while more than this many documents wait to be vectorized',
    schema: integer(1, Number.MAX_SAFE_INTEGER),
    fallback: '200000',
  },
  ...recordsFieldSetting,
} as const satisfies SettingGroup;

export type GatewaySettings = Values<typeof gatewaySettings>;

export const probeSettings = {
  probeHost: {
    value: 'HOST',
    help: "the address of a worker's /healthz, /readyz and /metrics",
    schema: text,
    fallback: '127.0.0.1',
  },
  probePort: {
    value: 'PORT',
    help: "the port of a worker's probes; without it, the first free one from 9464",
    schema: integer(0, 65_535),
  },
} as const satisfies SettingGroup;

export const clientSettings = {
  url: {
    value: 'URL',
    help: 'a gateway to talk to in place of Kafka, such as http://127.0.0.1:8080',
    schema: text.refine((url) => {
      if (!URL.canParse(url)) return false;
      const { protocol, username, password } = new URL(url);
      return /^https?:$/.test(protocol) && username === '' && password === '';
    }, 'must be an http:// or https:// URL with no user or password'),
    secret: true,
  },
  token: { value: 'TOKEN', help: "the gateway's bearer token", schema: token, secret: true },
} as const satisfies SettingGroup;

export type ClientSettings = Values<typeof clientSettings>;
