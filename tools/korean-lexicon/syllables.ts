import { FIRST_SYLLABLE } from '../../src/analysis/auto/korean/hangul.ts';

const INITIALS = 'ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ';
const VOWELS = 'ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ';
const FINALS = ' ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ';

export const HANGUL_WORD: RegExp = /^[가-힣]{1,15}$/;

/** `final` is a space if there is none. */
export interface Letters {
  readonly initial: string;
  readonly vowel: string;
  readonly final: string;
}

/** Of a word's last syllable. */
export function lettersOf(word: string): Letters {
  const index = word.charCodeAt(word.length - 1) - FIRST_SYLLABLE;
  return {
    initial: INITIALS[Math.floor(index / FINALS.length / VOWELS.length)],
    vowel: VOWELS[Math.floor(index / FINALS.length) % VOWELS.length],
    final: FINALS[index % FINALS.length],
  };
}

/** The word with other letters in its last syllable. */
export function respelled(word: string, changes: Partial<Letters>): string {
  const { initial, vowel, final } = { ...lettersOf(word), ...changes };
  const index = (INITIALS.indexOf(initial) * VOWELS.length + VOWELS.indexOf(vowel)) * FINALS.length;
  return word.slice(0, -1) + String.fromCharCode(FIRST_SYLLABLE + index + FINALS.indexOf(final));
}

/** The word with ㅅ for each final ㅆ, as it is often typed: 잇다, 햇다. */
export function mistyped(word: string): string {
  return word.replace(/./g, (syllable) =>
    lettersOf(syllable).final === 'ㅆ' ? respelled(syllable, { final: 'ㅅ' }) : syllable,
  );
}
