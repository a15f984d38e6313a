import { randomUUID } from 'node:crypto';
import { Counter, type Registry } from 'prom-client';
import { z } from 'zod';
import { withFileId } from '../../input/file-id.ts';
import type { DecodedItem } from '../../input/files/body.ts';
import { MAX_ID_BYTES, sizeName } from '../../input/records/limits.ts';
import { toRecord } from '../../input/records/record.ts';
import { uncommitted } from '../../monitoring/monitor.ts';
import { sharedCall } from '../../runtime/shared-call.ts';
import type { Log, NewRecord } from '../../storage/log.ts';
import { HttpError } from '../http/http-error.ts';
import { type BodyReader, refusalOf } from '../http/request-body.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { groupedAppend } from './grouped-append.ts';
import type { Rejections } from './rejections.ts';
import { newDocumentSchema } from './schemas.ts';
import { accountOf, hintsOf, previewOf } from './upload-account.ts';
import { type Account, accountSchema, previewSchema, uploadQuery } from './upload-schemas.ts';

const LAG_FRESH_MS = 500;
const BODY_TYPES = {
  'application/json': z.union([newDocumentSchema, z.array(newDocumentSchema)]),
  'application/x-ndjson': z.string(),
  'text/csv': z.string(),
  'text/plain': z.string(),
  'application/rss+xml': z.string(),
  'application/atom+xml': z.string(),
  'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet': z.string(),
  'application/vnd.apache.parquet': z.string(),
};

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

  /** Throws unless there are good records and they may be stored without the bad ones. */
  async function reject(
    items: readonly DecodedItem[],
    account: Account,
    fileName?: string,
    partial = false,
  ): Promise<void> {
    const name = fileName ?? `request-${randomUUID().slice(0, 8)}`;
    const rejected = items.flatMap(({ line, row, isRow, decoded, record }) => {
      const origin = line > 0 ? `${name}:${line}` : name;
      return decoded.kind === 'rejection' ? { rejection: decoded, origin, row: isRow ? row : undefined, record } : [];
    });
    if (partial) await rejections.store(rejected);
    else rejections.note(rejected);
    const first = items.findIndex(({ decoded }) => decoded.kind === 'rejection');
    if (account.accepted === 0) throw refusalOf(items, first, '', partial ? { account } : {});
    if (partial) return;
    const afterword = `Nothing was stored. Of ${items.length} documents, ${account.rejected} cannot be read; ?partial=true stores the rest.`;
    throw refusalOf(items, first, afterword);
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
    response: accountSchema,
    async handle({ id }) {
      await pushBack();
      const decoded = { kind: 'deletion', id } as const;
      await store([toRecord(decoded)]);
      return accountOf({ items: [{ line: 0, row: 0, decoded }], notices: [] });
    },
  });
  const upload = defineRoute({
    method: 'POST',
    path: '/api/documents',
    summary: 'Store documents, edits and deletions',
    right: 'write',
    query: uploadQuery.extend({
      partial: z
        .stringbool()
        .optional()
        .describe('Store the good documents even if some are bad. Those become dead letters.'),
    }),
    accepts: BODY_TYPES,
    status: 202,
    response: accountSchema,
    async handle({ partial, ...query }, { raw }) {
      await pushBack();
      return bodies.read(raw, hintsOf(query), async (body) => {
        const { items } = body;
        const account = accountOf(body);
        if (account.rejected > 0) await reject(items, account, query.name, partial);
        const records = items.flatMap(({ decoded }) =>
          decoded.kind === 'rejection' ? [] : toRecord(withFileId(decoded)),
        );
        if (records.length === 0) throw new HttpError(400, 'EMPTY_RECORD', 'The body holds no document.');
        await store(records);
        return account;
      });
    },
  });
  const preview = defineRoute({
    method: 'POST',
    path: '/api/documents/preview',
    summary: 'Show how a file would be read, and store nothing',
    right: 'write',
    query: uploadQuery,
    accepts: BODY_TYPES,
    response: previewSchema,
    handle: (query, { raw }) => bodies.read(raw, { ...hintsOf(query), surveyed: true }, previewOf),
  });
  return [upload, preview, deletion];
}
