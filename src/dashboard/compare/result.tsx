import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Comparison } from '../../gateway/routes/schemas.ts';
import { DivergingChart } from '../charts/diverging-chart.tsx';
import { count, whole } from '../language/numbers.ts';
import { clock, intervalOf, span } from '../language/times.ts';
import { t } from '../language/translate.tsx';
import { Card, Caveat, Loaded } from '../parts/layout.tsx';
import { useApi } from '../state/resource.ts';
import { withQuery } from '../state/router.ts';

const TERMS_A_SIDE = 12;
const FILE_NAME_LENGTH = 40;

export type Question = { by: string; a: string; b: string; method: string; numbers: string };

function sideName(by: string, { name }: Comparison['a']): string {
  const [first, last = first] = name.split('/');
  const interval = by === 'periods' ? intervalOf(first, last) : undefined;
  return interval ? span(interval) : name;
}

/** The file came in the same answer as the chart, so it has the same numbers however long the page has been open. */
function save({ a, b, csv = '' }: Comparison): void {
  const names = [a, b].map(({ name }) =>
    [...name.replace(/[^\p{L}\p{N}-]+/gu, '_')].slice(0, FILE_NAME_LENGTH).join(''),
  );
  const download = `${a.partial || b.partial ? 'partial-' : ''}comparison-${names.join('-vs-')}.csv`;
  const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function Result({ question }: { question: Question }): JSX.Element {
  const { by } = question;
  const [limit, setLimit] = useState(TERMS_A_SIDE);
  const comparison = useApi<Comparison>(withQuery('compare', { ...question, limit, withCsv: 'true' }), {
    // Either document may be edited or deleted.
    everyMs: by === 'documents' ? 3000 : undefined,
  });
  const time = useMemo(() => Date.now(), [comparison.data]);
  return (
    <Loaded of={comparison}>
      {(data) => {
        const sides = [data.a, data.b];
        const aside = (
          <>
            {t('As of {time}', { time: clock(time) })}
            <button type="button" onClick={comparison.reload}>
              {t('Refresh')}
            </button>
            <button type="button" onClick={() => save(data)}>
              {t('Export CSV')}
            </button>
          </>
        );
        return (
          <Card title={t('The most telling terms')} aside={aside}>
            {sides.map((side, i) => (
              <Caveat key={i}>
                {side.partial &&
                  `${t('The counts of {side} are partial.', { side: sideName(by, side) })} ${side.partial}`}
              </Caveat>
            ))}
            <DivergingChart
              terms={data.terms}
              names={sides.map((side) => sideName(by, side))}
              sizes={sides.map(({ documents }) => (by === 'documents' ? '' : count(documents, 'story')))}
            />
            <p class="pager">
              <span>
                {t('{n} of {total}. The export has them all.', {
                  n: whole(data.terms.filter(({ score }) => score !== 0).length),
                  total: count(data.termCount, 'term'),
                })}
              </span>
              {data.terms.length < data.termCount && (
                <button type="button" onClick={() => setLimit(3 * limit)}>
                  {t('Show more')}
                </button>
              )}
            </p>
          </Card>
        );
      }}
    </Loaded>
  );
}
