import { hasCode, StreamError, type StreamErrorCode } from '../../storage/errors.ts';
import { KafkaError, typeOf } from './client/error.ts';

const CHECK = '"termstream check" lists every right that is missing.';

/** Errors that the same request would get again, each with its remedy. */
const LASTING: Record<string, string> = {
  OFFSET_METADATA_TOO_LARGE: "Raise the brokers' offset.metadata.max.bytes to its default, 4096.",
  INVALID_COMMIT_OFFSET_SIZE: 'Raise max.message.bytes of the topic __consumer_offsets.',
  INVALID_RECORD: 'A topic must take records without a key, so it cannot be compacted, and must not validate schemas.',
  CORRUPT_MESSAGE: "The broker's log says why.",
  INVALID_TIMESTAMP: "Check this machine's clock, and the topic's message.timestamp limits.",
  INVALID_TRANSACTION_TIMEOUT: "Raise the brokers' transaction.max.timeout.ms to its default, 900000.",
  INVALID_SESSION_TIMEOUT: "--session-timeout is outside the brokers' group.min.session.timeout.ms and its maximum.",
  INCONSISTENT_GROUP_PROTOCOL: 'Another program uses this consumer group. Stop it, or choose another --namespace.',
  GROUP_MAX_SIZE_REACHED: "Run fewer workers, or raise the brokers' group.max.size.",
  INVALID_GROUP_ID: 'Check --namespace.',
  INVALID_TOPIC_EXCEPTION: 'Check --namespace and --input-topic.',
  INVALID_PARTITIONS: 'Check --partitions.',
  INVALID_CONFIG: 'Create the topic yourself, with settings that the brokers accept.',
  POLICY_VIOLATION: "The cluster's policy forbids it.",
  INVALID_REQUIRED_ACKS: 'termstream needs acks=all.',
  UNSUPPORTED_VERSION: 'termstream needs Kafka 3.9.1 or later.',
  UNSUPPORTED_COMPRESSION_TYPE: 'termstream reads gzip, snappy, lz4 and zstd.',
  UNSUPPORTED_FOR_MESSAGE_FORMAT:
    'The topic holds records in a format from before Kafka 0.11. Copy them to a new topic.',
};

const TOKEN_FAILURES: Record<string, { code: StreamErrorCode; explain(cause: string): string }> = {
  TOKEN_SOURCE_UNAVAILABLE: { code: 'UNAVAILABLE', explain: (cause) => `There is no token for Kafka now: ${cause}.` },
  TOKEN_SOURCE_MISCONFIGURED: {
    code: 'SETUP',
    explain: (cause) =>
      `There is no token for Kafka: ${cause}. Check --sasl-token-module, or --sasl-token-url with --sasl-username, --sasl-password and --sasl-scope.`,
  },
  TOKEN_REFUSED: {
    code: 'SETUP',
    explain: (cause) =>
      `Kafka refused the token (${cause}). Check its issuer, audience, scope and expiry, and --sasl-extensions.`,
  },
};

/** Gives a failure of the client a message that says what to do. `doing` completes "while ...". */
export function explained<T>(doing: string, requests: Promise<T>): Promise<T> {
  return requests.catch((error) => Promise.reject(explainKafka(error, doing)));
}

/** Only a `KafkaError` is explained. Any other error is no fault of Kafka's, and is returned as it is. */
export function explainKafka(error: unknown, doing: string): Error {
  if (!(error instanceof KafkaError)) return error as Error;
  const { message, type = '' } = error;
  const failure = (code: StreamErrorCode, text: string): StreamError => new StreamError(code, text, { cause: error });
  if (type in TOKEN_FAILURES) return failure(TOKEN_FAILURES[type].code, TOKEN_FAILURES[type].explain(message));
  if (type.includes('SASL')) {
    const remedy = 'Check --sasl, --sasl-username and --sasl-password, and that the port is one for SASL.';
    return failure('SETUP', `Kafka refused the login (${message}). ${remedy}`);
  }
  if (type.endsWith('AUTHORIZATION_FAILED')) {
    return failure('SETUP', `Kafka denied this user a right while ${doing} (${type}). ${CHECK}`);
  }
  if (type in LASTING) return failure('REFUSED', `Kafka refused a request while ${doing} (${type}). ${LASTING[type]}`);
  switch (type) {
    case 'CORRUPT_BATCH':
      return failure(
        'CORRUPT',
        `While ${doing}, ${message}. Make a replica that has it whole the leader, or delete the records up to it and run "termstream recover".`,
      );
    case 'UNKNOWN_TOPIC_OR_PARTITION':
      // It may only be new to this broker, so it is worth another try.
      return failure(
        'UNAVAILABLE',
        `A topic does not exist while ${doing}. If it was deleted, create it or restart this process.`,
      );
    case 'OFFSET_OUT_OF_RANGE':
      return failure('OUT_OF_RANGE', `Kafka no longer holds the offset asked for while ${doing}.`);
    case 'INVALID_PRODUCER_EPOCH':
    case 'INVALID_TXN_STATE':
      return failure('CONFLICT', `Another worker took over, or the transaction timed out, while ${doing}.`);
    default:
      return failure('UNAVAILABLE', `Kafka is unavailable while ${doing} (${type || message}).`);
  }
}

export function tooLarge(topic: string, bytes: number): StreamError {
  const remedy = 'Raise its max.message.bytes: "termstream check" says to what.';
  return new StreamError('SETUP', `A record of ${bytes} bytes is too large for the topic ${topic}. ${remedy}`);
}

/** For a first connection, where the likely cause is a setting. */
export function explainUnreachable(error: Error, brokers: readonly string[]): Error {
  if (!hasCode(error, 'UNAVAILABLE') || (typeOf(error) ?? '') in TOKEN_FAILURES) return error;
  const { message } = (error.cause ?? error) as Error;
  const remedy = /certificate/i.test(message)
    ? 'Give the CA that signed its certificate with --tls-ca, and any client certificate with --tls-cert and --tls-key.'
    : /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH/.test(message)
      ? "Check that it is running, and that --brokers and the brokers' advertised.listeners can be reached from here."
      : 'Check the address, and whether that port needs --tls or --sasl.';
  return new StreamError('UNAVAILABLE', `Kafka at ${brokers.join(', ')} cannot be reached (${message}). ${remedy}`);
}
