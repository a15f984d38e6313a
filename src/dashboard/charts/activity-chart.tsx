import type { JSX } from 'preact';
import { count } from '../language/numbers.ts';
import { intervalOf, span } from '../language/times.ts';
import { t } from '../language/translate.tsx';
import { Card } from '../parts/layout.tsx';
import { daysLink } from '../parts/scope-bar.tsx';
import { go } from '../state/router.ts';
import type { Scope } from '../state/scope.ts';
import { BarChart } from './bar-chart.tsx';

const MOST_BARS = 120;
/** With fewer, the chart would tell nothing that the dates above it do not. */
const LEAST_DAYS = 4;

/** Shows where the period lies among all days that have documents, and lets the user pick another. */
export function ActivityChart({ scope: { selection, activity } }: { scope: Scope }): JSX.Element | null {
  const { from = '0', to = '9' } = selection;
  const days = activity.data?.days ?? [];
  if (days.length < LEAST_DAYS) return null;
  const perBar = Math.ceil(days.length / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(days.length / perBar) }, (_, i) => {
    const own = days.slice(i * perBar, (i + 1) * perBar);
    const [first, last] = [own[0].day, own[own.length - 1].day];
    const value = own.reduce((sum, { documents }) => sum + documents, 0);
    return { first, last, value, isMarked: last >= from.slice(0, 10) && first <= to };
  });
  const marked = bars.findLastIndex(({ isMarked }) => isMarked);
  return (
    <Card title={t('Documents by day')} aside={t('Choose a bar to see its news')}>
      <div class="card-body activity">
        <BarChart
          bars={bars}
          label={t('Documents by day')}
          first={marked < 0 ? undefined : marked}
          describe={({ first, last, value }) => {
            const interval = intervalOf(first, last);
            return [interval ? span(interval) : first, count(value, 'document')];
          }}
          onOpen={({ first, last }) => go(daysLink(first, last))}
        />
      </div>
    </Card>
  );
}
