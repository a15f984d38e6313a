import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { HOST } from './ports.ts';

export const WEBHOOK_SECRET = `whsec_${Buffer.from('a secret that only tests use').toString('base64')}`;

function isSigned(body, headers) {
  try {
    new Webhook(WEBHOOK_SECRET).verify(body, headers);
    return true;
  } catch {
    return false;
  }
}

/** Takes webhooks on loopback. `answer(request)` gives a status and headers, or `hang`, or `drop` for the connection. */
export async function startReceiver() {
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const { url: path, headers } = incoming;
    const request = {
      path,
      headers,
      id: headers['webhook-id'],
      body: JSON.parse(body),
      isSigned: isSigned(body, headers),
      time: Date.now(),
    };
    const answer = await receiver.answer(request);
    receiver.requests.push(request);
    if (answer === 'drop') response.destroy();
    if (typeof answer === 'string') return;
    if (answer[0] < 300) receiver.taken.push(request);
    response.writeHead(...answer).end();
  });
  await once(server.listen(0, HOST), 'listening');
  const receiver = {
    url: `http://${HOST}:${server.address().port}`,
    requests: [],
    /** Those that it answered with 2xx. */
    taken: [],
    answer: (_request) => [204],
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return receiver;
}
