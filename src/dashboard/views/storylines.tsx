import type { JSX } from 'preact';
import type { StorylineDetail, StorylineList } from '../../gateway/routes/storyline-schemas.ts';
import { type ChartBar, Sparkline } from '../charts/bar-chart.tsx';
import { count, whole } from '../language/numbers.ts';
import { between } from '../language/times.ts';
import { languageOf, t } from '../language/translate.tsx';
import { Keywords } from '../parts/documents.tsx';
import { Card, Heading } from '../parts/layout.tsx';
import { type ListOptions, Rows, useList } from '../parts/paged-list.tsx';
import { NoneInScope, Scoped } from '../parts/scope-bar.tsx';
import { subjectLink } from '../state/router.ts';
import type { Scope } from '../state/scope.ts';

/** About one line. A Korean syllable is as wide as two letters. */
const KEYWORD_LETTERS = 56;

type Step = StorylineDetail['history'][number];

/** The route leaves out the steps of time that have no documents, and a chart needs them. */
export function stepsOf({ history }: Pick<StorylineDetail, 'history'>): (Step & ChartBar)[] {
  const iso = (time: number): string => new Date(time).toISOString();
  const steps = history.flatMap((step, i): Step[] => {
    const [start, end] = [Date.parse(step.start), Date.parse(step.end)];
    const gap = Date.parse(history[i + 1]?.start ?? step.end) - end;
    const length = Math.round(gap / (end - start));
    const at = (n: number): string => iso(end + (n * gap) / length);
    return [step, ...Array.from({ length }, (_, n) => ({ start: at(n), end: at(n + 1), count: 0, size: step.size }))];
  });
  return steps.map((step) => ({ ...step, value: step.count, isMarked: true }));
}

function firstLineOf(keywords: readonly string[]): string[] {
  let width = 0;
  return keywords.filter((keyword, i) => {
    width += 3 + keyword.length * (languageOf(keyword) === 'ko' ? 1.8 : 1);
    return i === 0 || width <= KEYWORD_LETTERS;
  });
}

export function StorylineCard({
  scope,
  title,
  ...options
}: { scope: Scope; title: string } & ListOptions): JSX.Element {
  const list = useList<StorylineList>('storylines', scope.selection, options);
  return (
    <Card title={title}>
      <Rows
        list={list}
        noun="storyline"
        class="storylines"
        empty={() => <NoneInScope scope={scope} title={t('No storyline here')} />}
      >
        {({ storylines }) =>
          storylines.map((storyline) => {
            const { id, title, keywords, size, stories, documents } = storyline;
            return (
              <li key={id}>
                <p class="size" title={count(size, 'document')}>
                  <strong>{whole(size)}</strong>
                  <small>{size === 1 ? t('doc') : t('docs')}</small>
                </p>
                <div class="about">
                  <a
                    class="document-link"
                    href={subjectLink('storylines', id, scope.selection)}
                    lang={languageOf(title)}
                  >
                    {title || id}
                  </a>
                  <p class="meta">
                    <span>{between(storyline)}</span>
                    {stories < size && (
                      <span>{t('{copies} among them', { copies: count(size - stories, 'copy') })}</span>
                    )}
                  </p>
                  <Keywords terms={firstLineOf(keywords)} document={documents[0].id} />
                </div>
                {storyline.history.length > 1 && <Sparkline bars={stepsOf(storyline)} leastSlots={12} />}
              </li>
            );
          })
        }
      </Rows>
    </Card>
  );
}

export function StorylinesView(): JSX.Element {
  return (
    <>
      <Heading title={t('Storylines')} note={t('Documents about one event, gathered as they arrive.')} />
      <Scoped>
        {(scope) => <StorylineCard scope={scope} title={t('The largest first')} size={20} everyMs={4000} />}
      </Scoped>
    </>
  );
}
