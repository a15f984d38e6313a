import type { ComponentChildren, JSX } from 'preact';
import type { AlertEvent } from '../../events/alert-event.ts';
import { moment, span } from '../language/times.ts';
import { t } from '../language/translate.tsx';
import { DocumentRow, type Mark } from '../parts/documents.tsx';
import { subjectLink } from '../state/router.ts';
import { TrendHead } from '../views/trends.tsx';

/** An alert names the words that matched as they were written, so they are found letter for letter. */
function marksOf(text: string, matched: readonly string[]): Mark[] {
  if (matched.length === 0) return [];
  const words = matched
    .toSorted((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(`(?<![A-Za-z])(?:${words.join('|')})(?![A-Za-z])`, 'g');
  return Array.from(text.matchAll(pattern), ({ 0: word, index }): Mark => [index, index + word.length]);
}

/** An alert that was given, or one that a rule would have given. */
export function AlertRow({
  alert,
  children,
}: {
  alert: Partial<AlertEvent>;
  children?: ComponentChildren;
}): JSX.Element {
  const { document, trend, storyline, timestamp, redacted } = alert;
  if (document && !redacted) {
    const { title = '', snippet, matched } = document;
    const shown = { ...document, timestamp, titleMarks: marksOf(title, matched), marks: marksOf(snippet, matched) };
    return (
      <DocumentRow document={shown} showsSnippet>
        {(storyline || children) && (
          <p class="meta below">
            {children}
            {storyline && <a href={subjectLink('storylines', storyline.id)}>{t('Open its storyline')}</a>}
          </p>
        )}
      </DocumentRow>
    );
  }
  return (
    <li>
      {trend ? <TrendHead trend={trend} /> : <span class="note">{t('The document has been deleted.')}</span>}
      <span class="meta">{trend ? span(trend.span) : timestamp && moment(timestamp)}</span>
      {children && <p class="meta below">{children}</p>}
    </li>
  );
}
