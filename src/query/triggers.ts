import type { Condition } from './query.ts';

/** Lists of keys. A document sets it off if it holds a key of each list, so one with no lists is always set off. */
export type Trigger = readonly (readonly string[])[];

/** AND multiplies the triggers of its operands, up to this many. */
const MOST_COMBINED = 16;

/** Every document that meets the condition sets off one of these. */
export function triggersOf(condition: Condition): Trigger[] {
  switch (condition.kind) {
    case 'words':
      return condition.spellings.map(({ needs }) => needs);
    case 'group':
    case 'author':
      return [[[condition.key]]];
    case 'not':
      return [[]];
    case 'or':
      return condition.operands.flatMap(triggersOf);
    case 'and':
      return condition.operands
        .map(triggersOf)
        .sort((a, b) => a.length - b.length)
        .reduce((all, next) => {
          if (all.some((trigger) => trigger.length === 0) && next.length > 1) return next;
          if (all.length * next.length > MOST_COMBINED) return all;
          return all.flatMap((trigger) => next.map((other) => [...trigger, ...other]));
        });
  }
}
