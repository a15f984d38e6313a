// What the rest of a clause says of a word that may be its verb. The next word starts at the token `next`.
import type { TokenSequence } from '../../analyzer.ts';
import { REPORTING_VERBS, REQUEST_VERBS, VERBS_OF_EFFECT } from '../english/words.ts';
import { Gap, Group, Kind } from '../token.ts';
import { CAPITAL, POSSESSIVE, TOKEN_SIZE } from '../word-cache.ts';
import { Neighbour } from './roles.ts';
import { gapOf, groupOf, kindOf, lettersOf, lowerCaseAt, nextTraits, textAt, verbLevelOf } from './traits.ts';

/** How many tokens ahead a clause's verb is looked for. */
const REACH = 10;
/** In tokens. */
const LONGEST_SOURCE = 2;
const QUANTIFIER = /^(?:both|many|several|some)$/i;
const YEAR = /^(?:19|20)\d\d$/;
const RELATIVE_TIME = /^(?:next|last)$/i;
const HELP = /^help(?:s|ed|ing)?$/i;

const kindAt = (sequence: TokenSequence, token: number): number => kindOf(nextTraits(sequence, token));
const endsSentence = ({ tokens, end }: TokenSequence, next: number): boolean =>
  next === end || gapOf(tokens[next]) === Gap.sentence;

/** A currency sign is no token, but a pause before a number: "Bitcoin tops $90,000". */
export function precedesAmount({ tokens, end }: TokenSequence, next: number): boolean {
  return next < end && gapOf(tokens[next]) === Gap.pause && kindOf(tokens[next]) === Kind.number;
}

/** A year at a sentence's end is no object: "Election Results 2020". */
export function precedesYear(sequence: TokenSequence, next: number): boolean {
  return (
    lettersOf(sequence.tokens[next]) === 4 &&
    endsSentence(sequence, next + TOKEN_SIZE) &&
    YEAR.test(textAt(sequence, next))
  );
}

/** Whether "next month" or the like follows, which is no object. */
export function precedesTime(sequence: TokenSequence, next: number): boolean {
  const kind = kindAt(sequence, next + TOKEN_SIZE);
  return kind >= Kind.weekday && kind <= Kind.unit && RELATIVE_TIME.test(textAt(sequence, next));
}

/** Whether the noun before a word follows "a" or the like, and so is no plural subject: "a police report". */
export function followsSingularArticle({ tokens, first }: TokenSequence, next: number): boolean {
  const article = next - 3 * TOKEN_SIZE;
  return (
    article >= first && kindOf(tokens[article]) === Kind.singular && gapOf(tokens[article + TOKEN_SIZE]) < Gap.pause
  );
}

export function precedesObject(sequence: TokenSequence, next: number): boolean {
  const kind = kindAt(sequence, next);
  return kind <= Kind.participle || kind === Kind.number || kind === Kind.vagueAdjective || kind === Kind.determiner;
}

export function precedesInfinitive(sequence: TokenSequence, next: number): boolean {
  return kindAt(sequence, next) === Kind.to && verbLevelOf(nextTraits(sequence, next + TOKEN_SIZE)) >= 3;
}

/** Whether the next word may be a plain verb that has no object: "shares slip after the news", "stocks close higher". */
export function precedesVerbWithoutObject(sequence: TokenSequence, next: number): boolean {
  const second = next + TOKEN_SIZE;
  const after = kindAt(sequence, second);
  if (precedesAmount(sequence, second)) return false;
  if (kindAt(sequence, next) === Kind.adjective)
    return kindAt(sequence, after === Kind.adjective ? second + TOKEN_SIZE : second) > Kind.gerund;
  // In "Union ends strike, backs contract", the form of "backs" shows that "ends" is a verb too.
  const isPaired = !endsSentence(sequence, second) && kindOf(sequence.tokens[second]) === Kind.pluralOrVerb;
  const ends = (after === Neighbour.pause && !isPaired) || after === Kind.conjunction || after === Kind.adverb;
  return kindAt(sequence, next) === Kind.nounOrVerb && ends;
}

/** Whether the token at an index has an object, and is one of `VERBS_OF_EFFECT` or comes before "the" or the like. */
export function isVerbWithObject(sequence: TokenSequence, token: number): boolean {
  const next = token + TOKEN_SIZE;
  if (kindAt(sequence, next) === Kind.determiner && verbLevelOf(sequence.tokens[token]) >= 3) return true;
  return precedesObject(sequence, next) && VERBS_OF_EFFECT.includes(lowerCaseAt(sequence, token));
}

/** Whether a word is one of `REPORTING_VERBS`, and ends its sentence after a comma and a short subject. */
export function citesSource(sequence: TokenSequence, next: number): boolean {
  if (!endsSentence(sequence, next)) return false;
  const { tokens, first } = sequence;
  const verb = next - TOKEN_SIZE;
  let subject = verb;
  while (subject > Math.max(first, verb - LONGEST_SOURCE * TOKEN_SIZE) && gapOf(tokens[subject]) < Gap.pause)
    subject -= TOKEN_SIZE;
  if (subject === verb || gapOf(tokens[subject]) !== Gap.pause || tokens[subject - TOKEN_SIZE] & POSSESSIVE)
    return false;
  return REPORTING_VERBS.includes(lowerCaseAt(sequence, verb));
}

/** Whether a word follows a form of "help" and has an object, as a verb does in "help fund vaccines". */
export function isHelped(sequence: TokenSequence, next: number): boolean {
  return precedesObject(sequence, next) && HELP.test(textAt(sequence, next - 2 * TOKEN_SIZE));
}

