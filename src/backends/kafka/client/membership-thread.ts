// A member of a consumer group, which only joins and sends heartbeats. It has its own thread, so that long work on a
// record does not make the group think that the worker is dead.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { assignPartitions } from './assignment.ts';
import { KafkaError, typeOf } from './error.ts';
import { type Broker, groupProtocol } from './kafkajs.ts';
import type { GroupGeneration } from './offsets.ts';
import { type ConnectionOptions, GROUP_COORDINATOR, patiently, type Session, SessionHolder } from './session.ts';

export interface MembershipData {
  readonly connection: ConnectionOptions;
  readonly groupId: string;
  readonly topic: string;
  readonly sessionTimeout: number;
}

/** A number asks for a heartbeat now, and comes back in `confirmed`. */
export type ToThread = number | 'leave';

export type FromThread =
  | (GroupGeneration & { readonly partitions: readonly number[]; readonly confirmed: number })
  | { readonly problem: string; readonly type: string | undefined };

const { connection, groupId, topic, sessionTimeout } = workerData as MembershipData;
const parent = parentPort as MessagePort;
const HEARTBEAT_MS = Math.min(1000, sessionTimeout / 4);
const RETRY_MS = 250;
/** How often the leader looks for added partitions. */
const METADATA_MS = 3000;
const REJOIN = ['REBALANCE_IN_PROGRESS', 'ILLEGAL_GENERATION', 'UNKNOWN_MEMBER_ID'];
const { MemberMetadata, MemberAssignment } = groupProtocol;

const sessions = new SessionHolder(connection);
let memberId = '';
let generation: number | undefined;
let partitions: readonly number[] = [];
/** Set while this member leads the group. */
let assigned: { count: number; at: number } | undefined;
let asked = 0;
let isLeaving = false;
let wake = (): void => {};

parent.on('message', (message: ToThread) => {
  if (message === 'leave') isLeaving = true;
  else asked = message;
  wake();
});

async function join(session: Session, coordinator: Broker): Promise<void> {
  const metadata = MemberMetadata.encode({
    version: 0,
    topics: [topic],
    userData: Buffer.from(JSON.stringify(partitions)),
  });
  const groupProtocols = [{ name: 'termstream', metadata }];
  const joined = await patiently(() =>
    coordinator.joinGroup({ groupId, memberId, sessionTimeout, rebalanceTimeout: sessionTimeout, groupProtocols }),
  );
  memberId = joined.memberId;
  assigned =
    joined.leaderId === memberId ? { count: (await session.leaders(topic, true)).length, at: Date.now() } : undefined;
  const owned = joined.members.map(({ memberId, memberMetadata }): [string, number[]] => [
    memberId,
    JSON.parse(MemberMetadata.decode(memberMetadata).userData.toString()),
  ]);
  const groupAssignment = [...assignPartitions(new Map(owned), assigned?.count ?? 0)].map(([memberId, own]) => ({
    memberId,
    memberAssignment: MemberAssignment.encode({ version: 0, assignment: { [topic]: own } }),
  }));
  const { generationId } = joined;
  const { memberAssignment } = await coordinator.syncGroup({ groupId, memberId, generationId, groupAssignment });
  partitions = MemberAssignment.decode(memberAssignment)?.assignment[topic] ?? [];
  generation = generationId;
}

/** Returns false if the member has to join again. */
async function beat(session: Session): Promise<boolean> {
  const coordinator = await session.coordinator(GROUP_COORDINATOR, groupId);
  try {
    if (assigned && Date.now() - assigned.at > METADATA_MS) {
      assigned.at = Date.now();
      if ((await session.leaders(topic, true)).length !== assigned.count) generation = undefined;
    }
    if (generation === undefined) await join(session, coordinator);
    else await coordinator.heartbeat({ groupId, memberId, groupGenerationId: generation });
    return true;
  } catch (error) {
    const type = typeOf(error) ?? '';
    if (!REJOIN.includes(type)) throw error;
    generation = undefined;
    if (type !== 'UNKNOWN_MEMBER_ID') return false;
    // The group has given this member's partitions to others.
    memberId = '';
    partitions = [];
    parent.postMessage({ memberId, generationId: -1, partitions, confirmed: 0 } satisfies FromThread);
    return false;
  }
}

while (!isLeaving) {
  const confirmed = asked;
  let pause = 0;
  try {
    const session = sessions.current;
    if (await session.run(() => beat(session), generation === undefined ? sessionTimeout : 0)) {
      parent.postMessage({ memberId, generationId: generation as number, partitions, confirmed } satisfies FromThread);
      if (asked === confirmed) pause = HEARTBEAT_MS;
    }
  } catch (error) {
    if (!(error instanceof KafkaError)) throw error;
    parent.postMessage({ problem: error.message, type: error.type } satisfies FromThread);
    pause = RETRY_MS;
  }
  if (isLeaving) break;
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, pause);
    wake = (): void => {
      clearTimeout(timer);
      resolve();
    };
  });
}

const session = sessions.current;
const leave = async (): Promise<unknown> =>
  (await session.coordinator(GROUP_COORDINATOR, groupId)).leaveGroup({ groupId, memberId });
// If this fails, the session timeout does the same later.
if (memberId) await session.run(leave).catch(() => {});
process.exit();
