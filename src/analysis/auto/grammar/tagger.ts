import type { TokenSequence } from '../../analyzer.ts';
import { Gap, Group, Kind } from '../token.ts';
import { ALL_CAPITALS, CAPITAL, NO_TERM, POSSESSIVE, SYLLABIC, TOKEN_SIZE } from '../word-cache.ts';
import { isNamedPeriod } from './amounts.ts';
import { Clause } from './clause.ts';
import { isInCompanyName, isInTicker } from './company-names.ts';
import { asFixedTerm, mayBeFixedTerm, startsFixedTerm } from './fixed-terms.ts';
import {
  dropLoneSyllables,
  dropMasks,
  isDeniedSoon,
  isFirstName,
  isInDenial,
  isLack,
  partList,
  ratesWordBefore,
  startsKoreanPhrase,
} from './korean-rules.ts';
import { goesOnAfterOwner, joinsNames } from './name-joiners.ts';
import { casingOf, isNameInHeadline, linkOf, numberStartsName, roleInName, takesNumber } from './name-rules.ts';
import { Neighbour, Role } from './roles.ts';
import { dropRowLabels } from './row-labels.ts';
import { Casing, Link, TaggedWords } from './tagged-words.ts';
import {
  asName,
  frequencyOf,
  gapOf,
  groupOf,
  isPlural,
  joinedTraits,
  kindOf,
  nameLevelOf,
  nextTraits,
  withKind,
} from './traits.ts';

/** A longer text has enough nouns, so its verbs are never keywords. */
const MOST_TOKENS_FOR_VERBS = 40;

/** Finds the role of each word in its sentence, and the noun phrases and names that they make. */
export class Tagger {
  /** Each `tag` overwrites them. */
  readonly words: TaggedWords;
  private readonly clause = new Clause();

  constructor(mostTokens: number) {
    this.words = new TaggedWords(mostTokens);
  }