/** Whether a word follows "many" or the like as its subject, and is usually a verb or has an object: "some fear that". */
export function followsQuantifier(sequence: TokenSequence, next: number): boolean {
  const after = kindAt(sequence, next);
  const { tokens, first } = sequence;
  const isLikely = verbLevelOf(tokens[next - TOKEN_SIZE]) >= 5;
  if (!isLikely && (after < Kind.determiner || after > Kind.relative)) return false;
  const subject = next - 2 * TOKEN_SIZE;
  const opensClause =
    subject === first || gapOf(tokens[subject]) >= Gap.pause || kindOf(tokens[subject - TOKEN_SIZE]) >= Kind.stopAdverb;
  return opensClause && QUANTIFIER.test(textAt(sequence, subject));
}

/** Whether a word is one of `REPORTING_VERBS`, and follows "court", "judge" or the like. */
export function isRuling(sequence: TokenSequence, next: number): boolean {
  const group = groupOf(sequence.tokens[next - 2 * TOKEN_SIZE]);
  if (group !== Group.institution && group !== Group.office) return false;
  return REPORTING_VERBS.includes(lowerCaseAt(sequence, next - TOKEN_SIZE));
}

/** Whether a word and the one before it are all of a clause after a comma: "rents climb, wages stall". */
export function endsShortClause(sequence: TokenSequence, next: number): boolean {
  const after = kindAt(sequence, next);
  const ends = after > Kind.predicate && after !== Kind.of;
  return ends && gapOf(sequence.tokens[next - 2 * TOKEN_SIZE]) === Gap.pause;
}

/** Whether a sentence's first word is "need", or one of `REQUEST_VERBS` before an object of several words. */
export function isRequest(sequence: TokenSequence, next: number): boolean {
  const word = lowerCaseAt(sequence, next - TOKEN_SIZE);
  if (word === 'need') return true;
  return (
    REQUEST_VERBS.includes(word) &&
    kindAt(sequence, next + TOKEN_SIZE) <= Kind.pluralOrVerb &&
    !hasVerbAhead(sequence, next + TOKEN_SIZE)
  );
}

/** Whether the next word is a singular noun that a verb or a denial follows: "Shared mailbox not showing". */
export function precedesSubject(sequence: TokenSequence, next: number): boolean {
  const [kind, after] = [kindAt(sequence, next), nextTraits(sequence, next + TOKEN_SIZE)];
  if ((kind !== Kind.noun && kind !== Kind.nounOrVerb) || sequence.tokens[next] & CAPITAL) return false;
  return kindOf(after) >= Kind.be
    ? kindOf(after) <= Kind.not
    : verbLevelOf(after) >= 5 && kindOf(after) !== Kind.gerund;
}

/** Whether a word ends its sentence after "and", a determiner and one noun: "I tap save and the app crashes". */
export function startsSecondClause(sequence: TokenSequence, next: number): boolean {
  const { tokens, first } = sequence;
  const and = next - 4 * TOKEN_SIZE;
  if (and < first || kindOf(tokens[and]) !== Kind.and || kindOf(tokens[and + TOKEN_SIZE]) !== Kind.determiner)
    return false;
  return kindAt(sequence, next) === Neighbour.pause;
}

/** Whether a word and the next are "right now". */
export function isRightNow(sequence: TokenSequence, next: number): boolean {
  return lowerCaseAt(sequence, next) === 'now' && lowerCaseAt(sequence, next - TOKEN_SIZE) === 'right';
}

/** Whether a word is "worth", which is a preposition before an amount. */
export function isWorth(sequence: TokenSequence, next: number): boolean {
  return textAt(sequence, next - TOKEN_SIZE) === 'worth';
}

/** Whether the rest of a sentence is an object, with no comma of a list and no verb of its own. */
export function precedesLastObject(sequence: TokenSequence, next: number): boolean {
  const last = Math.min(sequence.end, next + REACH * TOKEN_SIZE);
  let at = next;
  while (at < last && gapOf(sequence.tokens[at]) < Gap.pause) at += TOKEN_SIZE;
  return precedesObject(sequence, next) && endsSentence(sequence, at) && !hasVerbAhead(sequence, next);
}

/** Whether the rest of a clause has a word that is very likely its verb. */
export function hasVerbAhead({ tokens, end }: TokenSequence, next: number): boolean {
  let before: number = Kind.plural;
  for (let at = next, last = Math.min(end, next + REACH * TOKEN_SIZE); at < last; at += TOKEN_SIZE) {
    const traits = tokens[at];
    const kind = kindOf(traits);
    if (gapOf(traits) >= Gap.pause || kind === Kind.conjunction || kind === Kind.to) return false;
    if (kind >= Kind.that && kind <= Kind.relative && kind !== Kind.object) return false;
    if ((kind >= Kind.be && kind <= Kind.modal) || kind === Kind.past) return true;
    const isLikely = verbLevelOf(traits) >= 5 && kind !== Kind.gerund;
    if (isLikely && (before <= Kind.pluralOrVerb || before === Kind.adverb)) return true;
    before = kind;
  }
  return false;
}

/** Whether the next word is likely the verb in "-s" that a clause still lacks: "Army Chief Opens Path". */
export function precedesVerbInS(sequence: TokenSequence, next: number): boolean {
  const second = next + TOKEN_SIZE;
  if (kindAt(sequence, next) !== Kind.pluralOrVerb || verbLevelOf(sequence.tokens[next]) < 3) return false;
  if (verbLevelOf(sequence.tokens[next]) >= 5) return !hasVerbAhead(sequence, second);
  const after = kindAt(sequence, second);
  const goesOn = precedesObject(sequence, second) || after === Kind.singular || after === Kind.particle;
  return goesOn && after !== Kind.participle && !hasVerbAhead(sequence, second);
}
