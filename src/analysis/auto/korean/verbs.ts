import { matchesAt } from '../context.ts';
import { addToken, Gap, Group, Kind, type Token, type Usage, type Word } from '../token.ts';
import { endsInNieun, endsLikeModifier, syllableSet } from './hangul.ts';
import { GENERAL_VERBS } from './keywords/everyday-words.ts';
import { NO_ENTRY } from './lexicon.ts';
import type { Reading } from './reading.ts';
import { isNoun, isVerbalSuffix, Tag, Trait } from './tags.ts';
import { GENERAL, VAGUE_MODIFIERS, VAGUE_VERBS } from './word-lists.ts';

/** Its phrase ranks as one does that starts with a common English adjective. */
const MODIFIER: Usage = { ...GENERAL, group: Group.none, frequency: 5 };
const vagueVerbs = new Set(VAGUE_VERBS);
const generalVerbs = new Set(GENERAL_VERBS);
const vagueModifiers = new Set([...VAGUE_VERBS, ...VAGUE_MODIFIERS]);
/** 안 좋다 means what 좋지 않다 does, so both have the same terms. 덜 익었다 is nearer to a denial than to 익었다. */
const NEGATING_ADVERBS = new Map([
  ['안', '않다'],
  ['못', '못하다'],
  ['덜', '덜하다'],
]);
const NEGATING_STEMS = new Map([
  // What reads as 안다, "to hug", is mostly a misspelt 않다, or 안 without its space: 좋지 안고, 기억이 안나요.
  ['안', '않다'],
  ['않', '않다'],
  ['안되', '않다'],
  ['못하', '못하다'],
]);
/** How a verb ends before 않다 or 못하다. In 가려진 and 떨어질, the last syllable is a form of 지다. */
const BEFORE_NEGATION = /(?<=(?<![는은을던])지[는도가를]?|치|(?<![어아여려워겨쳐해혀러와])[진질])/y;

/** The endings of a condition, a purpose and the like. The point of the sentence comes later. */
const LEADS_ON =
  /(?<=[야면러며든듯도기]|[음함][이을]|[과의에]|없이|길래|[까냐]|거나|더니|려고|도록|수록|[기지][에만는가를]|다가|[다라][고는]|[에면]서|[는은을던]지|하여|텐데|으니|니까)/y;
/** An ending that a stray space has cut from its verb, a wish, and what was not done meanwhile: 안 보고. */
const SAYS_NOTHING = /^(?:습니|이?[었았였]|좋[겠겟]|(?:되게|먼가|(?:보|안하)고)$)/;
/** The endings of an order, a proposal or a promise, which tell nothing that happened: 떠나라, 살자, 기다릴게요. */
const ONLY_URGES = /(?<=[^더몰올달졸놀모]라|[^모]자|[게께]요|[을릴할갈볼]래요?)/y;
/** These end in ㄴ as a modifier does. */
const NO_MODIFIER = /(?:[만면긴건땐선]|[다라지기서고]는|[거다]든|[함음움픔]은)$/;
/** Verbs that make no name of an activity with the noun before them: 영화보기. */
export const LOOSE_VERBS = '하되있없같좋싫쉽많보가오주받나들';

/** 쓸만하다 and 볼만하다 are verdicts, though their verbs are vague. */
const WORTH_DOING = /[^지기]만[하한해했함합]/;

const PAST = /[었았였했됐겼렸졌셨컸났갔왔봤썼줬]기/;

const startsNegation = syllableSet('안않못');

/** The pattern looks back from where it sticks, which spares a search through the whole word. */
function endsIn(pattern: RegExp, verb: string): boolean {
  return matchesAt(pattern, verb, verb.length);
}

export function mayPrecedeNegation(verb: string): boolean {
  return endsIn(BEFORE_NEGATION, verb);
}

function negationOf(stem: string): string | undefined {
  return startsNegation(stem.charCodeAt(0)) ? NEGATING_STEMS.get(stem) : undefined;
}

const isVerb = (tag: number): boolean => tag === Tag.verb;

/** Adds the verb, adjective or negation that starts at a morpheme, if any, and returns the index after it. */
export function addVerb(reading: Reading, first: number, word: Word): number {
  const { tag, start } = reading.morphemes[first];
  const stem = tag < Tag.copula ? stemAt(reading, first) : undefined;
  const asAdverb = tag === Tag.adverb ? NEGATING_ADVERBS.get(reading.textOf(first)) : undefined;
  const negation = stem === undefined ? asAdverb : negationOf(stem);
  if (stem === undefined && negation === undefined) {
    word.gap = Math.max(word.gap, Gap.pause);
    return first + 1;
  }
  if (stem !== undefined && !negation && isGerund(reading, first)) {
    addToken(word, reading.run.slice(0, reading.morphemes[1].end), `${stem}다`, Kind.gerund);
    return 2;
  }
  let next = first + 1;
  while (stem !== undefined && continuesVerb(reading, next)) next++;
  const text = reading.run.slice(start, reading.morphemes[next - 1].end);
  // A verb and its negation stay side by side, so that a keyword can show both. So do 의미 and 없다 in one word.
  const last = word.tokens.at(-1);
  const isLack =
    stem === '없' &&
    start > 0 &&
    word.gap === Gap.none &&
    last !== undefined &&
    last.kind <= Kind.loanword &&
    !(text === '없이' && last.usage === GENERAL);
  const isBound = negation ? last?.kind === Kind.predicate || last?.kind === Kind.adverb : last?.kind === Kind.negator;
  if ((start > 0 || last) && !isBound && !isLack) word.gap = Math.max(word.gap, Gap.pause);
  addToken(word, text, negation ?? `${stem}다`, Kind.negator);
  if (stem === undefined) return next;
  const token = word.tokens[word.tokens.length - 1];
  finishVerb(token, word, !negation && !isLack && isAdjective(reading, first, next));
  if (isLack) token.kind = Kind.predicate;
  else if (negation && stem !== '안되') token.kind = Kind.negator;
  return next;
}

