import { lettersOf, respelled } from './syllables.ts';

/** How a spelling ends, as bits. The next morpheme's spelling needs one of some of them. */
export const Joint = {
  /** The ends of a word, which a particle, another word or a space can follow. */
  vowel: 1,
  rieul: 2,
  consonant: 4,
  /** The ends of a stem: before 고, 는, 면 and 니까. ㄹ falls before the second and the last. */
  plain: 8,
  beforeN: 16,
  withoutEu: 32,
  withoutEuBeforeN: 64,
  /** Before 으면, before 어, and before 습니다. */
  beforeEu: 128,
  beforeEo: 256,
  beforeSeup: 512,
  /** A stem whose last syllable holds the start of its ending: 본, 볼, 봄, 봅, 봐 and 봤. */
  withN: 1024,
  withL: 2048,
  withM: 4096,
  withB: 8192,
  withEo: 16384,
  withPast: 32768,
} as const;

export const WORD_END: number = Joint.vowel | Joint.rieul | Joint.consonant;
const VOWEL_STEM = Joint.plain | Joint.beforeN | Joint.withoutEu | Joint.withoutEuBeforeN;
const CLOSED_STEM = Joint.plain | Joint.beforeN | Joint.beforeSeup;
export const CONSONANT_STEM: number = CLOSED_STEM | Joint.beforeEu | Joint.beforeEo;

/** The start of an ending that joins the stem's last syllable, with its joint and its spellings after a consonant. */
const FUSING_STARTS: Record<string, [joint: number, apart: string[]]> = {
  ᆫ: [Joint.withN, ['은']],
  ᆯ: [Joint.withL, ['을']],
  ᆷ: [Joint.withM, ['음']],
  ᆸ: [Joint.withB, ['습']],
  어: [Joint.withEo, ['어', '아']],
  었: [Joint.withPast, ['었', '았']],
};
/** A stem's last vowel, and what it becomes when 아 or 어 joins it. */
const FUSED_VOWELS: Record<string, string> = { ㅗ: 'ㅘ', ㅜ: 'ㅝ', ㅣ: 'ㅕ', ㅚ: 'ㅙ' };
/** Endings that take 으 after a consonant. */
const TAKES_EU = /^(?:[면며므매마려러리랴라래란랍련되오]|니|시|세|셔|소서|나$|나마)/;

export type Spelling = [surface: string, joints: number];

export function endOf(word: string): number {
  const { final } = lettersOf(word);
  return final === ' ' ? Joint.vowel : final === 'ㄹ' ? Joint.rieul : Joint.consonant;
}

export function isFused(joints: number): boolean {
  return joints >= Joint.withN;
}

/** The spellings of a stem, each with how it ends. */
export function stemSpellings(stem: string, isIrregular: boolean): Spelling[] {
  const { final, vowel } = lettersOf(stem);
  const open = respelled(stem, { final: ' ' });
  if (final === ' ') {
    const mayStandApart = !/[ㅏㅓㅕㅡ]/.test(vowel);
    return [
      [stem, VOWEL_STEM | (mayStandApart ? Joint.beforeEo : 0)],
      ...withFinals(stem),
      ...withEo(infinitivesOf(stem)),
    ];
  }
  if (final === 'ㄹ') {
    return [
      [stem, Joint.plain | Joint.withoutEu | Joint.beforeEo],
      [open, Joint.beforeN | Joint.withoutEuBeforeN],
      [respelled(stem, { final: 'ㄻ' }), Joint.withM],
      // 만듬 is as usual as the correct 만듦.
      ...withFinals(open).filter(([, joint]) => joint !== Joint.withM || stem.length > 1),
    ];
  }
  // 놓아 is mostly written 놔.
  if (stem.endsWith('놓')) return [[stem, CONSONANT_STEM], ...withEo(infinitivesOf(open))];
  if (!isIrregular) return [[stem, CONSONANT_STEM]];
  if (final === 'ㄷ' || final === 'ㅅ') {
    const changed = final === 'ㄷ' ? respelled(stem, { final: 'ㄹ' }) : open;
    return [
      [stem, CLOSED_STEM],
      [changed, Joint.beforeEu | Joint.beforeEo],
    ];
  }
  const soft = final === 'ㅂ' ? `${open}우` : open;
  const infinitive =
    final === 'ㅂ'
      ? open + (/^[돕곱]$/.test(stem) ? '와' : '워')
      : respelled(open, { vowel: vowel === 'ㅑ' ? 'ㅒ' : 'ㅐ' });
  return [
    [stem, CLOSED_STEM],
    [soft, Joint.withoutEu | Joint.withoutEuBeforeN],
    ...withFinals(soft).slice(0, -1),
    ...withEo([infinitive]),
  ];
}

