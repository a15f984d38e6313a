import { setTimeout } from 'node:timers/promises';
import { deadLetterOf, placeOf } from '../../../events/dead-letter-encoder.ts';
import { isFuture } from '../../../input/document.ts';
import { createDecoder, type FieldOptions, type Watch } from '../../../input/records/record.ts';
import type { SchemaDecoder } from '../../../input/registry/schema-decoder.ts';
import type { Commit, Stage, Task, TaskContext } from '../../../runtime/stage.ts';
import { diverged } from '../../../storage/errors.ts';
import { type Batch, fromInput, INTAKE_GROUP, type Log, type LogRecord, type NewRecord } from '../../../storage/log.ts';
import { type PartitionCheckpoint, readCheckpoints } from '../checkpoint.ts';
import { hasId, homeOf } from '../ids/home.ts';
import { homesOf } from '../start.ts';
import { Forwarding } from './forwarding.ts';
import { needsMigration } from './migration.ts';

const MIGRATION_POLL_MS = 200;
const METADATA = '{"termstream":1}';

/** Copies the documents of someone else's topic to their homes in our own, from which they are counted and recounted. */
export function createIntake(log: Log, fields: FieldOptions, schemas: SchemaDecoder | undefined, watch?: Watch): Stage {
  const [input, documents] = [log.nameOf('input'), log.nameOf('documents')];
  const decode = createDecoder(fields, watch);

  async function open({ bounds, checkpoint, signal }: TaskContext): Promise<Task> {
    const { partition } = bounds;
    const { length: partitions } = await log.bounds('documents');
    let counted = await readCheckpoints(log, partitions);
    // What 0.1.1 counted reaches each home before anything newer.
    while ([...counted.values()].some(({ metadata, isUpgraded }) => !isUpgraded || needsMigration(metadata))) {
      await setTimeout(MIGRATION_POLL_MS, undefined, { signal });
      counted = await readCheckpoints(log, partitions);
    }
    const homes = homesOf([], counted) ?? partitions;
    const start = checkpoint?.offset ?? inheritedOffset(counted.get(partition)) ?? bounds.start;
    if (start < bounds.start) throw diverged(`Partition ${partition} of ${input} has dropped unread records.`);
    let committed = checkpoint?.offset;

    async function* process({ records, next }: Batch): AsyncIterable<Commit> {
      if (next === committed) return;
      committed = next;
      const forwarding = new Forwarding();
      const deadLetters: NewRecord[] = [];
      const originals = records.filter(isOriginal);
      for (const [index, read] of ((await schemas?.decode(originals, signal)) ?? originals).entries()) {
        // A dead letter holds the record as JSON if its schema could read it, so that people and deletes can too.
        const record = 'kind' in read ? originals[index] : read;
        const decoded = 'kind' in read ? read : decode(record, () => placeOf(input, partition, record.offset));
        if (decoded.kind === 'rejection') {
          deadLetters.push(deadLetterOf(record, decoded, input, partition));
          continue;
        }
        const home = hasId(decoded) ? homeOf(decoded.id, homes, documents) : partition % homes;
        // No later version could replace one from a clock that is far ahead.
        const dated = isFuture(record.time, Date.now()) ? { ...record, time: Date.now() } : record;
        forwarding.send(home, dated, decoded, fromInput(partition));
      }
      const outputs = [...forwarding.outputs(), { topic: 'dead-letters', partition, records: deadLetters }];
      yield { outputs, checkpoint: { offset: next, metadata: METADATA }, documents: 0 };
    }
    return { start, process };
  }
  return { name: INTAKE_GROUP, group: INTAKE_GROUP, input: 'input', open };
}

/** Where 0.1.1 stopped reading the input topic, if it did. */
export function inheritedOffset(checkpoint: PartitionCheckpoint | undefined): number | undefined {
  const legacy = checkpoint?.metadata.legacy;
  return legacy?.topic === 'input' ? legacy.end - legacy.base : undefined;
}

/** The documents topic of another namespace holds some records twice: where they were written, and in their home. */
function isOriginal({ route }: LogRecord): boolean {
  return !route || (route.kind !== 'revision' && route.from < 0);
}
