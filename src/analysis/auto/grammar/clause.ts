import type { TokenSequence } from '../../analyzer.ts';
import { Group, Kind } from '../token.ts';
import { TOKEN_SIZE } from '../word-cache.ts';
import {
  citesSource,
  endsShortClause,
  followsQuantifier,
  followsSingularArticle,
  hasVerbAhead,
  isHelped,
  isRequest,
  isRightNow,
  isRuling,
  isVerbWithObject,
  isWorth,
  precedesAmount,
  precedesInfinitive,
  precedesLastObject,
  precedesObject,
  precedesSubject,
  precedesTime,
  precedesVerbInS,
  precedesVerbWithoutObject,
  precedesYear,
  startsSecondClause,
} from './look-ahead.ts';
import { Form, Neighbour, Role, verbOdds } from './roles.ts';
import { groupOf, lettersOf, nameLevelOf, verbLevelOf } from './traits.ts';

/** A verb within a keyword is worse than a noun left out, so a word in doubt is a verb. */
const LEAST_VERB_ODDS = -0.25;

/** What is known of the clause so far, as bits. */
const AFTER_ADVERB = 1;
const HAS_VERB = 2;
/** The present noun phrase began with "a" or the like. */
const IS_SINGULAR = 4;
const HAS_PLURAL_SUBJECT = 8;
const IN_PREPOSITIONAL_PHRASE = 16;
const IS_DENIED = 32;
/** The latest verb's form, which a verb after "and" repeats, is the bit `VERB_FORM << form`. */
const VERB_FORM = 64;
const VERB_FORMS = 15 * VERB_FORM;
/** It opens its sentence with "as" or the like, so the main clause follows a comma. */
const LEADS = 1024;
/** Its latest verb is "said" or the like, so another may follow. */
const IS_REPORTED = 2048;
/** A comma and "and" have come since its latest verb. */
const MAY_START_ANEW = 4096;
/** It began with "can" or the like, so its verb has the plain form. */
const IS_QUESTION = 8192;
/** Its first word is "what" or the like, so it may be a question. */
const OPENS_WITH_WHAT = 16_384;
/** Its subject is "I", "we" or the like. */
const HAS_PRONOUN = 32_768;

/** By kind: the bits that a word outside keywords keeps, and those that it sets. Branches would be mispredicted. */
const [KEEPS, SETS] = [new Int32Array(64).fill(~AFTER_ADVERB), new Int32Array(64)];
KEEPS.fill(~(AFTER_ADVERB | IS_SINGULAR), Kind.stop);
for (const kind of [Kind.that, Kind.subject, Kind.pluralSubject, Kind.relative, Kind.conjunction]) KEEPS[kind] = 0;
for (const kind of [Kind.adverb, Kind.stopAdverb]) [KEEPS[kind], SETS[kind]] = [~0, AFTER_ADVERB];
for (const kind of [Kind.preposition, Kind.of]) SETS[kind] = IN_PREPOSITIONAL_PHRASE;
for (const kind of [Kind.be, Kind.have, Kind.modal]) [KEEPS[kind], SETS[kind]] = [KEEPS[kind] & ~IS_REPORTED, HAS_VERB];
SETS[Kind.singular] = IS_SINGULAR;
SETS[Kind.pluralSubject] = HAS_PRONOUN;

/** Reads a sentence from left to right, and tells nouns from verbs by their neighbours and by whether it has its verb yet. */
export class Clause {
  /** The kind of the latest word that is not an adverb, or a `Neighbour`. */
  before: number = Neighbour.edge;
  isHeadline = false;
  private state = 0;
  private beforeAnd: number = Neighbour.edge;

  /** The clause has had a negation. */
  get isDenied(): boolean {
    return this.has(IS_DENIED);
  }

  deny(): void {
    this.state |= IS_DENIED;
  }

  startSentence(isHeadline: boolean): void {
    this.isHeadline = isHeadline;
    this.before = Neighbour.edge;
    this.state = 0;
  }

  pause(isPossessive: boolean): void {
    this.before = isPossessive ? Neighbour.possessive : Neighbour.pause;
    this.state &= ~(AFTER_ADVERB | IS_SINGULAR);
    if (this.has(LEADS) && this.has(HAS_VERB) && !isPossessive) this.startSentence(this.isHeadline);
  }

