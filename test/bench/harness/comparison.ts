import { type Check, type Measure, median, type Sample } from './measure.ts';
import { figure, type Row, verdict } from './table.ts';

export interface Contender {
  readonly name: string;
  readonly measure: Measure;
  /** How many times as fast as this one the first contender should be, by the clock and by CPU time alike. */
  readonly target?: number;
  /** The target is a rate, whatever CPU time it takes. */
  readonly byClockOnly?: boolean;
  /** One round is enough, for a slow peer far from its target. */
  readonly once?: boolean;
  /** How far its check may lie from the first contender's, as a share. The default is for the very same result. */
  readonly tolerance?: number;
  /** The figures of the check to compare, where it does different work by design. All by default. */
  readonly compared?: readonly string[];
}

export interface Outcome {
  readonly rows: Row[];
  /** Contenders whose result was not the first one's. */
  readonly disagreements: string[];
}

/** Events keep six significant digits. */
const SAME = 1e-5;

/** The greatest relative difference between two checks. A figure that one side lacks is infinitely far. */
export function differenceOf(ours: Check, theirs: Check, names: readonly string[] = Object.keys(theirs)): number {
  const differences = names.flatMap((name) => {
    const [a, b] = [ours, theirs].map((check) => [check[name] ?? Number.NaN].flat());
    if (a.length !== b.length) return Number.POSITIVE_INFINITY;
    return a.map((value, i) =>
      value === b[i] ? 0 : Math.abs(value - b[i]) / Math.max(Math.abs(value), Math.abs(b[i])),
    );
  });
  return differences.some(Number.isNaN) ? Number.POSITIVE_INFINITY : Math.max(0, ...differences);
}

function mediansOf(samples: readonly Sample[]) {
  const of = (pick: (sample: Sample) => number): number => median(samples.map(pick));
  const extra = Object.keys(samples[0].extra ?? {}).map((name) => [name, of((sample) => sample.extra?.[name] ?? 0)]);
  return {
    rate: of(({ items, seconds }) => items / seconds),
    cpu: of(({ items, cpuSeconds }) => cpuSeconds / items),
    peak: of(({ peakBytes }) => peakBytes),
    extra: Object.fromEntries(extra),
    check: samples[0].check,
  };
}

/** Each contender's medians beside those of the first. */
export function judge(
  contenders: readonly Omit<Contender, 'measure'>[],
  samples: readonly Sample[][],
  unit: string,
): Outcome {
  const medians = samples.map(mediansOf);
  const [ours] = medians;
  const disagreements: string[] = [];
  const rows = contenders.map(({ name, target, byClockOnly, tolerance = SAME, compared }, index): Row => {
    const { rate, cpu, peak, extra, check } = medians[index];
    const row = {
      '': name,
      [`${unit}s a second`]: rate,
      [`CPU µs a ${unit}`]: cpu * 1e6,
      ...extra,
      'peak MB': peak / 1e6,
    };
    if (index === 0) return row;
    const [byClock, byCpu] = [ours.rate / rate, cpu / ours.cpu];
    const judged = target && verdict(figure(target), byClock >= target && (byClockOnly || byCpu >= target));
    let result: string | undefined;
    if (ours.check && check && compared?.length !== 0) {
      const difference = differenceOf(ours.check, check, compared);
      result =
        difference <= SAME
          ? compared?.length === 1
            ? `as many ${compared}`
            : 'same'
          : `within ${figure(difference * 100)}%`;
      if (difference > tolerance) {
        result = 'DIFFERENT';
        disagreements.push(`${name} gave ${JSON.stringify(check)}, against ${JSON.stringify(ours.check)}`);
      }
    }
    return { ...row, 'lead by clock': byClock, 'lead by CPU': byCpu, target: judged, result };
  });
  return { rows, disagreements };
}
