import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { sizeName } from '../../input/records/limits.ts';
import { HttpError } from './http-error.ts';
import { check } from './route.ts';

/** For a small body that is one JSON value, whatever its content type says. */
export async function readJson<S extends z.ZodType>(
  request: IncomingMessage,
  schema: S,
  maxBytes: number = 64 * 1024,
): Promise<z.output<S>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
    else break;
  }
  // A client reads the refusal only after it has sent the rest.
  request.resume();
  if (size > maxBytes) throw new HttpError(413, 'TOO_LARGE', `The body is over the limit of ${sizeName(maxBytes)}.`);
  let value: unknown;
  try {
    value = JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new HttpError(400, 'INVALID_JSON', 'The body must be JSON.');
  }
  return check(schema, value);
}