  /** Takes a word that cannot be in a keyword. */
  pass(kind: number): void {
    const { before } = this;
    if (kind === Kind.and) {
      this.beforeAnd = before;
      if (before === Neighbour.pause) this.state |= MAY_START_ANEW;
      const isSubject = !this.has(this.isHeadline ? HAS_VERB | IN_PREPOSITIONAL_PHRASE : HAS_VERB);
      if (before === Neighbour.name && isSubject) this.state |= HAS_PLURAL_SUBJECT;
    }
    const opens = before === Neighbour.edge || before === Kind.conjunction;
    const asks = kind === Kind.modal && (opens || (before === Kind.relative && this.has(OPENS_WITH_WHAT)));
    this.state = (this.state & KEEPS[kind]) | (asks ? IS_QUESTION : SETS[kind]);
    if (before === Neighbour.edge && kind === Kind.conjunction) this.state |= LEADS;
    if (opens && kind === Kind.relative) this.state |= OPENS_WITH_WHAT;
    if (!this.has(AFTER_ADVERB)) this.before = kind;
  }

  /** Takes a word whose role is known. `as` is what it is to the next word. */
  take(as: number): void {
    const isSubject = +(as === Kind.plural) & +!this.has(HAS_VERB | IN_PREPOSITIONAL_PHRASE);
    this.state = (this.state & ~AFTER_ADVERB) | (isSubject * HAS_PLURAL_SUBJECT);
    this.before = as;
  }

  /** Takes a word that the table has only as a noun, or not at all, and returns its role. */
  readNoun(kind: number, traits: number): number {
    const { before } = this;
    // A verb that the table lacks: "would defund".
    const wantsVerb = before === Kind.pluralSubject || (before === Kind.modal && this.has(HAS_VERB));
    if (
      wantsVerb &&
      groupOf(traits) !== Group.fixedTerm &&
      kind === Kind.noun &&
      nameLevelOf(traits) === 0 &&
      !this.isHeadline
    ) {
      return this.takeVerb(Form.plain, Neighbour.pause);
    }
    this.take(kind === Kind.plural ? kind : Kind.noun);
    return Role.noun;
  }

  /** Takes any other word, and returns its role. The next word starts at the token `next`, and `after` is its kind or a `Neighbour`. */
  readonly read = (kind: number, traits: number, after: number, sequence: TokenSequence, next: number): number => {
    const { before } = this;
    if (after === Kind.stopAdverb && lettersOf(traits) === 5 && isRightNow(sequence, next)) return Role.none;
    if (after === Kind.number && lettersOf(traits) === 5 && isWorth(sequence, next)) return Role.none;
    const verbLevel = verbLevelOf(traits);
    const mayBeSubject = !this.has(HAS_VERB) && (kind === Kind.adjectiveOrNoun || kind === Kind.gerund);
    const isBeforeVerb =
      (after === Kind.nounOrVerb || after === Kind.pluralOrVerb) &&
      (verbLevelOf(sequence.tokens[next]) === 7 || (mayBeSubject && precedesVerbInS(sequence, next)));
    const modifies = (after <= Kind.gerund && !isBeforeVerb) || after === Neighbour.name;
    let form: number = Form.plain;
    if (kind === Kind.pluralOrVerb) form = Form.inS;
    else if (kind === Kind.gerund) form = Form.inIng;
    else if (kind >= Kind.participle) form = Form.inEd;
    let odds = verbOdds(form, verbLevel, before, after);
    if (verbLevel > 0) odds += this.oddsInClause(form, traits, after, sequence, next);
    if (kind === Kind.past || (form === Form.inS && groupOf(traits) === Group.speech)) odds += 2;
    // "Flooding Hits Texas", "Billing page is blank".
    const opensSubject = isBeforeVerb || (modifies && after !== Kind.plural && verbLevel < 5 && !this.isHeadline);
    if (form === Form.inIng && before === Neighbour.edge && opensSubject) odds -= isBeforeVerb ? 4 : 2;
    if (before === Neighbour.edge && after <= Kind.adjective && verbLevel > 0)
      odds += oddsAtStart(form, sequence, next);
    // "Consumer spending slows".
    if (form === Form.inIng && before === Kind.noun && isBeforeVerb && !this.has(HAS_VERB)) odds -= 4;
    if (odds > LEAST_VERB_ODDS || (kind === Kind.participle && !modifies)) {
      const role = this.takeVerb(form, after);
      if (after !== Kind.to && groupOf(traits) === Group.speech) this.state |= IS_REPORTED;
      return role;
    }
    // "Naturally occurring acid" is "acid", since "occurring acid" is nothing.
    if (this.has(AFTER_ADVERB) && form >= Form.inIng && modifies && verbLevel > 2) {
      this.take(Neighbour.modifier);
      return Role.none;
    }
    // As in the headlines "Baker International" and "Art Fair Opens", or before "Inc".
    const endsName =
      this.isHeadline &&
      (after === Kind.vague ||
        (isBeforeVerb && after === Kind.pluralOrVerb && before !== Kind.determiner) ||
        (nameLevelOf(traits) > 0 && (before === Kind.noun || before === Neighbour.name)));
    if (
      !modifies &&
      (kind === Kind.adjectiveOrNoun
        ? !this.has(AFTER_ADVERB) &&
          (introducesNoun(before) || (before === Kind.plural && groupOf(traits) === Group.office))
        : kind === Kind.adjective && endsName)
    ) {
      this.take(Kind.noun);
      return Role.noun;
    }
    if (kind === Kind.adjective || kind === Kind.adjectiveOrNoun || kind === Kind.participle) {
      this.take(Neighbour.modifier);
      return kind === Kind.participle ? Role.participle : Role.adjective;
    }
    this.take(form === Form.inS ? Kind.plural : Kind.noun);
    return kind === Kind.gerund && verbLevel > 2 ? Role.gerund : Role.noun;
  };

