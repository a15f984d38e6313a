import type { IncomingMessage } from 'node:http';
import { setImmediate as yieldToRequests } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { z } from 'zod';
import type { Rejection } from '../../input/document.ts';
import { type BodyOptions, type DecodedItem, decodeBody, splitBody } from '../../input/files/body.ts';
import { inMemory } from '../../input/files/bytes.ts';
import { formatOfMediaType, formatOfName, formatOfSignature } from '../../input/files/format.ts';
import { Findings } from '../../input/files/reading.ts';
import { KEY_FIELD } from '../../input/records/field.ts';
import { sizeName } from '../../input/records/limits.ts';
import { type FieldOptions, OWN_FIELDS } from '../../input/records/record.ts';
import type { Notice } from '../../input/survey.ts';
import { type ErrorDetails, HttpError } from './http-error.ts';
import { MAX_BODY_BYTES, MAX_BODY_DOCUMENTS, RECORDS_TYPE } from './protocol.ts';

const MAX_HELD_BYTES = 4 * MAX_BODY_BYTES;
/** What a document counts for besides its bytes. Without it, bodies of tiny documents would take gigabytes. */
const DOCUMENT_OVERHEAD_BYTES = 256;
/** What the XML of a workbook may unpack to. Its documents must still fit `MAX_BODY_BYTES`. */
const MAX_UNPACKED_BYTES = 4 * MAX_BODY_BYTES;
const originsSchema = z.array(z.string().min(1).max(8192).nullable());

/** How to read one body, where that differs from the gateway's settings. */
export interface BodyHints extends Pick<BodyOptions, 'name' | 'format' | 'encoding' | 'sheet' | 'recordsField'> {
  readonly fields?: Partial<FieldOptions>;
  /** Whether to look at the first records even if the body is no file and the field settings are the defaults. */
  readonly surveyed?: boolean;
}

export interface Body {
  readonly items: DecodedItem[];
  readonly fields: FieldOptions;
  readonly findings: Findings;
  readonly notices: Notice[];
  /** Reads the first rows again in another way. */
  reread(hints: BodyHints): Promise<Findings>;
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

function isPacked(body: Buffer): boolean {
  return formatOfSignature(body.toString('latin1', 0, 8)) !== undefined;
}

function sizeOf({ decoded, record }: DecodedItem): number {
  if (decoded.kind !== 'document') return record?.value?.length ?? decoded.id?.length ?? 0;
  const { id, text, title = '', group = '', fields = '' } = decoded;
  return id.length + text.length + title.length + group.length + fields.length;
}

async function decodeAll(body: Buffer, options: BodyOptions, hold: Hold): Promise<DecodedItem[]> {
  const items: DecodedItem[] = [];
  const expands = isPacked(body);
  let unpacked = 0;
  for await (const batch of decodeBody([body], options)) {
    if (items.length > 0) await yieldToRequests();
    for (const item of batch) items.push(item);
    if (expands) for (const item of batch) unpacked += sizeOf(item);
    if (items.length > MAX_BODY_DOCUMENTS) throw tooLarge(`${MAX_BODY_DOCUMENTS.toLocaleString('en')} documents`);
    if (unpacked > MAX_BODY_BYTES) throw tooLarge(`${sizeName(MAX_BODY_BYTES)} once unpacked`);
    hold(body.length + unpacked + items.length * DOCUMENT_OVERHEAD_BYTES);
  }
  return items;
}

async function decodeRecords(body: Buffer, hold: Hold): Promise<DecodedItem[]> {
  const split = body.indexOf('\n') + 1;
  let origins: z.infer<typeof originsSchema>;
  try {
    origins = originsSchema.parse(JSON.parse(body.toString('utf8', 0, split)));
  } catch {
    throw new HttpError(400, 'INVALID_JSON', "Line 1: it must be an array of the records' origins.", { line: 1 });
  }
  const items = await decodeAll(body.subarray(split), { fields: OWN_FIELDS, format: 'json', prose: 'text' }, hold);
  return items.map((item) => {
    const { line, decoded } = item;
    const isNameless = decoded.kind === 'document' && !decoded.revisable;
    return isNameless ? { ...item, decoded: { ...decoded, id: origins[line - 1]?.toWellFormed() ?? '' } } : item;
  });
}

/** Says where in the body a rejection lies. Many documents may share one line. */
export function describeRejection(items: readonly DecodedItem[], index: number): string {
  const { line, row, isRow, decoded } = items[index];
  const sharesLine = items[index - 1]?.line === line || items[index + 1]?.line === line;
  const where =
    line === 0 ? 'The body' : isRow ? `Row ${row}` : sharesLine ? `Line ${line}, item ${index + 1}` : `Line ${line}`;
  return `${where}: ${(decoded as Rejection).reason}.`;
}

export function refusalOf(
  items: readonly DecodedItem[],
  index: number,
  afterword = '',
  details: ErrorDetails = {},
): HttpError {
  const { line, decoded } = items[index];
  const { code } = decoded as Rejection;
  const message = `${describeRejection(items, index)} ${afterword}`.trim();
  return new HttpError(code === 'TOO_LARGE' ? 413 : 400, code, message, { ...details, line: line || undefined });
}

/** Turns requests' bodies into documents, within a limit for each and a limit for all that are held at once. */
export class BodyReader {
  private readonly fields: FieldOptions;
  private readonly recordsField: string | undefined;
  private readonly hasOwnFields: boolean;
  private heldBytes = 0;
  private unpacking: Promise<void> = Promise.resolve();

