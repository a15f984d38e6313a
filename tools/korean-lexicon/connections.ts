import { COST_UNIT, Left, Right } from '../../src/analysis/auto/korean/lexicon.ts';
import { COUNTING_WORDS } from '../../src/analysis/auto/korean/word-lists.ts';
import type { Classes, WordClass } from './classes.ts';
import { CONSONANT_STEM, fusedJointOf, isFused, Joint, WORD_END } from './conjugation.ts';
import type { LanguageModel, Morpheme } from './language-model.ts';

/** One side of an entry: its class, and how it ends or how what it follows must end. */
export interface Side {
  readonly wordClass: WordClass;
  readonly joints: number;
}

const NOUN = '(?:NN[GPB]|syllable|XSN|NP|XR)';
/**
 * The chance that no space is written between two morphemes, by the first line that fits "FORM/GROUP FORM/GROUP". The
 * language model knows nothing of spaces. Standard spelling wants one wherever the chance is small.
 */
const TOUCHING: [RegExp, number][] = [
  [/ \/mark$/, 0],
  // No particle follows these, whatever little the language model gives it.
  [/^[이을은도의]\/J .*\/(?:J|VCP|XS.)$/, 0.01],
  [/ .*\/(?:J|E|EP|ET[MN]|VCP)$/, 0.999],
  // 하다 after a rare noun, which is written ?, nearly always makes a verb.
  [/^\?\/NNG .*\/XSA$/, 0.2],
  [/ .*\/XS/, 0.99],
  [/^\/mark /, 0],
  [/\/XPN /, 0.97],
  [/\/SN .*\/(?:NNB|NR)$/, 0.97],
  [/\/SN /, 0.5],
  [/\/NR .*\/(?:NNB|NR)$/, 0.2],
  [/\/MM .*\/NNB$/, 0.2],
  [/^어\/E .*\/VX$/, 0.6],
  [/^[안못]\/MA .*\/V[VA]$/, 0.4],
  [/\/ETM .*\/(?:NNB|VX)$/, 0.2],
  [/\/E .*\/VX$/, 0.1],
  [new RegExp(`/${NOUN} .*/syllable$`), 0.3],
  [new RegExp(`/${NOUN} .*/(?:NN[GP]|XPN)$`), 0.3],
  [new RegExp(`/${NOUN} .*/NNB$`), 0.2],
  [new RegExp(`/${NOUN} .*/V[VAX]$`), 0.1],
  [/\/J .*\/(?:NN[GP]|syllable)$/, 0.015],
  [/\/MM /, 0.08],
  [/\/IC | .*\/(?:IC|MM)$/, 0.005],
  [/./, 0.03],
];
/** Of a particle in the wrong form, as in 책가. */
const CLASH = 0.0005;
/** That what looks like a modifier or a number is none, or belongs to a later word. */
const NO_MODIFIER = 0.03;
/** Of an adjective with no ending, as chat has it: 아쉽. */
const BARE_STEM = 0.002;
/** How a fused stem ends if it holds the whole of its ending. */
const FUSED_ENDS: Record<number, number> = {
  [Joint.withN]: Joint.consonant,
  [Joint.withL]: Joint.rieul,
  [Joint.withM]: Joint.consonant,
  [Joint.withEo]: Joint.vowel,
  [Joint.withPast]: CONSONANT_STEM,
};

export function costOf(chance: number): number {
  return Math.round(-Math.log(chance) / COST_UNIT);
}

/** Numbers the sides of entries, and works out the cost of each pair. */
export class Connections {
  private readonly classes: Classes;
  private readonly endings: readonly Morpheme[];
  /** No side stands for the space. */
  private readonly lefts: (Side | undefined)[] = [];
  private readonly rights: (Side | undefined)[] = [];
  private readonly ids = new Map<string, number>();
  private readonly fusedChances = new Map<string, number>();
  /** By right class, then left class. */
  private readonly touching: number[][];

  constructor(model: LanguageModel, classes: Classes) {
    this.classes = classes;
    this.endings = model.morphemes.filter(({ tag, form }) => tag.startsWith('E') && fusedJointOf(form));
    const name = ({ members, group }: WordClass): string =>
      `${members.length > 1 ? (members[0].form === '' ? '?' : '') : members[0].form}/${group}`;
    this.touching = classes.rights.map((right) =>
      classes.lefts.map((left) => TOUCHING.find(([pair]) => pair.test(`${name(right)} ${name(left)}`))?.[1] ?? 0),
    );
    const [noun, number] = [model.get('', 'NNG'), model.get('', 'SN')];
    this.lefts[Left.unknown] = { wordClass: classes.leftOf(noun), joints: WORD_END };
    this.rights[Right.number] = { wordClass: classes.rightOf(number), joints: WORD_END };
    this.rights[Right.noun] = { wordClass: classes.rightOf(noun), joints: WORD_END };
    this.rights[Right.vowelNoun] = { wordClass: classes.rightOf(noun), joints: Joint.vowel };
    this.rights[Right.rieulNoun] = { wordClass: classes.rightOf(noun), joints: Joint.rieul };
    this.rights[Right.consonantNoun] = { wordClass: classes.rightOf(noun), joints: Joint.consonant };
    for (const [id, side] of this.lefts.entries()) if (side) this.ids.set(keyOf('left', side), id);
    for (const [id, side] of this.rights.entries()) if (side) this.ids.set(keyOf('right', side), id);
  }

