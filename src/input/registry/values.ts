// How the values that JSON lacks are written, whichever format they came in.
import { isUtf8 } from 'node:buffer';

export const NANOS = { day: 86_400_000_000_000n, second: 1_000_000_000n, milli: 1_000_000n, micro: 1000n, nano: 1n };
/** Far more than any database's decimal. Turning a longer one into digits would be slow. */
const MAX_DECIMAL_BYTES = 1024;

/** A number, or its digits if a number would round it. */
export function exactInteger(value: bigint): number | string {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

/** Text if it is text, and otherwise hexadecimal, as for a binary key. */
export function bytesAsText(bytes: Buffer): string {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : `0x${bytes.toString('hex')}`;
}

export function uuidOf(bytes: Buffer): string {
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** ISO 8601 with no zone, and with every digit of the second. Undefined beyond the years that a `Date` holds. */
export function isoTime(nanos: bigint): string | undefined {
  const rest = ((nanos % NANOS.milli) + NANOS.milli) % NANOS.milli;
  const date = new Date(Number((nanos - rest) / NANOS.milli));
  if (Number.isNaN(date.getTime())) return undefined;
  return date.toISOString().slice(0, -1) + (rest === 0n ? '' : String(rest).padStart(6, '0').replace(/000$/, ''));
}

/** `unscaled` is big-endian, in two's complement. */
export function decimalOf(unscaled: Buffer, scale: number): string {
  if (unscaled.length > MAX_DECIMAL_BYTES) throw new Error(`a decimal has ${unscaled.length} bytes`);
  return scaled(BigInt.asIntN(8 * unscaled.length, BigInt(`0x0${unscaled.toString('hex')}`)), scale);
}

export function scaled(unscaled: bigint, scale: number): string {
  if (Math.abs(scale) > 3 * MAX_DECIMAL_BYTES) throw new Error(`a decimal has the scale ${scale}`);
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}
