// Where a plain ASCII word ends, and what follows it, without a loop over its letters.
import { Gap } from '../token.ts';

/** An ending is the gap after a word, how many bytes that gap takes up, and a flag. */
export const ADVANCE_SHIFT = 3;
export const ADVANCE_MASK = 3;
/** A line break before a small letter. It is a space only if its line was wrapped. */
export const LINE_BREAK = 32;
const [SPACE, FIRST_IN_WORD, SMALL_A, SMALL_Z] = Buffer.from(' 0az');

/** By the two bytes after some letters, with the first above. It is 0 where the word may go on, as in "U.S", "A/B" and "C++". */
export const ENDINGS: Uint8Array = new Uint8Array(1 << 16);

function setEnding(mark: string, nextFrom: number, nextTo: number, gap: number, advance = 0, flag = 0): void {
  const row = mark.charCodeAt(0) << 8;
  ENDINGS.fill(gap | (advance << ADVANCE_SHIFT) | flag, row + nextFrom, row + nextTo + 1);
}

for (const mark of '\0\t\n\r!"$%()*') setEnding(mark, 0, 0xff, Gap.touch);
for (const mark of "&',-./") setEnding(mark, 0, FIRST_IN_WORD - 1, Gap.touch);
for (const [mark, gap] of Object.entries({ ',': Gap.pause, '.': Gap.sentence })) {
  setEnding(mark, 0, SPACE - 1, gap, 1);
  setEnding(mark, SPACE, SPACE, gap, 2);
}
setEnding(' ', 0, 0xff, Gap.space, 1);
setEnding('\n', SMALL_A, SMALL_Z, Gap.space, 1, LINE_BREAK);

/** Of four bytes, a mask of those before the first that is below "0": a space, a comma and the like. */
export const leadingMask = (bytes: number): number => {
  const marks = ((bytes - 0x30303030) | 0) & ~bytes & 0x80808080;
  return (((marks & ((0 - marks) | 0)) >>> 7) - 1) | 0;
};
