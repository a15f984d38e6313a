import { type Vocabulary, withRoom } from '../analysis/vocabulary.ts';

const SLAB_BYTES = 1 << 20;
/** Numbers and terms are written four bytes at a time, and so a write may go past their end. */
const SPILL_BYTES = 32;
const FRAGMENT_BYTES = 16;
const FRAGMENT_WORDS = FRAGMENT_BYTES / 4;
/** By the number of zeros after the point: the factor that moves seven significant digits before the point. */
const SCALES = Float64Array.of(1e7, 1e8, 1e9, 1e10);
const DAY_MS = 86_400_000;
const [QUOTE, COMMA, COLON, MINUS, POINT, ZERO, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from('",:-.0\\[]');

/** The four digits of each number below 10,000, as one little-endian word. */
const DIGITS = new Uint32Array(10_000).map(
  (_, n) =>
    0x30303030 + ((n / 1000) | 0) + ((((n / 100) | 0) % 10) << 8) + ((((n / 10) | 0) % 10) << 16) + ((n % 10) << 24),
);

/** Writes JSON straight into bytes: several times faster than `JSON.stringify` on arrays of numbers and terms. */
export class JsonWriter {
  private bytes = Buffer.allocUnsafeSlow(0);
  private view = new DataView(this.bytes.buffer);
  private start = 0;
  private position = 0;
  private day = Number.NaN;
  private date = '';

  /** How much was written since the last `take`. */
  get length(): number {
    return this.position - this.start;
  }

  /** What was written since the last call. It is never overwritten. */
  take(): Buffer {
    const written = this.bytes.subarray(this.start, this.position);
    this.start = this.position;
    return written;
  }

  /** Punctuation, field names and other ASCII that needs no escaping. */
  raw(text: string): this {
    this.reserve(text.length);
    const { bytes, position } = this;
    for (let i = 0; i < text.length; i++) bytes[position + i] = text.charCodeAt(i);
    this.position += text.length;
    return this;
  }

  string(text: string): this {
    const { length } = text;
    this.reserve(length * 3);
    const { bytes } = this;
    let at = this.position;
    bytes[at++] = QUOTE;
    for (let i = 0; i < length; i++) {
      // Strings come here in so many of V8's forms that `text.charCodeAt` would be looked up for each unit.
      const unit = String.prototype.charCodeAt.call(text, i);
      if (unit >= 0x20 && unit < 0x80 && unit !== QUOTE && unit !== BACKSLASH) {
        bytes[at++] = unit;
      } else if (unit >= 0x800 && unit < 0xd800) {
        bytes[at++] = 0xe0 | (unit >> 12);
        bytes[at++] = 0x80 | ((unit >> 6) & 0x3f);
        bytes[at++] = 0x80 | (unit & 0x3f);
      } else {
        return this.value(text);
      }
    }
    bytes[at++] = QUOTE;
    this.position = at;
    return this;
  }

  /** Anything else, at the speed of `JSON.stringify`. */
  value(value: unknown): this {
    const json = JSON.stringify(value);
    this.reserve(json.length * 3);
    this.position += this.bytes.write(json, this.position);
    return this;
  }

  /** A whole number that is not negative. */
  integer(value: number): this {
    this.reserve(0);
    this.position = this.putInteger(value, this.position);
    return this;
  }

  /** A finite number, with seven significant digits or seven decimals, whichever is more. */
  decimal(value: number): this {
    this.reserve(0);
    this.position = this.putDecimal(value, this.position);
    return this;
  }

  /** Epoch milliseconds as an ISO 8601 string. `toISOString` is slow, so it runs once for each day. */
  time(time: number): this {
    const day = Math.floor(time / DAY_MS);
    if (day !== this.day) {
      this.day = day;
      this.date = `"${new Date(day * DAY_MS).toISOString().slice(0, -'00:00:00.000Z'.length)}`;
    }
    const ms = (time - day * DAY_MS) | 0;
    const at = this.raw(this.date).position;
    const { bytes, view } = this;
    view.setUint16(at, DIGITS[(ms / 3_600_000) | 0] >>> 16, true);
    view.setUint16(at + 3, DIGITS[((ms / 60_000) | 0) % 60] >>> 16, true);
    view.setUint16(at + 6, DIGITS[((ms / 1000) | 0) % 60] >>> 16, true);
    view.setUint32(at + 8, DIGITS[ms % 1000], true);
    bytes[at + 2] = bytes[at + 5] = COLON;
    bytes[at + 8] = POINT;
    this.position = at + 12;
    return this.raw('Z"');
  }

  /** The first `size` values, as an array. */
  integers(values: Int32Array | Float64Array, size: number): this {
    let at = this.openArray(size * 17);
    for (let i = 0; i < size; i++) {
      at = this.putInteger(values[i], at);
      this.bytes[at++] = COMMA;
    }
    return this.closeArray(at, size);
  }

  decimals(values: Float64Array, size: number): this {
    let at = this.openArray(size * 26);
    for (let i = 0; i < size; i++) {
      at = this.putDecimal(values[i], at);
      this.bytes[at++] = COMMA;
    }
    return this.closeArray(at, size);
  }

  /** The terms with the first `size` ids, as an array. */
  terms(encoded: EncodedTerms, ids: Int32Array, size: number): this {
    const fragments = encoded.fragments();
    let at = this.openArray(size * FRAGMENT_BYTES);
    for (let i = 0; i < size; i++) {
      const end = this.putFragment(fragments, FRAGMENT_WORDS * ids[i], at);
      if (end > at) {
        at = end;
        continue;
      }
      this.position = at;
      const { length } = this;
      this.string(encoded.vocabulary.terms[ids[i]])
        .raw(',')
        .reserve((size - i) * FRAGMENT_BYTES);
      at = this.position;
      encoded.keep(ids[i], this.bytes, this.start + length, at);
    }
    return this.closeArray(at, size);
  }

  /** Like `raw`, for what is written many times in each event. */
  put(words: Int32Array): this {
    this.reserve(0);
    this.position = this.putFragment(words, 0, this.position);
    return this;
  }

  private putFragment(words: Int32Array, first: number, at: number): number {
    const { view } = this;
    const last = words[first + 3];
    view.setInt32(at, words[first], true);
    view.setInt32(at + 4, words[first + 1], true);
    view.setInt32(at + 8, words[first + 2], true);
    view.setInt32(at + 12, last, true);
    return at + (last >>> 24);
  }

  private openArray(room: number): number {
    this.reserve(room);
    this.bytes[this.position] = OPEN_ARRAY;
    return this.position + 1;
  }

  private closeArray(at: number, size: number): this {
    this.position = size > 0 ? at : at + 1;
    this.bytes[this.position - 1] = CLOSE_ARRAY;
    return this;
  }

  private putInteger(value: number, at: number): number {
    if (value < 10_000) {
      const length = 1 + +(value >= 10) + +(value >= 100) + +(value >= 1000);
      this.view.setUint32(at, DIGITS[value | 0] >>> (32 - 8 * length), true);
      return at + length;
    }
    const high = Math.floor(value / 10_000);
    const end = this.putInteger(high, at);
    this.view.setUint32(end, DIGITS[(value - high * 10_000) | 0], true);
    return end + 4;
  }

  private putDecimal(value: number, from: number): number {
    const { bytes, view } = this;
    const size = Math.abs(value);
    if (size === 0) return this.putInteger(0, from);
    if (size < 1e-4 || size >= 1e8) return from + bytes.write(String(Number(value.toPrecision(7))), from, 'latin1');
    let at = from;
    if (value < 0) bytes[at++] = MINUS;
    // The bounds sit just under the powers of ten, so that rounding never adds a digit.
    const zeros = +(size < 0.099999995) + +(size < 0.0099999995) + +(size < 0.00099999995);
    const scaled = Math.round(size * SCALES[zeros]);
    let fraction = scaled | 0;
    if (scaled < 1e7) {
      bytes[at++] = ZERO;
    } else if (zeros === 0) {
      at = this.putInteger(Math.floor(scaled / 1e7), at);
      fraction = (scaled % 1e7) | 0;
      if (fraction === 0) return at;
    } else {
      bytes[at++] = ZERO;
      fraction = 9_999_999;
    }
    const point = at;
    view.setUint32(at, DIGITS[0], true);
    at += zeros;
    const high = (fraction / 10_000) | 0;
    view.setUint32(at, DIGITS[high], true);
    view.setUint32(at + 4, DIGITS[fraction - high * 10_000], true);
    bytes[point] = POINT;
    at += 8;
    while (bytes[at - 1] === ZERO) at--;
    return at;
  }

  private reserve(room: number): void {
    if (this.position + room + SPILL_BYTES > this.bytes.length) this.changeSlab(room);
  }

  private changeSlab(room: number): void {
    const { length } = this;
    const bytes = Buffer.allocUnsafeSlow(Math.max(SLAB_BYTES, 2 * length + room + SPILL_BYTES));
    this.bytes.copy(bytes, 0, this.start, this.position);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
    this.start = 0;
    this.position = length;
  }
}

/** Up to 15 bytes of JSON, with their length in the 16th byte, so that `put` copies them with no loop. */
export function fragment(json: string): Int32Array {
  if (Buffer.byteLength(json) >= FRAGMENT_BYTES) throw new RangeError(`${json} is too long for a fragment. Use raw().`);
  const words = new Int32Array(FRAGMENT_WORDS);
  const bytes = Buffer.from(words.buffer);
  bytes[FRAGMENT_BYTES - 1] = bytes.write(json);
  return words;
}

/** A vocabulary's terms as fragments: each a JSON string with a comma after it, encoded when it is first written. */
export class EncodedTerms {
  readonly vocabulary: Vocabulary;
  private words = new Int32Array(0);
  private bytes = new Uint8Array(0);

  constructor(vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
  }

  /** By term id. A length of 0 means that the term is not encoded yet, or is too long. */
  fragments(): Int32Array {
    if (FRAGMENT_WORDS * this.vocabulary.size > this.words.length) {
      this.words = withRoom(this.words, FRAGMENT_WORDS * this.vocabulary.size);
      this.bytes = new Uint8Array(this.words.buffer);
    }
    return this.words;
  }

  /** Keeps what a term was written as, if it fits. */
  keep(id: number, source: Uint8Array, start: number, end: number): void {
    if (end - start >= FRAGMENT_BYTES) return;
    const { bytes } = this;
    for (let i = start; i < end; i++) bytes[FRAGMENT_BYTES * id + i - start] = source[i];
    bytes[FRAGMENT_BYTES * (id + 1) - 1] = end - start;
  }
}
