import type { SASLOptions } from 'kafkajs';
import { KafkaError } from './error.ts';
import { Encoder } from './kafkajs.ts';
import { type TokenOptions, tokenSourceOf } from './token-source.ts';

export interface LoginOptions extends TokenOptions {
  readonly sasl?: 'plain' | 'scram-sha-256' | 'scram-sha-512' | 'oauthbearer';
  /** Each is `NAME=VALUE`, and is sent with the token. */
  readonly saslExtensions?: readonly string[];
}

type Exchange = (messages: {
  request: { encode(): Promise<Buffer> };
  response: { decode(bytes: Buffer): Promise<Buffer>; parse(bytes: Buffer): Promise<Buffer> };
}) => Promise<Buffer>;

const LENGTH_BYTES = 4;

/** How kafkajs is to log in on one connection. It does so again whenever the broker's session is about to end. */
export function saslOf(options: LoginOptions): SASLOptions | undefined {
  const { sasl: mechanism, saslUsername: username, saslPassword: password } = options;
  if (mechanism !== 'oauthbearer') return mechanism && ({ mechanism, username, password } as SASLOptions);
  const authenticationProvider = ({ saslAuthenticate }: { saslAuthenticate: Exchange }): object => ({
    authenticate: () => presentToken(options, saslAuthenticate),
  });
  return { mechanism, authenticationProvider } as unknown as SASLOptions;
}

/** RFC 7628. A broker refuses a token with a reply that has no error code, which kafkajs's own login takes for success. */
async function presentToken(options: LoginOptions, exchange: Exchange): Promise<void> {
  const source = tokenSourceOf(options);
  const message = ['n,,', `auth=Bearer ${await source.token()}`, ...(options.saslExtensions ?? []), '', ''];
  const reply = await exchange({
    request: { encode: async () => new Encoder().writeBytes(Buffer.from(message.join('\x01'))).buffer },
    response: { decode: async (bytes) => bytes.subarray(LENGTH_BYTES), parse: async (bytes) => bytes },
  });
  if (reply.length === 0) return;
  source.forget();
  throw new KafkaError(reply.toString('utf8', 0, 200), 'TOKEN_REFUSED');
}
