import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TextAnalysis } from '../../gateway/routes/schemas.ts';
import { count, whole } from '../language/numbers.ts';
import { languageOf, t } from '../language/translate.tsx';
import { termLink } from '../parts/documents.tsx';
import { Columns } from '../parts/layout.tsx';
import { ShowMore } from '../parts/paged-list.tsx';

const TERMS_AT_ONCE = 200;

/** As in docs/formulas.md. */
const FORMULAS: Record<'tf' | 'idf' | 'norm', Record<string, string>> = {
  tf: {
    raw: 'count',
    binary: '1',
    relative: 'count / length',
    log: '1 + log(count)',
    augmented: '0.5 + 0.5 × count / highestCount',
    bm25: 'count / (count + 1.2 × (0.25 + 0.75 × length / meanLength))',
  },
  idf: {
    smooth: 'log((1 + N) / (1 + df)) + 1',
    unsmoothed: 'log(N / df) + 1',
    plain: 'log(N / df)',
    'plus-one': 'log(N / (1 + df))',
    bm25: 'log(1 + (N − df + 0.5) / (df + 0.5))',
    spark: 'log((N + 1) / (df + 1))',
    'gensim-t': 'log((N + 1) / df)',
    none: '1',
  },
  norm: { l2: '√Σ(tf × idf)²', l1: 'Σ|tf × idf|', none: '1' },
};
const LOGARITHMS: Record<string, string> = { e: 'ln', 2: 'log₂', 10: 'log₁₀' };

const digits = (value: number): string => String(Number(value.toFixed(4)));

/** The sum behind one term's weight: each formula, the same with its numbers, and the result. */
export function WorkedWeight({
  analysis,
  term,
  staysInSight,
}: {
  analysis: TextAnalysis;
  term: string;
  staysInSight: boolean;
}): JSX.Element | null {
  const { corpusSize, vector, weighting } = analysis;
  const i = vector.terms.indexOf(term);
  if (i < 0) return null;
  const { formulas, norm, length, highestCount, meanLength } = weighting;
  const [tf, idf] = [weighting.tf[i], weighting.idf[i]];
  const values: Record<string, number> = {
    count: vector.counts[i],
    df: vector.df[i],
    N: Math.max(corpusSize, vector.df[i]),
    length,
    highestCount,
    meanLength,
    tf,
    idf,
    norm,
  };
  const line = (formula: string, result: number, isWorked = true): string => {
    const written = formula.replaceAll('log', LOGARITHMS[formulas.logBase]);
    const worked = written.replace(/[a-z]+/gi, (name) => (name in values ? digits(values[name]) : name));
    return [...new Set([written, isWorked ? worked : written, digits(result)])].join(' = ');
  };
  const lines = {
    tf: line(FORMULAS.tf[formulas.tf], tf),
    idf: line(FORMULAS.idf[formulas.idf], idf),
    norm: line(FORMULAS.norm[formulas.norm], norm, false),
    weight: line('tf × idf / norm', vector.weights[i]),
  };
  return (
    <div class={staysInSight ? 'worked in-sight' : 'worked'}>
      <h3>{t('How the weight of “{term}” is made', { term })}</h3>
      <dl>
        {Object.entries(lines).map(([name, text]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>= {text}</dd>
          </div>
        ))}
      </dl>
      <p class="note">{t('Choose any weight to see its own sum. The norm is taken over all terms of the vector.')}</p>
    </div>
  );
}

export interface WeightProps {
  readonly analysis: TextAnalysis;
  /** The term whose weight is worked out. */
  readonly chosen: string | undefined;
  onChoose(term: string): void;
}

export function WeightColumns({ first }: { first: string }): JSX.Element {
  return <Columns text={[first]} numbers={[t('Count'), 'df', 'idf', t('Weight')]} />;
}

/** The cells of one term, from its name on. */
export function WeightCells({
  analysis: { vector, weighting },
  chosen,
  onChoose,
  term,
}: WeightProps & { term: string }): JSX.Element {
  const i = vector.terms.indexOf(term);
  return (
    <>
      <td>
        <a class="counted" href={termLink(term)} lang={languageOf(term)}>
          {term}
        </a>
      </td>
      <td class="number">{whole(vector.counts[i])}</td>
      <td class="number">{whole(vector.df[i])}</td>
      <td class="number">{weighting.idf[i].toFixed(3)}</td>
      <td class="number">
        <button type="button" class="weight" aria-pressed={term === chosen} onClick={() => onChoose(term)}>
          {vector.weights[i].toFixed(3)}
        </button>
      </td>
    </>
  );
}

export function WholeVector(props: WeightProps): JSX.Element | null {
  const [shown, setShown] = useState(0);
  const { terms, weights } = props.analysis.vector;
  if (terms.length === 0) return null;
  const order = shown > 0 ? [...terms.keys()].sort((a, b) => weights[b] - weights[a]).slice(0, shown) : [];
  return (
    <details class="more" onToggle={({ currentTarget }) => setShown(currentTarget.open ? TERMS_AT_ONCE : 0)}>
      <summary>{t('The vector: {terms}', { terms: count(terms.length, 'term') })}</summary>
      <table class="weights">
        <WeightColumns first={t('Term')} />
        <tbody>
          {order.map((i) => (
            <tr key={terms[i]}>
              <WeightCells {...props} term={terms[i]} />
            </tr>
          ))}
        </tbody>
      </table>
      <ShowMore shown={shown} total={terms.length} noun="term" onMore={() => setShown(4 * shown)} />
    </details>
  );
}
