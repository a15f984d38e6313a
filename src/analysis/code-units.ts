/** Up to this length, a loop copies a text sooner than a call into Node does. */
export const LONGEST_LOOPED = 120;

const { charCodeAt } = String.prototype;

/**
 * `text.charCodeAt(index)`. A loop that meets more than four of V8's kinds of string would look that method up each time.
 * Keep `index` within the text: after one read outside it, V8 makes a slow call here for every caller.
 */
export const unitAt = (text: string, index: number): number => charCodeAt.call(text, index);

/** Copies a text into `units`, whose memory `bytes` shares, and returns its length. There must be room for it. */
export function copyUnits(text: string, units: Uint16Array, bytes: Buffer): number {
  const { length } = text;
  if (length > LONGEST_LOOPED) return bytes.write(text, 'utf16le') >> 1;
  for (let i = 0; i < length; i++) units[i] = text.charCodeAt(i);
  return length;
}
