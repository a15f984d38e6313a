import type { JSX } from 'preact';
import type { Comparable } from '../../gateway/routes/schemas.ts';
import { instantOf } from '../../time/iso-time.ts';
import { streamZone } from '../language/times.ts';
import { t } from '../language/translate.tsx';
import { DateField, type FieldProps } from '../parts/fields.tsx';

const DEFAULT_LENGTH = 7;

export interface Ends {
  readonly from: string;
  readonly to: string;
}

const wallTime = (time: number): string => new Date(streamZone().wallOf(time)).toISOString().slice(0, 16);

/** The ends of a period as date fields take them: two days, or else two local times. */
export function endsOf(period: string, withHours: boolean): Ends {
  const [first, last = first] = period.split('/');
  const [start, end] = [instantOf(first, streamZone()), instantOf(last, streamZone(), true)];
  if (Number.isNaN(start + end)) return { from: '', to: '' };
  return withHours
    ? { from: wallTime(start), to: wallTime(end) }
    : { from: streamZone().dateOf(start), to: streamZone().dateOf(end - 1) };
}

export function periodOf({ from, to }: Ends): string {
  return from === to ? from : `${from}/${to}`;
}

/** The latest few days with documents, and as many before them. Within one day, trend windows take their place. */
export function latestPeriods(windows: Comparable['windows']): string[] {
  const endsIn = (withHours: boolean): Ends[] => windows.map(({ start, end }) => endsOf(`${start}/${end}`, withHours));
  const days = [...new Map(endsIn(false).map((day) => [day.from, day])).values()];
  const units = days.length > 1 ? days : endsIn(true);
  const length = Math.min(DEFAULT_LENGTH, Math.floor(units.length / 2));
  const until = (last: number): string => periodOf({ from: units[last - length + 1].from, to: units[last].to });
  return length > 0 ? [until(units.length - 1), until(units.length - 1 - length)] : [];
}

export function PeriodFields({
  label: side,
  value,
  withHours,
  onChange,
}: FieldProps & { withHours: boolean }): JSX.Element {
  const { from, to } = endsOf(value, withHours);
  const change = (ends: Ends): void => {
    if (ends.from && ends.to) onChange(periodOf(ends));
  };
  return (
    <div class="period" key={withHours}>
      <DateField
        label={t('{side} from', { side })}
        value={from}
        onChange={(next) => change({ from: next, to: [next, to].sort()[1] })}
      />
      <DateField
        label={t('{side} to', { side })}
        value={to}
        onChange={(next) => change({ from: from && from < next ? from : next, to: next })}
      />
    </div>
  );
}
