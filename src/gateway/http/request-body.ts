import type { IncomingMessage } from 'node:http';
import { setImmediate as yieldToRequests } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { z } from 'zod';
import type { Decoded, Rejection } from '../../input/document.ts';
import { type BodyOptions, decodeBody } from '../../input/files/body.ts';
import { formatOfMediaType, formatOfName } from '../../input/files/format.ts';
import { KEY_FIELD } from '../../input/records/field.ts';
import { sizeName } from '../../input/records/limits.ts';
import { type FieldOptions, OWN_FIELDS } from '../../input/records/record.ts';
import type { NewRecord } from '../../storage/log.ts';
import { HttpError } from './http-error.ts';
import { MAX_BODY_BYTES, MAX_BODY_DOCUMENTS, RECORDS_TYPE } from './protocol.ts';

const MAX_HELD_BYTES = 4 * MAX_BODY_BYTES;
/** What a document counts for besides its bytes. Without it, bodies of tiny documents would take gigabytes. */
const DOCUMENT_OVERHEAD_BYTES = 256;
const originsSchema = z.array(z.string().min(1).max(8192).nullable());

export interface BodyItem {
  /** 0 for what concerns the whole body. */
  readonly line: number;
  readonly decoded: Decoded;
  /** That of a rejection, for its dead letter. */
  readonly record?: NewRecord;
}

export interface BodyHints {
  readonly name?: string;
  readonly encoding?: string;
}

