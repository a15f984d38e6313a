import { type SettingGroup, text, type Values } from './setting.ts';
import * as z from './zod.ts';

export const WEBHOOK_FORMATS = ['json', 'slack', 'discord'] as const;
/** A name becomes part of a consumer group's. */
export const WEBHOOK_NAME: RegExp = /^[\w.-]{1,60}$/;

/** A place that alerts may be sent to. */
export interface Destination {
  readonly name: string;
  readonly format: (typeof WEBHOOK_FORMATS)[number];
  /** A secret: whoever knows a Slack or Discord URL can post there. */
  readonly url: string;
}

const MAX_DESTINATIONS = 100;
const LEAST_SECRET_BYTES = 16;
/** A URL may hold commas too. */
const BEFORE_NEXT_NAME = /[,\n]\s*(?=[^\s,=/:]+\s*=\s*[\w+]+:\/\/)/;

/** By the path too, so that a proxy may stand in front. */
function formatOf({ hostname, pathname }: URL): Destination['format'] {
  if (/^hooks\.slack(-gov)?\.com$/.test(hostname) && pathname.startsWith('/services/')) return 'slack';
  if (/^\/services\/T\w+\/B\w+\/\w+$/.test(pathname)) return 'slack';
  if (/(^|\.)discord(app)?\.com$/.test(hostname)) return 'discord';
  return /^\/api\/(v\d+\/)?webhooks\/\d{17,}\/[\w-]+$/.test(pathname) ? 'discord' : 'json';
}

/** Gives what is wrong with it, if anything is. That never quotes a part that could be a URL. */
function destinationOf(item: string, index: number): Destination | string {
  const [, name, prefix, address] = /^\s*([^=:/]*?)\s*=\s*(?:(json|slack|discord)\+)?(.*?)[\s,]*$/s.exec(item) ?? [];
  if (name === undefined) return `must be NAME=URL, with commas between; item ${index + 1} has no name`;
  if (!WEBHOOK_NAME.test(name)) return `has a bad name in item ${index + 1}: use up to 60 of A-Z, a-z, 0-9, . _ and -`;
  if (!/^https?:\/\/\S+$/i.test(address) || !URL.canParse(address)) return `needs an http or https URL for ${name}`;
  if (/,https?:\/\//i.test(address)) return `has a URL with no name after that of ${name}`;
  return { name, format: (prefix as Destination['format']) ?? formatOf(new URL(address)), url: address };
}

function itemsOf(given: unknown): unknown[] {
  if (typeof given === 'string') return given.split(BEFORE_NEXT_NAME);
  if (typeof given !== 'object' || given === null) return [given];
  return Array.isArray(given) ? given : Object.entries(given).map((pair) => pair.join('='));
}

const destinations = z.unknown().transform((given, context): readonly Destination[] => {
  const parsed = itemsOf(given).map((item, index) => destinationOf(String(item), index));
  const valid = parsed.filter((each) => typeof each !== 'string');
  const repeated = valid.find(({ name }, index) => valid.findIndex((other) => other.name === name) < index);
  const fault =
    parsed.find((each) => typeof each === 'string') ??
    (repeated && `names ${repeated.name} twice`) ??
    (valid.length > MAX_DESTINATIONS ? `may name at most ${MAX_DESTINATIONS} destinations` : undefined);
  if (fault !== undefined) context.addIssue(fault);
  return valid;
});

/** Each key in base64, without its prefix. */
const secrets = text
  .transform((list) => list.split(',').map((secret) => secret.trim().replace(/^whsec_/, '')))
  .refine(
    (keys) =>
      keys.every((key) => /^[A-Za-z\d+/]+={0,2}$/.test(key) && Buffer.byteLength(key, 'base64') >= LEAST_SECRET_BYTES),
    `must be whsec_ and ${LEAST_SECRET_BYTES} or more bytes in base64, as from: echo whsec_$(openssl rand -base64 32)`,
  );

export const webhookSettings = {
  webhooks: {
    value: 'NAME=URL,...',
    help: 'the only places that alerts may be sent to; a rule names one of them',
    schema: destinations,
    secret: true,
  },
  webhookSecret: {
    value: 'SECRET',
    help: 'the Standard Webhooks key (whsec_...) that signs each request; to replace it, give both with a comma',
    schema: secrets,
    secret: true,
  },
} as const satisfies SettingGroup;

export type WebhookSettings = Values<typeof webhookSettings>;
