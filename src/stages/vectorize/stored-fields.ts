import { createDecoder, type Decoder } from '../../input/records/record.ts';
import type { DecoderFinder } from '../../query/source-documents.ts';
import type { Log } from '../../storage/log.ts';
import { inForce, parseCheckpoint, type Schedule, VECTORIZE_GROUP } from './checkpoint.ts';

/** Field settings change only when a worker restarts, which takes about as long. */
const FRESH_MS = 2000;

interface StoredFields {
  /** The offset up to which the decoders are known to hold. */
  readonly end: number;
  readonly base: number;
  readonly decoders: Schedule<Decoder>;
}

/** Reads records with the field settings that the workers had for them, so that a subscriber need not be told those. */
export function storedDecoders(log: Log): DecoderFinder {
  const own = createDecoder();
  let stored = Promise.resolve(new Map<number, StoredFields>());
  let askedAt = Number.NEGATIVE_INFINITY;

  async function load(): Promise<Map<number, StoredFields>> {
    const checkpoints = await log.checkpoints(VECTORIZE_GROUP, 'documents');
    const found = new Map<number, StoredFields>();
    for (const [partition, checkpoint] of checkpoints) {
      const { base, fields = [] } = parseCheckpoint(checkpoint, checkpoints.size)?.metadata ?? {};
      const decoders = fields.map(([from, options]) => [from, createDecoder(options)] as const);
      if (decoders.length > 0) found.set(partition, { end: checkpoint.offset, base: base ?? 0, decoders });
    }
    return found;
  }

  return async ({ partition, offset }) => {
    const known = await stored.then(
      (all) => all.get(partition),
      () => undefined,
    );
    if (!known || (offset >= known.end && performance.now() > askedAt + FRESH_MS)) {
      askedAt = performance.now();
      stored = load();
    }
    const fields = (await stored).get(partition);
    return fields ? inForce(fields.decoders, offset + fields.base).value : own;
  };
}
