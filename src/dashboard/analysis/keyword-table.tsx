import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TextAnalysis } from '../../gateway/routes/schemas.ts';
import { count } from '../language/numbers.ts';
import { languageOf, t } from '../language/translate.tsx';
import { termLink } from '../parts/documents.tsx';
import { Bar, Card, Empty } from '../parts/layout.tsx';
import { WeightCells, WeightColumns, WholeVector, WorkedWeight } from './weights.tsx';

function productOf(factors: Record<string, number>): string {
  return Object.entries(factors)
    .map(([name, factor]) => `${name} ${factor.toFixed(2)}`)
    .join(' × ');
}

/** A phrase has a line for each of its words, since those are what is counted. */
export function KeywordTable({
  analysis,
  onLight,
}: {
  analysis: TextAnalysis;
  onLight(keyword?: number): void;
}): JSX.Element {
  const { keywords, corpusSize, vector } = analysis;
  const [picked, onChoose] = useState<string | undefined>(undefined);
  const chosen = [picked, keywords[0]?.words[0]?.term, vector.terms[0]].find(
    (term) => term !== undefined && vector.terms.includes(term),
  );
  const weights = { analysis, chosen, onChoose };
  return (
    <Card title={t('Keywords')} aside={`N = ${count(corpusSize, 'document')}`}>
      {keywords.length === 0 ? (
        <Empty title={t('No keywords')}>{t('The text holds only stop words, or no words at all.')}</Empty>
      ) : (
        <table class="keywords weights">
          <WeightColumns first={t('Keyword and its terms')} />
          {keywords.map(({ term, score, words, factors }, i) => (
            <tbody
              key={term}
              onPointerEnter={() => onLight(i)}
              onPointerLeave={() => onLight()}
              onFocusIn={() => onLight(i)}
              onFocusOut={() => onLight()}
            >
              <tr>
                <th scope="rowgroup" colSpan={5}>
                  <div class="spread">
                    <a href={termLink(term, { counted: words.map((each) => each.term) })} lang={languageOf(term)}>
                      {term}
                    </a>
                    <span class="score" title={factors ? productOf(factors) : t('The score when the document arrived')}>
                      <Bar share={score / keywords[0].score} />
                      {t('score {n}', { n: score.toFixed(3) })}
                    </span>
                  </div>
                </th>
              </tr>
              {words.map((word, row) => (
                <tr key={row}>
                  <WeightCells {...weights} term={word.term} />
                </tr>
              ))}
            </tbody>
          ))}
        </table>
      )}
      <WholeVector {...weights} />
      {chosen !== undefined && <WorkedWeight analysis={analysis} term={chosen} staysInSight={picked !== undefined} />}
    </Card>
  );
}