  /** An arrow function, as in `Clause`, so that V8 can treat the arrays of a sole tagger as constants. */
  readonly tag = (sequence: TokenSequence): void => {
    const { tokens, first, end } = sequence;
    const { clause, words } = this;
    const { starts, positions, roles, casings, beforeOf, termStarts, links } = words;
    const leastRole = end - first > MOST_TOKENS_FOR_VERBS * TOKEN_SIZE ? Role.adjective : Role.verb;
    words.size = 0;
    let position = 0;
    /** Where the latest word of a noun phrase ended. */
    let phraseEnd = -1;
    let allTraits = 0;
    let figures = 0;
    for (let start = first, at = first; start < end; start = at, position++) {
      let traits = tokens[start];
      for (at += TOKEN_SIZE; at < end && gapOf(tokens[at]) <= Gap.hyphen; at += TOKEN_SIZE) {
        traits = joinedTraits(traits, tokens[at]);
      }
      if (at < end && mayBeFixedTerm(traits, tokens[at]) && startsFixedTerm(sequence, start, clause.before)) {
        traits = asFixedTerm(traits, tokens[at]);
        at += TOKEN_SIZE;
      }
      let gap = gapOf(traits);
      const followsOwner = gap === Gap.pause && start > first && (tokens[start - TOKEN_SIZE] & POSSESSIVE) !== 0;
      const isInOwnersName = followsOwner && phraseEnd === start && goesOnAfterOwner(words, sequence, start);
      if (isInOwnersName) {
        gap = Gap.space;
        if (!clause.isHeadline) casings[words.size - 1] = Casing.name;
      }
      if (gap >= Gap.sentence || start === first) clause.startSentence(isHeadline(tokens, start, end));
      else if (gap >= Gap.pause) clause.pause(followsOwner);
      if (gap >= Gap.pause) phraseEnd = -1;
      if (kindOf(traits) === Kind.number && numberStartsName(sequence, start, at, clause)) traits = asName(traits);
      else if (kindOf(traits) === Kind.unit && phraseEnd === start && isNamedPeriod(words, sequence, start))
        traits = withKind(traits, Kind.noun);
      const kind = kindOf(traits);
      if (kind > Kind.predicate) {
        figures += +(kind === Kind.number);
        if (kind === Kind.number && phraseEnd === start && takesNumber(words, sequence, start, at)) {
          this.addNumber(tokens, start, at);
          phraseEnd = at;
          continue;
        }
        if (kind >= Kind.stop || (traits & (CAPITAL | SYLLABIC)) === 0) {
          if (kind === Kind.and && traits & SYLLABIC && phraseEnd === start) partList(words);
          clause.pass(kind);
          // By default, a negation is the only function word with a term.
          if (kind >= Kind.stop && tokens[start + 1] !== NO_TERM) clause.deny();
          continue;
        }
      }
      const next = nextTraits(sequence, at);
      const previous = phraseEnd === start ? words.traits[words.size - 1] : 0;
      let casing: number = Casing.plain;
      if (traits & CAPITAL)
        casing = clause.isHeadline ? Casing.headline : casingOf(sequence, start, traits, clause.before, previous, next);
      let role: number;
      if (isInOwnersName || (casing === Casing.headline && isInCompanyName(sequence, start, at, gap >= Gap.bracket))) {
        clause.take(Neighbour.name);
        role = Role.noun;
        traits = withKind(traits, Kind.noun);
      } else if (kind === Kind.vague && isFirstName(sequence, start, clause.before, next)) {
        role = clause.readNoun(Kind.noun, traits);
      } else if (kind >= Kind.action) {
        role = this.readRare(traits, casing, previous, next);
        // In a short text, a Korean adjective joins its noun: 불친절한 직원.
        const isModifier = kind === Kind.vagueAdjective && traits & SYLLABIC && leastRole === Role.verb;
        if (isModifier && !isDeniedSoon(sequence, at) && !ratesWordBefore(sequence, start)) role = Role.adjective;
      } else if (
        casing === Casing.name ||
        (casing === Casing.headline && isNameInHeadline(sequence, start, traits, clause.before))
      ) {
        role = this.readName(traits, previous, next);
      } else if (kind <= Kind.loanword) role = clause.readNoun(kind, traits);
      // A Korean gerund only ends a phrase: 거리 두기.
      else if (kind === Kind.gerund && traits & SYLLABIC)
        role = previous ? clause.readNoun(Kind.noun, traits) : Role.none;
      else role = clause.read(kind, traits, this.neighbourOf(next), sequence, at);
      if (leastRole !== Role.verb && isRemark(traits, role, casing)) continue;
      if (role < leastRole || (traits & ALL_CAPITALS && isInTicker(sequence, start))) continue;
      const word = words.size++;
      starts[word] = start;
      positions[word] = position;
      roles[word] = role;
      casings[word] = casing;
      words.traits[word] = traits;
      allTraits |= traits;
      beforeOf[word] = +(kindOf(next) === Kind.of);
      termStarts[word + 1] = termStarts[word];
      words.addTokens(tokens, start, at);
      let link: number = Link.none;
      if (role > Role.verb) {
        if (isInOwnersName) link = Link.name;
        else if (phraseEnd === start) link = startsKoreanPhrase(traits, previous) ? Link.none : linkOf(words, next);
        else if (
          phraseEnd >= start - 2 * TOKEN_SIZE &&
          phraseEnd > 0 &&
          (traits & CAPITAL || nameLevelOf(traits) === 3 || groupOf(traits) === Group.expressionEnd)
        ) {
          link = joinsNames(words, sequence) ? Link.name : Link.none;
        }
      }
      links[word] = link;
      phraseEnd = role > Role.verb ? at : -1;
      if (leastRole !== Role.verb) continue;
      if (role <= Role.adjective) this.addNegation(sequence);
      else if (traits & SYLLABIC && isLack(sequence, at)) words.ends[word] += TOKEN_SIZE;
    }
    links[words.size] = Link.none;
    words.allWords = position;
    dropRowLabels(words, sequence, figures);
    if (leastRole !== Role.verb || !(allTraits & SYLLABIC)) return;
    dropMasks(words, sequence);
    dropLoneSyllables(words);
  };

