// `npm run services`: Kafka and Redis on fixed ports, until stopped. Their data goes with them.
import { answers, HOST } from '../ports.ts';
import { remedyFor } from '../tools.ts';
import { SERVICE_PORTS, startSharedKafka, startSharedRedis } from './shared-servers.ts';

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

for (const name of ['kafka', 'redis'] as const) {
  const remedy = remedyFor(name);
  if (remedy) fail(`Cannot start ${name}: ${remedy}`);
  if (await answers(SERVICE_PORTS[name])) {
    fail(`${HOST}:${SERVICE_PORTS[name]} is taken. Are the services already running?`);
  }
}

let stopping = false;
let close = async (): Promise<unknown> => undefined;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, async () => {
    stopping = true;
    await close();
    process.exit(0);
  });
}

const [kafka, redis] = await Promise.all([
  startSharedKafka(SERVICE_PORTS.kafka),
  startSharedRedis(SERVICE_PORTS.redis),
]);
close = () => Promise.all([kafka.close(), redis.close()]);
console.log(`Kafka and Redis are ready; Ctrl-C stops them.\n  --brokers ${kafka.brokers} --redis ${redis.url}`);

await Promise.race([kafka.nodes[0], redis].map(({ child }) => child.succeeded())).catch((error) => {
  if (!stopping) console.error(error.message);
});
await close();
process.exit(stopping ? 0 : 1);
