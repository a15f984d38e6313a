// Confluent's wire format. The payload follows the byte 0 and a schema's id in four bytes, or the byte 1 and its GUID.
import { uuidOf } from './values.ts';

export interface Framed {
  /** A number, or a GUID. */
  readonly id: number | string;
  readonly payload: Buffer;
}

const ID_END = 5;
const GUID_END = 17;
/** The lengths of a 64-bit number and of a UUID. */
const BARE_KEY_BYTES = [8, 16];

export function unframe(bytes: Buffer | string | null): Framed | undefined {
  if (bytes === null || typeof bytes === 'string') return undefined;
  if (bytes[0] === 1 && bytes.length >= GUID_END) {
    return { id: uuidOf(bytes.subarray(1, GUID_END)), payload: bytes.subarray(GUID_END) };
  }
  const id = bytes[0] === 0 && bytes.length >= ID_END ? bytes.readInt32BE(1) : 0;
  return id > 0 ? { id, payload: bytes.subarray(ID_END) } : undefined;
}

/** A registry counts its ids up from 1, so other binary data seldom starts as they do. */
export function hasLikelyId(bytes: Buffer | string | null): boolean {
  return bytes?.[0] === 0 && bytes[1] === 0;
}

/** Whether a key may be a bare number, UUID or digest that only looks as if it had a header. */
export function mayBeBare(key: Buffer | string | null): boolean {
  return !hasLikelyId(key) || BARE_KEY_BYTES.includes(key?.length ?? 0);
}

/** What a JSON Schema serializer has written after the header. It can be read without the schema. */
export function framedJson(bytes: Buffer | string | null): Buffer | undefined {
  const { id, payload } = unframe(bytes) ?? {};
  if (!payload) return undefined;
  const start = payload.toString('latin1', 0, 64);
  const isString = /^"[^\0]/.test(start) && payload.at(-1) === payload[0];
  const isNumber = typeof id === 'string' && /^-?\d+$/.test(start);
  return isString || isNumber || /^\s*\{\s*["}]/.test(start) ? payload : undefined;
}
