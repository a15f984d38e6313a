import { StreamError } from '../../storage/errors.ts';
import type { ConnectionOptions } from './client/session.ts';

/** The settings that a connection needs, which can be sent to a thread. Refuses those that do not fit together. */
export function connectionOf(options: ConnectionOptions): ConnectionOptions {
  const { brokers, tls, tlsCa, tlsCert, tlsKey, sasl, saslUsername, saslPassword } = options;
  const { saslTokenUrl, saslScope, saslTokenModule, saslExtensions } = options;
  const token = { saslTokenUrl, saslScope, saslTokenModule, saslExtensions };
  const fault = faultIn(options);
  if (fault) throw new StreamError('SETUP', fault);
  return { brokers, tls, tlsCa, tlsCert, tlsKey, sasl, saslUsername, saslPassword, ...token };
}

function faultIn(options: ConnectionOptions): string | undefined {
  const { tlsCert, tlsKey, sasl, saslUsername, saslPassword, saslTokenUrl, saslTokenModule } = options;
  if (!tlsCert !== !tlsKey) return '--tls-cert and --tls-key go together: give both.';
  if (sasl === 'oauthbearer') {
    if (!saslTokenUrl === !saslTokenModule) {
      return '--sasl oauthbearer needs one source of tokens: give either --sasl-token-url or --sasl-token-module.';
    }
    const lacksClient = saslTokenUrl && !(saslUsername && saslPassword);
    return lacksClient
      ? "--sasl-token-url needs the client's id in --sasl-username, and its secret in --sasl-password."
      : undefined;
  }
  if (saslTokenUrl || saslTokenModule || options.saslScope || options.saslExtensions) {
    return '--sasl-token-url, --sasl-token-module, --sasl-scope and --sasl-extensions need --sasl oauthbearer.';
  }
  const isPartial = new Set([sasl, saslUsername, saslPassword].map(Boolean)).size > 1;
  return isPartial ? '--sasl, --sasl-username and --sasl-password go together: give all three.' : undefined;
}
