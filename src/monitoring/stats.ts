// The shapes of the figures that the monitor gathers, as the HTTP API and the page get them.
import { z } from 'zod';
import { STAGES } from '../stages/registry.ts';

const lagSchema = z.object(
  Object.fromEntries(
    STAGES.map(({ name, input }) => {
      const unit = input.name === 'ordered' ? 'Batches of documents' : 'Records';
      return [name, z.number().describe(`${unit} still to be read.`)];
    }),
  ),
);

const sampleSchema = z.object({
  time: z.number().describe('Epoch milliseconds.'),
  corpusSize: z.int(),
  vocabularySize: z.int(),
  documentsPerSecond: z.number(),
  latencyMs: z.number().nullable().describe('From a record to its keywords event. Null while nothing arrives.'),
  lag: lagSchema,
});

export const statsSchema = sampleSchema.extend({
  backend: z.enum(['kafka', 'embedded']),
  timeZone: z.string().describe('The IANA zone in which days and periods are meant.'),
  state: z.enum(['starting', 'live', 'idle', 'rejecting', 'degraded', 'stalled']),
  rejected: z.string().optional().describe('While the state is `rejecting`: the code of the latest rejection.'),
  problems: z.array(z.string()),
  idleMs: z.number().nullable().describe('The time since the last document. Null if there has been none.'),
  prunedTerms: z.int(),
  deadLetters: z.int().describe('Those that have been neither replayed nor dismissed.'),
  windowSize: z.int(),
  workers: z.array(
    z.object({
      worker: z.string(),
      stage: z.enum(STAGES.map(({ name }) => name)),
      group: z.string(),
      state: z.enum(['starting', 'standby', 'recovering', 'running', 'waiting', 'silent']),
      reason: z.string().optional(),
      partitions: z.array(z.int()).readonly(),
      lag: z.number(),
      documents: z.int(),
      documentsPerSecond: z.number(),
      latencyMs: z.number(),
      restarts: z.int(),
    }),
  ),
});

export const statsHistorySchema = z.object({
  stepMs: z.int().describe('The time between samples, unless the gateway could take none.'),
  samples: z.array(sampleSchema),
});

export type Sample = z.infer<typeof sampleSchema>;
export type Stats = z.infer<typeof statsSchema>;
export type WorkerStats = Stats['workers'][number];
export type StatsHistory = z.infer<typeof statsHistorySchema>;