  private has(bits: number): boolean {
    return (this.state & bits) !== 0;
  }

  private takeVerb(form: number, after: number): number {
    const { before } = this;
    const isTensed = form !== Form.inIng && before !== Kind.be && before !== Kind.not && before !== Kind.to;
    // In "Man Held in Egypt Dies", the verb is still to come.
    if (isTensed && !(this.isHeadline && form === Form.inEd && after === Kind.preposition)) this.state |= HAS_VERB;
    this.state = (this.state & ~(VERB_FORMS | IS_SINGULAR | IS_REPORTED | MAY_START_ANEW)) | (VERB_FORM << form);
    this.take(Neighbour.verb);
    return isTensed ? Role.none : Role.verb;
  }

  /** What the rest of the clause adds to the log odds of a verb. */
  private readonly oddsInClause = (
    form: number,
    traits: number,
    after: number,
    sequence: TokenSequence,
    next: number,
  ): number => {
    const { before, isHeadline } = this;
    const afterNoun = before <= Kind.plural || before === Neighbour.name;
    // "Bush" and "Gates" in a headline.
    let odds = isHeadline ? -nameLevelOf(traits) : 0;
    if (this.has(AFTER_ADVERB)) odds += afterNoun ? 5 : before === Kind.determiner && form < Form.inIng ? 8 : 2;
    // "No longer count".
    if (before === Kind.determiner && this.has(AFTER_ADVERB) && this.isDenied) odds += 3;
    if (before === Kind.and) odds += this.beforeAnd === Neighbour.verb ? 3 : this.has(VERB_FORM << form) ? 1.5 : 0;
    // "An artist living in Rome".
    const followsSingular = afterNoun && before !== Kind.plural && this.has(IS_SINGULAR);
    if (form === Form.inIng && followsSingular && after === Kind.preposition) odds += 2;
    if (form >= Form.inIng) return odds;
    const afterLevel = after <= Kind.past ? verbLevelOf(sequence.tokens[next]) : 0;
    // A noun phrase seldom goes on after a plural, unless the next word is its verb: "prices rise".
    if (form === Form.inS && after === Kind.nounOrVerb) {
      // In "Panel Signals Support", either word could be the verb, so neither may end a keyword.
      const isRival = isHeadline && verbLevelOf(traits) >= Math.max(2, afterLevel - 1);
      odds -= this.has(HAS_VERB) || isRival ? afterLevel / 2 : afterLevel;
    }
    const mayBePast = form === Form.plain && groupOf(traits) === Group.unchanging;
    if (mayBePast && (before === Kind.be || before === Kind.have)) odds += 8;
    if (form === Form.inS && this.has(HAS_VERB) && citesSource(sequence, next)) return odds + 12;
    if (form === Form.plain && before === Neighbour.verb && isHelped(sequence, next)) return odds + 6;
    if (form === Form.plain && before === Kind.determiner && followsQuantifier(sequence, next)) return odds + 10;
    if (!afterNoun) return form === Form.inS ? odds + this.oddsAwayFromSubject(traits, after, sequence, next) : odds;
    if (form === Form.inS && this.has(IS_SINGULAR) && after > Kind.gerund) odds += 4;
    if (form === Form.inS && after === Kind.number && precedesYear(sequence, next)) odds -= 3;
    if (form === Form.plain && before === Kind.plural && followsSingularArticle(sequence, next)) return odds - 6;
    if (after === Kind.vagueAdjective && this.has(HAS_VERB) && precedesTime(sequence, next)) odds -= 3;
    if (mayBePast && before !== Kind.plural) odds += before === Neighbour.name && after === Kind.number ? 4.5 : 2.5;
    const mayRepeatForm = form === Form.plain && before === Kind.plural && this.has(VERB_FORM << form);
    if (mayRepeatForm && endsShortClause(sequence, next)) return odds + 2.5;
    // "Stocks sink, and prices surge".
    if (form === Form.plain && before === Kind.plural && this.has(MAY_START_ANEW) && !hasVerbAhead(sequence, next))
      return odds + 2;
    // "She said Egypt plans to stay".
    const isReported = form === Form.inS && this.has(IS_REPORTED) && !this.has(IN_PREPOSITIONAL_PHRASE);
    if (isReported && precedesInfinitive(sequence, next) && !hasVerbAhead(sequence, next)) return odds + 1.5;
    if (form === Form.inS && this.has(HAS_PRONOUN) && startsSecondClause(sequence, next)) return odds + 2.5;
    if (this.has(HAS_VERB)) return odds - (form === Form.inS ? 1 : 0.5);
    // In "Budget cuts force closures", "force" is the verb and "cuts" is not.
    if (form === Form.plain && before === Kind.plural && isVerbWithObject(sequence, next - TOKEN_SIZE)) return odds + 4;
    // "Court Rules for Acme", unlike "Court Rules" alone.
    if (form === Form.inS && after !== Neighbour.pause && after !== Kind.pluralOrVerb && isRuling(sequence, next))
      odds += 3;
    // "After the Windows update my laptop is slow".
    const endsOpening = form === Form.plain && before === Neighbour.name && this.has(LEADS);
    if (hasVerbAhead(sequence, next)) return odds - (endsOpening && after === Kind.determiner ? 2.5 : 1);
    const mayEndSubject = form === Form.inS && before === Kind.noun && verbLevelOf(traits) < 5;
    if (mayEndSubject && afterLevel > 0 && after < Kind.gerund && isVerbWithObject(sequence, next)) return odds - 4;
    const isAsLikely = !isHeadline && afterLevel >= Math.max(2, verbLevelOf(traits));
    if (form === Form.inS && isAsLikely && precedesVerbWithoutObject(sequence, next)) return odds - 2;
    if (form === Form.inS) return odds + (precedesAmount(sequence, next) ? 4.5 : 2);
    // A team is a plural: "Arsenal sign Brazil striker".
    if (before === Neighbour.name && after === Neighbour.name && !isHeadline) return odds + 3;
    const wantsPlain = this.has(IS_QUESTION) || (this.has(HAS_PLURAL_SUBJECT) && !this.has(IS_SINGULAR));
    return odds + (before === Kind.plural ? 2.5 : wantsPlain ? 3 : 0);
  };

