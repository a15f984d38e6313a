import { randomUUID } from 'node:crypto';
import { Counter, type Registry } from 'prom-client';
import { z } from 'zod';
import { withFileId } from '../../input/file-id.ts';
import { MAX_ID_BYTES, sizeName } from '../../input/records/limits.ts';
import { toRecord } from '../../input/records/record.ts';
import { uncommitted } from '../../monitoring/monitor.ts';
import { sharedCall } from '../../runtime/shared-call.ts';
import type { Log, NewRecord } from '../../storage/log.ts';
import { HttpError } from '../http/http-error.ts';
import { type BodyReader, describeRejection, refusalOf } from '../http/request-body.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { groupedAppend } from './grouped-append.ts';
import type { Rejections } from './rejections.ts';
import { ingestedSchema, newDocumentSchema } from './schemas.ts';

const LAG_FRESH_MS = 500;
const LISTED_ERRORS = 20;

export function ingestRoutes(
  log: Log,
  bodies: BodyReader,
  rejections: Rejections,
  maxLag: number,
  registry: Registry,
): Route[] {
  const ingested = new Counter({
    name: 'termstream_ingested_documents_total',
    help: 'Documents and deletions stored through HTTP.',
    registers: [registry],
  });
  const append = groupedAppend(log);
  /** The last measurement, plus what has been stored since. */
  let lag = 0;
  let measured = 0;
  const measure = sharedCall(async () => {
    lag = await uncommitted(log, 'vectorize', 'documents');
    measured = Date.now();
  });

  async function pushBack(): Promise<void> {
    if (lag > maxLag || Date.now() - measured > LAG_FRESH_MS) await measure();
    if (lag <= maxLag) return;
    const message = `${lag} documents are waiting to be vectorized, which is over --max-lag. Nothing was stored.`;
    throw new HttpError(429, 'LAGGING', message);
  }

  async function store(records: readonly NewRecord[]): Promise<void> {
    await append(records);
    lag += records.length;
    ingested.inc(records.length);
  }

  const deletion = defineRoute({
    method: 'DELETE',
    path: '/api/documents/{id}',
    summary: 'Delete a document, with all its earlier versions',
    right: 'write',
    query: z.strictObject({
      id: z
        .string()
        .min(1)
        .refine((id) => Buffer.byteLength(id) <= MAX_ID_BYTES, `is over the limit of ${sizeName(MAX_ID_BYTES)}`),
    }),
    status: 202,
    response: ingestedSchema,
    async handle({ id }) {
      await pushBack();
      await store([toRecord({ kind: 'deletion', id })]);
      return { accepted: 1, rejected: 0, errors: [] };
    },
  });
  const upload = defineRoute({
    method: 'POST',
    path: '/api/documents',
    summary: 'Store documents, edits and deletions',
    right: 'write',
    query: z.strictObject({
      name: z
        .string()
        .min(1)
        .max(1024)
        .optional()
        .describe("A file's name. It tells the format, and names documents with no id."),
      encoding: z.string().max(40).optional().describe('For a body that is not UTF-8, such as cp949.'),
      partial: z
        .stringbool()
        .optional()
        .describe('Store the good documents even if some are bad. Those become dead letters.'),
    }),
    accepts: {
      'application/json': z.union([newDocumentSchema, z.array(newDocumentSchema)]),
      'application/x-ndjson': z.string(),
      'text/csv': z.string(),
      'text/plain': z.string(),
    },
    status: 202,
    response: ingestedSchema,
    async handle({ partial, ...hints }, { raw }) {
      await pushBack();
      return bodies.read(raw, hints, async (items) => {
        const bad = items.flatMap(({ decoded }, index) => (decoded.kind === 'rejection' ? index : []));
        const name = hints.name ?? `request-${randomUUID().slice(0, 8)}`;
        const rejected = items.flatMap(({ line, decoded, record }) => {
          const origin = line > 0 ? `${name}:${line}` : name;
          return decoded.kind === 'rejection' ? { rejection: decoded, origin, record } : [];
        });
        if (partial) await rejections.store(rejected);
        else rejections.note(rejected);
        if (bad.length > 0 && bad.length === items.length) throw refusalOf(items, bad[0]);
        if (bad.length > 0 && !partial) {
          const afterword = `Nothing was stored. Of ${items.length} documents, ${bad.length} cannot be read; ?partial=true stores the rest.`;
          throw refusalOf(items, bad[0], afterword);
        }
        const records = items.flatMap(({ decoded }) =>
          decoded.kind === 'rejection' ? [] : toRecord(withFileId(decoded)),
        );
        if (records.length === 0) throw new HttpError(400, 'EMPTY_RECORD', 'The body holds no document.');
        await store(records);
        const errors = bad.slice(0, LISTED_ERRORS).map((index) => describeRejection(items, index));
        return { accepted: records.length, rejected: bad.length, errors };
      });
    },
  });
  return [upload, deletion];
}