  leftId(side: Side): number {
    return this.idOf(keyOf('left', side), this.lefts, side);
  }

  rightId(side: Side): number {
    return this.idOf(keyOf('right', side), this.rights, side);
  }

  /** The chance that a stem of a class takes any of the endings that would give it a fused joint. */
  fusedChance(stem: WordClass, joint: number): number {
    const key = `${stem.index} ${joint}`;
    const chance =
      this.fusedChances.get(key) ??
      sum(this.endings, (ending) => (fusedJointOf(ending.form) === joint ? this.classes.chance(stem, ending) : 0));
    this.fusedChances.set(key, chance);
    return chance;
  }

  /** See `StoredLexicon.connections`. */
  table(): { connections: Int8Array; rightIds: number } {
    const costs = Array.from(this.lefts, (left) =>
      Array.from(this.rights, (right, id) => {
        const lift = right ? this.lift(right, left) : left ? this.liftAfterSpace(left, id) : 1;
        return Math.max(-128, Math.min(127, costOf(lift)));
      }),
    );
    return { connections: Int8Array.from(costs.flat()), rightIds: this.rights.length };
  }

  private idOf(key: string, sides: (Side | undefined)[], side: Side): number {
    const id = this.ids.get(key) ?? sides.push(side) - 1;
    this.ids.set(key, id);
    return id;
  }

  /** With no left side, the chance that the word ends. */
  private lift(right: Side, left: Side | undefined): number {
    const { classes } = this;
    const { wordClass, joints } = right;
    if (isFused(joints)) {
      const whole = this.endings.filter(({ form }) => form.length === 1 && fusedJointOf(form) === joints);
      const afterWhole = sum(whole, (ending) => {
        const side = { wordClass: classes.rightOf(ending), joints: FUSED_ENDS[joints] ?? 0 };
        return classes.chance(wordClass, ending) * this.lift(side, left);
      });
      const rest = left && left.joints & joints ? classes.lift(wordClass, left.wordClass) : 0;
      return (afterWhole + rest) / this.fusedChance(wordClass, joints);
    }
    const touching = this.touching[wordClass.index];
    if (!left) {
      if (!(joints & WORD_END)) return wordClass.group === 'VA' && joints & Joint.beforeSeup ? BARE_STEM : 0;
      return sum(classes.lefts, (next) => classes.lift(wordClass, next) * next.share * (1 - touching[next.index]));
    }
    const fit = left.joints & joints ? 1 : left.joints & WORD_END && joints & WORD_END ? CLASH : 0;
    return fit * classes.lift(wordClass, left.wordClass) * touching[left.wordClass.index];
  }

  /** The mean over the classes that a right id without a side stands for. */
  private liftAfterSpace({ wordClass, joints }: Side, right: number): number {
    if (!(joints & WORD_END)) return 0;
    const { classes, touching } = this;
    const spaced = (before: WordClass): number => 1 - touching[before.index][wordClass.index];
    const weight = (before: WordClass): number =>
      right === Right.space || rightOfWordEnd(before) === right ? 1 : right >= Right.afterModifier ? NO_MODIFIER : 0;
    return sum(
      classes.rights,
      (before) => weight(before) * before.share * classes.lift(before, wordClass) * spaced(before),
    );
  }
}

function rightOfWordEnd({ group, members }: WordClass): number {
  if (/^(?:NR|SN)$/.test(group) || (group === 'MM' && COUNTING_WORDS.includes(members[0].form)))
    return Right.afterNumber;
  if (/^(?:ETM|MM)$/.test(group)) return Right.afterModifier;
  if (group === 'J' && members[0].form === '을') return Right.afterObject;
  return new RegExp(`^(?:${NOUN}|mark)$`).test(group) || members[0].form === '의' ? Right.afterNoun : Right.afterPhrase;
}

function keyOf(direction: string, { wordClass, joints }: Side): string {
  return `${direction} ${wordClass.index} ${joints}`;
}

function sum<T>(items: readonly T[], termOf: (item: T) => number): number {
  return items.reduce((total, item) => total + termOf(item), 0);
}