  private addNumber(tokens: Int32Array, start: number, end: number): void {
    const { clause, words } = this;
    const word = words.size - 1;
    words.addTokens(tokens, start, end);
    words.traits[word] = joinedTraits(words.traits[word], tokens[start], Group.withNumber);
    if (!clause.isHeadline) words.casings[word] = Casing.name;
    clause.take(Neighbour.name);
  }

  private neighbourOf(traits: number): number {
    const isName = traits & CAPITAL && (!this.clause.isHeadline || nameLevelOf(traits) >= 2);
    return isName && kindOf(traits) < Kind.action ? Neighbour.name : kindOf(traits);
  }

  private readName(traits: number, previous: number, next: number): number {
    const kind = kindOf(traits);
    // "Japanese" alone is no keyword, nor is "Canadian" before "dollars", but it may end a name.
    const endsName = previous & CAPITAL && (next & CAPITAL || kindOf(next) > Kind.gerund);
    const isAdjective =
      kind === Kind.adjective
        ? nameLevelOf(traits) === 3 || frequencyOf(traits) === 0
        : kind === Kind.adjectiveOrNoun && kindOf(next) === Kind.unit;
    if (isAdjective && !endsName) {
      this.clause.take(Neighbour.modifier);
      return Role.adjective;
    }
    this.clause.take(isPlural(traits) ? Kind.plural : Neighbour.name);
    return Role.noun;
  }

  /** The role of a Korean verb, or of a word that is part of a keyword only within a name. */
  private readRare(traits: number, casing: number, previous: number, next: number): number {
    const { clause } = this;
    const kind = kindOf(traits);
    let role: number = kind <= Kind.predicate || isInDenial(traits, clause.before, next) ? Role.verb : Role.none;
    if (kind > Kind.predicate && casing !== Casing.plain)
      role = roleInName(traits, casing, clause.before, previous, next);
    if (role > Role.verb) clause.take(role === Role.noun ? Neighbour.name : Neighbour.modifier);
    else clause.pass(kind);
    return role;
  }

  /** A word that is denied is shown with its denial, or not at all: "not safe", 안 돼요, 좋지 않아요. */
  private addNegation({ tokens, first, end }: TokenSequence): void {
    const { starts, ends, roles, size } = this.words;
    const word = size - 1;
    const [start, next] = [starts[word], ends[word]];
    const previous =
      start > first && gapOf(tokens[start]) <= Gap.pause ? kindOf(tokens[start - TOKEN_SIZE]) : Kind.stop;
    const following = next < end && gapOf(tokens[next]) <= Gap.pause ? kindOf(tokens[next]) : Kind.stop;
    const followsNegator = previous === Kind.negator && gapOf(tokens[start]) < Gap.pause;
    const precedesNoun = roles[word] === Role.adjective && following <= Kind.gerund && gapOf(tokens[next]) < Gap.pause;
    if (precedesNoun && !followsNegator) return;
    const precedesNegator = following === Kind.negator && gapOf(tokens[next]) < Gap.pause;
    if (kindOf(tokens[start]) === Kind.negator) ends[word] += TOKEN_SIZE;
    else if (followsNegator || previous === Kind.not) starts[word] -= TOKEN_SIZE;
    else if (precedesNegator) ends[word] += TOKEN_SIZE;
    else if (this.clause.isDenied) roles[word] = Role.none;
  }
}

const isRemark = (traits: number, role: number, casing: number): boolean =>
  groupOf(traits) === Group.remark && role !== Role.noun && casing !== Casing.name;

/** Whether all but the function words of a sentence have capitals. */
function isHeadline(tokens: Int32Array, first: number, end: number): boolean {
  let capitals = 0;
  for (let at = first; at < end && (at === first || gapOf(tokens[at]) < Gap.sentence); at += TOKEN_SIZE) {
    if (tokens[at] & CAPITAL) capitals++;
    else if (kindOf(tokens[at]) < Kind.vague && gapOf(tokens[at]) > Gap.hyphen) return false;
  }
  return capitals > 1;
}
