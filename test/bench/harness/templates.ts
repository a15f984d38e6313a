import type { CorpusDocument } from '../../support/shared-data.ts';

const NOTICE =
  'Dear customer, thank you for shopping with us. Your order ORDER has left our warehouse and should reach you within ' +
  'three working days. You can follow the parcel from your account page at any time. If nobody is at home, the driver ' +
  'will leave a card and try again the next morning. Please keep this message as your receipt.';

/** Each name in capitals is filled in. Some fields have a few values, some have hundreds, and some never repeat. */
const LOG_LINES = [
  'INFO Accepted password for USER from ADDRESS port PORT',
  'WARN Failed password for invalid user USER from ADDRESS port PORT',
  'INFO Request METHOD /api/orders/NUMBER returned STATUS in MILLIS ms',
  'ERROR Connection to database HOST timed out after MILLIS ms, retrying',
  'INFO Received block HEX of size NUMBER from ADDRESS',
  'INFO Session HEX closed normally by the remote peer',
  'WARN Disk usage on HOST has reached PERCENT percent of its capacity',
  'DEBUG Cache miss for key HEX, loading the value from the backing store',
  'INFO Scheduled job NUMBER finished with exit status zero on worker HOST',
  'ERROR Payment NUMBER for USER was declined by the issuing bank',
];

function filler(): (template: string) => string {
  let state = 1;
  function below(limit: number): number {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * limit);
  }
  const fields: Record<string, () => string | number> = {
    USER: () => `user${below(5000)}`,
    ADDRESS: () => `10.${below(4)}.${below(256)}.${below(256)}`,
    PORT: () => 1024 + below(64_000),
    METHOD: () => ['GET', 'GET', 'POST', 'PATCH'][below(4)],
    STATUS: () => [200, 200, 200, 404, 503][below(5)],
    MILLIS: () => 10 + below(2000),
    HOST: () => `node${below(40)}`,
    HEX: () => below(2 ** 31).toString(16),
    NUMBER: () => below(1_000_000),
    PERCENT: () => 80 + below(20),
    ORDER: () => 100_000 + below(900_000),
    LINE: () => LOG_LINES[below(LOG_LINES.length)],
  };
  const fill = (text: string): string =>
    text.replace(/[A-Z]{3,}/g, (name) => (fields[name] ? fill(String(fields[name]())) : name));
  return fill;
}

function generate(count: number, textAt: (index: number) => string): CorpusDocument[] {
  const fill = filler();
  return Array.from({ length: count }, (_, index) => ({ id: `d${index}`, text: fill(textAt(index)) }));
}

/** Streams in which thousands of documents have nearly the same score. They are the same on every run. */
export const TEMPLATED: Record<string, (count: number) => CorpusDocument[]> = {
  'log lines from ten templates': (count) => generate(count, () => 'LINE'),
  'log lines that start with their time': (count) =>
    generate(
      count,
      (index) => `${new Date(Date.UTC(2024, 0, 1) + 700 * index).toISOString().slice(0, 19).replace('T', ' ')} LINE`,
    ),
  'one 60-word notice with an order number': (count) => generate(count, () => NOTICE),
};
