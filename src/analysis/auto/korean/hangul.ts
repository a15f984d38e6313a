export const FIRST_SYLLABLE = 0xac00;
export const SYLLABLES = 11172;
/** The final consonants that a syllable can have, with none as the first. */
const FINALS = 28;
const [FINAL_NIEUN, FINAL_RIEUL] = [4, 8];

export function isSyllable(unit: number): boolean {
  return unit >= FIRST_SYLLABLE && unit < FIRST_SYLLABLE + SYLLABLES;
}

/** 0 if a syllable ends in a vowel, 1 if in ㄹ, and 2 if in another consonant. Particles have forms for each. */
export function lastSound(syllable: number): number {
  const final = (syllable - FIRST_SYLLABLE) % FINALS;
  return final === 0 ? 0 : final === FINAL_RIEUL ? 1 : 2;
}

const lastFinal = (word: string): number => (word.charCodeAt(word.length - 1) - FIRST_SYLLABLE) % FINALS;

export function endsInNieun(word: string): boolean {
  return lastFinal(word) === FINAL_NIEUN;
}

/** Whether a verb's form ends in ㄴ or ㄹ, as those do that stand before a noun. */
export function endsLikeModifier(verb: string): boolean {
  return endsInNieun(verb) || lastFinal(verb) === FINAL_RIEUL;
}

/** A quick test of whether a syllable is one of these. */
export function syllableSet(syllables: string): (syllable: number) => boolean {
  const flags = new Uint8Array(SYLLABLES);
  for (const syllable of syllables) flags[syllable.charCodeAt(0) - FIRST_SYLLABLE] = 1;
  return (syllable) => flags[syllable - FIRST_SYLLABLE] === 1;
}

const followsConsonant = syllableSet('이은을과으');
const followsVowel = syllableSet('가는를와로');
const RO = '로'.charCodeAt(0);

/** Whether a particle that starts with one syllable can follow another: 책이 and 차가, but not 책가. */
function agrees(syllable: number, particleStart: number): boolean {
  const final = (syllable - FIRST_SYLLABLE) % FINALS;
  if (final === 0) return !followsConsonant(particleStart);
  return !followsVowel(particleStart) || (particleStart === RO && final === FINAL_RIEUL);
}

const USUAL_PARTICLES =
  '이 가 은 는 을 를 의 에 와 과 도 만 로 으로 에서 에는 에도 에게 까지 부터 처럼 보다 로는 로도 로서 으로는 으로도 으로서 에서는 에서도'.split(
    ' ',
  );
const startsParticle = syllableSet(USUAL_PARTICLES.map(([first]) => first).join(''));
const isParticle = syllableSet(USUAL_PARTICLES.filter(({ length }) => length === 1).join(''));
const LONGER_PARTICLES = USUAL_PARTICLES.filter(({ length }) => length > 1);

/** The usual particles, in the forms that a word takes. */
export function particlesAfter(word: string): string[] {
  return USUAL_PARTICLES.filter((particle) => endsInParticle(word + particle, word.length));
}

/** Whether all of a run from an index on is one of the usual particles, in the form that the syllable before it takes. */
export function endsInParticle(run: string, index: number): boolean {
  const length = run.length - index;
  if (length < 1 || length > 3) return false;
  const first = run.charCodeAt(index);
  if (!startsParticle(first) || !agrees(run.charCodeAt(index - 1), first)) return false;
  if (length === 1) return isParticle(first);
  for (const particle of LONGER_PARTICLES) {
    if (particle.charCodeAt(0) === first && particle.length === length && run.endsWith(particle)) return true;
  }
  return false;
}
