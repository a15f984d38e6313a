// Types for the parts of kafkajs's connection and protocol layer that this client uses. docs/architecture.md says why
// its consumer and producer are not used. These modules are not public, so the version of kafkajs is pinned.
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { BrokerMetadata, SASLOptions } from 'kafkajs';

const load = createRequire(import.meta.url);

export interface ProducerIdentity {
  readonly transactionalId: string | null;
  readonly producerId: string;
  readonly producerEpoch: number;
}

interface ByTopic<P> {
  topic: string;
  partitions: P[];
}

export interface GroupIdentity {
  readonly groupId: string;
  readonly memberId: string;
}

export interface RawRequest<T> {
  readonly request: { apiKey: number; apiVersion: number; apiName: string; encode(): Promise<Encoder> };
  readonly response: { decode(bytes: Buffer): Promise<T>; parse(decoded: T): Promise<T> };
}

export interface ProduceReply {
  readonly clientSideThrottleTime: number;
  readonly topics: { topicName: string; partitions: { partition: number; errorCode: number; baseOffset: string }[] }[];
}

export interface Broker {
  readonly connectionPool: { send<T>(request: RawRequest<T>): Promise<T> };
  readonly versions: Record<number, { minVersion: number; maxVersion: number }>;
  connect(): Promise<void>;
  metadata(topics: string[]): Promise<BrokerMetadata & { controllerId: number }>;
  describeConfigs(request: {
    resources: { type: number; name: string; configNames: string[] }[];
  }): Promise<{ resources: { configEntries: { configName: string; configValue: string }[] }[] }>;
  listOffsets(request: {
    isolationLevel: number;
    topics: ByTopic<{ partition: number; timestamp: number }>[];
  }): Promise<{ responses: ByTopic<{ partition: number; offset: string }>[] }>;
  findGroupCoordinator(request: {
    groupId: string;
    coordinatorType: number;
  }): Promise<{ coordinator: { host: string; port: number } }>;
  joinGroup(
    request: GroupIdentity & {
      sessionTimeout: number;
      rebalanceTimeout: number;
      groupProtocols: { name: string; metadata: Buffer }[];
    },
  ): Promise<{
    generationId: number;
    leaderId: string;
    memberId: string;
    members: { memberId: string; memberMetadata: Buffer }[];
  }>;
  syncGroup(
    request: GroupIdentity & {
      generationId: number;
      groupAssignment: { memberId: string; memberAssignment: Buffer }[];
    },
  ): Promise<{ memberAssignment: Buffer }>;
  heartbeat(request: GroupIdentity & { groupGenerationId: number }): Promise<unknown>;
  leaveGroup(request: GroupIdentity): Promise<unknown>;
  initProducerId(request: {
    transactionalId: string | null;
    transactionTimeout: number;
  }): Promise<Omit<ProducerIdentity, 'transactionalId'>>;
  addPartitionsToTxn(request: ProducerIdentity & { topics: ByTopic<number>[] }): Promise<unknown>;
  addOffsetsToTxn(request: ProducerIdentity & { groupId: string }): Promise<unknown>;
  endTxn(request: ProducerIdentity & { transactionResult: boolean }): Promise<unknown>;
}

export interface Encoder {
  readonly buffer: Buffer;
  writeBoolean(value: boolean): Encoder;
  writeInt8(value: number): Encoder;
  writeBuffer(value: Buffer): Encoder;
  writeInt16(value: number): Encoder;
  writeInt32(value: number): Encoder;
  writeInt64(value: number | string): Encoder;
  writeString(value: string | null): Encoder;
  writeBytes(value: Buffer): Encoder;
  writeUVarInt(value: number): Encoder;
  writeUVarIntString(value: string | null): Encoder;
}

export interface Decoder {
  readInt16(): number;
  readInt32(): number;
  readInt64(): { toString(): string };
  readString(): string;
  readBytes(length?: number): Buffer | null;
  readArray<T>(read: () => T): T[];
  readUVarInt(): number;
  readUVarIntString(): string | null;
  readUVarIntArray<T>(read: (decoder: Decoder) => T): T[];
  readTaggedFields(): unknown;
}

interface Assignment {
  readonly version: number;
  readonly assignment: Record<string, number[]>;
}

interface Subscription {
  readonly version: number;
  readonly topics: string[];
  readonly userData: Buffer;
}

export const Encoder: new (capacity?: number) => Encoder = load('kafkajs/src/protocol/encoder');
export const Decoder: new (bytes: Buffer) => Decoder = load('kafkajs/src/protocol/decoder');
export const errorOf: (code: number) => Error = load('kafkajs/src/protocol/error').createErrorFromCode;
/** Version 10, which only a leader answers. With a later one, a reader could stay with a former leader that lags. */
export const fetchRequest: (options: object) => RawRequest<never>['request'] = load(
  'kafkajs/src/protocol/requests/fetch/v10/request',
);
export const produceResponse: RawRequest<ProduceReply>['response'] = load(
  'kafkajs/src/protocol/requests/produce/v7/response',
);
export const groupProtocol: {
  MemberMetadata: { encode(subscription: Subscription): Buffer; decode(bytes: Buffer): Subscription };
  MemberAssignment: { encode(assignment: Assignment): Buffer; decode(bytes: Buffer): Assignment | null };
} = load('kafkajs/src/consumer/assignerProtocol');

// Unpatched, every connection that has had a reply runs a 1 ms timer for ever.
const queue = load('kafkajs/src/network/requestQueue').prototype;
const scheduleCheck = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function (this: { pending: unknown[] }): void {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

const ignore = (): void => {};
const silent = { debug: ignore, info: ignore, warn: ignore, error: ignore, namespace: (): object => silent };
/** The session keeps the deadlines, because kafkajs would poll every connection ten times a second for its own. */
const NEVER_MS = 2 ** 29;
/** A connection logs in again this long before its session ends. With kafkajs's 10 s, a shorter session would do so for each request. */
const LOGIN_AHEAD_MS = 2000;

export interface BrokerOptions {
  readonly host: string;
  readonly port: number;
  readonly sasl: SASLOptions | undefined;
  socketFactory(request: { onConnect(): void }): Socket;
}

export function createBroker(options: BrokerOptions): Broker {
  const timeouts = { connectionTimeout: NEVER_MS, requestTimeout: NEVER_MS, enforceRequestTimeout: false };
  const connectionPool = new (load('kafkajs/src/network/connectionPool'))({
    ...options,
    ...timeouts,
    reauthenticationThreshold: LOGIN_AHEAD_MS,
    clientId: 'termstream',
    logger: silent,
  });
  return new (load('kafkajs/src/broker'))({ connectionPool, logger: silent, allowAutoTopicCreation: false });
}
