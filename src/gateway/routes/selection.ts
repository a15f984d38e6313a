// The parameters by which a route that lists is narrowed to a period and a group.
import { z } from 'zod';
import { type Period, periodBetween } from '../../time/period.ts';
import { type TimeZone, UTC } from '../../time/time-zone.ts';
import { HttpError } from '../http/http-error.ts';

const timeSchema = z
  .string()
  .refine((time) => periodBetween(time, undefined, UTC), 'must be a day or a time in ISO 8601, such as 2026-05-01');

export const selectionShape = {
  from: timeSchema.optional().describe('A day or a time in ISO 8601. Without a zone it is in --time-zone.'),
  to: timeSchema.optional().describe('The end of the period. A day is included.'),
  group: z.string().optional(),
};

export type Selection = Partial<Record<keyof typeof selectionShape, string>>;

export function periodOf({ from, to }: Selection, zone: TimeZone): Period {
  const period = periodBetween(from, to, zone);
  if (!period) throw new HttpError(400, 'INVALID_REQUEST', '"to": must be after "from"', { field: 'to' });
  return period;
}

export type Selector = (document: { readonly time: number; readonly group?: string | undefined }) => boolean;

export function selector(selection: Selection, zone: TimeZone): Selector {
  const [start, end] = periodOf(selection, zone);
  const name = selection.group?.normalize();
  const verdicts = new Map<string | undefined, boolean>();
  const isInGroup = (group: string | undefined): boolean => {
    if (!verdicts.has(group)) verdicts.set(group, group?.normalize() === name);
    return verdicts.get(group) === true;
  };
  return ({ time, group }) => time >= start && time < end && (name === undefined || isInGroup(group));
}
