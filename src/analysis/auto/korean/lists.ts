// Runs of Hangul with dots or hyphens between them.
import { ONLY_HANGUL } from '../context.ts';
import { addToken, Gap, Kind, type Token, type Word } from '../token.ts';
import { endsInParticle } from './hangul.ts';
import { type Lexicon, NO_ENTRY } from './lexicon.ts';
import { Tag, Trait } from './tags.ts';
import type { HangulReader } from './tokens.ts';

/** Its first items are cut to a syllable: 온·오프라인, 시·군·구청장, 한-아세안. */
const ABBREVIATED = /^(?:(?:[가-힣]·){1,2}|[한미북중원엔온]-)[가-힣]{2,}$/;
/** Up to three items, with two syllables in all but the last. A longer item is a keyword by itself. */
const SHORT_LIST = /^(?:[가-힣]{2}·){1,2}[가-힣]{2,}$/;
const KOREA = '한';

const isNounOrName = (tag: number): boolean => tag === Tag.noun || tag === Tag.name;

export function readList(reader: HangulReader, list: string, before: number, word: Word, isBare = false): void {
  const runs = ONLY_HANGUL.test(list) ? [list] : list.split(/[-·]/);
  const length =
    runs.length > 1 && runs[0] !== '' && before !== Tag.number ? sharedNounLength(reader.lexicon, runs) : 0;
  if (length > 0) {
    const written = list.slice(0, length + runs.length - 1);
    addToken(word, written, runs.join('').slice(0, length), Kind.noun);
    if (written !== list) reader.read(list.slice(written.length), Tag.otherWord, word);
    return;
  }
  const first = word.tokens.length;
  for (const [i, run] of runs.entries()) {
    if (i > 0) word.gap = Math.max(word.gap, Gap.pause);
    // In a list, 한 is Korea and 쌀 is rice, though both could be verbs.
    if (run.length === 1 && runs.length > 1 && (i > 0 || before === Tag.space)) addToken(word, run, run, Kind.action);
    else if (run !== '') {
      const touching = i === 0 ? before : Tag.space;
      // Dots join nouns, and only the last of them takes a particle.
      const isNoun = isBare || (touching === Tag.space && i > 0 && i < runs.length - 1 && !list.includes('-'));
      if (isNoun) reader.readNoun(run, word);
      else reader.read(run, touching, word);
    }
  }
  if (runs.length > 1 && before === Tag.space) joinShortList(list, runs, word.tokens.slice(first, first + runs.length));
}

/** Makes one word of a list whose items share the words around it: 소재·부품·장비 산업, 원·달러 환율. */
function joinShortList(list: string, runs: readonly string[], items: readonly Token[]): void {
  const isTokenOfRun = ({ text }: Token, i: number): boolean =>
    i === runs.length - 1 ? runs[i].startsWith(text) : runs[i] === text;
  if (items.length < runs.length || !items.every(isTokenOfRun)) return;
  const isShort = SHORT_LIST.test(list) && items.every(({ kind }) => kind === Kind.noun);
  if (!isShort && !(ABBREVIATED.test(list) && items[runs.length - 1].kind <= Kind.action)) return;
  for (const item of items.slice(1)) Object.assign(item, { text: list[runs[0].length] + item.text, gap: Gap.none });
}

/** If the runs of a list are parts of one noun, as in 한·미·일 and 농·어촌, its number of syllables; else 0. */
function sharedNounLength(lexicon: Lexicon, runs: readonly string[]): number {
  const joined = runs.join('');
  const last = runs[runs.length - 1];
  const lastStart = joined.length - last.length;
  const has = (text: string, end: number, trait: number): boolean =>
    (lexicon.traitsOf(lexicon.find(text, 0, end)) & trait) !== 0;
  const isListed = (end: number): boolean => lexicon.find(joined, 0, end, isNounOrName) !== NO_ENTRY;
  // 인도 is a country in 한-인도, and no syllable with a particle.
  const isLone = last.length === 1 || (endsInParticle(last, 1) && !(runs[0] === KOREA && has(last, 2, Trait.frequent)));
  if (!isLone && runs.every((run) => run.length > 1)) return 0;
  if (last.length > 1 && isListed(lastStart + 2) && (!isLone || has(last, 2, Trait.common))) {
    // The last item may go on: 내·외국인.
    const mayGoOn = last.length === 3 ? !endsInParticle(last, 2) : endsInParticle(last, 3);
    return lastStart + (mayGoOn && lexicon.find(last, 0, 3) !== NO_ENTRY ? 3 : 2);
  }
  if (!isLone) return 0;
  const areSyllables = lastStart + 1 === runs.length && runs.every((run) => has(run, 1, Trait.sinoKorean));
  return areSyllables || isListed(lastStart + 1) ? lastStart + 1 : 0;
}