/** Whether a word is a verb and 기, which may end a noun phrase: 거리 두기, 비밀번호 찾기가. */
function isGerund(reading: Reading, index: number): boolean {
  const { morphemes, run } = reading;
  if (index > 0 || morphemes.length < 2 || morphemes.length > 3 || morphemes[0].tag !== Tag.verb) return false;
  const { end } = morphemes[0];
  if (run[end] !== '기' || morphemes[1].end !== end + 1 || (end === 1 && LOOSE_VERBS.includes(run[0]))) return false;
  return !PAST.test(run) && (morphemes.length === 2 || /[가를의와]$/.test(run));
}

/** The stem of the verb or adjective that starts at a morpheme. An auxiliary after its verb has none, unless it negates. */
function stemAt(reading: Reading, index: number): string | undefined {
  const { tag, start, end, entry } = reading.morphemes[index];
  if (tag === Tag.verb || tag === Tag.auxiliary) {
    const stem = reading.lexicon.stemOf(entry);
    if (tag === Tag.verb && reading.tagOf(index + 1) === Tag.auxiliary) {
      // 깨지다 is a verb of its own, and no form of 깨다.
      const longer = reading.textOf(index) + reading.lexicon.stemOf(reading.morphemes[index + 1].entry);
      const listed = reading.lexicon.find(longer, 0, longer.length, isVerb);
      if (listed !== NO_ENTRY && reading.lexicon.stemOf(listed) === longer) return longer;
    }
    return tag === Tag.verb || start === 0 || negationOf(stem) ? stem : undefined;
  }
  if (tag === Tag.adverb && reading.textOf(index) === '없이') return '없';
  if (isVerbalSuffix(tag) && index > 0 && reading.tagOf(index - 1) === Tag.adverb) return reading.lexicon.stemOf(entry);
  if (!isVerbalSuffix(reading.tagOf(index + 1))) return undefined;
  const isRoot = tag === Tag.root || isNoun(tag) || (tag === Tag.adverb && end - start > 1);
  return isRoot ? reading.textOf(index) + reading.lexicon.stemOf(reading.morphemes[index + 1].entry) : undefined;
}

/** Whether the morphemes between two indexes are an adjective and its endings. 따뜻해지다 is a verb. */
export function isAdjective({ lexicon, morphemes }: Reading, first: number, end: number): boolean {
  let found = false;
  for (let i = first; i < end; i++) {
    const { tag, entry } = morphemes[i];
    if (tag === Tag.auxiliary) return false;
    found ||= tag === Tag.adjectiveSuffix || (tag === Tag.verb && (lexicon.traitsOf(entry) & Trait.adjective) !== 0);
  }
  return found;
}

export function continuesVerb(reading: Reading, index: number): boolean {
  const tag = reading.tagOf(index);
  if (tag === Tag.auxiliary) return !negationOf(reading.lexicon.stemOf(reading.morphemes[index].entry));
  if (tag === Tag.boundNoun) return reading.textOf(index) === '만' && reading.tagOf(index + 1) === Tag.adjectiveSuffix;
  return tag > Tag.auxiliary && tag < Tag.space;
}

/** Gives the latest token, a verb or an adjective with its ending, its kind and the gap after it. */
export function finishVerb(token: Token, word: Word, isAdjective: boolean): void {
  const { text } = token;
  const term = isAdjective && text.length > 2 && WORTH_DOING.test(text) ? '만하다' : token.term;
  // The 진 of 멋진 is its stem's.
  if (mayPrecedeNegation(text) && !(isAdjective && text.endsWith('진') && term === `${text.slice(0, -1)}지다`)) {
    token.kind = Kind.adverb;
    return;
  }
  word.gap = Gap.pause;
  if (isAdjective && describesNoun(text, term)) {
    token.kind = Kind.vagueAdjective;
    token.usage = MODIFIER;
    word.gap = Gap.touch;
  } else if (leadsOn(text, term, isAdjective)) token.kind = Kind.vague;
  // Like an adverb, it is a keyword only with a negation.
  else token.kind = text.length === 1 || vagueVerbs.has(term) ? Kind.adverb : Kind.predicate;
  if (token.kind === Kind.predicate && (text.endsWith('게') || generalVerbs.has(term))) token.usage = GENERAL;
}

/** Whether an adjective stands before a noun, and says more of it than how much: 허술한, unlike 엄청난. */
function describesNoun(text: string, term: string): boolean {
  return text.length > 1 && endsInNieun(text) && !NO_MODIFIER.test(text) && !vagueModifiers.has(term);
}

function leadsOn(text: string, term: string, isAdjective: boolean): boolean {
  if (!endsLikeModifier(text))
    return endsIn(LEADS_ON, text) || SAYS_NOTHING.test(text) || (!isAdjective && endsIn(ONLY_URGES, text));
  // 비싸지만 still grants a verdict.
  return !isAdjective || !text.endsWith('지만') || vagueVerbs.has(term);
}
