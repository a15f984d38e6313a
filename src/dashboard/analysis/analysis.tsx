import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TextAnalysis } from '../../gateway/routes/schemas.ts';
import { languageOf, t } from '../language/translate.tsx';
import { Marked } from '../parts/documents.tsx';
import { Check } from '../parts/fields.tsx';
import { Card, Caveat, Empty } from '../parts/layout.tsx';
import { KeywordTable } from './keyword-table.tsx';
import { Neighbors } from './neighbors.tsx';

export interface AnalysisProps {
  readonly analysis: TextAnalysis;
  /** The text before its markup was taken out. */
  readonly received?: string;
  readonly id?: string;
}

/** A text with its keywords marked, the numbers behind them, and its neighbours. */
export function Analysis({ analysis, received, id }: AnalysisProps): JSX.Element {
  const [lit, setLit] = useState<number | undefined>(undefined);
  const [showsReceived, setShowsReceived] = useState(false);
  const { marked } = analysis;
  const differs = received !== undefined && received.trim() !== marked?.text.trim();
  return (
    <div class="columns reading">
      <Card
        title={t('Text')}
        aside={
          marked && differs && <Check label={t('As received')} checked={showsReceived} onChange={setShowsReceived} />
        }
      >
        <Caveat>{marked?.truncated && t('Only the start is shown.')}</Caveat>
        {marked ? (
          <p class="text" lang={languageOf(marked.text)}>
            {showsReceived && differs ? received : <Marked text={marked.text} marks={marked.marks} lit={lit} />}
          </p>
        ) : (
          <Empty title={t('The text is gone')}>{t('The documents topic no longer holds this record.')}</Empty>
        )}
      </Card>
      <KeywordTable analysis={analysis} onLight={setLit} />
      <Neighbors analysis={analysis} id={id} />
    </div>
  );
}
