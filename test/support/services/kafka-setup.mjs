// Usage: kafka-setup.mjs coordinators BROKERS | rights BROKERS USER
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';

const { AclOperationTypes: Operation, AclResourceTypes: Resource } = kafkajs;
const [step, brokers, user] = process.argv.slice(2);
const retry = { initialRetryTime: 100, maxRetryTime: 250, retries: 400 };
const kafka = new kafkajs.Kafka({ brokers: brokers.split(','), retry, logLevel: kafkajs.logLevel.NOTHING });
const admin = kafka.admin();
await admin.connect();

if (step === 'coordinators') {
  // Kafka creates its internal topics on first use, which would otherwise slow the first test.
  for (let attempt = 1; ; attempt++) {
    try {
      const producer = kafka.producer({ transactionalId: 'set-up', retry });
      await producer.connect();
      await Promise.all([producer.transaction(), admin.fetchOffsets({ groupId: 'set-up', topics: [] })]);
      break;
    } catch (error) {
      if (attempt === 200) throw error;
      await sleep(200);
    }
  }
} else {
  const rights = [
    [Resource.TOPIC, Operation.READ],
    [Resource.TOPIC, Operation.WRITE],
    [Resource.TOPIC, Operation.DESCRIBE_CONFIGS],
    [Resource.GROUP, Operation.READ],
    [Resource.TRANSACTIONAL_ID, Operation.WRITE],
  ];
  const acl = rights.map(([resourceType, operation]) => ({
    resourceType,
    operation,
    resourceName: '*',
    resourcePatternType: kafkajs.ResourcePatternTypes.LITERAL,
    principal: `User:${user}`,
    host: '*',
    permissionType: kafkajs.AclPermissionTypes.ALLOW,
  }));
  await admin.createAcls({ acl });
}
process.exit(0);
