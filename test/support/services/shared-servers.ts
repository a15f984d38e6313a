import { type KafkaCluster, startKafka } from './kafka.ts';
import { type RedisServer, startRedis } from './redis.ts';

/** Where `npm run services` listens. */
export const SERVICE_PORTS = { kafka: 19092, redis: 16379 } as const;

/** Like a stock broker, it creates a topic when a client asks it to. */
export function startSharedKafka(port?: number): Promise<KafkaCluster> {
  return startKafka({ port, fullSpeed: port !== undefined, properties: { 'auto.create.topics.enable': true } });
}

export function startSharedRedis(port?: number): Promise<RedisServer> {
  return startRedis({ port, args: ['--appendonly', 'no'] });
}
