import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TextAnalysis } from '../../gateway/routes/schemas.ts';
import { Analysis } from '../analysis/analysis.tsx';
import { t } from '../language/translate.tsx';
import { Heading, Problem } from '../parts/layout.tsx';
import { useQuestion } from '../state/question.ts';

/** Outlives the view, so that the way back from a neighbour finds the text again. */
let draft = '';

export function AnalyzeView(): JSX.Element {
  const [text, setText] = useState(draft);
  const { data, error } = useQuestion<TextAnalysis>(text.trim() ? 'analyze' : undefined, JSON.stringify({ text }));
  draft = text;
  return (
    <>
      <Heading title={t('Analyze')} note={t('Try a text against the stream. It is not counted or stored.')} />
      <div class="stack">
        <textarea
          aria-label={t('Text to analyze')}
          rows={6}
          placeholder={t('Paste or type Korean or English text. Its keywords and neighbours appear below.')}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        {error && <Problem>{error.message}</Problem>}
        {data && <Analysis analysis={data} />}
      </div>
    </>
  );
}
