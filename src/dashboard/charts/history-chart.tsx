import type { JSX } from 'preact';
import type { TermHistory } from '../../gateway/routes/schemas.ts';
import { count, percent, whole } from '../language/numbers.ts';
import { type Interval, span } from '../language/times.ts';
import { t } from '../language/translate.tsx';
import { BarChart, type ChartBar } from './bar-chart.tsx';

/** A bar for each trend window that has documents. Windows with none take no room, so months of silence do no harm. */
export function historyBars(history: TermHistory, marked?: Interval): (ChartBar & TermHistory[number])[] {
  const isMarked = ({ start, end }: Interval): boolean => !marked || (end > marked.start && start < marked.end);
  return history.map((point) => ({ ...point, value: point.count, isMarked: isMarked(point) }));
}

export function HistoryChart({ history, marked }: { history: TermHistory; marked?: Interval }): JSX.Element {
  const bars = historyBars(history, marked);
  const last = bars.findLastIndex(({ isMarked }) => isMarked);
  return (
    <BarChart
      bars={bars}
      label={t('Stories in each trend window')}
      first={marked && last >= 0 ? last : undefined}
      describe={(bar) => [
        span(bar),
        `${t('{n} of {total}', { n: whole(bar.count), total: count(bar.stories, 'story') })} (${percent(bar.count / (bar.stories || 1))})`,
      ]}
    />
  );
}
