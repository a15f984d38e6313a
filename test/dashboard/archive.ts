// Made-up news of early 2020 in Seoul's time: routine notices every day, and on each later day one new name.
export const QUIET_DAYS = 10;
export const TRENDS = 53;
const ROUTINE_A_DAY = 15;
const STORIES_A_NAME = 8;

let seed = 7;
const random = (below: number) => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
};
const syllable = (n: number) => 'bdgklmnprtvz'[n % 12] + 'aiou'[Math.floor(n / 12) % 4];
const word = (n: number) => `${syllable(n)}${syllable(Math.floor(n / 48))}x`;
const words = (count: number) => Array.from({ length: count }, () => word(random(600))).join(', ');

export const nameOf = (trend: number) => `Q${syllable(trend)}${syllable(3 + Math.floor(trend / 48))}ria`;
export const dayOf = (day: number) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);

export function archive() {
  return Array.from({ length: QUIET_DAYS + TRENDS }, (_, day) => {
    const at = (minute: number) => `${dayOf(day)}T00:${String(minute).padStart(2, '0')}:00+09:00`;
    const name = nameOf(day - QUIET_DAYS);
    const own = [0, 1, 2].map((i) => word(1000 + 3 * day + i));
    const routine = Array.from({ length: ROUTINE_A_DAY }, (_, i) => ({
      id: `routine-${day}-${i}`,
      title: `A notice of ${words(2)}`,
      text: `It lists ${words(10)}.`,
      group: i % 3 === 0 ? 'north' : 'south',
      timestamp: at(i + 1),
    }));
    const news = Array.from({ length: day < QUIET_DAYS ? 0 : STORIES_A_NAME }, (_, i) => ({
      id: `news-${day}-${i}`,
      title: `The ${word(random(600))} of ${name}`,
      text: `In ${name} there is ${own[i % 3]}. A ${words(3)} came to ${name} with ${own[(i + 1) % 3]}.`,
      group: i % 4 === 0 ? 'north' : 'south',
      timestamp: at(20 + 5 * i),
    }));
    return [...routine, ...news];
  }).flat();
}