  constructor(fields: FieldOptions & Pick<BodyOptions, 'recordsField'>) {
    // A body has no key to take an id from.
    this.fields = fields.idField === KEY_FIELD ? { ...fields, idField: OWN_FIELDS.idField } : fields;
    this.recordsField = fields.recordsField;
    const names = ['idField', 'textField', 'titleField', 'groupField', 'authorField', 'timestampField'] as const;
    this.hasOwnFields = names.some((name) => String(this.fields[name]) !== String(OWN_FIELDS[name]));
  }

  /** The body counts as held until `use` has settled. */
  async read<T>(request: IncomingMessage, hints: BodyHints, use: (body: Body) => Promise<T>): Promise<T> {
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
      const decode = (): Promise<Body> => this.decode(body, type, hints, hold);
      return await use(await (isPacked(body) ? this.inTurn(decode) : decode()));
    } finally {
      this.heldBytes -= held;
      // A client reads the refusal only after it has sent the rest.
      request.resume();
    }
  }

  /** The unpacked size is not known beforehand, so it reserves the most that it may need, for one body at a time. */
  private unpack(packed: Buffer, hold: Hold): Promise<Buffer> {
    return this.inTurn(async () => {
      const limit = Math.min(MAX_BODY_BYTES, MAX_HELD_BYTES - this.heldBytes + packed.length);
      hold(limit);
      const body = await inflate(packed, limit);
      hold(body.length);
      return body;
    });
  }

  private inTurn<T>(unpack: () => Promise<T>): Promise<T> {
    const unpacked = this.unpacking.then(unpack);
    this.unpacking = unpacked.then(
      () => {},
      () => {},
    );
    return unpacked;
  }

  private async decode(body: Buffer, type: string, hints: BodyHints, hold: Hold): Promise<Body> {
    const notices: Notice[] = [];
    const options = this.optionsOf(body, type, hints, (notice) => notices.push(notice));
    const { fields, findings } = options;
    const isChosen = this.hasOwnFields || Object.keys(hints.fields ?? {}).length > 0;
    // The survey parses records a second time, which a stream of small requests would feel.
    if (!hints.surveyed && hints.name === undefined && !isChosen) findings.survey.finish();
    // `curl -d @FILE` sends this type, and strips the line breaks from between the objects.
    const isRunTogether =
      type.includes('x-www-form-urlencoded') &&
      body.indexOf('{"') === 0 &&
      body.includes('}{"') &&
      !body.includes('\n');
    const whole = isRunTogether ? Buffer.concat([Buffer.from('['), body, Buffer.from(']')]) : body;
    const items = await (type === RECORDS_TYPE ? decodeRecords(body, hold) : decodeAll(whole, options, hold));
    const reread = (other: BodyHints): Promise<Findings> =>
      this.inTurn(async () => {
        const again = this.optionsOf(
          body,
          type,
          { ...hints, ...other, fields: { ...fields, ...other.fields } },
          () => {},
        );
        for await (const _ of splitBody([body], again)) if (again.findings.survey.isFinished) break;
        return again.findings;
      });
    return { items, fields, findings, notices, reread };
  }

  private optionsOf(
    body: Buffer,
    type: string,
    hints: BodyHints,
    notify: (notice: Notice) => void,
  ): BodyOptions & { readonly findings: Findings } {
    const { name, format, sheet, recordsField = this.recordsField } = hints;
    const fields = Object.keys(hints.fields ?? {}).length > 0 ? { ...this.fields, ...hints.fields } : this.fields;
    return {
      fields,
      format,
      named: (name === undefined ? undefined : formatOfName(name)) ?? formatOfMediaType(type),
      prose: 'text',
      name,
      encoding: hints.encoding ?? /;\s*charset="?([\w-]+)/i.exec(type)?.[1],
      sheet,
      recordsField,
      seekable: inMemory(body),
      maxUnpackedBytes: MAX_UNPACKED_BYTES,
      findings: new Findings(fields, notify),
    };
  }
}