  /** The same for a form in "-s" that follows no noun. */
  private oddsAwayFromSubject(traits: number, after: number, sequence: TokenSequence, next: number): number {
    const { before } = this;
    if (before === Neighbour.pause) {
      // The verb may follow an aside: "the chief, a lawyer, steps down".
      if (!this.has(HAS_VERB) && after !== Neighbour.pause)
        return this.isHeadline || precedesInfinitive(sequence, next) ? 3.5 : 1.5;
      // A comma may stand for "and": "Intel delays plant, plans layoffs".
      return this.has(VERB_FORM << Form.inS) && precedesLastObject(sequence, next) ? 4.5 : 0;
    }
    // The subject was misread, or is a name in "'s": "Witness Says Police Lied", "Trader Joe's sues rival".
    const mayBeSubject = before === Neighbour.modifier || before === Neighbour.verb || before === Neighbour.possessive;
    return mayBeSubject && verbLevelOf(traits) >= 6 && !this.has(HAS_VERB) && precedesObject(sequence, next) ? 6 : 0;
  }
}

/** What it adds to the log odds of a verb that a word opens its sentence, and a noun or an adjective follows. */
function oddsAtStart(form: number, sequence: TokenSequence, next: number): number {
  if (form === Form.plain) return isRequest(sequence, next) ? 8 : 0;
  return form >= Form.inIng && precedesSubject(sequence, next) ? -4 : 0;
}

/** After these, a word that may be an adjective is one: "is public", "warrants exercisable". */
const BEFORE_ADJECTIVES = new Uint8Array(64);
for (const kind of [Kind.be, Kind.and, Kind.not, Kind.conjunction, Kind.stop, Kind.plural]) BEFORE_ADJECTIVES[kind] = 1;

function introducesNoun(before: number): boolean {
  return BEFORE_ADJECTIVES[before] === 0;
}
