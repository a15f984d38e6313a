import type { JSX } from 'preact';
import type { Comparison } from '../../gateway/routes/schemas.ts';
import { whole } from '../language/numbers.ts';
import { languageOf, t } from '../language/translate.tsx';
import { termLink } from '../parts/documents.tsx';
import { Empty } from '../parts/layout.tsx';

export interface DivergingChartProps {
  readonly terms: Comparison['terms'];
  /** Of A and of B. */
  readonly names: readonly string[];
  readonly sizes: readonly string[];
}

/** A's terms reach to the left, under its name, and B's to the right. */
export function DivergingChart({ terms, names, sizes }: DivergingChartProps): JSX.Element {
  const telling = terms.filter(({ score }) => score !== 0);
  if (telling.length === 0) return <Empty title={t('No term sets them apart')}>{t('Choose two that differ.')}</Empty>;
  const largest = Math.max(...telling.map(({ score }) => Math.abs(score)));
  return (
    <div class="diverging">
      <div class="sides">
        {['a', 'b'].map((side, i) => (
          <p key={side} class={side}>
            <span class="note">
              {t('Typical of {side}', { side: side.toUpperCase() })}
              {sizes[i] && ` · ${sizes[i]}`}
            </span>
            <strong lang={languageOf(names[i])}>{names[i]}</strong>
          </p>
        ))}
      </div>
      <ol>
        {telling.map(({ term, score, countA, countB }) => (
          <li key={term} class={score > 0 ? 'a' : 'b'}>
            <span class="label">
              <a href={termLink(term)} lang={languageOf(term)}>
                {term}
              </a>
              <small>{t('{a} in A, {b} in B', { a: whole(countA), b: whole(countB) })}</small>
            </span>
            <span class="reach">
              <span style={{ '--share': Math.abs(score) / largest }} />
              {score.toFixed(2).replace('-', '−')}
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}
