import { LONGEST_LOOPED } from '../../code-units.ts';
import { KEY_BYTES } from '../../short-word-cache.ts';
import { LONGEST_COPY } from '../../vocabulary.ts';

const KEPT_UNITS = 1 << 16;
const BEYOND_LATIN = /[\u0100-\uffff]/;

/** A document in arrays, which a loop reads faster than a string. */
export class TextBuffer {
  text = '';
  /** With one to spare. */
  units = new Uint16Array(0);
  /** A byte for each code unit, which is 128 or more unless it is ASCII. Two zeros follow. */
  narrow = new DataView(new ArrayBuffer(0));
  /** One curly quote makes V8 hold all slices of a text in two bytes a letter, which slows all work on them. Not so these. */
  private narrowText: string | undefined;
  private unitBytes = Buffer.alloc(0);
  private narrowBytes = Buffer.alloc(0);
  private clamped = new Uint8ClampedArray(0);

  load(text: string): void {
    const { length } = text;
    const wanted = Math.max(length + 1, KEPT_UNITS);
    // The room that a long document took is given up, unless the next is long too.
    if (this.units.length < wanted || this.units.length > 4 * wanted) this.resize(wanted);
    const { units, clamped } = this;
    this.narrowText = text;
    if (length <= LONGEST_LOOPED) {
      for (let i = 0; i < length; i++) clamped[i] = units[i] = text.charCodeAt(i);
    } else {
      this.unitBytes.write(text, 'utf16le');
      if (BEYOND_LATIN.test(text)) {
        clamped.set(units.subarray(0, length));
        this.narrowText = undefined;
      } else this.narrowBytes.write(text, 'latin1');
    }
    clamped[length] = clamped[length + 1] = 0;
    this.text = text;
  }

  /** A string that does not keep the document alive, as V8's longer slices do. */
  copyOf(start: number, end: number): string {
    if (end - start > LONGEST_COPY) return this.unitBytes.toString('utf16le', 2 * start, 2 * end);
    const { units, text } = this;
    let all = 0;
    for (let i = start; i < end; i++) all |= units[i];
    if (all >= 0x80) return text.slice(start, end);
    this.narrowText ??= this.narrowBytes.toString('latin1', 0, text.length);
    return this.narrowText.slice(start, end);
  }

  /** Lets go of the document. */
  clear(): void {
    this.text = this.narrowText = '';
  }

  private resize(room: number): void {
    this.units = new Uint16Array(room);
    this.unitBytes = Buffer.from(this.units.buffer);
    this.clamped = new Uint8ClampedArray(room + KEY_BYTES + 2);
    this.narrowBytes = Buffer.from(this.clamped.buffer);
    this.narrow = new DataView(this.clamped.buffer);
  }
}