function tooLarge(limit: string): HttpError {
  return new HttpError(
    413,
    'TOO_LARGE',
    `The body is over the limit of ${limit}. Send it in parts, as \`produce\` does.`,
  );
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Changes how many bytes one request counts for. It throws if all requests together would hold too much. */
type Hold = (bytes: number) => void;

function busy(): HttpError {
  return new HttpError(503, 'BUSY', 'Too much is waiting to be stored.');
}

async function inflate(packed: Buffer, limit: number): Promise<Buffer> {
  const body = await promisify(gunzip)(packed, { maxOutputLength: limit }).catch((error) => {
    if (error.code !== 'ERR_BUFFER_TOO_LARGE') {
      throw new HttpError(400, 'BINARY', `The gzip data is damaged or cut short: ${error.message}.`);
    }
    throw limit < MAX_BODY_BYTES ? busy() : tooLarge(`${sizeName(MAX_BODY_BYTES)} once unpacked`);
  });
  if (isGzip(body)) throw new HttpError(415, 'UNSUPPORTED_TYPE', 'The body is compressed twice. Unpack it once.');
  return body;
}

async function decodeAll(body: Buffer, options: BodyOptions, hold: Hold): Promise<BodyItem[]> {
  const items: BodyItem[] = [];
  for await (const batch of decodeBody([body], options)) {
    if (items.length > 0) await yieldToRequests();
    for (const item of batch) items.push(item);
    if (items.length > MAX_BODY_DOCUMENTS) throw tooLarge(`${MAX_BODY_DOCUMENTS.toLocaleString('en')} documents`);
    hold(body.length + items.length * DOCUMENT_OVERHEAD_BYTES);
  }
  return items;
}

async function decodeRecords(body: Buffer, hold: Hold): Promise<BodyItem[]> {
  const split = body.indexOf('\n') + 1;
  let origins: z.infer<typeof originsSchema>;
  try {
    origins = originsSchema.parse(JSON.parse(body.toString('utf8', 0, split)));
  } catch {
    throw new HttpError(400, 'INVALID_JSON', "Line 1: it must be an array of the records' origins.", { line: 1 });
  }
  const items = await decodeAll(body.subarray(split), { fields: OWN_FIELDS, format: 'json', prose: 'text' }, hold);
  return items.map(({ line, decoded }) => {
    const isNameless = decoded.kind === 'document' && !decoded.revisable;
    return { line, decoded: isNameless ? { ...decoded, id: origins[line - 1]?.toWellFormed() ?? '' } : decoded };
  });
}

/** Says where in the body a rejection lies. Many documents may share one line. */
export function describeRejection(items: readonly BodyItem[], index: number): string {
  const { line, decoded } = items[index];
  const sharesLine = items[index - 1]?.line === line || items[index + 1]?.line === line;
  const where = line === 0 ? 'The body' : sharesLine ? `Line ${line}, item ${index + 1}` : `Line ${line}`;
  return `${where}: ${(decoded as Rejection).reason}.`;
}

export function refusalOf(items: readonly BodyItem[], index: number, afterword = ''): HttpError {
  const { line, decoded } = items[index];
  const { code } = decoded as Rejection;
  const message = `${describeRejection(items, index)} ${afterword}`.trim();
  return new HttpError(code === 'TOO_LARGE' ? 413 : 400, code, message, { line: line || undefined });
}

/** Turns requests' bodies into documents, within a limit for each and a limit for all that are held at once. */
export class BodyReader {
  private readonly fields: FieldOptions;
  private heldBytes = 0;
  private unpacking: Promise<void> = Promise.resolve();

  constructor(fields: FieldOptions) {
    // A body has no key to take an id from.
    this.fields = fields.idField === KEY_FIELD ? { ...fields, idField: OWN_FIELDS.idField } : fields;
  }

  /** The body counts as held until `use` has settled. */
  async read<T>(request: IncomingMessage, hints: BodyHints, use: (items: BodyItem[]) => Promise<T>): Promise<T> {
    const {
      'content-type': type = '',
      'content-encoding': coding = 'identity',
      'content-length': length,
    } = request.headers;
    if (/^multipart\//i.test(type) || !/^(identity|(x-)?gzip)$/i.test(coding)) {
      const advice = 'Send the documents as the body itself, plain or in gzip: curl --data-binary @FILE.';
      throw new HttpError(415, 'UNSUPPORTED_TYPE', advice);
    }
    if (Number(length) > MAX_BODY_BYTES) throw tooLarge(sizeName(MAX_BODY_BYTES));
    let held = 0;
    const hold: Hold = (bytes) => {
      if (this.heldBytes + bytes - held > MAX_HELD_BYTES) throw busy();
      this.heldBytes += bytes - held;
      held = bytes;
    };
    try {
      const chunks: Buffer[] = [];
      for await (const chunk of request.iterator({ destroyOnReturn: false })) {
        if (held + chunk.length > MAX_BODY_BYTES) throw tooLarge(sizeName(MAX_BODY_BYTES));
        hold(held + chunk.length);
        chunks.push(chunk);
      }
      let body: Buffer = Buffer.concat(chunks.splice(0));
      if (isGzip(body)) body = await this.unpack(body, hold);
      return await use(await this.decode(body, type, hints, hold));
    } finally {
      this.heldBytes -= held;
      // A client reads the refusal only after it has sent the rest.
      request.resume();
    }
  }

  /** The unpacked size is not known beforehand, so it reserves the most that it may need, for one body at a time. */
  private unpack(packed: Buffer, hold: Hold): Promise<Buffer> {
    const unpacked = this.unpacking.then(async () => {
      const limit = Math.min(MAX_BODY_BYTES, MAX_HELD_BYTES - this.heldBytes + packed.length);
      hold(limit);
      const body = await inflate(packed, limit);
      hold(body.length);
      return body;
    });
    this.unpacking = unpacked.then(
      () => {},
      () => {},
    );
    return unpacked;
  }

  private decode(body: Buffer, type: string, { name, encoding }: BodyHints, hold: Hold): Promise<BodyItem[]> {
    if (type === RECORDS_TYPE) return decodeRecords(body, hold);
    // `curl -d @FILE` sends this type, and strips the line breaks from between the objects.
    const isRunTogether =
      type.includes('x-www-form-urlencoded') &&
      body.indexOf('{"') === 0 &&
      body.includes('}{"') &&
      !body.includes('\n');
    const options: BodyOptions = {
      fields: this.fields,
      format: (name === undefined ? undefined : formatOfName(name)) ?? formatOfMediaType(type),
      prose: 'text',
      name,
      encoding: encoding ?? /;\s*charset="?([\w-]+)/i.exec(type)?.[1],
    };
    return decodeAll(isRunTogether ? Buffer.concat([Buffer.from('['), body, Buffer.from(']')]) : body, options, hold);
  }
}