function withFinals(stem: string): Spelling[] {
  return [
    [respelled(stem, { final: 'ㄴ' }), Joint.withN],
    [respelled(stem, { final: 'ㄹ' }), Joint.withL],
    [respelled(stem, { final: 'ㅁ' }), Joint.withM],
    [respelled(stem, { final: 'ㅂ' }), Joint.withB],
  ];
}

function withEo(infinitives: readonly string[]): Spelling[] {
  return infinitives.flatMap((form): Spelling[] => [
    [form, Joint.withEo],
    [respelled(form, { final: 'ㅆ' }), Joint.withPast],
  ]);
}

/** A stem that ends in a vowel, with 아 or 어. */
function infinitivesOf(stem: string): string[] {
  const { vowel } = lettersOf(stem);
  const start = stem.slice(0, -1);
  if (stem.endsWith('하')) return [`${start}해`, `${stem}여`];
  if (/^(?:[그이저]러|어쩌)$/.test(stem)) return [respelled(stem, { vowel: 'ㅐ' })];
  if (stem === '푸') return ['퍼'];
  if (vowel !== 'ㅡ') return /[ㅟㅢ]/.test(vowel) ? [] : [respelled(stem, { vowel: FUSED_VOWELS[vowel] ?? vowel })];
  const fused = respelled(stem, { vowel: start !== '' && /[ㅏㅗ]/.test(lettersOf(start).vowel) ? 'ㅏ' : 'ㅓ' });
  if (!stem.endsWith('르') || start === '' || /(?:따|치|들|우러|다다)르$/.test(stem)) return [fused];
  const doubled = respelled(start, { final: 'ㄹ' }) + fused.slice(-1);
  return /[이푸]르$/.test(stem) ? [doubled, `${stem}러`] : [doubled];
}

/** The joint of the stem that holds an ending's start, or 0 if the ending starts a syllable of its own. */
export function fusedJointOf(ending: string): number {
  return FUSING_STARTS[ending[0]]?.[0] ?? 0;
}

/** The spellings of an ending, each with how the stem must end. What the stem holds is left out, so one may be empty. */
export function endingSpellings(ending: string): Spelling[] {
  const rest = ending.slice(1);
  if (fusedJointOf(ending)) {
    const [joint, apart] = FUSING_STARTS[ending[0]];
    // 간다 and 먹는다.
    if (joint === Joint.withN && /^[다단대답]/.test(rest)) {
      return [
        [rest, joint],
        [`는${rest}`, Joint.beforeSeup],
      ];
    }
    const need = joint >= Joint.withEo ? Joint.beforeEo : joint === Joint.withB ? Joint.beforeSeup : Joint.beforeEu;
    return [[rest, joint], ...apart.map((start): Spelling => [start + rest, need])];
  }
  const dropsRieul = /[ㄴㅅ]/.test(lettersOf(ending[0]).initial) || ending[0] === '오';
  if (!TAKES_EU.test(ending)) return [[ending, dropsRieul ? Joint.beforeN : Joint.plain]];
  // The questions 먹니 and 먹나 have no 으.
  const bare = /^[니나]$/.test(ending) ? Joint.beforeN : 0;
  return [
    [ending, (dropsRieul ? Joint.withoutEuBeforeN : Joint.withoutEu) | bare],
    [`으${ending}`, Joint.beforeEu],
  ];
}

const AFTER_VOWEL: Record<string, string> = { 이: '가', 은: '는', 을: '를', 과: '와', 아: '야', 은커녕: '는커녕' };

/** The spellings of a particle, each with how the word before it must end. */
export function particleSpellings(particle: string): Spelling[] {
  if (particle.startsWith('으로')) {
    return [
      [particle, Joint.consonant],
      [particle.slice(1), Joint.vowel | Joint.rieul],
    ];
  }
  const short = AFTER_VOWEL[particle] ?? (particle.startsWith('이') ? particle.slice(1) : undefined);
  if (short === undefined) return [[particle, /^[가나라래든던]/.test(particle) ? Joint.vowel : WORD_END]];
  return [
    [particle, Joint.consonant | Joint.rieul],
    [short, particle === '이요' ? WORD_END : Joint.vowel],
  ];
}
